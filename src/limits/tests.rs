//! Tests that `book/errors.md` lists every limit with its value, and that every limit's error has a hint.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;
use strum::IntoEnumIterator;

use super::*;

/// How a row of the manual starts, and the values that it must give.
type Row = (&'static str, Vec<u64>);

macro_rules! row {
    ($start:literal, $($value:expr),*) => {
        ($start, vec![$($value as u64),*])
    };
}

fn row_of(limit: Limit) -> Row {
    match limit {
        Limit::BlockBytes => row!("The text of one block", BLOCK_BYTES),
        Limit::Nesting => row!("How deeply types", NESTING),
        Limit::TypeParts => row!("The number of types", TYPE_PARTS),
        Limit::ValueBytes => row!("The size of one array type", VALUE_BYTES),
        Limit::Digits | Limit::Exponent => row!("A number literal", DIGITS, EXPONENT),
        Limit::FractionBits => row!("The numerator", FRACTION_BITS),
        Limit::ConstantString => row!("A constant string", BLOCK_BYTES),
        Limit::Includes => row!("The includes", INCLUDES, INCLUDED_BYTES),
        Limit::CodeNodes => row!("The expressions and statements in a program", CODE_NODES),
        Limit::InlinedNodes => row!("The expressions and statements once", INLINED_NODES),
        Limit::InitializerNodes => row!("The expressions and statements that", INITIALIZER_NODES),
        Limit::ConstantSteps => row!("The steps for working out", STEPS_PER_RUN),
        Limit::CopiedVariables => row!("Reads of package variables", COPIED_VARIABLES),
        Limit::EscapeSteps => row!("The steps of escape analysis", ESCAPE_STEPS),
        Limit::RunsPerBlock { .. } => row!("The runs of one block", RUNS_PER_BLOCK),
        Limit::Steps => row!("The evaluation steps", STEPS_PER_RUN, STEPS_PER_BLOCK),
        Limit::StepsAfterRunningOut => row!("In the playground", STEPS_PER_RUN / SHARE_AFTER_RUNNING_OUT),
        Limit::WatchingSteps => row!("The extra steps", WATCHING_STEPS),
        Limit::CallDepth => row!("The depth of nested function calls", CALL_DEPTH),
        Limit::MemoryBytes => row!("The memory that a program uses", MEMORY_BYTES),
        Limit::SparseBytes { .. } => row!("Large arrays", SPARSE_BYTES, SPARSE_BYTES / 4),
        Limit::OutputBytes => row!("The output of one run", OUTPUT_BYTES),
        Limit::FormattedBytes | Limit::MarshalledBytes => row!("The result of one call", FORMATTED_BYTES),
        Limit::FormatWidth => row!("A width", FORMAT_WIDTH),
        Limit::BenchmarkGroupSteps { .. } => row!("The steps for finding", BENCHMARK_GROUP_STEPS),
        Limit::RowsPerRun | Limit::RowsPerBlock => row!("The rows of a table", ROWS_PER_RUN, ROWS_PER_BLOCK),
        Limit::CellsPerView { .. } => row!("The table cells", CELLS_PER_VIEW),
        Limit::PageBytes => row!("Everything that one block", PAGE_BYTES),
        Limit::ChapterBytes => row!("Everything that the blocks of one chapter", CHAPTER_BYTES),
        Limit::ChartSeries { .. } => row!("The lines in one chart", CHART_SERIES),
        Limit::DrawnFrames => row!("The frames in", DRAWN_FRAMES),
        Limit::DrawnSteps => row!("The steps in", DRAWN_STEPS),
        Limit::WatchedVariables => row!("The variables of one function", WATCHED_VARIABLES),
        Limit::DrawnSlices { .. } => row!("The slices in one frame", DRAWN_SLICES, DRAWN_ARRAYS),
        Limit::FollowedSlices => row!("The slices and arrays of all", FOLLOWED_SLICES),
    }
}

/// The limit that has no [`Limit`], because its error is of the kind `undecidable`.
fn row_of_possibilities() -> Row {
    row!("The possibilities", POSSIBILITIES)
}

/// The numbers in a text such as "4 GiB, or 1 GiB on a 32-bit architecture", each multiplied by its unit.
fn values_in(text: &str) -> Vec<u64> {
    let number = Regex::new(r"(\d[\d,]*)(-bit| KiB| MiB| GiB| million)?").unwrap();
    let value = |found: regex::Captures<'_>| {
        let unit = match found.get(2).map(|unit| unit.as_str().trim()) {
            None => 1,
            Some("KiB") => 1 << 10,
            Some("MiB") => 1 << 20,
            Some("GiB") => 1 << 30,
            Some("million") => 1_000_000,
            Some(_) => return None,
        };
        Some(found[1].replace(',', "").parse::<u64>().unwrap() * unit)
    };
    number.captures_iter(text).filter_map(value).collect()
}

#[test]
fn the_manual_lists_exactly_these_limits_with_their_values() {
    let manual = std::fs::read_to_string("book/errors.md").unwrap();
    let rows = manual.split_once("\n## Limits").unwrap().1.lines();
    let rows = rows.filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
    let wanted = BTreeMap::from_iter(Limit::iter().map(row_of).chain([row_of_possibilities()]));
    let mut missing = BTreeSet::from_iter(wanted.keys());
    for (what, limit) in rows.filter(|(what, _)| *what != "What is limited") {
        let (start, values) = wanted.iter().find(|(start, _)| what.starts_with(**start)).expect(what);
        assert_eq!(values_in(limit), *values, "{what}");
        missing.remove(start);
    }
    assert!(missing.is_empty(), "errors.md has no rows that start with {missing:?}");
}

#[test]
fn every_constant_is_in_a_row() {
    let constant = Regex::new(r"const (\w+):").unwrap();
    let names = Vec::from_iter(constant.captures_iter(include_str!("mod.rs")).map(|found| found[1].to_owned()));
    assert!(names.len() > 20, "the constants were not found");
    for name in names {
        let in_row = Regex::new(&format!(r"row!\(.*\b{name}\b")).unwrap();
        assert!(in_row.is_match(include_str!("tests.rs")), "{name} is in no row");
    }
}

#[test]
fn no_other_file_makes_a_limits_error() {
    // Other code may compare an error's kind with this one, and may match on it.
    let making = Regex::new(r"Kind::Limit\s*\.at\(|[^=!]= Kind::Limit|kind: Kind::Limit").unwrap();
    let files = ignore::Walk::new("src").map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.is_file() && path != Path::new("src/limits/tests.rs"));
    let makers = files.filter(|path| making.is_match(&std::fs::read_to_string(path).unwrap()));
    assert_eq!(Vec::from_iter(makers), [Path::new("src/limits/errors.rs")]);
}

#[test]
fn every_limit_that_an_author_can_meet_has_a_hint() {
    for limit in Limit::iter().filter(|limit| !matches!(limit, Limit::StepsAfterRunningOut)) {
        assert!(limit.at(None).hint_for_author().is_some(), "{limit:?}");
    }
}
