//! Answers questions about the running program, and leaves it as it was.

use super::interfaces::Interface;
use super::strings::lossy;
use super::{Flow, Machine, Stop};
use crate::diagnostic::Kind;
use crate::go::outcome::{Answer, Seen, Turn};
use crate::go::types::Shape;
use crate::runtime::Header;

const MOST_TURNS: usize = 4096;
const TURNS_WITH_VALUES: usize = 16;
/// No comment spells out a longer list.
const LONGEST_CLAIMED_LIST: u64 = 1000;

#[derive(Default)]
pub(super) struct Inquiry {
    pub(super) answer: Answer,
    /// Whether it is for a value in prose, which needs the text in full.
    is_for_prose: bool,
    /// How much had been printed when each run of the statement started that has not ended.
    open: Vec<usize>,
}

impl Inquiry {
    pub(super) fn new(is_for_prose: bool) -> Self {
        Self { is_for_prose, ..Self::default() }
    }
}

impl Machine<'_> {
    fn is_inquiring(&self) -> bool {
        self.recorder.current == self.shown.len()
    }

    pub(super) fn open_inquiry(&mut self, number: usize) {
        if !self.is_inquiring()
            && !self.inquiries[number].answer.has_more_turns
            && self.inquiries[number].open.len() < MOST_TURNS
        {
            self.inquiries[number].open.push(self.output.len());
        }
    }

    /// `call` is the code that gives the values, and where its arguments are.
    pub(super) fn answer(&mut self, number: usize, call: Option<(usize, usize)>) -> Flow {
        let turns = self.inquiries[number].answer.turns.len();
        if self.is_inquiring() || turns == MOST_TURNS {
            self.inquiries[number].answer.has_more_turns |= turns == MOST_TURNS;
            return Ok(());
        }
        let start = self.inquiries[number].open.pop().unwrap_or(self.output.len());
        self.spend(20 + (self.output.len() - start) as u64)?;
        let (printed, printed_until) = (lossy(&self.output[start..]), self.blocks[self.recorder.current].output.len());
        let values = match call.filter(|_| turns < TURNS_WITH_VALUES).map(|(code, args)| self.aside(number, code, args))
        {
            Some(Err(Stop::Refuse(error))) if self.steps >= 0 => {
                self.inquiries[number].answer.error = Some(error);
                Vec::new()
            }
            values => values.transpose()?.unwrap_or_default(),
        };
        self.inquiries[number].answer.turns.push(Turn { printed, printed_until, values });
        Ok(())
    }

    /// Calls `code`, and then undoes all that it did.
    fn aside(&mut self, number: usize, code: usize, args: usize) -> Flow<Vec<Seen>> {
        let args = self.stack[args..][..self.executable.functions[code].param_cells as usize].to_vec();
        let (block, printed) = (std::mem::replace(&mut self.recorder.current, self.shown.len()), self.output.len());
        let (observer, panics, frames, stack) =
            (self.observer.take(), std::mem::take(&mut self.panics), self.frames.len(), self.stack.len());
        let addresses = std::mem::take(&mut self.addresses);
        self.heap.start_journal();
        self.callbacks += 1;
        let seen = self.invoke(code, 0, &args, None).and_then(|values| {
            values.chunks(2).map(|value| self.see([value[0], value[1]], self.inquiries[number].is_for_prose)).collect()
        });
        let seen = match seen {
            Err(Stop::Panic) => {
                let span = self.panics.last().expect("a panic is under way").span;
                self.uncaught_panic().and_then(|text| {
                    Err(Stop::Refuse(
                        Kind::Expectation.at(span, format!("the program panics: {}", text.unwrap_or_default())),
                    ))
                })
            }
            seen => seen,
        };
        self.callbacks -= 1;
        self.heap.undo_journal();
        self.output.truncate(printed);
        self.frames.truncate(frames);
        self.stack.truncate(stack);
        (self.recorder.current, self.observer, self.panics, self.addresses) = (block, observer, panics, addresses);
        seen
    }

    fn see(&mut self, value: Interface, in_full: bool) -> Flow<Seen> {
        let held = self.unboxed(value);
        let header = held.as_ref().and_then(|(ty, cells)| {
            self.header_of(*ty, cells).or(self.types.length(*ty).map(|len| Header { len, cap: len }))
        });
        let is_short = header.is_none_or(|header| header.len <= LONGEST_CLAIMED_LIST);
        let text = (in_full || is_short).then(|| self.sprint(&[value], false)).transpose()?.map(|text| lossy(&text));
        let is_nil = held.as_ref().is_none_or(|(ty, cells)| self.types.shape(*ty).has_nil() && cells[0] == 0);
        let is_float = held.as_ref().is_some_and(|(ty, _)| matches!(self.types.shape(*ty), Shape::Float(_)));
        Ok(Seen { text, header, is_nil, is_float, spelling: held.and_then(|(ty, cells)| self.spelling(ty, &cells)) })
    }
}
