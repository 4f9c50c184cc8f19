//! Parses a fence's info string, which holds tags and `key=value` settings, as in `go,slicegrow,continue show=table`.

use super::{BlockKind, Entry, Placed};
use crate::diagnostic::{Result, Span, closest, invalid};
use crate::punctuation::{ascii_twin, to_ascii};

const TAGS: [&str; 10] =
    ["slicegrow", "go", "golang", "toml", "text", "output", "continue", "should_panic", "should_fail", "compile_fail"];

/// The languages that authors give to a block of output. Such a block keeps its language when it gets the tag `output`.
pub(crate) const OUTPUT_LANGUAGES: [&str; 15] = [
    "text",
    "txt",
    "plain",
    "plaintext",
    "none",
    "output",
    "out",
    "log",
    "console",
    "shell",
    "shell-session",
    "sh",
    "bash",
    "zsh",
    "go",
];

/// The tags that change how a Go block runs. Each field is the span of the tag, or `None` if the block lacks it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tags {
    pub(crate) continues: Option<Span>,
    pub(crate) should_panic: Option<Span>,
    pub(crate) should_fail: Option<Span>,
    pub(crate) compile_fail: Option<Span>,
}

impl Tags {
    pub(crate) fn placed(self, place: impl Fn(Span) -> Span) -> Self {
        let [continues, should_panic, should_fail, compile_fail] =
            [self.continues, self.should_panic, self.should_fail, self.compile_fail].map(|tag| tag.map(&place));
        Self { continues, should_panic, should_fail, compile_fail }
    }

    /// Whether the block is meant to panic, to fail a test or not to compile. A later `continue` then skips it, and goes on from the
    /// block before it.
    pub(crate) fn is_side_branch(self) -> bool {
        self.should_panic.or(self.should_fail).or(self.compile_fail).is_some()
    }
}

pub(crate) struct Info {
    pub(crate) kind: BlockKind,
    pub(crate) tags: Tags,
    pub(crate) entries: Vec<Entry>,
}

fn is_separator(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

/// Whether `slicegrow` is one of the tags. Full-width commas count as separators here, so that such a block gets an
/// error and is not ignored.
pub(crate) fn mentions_slicegrow(info: &str) -> bool {
    let mut rest = info;
    while let Some(start) = rest.find(|c| !is_separator(ascii_twin(c).unwrap_or(c))) {
        let mut words = Words { text: rest, at: start };
        if words.entry().is_ok_and(|entry| entry.is_none())
            && words.take_until(|c| is_separator(ascii_twin(c).unwrap_or(c))).value.eq_ignore_ascii_case("slicegrow")
        {
            return true;
        }
        rest = &rest[words.at..];
    }
    false
}

impl Info {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        Self::read(text).map_err(|error| match to_ascii(text) {
            ascii if ascii == text => error,
            ascii => invalid(error.span, "the tags and settings need ASCII punctuation")
                .author_hint(format!("write: {ascii}")),
        })
    }

    fn read(text: &str) -> Result<Self> {
        let mut info = Self { kind: BlockKind::Settings, tags: Tags::default(), entries: Vec::new() };
        let mut words = Words::of(text);
        while words.skip(is_separator) {
            if let Some(entry) = words.entry()? {
                info.entries.push(entry);
                continue;
            }
            let tag = words.take_until(is_separator);
            match &*tag.value.to_lowercase() {
                "slicegrow" | "toml" | "text" => {}
                "output" => info.kind = BlockKind::Output,
                "go" | "golang" if info.kind == BlockKind::Output => {}
                "go" | "golang" => info.kind = BlockKind::Go,
                "continue" => info.tags.continues = Some(tag.span),
                "should_panic" => info.tags.should_panic = Some(tag.span),
                "should_fail" => info.tags.should_fail = Some(tag.span),
                "compile_fail" => info.tags.compile_fail = Some(tag.span),
                language if OUTPUT_LANGUAGES.contains(&language) && words.rest().contains("output") => {}
                unknown => {
                    return Err(
                        invalid(tag.span, format!("unknown tag `{}`", tag.value)).author_hint(tag_hint(unknown, &info))
                    );
                }
            }
        }
        let Tags { continues, should_panic, should_fail, compile_fail } = info.tags;
        if let Some(tag) = continues
            .or(compile_fail)
            .or(should_fail)
            .or(should_panic.filter(|_| info.kind == BlockKind::Output))
            .filter(|_| info.kind != BlockKind::Go)
        {
            let error = invalid(tag, format!("`{}` is for Go blocks", &text[tag.range()]));
            return Err(if info.kind == BlockKind::Settings { error.author_hint("add the tag go") } else { error });
        }
        match (compile_fail, should_panic, should_fail) {
            (Some(tag), Some(_), _) => Err(invalid(tag, "code that does not compile can't panic")),
            (Some(tag), _, Some(_)) => Err(invalid(tag, "code that does not compile can't fail a test")),
            _ => Ok(info),
        }
    }
}

