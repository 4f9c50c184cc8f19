package testing

func AllocsPerRun(runs int, work func()) float64 {
	work()
	allocations(true)
	for left := runs; left > 0; left-- {
		work()
	}
	return float64(allocations(false) / runs)
}
