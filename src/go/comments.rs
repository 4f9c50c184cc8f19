//! The comments that mean something to slicegrow: `// Output:` and `// snapshot`.

use super::syntax::{Comment, comments};
use crate::diagnostic::Span;
use crate::punctuation::ascii_twin;

fn text_of(source: &str, comment: Comment) -> Option<&str> {
    source[comment.span.range()].strip_prefix("//")
}

pub(super) fn snapshots(source: &str) -> impl Iterator<Item = Comment> {
    let is_snapshot =
        |comment: &Comment| text_of(source, *comment).is_some_and(|text| text.trim().eq_ignore_ascii_case("snapshot"));
    comments(source).into_iter().filter(is_snapshot)
}

/// The source as the page shows it: with no `// snapshot`, and with no closing `// Output:` if the page shows the output too.
pub(crate) fn for_the_page(source: &str, shows_output: bool) -> String {
    let claims = output_claims(source)
        .into_iter()
        .filter(|claim| shows_output && claim.is_closing(source))
        .map(|claim| Comment { span: claim.span, trailing: false });
    let mut hidden: Vec<_> = snapshots(source).chain(claims).collect();
    hidden.sort_by_key(|comment| comment.span.start);
    let (mut shown, mut copied) = (String::new(), 0);
    for comment in hidden {
        shown += source[copied.min(comment.span.start)..comment.span.start].trim_end_matches([' ', '\t']);
        let newline = !comment.trailing && source[comment.span.end..].starts_with('\n');
        copied = copied.max(comment.span.end + usize::from(newline));
    }
    (shown + &source[copied..]).trim_end().to_owned()
}

/// What the author says that the program prints.
pub(crate) struct Claim {
    pub(crate) span: Span,
    pub(crate) text: String,
}

impl Claim {
    /// Whether it ends the code, or the function that it is in.
    pub(crate) fn is_closing(&self, source: &str) -> bool {
        let rest = &source[self.span.end..];
        rest.trim().is_empty() || rest.trim_start_matches(['\n', '\r']).starts_with('}')
    }
}

/// Each `// Output:` comment on a line of its own, with the comment lines right after it.
pub(crate) fn output_claims(source: &str) -> Vec<Claim> {
    let (mut claims, mut open): (Vec<Claim>, bool) = (Vec::new(), false);
    for comment in comments(source) {
        let Some(text) = text_of(source, comment).filter(|_| !comment.trailing) else {
            open = false;
            continue;
        };
        let label = text.trim_start().split_once(|c| ascii_twin(c).unwrap_or(c) == ':');
        let follows =
            |claim: &&mut Claim| open && source[claim.span.end..comment.span.start].trim_matches([' ', '\t']) == "\n";
        if let Some(claim) = claims.last_mut().filter(follows) {
            claim.span.end = comment.span.end;
            claim.text = format!("{}\n{}", claim.text, text.strip_prefix(' ').unwrap_or(text));
        } else if let Some((_, rest)) = label.filter(|(label, _)| label.trim_end().eq_ignore_ascii_case("output")) {
            claims.push(Claim { span: comment.span, text: rest.to_owned() });
            open = true;
        } else {
            open = false;
        }
    }
    claims
}
