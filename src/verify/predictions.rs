//! Compares the model's [`Predictions`] with the [`Evidence`] from real Go: the compiler's decisions with its remarks,
//! and the arrays with the heap profile.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::{Allocator, Evidence};
use crate::block::{PredictedRemark, Predictions};
use crate::go::{NO_ESCAPES, Remark};
use crate::runtime::{Target, ToolchainFeature};
use crate::trace::{Maker, Residence};

/// The runtime packs objects that are smaller than this, and hold no pointers, into shared blocks of this size. The
/// profile lists only the blocks. See `maxTinySize` in Go's `runtime/malloc.go`.
const TINY_BLOCK: u64 = 16;

/// Describes each difference in one line. With `in_full`, every decision of the compiler is compared. Without it, only
/// the decisions about stack and heap are, and the inlining costs if the page shows any.
pub(super) fn differences(predicted: &Predictions, evidence: &Evidence, target: Target, in_full: bool) -> Vec<String> {
    let mut differences = heap_differences(predicted, evidence, target.has(ToolchainFeature::ProfiledAllocators));
    let is_about_residence = |text: &str| {
        text.ends_with("escapes to heap") || text.ends_with("does not escape") || text.starts_with("moved to")
    };
    let counts = |text: &str| in_full || is_about_residence(text);
    // First, the compiler must confirm each of the model's predictions.
    for PredictedRemark { lines, remark, sure } in &predicted.findings {
        let remarks = || {
            evidence
                .remarks
                .range((*lines.start(), String::new())..(lines.end() + 1, String::new()))
                .map(|remarks| &remarks.1)
        };
        let holds = match remark {
            Remark::Cost(name, least, most) => {
                let costs: Vec<u32> = remarks()
                    .filter_map(|text| text.strip_prefix(name)?.strip_prefix(" costs ")?.parse().ok())
                    .collect();
                // Closures on one line all have the name `func`. If the model lists more of them than the compiler
                // does, an unsure prediction may be about a closure that the compiler has not reported.
                let may_be_unreported = || {
                    let is_alike = |other: &&PredictedRemark| {
                        other.lines == *lines && matches!(&other.remark, Remark::Cost(other, ..) if other == name)
                    };
                    predicted.findings.iter().filter(is_alike).count() > costs.len()
                };
                !in_full && !predicted.shows_costs
                    || costs.iter().any(|cost| (least..=most).contains(&cost))
                    || !sure && may_be_unreported()
            }
            Remark::Text(text) => !sure || !counts(text) || remarks().any(|real| real == text),
            Remark::NotContradicted(text, other) => {
                remarks().any(|real| real == text) || remarks().all(|real| real != other)
            }
            Remark::Unpredictable => true,
        };
        if !holds {
            differences.push(format!(
                "line {}: the model finds `{remark}`, and the compiler says {:?}",
                lines.start(),
                remarks().collect::<Vec<_>>()
            ));
        }
    }
    let lists_escapes =
        predicted.findings.iter().all(|finding| !matches!(&finding.remark, Remark::Text(text) if text == NO_ESCAPES));
    // Second, the model must have predicted each of the compiler's remarks. Remarks on a `make`, a composite literal or
    // a conversion are exempt, because the compiler uses the same words when the slice is put in an interface.
    let must_be_predicted = |text: &str| {
        let is_about_escape =
            ["leaking param", "moved to", "append escapes", "append does"].iter().any(|words| text.starts_with(words));
        text.starts_with("inlining call") || lists_escapes && is_about_escape
    };
    for (line, text) in evidence.remarks.iter().filter(|(_, text)| counts(text) && must_be_predicted(text)) {
        let explains = |finding: &PredictedRemark| {
            finding.lines.contains(line)
                && (finding.remark == Remark::Unpredictable
                    || matches!(&finding.remark, Remark::Text(own) if own == text))
        };
        if !predicted.findings.iter().any(explains) {
            differences.push(format!("line {line}: the compiler says `{text}`, and the model does not"));
        }
    }
    differences
}

/// The heap allocations of one size that one kind of operation made.
#[derive(Clone, Copy, Default)]
struct Counts {
    /// How many the model is sure of.
    least: u64,
    /// How many the model allows. This adds the arrays that may be on the stack, or may share a tiny block.
    most: u64,
    /// How many the heap profile lists.
    real: u64,
}

/// Compares the arrays that the model puts on the heap with the heap profile, size by size.
///
/// Unless the profile `names_allocators`, an array can't always be told from other objects of its size. The profile can
/// then show that a predicted array is missing, but not that there is one too many.
fn heap_differences(predicted: &Predictions, evidence: &Evidence, names_allocators: bool) -> Vec<String> {
    let (Some(arrays), Some(heap)) = (&predicted.arrays, &evidence.heap) else { return Vec::new() };
    let mut counts = BTreeMap::<(u64, Allocator), Counts>::new();
    for (kind, count) in arrays.iter().filter(|(kind, _)| kind.bytes > 0) {
        let allocator = match kind.maker {
            Maker::Make => Allocator::Make,
            Maker::Composite => Allocator::Other,
            Maker::Conversion => Allocator::Conversion,
            Maker::Append => Allocator::Append,
            Maker::Move => Allocator::Move,
            Maker::Library => Allocator::Library,
        };
        let Counts { least, most, .. } =
            counts.entry((if kind.is_tiny { TINY_BLOCK } else { kind.bytes }, allocator)).or_default();
        *least += if kind.is_tiny || kind.residence == Residence::Unknown { 0 } else { *count };
        *most += count;
    }
    for (_, allocator, bytes, count) in heap {
        counts.entry((*bytes, *allocator)).or_default().real += count;
    }
    let mut differences = Vec::new();
    for bytes in counts.keys().map(|key| key.0).collect::<BTreeSet<_>>() {
        // A predicted array that the profile does not list under its own allocator may be among these unclassified
        // objects. Each of them can account for only one array.
        let mut others = counts.get(&(bytes, Allocator::Other)).map_or(0, |counts| counts.real);
        for ((_, allocator), &Counts { least, most, real }) in
            counts.range((bytes, Allocator::Append)..=(bytes, Allocator::Other))
        {
            let missing = least.saturating_sub(if *allocator == Allocator::Other { 0 } else { real });
            let among_others =
                if names_allocators && matches!(allocator, Allocator::Append | Allocator::Move | Allocator::Library) {
                    0
                } else {
                    missing.min(others)
                };
            others -= among_others;
            let may_be_more = !names_allocators
                || matches!(allocator, Allocator::Library | Allocator::Other)
                || !predicted.has_every_make && *allocator == Allocator::Make;
            if missing > among_others || real > most && !may_be_more {
                let name = format!("{allocator:?}").to_lowercase();
                differences.push(format!(
                    "arrays of {bytes} bytes on the heap by {name}: the model has {most}, and real Go {real}"
                ));
            }
        }
    }
    differences
}
