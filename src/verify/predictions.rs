//! Whether the model's decisions and arrays are those that the [`Evidence`] shows.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::{Allocator, Evidence};
use crate::block::{PredictedRemark, Predictions};
use crate::go::{NO_ESCAPES, Remark};
use crate::runtime::{Target, ToolchainFeature};
use crate::trace::{Maker, Residence};

/// The runtime packs smaller arrays without pointers into blocks of this size, and profiles only the blocks.
const TINY_BLOCK: u64 = 16;

/// One line for each difference. Unless `in_full`, only those about where arrays are.
pub(super) fn differences(figures: &Predictions, evidence: &Evidence, target: Target, in_full: bool) -> Vec<String> {
    let mut differences = heap_differences(figures, evidence, target.has(ToolchainFeature::ProfiledAllocators));
    let tells_place = |text: &str| {
        text.ends_with("escapes to heap") || text.ends_with("does not escape") || text.starts_with("moved to")
    };
    let counts = |text: &str| in_full || tells_place(text);
    for PredictedRemark { lines, remark, sure } in &figures.findings {
        let said = || {
            evidence.said.range((*lines.start(), String::new())..(lines.end() + 1, String::new())).map(|said| &said.1)
        };
        let holds = match remark {
            Remark::Cost(name, least, most) => {
                let costs: Vec<u32> =
                    said().filter_map(|text| text.strip_prefix(name)?.strip_prefix(" costs ")?.parse().ok()).collect();
                // Literals on one line can't be told apart, so only their number shows that one is left out.
                let is_untold = || {
                    let is_alike = |other: &&PredictedRemark| {
                        other.lines == *lines && matches!(&other.remark, Remark::Cost(other, ..) if other == name)
                    };
                    figures.findings.iter().filter(is_alike).count() > costs.len()
                };
                !in_full && !figures.shows_costs
                    || costs.iter().any(|cost| (least..=most).contains(&cost))
                    || !sure && is_untold()
            }
            Remark::Text(text) => !sure || !counts(text) || said().any(|real| real == text),
            Remark::NotContradicted(text, other) => said().any(|real| real == text) || said().all(|real| real != other),
            Remark::Unpredictable => true,
        };
        if !holds {
            differences.push(format!(
                "line {}: the model finds `{remark}`, and the compiler says {:?}",
                lines.start(),
                said().collect::<Vec<_>>()
            ));
        }
    }
    let lists_escapes =
        figures.findings.iter().all(|finding| !matches!(&finding.remark, Remark::Text(text) if text == NO_ESCAPES));
    // The compiler has the same words for a slice and for the interface that it is put in, so those may be extra.
    let demands = |text: &str| {
        let is_about_escape =
            ["leaking param", "moved to", "append escapes", "append does"].iter().any(|words| text.starts_with(words));
        text.starts_with("inlining call") || lists_escapes && is_about_escape
    };
    for (line, text) in evidence.said.iter().filter(|(_, text)| counts(text) && demands(text)) {
        let explains = |finding: &PredictedRemark| {
            finding.lines.contains(line)
                && (finding.remark == Remark::Unpredictable
                    || matches!(&finding.remark, Remark::Text(own) if own == text))
        };
        if !figures.findings.iter().any(explains) {
            differences.push(format!("line {line}: the compiler says `{text}`, and the model does not"));
        }
    }
    differences
}

/// Unless the profile `names_allocators`, it can only show that the arrays which the model puts on the heap are there.
fn heap_differences(figures: &Predictions, evidence: &Evidence, names_allocators: bool) -> Vec<String> {
    let (Some(arrays), Some(heap)) = (&figures.arrays, &evidence.heap) else { return Vec::new() };
    // By size and allocator: the least and the most that the model expects, and the real count.
    let mut counts = BTreeMap::<(u64, Allocator), [u64; 3]>::new();
    for (kind, count) in arrays.iter().filter(|(kind, _)| kind.bytes > 0) {
        let allocator = match kind.maker {
            Maker::Make => Allocator::Make,
            Maker::Composite => Allocator::Other,
            Maker::Conversion => Allocator::Conversion,
            Maker::Append => Allocator::Append,
            Maker::Move => Allocator::Move,
            Maker::Library => Allocator::Library,
        };
        let [least, most, _] =
            counts.entry((if kind.is_tiny { TINY_BLOCK } else { kind.bytes }, allocator)).or_default();
        *least += if kind.is_tiny || kind.residence == Residence::Unknown { 0 } else { *count };
        *most += count;
    }
    heap.iter().for_each(|(_, allocator, bytes, count)| counts.entry((*bytes, *allocator)).or_default()[2] += count);
    let mut differences = Vec::new();
    for bytes in counts.keys().map(|key| key.0).collect::<BTreeSet<_>>() {
        let mut others = counts.get(&(bytes, Allocator::Other)).map_or(0, |counts| counts[2]);
        for ((_, allocator), &[least, most, real]) in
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
                || !figures.has_every_make && *allocator == Allocator::Make;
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
