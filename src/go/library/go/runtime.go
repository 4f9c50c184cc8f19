package runtime

func (e *failure) Error() string { return e.text }
func (e *failure) RuntimeError() {}
