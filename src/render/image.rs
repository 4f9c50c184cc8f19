//! Writes a block's pictures and charts as one SVG file that stands alone.
//!
//! The drawings are stacked from top to bottom, with their titles, notes, legend and caption. Every colour is an attribute,
//! so the file needs no style sheet. It has a white background of its own, so it is legible on a page of any colour.

use maud::{Markup, html};

use super::{portable, svg};
use crate::views::Section;
use crate::views::document::{Figure, Item, Text};
use crate::views::drawing::{Anchor, Drawing, Font, Paint, Shape};

const PADDING: f64 = 14.0;
/// The space between two drawings, and above a title.
const GAP: f64 = 10.0;
const LINE_HEIGHT: f64 = 18.0;
/// Text is wrapped at the width of the widest drawing, but at no less than this.
const NARROWEST: f64 = 420.0;
const FONTS: &str = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', 'Noto Sans Mono CJK SC', monospace";

const INK: &str = "#1f2328";
const PAPER: &str = "#ffffff";
const GREY: &str = "#74777a";
const LIGHT_GREY: &str = "#dbdcdd";
/// The colours that `style.css` gives in mdBook's light theme.
const PALETTE: [&str; svg::COLOURS] = ["#397dc4", "#b2631a", "#1b915a", "#9e5ea8", "#ba565e", "#008f9b"];
const DASH_PATTERNS: [Option<&str>; svg::DASHES] = [None, Some("6 2.5"), Some("2 2"), Some("8 2 2 2")];

/// One part of the image, below the one before it.
enum Row<'a> {
    /// Drawings side by side, as far as they fit.
    Drawings(Vec<&'a Drawing>),
    Text(String, Font),
}

/// Returns `None` if the sections have no drawing.
pub(crate) fn image(mut sections: Vec<Section>) -> Option<String> {
    portable::adapt(&mut sections);
    let mut rows = Vec::new();
    for figure in sections.iter().flat_map(Section::figures) {
        add_figure(figure, &mut rows);
    }
    let drawings = rows.iter().flat_map(|row| if let Row::Drawings(drawings) = row { &drawings[..] } else { &[] });
    let width = drawings.clone().map(|drawing| drawing.width).reduce(f64::max)?.max(NARROWEST).ceil();
    let description = Vec::from_iter(drawings.map(|drawing| &*drawing.description)).join(" ");
    let mut layout = Layout { width, y: PADDING, parts: Vec::new() };
    for row in &rows {
        match row {
            Row::Drawings(drawings) => layout.add_drawings(drawings),
            Row::Text(text, font) => layout.add_text(text, *font),
        }
    }
    let (width, height) = (width + 2.0 * PADDING, (layout.y + PADDING).ceil());
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            font-family=(FONTS) fill=(INK) xml:space="preserve" {
            desc { (description) } "\n"
            rect width=(width) height=(height) rx="6" fill=(PAPER) {} "\n"
            @for part in layout.parts { (part) "\n" }
        } "\n"
    };
    // XML has no way to write these characters.
    let is_forbidden = |c: char| c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    Some(image.into_string().replace(is_forbidden, "\u{fffd}"))
}

/// Adds the rows of a figure that has a drawing. Its tables and its output are left out.
fn add_figure<'a>(figure: &'a Figure, rows: &mut Vec<Row<'a>>) {
    let mut own = Vec::new();
    add_items(&figure.items, &mut own);
    if own.iter().any(|row| matches!(row, Row::Drawings(_))) {
        rows.append(&mut own);
        let caption = figure.author_caption.iter().cloned().chain([figure.caption.plain()]);
        rows.push(Row::Text(Vec::from_iter(caption).join(" · "), Font::Small));
    }
}

fn add_items<'a>(items: &'a [Item], rows: &mut Vec<Row<'a>>) {
    let title = |text: &Text| Row::Text(text.plain(), Font::Bold);
    for (at, item) in items.iter().enumerate() {
        match item {
            // A heading or a note that belongs to a table or to output goes with it.
            Item::Heading(heading) if items.get(at + 1).is_some_and(is_drawn) => rows.push(title(heading)),
            Item::Note(note)
                if items[..at].iter().rfind(|item| !matches!(item, Item::Note(_))).is_some_and(is_drawn) =>
            {
                rows.push(Row::Text(note.plain(), Font::Small));
            }
            Item::Drawings(drawings) => rows.push(Row::Drawings(drawings.iter().collect())),
            Item::Either { pictured, .. } => add_items(pictured, rows),
            Item::Sequence { panels, .. } => {
                for panel in panels {
                    rows.push(title(&panel.title));
                    add_items(&panel.items, rows);
                }
            }
            Item::Legend(entries) => {
                let mut drawings = Vec::new();
                for (_, entry) in entries {
                    match entry {
                        Item::Drawings(own) => drawings.extend(own),
                        Item::Note(note) => rows.push(Row::Text(note.plain(), Font::Small)),
                        _ => {}
                    }
                }
                rows.push(Row::Drawings(drawings));
            }
            _ => {}
        }
    }
}

fn is_drawn(item: &Item) -> bool {
    match item {
        Item::Drawings(_) | Item::Sequence { .. } | Item::Legend(_) => true,
        Item::Either { pictured, .. } => pictured.iter().any(is_drawn),
        _ => false,
    }
}

