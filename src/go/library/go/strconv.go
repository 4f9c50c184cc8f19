package strconv

var ErrSyntax error = errors.New("invalid syntax")
var ErrRange error = errors.New("value out of range")

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (e *NumError) Error() string {
	keepResultLocal()
	quoted := Quote(e.Num)
	text := "strconv." + e.Func + ": parsing " + quoted + ": " + e.Err.Error()
	countMemory(text)
	return text
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (e *NumError) Unwrap() error { return e.Err }

// numError turns the status from parseInteger or parseFloat into the error that the named function returns: nil for 0,
// a syntax error for 1, and a range error for 2.
func numError(function, text string, status int) error {
	if status == 0 {
		return nil
	}
	if NumErrorsClone {
		text = cloneText(text)
	}
	err := &NumError{function, text, ErrSyntax}
	if status == 2 {
		err.Err = ErrRange
	}
	countMemory(err)
	return err
}

// cloneText copies the text for a NumError.
func cloneText(text string) string {
	if NumErrorsUseClone {
		return strings.Clone(text)
	}
	// The slice in between has a buffer of 32 bytes on the stack.
	if NumErrorsCopyTwice && len(text) > 32 {
		countAppend(0, 0, len(text))
	}
	countString(len(text))
	return string(alias(text))
}

// countUnsignedError counts the error that the real ParseInt gets from ParseUint, for a text that it can't parse. After
// a syntax error it uses the same NumError again with a new copy of the text.
func countUnsignedError(text string, base, bits int) {
	if ParsingErrorsMadeOnce || text == "" {
		return
	}
	if text[0] == '+' || text[0] == '-' {
		text = text[1:]
	}
	switch _, status := parseInteger(text, base, bits, false); status {
	case 1:
		cloneText(text)
	case 2:
		numError("ParseUint", text, status)
	}
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Atoi(text string) (int, error) {
	number, status := parseInteger(text, 10, 0, true)
	// The real Atoi calls ParseInt only for a text that is long enough to overflow.
	if status != 0 && (len(text) >= 19 || IntSize == 32 && len(text) >= 10) {
		countUnsignedError(text, 10, 0)
	}
	return int(number), numError("Atoi", text, status)
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ParseInt(text string, base, bits int) (int64, error) {
	number, status := parseInteger(text, base, bits, true)
	if status != 0 {
		countUnsignedError(text, base, bits)
	}
	return int64(number), numError("ParseInt", text, status)
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ParseUint(text string, base, bits int) (uint64, error) {
	number, status := parseInteger(text, base, bits, false)
	return number, numError("ParseUint", text, status)
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ParseFloat(text string, bits int) (float64, error) {
	number, status := parseFloat(text, bits)
	return number, numError("ParseFloat", text, status)
}

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
func ParseBool(text string) (bool, error) {
	isLocal := isResultLocal()
	// The first six spellings mean false, and the other six mean true.
	for at, spelling := range [...]string{"0", "f", "F", "false", "False", "FALSE", "1", "t", "T", "true", "True", "TRUE"} {
		if text == spelling {
			return at >= 6, nil
		}
	}
	// The helpers that make the error are inlined too, so some of its parts may be on the caller's stack.
	if isLocal && !ParsingErrorsMadeOnce {
		leaveUncounted("strconv.ParseBool")
	}
	return false, numError("ParseBool", text, 1)
}

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendBool([]byte, bool) []byte

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=0
func AppendFloat([]byte, float64, byte, int, int) []byte

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
func AppendInt([]byte, int64, int) []byte

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendQuote([]byte, string) []byte

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendQuoteRune([]byte, rune) []byte

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendQuoteRuneToASCII([]byte, rune) []byte

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendQuoteToASCII([]byte, string) []byte

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
func AppendUint([]byte, uint64, int) []byte

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func FormatBool(bool) string

//model:attributes pure=yes panics=yes allocations=by-escape temporaries=bytes-before:FormatsFloatsApart grows=none
func FormatFloat(float64, byte, int, int) string

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func FormatInt(int64, int) string

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func FormatUint(uint64, int) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsPrint(rune) bool

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Itoa(int) string

//model:attributes pure=yes panics=no allocations=by-escape temporaries=bytes grows=none
func Quote(string) string

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
func QuoteRune(rune) string

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
func QuoteRuneToASCII(rune) string

//model:attributes pure=yes panics=no allocations=by-escape temporaries=bytes grows=none
func QuoteToASCII(string) string
