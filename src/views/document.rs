//! The document model, which views produce and renderers consume. It says what is shown, but has no markup.
//!
//! A block becomes a list of [`Section`]s. Most sections are [`Figure`]s, and a figure is a list of [`Item`]s with a
//! caption.

use super::drawing::Drawing;

/// One top-level piece of what takes a block's place on the page.
pub(crate) enum Section {
    /// Lines of Go. The flag is true for a line that the author has hidden.
    Code {
        lines: Vec<(String, bool)>,
        /// Whether the lines have their numbers beside them, because the results name them.
        is_numbered: bool,
    },
    Figure(Figure),
    /// A summary line, and the figures that stay hidden until the reader clicks on it.
    Fold(String, Vec<Figure>),
    /// The text of an error, which is shown in place of the block's results.
    Error(String),
}

impl Section {
    pub(crate) fn figures(&self) -> &[Figure] {
        match self {
            Self::Figure(figure) => std::slice::from_ref(figure),
            Self::Fold(_, figures) => figures,
            Self::Code { .. } | Self::Error(_) => &[],
        }
    }

    /// The items of the section's figures, without those that are nested in other items.
    pub(crate) fn items(&self) -> impl Iterator<Item = &Item> {
        self.figures().iter().flat_map(|figure| &figure.items)
    }
}

/// Results that share one caption.
pub(crate) struct Figure {
    pub(crate) items: Vec<Item>,
    /// The text of the block's `caption` setting, which goes before the generated caption.
    pub(crate) author_caption: Option<String>,
    /// The generated caption, which says what the results depend on, such as the release.
    pub(crate) caption: Text,
    /// Whether mdBook's search may find the figure's text.
    pub(crate) is_indexed: bool,
}

impl Figure {
    pub(super) fn new(items: Vec<Item>, caption: Text) -> Self {
        Self { items, author_caption: None, caption, is_indexed: true }
    }
}

