//! Spells a fragment out as a whole program.

use super::check::Omissions;
use super::syntax::ast::{File, Form};
use crate::diagnostic::Span;

pub(super) fn program(source: &str, file: &File, omissions: &Omissions) -> String {
    let text = |span: Span| with_uses(source, span, omissions);
    let imports: String = omissions.imports.iter().map(|path| format!("import \"{path}\"\n")).collect();
    let head = format!("package main\n\n{imports}{}", if imports.is_empty() { "" } else { "\n" });
    let outside = match &file.form {
        Form::Program => return source.to_owned(),
        Form::Declarations => return head + &text(Span::new(0, source.len())),
        Form::Fragment(outside) => outside,
    };
    let declarations: String = outside.iter().map(|span| text(*span) + "\n\n").collect();
    let starts = std::iter::once(0).chain(outside.iter().map(|span| span.end));
    let ends = outside.iter().map(|span| span.start).chain([source.len()]);
    let body: String = starts.zip(ends).map(|(start, end)| text(Span::new(start, end))).collect();
    // A tab inside a raw string would become part of it.
    let indent = if body.contains('`') { "" } else { "\t" };
    let lines = body
        .trim_matches('\n')
        .lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("{indent}{line}\n") });
    format!("{head}{declarations}func main() {{\n{}}}\n", lines.collect::<String>())
}

/// The text in `span`, with a use of each unused variable. The compiler drops these before it analyses anything.
fn with_uses(source: &str, span: Span, omissions: &Omissions) -> String {
    let (mut text, mut copied) = (String::new(), span.start);
    for (at, name) in omissions.unused.iter().filter(|(at, _)| span.start < *at && *at <= span.end) {
        text += &source[copied..*at];
        let opens_block = source[..*at].ends_with(['{', ':']);
        text +=
            &if opens_block { format!(" if false {{ _ = {name} }};") } else { format!("; if false {{ _ = {name} }}") };
        copied = *at;
    }
    text + &source[copied..span.end]
}
