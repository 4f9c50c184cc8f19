//! The results of benchmarks: what `go test -benchmem` prints as B/op and allocs/op.

/// One result line of `go test -bench`. A benchmark that calls `b.Run` has no line of its own.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Benchmark {
    /// The name that `go test` prints, such as `BenchmarkGrow/n=10`, without the number of processors.
    pub(crate) name: String,
    pub(crate) bytes: PerOp,
    pub(crate) allocs: PerOp,
    /// Whether it uses a `sync.Pool`, such as the one behind `fmt`, which allocates again after garbage collections.
    pub(crate) uses_pool: bool,
}

impl Benchmark {
    /// The B/op and the allocs/op, in the order in which `go test` prints them.
    pub(crate) fn figures(&self) -> [PerOp; 2] {
        [self.bytes, self.allocs]
    }
}

/// One figure of a benchmark.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PerOp {
    Steady(Steady),
    Unsteady(Unsteady),
}

impl PerOp {
    pub(crate) fn steady(self) -> Option<Steady> {
        if let Self::Steady(steady) = self { Some(steady) } else { None }
    }
}

/// A figure that settles as `b.N` grows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Steady {
    /// The average for one iteration, rounded down as `go test` rounds it.
    pub(crate) value: u64,
    /// Whether the first iteration uses a stack buffer that the later ones don't get. The total then falls just short
    /// of `b.N` times the value, and real Go may print one less.
    pub(crate) may_print_one_less: bool,
    /// How much more the benchmark takes once while its timer runs, such as for a set-up without `b.ResetTimer`. Real
    /// Go divides this by `b.N` and adds it, which shows only if `b.N` is small.
    pub(crate) once: u64,
}

/// Why a benchmark has no steady figure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unsteady {
    /// A slice, a buffer or a map keeps growing from one iteration to the next, so the figure depends on where `b.N`
    /// stops it.
    KeepsGrowing,
    /// The iterations differ, in a way that makes the figure depend on `b.N`.
    DependsOnN,
    /// The figure depends on the random hash function of a map.
    MapHash,
}
