// The benchmarks of package testing. This file calls a benchmark's function, and eval/benchmark measures it.
package testing

// beginBenchmark starts to measure a benchmark. Either reportBenchmark or benchmarkTotals must end that.
func beginBenchmark(isNamed bool)

// startRun starts the timer for another call of the benchmark's function, and returns the b.N for that call. It returns
// 0 if the benchmark has been measured.
func startRun() int

// endRun ends a call of the benchmark's function, after which b.N is n.
func endRun(n int)

// nextIteration reports whether a loop over b.Loop goes on, and returns the new b.N.
func nextIteration() (bool, int)

// reportBenchmark ends the benchmark. If it has been measured, the page gets a result line with this name.
func reportBenchmark(name string)

// benchmarkTotals ends the benchmark, and returns the fields of its BenchmarkResult.
func benchmarkTotals() (n int, allocs, bytes uint64)

// measure calls work until it has been measured. A benchmark with sub-benchmarks is called once, and not measured.
func (b *B) measure(work func(*B)) {
	beginBenchmark(b.name != "")
	for b.N = startRun(); b.N > 0; b.N = startRun() {
		work(b)
		if b.hasSub {
			return
		}
		endRun(b.N)
	}
}

// runBenchmark runs one of a block's Benchmark functions, or a sub-benchmark.
func runBenchmark(name string, work func(*B)) bool {
	b := new(B)
	b.name = name
	b.measure(work)
	reportBenchmark(name)
	return true
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func Benchmark(work func(*B)) BenchmarkResult {
	var result BenchmarkResult
	b := new(B)
	b.measure(work)
	result.N, result.MemAllocs, result.MemBytes = benchmarkTotals()
	result.Bytes = b.bytes
	return result
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func (b *B) Run(name string, work func(*B)) bool {
	b.hasSub = true
	if b.name == "" {
		refuse("b.Run inside testing.Benchmark")
	}
	return runBenchmark(b.name+"/"+strings.Replace(name, " ", "_", -1), work)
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
