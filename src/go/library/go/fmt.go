package fmt

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
func Fprint(w io.Writer, operands ...any) (int, error) { return writeText(w, lendPrint(w, operands)) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
func Fprintln(w io.Writer, operands ...any) (int, error) {
	return writeText(w, lendPrintln(w, operands))
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
func Fprintf(w io.Writer, format string, operands ...any) (int, error) {
	return writeText(w, lendPrintf(w, format, operands))
}

// lendPrint, lendPrintln and lendPrintf format a text for w. The result stands for the real printer's buffer, whose
// capacity is not known, so a program that depends on that is refused.
func lendPrint(w io.Writer, operands []any) []byte
func lendPrintln(w io.Writer, operands []any) []byte
func lendPrintf(w io.Writer, format string, operands []any) []byte

// revoke takes back a printer's buffer. Later calls use it again, so a program that has kept it is refused.
func revoke(lent []byte)

// wrapping formats like Sprintf, and also returns the operands of the %w verbs.
func wrapping(format string, operands []any) (string, []any)

// writeText passes a printer's buffer to w, and then takes it back.
func writeText(w io.Writer, lent []byte) (int, error) {
	count, err := w.Write(lent)
	revoke(lent)
	return count, err
}

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
func Errorf(format string, operands ...any) error {
	isLocal := isResultLocal()
	if ErrorfSkipsPlainText && len(operands) == 0 && !strings.Contains(format, "%") {
		return errors.newError(format, isLocal)
	}
	text, wrapped := wrapping(format, operands)
	switch len(wrapped) {
	case 0:
		return errors.newError(text, false)
	case 1:
		wrapper := &wrapError{text, wrapped[0].(error)}
		countMemory(wrapper)
		return wrapper
	}
	var all []error
	for _, err := range wrapped {
		wasFull := len(all) == cap(all)
		// An append with ... never gets a stack buffer, so this slice grows on the heap as the real one does.
		if all = append(all, []error{err.(error)}...); wasFull {
			countGrowth(all)
		}
	}
	wrapper := &wrapErrors{text, all}
	countMemory(wrapper)
	return wrapper
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (e *wrapError) Error() string { return e.msg }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (e *wrapError) Unwrap() error { return e.err }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (e *wrapErrors) Error() string { return e.msg }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (e *wrapErrors) Unwrap() []error { return e.errs }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func Append([]byte, ...any) []byte

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func Appendf([]byte, string, ...any) []byte

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func Appendln([]byte, ...any) []byte

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
func Print(...any) (int, error)

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
func Printf(string, ...any) (int, error)

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
func Println(...any) (int, error)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:formats
func Sprint(...any) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:formats
func Sprintf(string, ...any) string

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:formats
func Sprintln(...any) string
