//! Turns a [`document`](crate::views::document) into text for a chapter. Nothing here knows about Go.
//!
//! The result is always Markdown, since that is what a preprocessor hands back to mdBook. In [`Format::Html`] that
//! Markdown holds raw HTML and SVG. The style sheet and the stepper's script are inlined once in each chapter that
//! needs them, so a book needs no extra files.

mod html;
mod markdown;
mod shown;
mod stepper;
mod svg;

pub(crate) use markdown::value;
pub(crate) use shown::{Position, Shown};

use std::ops::Range;

use crate::settings::BookConfig;
use crate::views::Section;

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
    has_stepper: bool,
}

/// Records which style sheets and scripts a chapter already has, so that each is inlined only once.
#[derive(Default)]
pub(crate) struct Assets {
    style_sheet: bool,
    stepper: bool,
}

impl Assets {
    /// Returns every asset that the chapter still lacks. A playground needs them all, since its reader can choose any
    /// view.
    pub(crate) fn complete(&mut self) -> String {
        self.take(true)
    }

    /// Returns the missing assets as Markdown blocks, each followed by a blank line, and records that the chapter has
    /// them.
    fn take(&mut self, with_stepper: bool) -> String {
        let mut text = String::new();
        if !self.style_sheet {
            self.style_sheet = true;
            text += &(html::style_sheet() + "\n\n");
        }
        if with_stepper && !self.stepper {
            self.stepper = true;
            text += &(stepper::assets() + "\n\n");
        }
        text
    }
}

const BLOCK_SEPARATOR: &str = "\n\n";

impl Rendered {
    pub(crate) fn of(sections: &[Section], format: Format, book: &BookConfig) -> Self {
        let (mut blocks, mut figures, mut code) = (Vec::new(), Vec::new(), Vec::new());
        for section in sections {
            match (section, format) {
                (_, Format::Markdown) => markdown::section(section, &mut blocks),
                (Section::Code(lines), Format::Html) => {
                    code.push(lines.iter().map(|(line, _)| format!("{line}\n")).collect());
                    blocks.push(markdown::code_with_hidden_lines(lines, book.hidelines.as_deref()));
                }
                _ => {
                    let start = blocks.iter().map(|block| block.len() + BLOCK_SEPARATOR.len()).sum();
                    let figure = html::section(section);
                    figures.push(start..start + figure.len());
                    blocks.push(figure);
                }
            }
        }
        let has_stepper = sections.iter().any(Section::has_stepper);
        Self { text: blocks.join(BLOCK_SEPARATOR) + "\n", figures, code, has_stepper }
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
        if self.figures.is_empty() { String::new() } else { assets.take(self.has_stepper) }
    }

    /// The block's text for the chapter, with any [missing assets](Self::missing_assets) before its first figure.
    pub(crate) fn on_page(mut self, assets: &mut Assets) -> String {
        if let Some(at) = self.figures.first().map(|figure| figure.start) {
            self.text.insert_str(at, &self.missing_assets(assets));
        }
        self.text
    }
}
