//! Views turn a block's runs into a [`document`]: rows, sentences and geometry, with no markup.
//!
//! A view is what an author names in `show=`, such as `table` or `memory`. Every view keeps to these rules:
//!
//! - It reads only the [trace](crate::trace). It runs no Go code, and never works out by itself where an array lives.
//! - It takes all its words from `locales/`, through [`say!`].
//! - A block has one run for each release and architecture that it compares. Runs that would look the same are shown
//!   once, under one label. [`series`] does that grouping.
//! - It does no I/O, because it also runs in the reader's browser.
//!
//! `book/adding-a-view.md` lists the steps for adding a view.

mod benchmarks;
mod byte_map;
mod captions;
mod chart;
mod classes;
mod context;
mod cost;
mod cost_by_line;
mod differences;
pub(crate) mod document;
pub(crate) mod drawing;
mod escape;
mod explain;
mod layout;
mod memory;
mod memory_size;
mod notes;
mod page;
mod panics;
mod results;
mod scale;
mod search;
mod series;
mod table;

use std::borrow::Cow;

use context::Context;
pub(crate) use document::Section;
use document::{Code, Figure, Item, Text};
use indexmap::IndexMap;
pub(crate) use memory_size::memory_size;
pub(crate) use page::Page;
pub(crate) use panics::panic_line;
pub(crate) use results::in_prose;
pub(crate) use search::unindex_folded;
use series::Subject;

use crate::block::{Evaluated, Listing};
use crate::diagnostic::Result;
use crate::language::{Language, say};
use crate::settings::{BlockKind, View};
use crate::trace::{Run, SliceHistory};

/// Everything that takes a block's place on the page: its views in the order that the author named them, and then any
/// remarks on the whole block.
pub(crate) fn sections(evaluated: &Evaluated, language: Language) -> Result<Vec<Section>> {
    let Evaluated { settings, runs, code, left_out, kind, is_numbered, .. } = evaluated;
    let views = &settings.show.value;
    let all = Context { language, settings, runs, is_go_block: *kind != BlockKind::Settings };
    // A release that rejects the code has nothing to show but the compiler's message, so most views skip its run.
    let compiled_runs: Cow<'_, [Run]> = if runs.iter().any(|run| run.rejection.is_some()) {
        runs.iter().filter(|run| run.rejection.is_none()).cloned().collect()
    } else {
        runs.into()
    };
    let compiled = Context { runs: &compiled_runs, ..all };

    // A stepper shows the output and any panic as they happen. The `output` view, or a remark on the panic, would give the
    // ending away.
    let steps_show_output = views.contains(&View::Steps) && !compiled.runs.iter().all(results::is_silent);
    let views = Vec::from_iter(
        views.iter().copied().filter(|view| !(steps_show_output && matches!(view, View::Output | View::Outcome))),
    );

    let views = if evaluated.adds_output { with_output(views, evaluated) } else { views };

    let mut sections = Vec::new();
    for view in &views {
        for section in view_sections(*view, all, compiled, code, *is_numbered)? {
            add_section(&mut sections, section);
        }
    }
    if views.iter().any(|view| *view != View::Code) {
        let shows_failures = views.iter().any(|view| shows_failures(*view, all.is_go_block));
        let mut remarks = if shows_failures {
            Vec::new()
        } else if steps_show_output {
            results::rejections(all)
        } else {
            results::failures(all)
        };
        remarks.extend(results::capacity_mismatches(all));
        remarks.extend(left_out.iter().map(|(line, release, message)| {
            let english = message.english();
            let (line, message) = (Code(line), Code(&english));
            Item::Note(Text::with_code(&say!(language, block.left_out, line, release, message)))
        }));
        add_remarks(&mut sections, all, remarks);
    }
    let figures = sections
        .iter_mut()
        .filter_map(|section| if let Section::Figure(figure) = section { Some(figure) } else { None });
    if let Some(last) = figures.filter(|figure| figure.items.iter().any(Item::has_marks)).last() {
        last.items.push(all.legend_of_marks());
    }
    if let Some(caption) = settings.caption.as_ref().filter(|_| !views.is_empty()) {
        add_author_caption(&mut sections, all, caption);
    }
    Ok(if settings.fold { folded(sections, say!(language, block.answer)) } else { sections })
}

