//! What views produce and renderers consume.

use super::drawing::Drawing;

pub(crate) enum Section {
    /// Lines of Go, each with whether it is hidden.
    Code(Vec<(String, bool)>),
    Figure(Figure),
    /// Figures that stay hidden behind a summary until the reader asks.
    Fold(String, Vec<Figure>),
    Error(String),
}

pub(crate) struct Figure {
    pub(crate) items: Vec<Item>,
    /// The author's part of the caption.
    pub(crate) words: Option<String>,
    pub(crate) caption: Text,
}

impl Figure {
    pub(super) fn new(items: Vec<Item>, caption: Text) -> Self {
        Self { items, words: None, caption }
    }
}

pub(crate) enum Item {
    Heading(Text),
    Note(Text),
    Table(Table),
    /// A worked example: its conclusion, and the steps to it.
    Steps(Text, Vec<Text>),
    /// Text whose spacing matters.
    Output(String),
    /// Side by side where there is room. A renderer that can't draw leaves them out.
    Drawings(Vec<Drawing>),
    /// The same facts for a renderer that can draw, and for one that can't.
    Either {
        pictured: Vec<Item>,
        plain: Vec<Item>,
    },
    /// Numbered moments, each a line of code and what it left behind; and the width in pixels that each needs.
    Sequence(Vec<(Text, Vec<Item>)>, f64),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Inline {
    Plain(String),
    Code(String),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text(pub(crate) Vec<Inline>);

impl Text {
    pub(super) fn code(code: impl Into<String>) -> Self {
        Self(vec![Inline::Code(code.into())])
    }

    /// A message whose placeholders were filled with [`Code`].
    pub(super) fn with_code(message: &str) -> Self {
        let inline = |(at, piece): (usize, &str)| {
            if at % 2 == 0 { Inline::Plain(piece.to_owned()) } else { Inline::Code(piece.to_owned()) }
        };
        Self(message.split('\0').enumerate().filter(|(_, piece)| !piece.is_empty()).map(inline).collect())
    }

    pub(super) fn push(&mut self, more: impl Into<Text>) {
        for inline in more.into().0 {
            match (self.0.last_mut(), inline) {
                (Some(Inline::Plain(last)), Inline::Plain(more)) => *last += &more,
                (_, inline) => self.0.push(inline),
            }
        }
    }

    pub(super) fn and(mut self, more: impl Into<Text>) -> Self {
        self.push(more);
        self
    }

    pub(super) fn joined(parts: impl IntoIterator<Item = Text>, separator: &str) -> Self {
        parts.into_iter().reduce(|whole, part| whole.and(separator).and(part)).unwrap_or_default()
    }

    pub(crate) fn plain(&self) -> String {
        self.0.iter().map(|(Inline::Plain(text) | Inline::Code(text))| text.as_str()).collect()
    }
}

/// Code in a message, between two of a character that Go source can't hold.
pub(super) struct Code<'a>(pub(super) &'a str);

impl std::fmt::Display for Code<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\0{}\0", self.0.replace('\0', ""))
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(plain: T) -> Self {
        Self(vec![Inline::Plain(plain.into())])
    }
}

#[derive(Default)]
pub(crate) struct Table {
    /// Headings above the columns, each over this many. Together they span all columns, or there are none.
    pub(crate) groups: Vec<(Text, usize)>,
    pub(crate) columns: Vec<Heading>,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Heading {
    pub(crate) text: Text,
    /// Figures align to the right, words to the left.
    pub(crate) numeric: bool,
}

impl Heading {
    pub(super) fn figures(text: impl Into<Text>) -> Self {
        Self { text: text.into(), numeric: true }
    }

    pub(super) fn words(text: impl Into<Text>) -> Self {
        Self { text: text.into(), numeric: false }
    }
}

#[derive(Default)]
pub(crate) struct Row {
    pub(crate) cells: Vec<Cell>,
    /// Whether something changes from this row on, or rows are left out above it.
    pub(crate) breaks: bool,
}

impl Row {
    pub(super) fn of<T: Into<Text>>(cells: impl IntoIterator<Item = T>) -> Self {
        Self { cells: cells.into_iter().map(Cell::new).collect(), breaks: false }
    }
}

pub(crate) struct Cell {
    pub(crate) text: Text,
    pub(crate) marked: bool,
    /// A sign that refers to a note under the table.
    pub(crate) sign: Option<char>,
}

impl Cell {
    pub(super) fn new(text: impl Into<Text>) -> Self {
        Self { text: text.into(), marked: false, sign: None }
    }
}
