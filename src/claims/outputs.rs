//! Claims that are compared with the output of the whole block, line by line, and not with that of one statement.

use std::ops::Range;

use super::claim::{Claim, Expected, Quoting};
use super::markers::{Marker, marker};
use super::shapes::{self, Likeness, items};
use super::{Judgement, comparison, failures};
use crate::go::Execution;
use crate::trace::Run;

/// The most lines of a comment or of the output that are compared by shape. Each is compared with each.
const MOST_COMPARED_LINES: usize = 200;

fn lines(text: &str) -> Vec<&str> {
    text.trim().lines().map(str::trim).collect()
}

/// Whether two lines have the same items, whatever their spacing and punctuation.
fn is_same_loosely(claimed: &str, printed: &str) -> bool {
    let claimed_items = items(claimed);
    claimed == printed || !claimed_items.is_empty() && shapes::are_same(&claimed_items, &items(printed))
}

/// Whether `claimed` is exactly the line `printed`, except that it may be in quotes and may have other addresses.
fn is_same_line(claimed: &str, printed: &str) -> bool {
    claimed == printed
        || claimed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) == Some(printed)
        || printed.contains("0x") && is_same_loosely(claimed, printed)
}

fn all_match(claimed: &[&str], printed: &[&str], is_same: fn(&str, &str) -> bool) -> bool {
    claimed.len() == printed.len() && claimed.iter().zip(printed).all(|(claimed, printed)| is_same(claimed, printed))
}

/// Whether `claimed` is all of `printed`. White space around the text and at the ends of lines is ignored.
fn is_whole_output(claimed: &str, printed: &str) -> bool {
    let [claimed, printed] = [claimed, printed].map(|text| text.trim().lines().map(str::trim_end).collect::<Vec<_>>());
    all_match(&claimed, &printed, is_same_line)
}

/// Whether `printed` shows a map, and `claimed` has the same words and numbers, possibly in another order.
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

/// The offsets at which the lines of `claimed` first appear in `output` as consecutive lines.
fn find(output: &str, claimed: &str, is_same: fn(&str, &str) -> bool) -> Option<Range<usize>> {
    let (claimed, printed) = (lines(claimed), output.lines().map(str::trim).collect::<Vec<_>>());
    let found = printed.windows(claimed.len().max(1)).find(|window| all_match(&claimed, window, is_same))?;
    let offset = |line: &str| line.as_ptr().addr() - output.as_ptr().addr();
    Some(offset(found[0])..offset(found[found.len() - 1]) + found[found.len() - 1].len())
}

/// Whether `claimed` is anywhere in `output` as whole lines, whatever their spacing and punctuation.
pub(super) fn has_lines(output: &str, claimed: &str) -> bool {
    find(output, claimed, is_same_loosely).is_some()
}

/// Judges a marked claim that belongs to no printing statement. It holds if its text is anywhere in the output. It can
/// be false only if it has a strong marker and no code follows it.
pub(super) fn judge_anywhere(claim: &Claim, output: &str) -> Option<Judgement> {
    if claim.marker == Marker::None || output.is_empty() {
        return None;
    }
    let likeness = match claim.readings().any(|text| has_lines(output, text)) {
        true => Likeness::Same,
        false if claim.marker == Marker::Strong && claim.is_last => comparison::compare(&claim.text, output, claim),
        false => Likeness::Unrelated,
    };
    Some(Judgement::of(likeness, output.trim()))
}

/// Tracks how much of a block's output the claims so far have covered, for judging `// Output:` comments in order.
pub(super) struct Cursor<'o> {
    output: &'o str,
    /// The offsets at which a closing `// Output:` may start: 0, and the end of each earlier claim's output.
    stops: Vec<usize>,
    /// The offset up to which the latest `// Output:` comment has matched.
    expected_until: usize,
}

impl<'o> Cursor<'o> {
    pub(super) fn new(output: &'o str) -> Self {
        Self { output, stops: vec![0], expected_until: 0 }
    }

    /// Notes that a claim about a statement has covered the output up to `offset`.
    pub(super) fn pass(&mut self, offset: usize) {
        self.stops.push(offset);
    }

    /// Judges an `// Output:` comment on lines of its own. A closing one must match all of the output, or all that
    /// follows an earlier claim. Any other must match some lines after those of the previous `// Output:`.
    pub(super) fn judge(&mut self, claim: &Claim, expected: Expected, executions: &[Execution]) -> Judgement {
        let end = executions
            .last()
            .filter(|_| expected.ends_example)
            .map_or(self.output.len(), |execution| execution.printed_until);
        let since = |start: usize| self.output.get(start..end).unwrap_or_default();
        let is_lenient = claim.quoting == Quoting::Loose;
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
            // A comment with a blank line above it and code right below it is probably about the code below.
            let looks_ahead = claim.follows_blank_line && claim.is_above_code;
            let own = executions.last().filter(|execution| !execution.printed.is_empty() && !looks_ahead);
            let stop = found.map(|found| self.expected_until + found.end).or(own
                .filter(|execution| expected.is_unordered && matches(&execution.printed))
                .map(|execution| execution.printed_until));
            (own.map_or(since(self.expected_until), |execution| &execution.printed), stop)
        };
        self.expected_until =
            stop.or(executions.last().map(|execution| execution.printed_until)).unwrap_or(self.expected_until);
        self.stops.push(self.expected_until);
        let likeness = match stop {
            Some(_) => Likeness::Same,
            None if is_lenient => {
                compare_lines(&claim.text, actual).max(comparison::compare(&claim.text, actual, claim))
            }
            None => Likeness::Differs,
        };
        Judgement::of(likeness, actual.trim())
    }
}

