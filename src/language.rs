//! The languages of labels and captions. Each phrase stands where it is used, in both.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Language {
    English,
    SimplifiedChinese,
}

impl Language {
    /// From `book.language`, such as `en` or `zh-CN`.
    pub(crate) fn from_tag(tag: &str) -> Self {
        let primary = tag.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
        if matches!(&*primary, "zh" | "cn") { Self::SimplifiedChinese } else { Self::English }
    }
}

/// Formats the English or the Chinese phrase.
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal) => {
        match $language {
            $crate::language::Language::English => format!($english),
            $crate::language::Language::SimplifiedChinese => format!($chinese),
        }
    };
}

pub(crate) use say;

impl Language {
    pub(crate) fn bytes(self, count: u64) -> String {
        if count == 1 { say!(self, "1 byte", "1 字节") } else { say!(self, "{count} bytes", "{count} 字节") }
    }

    pub(crate) fn elements(self, count: u64) -> String {
        if count == 1 {
            say!(self, "1 element", "1 个元素")
        } else {
            say!(self, "{count} elements", "{count} 个元素")
        }
    }
}
