//! Writes the output of `render --json`, whose format the manual describes.

use std::io::{self, Write};
use std::rc::Rc;

use serde_json::{Value, json};

use crate::block::Plan;
use crate::chapter::Found;
use crate::diagnostic::Diagnostic;
use crate::host::{SourceMap, workers};
use crate::runtime::Header;
use crate::settings::{BlockKind, BookConfig};
use crate::trace::{Arrays, Benchmark, Cost, Coverage, LineCost, PerOp, Run, Tally};

/// Writes a JSON array with one entry for each block, each on its own line. Returns true if no block has an error.
pub(super) fn write_blocks(source: &SourceMap, config: &BookConfig, out: &mut dyn Write) -> io::Result<bool> {
    let found = source.chapter.blocks();
    let results =
        Plan::of(found.iter().map(|found| &found.block), config).evaluate_all(workers::in_parallel, |_, evaluated| {
            evaluated.map(|evaluated| {
                evaluated.runs.iter().map(|one| run(one, evaluated.kind).to_string()).collect::<Vec<_>>().join(",")
            })
        });
    out.write_all(b"[")?;
    for (at, (Found { block, .. }, runs)) in found.iter().zip(&results).enumerate() {
        let place = source.locate(block.head);
        write!(out, "{}{{\"file\":{},\"line\":{},", if at > 0 { ",\n " } else { "" }, json!(place.file), place.line)?;
        match runs {
            Ok(runs) => write!(out, "\"runs\":[{runs}]}}")?,
            Err(first) => {
                let mut entry = error(first, source);
                entry["others"] = first.others.iter().map(|other| error(other, source)).collect();
                write!(out, "\"error\":{entry}}}")?;
            }
        }
    }
    out.write_all(b"]\n").map(|()| results.iter().all(Result::is_ok))
}

fn error(error: &Diagnostic, source: &SourceMap) -> Value {
    let place = source.locate(error.span);
    json!({ "kind": error.kind.name(), "message": error.message.english(), "hint": error.hint_for_author(), "file": place.file, "line": place.line, "column": place.column })
}

fn run(run: &Run, kind: BlockKind) -> Value {
    let mut growths: Vec<_> = run
        .slices
        .iter()
        .flat_map(|slice| {
            slice.growths.iter().enumerate().map(move |(at, growth)| (slice.sequence.get(at), slice, growth))
        })
        .collect();
    growths.sort_by_key(|growth| growth.0);
    let growths = growths.into_iter().map(|(_, slice, growth)| {
        let mut entry = json!({ "len": growth.new.len, "old_cap": growth.old.cap, "cap": growth.new.cap, "bytes": growth.allocation.bytes, "target": growth.target });
        if let Some(name) = &slice.name {
            entry["variable"] = json!(name);
        }
        entry
    });
    let (go, arch) = (run.target.release().to_string(), run.target.arch().name());
    let mut entry = json!({ "go": go, "arch": arch, "output": run.output, "panic": run.panic });
    entry["growths"] = growths.collect();
    if let Some(values) = &run.values {
        let (len, cap) = (|header: Header| header.len, |header: Header| header.cap);
        entry["values"] = values.iter().map(|value| json!({ "name": value.name, "value": value.text, "len": value.header.map(len), "cap": value.header.map(cap) })).collect();
    }
    if let Some((_, message)) = &run.rejection {
        let message = message.english();
        entry["compile_error"] = json!(message);
    }
    if let Some(recorded) = &run.cost {
        entry["cost"] = cost(recorded);
    }
    if run.verdict.is_some() {
        entry["passed"] = json!(!run.has_failed());
    }
    if !run.benchmarks.is_empty() {
        entry["benchmarks"] = run.benchmarks.iter().map(benchmark).collect();
    }
    if run.all_arrays_known {
        let named = run.slices.iter().flat_map(|slice| slice.arrays.iter().map(|arrays| (slice.name.as_ref(), arrays)));
        entry["arrays"] = named
            .chain(run.unnamed.iter().map(|arrays| (None, arrays)))
            .map(|(name, each)| arrays(name, each))
            .collect();
    }
    match (run.coverage, run.slices.first().filter(|_| kind == BlockKind::Settings)) {
        (Coverage::TooMany, _) => entry["growths_omitted"] = "limit".into(),
        (Coverage::Undecided, _) => entry["growths_omitted"] = "undecidable".into(),
        (_, Some(slice)) => {
            let element = &slice.element;
            entry["storage"] = slice.storage.name().into();
            entry["elem"] = json!({ "type": element.name, "size": element.growth.size, "align": element.align, "pointers": element.growth.pointers });
        }
        (_, None) => {}
    }
    entry
}

fn arrays(variable: Option<&Rc<str>>, Arrays { kind, count, .. }: &Arrays) -> Value {
    let by = kind.maker.name();
    let place = kind.residence.name();
    json!({ "variable": variable, "by": by, "place": place, "bytes": kind.bytes, "count": count })
}

/// The totals of a block. The field `uncounted` is there only if something is left out of them.
fn cost(cost: &Cost) -> Value {
    let Tally { allocs, bytes, copied } = cost.lines.iter().map(|line| line.tally).sum();
    let [allocs, bytes] = [allocs, bytes].map(|sum| cost.lines.iter().all(LineCost::is_complete).then_some(sum));
    let mut entry = json!({ "allocs": allocs, "bytes": bytes, "copied": copied });
    let reasons = cost.lines.iter().flat_map(|line| line.uncounted.iter().map(move |why| (&line.quote, why)));
    let uncounted = Vec::from_iter(
        reasons.map(|(at, why)| json!({ "line": at.line, "code": at.text, "reason": why.reason().english() })),
    );
    if !uncounted.is_empty() {
        entry["uncounted"] = uncounted.into();
    }
    entry
}

fn benchmark(Benchmark { name, bytes, allocs, .. }: &Benchmark) -> Value {
    let figure = |figure: &PerOp| figure.steady().map(|steady| steady.value);
    json!({ "name": name, "bytes_per_op": figure(bytes), "allocs_per_op": figure(allocs) })
}
