//! The views, and what each needs of a block's runs.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    Table,
    Explain,
    Cost,
    Classes,
    Layout,
    Chart,
    Memory,
    Steps,
    Escape,
    Code,
    Output,
    Values,
    /// The default for Go: the output or, if there is none, the values.
    Outcome,
}

/// Work that a block does only for a view that asks for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// Every growth of every slice.
    Growths,
    /// Every array of the slices that grow or come from `make`, with its place.
    Allocations,
    /// Where each array is, and why.
    Placements,
    /// The same, as far as it can be known.
    Reasons,
    /// The slices and arrays after each statement.
    Frames,
    /// The same after every statement, with all variables.
    Steps,
    /// The Go program that a settings block stands for.
    Program,
    /// That program also prints its element's size and alignment, so that `verify` checks them.
    PrintedLayout,
    /// The page has the output, so the code goes without its closing `// Output:` comment.
    OutputOnPage,
    /// The variables that a block sets or changes.
    Values,
    /// The same, but only if it prints nothing and they can be known.
    ValuesIfSilent,
}

impl View {
    pub(super) fn is_for_go_alone(self) -> bool {
        matches!(self, Self::Values | Self::Escape | Self::Steps)
    }

    pub(super) fn needs(self) -> &'static [Need] {
        match self {
            Self::Table | Self::Classes | Self::Chart => &[Need::Growths],
            Self::Explain => &[Need::Growths, Need::Reasons],
            Self::Escape => &[Need::Placements, Need::Reasons],
            Self::Cost => &[Need::Growths, Need::Allocations],
            Self::Layout => &[Need::Growths, Need::PrintedLayout],
            Self::Memory => &[Need::Frames, Need::Program],
            Self::Steps => &[Need::Frames, Need::Steps],
            Self::Code => &[Need::Program],
            Self::Output => &[Need::OutputOnPage],
            Self::Values => &[Need::Values],
            Self::Outcome => &[Need::OutputOnPage, Need::ValuesIfSilent],
        }
    }
}
