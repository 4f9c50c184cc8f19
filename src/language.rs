//! The human languages in which views write their labels, captions and sentences.
//!
//! Each language is one file in `locales/`. The build script turns those files into the code that is included here: the enum
//! `Language`, the list `TAGS`, and a struct for each message. Use a message through [`say!`].

use std::fmt::{Display, Write};

include!(concat!(env!("OUT_DIR"), "/locales.rs"));

/// Gives a message from `locales/` as a `String` in the given language. The message is named by its section and key, and
/// is followed by a value for each of its placeholders. A missing or unknown placeholder does not compile.
///
/// Write `say!(language, classes.whole_pages, page = PAGE_BYTES)`, or just `say!(language, memory.was, old)` if a variable
/// has the placeholder's name.
macro_rules! say {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($language:expr, $section:ident . $message:ident $(, $name:ident $(= $value:expr)?)*) => {
        $crate::language::fill(
            $crate::language::$section::$message {
                $($name: &say!(@value $name $($value)?) as &dyn std::fmt::Display),*
            }
            .with_values(),
            $language,
        )
    };
}

pub(crate) use say;

/// One message of `locales/`, in every language.
#[derive(Debug)]
pub(crate) struct Translations {
    /// The text for each [`Language`]. A placeholder is a NUL character and a letter: `a` stands for the first value.
    texts: [&'static str; LANGUAGES],
    /// The section of the locale files that has the message, such as `hint`.
    pub(crate) section: &'static str,
}

impl Translations {
    /// The text in `language`, with `values` in place of its placeholders.
    pub(crate) fn say(&self, language: Language, values: &[&dyn Display]) -> String {
        let template = self.texts[language as usize];
        // Most values are short numbers, and the room for them saves the string from growing.
        let (mut pieces, mut text) = (template.split('\0'), String::with_capacity(template.len() + 8 * values.len()));
        text.extend(pieces.next());
        for piece in pieces {
            let (letter, rest) = piece.split_at(1);
            write!(text, "{}", values[usize::from(letter.as_bytes()[0] - b'a')]).expect("a string takes any text");
            text.push_str(rest);
        }
        text
    }
}

/// What [`say!`] expands to.
#[inline(always)]
pub(crate) fn fill<const N: usize>(message: (&Translations, [&dyn Display; N]), language: Language) -> String {
    message.0.say(language, &message.1)
}

impl Language {
    /// The language for a tag such as the one in `book.language`. If no file in `locales/` lists the tag, its last part is
    /// dropped until one does, so `zh-Hans-HK` is read as `zh-Hans`. An unknown tag gives English.
    pub(crate) fn from_tag(tag: &str) -> Self {
        let normalized = tag.trim().replace(['_', '.', '@'], "-");
        let mut tag = normalized.as_str();
        loop {
            if let Some((_, language)) = TAGS.iter().find(|(listed, _)| listed.eq_ignore_ascii_case(tag)) {
                return *language;
            }
            let Some((shorter, _)) = tag.rsplit_once('-') else { return Self::default() };
            tag = shorter;
        }
    }

    /// A tag that [`Self::from_tag`] reads as this language.
    pub(crate) fn tag(self) -> &'static str {
        let (tag, _) = TAGS.iter().find(|(_, language)| *language == self).expect("each language has a tag");
        tag
    }

    /// A number of bytes with its unit, such as "1 byte" or "8 bytes".
    pub(crate) fn bytes(self, count: u64) -> String {
        if count == 1 { say!(self, count.one_byte) } else { say!(self, count.bytes, count) }
    }

    /// A number of elements with its unit, such as "1 element" or "8 elements".
    pub(crate) fn elements(self, count: u64) -> String {
        if count == 1 { say!(self, count.one_element) } else { say!(self, count.elements, count) }
    }
}
