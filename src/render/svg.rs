//! Inline SVG. It has no ids, which `print.html` would duplicate, and no colours of its own.

use maud::{Markup, html};

use crate::views::drawing::{Anchor, Drawing, Face, Ink, Point, Shape};

const COLOURS: usize = 6;
const DASHES: usize = 4;
/// A drawing shrinks to this much of its size on a narrow screen. Below that it scrolls.
const SMALLEST_SCALE: f64 = 0.7;

pub(super) fn drawing(drawing: &Drawing) -> Markup {
    let (width, height) = (drawing.width.ceil(), drawing.height.ceil());
    html! {
        svg role="img" aria-label=(drawing.description) viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
            style={ "min-width:" ((width * SMALLEST_SCALE).round()) "px" } {
            @for inner in &drawing.shapes { (shape(inner)) }
        }
    }
}

fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn shape(shape: &Shape) -> Markup {
    match shape {
        Shape::Box(area, ink) => html! {
            rect class=(paint(*ink)) x=(rounded(area.x)) y=(rounded(area.y)) width=(rounded(area.width)) height=(rounded(area.height)) {}
        },
        Shape::Lines(runs, ink) => {
            html! { path class=(paint(*ink)) d=(runs.iter().map(|run| path(run)).collect::<String>()) {} }
        }
        Shape::Dot((x, y), ink) => html! { circle class=(paint(*ink)) cx=(rounded(*x)) cy=(rounded(*y)) r="2.8" {} },
        Shape::Label((x, y), anchor, face, label) => {
            html! { text class=(lettering(*anchor, *face)) x=(rounded(*x)) y=(rounded(*y)) { (label) } " " }
        }
        // mdBook indexes every text node for its search. The style sheet shows an attribute, which it does not.
        Shape::Datum(area, anchor, face, datum) => html! {
            foreignObject x=(rounded(area.x)) y=(rounded(area.y)) width=(rounded(area.width)) height=(rounded(area.height)) {
                div class=(lettering(*anchor, *face)) data-text=(datum) {}
            }
        },
    }
}

fn path(points: &[Point]) -> String {
    points
        .iter()
        .enumerate()
        .map(|(at, (x, y))| format!("{}{} {}", if at == 0 { 'M' } else { 'L' }, rounded(*x), rounded(*y)))
        .collect()
}

fn paint(ink: Ink) -> String {
    let coloured = |class: &str, colour: usize| format!("{class} sg-c{}", colour % COLOURS);
    match ink {
        Ink::Tinted(colour) => coloured("sg-tinted", colour),
        Ink::Hollow(colour) => coloured("sg-hollow", colour),
        Ink::Dashed(colour) => coloured("sg-hollow sg-dashed", colour),
        Ink::Stressed(colour) => coloured("sg-stressed", colour),
        Ink::Solid(colour) => coloured("sg-solid", colour),
        Ink::Series(number) => coloured(&format!("sg-series sg-d{}", number % DASHES), number),
        Ink::Measure(colour) => coloured("sg-hollow sg-measure", colour),
        Ink::Paper => "sg-paper".to_owned(),
        Ink::Wash => "sg-wash".to_owned(),
        Ink::Rule => "sg-rule".to_owned(),
        Ink::Heavy => "sg-rule sg-heavy".to_owned(),
        Ink::DashedRule => "sg-rule sg-dashed".to_owned(),
        Ink::Grid => "sg-grid".to_owned(),
        Ink::Mark => "sg-mark".to_owned(),
    }
}

fn lettering(anchor: Anchor, face: Face) -> String {
    let anchor = match anchor {
        Anchor::Start => "sg-start",
        Anchor::Middle => "sg-middle",
        Anchor::End => "sg-end",
    };
    let face = match face {
        Face::Normal => "",
        Face::Bold => " sg-bold",
        Face::Small => " sg-small",
        Face::Quiet => " sg-quiet",
    };
    format!("{anchor}{face}")
}
