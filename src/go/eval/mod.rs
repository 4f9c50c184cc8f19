//! The evaluator, which runs the instructions of `go/code.rs` and records what the views need.
//!
//! | Part | Job |
//! |---|---|
//! | [`machine`] | The call stack, and the loop that runs instructions |
//! | [`context`] | Holds the rest of a run's state. It is all that a library function can see |
//! | [`values`] | How Go's values are represented, and the operations on them. Read its header first |
//! | [`heap`] | The objects that pointers lead to, and the garbage collector |
//! | [`ledger`] | The account of what real Go would take from its heap |
//! | [`benchmark`] | Works out the B/op and allocs/op of benchmarks |
//! | [`library_memory`], [`collections`] | What the real library allocates, and when the real collector may run |
//! | [`go_test`] | Keeps the state of tests, and prints their results |
//! | [`natives`], [`fmt`] | The library functions that are written in Rust |
//! | [`meter`], [`prices`] | The limits on steps and memory, and what each kind of work costs |
//! | [`recording`], [`observer`] | What is noted for the views |
//!
//! Three things hold throughout:
//!
//! - A run is deterministic, and can't reach files, the network or a clock. Where Go leaves something to chance, the
//!   evaluator either asks [`Choices`], so that every answer gets tried, or refuses the program.
//! - All work is paid for in steps, and memory is checked against its limit, so any program ends in bounded time.
//!   `go/price_test.rs` tests that no instruction or library function is free.
//! - The evaluator does not decide whether an array is on Go's stack or on Go's heap. The compiler's passes have put
//!   that in the instructions, and the evaluator keeps it as a label on the array.

mod benchmark;
mod collections;
mod context;
mod fmt;
mod go_test;
mod heap;
mod ledger;
mod library_memory;
mod machine;
mod meter;
mod natives;
mod observer;
mod prices;
mod recording;
mod values;

use smallvec::SmallVec;

use self::machine::Machine;
pub(super) use self::observer::Growing;
use self::observer::Observer;
use self::values::panics::PanicValue;
use super::choices::Choices;
use super::code::{Code, Executable, Instr};
use super::fast_code::FastInstr;
use super::middle_end::Explanation;
use super::outcome::{ChainRun, ShownViews};
use super::tree::Program;
use crate::diagnostic::{Error, Span};
use crate::limits::Budget;
use crate::runtime::Target;

/// Why the program does not go on to its next instruction.
enum Stop {
    /// The Go program panics. It may still recover.
    Panic(Box<PanicValue>),
    /// The model can't give a result that is certain to be Go's, or has reached a limit. This ends the run.
    Refuse(Error),
    /// The program has called `os.Exit`.
    Exit,
}

/// The result of anything that can panic or be refused.
type Flow<T = ()> = Result<T, Stop>;

/// An owned copy of the cells of one Go value. See [`values`] for what the cells mean.
type Value = SmallVec<[u64; 4]>;

/// The memory that one cell takes in the evaluator, whatever the size of Go's value on the target.
const CELL_BYTES: u64 = size_of::<u64>() as u64;

/// What one run needs besides its instructions.
pub(super) struct Environment<'a> {
    pub(super) program: &'a Program,
    /// The compiler's reasons for where it puts each array. Empty unless a view shows them.
    pub(super) explanations: &'a [Explanation],
    pub(super) source: &'a str,
    pub(super) target: Target,
    /// Where each block of the chain is in `source`.
    pub(super) spans: &'a [Span],
    /// The views that each block of the chain shows.
    pub(super) shown: &'a [ShownViews],
    /// For each inquiry (see [`recording::inquiries`]): true if it computes a value in prose, and false if it checks a
    /// claim.
    pub(super) inquiries: &'a [bool],
    /// Whether to run as if Go's compiler had none of its known bugs.
    pub(super) avoids_compiler_bugs: bool,
    pub(super) choices: &'a mut Choices,
    pub(super) budget: &'a Budget,
}

/// Runs a program, with the current answers of `environment.choices`.
pub(super) fn run(executable: &Executable, environment: Environment<'_>) -> Result<ChainRun, Error> {
    let budget_before = environment.budget.left();
    let first = Environment { choices: &mut *environment.choices, ..environment };
    let (ran, growing) = run_once(executable, first, &Growing::new())?;
    if growing.is_empty() {
        return Ok(ran);
    }
    // The memory view draws a statement in a loop only if it grows a slice, and that is known only afterwards. So the
    // program is run again with the list of those statements. The first run is refunded, so that a program which is
    // within the limits stays within them when it is drawn.
    environment.budget.restore(budget_before);
    environment.choices.repeat();
    run_once(executable, environment, &growing).map(|(ran, _)| ran)
}

/// Runs the program from start to end. `growing` lists the statements in loops that are known to grow a slice. The
/// second result lists the statements that grew a slice without being listed, so that the memory view lacks their
/// pictures.
fn run_once(
    executable: &Executable,
    environment: Environment<'_>,
    growing: &Growing,
) -> Result<(ChainRun, Growing), Error> {
    let Environment { explanations, source, spans, shown, .. } = environment;
    let sentinel =
        Code { instrs: vec![Instr::Halt], fast_instrs: vec![FastInstr::Slow], spans: vec![None], ..Code::default() };
    let environment = Environment { choices: &mut *environment.choices, ..environment };
    let mut machine = Machine::new(executable, environment, &sentinel, growing);

    let outcome = machine.run_program();
    let mut result = machine.finish(outcome);
    if let Ok(ran) = &mut result {
        for (block, run) in ran.blocks.iter_mut().enumerate() {
            run.cost = machine.cx.ledger.take_cost(block, source);
            if shown[block].reasons {
                run.placements = machine.cx.placements(block, spans[block], source, explanations);
            }
        }
    }
    machine.cx.charge_budget();
    machine::calls::put_stack_back(machine.stack, machine.usable_cells);
    result.map(|ran| (ran, machine.observer.as_ref().map(Observer::missed).unwrap_or_default()))
}
