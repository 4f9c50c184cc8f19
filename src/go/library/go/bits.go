package bits

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Len(uint) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Len32(uint32) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Len64(uint64) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func OnesCount(uint) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func OnesCount32(uint32) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func OnesCount64(uint64) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrailingZeros(uint) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrailingZeros32(uint32) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func TrailingZeros64(uint64) int
