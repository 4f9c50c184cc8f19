//! Writes sections as HTML that can stand inside a Markdown chapter.
//!
//! Markdown passes HTML through only from a block-level tag up to the next blank line. So each section starts with such
//! a tag, and is written on one line. The `" "` between elements keeps the search index of mdBook 0.4 from joining the
//! last word of one element to the first word of the next.

use maud::{Markup, html};

use super::minified;
use super::{stepper, svg};
use crate::views::document::{Cell, Figure, Inline, Item, Panel, Section, Table, Text};

pub(super) fn style_sheet() -> String {
    format!("<style>{}</style>", minified!("style.css"))
}

/// Go code as HTML. Only the playground needs this, since in a chapter mdBook renders the code from Markdown.
pub(super) fn code(code: &str) -> String {
    html! { pre { code.language-go { (code) } } }.into_string()
}

pub(super) fn section(section: &Section) -> String {
    let markup = match section {
        Section::Figure(inner) => figure(inner),
        Section::Fold(summary, figures) => html! {
            div.slicegrow-fold { details { summary { (summary) } " " @for inner in figures { (figure(inner)) } } }
        },
        Section::Code(_) => unreachable!("code stays Markdown, for mdBook to highlight"),
        Section::Error(text) => html! { figure.slicegrow.sg-error { pre { samp { (text) } } } },
    };
    // Line breaks become character references, because a blank line would end the HTML block. NUL is not allowed in
    // HTML.
    let one_line = markup.into_string();
    if one_line.contains(['\n', '\r', '\0']) {
        one_line.replace('\n', "&#10;").replace('\r', "&#13;").replace('\0', "\u{fffd}")
    } else {
        one_line
    }
}

fn figure(figure: &Figure) -> Markup {
    html! {
        figure.slicegrow {
            (items(&figure.items))
            @if figure.author_caption.is_some() || !figure.caption.0.is_empty() {
                figcaption {
                    @if let Some(words) = &figure.author_caption { span.sg-words { (words) } " " }
                    (text(&figure.caption))
                } " "
            }
        }
    }
}

pub(super) fn items(items: &[Item]) -> Markup {
    html! { @for inner in items { (item(inner)) " " } }
}

fn item(item: &Item) -> Markup {
    match item {
        Item::Heading(heading) => html! { p.sg-heading { (text(heading)) } },
        Item::Note(note) => html! { p.sg-note { (text(note)) } },
        Item::Table(inner) => table(inner),
        Item::WorkedExample { title, steps } => html! {
            div.sg-steps {
                p { (text(title)) } " "
                @if !steps.is_empty() { ol { @for step in steps { li { (text(step)) } " " } } }
            }
        },
        Item::Output(output) => html! { pre { samp { (output.strip_suffix('\n').unwrap_or(output)) } } },
        Item::Drawings(drawings) => {
            html! { div.sg-drawings { @for drawing in drawings { div { (svg::drawing(drawing)) } } } }
        }
        Item::Either { pictured, .. } => items(pictured),
        Item::Legend(entries) => {
            html! { @if !entries.is_empty() { div.sg-key { @for (_, entry) in entries { (self::item(entry)) } } } }
        }
        // The stepper's style sheet shows only one of these two elements.
        Item::Stepper { stepper, fallback } => html! { (stepper::stepper(stepper)) div.sg-still { (items(fallback)) } },
        Item::Sequence { panels, width } => html! {
            div.sg-sequence.sg-lone[panels.len() == 1] style={ "--sg-width:" (width.ceil()) "px" } {
                @for Panel { title, items: inner } in panels {
                    div { p.sg-statement { (text(title)) } " " div { (items(inner)) } }
                }
            }
        },
    }
}

pub(super) fn text(text: &Text) -> Markup {
    html! {
        @for inline in &text.0 {
            @match inline {
                Inline::Plain(plain) => (plain),
                Inline::Code(source) => code { (source) },
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    // Each group of columns but the first has a vertical line before its first column.
    let mut opens_group = vec![false; table.columns.len() + 1];
    let mut start = 0;
    for (_, width) in &table.groups {
        opens_group[start] = start > 0;
        start += width;
    }
    let class = |column: usize, cell: Option<&Cell>| {
        let classes = [
            (!table.columns[column].numeric, "sg-left"),
            (table.columns[column].wraps, "sg-wraps"),
            (opens_group[column], "sg-group"),
            (cell.is_some_and(|cell| cell.is_highlighted), "sg-marked"),
            (cell.is_some_and(|cell| cell.bar.is_some()), "sg-barred"),
        ];
        let classes = Vec::from_iter(classes.into_iter().filter(|(applies, _)| *applies).map(|(_, class)| class));
        (!classes.is_empty()).then(|| classes.join(" "))
    };
    html! {
        div.table-wrapper { table {
            thead {
                @if !table.groups.is_empty() {
                    tr.sg-groups {
                        @for (heading, width) in &table.groups { th colspan=(width) scope="colgroup" { (text(heading)) } " " }
                    }
                }
                tr {
                    @for (at, heading) in table.columns.iter().enumerate() {
                        th class=[class(at, None)] scope="col" { (text(&heading.text)) } " "
                    }
                }
            }
            tbody {
                @for row in &table.rows {
                    tr class=[row.has_line_above.then_some("sg-break")] {
                        @for (at, cell) in row.cells.iter().enumerate() {
                            @let bar = cell.bar.map(|bar| format!("--sg-bar:{}", bar.length(100)));
                            td class=[class(at, Some(cell))] data-sign=[cell.footnote_mark] style=[bar] { (text(&cell.text)) } " "
                        }
                    }
                }
            }
        } }
    }
}
