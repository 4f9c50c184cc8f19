package fmt

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=0
func Fprint(w io.Writer, operands ...any) (int, error) { return writeText(w, Sprint(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=0
func Fprintln(w io.Writer, operands ...any) (int, error) { return writeText(w, Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=0
func Fprintf(w io.Writer, format string, operands ...any) (int, error) {
	return writeText(w, Sprintf(format, operands...))
}

// writeText passes text to w as the real fmt does. There the bytes are in a buffer that later calls use again, so their
// capacity is not known and w must not keep them. lend and revoke refuse a program that relies on either.
func writeText(w io.Writer, text string) (int, error) {
	lent := lend(text)
	count, err := w.Write(lent)
	revoke(lent)
	return count, err
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func Errorf(format string, operands ...any) error {
	text, wrapped := wrapping(format, operands)
	switch len(wrapped) {
	case 0:
		return errors.New(text)
	case 1:
		return &wrapError{text, wrapped[0].(error)}
	}
	var all []error
	for _, err := range wrapped {
		// An append with ... never gets a stack buffer, so this slice grows on the heap as the real one does.
		all = append(all, []error{err.(error)}...)
	}
	return &wrapErrors{text, all}
}

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (e *wrapError) Error() string { return e.msg }

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (e *wrapError) Unwrap() error { return e.err }

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (e *wrapErrors) Error() string { return e.msg }

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (e *wrapErrors) Unwrap() []error { return e.errs }

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=0
func Append([]byte, ...any) []byte

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=0
func Appendf([]byte, string, ...any) []byte

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=0
func Appendln([]byte, ...any) []byte

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
func Print(...any) (int, error)

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
func Printf(string, ...any) (int, error)

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
func Println(...any) (int, error)

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func Sprint(...any) string

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func Sprintf(string, ...any) string

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func Sprintln(...any) string
