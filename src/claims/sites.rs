//! Finds the code that each comment of a block stands beside.

use crate::go::{Anchor, Comment, File};

/// The packages whose functions give the same result when they are called again.
const PURE_PACKAGES: [&str; 7] = ["strings", "bytes", "strconv", "unicode", "utf8", "math", "bits"];

/// A comment, and the statements around it.
pub(super) struct CommentSite {
    pub(super) comment: Comment,
    /// The offset at which the code before the comment ends.
    pub(super) code_end: usize,
    /// The statement that ends at `code_end`, if one does. A line of a `const` or `var` declaration counts as one.
    pub(super) anchor: Option<Anchor>,
    /// For a line of a declaration, the end of the statement or block after which its name's value can be read.
    pub(super) asked_at: Option<usize>,
    /// For a line of a `const` declaration, the value of `iota` there.
    pub(super) iota: Option<usize>,
    /// The first statement that ends after the comment.
    pub(super) next: Option<Anchor>,
    /// Whether the comment is one of the numbers 1, 2, 3 and so on with which the text refers to lines of the block.
    pub(super) is_callout: bool,
}

/// The comments of `file` that can be judged, in order. `text` is the program that the file is a part of.
pub(super) fn comment_sites(file: &File, text: &str) -> Vec<CommentSite> {
    let mut sites: Vec<CommentSite> = Vec::new();
    for comment in &file.comments {
        let start = sites.last().map_or(file.span.start, |last| last.comment.span.end);
        let code = text[start..comment.span.start].trim_end_matches(|c: char| c.is_whitespace() || c == ';');
        let code_end = sites.last().filter(|_| code.is_empty()).map_or(start + code.len(), |last| last.code_end);
        sites.push(site(*comment, code_end, file, text));
    }
    mark_callouts(&mut sites, text);
    // The model runs a benchmark with another `b.N` than real Go does, so it can't judge what a comment there says.
    // An example beside tests is checked when it runs, as it is by `go test`.
    let unjudged = [file.benchmark_bodies(text), file.example_bodies()].concat();
    sites.retain(|site| !unjudged.iter().any(|body| body.range().contains(&site.comment.span.start)));
    sites
}

fn site(comment: Comment, code_end: usize, file: &File, text: &str) -> CommentSite {
    let is_at_package_level =
        |anchor: &Anchor| file.package_level.binary_search_by_key(&anchor.span.start, |span| span.start).is_ok();
    let (before, after) = file.anchors.split_at(file.anchors.partition_point(|anchor| anchor.span.end <= code_end));
    let statement = before.last().copied().filter(|anchor| anchor.span.end == code_end);
    let mut site = CommentSite {
        comment,
        code_end,
        anchor: statement.filter(|anchor| !is_at_package_level(anchor)).map(|anchor| with_result_of_call(anchor, text)),
        asked_at: None,
        iota: None,
        next: after.first().copied(),
        is_callout: false,
    };
    let Ok(at) = file.value_lines.binary_search_by_key(&code_end, |line| line.span.end) else { return site };
    let line = file.value_lines[at];
    let Some(declaration) = statement.iter().chain(after).find(|anchor| anchor.span.start < line.span.start) else {
        return site;
    };
    if is_at_package_level(declaration) {
        // By the end of the block a variable may have changed, and a local name may hide a constant.
        let is_hidden = || file.names().filter(|name| **name == text[line.name.range()]).count() > 1;
        site.asked_at = (line.iota.is_some() && !is_hidden()).then_some(file.span.end);
    } else if line.iota.is_some() || statement.is_none() {
        site.asked_at = Some(declaration.span.end);
    }
    if site.asked_at.is_some() {
        site.anchor = Some(Anchor { span: line.span, assigned: Some(line.name), is_deferred: false });
        site.iota = line.iota;
    }
    site
}

/// If the statement is only a call such as `strings.Index(s, "b")`, a comment beside it is about the call's result. The
/// call is then made again for the claim, so it may call nothing that has effects.
fn with_result_of_call(statement: Anchor, text: &str) -> Anchor {
    let code = &text[statement.span.range()];
    let computes = |callee: &str| PURE_PACKAGES.iter().any(|package| callee.ends_with(&format!("{package}.")));
    let is_harmless = |(at, _): (usize, &str)| {
        let before_name = code[..at].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        computes(before_name) || matches!(&code[before_name.len()..at], "" | "len" | "cap" | "string" | "byte" | "rune")
    };
    let starts_so = code.split_once('.').is_some_and(|(package, _)| PURE_PACKAGES.contains(&package));
    let is_pure_call = starts_so && statement.assigned.is_none() && code.match_indices('(').all(is_harmless);
    if is_pure_call { Anchor { assigned: Some(statement.span), ..statement } } else { statement }
}

/// Marks the comments that are only a number, if those numbers are 1, 2, 3 and so on, in any order.
fn mark_callouts(sites: &mut [CommentSite], text: &str) {
    let number = |site: &CommentSite| text[site.comment.span.range()].strip_prefix("//")?.trim().parse::<usize>().ok();
    let mut numbers: Vec<_> = sites.iter().filter_map(number).collect();
    numbers.sort_unstable();
    if numbers.iter().copied().eq(1..=numbers.len()) {
        for site in sites {
            site.is_callout = number(site).is_some();
        }
    }
}
