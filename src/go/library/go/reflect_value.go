// A Value holds a contents, which has the type of the value and a pointer to it. The zero Value holds nothing. The real
// methods panic for a value of the wrong kind, and these refuse the program.
package reflect

// copyOf returns a pointer to a new copy of what value holds.
func copyOf(value any) unsafe.Pointer

// load puts the value in an interface. If the value is an interface itself, it returns that.
func (c contents) load() any

// cell returns the evaluator's cell at this offset in the value, such as a slice's length at 1. An integer of fewer than
// 64 bits is extended to fill its cell, and any float is a float64 there.
func (c contents) cell(offset int) uint64

// setNumber stores an integer, or the bits of a float64, and converts it to the value's type.
func (c contents) setNumber(number uint64)

// store replaces the value with another of the same underlying type, or with any other if the value is an interface.
func (c contents) store(value any)

// text returns the value, which is a string.
func (c contents) text() string

// bytes returns the value, which is a slice of bytes.
func (c contents) bytes() []byte

// pointer returns the value if it is a pointer, or the address of its array if it is a slice.
func (c contents) pointer() unsafe.Pointer

// capacity returns the capacity of a slice.
func (c contents) capacity() int

// entries returns the length of a map.
func (c contents) entries() int

// element returns the address of an element of an array or a slice.
func (c contents) element(index int) unsafe.Pointer

// sliced returns a pointer to a new slice or string, which is the part [low:high:max] of the value. A string ignores max.
func (c contents) sliced(low, high, max int) unsafe.Pointer

// fields returns the number of fields of a struct.
func (c contents) fields() int

// field returns the type and the address of a field of a struct, and whether the field is exported.
func (c contents) field(index int) (rtype, unsafe.Pointer, bool)

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func ValueOf(value any) Value {
	if value == nil {
		return Value{}
	}
	return Value{held: contents{typ: rtype(typeOf(value)), at: copyOf(value)}}
}

// need refuses the program unless the named method is called on a Value that it is meant for.
func (v Value) need(method string, isSuitable bool) contents {
	if !v.IsValid() {
		refuse("reflect.Value." + method + " of the zero Value")
	} else if !isSuitable {
		refuse("reflect.Value." + method + " of this " + v.Kind().String() + " Value, or with these arguments")
	}
	return v.held.(contents)
}

// part returns the Value for a part of c, which is read-only if c is.
func (c contents) part(typ rtype, at unsafe.Pointer, isVariable bool) Value {
	return Value{held: contents{typ: typ, at: at, isVariable: isVariable, isReadOnly: c.isReadOnly}}
}

