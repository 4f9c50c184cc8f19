package fmt

func Fprint(w io.Writer, operands ...any) (int, error)   { return send(w, Sprint(operands...)) }
func Fprintln(w io.Writer, operands ...any) (int, error) { return send(w, Sprintln(operands...)) }

func Fprintf(w io.Writer, format string, operands ...any) (int, error) {
	return send(w, Sprintf(format, operands...))
}

// The real bytes are in a buffer that fmt goes on to use for other calls.
func send(w io.Writer, text string) (int, error) {
	lent := lend(text)
	count, err := w.Write(lent)
	revoke(lent)
	return count, err
}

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
		all = append(all, []error{err.(error)}...)
	}
	return &wrapErrors{text, all}
}

func (e *wrapError) Error() string    { return e.msg }
func (e *wrapError) Unwrap() error    { return e.err }
func (e *wrapErrors) Error() string   { return e.msg }
func (e *wrapErrors) Unwrap() []error { return e.errs }
