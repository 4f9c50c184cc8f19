package utf8

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendRune(text []byte, next rune) []byte {
	// Like the real one, this appends an ASCII byte by a plain append, which can get a stack buffer in the caller. An
	// append with ... can't get one.
	if 0 <= next && next < RuneSelf {
		return append(text, byte(next))
	}
	return append(text, string(next)...)
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func DecodeLastRune([]byte) (rune, int)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func DecodeLastRuneInString(string) (rune, int)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func DecodeRune([]byte) (rune, int)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func DecodeRuneInString(string) (rune, int)

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func EncodeRune([]byte, rune) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func FullRune([]byte) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func FullRuneInString(string) bool

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func RuneCount([]byte) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func RuneCountInString(string) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func RuneLen(rune) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func RuneStart(byte) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Valid([]byte) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ValidRune(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ValidString(string) bool
