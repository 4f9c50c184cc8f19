// A Scanner's tokens are parts of its buffer, and a program that keeps one sees it change. So the buffer is filled,
// shifted and replaced at the same moments as the real one.
package bufio

var ErrTooLong error = errors.New("bufio.Scanner: token too long")
var ErrNegativeAdvance error = errors.New("bufio.Scanner: SplitFunc returns negative advance count")
var ErrAdvanceTooFar error = errors.New("bufio.Scanner: SplitFunc returns advance count beyond input")
var ErrFinalToken error = errors.New("final token")

// replacement is the token of ScanRunes for a byte that is not valid UTF-8.
var replacement []byte = []byte{0xEF, 0xBF, 0xBD}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func NewScanner(source io.Reader) *Scanner {
	return &Scanner{source: source, split: ScanLines, limit: MaxScanTokenSize}
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (s *Scanner) Buffer(initial []byte, limit int) {
	if s.hasStarted {
		panic("Buffer called after Scan")
	}
	s.buf, s.limit = initial[:cap(initial)], limit
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (s *Scanner) Split(split SplitFunc) {
	if s.hasStarted {
		panic("Split called after Scan")
	}
	s.split = split
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (s *Scanner) Bytes() []byte { return s.token }

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (s *Scanner) Text() string { return string(s.token) }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (s *Scanner) Err() error {
	if s.err != io.EOF {
		return s.err
	}
	return nil
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:follow
func (s *Scanner) Scan() bool {
	for s.hasStarted = true; !s.hasEnded; s.readMore() {
		if s.from < s.to || s.err != nil {
			if isDecided, hasToken := s.cutToken(); isDecided {
				return hasToken
			}
		}
		if s.err != nil {
			s.from, s.to = 0, 0
			break
		}
		if !s.makeRoom() {
			s.fail(ErrTooLong)
			break
		}
	}
	return false
}

// cutToken calls the split function once. If that decides the result of Scan, hasToken is the result.
//
//model:follow
func (s *Scanner) cutToken() (isDecided, hasToken bool) {
	used, token, err := s.split(s.buf[s.from:s.to], s.err != nil)
	switch {
	case err == ErrFinalToken:
		s.token, s.hasEnded = token, true
		return true, token != nil || !NilFinalTokenIsDropped
	case err != nil:
		s.fail(err)
	case used < 0:
		s.fail(ErrNegativeAdvance)
	case used > s.to-s.from:
		s.fail(ErrAdvanceTooFar)
	default:
		s.token, s.from = token, s.from+used
		if token != nil {
			s.noteProgress(used > 0 || s.err == nil)
		}
		return token != nil, token != nil
	}
	return true, false
}

// noteProgress panics if the split function keeps giving tokens at the end of the input without using any of it.
//
//model:follow
func (s *Scanner) noteProgress(hasMoved bool) {
	if s.idleTokens++; hasMoved {
		s.idleTokens = 0
	} else if s.idleTokens > patience {
		requireSettled("a split function that makes no progress")
		panic("bufio.Scan: too many empty tokens without progressing")
	}
}

// makeRoom frees the end of the buffer for more input. It returns false if the buffer is full and may not grow.
//
//model:follow
func (s *Scanner) makeRoom() bool {
	size := len(s.buf)
	// This is the step that overwrites the tokens that a program has kept.
	if s.from > size/2 || s.from > 0 && s.to == size {
		s.from, s.to = 0, move(s.buf, s.buf[s.from:s.to])
	}
	if s.to < size {
		return true
	}
	if size >= s.limit {
		return false
	}
	if size *= 2; size == 0 {
		size = defaultSize
	}
	s.buf = enlarged(s.buf, min(size, s.limit))
	return true
}

//model:follow
func (s *Scanner) readMore() {
	count, err := readSome(s.source, s.buf[s.to:], patience+1)
	if s.to += count; err != nil {
		s.fail(err)
	} else {
		s.idleTokens = 0
	}
}

// fail keeps the first error, though any other replaces io.EOF.
//
//model:follow
func (s *Scanner) fail(err error) {
	if s.Err() == nil {
		s.err = err
	}
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func ScanBytes(input []byte, atEOF bool) (int, []byte, error) {
	if len(input) == 0 && atEOF {
		return 0, nil, nil
	}
	return 1, input[:1], nil
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func ScanRunes(input []byte, atEOF bool) (int, []byte, error) {
	if len(input) == 0 && atEOF {
		return 0, nil, nil
	}
	_, width := utf8.DecodeRune(input)
	switch {
	case input[0] < utf8.RuneSelf || width > 1:
		return width, input[:width], nil
	case atEOF || utf8.FullRune(input):
		return 1, replacement, nil
	}
	return 0, nil, nil
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ScanLines(input []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(input, '\n')
	used := end + 1
	if end < 0 {
		if !atEOF || len(input) == 0 {
			return 0, nil, nil
		}
		end, used = len(input), len(input)
	}
	return used, withoutLast(input[:end], '\r'), nil
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ScanWords(input []byte, atEOF bool) (int, []byte, error) {
	start := -1
	for at, next := range view(input) {
		isSpace := unicode.IsSpace(next)
		if start >= 0 && isSpace {
			return at + utf8.RuneLen(next), input[start:at], nil
		} else if start < 0 && !isSpace {
			start = at
		}
	}
	switch {
	case start < 0:
		return len(input), nil, nil
	case atEOF:
		return len(input), input[start:], nil
	}
	return start, nil, nil
}
