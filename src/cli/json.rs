//! `render --json`.

use std::io::{self, Write};
use std::rc::Rc;

use serde_json::{Value, json};

use crate::block;
use crate::chapter::Found;
use crate::diagnostic::Diagnostic;
use crate::host::SourceMap;
use crate::settings::{BlockKind, BookConfig};
use crate::trace::{Arrays, Coverage, Run};

/// Writes one entry for each block, each on its own line. Tells whether all blocks have results.
pub(super) fn write_blocks(source: &SourceMap, config: &BookConfig, out: &mut dyn Write) -> io::Result<bool> {
    let mut all_well = true;
    out.write_all(b"[")?;
    for (at, Found { block, .. }) in source.chapter.blocks().iter().enumerate() {
        let place = source.locate(block.head);
        write!(out, "{}{{\"file\":{},\"line\":{},", if at > 0 { ",\n " } else { "" }, json!(place.file), place.line)?;
        match block::evaluate(block, config) {
            Ok(evaluated) => {
                out.write_all(b"\"runs\":[")?;
                for (at, one) in evaluated.runs.iter().enumerate() {
                    write!(out, "{}{}", if at > 0 { "," } else { "" }, run(one, evaluated.kind))?;
                }
                out.write_all(b"]}")?;
            }
            Err(first) => {
                let mut entry = error(&first, source);
                entry["others"] = first.others.iter().map(|other| error(other, source)).collect();
                write!(out, "\"error\":{entry}}}")?;
                all_well = false;
            }
        }
    }
    out.write_all(b"]\n").map(|()| all_well)
}

fn error(error: &Diagnostic, source: &SourceMap) -> Value {
    let place = source.locate(error.span);
    json!({ "kind": error.kind.name(), "message": error.message, "hint": error.hint, "file": place.file, "line": place.line, "column": place.column })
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
        slice.name.iter().for_each(|name| entry["variable"] = json!(name));
        entry
    });
    let (go, arch) = (run.target.release().to_string(), run.target.arch().name());
    let mut entry = json!({ "go": go, "arch": arch, "output": run.output, "panic": run.panic });
    entry["growths"] = growths.collect();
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

fn arrays(variable: Option<&Rc<str>>, Arrays { making, count, .. }: &Arrays) -> Value {
    let [by, place] =
        [format!("{:?}", making.maker), format!("{:?}", making.residence)].map(|name| name.to_lowercase());
    json!({ "variable": variable, "by": by, "place": place, "bytes": making.bytes, "count": count })
}
