//! The `export` command, which prints a block as a whole Go program, or its pictures as an image.

use std::path::Path;

use indexmap::IndexMap;

use crate::block::Plan;
use crate::chapter::Found;
use crate::diagnostic::Span;
use crate::go::Pass;
use crate::host::{Report, SourceMap, streams};
use crate::limits::Budget;
use crate::render::{self, Shown};
use crate::settings::BookConfig;

/// A chapter, and the one of its blocks that the command is about.
struct Chosen {
    source: SourceMap,
    config: BookConfig,
    blocks: Vec<Found>,
    block: usize,
}

/// Finds the block at `place`, which is `FILE:LINE` or `FILE:LINE:COLUMN`.
fn choose(place: &str) -> Result<Chosen, Report> {
    fn split_number(text: &str) -> Option<(&str, usize)> {
        text.rsplit_once(':').and_then(|(before, number)| Some((before, number.parse().ok()?)))
    }
    let (file, last) =
        split_number(place).ok_or_else(|| Report::about(place, "expected FILE:LINE, such as src/growth.md:12"))?;
    let (file, line, column) = split_number(file).map_or((file, last, 1), |(file, line)| (file, line, last));
    let (source, config) = super::chapter(Path::new(file))?;
    let blocks = source.chapter.blocks();
    let Some(block) = blocks.iter().position(|found| reaches(found.span, &source, line, column)) else {
        let lines: Vec<_> = blocks
            .iter()
            .map(|found| source.locate(found.block.head))
            .map(|place| format!("{}:{}", place.file, place.line))
            .collect();
        let others = if lines.is_empty() {
            "the file has none".to_owned()
        } else {
            format!("there are blocks at {}", lines.join(", "))
        };
        return Err(Report::about(place, format_args!("no slicegrow block is there; {others}")));
    };
    Ok(Chosen { source, config, blocks, block })
}

/// Returns the pictures and charts of the block at `place` as an SVG file.
pub(super) fn image(place: &str) -> Result<String, Report> {
    let Chosen { source, config, blocks, block } = choose(place)?;
    let plan = Plan::of(blocks.iter().map(|found| &found.block), &config);
    let job = plan.jobs.iter().find(|job| job.blocks().contains(&block)).expect("each block has a job");
    let evaluated =
        plan.evaluate(job, &Budget::whole()).remove(&block).expect("a job has a result for each of its blocks");
    let shown = evaluated.and_then(|evaluated| Shown::of(&evaluated, config.language));
    let image = match shown.map_err(|error| Report::of(&error, &source))? {
        Shown::Sections(sections) => render::image(sections),
        Shown::Value(_) => None,
    };
    image.ok_or_else(|| {
        Report::about(place, "this block shows no picture; give it show=memory, show=chart or show=layout")
    })
}

/// Returns the program of the block at `place`. If the block's lists of settings give several programs, returns the first.
pub(super) fn program(place: &str, compiler: bool, after: Option<Pass>) -> Result<String, Report> {
    let Chosen { source, config, blocks, block } = choose(place)?;
    let plan = Plan::of(blocks.iter().map(|found| &found.block), &config);
    let job = plan.jobs.iter().find(|job| job.blocks().contains(&block)).expect("each block has a job");
    let probes = plan.value_probes(job, block, None).unwrap_or_else(|| plan.probes(job, compiler));
    let probes = probes.map_err(|error| Report::of(&error, &source))?;
    let mut programs = IndexMap::new();
    for probe in &probes {
        programs.entry(&probe.program).or_insert(probe);
    }
    let (program, probe) = programs.first().ok_or_else(|| Report::about(place, "the block has no runs"))?;
    if programs.len() > 1 {
        streams::tell_line(format_args!(
            "note: the block's lists give {} programs; this is the first, for {}",
            programs.len(),
            probe.target
        ));
    }
    if probes.iter().any(|probe| probe.heap_only) {
        streams::tell_line("note: for storage=heap on Go 1.25 or later, build with -gcflags=-d=variablemakehash=qn");
    }
    if probe.test_file.is_some() {
        streams::tell_line("note: save this as main_test.go, and run: go test -v -bench . -benchmem main_test.go");
    }
    if let Some(pass) = after {
        return probe.text_after(pass).map_err(|error| Report::about(place, error.message.english()));
    }
    match (&probe.predictions, &probe.expected) {
        _ if !compiler => Ok((*program).clone()),
        (Some(predictions), _) => Ok(predictions.annotate(program)),
        (None, Err(reason)) => Err(Report::about(place, reason)),
        (None, Ok(_)) if probe.test_file.as_ref().is_some_and(|file| file.has_test_main) => {
            Err(Report::about(place, "the compiler's decisions are not given for a chain that needs a TestMain"))
        }
        (None, Ok(_)) => Err(Report::about(place, "the compiler rejects it")),
    }
}

/// Whether `block` covers this line of the chapter's own file, and ends at or after this column. Of several values on
/// one line, this picks the first one that is not left of the column.
fn reaches(block: Span, source: &SourceMap, line: usize, column: usize) -> bool {
    let [first, last] = [block.start, block.end.saturating_sub(1)].map(|at| source.locate(Span::new(at, at)));
    first.file == source.name() && first.line <= line && (line, column) <= (last.line, last.column)
}
