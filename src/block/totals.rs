//! Prepares a program so that the ledger's totals can be compared with those of real Go's `runtime.MemStats`.
//!
//! The `cost` view leaves printing out, and real Go can't. So both the model and real Go run a [`silenced`] copy of the
//! program, whose printing functions print nothing. They cost as much to inline as the real ones, and let the same
//! operands escape, so the compiler decides everything else as before. Only real Go also runs the [`MEASURING`] code.

use crate::diagnostic::Result;
use crate::go::{ShownViews, Source};
use crate::limits::Budget;
use crate::runtime::Target;
use crate::trace::{Tally, Uncounted};

/// The functions that take the place of `fmt`'s. Each name is as long as the one that it replaces, so that a string which
/// happens to mention one keeps its length.
const SILENT_PRINTING: &str = "
func fmt_Print(a ...interface{}) (int, error) { return fmt_Fprint(slicegrowos.Stdout, a...) }

func fmt_Println(a ...interface{}) (int, error) { return fmt_Fprintln(slicegrowos.Stdout, a...) }

func fmt_Printf(f string, a ...interface{}) (int, error) { return fmt_Fprintf(slicegrowos.Stdout, f, a...) }

//go:noinline
func fmt_Fprint(w slicegrowio.Writer, a ...interface{}) (int, error) {
	if w == slicegrowos.Stdout || w == slicegrowos.Stderr {
		return 0, nil
	}
	return fmt.Fprint(w, a...)
}

//go:noinline
func fmt_Fprintln(w slicegrowio.Writer, a ...interface{}) (int, error) {
	if w == slicegrowos.Stdout || w == slicegrowos.Stderr {
		return 0, nil
	}
	return fmt.Fprintln(w, a...)
}

//go:noinline
func fmt_Fprintf(w slicegrowio.Writer, f string, a ...interface{}) (int, error) {
	if w == slicegrowos.Stdout || w == slicegrowos.Stderr {
		return 0, nil
	}
	return fmt.Fprintf(w, f, a...)
}
";

const SILENT_IMPORTS: &str = r#"; import (slicegrowio "io"; slicegrowos "os")"#;

/// The code that measures a real run. Each call of `slicegrowLap` prints what has been allocated since the one before.
const MEASURING: &str = r#"
// slicegrowStart keeps the runtime's own allocations out of the figures. It stops the garbage collector, and fills the
// pools of fmt and of deferred calls.
//
//go:noinline
func slicegrowStart() int {
	slicegrowruntime.GOMAXPROCS(1)
	slicegrowdebug.SetGCPercent(-1)
	_ = slicegrowNested(9).String()
	func() {
		for i := 0; i < 1000; i++ {
			defer func() {}()
		}
	}()
	slicegrowruntime.Gosched()
	slicegrowruntime.ReadMemStats(&slicegrowBefore)
	return 0
}

// slicegrowNested uses this many of fmt's printers at once. Each gets a large buffer, and room for as many operands of
// %w as a printer keeps.
type slicegrowNested int

func (n slicegrowNested) String() string {
	if n == 0 {
		return string(make([]byte, 30000))
	}
	return slicegrowfmt.Errorf("%w%w%w%w%w%w%w%w%v", nil, nil, nil, nil, nil, nil, nil, nil, n-1).Error()
}

//go:noinline
func slicegrowLap() int {
	slicegrowruntime.ReadMemStats(&slicegrowAfter)
	allocs, bytes := slicegrowAfter.Mallocs-slicegrowBefore.Mallocs, slicegrowAfter.TotalAlloc-slicegrowBefore.TotalAlloc
	println("\nin total", allocs, "allocations of", bytes, "bytes")
	slicegrowBefore = slicegrowAfter
	return 0
}
"#;

/// The imports and variables of [`MEASURING`]. They come before the program's own variables, so that the values of those are
/// measured too.
const MEASURING_HEADER: &str = concat!(
    r#"; import (slicegrowdebug "runtime/debug"; slicegrowfmt "fmt"; slicegrowruntime "runtime")"#,
    "; var slicegrowBefore, slicegrowAfter slicegrowruntime.MemStats; var _ = slicegrowStart()",
);

/// The last `init` function of a program that is measured as a whole. It calls `main` through a slice, so that the compiler
/// can't inline that call.
const MEASURE_MAIN: &str = "
func init() {
	for _, run := range []func(){main} {
		run()
	}
	slicegrowLap()
	slicegrowexit.Exit(0)
}
";

/// How many heap allocations a program makes, and how many bytes they take.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Totals {
    /// As `MemStats.Mallocs` counts them.
    pub allocs: u64,
    /// As `MemStats.TotalAlloc` counts them.
    pub bytes: u64,
}

impl Totals {
    /// Reads a line that `slicegrowLap` has printed. It gives `None` for any other line.
    pub fn parse(line: &str) -> Option<Self> {
        let (allocs, bytes) = line.strip_prefix("in total ")?.strip_suffix(" bytes")?.split_once(" allocations of ")?;
        Some(Self { allocs: allocs.parse().ok()?, bytes: bytes.parse().ok()? })
    }

    /// The line that `slicegrowLap` prints for these totals.
    pub(crate) fn line(self) -> String {
        format!("in total {} allocations of {} bytes", self.allocs, self.bytes)
    }
}

/// Adds `header` after the imports of the whole `program`, and `declarations` at its end. All lines keep their numbers.
fn extended(program: &str, header: &str, declarations: &str) -> Result<String> {
    let source = Source::whole(program, ShownViews::default(), true)?;
    let end = source.file(0).header.last().map_or(0, |last| last.end);

    Ok([&program[..end], header, &program[end..], "\n", declarations].concat())
}

/// The whole `program`, with printing functions that print nothing.
pub(crate) fn silenced(program: &str) -> Result<String> {
    let replaced = program.replace("fmt.Print", "fmt_Print").replace("fmt.Fprint", "fmt_Fprint");
    if replaced == program { Ok(replaced) } else { extended(&replaced, SILENT_IMPORTS, SILENT_PRINTING) }
}

/// The whole `program`, with the [`MEASURING`] code. The program itself has to call `slicegrowLap`.
pub(crate) fn with_laps(program: &str) -> Result<String> {
    extended(program, MEASURING_HEADER, MEASURING)
}

/// The whole `program`, changed to print its totals as its last line.
pub(super) fn measured(program: &str) -> Result<String> {
    with_laps(&extended(program, r#"; import slicegrowexit "os""#, MEASURE_MAIN)?)
}

/// The model's totals for a whole program that has been [`silenced`], or the first thing that it leaves uncounted.
pub(crate) fn predict(program: &str, target: Target, buffers: bool) -> Result<std::result::Result<Totals, Uncounted>> {
    let source = Source::whole(program, ShownViews { allocations: true, ..ShownViews::default() }, buffers)?;
    let cost = source.run(target, &Budget::whole())?.blocks.remove(0).cost.expect("the cost was asked for");

    // The measuring code fills the pools of the runtime and of `fmt`, but it can't fill the program's own.
    let is_gap = |why: &&Uncounted| **why != Uncounted::ColdPool || program.contains("sync.Pool");
    let Tally { allocs, bytes, .. } = cost.lines.iter().map(|line| line.tally).sum();
    Ok(cost
        .lines
        .iter()
        .flat_map(|line| &line.uncounted)
        .find(is_gap)
        .map_or(Ok(Totals { allocs, bytes }), |why| Err(*why)))
}
