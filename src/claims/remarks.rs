//! Separates the value that a comment states from a remark after it, as in `// prints 6, since it doubled`.

use super::reading::{Claim, Reader};

/// After a number, these make it a count of something, and no value.
const MEASURE_WORDS: &str = "个個次倍字位号號行种種项項条條步到至和或比是为為表代值的";

impl Claim {
    /// The text, its first line, and the value that it starts with.
    pub(super) fn readings(&self) -> impl Iterator<Item = &str> {
        let first = self.text.lines().next().unwrap_or_default();
        let follows_quote = move |at: usize| first[..at].ends_with('"') && first[at..].starts_with([';', '!']);
        let ends = outside_brackets(first)
            .filter(move |at| *at > 0 && (starts_prose(&first[*at..]) || follows_quote(*at)))
            .take(4);
        let values = ends.filter(|_| self.is_marked() || self.reader == Reader::Audit).map(|end| &first[..end]);
        // `2、` and `2.` number a step.
        let values = values.filter(|value| !value.trim_end().ends_with(['、', '.', '）']));
        [&self.text, first].into_iter().chain(values).filter(|text| !text.trim().is_empty())
    }
}

/// Whether `rest` is a remark that follows a value.
pub(super) fn starts_prose(rest: &str) -> bool {
    let words = rest.trim_start();
    let is_delimited = words.starts_with([',', ';', '，', '；', '(', '（', '—', '。'])
        || ["- ", "// ", "<-"].iter().any(|dash| words.starts_with(dash));
    let is_chinese = words.starts_with(|c: char| c.is_alphabetic() && !c.is_ascii() && !MEASURE_WORDS.contains(c));
    let goes_on = words.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(|c: char| c.is_ascii_digit());
    is_chinese || is_delimited && !goes_on && words.contains(char::is_alphabetic)
}

/// The offsets in `text` that are in no brackets and no quotes.
pub(super) fn outside_brackets(text: &str) -> impl Iterator<Item = usize> {
    let (mut open, mut quote) = (0usize, None);
    text.char_indices().filter_map(move |(at, c)| {
        let is_outside = open == 0 && quote.is_none();
        match (quote, c) {
            (Some(closing), _) => quote = Some(closing).filter(|closing| *closing != c),
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '[' | '{' | '(') => open += 1,
            (None, ']' | '}' | ')') => open = open.saturating_sub(1),
            _ => {}
        }
        is_outside.then_some(at)
    })
}