/// Places the rows one below the other.
struct Layout {
    /// The width between the paddings.
    width: f64,
    /// The top of the next row.
    y: f64,
    parts: Vec<Markup>,
}

impl Layout {
    fn add_drawings(&mut self, drawings: &[&Drawing]) {
        let (mut x, mut height) = (0.0, 0.0);
        for drawing in drawings {
            if x > 0.0 && x + drawing.width > self.width {
                self.y += height + GAP / 2.0;
                (x, height) = (0.0, 0.0);
            }
            self.parts.push(html! {
                g transform={ "translate(" (PADDING + x) " " (self.y) ")" } { @for own in &drawing.shapes { (shape(own)) } }
            });
            x += (drawing.width + GAP).ceil();
            height = drawing.height.ceil().max(height);
        }
        self.y += height + GAP / 2.0;
    }

    fn add_text(&mut self, text: &str, font: Font) {
        if font == Font::Bold && !self.parts.is_empty() {
            self.y += GAP;
        }
        for line in wrapped(text, font, self.width) {
            self.parts.push(shape(&Shape::Label((PADDING, self.y + LINE_HEIGHT / 2.0), Anchor::Start, font, line)));
            self.y += LINE_HEIGHT;
        }
    }
}

/// Breaks `text` into lines of at most `width`, after a space if the line has one. Chinese can break anywhere.
fn wrapped(text: &str, font: Font, width: f64) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for c in text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }) {
        line.push(c);
        if font.width(line.trim_end()) > width && !"，。；：、）".contains(c) {
            let last = line.len() - c.len_utf8();
            let after_break = line[..last].char_indices().rfind(|(_, c)| *c == ' ' || !c.is_ascii());
            let rest = line.split_off(after_break.filter(|_| c.is_ascii()).map_or(last, |(at, c)| at + c.len_utf8()));
            lines.push(std::mem::replace(&mut line, rest));
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

fn shape(shape: &Shape) -> Markup {
    match shape {
        Shape::Box(_, paint) | Shape::Lines(_, paint) | Shape::Dot(_, paint) => {
            let Look { fill, tint, stroke, stroke_width, dashes } = Look::of(*paint);
            html! {
                g fill=(fill) fill-opacity=[tint] stroke=[stroke] stroke-width=[stroke_width] stroke-dasharray=[dashes] {
                    (svg::outline(shape, None))
                }
            }
        }
        Shape::Label((x, y), anchor, font, text) => {
            let anchor = match anchor {
                Anchor::Start => None,
                Anchor::Middle => Some("middle"),
                Anchor::End => Some("end"),
            };
            // Not every program that shows SVG can centre text vertically, so the baseline is worked out here.
            let baseline = y + 0.35 * font.size();
            html! {
                text x=(svg::rounded(*x)) y=(svg::rounded(baseline)) font-size=(font.size()) text-anchor=[anchor]
                    font-weight=[(*font == Font::Bold).then_some("bold")] { (text) }
            }
        }
        Shape::UnindexedText(..) => unreachable!("all text has been made ordinary text"),
    }
}

/// The attributes for a [`Paint`]. They follow its rules in `style.css`.
struct Look {
    fill: &'static str,
    /// The opacity of the fill, if it is only a tint.
    tint: Option<f64>,
    stroke: Option<&'static str>,
    stroke_width: Option<f64>,
    dashes: Option<&'static str>,
}

impl Look {
    fn of(paint: Paint) -> Self {
        let colour = |number: usize| PALETTE[number % PALETTE.len()];
        let filled = |fill| Self { fill, tint: None, stroke: None, stroke_width: None, dashes: None };
        let outlined = |stroke| Self { stroke: Some(stroke), ..filled("none") };
        match paint {
            Paint::Tinted(own) => Self { fill: colour(own), tint: Some(0.16), ..outlined(colour(own)) },
            Paint::Hollow(own) => outlined(colour(own)),
            Paint::Dashed(own) => Self { dashes: Some("4 3"), ..outlined(colour(own)) },
            Paint::Highlighted(own) => {
                Self { fill: colour(own), tint: Some(0.28), stroke_width: Some(2.5), ..outlined(INK) }
            }
            Paint::Solid(own) => Self { fill: colour(own), ..outlined(colour(own)) },
            Paint::Series(own) => Self {
                stroke_width: Some(1.7),
                dashes: DASH_PATTERNS[own % DASH_PATTERNS.len()],
                ..outlined(colour(own))
            },
            Paint::Ruler(own) => Self { stroke_width: Some(2.5), ..outlined(colour(own)) },
            Paint::Background => filled(PAPER),
            Paint::Difference => Self { tint: Some(0.25), ..filled(colour(0)) },
            Paint::Shade => Self { tint: Some(0.12), ..filled(INK) },
            Paint::Line => outlined(GREY),
            Paint::HeavyLine => Self { stroke_width: Some(2.0), ..outlined(INK) },
            Paint::DashedLine => Self { dashes: Some("4 3"), ..outlined(GREY) },
            Paint::Grid => outlined(LIGHT_GREY),
            Paint::Foreground => filled(INK),
        }
    }
}
