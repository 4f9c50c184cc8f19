//! Writes sections as plain Markdown, which is laid out so that it also reads well in a terminal.

use unicode_width::UnicodeWidthStr;

use crate::views::document::{Cell, Figure, Inline, Item, Section, Table, Text};

/// A table's columns are padded to at least this many characters, which leaves space for the dashes under the heading.
const NARROWEST_COLUMN: usize = 3;
/// A table's columns are padded to at most this many characters. A longer text is not cut, but sticks out.
const WIDEST_PADDED_COLUMN: usize = 48;
/// How many characters the bar in a cell has.
const BAR_WIDTH: usize = 8;

/// Appends the Markdown blocks of `section` to `blocks`.
pub(super) fn section(section: &Section, blocks: &mut Vec<String>) {
    match section {
        Section::Code { lines, .. } => {
            let visible: String =
                lines.iter().filter(|(_, is_hidden)| !is_hidden).map(|(line, _)| format!("{line}\n")).collect();
            if !visible.is_empty() {
                blocks.push(fenced("go", &visible));
            }
        }
        Section::Error(text) => blocks.push(fenced("text", text)),
        Section::Figure(inner) => figure(inner, blocks),
        Section::Fold(summary, figures) => {
            blocks.push(format!("**{}**", escaped(summary)));
            for inner in figures {
                figure(inner, blocks);
            }
        }
    }
}

/// A fenced block of Go for mdBook's HTML renderer, which shows hidden lines only when the reader clicks its eye
/// button.
///
/// Hidden lines get a prefix of `#` characters that starts no other line, and the fence names it with `hidelines=`.
/// `books_prefix` is the prefix that `book.toml` sets for Go. If a visible line starts with that prefix, as `~int |
/// ~string` may, the fence overrides it too, because mdBook would otherwise hide the line.
///
/// `classes` is added to the fence's info string, from which mdBook makes the classes of the code's element.
pub(super) fn code_with_hidden_lines(lines: &[(String, bool)], books_prefix: Option<&str>, classes: &str) -> String {
    let hashes = |line: &str| line.trim_start().bytes().take_while(|byte| *byte == b'#').count();
    let prefix = "#".repeat(1 + lines.iter().map(|(line, _)| hashes(line)).max().unwrap_or(0));
    let text: String =
        lines.iter().map(|(line, is_hidden)| format!("{}{line}\n", if *is_hidden { &prefix } else { "" })).collect();
    let looks_hidden = |line: &str| books_prefix.is_some_and(|prefix| line.trim_start().starts_with(prefix));
    let needs_prefix = lines.iter().any(|(line, is_hidden)| *is_hidden || looks_hidden(line));
    fenced(&if needs_prefix { format!("go{classes},hidelines={prefix}") } else { format!("go{classes}") }, &text)
}

fn figure(figure: &Figure, blocks: &mut Vec<String>) {
    items(&figure.items, blocks);
    let separator = if figure.caption.0.is_empty() { "" } else { " · " };
    let words = figure.author_caption.iter().map(|words| Inline::Plain(format!("{words}{separator}")));
    let caption = Text(words.chain(figure.caption.0.iter().cloned()).collect());
    if !caption.0.is_empty() {
        blocks.push(paragraph(&caption));
    }
}

fn items(items: &[Item], blocks: &mut Vec<String>) {
    for item in items {
        match item {
            Item::Heading(heading) => blocks.push(paragraph(heading) + ":"),
            Item::Note(note) => blocks.push(paragraph(note)),
            Item::Table(inner) => blocks.push(table(inner)),
            Item::WorkedExample { title, steps } => {
                let steps: Vec<_> =
                    steps.iter().zip(1..).map(|(step, number)| format!("{number}. {}", inline(step, false))).collect();
                blocks.push(format!("**{}**", inline(title, false)));
                if !steps.is_empty() {
                    blocks.push(steps.join("\n"));
                }
            }
            Item::Output(output) => blocks.push(fenced("text", output)),
            Item::MarkedOutput(output) => blocks.push(fenced("text", &(output.plain() + "\n"))),
            Item::Code(code) if code.is_empty() => {}
            Item::Code(code) => blocks.push(fenced("go", code)),
            Item::Drawings(_) | Item::Stepper(_) => {}
            Item::Either { plain, .. } | Item::WithoutStepper(plain) => self::items(plain, blocks),
            Item::Legend(entries) => {
                for (_, entry) in entries {
                    self::items(std::slice::from_ref(entry), blocks);
                }
            }
            Item::Sequence { panels, .. } => {
                for panel in panels {
                    blocks.push(paragraph(&panel.title));
                    self::items(&panel.items, blocks);
                }
            }
        }
    }
}

