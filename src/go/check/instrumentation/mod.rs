//! What the checker adds to a program so that views and claims can look at it while it runs.

pub(super) mod inquiries;
pub(super) mod marks;
pub(super) mod slice_names;
use std::collections::{BTreeMap, BTreeSet};

use self::inquiries::Asked;
use crate::diagnostic::Span;

/// What the caller of the checker wants to observe while the program runs.
#[derive(Debug, Clone, Default)]
pub(crate) struct Watch {
    /// Whether to put marks around statements, for the views that draw frames.
    pub(crate) marks: bool,
    /// The names that the `vars` setting of any block lists.
    pub(crate) picked: BTreeSet<String>,
    /// The end of the last block that draws frames and has no `vars` setting, so that it shows all variables.
    pub(crate) end_of_unrestricted: usize,
    /// The offset of each `// snapshot` comment, with the span of its title, in source order.
    pub(crate) snapshots: Vec<(usize, Span)>,
    /// The inquiries. A key is the offset at which the statement or block in question ends, and the inquiry's number.
    pub(crate) inquiries: BTreeMap<(usize, usize), Asked>,
}
