//! Whether the model's outcome is the real one.

use std::collections::HashMap;
use std::ops::Range;

use crate::block::Outcome;

/// What differs, if anything. `addresses` are those that the model made up, by object.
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

/// All addresses within one object must be shifted from the real ones by the same amount.
fn alike(ours: &str, theirs: &str, addresses: &[Range<u64>], shifts: &mut HashMap<u64, u64>) -> bool {
    fn number(text: &str) -> Option<(u64, &str)> {
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_hexdigit()).unwrap_or(text.len()));
        Some((u64::from_str_radix(digits, 16).ok()?, rest))
    }
    let mut same_piece = |(at, (ours, theirs)): (usize, (&str, &str))| {
        let object = |address: u64| addresses.iter().find(|object| at > 0 && object.contains(&address));
        match number(ours).and_then(|ours| Some((object(ours.0)?, ours, number(theirs)?))) {
            Some((object, ours, theirs)) => {
                ours.1 == theirs.1
                    && *shifts.entry(object.start).or_insert(theirs.0.wrapping_sub(ours.0))
                        == theirs.0.wrapping_sub(ours.0)
            }
            None => ours == theirs,
        }
    };
    ours.matches("0x").count() == theirs.matches("0x").count()
        && ours.split("0x").zip(theirs.split("0x")).enumerate().all(&mut same_piece)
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
