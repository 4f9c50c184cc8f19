//! The error for each limit. No other file makes an error of the kind `limit`, so that the tests can hold every
//! limit against the manual.

use crate::diagnostic::{Cause, Error, Kind, Span};
use crate::limits;
use crate::message::{Message, ToMessage, message};

/// A limit that has been exceeded. Most are named after the constant that holds their value.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(crate) enum Limit {
    BlockBytes,
    Nesting,
    TypeParts,
    ValueBytes,
    Digits,
    Exponent,
    FractionBits,
    /// A constant string is longer than a block may be.
    ConstantString,
    Includes,
    CodeNodes,
    InlinedNodes,
    InitializerNodes,
    /// Working out the constants takes more steps than a run may.
    ConstantSteps,
    CopiedVariables,
    EscapeSteps,
    RunsPerBlock {
        runs: usize,
    },
    /// The steps of a run, or those of the whole block, are used up.
    Steps,
    /// A reader's run has used up the steps of [`Budget::renew_part`](super::Budget::renew_part).
    StepsAfterRunningOut,
    WatchingSteps,
    CallDepth,
    MemoryBytes,
    /// The limit, `most`, depends on the architecture.
    SparseBytes {
        most: u64,
    },
    OutputBytes,
    FormattedBytes,
    /// Like [`Self::FormattedBytes`], for `json.Marshal`.
    MarshalledBytes,
    FormatWidth,
    /// A benchmark's figures are not steady after this many `iterations`, and more would take too many steps.
    BenchmarkGroupSteps {
        iterations: u64,
    },
    RowsPerRun,
    RowsPerBlock,
    CellsPerView {
        cells: usize,
    },
    PageBytes,
    ChapterBytes,
    ChartSeries {
        count: usize,
    },
    DrawnFrames,
    DrawnSteps,
    WatchedVariables,
    /// `picked` is the number of names in the block's `vars`.
    DrawnSlices {
        picked: usize,
    },
    /// The calls of a deep recursion have too many slices together.
    FollowedSlices,
}

impl Limit {
    pub(crate) fn at(self, span: impl Into<Option<Span>>) -> Error {
        let mut error = Kind::Limit.at(span, self.message()).hint(self.hint());
        // Only readers use the browser's engine, so it is built without these texts.
        if cfg!(feature = "host")
            && let Some(hint) = self.author_hint()
        {
            error = error.author_hint(hint);
        }
        match self {
            Self::Steps => error
                .for_reader(message!(error.runs_too_long, steps = limits::STEPS_PER_RUN))
                .caused_by(Cause::OutOfSteps),
            Self::WatchingSteps => error.caused_by(Cause::TooLongToFollow),
            _ => error,
        }
    }

