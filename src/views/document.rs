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

impl Section {
    pub(crate) fn has_stepper(&self) -> bool {
        let figures = match self {
            Self::Figure(figure) => std::slice::from_ref(figure),
            Self::Fold(_, figures) => figures,
            Self::Code(_) | Self::Error(_) => &[],
        };
        figures.iter().flat_map(|figure| &figure.items).any(|item| matches!(item, Item::Stepper(..)))
    }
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
    /// Moments, each a line of code and what it left behind; and the width in pixels that each needs.
    Sequence(Vec<(Text, Vec<Item>)>, f64),
    /// What a sign means, by a name of the sign. A page says that once.
    Key(Vec<(&'static str, Item)>),
    /// For a reader with scripts. Any other gets the items.
    Stepper(Stepper, Vec<Item>),
}

/// Moments of which one is in sight.
pub(crate) struct Stepper {
    pub(crate) code: Vec<String>,
    pub(crate) steps: Vec<Step>,
    /// What the pictures need, in pixels.
    pub(crate) width: f64,
    /// Of the whole, the two buttons, the slider and the output.
    pub(crate) labels: [String; 5],
}

pub(crate) struct Step {
    /// Such as "3 of 7".
    pub(crate) position: String,
    pub(crate) title: Text,
    /// The lines of the calls under way, counted from 1. The current one is last.
    pub(crate) lines: Vec<usize>,
    pub(crate) picture: Vec<Item>,
    /// Each call's name and its variables, with whether they have just changed.
    pub(crate) calls: Vec<(String, Vec<(String, bool)>)>,
    /// Since the step before.
    pub(crate) printed: String,
    /// What has changed, for a reader who can't see it.
    pub(crate) news: String,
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
