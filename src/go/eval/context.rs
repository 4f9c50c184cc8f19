//! The part of a run's state that instructions and library functions work on.

use super::benchmark::Benchmarks;
use super::collections::ForcedCollections;
use super::fmt::Printers;
use super::go_test::GoTest;
use super::heap::{Fault, Heap};
use super::ledger::Ledger;
use super::meter::Meter;
use super::natives::chance::Chance;
use super::natives::{MemStats, Pools};
use super::recording::arrays::Recorder;
use super::recording::output::Output;
use super::recording::placements::PlacementLog;
use super::values::addresses::Addresses;
use super::values::interfaces::MethodCache;
use super::values::map_order::MapRanges;
use super::{Environment, Flow, Stop};
use crate::diagnostic::{Kind, Span, unsupported};
use crate::go::choices::{Choices, Question};
use crate::go::code::Executable;
use crate::go::outcome::ShownViews;
use crate::go::tree::Program;
use crate::go::types::Types;
use crate::limits::Limit;
use crate::message::{Message, ToMessage, message};
use crate::runtime::Target;

/// Everything about a run except its call stack, which the [`Machine`](super::Machine) has.
///
/// The context only holds the parts together. Each part has one job and a module of its own, and an operation that
/// needs several parts is a method of the context in the module that it is about.
pub(super) struct Context<'a> {
    // The program that is being run. None of these fields changes during the run.
    pub(super) executable: &'a Executable,
    pub(super) program: &'a Program,
    pub(super) types: &'a Types,
    pub(super) target: Target,
    /// Whether to run as if Go's compiler had none of its known bugs. Comparing such a run with a normal one shows
    /// whether a bug has changed the result.
    pub(super) avoids_compiler_bugs: bool,

    // The state of the running program.
    pub(super) heap: Heap,
    /// The source of the running instruction, which errors point at. Inside the library, or in code that the compiler
    /// made, it is the source of the nearest call that the author wrote. The fast path does not update it.
    pub(super) here: Span,
    pub(super) choices: &'a mut Choices,
    pub(super) addresses: Addresses,
    pub(super) map_ranges: MapRanges,
    pub(super) method_cache: MethodCache,
    pub(super) ledger: Ledger,
    pub(super) benchmarks: Benchmarks,
    pub(super) go_test: GoTest,
    pub(super) chance: Chance,
    pub(super) forced_collections: ForcedCollections,
    pub(super) printers: Printers,
    pub(super) pools: Pools,
    pub(super) mem_stats: MemStats,

    /// Counts the steps and the memory that the run uses, and stops the run at their limits.
    pub(super) meter: Meter<'a>,

    // What is recorded for the views.
    /// The views that each block of the chain shows.
    pub(super) shown: &'a [ShownViews],
    pub(super) output: Output,
    pub(super) recorder: Recorder<'a>,
    pub(super) placement_log: PlacementLog,
}

impl<'a> Context<'a> {
    pub(super) fn new(executable: &'a Executable, environment: Environment<'a>) -> Self {
        let Environment { program, target, shown, avoids_compiler_bugs, choices, budget, .. } = environment;
        let is_observed = shown.iter().any(ShownViews::has_frames);
        Self {
            executable,
            program,
            types: &program.types,
            target,
            avoids_compiler_bugs,
            heap: Heap::new(is_observed, budget.memory, program.uses.addresses),
            here: Span::default(),
            choices,
            addresses: Addresses::default(),
            map_ranges: MapRanges::default(),
            method_cache: MethodCache::default(),
            ledger: Ledger::new(program.uses.allocation_counts, shown.iter().map(|shown| shown.allocations)),
            benchmarks: Benchmarks::default(),
            go_test: GoTest::default(),
            chance: Chance::default(),
            forced_collections: ForcedCollections::default(),
            printers: Printers::default(),
            pools: Pools::default(),
            mem_stats: MemStats::default(),
            meter: Meter::new(budget),
            shown,
            output: Output::new(shown.len()),
            recorder: Recorder::new(program, executable, shown.len()),
            placement_log: PlacementLog::default(),
        }
    }

    /// Refuses the program because the running instruction has exceeded a limit.
    pub(super) fn limit(&self, limit: Limit) -> Stop {
        Stop::Refuse(limit.at(self.here))
    }

    /// Refuses the program because the running instruction needs something that the model does not implement.
    pub(super) fn unsupported(&self, what: impl ToMessage) -> Stop {
        Stop::Refuse(unsupported(self.here, what))
    }

    /// Refuses the program because real Go could give more than one result for the running instruction.
    pub(super) fn undecidable(&self, message: Message, hint: Message) -> Stop {
        Stop::Refuse(Kind::Undecidable.at(self.here, message).hint(hint))
    }

    /// Refuses the program if the heap has noted a bad access since the last check.
    pub(super) fn check_faults(&self) -> Flow {
        let Some(fault) = self.heap.take_fault() else { return Ok(()) };
        self.refund_fault();
        Err(match fault {
            Fault::OutOfBounds => self.undecidable(message!(error.outside_array), message!(hint.stay_within)),
            Fault::Garbage => Stop::Refuse(Kind::Internal.at(self.here, message!(error.garbage_used))),
            Fault::WriteToString => self.undecidable(message!(error.writes_string), message!(hint.convert_string)),
            Fault::Shuffled(span) => Stop::Refuse(Question::MapOrder.refusal(span)),
        })
    }
}
