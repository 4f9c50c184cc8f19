//! Turns the rate at which a benchmark allocates into the figures that `go test` prints.
//!
//! `go test` divides a total by `b.N` and rounds down. For a large `b.N` that gives the rate, rounded down, with one
//! exception. If the rate is a whole number and the total falls short of it by any amount, the result is one less. Take
//! `strconv.Itoa(i)`, which allocates once for each `i` from 100 on: it reports 0 allocs/op.

use super::sample::Counts;
use crate::diagnostic::Error;
use crate::go::choices::uncountable;
use crate::trace::{PerOp, Steady, Uncounted, Unsteady};

/// The runtime allocates a little for itself during a benchmark, which can make up for a small shortfall. It does not
/// make up for this many allocations, unless the garbage collector runs very often.
const CERTAIN_SHORTFALL: i128 = 90;
/// A benchmark that takes more bytes than this in each iteration makes the garbage collector run very often.
const MOST_BYTES_FOR_CERTAIN_SHORTFALL: u64 = 32;

#[derive(Debug, Clone, Copy)]
pub(super) struct Figures {
    pub(super) bytes: PerOp,
    pub(super) allocs: PerOp,
    pub(super) uses_pool: bool,
}

/// A total that grows in proportion to `b.N`, apart from a constant.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rate {
    /// The total grows by `amount` in every so many `iterations`.
    pub(super) amount: u64,
    pub(super) iterations: u64,
    /// By how much the total is above that proportion. It is negative for a shortfall. If it varies with `b.N`, this is
    /// its lowest value.
    pub(super) offset: i128,
}

impl Rate {
    /// Whether the total falls just short of a whole number for each iteration.
    fn falls_short(self) -> bool {
        self.amount > 0 && self.amount.is_multiple_of(self.iterations) && self.offset < 0
    }

    fn figure(self, first_turn_has_buffer: bool) -> PerOp {
        if self.falls_short() && !first_turn_has_buffer {
            return PerOp::Unsteady(Unsteady::DependsOnN);
        }
        PerOp::Steady(Steady {
            value: self.amount / self.iterations,
            may_print_one_less: self.falls_short(),
            once: self.offset.clamp(0, u64::MAX.into()) as u64,
        })
    }
}

impl Figures {
    /// The figures for these rates. `first_turn_has_buffer` says that an early iteration used a stack buffer which the
    /// later ones don't get.
    pub(super) fn of(
        bytes: Result<Rate, Unsteady>,
        allocs: Result<Rate, Unsteady>,
        first_turn_has_buffer: bool,
        counts: &Counts,
    ) -> Self {
        let figure =
            |rate: Result<Rate, _>| rate.map_or_else(PerOp::Unsteady, |rate| rate.figure(first_turn_has_buffer));
        let is_quiet = !counts.uses_pool
            && !counts.keeps_growing
            && counts.totals.bytes <= MOST_BYTES_FOR_CERTAIN_SHORTFALL * counts.totals.allocs;
        let allocs = match allocs {
            Ok(rate) if rate.falls_short() && rate.offset <= -CERTAIN_SHORTFALL => {
                let value = rate.amount / rate.iterations - 1;
                if is_quiet && value == 0 {
                    PerOp::Steady(Steady { value, may_print_one_less: false, once: 0 })
                } else {
                    PerOp::Unsteady(Unsteady::DependsOnN)
                }
            }
            allocs => figure(allocs),
        };
        Self { bytes: figure(bytes), allocs, uses_pool: counts.uses_pool }
    }

    /// The outcome for a benchmark whose iterations do something that is left uncounted, or `None` if they don't. What
    /// came before the total of gaps had reached `after` is not a part of those iterations.
    pub(super) fn of_uncounted(counts: &Counts, after: u64) -> Option<Result<Self, Error>> {
        let mut repeated =
            counts.uncounted.iter().filter(|(_, times)| times.latest > after).map(|(gap, _)| *gap).peekable();
        repeated.peek()?;
        Some(match repeated.find(|(_, why)| *why != Uncounted::MapHash) {
            Some((span, why)) => Err(uncountable(span, why)),
            None => {
                let by_chance = PerOp::Unsteady(Unsteady::MapHash);
                Ok(Self { bytes: by_chance, allocs: by_chance, uses_pool: counts.uses_pool })
            }
        })
    }
}
