//! Writes the report of `audit`, as text or as JSON.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde_json::json;

use crate::audit::{Audit, Checked, Finding, Verdict};
use crate::host::SourceMap;
use crate::runtime::Release;

const VERDICTS: [&str; 4] = ["holds", "stale", "wrong", "skipped"];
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
        }
    }

    pub(super) fn is_alarm(&self) -> bool {
        matches!(self.finding, Finding::Claim(checked) if checked.verdict != Verdict::Holds)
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
            Finding::Skipped(_, reason) => json["reason"] = json!(reason),
            Finding::Claim(checked) => {
                (json["claimed"], json["actual"], json["holds_on"]) =
                    (json!(checked.claimed), json!(checked.actual), json!(names(&checked.holds_on)));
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

pub(super) fn write_text(entries: &[Entry<'_>], files: &[(SourceMap, Audit)], out: &mut dyn Write) -> io::Result<()> {
    for entry in entries {
        write!(out, "{}:{}: {}:", entry.file, entry.line, entry.verdict())?;
        match entry.finding {
            Finding::Skipped(_, reason) => writeln!(out, "{}", quoted(reason))?,
            Finding::Claim(checked) if checked.verdict == Verdict::Holds => {
                writeln!(out, "{}", quoted(&checked.claimed.replace('\n', " / ")))?
            }
            Finding::Claim(Checked { claimed, actual, release, holds_on, holds_on_386, .. }) => {
                let truth = match [holds_on, holds_on_386].map(|releases| Release::list(releases.iter().copied())) {
                    [releases, _] if !releases.is_empty() => format!("true on {releases}"),
                    [_, releases] if !releases.is_empty() => format!("true only with 32-bit words, on {releases}"),
                    _ => "true on no release".to_owned(),
                };
                writeln!(out, "{}\n    {truth}; {release} prints{}", quoted(claimed), quoted(actual))?;
            }
        }
    }
    let counts = VERDICTS
        .map(|verdict| format!("{} {verdict}", entries.iter().filter(|entry| entry.verdict() == verdict).count()));
    let blocks: usize = files.iter().map(|(_, audit)| audit.blocks_run).sum();
    writeln!(
        out,
        "{}files read: {}; blocks run: {blocks}\n{}",
        if entries.is_empty() { "" } else { "\n" },
        files.len(),
        counts.join(", ")
    )
}
