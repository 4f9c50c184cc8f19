//! The trace: what happened in one run of a block, as plain data.
//!
//! Both kinds of block produce a [`Run`]. For a settings block `scenario` computes it, and for a Go block the evaluator
//! in `go` records it. The views read only the trace, so they never run Go code, and never work out by themselves where
//! an array lives.
//!
//! - [`slices`] has the growths of each slice, for views such as `table` and `chart`.
//! - [`arrays`] counts the arrays that were made, and says where each lives.
//! - [`cost`] has all that a Go block took from the heap, and [`benchmarks`] has the results of its benchmarks.
//! - [`elements`] describes the layout of an element type.
//! - [`placements`] has the reasons that the `escape` view gives.
//! - [`frames`] has the pictures of the `memory` and `steps` views.

mod arrays;
mod benchmarks;
mod cost;
mod elements;
mod frames;
mod placements;
mod slices;

use std::ops::Range;
use std::rc::Rc;

pub(crate) use self::arrays::*;
pub(crate) use self::benchmarks::*;
pub(crate) use self::cost::*;
pub(crate) use self::elements::*;
pub(crate) use self::frames::*;
pub(crate) use self::placements::*;
pub(crate) use self::slices::*;
use crate::diagnostic::Span;
use crate::message::Message;
use crate::runtime::{Header, Target};

/// The results of one block on one release and architecture. A settings block also has a separate run for each element
/// type and each storage that it compares.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Run {
    pub(crate) target: Target,
    /// The history of each slice. A settings block has exactly one slice. A Go block has one for each variable name
    /// that was given an array.
    pub(crate) slices: Vec<SliceHistory>,
    /// Whether `slices` was recorded in full, and if not, why it is empty.
    pub(crate) coverage: Coverage,
    /// The arrays that belong to no history in `slices`, such as the one in `f([]int{1, 2})`.
    pub(crate) unnamed: Vec<Arrays>,
    /// Whether the list of arrays is certain. It is not if the program makes different arrays depending on something
    /// that the model can't decide, such as the order of a map.
    pub(crate) all_arrays_known: bool,
    /// What a Go block allocated and copied. It is recorded only for the `cost` view.
    pub(crate) cost: Option<Cost>,
    /// The results of the block's benchmarks, in the order in which they ran.
    pub(crate) benchmarks: Vec<Benchmark>,
    /// What `go test` says of the block as a whole, if it has tests or benchmarks.
    pub(crate) verdict: Option<Verdict>,
    /// The known bugs in this release's compiler that have changed the block's output.
    pub(crate) bugs: Vec<GoBug>,
    /// What the block wrote to standard output and standard error, in the order written.
    pub(crate) output: String,
    /// The offset in `output` at which the block's deferred calls start to print. It is set only if later blocks of the
    /// chain have run in between, since `main` returns after the chain's last block.
    pub(crate) deferred_output: Option<usize>,
    /// If the block ends a side branch of a chain, this is the output of the calls that the blocks before the branch
    /// have deferred. Those calls run when this block ends.
    pub(crate) earlier_deferred_output: String,
    /// If the block panicked, the text that Go prints after `panic: `.
    pub(crate) panic: Option<String>,
    /// The code that raised that panic. It is recorded only for the `steps` view.
    pub(crate) panic_site: Option<Quote>,
    /// The range of addresses of each object whose address the program formatted, as `%p` does. The model makes these
    /// addresses up.
    pub(crate) addresses: Vec<Range<u64>>,
    /// Whether the program formatted the address of an object that may be on the stack. In real Go such an address
    /// changes whenever the runtime moves the stack.
    pub(crate) has_stack_address: bool,
    /// The pictures of the `memory` view. They are recorded only if a view needs them.
    pub(crate) frames: Vec<Frame>,
    /// The pictures of the `steps` view. They are recorded only if the block shows that view.
    pub(crate) steps: Vec<Frame>,
    /// Where each expression put its arrays and why, in source order. This is recorded only for the views that give
    /// reasons, which are `escape` and `explain`.
    pub(crate) placements: Vec<Placement>,
    /// The final values of the variables that the block set or changed. This is `None` if no view asked for them, or
    /// if they can't be known.
    pub(crate) values: Option<Vec<Value>>,
    /// The compiler's error for a `compile_fail` block, as a line number and a message. The line number is `None` if
    /// the error is in a line that the page hides.
    pub(crate) rejection: Option<(Option<usize>, Message)>,
    /// Whether real Go may print the output's lines in another order, as it does for a loop over a map.
    pub(crate) is_unordered: bool,
    /// For a value in prose, what a real print statement at that point would show, if that is different. It can be,
    /// because from Go 1.26 reading `cap(s)` may change how `s` grows.
    pub(crate) output_if_printed: Option<String>,
    /// Set if the block is a side branch that starts from a different capacity than the page has shown.
    pub(crate) capacity_mismatch: Option<CapacityMismatch>,
}

