//! What is wanted of a run of Go code, and what it gives.

use crate::diagnostic::{Error, Span};
use crate::runtime::Header;
use crate::trace::Run;

/// What a reader will see of a block besides its output, and so what all possibilities must agree on.
#[derive(Debug, Clone, Default)]
pub(crate) struct ShownViews {
    pub(crate) growths: bool,
    pub(crate) allocations: bool,
    /// Where each array is, and why.
    pub(crate) placements: bool,
    /// The same, as far as it can be known.
    pub(crate) reasons: bool,
    pub(crate) memory: bool,
    pub(crate) steps: bool,
    /// The variables that frames draw. Empty for all.
    pub(crate) picked: Vec<String>,
    /// Whether a call gets one frame, and none inside.
    pub(crate) over_calls: bool,
    /// The lines that the page hides, in order.
    pub(crate) hidden: Vec<Span>,
    /// Whether it has `// snapshot` comments, which then choose the frames.
    pub(crate) snapshots: bool,
    pub(crate) values: bool,
    /// The values are shown if it prints nothing and they can be known.
    pub(crate) values_if_silent: bool,
    /// The order of its lines of output does not count.
    pub(crate) unordered: bool,
    /// For the oracle of the views: there may be any number of frames, of any size, and an array that a frame calls
    /// garbage is taken away, so that a later use of it fails.
    pub(crate) is_for_oracle: bool,
}

impl ShownViews {
    pub(crate) fn has_frames(&self) -> bool {
        self.memory || self.steps
    }
}

/// One run of a chain of blocks.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ChainRun {
    /// What each block did.
    pub(crate) blocks: Vec<Run>,
    pub(crate) output: String,
    /// For an uncaught panic: the block that was running, and where it arose.
    pub(crate) panic: Option<(usize, Span)>,
    /// How many blocks `main` has come to before it ended.
    pub(crate) blocks_begun: usize,
    /// By the inquiry's number.
    pub(crate) answers: Vec<Answer>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Answer {
    /// One for each time that the statement ran to its end, up to a limit.
    pub(crate) executions: Vec<Execution>,
    pub(crate) has_more_executions: bool,
    /// Why values are missing.
    pub(crate) error: Option<Error>,
    /// Whether they are missing because the expression writes to a `[]byte(s)`. The program does not, so the compiler
    /// has let that slice share the bytes of its string.
    pub(crate) writes_shared_bytes: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Execution {
    pub(crate) printed: String,
    /// How many bytes the running block had printed by then, these included.
    pub(crate) printed_until: usize,
    /// Empty after the first few turns.
    pub(crate) values: Vec<InquiredValue>,
    /// From Go 1.26 a slice can have another capacity once its function reads that. These are the values then, if the
    /// expression has such a slice.
    pub(crate) values_if_read: Vec<InquiredValue>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct InquiredValue {
    /// As `fmt.Print` has it. `None` for a long list, unless the text was asked for in full.
    pub(crate) text: Option<String>,
    /// Of a slice or an array.
    pub(crate) header: Option<Header>,
    pub(crate) is_nil: bool,
    pub(crate) is_float: bool,
    /// What bytes or runes spell.
    pub(crate) spelling: Option<String>,
}
