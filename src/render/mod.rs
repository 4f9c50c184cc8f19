//! Turns a [`document`](crate::views::document) into text for a chapter. Nothing here knows about Go.

mod html;
mod markdown;
mod stepper;
mod svg;

pub(crate) use markdown::value;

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
    /// Where the first figure starts that needs the style sheet.
    styled_from: Option<usize>,
    has_stepper: bool,
}

/// What a chapter has been given so far.
#[derive(Default)]
pub(crate) struct Assets {
    style_sheet: bool,
    stepper: bool,
}

impl Rendered {
    pub(crate) fn of(sections: &[Section], format: Format) -> Self {
        let (mut blocks, mut styled_from) = (Vec::new(), None);
        for section in sections {
            match (section, format) {
                (_, Format::Markdown) => markdown::section(section, &mut blocks),
                (Section::Code(lines), Format::Html) => blocks.push(markdown::code_with_hidden_lines(lines)),
                _ => {
                    styled_from = styled_from.or_else(|| Some(blocks.iter().map(|block| block.len() + 2).sum()));
                    blocks.push(html::section(section));
                }
            }
        }
        Self { text: blocks.join("\n\n") + "\n", styled_from, has_stepper: sections.iter().any(Section::has_stepper) }
    }

    pub(crate) fn on_page(mut self, assets: &mut Assets) -> String {
        if let Some(at) = self.styled_from {
            let script = (self.has_stepper && !std::mem::replace(&mut assets.stepper, true)).then(stepper::assets);
            let style_sheet = (!std::mem::replace(&mut assets.style_sheet, true)).then(html::style_sheet);
            script.into_iter().chain(style_sheet).for_each(|asset| self.text.insert_str(at, &(asset + "\n\n")));
        }
        self.text
    }
}
