//! Tells a comment that describes the output, as `// Output: the new length` does, from one that quotes it.
//!
//! Whatever follows `Output:` is normally a claim, so it takes evidence to read it as a description. The evidence lies
//! in the comment's words that the program did not print: function words such as "the", words about slices, and names
//! from the code.

use super::shapes::{Item, are_alike, figures, words};
use crate::go::unqualified_names;

/// Words that show that a comment does not give the output exactly. The `e` is the start of "e.g.".
#[rustfmt::skip]
const HEDGES: [&str; 36] = [
    "varies", "vary", "depends", "depending", "random", "unspecified", "something", "nothing", "may", "might", "maybe",
    "probably", "above", "below", "times", "lines", "e", "etc",
    "取决", "取決", "可能", "随机", "隨機", "类似", "類似", "不确定", "不確定", "不固定", "同上", "如下", "因机器", "例如", "次", "无输出", "無輸出", "空行",
];

/// Function words, which are common in sentences and rare in printed values.
#[rustfmt::skip]
const GRAMMAR: [&str; 32] = [
    "the", "a", "an", "its", "of", "each", "every", "all", "both", "same", "as", "in", "on", "to", "from", "with", "is",
    "are", "no", "not", "or", "what", "than",
    "的", "第", "个", "個", "每", "所有", "了", "和", "一样",
];

/// Words with which authors talk about slices, and about what happens to slices.
#[rustfmt::skip]
const TOPICS: [&str; 62] = [
    "integer", "character",
    "slice", "array", "element", "item", "value", "length", "len", "capacity", "cap", "index", "address", "pointer",
    "content", "result", "number", "size", "byte", "string", "name", "sum", "list", "copy", "empty", "unchanged",
    "modified", "doubled", "grown", "reallocated", "shared", "sorted",
    "切片", "数组", "陣列", "元素", "值", "长度", "長度", "容量", "下标", "索引", "地址", "位址", "指针", "指標", "内容", "內容", "结果", "結果",
    "大小", "字符串", "字串", "名称", "空", "不变", "不變", "相同", "修改", "翻倍", "扩容", "擴容",
];

/// Words with which authors pass judgement on a line.
const APPROVALS: [&str; 9] = ["ok", "fine", "good", "bad", "works", "valid", "legal", "safe", "todo"];

/// Whether `word` is in `vocabulary`. An English word may be in the plural. Chinese has no spaces, so a Chinese entry
/// may be anywhere inside `word`.
fn is_among(vocabulary: &[&str], word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    vocabulary.iter().any(|known| match known.is_ascii() {
        true => known.eq_ignore_ascii_case(word) || known.len() > 2 && known.eq_ignore_ascii_case(singular),
        false => word.contains(known),
    })
}

pub(super) fn is_topic(word: &str) -> bool {
    is_among(&TOPICS, word)
}

/// Whether `word` is more at home in a sentence about code than in a program's output.
pub(super) fn is_prose_word(word: &str) -> bool {
    [&HEDGES[..], &GRAMMAR, &TOPICS, &APPROVALS].iter().any(|vocabulary| word.len() > 1 && is_among(vocabulary, word))
}

/// Whether Go prints `word` as part of a value that is not a string, as in `<nil>` and `map[a:1]`.
pub(super) fn is_value_word(word: &str) -> bool {
    matches!(word, "nil" | "map")
}

/// The words of the comment that the program did not print, other than `nil` and `map`.
fn unprinted_words<'t>(claimed: &[Item<'t>], actual: &[Item<'_>]) -> Vec<&'t str> {
    words(claimed).filter(|word| !is_value_word(word) && !actual.contains(&Item::Word(word))).collect()
}

/// Whether the comment `text`, whose items are `claimed`, only describes the output `actual` of the statement `code`.
pub(super) fn describes_output(text: &str, claimed: &[Item<'_>], actual: &[Item<'_>], code: &str) -> bool {
    let unprinted = unprinted_words(claimed, actual);
    let agreeing = claimed.iter().zip(actual).filter(|(claimed, actual)| claimed == actual).count();
    // A comment that matches at least half of the output, item by item, is probably a quotation with a mistake.
    let is_near_miss = claimed.len() == actual.len() && 2 * agreeing >= claimed.len();
    // A single letter such as `a` is more likely an element of a slice than an English word.
    let is_one_letter_each = unprinted.iter().all(|word| word.len() == 1) && !text.contains("e.g");
    let has = |vocabulary: &[&str]| !is_one_letter_each && unprinted.iter().any(|word| is_among(vocabulary, word));
    let (names, stated) = (unqualified_names(code), figures(claimed));
    let is_name = |word: &&str| names.contains(word);
    let is_about_code = has(&TOPICS) || !is_one_letter_each && unprinted.iter().any(is_name);
    let repeats_arguments = unprinted.iter().all(is_name) && (stated.is_empty() || code.contains(text));
    let prints_such_words = words(actual)
        .any(|real| !is_value_word(real) && unprinted.iter().any(|word| word.is_ascii() == real.is_ascii()));
    if unprinted.is_empty() {
        false
    } else if has(&HEDGES) && !is_near_miss || repeats_arguments && !prints_such_words {
        true
    } else if prints_such_words {
        has(&GRAMMAR) && is_about_code && !is_near_miss
    } else if stated.is_empty() {
        has(&GRAMMAR) || is_about_code
    } else {
        // `4 elements` is a claim if a number was printed, and a description if a list was.
        has(&GRAMMAR) || !are_alike(&stated, &figures(actual))
    }
}

/// Like [`describes_output`], but needs less evidence. It is used for a quoted comment without a marker, and for a
/// value that is assigned and not printed.
///
/// The comment is a description if it has words in a script (Latin or Chinese) in which the result has none, or if it
/// is unquoted, has several unprinted words, and has another number of items than the result.
pub(super) fn may_describe(claimed: &[Item<'_>], actual: &[Item<'_>], is_quoted: bool) -> bool {
    let unprinted = unprinted_words(claimed, actual);
    // A run of Chinese text counts as one word for every two characters.
    let count: usize =
        unprinted.iter().map(|word| if word.is_ascii() { 1 } else { word.chars().count().div_ceil(2) }).sum();
    let has_script = |word: &str| words(actual).any(|real| real.is_ascii() == word.is_ascii());
    count > 0 && !words(claimed).all(has_script) || count > 1 && claimed.len() != actual.len() && !is_quoted
}
