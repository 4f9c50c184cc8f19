//! The HTML of the `steps` view.
//!
//! Each part of a step has a `data-step` attribute, and only the parts with the class `sg-now` are visible. The first step
//! has that class here, and `stepper.js` moves it from step to step.
//!
//! A small stepper has all its steps in the page from the start, so it never changes its size. A large one has only its
//! first step there, and the others are [packed](super::packing), so that each costs about as much as it changes. The
//! frames that replace a stepper in print are packed in the same way if they are large.

use std::ops::Range;

use maud::{Markup, html};

use super::html::{item, items, on_one_line, text};
use super::packing::pack;
use crate::views::document::{Item, Panel, Step, StepMark, Stepper, StepperLabels};

/// The widest picture that has space beside the code on a page of mdBook's usual width, in pixels.
const WIDEST_BESIDE_CODE: f64 = 490.0;
/// Markup of more bytes than this is packed.
const LONGEST_UNPACKED: usize = 100_000;

/// The markup of some steps, for each of the four places in a stepper where it goes.
#[derive(Default)]
struct Parts {
    titles: Markup,
    pictures: Markup,
    variables: Markup,
    printed: Markup,
}

impl Parts {
    fn of(steps: &[Step], range: Range<usize>) -> Self {
        let numbered = || range.clone().map(|at| (at, &steps[at]));
        let lines = |lines: &[usize]| Vec::from_iter(lines.iter().map(usize::to_string)).join(" ");
        Self {
            titles: html! {
                @for (at, step) in numbered() {
                    p.sg-title.sg-now[at == 0] data-step=(at) data-lines=(lines(&step.lines)) data-panics[step.panics] data-position=(step.position) data-news=(step.announcement) {
                        span { (step.position) } " " (text(&step.title))
                    } " "
                }
            },
            pictures: html! { @for (at, step) in numbered() { div.sg-now[at == 0] data-step=(at) { (items(&step.picture)) } } },
            variables: html! {
                @for (at, step) in numbered() {
                    dl.sg-calls.sg-now[at == 0] data-step=(at) {
                        @for group in &step.variables {
                            dt { (group.heading) } " "
                            dd { @for line in &group.lines { span.sg-changed[line.changed] { (line.text) } " " } }
                        }
                    }
                }
            },
            printed: html! {
                @for (at, step) in numbered().filter(|(_, step)| !step.printed.is_empty()) {
                    span.sg-now[at == 0] data-from=(at) { (step.printed) }
                }
            },
        }
    }

    /// The parts in the order of their places in the page.
    fn all(&self) -> [&Markup; 4] {
        [&self.titles, &self.pictures, &self.variables, &self.printed]
    }
}

pub(super) fn stepper(Stepper { code, steps, width, labels, legend }: &Stepper) -> Markup {
    let StepperLabels { whole, back, forward, slider, output } = labels;
    let (first, mut later) = (Parts::of(steps, 0..1), Parts::of(steps, 1..steps.len()));
    let is_large = later.all().iter().map(|part| part.0.len()).sum::<usize>() > LONGEST_UNPACKED;
    let packed_steps = is_large.then(|| {
        let later = std::mem::take(&mut later);
        packed(html! { @for part in later.all() { div { (part) } } })
    });
    html! {
        div.sg-stepper.sg-wide[*width > WIDEST_BESIDE_CODE] role="group" aria-label=(whole) tabindex="0" style={ "--sg-width:" (width.ceil()) "px" } data-packed=[packed_steps] {
            div.sg-controls {
                button type="button" data-move="-1" aria-disabled="true" { "‹ " (back) } " "
                input type="range" min="0" max=(steps.len() - 1) value="0" autocomplete="off" aria-label=(slider) aria-valuetext=(steps[0].position);
                " " button type="button" data-move="1" aria-disabled=(steps.len() == 1) { (forward) " ›" } " "
            }
            div.sg-pile { (first.titles) (later.titles) }
            div.sg-panes {
                (listing(code, &steps[0]))
                div.sg-pile.sg-pictures { (first.pictures) (later.pictures) }
            }
            div.sg-panes {
                div.sg-pile { (first.variables) (later.variables) }
                @if steps.iter().any(|step| !step.printed.is_empty()) {
                    div.sg-printed { p { (output) } " " pre { samp { (first.printed) (later.printed) } } }
                }
            }
            @if !legend.is_empty() {
                p.sg-marks-key { @for (mark, meaning) in legend { span { span data-mark=(name_of(*mark)) {} (meaning) } " " } }
            }
            // The script puts each step's announcement here, and a screen reader then speaks it.
            p.sg-news role="status" {}
        }
    }
}

/// The items that are shown where a stepper can't be. If they are large frames, the script unpacks them for print. Where no
/// script runs, the page has text diagrams of as many of the last frames as are not large themselves.
pub(super) fn still(inner: &[Item]) -> Markup {
    let markup = items(inner);
    match inner {
        [Item::Sequence { panels, labels, .. }] if markup.0.len() > LONGEST_UNPACKED => {
            let (mut diagrams, mut bytes) = (Vec::new(), 0);
            for diagram in panels.iter().rev().map(text_diagram) {
                bytes += diagram.0.len();
                diagrams.push(diagram);
                if bytes > LONGEST_UNPACKED {
                    break;
                }
            }
            html! {
                div.sg-still data-packed=(packed(markup)) {
                    @if diagrams.len() < panels.len() { p.sg-note { (labels.need_scripts) } " " }
                    @for diagram in diagrams.iter().rev() { (diagram) }
                    p.sg-note { (text(&labels.plain_legend)) }
                }
            }
        }
        _ => html! { div.sg-still { (markup) } },
    }
}

fn text_diagram(panel: &Panel) -> Markup {
    html! {
        p.sg-heading { (text(&panel.title)) } " "
        @for own in &panel.items {
            @if let Item::Either { plain, .. } = own { (items(plain)) } @else { (item(own)) " " }
        }
    }
}

fn packed(markup: Markup) -> String {
    pack(&on_one_line(markup))
}

/// The code, with the line of the `first` step marked. mdBook's script gives a copy button to every `code` in a `pre`, and
/// an eye button if there are hidden lines, which it knows by the class `boring`.
fn listing(code: &[(String, bool)], first: &Step) -> Markup {
    let mut numbers = 1..;
    html! {
        pre.sg-code { code.lang-go {
            @for (line, is_hidden) in code {
                @if *is_hidden {
                    span.boring { span data-line="" { (line) } "\n" }
                } @else {
                    @let number = numbers.next();
                    @let is_current = first.lines.last() == number.as_ref();
                    span.sg-line[is_current].sg-panic[is_current && first.panics] data-line=[number] { (line) } "\n"
                }
            }
        } }
    }
}

/// The name by which `stepper.css` knows the mark.
fn name_of(mark: StepMark) -> &'static str {
    match mark {
        StepMark::CurrentLine => "line",
        StepMark::CallingLine => "call",
        StepMark::PanickingLine => "panic",
        StepMark::ChangedVariable => "changed",
    }
}
