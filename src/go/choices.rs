//! Lets a running program ask a question that the model can't answer, such as which order a map has.
//!
//! The evaluator calls [`Choices::pick`] and goes on with the answer that it gets. The program is then run again, once
//! for each combination of answers, and [`certainty`](super::certainty) compares the runs. For two questions with two
//! answers each, the runs get the answers (0, 0), (0, 1), (1, 0) and (1, 1). If the runs look different on the page,
//! the block is refused with the message of a [`Question`].
//!
//! [`uncertainty`](super::uncertainty) tells how the doubts of the compiler's passes arrive here.

use crate::diagnostic::{Error, Kind, Span};
use crate::message::message;
use crate::runtime::{OldInliner, Target};
use crate::trace::Uncounted;

/// Something that a program's result may depend on, and that the model can't tell.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Question {
    /// Which of several kinds of memory this target's compiler gives an array.
    Backing(Target),
    /// In which order a `range` visits the entries of a map.
    MapOrder,
    /// Which of the ready cases a `select` takes.
    Case,
    /// Whether an operand is read before or after a call in its statement, as `x` is in `use(x, change(&x))`.
    Order,
    /// Whether `var b = a` gives `b` the value that the package variable `a` has by then, or the value that `a` was
    /// declared with. The compiler may copy the declared value although an earlier call has changed `a`.
    FirstValue,
    /// How many iterations a benchmark runs, which depends on the speed of the machine.
    BenchmarkLength,
    /// How much the runtime had allocated before the program started, which is a part of every `MemStats`.
    StartingMemStats,
    /// What was allocated between two calls of `runtime.ReadMemStats`, at a place that was left uncounted.
    Uncounted(Uncounted),
    /// What the garbage collector allocated for itself between two calls of `runtime.ReadMemStats`.
    CollectorsAllocations,
    /// Whether the runtime allocated a cache of methods between two calls of `runtime.ReadMemStats`.
    MethodCache,
    /// Whether a `sync.Pool` still has its items after a garbage collection.
    PoolItems,
}

impl Question {
    /// The error for a block whose result depends on this question, which arose at `span`.
    pub(super) fn refusal(self, span: impl Into<Option<Span>>) -> Error {
        let (doubt, fix) = match self {
            Self::Uncounted(why) => return uncountable(span, why),
            Self::StartingMemStats => (message!(phrase.doubt_mem_stats), message!(hint.read_mem_stats_twice)),
            Self::CollectorsAllocations => (message!(phrase.doubt_collector), message!(hint.collect_first)),
            Self::MethodCache => (message!(phrase.doubt_method_cache), message!(hint.write_benchmark)),
            Self::PoolItems => (message!(phrase.doubt_pool), message!(hint.reset_items)),
            Self::Backing(target) if target.has(OldInliner::KnownWithinBounds) => {
                return Kind::Undecidable.at(span, message!(error.depends_on, doubt = message!(phrase.doubt_old_inlining)))
.hint(message!(hint.newer_or_noinline))
.author_hint("choose go=\">=1.21\"; from 1.13, //go:noinline above each function that makes or takes the slice may do");
            }
            // A newer release would not help here. One cause is a call in the value of a package variable,
            // which the compiler may inline and then work out at compile time.
            Self::Backing(_) => (message!(phrase.doubt_inlining), message!(hint.noinline_slice)),
            Self::Case => (message!(phrase.doubt_select), message!(hint.one_case)),
            Self::Order => (message!(phrase.doubt_order), message!(hint.call_apart)),
            Self::FirstValue => (message!(phrase.doubt_first_value), message!(hint.copy_in_init)),
            Self::BenchmarkLength => (message!(phrase.doubt_benchmark), message!(hint.steady_figures)),
            Self::MapOrder => (message!(phrase.doubt_map_order), message!(hint.sort_keys)),
        };
        Kind::Undecidable.at(span, message!(error.depends_on, doubt)).hint(fix)
    }
}

