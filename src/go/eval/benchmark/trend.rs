//! Finds the figures of a benchmark whose iterations don't repeat, from three runs of n, 2n and 4n iterations.
//!
//! A total that grows in proportion to `b.N` gains twice as much from the second run to the third as from the first to
//! the second. Each expression is judged by itself:
//!
//! ```go
//! s := make([]int, 0, b.N) // one allocation, whose size is in proportion: 8 B/op and 0 allocs/op
//! var t []int
//! for i := 0; i < b.N; i++ {
//!     s = append(s, i)     // allocates nothing, and ends with no room to spare in every run
//!     t = append(t, i)     // allocates ever more rarely: 0 allocs/op, and no steady B/op
//! }
//! ```
//!
//! The three runs say nothing about larger ones if some decision comes closer to another outcome in each of them, as
//! `len(t) > 1000000` would.

use super::figures::{Figures, Rate};
use super::sample::{Sample, SiteTotals};
use crate::diagnostic::{Result, Span};
use crate::go::code::DecisionKind;
use crate::trace::{Uncounted, Unsteady};

/// An allocation that is made in only some iterations counts as regular if it has a period that divides this. Three runs
/// are too few to tell the rate of a rarer one.
pub(super) const LONGEST_PERIOD: u64 = 60;

/// What three runs show.
pub(super) enum Trend {
    /// Longer runs would give the same result.
    Settled(Result<Figures>),
    /// Some total is not in proportion, but longer runs may find a period. If they don't, these are the figures.
    Irregular(Figures),
    /// The decision at this span is coming closer to another outcome.
    Approaching(Option<Span>),
}

/// One figure while the expressions are added up.
struct Sum {
    rate: Rate,
    unsteady: Option<Unsteady>,
}

impl Sum {
    fn add(&mut self, gain: u64, first_total: u64) {
        self.rate.amount += gain;
        self.rate.offset += i128::from(first_total) - i128::from(gain);
    }

    fn result(&self) -> std::result::Result<Rate, Unsteady> {
        self.unsteady.map_or(Ok(self.rate), Err)
    }
}

/// How much a total gains in the first run's number of iterations, if it grows in proportion to `b.N`.
fn gain([first, second, third]: [u64; 3]) -> Option<u64> {
    let gain = second.checked_sub(first)?;
    (third.checked_sub(second)? == gain.checked_mul(2)?).then_some(gain)
}

/// Whether a total grows clearly faster than `b.N`, as the bytes of `s += "x"` do.
fn outgrows_n([_, second, third]: [u64; 3]) -> bool {
    third / 3 > second
}

/// Judges three runs, of which the second and the third are each twice as long as the one before.
pub(super) fn judge(runs: [&Sample; 3]) -> Trend {
    let [first, second, third] = runs;
    let empty = || Sum { rate: Rate { amount: 0, iterations: first.length, offset: 0 }, unsteady: None };
    let (mut bytes, mut allocs) = (empty(), empty());

    let mut growing = Vec::new();
    for (key @ (_, decision), now) in &third.extremes {
        let Some(before) = second.extremes.get(key) else { continue };
        let (is_closer, is_larger) = (now.closest < before.closest, now.largest > before.largest);
        match decision.kind {
            DecisionKind::Room if is_larger => {
                growing.extend(decision.span);
                // The slice may have had room so far, but it will run out.
                if is_closer {
                    bytes.unsteady = Some(Unsteady::KeepsGrowing);
                }
            }
            DecisionKind::Magnitude if is_larger => _ = bytes.unsteady.get_or_insert(Unsteady::DependsOnN),
            DecisionKind::Magnitude => {}
            DecisionKind::Room | DecisionKind::Comparison | DecisionKind::FloatComparison | DecisionKind::Remainder => {
                if is_closer {
                    return Trend::Approaching(decision.span);
                }
            }
        }
    }

    // Two things that are left uncounted don't stand in the way. A pool may be set up once, in the first iterations. And a
    // map that keeps growing allocates far less than once in each iteration, whatever its hash function is.
    let mut counts = third.counts.clone();
    counts.uncounted.retain(|(span, why), times| match why {
        Uncounted::ColdPool => {
            second.counts.uncounted.get(&(*span, *why)).is_none_or(|before| times.count > before.count)
        }
        Uncounted::MapHash if growing.contains(span) => {
            bytes.unsteady = Some(Unsteady::KeepsGrowing);
            false
        }
        _ => true,
    });
    if let Some(outcome) = Figures::of_uncounted(&counts, 0) {
        return Trend::Settled(outcome);
    }

    let (mut is_irregular, mut is_uneven) = (false, false);
    let mut keys: Vec<_> = runs.iter().flat_map(|run| run.counts.sites.keys()).collect();
    keys.sort_by_key(|(span, is_growth)| (span.start, span.end, *is_growth));
    keys.dedup();
    for key @ (span, is_growth) in keys {
        let of = |field: fn(SiteTotals) -> u64| runs.map(|run| run.counts.sites.get(key).copied().map_or(0, field));
        let (counts, taken) = (of(|site| site.allocs), of(|site| site.bytes));
        let regular_gain = gain(counts).filter(|gain| (gain * LONGEST_PERIOD).is_multiple_of(first.length));
        // Each growth multiplies the capacity, so the growths of one slice or map come ever more rarely.
        if *is_growth && growing.contains(span) && regular_gain.is_none_or(|gain| gain == 0) && counts[2] < first.length
        {
            bytes.unsteady = Some(Unsteady::KeepsGrowing);
            continue;
        }
        match regular_gain {
            Some(gain) => allocs.add(gain, counts[0]),
            None => allocs.unsteady = Some(Unsteady::DependsOnN),
        }
        // The runs end where the period of such an allocation does. A run that ends elsewhere may fall short.
        if regular_gain.is_some_and(|gain| !gain.is_multiple_of(first.length)) {
            is_uneven = true;
        }
        // A few arrays whose size depends on `b.N` are rounded up by less than a page each, which comes to nothing.
        // Their sizes must be a whole multiple of `b.N`, because a capacity that is already rounded can double by luck.
        let is_sized_by_n = regular_gain == Some(0) && taken[0] != taken[2];
        let measured = if is_sized_by_n { of(|site| site.requested) } else { taken };
        let is_sound = |gain: &u64| regular_gain.is_some() && (!is_sized_by_n || gain.is_multiple_of(first.length));
        match gain(measured).filter(is_sound) {
            Some(gain) => bytes.add(gain, measured[0]),
            None => {
                bytes.unsteady.get_or_insert(Unsteady::DependsOnN);
                is_irregular |= !outgrows_n(measured);
            }
        }
    }
    let tiny_bytes = runs.map(|run| run.counts.tiny_bytes);
    match gain(tiny_bytes) {
        Some(gain) => bytes.add(gain, tiny_bytes[0]),
        None if bytes.unsteady.is_some() => {}
        None => (bytes.unsteady, is_irregular) = (Some(Unsteady::DependsOnN), true),
    }

    if is_uneven {
        (bytes.rate.offset, allocs.rate.offset) = (-1, -1);
    }

    let buffers = runs.map(|run| run.counts.totals.stack_buffers);
    let first_turn_has_buffer = gain(buffers).is_some_and(|gain| buffers[0] > gain);
    // The rare allocations of something that keeps growing may or may not make up for a shortfall.
    counts.keeps_growing = !growing.is_empty();
    let figures = Figures::of(bytes.result(), allocs.result(), first_turn_has_buffer, &counts);
    if is_irregular { Trend::Irregular(figures) } else { Trend::Settled(Ok(figures)) }
}
