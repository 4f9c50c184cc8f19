// Peek, ReadSlice and ReadLine return parts of a Reader's buffer, and a writer sees the pieces in which a Writer passes
// its bytes on. So both use their buffers exactly as the real ones do.
package bufio

var ErrInvalidUnreadByte error = errors.New("bufio: invalid use of UnreadByte")
var ErrInvalidUnreadRune error = errors.New("bufio: invalid use of UnreadRune")
var ErrBufferFull error = errors.New("bufio: buffer full")
var ErrNegativeCount error = errors.New("bufio: negative count")

// requireSettled refuses a rare use of the package on the old releases, which differ in what it does.
func requireSettled(what string) {
	if !SettledBufio {
		refuse(what + " before Go 1.21")
	}
}

// move is copy, for bytes that the real function copies too.
//
//model:follow
func move(into, from []byte) int {
	count := copy(into, from)
	countCopy(count)
	return count
}

// enlarged returns a new buffer of this size, which starts with the bytes of the old one.
func enlarged(old []byte, size int) []byte {
	buffer := regrow(old[:len(old):len(old)], size, false)[:size]
	reached(buffer)
	return buffer
}

// withoutLast drops the last byte of line if it is the unwanted one.
//
//model:follow
func withoutLast(line []byte, unwanted byte) []byte {
	if last := len(line) - 1; last >= 0 && line[last] == unwanted {
		return line[:last]
	}
	return line
}

//model:follow
func readOnce(source io.Reader, into []byte) (int, error) {
	count, err := source.Read(into)
	if count < 0 || count > len(into) {
		refuse("a Read method that returns an impossible count")
	}
	return count, err
}

// readSome reads until it gets a byte or an error, but gives up after this many tries.
//
//model:follow
func readSome(source io.Reader, into []byte, tries int) (int, error) {
	for ; tries > 0; tries-- {
		if count, err := readOnce(source, into); count > 0 || err != nil {
			return count, err
		}
	}
	return 0, io.ErrNoProgress
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func NewReader(source io.Reader) *Reader { return NewReaderSize(source, defaultSize) }

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func NewReaderSize(source io.Reader, size int) *Reader {
	if same, isBuffered := source.(*Reader); isBuffered && size <= len(same.buf) {
		return same
	}
	// The fields are stored through a pointer, as the real ones are. So the buffer and the source always escape.
	reader := new(Reader)
	*reader = Reader{buf: make([]byte, max(16, size)), source: source, lastByte: -1, lastWidth: -1}
	return reader
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) Size() int { return len(r.buf) }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) Buffered() int { return r.to - r.from }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:follow
func (r *Reader) Reset(source io.Reader) {
	if source == io.Reader(r) {
		requireSettled("resetting a bufio.Reader to itself")
		return
	}
	*r = Reader{buf: bufferOrDefault(r.buf), source: source, lastByte: -1, lastWidth: -1}
}

// bufferOrDefault gives a buffer to a zero Reader or Writer that is reset.
//
//model:follow
func bufferOrDefault(buffer []byte) []byte {
	if buffer != nil {
		return buffer
	}
	requireSettled("resetting a zero bufio.Reader or bufio.Writer")
	return enlarged(nil, defaultSize)
}

// fill moves the unread bytes to the start of the buffer, which overwrites what earlier calls have returned. Then it
// reads more.
//
//model:follow
func (r *Reader) fill() {
	if r.from > 0 {
		r.from, r.to = 0, move(r.buf, r.buf[r.from:r.to])
	}
	if r.to == len(r.buf) {
		panic("bufio: tried to fill full buffer")
	}
	count, err := readSome(r.source, r.buf[r.to:], patience)
	if r.to += count; err != nil {
		r.err = err
	}
}

// canFill reports whether the buffer has room, and the source may have more.
//
//model:follow
func (r *Reader) canFill() bool { return r.err == nil && r.Buffered() < len(r.buf) }

// takeError returns the source's error, which is reported only once.
//
//model:follow
func (r *Reader) takeError() (err error) {
	err, r.err = r.err, nil
	return err
}

// take returns the next count bytes of the buffer as read, and notes the last of them for UnreadByte.
//
//model:follow
func (r *Reader) take(count int) []byte {
	taken := r.buf[r.from : r.from+count]
	r.from += count
	r.noteRead(taken)
	return taken
}

