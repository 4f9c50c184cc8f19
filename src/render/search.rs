//! The script that tells a reader that mdBook's search does not find Chinese words. It is too small a matter to give a
//! page its first script, so it is added to the scripts that a page has anyway.

use serde_json::json;

use super::minified;
use crate::language::{Language, say};

/// The script, after its texts in the book's language.
pub(super) fn script(language: Language) -> String {
    let words = json!({
        "noChinese": say!(language, search.no_chinese),
        "wholeBook": say!(language, search.whole_book),
        "eachChapter": say!(language, search.each_chapter),
    });
    format!("self.slicegrowSearchWords={words};{}", minified!("search.js"))
}
