//! Finds the example that each pasted result line of `go test -bench` is about.
//!
//! Articles often show several blocks of benchmarks, then the command, and then one block with all the results. So a
//! line belongs to the nearest example above it that declares its function, however far away that is.

use super::examples::Example;
use crate::block::Mapped;
use crate::claims::{ResultLine, read_result_lines};
use crate::diagnostic::Span;
use crate::go::unqualified_names;

/// One line of the output of `go test -bench` that the author has pasted, with its span in the Markdown file.
pub(super) struct PastedResult {
    pub(super) line: ResultLine,
    /// Whether the line surely comes from the example as it stands. If not, it is a claim only if some release prints it.
    pub(super) is_sure: bool,
}

/// Hands each result line in the code block `body` to one of the `examples` above it. `is_doubted` says that the prose
/// above the block suggests other code. Returns whether the block has any result lines.
pub(super) fn assign(body: &Mapped, is_doubted: bool, examples: &mut [Example]) -> bool {
    let (lines, start) = (read_result_lines(&body.text), body.locate(Span::default()).start);
    let has_lines = !lines.is_empty();
    for mut line in lines {
        let declares = |example: &Example| example.declared.iter().any(|name| name == line.function());
        let Some(owner) = examples.iter().rposition(declares) else { continue };
        let (example, later) = examples[owner..].split_first_mut().expect("the owner is an example");
        // A second block of results is usually for a change that the text describes, and so is a block of other code.
        let is_repeated = |earlier: &PastedResult| earlier.line.span.end <= start && earlier.line.name == line.name;
        let is_sure = !is_doubted
            && !example.results.iter().any(is_repeated)
            && later.iter().all(|later| only_adds_benchmarks(later, example));
        line.span = body.locate(line.span);
        example.results.push(PastedResult { line, is_sure });
    }
    has_lines
}

/// Whether `later` declares benchmarks of its own, and does not replace anything that `example` mentions.
fn only_adds_benchmarks(later: &Example, example: &Example) -> bool {
    let mentioned = unqualified_names(example.code.text());
    later.declared.iter().any(|name| name.starts_with("Benchmark"))
        && !later.declared.iter().any(|name| mentioned.contains(&name.as_str()))
}
