//! Plain Markdown, laid out so that it also reads well in a terminal.

use unicode_width::UnicodeWidthStr;

use crate::views::document::{Cell, Figure, Inline, Item, Section, Table, Text};

pub(super) fn section(section: &Section, blocks: &mut Vec<String>) {
    match section {
        Section::Code(lines) => {
            let visible: String =
                lines.iter().filter(|(_, is_hidden)| !is_hidden).map(|(line, _)| format!("{line}\n")).collect();
            blocks.extend((!visible.is_empty()).then(|| fenced("go", &visible)));
        }
        Section::Error(text) => blocks.push(fenced("text", text)),
        Section::Figure(inner) => figure(inner, blocks),
        Section::Fold(summary, figures) => {
            blocks.push(format!("**{}**", escaped(summary)));
            figures.iter().for_each(|inner| figure(inner, blocks));
        }
    }
}

/// For mdBook's HTML renderer, which puts hidden lines behind its eye button. Their prefix is one that starts no
/// other line. The fence also names that prefix if a visible line starts with `books_prefix`, as `~int | ~string` may,
/// because mdBook would otherwise hide the line and strip its start.
pub(super) fn code_with_hidden_lines(lines: &[(String, bool)], books_prefix: Option<&str>) -> String {
    let hashes = |line: &str| line.trim_start().bytes().take_while(|byte| *byte == b'#').count();
    let prefix = "#".repeat(1 + lines.iter().map(|(line, _)| hashes(line)).max().unwrap_or(0));
    let text: String =
        lines.iter().map(|(line, is_hidden)| format!("{}{line}\n", if *is_hidden { &prefix } else { "" })).collect();
    let looks_hidden = |line: &str| books_prefix.is_some_and(|prefix| line.trim_start().starts_with(prefix));
    let needs_prefix = lines.iter().any(|(line, is_hidden)| *is_hidden || looks_hidden(line));
    fenced(&if needs_prefix { format!("go,hidelines={prefix}") } else { "go".to_owned() }, &text)
}

fn figure(figure: &Figure, blocks: &mut Vec<String>) {
    items(&figure.items, blocks);
    let joint = if figure.caption.0.is_empty() { "" } else { " · " };
    let words = figure.words.iter().map(|words| Inline::Plain(format!("{words}{joint}")));
    let caption = Text(words.chain(figure.caption.0.iter().cloned()).collect());
    blocks.extend((!caption.0.is_empty()).then(|| paragraph(&caption)));
}

fn items(items: &[Item], blocks: &mut Vec<String>) {
    for item in items {
        match item {
            Item::Heading(heading) => blocks.push(paragraph(heading) + ":"),
            Item::Note(note) => blocks.push(paragraph(note)),
            Item::Table(inner) => blocks.push(table(inner)),
            Item::Steps(title, steps) => {
                let steps: Vec<_> =
                    steps.iter().zip(1..).map(|(step, number)| format!("{number}. {}", inline(step, false))).collect();
                blocks.push(format!("**{}**", inline(title, false)));
                blocks.extend((!steps.is_empty()).then(|| steps.join("\n")));
            }
            Item::Output(output) => blocks.push(fenced("text", output)),
            Item::Drawings(_) => {}
            Item::Either { plain, .. } | Item::Stepper(_, plain) => self::items(plain, blocks),
            Item::Key(signs) => signs.iter().for_each(|(_, sign)| self::items(std::slice::from_ref(sign), blocks)),
            Item::Sequence(moments, _) => {
                for (title, inner) in moments {
                    blocks.push(paragraph(title));
                    self::items(inner, blocks);
                }
            }
        }
    }
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// The label keeps `mdbook test` from compiling the text as Rust.
fn fenced(label: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    let text = text.strip_suffix('\n').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    format!("{fence}{label}\n{text}\n{fence}")
}

fn escaped(plain: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for c in plain.chars() {
        // Smart punctuation would join runs of dots and hyphens.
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

fn inline(text: &Text, in_table: bool) -> String {
    let part = |inline: &Inline| match inline {
        Inline::Plain(plain) => escaped(plain),
        Inline::Code(code) if in_table => code_span(code).replace('|', "\\|"),
        Inline::Code(code) => code_span(code),
    };
    text.0.iter().map(part).collect()
}

fn paragraph(text: &Text) -> String {
    without_block_marker(inline(text, false))
}

/// Keeps text at the start of a line from opening a list, a definition or a heading's underline.
fn without_block_marker(mut line: String) -> String {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] = if after_digits.len() < line.len() { &['.', ')'] } else { &['-', '+', '=', ':'] };
    if after_digits.starts_with(markers) && !after_digits[1..].starts_with(|c: char| c.is_ascii_digit()) {
        line.insert(line.len() - after_digits.len(), '\\');
    }
    line
}

/// A value in prose.
pub(crate) fn value(value: &str, in_html: bool) -> String {
    let as_entity = |c: char| format!("&#{};", u32::from(c));
    if in_html {
        return value
            .chars()
            .map(|c| if c.is_control() || "<>&\"'".contains(c) { as_entity(c) } else { c.to_string() })
            .collect();
    }
    let text = without_block_marker(escaped(value));
    text.strip_prefix(' ').map(|rest| as_entity(' ') + rest).unwrap_or(text)
}

fn table(table: &Table) -> String {
    let groups = table
        .groups
        .iter()
        .flat_map(|(group, width)| std::iter::repeat_n(inline(group, true), *width))
        .chain(std::iter::repeat(String::new()));
    let headings = groups.zip(&table.columns).map(|(group, heading)| {
        format!("{group}{}{}", if group.is_empty() { "" } else { ": " }, inline(&heading.text, true))
    });
    let cell = |cell: &Cell| {
        let (text, sign) = (inline(&cell.text, true), cell.sign.map(|sign| format!("{sign} ")).unwrap_or_default());
        if cell.marked && !text.is_empty() { format!("{sign}**{text}**") } else { sign + &text }
    };
    let rows: Vec<Vec<String>> = [headings.collect()]
        .into_iter()
        .chain(table.rows.iter().map(|row| row.cells.iter().map(cell).collect()))
        .collect();
    let widths: Vec<_> =
        (0..table.columns.len()).map(|at| rows.iter().map(|row| row[at].width()).fold(3, usize::max).min(48)).collect();
    let columns = || table.columns.iter().zip(&widths);
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(columns()).map(|(text, (heading, width))| {
            let padding = " ".repeat(width.saturating_sub(text.width()));
            if heading.numeric { padding + text } else { text.clone() + &padding }
        });
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    };
    let rule =
        columns().map(|(heading, width)| "-".repeat(width - 1) + if heading.numeric { ":" } else { "-" }).collect();
    [&rows[0], &rule].into_iter().chain(&rows[1..]).map(line).collect::<Vec<_>>().join("\n")
}
