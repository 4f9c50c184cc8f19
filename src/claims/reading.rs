//! Finds the comments that may be claims, and adds the inquiries that are needed to judge them to the program.

use rustc_hash::FxHashSet;

use super::claim::{Claim, Expected, Form, Quoting};
use super::markers::{Marker, marker};
use super::remarks::{outside_brackets, without_full_stop};
use super::sites::{CommentSite, comment_sites};
use super::{appearance, embedded, failures, measures, printed, targets, variables};
use crate::diagnostic::Span;
use crate::go::{Anchor, Comment, Entry, Inquiry, Source, comments, unqualified_names};

/// The most equalities, or slices, that one comment can ask the program about.
const MOST_PER_COMMENT: usize = 8;
/// The most comment lines that can follow a claim's first line and belong to it.
const MOST_FURTHER_LINES: usize = 10_000;

/// Whether `text` has a blank line other than its first and its last, which are only parts of lines.
fn has_blank_line(text: &str) -> bool {
    let mut lines = text.split('\n');
    _ = (lines.next(), lines.next_back());
    lines.any(|line| line.trim().is_empty())
}

/// Finds the possible claims in block number `block`, and adds their inquiries to `source`.
pub(crate) fn read(source: &mut Source<'_>, block: usize, quoting: Quoting) -> Vec<Claim> {
    let (text, file) = (source.text, source.file(block));
    let (whole, has_examples) = (file.span, matches!(file.entry, Entry::Examples(_)));
    let is_last_block = block + 1 == source.shown.len();
    let (is_for_go_test, sites) = (file.is_for_go_test(), comment_sites(file, text));
    let assigned = file.anchors.iter().filter_map(|anchor| anchor.assigned).filter(|_| !sites.is_empty());
    let variables = &assigned.map(|name| &text[name.range()]).collect();
    let (mut claims, mut rest) = (Vec::new(), &sites[..]);
    while let [site, later @ ..] = rest {
        let is_next_line = |pair: &[CommentSite]| {
            text[pair[0].comment.span.end..pair[1].comment.span.start].trim_matches([' ', '\t', '\r']) == "\n"
        };
        let is_ordinary = |site: &CommentSite| comments::snapshots(text, &[site.comment]).next().is_none();
        let further = rest.windows(2).take_while(|pair| is_next_line(pair) && is_ordinary(&pair[1]));
        let group = &rest[..1 + further.take(MOST_FURTHER_LINES).count()];
        let following = text[group[group.len() - 1].comment.span.end..whole.end].trim_start_matches([' ', '\t', '\r']);
        let claims = &mut claims;
        let mut finder =
            Finder { source, text, whole, quoting, variables, following, has_examples, is_last_block, claims };
        rest = &later[if is_ordinary(site) { finder.comment(group) } else { 0 }..];
    }
    // Only the last `// Output:` can close the block, unless the block has `Example` functions with one each. None
    // closes a block with tests, whose results are printed last.
    let expected = claims
        .iter_mut()
        .filter_map(|claim| if let Form::Expected(expected) = &mut claim.form { Some(expected) } else { None });
    for (at, expected) in expected.rev().enumerate() {
        expected.is_closing &= at == 0 && !is_for_go_test || has_examples;
        source.shown[block].unordered |= expected.is_unordered;
    }
    claims
}

/// Reads one group of comments on consecutive lines, and adds the claim that it finds to `claims`.
struct Finder<'f, 'a> {
    source: &'f mut Source<'a>,
    text: &'a str,
    /// The span of the block.
    whole: Span,
    quoting: Quoting,
    /// The variables that the block assigns to.
    variables: &'f FxHashSet<&'a str>,
    /// The block's text after the group.
    following: &'a str,
    has_examples: bool,
    is_last_block: bool,
    claims: &'f mut Vec<Claim>,
}

