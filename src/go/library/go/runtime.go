// The one type failure stands for all of the runtime's own error types. It is what recover returns after a panic such
// as an index out of range.
package runtime

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (e *failure) Error() string { return e.text }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (e *failure) RuntimeError() {}

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
func GC()

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
func KeepAlive(any)

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func ReadMemStats(stats *MemStats) { stats.Mallocs, stats.TotalAlloc = readTotals() }

// readTotals returns the number and the bytes of all allocations so far. Only differences between them are certain.
func readTotals() (allocs, bytes uint64)
