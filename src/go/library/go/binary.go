// The Append functions make the same appends as the real ones, since that decides which of them gets a stack buffer.
package binary

var LittleEndian littleEndian = littleEndian{}
var BigEndian bigEndian = bigEndian{}
var errOverflow error = errors.New("binary: varint overflows a 64-bit integer")

// readLittle returns the number whose lowest byte is the first of count bytes. Like the real functions, it and the next
// three check the last index first, which shows in the message of their panic.
//
//model:follow
func readLittle(from []byte, count int) (value uint64) {
	for at := count - 1; at >= 0; at-- {
		value = value<<8 | uint64(from[at])
	}
	return value
}

//model:follow
func readBig(from []byte, count int) (value uint64) {
	for at := count - 1; at >= 0; at-- {
		value |= uint64(from[at]) << (8 * uint(count-1-at))
	}
	return value
}

//model:follow
func putLittle(into []byte, count int, value uint64) {
	for at := count - 1; at >= 0; at-- {
		into[at] = byte(value >> (8 * uint(at)))
	}
}

//model:follow
func putBig(into []byte, count int, value uint64) {
	for at := count - 1; at >= 0; at-- {
		into[at], value = byte(value), value>>8
	}
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order littleEndian) Uint16(from []byte) uint16 { return uint16(readLittle(from, 2)) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order littleEndian) PutUint16(into []byte, value uint16) { putLittle(into, 2, uint64(value)) }

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=1
func (order littleEndian) AppendUint16(to []byte, value uint16) []byte {
	return append(to, byte(value), byte(value>>8))
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order littleEndian) Uint32(from []byte) uint32 { return uint32(readLittle(from, 4)) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order littleEndian) PutUint32(into []byte, value uint32) { putLittle(into, 4, uint64(value)) }

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=1
func (order littleEndian) AppendUint32(to []byte, value uint32) []byte {
	return append(to, byte(value), byte(value>>8), byte(value>>16), byte(value>>24))
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order littleEndian) Uint64(from []byte) uint64 { return readLittle(from, 8) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order littleEndian) PutUint64(into []byte, value uint64) { putLittle(into, 8, value) }

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=1
func (order littleEndian) AppendUint64(to []byte, value uint64) []byte {
	return append(to, byte(value), byte(value>>8), byte(value>>16), byte(value>>24),
		byte(value>>32), byte(value>>40), byte(value>>48), byte(value>>56))
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (order littleEndian) String() string { return "LittleEndian" }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (order littleEndian) GoString() string { return "binary.LittleEndian" }

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order bigEndian) Uint16(from []byte) uint16 { return uint16(readBig(from, 2)) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order bigEndian) PutUint16(into []byte, value uint16) { putBig(into, 2, uint64(value)) }

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=1
func (order bigEndian) AppendUint16(to []byte, value uint16) []byte {
	return append(to, byte(value>>8), byte(value))
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order bigEndian) Uint32(from []byte) uint32 { return uint32(readBig(from, 4)) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order bigEndian) PutUint32(into []byte, value uint32) { putBig(into, 4, uint64(value)) }

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=1
func (order bigEndian) AppendUint32(to []byte, value uint32) []byte {
	return append(to, byte(value>>24), byte(value>>16), byte(value>>8), byte(value))
}

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order bigEndian) Uint64(from []byte) uint64 { return readBig(from, 8) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (order bigEndian) PutUint64(into []byte, value uint64) { putBig(into, 8, value) }

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=1
func (order bigEndian) AppendUint64(to []byte, value uint64) []byte {
	return append(to, byte(value>>56), byte(value>>48), byte(value>>40), byte(value>>32),
		byte(value>>24), byte(value>>16), byte(value>>8), byte(value))
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (order bigEndian) String() string { return "BigEndian" }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (order bigEndian) GoString() string { return "binary.BigEndian" }

// AppendUvarint writes seven bits in each byte, lowest first. The high bit of a byte says that another follows.
//
//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendUvarint(to []byte, value uint64) []byte {
	for ; value > 127; value >>= 7 {
		to = append(to, byte(value%128+128))
	}
	return append(to, byte(value))
}

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendVarint(to []byte, value int64) []byte { return AppendUvarint(to, zigzag(value)) }

// zigzag numbers the integers in the order 0, -1, 1, -2, 2, so that a small negative one takes few bytes.
//
//model:follow
func zigzag(value int64) uint64 { return uint64(value<<1 ^ value>>63) }

//model:follow
func unzigzag(number uint64) int64 { return int64(number>>1) ^ -int64(number&1) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func PutUvarint(into []byte, value uint64) (count int) {
	for ; value > 127; value >>= 7 {
		into[count] = byte(value%128 + 128)
		count++
	}
	into[count] = byte(value)
	return count + 1
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func PutVarint(into []byte, value int64) int { return PutUvarint(into, zigzag(value)) }

// checkMalformed refuses a varint that is too long or cut short, on the releases that each treat it in their own way.
func checkMalformed() {
	if !SettledVarintErrors {
		refuse("a malformed varint before Go 1.20")
	}
}

// isTooLarge reports whether a varint that has this byte at this index needs more than 64 bits.
func isTooLarge(at int, next byte) bool { return at == 10 || at == 9 && next > 1 && next < 128 }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Uvarint(from []byte) (value uint64, count int) {
	for at, next := range from {
		if isTooLarge(at, next) {
			checkMalformed()
			return 0, -at - 1
		}
		if value |= uint64(next%128) << (7 * uint(at)); next < 128 {
			return value, at + 1
		}
	}
	return 0, 0
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Varint(from []byte) (int64, int) {
	number, count := Uvarint(from)
	return unzigzag(number), count
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func ReadUvarint(from io.ByteReader) (value uint64, err error) {
	for at := 0; at < 10; at++ {
		next, err := from.ReadByte()
		if err == io.EOF && at > 0 {
			checkMalformed()
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return value, err
		}
		if isTooLarge(at, next) {
			break
		}
		if value |= uint64(next%128) << (7 * uint(at)); next < 128 {
			return value, nil
		}
	}
	checkMalformed()
	return value, errOverflow
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func ReadVarint(from io.ByteReader) (int64, error) {
	number, err := ReadUvarint(from)
	return unzigzag(number), err
}