fn tag_hint(unknown: &str, info: &Info) -> String {
    match (closest(unknown, TAGS), super::keys::meant_key(unknown.split(':').next().unwrap_or_default())) {
        (Some(tag), _) => format!("did you mean `{tag}`?"),
        (_, Some("fold")) => "write: fold=true".to_owned(),
        (_, Some(key)) => format!("a setting is written {key}=VALUE"),
        _ if info.entries.is_empty() => {
            "the tags are slicegrow, go, continue, should_panic, should_fail, compile_fail and output; settings are written key=value".to_owned()
        }
        _ => "put a value with spaces in double quotes".to_owned(),
    }
}

/// Reads the settings at the start of a value in prose, as in `go=1.17 cap(s)`. Returns them with the offset at which
/// the expression starts.
pub(crate) fn leading_settings(text: &str) -> Result<(Vec<Entry>, usize)> {
    let (mut words, mut entries) = (Words::of(text), Vec::new());
    while words.skip(char::is_whitespace)
        && let Some(entry) = words.entry()?
    {
        entries.push(entry);
    }
    Ok((entries, words.at))
}

/// A cursor over the tags and settings of an info string.
pub(super) struct Words<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Words<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past the characters for which `skipped` is true, and returns whether any text is left.
    pub(super) fn skip(&mut self, skipped: impl Fn(char) -> bool) -> bool {
        self.take_until(|c| !skipped(c));
        self.at < self.text.len()
    }

    pub(super) fn take_until(&mut self, ends: impl Fn(char) -> bool) -> Placed<&'a str> {
        let value = &self.rest()[..self.rest().find(ends).unwrap_or(self.rest().len())];
        self.at += value.len();
        Placed { value, span: Span::new(self.at - value.len(), self.at) }
    }

    /// If the next text is `key=`, moves past it and returns the key.
    fn key(&mut self) -> Option<Placed<&'a str>> {
        let start = self.at;
        let key = self.take_until(|c| !c.is_alphanumeric() && !"_-".contains(c));
        self.skip(char::is_whitespace);
        let is_key = !key.value.is_empty() && self.rest().starts_with('=') && !self.rest().starts_with("==");
        self.at = if is_key { self.at + 1 } else { start };
        is_key.then_some(key)
    }

    /// If the next text is a `key=value` setting, moves past it and returns it.
    pub(super) fn entry(&mut self) -> Result<Option<Entry>> {
        let Some(key) = self.key() else { return Ok(None) };
        self.skip(char::is_whitespace);
        let (start, mut pieces) = (self.at, Vec::new());
        loop {
            pieces.push(self.value()?);
            // After a comma, the value goes on as a list, unless the next word is a tag or another setting.
            let mut ahead = Words { at: self.at + 1, ..*self };
            let continues =
                self.rest().starts_with(',') && ahead.skip(char::is_whitespace) && Words { ..ahead }.key().is_none();
            let next = Some(ahead.at)
                .filter(|_| continues)
                .map(|at| Words { at, ..ahead }.take_until(is_separator).value.to_lowercase());
            // `output` is both a tag and a view. After `show=` it is the view.
            if next.is_none_or(|next| TAGS.contains(&&*next) && (next != "output" || key.value != "show")) {
                break;
            }
            self.at = ahead.at;
        }
        let span = Span::new(start, self.at);
        let item = match pieces[..] {
            [ref only] => only.clone(),
            _ => Placed { value: pieces.iter().map(|piece| &*piece.value).collect::<Vec<_>>().join(","), span },
        };
        Ok(Some(Entry { key: key.value.to_owned(), key_span: key.span, items: vec![item], span, is_toml: false }))
    }

    /// Reads one item of a value. It is either a word, or text in quotes, where a backslash escapes the quote.
    fn value(&mut self) -> Result<Placed<String>> {
        let Some(quote) = self.rest().chars().next().filter(|c| matches!(c, '"' | '\'')) else {
            let bare = self.take_until(is_separator);
            if bare.value.starts_with(['“', '‘', '「']) {
                return Err(invalid(bare.span, "this quote is not ASCII"));
            }
            return Ok(Placed { value: bare.value.to_owned(), span: bare.span });
        };
        let (open, mut value) = (self.at, String::new());
        let mut chars = self.rest().char_indices().skip(1).peekable();
        while let Some((at, c)) = chars.next() {
            if c == quote {
                self.at = open + at + 1;
                return Ok(Placed { value, span: Span::new(open + 1, open + at) });
            }
            value.push(
                chars.next_if(|next| c == '\\' && (next.1 == quote || next.1 == '\\')).map_or(c, |escaped| escaped.1),
            );
        }
        self.at = self.text.len();
        Err(invalid(Span::new(open, self.at), "this quote is not closed"))
    }
}
