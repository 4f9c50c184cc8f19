//! The words that mark a comment as a claim, such as `Output:` and `prints`.

/// How clearly the first word of a comment announces a result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Marker {
    None,
    /// A word such as `print` or `result`, which more often starts a sentence. What follows is a claim only if it has
    /// the shape of the output.
    Weak,
    /// A verb such as `prints`. A value after it is always a claim, but words may be prose, as in `prints the length`.
    Verb,
    /// `Output:`, `=>` and the like. Even words after such a marker are a claim, unless they clearly describe the
    /// output.
    Strong,
}

use Marker::{Strong, Verb, Weak};

/// Each marker word, with its strength alone and its strength before a colon. The first match counts, so `outputs` must
/// come before `output`.
#[rustfmt::skip]
const MARKERS: [(&str, Marker, Marker); 30] = [
    ("unordered output", Weak, Strong), ("outputs", Verb, Strong), ("output", Weak, Strong),
    ("prints out", Verb, Strong), ("prints", Verb, Strong), ("printed", Verb, Strong), ("will print", Verb, Strong),
    ("will output", Verb, Strong), ("print", Weak, Weak), ("result", Weak, Weak),
    ("=>", Strong, Strong), ("->", Weak, Weak), ("→", Weak, Weak),
    ("输出结果", Verb, Strong), ("运行结果", Verb, Strong), ("打印结果", Verb, Strong), ("应该输出", Weak, Weak),
    ("打印输出", Verb, Strong), ("打印出", Verb, Strong), ("输出", Verb, Strong), ("打印", Weak, Strong), ("结果", Weak, Weak),
    ("輸出結果", Verb, Strong), ("執行結果", Verb, Strong), ("輸出", Verb, Strong), ("印出", Verb, Strong),
    ("列印出", Verb, Strong), ("列印", Weak, Strong), ("結果", Weak, Weak), ("應該輸出", Weak, Weak),
];

/// The words that may come before a verb marker, as in `this still prints 3`.
const LEAD_INS: [&str; 15] =
    ["this ", "it ", "now ", "also ", "still ", "这里", "這裡", "此时", "此時", "仍然", "依然", "也", "将", "会", "會"];

/// The words that may come between a marker and its value, as in `output is 3`.
const LINKS: [&str; 7] = ["is ", "=>", "->", "= ", "为", "為", "是"];

/// The rest of `text`, if it starts with `word` in any letter case.
pub(super) fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
}

/// Splits a comment's `text` into the strength of its marker, the marker's word in [`MARKERS`], and the rest.
pub(super) fn marker(text: &str) -> (Marker, &'static str, &str) {
    let mut sentence = text;
    while let Some(rest) = LEAD_INS.iter().find_map(|lead_in| after_word(sentence, lead_in)) {
        sentence = rest;
    }
    let has_lead_in = sentence.len() < text.len();
    for (word, alone, with_colon) in MARKERS.into_iter().filter(|(_, alone, _)| !has_lead_in || *alone == Verb) {
        let Some(rest) = after_word(sentence, word) else { continue };
        if word.ends_with(|c: char| c.is_ascii_alphabetic()) && rest.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            continue;
        }
        let rest = rest.trim_start_matches([' ', '\t']);
        let rest = LINKS.iter().find_map(|link| rest.strip_prefix(link)).filter(|_| word != "=>").unwrap_or(rest);
        return rest.strip_prefix([':', '：']).map_or((alone, word, rest), |rest| (with_colon, word, rest));
    }
    (Marker::None, "", text)
}
