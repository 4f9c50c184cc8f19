//! The languages of labels and captions. Each is one file in `locales/`, which `build/` turns into code.

include!(concat!(env!("OUT_DIR"), "/locales.rs"));

/// A message of the catalogue, with a value for each of its placeholders: `say!(language, memory.was, old)`, or
/// `say!(language, classes.whole_pages, page = PAGE_BYTES)`.
macro_rules! say {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($language:expr, $section:ident . $message:ident $(, $name:ident $(= $value:expr)?)*) => {
        $crate::language::$section::$message { $($name: &say!(@value $name $($value)?)),* }.say($language)
    };
}

pub(crate) use say;

impl Language {
    /// From `book.language`. The tag loses its last part until a catalogue lists it, so `zh-Hans-HK` is `zh-Hans`.
    pub(crate) fn from_tag(tag: &str) -> Self {
        let tag = tag.trim().replace(['_', '.', '@'], "-");
        let mut shortened = std::iter::successors(Some(&*tag), |tag| Some(tag.rsplit_once('-')?.0));
        let listed = shortened.find_map(|tag| TAGS.iter().find(|listed| listed.0.eq_ignore_ascii_case(tag)));
        listed.map_or(Self::default(), |listed| listed.1)
    }

    pub(crate) fn tag(self) -> &'static str {
        TAGS.iter().find(|listed| listed.1 == self).expect("each language has a tag").0
    }

    pub(crate) fn bytes(self, count: u64) -> String {
        if count == 1 { say!(self, count.one_byte) } else { say!(self, count.bytes, count) }
    }

    pub(crate) fn elements(self, count: u64) -> String {
        if count == 1 { say!(self, count.one_element) } else { say!(self, count.elements, count) }
    }
}
