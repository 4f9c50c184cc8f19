package bytes

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexFunc(text []byte, wanted func(rune) bool) int { return strings.IndexFunc(view(text), wanted) }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func LastIndexFunc(text []byte, wanted func(rune) bool) int {
	return strings.LastIndexFunc(view(text), wanted)
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ContainsFunc(text []byte, wanted func(rune) bool) bool { return IndexFunc(text, wanted) != -1 }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimLeftFunc(text []byte, remove func(rune) bool) []byte {
	if left := len(strings.TrimLeftFunc(view(text), remove)); left > 0 {
		return text[len(text)-left:]
	}
	return nil
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimRightFunc(text []byte, remove func(rune) bool) []byte {
	return text[:len(strings.TrimRightFunc(view(text), remove))]
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimFunc(text []byte, remove func(rune) bool) []byte {
	return TrimRightFunc(TrimLeftFunc(text, remove), remove)
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func FieldsFunc(text []byte, separates func(rune) bool) [][]byte {
	bounds := strings.fieldBounds(view(text), separates)
	fields := make([][]byte, len(bounds)/2)
	countMemory(fields)
	for at := range fields {
		fields[at] = text[bounds[2*at]:bounds[2*at+1]]
		if ClippedPieces {
			fields[at] = fields[at][:len(fields[at]):len(fields[at])]
		}
	}
	return fields
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:copies-bytes
func NewBuffer(contents []byte) *Buffer { return &Buffer{buf: contents} }

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:copies-bytes
func NewBufferString(contents string) *Buffer { return &Buffer{buf: []byte(contents)} }

// prepare grows the buffer until it has as much spare capacity as the real ReadFrom wants before each read.
func (b *Buffer) prepare()

// readLine reads up to and including the delimiter, and returns that part of the buffer without copying it. The second
// result says whether the delimiter was found.
func (b *Buffer) readLine(delimiter byte) ([]byte, bool)

// readRune reads one rune if wide is set, and otherwise one byte. It returns the value and its width, which is 0 at the
// end of the buffer.
func (b *Buffer) readRune(wide bool) (rune, int)

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=0
func (b *Buffer) ReadFrom(r io.Reader) (total int64, err error) {
	for ended := false; !ended; {
		b.prepare()
		before := len(b.buf)
		b.buf, ended, err = io.readMore(r, b.buf)
		total += int64(len(b.buf) - before)
	}
	reached(b.buf)
	return total, err
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=1
func (b *Buffer) WriteTo(w io.Writer) (int64, error) {
	pending, count := b.Len(), 0
	var err error
	if b.lastRead = 0; pending > 0 {
		count, err = w.Write(b.Bytes())
	}
	if count > pending {
		panic("bytes.Buffer.WriteTo: invalid Write count")
	}
	if b.off += count; err == nil && count < pending {
		err = io.ErrShortWrite
	} else if err == nil {
		b.Reset()
	}
	return int64(count), err
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *Buffer) Read(into []byte) (int, error) {
	if b.Len() > 0 {
		count := copy(into, b.Next(len(into)))
		countCopy(count)
		return count, nil
	}
	if b.Reset(); len(into) == 0 {
		return 0, nil
	}
	return 0, io.EOF
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (b *Buffer) Peek(count int) ([]byte, error) {
	if count > b.Len() {
		return b.Bytes(), io.EOF
	}
	return b.buf[b.off : b.off+count], nil
}

// eofUnless returns nil if there was more to read, and otherwise io.EOF.
func eofUnless(more bool) error {
	if more {
		return nil
	}
	return io.EOF
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *Buffer) ReadByte() (byte, error) {
	next, width := b.readRune(false)
	return byte(next), eofUnless(width > 0)
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *Buffer) ReadRune() (rune, int, error) {
	next, width := b.readRune(true)
	return next, width, eofUnless(width > 0)
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (b *Buffer) ReadBytes(delimiter byte) ([]byte, error) {
	line, found := b.readLine(delimiter)
	line = append([]byte(nil), line...)
	countMemory(line)
	countCopy(len(line))
	return line, eofUnless(found)
}

//model:attributes pure=no panics=yes allocations=by-escape temporaries=none grows=none
func (b *Buffer) ReadString(delimiter byte) (string, error) {
	isLocal := isResultLocal()
	line, found := b.readLine(delimiter)
	// A string of up to 32 bytes fits in a buffer on the stack.
	if !isLocal || len(line) > 32 {
		countString(len(line))
	}
	return string(line), eofUnless(found)
}

// unread steps back by count bytes. If count is not positive, it returns the error of the named method, which names the
// operation that should have come before: read on newer releases, and oldRead on the oldest.
func (b *Buffer) unread(count int, method, read, oldRead string) error {
	if count > 0 {
		if b.lastRead = 0; b.off >= count {
			b.off -= count
		}
		return nil
	}
	if !UnreadErrorsSaySuccessful {
		read = oldRead
	}
	// The real error may be on the stack, if the method is inlined.
	leaveUncounted("bytes.Buffer." + method)
	return errors.New("bytes.Buffer: " + method + ": previous operation was not " + read)
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (b *Buffer) UnreadByte() error {
	// lastRead is the width of the last rune read, or -1 after any other read, or 0. So this is 1 after any read.
	return b.unread(min(1, int(b.lastRead*b.lastRead)), "UnreadByte", "a successful read", "a read")
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (b *Buffer) UnreadRune() error {
	return b.unread(int(b.lastRead), "UnreadRune", "a successful ReadRune", "ReadRune")
}

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
func NewReader(contents []byte) *Reader {
	reader := &Reader{contents, 0, -1}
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
func (r *Reader) Reset(contents []byte) { r.s, r.i = contents, 0 }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (r *Reader) Read(into []byte) (int, error) {
	more := r.Len() > 0
	count := copy(into, r.s[r.i:])
	countCopy(count)
	r.i += int64(count)
	return count, eofUnless(more)
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (r *Reader) ReadByte() (byte, error) {
	if r.Len() == 0 {
		return 0, io.EOF
	}
	r.i++
	return r.s[r.i-1], nil
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:copies-bytes
func Clone([]byte) []byte

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Compare([]byte, []byte) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Contains([]byte, []byte) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ContainsAny([]byte, string) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ContainsRune([]byte, rune) bool

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Count([]byte, []byte) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Cut([]byte, []byte) ([]byte, []byte, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func CutLast([]byte, []byte) ([]byte, []byte, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func CutPrefix([]byte, []byte) ([]byte, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func CutSuffix([]byte, []byte) ([]byte, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Equal([]byte, []byte) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func EqualFold([]byte, []byte) bool

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Fields([]byte) [][]byte

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func HasPrefix([]byte, []byte) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func HasSuffix([]byte, []byte) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Index([]byte, []byte) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexAny([]byte, string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexByte([]byte, byte) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexRune([]byte, rune) int

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
//model:copies-bytes
func Join([][]byte, []byte) []byte

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func LastIndex([]byte, []byte) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func LastIndexAny([]byte, string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func LastIndexByte([]byte, byte) int

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func Repeat([]byte, int) []byte

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Replace([]byte, []byte, []byte, int) []byte

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ReplaceAll([]byte, []byte, []byte) []byte

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Runes([]byte) []rune

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Split([]byte, []byte) [][]byte

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SplitAfter([]byte, []byte) [][]byte

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func SplitAfterN([]byte, []byte, int) [][]byte

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func SplitN([]byte, []byte, int) [][]byte

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ToLower([]byte) []byte

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ToUpper([]byte) []byte

//model:attributes pure=yes panics=no allocations=modelled-since:TrimsWithoutClosure temporaries=none grows=none
func Trim([]byte, string) []byte

//model:attributes pure=yes panics=no allocations=modelled-since:TrimsWithoutClosure temporaries=none grows=none
func TrimLeft([]byte, string) []byte

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimPrefix([]byte, []byte) []byte

//model:attributes pure=yes panics=no allocations=modelled-since:TrimsWithoutClosure temporaries=none grows=none
func TrimRight([]byte, string) []byte

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimSpace([]byte) []byte

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrimSuffix([]byte, []byte) []byte

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (*Buffer) Available() int

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (*Buffer) AvailableBuffer() []byte

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func (*Buffer) Bytes() []byte

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func (*Buffer) Cap() int

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:copies-bytes
func (*Buffer) Grow(int)

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func (*Buffer) Len() int

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (*Buffer) Next(int) []byte

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:copies-bytes
func (*Buffer) Reset()

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
//model:copies-bytes
func (*Buffer) String() string

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (*Buffer) Truncate(int)

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:copies-bytes
func (*Buffer) Write([]byte) (int, error)

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:copies-bytes
func (*Buffer) WriteByte(byte) error

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
func (*Buffer) WriteRune(rune) (int, error)

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:copies-bytes
func (*Buffer) WriteString(string) (int, error)
