//! Compares the output and the panic that the model predicts with those of a real run.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::block::Outcome;

/// Describes the first line in which the two outcomes differ, if there is one. `addresses` has the range of addresses
/// that the model made up for each object whose address was printed. With `is_unordered`, the lines are sorted first.
pub(super) fn difference(
    model: &Outcome,
    real: &Outcome,
    addresses: &[Range<u64>],
    is_unordered: bool,
) -> Option<String> {
    let [model, real] = [model, real].map(|outcome| match outcome {
        Outcome::Rejected => "(does not compile)".to_owned(),
        Outcome::Ran { output, panic } => {
            format!("{output}{}", panic.as_ref().map(|panic| format!("panic: {panic}")).unwrap_or_default())
        }
    });
    // For each object, by its first made-up address: the distance from its made-up addresses to its real ones.
    let mut shifts = HashMap::new();
    let [mut ours, mut theirs] = [&model, &real].map(|text| {
        let mut lines: Vec<_> = text.split('\n').collect();
        if is_unordered {
            lines.sort_unstable();
        }
        lines.into_iter()
    });
    let pairs = std::iter::from_fn(|| Some((ours.next(), theirs.next())).filter(|pair| *pair != (None, None)));
    let (at, (ours, theirs)) = pairs.enumerate().find(|(_, pair)| {
        pair.0.zip(pair.1).is_none_or(|(ours, theirs)| !alike(ours, theirs, addresses, &mut shifts))
    })?;
    let [ours, theirs] = [ours, theirs].map(|line| line.unwrap_or("(nothing)"));
    Some(format!("  line {} of the output\n  model: {ours}\n  real:  {theirs}", at + 1))
}

/// Drops all of the output but its last line.
pub(super) fn keep_last_line(outcome: &mut Outcome) {
    if let Outcome::Ran { output, .. } = outcome {
        *output = output.lines().last().unwrap_or_default().to_owned();
    }
}

/// Whether the model's line and the real line are the same, apart from addresses. A made-up address matches any real
/// one, as long as all addresses within one object differ from the real ones by the same amount. `shifts` remembers
/// that amount from line to line.
fn alike(ours: &str, theirs: &str, addresses: &[Range<u64>], shifts: &mut HashMap<u64, u64>) -> bool {
    // A line is cut into numbers, which may be decimal or hex, and single characters.
    static PIECE: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?s)(?:0x)?[[:xdigit:]]+|.").expect("it is fixed"));
    // This gives `None` unless `ours` is a made-up address and `theirs` is a number.
    let mut is_shifted = |ours: &str, theirs: &str, radix: u32| {
        let [own, real] = [ours, theirs].map(|text| {
            u64::from_str_radix(text.strip_prefix("0x").filter(|_| radix == 16).unwrap_or(text), radix).ok()
        });
        let (own, shift) = (own?, real?.wrapping_sub(own?));
        Some(*shifts.entry(addresses.iter().find(|object| object.contains(&own))?.start).or_insert(shift) == shift)
    };
    let [ours, theirs] =
        [ours, theirs].map(|line| PIECE.find_iter(line).map(|piece| piece.as_str()).collect::<Vec<_>>());
    ours.len() == theirs.len()
        && ours
            .into_iter()
            .zip(theirs)
            .all(|(a, b)| is_shifted(a, b, 10).or_else(|| is_shifted(a, b, 16)).unwrap_or(a == b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differs(model: &str, real: &str) -> bool {
        let [model, real] = [model, real].map(|output| Outcome::Ran { output: output.to_owned(), panic: None });
        difference(&model, &real, &[0x1000..0x1020, 0x3000..0x3020], false).is_some()
    }

    #[test]
    fn addresses_may_differ_but_their_offsets_may_not() {
        assert!(!differs("0x1000 0x1008 0x3000\n", "0xc040 0xc048 0xa0\n"));
        assert!(differs("0x1000 0x1008\n", "0xc040 0xc050\n"));
        assert!(differs("0x1000\n0x1000\n", "0xc040\n0xc080\n"));
        assert!(differs("0x10\n", "0x11\n"));
        assert!(differs("1\n", "1\n2\n"));
    }
}