/// One part of a figure.
pub(crate) enum Item {
    /// A line that says which runs the next items are about.
    Heading(Text),
    /// A paragraph in small print.
    Note(Text),
    Table(Table),
    /// A conclusion, followed by the numbered steps that lead to it.
    WorkedExample {
        title: Text,
        steps: Vec<Text>,
    },
    /// Preformatted text, such as a program's output.
    Output(String),
    /// Preformatted text in a comparison, with its differences marked.
    MarkedOutput(Text),
    /// Go code, as part of a figure. See also [`Section::Code`].
    Code(String),
    /// Drawings that stand side by side if the page is wide enough. A renderer that can't draw leaves them out.
    Drawings(Vec<Drawing>),
    /// The same facts in two forms. A renderer that can draw shows `pictured`, and any other renderer shows `plain`.
    Either {
        pictured: Vec<Item>,
        plain: Vec<Item>,
    },
    /// The pictures of the `memory` view, in a grid. Each panel needs `width` pixels.
    Sequence {
        panels: Vec<Panel>,
        width: f64,
        labels: SequenceLabels,
    },
    /// Explains the symbols in the pictures. Each entry has an id, by which [`Page`](super::Page) drops the entries
    /// that the page has shown before.
    Legend(Vec<(&'static str, Item)>),
    /// An interactive stepper. It is left out in print, in Markdown, and in a browser without scripts.
    Stepper(Stepper),
    /// Items that are shown only where a stepper is left out.
    WithoutStepper(Vec<Item>),
}

impl Item {
    /// Whether any part of the item is marked as not the same in all the groups of a comparison.
    pub(super) fn has_marks(&self) -> bool {
        let any = |items: &[Item]| items.iter().any(Self::has_marks);
        match self {
            Self::Note(text) | Self::MarkedOutput(text) => text.has_marks(),
            Self::Table(table) => table.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.text.has_marks()),
            Self::WorkedExample { title, steps } => title.has_marks() || steps.iter().any(Text::has_marks),
            Self::Either { pictured: items, .. } | Self::WithoutStepper(items) => any(items),
            Self::Sequence { panels, .. } => panels.iter().any(|panel| panel.title.has_marks() || any(&panel.items)),
            Self::Stepper(stepper) => stepper.steps.iter().any(|step| step.title.has_marks() || any(&step.picture)),
            Self::Heading(_) | Self::Output(_) | Self::Code(_) | Self::Drawings(_) | Self::Legend(_) => false,
        }
    }
}

/// One picture of an [`Item::Sequence`], with its notes.
pub(crate) struct Panel {
    /// Usually the statement whose effect the picture shows.
    pub(crate) title: Text,
    pub(crate) items: Vec<Item>,
    /// Whether the panel has a row to itself. The others stand in pairs, if the page is wide enough.
    pub(crate) is_alone: bool,
}

/// The translated texts for an HTML page that has text diagrams in place of the pictures of an [`Item::Sequence`].
pub(crate) struct SequenceLabels {
    /// Explains the characters of the diagrams.
    pub(crate) plain_legend: Text,
    /// Says that the page has only the last frames.
    pub(crate) need_scripts: String,
}

/// The `steps` view: the code beside one picture at a time, with controls to move between the steps.
pub(crate) struct Stepper {
    /// The lines of the block's code. The flag is true for a line that the author has hidden.
    pub(crate) code: Vec<(String, bool)>,
    pub(crate) steps: Vec<Step>,
    /// The width of the pictures in pixels.
    pub(crate) width: f64,
    pub(crate) labels: StepperLabels,
    /// What each mark in the code and in the list of variables means.
    pub(crate) legend: Vec<(StepMark, String)>,
}

/// A way in which a stepper marks a line of code or a variable.
#[derive(Clone, Copy)]
pub(crate) enum StepMark {
    CurrentLine,
    CallingLine,
    PanickingLine,
    ChangedVariable,
}

/// The translated names of a stepper's parts.
pub(crate) struct StepperLabels {
    /// What a screen reader announces for the stepper as a whole.
    pub(crate) whole: String,
    pub(crate) back: String,
    pub(crate) forward: String,
    pub(crate) slider: String,
    pub(crate) output: String,
}

/// Everything that a stepper shows at one position of its slider.
pub(crate) struct Step {
    /// The step's number as text, such as "Step 3 of 7".
    pub(crate) position: String,
    pub(crate) title: Text,
    /// The line that each call on the stack has reached, counted from 1 among the visible lines. The innermost call is
    /// last.
    pub(crate) lines: Vec<usize>,
    /// Whether the last of `lines` has panicked.
    pub(crate) panics: bool,
    pub(crate) picture: Vec<Item>,
    pub(crate) variables: Vec<VariableGroup>,
    /// What the program has printed since the previous step.
    pub(crate) printed: String,
    /// What a screen reader says on arriving at this step: the title, and everything that has changed.
    pub(crate) announcement: String,
}

/// The variables of one call, or those of the package, as a stepper lists them.
pub(crate) struct VariableGroup {
    pub(crate) heading: String,
    pub(crate) lines: Vec<VariableLine>,
}

pub(crate) struct VariableLine {
    /// The variable's name and value, such as `n = 3`.
    pub(crate) text: String,
    /// Whether this step has declared or changed the variable.
    pub(crate) changed: bool,
}

/// A piece of a [`Text`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Inline {
    Plain(String),
    Code(String),
    /// Text that is not the same in all the groups of a comparison. It has no marks inside.
    Marked(Text),
}

/// A line of text, parts of which may be set as code.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text(pub(crate) Vec<Inline>);

impl Text {
    pub(super) fn code(code: impl Into<String>) -> Self {
        Self(vec![Inline::Code(code.into())])
    }

    /// Parses a message whose placeholders were filled with [`Code`] values, and sets those values as code.
    pub(super) fn with_code(message: &str) -> Self {
        // The delimiters come in pairs, so every second piece is code.
        let inline = |(at, piece): (usize, &str)| {
            if at % 2 == 0 { Inline::Plain(piece.to_owned()) } else { Inline::Code(piece.to_owned()) }
        };
        Self(message.split(CODE_DELIMITER).enumerate().filter(|(_, piece)| !piece.is_empty()).map(inline).collect())
    }

    /// Appends `more`. Neighbouring pieces of plain text are merged, so texts that look the same compare equal.
    pub(super) fn push(&mut self, more: impl Into<Text>) {
        for inline in more.into().0 {
            match (self.0.last_mut(), inline) {
                (Some(Inline::Plain(last)), Inline::Plain(more)) => *last += &more,
                (Some(Inline::Marked(last)), Inline::Marked(more)) => last.push(more),
                (_, inline) => self.0.push(inline),
            }
        }
    }

    /// This text followed by `more`.
    pub(super) fn and(mut self, more: impl Into<Text>) -> Self {
        self.push(more);
        self
    }

