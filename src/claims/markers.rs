//! The words that mark a comment as a claim, such as `Output:` and `prints`.

/// Each with whether it counts as strong when a colon follows. The longer come first.
#[rustfmt::skip]
const MARKERS: [(&str, bool); 26] = [
    ("unordered output", true), ("outputs", true), ("output", true), ("prints", true), ("printed", true),
    ("print", false), ("result", false), ("=>", true), ("->", false), ("→", false),
    ("输出结果", true), ("运行结果", true), ("打印结果", true), ("应该输出", false), ("输出", true), ("打印", true), ("结果", false),
    ("輸出結果", true), ("執行結果", true), ("輸出", true), ("印出", true), ("列印", true), ("結果", false),
    ("this prints", true), ("will print", true), ("it prints", true),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Marker {
    None,
    /// A word such as `prints`, which a sentence may start with too.
    Weak,
    /// Such a word with a colon, or `=>`.
    Strong,
}

/// The marker that `text` starts with, and what follows it.
pub(super) fn marker(text: &str) -> (Marker, &'static str, &str) {
    let starts = |word: &str| text.get(..word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word));
    let is_whole = |word: &str| {
        !word.ends_with(|c: char| c.is_ascii_alphabetic())
            || !text[word.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
    };
    let Some((word, is_strong)) = MARKERS.into_iter().find(|(word, _)| starts(word) && is_whole(word)) else {
        return (Marker::None, "", text);
    };
    let rest = text[word.len()..].trim_start_matches([' ', '\t']).trim_start_matches(['为', '為', '是']);
    match rest.strip_prefix([':', '：']).or((word == "=>").then_some(rest)) {
        Some(rest) => (if is_strong { Marker::Strong } else { Marker::Weak }, word, rest),
        None => (Marker::Weak, word, rest),
    }
}
