//! Reads the settings for a whole book from `book.toml`. Most are in the table `[preprocessor.slicegrow]`.

use std::path::PathBuf;

use toml::de::{DeTable, DeValue};

use super::{BlockKind, Entry, Settings, keys, releases, toml_text};
use crate::diagnostic::{Result, Span, fail_on, invalid};
use crate::go::element::{self, NamedType};
use crate::go::parse_type;
use crate::language::Language;
use crate::runtime::{Arch, Release, Target};

const KEYS: [&str; 6] = ["go", "arch", "show", "on-error", "types", "playground"];
/// The keys that mdBook itself reads from a preprocessor's table.
const HOST_KEYS: [&str; 6] = ["command", "before", "after", "renderer", "renderers", "optional"];
/// The names that the author can't give to a type under `types`. The Go program that is generated for a settings block
/// uses them for other things.
const RESERVED: &str = "s v before more report build kept main init fmt unsafe _ append make len cap int int64 new";

/// What happens when a block has an error: the build fails, or the page shows the error in place of the block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum OnError {
    Fail,
    Show,
}

#[derive(Debug, Clone)]
pub(crate) struct BookConfig {
    pub(crate) go: Vec<Release>,
    pub(crate) arch: Vec<Arch>,
    /// The value of `show` for a Go block that has none, as it would stand in the block's info string.
    pub(crate) show: Option<String>,
    pub(crate) on_error: OnError,
    pub(crate) types: Vec<NamedType>,
    pub(crate) language: Language,
    /// The prefix of a hidden line in Go code, if `[output.html.code.hidelines]` sets one.
    pub(crate) hidelines: Option<String>,
    /// The folder of the chapters, relative to the book's root.
    pub(crate) src: PathBuf,
    /// The span of the value `true` in `playground = true`. It is `None` if the playground is off.
    pub(crate) playground: Option<Span>,
    /// Whether the blocks hold a reader's edits in the playground. The author's claims and tags are then not checked.
    pub(crate) is_readers: bool,
    /// Whether the HTML is for another site generator than mdBook, as that of `render --html` is.
    pub(crate) is_for_other_site: bool,
}

impl Default for BookConfig {
    fn default() -> Self {
        Self {
            go: vec![Release::NEWEST],
            arch: vec![Arch::Amd64],
            show: None,
            on_error: OnError::Fail,
            types: Vec::new(),
            language: Language::default(),
            hidelines: None,
            src: "src".into(),
            playground: None,
            is_readers: false,
            is_for_other_site: false,
        }
    }
}

fn value_at<'a>(root: &'a DeTable<'a>, [table, key]: [&str; 2]) -> Option<&'a DeValue<'a>> {
    Some(root.get(table)?.get_ref().get(key)?.get_ref())
}

impl BookConfig {
    /// Whether claims and tags are checked, as they are for an author and not for a reader. The browser's engine lacks the
    /// feature `host`, and asking for that here keeps the code for the checks out of it, and its file under 1 MB.
    pub(crate) fn checks_claims(&self) -> bool {
        cfg!(feature = "host") && !self.is_readers
    }

    /// Reads the text of a `book.toml`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let root = toml_text::parse(text, |key| key)?;
        let mut config = Self::default();
        if let Some(language) = value_at(&root, ["book", "language"]).and_then(DeValue::as_str) {
            config.language = Language::from_tag(language);
        }
        if let Some(src) = value_at(&root, ["book", "src"]).and_then(DeValue::as_str) {
            config.src = src.into();
        }
        let prefix = value_at(&root, ["output", "html"]).and_then(|html| {
            ["code", "hidelines", "go"].iter().try_fold(html, |table, key| Some(table.get(*key)?.get_ref()))
        });
        config.hidelines = prefix.and_then(DeValue::as_str).map(str::to_owned);
        let mut errors = Vec::new();
        for (key, value) in
            value_at(&root, ["preprocessor", "slicegrow"]).and_then(DeValue::as_table).into_iter().flatten()
        {
            let read = match (&**key.get_ref(), value.get_ref()) {
                (key, _) if HOST_KEYS.contains(&key) => Ok(()),
                ("types", DeValue::Table(types)) => config.set_types(types, text),
                _ => toml_text::entry(key, value, text)
                    .and_then(|entry| config.set(&entry).map_err(|error| entry.with_ascii_hint(error))),
            };
            errors.extend(read.err());
        }
        fail_on(errors).map(|()| config)
    }

    fn set(&mut self, entry: &Entry) -> Result<()> {
        match &*entry.key {
            "go" => self.go = releases::read(entry)?,
            "arch" => self.arch = keys::architectures(entry)?,
            "show" => {
                Settings::new(BlockKind::Go, std::slice::from_ref(entry), self, entry.span)?;
                self.show = Some(Vec::from_iter(entry.items.iter().map(|item| &*item.value)).join(","));
            }
            "on-error" => {
                self.on_error =
                    entry.choice(&[("fail", OnError::Fail), ("show", OnError::Show)], &[("warn", "show")])?
            }
            "playground" => self.playground = entry.truth()?.then_some(entry.span),
            "types" => return Err(invalid(entry.span, "`types` is a table of names and Go types")),
            _ => return Err(keys::unknown_key(entry, &KEYS)),
        }
        Ok(())
    }

    fn set_types(&mut self, types: &DeTable<'_>, text: &str) -> Result<()> {
        let entries =
            types.iter().map(|(key, value)| toml_text::entry(key, value, text)).collect::<Result<Vec<_>>>()?;
        for entry in &entries {
            let is_name = parse_type(&entry.key).is_ok_and(|ty| ty.ident().is_some_and(|name| *name.name == entry.key));
            if !is_name || RESERVED.split(' ').any(|word| word == entry.key) {
                return Err(invalid(entry.key_span, format!("`{}` can't name a type", entry.key))
                    .author_hint("choose a name such as User"));
            }
            let definition = entry.only()?.to_owned();
            parse_type(&definition)
                .map_err(|error| entry.with_ascii_hint(error.placed(|inner| entry.items[0].locate(inner))))?;
            self.types.push(NamedType { name: entry.key.clone(), definition });
        }
        let Ok(target) = Target::new(Release::NEWEST, Arch::Amd64) else { return Ok(()) };
        let check = |entry: &Entry| {
            element::resolve(&entry.key, &self.types, target).err().map(|error| error.placed(|_| entry.span))
        };
        fail_on(entries.iter().filter_map(check).collect())
    }
}
