//! The two forms of a Go block's code: the text that runs, and the listing that the page shows.
//!
//! They differ in hidden lines, which run but which the page folds away, and in comments that the page drops. The
//! text that runs also has spaces in place of anything that is left out of it, so that its offsets stay the same.

use std::ops::Range;

use super::Mapped;
use super::rejected_lines::{MOST_MARKED_LINES, MarkedLine};
use crate::claims::Rejection;
use crate::diagnostic::Span;
use crate::message::Message;
use crate::runtime::Release;

/// The text before and after the expression of a value in prose, which makes it a statement.
const PRINT_START: &str = "fmt.Println(";
const PRINT_END: &str = ")\n";

/// The text of a block that runs. It includes the hidden lines without their prefix, and always ends in a line break.
#[derive(Clone, Default)]
pub(crate) struct Code {
    /// The text, with the position of each part of it in the block's body.
    pub(crate) mapped: Mapped,
    /// The byte ranges of the hidden lines in the text, in order.
    hidden: Vec<Range<usize>>,
    /// The lines whose comments say that they don't compile.
    pub(crate) marked: Vec<MarkedLine>,
    /// The byte ranges of the no-break and full-width spaces outside strings and comments, which Go does not allow.
    odd_spaces: Vec<Range<usize>>,
    /// Whether the block has `strict=false`.
    is_forgiven: bool,
    /// The text that runs, if anything is left out of it.
    blanked: Option<String>,
}

/// What one line has outside its strings. The offsets are in the line.
#[derive(Default)]
struct Outside {
    odd_spaces: Vec<Range<usize>>,
    /// The offset of the `//` that starts a comment.
    comment: Option<usize>,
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
    fn after(mut self, line: &str) -> (Self, Outside) {
        let (mut chars, mut quote, mut outside) = (line.char_indices().peekable(), None, Outside::default());
        while let Some((at, c)) = chars.next() {
            match (self, quote, c) {
                (Self::RawString, _, '`') => self = Self::Nothing,
                (Self::Comment, _, '*') if chars.next_if(|next| next.1 == '/').is_some() => self = Self::Nothing,
                (Self::RawString | Self::Comment, ..) => {}
                (_, Some(_), '\\') => _ = chars.next(),
                (_, Some(closing), _) => quote = Some(closing).filter(|closing| *closing != c),
                (_, None, '"' | '\'') => quote = Some(c),
                (_, None, '`') => self = Self::RawString,
                (_, None, '/') if line[at..].starts_with("//") => {
                    outside.comment = Some(at);
                    break;
                }
                (_, None, _) if c.is_whitespace() && !c.is_ascii() => outside.odd_spaces.push(at..at + c.len_utf8()),
                (_, None, '/') if chars.next_if(|next| next.1 == '*').is_some() => self = Self::Comment,
                _ => {}
            }
        }
        (self, outside)
    }
}

impl Code {
    /// Reads a block's body. A line is hidden if it starts with `prefix`, which is the `hidelines` setting. Without
    /// that setting, a line is hidden if it starts with `#` and a space. `is_strict` is the setting `strict`.
    pub(crate) fn of(body: &str, prefix: Option<&str>, is_strict: bool) -> Self {
        Self::read(body, is_strict, |line| match prefix {
            Some(prefix) => line.strip_prefix(prefix),
            None => line
                .strip_prefix('#')
                .filter(|rest| rest.chars().next().is_none_or(char::is_whitespace))
                .map(|rest| rest.strip_prefix(' ').unwrap_or(rest)),
        })
    }

    /// A reader's code, in which a line that starts with `#` is just an error.
    pub(crate) fn without_hidden_lines(body: &str, is_strict: bool) -> Self {
        Self::read(body, is_strict, |_| None)
    }

    /// `after_prefix` gets each line without its indentation. If the line is hidden, it returns what follows the prefix.
    fn read(body: &str, is_strict: bool, after_prefix: impl Fn(&str) -> Option<&str>) -> Self {
        let (mut code, mut open, mut at) = (Self::default(), Open::Nothing, 0);
        for line in body.split_inclusive('\n') {
            let text = line.trim_start_matches([' ', '\t', '\u{feff}']);
            let rest = after_prefix(text).filter(|_| open != Open::RawString);
            let (start, end) = (code.mapped.text.len(), at + line.len());
            if let Some(rest) = rest {
                code.mapped.push(&line[..line.len() - text.len()], Span::new(at, end - text.len()));
                code.mapped.push(rest, Span::new(end - rest.len(), end));
                code.hidden.push(start..code.mapped.text.len());
            } else {
                code.mapped.push(line, Span::new(at, end));
            }
            let (open_at_end, outside) = open.after(&code.mapped.text[start..]);
            code.note_line(start, outside);
            (open, at) = (open_at_end, end);
        }
        code.end_last_line(at);
        if is_strict { code } else { code.forgiven() }
    }

    /// Adds a line break if the text does not end in one. `end` is the length of the block's body.
    fn end_last_line(&mut self, end: usize) {
        if !self.mapped.text.ends_with('\n') {
            self.mapped.push("\n", Span::new(end, end));
        }
    }

    /// Takes note of the odd spaces and the comment of the last line so far, which starts at the offset `start`.
    fn note_line(&mut self, start: usize, outside: Outside) {
        self.odd_spaces.extend(outside.odd_spaces.into_iter().map(|space| start + space.start..start + space.end));
        let Some((code, comment)) = outside.comment.map(|at| self.mapped.text[start..].split_at(at)) else { return };
        let may_be_marked = !code.trim().is_empty() && self.marked.len() < MOST_MARKED_LINES;
        if let Some(stated) = may_be_marked.then(|| Rejection::stated_by(&comment[2..])).flatten() {
            let comment = Span::new(code.len(), code.len() + comment.trim_end().len()).shifted(start);
            let code = Span::new(code.len() - code.trim_start().len(), code.trim_end().len()).shifted(start);
            self.marked.push(MarkedLine { code, comment, stated, rejected: None });
        }
    }

    /// The same code with `strict=false`.
    pub(crate) fn forgiven(&self) -> Self {
        let mut code = Self { is_forgiven: true, ..self.clone() };
        for space in &self.odd_spaces {
            code.blank(space.clone());
        }
        code
    }

    /// Leaves the marked line with this index out of the text that runs, since `release` rejects it with `message`.
    pub(super) fn leave_out(&mut self, line: usize, release: Release, message: Message) {
        self.marked[line].rejected = Some((release, message));
        self.blank(self.marked[line].code.start..self.marked[line].comment.end);
    }

    fn blank(&mut self, range: Range<usize>) {
        let spaces = " ".repeat(range.len());
        self.blanked.get_or_insert_with(|| self.mapped.text.clone()).replace_range(range, &spaces);
    }

    /// The code of each line that is left out, with a release that rejects it and the reason.
    pub(super) fn left_out(&self) -> Vec<(String, Release, Message)> {
        let rejected = self.marked.iter().filter_map(|line| Some((line.code, line.rejected.clone()?)));
        rejected.map(|(line, (release, message))| (self.text()[line.range()].to_owned(), release, message)).collect()
    }

    pub(crate) fn is_strict(&self) -> bool {
        !self.is_forgiven
    }

    /// Whether the code may leave out imports and leave things unused. A line that is left out may be their only use.
    pub(crate) fn is_lenient(&self) -> bool {
        self.is_forgiven || self.marked.iter().any(|line| line.rejected.is_some())
    }

    /// The text to compile. It has the same offsets as [`Self::text`].
    pub(crate) fn runnable(&self) -> &str {
        self.blanked.as_deref().unwrap_or(self.text())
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
