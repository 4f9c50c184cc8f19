//! Reads which Go release an output is for from the words above it, such as "before Go 1.18" or "在 Go 1.17 中".

use std::sync::LazyLock;

use regex::Regex;

use crate::runtime::Release;

/// The releases that a text names.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Named {
    None,
    /// One release, or the last of those up to some release.
    Last(Release),
    /// This release and all later ones.
    Since(Release),
    /// The text names several releases, or one that the plugin has no model of.
    Unclear,
}

/// A number such as 1.25 is a release only after "Go" or "version", or before one of a few words.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    let before = r"(?<before>before|prior to|older than|earlier than|until|up to|since|from|after|as of|starting with|<=|>=|<|>|从|從|自)?";
    let after = r"(?<after>\+|(?:and|or) (?:later|newer|above|up|earlier|older|below|before)|onwards?|(?:及|或)?(?:其)?(?:之|以|更)?[前后後上下早新]|起|开始|開始)?";
    let release = r"(?<name>(?:golang|go|version|版本)\s*v?)?(?<release>1\.\d+)(?:\.(?:\d+|x))?\s*(?<suffix>版本|版)?";
    Regex::new(&format!(r"{before}\s*{release}\s*{after}")).expect("the pattern is fixed")
});

/// Reads the last sentence of `paragraph` that names a release. The paragraph must be in lower case.
pub(super) fn read(paragraph: &str) -> Named {
    let plain = paragraph.replace(['`', '*', '_'], "");
    let sentences = plain.split(['。', '；', ';']).flat_map(|part| part.split(". "));
    let mut each =
        sentences.map(|sentence| Vec::from_iter(MENTION.captures_iter(sentence).filter_map(|found| mention(&found))));
    match each.by_ref().filter(|mentions| !mentions.is_empty()).last().as_deref() {
        None => Named::None,
        Some([first, rest @ ..]) if rest.iter().all(|other| other == first) => *first,
        Some(_) => Named::Unclear,
    }
}

fn mention(found: &regex::Captures<'_>) -> Option<Named> {
    let [before, after] = ["before", "after"].map(|group| found.name(group).map_or("", |own| own.as_str()));
    if found.name("name").or(found.name("suffix")).is_none() && after.is_empty() {
        return None;
    }
    let Ok(release) = found["release"].parse::<Release>() else { return Some(Named::Unclear) };
    let previous = Release::all().filter(|other| other.minor() < release.minor()).max();
    let is_up_to = ["earlier", "older", "below", "before", "前", "下", "早"].iter().any(|word| after.ends_with(word));
    Some(match before {
        "before" | "prior to" | "older than" | "earlier than" | "until" | "<" => {
            previous.map_or(Named::Unclear, Named::Last)
        }
        "up to" | "<=" => Named::Last(release),
        _ if matches!(after, "前" | "之前" | "以前") => previous.map_or(Named::Unclear, Named::Last),
        _ if is_up_to || before.is_empty() && after.is_empty() => Named::Last(release),
        _ => Named::Since(release),
    })
}

#[cfg(test)]
mod tests {
    use super::{Named, read};

    #[test]
    fn a_release_is_read_with_the_words_around_it() {
        let [old, new] = ["1.17", "1.18"].map(|name| name.parse().unwrap());
        for (text, named) in [
            ("output (before go 1.18):", Named::Last(old)),
            ("with `go1.17.5` it prints", Named::Last(old)),
            ("go 1.17 and earlier", Named::Last(old)),
            ("在 go 1.17 中，输出：", Named::Last(old)),
            ("1.18 之前的输出", Named::Last(old)),
            ("go 1.17 版本及以前", Named::Last(old)),
            ("output (go 1.18 and later):", Named::Since(new)),
            ("that was go 1.17. since go 1.18 it prints", Named::Since(new)),
            ("从 go 1.18 开始", Named::Since(new)),
            ("go 1.18+", Named::Since(new)),
            ("it grows by 1.25 and prints", Named::None),
            ("go 1.17 differs from go 1.18", Named::Unclear),
            ("in go 1.4", Named::Unclear),
        ] {
            assert_eq!(read(text), named, "{text}");
        }
    }
}
