//! The input that all views share.

use super::Language;
use crate::diagnostic::Result;
use crate::limits::{self, Limit};
use crate::settings::Settings;
use crate::trace::Run;

/// One block's settings and runs, and the language to write in. More methods are in [`series`](super::series) and
/// [`captions`](super::captions).
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) language: Language,
    pub(super) settings: &'a Settings,
    pub(super) runs: &'a [Run],
    /// Whether the author wrote Go code, as opposed to a settings block.
    pub(super) is_go_block: bool,
}

impl Context<'_> {
    /// Fails if a view with this many table cells or steps would be over the limit. A view calls this before it builds
    /// them.
    pub(super) fn check_size(self, cells: usize) -> Result<()> {
        if cells <= limits::CELLS_PER_VIEW {
            return Ok(());
        }
        Err(Limit::CellsPerView { cells }.at(self.settings.show.span))
    }
}
