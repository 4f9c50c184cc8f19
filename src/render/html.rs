//! Writes sections as HTML that can stand inside a Markdown chapter.
//!
//! Markdown passes HTML through only from a block-level tag up to the next blank line. So each section starts with such
//! a tag, and is written on one line. The `" "` between elements keeps the search index of mdBook 0.4 from joining the
//! last word of one element to the first word of the next.

use maud::{Markup, PreEscaped, html};

use super::table_width::{self, TableWidth, WIDEST_PART};
use super::{stepper, svg};
use crate::views::document::{Cell, Figure, Inline, Item, Panel, Section, Table, Text};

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
        Section::Code { .. } => unreachable!("code stays Markdown, for mdBook to highlight"),
        Section::Error(text) => html! { figure.slicegrow.sg-error { pre { samp { (text) } } } },
    };
    on_one_line(markup)
}

/// Turns line breaks into character references, because a blank line would end the HTML block. It also replaces NUL,
/// which is not allowed in HTML.
pub(super) fn on_one_line(markup: Markup) -> String {
    let one_line = markup.into_string();
    if one_line.contains(['\n', '\r', '\0']) {
        one_line.replace('\n', "&#10;").replace('\r', "&#13;").replace('\0', "\u{fffd}")
    } else {
        one_line
    }
}

fn figure(figure: &Figure) -> Markup {
    let markup = html! {
        figure.slicegrow {
            (items(&figure.items))
            @if figure.author_caption.is_some() || !figure.caption.0.is_empty() {
                figcaption {
                    @if let Some(words) = &figure.author_caption { span.sg-words { (words) } " " }
                    (text(&figure.caption))
                } " "
            }
        }
    };
    if figure.is_indexed { markup } else { with_text_in_attributes(&markup) }
}

/// Moves each piece of text into an attribute, because mdBook's search indexes all text but no attributes. `figures.js`
/// moves the text back. Where scripts are off, the style sheet displays it.
fn with_text_in_attributes(markup: &Markup) -> Markup {
    // maud escapes `<`, `>` and `"` alike in text and in attributes. So each piece is some text and then one tag, and the
    // text is valid as an attribute.
    let pieces = markup.0.split_inclusive('>').map(|piece| match piece.split_once('<') {
        Some((text, tag)) if !text.trim().is_empty() => format!("<span data-folded=\"{text}\"></span><{tag}"),
        _ => piece.to_owned(),
    });
    PreEscaped(pieces.collect())
}

pub(super) fn items(items: &[Item]) -> Markup {
    html! { @for inner in items { (item(inner)) " " } }
}

pub(super) fn item(item: &Item) -> Markup {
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
        Item::MarkedOutput(output) => html! { pre { samp { (text(output)) } } },
        Item::Drawings(drawings) => {
            html! { div.sg-drawings { @for drawing in drawings { div { (svg::drawing(drawing)) } } } }
        }
        Item::Either { pictured, .. } => items(pictured),
        Item::Legend(entries) => {
            html! { @if !entries.is_empty() { div.sg-key { @for (_, entry) in entries { (self::item(entry)) } } } }
        }
        // The highlighter accepts the class `lang-go` too. With `language-go`, mdBook would hide the lines that start with
        // the book's `hidelines` prefix.
        Item::Code(code) => html! { @if !code.is_empty() { pre { code.lang-go { (code) } } } },
        // The stepper's style sheet shows only one of these two.
        Item::Stepper(inner) => stepper::stepper(inner),
        Item::WithoutStepper(inner) => stepper::still(inner),
        Item::Sequence { panels, width, .. } => html! {
            div.sg-sequence.sg-lone[panels.len() == 1] style={ "--sg-width:" (width.ceil()) "px" } {
                @for inner in panels { (panel(inner)) }
            }
        },
    }
}

fn panel(Panel { title, items: inner, is_alone }: &Panel) -> Markup {
    let (picture, notes) = inner.split_at(inner.iter().take_while(|item| !matches!(item, Item::Note(_))).count());
    html! {
        div class=[is_alone.then_some("sg-alone")] {
            p.sg-statement { (text(title)) } " "
            div.sg-frame { (items(picture)) @if !notes.is_empty() { div.sg-notes { (items(notes)) } } }
        }
    }
}

pub(super) fn text(text: &Text) -> Markup {
    html! {
        @for inline in &text.0 {
            @match inline {
                Inline::Plain(plain) => (plain),
                Inline::Code(source) => code { (source) },
                Inline::Marked(inner) => mark.sg-differs { (self::text(inner)) },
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
            (cell.is_some_and(table_width::is_long), "sg-long"),
            (opens_group[column], "sg-group"),
            (cell.is_some_and(|cell| cell.is_highlighted), "sg-marked"),
            (cell.is_some_and(|cell| cell.bar.is_some()), "sg-barred"),
        ];
        let classes = Vec::from_iter(classes.into_iter().filter(|(applies, _)| *applies).map(|(_, class)| class));
        (!classes.is_empty()).then(|| classes.join(" "))
    };
    let TableWidth { ems, parts } = TableWidth::of(table);
    let parts = (!parts.is_empty()).then(|| Vec::from_iter(parts.iter().map(usize::to_string)).join(" "));
    html! {
        div.table-wrapper data-parts=[&parts] style={ "--sg-ems:" (ems.ceil()) @if parts.is_some() { ";--sg-part-ems:" (WIDEST_PART) } } { table {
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
