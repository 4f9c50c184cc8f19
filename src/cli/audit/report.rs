//! Writes the report of `audit`, as text or as JSON.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde_json::json;

use crate::audit::{Audit, Checked, Finding, Verdict};
use crate::host::SourceMap;
use crate::runtime::Release;

const VERDICTS: [&str; 5] = ["holds", "stale", "wrong", "skipped", "unread"];
/// The report lists at most this many causes of skips, starting with the most common one.
const LISTED_CAUSES: usize = 15;
/// The report quotes at most this many lines of a claim or of an output.
const QUOTED_LINES: usize = 12;
/// A quoted line is cut after this many characters.
const QUOTED_WIDTH: usize = 200;

pub(super) struct Entry<'a> {
    file: &'a str,
    line: usize,
    finding: &'a Finding,
}

impl Entry<'_> {
    fn verdict(&self) -> &'static str {
        match self.finding {
            Finding::Claim(Checked { verdict: Verdict::Holds, .. }) => "holds",
            Finding::Claim(Checked { verdict: Verdict::Stale, .. }) => "stale",
            Finding::Claim(Checked { verdict: Verdict::Wrong, .. }) => "wrong",
            Finding::Skipped(..) => "skipped",
            Finding::Unread(..) => "unread",
        }
    }

    pub(super) fn is_alarm(&self) -> bool {
        self.finding.is_alarm()
    }
}

/// Lists the findings of all files. A finding in a file that several others include is listed only once.
pub(super) fn entries(files: &[(SourceMap, Audit)]) -> Vec<Entry<'_>> {
    let mut entries = IndexMap::new();
    for (source, finding) in
        files.iter().flat_map(|(source, audit)| audit.findings.iter().map(move |finding| (source, finding)))
    {
        let (place, claimed) =
            (source.locate(finding.span()), if let Finding::Claim(checked) = finding { &*checked.claimed } else { "" });
        entries.entry((place.file, place.line, place.column, claimed)).or_insert(Entry {
            file: place.file,
            line: place.line,
            finding,
        });
    }
    entries.into_values().collect()
}

pub(super) fn write_json(entries: &[Entry<'_>], out: &mut dyn Write) -> io::Result<()> {
    let names = |releases: &[Release]| Vec::from_iter(releases.iter().map(Release::to_string));
    let line = |entry: &Entry<'_>| {
        let mut json = json!({ "file": entry.file, "line": entry.line, "verdict": entry.verdict(), "claimed": null, "actual": null, "holds_on": [] });
        match entry.finding {
            Finding::Skipped(_, skip) => json["reason"] = json!(skip.reason),
            Finding::Unread(_, text) => json["claimed"] = json!(text),
            Finding::Claim(checked) => {
                (json["claimed"], json["actual"], json["holds_on"]) =
                    (json!(checked.claimed), json!(checked.actual), json!(names(&checked.holds_on)));
                if !checked.untried.is_empty() {
                    json["untried"] = json!(names(&checked.untried));
                }
                if !checked.holds_on_386.is_empty() {
                    json["holds_on_386"] = json!(names(&checked.holds_on_386));
                }
            }
        }
        json.to_string()
    };
    writeln!(out, "[{}]", Vec::from_iter(entries.iter().map(line)).join(",\n "))
}

/// Formats `text` to follow a colon: on the same line if it is one line, and otherwise indented below. Control
/// characters are escaped, so that an audited file can't send commands to the terminal.
fn quoted(text: &str) -> String {
    let shown = |c: char| if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() };
    let cut = |line: &str| {
        line.chars()
            .take(QUOTED_WIDTH)
            .map(shown)
            .chain(line.chars().nth(QUOTED_WIDTH).map(|_| "…".to_owned()))
            .collect::<String>()
    };
    let mut lines: Vec<_> = text.lines().take(QUOTED_LINES).map(cut).collect();
    if text.lines().nth(QUOTED_LINES).is_some() {
        lines.push("…".to_owned());
    }
    match lines[..] {
        [] => " nothing".to_owned(),
        [ref only] => format!(" {only}"),
        ref lines => lines.iter().flat_map(|line| ["\n        ", line]).collect(),
    }
}

