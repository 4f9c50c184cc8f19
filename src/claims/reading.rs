//! Finds the comments that may be claims, and asks the program what they are about.

use super::markers::{Marker, marker};
use super::remarks::{outside_brackets, without_full_stop};
use super::{measures, printed, variables};
use crate::diagnostic::Span;
use crate::go::{Anchor, Comment, Entry, Inquiry, Source, comments, unqualified_names};

/// One comment asks the program no more questions than this.
const MOST_PER_COMMENT: usize = 8;

/// Who asks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    Build,
    /// It also takes a value that prose follows, and a bare one on the line below.
    Audit,
}

/// `// Output:` on a line of its own, as in Go's examples.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Expected {
    /// Whether it ends the code, or the function that it is in.
    pub(crate) is_closing: bool,
    pub(crate) is_unordered: bool,
    pub(super) ends_example: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Expected(Expected),
    /// About what a statement prints or, if it prints nothing, assigns.
    Statement,
    /// About the line that a deferred print prints.
    Deferred,
    /// About something in the output.
    Loose,
    Equality {
        is_literal: bool,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Claim {
    /// Of its comments.
    pub(crate) span: Span,
    /// Where the first line of `text` is.
    pub(crate) said: Span,
    pub(crate) text: String,
    pub(crate) form: Form,
    pub(super) reader: Reader,
    pub(super) marker: Marker,
    pub(super) inquiry: Option<usize>,
    /// The statement that it is about, and what that assigns to.
    pub(super) code: String,
    pub(super) variable: Option<String>,
    /// If that statement is a call of a print function, its arguments other than string literals.
    pub(super) arguments: Option<Vec<String>>,
    /// The expressions whose length or capacity it may state, each with the inquiry that asks for its value.
    pub(super) subjects: Vec<(String, usize)>,
    /// Whether its text is a string in the program's data, which makes `prints apple` more than a description.
    pub(super) is_in_data: bool,
    /// Whether it is on a line of its own, whether a statement starts right below it, and whether no code follows.
    pub(super) is_below: bool,
    pub(super) is_above_code: bool,
    pub(super) is_last: bool,
    /// Whether a blank line is above it.
    pub(super) is_apart: bool,
}

impl Claim {
    /// Whether it has to hold on every release, and not just on one.
    pub(crate) fn is_marked(&self) -> bool {
        self.marker != Marker::None
    }
}

/// A comment, and what is around it.
struct Place {
    comment: Comment,
    /// Where the code before it ends.
    code_end: usize,
    /// The statement that ends there, and the first one to end after the comment.
    anchor: Option<Anchor>,
    next: Option<Anchor>,
}

fn has_blank_line(text: &str) -> bool {
    let mut lines = text.split('\n');
    _ = (lines.next(), lines.next_back());
    lines.any(|line| line.trim().is_empty())
}

/// Also has `source` ask what the claims need to know.
pub(crate) fn read(source: &mut Source<'_>, block: usize, reader: Reader) -> Vec<Claim> {
    let (text, file) = (source.text, source.file(block));
    let (whole, has_examples) = (file.span, matches!(file.entry, Entry::Examples(_)));
    let is_last_block = block + 1 == source.shown.len();
    let mut places: Vec<Place> = Vec::new();
    for comment in &file.comments {
        let start = places.last().map_or(whole.start, |last| last.comment.span.end);
        let code = text[start..comment.span.start].trim_end_matches(|c: char| c.is_whitespace() || c == ';');
        let code_end = places.last().filter(|_| code.is_empty()).map_or(start + code.len(), |last| last.code_end);
        let (before, after) = file.anchors.split_at(file.anchors.partition_point(|anchor| anchor.span.end <= code_end));
        let anchor = before.last().copied().filter(|anchor| anchor.span.end == code_end);
        places.push(Place { comment: *comment, code_end, anchor, next: after.first().copied() });
    }
    let (mut claims, mut rest) = (Vec::new(), &places[..]);
    while let [place, later @ ..] = rest {
        let is_next_line = |pair: &[Place]| {
            text[pair[0].comment.span.end..pair[1].comment.span.start].trim_matches([' ', '\t', '\r']) == "\n"
        };
        let is_plain = |place: &Place| comments::snapshots(text, &[place.comment]).next().is_none();
        let group = &rest
            [..1 + rest.windows(2).take_while(|pair| is_next_line(pair) && is_plain(&pair[1])).take(10_000).count()];
        let following = text[group[group.len() - 1].comment.span.end..whole.end].trim_start_matches([' ', '\t', '\r']);
        let claims = &mut claims;
        let mut finder = Finder { source, text, whole, reader, following, has_examples, is_last_block, claims };
        rest = &later[if is_plain(place) { finder.comment(group) } else { 0 }..];
    }
    // Only the last can be about all of the output, unless each ends an example.
    let expected = claims
        .iter_mut()
        .filter_map(|claim| if let Form::Expected(expected) = &mut claim.form { Some(expected) } else { None });
    for (at, expected) in expected.rev().enumerate() {
        expected.is_closing &= at == 0 || has_examples;
        source.shown[block].unordered |= expected.is_unordered;
    }
    claims
}

struct Finder<'f, 'a> {
    source: &'f mut Source<'a>,
    text: &'a str,
    whole: Span,
    reader: Reader,
    /// What comes after the comment and those right below it.
    following: &'a str,
    has_examples: bool,
    is_last_block: bool,
    claims: &'f mut Vec<Claim>,
}

impl<'a> Finder<'_, 'a> {
    fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    fn inside(&self, comment: Comment) -> &'a str {
        let text = &self.text[comment.span.range()];
        text.strip_prefix("//").unwrap_or_else(|| &text[2..text.len() - 2])
    }

    fn code(&self, statement: Anchor) -> &'a str {
        &self.text[statement.span.range()]
    }

    /// The statement that a comment with this marker is about.
    fn statement(&self, place: &Place, marker: Marker, is_apart: bool) -> Option<Anchor> {
        let above = place.anchor.filter(|anchor| !anchor.is_deferred && anchor.span.start < anchor.span.end);
        let is_print_below = |next: &Anchor| {
            let between = self.text.get(place.comment.span.end..next.span.start);
            between.is_some_and(|between| between.trim() == "" && !has_blank_line(between))
                && printed::arguments(self.code(*next)).is_some()
        };
        // `// prints 5` on a line of its own announces the print below it, unless the line above may print too.
        let may_print_above =
            above.is_some_and(|above| !is_apart && self.code(above).ends_with([')', '}']) && above.assigned.is_none());
        let may_announce = marker == Marker::Verb && !place.comment.trailing && !may_print_above;
        place.next.filter(|next| may_announce && is_print_below(next)).or(above)
    }

    /// Whether the statement defers the print of a whole line, and that line will be in this block's output.
    fn defers_line(&self, statement: Anchor) -> bool {
        let Some(call) = self.code(statement).strip_prefix("defer ") else { return false };
        // A later block of the chain may call the function that an indented statement is in.
        let runs_here = self.is_last_block || !self.text[..statement.span.start].ends_with([' ', '\t']);
        runs_here && printed::arguments(call).is_some() && (call.contains("ln(") || call.contains("\\n\""))
    }

    /// Whether the code has this string literal among its data, and not only in an import, a print or `statement`.
    fn is_in_data(&self, said: &str, statement: &str) -> bool {
        let literal = format!("\"{}\"", without_full_stop(said));
        let is_data = |line: &str| {
            let code = line.split("//").next().unwrap_or_default().trim();
            code.contains(&literal) && code != literal && !code.starts_with("import") && !code.contains("Print")
        };
        let is_word_of_statement = statement.to_lowercase().contains(&without_full_stop(said).to_lowercase());
        (!is_word_of_statement || said.len() == 1) && self.text.contains(&literal) && self.text.lines().any(is_data)
    }

    /// Asks for the slices whose length or capacity the comment beside a print may state.
    fn subjects(&mut self, said: &'a str, statement: Anchor) -> Vec<(String, usize)> {
        let (stated, mut subjects) = (measures::measures(said), Vec::new());
        let Some(arguments) = printed::arguments(self.code(statement)).filter(|_| !stated.is_empty()) else {
            return subjects;
        };
        let printed = arguments.into_iter().map(|own| measures::builtin_call(own).map_or(own, |(_, subject)| subject));
        // A call might give another slice the second time.
        for subject in
            printed.chain(stated.iter().filter_map(|measure| measure.subject)).filter(|own| !own.contains('('))
        {
            if subjects.len() < MOST_PER_COMMENT && subjects.iter().all(|(known, _)| known != subject) {
                let inquiry = self.source.inquire(statement.span.end, Inquiry::Value(self.span_of(subject)));
                subjects.extend(inquiry.ok().map(|inquiry| (subject.to_owned(), inquiry)));
            }
        }
        subjects
    }

    /// Reads the first of a group of comments on consecutive lines. Tells how many more belong to it.
    fn comment(&mut self, group: &[Place]) -> usize {
        let Place { comment, code_end, .. } = group[0];
        let (marker, word, said) = marker(self.inside(comment).trim_start());
        let (said, is_below) = (said.trim(), !comment.trailing);
        let is_apart = has_blank_line(&self.text[code_end..comment.span.start]);
        let deferred = group[0].anchor.filter(|anchor| !is_below && self.defers_line(*anchor));
        let anchor = deferred.or(self.statement(&group[0], marker, is_apart));
        let code = anchor.map_or("", |anchor| self.code(anchor));
        let next_line =
            self.following.strip_prefix('\n').and_then(|rest| rest.lines().next()).unwrap_or_default().trim();
        let is_last = self.following.trim_matches(|c: char| c.is_whitespace() || c == '}').is_empty();
        let mut claim = Claim {
            span: comment.span,
            said: self.span_of(said),
            text: said.to_owned(),
            form: deferred.map(|_| Form::Deferred).or(anchor.map(|_| Form::Statement)).unwrap_or(Form::Loose),
            reader: self.reader,
            marker,
            inquiry: None,
            code: code.to_owned(),
            arguments: printed::arguments(code).map(|all| all.into_iter().map(str::to_owned).collect()),
            subjects: Vec::new(),
            is_in_data: marker != Marker::None && said.contains(char::is_alphabetic) && self.is_in_data(said, code),
            variable: anchor.and_then(|anchor| anchor.assigned).map(|name| self.text[name.range()].to_owned()),
            is_below,
            is_above_code: is_below && !next_line.is_empty() && !next_line.starts_with('}'),
            is_last,
            is_apart,
        };
        let is_expected = marker == Marker::Strong
            && word.ends_with("output")
            && is_below
            && self.text[comment.span.range()].starts_with("//");
        let more = if is_expected || marker != Marker::None && said.is_empty() { &group[1..] } else { &[] };
        for place in more {
            let line = self.inside(place.comment);
            claim.text = format!("{}\n{}", claim.text, line.strip_prefix(' ').unwrap_or(line));
            claim.span.end = place.comment.span.end;
        }
        if is_expected {
            let is_closing =
                self.following.trim().is_empty() || self.following.trim_start_matches(['\n', '\r']).starts_with('}');
            claim.form = Form::Expected(Expected {
                is_closing,
                is_unordered: word != "output",
                ends_example: is_closing && self.has_examples,
            });
        }
        let states_value = claim
            .variable
            .as_ref()
            .is_some_and(|name| !variables::statements(&claim.text, name, self.reader).is_empty());
        // Beside a print, `cap == 3` is a labelled figure and no Go.
        let labels_figure =
            claim.arguments.is_some() && measures::measures(said).iter().any(|own| own.subject.is_none());
        if marker == Marker::None && !states_value && !labels_figure && said.contains("==") {
            let after = anchor
                .filter(|anchor| !anchor.is_deferred)
                .map(|anchor| anchor.span.end)
                .or((code_end == self.whole.start && is_last).then_some(self.whole.end));
            after
                .filter(|_| !(is_apart && claim.is_above_code))
                .into_iter()
                .for_each(|after| self.equalities(&claim, said, after));
            return 0;
        }
        let has_figure = said.contains(|c: char| c.is_ascii_digit() || "[{\"“".contains(c))
            || matches!(said, "true" | "false" | "<nil>");
        let may_be_printed = claim.code.ends_with([')', '}'])
            && claim.variable.is_none()
            && (self.reader == Reader::Audit || has_figure && !is_below);
        if is_expected
            || marker != Marker::None && !claim.text.trim().is_empty()
            || !is_apart && (states_value || may_be_printed)
        {
            let asks_value = anchor
                .and_then(|anchor| anchor.assigned)
                .filter(|_| !is_expected && (states_value || marker == Marker::Strong));
            let inquiry = asks_value.map_or(Inquiry::Output, Inquiry::Value);
            claim.inquiry = anchor.and_then(|anchor| self.source.inquire(anchor.span.end, inquiry).ok());
            claim.subjects = anchor.filter(|_| !is_expected).map(|own| self.subjects(said, own)).unwrap_or_default();
            self.claims.push(claim);
        }
        more.len()
    }

    /// Those that `said` starts with, as in `len(s) == 2, cap(s) == 4, since it doubled`.
    fn equalities(&mut self, claim: &Claim, said: &'a str, after: usize) {
        let separator = |at: usize| {
            [",", ";", "，", "；", "&&", " and "]
                .into_iter()
                .find(|word| said[at..].starts_with(word))
                .map(|word| (at, at + word.len()))
        };
        let mut start = 0;
        for (end, next) in
            outside_brackets(said).filter_map(separator).chain([(said.len(), said.len())]).take(MOST_PER_COMMENT)
        {
            let piece = without_full_stop(said[start.min(end)..end].trim());
            let span = self.span_of(piece);
            let Ok(inquiry) = self.source.inquire(after, Inquiry::Equality(span)) else { return };
            let right = piece.split_once("==").map_or("", |sides| sides.1.trim());
            let operands = right.split_once('{').map_or(right, |literal| literal.1);
            let is_literal = unqualified_names(operands).iter().all(|name| matches!(*name, "nil" | "true" | "false"));
            // With more to say, a comment above a statement is likely to be about that.
            let is_literal =
                is_literal && !(claim.is_above_code && !said[next..].is_empty() && !said[next..].contains("=="));
            self.claims.push(Claim {
                said: span,
                text: piece.to_owned(),
                form: Form::Equality { is_literal },
                inquiry: Some(inquiry),
                ..claim.clone()
            });
            start = next;
        }
    }
}
