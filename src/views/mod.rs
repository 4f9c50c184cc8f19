//! Views turn runs into a [`document`]: rows, sentences and geometry, with no markup.

mod byte_map;
mod chart;
mod classes;
mod cost;
pub(crate) mod document;
pub(crate) mod drawing;
mod escape;
mod explain;
mod layout;
mod memory;
mod notes;
mod page;
mod results;
mod scale;
mod series;
mod table;

use std::borrow::Cow;

pub(crate) use document::Section;
use document::{Figure, Item, Text};
pub(crate) use page::Page;
pub(crate) use results::in_prose;
use series::Subject;

use crate::block::{Evaluated, Listing};
use crate::diagnostic::{Kind, Result};
use crate::language::{Language, say};
use crate::limits;
use crate::settings::{BlockKind, Settings, View};
use crate::trace::{Run, SliceHistory};

/// What every view works from.
#[derive(Clone, Copy)]
struct Context<'a> {
    language: Language,
    settings: &'a Settings,
    runs: &'a [Run],
    is_go: bool,
}

pub(crate) fn sections(evaluated: &Evaluated, language: Language) -> Result<Vec<Section>> {
    let Evaluated { settings, runs, code, kind, refusals } = evaluated;
    let all = Context { language, settings, runs, is_go: *kind != BlockKind::Settings };
    // A release that rejects the code has nothing to show but the compiler's message.
    let compiled: Cow<'_, [Run]> = if runs.iter().any(|run| run.rejection.is_some()) {
        runs.iter().filter(|run| run.rejection.is_none()).cloned().collect()
    } else {
        runs.into()
    };
    let context = Context { runs: &compiled, ..all };
    let (mut sections, mut tells_failures) = (Vec::new(), false);
    for view in &settings.show.value {
        let figures = match view {
            View::Code => {
                sections.extend(all.code(code));
                continue;
            }
            View::Output | View::Outcome => {
                tells_failures = true;
                if *view == View::Output { vec![results::output(all)] } else { Vec::from_iter(results::outcome(all)) }
            }
            _ if compiled.is_empty() => continue,
            View::Values => vec![results::values(context)],
            View::Memory => memory::figures(context, None),
            View::Steps => memory::figures(context, code.first()),
            View::Escape => vec![escape::figure(context)?],
            View::Table => context.about_slices(table::items)?,
            View::Explain => context.about_slices(explain::items)?,
            View::Cost => context.about(SliceHistory::has_cost, |subject| Ok(cost::items(subject)))?,
            View::Classes => context.about_slices(|subject| Ok(classes::items(subject)))?,
            View::Layout => context.about_slices(|subject| Ok(layout::items(subject)))?,
            View::Chart => context.about_slices(chart::items)?,
        };
        add_figures(&mut sections, figures);
    }
    if settings.show.value.iter().any(|view| *view != View::Code) {
        // These views of a settings block say at which length its append panics.
        let tells_panic = |view: &View| matches!(view, View::Table | View::Explain | View::Cost | View::Chart);
        tells_failures |= !all.is_go && settings.show.value.iter().any(tells_panic);
        let failures = if tells_failures { Vec::new() } else { results::failures(all) };
        add_remarks(&mut sections, all, failures.into_iter().chain(results::capacity_mismatches(all)).collect());
    }
    sections.extend(results::refusals(refusals, language).map(Section::Figure));
    // The author's words go before the first caption.
    if let Some(words) = settings.caption.as_ref().filter(|_| !settings.show.value.is_empty()) {
        match sections
            .iter_mut()
            .find_map(|section| if let Section::Figure(figure) = section { Some(figure) } else { None })
        {
            Some(figure) => figure.words = Some(words.clone()),
            None => sections.push(Section::Figure(Figure {
                items: Vec::new(),
                words: Some(words.clone()),
                caption: all.targets_caption(runs),
            })),
        }
    }
    Ok(if settings.fold { folded(sections, say!(language, block.answer)) } else { sections })
}

/// Figures with the same caption become one.
fn add_figures(sections: &mut Vec<Section>, figures: Vec<Figure>) {
    for figure in figures {
        match sections.last_mut() {
            Some(Section::Figure(last)) if last.caption == figure.caption => last.items.extend(figure.items),
            _ => sections.push(Section::Figure(figure)),
        }
    }
}

/// Remarks on the whole block go under its last figure.
fn add_remarks(sections: &mut Vec<Section>, context: Context<'_>, remarks: Vec<Item>) {
    match sections.last_mut() {
        _ if remarks.is_empty() => {}
        Some(Section::Figure(last)) if context.runs.len() == 1 => last.items.extend(remarks),
        _ => add_figures(sections, vec![Figure::new(remarks, context.caption_of_all())]),
    }
}

/// The code stays in sight, since it is the question.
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

impl Context<'_> {
    fn code(self, code: &[Listing]) -> Vec<Section> {
        if self.is_go {
            return code.iter().map(|listing| Section::Code(listing.0.clone())).collect();
        }
        let mut programs = indexmap::IndexMap::<&Listing, Vec<&Run>>::new();
        code.iter().zip(self.runs).for_each(|(program, run)| programs.entry(program).or_default().push(run));
        let several = programs.len() > 1;
        let labelled = |(program, runs): (&Listing, Vec<&Run>)| {
            let label = several.then(|| (format!("// {}", self.label(&runs).plain()), false));
            Section::Code(label.into_iter().chain(program.0.iter().cloned()).collect())
        };
        programs.into_iter().map(labelled).collect()
    }

    /// One figure for the settings block's slice, or for each slice that the Go code grows.
    fn about_slices(self, items: fn(&Subject<'_>) -> Result<Vec<Item>>) -> Result<Vec<Figure>> {
        self.about(SliceHistory::grew, items)
    }

    fn about(
        self,
        counts: fn(&SliceHistory) -> bool,
        items: fn(&Subject<'_>) -> Result<Vec<Item>>,
    ) -> Result<Vec<Figure>> {
        let subjects = Subject::all(self, counts);
        if subjects.is_empty() {
            let note = say!(self.language, block.no_growth);
            return Ok(vec![Figure::new(vec![Item::Note(note.into())], self.targets_caption(self.runs))]);
        }
        subjects.iter().map(|subject| Ok(Figure::new(items(subject)?, subject.caption()))).collect()
    }

    fn caption_of_all(self) -> Text {
        Subject::all(self, SliceHistory::grew)
            .first()
            .filter(|_| !self.is_go)
            .map_or_else(|| self.targets_caption(self.runs), Subject::caption)
    }

    fn check_size(self, cells: usize) -> Result<()> {
        if cells <= limits::CELLS_PER_VIEW {
            return Ok(());
        }
        let message = format!("this view would have {cells} cells or steps, and may have {}", limits::CELLS_PER_VIEW);
        Err(Kind::Limit.at(self.settings.show.span, message).hint("compare fewer things, or stop at a smaller length"))
    }
}
