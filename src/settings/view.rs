//! The views that `show=` can name, and what each view needs a run to record.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    Table,
    Explain,
    Cost,
    Benchmarks,
    Classes,
    Layout,
    Chart,
    Memory,
    Steps,
    Escape,
    Code,
    Output,
    Values,
    /// The default view of a Go block. It shows what `Output` does or, if the block prints nothing and has no
    /// benchmarks, the values.
    Outcome,
}

/// Something that a run records or does only if one of the block's views needs it, because it costs time or can be
/// refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// Record each growth of each slice.
    Growths,
    /// Record what each line allocates and copies.
    Allocations,
    /// Record where each array lives and why. The block is refused if the model does not know.
    Placements,
    /// Record where each array lives and why, as far as the model knows.
    Reasons,
    /// Record pictures of the slices and their arrays as the statements change them.
    Frames,
    /// Record a picture after every statement, with all variables.
    Steps,
    /// Generate the Go program that is equivalent to a settings block.
    Program,
    /// Make the generated program also print its element's size and alignment, so that `verify` checks them.
    PrintedLayout,
    /// Leave a closing `// Output:` comment out of the listing, because the page shows the real output.
    OutputOnPage,
    /// Record the variables that the block sets or changes.
    Values,
    /// Record the variables that the block sets or changes, but only if it prints nothing and their values can be
    /// known.
    ValuesIfSilent,
}

impl View {
    pub(super) fn is_for_go_alone(self) -> bool {
        matches!(self, Self::Values | Self::Escape | Self::Steps | Self::Benchmarks)
    }

    /// Whether the view is true of a block with benchmarks. The others would describe the few iterations that the model
    /// happens to run, and not the many that real Go does.
    pub(crate) fn suits_benchmarks(self) -> bool {
        matches!(self, Self::Benchmarks | Self::Code | Self::Output | Self::Outcome)
    }

    pub(super) fn needs(self) -> &'static [Need] {
        match self {
            Self::Table | Self::Classes | Self::Chart => &[Need::Growths],
            Self::Explain => &[Need::Growths, Need::Reasons],
            Self::Escape => &[Need::Placements, Need::Reasons],
            Self::Cost => &[Need::Allocations],
            Self::Benchmarks => &[],
            Self::Layout => &[Need::Growths, Need::PrintedLayout],
            Self::Memory => &[Need::Frames, Need::Program],
            Self::Steps => &[Need::Frames, Need::Steps, Need::OutputOnPage],
            Self::Code => &[Need::Program],
            Self::Output => &[Need::OutputOnPage],
            Self::Values => &[Need::Values],
            Self::Outcome => &[Need::OutputOnPage, Need::ValuesIfSilent],
        }
    }
}
