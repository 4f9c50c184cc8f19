package strconv

var ErrSyntax error = errors.New("invalid syntax")
var ErrRange error = errors.New("value out of range")

func (e *NumError) Error() string {
	return "strconv." + e.Func + ": parsing " + Quote(e.Num) + ": " + e.Err.Error()
}

func (e *NumError) Unwrap() error { return e.Err }

func failure(function, text string, status int) error {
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

func Atoi(text string) (int, error) {
	number, status := parseInteger(text, 10, 0, true)
	return int(number), failure("Atoi", text, status)
}

func ParseInt(text string, base, bits int) (int64, error) {
	number, status := parseInteger(text, base, bits, true)
	return int64(number), failure("ParseInt", text, status)
}

func ParseUint(text string, base, bits int) (uint64, error) {
	number, status := parseInteger(text, base, bits, false)
	return number, failure("ParseUint", text, status)
}

func ParseFloat(text string, bits int) (float64, error) {
	number, status := parseFloat(text, bits)
	return number, failure("ParseFloat", text, status)
}

func ParseBool(text string) (bool, error) {
	for at, spelling := range [...]string{"0", "f", "F", "false", "False", "FALSE", "1", "t", "T", "true", "True", "TRUE"} {
		if text == spelling {
			return at >= 6, nil
		}
	}
	return false, failure("ParseBool", text, 1)
}
