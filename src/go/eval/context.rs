//! What instructions and library functions work on: the heap, the output and the budget, but not the calls under way.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::heap::{ALARM, Fault, Heap};
use super::recording::arrays::Recorder;
use super::recording::placements::Placed;
use super::values::addresses::Addresses;
use super::values::map_order::Loop;
use super::{Environment, Flow, Stop, prices};
use crate::diagnostic::{Kind, Span, unsupported};
use crate::go::choices::{Choices, Question};
use crate::go::code::Executable;
use crate::go::outcome::ShownViews;
use crate::go::tree::Program;
use crate::go::types::{Type, Types};
use crate::limits::{self, Budget};
use crate::runtime::Target;

/// The inner loop runs this many steps between two looks at the limits.
const TANK: i64 = 1 << 16;

pub(super) struct Context<'a> {
    pub(super) executable: &'a Executable,
    pub(super) program: &'a Program,
    pub(super) types: &'a Types,
    pub(super) target: Target,
    pub(super) choices: &'a mut Choices,
    pub(super) heap: Heap,
    pub(super) recorder: Recorder<'a>,
    pub(super) placed: Placed,
    pub(super) addresses: Addresses,
    pub(super) shown: &'a [ShownViews],
    /// The ranges under way that take a map's entries in one order for all.
    pub(super) loops: Vec<Loop>,
    /// Whether there has been any such range. One that has no effects is not among `loops`.
    pub(super) has_fixed_an_order: bool,
    pub(super) output: Vec<u8>,
    /// What each block has printed, and then what inquiries have.
    pub(super) outputs: Vec<Vec<u8>>,
    /// The earlier block whose deferred call is running, once the last block is over.
    pub(super) deferring_block: Option<usize>,
    /// The source of the instruction that is running or, if the author did not write that, of its caller.
    pub(super) here: Span,
    /// Whether to run as if the compiler had none of its known faults.
    pub(super) avoids_compiler_bugs: bool,
    /// The steps left of the current tank, and those left when it was filled.
    pub(super) fuel: Cell<i64>,
    steps: Cell<i64>,
    budget: &'a Budget,
    pub(super) stack_bytes: u64,
    /// Whether a type implements an interface, and the method that gives its text.
    pub(super) implementations: FxHashMap<(Type, Type), bool>,
    pub(super) text_methods: FxHashMap<Type, super::values::interfaces::TextMethods>,
}

impl<'a> Context<'a> {
    pub(super) fn new(executable: &'a Executable, environment: Environment<'a>) -> Self {
        let Environment { program, target, shown, avoids_compiler_bugs, choices, budget, .. } = environment;
        let (addresses, output, here, stack_bytes, implementations, text_methods) = Default::default();
        let (heap, recorder) = (
            Heap::new(shown.iter().any(ShownViews::has_frames), budget.memory, program.uses.addresses),
            Recorder::new(program, executable, shown.len()),
        );
        let (types, outputs, fuel, steps) =
            (&program.types, vec![Vec::new(); shown.len() + 1], Cell::new(TANK), Cell::new(budget.for_one_run()));
        Self {
            executable,
            program,
            types,
            target,
            choices,
            heap,
            recorder,
            placed: Placed::default(),
            addresses,
            shown,
            loops: Vec::new(),
            has_fixed_an_order: false,
            output,
            outputs,
            deferring_block: None,
            here,
            avoids_compiler_bugs,
            fuel,
            steps,
            budget,
            stack_bytes,
            implementations,
            text_methods,
        }
    }

    /// Takes what the run has spent from the block's budget.
    pub(super) fn settle(&self) {
        self.budget.take(self.budget.for_one_run() - self.steps.get() + TANK - self.fuel.get());
        if self.heap.was_short_of_memory {
            self.budget.note_memory_shortage();
        }
    }

    pub(super) fn limit(&self, message: String) -> Stop {
        Stop::Refuse(Kind::Limit.at(self.here, message))
    }

    pub(super) fn unsupported(&self, what: impl std::fmt::Display) -> Stop {
        Stop::Refuse(unsupported(self.here, what))
    }

