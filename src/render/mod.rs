//! Turns a [`document`](crate::views::document) into text for a chapter. Nothing here knows about Go.
//!
//! The result is always Markdown, since that is what a preprocessor hands back to mdBook. In [`Format::Html`] that
//! Markdown holds raw HTML and SVG. The style sheets and the scripts are inlined once in each chapter that
//! needs them, so a book needs no extra files.

mod html;
mod image;
mod line_numbers;
mod markdown;
mod packing;
mod portable;
mod search;
mod shown;
mod stepper;
mod svg;
mod table_width;

pub(crate) use image::image;
pub(crate) use markdown::value;
pub(crate) use shown::{Position, Shown};

use std::collections::BTreeSet;
use std::ops::Range;

use self::table_width::TableWidth;
use crate::language::Language;
use crate::settings::BookConfig;
use crate::views::Section;
use crate::views::document::Item;

/// The text of a script or a style sheet, as `build/assets.rs` has minified it.
macro_rules! minified {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name))
    };
}
pub(crate) use minified;

/// What a book's renderer can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// HTML and inline SVG inside the Markdown.
    Html,
    /// Markdown alone, with text diagrams.
    Markdown,
}

/// The rendered sections of one block.
pub(crate) struct Rendered {
    /// Markdown blocks that are separated by blank lines. The text ends in a line break.
    pub(crate) text: String,
    /// The byte ranges of `text` that are HTML. The list is empty in [`Format::Markdown`].
    figures: Vec<Range<usize>>,
    /// The Go source of each code section, including its hidden lines. The list is empty in [`Format::Markdown`].
    code: Vec<String>,
    /// The assets that the figures need.
    needs: BTreeSet<Asset>,
    /// The language of the texts in those assets.
    pub(crate) language: Language,
}

/// A style sheet or a script that figures need.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Asset {
    StyleSheet,
    /// The script for folds and for very wide tables.
    FiguresScript,
    /// The stepper's style sheet and script.
    Stepper,
    /// What a page needs on top of [`Self::StyleSheet`] if it is not mdBook's.
    PortableStyleSheet,
}

impl Asset {
    /// The assets of mdBook's pages.
    const ALL: [Self; 3] = [Self::StyleSheet, Self::FiguresScript, Self::Stepper];

    fn is_needed_by(self, section: &Section) -> bool {
        let is_cut_for_print =
            |item: &Item| matches!(item, Item::Table(table) if !TableWidth::of(table).parts.is_empty());
        match self {
            Self::StyleSheet | Self::PortableStyleSheet => true,
            Self::FiguresScript => {
                section.figures().iter().any(|figure| !figure.is_indexed) || section.items().any(is_cut_for_print)
            }
            Self::Stepper => section.items().any(|item| matches!(item, Item::Stepper(_))),
        }
    }

    /// The asset as Markdown blocks, each followed by a blank line.
    fn blocks(self, language: Language) -> String {
        let style = |style: &str| format!("<style>{style}</style>\n\n");
        let script = |script: &str| format!("<script>{script}{}</script>\n\n", search::script(language));
        match self {
            Self::StyleSheet => style(minified!("style.css")),
            Self::PortableStyleSheet => style(minified!("portable.css")),
            Self::FiguresScript => script(minified!("figures.js")),
            Self::Stepper => style(minified!("stepper.css")) + &script(minified!("stepper.js")),
        }
    }
}

/// Records which style sheets and scripts a chapter already has, so that each is inlined only once.
#[derive(Default)]
pub(crate) struct Assets(BTreeSet<Asset>);

impl Assets {
    /// Returns every asset that the chapter still lacks. A playground needs them all, since its reader can choose any
    /// view.
    pub(crate) fn complete(&mut self, language: Language) -> String {
        self.take(Asset::ALL, language)
    }

    /// Returns the `needed` assets that the chapter lacks, and records that it has them.
    fn take(&mut self, needed: impl IntoIterator<Item = Asset>, language: Language) -> String {
        needed.into_iter().filter(|asset| self.0.insert(*asset)).map(|asset| asset.blocks(language)).collect()
    }
}

const BLOCK_SEPARATOR: &str = "\n\n";

impl Rendered {
    pub(crate) fn of(sections: &[Section], format: Format, book: &BookConfig) -> Self {
        let (mut blocks, mut figures, mut code) = (Vec::new(), Vec::new(), Vec::new());
        let mut needs = BTreeSet::new();
        for section in sections {
            match (section, format) {
                (_, Format::Markdown) => markdown::section(section, &mut blocks),
                (Section::Code { .. }, Format::Html) if book.is_for_other_site => {
                    markdown::section(section, &mut blocks)
                }
                (Section::Code { lines, is_numbered }, Format::Html) => {
                    code.push(lines.iter().map(|(line, _)| format!("{line}\n")).collect());
                    let (classes, style) = is_numbered.then(|| line_numbers::classes_and_style(lines)).unzip();
                    blocks.push(markdown::code_with_hidden_lines(
                        lines,
                        book.hidelines.as_deref(),
                        &classes.unwrap_or_default(),
                    ));
                    blocks.extend(style);
                }
                _ => {
                    let start = blocks.iter().map(|block| block.len() + BLOCK_SEPARATOR.len()).sum();
                    let mut figure = html::section(section);
                    if book.is_for_other_site {
                        figure = portable::without_braces(&figure);
                        needs.extend([Asset::StyleSheet, Asset::PortableStyleSheet]);
                    } else {
                        needs.extend(Asset::ALL.into_iter().filter(|asset| asset.is_needed_by(section)));
                    }
                    figures.push(start..start + figure.len());
                    blocks.push(figure);
                }
            }
        }
        Self { text: blocks.join(BLOCK_SEPARATOR) + "\n", figures, code, needs, language: book.language }
    }

    /// The block as pure HTML, for the playground to put into a page that is already open. With `has_editor` the code
    /// is left out, since the editor shows it.
    pub(crate) fn in_place(&self, has_editor: bool) -> String {
        let code = self.code.iter().filter(|_| !has_editor).map(|code| html::code(code));
        code.chain(self.figures.iter().map(|range| self.text[range.clone()].to_owned())).collect::<Vec<_>>().join("\n")
    }

    /// Returns the style sheets and scripts that this block needs and the chapter lacks, and records that the chapter
    /// has them.
    pub(crate) fn missing_assets(&self, assets: &mut Assets) -> String {
        assets.take(self.needs.iter().copied(), self.language)
    }

    /// The block's text for the chapter, with any [missing assets](Self::missing_assets) before its first figure.
    pub(crate) fn on_page(mut self, assets: &mut Assets) -> String {
        if let Some(at) = self.figures.first().map(|figure| figure.start) {
            self.text.insert_str(at, &self.missing_assets(assets));
        }
        self.text
    }
}