// isBetween reports whether the Value's kind is one from first to last.
func (v Value) isBetween(first, last Kind) bool { return first <= v.Kind() && v.Kind() <= last }

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (v Value) IsValid() bool { return v.held != nil }

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (v Value) Kind() Kind {
	if !v.IsValid() {
		return Invalid
	}
	return v.held.(contents).typ.Kind()
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Type() Type { return v.need("Type", true).typ }

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Len() int {
	kind := v.Kind()
	c := v.need("Len", kind == Array || kind == Map || kind == Slice || kind == String)
	switch kind {
	case Array:
		return c.typ.Len()
	case Map:
		return c.entries()
	}
	return int(c.cell(1))
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Cap() int {
	if v.Kind() == Array {
		return v.Len()
	}
	return v.need("Cap", v.Kind() == Slice).capacity()
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) IsNil() bool {
	return v.need("IsNil", v.isBetween(Chan, Slice) || v.Kind() == UnsafePointer).cell(0) == 0
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Index(index int) Value {
	kind := v.Kind()
	c := v.need("Index", kind == Array || kind == Slice || kind == String)
	if index < 0 || index >= v.Len() {
		leaveUncounted("reflect.Value.Index")
		panic("reflect: " + kind.String() + " index out of range")
	}
	if kind == String {
		return c.part(rtype(typeOf(byte(0))), copyOf(c.text()[index]), false)
	}
	return c.part(c.typ.element(), c.element(index), kind == Slice || c.isVariable)
}

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (v Value) Slice(low, high int) Value {
	if v.Kind() == String {
		c := v.need("Slice", 0 <= low && low <= high && high <= v.Len())
		return c.part(c.typ, c.sliced(low, high, high), false)
	}
	v.need("Slice", v.Kind() == Slice)
	return v.resliced("Slice", low, high, v.Cap())
}

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (v Value) Slice3(low, high, max int) Value { return v.resliced("Slice3", low, high, max) }

// resliced returns v[low:high:max] for the named method.
func (v Value) resliced(method string, low, high, max int) Value {
	c := v.need(method, v.Kind() == Slice && 0 <= low && low <= high && high <= max && max <= v.Cap())
	return c.part(c.typ, c.sliced(low, high, max), false)
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func Indirect(v Value) Value {
	if v.Kind() == Ptr {
		return v.Elem()
	}
	return v
}

// IsZero leaves out floats, arrays and structs, since releases differ on whether a negative zero is zero.
//
//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) IsZero() bool {
	if v.Kind() == String {
		return v.Len() == 0
	}
	return v.need("IsZero", v.isBetween(Bool, Uint64) || v.isBetween(Chan, Slice)).cell(0) == 0
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Elem() Value {
	c := v.need("Elem", v.Kind() == Ptr || v.Kind() == Interface)
	if v.IsNil() {
		return Value{}
	}
	if v.Kind() == Ptr {
		return c.part(c.typ.element(), c.pointer(), true)
	}
	inner := c.load()
	return c.part(rtype(typeOf(inner)), copyOf(inner), false)
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) NumField() int { return v.need("NumField", v.Kind() == Struct).fields() }

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Field(index int) Value {
	c := v.need("Field", v.Kind() == Struct)
	v.need("Field", 0 <= index && index < c.fields())
	typ, at, isExported := c.field(index)
	c.isReadOnly = c.isReadOnly || !isExported
	return c.part(typ, at, c.isVariable)
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Pointer() uintptr { return uintptr(v.address("Pointer")) }

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) UnsafePointer() unsafe.Pointer { return v.address("UnsafePointer") }

func (v Value) address(method string) unsafe.Pointer {
	return v.need(method, v.isBetween(Ptr, Slice) || v.Kind() == UnsafePointer).pointer()
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Bool() bool { return v.need("Bool", v.Kind() == Bool).cell(0) == 1 }

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Int() int64 { return int64(v.need("Int", v.isBetween(Int, Int64)).cell(0)) }

// Uint leaves out the kind Uintptr, whose cell may hold one of the evaluator's own pointers.
//
//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Uint() uint64 { return v.need("Uint", v.isBetween(Uint, Uint64)).cell(0) }

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Float() float64 {
	return math.Float64frombits(v.need("Float", v.isBetween(Float32, Float64)).cell(0))
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) Bytes() []byte {
	return v.need("Bytes", v.Kind() == Slice && v.Type().Elem().Kind() == Uint8).bytes()
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (v Value) String() string {
	switch v.Kind() {
	case Invalid:
		return "<invalid Value>"
	case String:
		return v.held.(contents).text()
	}
	leaveUncounted("reflect.Value.String")
	return "<" + v.held.(contents).typ.String() + " Value>"
}

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
func (v Value) CanInterface() bool { return !v.need("CanInterface", true).isReadOnly }

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (v Value) Interface() any { return v.need("Interface", v.IsValid() && v.CanInterface()).load() }

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (v Value) CanAddr() bool { return v.IsValid() && v.held.(contents).isVariable }

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func (v Value) CanSet() bool { return v.CanAddr() && v.CanInterface() }

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (v Value) SetInt(number int64) {
	v.need("SetInt", v.CanSet() && v.isBetween(Int, Int64)).setNumber(uint64(number))
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (v Value) SetFloat(number float64) {
	v.need("SetFloat", v.CanSet() && v.isBetween(Float32, Float64)).setNumber(math.Float64bits(number))
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (v Value) SetString(text string) {
	v.need("SetString", v.CanSet() && v.Kind() == String).store(text)
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (v Value) SetBool(value bool) { v.need("SetBool", v.CanSet() && v.Kind() == Bool).store(value) }

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (v Value) SetUint(number uint64) {
	v.need("SetUint", v.CanSet() && v.isBetween(Uint, Uint64)).setNumber(number)
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (v Value) SetLen(length int) {
	v.need("SetLen", v.CanSet() && v.Kind() == Slice).store(v.resliced("SetLen", 0, length, v.Cap()).held.(contents).load())
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (v Value) SetCap(capacity int) {
	v.need("SetCap", v.CanSet() && v.Kind() == Slice).store(v.resliced("SetCap", 0, v.Len(), capacity).held.(contents).load())
}

// Set takes only a value of the very same type.
//
//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (v Value) Set(other Value) {
	source := other.need("Set", other.IsValid() && other.CanInterface())
	v.need("Set", v.CanSet() && v.Type() == other.Type()).store(source.load())
}