impl Run {
    /// A run that prints nothing and makes no slice.
    pub(crate) fn empty(target: Target) -> Self {
        Self {
            target,
            slices: Vec::new(),
            coverage: Coverage::Complete,
            unnamed: Vec::new(),
            all_arrays_known: true,
            cost: None,
            benchmarks: Vec::new(),
            verdict: None,
            bugs: Vec::new(),
            output: String::new(),
            deferred_output: None,
            earlier_deferred_output: String::new(),
            panic: None,
            panic_site: None,
            addresses: Vec::new(),
            has_stack_address: false,
            frames: Vec::new(),
            steps: Vec::new(),
            placements: Vec::new(),
            values: None,
            rejection: None,
            is_unordered: false,
            output_if_printed: None,
            capacity_mismatch: None,
        }
    }

    /// Whether one of the block's tests, examples or benchmarks has failed.
    pub(crate) fn has_failed(&self) -> bool {
        self.verdict == Some(Verdict::Failed)
    }

    /// Whether the output has the results of tests, or the failure of a benchmark.
    pub(crate) fn has_test_results(&self) -> bool {
        self.verdict.is_some() && self.output.contains("--- ")
    }

    /// The histories of the slices that pass `test`.
    pub(crate) fn slices_that(&self, test: fn(&SliceHistory) -> bool) -> impl Iterator<Item = &SliceHistory> {
        self.slices.iter().filter(move |slice| test(slice))
    }

    /// Every piece of the author's code that the run quotes, so that the caller can fill in the line numbers.
    pub(crate) fn quotes_mut(&mut self) -> impl Iterator<Item = &mut Quote> {
        let in_placements = self.placements.iter_mut().flat_map(Placement::quotes_mut);
        let calls = self.steps.iter_mut().flat_map(|frame| &mut frame.step.calls);
        let in_cost = self.cost.iter_mut().flat_map(|cost| &mut cost.lines).map(|line| &mut line.quote);
        in_placements.chain(calls.filter_map(|call| call.at.as_mut())).chain(in_cost).chain(&mut self.panic_site)
    }

    /// Every array that the run made, whether or not it belongs to a named slice.
    pub(crate) fn arrays(&self) -> impl Iterator<Item = &Arrays> {
        self.slices.iter().flat_map(|slice| &slice.arrays).chain(&self.unnamed)
    }
}

/// Whether all of a block's tests, examples and benchmarks pass. A panic in one of them is a failure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Passed,
    Failed,
}

/// Whether [`Run::slices`] holds the history of every slice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    Complete,
    /// `Run::slices` is empty, because there were more growths than the limit on a run's rows allows.
    TooMany,
    /// `Run::slices` is empty, because the growths depend on something that the model can't decide. The output does
    /// not depend on it, and can still be shown.
    Undecided,
}

/// A slice whose capacity at the start of a side branch differs from the one that the page has shown.
///
/// A side branch is compiled without the later blocks of its chain. Those blocks may be what makes the slice escape, so
/// the same earlier blocks can give the slice a different capacity when they are compiled with the branch.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct CapacityMismatch {
    /// The name of the slice's variable.
    pub(crate) slice: Rc<str>,
    /// The last capacity that the earlier blocks give the slice when they are compiled with the branch.
    pub(crate) cap_in_branch: u64,
    /// The last capacity that the earlier blocks give the slice in their own chain, which is what the page shows.
    pub(crate) cap_in_chain: u64,
}

/// A variable and its value, as the `values` and `steps` views list it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    pub(crate) name: String,
    /// Where the variable is declared.
    pub(crate) span: Span,
    /// The value as text. A long list is cut short.
    pub(crate) text: String,
    /// The length and capacity, if the variable is a slice.
    pub(crate) header: Option<Header>,
    pub(crate) is_nil: bool,
    /// For a list of bytes or runes that are all visible characters, the text that they spell.
    pub(crate) spelling: Option<String>,
    /// The capacity that the slice would have if its function called `cap` on it, if that differs from its real one.
    /// From Go 1.26, such a call can change how a slice grows.
    pub(crate) cap_if_read: Option<u64>,
    /// The indexes and values of some elements that the block has changed, but that `text` leaves out because the list
    /// is long.
    pub(crate) changed_elements: Vec<(u64, String)>,
}

/// A bug in Go's own compiler that the model reproduces, so that a caption can tell the reader about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GoBug {
    /// After `p := &s[0].x`, the pointer `p` still points into the stack buffer when `s` has been moved to the heap.
    FieldAddress,
    /// An append inside `for range s` reuses the stack buffer that the loop is still reading.
    RangedBuffer,
}

impl GoBug {
    /// The number of the bug's report in the golang/go repository.
    pub(crate) fn issue(self) -> u32 {
        match self {
            Self::FieldAddress => 81612,
            Self::RangedBuffer => 79909,
        }
    }
}
