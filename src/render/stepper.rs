//! The HTML of the `steps` view.
//!
//! All steps are in the page from the start. Each part of a step has a `data-step` attribute, and only the parts with
//! the class `sg-now` are visible. The first step has that class here, and `stepper.js` moves it from step to step.

use maud::{Markup, html};

use super::html::{items, text};
use crate::views::document::{Step, StepMark, Stepper, StepperLabels};

/// The widest picture that has space beside the code on a page of mdBook's usual width, in pixels.
const WIDEST_BESIDE_CODE: f64 = 490.0;

pub(super) fn stepper(Stepper { code, steps, width, labels, legend }: &Stepper) -> Markup {
    let StepperLabels { whole, back, forward, slider, output } = labels;
    let numbered = || steps.iter().enumerate();
    let lines = |lines: &[usize]| Vec::from_iter(lines.iter().map(usize::to_string)).join(" ");
    html! {
        div.sg-stepper.sg-wide[*width > WIDEST_BESIDE_CODE] role="group" aria-label=(whole) tabindex="0" style={ "--sg-width:" (width.ceil()) "px" } {
            div.sg-controls {
                button type="button" data-move="-1" aria-disabled="true" { "‹ " (back) } " "
                input type="range" min="0" max=(steps.len() - 1) value="0" autocomplete="off" aria-label=(slider) aria-valuetext=(steps[0].position);
                " " button type="button" data-move="1" aria-disabled=(steps.len() == 1) { (forward) " ›" } " "
            }
            div.sg-pile {
                @for (at, step) in numbered() {
                    p.sg-title.sg-now[at == 0] data-step=(at) data-lines=(lines(&step.lines)) data-panics[step.panics] data-position=(step.position) data-news=(step.announcement) {
                        span { (step.position) } " " (text(&step.title))
                    } " "
                }
            }
            div.sg-panes {
                (listing(code, &steps[0]))
                div.sg-pile.sg-pictures { @for (at, step) in numbered() { div.sg-now[at == 0] data-step=(at) { (items(&step.picture)) } } }
            }
            div.sg-panes {
                div.sg-pile {
                    @for (at, step) in numbered() {
                        dl.sg-calls.sg-now[at == 0] data-step=(at) {
                            @for group in &step.variables {
                                dt { (group.heading) } " "
                                dd { @for line in &group.lines { span.sg-changed[line.changed] { (line.text) } " " } }
                            }
                        }
                    }
                }
                @if steps.iter().any(|step| !step.printed.is_empty()) {
                    div.sg-printed {
                        p { (output) } " "
                        pre { samp { @for (at, step) in numbered().filter(|(_, step)| !step.printed.is_empty()) {
                            span.sg-now[at == 0] data-from=(at) { (step.printed) }
                        } } }
                    }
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