//model:follow
func (r *Reader) noteRead(read []byte) {
	if len(read) > 0 {
		r.lastByte, r.lastWidth = int(read[len(read)-1]), -1
	}
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) Peek(count int) ([]byte, error) {
	if count < 0 {
		return nil, ErrNegativeCount
	}
	r.lastByte, r.lastWidth = -1, -1
	for r.Buffered() < count && r.canFill() {
		r.fill()
	}
	switch all := r.buf[r.from:r.to]; {
	case count <= len(all):
		return all[:count], nil
	case count <= len(r.buf) && r.err != nil:
		return all, r.takeError()
	default:
		return all, ErrBufferFull
	}
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) Discard(count int) (skipped int, err error) {
	if count < 0 {
		return 0, ErrNegativeCount
	}
	for skipped < count && err == nil {
		r.lastByte, r.lastWidth = -1, -1
		if r.from == r.to {
			r.fill()
		}
		step := min(r.Buffered(), count-skipped)
		if r.from, skipped = r.from+step, skipped+step; skipped < count {
			err = r.takeError()
		}
	}
	return skipped, err
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) Read(into []byte) (count int, err error) {
	if r.from < r.to && len(into) == 0 && r.err != nil {
		requireSettled("reading no bytes from a bufio.Reader")
	}
	if r.from == r.to {
		if r.err != nil || len(into) == 0 {
			return 0, r.takeError()
		}
		// A read that is at least as large as the buffer goes straight to the source.
		if len(into) >= len(r.buf) {
			count, err = readOnce(r.source, into)
			r.noteRead(into[:count])
			return count, err
		}
		r.from, r.to = 0, 0
		if r.to, r.err = readOnce(r.source, r.buf); r.to == 0 {
			return 0, r.takeError()
		}
	}
	return move(into, r.take(min(len(into), r.Buffered()))), nil
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) ReadByte() (byte, error) {
	r.lastWidth = -1
	if r.from == r.to && r.err == nil {
		r.fill()
	}
	if r.from == r.to {
		return 0, r.takeError()
	}
	return r.take(1)[0], nil
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) ReadRune() (rune, int, error) {
	for !utf8.FullRune(r.buf[r.from:r.to]) && r.canFill() {
		r.fill()
	}
	if r.from == r.to {
		r.lastWidth = -1
		return 0, 0, r.takeError()
	}
	next, width := utf8.DecodeRune(r.buf[r.from:r.to])
	r.take(width)
	r.lastWidth = width
	return next, width, nil
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) UnreadByte() error {
	if r.lastByte < 0 {
		// On old releases, Peek and Discard don't keep a byte from being unread.
		requireSettled("an UnreadByte that follows no read")
		return ErrInvalidUnreadByte
	}
	switch {
	case r.from > 0:
		r.from--
	case r.to == 0:
		r.to = 1
	default:
		return ErrInvalidUnreadByte
	}
	r.buf[r.from] = byte(r.lastByte)
	r.lastByte, r.lastWidth = -1, -1
	return nil
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) UnreadRune() error {
	if r.lastWidth < 0 || r.lastWidth > r.from {
		requireSettled("an UnreadRune that follows no ReadRune")
		return ErrInvalidUnreadRune
	}
	r.from, r.lastByte, r.lastWidth = r.from-r.lastWidth, -1, -1
	return nil
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) ReadSlice(delimiter byte) ([]byte, error) {
	for searched := 0; ; r.fill() {
		if at := bytes.IndexByte(r.buf[r.from+searched:r.to], delimiter); at >= 0 {
			return r.take(searched + at + 1), nil
		}
		if searched = r.Buffered(); r.err != nil {
			return r.take(searched), r.takeError()
		} else if searched == len(r.buf) {
			return r.take(searched), ErrBufferFull
		}
	}
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Reader) ReadLine() ([]byte, bool, error) {
	line, err := r.ReadSlice('\n')
	switch {
	case err == ErrBufferFull:
		// A carriage return at the end stays unread, since a line feed may follow it.
		part := withoutLast(line, '\r')
		r.from -= len(line) - len(part)
		return part, true, nil
	case len(line) == 0:
		return nil, false, err
	case line[len(line)-1] == '\n':
		line = withoutLast(line[:len(line)-1], '\r')
	}
	return line, false, nil
}

