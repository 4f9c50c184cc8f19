//! Words an error for a reader: in the book's language, with the line number that the editor shows, and with nothing that
//! is meant for the author.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};
use serde::Serialize;

use super::request::Edited;
use crate::diagnostic::{Cause, Diagnostic};
use crate::go::unqualified_names;
use crate::language::{Language, say};
use crate::message::{Message, message};
use crate::playground::protocol::Kind;
use crate::runtime::{Arch, Release};

/// An error, and all the releases and architectures for which a reader is told the same.
type Reason<'e> = (&'e Diagnostic, Vec<(Release, Arch)>);

#[derive(Serialize)]
pub(super) struct Problem {
    html: String,
    /// The start and end of the error in the editor's text. They count UTF-16 code units, as JavaScript does.
    range: Option<[usize; 2]>,
    /// The name of the setting that is at fault, so that the script can mark its field.
    field: Option<String>,
}

/// Words the errors of the block at the index `at` of `chapter`.
#[derive(Clone, Copy)]
pub(super) struct Wording<'a> {
    pub(super) chapter: &'a [Edited<'a>],
    pub(super) at: usize,
    pub(super) language: Language,
}

impl Wording<'_> {
    /// The problem of a block that has no result. If its targets have different reasons, they are all listed.
    pub(super) fn problem(self, error: &Diagnostic) -> Problem {
        let edited = &self.chapter[self.at];
        let by_reason = self.by_reason(error.all());
        let html = html! {
            (self.paragraphs(self.sentence(error), error))
            @if by_reason.len() > 1 { @for reason in self.reasons(by_reason) { p { (reason) } } }
            @if let Some(hint) = self.hint(error) {
                p { (say!(self.language, playground.hint, hint = hint.say(self.language))) }
            }
        };
        // The editor shows the hidden lines without their prefix, so the author's offsets are not the editor's.
        let is_in_editor = edited.is_rewritten() || edited.written.code.is_none();
        let ends = self.text_before(error, error.span.start).zip(self.text_before(error, error.span.end));
        let field = edited.settings.iter().find(|(_, span)| span.range().contains(&error.span.start));
        Problem {
            html: html.into_string(),
            range: ends
                .filter(|_| is_in_editor)
                .map(|(start, end)| [start, end].map(|text| text.encode_utf16().count())),
            field: field.map(|(key, _)| (*key).to_owned()),
        }
    }

    /// The advice for an error. That for another block's error is left to that block, unless it points to an edit.
    fn hint(self, error: &Diagnostic) -> Option<Message> {
        if let Some(name) = self.name_removed_above(error) {
            return Some(message!(hint.removed_above, name));
        }
        error.hint.clone().filter(|_| self.is_own(error))
    }

    /// The undefined name that an error is about, if the reader has taken it out of an earlier block of the program.
    fn name_removed_above(self, error: &Diagnostic) -> Option<String> {
        if error.cause != Some(Cause::UndefinedName) {
            return None;
        }
        let at = (0..self.chapter.len()).find(|&at| Wording { at, ..self }.is_own(error))?;
        let Edited { block, written, .. } = &self.chapter[at];
        let start = error.span.start.checked_sub(block.head.end + 1)?;
        let name = block.body.text.get(start..start + error.span.range().len())?;
        let has_lost_name = |earlier: &Edited<'_>| {
            let authors = earlier.written.code.as_ref().unwrap_or(&earlier.written.body);
            earlier.written.root == written.root
                && earlier.is_rewritten()
                && unqualified_names(authors).contains(&name)
                && !unqualified_names(&earlier.block.body.text).contains(&name)
        };
        self.chapter[..at].iter().any(has_lost_name).then(|| name.to_owned())
    }

    /// A figure that lists the compared targets that have no result, with their reasons. It is empty if there are none.
    pub(super) fn refusals(self, refusals: &[Diagnostic]) -> String {
        let reasons = self.reasons(self.by_reason(refusals));
        let html = html! { @if !reasons.is_empty() { figure.slicegrow { @for reason in reasons { p.sg-note { (reason) } " " } } } };
        html.into_string()
    }

    /// A figure that says why the block shows its plainest view in place of the chosen one.
    pub(super) fn missing_view(self, error: &Diagnostic) -> String {
        let note = say!(self.language, playground.missing_view, reason = self.sentence(error));
        let hint = error.hint.as_ref().map(|hint| say!(self.language, playground.hint, hint = hint.say(self.language)));
        html! { figure.slicegrow { p.sg-note { (note) } " " @if let Some(hint) = hint { p.sg-note { (hint) } } } }
            .into_string()
    }

    /// A figure that says that a later block of the chain runs without this one.
    pub(super) fn skipped_later(self) -> String {
        html! { figure.slicegrow { p.sg-note { (say!(self.language, playground.skipped_later)) } } }.into_string()
    }

    /// Groups the targets that the `errors` are for by what the reader is told, and gives the first error of each group.
    fn by_reason<'e>(self, errors: impl IntoIterator<Item = &'e Diagnostic>) -> Vec<Reason<'e>> {
        let mut errors = Vec::from_iter(errors.into_iter().filter_map(|error| Some((error, error.target?))));
        errors.sort_by_key(|(_, (release, _))| *release);
        let mut groups = IndexMap::new();
        for (error, target) in errors {
            groups.entry(self.sentence(error)).or_insert((error, Vec::new())).1.push(target);
        }
        groups.into_values().collect()
    }

    fn reasons(self, groups: Vec<Reason<'_>>) -> Vec<Markup> {
        let edited = &self.chapter[self.at];
        let has_several_arches = edited.written.labels.get("arch").is_some_and(|arches| arches.contains(','));
        let reason = |(error, targets): Reason<'_>| {
            let mut list = Release::list(targets.iter().map(|(release, _)| *release));
            if has_several_arches {
                let arches = IndexSet::<_>::from_iter(targets.iter().map(|(_, arch)| arch.name()));
                list += &format!(" · {}", Vec::from_iter(arches).join(", "));
            }
            html! {
                (say!(self.language, playground.refused, list, reason = self.sentence(error)))
                @if let Some(original) = self.original(error) { br; " " (original) }
            }
        };
        groups.into_iter().map(reason).collect()
    }

    fn paragraphs(self, sentence: String, error: &Diagnostic) -> Markup {
        html! { p { (sentence) } @if let Some(original) = self.original(error) { p { (original) } } }
    }

    /// The English wording of a compiler's error, if the reader is shown another.
    fn original(self, error: &Diagnostic) -> Option<Markup> {
        let message = error.message_for_reader();
        let is_translated = message.is_compilers() && message.say(self.language) != message.english();
        is_translated.then(|| html! { samp lang="en" { (message.english()) } })
    }

    /// The error's message, with where it is.
    fn sentence(self, error: &Diagnostic) -> String {
        let is_in_settings = self.chapter.iter().any(|edited| edited.block.head.range().contains(&error.span.start));
        let message = match error.message_for_reader() {
            // This one was written for the author, who can see the settings.
            Message::Verbatim(_) if is_in_settings => message!(error.bad_choice).say(self.language),
            message => message.say(self.language),
        };
        match self.line(error) {
            Some(line) => say!(self.language, playground.at_line, line, message),
            None if self.is_own(error) => message,
            None => say!(self.language, playground.elsewhere, message),
        }
    }

    fn is_own(self, error: &Diagnostic) -> bool {
        let edited = &self.chapter[self.at];
        (edited.block.head.start..=edited.end()).contains(&error.span.start)
    }

    /// The block's code up to the offset `end` of the chapter, if the `error` is in that code.
    fn text_before(&self, error: &Diagnostic, end: usize) -> Option<&str> {
        let Edited { block, written, .. } = &self.chapter[self.at];
        let code = Some(&block.body.text).filter(|_| self.is_own(error) && written.kind == Kind::Go)?;
        code.get(..end.checked_sub(block.head.end + 1)?.min(code.len()))
    }

    /// The number that the editor shows beside the error's line, if it shows one.
    fn line(self, error: &Diagnostic) -> Option<usize> {
        let edited = &self.chapter[self.at];
        let last = edited.block.body.text.lines().count().saturating_sub(1);
        let index = self.text_before(error, error.span.start)?.matches('\n').count().min(last);
        let unnumbered = if edited.is_rewritten() { &[][..] } else { &edited.written.unnumbered };
        unnumbered.binary_search(&index).err().map(|above| index - above + 1)
    }
}
