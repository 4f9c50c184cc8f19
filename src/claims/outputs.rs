//! Claims about several lines of a block's output.

use std::ops::Range;

use super::markers::Marker;
use super::reading::{Claim, Expected, Reader};
use super::shapes::{self, Likeness, items};
use super::{Judgement, comparison};
use crate::go::Execution;
use crate::trace::Run;

fn lines(text: &str) -> Vec<&str> {
    text.trim().lines().map(str::trim).collect()
}

fn is_same_loosely(claimed: &str, printed: &str) -> bool {
    let claimed_items = items(claimed);
    claimed == printed || !claimed_items.is_empty() && shapes::are_same(&claimed_items, &items(printed))
}

/// Made-up addresses stand for any, and a line may be quoted.
fn is_same_line(claimed: &str, printed: &str) -> bool {
    claimed == printed
        || claimed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) == Some(printed)
        || printed.contains("0x") && is_same_loosely(claimed, printed)
}

fn all_match(claimed: &[&str], printed: &[&str], is_same: fn(&str, &str) -> bool) -> bool {
    claimed.len() == printed.len() && claimed.iter().zip(printed).all(|(claimed, printed)| is_same(claimed, printed))
}

/// Space around the text and at the ends of lines does not count.
pub(crate) fn is_whole_output(claimed: &str, printed: &str) -> bool {
    let [claimed, printed] = [claimed, printed].map(|text| text.trim().lines().map(str::trim_end).collect::<Vec<_>>());
    all_match(&claimed, &printed, is_same_line)
}

/// Whether the claim differs only in the order of a map's entries.
pub(crate) fn is_in_other_order(claimed: &str, printed: &str) -> bool {
    let sorted_words = |text| {
        let words =
            str::split(text, |c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !word.starts_with("0x"));
        let mut words: Vec<_> = words.collect();
        words.sort_unstable();
        words
    };
    printed.contains("map[") && sorted_words(claimed) == sorted_words(printed)
}

pub(super) fn ends_with_lines(output: &str, claimed: &str) -> bool {
    let (claimed, printed) = (lines(claimed), lines(output));
    !claimed.is_empty() && all_match(&claimed, &printed[printed.len().saturating_sub(claimed.len())..], is_same_loosely)
}

/// Where in `output` the lines are, one after the other.
fn find(output: &str, claimed: &str, is_same: fn(&str, &str) -> bool) -> Option<Range<usize>> {
    let (claimed, printed) = (lines(claimed), output.lines().map(str::trim).collect::<Vec<_>>());
    let found = printed.windows(claimed.len().max(1)).find(|window| all_match(&claimed, window, is_same))?;
    let offset = |line: &str| line.as_ptr().addr() - output.as_ptr().addr();
    Some(offset(found[0])..offset(found[found.len() - 1]) + found[found.len() - 1].len())
}

/// A marked claim that is about no one statement's output.
pub(super) fn judge_anywhere(claim: &Claim, output: &str) -> Option<Judgement> {
    if claim.marker == Marker::None || output.is_empty() {
        return None;
    }
    let likeness = match claim.readings().any(|text| find(output, text, is_same_loosely).is_some()) {
        true => Likeness::Same,
        false if claim.marker == Marker::Strong && claim.is_last => comparison::compare(&claim.text, output, claim),
        false => Likeness::Unrelated,
    };
    Some(Judgement::of(likeness, output.trim()))
}

/// How much of the output the claims so far have accounted for.
pub(super) struct Cursor<'o> {
    output: &'o str,
    /// The end of each claim, after the start.
    stops: Vec<usize>,
    /// The end of the last `// Output:`.
    expected_until: usize,
}

impl<'o> Cursor<'o> {
    pub(super) fn new(output: &'o str) -> Self {
        Self { output, stops: vec![0], expected_until: 0 }
    }

    pub(super) fn pass(&mut self, offset: usize) {
        self.stops.push(offset);
    }