/// The `views`, with the output after them if there is any and none of them shows it. If a comment says what the code
/// prints, even no output is shown, or else the comment would pass for the output.
fn with_output(mut views: Vec<View>, evaluated: &Evaluated) -> Vec<View> {
    let has_results = |run: &Run| !run.benchmarks.is_empty() && !views.contains(&View::Benchmarks);
    let prints =
        evaluated.runs.iter().any(|run| !results::is_silent(run) || run.rejection.is_some() || has_results(run));
    if (prints || evaluated.states_output) && !views.contains(&View::Output) {
        views.retain(|view| *view != View::Outcome);
        views.push(View::Output);
    } else if views == [View::Code] {
        // Other comments may state the values of variables.
        views.push(View::Outcome);
    }
    views
}

/// What one view shows. `all` has every run of the block, and `compiled` has only the runs whose code compiles.
fn view_sections(
    view: View,
    all: Context<'_>,
    compiled: Context<'_>,
    code: &[Listing],
    is_numbered: bool,
) -> Result<Vec<Section>> {
    let figures = match view {
        View::Code => return Ok(code_sections(all, code, is_numbered)),
        View::Output | View::Outcome if compiled.runs.iter().any(|run| !run.benchmarks.is_empty()) => {
            output_with_benchmarks(all, compiled)?
        }
        View::Output => vec![results::output(all)],
        View::Outcome => Vec::from_iter(results::outcome(all)),
        _ if compiled.runs.is_empty() => Vec::new(),
        View::Values => vec![results::values(compiled)],
        View::Benchmarks => vec![benchmarks::figure(compiled)?],
        View::Memory => memory::figures(compiled, None),
        View::Steps => memory::figures(compiled, code.first()),
        View::Escape => vec![escape::figure(compiled)?],
        View::Table => figure_for_each_slice(compiled, SliceHistory::grew, table::items)?,
        View::Explain => figure_for_each_slice(compiled, SliceHistory::grew, explain::items)?,
        View::Cost if compiled.is_go_block => vec![cost_by_line::figure(compiled)?],
        View::Cost => figure_for_each_slice(compiled, SliceHistory::grew, |slice| Ok(cost::items(slice)))?,
        View::Classes => figure_for_each_slice(compiled, SliceHistory::grew, |slice| Ok(classes::items(slice)))?,
        View::Layout => figure_for_each_slice(compiled, SliceHistory::grew, |slice| Ok(layout::items(slice)))?,
        View::Chart => figure_for_each_slice(compiled, SliceHistory::grew, chart::items)?,
    };
    Ok(figures.into_iter().map(Section::Figure).collect())
}

/// The output of a block with benchmarks. Their results are what `go test` prints, so the table counts as output, unless
/// the block shows it as a view of its own. It follows any other output, such as the results of tests.
fn output_with_benchmarks(all: Context<'_>, compiled: Context<'_>) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    if !all.runs.iter().all(|run| results::is_silent(run) && run.rejection.is_none()) {
        figures.push(results::output(all));
    }
    if !all.settings.show.value.contains(&View::Benchmarks) {
        figures.push(benchmarks::figure(compiled)?);
    }
    Ok(figures)
}

/// Whether the view itself tells the reader that the block panics or does not compile. If none of a block's views does,
/// a remark is added.
fn shows_failures(view: View, is_go_block: bool) -> bool {
    match view {
        View::Output | View::Outcome => true,
        // For a settings block, these views say at which length the append panics.
        View::Table | View::Explain | View::Cost | View::Chart => !is_go_block,
        View::Benchmarks
        | View::Classes
        | View::Layout
        | View::Memory
        | View::Steps
        | View::Escape
        | View::Code
        | View::Values => false,
    }
}

