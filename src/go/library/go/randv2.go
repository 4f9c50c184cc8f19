// This is math/rand/v2. The numbers here are made up, and the same for any seed. See chance in model.go.
package randv2

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Int() int { return int(uint(chance()) >> 1) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int() int { return int(uint(chance()) >> 1) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Int32() int32 { return int32(chance() >> 33) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int32() int32 { return int32(chance() >> 33) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Int64() int64 { return int64(chance() >> 1) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int64() int64 { return int64(chance() >> 1) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Uint32() uint32 { return uint32(chance()) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Uint32() uint32 { return uint32(chance()) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Uint64() uint64 { return chance() }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Uint64() uint64 { return chance() }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func IntN(limit int) int { return int(rand.below(int64(limit), "IntN")) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) IntN(limit int) int { return int(rand.below(int64(limit), "IntN")) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func Int32N(limit int32) int32 { return int32(rand.below(int64(limit), "Int32N")) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int32N(limit int32) int32 { return int32(rand.below(int64(limit), "Int32N")) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func Int64N(limit int64) int64 { return rand.below(limit, "Int64N") }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int64N(limit int64) int64 { return rand.below(limit, "Int64N") }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Float32() float32 { return rand.Float32() }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Float32() float32 { return rand.Float32() }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Float64() float64 { return rand.Float64() }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Float64() float64 { return rand.Float64() }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:follow
func Perm(count int) []int { return rand.permutation(count) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:follow
func (r *Rand) Perm(count int) []int { return rand.permutation(count) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func Shuffle(count int, swap func(int, int)) { rand.shuffle(count, swap) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Shuffle(count int, swap func(int, int)) { rand.shuffle(count, swap) }

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
//model:follow
func NewPCG(first, second uint64) *PCG { return new(PCG) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (p *PCG) Uint64() uint64 { return chance() }

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
//model:follow
func New(source Source) *Rand {
	if _, isOwn := source.(*PCG); !isOwn {
		refuse("a rand.Source that is not from rand.NewPCG")
	}
	return &Rand{source}
}
