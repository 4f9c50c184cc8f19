package testing

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func AllocsPerRun(runs int, work func()) float64 {
	startRuns()
	defer endRuns()
	// Like the real one, this calls work once before it starts to count.
	work()
	before := readLedger()
	for left := runs; left > 0; left-- {
		work()
	}
	return float64(averageAllocations(before, uint64(runs)))
}

// startRuns and endRuns surround the calls of AllocsPerRun's function.
func startRuns()
func endRuns()

// readLedger returns the ledger's totals, for averageAllocations.
func readLedger() [5]uint64

// averageAllocations divides the number of allocations since readLedger by runs. It refuses the run if the result is not
// certain.
func averageAllocations(before [5]uint64, runs uint64) uint64