// readThrough reads up to and including the delimiter, however far away it is, for the method with this path. The result
// may be a part of the buffer.
//
//model:follow
func (r *Reader) readThrough(delimiter byte, path string) (string, error) {
	for start := ""; ; {
		part, err := r.ReadSlice(delimiter)
		if err != ErrBufferFull {
			return start + view(part), err
		}
		// The real method keeps a copy of each full buffer in a list, which may start on the stack.
		leaveUncounted(path)
		start += string(part)
	}
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
//model:follow
func (r *Reader) ReadBytes(delimiter byte) ([]byte, error) {
	text, err := r.readThrough(delimiter, "bufio.Reader.ReadBytes")
	line := make([]byte, len(text))
	countMemory(line)
	countCopy(copy(line, text))
	return line, err
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
//model:follow
func (r *Reader) ReadString(delimiter byte) (string, error) {
	text, err := r.readThrough(delimiter, "bufio.Reader.ReadString")
	if text != "" {
		countBuilder(len(text))
		countCopy(len(text))
	}
	return string(alias(text)), err
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func NewWriter(target io.Writer) *Writer { return NewWriterSize(target, defaultSize) }

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func NewWriterSize(target io.Writer, size int) *Writer {
	if same, isBuffered := target.(*Writer); isBuffered && size <= len(same.buf) {
		return same
	}
	// As in the real function, this assignment keeps the compiler from taking the size for a constant.
	if size < 1 {
		size = defaultSize
	}
	return &Writer{buf: make([]byte, size), target: target}
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func NewReadWriter(r *Reader, w *Writer) *ReadWriter { return &ReadWriter{r, w} }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) Size() int { return len(w.buf) }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) Buffered() int { return w.used }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) Available() int { return len(w.buf) - w.used }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) AvailableBuffer() []byte { return w.buf[w.used:w.used] }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:follow
func (w *Writer) Reset(target io.Writer) {
	if target == io.Writer(w) {
		requireSettled("resetting a bufio.Writer to itself")
		return
	}
	*w = Writer{buf: bufferOrDefault(w.buf), target: target}
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) Flush() error {
	if w.err != nil || w.used == 0 {
		return w.err
	}
	count, err := w.target.Write(w.buf[:w.used])
	if count < 0 || count > w.used {
		refuse("a Write method that returns an impossible count")
	}
	if err == nil && count < w.used {
		err = io.ErrShortWrite
	}
	if count > 0 {
		w.used = move(w.buf, w.buf[count:w.used])
	}
	w.err = err
	return err
}

// keep copies as many of the bytes into the buffer as fit there, and flushes the buffer if that is not all of them. It
// returns how many it has copied.
//
//model:follow
func (w *Writer) keep(bytes []byte) int {
	count := move(w.buf[w.used:], bytes)
	if w.used += count; count < len(bytes) {
		w.Flush()
	}
	return count
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) Write(bytes []byte) (total int, err error) {
	for count := 0; total < len(bytes) && w.err == nil; total += count {
		// What is too large for the empty buffer goes straight to the target.
		if rest := bytes[total:]; w.used == 0 && len(rest) > len(w.buf) {
			count, w.err = w.target.Write(rest)
		} else {
			count = w.keep(rest)
		}
	}
	return total, w.err
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) WriteString(text string) (total int, err error) {
	for count := 0; total < len(text) && w.err == nil; total += count {
		rest := text[total:]
		if LargeStringsSkipBuffer && w.used == 0 && len(rest) > len(w.buf) {
			if target, takesStrings := w.target.(interface{ WriteString(string) (int, error) }); takesStrings {
				count, w.err = target.WriteString(rest)
				continue
			}
		}
		count = w.keep(alias(rest))
	}
	return total, w.err
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) WriteByte(next byte) error {
	if w.Available() == 0 {
		w.Flush()
	}
	if w.err == nil {
		w.buf[w.used] = next
		w.used++
	}
	return w.err
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (w *Writer) WriteRune(next rune) (int, error) {
	if next < 0 {
		requireSettled("writing a negative rune")
	} else if next < utf8.RuneSelf {
		if w.WriteByte(byte(next)) != nil {
			return 0, w.err
		}
		return 1, nil
	}
	if w.Available() < utf8.UTFMax {
		w.Flush()
	}
	if w.err != nil {
		return 0, w.err
	}
	if w.Available() < utf8.UTFMax {
		leaveUncounted("bufio.Writer.WriteRune")
		return w.WriteString(string(next))
	}
	width := utf8.EncodeRune(w.buf[w.used:], next)
	w.used += width
	return width, nil
}
