//! Compares the model's steady figures with the result lines of real benchmarks.
//!
//! A real figure agrees only if the model accounts for it. It may be one less where the model says so, and it may include
//! its share of what the benchmark allocates once. If it is off by no more than the runtime's own allocations can explain,
//! the run was too short to tell, and counts as not checked.

use super::go_test::Measured;
use crate::claims::{Conditions, printable};
use crate::trace::Benchmark;

const UNITS: [&str; 2] = ["B/op", "allocs/op"];

/// Describes each difference. Fails, with the reason, if nothing differs for certain but some figure can't be confirmed.
pub(super) fn differences(model: &[Benchmark], real: &[Measured]) -> Result<Vec<String>, &'static str> {
    let ours = Vec::from_iter(model.iter().map(|benchmark| benchmark.name.as_str()));
    let theirs = Vec::from_iter(real.iter().map(|measured| measured.name.as_str()));
    if ours != theirs {
        return Ok(vec![format!("  the benchmarks\n  model: {}\n  real:  {}", ours.join(" "), theirs.join(" "))]);
    }
    let (mut differences, mut is_in_doubt) = (Vec::new(), false);
    for (benchmark, Measured { name, iterations, figures }) in model.iter().zip(real) {
        let with_noise = printable(benchmark, Conditions { iterations: Some(*iterations), processors: Some(1) });
        for (at, unit) in UNITS.into_iter().enumerate() {
            let (Some(steady), real) = (benchmark.figures()[at].steady(), figures[at]) else { continue };
            let least = steady.value.saturating_sub(steady.may_print_one_less.into());
            if (least..=steady.value + steady.once / iterations).contains(&real) {
                continue;
            }
            if with_noise[at].as_ref().is_some_and(|range| range.contains(&real)) {
                is_in_doubt = true;
            } else {
                let value = steady.value;
                differences.push(format!(
                    "  {name}: the model has {value} {unit}, and real Go {real} with b.N = {iterations}"
                ));
            }
        }
    }
    if is_in_doubt && differences.is_empty() {
        return Err("a benchmark is too slow to tell its figures from the runtime's own allocations");
    }
    Ok(differences)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::{PerOp, Steady};

    /// Whether a real B/op after 1,000 iterations agrees with the steady figure `bytes`. `None` means that it is not checked.
    fn agrees(bytes: Steady, real: u64) -> Option<bool> {
        let (name, allocs) =
            ("BenchmarkA".to_owned(), PerOp::Steady(Steady { value: 1, may_print_one_less: false, once: 0 }));
        let model = Benchmark { name: name.clone(), bytes: PerOp::Steady(bytes), allocs, uses_pool: false };
        differences(&[model], &[Measured { name, iterations: 1000, figures: [real, 1] }])
            .ok()
            .map(|found| found.is_empty())
    }

    #[test]
    fn a_figure_agrees_only_as_far_as_the_model_accounts_for_it() {
        let exact = Steady { value: 56, may_print_one_less: false, once: 0 };
        assert_eq!([55, 56, 57].map(|real| agrees(exact, real)), [false, true, false].map(Some));
        let one_less = Steady { may_print_one_less: true, ..exact };
        assert_eq!([54, 55, 57].map(|real| agrees(one_less, real)), [false, true, false].map(Some));
        assert_eq!([58, 59].map(|real| agrees(Steady { once: 2048, ..exact }, real)), [true, false].map(Some));
        let large = Steady { value: 1 << 20, ..exact };
        assert_eq!([1, 4096].map(|more| agrees(large, (1 << 20) + more)), [None, Some(false)]);
    }
}