/// The error for a count that would have to include something that was left uncounted at `span`.
pub(crate) fn uncountable(span: impl Into<Option<Span>>, why: Uncounted) -> Error {
    let error = Kind::Undecidable.at(span, message!(error.uncountable, why = why.reason()));
    match why {
        Uncounted::OldRelease => {
            error.hint(message!(hint.newer_release, since = 21)).author_hint("choose go=\">=1.21\"")
        }
        Uncounted::UnknownPlace => error.hint(message!(hint.noinline_value)).author_hint(
            "use show=cost, which lists what it leaves out; before Go 1.21, it may be enough to put //go:noinline above each \
             function that makes or takes the value",
        ),
        Uncounted::Library(_) | Uncounted::MapHash | Uncounted::MapOrder | Uncounted::Panic | Uncounted::ColdPool => {
            error.hint(message!(hint.measure_less)).author_hint(
                "move this out of the code that is measured, or use show=cost, which lists what it leaves out",
            )
        }
    }
}

/// The error for a value in prose that contains an address. A block may show the model's made-up addresses, because its
/// caption says that they are made up, but a value in prose has no caption.
pub(crate) fn address_in_prose(span: Span) -> Error {
    Kind::Undecidable.at(span, message!(error.address_in_prose)).hint(message!(hint.print_address))
}

/// A question that has been asked, with the answer that the current run gets.
struct Choice {
    answer: usize,
    /// How many answers the question has.
    answers: usize,
    question: Question,
    span: Span,
}

/// The answers for the current run. All combinations of answers form a tree, which the runs go through depth first.
#[derive(Default)]
pub(super) struct Choices {
    /// The questions in the order in which the run asks them. The last ones may not have been asked yet in this run.
    path: Vec<Choice>,
    /// How many questions the current run has asked so far.
    asked: usize,
    /// Whether to try every order of a small map, even for a loop whose result seems not to depend on the order.
    pub(super) tries_all_map_orders: bool,
    /// Set by the evaluator when it has tried only one order for such a loop.
    pub(super) skipped_map_orders: bool,
    /// Set by the evaluator when such a loop has appended to an array in place after its first iteration. A run in the
    /// opposite order is then needed, to see whether another iteration reads that array.
    pub(super) needs_reversed_run: bool,
    /// Whether this is the run in which such loops take the opposite order.
    pub(super) reverses_maps: bool,
}

impl Choices {
    pub(super) fn with_all_map_orders() -> Self {
        Self { tries_all_map_orders: true, ..Self::default() }
    }

    pub(super) fn with_reversed_maps() -> Self {
        Self { reverses_maps: true, ..Self::default() }
    }

    /// Answers a question that has so many possible `answers`, with a number that counts from 0. A question that is new
    /// on the path gets the answer 0.
    pub(super) fn pick(&mut self, answers: usize, question: Question, span: Span) -> usize {
        if answers < 2 {
            return 0;
        }
        if self.asked == self.path.len() {
            self.path.push(Choice { answer: 0, answers, question, span });
        }
        self.asked += 1;
        self.path[self.asked - 1].answer
    }

    /// Prepares for another run with the same answers.
    pub(super) fn repeat(&mut self) {
        self.asked = 0;
    }

    /// Prepares for a run with the next combination of answers. Returns false if all combinations have been tried.
    pub(super) fn advance(&mut self) -> bool {
        self.asked = 0;
        // The last question that has an untried answer gets its next one. The questions after it are forgotten, because
        // the new answer may lead the program to other questions.
        while self.path.pop_if(|last| last.answer + 1 == last.answers).is_some() {}
        let Some(last) = self.path.last_mut() else { return false };
        last.answer += 1;
        true
    }

    /// The error for when the current run differs from the first. It blames the question whose answer changed last.
    pub(super) fn refusal(&self) -> Error {
        let changed = self.path.iter().rfind(|choice| choice.answer > 0);
        let blamed = changed.expect("a second run has a changed answer");
        blamed.question.refusal(blamed.span)
    }
}
