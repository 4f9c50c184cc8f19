// The numbers here are made up, and the same for any seed. See chance in model.go.
package rand

// below returns a number from 0 up to limit, without limit itself. It panics as the function with this name does.
//
//model:follow
func below(limit int64, name string) int64 {
	if limit <= 0 {
		panic("invalid argument to " + name)
	}
	return int64(chance() % uint64(limit))
}

// shuffle calls swap as the Fisher–Yates algorithm does.
//
//model:follow
func shuffle(count int, swap func(int, int)) {
	if count < 0 {
		panic("invalid argument to Shuffle")
	}
	for last := count - 1; last > 0; last-- {
		swap(last, int(chance()%uint64(last+1)))
	}
}

//model:follow
func permutation(count int) []int {
	numbers := make([]int, count)
	countWords(count, false)
	for at := range numbers {
		other := int(chance() % uint64(at+1))
		numbers[at] = numbers[other]
		numbers[other] = at
	}
	return numbers
}

//model:follow
func fill(bytes []byte) (int, error) {
	for at := range bytes {
		bytes[at] = byte(chance())
	}
	return len(bytes), nil
}

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Int() int { return int(uint(chance()) >> 1) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int() int { return int(uint(chance()) >> 1) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Int31() int32 { return int32(chance() >> 33) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int31() int32 { return int32(chance() >> 33) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Int63() int64 { return int64(chance() >> 1) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int63() int64 { return int64(chance() >> 1) }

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
func Intn(limit int) int { return int(below(int64(limit), "Intn")) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Intn(limit int) int { return int(below(int64(limit), "Intn")) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func Int31n(limit int32) int32 { return int32(below(int64(limit), "Int31n")) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int31n(limit int32) int32 { return int32(below(int64(limit), "Int31n")) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func Int63n(limit int64) int64 { return below(limit, "Int63n") }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Int63n(limit int64) int64 { return below(limit, "Int63n") }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Float32() float32 { return float32(chance()>>40) / (1 << 24) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Float32() float32 { return float32(chance()>>40) / (1 << 24) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Float64() float64 { return float64(chance()>>11) / (1 << 53) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Float64() float64 { return float64(chance()>>11) / (1 << 53) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func Perm(count int) []int { return permutation(count) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Perm(count int) []int { return permutation(count) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func Shuffle(count int, swap func(int, int)) { shuffle(count, swap) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Shuffle(count int, swap func(int, int)) { shuffle(count, swap) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Read(bytes []byte) (int, error) { return fill(bytes) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Read(bytes []byte) (int, error) { return fill(bytes) }

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
//model:follow
func Seed(seed int64) {}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:follow
func (r *Rand) Seed(seed int64) {}

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
//model:follow
func NewSource(seed int64) Source { return new(rngSource) }

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
//model:follow
func New(source Source) *Rand {
	if _, isOwn := source.(*rngSource); !isOwn {
		refuse("a rand.Source that is not from rand.NewSource")
	}
	return &Rand{src: source}
}

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (s *rngSource) Int63() int64 { return int64(chance() >> 1) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (s *rngSource) Seed(seed int64) {}