/// The length of the longest run of backticks in `text`. A fence or a code span around the text needs a longer run.
fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A fenced code block. It always has a `label`, because `mdbook test` would compile a block without one as Rust.
fn fenced(label: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    let text = text.strip_suffix('\n').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    format!("{fence}{label}\n{text}\n{fence}")
}

/// Escapes plain text so that Markdown shows it as it is. Control characters become spaces.
fn escaped(plain: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for c in plain.chars() {
        // Without a backslash, mdBook's smart punctuation would turn `...` into an ellipsis and `--` into a dash.
        if "\\`*_[]<>|&~#{}$\"'".contains(c) || previous == c && ".-".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
        previous = c;
    }
    escaped
}

fn code_span(code: &str) -> String {
    let (ticks, code) = ("`".repeat(longest_backticks(code) + 1), code.replace(['\n', '\r'], " "));
    let space = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{ticks}{space}{code}{space}{ticks}")
}

/// Writes text inside a line, without the marks of a comparison. In a table, a `|` must be escaped even inside a code span.
fn inline(text: &Text, in_table: bool) -> String {
    let part = |inline: &Inline| match inline {
        Inline::Plain(plain) => escaped(plain),
        Inline::Code(code) if in_table => code_span(code).replace('|', "\\|"),
        Inline::Code(code) => code_span(code),
        Inline::Marked(_) => unreachable!("the marks have been taken out"),
    };
    text.without_marks().0.iter().map(part).collect()
}

fn paragraph(text: &Text) -> String {
    without_block_marker(inline(text, false))
}

/// Escapes the start of a line if Markdown would read it as a list item, a definition or a heading's underline. A
/// number such as `-1` or `1.5` is safe as it is.
fn without_block_marker(mut line: String) -> String {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] = if after_digits.len() < line.len() { &['.', ')'] } else { &['-', '+', '=', ':'] };
    if after_digits.starts_with(markers) && !after_digits[1..].starts_with(|c: char| c.is_ascii_digit()) {
        line.insert(line.len() - after_digits.len(), '\\');
    }
    line
}

/// Escapes a value in prose, either for Markdown or, if `in_html`, for a place inside the author's raw HTML.
pub(crate) fn value(value: &str, in_html: bool) -> String {
    let as_entity = |c: char| format!("&#{};", u32::from(c));
    if in_html {
        return value
            .chars()
            .map(|c| if c.is_control() || "<>&\"'".contains(c) { as_entity(c) } else { c.to_string() })
            .collect();
    }
    let text = without_block_marker(escaped(value));
    // Markdown would drop a space at the start of a line, or read several as an indented code block.
    text.strip_prefix(' ').map(|rest| as_entity(' ') + rest).unwrap_or(text)
}

fn table(table: &Table) -> String {
    // A Markdown table has only one row of headings, so a group's heading is repeated in each of its columns.
    let groups = table
        .groups
        .iter()
        .flat_map(|(group, width)| std::iter::repeat_n(inline(group, true), *width))
        .chain(std::iter::repeat(String::new()));
    let headings = groups.zip(&table.columns).map(|(group, heading)| {
        format!("{group}{}{}", if group.is_empty() { "" } else { ": " }, inline(&heading.text, true))
    });
    let cell = |cell: &Cell| {
        let mut text = inline(&cell.text, true);
        if let Some(length) = cell.bar.map(|bar| bar.length(BAR_WIDTH)) {
            text += &format!(" {}{}", "█".repeat(length), "░".repeat(BAR_WIDTH - length));
        }
        let mark = cell.footnote_mark.map(|mark| format!("{mark} ")).unwrap_or_default();
        if cell.is_highlighted && !text.is_empty() { format!("{mark}**{text}**") } else { mark + &text }
    };
    let rows: Vec<Vec<String>> = [headings.collect()]
        .into_iter()
        .chain(table.rows.iter().map(|row| row.cells.iter().map(cell).collect()))
        .collect();
    let widest_text = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..table.columns.len())
        .map(|column| widest_text(column).clamp(NARROWEST_COLUMN, WIDEST_PADDED_COLUMN))
        .collect();
    let columns = || table.columns.iter().zip(&widths);
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(columns()).map(|(text, (heading, width))| {
            let padding = " ".repeat(width.saturating_sub(text.width()));
            if heading.numeric { padding + text } else { text.clone() + &padding }
        });
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    };
    let dashes =
        columns().map(|(heading, width)| "-".repeat(width - 1) + if heading.numeric { ":" } else { "-" }).collect();
    [&rows[0], &dashes].into_iter().chain(&rows[1..]).map(line).collect::<Vec<_>>().join("\n")
}
