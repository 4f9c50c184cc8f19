//! Sums up the ledger's entries for a block, which are by expression, into the lines of the `cost` view.

use indexmap::IndexMap;

use super::quote;
use crate::diagnostic::Span;
use crate::trace::{LineCost, Tally, Uncounted};

/// The cost of each line on which one of these expressions starts, in the order of the source.
pub(crate) fn by_line(
    source: &str,
    counted: impl IntoIterator<Item = (Span, Tally)>,
    uncounted: impl IntoIterator<Item = (Span, Uncounted)>,
) -> Vec<LineCost> {
    let counted = counted.into_iter().map(|(span, tally)| (span, tally, None));
    let uncounted = uncounted.into_iter().map(|(span, why)| (span, Tally::default(), Some(why)));
    let mut entries = Vec::from_iter(counted.chain(uncounted));
    entries.sort_by_cached_key(|(span, ..)| span.start);

    let mut lines = IndexMap::new();
    for (span, tally, why) in entries {
        let start = source[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let line = lines.entry(start).or_insert_with(|| LineCost {
            quote: quote::line(source, Span::new(start, start)),
            is_hidden: false,
            tally: Tally::default(),
            uncounted: Vec::new(),
        });
        line.tally = [line.tally, tally].into_iter().sum();
        line.uncounted.extend(why.filter(|why| !line.uncounted.contains(why)));
    }
    lines.into_values().collect()
}
