//! Tells words that describe the output, as in `// Output: the new length`, from words that claim to be it.
//!
//! A marker with a colon makes a claim of whatever follows, so it takes evidence to read that as a description. The
//! evidence is in the words that the program did not print: words of grammar, words about slices, and the code's names.

use super::shapes::{Item, are_alike, figures, words};
use crate::go::unqualified_names;

/// Words that say that the output is not given exactly.
#[rustfmt::skip]
const HEDGES: [&str; 36] = [
    "varies", "vary", "depends", "depending", "random", "unspecified", "something", "nothing", "may", "might", "maybe",
    "probably", "above", "below", "times", "lines", "e", "etc",
    "取决", "取決", "可能", "随机", "隨機", "类似", "類似", "不确定", "不確定", "不固定", "同上", "如下", "因机器", "例如", "次", "无输出", "無輸出", "空行",
];

/// Words that a sentence has, and a printed value seldom.
#[rustfmt::skip]
const GRAMMAR: [&str; 32] = [
    "the", "a", "an", "its", "of", "each", "every", "all", "both", "same", "as", "in", "on", "to", "from", "with", "is",
    "are", "no", "not", "or", "what", "than",
    "的", "第", "个", "個", "每", "所有", "了", "和", "一样",
];

/// Words for what programs about slices print, and for what happens to it.
#[rustfmt::skip]
const TOPICS: [&str; 60] = [
    "slice", "array", "element", "item", "value", "length", "len", "capacity", "cap", "index", "address", "pointer",
    "content", "result", "number", "size", "byte", "string", "name", "sum", "list", "copy", "empty", "unchanged",
    "modified", "doubled", "grown", "reallocated", "shared", "sorted",
    "切片", "数组", "陣列", "元素", "值", "长度", "長度", "容量", "下标", "索引", "地址", "位址", "指针", "指標", "内容", "內容", "结果", "結果",
    "大小", "字符串", "字串", "名称", "空", "不变", "不變", "相同", "修改", "翻倍", "扩容", "擴容",
];

/// Chinese has no spaces, so a word of it may be anywhere in `word`. An English one may be in the plural.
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

/// Whether the word is part of how Go prints a value that is no string.
pub(super) fn is_value_word(word: &str) -> bool {
    matches!(word, "nil" | "map")
}

/// The words of the claim that were not printed, and are no values.
fn foreign_words<'t>(claimed: &[Item<'t>], actual: &[Item<'_>]) -> Vec<&'t str> {
    words(claimed).filter(|word| !is_value_word(word) && !actual.contains(&Item::Word(word))).collect()
}

/// Whether `text`, whose items are `claimed`, describes what the statement `code` printed.
pub(super) fn describes_output(text: &str, claimed: &[Item<'_>], actual: &[Item<'_>], code: &str) -> bool {
    let foreign = foreign_words(claimed, actual);
    let agreeing = claimed.iter().zip(actual).filter(|(claimed, actual)| claimed == actual).count();
    let is_near_miss = claimed.len() == actual.len() && 2 * agreeing >= claimed.len();
    // One letter, such as `a`, is more likely an element than a word.
    let is_one_letter_each = foreign.iter().all(|word| word.len() == 1) && !text.contains("e.g");
    let has = |vocabulary: &[&str]| !is_one_letter_each && foreign.iter().any(|word| is_among(vocabulary, word));
    let (names, stated) = (unqualified_names(code), figures(claimed));
    let is_name = |word: &&str| names.contains(word);
    let is_about_code = has(&TOPICS) || !is_one_letter_each && foreign.iter().any(is_name);
    let repeats_arguments = foreign.iter().all(is_name) && (stated.is_empty() || code.contains(text));
    let prints_such_words =
        words(actual).any(|real| !is_value_word(real) && foreign.iter().any(|word| word.is_ascii() == real.is_ascii()));
    if foreign.is_empty() {
        false
    } else if has(&HEDGES) && !is_near_miss || repeats_arguments && !prints_such_words {
        true
    } else if prints_such_words {
        has(&GRAMMAR) && is_about_code && !is_near_miss
    } else if stated.is_empty() {
        has(&GRAMMAR) || is_about_code
    } else {
        // `4 elements` is a claim beside a number, and describes a list.
        has(&GRAMMAR) || !are_alike(&stated, &figures(actual))
    }
}

/// The same question where less evidence will do: for a comment in quotes with no marker, and for a value that is assigned
/// and not printed. Here words describe whatever has no words in their script, or has another number of them.
pub(super) fn may_describe(claimed: &[Item<'_>], actual: &[Item<'_>], is_quoted: bool) -> bool {
    let foreign = foreign_words(claimed, actual);
    // A word of Chinese has about two characters.
    let count: usize =
        foreign.iter().map(|word| if word.is_ascii() { 1 } else { word.chars().count().div_ceil(2) }).sum();
    let has_script = |word: &str| words(actual).any(|real| real.is_ascii() == word.is_ascii());
    count > 0 && !words(claimed).all(has_script) || count > 1 && claimed.len() != actual.len() && !is_quoted
}
