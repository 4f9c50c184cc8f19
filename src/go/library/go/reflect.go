package reflect

func TypeOf(value any) Type {
	if value == nil {
		return nil
	}
	return rtype(typeOf(value))
}

func (t rtype) String() string
func (t rtype) Name() string
func (t rtype) Kind() Kind
func (t rtype) Size() uintptr
func (t rtype) Align() int
func (t rtype) Len() int
func (t rtype) Comparable() bool
func (t rtype) element() rtype

func (t rtype) Elem() Type { return t.element() }