/// Makes one figure for each slice that passes `is_shown`. If no slice does, one figure says that nothing grows.
fn figure_for_each_slice(
    context: Context<'_>,
    is_shown: fn(&SliceHistory) -> bool,
    items: fn(&Subject<'_>) -> Result<Vec<Item>>,
) -> Result<Vec<Figure>> {
    let subjects = Subject::all(context, is_shown);
    if subjects.is_empty() {
        let note = say!(context.language, block.no_growth);
        return Ok(vec![Figure::new(vec![Item::Note(note.into())], context.targets_caption(context.runs))]);
    }
    let figure = |subject: &Subject<'_>| {
        let mut items = items(subject)?;
        let is_missing = |run: &&Run| subject.histories.iter().all(|(other, _)| other.target != run.target);
        let missing = Vec::from_iter(context.runs.iter().filter(is_missing));
        if !missing.is_empty() {
            items.push(Item::Note(
                say!(context.language, comparison.no_growth, runs = context.label(&missing).plain()).into(),
            ));
        }
        Ok(Figure::new(items, subject.caption()))
    };
    subjects.iter().map(figure).collect()
}

/// The `code` view. A Go block shows its own code. A settings block has a generated program for each run, and shows
/// each distinct one. If there are several, each starts with a comment that names its runs.
fn code_sections(context: Context<'_>, code: &[Listing], is_numbered: bool) -> Vec<Section> {
    if context.is_go_block {
        return code.iter().map(|listing| Section::Code { lines: listing.0.clone(), is_numbered }).collect();
    }
    let mut runs_by_program = IndexMap::<&Listing, Vec<&Run>>::new();
    for (program, run) in code.iter().zip(context.runs) {
        runs_by_program.entry(program).or_default().push(run);
    }
    let mut sections = Vec::new();
    for (program, runs) in &runs_by_program {
        let mut lines = program.0.clone();
        if runs_by_program.len() > 1 {
            lines.insert(0, (format!("// {}", context.label(runs).plain()), false));
        }
        sections.push(Section::Code { lines, is_numbered });
    }
    sections
}

/// Appends a section. A figure that has the same caption as the figure before it is merged into that figure.
fn add_section(sections: &mut Vec<Section>, section: Section) {
    match (sections.last_mut(), section) {
        (Some(Section::Figure(last)), Section::Figure(figure)) if last.caption == figure.caption => {
            last.items.extend(figure.items);
        }
        (_, section) => sections.push(section),
    }
}

/// Puts remarks on the whole block under its last figure. If the block has several runs, that figure's caption may name
/// only some of them, so the remarks get a caption that names them all.
fn add_remarks(sections: &mut Vec<Section>, context: Context<'_>, remarks: Vec<Item>) {
    match sections.last_mut() {
        _ if remarks.is_empty() => {}
        Some(Section::Figure(last)) if context.runs.len() == 1 => last.items.extend(remarks),
        _ => add_section(sections, Section::Figure(Figure::new(remarks, context.block_caption()))),
    }
}

/// Gives the author's `caption` setting to the block's first figure. If there is no figure, an empty one is added.
fn add_author_caption(sections: &mut Vec<Section>, context: Context<'_>, caption: &str) {
    let author_caption = Some(caption.to_owned());
    for section in sections.iter_mut() {
        if let Section::Figure(figure) = section {
            figure.author_caption = author_caption;
            return;
        }
    }
    let caption = context.targets_caption(context.runs);
    sections.push(Section::Figure(Figure { author_caption, ..Figure::new(Vec::new(), caption) }));
}

/// Hides the figures behind `summary`, for a block with the `fold` setting. Such a block is a quiz, so its code stays in
/// sight as the question.
fn folded(sections: Vec<Section>, summary: String) -> Vec<Section> {
    let mut folded = Vec::new();
    for section in sections {
        match (section, folded.last_mut()) {
            (Section::Figure(figure), Some(Section::Fold(_, figures))) => figures.push(figure),
            (Section::Figure(figure), _) => folded.push(Section::Fold(summary.clone(), vec![figure])),
            (other, _) => folded.push(other),
        }
    }
    folded
}
