//! Reads what the text between two code blocks says about the second one.

use super::named_releases::{self, Named};
use crate::go;

/// If the prose between two blocks has one of these words, it introduces the second block as output.
const ANNOUNCING: [&str; 15] = [
    "output", "answer", "解答", "print", "result", "produce", "run", "输出", "结果", "打印", "运行", "执行", "答案",
    "輸出", "結果",
];
/// Prose with one of these words may be about the output of other code, or about a reader's wrong guess.
#[rustfmt::skip]
const DOUBTING: [&str; 24] = [
    "?", "？",
    "if ", "expect", "might", "would", "instead", "change", "replac", "remov", "comment", "like", "should", "want",
    "如果", "若", "改", "换", "去掉", "注释", "以为", "期望", "预期", "类似",
];
/// Phrases that contain a word of [`DOUBTING`], but do introduce the real output.
const RUNNING: [&str; 6] = ["if we run", "if you run", "as expected", "如果运行", "如果执行", "如果你运行"];
/// After an element such as `s[1]`, these words give it a new value.
const ASSIGNING: [&str; 9] = ["to ", "= ", "is set", "becomes", "改", "修改", "设", "赋", "置"];
/// The most bytes in a paragraph that introduces output.
const LONGEST_ANNOUNCEMENT: usize = 400;
/// The most bytes of prose between a program and a block that is introduced as its output.
const LONGEST_GAP: usize = 3 * LONGEST_ANNOUNCEMENT;
/// A paragraph of at most this many bytes that names a release is a label for the block below it.
const LONGEST_LABEL: usize = 60;

/// The last paragraph of `prose` in lower case, with each phrase of [`RUNNING`] shortened to `run`.
fn last_paragraph(prose: &str) -> String {
    let prose = prose.trim().to_lowercase().replace('\r', "");
    let last = prose.rsplit("\n\n").next().unwrap_or_default();
    RUNNING.iter().fold(last.to_owned(), |last, words| last.replace(words, "run"))
}

/// Whether `prose` suggests that the block below it is not the output of the code as it stands.
pub(super) fn casts_doubt(prose: &str) -> bool {
    let last = last_paragraph(prose);
    DOUBTING.iter().any(|word| last.contains(word))
}

/// The release that `prose` names for the block below it.
pub(super) fn named_release(prose: &str) -> Named {
    named_releases::read(&last_paragraph(prose))
}

/// Whether the `prose` between two blocks presents the second as the output of the first. No prose at all does too.
pub(super) fn announces_output(prose: &str) -> bool {
    let (last, prose) = (last_paragraph(prose), prose.trim().to_lowercase().replace('\r', ""));
    let is_announcing = |text: &str| {
        ANNOUNCING.iter().any(|word| text.contains(word))
            || text.len() <= LONGEST_LABEL && named_releases::read(text) != Named::None
    };
    (last.len() <= LONGEST_ANNOUNCEMENT && is_announcing(&last) || !prose.contains(char::is_alphabetic))
        && prose.len() <= LONGEST_GAP
        && !casts_doubt(&prose)
        && !prose.lines().any(|line| line.starts_with('#') && !is_announcing(line))
}

/// The variables that `prose` changes, in a code span such as `s[1] = 1` or in words such as "set `s[1]` to 1".
pub(super) fn assigned_in(prose: &str) -> Vec<String> {
    let pieces = Vec::from_iter(prose.split('`'));
    let target = |(code, after): (&&str, &&str)| {
        let is_set_in_words = code.ends_with(']') && ASSIGNING.iter().any(|word| after.trim_start().starts_with(word));
        let left_side = code.split_once('=').filter(|sides| !sides.1.starts_with('=')).map(|sides| sides.0);
        go::unqualified_names(left_side.or(is_set_in_words.then_some(*code))?).first().map(|name| (*name).to_owned())
    };
    // The code spans are the pieces at odd positions.
    pieces.iter().zip(&pieces[1..]).skip(1).step_by(2).filter_map(target).collect()
}
