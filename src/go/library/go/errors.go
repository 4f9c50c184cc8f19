package errors

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func New(text string) error { return &errorString{text} }

// newError is New for the library's own errors. It counts the error, unless that is on the caller's stack.
func newError(text string, isLocal bool) error {
	err := &errorString{text}
	if !isLocal {
		countMemory(err)
	}
	return err
}

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (e *errorString) Error() string { return e.s }

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Unwrap(err error) error {
	if wrapper, wraps := err.(interface{ Unwrap() error }); wraps {
		return wrapper.Unwrap()
	}
	return nil
}

// search reports whether matches is true of err, or of any error that err wraps directly or indirectly.
func search(err error, matches func(error) bool) bool {
	if err == nil || matches(err) {
		return err != nil
	}
	if wrapper, wraps := err.(interface{ Unwrap() []error }); wraps && JoinedErrors {
		for _, inner := range wrapper.Unwrap() {
			if search(inner, matches) {
				return true
			}
		}
	}
	return search(Unwrap(err), matches)
}

//model:attributes pure=yes panics=comparing allocations=probed temporaries=none grows=none
func Is(err, target error) bool {
	if err == nil || target == nil {
		return err == target
	}
	return search(err, func(link error) bool {
		own, hasMethod := link.(interface{ Is(error) bool })
		return isComparable(target) && link == target || hasMethod && own.Is(target)
	})
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func As(err error, target any) bool {
	// With a nil error, assign only checks that the target is valid.
	assign(target, nil)
	return search(err, func(link error) bool {
		own, hasMethod := link.(interface{ As(any) bool })
		return assign(target, link) || hasMethod && own.As(target)
	})
}

//model:attributes pure=yes panics=no allocations=by-escape temporaries=none grows=none
func Join(all ...error) error {
	isLocal, count := isResultLocal(), 0
	for _, err := range all {
		if err != nil {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	// The slice has exactly the capacity of the real one. It is filled from its end, so that count can be the index.
	kept := make([]error, count)
	for at := len(all) - 1; at >= 0; at-- {
		if all[at] != nil {
			count--
			kept[count] = all[at]
		}
	}
	joined := &joinError{kept}
	if countMemory(kept); !isLocal {
		countMemory(joined)
	}
	return joined
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (e *joinError) Unwrap() []error { return e.errs }

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (e *joinError) Error() string {
	text := e.errs[0].Error()
	if JoinedMessagesShareBytes && len(e.errs) == 1 {
		return text
	}
	// The real method appends the messages and the line breaks to a slice of bytes.
	capacity := countAppend(0, 0, len(text))
	for _, err := range e.errs[1:] {
		capacity = countAppend(len(text), capacity, 1)
		message := err.Error()
		capacity = countAppend(len(text)+1, capacity, len(message))
		text += "\n" + message
	}
	if !JoinedMessagesShareBytes {
		countString(len(text))
	}
	return text
}
