package testing

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func AllocsPerRun(runs int, work func()) float64 {
	// Like the real one, this calls work once before it starts to count.
	work()
	allocations(true)
	for left := runs; left > 0; left-- {
		work()
	}
	return float64(allocations(false) / runs)
}
