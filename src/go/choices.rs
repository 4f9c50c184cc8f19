//! Questions that the model can't answer. A program is run once for each combination of answers.

use super::syntax::ast::Name;
use crate::diagnostic::{Error, Kind, Span};

#[derive(Debug, Clone)]
pub(super) enum Question {
    /// Whether the compiler inlines this function.
    Inlining(Name),
    /// Whether this append or conversion gets a stack buffer.
    Buffer,
    MapOrder,
}

impl Question {
    pub(super) fn refusal(&self, span: Span) -> Error {
        let (doubt, fix) = match self {
            Self::Inlining(name) if &**name == "func" => (
                "whether the compiler inlines this function literal".to_owned(),
                "make it a function with //go:noinline on the line above, or write storage=heap after the tags"
                    .to_owned(),
            ),
            Self::Inlining(name) => (
                format!("whether the compiler inlines {name}"),
                format!("put //go:noinline on the line above {name}, or write storage=heap after the tags"),
            ),
            Self::Buffer => (
                "whether the compiler puts this array on the stack".to_owned(),
                "write storage=heap after the tags, or make the slice escape by printing it".to_owned(),
            ),
            Self::MapOrder => (
                "the order of this map, which Go leaves to chance".to_owned(),
                "collect the keys in a slice, sort it, and range over that".to_owned(),
            ),
        };
        Kind::Undecidable.at(span, format!("the result depends on {doubt}")).hint(fix)
    }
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
}

impl Choices {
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

    /// Moves to the next combination, if one is left.
    pub(super) fn advance(&mut self) -> bool {
        self.asked = 0;
        while self.path.pop_if(|last| last.answer + 1 == last.answers).is_some() {}
        self.path.last_mut().map(|last| last.answer += 1).is_some()
    }

    /// Blames the question whose answer changed last.
    pub(super) fn refusal(&self) -> Option<Error> {
        let changed = self.path.iter().rfind(|choice| choice.answer > 0);
        changed.or(self.path.first()).map(|choice| choice.question.refusal(choice.span))
    }
}
