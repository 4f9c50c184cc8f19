//! The human languages in which views write their labels, captions and sentences.
//!
//! Each language is one file in `locales/`. The build script turns those files into the code that is included here: the enum
//! `Language`, the list `TAGS`, and a struct for each message. Use a message through [`say!`].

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
        $crate::language::$section::$message { $($name: &say!(@value $name $($value)?)),* }.say($language)
    };
}

pub(crate) use say;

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
