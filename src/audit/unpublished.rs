//! Finds the parts of a file that a site generator does not publish as text: front matter, and the comments of MDX.

use std::ops::Range;

use crate::chapter::CodeBlock;

/// The byte ranges of those parts. `blocks` are the code blocks of `text`, in which `{/*` starts no comment.
pub(super) fn ranges(text: &str, blocks: &[CodeBlock]) -> Vec<Range<usize>> {
    let mut ranges = Vec::from_iter(front_matter_end(text).map(|end| 0..end));
    for (start, _) in text.match_indices("{/*") {
        let begun = &blocks[..blocks.partition_point(|block| block.span.start <= start)];
        let is_in_code = begun.last().is_some_and(|block| start < block.span.end) || text[..start].ends_with('`');
        if !is_in_code && ranges.last().is_none_or(|last| last.end <= start) {
            let Some(length) = text[start..].find("*/}") else { break };
            ranges.push(start..start + length);
        }
    }
    ranges
}

/// The offset at which the YAML or TOML at the start of `text` ends, if there is any.
fn front_matter_end(text: &str) -> Option<usize> {
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    let delimiter = lines.next().map(str::trim_end).filter(|line| matches!(*line, "---" | "+++"))?;
    // A chapter may also start with a horizontal rule, which has no key below it.
    lines
        .clone()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .filter(|line| line.contains([':', '=']))?;
    let closing = lines.find(|line| line.trim_end() == delimiter)?;
    Some(closing.as_ptr().addr() - text.as_ptr().addr())
}