/// Writes the alarms, then the unread results, and then the counts. With `lists_all`, the other entries follow the unread
/// ones.
pub(super) fn write_text(
    entries: &[Entry<'_>],
    files: &[(SourceMap, Audit)],
    lists_all: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let groups: [&[&str]; 4] = [&["stale", "wrong"], &["unread"], &["skipped"], &["holds"]];
    for verdicts in &groups[..if lists_all { groups.len() } else { 2 }] {
        let group: Vec<_> = entries.iter().filter(|entry| verdicts.contains(&entry.verdict())).collect();
        for entry in &group {
            write_entry(entry, out)?;
        }
        if !group.is_empty() {
            writeln!(out)?;
        }
    }
    write_causes_of_skips(entries, lists_all, out)?;
    let count = |verdict| format!("{} {verdict}", entries.iter().filter(|entry| entry.verdict() == verdict).count());
    let blocks: usize = files.iter().map(|(_, audit)| audit.blocks_run).sum();
    writeln!(out, "files read: {}; blocks run: {blocks}\n{}", files.len(), VERDICTS.map(count).join(", "))
}

fn write_entry(entry: &Entry<'_>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{}:{}: {}:", entry.file, entry.line, entry.verdict())?;
    match entry.finding {
        Finding::Skipped(_, skip) => writeln!(out, "{}", quoted(&skip.reason)),
        Finding::Unread(_, claimed) | Finding::Claim(Checked { claimed, verdict: Verdict::Holds, .. }) => {
            writeln!(out, "{}", quoted(&claimed.replace('\n', " / ")))
        }
        Finding::Claim(Checked { claimed, actual, release, holds_on, holds_on_386, untried, .. }) => {
            let truth = match [holds_on, holds_on_386].map(|releases| Release::list(releases.iter().copied())) {
                [releases, _] if !releases.is_empty() => format!("true on {releases}"),
                [_, releases] if !releases.is_empty() => format!("true only with 32-bit words, on {releases}"),
                _ => "true on no release".to_owned(),
            };
            let truth = match &untried[..] {
                [] => truth,
                _ => {
                    format!("{truth}, as far as tried ({} would take too long)", Release::list(untried.iter().copied()))
                }
            };
            writeln!(out, "{}\n    {truth}; {release} prints{}", quoted(claimed), quoted(actual))
        }
    }
}

fn write_causes_of_skips(entries: &[Entry<'_>], lists_all: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut counts = IndexMap::<&str, usize>::new();
    for entry in entries {
        if let Finding::Skipped(_, skip) = entry.finding {
            *counts.entry(&skip.cause).or_default() += 1;
        }
    }
    if counts.is_empty() {
        return Ok(());
    }
    counts.sort_by_key(|_, count| std::cmp::Reverse(*count));
    writeln!(out, "skipped, by cause{}:", if lists_all { "" } else { " (--all lists each one)" })?;
    for (cause, count) in counts.iter().take(LISTED_CAUSES) {
        writeln!(out, "{count:>6} {}", quoted(cause))?;
    }
    if counts.len() > LISTED_CAUSES {
        writeln!(out, "{:>6}  other causes", counts.values().skip(LISTED_CAUSES).sum::<usize>())?;
    }
    writeln!(out)
}

/// A line for each block that has run and that `--adopt` has not tagged, with the reason.
pub(super) fn left_untagged(files: &[(SourceMap, Audit)]) -> Vec<String> {
    let mut lines = Vec::new();
    for (source, audit) in files {
        for (fence, reason) in &audit.adoption.left {
            let place = source.locate(*fence);
            lines.push(format!("{}:{}: left untagged:{}", place.file, place.line, quoted(reason)));
        }
    }
    lines
}
