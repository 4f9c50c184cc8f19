package testing

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func AllocsPerRun(runs int, work func()) float64 {
	// Like the real one, this calls work once before it starts to count.
	work()
	before, gaps := allocations()
	for left := runs; left > 0; left-- {
		work()
	}
	requireCounted(gaps)
	after, _ := allocations()
	return float64((after - before) / uint64(runs))
}