    pub(super) fn undecidable(&self, message: &str, hint: &str) -> Stop {
        Stop::Refuse(Kind::Undecidable.at(self.here, message).hint(hint))
    }

    /// Also pays for what the heap has done.
    #[inline]
    pub(super) fn spend(&self, steps: u64) -> Flow {
        self.fuel.set(self.fuel.get().saturating_sub_unsigned(steps.saturating_add(self.heap.take_owed())));
        if self.fuel.get() >= 0 { Ok(()) } else { self.refuel() }
    }

    /// Pays for work that only the memory view and the stepper need. It has a budget of its own, so that choosing one of
    /// those views leaves the program all its steps.
    pub(super) fn spend_on_watching(&self, steps: u64) -> Flow {
        self.budget.spend_on_watching(steps, self.here).map_err(Stop::Refuse)
    }

    #[cold]
    fn refuel(&self) -> Flow {
        self.check_faults()?;
        let crowding = prices::crowding(self.heap.in_use()) as i64;
        self.steps.set((self.steps.get() - TANK * crowding).saturating_add(self.fuel.replace(TANK)).max(-1));
        if self.is_spent() {
            return Err(Stop::Refuse(limits::too_many_steps(self.here)));
        }
        self.reserve(0)
    }

    pub(super) fn check_faults(&self) -> Flow {
        let Some(fault) = self.heap.take_fault() else { return Ok(()) };
        self.fuel.set(self.fuel.get().saturating_sub_unsigned(self.heap.take_owed()).saturating_add_unsigned(ALARM));
        Err(match fault {
            Fault::Outside => self.undecidable(
                "this reaches memory outside its array, or bytes that a Write was only lent",
                "stay within the array, and copy what Write is given",
            ),
            Fault::Garbage => {
                Stop::Refuse(Kind::Internal.at(self.here, "this uses an array that a picture has called garbage"))
            }
            Fault::Text => self.undecidable(
                "this writes to the bytes of a string, which Go may share or protect",
                "convert the string with []byte(s)",
            ),
            Fault::Shuffled(span) => Stop::Refuse(Question::MapOrder.refusal(span)),
        })
    }

    pub(super) fn is_spent(&self) -> bool {
        self.steps.get() < 0
    }

    /// Makes sure that the evaluator may take this many more bytes.
    #[inline]
    pub(super) fn reserve(&self, bytes: u64) -> Flow {
        let needed = (self.heap.in_use() + self.stack_bytes).saturating_add(bytes);
        if needed <= self.budget.memory && !self.heap.was_short_of_memory {
            Ok(())
        } else {
            Err(self.out_of_memory(needed))
        }
    }

    #[cold]
    fn out_of_memory(&self, needed: u64) -> Stop {
        if needed <= limits::MEMORY_BYTES {
            self.budget.note_memory_shortage();
        }
        self.limit(format!("the program needs more than {} MiB of memory", limits::MEMORY_BYTES >> 20))
    }

    /// For bytes that a library function needs only while it runs.
    pub(super) fn borrow(&self, bytes: u64) -> Flow {
        self.reserve(bytes).and_then(|()| self.spend(prices::fresh(bytes)))
    }

    pub(super) fn print(&mut self, bytes: &[u8]) -> Flow {
        if self.output.len() + bytes.len() > limits::OUTPUT_BYTES {
            return Err(self.limit(format!("the program prints more than {} KiB", limits::OUTPUT_BYTES >> 10)));
        }
        self.output.extend(bytes);
        let block = self.printing_block();
        self.outputs[block].extend(bytes);
        Ok(())
    }

    /// The block that output and panics belong to. Those of a deferred call go to the block that has the `defer`, though
    /// its arrays count for the last block, whose pictures and values show them.
    pub(super) fn printing_block(&self) -> usize {
        let current = self.recorder.current();
        self.deferring_block.filter(|_| current < self.shown.len()).unwrap_or(current)
    }

    /// Accounts for one step into a value, which interfaces and slices can nest without end.
    pub(super) fn descend(&self, depth: usize) -> Flow {
        if depth > limits::NESTING { Err(Stop::Refuse(limits::too_deep(self.here))) } else { self.spend(prices::PART) }
    }
}