    /// A closing comment is all of the output, or all that follows an earlier claim. Any other is a part, in order.
    pub(super) fn judge(&mut self, claim: &Claim, expected: Expected, turns: &[Execution]) -> Judgement {
        let end = turns.last().filter(|_| expected.ends_example).map_or(self.output.len(), |turn| turn.printed_until);
        let since = |start: usize| self.output.get(start..end).unwrap_or_default();
        let is_lenient = claim.reader == Reader::Audit;
        let matches = |printed: &str| match expected.is_unordered {
            true => sorted(&claim.text) == sorted(printed),
            false if is_lenient && ends_with_lines(printed, &claim.text) => true,
            false => spellings(claim).any(|text| is_whole_output(text, printed)),
        };
        let (actual, stop) = if expected.is_closing {
            let start = self.stops.iter().rfind(|start| matches(since(**start)));
            (since(start.copied().unwrap_or(self.expected_until)), start.map(|_| end))
        } else if claim.text.trim().is_empty() {
            ("", Some(self.expected_until))
        } else {
            let is_same = if is_lenient { is_same_loosely } else { is_same_line };
            let found = spellings(claim).find_map(|text| find(since(self.expected_until), text, is_same));
            // One that stands above a statement is likely to be about that.
            let looks_ahead = claim.is_apart && claim.is_above_code;
            let own = turns.last().filter(|turn| !turn.printed.is_empty() && !looks_ahead);
            let stop = found
                .map(|found| self.expected_until + found.end)
                .or(own.filter(|turn| expected.is_unordered && matches(&turn.printed)).map(|turn| turn.printed_until));
            (own.map_or(since(self.expected_until), |turn| &turn.printed), stop)
        };
        self.expected_until = stop.or(turns.last().map(|turn| turn.printed_until)).unwrap_or(self.expected_until);
        self.stops.push(self.expected_until);
        let likeness = match stop {
            Some(_) => Likeness::Same,
            // Authors put spaces between what `Print` runs together.
            None if is_lenient && claim.text.split_whitespace().collect::<String>() == actual.trim() => {
                Likeness::Unrelated
            }
            None if is_lenient => {
                compare_lines(&claim.text, actual).max(comparison::compare(&claim.text, actual, claim))
            }
            None => Likeness::Differs,
        };
        Judgement::of(likeness, actual.trim())
    }
}

/// The exact texts that an `// Output:` on lines of its own may stand for. A value on one line may have a full stop or a
/// remark after it, as in `[1 2].` and `3 (unchanged)`. After a word, those could be part of the text.
fn spellings(claim: &Claim) -> impl Iterator<Item = &str> {
    let is_value = |text: &&str| !claim.text.contains('\n') && !text.trim_end().ends_with(char::is_alphabetic);
    let nil = (claim.text == "nil").then_some("<nil>");
    [&*claim.text].into_iter().chain(claim.readings().filter(is_value)).chain(nil)
}

fn sorted(text: &str) -> Vec<&str> {
    let mut lines = lines(text);
    lines.sort_unstable();
    lines
}

/// A line of dots stands for any number of lines.
fn compare_lines(claimed: &str, printed: &str) -> Likeness {
    let is_gap = |line: &&str| line.chars().all(|c| ".…。 ".contains(c));
    let [claimed, printed] =
        [claimed, printed].map(|text| lines(text).into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>());
    let (parts, mut rest): (Vec<_>, _) = (claimed.split(is_gap).collect(), &printed[..]);
    let mut follows = |(at, part): (usize, &&[&str])| {
        let starts = if at == 0 { 0..1 } else { 0..rest.len() + 1 };
        let start = starts.into_iter().find(|start| {
            rest.get(*start..start + part.len()).is_some_and(|window| all_match(part, window, is_same_loosely))
        });
        start.map(|start| rest = &rest[start + part.len()..]).is_some()
    };
    let is_same = parts.iter().enumerate().all(&mut follows) && (rest.is_empty() || parts.len() > 1);
    let real: Vec<_> = printed.iter().take(200).map(|line| items(line)).collect();
    let has_kin = |line: &&str| real.iter().any(|real| shapes::are_alike(&items(line), real)) && !line.contains("...");
    let stated: Vec<_> = claimed.iter().copied().filter(|line| !is_gap(line)).collect();
    match () {
        _ if stated.is_empty() || printed.is_empty() => Likeness::Unrelated,
        _ if is_same => Likeness::Same,
        // An article may quote only the lines that matter.
        _ if stated.iter().all(|line| printed.iter().any(|real| is_same_loosely(line, real)))
            && stated.len() < printed.len() =>
        {
            Likeness::Unrelated
        }
        _ if stated.iter().take(200).all(has_kin) => Likeness::Differs,
        _ => Likeness::Unrelated,
    }
}

/// A block of text below the code, which may be its output, with a shell's prompt and a panic's trace.
pub(super) fn judge_text(text: &str, run: &Run) -> Judgement {
    let is_command = |line: &&str| {
        ["$ ", "> ", "% ", "go run", "Output:", "输出"].iter().any(|start| line.trim_start().starts_with(start))
    };
    let is_past_output = |line: &&str| {
        ["panic:", "exit status", "Program exited", "Process finished"].iter().any(|start| line.starts_with(start))
    };
    let claimed: Vec<_> = text.lines().skip_while(is_command).take_while(|line| !is_past_output(line)).collect();
    let likeness = match run.is_unordered {
        true => compare_lines(&sorted(&claimed.join("\n")).join("\n"), &sorted(&run.output).join("\n")),
        false => compare_lines(&claimed.join("\n"), &run.output),
    };
    Judgement::of(likeness, run.output.trim())
}
