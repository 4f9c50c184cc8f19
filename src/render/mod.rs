//! Turns a [`document`](crate::views::document) into text for a chapter. Nothing here knows about Go.

mod html;
mod markdown;
mod shown;
mod stepper;
mod svg;

pub(crate) use html::on_one_line;
pub(crate) use markdown::value;
pub(crate) use shown::{Position, Shown};

use std::ops::Range;

use crate::settings::BookConfig;
use crate::views::Section;

/// What a book's renderer can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// HTML and inline SVG inside the Markdown.
    Html,
    /// Markdown alone, with text diagrams.
    Markdown,
}

/// Markdown blocks, ending in a line break.
pub(crate) struct Rendered {
    pub(crate) text: String,
    /// Where its HTML is, and the code between that.
    figures: Vec<Range<usize>>,
    code: Vec<String>,
    has_stepper: bool,
}

/// What a chapter has been given so far.
#[derive(Default)]
pub(crate) struct Assets {
    style_sheet: bool,
    stepper: bool,
}

impl Assets {
    /// All that is still missing, for a page whose blocks may come to show anything.
    pub(crate) fn complete(&mut self) -> String {
        self.take(true)
    }

    /// Markdown blocks, each with a blank line after it.
    fn take(&mut self, with_stepper: bool) -> String {
        let style_sheet = (!std::mem::replace(&mut self.style_sheet, true)).then(html::style_sheet);
        let script = (with_stepper && !std::mem::replace(&mut self.stepper, true)).then(stepper::assets);
        style_sheet.into_iter().chain(script).map(|asset| asset + "\n\n").collect()
    }
}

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
                    let (start, figure) = (blocks.iter().map(|block| block.len() + 2).sum(), html::section(section));
                    figures.push(start..start + figure.len());
                    blocks.push(figure);
                }
            }
        }
        Self { text: blocks.join("\n\n") + "\n", figures, code, has_stepper: sections.iter().any(Section::has_stepper) }
    }

    /// For a page that is already in the browser. With `has_editor`, the code is left to that.
    pub(crate) fn in_place(&self, has_editor: bool) -> String {
        let code = self.code.iter().filter(|_| !has_editor).map(|code| html::code(code));
        code.chain(self.figures.iter().map(|range| self.text[range.clone()].to_owned())).collect::<Vec<_>>().join("\n")
    }

    /// The styles and scripts that its figures need and the chapter lacks. They count as given from then on.
    pub(crate) fn missing_assets(&self, assets: &mut Assets) -> String {
        if self.figures.is_empty() { String::new() } else { assets.take(self.has_stepper) }
    }

    /// Its text, with the missing assets before the first figure.
    pub(crate) fn on_page(mut self, assets: &mut Assets) -> String {
        if let Some(at) = self.figures.first().map(|figure| figure.start) {
            self.text.insert_str(at, &self.missing_assets(assets));
        }
        self.text
    }
}
