package math

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Abs(float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Ceil(float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Copysign(float64, float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Float64bits(float64) uint64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Float64frombits(uint64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Floor(float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Inf(int) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsInf(float64, int) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsNaN(float64) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Max(float64, float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Min(float64, float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Mod(float64, float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func NaN() float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Pow(float64, float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Round(float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func RoundToEven(float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Signbit(float64) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Sqrt(float64) float64

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Trunc(float64) float64