impl<'a> Finder<'_, 'a> {
    /// The span of `part`, which must be a substring of the program's text.
    fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    /// The text of a comment without its `//`, or its `/*` and `*/`.
    fn inside(&self, comment: Comment) -> &'a str {
        let text = &self.text[comment.span.range()];
        text.strip_prefix("//").unwrap_or_else(|| &text[2..text.len() - 2])
    }

    fn code(&self, statement: Anchor) -> &'a str {
        &self.text[statement.span.range()]
    }

    /// The statement that the comment is about. `follows_blank_line` tells whether a blank line comes before the comment.
    fn statement(&self, site: &CommentSite, marker: Marker, follows_blank_line: bool) -> Option<Anchor> {
        let above = site.anchor.filter(|anchor| !anchor.is_deferred && anchor.span.start < anchor.span.end);
        let is_print_below = |next: &Anchor| {
            let between = self.text.get(site.comment.span.end..next.span.start);
            between.is_some_and(|between| between.trim() == "" && !has_blank_line(between))
                && printed::arguments(self.code(*next)).is_some()
        };
        // `// prints 5` on a line of its own is about the print below it, unless the line above may print too.
        let may_print_above = above.is_some_and(|above| {
            !follows_blank_line && self.code(above).ends_with([')', '}']) && above.assigned.is_none()
        });
        let may_announce = marker == Marker::Verb && !site.comment.trailing && !may_print_above;
        site.next.filter(|next| may_announce && is_print_below(next)).or(above)
    }

    /// Whether the statement defers the print of a whole line, and that line will be in this block's output.
    fn defers_line(&self, statement: Anchor) -> bool {
        let Some(call) = self.code(statement).strip_prefix("defer ") else { return false };
        // An indented statement is in a function, which a later block of the chain may be the one to call.
        let runs_here = self.is_last_block || !self.text[..statement.span.start].ends_with([' ', '\t']);
        runs_here && printed::arguments(call).is_some() && (call.contains("ln(") || call.contains("\\n\""))
    }

    /// Whether the word `said` is a string in the program's data, such as `apple` in `[]string{"apple"}`. Imports and
    /// print calls don't count, and neither does a word that `statement` itself contains.
    fn is_in_data(&self, said: &str, statement: &str, marker: Marker) -> bool {
        let literal = format!("\"{}\"", without_full_stop(said));
        let is_data = |line: &str| {
            let code = line.split("//").next().unwrap_or_default().trim();
            code.contains(&literal) && code != literal && !code.starts_with("import") && !code.contains("Print")
        };
        let is_word_of_statement = statement.to_lowercase().contains(&without_full_stop(said).to_lowercase());
        (!is_word_of_statement || said.len() == 1 && marker != Marker::None)
            && self.text.contains(&literal)
            && self.text.lines().any(is_data)
    }

    /// For a comment beside a print that states a length or a capacity, adds an inquiry for each slice that may be
    /// meant. Returns each slice's expression with the number of its inquiry.
    fn subjects(&mut self, said: &'a str, statement: Anchor) -> Vec<(String, usize)> {
        let (stated, mut subjects) = (measures::measures(said), Vec::new());
        let Some(arguments) = printed::arguments(self.code(statement)).filter(|_| !stated.is_empty()) else {
            return subjects;
        };
        let printed = arguments.into_iter().map(|own| measures::builtin_call(own).map_or(own, |(_, subject)| subject));
        // Leave out expressions with a call, which might give another slice when the inquiry evaluates it again.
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

    /// Reads the first of a `group` of comments on consecutive lines. Returns how many of the others continue it.
    fn comment(&mut self, group: &[CommentSite]) -> usize {
        let CommentSite { comment, code_end, iota, is_callout, .. } = group[0];
        let (marker, word, said) = marker(self.inside(comment).trim_start());
        let (said, is_on_own_line) = (said.trim(), !comment.trailing);
        let follows_blank_line = has_blank_line(&self.text[code_end..comment.span.start]);
        let deferred = group[0].anchor.filter(|anchor| !is_on_own_line && self.defers_line(*anchor));
        let anchor = deferred.or(self.statement(&group[0], marker, follows_blank_line));
        let code = anchor.map_or("", |anchor| self.code(anchor));
        let next_line =
            self.following.strip_prefix('\n').and_then(|rest| rest.lines().next()).unwrap_or_default().trim();
        let is_last = self.following.trim_matches(|c: char| c.is_whitespace() || c == '}').is_empty();
        let mut claim = Claim {
            span: comment.span,
            said: self.span_of(said),
            text: said.to_owned(),
            form: deferred.map(|_| Form::Deferred).or(anchor.map(|_| Form::Statement)).unwrap_or(Form::Loose),
            looks_like_result: false,
            quoting: self.quoting,
            marker,
            inquiry: None,
            code: code.to_owned(),
            arguments: printed::arguments(code).map(|all| all.into_iter().map(str::to_owned).collect()),
            subjects: Vec::new(),
            targets: Vec::new(),
            embedded: None,
            iota,
            is_callout,
            is_in_data: said.contains(char::is_alphabetic)
                && (marker != Marker::None || !said.contains(' '))
                && self.is_in_data(said, code, marker),
            variable: anchor.and_then(|anchor| anchor.assigned).map(|name| self.text[name.range()].to_owned()),
            is_on_own_line,
            is_above_code: is_on_own_line && !next_line.is_empty() && !next_line.starts_with('}'),
            is_last,
            follows_blank_line,
        };
        let is_expected = marker == Marker::Strong
            && word.ends_with("output")
            && is_on_own_line
            && self.text[comment.span.range()].starts_with("//");
        let more = if is_expected || marker != Marker::None && said.is_empty() {
            &group[1..]
        } else {
            // A statement that prints several lines may have a comment line for each of them.
            let is_values = |site: &&CommentSite| appearance::is_only_values(self.inside(site.comment));
            let may_print = claim.variable.is_none() && anchor.is_some() && appearance::is_only_values(said);
            &group[1..][..group[1..].iter().take_while(|site| may_print && is_values(site)).count()]
        };
        for site in more {
            let line = self.inside(site.comment);
            claim.text = format!("{}\n{}", claim.text, line.strip_prefix(' ').unwrap_or(line));
            claim.span.end = site.comment.span.end;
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
        let is_beside_statement = anchor.is_some() && !follows_blank_line;
        claim.looks_like_result = appearance::looks_like_result(&claim, is_beside_statement);
        if let Some(anchor) = anchor.filter(|anchor| is_beside_statement && !is_expected && !anchor.is_deferred)
            && failures::stated_panic(&claim.text).is_some()
        {
            let inquiry = self.source.inquire(anchor.span.end, Inquiry::Output).ok();
            self.claims.push(Claim { form: Form::Panic, inquiry, looks_like_result: true, ..claim });
            return more.len();
        }
        let states_aspects =
            claim.variable.as_ref().is_some_and(|name| !variables::aspects(&claim.text, name).is_empty());
        // Beside a print, `cap == 3` is a capacity with its label, and not a Go expression.
        let labels_figure =
            claim.arguments.is_some() && measures::measures(said).iter().any(|own| own.subject.is_none());
        // A constant that is declared outside any function has its value read at the end of the block.
        let after = anchor.map(|anchor| group[0].asked_at.unwrap_or(anchor.span.end));
        if marker == Marker::None && !states_aspects && !labels_figure && said.contains("==") {
            let known = self.claims.len();
            let after = after
                .filter(|_| anchor.is_some_and(|anchor| !anchor.is_deferred))
                .or((code_end == self.whole.start && is_last).then_some(self.whole.end));
            if let Some(after) = after.filter(|_| !(follows_blank_line && claim.is_above_code)) {
                self.equalities(&claim, said, after);
            }
            if self.claims.len() > known {
                return 0;
            }
        }
        if is_beside_statement && !is_expected {
            claim.embedded = embedded::find(&claim, self.variables);
        }
        if let Some(anchor) = anchor.filter(|own| claim.looks_like_result && !is_on_own_line && own.assigned.is_none())
        {
            for target in targets::of(code).into_iter().take(MOST_PER_COMMENT) {
                let inquiry = self.source.inquire(anchor.span.end, Inquiry::Value(self.span_of(target)));
                claim.targets.extend(inquiry.ok().map(|inquiry| (target.to_owned(), inquiry)));
            }
        }
        let may_be_printed = claim.code.ends_with([')', '}']) && claim.variable.is_none();
        let may_state_value = claim.variable.is_some() && (claim.looks_like_result || !said.contains(' '));
        if is_expected
            || marker != Marker::None && !claim.text.trim().is_empty()
            || is_beside_statement && (states_aspects || may_state_value || may_be_printed || !claim.targets.is_empty())
        {
            let assigned = anchor.and_then(|anchor| anchor.assigned).filter(|_| !is_expected);
            let inquiry = assigned.map_or(Inquiry::Output, Inquiry::Value);
            claim.inquiry = after.and_then(|after| self.source.inquire(after, inquiry).ok());
            claim.subjects = anchor.filter(|_| !is_expected).map(|own| self.subjects(said, own)).unwrap_or_default();
            self.claims.push(claim);
        } else if claim.looks_like_result {
            self.claims.push(Claim { form: Form::Unknown, ..claim });
        }
        more.len()
    }

    /// Adds a claim for each equality that the comment `said` starts with: two for `len(s) == 2, cap(s) == 4, since it
    /// doubled`. They are evaluated at the offset `after`.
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
            let operands = right.split_once('{').map_or(right, |(_, elements)| elements);
            let is_definite = unqualified_names(operands).iter().all(|name| matches!(*name, "nil" | "true" | "false"));
            // If prose follows the equality and code follows the comment, the comment is probably about that code.
            let is_definite =
                is_definite && !(claim.is_above_code && !said[next..].is_empty() && !said[next..].contains("=="));
            self.claims.push(Claim {
                said: span,
                text: piece.to_owned(),
                form: Form::Equality { is_definite },
                inquiry: Some(inquiry),
                ..claim.clone()
            });
            start = next;
        }
    }
}
