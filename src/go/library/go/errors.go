package errors

//model:inline
func New(text string) error { return &errorString{text} }

//model:inline
func (e *errorString) Error() string { return e.s }

func Unwrap(err error) error {
	if wrapper, wraps := err.(interface{ Unwrap() error }); wraps {
		return wrapper.Unwrap()
	}
	return nil
}

// search tries err, and then all that it wraps.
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

func Is(err, target error) bool {
	if err == nil || target == nil {
		return err == target
	}
	return search(err, func(link error) bool {
		own, decides := link.(interface{ Is(error) bool })
		return isComparable(target) && link == target || decides && own.Is(target)
	})
}

func As(err error, target any) bool {
	assign(target, nil)
	return search(err, func(link error) bool {
		own, decides := link.(interface{ As(any) bool })
		return assign(target, link) || decides && own.As(target)
	})
}

func Join(all ...error) error {
	count := 0
	for _, err := range all {
		if err != nil {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	kept := make([]error, count)
	for at := len(all) - 1; at >= 0; at-- {
		if all[at] != nil {
			count--
			kept[count] = all[at]
		}
	}
	return &joinError{kept}
}

func (e *joinError) Unwrap() []error { return e.errs }

func (e *joinError) Error() string {
	text := e.errs[0].Error()
	for _, err := range e.errs[1:] {
		text += "\n" + err.Error()
	}
	return text
}
