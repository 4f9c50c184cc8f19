// An rtype is the number of a type in the model's own table, plus one. It stands for the real *rtype behind a Type.
package reflect

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func TypeOf(value any) Type {
	if value == nil {
		return nil
	}
	return rtype(typeOf(value))
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (t rtype) String() string

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (t rtype) Name() string

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (t rtype) Kind() Kind

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (t rtype) Size() uintptr

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (t rtype) Align() int

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (t rtype) Len() int

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (t rtype) Comparable() bool

// element is the part of Elem that is written in Rust. Elem puts its result in the interface Type.
func (t rtype) element() rtype

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (t rtype) Elem() Type { return t.element() }

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func DeepEqual(any, any) bool

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (Kind) String() string
