//! The HTML of the `steps` view.
//!
//! All steps are in the page from the start. Each part of a step has a `data-step` attribute, and only the parts with
//! the class `sg-now` are visible. The first step has that class here, and `stepper.js` moves it from step to step.

use maud::{Markup, html};

use super::html::{items, text};
use super::minified;
use crate::views::document::{Stepper, StepperLabels};

/// The stepper's style sheet and script, as two HTML blocks.
pub(super) fn assets() -> String {
    format!("<style>{}</style>\n\n<script>{}</script>", minified!("stepper.css"), minified!("stepper.js"))
}

pub(super) fn stepper(Stepper { code, steps, width, labels }: &Stepper) -> Markup {
    let StepperLabels { whole, back, forward, slider, output } = labels;
    let numbered = || steps.iter().enumerate();
    let lines = |lines: &[usize]| Vec::from_iter(lines.iter().map(usize::to_string)).join(" ");
    html! {
        div.sg-stepper role="group" aria-label=(whole) tabindex="0" style={ "--sg-width:" (width.ceil()) "px" } {
            div.sg-controls {
                button type="button" data-move="-1" aria-disabled="true" { "‹ " (back) } " "
                input type="range" min="0" max=(steps.len() - 1) value="0" autocomplete="off" aria-label=(slider) aria-valuetext=(steps[0].position);
                " " button type="button" data-move="1" aria-disabled=(steps.len() == 1) { (forward) " ›" } " "
            }
            div.sg-pile {
                @for (at, step) in numbered() {
                    p.sg-title.sg-now[at == 0] data-step=(at) data-lines=(lines(&step.lines)) data-position=(step.position) data-news=(step.announcement) {
                        span { (step.position) } " " (text(&step.title))
                    } " "
                }
            }
            div.sg-panes {
                ol.sg-code {
                    @for (line, number) in code.iter().zip(1..) {
                        // The highlighter accepts the class `lang-go` too. With `language-go`, mdBook would hide the
                        // lines that start with the book's `hidelines` prefix.
                        li.sg-line[steps[0].lines.last() == Some(&number)] { code.lang-go { (line) } } " "
                    }
                }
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
            // The script puts each step's announcement here, and a screen reader then speaks it.
            p.sg-news role="status" {}
        }
    }
}
