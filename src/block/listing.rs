//! A Go block's code: what runs, and what the page shows.

use std::ops::Range;

use super::Mapped;
use crate::diagnostic::Span;

/// What runs of a block, which always ends in a line break.
#[derive(Default)]
pub(crate) struct Code {
    /// Mapped to the block's body.
    pub(crate) mapped: Mapped,
    /// The hidden lines.
    hidden: Vec<Range<usize>>,
}

/// Lines of Go, each with whether it is hidden.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Listing(pub(crate) Vec<(String, bool)>);

impl Listing {
    pub(crate) fn of(code: &str) -> Self {
        Self(code.lines().map(|line| (line.to_owned(), false)).collect())
    }
}

/// What goes on past the end of a line.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    RawString,
    Comment,
}

impl Open {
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
    /// A hidden line starts with `prefix`, or with none with `#` and a space.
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
        if !code.mapped.text.ends_with('\n') {
            code.mapped.push("\n", Span::new(at, at));
        }
        code
    }

    /// A value in prose, which is `body` from `start` on, as the fragment that prints it.
    pub(crate) fn printing(body: &str, start: usize) -> Self {
        let (mut code, expression) = (Self::default(), body[start..].trim_end());
        code.mapped.push("fmt.Println(", Span::new(start, start));
        code.mapped.push(expression, Span::new(start, start + expression.len()));
        code.mapped.push(")\n", Span::new(body.len(), body.len()));
        code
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

    /// Where each line starts, and its text without the comments at `dropped`, which are in order. A line that holds
    /// nothing else is left out.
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

    /// Where the lines start that the reader sees.
    pub(crate) fn visible_starts(&self, dropped: &[Span]) -> Vec<usize> {
        self.lines(dropped).map(|(at, _)| at).filter(|at| !self.is_hidden(*at)).collect()
    }

    pub(crate) fn listing(&self, dropped: &[Span]) -> Listing {
        let mut lines: Vec<_> = self.lines(dropped).map(|(at, line)| (line.to_owned(), self.is_hidden(at))).collect();
        while lines.pop_if(|(last, _)| last.trim().is_empty()).is_some() {}
        Listing(lines)
    }
}