    pub(super) fn joined(parts: impl IntoIterator<Item = Text>, separator: &str) -> Self {
        parts.into_iter().reduce(|whole, part| whole.and(separator).and(part)).unwrap_or_default()
    }

    /// Marks the whole text as not the same in all the groups of a comparison.
    pub(super) fn mark(&mut self) {
        *self = Self(vec![Inline::Marked(self.without_marks())]);
    }

    pub(super) fn marked(mut self) -> Self {
        self.mark();
        self
    }

    pub(super) fn has_marks(&self) -> bool {
        self.0.iter().any(|inline| matches!(inline, Inline::Marked(_)))
    }

    pub(crate) fn without_marks(&self) -> Self {
        self.0.iter().fold(Self::default(), |text, inline| match inline {
            Inline::Marked(inner) => text.and(inner.clone()),
            other => text.and(Self(vec![other.clone()])),
        })
    }

    /// The text without any formatting.
    pub(crate) fn plain(&self) -> String {
        let plain = |inline: &Inline| match inline {
            Inline::Plain(text) | Inline::Code(text) => text.clone(),
            Inline::Marked(inner) => inner.plain(),
        };
        self.0.iter().map(plain).collect()
    }
}

/// Stands on both sides of the code in a message. Go source can't contain a NUL character.
const CODE_DELIMITER: char = '\0';

/// Marks the value of a message's placeholder as code. Pass the finished message to [`Text::with_code`], as in
/// `Text::with_code(&say!(language, block.panics, message = Code(panic)))`.
pub(super) struct Code<'a>(pub(super) &'a str);

impl std::fmt::Display for Code<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{CODE_DELIMITER}{}{CODE_DELIMITER}", self.0.replace(CODE_DELIMITER, ""))
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(plain: T) -> Self {
        Self(vec![Inline::Plain(plain.into())])
    }
}

#[derive(Default)]
pub(crate) struct Table {
    /// A row of headings above the column headings, each with the number of columns that it spans. The list is either
    /// empty or spans all columns.
    pub(crate) groups: Vec<(Text, usize)>,
    pub(crate) columns: Vec<ColumnHeading>,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct ColumnHeading {
    pub(crate) text: Text,
    /// A numeric column is aligned to the right, and any other column to the left.
    pub(crate) numeric: bool,
    /// Whether a long text in the column may take several lines, so that the columns after it stay in sight.
    pub(crate) wraps: bool,
}

impl ColumnHeading {
    pub(super) fn numeric(text: impl Into<Text>) -> Self {
        Self { text: text.into(), numeric: true, wraps: false }
    }

    pub(super) fn textual(text: impl Into<Text>) -> Self {
        Self { text: text.into(), numeric: false, wraps: false }
    }

    pub(super) fn wrapping(text: impl Into<Text>) -> Self {
        Self { wraps: true, ..Self::textual(text) }
    }
}

#[derive(Default)]
pub(crate) struct Row {
    pub(crate) cells: Vec<Cell>,
    /// Whether a dashed line is drawn above the row. It shows that the growth rule changes here, or that rows are left
    /// out.
    pub(crate) has_line_above: bool,
}

impl Row {
    pub(super) fn of<T: Into<Text>>(cells: impl IntoIterator<Item = T>) -> Self {
        Self { cells: cells.into_iter().map(Cell::new).collect(), has_line_above: false }
    }

    pub(super) fn highlight(&mut self) {
        for cell in &mut self.cells {
            cell.is_highlighted = true;
        }
    }
}

pub(crate) struct Cell {
    pub(crate) text: Text,
    /// Whether the cell is set in bold.
    pub(crate) is_highlighted: bool,
    /// A character such as `†` that refers to a note under the table.
    pub(crate) footnote_mark: Option<char>,
    pub(crate) bar: Option<Bar>,
}

/// A bar that shows how a cell's number compares with the largest of its kind.
#[derive(Clone, Copy)]
pub(crate) struct Bar {
    pub(super) value: u64,
    /// The value that fills the whole length. It is not 0.
    pub(super) largest: u64,
}

impl Bar {
    /// The bar's length, if a full one has the length `full`. It is rounded to the nearest whole number.
    pub(crate) fn length(self, full: usize) -> usize {
        (self.value as f64 / self.largest as f64 * full as f64).round() as usize
    }
}

impl Cell {
    pub(super) fn new(text: impl Into<Text>) -> Self {
        Self { text: text.into(), is_highlighted: false, footnote_mark: None, bar: None }
    }
}