    fn message(self) -> Message {
        match self {
            Self::BlockBytes => message!(error.block_too_long, most = limits::BLOCK_BYTES >> 10),
            Self::Nesting => message!(error.too_deep, most = limits::NESTING),
            Self::TypeParts => message!(error.type_parts, most = limits::TYPE_PARTS),
            Self::ValueBytes => message!(error.type_too_large, most = limits::VALUE_BYTES >> 20),
            Self::Digits => message!(error.digits, max_digits = limits::DIGITS),
            Self::Exponent => message!(error.exponent, max_exponent = limits::EXPONENT),
            Self::FractionBits => message!(error.constant_fraction, fraction_bits = limits::FRACTION_BITS),
            Self::ConstantString => message!(error.constant_string),
            Self::Includes => {
                let (includes, mebibytes) = (limits::INCLUDES, limits::INCLUDED_BYTES >> 20);
                format!("a chapter may have {includes} includes and {mebibytes} MiB").to_message()
            }
            Self::CodeNodes => message!(error.instances_too_large),
            Self::InlinedNodes => message!(error.inlined_too_large),
            Self::InitializerNodes => message!(error.initializers_too_large),
            Self::ConstantSteps => message!(error.constants_too_slow),
            Self::CopiedVariables => message!(error.copied_too_often),
            Self::EscapeSteps => message!(error.too_tangled),
            Self::RunsPerBlock { runs } => message!(error.too_many_runs, runs, most = limits::RUNS_PER_BLOCK),
            Self::Steps => {
                let [run, block] = [limits::STEPS_PER_RUN, limits::STEPS_PER_BLOCK].map(|steps| steps / 1_000_000);
                message!(error.steps, run, block)
            }
            Self::StepsAfterRunningOut => message!(error.stopped_early),
            Self::WatchingSteps => message!(error.too_long_to_follow),
            Self::CallDepth => message!(error.call_depth, most = limits::CALL_DEPTH),
            Self::MemoryBytes => message!(error.memory, most = limits::MEMORY_BYTES >> 20),
            Self::SparseBytes { most } => message!(error.array_memory, most = most >> 20),
            Self::OutputBytes => message!(error.output, most = limits::OUTPUT_BYTES >> 10),
            Self::FormattedBytes => message!(error.formatted, most = limits::FORMATTED_BYTES >> 20),
            Self::MarshalledBytes => message!(error.marshalled, most = limits::FORMATTED_BYTES >> 20),
            Self::FormatWidth => message!(error.width, widest = limits::FORMAT_WIDTH),
            Self::BenchmarkGroupSteps { iterations } => message!(error.iterations_differ, iterations),
            Self::RowsPerRun => message!(error.too_many_rows, most = limits::ROWS_PER_RUN),
            Self::RowsPerBlock => message!(error.too_many_rows_in_all, most = limits::ROWS_PER_BLOCK),
            Self::CellsPerView { cells } => message!(error.too_many_cells, cells, most = limits::CELLS_PER_VIEW),
            Self::PageBytes => message!(error.page_too_large, most = limits::PAGE_BYTES >> 20),
            Self::ChapterBytes => {
                let most = limits::CHAPTER_BYTES >> 20;
                format!("a chapter's blocks may put at most {most} MiB on the page, so this block and the later ones are left unchecked").to_message()
            }
            Self::ChartSeries { count } => message!(error.too_many_series, most = limits::CHART_SERIES, count),
            Self::DrawnFrames => {
                message!(error.too_many_frames, view = message!(phrase.memory_view), most = limits::DRAWN_FRAMES)
            }
            Self::DrawnSteps => {
                message!(error.too_many_frames, view = message!(phrase.stepper), most = limits::DRAWN_STEPS)
            }
            Self::WatchedVariables => message!(error.too_many_variables, most = limits::WATCHED_VARIABLES),
            Self::DrawnSlices { .. } => message!(error.too_many_slices, most = limits::DRAWN_SLICES),
            Self::FollowedSlices => message!(error.too_many_in_calls, most = limits::FOLLOWED_SLICES),
        }
    }

    /// The advice for a reader, which an author gets too unless there is an [`Self::author_hint`]. It is `None` if the
    /// message has advice of its own, or if no reader can meet the limit.
    fn hint(self) -> Option<Message> {
        Some(match self {
            Self::Includes | Self::ChapterBytes | Self::StepsAfterRunningOut => return None,
            Self::BlockBytes
            | Self::Nesting
            | Self::TypeParts
            | Self::ConstantString
            | Self::CodeNodes
            | Self::InlinedNodes
            | Self::InitializerNodes
            | Self::ConstantSteps
            | Self::CopiedVariables
            | Self::EscapeSteps => message!(hint.less_code),
            Self::ValueBytes
            | Self::Digits
            | Self::Exponent
            | Self::FractionBits
            | Self::SparseBytes { .. }
            | Self::FormattedBytes
            | Self::MarshalledBytes
            | Self::FormatWidth
            | Self::FollowedSlices => message!(hint.smaller_numbers),
            Self::Steps | Self::WatchingSteps | Self::MemoryBytes | Self::OutputBytes => message!(hint.endless_loop),
            Self::CallDepth => message!(hint.endless_recursion),
            Self::BenchmarkGroupSteps { .. } => message!(hint.same_and_less),
            Self::RowsPerRun => message!(hint.smaller_length),
            Self::RowsPerBlock | Self::CellsPerView { .. } => message!(hint.fewer_or_shorter),
            Self::PageBytes => message!(hint.show_less),
            Self::RunsPerBlock { .. } | Self::ChartSeries { .. } => message!(hint.compare_fewer),
            Self::DrawnFrames | Self::DrawnSteps => message!(hint.fewer_steps),
            Self::WatchedVariables | Self::DrawnSlices { .. } => message!(hint.fewer_slices),
        })
    }

