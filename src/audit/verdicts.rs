//! Turns the judgements of one claim on many releases into a finding.

use super::{Checked, Finding, Skip, Verdict};
use crate::claims::{self, Judgement};
use crate::diagnostic::Span;
use crate::runtime::{LibraryFeature, Release};

/// The judgements of one claim, on each release that ran the program and reached the claim.
pub(super) type Judged = Vec<(Release, Judgement)>;

/// A comment, an output block or a result line that may state a result.
pub(super) struct Stated {
    /// The span in the Markdown file.
    pub(super) span: Span,
    pub(super) text: String,
    /// It is empty if the text has turned out to be prose.
    pub(super) judged: Judged,
    /// The releases that the claim is meant for.
    pub(super) releases: Vec<Release>,
    /// Whether the claim must be true on all of those releases. Otherwise one is enough.
    pub(super) needs_all_releases: bool,
    pub(super) looks_like_result: bool,
    /// Whether the claim is on a line that the program never completes.
    pub(super) is_unreached: bool,
}

impl Stated {
    /// A text that must be true on all of `releases`, and that is passed over if it has no judgement.
    pub(super) fn of_text(span: Span, text: &str, judged: Judged, releases: Vec<Release>) -> Self {
        let text = text.to_owned();
        Self { span, text, judged, releases, needs_all_releases: true, looks_like_result: false, is_unreached: false }
    }

    /// The releases on which the claim holds, oldest first.
    pub(super) fn holds_on(&self) -> Vec<Release> {
        let mut releases = Vec::from_iter(self.judged.iter().filter(|(_, own)| own.holds).map(|(release, _)| *release));
        releases.sort();
        releases
    }

    /// Returns `None` for prose. `holds_on_386` is asked only about a claim that is wrong.
    pub(super) fn finding(self, untried: &[Release], holds_on_386: impl FnOnce() -> Vec<Release>) -> Option<Finding> {
        let meant = self.judged.iter().filter(|(release, _)| self.releases.contains(release));
        let deciding = meant.max_by_key(|(release, judgement)| (judgement.holds != self.needs_all_releases, *release));
        let claimed = self.text.trim().to_owned();
        let Some((release, judgement)) = deciding.cloned() else {
            return self.looks_like_result.then(|| match self.is_unreached {
                true => Finding::Skipped(self.span, Skip::because("the program does not get past this line")),
                false => Finding::Unread(self.span, claimed),
            });
        };
        let mut holds_on = self.holds_on();
        // Old releases print a map in random order, so any order of the right entries was once a true output.
        if holds_on.is_empty() && claims::is_in_other_order(&self.text, &judgement.actual) {
            holds_on.extend(Release::all().filter(|release| !release.has(LibraryFeature::SortedMapPrinting)));
        }
        let verdict = if judgement.holds {
            Verdict::Holds
        } else if holds_on.is_empty() {
            Verdict::Wrong
        } else {
            Verdict::Stale
        };
        let holds_on_386 = if verdict == Verdict::Wrong { holds_on_386() } else { Vec::new() };
        let (span, actual) = (self.span, judgement.actual);
        Some(Finding::Claim(Checked {
            span,
            verdict,
            claimed,
            actual,
            release,
            holds_on,
            holds_on_386,
            untried: untried.to_vec(),
        }))
    }
}
