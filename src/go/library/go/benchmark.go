// The benchmarks of package testing. This file calls a benchmark's function, and eval/benchmark measures it.
package testing

// beginBenchmark starts to measure a benchmark. Either reportBenchmark or benchmarkTotals must end that. It
// returns an id, as beginTest does. The function that is given to Benchmark has no name.
func beginBenchmark(parent int, name string) int

// callBenchmark is like callTest.
func callBenchmark(work func(*B), b *B) bool

// hasFailedTest reports whether one of the block's tests or examples has failed.
func hasFailedTest() bool

// repeat notes that the benchmark's function has been called, and is about to be called again.
func repeat(id int)

// startRun starts the timer for another call of the benchmark's function, and returns the b.N for that call. It returns
// 0 if the benchmark has been measured.
func startRun() int

// endRun ends a call of the benchmark's function, after which b.N is n.
func endRun(n int)

// nextIteration reports whether a loop over b.Loop goes on, and returns the new b.N.
func nextIteration() (bool, int)

// reportBenchmark ends the benchmark, and returns whether it has not failed. If it has been measured, the page gets a result
// line.
func reportBenchmark(id int) bool

// benchmarkTotals ends the benchmark, and returns the fields of its BenchmarkResult.
func benchmarkTotals(id int) (n int, allocs, bytes uint64)

// measure calls work until it has been measured. A benchmark that fails, is skipped or has sub-benchmarks is not measured.
func (b *B) measure(work func(*B)) {
	for b.N = startRun(); b.N > 0; b.N = startRun() {
		counts := callBenchmark(work, b) && !b.hasSub && !hasFailed(b.c.id)
		if counts {
			endRun(b.N)
		}
		b.c.cleanUp()
		if !counts || hasFailed(b.c.id) || isSkipped(b.c.id) {
			return
		}
		repeat(b.c.id)
	}
}

// runBenchmark runs one of a block's Benchmark functions. As in go test, none runs after a test has failed.
func runBenchmark(name string, work func(*B)) bool {
	return !hasFailedTest() && runSubBenchmark(0, name, work)
}

func runSubBenchmark(parent int, name string, work func(*B)) bool {
	b := new(B)
	b.c.id = beginBenchmark(parent, name)
	b.measure(work)
	return reportBenchmark(b.c.id)
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func Benchmark(work func(*B)) BenchmarkResult {
	var result BenchmarkResult
	b := new(B)
	b.c.id = beginBenchmark(0, "")
	b.measure(work)
	result.N, result.MemAllocs, result.MemBytes = benchmarkTotals(b.c.id)
	result.Bytes = b.bytes
	return result
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func (b *B) Run(name string, work func(*B)) bool {
	b.hasSub = true
	if nameOf(b.c.id) == "" {
		refuse("b.Run inside testing.Benchmark")
	}
	return runSubBenchmark(b.c.id, name, work)
}

// The page has no column for a metric of the author's own, so this only makes sure that the two figures stay as they are.
//
//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func (b *B) ReportMetric(value float64, unit string) {
	requireRunning(b.c.id)
	if unit == "B/op" || unit == "allocs/op" {
		refuse("b.ReportMetric for B/op or allocs/op")
	}
	if unit == "" || strings.IndexFunc(unit, unicode.IsSpace) >= 0 {
		refuse("b.ReportMetric with a unit that is empty or has a space")
	}
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *B) Loop() (more bool) {
	more, b.N = nextIteration()
	return more
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *B) StartTimer()

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *B) StopTimer()

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *B) ResetTimer()

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *B) ReportAllocs() { b.reportsAllocs = true }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (b *B) SetBytes(bytes int64) { b.bytes = bytes }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (r BenchmarkResult) AllocsPerOp() int64 { return r.perOp(r.MemAllocs) }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (r BenchmarkResult) AllocedBytesPerOp() int64 { return r.perOp(r.MemBytes) }

func (r BenchmarkResult) perOp(total uint64) int64 {
	if r.N <= 0 {
		return 0
	}
	return int64(total) / int64(r.N)
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func (r BenchmarkResult) MemString() string {
	return fmt.Sprintf("%8d B/op\t%8d allocs/op", r.perOp(r.MemBytes), r.perOp(r.MemAllocs))
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func (r BenchmarkResult) String() string {
	refuse("printing the time that a benchmark takes")
	return ""
}
