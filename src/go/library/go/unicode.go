package unicode

// Han is the only table that the model has, so it needs no contents. Is, which is written in Rust, knows its ranges.
var Han *RangeTable = new(RangeTable)

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func Is(*RangeTable, rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsControl(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsDigit(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsLetter(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsLower(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsNumber(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsPrint(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsPunct(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsSpace(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsSymbol(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsUpper(rune) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ToLower(rune) rune

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ToUpper(rune) rune
