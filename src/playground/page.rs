//! What the build adds to a page for the playground.

use std::collections::BTreeSet;

use serde_json::json;

use super::controls;
use super::protocol::{Book, Kind, Written};
use crate::block::{Member, Plan};
use crate::render::on_one_line;
use crate::runtime::Release;
use crate::settings::{BlockKind, BookConfig, Entry, Playground};

/// Where the engine is.
#[derive(Clone, Copy)]
pub(crate) struct Deployment<'a> {
    /// At the top of the site.
    pub(crate) file: &'a str,
    /// How many folders below that the page is.
    pub(crate) depth: usize,
}

pub(crate) struct Playable {
    /// The places of the blocks that follow a reader's changes, and of those that fill the page.
    places: BTreeSet<usize>,
    full: BTreeSet<usize>,
    /// What comes before the first of them.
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
        // A fixed block's source stays out of the page, unless another needs it: it may hold the answer to a quiz.
        let needed = || members.iter().filter(|member| roots.contains(&member.root));
        let full: BTreeSet<_> = needed()
            .filter(|member| member.settings.playground == Playground::Full)
            .map(|member| member.place)
            .collect();
        let data = json!({
            "engine": engine.file,
            "root": "../".repeat(engine.depth),
            "book": describe(book),
            "blocks": needed().map(|member| written(member, asides[member.place])).collect::<Vec<_>>(),
            "controls": controls::all(book.language),
            "words": controls::words(book.language),
            "examples": controls::examples(book.language, !full.is_empty()),
        });
        // These can only stand in strings. They could end the element, or look like another preprocessor's markup.
        let data = data.to_string().replace('<', "\\u003c").replace("{{", "{\\u007b");
        let style = on_one_line(include_str!("playground.css"), "");
        let script = [include_str!("runner.js"), include_str!("editor.js"), include_str!("page.js")]
            .map(|part| on_one_line(part, " "))
            .join(" ");
        let assets = format!(
            "<style>{style}</style>\n\n<script type=\"application/json\" class=\"sg-data\">{data}</script>\n\n<script>{{{script}}}</script>\n\n"
        );
        Self { places: needed().filter(is_open).map(|member| member.place).collect(), full, assets }
    }

    pub(crate) fn has(&self, place: usize) -> bool {
        self.places.contains(&place)
    }

    /// The playground's styles, data and script as Markdown blocks. A page needs them once, so later calls give nothing.
    pub(crate) fn take_assets(&mut self) -> String {
        std::mem::take(&mut self.assets)
    }

    /// `blocks` are Markdown, and end in a line break.
    pub(crate) fn around(&self, place: usize, blocks: &str) -> String {
        let class = if self.full.contains(&place) { "sg-play sg-full" } else { "sg-play" };
        format!("<div class=\"{class}\" data-block=\"{place}\">\n\n{blocks}\n</div>\n")
    }

    /// The start and end tags by which the page's script finds a value in prose.
    pub(crate) fn value_tags(place: usize, element: &str) -> [String; 2] {
        [format!("<{element} class=\"sg-value\" data-block=\"{place}\">"), format!("</{element}>")]
    }
}

pub(super) fn describe(book: &BookConfig) -> Book {
    Book {
        go: book.go.iter().map(Release::to_string).collect(),
        arch: book.arch.iter().map(|arch| arch.name().to_owned()).collect(),
        types: book.types.iter().map(|named| (named.name.clone(), named.definition.clone())).collect(),
        language: book.language.tag().to_owned(),
        hidelines: book.hidelines.clone(),
    }
}

pub(super) fn written(member: &Member<'_>, aside: Option<usize>) -> Written {
    let Member { place, block, tags, settings, root, leader, .. } = *member;
    let kind = match member.kind {
        BlockKind::Go => Kind::Go,
        BlockKind::Settings => Kind::Settings,
        BlockKind::Output => Kind::Output,
        BlockKind::Value => Kind::Value,
    };
    let tags = [(tags.continues, "continue"), (tags.should_panic, "should_panic"), (tags.compile_fail, "compile_fail")];
    let setting = |entry: &Entry| {
        // Commas between ranges would make one range of them.
        let items: Vec<_> = match &*entry.key {
            "go" => settings.go.value.iter().map(Release::to_string).collect(),
            _ => entry.items.iter().map(|item| item.value.clone()).collect(),
        };
        (entry.key.clone(), items.join(","))
    };
    let arches = Vec::from_iter(settings.arch.value.iter().map(|arch| arch.name())).join(", ");
    let body = if matches!(kind, Kind::Go | Kind::Value) { block.body.text.clone() } else { String::new() };
    Written {
        id: place,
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
        labels: [
            ("go".to_owned(), format!("Go {}", Release::list(settings.go.value.iter().copied()))),
            ("arch".to_owned(), arches),
        ]
        .into(),
    }
}
