//! Questions that the model can't answer. A program is run once for each combination of answers.

use crate::diagnostic::{Error, Kind, Span};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Question {
    /// Whether this conversion gets a stack buffer.
    Buffer,
    MapOrder,
    /// Which of the ready cases a `select` takes.
    Case,
    /// Whether an operand is read before a call in its statement.
    Order,
    /// Whether a package variable is copied as it is, or as it started.
    FirstValue,
}

impl Question {
    pub(super) fn refusal(self, span: impl Into<Option<Span>>) -> Error {
        let (doubt, fix) = match self {
            Self::Buffer => (
                "where this release's compiler puts the slice, which hangs on what it inlines",
                "choose go=\">=1.21\"; from 1.13, //go:noinline above each function that makes or takes the slice may do",
            ),
            Self::Case => (
                "which of several ready cases this select takes, which Go leaves to chance",
                "have one case ready at a time",
            ),
            Self::Order => (
                "whether this operand is read before or after a call in its statement, and Go does not say which comes first",
                "make the call in a statement of its own; for a package variable, do that in `func init`",
            ),
            Self::FirstValue => (
                "whether the compiler copies this variable's first value, which an earlier call has changed",
                "make the copy in `func init`",
            ),
            Self::MapOrder => (
                "the order of this map, which Go leaves to chance",
                "collect the keys in a slice, sort it, and range over that",
            ),
        };
        Kind::Undecidable.at(span, format!("the result depends on {doubt}")).hint(fix)
    }
}

/// For a view that tells where the array made at `span` is, when the model can't.
pub(crate) fn unknown_place(span: Span) -> Error {
    Question::Buffer.refusal(span)
}

/// A block's caption says that its addresses are made up, but a value in prose has no caption.
pub(crate) fn address_in_prose(span: Span) -> Error {
    Kind::Undecidable
        .at(span, "this value has an address in it, which differs from run to run")
        .hint("print it in a block, or compare two addresses with ==")
}

struct Choice {
    answer: usize,
    answers: usize,
    question: Question,
    span: Span,
}

/// The answers of the current run: a path through the tree of all combinations.
#[derive(Default)]
pub(super) struct Choices {
    path: Vec<Choice>,
    asked: usize,
    /// Whether every order of a small map is tried, even where one might stand for all.
    pub(super) tries_all_map_orders: bool,
    /// Whether one has stood for all.
    pub(super) skipped_map_orders: bool,
    /// Whether such a range has appended in place after its first iteration. A run in the opposite order then shows
    /// whether another iteration reads that array.
    pub(super) needs_reversed_run: bool,
    /// Whether this is that run.
    pub(super) reverses_maps: bool,
}

impl Choices {
    pub(super) fn with_all_map_orders() -> Self {
        Self { tries_all_map_orders: true, ..Self::default() }
    }

    pub(super) fn with_reversed_maps() -> Self {
        Self { reverses_maps: true, ..Self::default() }
    }

    /// One of `answers` answers, counted from 0.
    pub(super) fn pick(&mut self, answers: usize, question: Question, span: Span) -> usize {
        if answers < 2 {
            return 0;
        }
        if self.asked == self.path.len() {
            self.path.push(Choice { answer: 0, answers, question, span });
        }
        self.asked += 1;
        self.path[self.asked - 1].answer
    }

    /// Starts over with the same answers.
    pub(super) fn repeat(&mut self) {
        self.asked = 0;
    }

    /// Moves to the next combination, if one is left.
    pub(super) fn advance(&mut self) -> bool {
        self.asked = 0;
        while self.path.pop_if(|last| last.answer + 1 == last.answers).is_some() {}
        self.path.last_mut().map(|last| last.answer += 1).is_some()
    }

    /// Blames the question whose answer changed last.
    pub(super) fn refusal(&self) -> Error {
        let changed = self.path.iter().rfind(|choice| choice.answer > 0);
        let blamed = changed.expect("a second run has a changed answer");
        blamed.question.refusal(blamed.span)
    }
}
