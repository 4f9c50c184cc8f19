//! The two forms of a Go block's code: the text that runs, and the listing that the page shows.
//!
//! They differ in hidden lines, which run but which the page folds away, and in comments that the page drops.

use std::ops::Range;

use super::Mapped;
use crate::diagnostic::Span;

/// The text before and after the expression of a value in prose, which makes it a statement.
const PRINT_START: &str = "fmt.Println(";
const PRINT_END: &str = ")\n";

/// The text of a block that runs. It includes the hidden lines without their prefix, and always ends in a line break.
#[derive(Default)]
pub(crate) struct Code {
    /// The text, with the position of each part of it in the block's body.
    pub(crate) mapped: Mapped,
    /// The byte ranges of the hidden lines in the text, in order.
    hidden: Vec<Range<usize>>,
}

/// The lines of Go that the page shows. A line's flag is true if the line is hidden until the reader asks to see it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Listing(pub(crate) Vec<(String, bool)>);

impl Listing {
    pub(crate) fn of(code: &str) -> Self {
        Self(code.lines().map(|line| (line.to_owned(), false)).collect())
    }
}

/// The token that is still open at the end of a line. Only raw strings and `/* */` comments can span lines in Go.
///
/// A line inside a raw string is never a hidden line, even if it starts with `#`.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    RawString,
    Comment,
}

impl Open {
    /// Given that `self` is open at the start of `line`, returns the token that is open at its end.
    fn after(mut self, line: &str) -> Self {
        let (mut chars, mut quote) = (line.chars().peekable(), None);
        while let Some(c) = chars.next() {
            match (self, quote, c) {
                (Self::RawString, _, '`') => self = Self::Nothing,
                (Self::Comment, _, '*') if chars.next_if_eq(&'/').is_some() => self = Self::Nothing,
                (Self::RawString | Self::Comment, ..) => {}
                (_, Some(_), '\\') => _ = chars.next(),
                (_, Some(closing), _) => quote = Some(closing).filter(|closing| *closing != c),
                (_, None, '"' | '\'') => quote = Some(c),
                (_, None, '`') => self = Self::RawString,
                (_, None, '/') if chars.peek() == Some(&'/') => break,
                (_, None, '/') if chars.next_if_eq(&'*').is_some() => self = Self::Comment,
                _ => {}
            }
        }
        self
    }
}

impl Code {
    /// Reads a block's body. A line is hidden if it starts with `prefix`, which is the `hidelines` setting. Without
    /// that setting, a line is hidden if it starts with `#` and a space.
    pub(crate) fn of(body: &str, prefix: Option<&str>) -> Self {
        let (mut code, mut open, mut at) = (Self::default(), Open::Nothing, 0);
        for line in body.split_inclusive('\n') {
            let text = line.trim_start_matches([' ', '\t', '\u{feff}']);
            let rest = match prefix {
                _ if open == Open::RawString => None,
                Some(prefix) => text.strip_prefix(prefix),
                None => text
                    .strip_prefix('#')
                    .filter(|rest| rest.chars().next().is_none_or(char::is_whitespace))
                    .map(|rest| rest.strip_prefix(' ').unwrap_or(rest)),
            };
            let (start, end) = (code.mapped.text.len(), at + line.len());
            if let Some(rest) = rest {
                code.mapped.push(&line[..line.len() - text.len()], Span::new(at, end - text.len()));
                code.mapped.push(rest, Span::new(end - rest.len(), end));
                code.hidden.push(start..code.mapped.text.len());
            } else {
                code.mapped.push(line, Span::new(at, end));
            }
            (open, at) = (open.after(rest.unwrap_or(line)), end);
        }
        code.end_last_line(at);
        code
    }

    /// A reader's code, in which a line that starts with `#` is just an error.
    pub(crate) fn without_hidden_lines(body: &str) -> Self {
        let mut code = Self { mapped: Mapped::verbatim(body, 0), hidden: Vec::new() };
        code.end_last_line(body.len());
        code
    }

    /// Adds a line break if the text does not end in one. `end` is the length of the block's body.
    fn end_last_line(&mut self, end: usize) {
        if !self.mapped.text.ends_with('\n') {
            self.mapped.push("\n", Span::new(end, end));
        }
    }

    /// Wraps a value in prose as the statement `fmt.Println(expression)`. The expression is `body` from `start` on.
    pub(crate) fn printing(body: &str, start: usize) -> Self {
        let (mut code, expression) = (Self::default(), body[start..].trim_end());
        code.mapped.push(PRINT_START, Span::new(start, start));
        code.mapped.push(expression, Span::new(start, start + expression.len()));
        code.mapped.push(PRINT_END, Span::new(body.len(), body.len()));
        code
    }

    /// Given the span of a statement from [`Self::printing`], returns the span of the expression inside it.
    pub(crate) fn printed_expression(statement: Span) -> Span {
        Span::new(statement.start + PRINT_START.len(), statement.end - PRINT_END.len())
    }

    pub(crate) fn text(&self) -> &str {
        &self.mapped.text
    }

    pub(crate) fn hidden_lines(&self) -> impl Iterator<Item = Span> {
        self.hidden.iter().cloned().map(Span::from)
    }

    pub(crate) fn is_hidden(&self, at: usize) -> bool {
        self.hidden.get(self.hidden.partition_point(|line| line.end <= at)).is_some_and(|line| line.contains(&at))
    }

    /// Yields the offset and the text of each line, without the comments in `dropped`, which must be in order. A line
    /// that holds nothing but a dropped comment is skipped.
    fn lines(&self, dropped: &[Span]) -> impl Iterator<Item = (usize, &str)> {
        let mut end = 0;
        self.text().split_inclusive('\n').filter_map(move |line| {
            let at = std::mem::replace(&mut end, line.len());
            end += at;
            let cut =
                dropped.get(dropped.partition_point(|comment| comment.end <= at)).filter(|comment| comment.start < end);
            let kept = cut.map_or(line.trim_end_matches(['\r', '\n']), |comment| {
                line[..comment.start.saturating_sub(at)].trim_end()
            });
            (cut.is_none() || !kept.is_empty()).then(|| (at, kept.trim_start_matches('\u{feff}')))
        })
    }

    /// The offset of each line that the reader sees. The index of a line in this list gives its number on the page.
    pub(crate) fn visible_starts(&self, dropped: &[Span]) -> Vec<usize> {
        self.lines(dropped).map(|(at, _)| at).filter(|at| !self.is_hidden(*at)).collect()
    }

    /// The index of the line that has the offset `at`, counting all lines from 0.
    pub(crate) fn line_index(&self, at: usize) -> usize {
        self.text()[..at].matches('\n').count()
    }

    /// The indexes of the lines that the reader does not see.
    pub(crate) fn unnumbered(&self, dropped: &[Span]) -> Vec<usize> {
        let visible = self.visible_starts(dropped);
        let starts =
            self.text().split_inclusive('\n').scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())));
        starts.enumerate().filter(|(_, start)| visible.binary_search(start).is_err()).map(|(index, _)| index).collect()
    }

    /// The listing for the page, without the comments in `dropped` and without blank lines at its end.
    pub(crate) fn listing(&self, dropped: &[Span]) -> Listing {
        let mut lines: Vec<_> = self.lines(dropped).map(|(at, line)| (line.to_owned(), self.is_hidden(at))).collect();
        while lines.pop_if(|(last, _)| last.trim().is_empty()).is_some() {}
        Listing(lines)
    }
}