/// The exact texts that an `// Output:` comment may stand for. A value on one line may be followed by a full stop or a
/// remark, as in `[1 2].` and `3 (unchanged)`. After a word these are not dropped, since they may be printed text.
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

/// Compares lines under [`Quoting::Loose`]. A line of dots in `claimed` stands for any number of printed lines.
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
        let Some(start) = start else { return false };
        rest = &rest[start + part.len()..];
        true
    };
    let is_same = parts.iter().enumerate().all(&mut follows) && (rest.is_empty() || parts.len() > 1);
    let real: Vec<_> = printed.iter().take(MOST_COMPARED_LINES).map(|line| items(line)).collect();
    let has_counterpart =
        |line: &&str| real.iter().any(|real| shapes::are_alike(&items(line), real)) && !line.contains("...");
    let stated: Vec<_> = claimed.iter().copied().filter(|line| !is_gap(line)).collect();
    let is_printed = |line: &&str| printed.iter().any(|real| is_same_loosely(line, real));
    if stated.is_empty() || printed.is_empty() {
        Likeness::Unrelated
    } else if is_same {
        Likeness::Same
    } else if stated.iter().all(is_printed) && stated.len() < printed.len() {
        // An article may quote only the lines that matter to it.
        Likeness::Unrelated
    } else if stated.iter().take(MOST_COMPARED_LINES).all(has_counterpart) {
        Likeness::Differs
    } else {
        Likeness::Unrelated
    }
}

/// Judges the `text` of a code block that shows a program's output.
///
/// If the program panics, the text may go on with the `panic:` line. Anything after that line, such as a pasted stack
/// trace, is not checked.
pub(crate) fn judge_output_block(text: &str, run: &Run, quoting: Quoting) -> Judgement {
    let text = if run.verdict.is_some() { super::pasted_test_results(text) } else { text.to_owned() };
    let panic_line = text.find("panic: ").map(|start| start..start + text[start..].lines().next().map_or(0, str::len));
    let actual = match (&run.panic, &panic_line) {
        (Some(panic), Some(_)) => format!("{}panic: {panic}", run.output),
        _ => run.output.clone(),
    };
    let up_to_panic = panic_line.as_ref().filter(|_| run.panic.is_some()).map_or(&*text, |line| &text[..line.end]);
    let likeness = match quoting {
        // A block that has only the command says nothing about the output.
        Quoting::Loose if text.trim().is_empty() => Likeness::Unrelated,
        _ if is_whole_output(up_to_panic, &actual) => Likeness::Same,
        Quoting::Exact => Likeness::Differs,
        // A program that recovers from a panic often prints the word itself.
        Quoting::Loose => match panic_line.filter(|_| !run.output.contains("panic: ")) {
            None => compare_transcript(&text, run),
            Some(line) => {
                let before = &text[..line.start];
                let is_silent = run.output.trim().is_empty() && transcript_lines(before).is_empty();
                let of_output = if is_silent { Likeness::Same } else { compare_transcript(before, run) };
                let stated = &text[line.start + "panic: ".len()..line.end];
                of_output.min(
                    run.panic.as_ref().map_or(Likeness::Differs, |real| failures::compare_panic(stated, real, true)),
                )
            }
        },
    };
    Judgement::of(likeness, actual.trim()).unless_made_up(run)
}

/// The lines of a terminal's `text` that the program has printed. They lack the command at its start, and the remarks of a
/// shell or an editor at its end.
fn transcript_lines(text: &str) -> Vec<&str> {
    let is_command = |line: &&str| {
        let starts = ["$ ", "> ", "% ", "go run"];
        line.trim().is_empty() || is_heading(line) || starts.iter().any(|start| line.trim_start().starts_with(start))
    };
    let is_past_output =
        |line: &&str| ["exit status", "Program exited", "Process finished"].iter().any(|start| line.starts_with(start));
    text.lines().skip_while(is_command).take_while(|line| !is_past_output(line)).collect()
}

/// Whether `line` only says that the output follows, as `Output:` and `程序输出：` do.
fn is_heading(line: &str) -> bool {
    let line = line.trim().trim_start_matches("//").trim_start().trim_start_matches("程序");
    matches!(marker(line), (Marker::Strong | Marker::Verb | Marker::Weak, _, rest) if rest.trim_matches(['如', '下', '：', ':', ' ']).is_empty())
}

fn compare_transcript(text: &str, run: &Run) -> Likeness {
    // A program may itself start its output with a line that looks like a command or a heading.
    if compare_lines(text, &run.output) == Likeness::Same {
        return Likeness::Same;
    }
    let claimed = transcript_lines(text).join("\n");
    match run.is_unordered {
        true => compare_lines(&sorted(&claimed).join("\n"), &sorted(&run.output).join("\n")),
        false => compare_lines(&claimed, &run.output),
    }
}
