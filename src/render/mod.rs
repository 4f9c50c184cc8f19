//! Turns a [`document`](crate::views::document) into text for a chapter. Nothing here knows about Go.

mod html;
mod markdown;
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

/// Markdown blocks, ending in a line break. `styled` is whether the chapter has its style sheet yet.
pub(crate) fn sections(sections: &[Section], format: Format, styled: &mut bool) -> String {
    let mut blocks = Vec::new();
    for section in sections {
        match (section, format) {
            (_, Format::Markdown) => markdown::section(section, &mut blocks),
            (Section::Code(lines), Format::Html) => blocks.push(markdown::code_with_hidden_lines(lines)),
            _ => {
                blocks.extend((!std::mem::replace(styled, true)).then(html::style_sheet));
                blocks.push(html::section(section));
            }
        }
    }
    blocks.join("\n\n") + "\n"
}
