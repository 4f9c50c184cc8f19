//! The styles, data, script and wrapping elements that the build adds to a page for the playground.

use std::collections::BTreeSet;

use serde_json::json;

use super::controls;
use super::protocol::{Book, Kind, Written};
use crate::block::{Member, Plan};
use crate::language::Language;
use crate::render::minified;
use crate::runtime::Release;
use crate::settings::{BlockKind, BookConfig, Entry, Playground};

/// Tells a page where to load the engine from.
#[derive(Clone, Copy)]
pub(crate) struct Deployment<'a> {
    /// The name of the engine's file, which is in the top folder of the site.
    pub(crate) file: &'a str,
    /// How many folders deep the page is, counted from the top folder of the site.
    pub(crate) depth: usize,
    /// The path of the chapter's source file, under which the reader's browser saves their edits.
    pub(crate) chapter: &'a str,
}

/// The playground's part of one page.
pub(crate) struct Playable {
    /// The indexes of the blocks and values that follow a reader's changes.
    live: BTreeSet<usize>,
    /// The indexes of the blocks that have `playground=full`.
    full: BTreeSet<usize>,
    /// The styles, data and script, which go before the first live block.
    assets: String,
}

impl Playable {
    /// `asides` has the [aside](crate::views::Page::part) of each of the chapter's blocks.
    pub(crate) fn of(plan: &Plan<'_>, asides: &[Option<usize>], book: &BookConfig, engine: Deployment<'_>) -> Self {
        let members = plan.members();
        let is_open = |member: &&Member<'_>| {
            member.settings.playground != Playground::Off && !member.settings.show.value.is_empty()
        };
        let roots: BTreeSet<_> = members
            .iter()
            .filter(is_open)
            .filter(|member| member.kind != BlockKind::Value)
            .map(|member| member.root)
            .collect();
        // The source of a block with `playground=false` may hold the answer to a quiz. So it goes into the page only if
        // a live block of the same program needs it.
        let needed = || members.iter().filter(|member| roots.contains(&member.root));
        let full: BTreeSet<_> = needed()
            .filter(|member| member.settings.playground == Playground::Full)
            .map(|member| member.index)
            .collect();
        let data = json!({
            "engine": engine.file,
            "root": "../".repeat(engine.depth),
            "chapter": engine.chapter,
            "book": describe(book),
            "blocks": needed().map(|member| written(member, asides[member.index], book.language)).collect::<Vec<_>>(),
            "controls": controls::all(book.language),
            "words": controls::words(book.language),
            "examples": controls::examples(book.language, !full.is_empty()),
        });
        // In the JSON, `<` could end the script element and `{{` could look like another preprocessor's markup. Both
        // can occur only inside strings, so they are written as escapes.
        let data = data.to_string().replace('<', "\\u003c").replace("{{", "{\\u007b");
        let (style, script) = (minified!("playground.css"), minified!("playground.js"));
        let assets = format!(
            "<style>{style}</style>\n\n<script type=\"application/json\" class=\"sg-data\">{data}</script>\n\n<script>{script}</script>\n\n"
        );
        Self { live: needed().filter(is_open).map(|member| member.index).collect(), full, assets }
    }

    /// Whether the block with this index follows a reader's changes.
    pub(crate) fn has(&self, index: usize) -> bool {
        self.live.contains(&index)
    }

    /// The playground's styles, data and script as Markdown blocks. A page needs them once, so later calls give nothing.
    pub(crate) fn take_assets(&mut self) -> String {
        std::mem::take(&mut self.assets)
    }

    /// Wraps a block's results in the element by which the page's script finds them. `blocks` must be Markdown that
    /// ends in a line break.
    pub(crate) fn around(&self, index: usize, blocks: &str) -> String {
        let class = if self.full.contains(&index) { "sg-play sg-full" } else { "sg-play" };
        format!("<div class=\"{class}\" data-block=\"{index}\">\n\n{blocks}\n</div>\n")
    }

    /// The start and end tags by which the page's script finds a value in prose.
    pub(crate) fn value_tags(index: usize, element: &str) -> [String; 2] {
        [format!("<{element} class=\"sg-value\" data-block=\"{index}\">"), format!("</{element}>")]
    }
}

pub(super) fn describe(book: &BookConfig) -> Book {
    Book {
        go: book.go.iter().map(Release::to_string).collect(),
        arch: book.arch.iter().map(|arch| arch.name().to_owned()).collect(),
        show: book.show.clone(),
        types: book.types.iter().map(|named| (named.name.clone(), named.definition.clone())).collect(),
        language: book.language.tag().to_owned(),
        hidelines: book.hidelines.clone(),
    }
}

pub(super) fn written(member: &Member<'_>, aside: Option<usize>, language: Language) -> Written {
    let Member { index, block, tags, settings, root, leader, .. } = *member;
    let kind = match member.kind {
        BlockKind::Go => Kind::Go,
        BlockKind::Settings => Kind::Settings,
        BlockKind::Output => Kind::Output,
        BlockKind::Value => Kind::Value,
    };
    let tags = [
        (tags.continues, "continue"),
        (tags.should_panic, "should_panic"),
        (tags.should_fail, "should_fail"),
        (tags.compile_fail, "compile_fail"),
    ];
    let setting = |entry: &Entry| {
        // `go` is written as the list of its releases. Joining the author's items with commas would turn two ranges,
        // such as `<1.9` and `>1.26`, into one.
        let items: Vec<_> = match &*entry.key {
            "go" => settings.go.value.iter().map(Release::to_string).collect(),
            _ => entry.items.iter().map(|item| item.value.clone()).collect(),
        };
        (entry.key.clone(), items.join(","))
    };
    let arches = Vec::from_iter(settings.arch.value.iter().map(|arch| arch.name())).join(", ");
    let storages = Vec::from_iter(settings.storage.iter().map(|storage| controls::storage(*storage, language)));
    let storage = (kind == Kind::Settings).then(|| storages.join(", "));
    let body = if matches!(kind, Kind::Go | Kind::Value) { block.body.text.clone() } else { String::new() };
    Written {
        id: index,
        root,
        leader,
        aside,
        kind,
        tags: tags.iter().filter(|tag| tag.0.is_some()).map(|tag| tag.1.to_owned()).collect(),
        settings: member
            .entries
            .iter()
            .filter(|entry| kind != Kind::Value && entry.key != "expect")
            .map(setting)
            .collect(),
        code: Some(member.code.to_owned()).filter(|code| kind == Kind::Go && *code != body),
        body,
        unnumbered: member.unnumbered.clone(),
        labels: [("go", format!("Go {}", Release::list(settings.go.value.iter().copied()))), ("arch", arches)]
            .into_iter()
            .chain(storage.map(|storage| ("storage", storage)))
            .map(|(control, label)| (control.to_owned(), label))
            .collect(),
    }
}
