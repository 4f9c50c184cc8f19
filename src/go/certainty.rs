//! Compares two runs of one block that differ in something the model can't decide, such as the order of a map.
//!
//! Real Go may give either run, so the page may only state what is true of both. See [`choices`](super::choices).

use super::outcome::ShownViews;
use crate::trace::{Benchmark, Coverage, PerOp, Run, SliceHistory};

/// Drops from `run` whatever differs in the `other` run. Returns false if the page would show such a difference, in
/// which case the block has to be refused.
pub(super) fn keep_what_is_certain(run: &mut Run, other: &Run, shown: &ShownViews) -> bool {
    // This names every field, so that a new one does not compile until it is dealt with here.
    let Run {
        slices,
        unnamed,
        output,
        deferred_output,
        panic,
        panic_site,
        has_stack_address,
        frames,
        steps,
        placements,
        values,
        cost,
        benchmarks,
        verdict,
        // Both runs have the same target.
        target: _,
        // These two say how complete `slices` and `unnamed` are, which are compared themselves.
        coverage: _,
        all_arrays_known: _,
        // Made-up addresses only serve to find them in the output, which is compared itself.
        addresses: _,
        // These are filled in after all runs have been compared.
        bugs: _,
        earlier_deferred_output: _,
        rejection: _,
        is_unordered: _,
        output_if_printed: _,
        capacity_mismatch: _,
    } = other;

    let same_output = run.output == *output || shown.unordered && sorted_lines(&run.output) == sorted_lines(output);
    let same_growths = have_same_growths(run, other);
    let same_values = run.values == *values;
    let same_benchmarks = merge_benchmarks(&mut run.benchmarks, benchmarks);
    let looks_alike = same_output
        && run.deferred_output == *deferred_output
        && run.panic == *panic
        && run.panic_site == *panic_site
        && run.frames == *frames
        && run.steps == *steps
        && (!shown.growths || same_growths)
        && (!shown.values || same_values)
        && (!shown.placements || run.placements == *placements)
        && run.cost == *cost
        && run.verdict == *verdict
        && same_benchmarks;

    run.is_unordered |= run.output != *output;
    run.has_stack_address |= has_stack_address;
    run.all_arrays_known &= run.slices == *slices && run.unnamed == *unnamed;
    run.placements.retain(|placement| placements.contains(placement));
    if !same_values {
        run.values = None;
    }
    if !same_growths {
        run.slices.clear();
        run.coverage = Coverage::Undecided;
    }
    looks_alike
}

fn sorted_lines(output: &str) -> Vec<&str> {
    let mut lines: Vec<_> = output.lines().collect();
    lines.sort_unstable();
    lines
}

/// Whether the tables of growths would be the same for both runs.
fn have_same_growths(one: &Run, other: &Run) -> bool {
    let growths = |run| {
        Run::slices_that(run, SliceHistory::grew)
            .map(|slice| (&slice.name, slice.storage, &slice.growths, &slice.moves, &slice.sequence, slice.end))
    };
    growths(one).eq(growths(other))
}

/// Whether two runs have the same figures for the same benchmarks. What qualifies a figure in either is kept.
fn merge_benchmarks(benchmarks: &mut [Benchmark], others: &[Benchmark]) -> bool {
    let merge = |figure: &mut PerOp, other: PerOp| match (figure, other) {
        (PerOp::Steady(steady), PerOp::Steady(other)) => {
            steady.may_print_one_less |= other.may_print_one_less;
            steady.once = steady.once.max(other.once);
            steady.value == other.value
        }
        (figure, other) => figure.steady().is_none() && other.steady().is_none(),
    };
    benchmarks.len() == others.len()
        && benchmarks.iter_mut().zip(others).all(|(one, other)| {
            one.name == other.name && merge(&mut one.bytes, other.bytes) && merge(&mut one.allocs, other.allocs)
        })
}
