//! Recognises an info string that was meant to have the tag `slicegrow`, but misspells it or uses another tool's
//! syntax.
//!
//! Examples are `go,slicegorw` and `{.go .slicegrow}`. Such a block would go unchecked, so it is an error whose hint
//! gives the right line.

use super::info::Words;
use crate::punctuation::ascii_twin;

const NAME: &str = "slicegrow";
/// A word that starts like this, such as `slicegrow_2`, is some other name and not a misspelling.
const LONGER_NAME: &str = "slicegrow_";
/// The words that an author may join to the name with punctuation, as in `go-slicegrow`.
const NEIGHBOURS: [&str; 10] =
    ["go", "golang", "toml", "mdbook", "language", "should", "panic", "continue", "compile", "fail"];

/// Whether `word` differs from `slicegrow` by at most two edits, such as a missing or a swapped letter.
pub(crate) fn resembles_name(word: &str) -> bool {
    word.len().abs_diff(NAME.len()) <= 2
        && !word.starts_with(LONGER_NAME)
        && strsim::damerau_levenshtein(&word.to_lowercase(), NAME) <= 2
}

/// An info string as its author most likely meant it.
pub(crate) struct Meant {
    pub(crate) info: String,
    /// Whether the typed text had words that are neither tags nor settings. It may then be a sentence and not an info
    /// string.
    pub(crate) has_other_words: bool,
}

fn is_separator(c: char) -> bool {
    let c = ascii_twin(c).unwrap_or(c);
    c.is_whitespace() || ",;:{}()[]|".contains(c)
}

/// Corrects an info string. Returns `None` unless the text starts with one of our tags, and has the word `slicegrow` or
/// a misspelling of it.
pub(crate) fn meant_info(text: &str) -> Option<Meant> {
    let (mut tags, mut settings) = (Vec::new(), String::new());
    let mut words = Words::of(text);
    while words.skip(is_separator) {
        let rest = words.rest();
        if words.entry().is_ok_and(|entry| entry.is_none()) {
            tags.push(words.take_until(is_separator).value);
            continue;
        }
        let mut setting = &rest[..rest.len() - words.rest().len()];
        // The name may be written as a setting, as in `slicegrow=true`.
        if let Some((key, _)) = setting.split_once('=').filter(|parts| resembles_name(parts.0)) {
            tags.push(key);
            continue;
        }
        if setting.matches('}').count() > setting.matches('{').count() {
            setting = setting.trim_end_matches('}');
        }
        // In `go=1.22,slicegorw` the misspelt tag was read as a second item of the setting's value, so it is split off
        // again.
        if let Some((before, tag)) = setting.rsplit_once(',').filter(|parts| parts.1.chars().all(char::is_alphabetic))
            && resembles_name(tag)
        {
            tags.push(tag);
            setting = before;
        }
        settings.extend([" ", setting]);
    }
    // An empty part stands for a word that is neither a tag nor our name.
    let parts: Vec<_> = tags.into_iter().flat_map(|word| parts(word).unwrap_or(vec![String::new()])).collect();
    let is_tag = |part: &String| NEIGHBOURS.contains(&&**part);
    // The name may be split into two parts, as in `slice-grow`.
    let name = [1, 2].into_iter().find_map(|len| {
        let start =
            parts.windows(len).position(|pieces| !pieces.iter().any(is_tag) && resembles_name(&pieces.concat()))?;
        Some(start..start + len)
    })?;
    let has = |tag: &str| parts.iter().any(|part| part == tag);
    (name.start == 0 || is_tag(&parts[0])).then(|| {
        let go = if has("go") || has("golang") { "go," } else { "" };
        let failing = if has("should") && !has("compile") { ",should_fail" } else { ",compile_fail" };
        let others = [("continue", ",continue"), ("panic", ",should_panic"), ("fail", failing)];
        let others: String = others.into_iter().filter(|tag| has(tag.0)).map(|tag| tag.1).collect();
        let info = format!("{go}{NAME}{others}{settings}");
        Meant { info, has_other_words: parts.iter().filter(|part| !is_tag(part)).count() > name.len() }
    })
}

/// Splits a word at its punctuation, and puts the parts in lower case. Returns `None` for a word that resembles the
/// name but means something else, such as `slicegrow-notes`, `slicegrow.go` or `slices.Grow`.
fn parts(word: &str) -> Option<Vec<String>> {
    let word = word.chars().map(|c| ascii_twin(c).unwrap_or(c)).collect::<String>().to_lowercase();
    let parts = word.replace("goslice", "go-slice");
    let parts: Vec<_> =
        parts.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).map(str::to_owned).collect();
    let is_file = word.ends_with(".go") && parts.len() > 1;
    let own = parts.iter().filter(|part| !NEIGHBOURS.contains(&&***part));
    let is_longer =
        word.contains(LONGER_NAME) || own.clone().count() > 1 && own.clone().any(|part| resembles_name(part));
    (!is_file && !is_longer && word != "slices.grow").then_some(parts)
}
