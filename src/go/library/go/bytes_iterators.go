// These iterators are built like their namesakes in strings.go, whose comments say why. None is written in terms of
// another, because each call of yield and each captured variable must match one in the real function. A piece has no spare
// capacity, so that an append to it leaves the next piece alone.
package bytes

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Lines(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := true; more && len(text) > 0; {
			end := IndexByte(text, '\n') + 1
			if end == 0 {
				end = len(text)
			}
			line := text[:end:end]
			text = text[end:]
			more = yield(line)
		}
	}
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SplitSeq(text, separator []byte) iter.Seq[[]byte] { return piecesOf(text, separator, 0) }

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SplitAfterSeq(text, separator []byte) iter.Seq[[]byte] {
	return piecesOf(text, separator, len(separator))
}

//model:inline
func piecesOf(text, separator []byte, kept int) iter.Seq[[]byte] {
	if !InlinedSplitSeq && len(separator) == 0 {
		return charactersOf(text)
	}
	return func(yield func([]byte) bool) {
		for len(separator) == 0 {
			_, width := utf8.DecodeRune(text)
			if width == 0 || !yield(text[:width:width]) {
				return
			}
			text = text[width:]
		}
		for end := Index(text, separator); end >= 0; end = Index(text, separator) {
			if !yield(text[: end+kept : end+kept]) {
				return
			}
			text = text[end+len(separator):]
		}
		yield(text[:len(text):len(text)])
	}
}

//model:inline
func charactersOf(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, width := utf8.DecodeRune(text); width > 0 && yield(text[:width:width]); _, width = utf8.DecodeRune(text) {
			text = text[width:]
		}
	}
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func FieldsSeq(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start := 0
		for at := 0; at < len(text); {
			next, width := utf8.DecodeRune(text[at:])
			if unicode.IsSpace(next) {
				if start < at && !yield(text[start:at:at]) {
					return
				}
				start = at + width
			}
			at += width
		}
		if start < len(text) {
			yield(text[start:len(text):len(text)])
		}
	}
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func FieldsFuncSeq(text []byte, separates func(rune) bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start := 0
		for at := 0; at < len(text); {
			next, width := utf8.DecodeRune(text[at:])
			if separates(next) {
				if start < at && !yield(text[start:at:at]) {
					return
				}
				start = at + width
			}
			at += width
		}
		if start < len(text) {
			yield(text[start:len(text):len(text)])
		}
	}
}
