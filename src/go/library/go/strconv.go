package strconv

var ErrSyntax error = errors.New("invalid syntax")
var ErrRange error = errors.New("value out of range")

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (e *NumError) Error() string {
	return "strconv." + e.Func + ": parsing " + Quote(e.Num) + ": " + e.Err.Error()
}

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (e *NumError) Unwrap() error { return e.Err }

// numError turns the status from parseInteger or parseFloat into the error that the named function returns: nil for 0,
// a syntax error for 1, and a range error for 2.
func numError(function, text string, status int) error {
	if status != 0 && NumErrorsClone {
		text = strings.Clone(text)
	}
	switch status {
	case 1:
		return &NumError{function, text, ErrSyntax}
	case 2:
		return &NumError{function, text, ErrRange}
	}
	return nil
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func Atoi(text string) (int, error) {
	number, status := parseInteger(text, 10, 0, true)
	return int(number), numError("Atoi", text, status)
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func ParseInt(text string, base, bits int) (int64, error) {
	number, status := parseInteger(text, base, bits, true)
	return int64(number), numError("ParseInt", text, status)
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func ParseUint(text string, base, bits int) (uint64, error) {
	number, status := parseInteger(text, base, bits, false)
	return number, numError("ParseUint", text, status)
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func ParseFloat(text string, bits int) (float64, error) {
	number, status := parseFloat(text, bits)
	return number, numError("ParseFloat", text, status)
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func ParseBool(text string) (bool, error) {
	// The first six spellings mean false, and the other six mean true.
	for at, spelling := range [...]string{"0", "f", "F", "false", "False", "FALSE", "1", "t", "T", "true", "True", "TRUE"} {
		if text == spelling {
			return at >= 6, nil
		}
	}
	return false, numError("ParseBool", text, 1)
}

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendBool([]byte, bool) []byte

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=0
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

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func FormatBool(bool) string

//model:attributes pure=yes panics=yes allocations=unknown temporaries=bytes-before:FormatsFloatsApart grows=none
func FormatFloat(float64, byte, int, int) string

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func FormatInt(int64, int) string

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func FormatUint(uint64, int) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsPrint(rune) bool

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func Itoa(int) string

//model:attributes pure=yes panics=no allocations=unknown temporaries=bytes grows=none
func Quote(string) string

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func QuoteRune(rune) string

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func QuoteRuneToASCII(rune) string

//model:attributes pure=yes panics=no allocations=unknown temporaries=bytes grows=none
func QuoteToASCII(string) string
