package strings

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexFunc(text string, wanted func(rune) bool) int {
	if !InlinedFuncArguments {
		// This assignment does nothing when it runs. It keeps the model from inlining the calls of wanted below,
		// since a variable that is assigned may hold any function. The real loop is then in a helper that is not inlined.
		wanted = wanted
	}
	for at, next := range text {
		if wanted(next) {
			return at
		}
	}
	return -1
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func LastIndexFunc(text string, wanted func(rune) bool) int {
	for text != "" {
		last, width := utf8.DecodeLastRuneInString(text)
		if text = text[:len(text)-width]; wanted(last) {
			return len(text)
		}
	}
	return -1
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ContainsFunc(text string, wanted func(rune) bool) bool { return IndexFunc(text, wanted) != -1 }

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimLeftFunc(text string, remove func(rune) bool) string {
	if !InlinedFuncArguments {
		// This assignment does nothing when it runs. It keeps the model from inlining the calls of remove below,
		// since a variable that is assigned may hold any function. The real loop is then in a helper that is not inlined.
		remove = remove
	}
	for at, next := range text {
		if !remove(next) {
			return text[at:]
		}
	}
	return ""
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimRightFunc(text string, remove func(rune) bool) string {
	for text != "" {
		last, width := utf8.DecodeLastRuneInString(text)
		if !remove(last) {
			break
		}
		text = text[:len(text)-width]
	}
	return text
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimFunc(text string, remove func(rune) bool) string {
	return TrimRightFunc(TrimLeftFunc(text, remove), remove)
}

// fieldBounds returns the offsets at which the fields of text start and end, in pairs.
func fieldBounds(text string, separates func(rune) bool) []int {
	bounds, count := scratch(len(text)+1), 0
	// Old releases go through the text twice, and a program can see the calls of separates.
	for passes := 0; passes < 1 || passes < 2 && !OnePassFields; passes++ {
		count = 0
		for at, next := range text {
			// An odd count means that a field is open. So this is where a field starts or ends.
			if separates(next) == (count%2 == 1) {
				bounds[count] = at
				count++
			}
		}
	}
	bounds[count] = len(text)
	countFields((count + 1) / 2)
	return bounds[:count+count%2]
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func FieldsFunc(text string, separates func(rune) bool) []string {
	bounds := fieldBounds(text, separates)
	fields := make([]string, len(bounds)/2)
	countMemory(fields)
	for at := range fields {
		fields[at] = text[bounds[2*at]:bounds[2*at+1]]
	}
	return fields
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Map(change func(rune) rune, text string) string {
	// The real Map starts a Builder at the first rune that changes, so the capacity is 0 until then.
	changed, capacity := "", 0
	for at, next := range text {
		if next == '\uFFFD' && !HasPrefix(text[at:], "\uFFFD") {
			refuse("strings.Map of text that is not UTF-8")
		}
		mapped := change(next)
		if capacity == 0 && mapped != next {
			capacity = countBuilder(len(text) + utf8.UTFMax)
		}
		if mapped >= 0 {
			encoded := string(mapped)
			if capacity > 0 && len(changed)+len(encoded) > capacity {
				capacity = countAppend(len(changed), capacity, len(encoded))
			}
			changed += encoded
		}
	}
	if capacity == 0 {
		return text
	}
	return changed
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && text != ""; {
			end := IndexByte(text, '\n') + 1
			if end == 0 {
				end = len(text)
			}
			line := text[:end]
			text = text[end:]
			more = yield(line)
		}
	}
}

// SplitSeq gets its iterator from a helper, as the real one does. That matters, because the compiler learns which
// function is returned only after it has inlined the helper too.
//
//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SplitSeq(text, separator string) iter.Seq[string] { return piecesOf(text, separator, 0) }

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SplitAfterSeq(text, separator string) iter.Seq[string] {
	return piecesOf(text, separator, len(separator))
}

// piecesOf returns the iterator of SplitSeq. It has three calls of yield in the same order as the real one, because the
// caller's loop body is inlined at each call, and only its first copy gets stack buffers. Each piece keeps
// this many bytes of its separator.
//
//model:inline
func piecesOf(text, separator string, kept int) iter.Seq[string] {
	// Go 1.24 has a second return here, so its compiler can't tell which function is returned and does not inline it.
	if !InlinedSplitSeq && separator == "" {
		return charactersOf(text)
	}
	return func(yield func(string) bool) {
		for _, width := utf8.DecodeRuneInString(text); separator == "" && width > 0; _, width = utf8.DecodeRuneInString(text) {
			if !yield(text[:width]) {
				return
			}
			text = text[width:]
		}
		if separator == "" {
			return
		}
		for piece, rest, found := Cut(text, separator); found; piece, rest, found = Cut(text, separator) {
			if !yield(text[:len(piece)+kept]) {
				return
			}
			text = rest
		}
		yield(text)
	}
}

// charactersOf returns the iterator for an empty separator in Go 1.24. It is a separate function, as the real one is,
// so that its own text variable is captured and costs one more allocation.
//
//model:inline
func charactersOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, width := utf8.DecodeRuneInString(text); width > 0 && yield(text[:width]); _, width = utf8.DecodeRuneInString(text) {
			text = text[width:]
		}
	}
}

// FieldsSeq has two calls of yield in the same order as the real one, because the caller's loop body is inlined at each
// call, and only its first copy gets stack buffers.
//
//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func FieldsSeq(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := TrimLeftFunc(text, unicode.IsSpace)
		for end := IndexFunc(rest, unicode.IsSpace); end >= 0; end = IndexFunc(rest, unicode.IsSpace) {
			if !yield(rest[:end]) {
				return
			}
			rest = TrimLeftFunc(rest[end:], unicode.IsSpace)
		}
		if rest != "" {
			yield(rest)
		}
	}
}

// FieldsFuncSeq has one call of separates and two of yield, as the real one has, since each of them may be inlined.
//
//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func FieldsFuncSeq(text string, separates func(rune) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for at, next := range text {
			if separates(next) {
				if start < at && !yield(text[start:at]) {
					return
				}
				_, width := utf8.DecodeRuneInString(text[at:])
				start = at + width
			}
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
func NewReader(text string) *Reader {
	reader := &Reader{text, 0, -1}
	if !isResultLocal() {
		countMemory(reader)
	}
	return reader
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (r *Reader) Len() int { return len(r.s) - int(r.i) }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (r *Reader) Size() int64 { return int64(len(r.s)) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (r *Reader) Reset(text string) { r.s, r.i = text, 0 }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (r *Reader) Read(into []byte) (int, error) {
	if r.Len() == 0 {
		return 0, io.EOF
	}
	count := copy(into, r.s[r.i:])
	countCopy(count)
	r.i += int64(count)
	return count, nil
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (r *Reader) ReadByte() (byte, error) {
	if r.Len() == 0 {
		return 0, io.EOF
	}
	r.i++
	return r.s[r.i-1], nil
}

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
//model:copies-bytes
func Clone(string) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Compare(string, string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Contains(string, string) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ContainsAny(string, string) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ContainsRune(string, rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Count(string, string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Cut(string, string) (string, string, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func CutLast(string, string) (string, string, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func CutPrefix(string, string) (string, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func CutSuffix(string, string) (string, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func EqualFold(string, string) bool

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Fields(string) []string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func HasPrefix(string, string) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func HasSuffix(string, string) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Index(string, string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexAny(string, string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexByte(string, byte) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexRune(string, rune) int

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
//model:copies-bytes
func Join([]string, string) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func LastIndex(string, string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func LastIndexAny(string, string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func LastIndexByte(string, byte) int

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func Repeat(string, int) string

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Replace(string, string, string, int) string

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ReplaceAll(string, string, string) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Split(string, string) []string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SplitAfter(string, string) []string

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func SplitAfterN(string, string, int) []string

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func SplitN(string, string, int) []string

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ToLower(string) string

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ToUpper(string) string

//model:attributes pure=yes panics=no allocations=modelled-since:TrimsWithoutClosure temporaries=none grows=none
func Trim(string, string) string

//model:attributes pure=yes panics=no allocations=modelled-since:TrimsWithoutClosure temporaries=none grows=none
func TrimLeft(string, string) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimPrefix(string, string) string

//model:attributes pure=yes panics=no allocations=modelled-since:TrimsWithoutClosure temporaries=none grows=none
func TrimRight(string, string) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimSpace(string) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimSuffix(string, string) string

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func (*Builder) Cap() int

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:copies-bytes
func (*Builder) Grow(int)

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func (*Builder) Len() int

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func (*Builder) Reset()

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func (*Builder) String() string

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:copies-bytes
func (*Builder) Write([]byte) (int, error)

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:copies-bytes
func (*Builder) WriteByte(byte) error

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
func (*Builder) WriteRune(rune) (int, error)

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:copies-bytes
func (*Builder) WriteString(string) (int, error)