    /// The advice that an author gets in place of [`Self::hint`].
    fn author_hint(self) -> Option<&'static str> {
        Some(match self {
            Self::BlockBytes => "split it into blocks with the tag continue, or have a loop make its data",
            Self::Nesting => {
                "split a long expression over several variables, and check that no printed value contains itself"
            }
            Self::TypeParts => {
                "give a part of the type a name with `type`, and check that no generic function calls itself with ever larger types"
            }
            Self::ValueBytes => "use a slice from `make` in place of the large array",
            Self::Digits | Self::Exponent => {
                "write fewer digits or a smaller exponent; a float64 keeps 17 digits, up to about 1e308"
            }
            Self::FractionBits => "give the constant the type float64, which rounds it",
            Self::ConstantString => "build the string while the program runs, as with strings.Repeat",
            Self::Includes => "check whether a file includes itself",
            Self::CodeNodes => "split a long chain into several, or use generic code with fewer different types",
            Self::InlinedNodes => "put //go:noinline above the functions that are called most",
            Self::InitializerNodes | Self::CopiedVariables => "give the variables their values in `func init`",
            Self::ConstantSteps => "declare some of the constants as variables",
            Self::EscapeSteps => {
                "split the function; the blocks of a chain are one function, so split a long chain into several"
            }
            Self::RunsPerBlock { .. } => "split it into several blocks",
            Self::Steps => {
                "if no loop is endless, use smaller numbers or fewer releases; a settings block shows the growth to any length"
            }
            Self::WatchingSteps => "if no loop is endless, use smaller numbers, or leave memory and steps out of show",
            Self::MemoryBytes | Self::SparseBytes { .. } => {
                "if no loop is endless, use smaller lengths; a settings block shows the growth to any length"
            }
            Self::OutputBytes => "if no loop is endless, print less, such as a length in place of a whole slice",
            Self::FormattedBytes | Self::MarshalledBytes => "pass only a part of the value, such as s[:10]",
            Self::FormatWidth => "use a smaller width, or pad with strings.Repeat",
            Self::ChapterBytes => "start a new chapter before this block, or show fewer views, releases or rows",
            Self::DrawnFrames | Self::DrawnSteps => {
                "choose the frames with // snapshot comments, or have fewer with calls=over"
            }
            Self::WatchedVariables | Self::DrawnSlices { picked: 0 } => "choose some with vars",
            Self::DrawnSlices { picked: 1 } => {
                "put the part that matters in a new variable, as in `part := s[0]`, and name only that in vars"
            }
            Self::DrawnSlices { .. } => "name fewer variables in vars",
            Self::FollowedSlices => {
                "let the recursion end sooner, or draw none of its calls: write calls=over, and have no // snapshot in them"
            }
            Self::StepsAfterRunningOut
            | Self::CallDepth
            | Self::BenchmarkGroupSteps { .. }
            | Self::RowsPerRun
            | Self::RowsPerBlock
            | Self::CellsPerView { .. }
            | Self::PageBytes
            | Self::ChartSeries { .. } => return None,
        })
    }
}
