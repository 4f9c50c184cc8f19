//! Writes a drawing as inline SVG. The SVG has no ids, which would clash when `print.html` joins all chapters. It has
//! no colours either, only classes, so that it follows the reader's theme.

use maud::{Markup, html};

use crate::views::drawing::{Anchor, Drawing, Font, Paint, Point, Shape};

/// The number of colours in `style.css`, which are the classes `sg-c0` to `sg-c5`.
pub(super) const COLOURS: usize = 6;
/// The number of dash patterns for a chart's lines, which are the classes `sg-d0` to `sg-d3`.
pub(super) const DASHES: usize = 4;
/// On a narrow screen a drawing shrinks down to this share of its size, at which its smallest text has 10 pixels instead
/// of 11. If it still does not fit, it scrolls.
const SMALLEST_SCALE: f64 = 0.91;

pub(super) fn drawing(drawing: &Drawing) -> Markup {
    let (width, height) = (drawing.width.ceil(), drawing.height.ceil());
    html! {
        svg role="img" aria-label=(drawing.description) viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
            style={ "min-width:" ((width * SMALLEST_SCALE).ceil()) "px" } {
            @for inner in &drawing.shapes { (shape(inner)) }
        }
    }
}

/// Rounds to a tenth of a pixel, which keeps the SVG short.
pub(super) fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// The element for a box, lines or a dot. A text has no outline, and gives nothing.
pub(super) fn outline(shape: &Shape, class: Option<String>) -> Markup {
    match shape {
        Shape::Box(area, _) => html! {
            rect class=[class] x=(rounded(area.x)) y=(rounded(area.y)) width=(rounded(area.width)) height=(rounded(area.height)) {}
        },
        Shape::Lines(lines, _) => {
            html! { path class=[class] d=(lines.iter().map(|points| path(points)).collect::<String>()) {} }
        }
        Shape::Dot((x, y), _) => html! { circle class=[class] cx=(rounded(*x)) cy=(rounded(*y)) r="2.8" {} },
        Shape::Label(..) | Shape::UnindexedText(..) => Markup::default(),
    }
}

fn shape(shape: &Shape) -> Markup {
    match shape {
        Shape::Box(_, paint) | Shape::Lines(_, paint) | Shape::Dot(_, paint) => {
            outline(shape, Some(paint_classes(*paint)))
        }
        Shape::Label((x, y), anchor, font, label) => {
            html! { text class=(text_classes(*anchor, *font)) x=(rounded(*x)) y=(rounded(*y)) { (label) } " " }
        }
        // mdBook's search indexes every text node, but no attributes. So this text goes in an attribute, which the
        // style sheet displays.
        Shape::UnindexedText(area, anchor, font, text) => html! {
            foreignObject x=(rounded(area.x)) y=(rounded(area.y)) width=(rounded(area.width)) height=(rounded(area.height)) {
                div class=(text_classes(*anchor, *font)) data-text=(text) {}
            }
        },
    }
}

/// The SVG path commands for one polyline, such as `M0 0L10 0`.
fn path(points: &[Point]) -> String {
    points
        .iter()
        .enumerate()
        .map(|(at, (x, y))| format!("{}{} {}", if at == 0 { 'M' } else { 'L' }, rounded(*x), rounded(*y)))
        .collect()
}

fn paint_classes(paint: Paint) -> String {
    let coloured = |class: &str, colour: usize| format!("{class} sg-c{}", colour % COLOURS);
    match paint {
        Paint::Tinted(colour) => coloured("sg-tinted", colour),
        Paint::Hollow(colour) => coloured("sg-hollow", colour),
        Paint::Dashed(colour) => coloured("sg-hollow sg-dashed", colour),
        Paint::Highlighted(colour) => coloured("sg-stressed", colour),
        Paint::Solid(colour) => coloured("sg-solid", colour),
        Paint::Series(number) => coloured(&format!("sg-series sg-d{}", number % DASHES), number),
        Paint::Ruler(colour) => coloured("sg-hollow sg-measure", colour),
        Paint::Background => "sg-paper".to_owned(),
        Paint::Difference => "sg-differs".to_owned(),
        Paint::Shade => "sg-wash".to_owned(),
        Paint::Line => "sg-rule".to_owned(),
        Paint::HeavyLine => "sg-rule sg-heavy".to_owned(),
        Paint::DashedLine => "sg-rule sg-dashed".to_owned(),
        Paint::Grid => "sg-grid".to_owned(),
        Paint::Foreground => "sg-mark".to_owned(),
    }
}

fn text_classes(anchor: Anchor, font: Font) -> String {
    let anchor = match anchor {
        Anchor::Start => "sg-start",
        Anchor::Middle => "sg-middle",
        Anchor::End => "sg-end",
    };
    let font = match font {
        Font::Normal => "",
        Font::Bold => " sg-bold",
        Font::Small => " sg-small",
        Font::Faint => " sg-quiet",
    };
    format!("{anchor}{font}")
}
