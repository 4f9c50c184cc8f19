//! What a caller wants to see of a run of Go code, and what the run gives back.

use crate::diagnostic::{Error, Span};
use crate::runtime::Header;
use crate::trace::Run;

/// What a reader will see of a block besides its output. This tells the evaluator what to record. If the program has
/// several possible runs, they must agree on all that is shown.
#[derive(Debug, Clone, Default)]
pub(crate) struct ShownViews {
    /// Whether the page shows each growth of each slice.
    pub(crate) growths: bool,
    /// Whether the page shows how many arrays and bytes are allocated.
    pub(crate) allocations: bool,
    /// Whether the page shows where each array is and why, so that all possible runs must agree on it.
    pub(crate) placements: bool,
    /// Whether the reasons for each array's place are recorded. Unless `placements` is set too, those on which the runs
    /// disagree are dropped.
    pub(crate) reasons: bool,
    /// Whether the page has the `memory` view, which draws variables and arrays. Each picture is called a frame.
    pub(crate) memory: bool,
    /// Whether the page has the `steps` view, which has a frame for each step of the program.
    pub(crate) steps: bool,
    /// The names of the variables that frames draw. An empty list means all variables.
    pub(crate) picked: Vec<String>,
    /// Whether a call gets a single frame, and no frames for the statements of its callee.
    pub(crate) over_calls: bool,
    /// The lines of the block that the page hides, in the order of the source.
    pub(crate) hidden: Vec<Span>,
    /// Whether the block has `// snapshot` comments. If so, they say where the frames are taken.
    pub(crate) snapshots: bool,
    /// Whether the page shows the values that the variables have at the end of the block.
    pub(crate) values: bool,
    /// Whether the page shows those values only if the block prints nothing, and the model can tell them.
    pub(crate) values_if_silent: bool,
    /// Whether the block runs benchmarks. What they print and the arrays that they make depend on how often they run, so
    /// those are not recorded.
    pub(crate) has_benchmarks: bool,
    /// Whether a test or a benchmark that fails stops the build. If not, the failure is a part of the block's output.
    pub(crate) must_pass: bool,
    /// Whether the block may leave out imports and leave things unused, although it has a `package` clause.
    pub(crate) is_lenient: bool,
    /// Whether two runs count as alike if they print the same lines in different orders.
    pub(crate) unordered: bool,
    /// Whether the run is for checking the views against real Go, and not for a page. There is then no limit on the
    /// number or size of frames. An array that a frame shows as garbage is also freed, so that any later use of it
    /// fails.
    pub(crate) is_for_oracle: bool,
}

impl ShownViews {
    /// Whether any of the views draws pictures of memory.
    pub(crate) fn has_frames(&self) -> bool {
        self.memory || self.steps
    }
}

/// One run of a chain of blocks.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ChainRun {
    /// What each block did.
    pub(crate) blocks: Vec<Run>,
    /// All that the blocks printed.
    pub(crate) output: String,
    /// If a panic ended the program: the index of the block that was running, and the code that panicked.
    pub(crate) panic: Option<(usize, Span)>,
    /// How many of the blocks had begun to run when the program ended.
    pub(crate) blocks_begun: usize,
    /// The answer to each [`Inquiry`](super::Inquiry), by the inquiry's number.
    pub(crate) answers: Vec<Answer>,
}

/// What the run has found for one [`Inquiry`](super::Inquiry) about a statement.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Answer {
    /// An entry for each time that the statement ran to its end, up to a limit.
    pub(crate) executions: Vec<Execution>,
    /// Whether the statement ran more often than that limit.
    pub(crate) has_more_executions: bool,
    /// Whether the statement has also started without reaching its end, as it does if it panics or returns.
    pub(crate) is_cut_short: bool,
    /// If the inquiry's values could not be worked out, the reason.
    pub(crate) error: Option<Error>,
    /// Whether the values are missing because the inquiry's expression writes to the result of a `[]byte(s)`. The
    /// program itself never does, so the compiler has let that slice share the bytes of its string.
    pub(crate) writes_shared_bytes: bool,
}

/// One time that the statement of an inquiry ran.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Execution {
    /// What the statement printed.
    pub(crate) printed: String,
    /// How many bytes the running block had printed when the statement ended, including those of `printed`.
    pub(crate) printed_until: usize,
    /// The values of the inquiry's expression. They are worked out only for the first few executions, and are empty for
    /// later ones.
    pub(crate) values: Vec<InquiredValue>,
    /// From Go 1.26, a slice can get another capacity if its function calls `cap` on it. If the expression has such a
    /// slice, these are the values that it would have in a program with that call.
    pub(crate) values_if_read: Vec<InquiredValue>,
}

/// One value of an inquiry's expression.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct InquiredValue {
    /// The value as `fmt.Print` writes it. It is `None` for a long list, unless the whole text was asked for.
    pub(crate) text: Option<String>,
    /// The length and the capacity, if the value is a slice or an array.
    pub(crate) header: Option<Header>,
    pub(crate) is_nil: bool,
    pub(crate) is_float: bool,
    /// If the value is a list of bytes or runes, the text that they spell.
    pub(crate) spelling: Option<String>,
}
