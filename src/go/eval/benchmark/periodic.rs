//! Finds the figures of a benchmark whose iterations have started to repeat.
//!
//! Two iterations count as alike if all their decisions had the same operands, and they made the same allocations. A
//! number that changes for ever, and that could ever change what is allocated, would show in one of those operands.
//!
//! ```go
//! for i := 0; i < b.N; i++ {
//!     if i%3 == 0 { // the operands are (0, 0), (1, 0), (2, 0), (0, 0) and so on, which is a period of 3
//!         sink = make([]byte, 32) // 32 bytes in 3 iterations are 10 B/op
//!     }
//! }
//! ```

use super::figures::{Figures, Rate};
use super::sample::{Boundary, Counts, Totals};
use crate::diagnostic::Result;

/// The figures of a run with these `boundaries` around its iterations, or `None` if the iterations don't repeat.
pub(super) fn figures(boundaries: &[Boundary], counts: &Counts) -> Option<Result<Figures>> {
    let length = boundaries.len() - 1;
    let hashes: Vec<_> = boundaries[1..].iter().rev().map(|boundary| boundary.hash).collect();
    let period = period_at_start(&hashes)?;
    let (start, end) = (boundaries[length - period].totals, boundaries[length].totals);
    if end.gaps > start.gaps {
        return Figures::of_uncounted(counts, start.gaps);
    }
    let rate = |total: fn(&Totals) -> u64| {
        let (amount, after_loop) = (total(&end) - total(&start), total(&counts.totals) - total(&end));
        // The loop can stop anywhere in the period, and the total is not equally far from the proportion everywhere.
        let offset_after = |iterations: usize| {
            let in_proportion = (u128::from(amount) * iterations as u128).div_ceil(period as u128);
            i128::from(total(&boundaries[iterations].totals)) + i128::from(after_loop) - in_proportion as i128
        };
        let offset = (length - period..length).map(offset_after).min().expect("a period has an iteration");
        Rate { amount, iterations: period as u64, offset }
    };
    let first_turn_has_buffer = rate(|totals| totals.stack_buffers).offset > 0;
    Some(Ok(Figures::of(
        Ok(rate(|totals| totals.bytes)),
        Ok(rate(|totals| totals.allocs)),
        first_turn_has_buffer,
        counts,
    )))
}

/// The period with which `hashes` repeat from their start on. They must repeat at least once, and keep to the period
/// for at least half of the list.
fn period_at_start(hashes: &[u64]) -> Option<usize> {
    // This is the prefix function of the Knuth–Morris–Pratt algorithm. `borders[n]` is the length of the longest proper
    // prefix of the first `n` hashes that is also their suffix, so their shortest period is `n - borders[n]`.
    let mut borders = vec![0; hashes.len() + 1];
    for end in 1..hashes.len() {
        let mut border = borders[end];
        while border > 0 && hashes[border] != hashes[end] {
            border = borders[border];
        }
        borders[end + 1] = border + usize::from(hashes[border] == hashes[end]);
    }
    let mut lengths = (hashes.len().div_ceil(2).max(1)..=hashes.len()).rev();
    lengths.find_map(|length| Some(length - borders[length]).filter(|period| 2 * period <= length))
}

#[cfg(test)]
mod tests {
    use super::period_at_start;

    #[test]
    fn a_period_must_repeat_and_cover_half_of_the_list() {
        assert_eq!(period_at_start(&[7, 7, 1]), Some(1));
        assert_eq!(period_at_start(&[7, 7, 8, 7, 7, 8, 7, 1]), Some(3));
        assert_eq!(period_at_start(&[7, 7, 1, 2, 3, 4]), None);
        assert_eq!(period_at_start(&[7, 8, 7]), None);
        assert_eq!(period_at_start(&[7]), None);
    }
}
