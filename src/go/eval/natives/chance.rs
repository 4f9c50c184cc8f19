//! Makes up the numbers that packages `math/rand` and `time` give.
//!
//! They are not those of real Go, even for a fixed seed. A program runs only if `middle_end/relevance` has shown that
//! they can't change what it prints or allocates.

use super::Rows;
use crate::diagnostic::{Error, Kind, Span};
use crate::message::message;

pub(super) const ROWS: Rows = &[("model.chance", |cx, args| args.give(cx.chance.next()))];

/// The multiplier of a linear congruential generator, from Knuth's MMIX.
const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

#[derive(Default)]
pub(crate) struct Chance {
    state: u64,
    was_used: bool,
}

impl Chance {
    fn next(&mut self) -> u64 {
        self.was_used = true;
        self.state = self.state.wrapping_add(1).wrapping_mul(MULTIPLIER);
        // The low bits of such a generator have short periods, so the high ones are mixed into them.
        self.state ^ self.state >> 32
    }

    /// Starts the sequence of numbers again. A benchmark does so in each iteration, so that its iterations can repeat.
    pub(crate) fn restart(&mut self) {
        self.state = 0;
    }

    pub(crate) fn was_used(&self) -> bool {
        self.was_used
    }

    /// The error for a panic at `span` in a program that has used a made-up number, which may have caused the panic.
    pub(crate) fn panic_refusal(&self, span: Span) -> Error {
        Kind::Undecidable.at(span, message!(error.random_panic)).hint(message!(hint.fixed_numbers))
    }
}
