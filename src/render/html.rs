//! HTML that survives inside Markdown: one line, starting with a block-level tag.

use maud::{Markup, html};

use super::{stepper, svg};
use crate::views::document::{Cell, Figure, Inline, Item, Section, Table, Text};

pub(super) fn style_sheet() -> String {
    format!("<style>{}</style>", on_one_line(include_str!("style.css"), ""))
}

/// A style sheet or a script, without the lines that are comments.
pub(crate) fn on_one_line(source: &str, joint: &str) -> String {
    let is_comment = |line: &str| line.starts_with("//") || line.starts_with("/*") && line.ends_with("*/");
    source.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)).collect::<Vec<_>>().join(joint)
}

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
    // A blank line would end the HTML block, and what follows would be read as Markdown.
    let one_line = markup.into_string();
    if one_line.contains(['\n', '\r', '\0']) {
        one_line.replace('\n', "&#10;").replace('\r', "&#13;").replace('\0', "\u{fffd}")
    } else {
        one_line
    }
}

// The spaces between elements keep mdBook 0.4's search index from fusing their words.
fn figure(figure: &Figure) -> Markup {
    html! {
        figure.slicegrow {
            (items(&figure.items))
            @if figure.words.is_some() || !figure.caption.0.is_empty() {
                figcaption { @if let Some(words) = &figure.words { span.sg-words { (words) } " " } (text(&figure.caption)) } " "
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
        Item::Steps(title, steps) => {
            html! { div.sg-steps { p { (text(title)) } " " @if !steps.is_empty() { ol { @for step in steps { li { (text(step)) } " " } } } } }
        }
        Item::Output(output) => html! { pre { samp { (output.strip_suffix('\n').unwrap_or(output)) } } },
        Item::Drawings(drawings) => {
            html! { div.sg-drawings { @for drawing in drawings { div { (svg::drawing(drawing)) } } } }
        }
        Item::Either { pictured, .. } => items(pictured),
        Item::Key(signs) => {
            html! { @if !signs.is_empty() { div.sg-key { @for (_, sign) in signs { (self::item(sign)) } } } }
        }
        Item::Stepper(inner, still) => html! { (stepper::stepper(inner)) div.sg-still { (items(still)) } },
        Item::Sequence(moments, width) => html! {
            div.sg-sequence.sg-lone[moments.len() == 1] style={ "--sg-width:" (width.ceil()) "px" } {
                @for (title, inner) in moments { div { p.sg-statement { (text(title)) } " " div { (items(inner)) } } }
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
    let mut opens_group = vec![false; table.columns.len() + 1];
    table.groups.iter().fold(0, |start, (_, width)| {
        opens_group[start] = start > 0;
        start + width
    });
    let class = |column: usize, cell: Option<&Cell>| {
        let classes = [
            (!table.columns[column].numeric, "sg-left"),
            (opens_group[column], "sg-group"),
            (cell.is_some_and(|cell| cell.marked), "sg-marked"),
        ];
        Some(classes.iter().filter(|class| class.0).map(|class| class.1).collect::<Vec<_>>().join(" "))
            .filter(|classes| !classes.is_empty())
    };
    html! {
        div.table-wrapper { table {
            thead {
                @if !table.groups.is_empty() {
                    tr.sg-groups { @for (heading, width) in &table.groups { th colspan=(width) scope="colgroup" { (text(heading)) } " " } }
                }
                tr { @for (at, heading) in table.columns.iter().enumerate() { th class=[class(at, None)] scope="col" { (text(&heading.text)) } " " } }
            }
            tbody {
                @for row in &table.rows {
                    tr class=[row.breaks.then_some("sg-break")] {
                        @for (at, cell) in row.cells.iter().enumerate() {
                            td class=[class(at, Some(cell))] data-sign=[cell.sign] { (text(&cell.text)) } " "
                        }
                    }
                }
            }
        } }
    }
}
