//! The `chart` view: two plots side by side, of capacity against length and of growth factor against old capacity.
//!
//! A renderer that can't draw shows the same numbers as a table.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::document::{Item, Text};
use super::drawing::{Anchor, Drawing, Font, Paint, Point, Rect, rect};
use super::scale::{Scale, tick_text};
use super::series::{Series, Subject};
use super::{Language, notes, say, table};
use crate::diagnostic::Result;
use crate::limits::{self, Limit};
use crate::runtime::Release;
use crate::settings::Column;
use crate::trace::SliceHistory;

// These lengths are in pixels. The two plots together fill the width of a page, and each alone fits a phone.
const CAPACITY_PLOT_WIDTH: f64 = 340.0;
/// The plot of growth factors is the wider one, so that the zigzag from rounding up to size classes stays visible.
const FACTOR_PLOT_WIDTH: f64 = 365.0;
const PLOT_HEIGHT: f64 = 210.0;
/// The space above a plot's axes, which holds its title and the numbers of its thresholds.
const PLOT_TOP: f64 = 52.0;
/// The length of the piece of line that a row of the legend starts with.
const LEGEND_LINE_WIDTH: f64 = 36.0;

/// If the largest capacity is at least this many times the smallest, both axes of the capacity plot are logarithmic,
/// because linear axes would hide most steps.
const LOGARITHMIC_CAPACITY_RATIO: f64 = 262_144.0;
/// The axis of growth factors is logarithmic if any factor is greater than this.
const LARGEST_LINEAR_FACTOR: f64 = 8.0;
/// A line with more points than this gets no markers. A description for screen readers also lists at most this many.
const MOST_POINTS: usize = 60;
/// Lines that lie close together are hard to tell apart, so a comparison lists this many of the lengths where they differ.
const MOST_DIFFERENCES: usize = 5;

/// The numbers that one line of a chart is drawn from. Runs with equal numbers share a line.
#[derive(PartialEq, Eq, Hash)]
struct Curve {
    growths: Vec<PlottedGrowth>,
    final_len: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PlottedGrowth {
    old_cap: u64,
    /// The length and the capacity after the growth.
    len: u64,
    cap: u64,
}

impl Curve {
    fn of(slice: &SliceHistory) -> Self {
        let growths = slice.growths.iter();
        let growths =
            growths.map(|growth| PlottedGrowth { old_cap: growth.old.cap, len: growth.new.len, cap: growth.new.cap });
        Self { growths: growths.collect(), final_len: slice.end.len }
    }
}

impl PlottedGrowth {
    /// The old capacity and the growth factor. A growth from capacity 0 has no factor.
    fn factor_point(&self) -> Option<Point> {
        (self.old_cap > 0).then(|| (self.old_cap as f64, self.cap as f64 / self.old_cap as f64))
    }
}

pub(super) fn items(subject: &Subject<'_>) -> Result<Vec<Item>> {
    let language = subject.language();
    // Series of different element types can have the same curve. They then share one line, with all their labels.
    let mut labels_by_curve = IndexMap::<Curve, Vec<Text>>::new();
    let all_series = subject.series(|_, slice| Curve::of(slice));
    let differing = differing_growths(subject, &all_series);
    for series in all_series {
        labels_by_curve.entry(series.shown).or_default().push(series.label);
    }
    if labels_by_curve.len() > limits::CHART_SERIES {
        return Err(Limit::ChartSeries { count: labels_by_curve.len() }.at(subject.context.settings.show.span));
    }
    let as_table = table::with_columns(subject, &[Column::Len, Column::OldCap, Column::Cap, Column::Factor])?;
    if labels_by_curve.keys().all(|curve| curve.growths.is_empty()) {
        return Ok(as_table);
    }

    let mut chart = Chart { language, labels: Vec::new(), curves: Vec::new(), differing, thresholds: BTreeMap::new() };
    for (curve, labels) in labels_by_curve {
        chart.curves.push(curve);
        chart.labels.push(Text::joined(labels, &say!(language, punctuation.semicolon)).plain());
    }
    for (run, _) in &subject.histories {
        let release = run.target.release();
        chart.thresholds.entry(release.threshold()).or_default().push(release);
    }
    let mut drawings = vec![chart.capacity_plot()];
    drawings.extend(chart.factor_plot());
    let mut pictured = vec![Item::Drawings(drawings)];
    if let Some(table) = table::first_differences(subject, MOST_DIFFERENCES)? {
        pictured.extend([Item::Note(say!(language, comparison.first_lengths).into()), Item::Table(table)]);
    }
    for series in subject.series(|run, _| &run.panic) {
        if series.shown.is_some() {
            pictured.extend(notes::ending(subject, series.runs[0], series.slice).map(Item::Note));
        }
    }
    Ok(vec![Item::Either { pictured, plain: as_table }])
}

/// The growths that some release or architecture has, and another that is compared with it lacks.
fn differing_growths(subject: &Subject<'_>, all_series: &[Series<'_, Curve>]) -> Vec<PlottedGrowth> {
    let mut differing = Vec::new();
    for set in subject.context.comparable(&Vec::from_iter(all_series.iter().map(|series| series.runs[0]))) {
        let curves = Vec::from_iter(set.iter().map(|at| &all_series[*at].shown.growths));
        for growth in curves.iter().copied().flatten() {
            if !curves.iter().all(|curve| curve.contains(growth)) && !differing.contains(growth) {
                differing.push(*growth);
            }
        }
    }
    differing
}

/// The data that both plots are drawn from.
struct Chart {
    language: Language,
    /// The label of each of the `curves`.
    labels: Vec<String>,
    curves: Vec<Curve>,
    differing: Vec<PlottedGrowth>,
    /// The sizes at which slices stop doubling, each with the compared releases that use it.
    thresholds: BTreeMap<u64, Vec<Release>>,
}

/// A drawing with two axes.
struct Plot {
    drawing: Drawing,
    /// The part of the drawing that the axes enclose.
    area: Rect,
    x: Scale,
    y: Scale,
    /// The chart's thresholds that are in the range of the horizontal axis, largest first. Each gets a dashed line.
    thresholds: Vec<u64>,
}

/// The least and the greatest of some values that are not negative.
fn min_and_max(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, 0.0), |(low, high), value| (low.min(value), high.max(value)))
}

impl Chart {
    fn growths(&self) -> impl Iterator<Item = &PlottedGrowth> {
        self.curves.iter().flat_map(|curve| &curve.growths)
    }

    /// Plots capacity against length, as a staircase with one step for each growth.
    fn capacity_plot(&self) -> Drawing {
        let language = self.language;
        let (least_cap, greatest_cap) = min_and_max(self.growths().map(|growth| growth.cap as f64));
        let final_lens = self.curves.iter().map(|curve| curve.final_len.max(1));
        let lens = self.growths().map(|growth| growth.len).chain(final_lens);
        let (least_len, greatest_len) = min_and_max(lens.map(|len| len as f64));
        let is_logarithmic = greatest_cap / least_cap >= LOGARITHMIC_CAPACITY_RATIO;
        let scale =
            |low, high| if is_logarithmic { Scale::logarithmic(low, high) } else { Scale::linear(0.0, high, 1.0) };
        let scales = [scale(least_len, greatest_len), scale(least_cap, greatest_cap)];
        let (title, x_name) = (say!(language, chart.capacity_title), say!(language, chart.length_axis));
        let mut plot = self.empty_plot(title, x_name, scales, CAPACITY_PLOT_WIDTH);
        for growth in &self.differing {
            plot.mark_difference((growth.len as f64, growth.cap as f64));
        }

        for (number, curve) in self.curves.iter().enumerate() {
            let mut points = Vec::new();
            let mut previous: Option<&PlottedGrowth> = None;
            for growth in &curve.growths {
                // The line is interrupted where the slice has started over, or has lost capacity as in `s = s[1:]`.
                if previous.is_some_and(|previous| growth.len <= previous.len || growth.old_cap != previous.cap) {
                    plot.drawing.line(std::mem::take(&mut points), Paint::Series(number));
                }
                points.extend([growth.old_cap, growth.cap].map(|cap| plot.at(growth.len as f64, cap as f64)));
                previous = Some(growth);
            }
            if let Some(last) = previous {
                points.push(plot.at(curve.final_len.clamp(last.len, last.cap) as f64, last.cap as f64));
            }
            plot.drawing.line(points, Paint::Series(number));
        }
        let opening = say!(language, chart.capacity_description);
        plot.drawing.description = self.description(opening, |growth| Some(growth.cap.to_string()));
        self.with_legend(plot, false)
    }

    /// Plots growth factor against old capacity. Returns `None` if no growth has a factor.
    fn factor_plot(&self) -> Option<Drawing> {
        let language = self.language;
        let all_points = Vec::from_iter(self.growths().filter_map(PlottedGrowth::factor_point));
        if all_points.is_empty() {
            return None;
        }
        let (least_cap, greatest_cap) = min_and_max(all_points.iter().map(|(old_cap, _)| *old_cap));
        let (_, greatest_factor) = min_and_max(all_points.iter().map(|(_, factor)| *factor));
        let y = if greatest_factor > LARGEST_LINEAR_FACTOR {
            Scale::logarithmic(1.0, greatest_factor)
        } else {
            Scale::linear(1.0, greatest_factor.max(2.0), 0.25)
        };
        let (title, x_name) = (say!(language, chart.factor_title), say!(language, chart.old_capacity_axis));
        let mut plot =
            self.empty_plot(title, x_name, [Scale::logarithmic(least_cap, greatest_cap), y], FACTOR_PLOT_WIDTH);
        for values in self.differing.iter().filter_map(PlottedGrowth::factor_point) {
            plot.mark_difference(values);
        }

        for (number, curve) in self.curves.iter().enumerate() {
            let points = curve.growths.iter().filter_map(PlottedGrowth::factor_point);
            let points = Vec::from_iter(points.map(|(x, y)| plot.at(x, y)));
            // The line is interrupted where it would run to the left, as it does when the slice starts over.
            for rightward in points.chunk_by(|(x, _), (next_x, _)| x <= next_x) {
                plot.drawing.line(rightward, Paint::Series(number));
            }
            if points.len() <= MOST_POINTS {
                for point in points {
                    draw_marker(&mut plot.drawing, point, number);
                }
            }
        }
        let opening = say!(language, chart.factor_description);
        plot.drawing.description =
            self.description(opening, |growth| growth.factor_point().map(|(_, factor)| format!("{factor:.2}")));
        Some(self.with_legend(plot, true))
    }

    /// A plot with its title, axes and thresholds, but no data yet.
    fn empty_plot(&self, title: String, x_name: String, [x, y]: [Scale; 2], width: f64) -> Plot {
        let language = self.language;
        let with_scale_name = |name: String, scale: &Scale| {
            if scale.logarithmic { say!(language, chart.log_scale, name) } else { name }
        };
        let widest_tick = y.ticks.iter().map(|tick| Font::Small.width(&tick_text(*tick))).fold(20.0, f64::max);
        let (left_margin, right_margin) = (widest_tick + 8.0, 22.0);
        let area = rect(left_margin, PLOT_TOP, width - left_margin - right_margin, PLOT_HEIGHT);
        let bottom = area.y + area.height;
        let mut drawing = Drawing::default();
        drawing.label((2.0, 11.0), Anchor::Start, Font::Bold, with_scale_name(title, &y));
        let under_axis = (area.x + area.width / 2.0, bottom + 33.0);
        drawing.label(under_axis, Anchor::Middle, Font::Small, with_scale_name(x_name, &x));
        drawing.extend_to((width, 0.0));

        let thresholds = self.thresholds.keys().rev().copied().filter(|threshold| x.shows(*threshold as f64)).collect();
        let mut plot = Plot { drawing, area, x, y, thresholds };
        plot.draw_axes();
        // There are at most two thresholds, 1024 and 256. Their numbers go in two rows, so that they can't overlap. A
        // single number takes the lower row.
        let (upper_row, row_height) = (27.0, 12.0);
        for (at, threshold) in plot.thresholds.iter().enumerate() {
            let row = at + 2 - plot.thresholds.len();
            let (x, y) = (plot.at(*threshold as f64, 1.0).0, upper_row + row_height * row as f64);
            plot.drawing.line([(x, y + 6.0), (x, bottom)], Paint::DashedLine);
            let area = rect(x - 14.0, y - 6.0, 28.0, row_height);
            plot.drawing.text_in(area, Anchor::Middle, Font::Small, threshold.to_string());
        }
        plot
    }

    /// The text that a screen reader gets for a plot: the `opening` sentence, and then the plotted values of each curve.
    fn description(&self, opening: String, value: impl Fn(&PlottedGrowth) -> Option<String>) -> String {
        let mut description = opening;
        for (label, curve) in self.labels.iter().zip(&self.curves) {
            let mut values: Vec<_> = curve.growths.iter().filter_map(&value).take(MOST_POINTS).collect();
            if values.len() == MOST_POINTS {
                values.push("…".to_owned());
            }
            let values = values.join(&say!(self.language, punctuation.between_items));
            let colon = if label.is_empty() { String::new() } else { say!(self.language, punctuation.colon) };
            description += &format!(" {label}{colon}{values}{}", say!(self.language, punctuation.full_stop));
        }
        description
    }

    /// Finishes a plot by drawing its legend under it, with a row for each labelled curve and for each threshold.
    fn with_legend(&self, plot: Plot, has_markers: bool) -> Drawing {
        let Plot { mut drawing, area, thresholds, .. } = plot;
        let (left, right) = (area.x, area.x + LEGEND_LINE_WIDTH);
        let mut y = area.y + area.height + 54.0;
        for (number, label) in self.labels.iter().enumerate().filter(|(_, label)| !label.is_empty()) {
            drawing.line([(left, y), (right, y)], Paint::Series(number));
            if has_markers {
                draw_marker(&mut drawing, (left + LEGEND_LINE_WIDTH / 2.0, y), number);
            }
            drawing.label((right + 8.0, y), Anchor::Start, Font::Normal, Font::Normal.fit(label, FACTOR_PLOT_WIDTH));
            y += 20.0;
        }
        if !self.differing.is_empty() {
            drawing.mark_difference(square_around((left + LEGEND_LINE_WIDTH / 2.0, y)));
            drawing.label((right + 8.0, y), Anchor::Start, Font::Small, say!(self.language, memory_key.differs));
            y += 17.0;
        }
        for threshold in &thresholds {
            let releases = Release::list(self.thresholds[threshold].iter().copied());
            drawing.line([(left, y), (right, y)], Paint::DashedLine);
            let text = say!(self.language, chart.threshold, threshold, releases);
            drawing.label((right + 8.0, y), Anchor::Start, Font::Small, Font::Small.fit(&text, FACTOR_PLOT_WIDTH));
            y += 17.0;
        }
        drawing
    }
}

impl Plot {
    /// Converts a pair of data values to a point of the drawing.
    fn at(&self, x: f64, y: f64) -> Point {
        (
            self.area.x + self.x.fraction(x) * self.area.width,
            self.area.y + (1.0 - self.y.fraction(y)) * self.area.height,
        )
    }

    /// Marks the point for a pair of data values as not the same in all the groups.
    fn mark_difference(&mut self, (x, y): Point) {
        self.drawing.mark_difference(square_around(self.at(x, y)));
    }

    /// Draws the grid lines, the two axes, and the numbers along them.
    fn draw_axes(&mut self) {
        let Rect { x: left, y: top, width, height } = self.area;
        let (right, bottom) = (left + width, top + height);
        let x_ticks = Vec::from_iter(self.x.ticks.iter().map(|tick| (self.at(*tick, 1.0).0, tick_text(*tick))));
        let y_ticks = Vec::from_iter(self.y.ticks.iter().map(|tick| (self.at(1.0, *tick).1, tick_text(*tick))));
        for (y, _) in &y_ticks {
            self.drawing.line([(left, *y), (right, *y)], Paint::Grid);
        }
        self.drawing.line([(left, top), (left, bottom), (right, bottom)], Paint::Line);
        for (x, _) in &x_ticks {
            self.drawing.line([(*x, bottom), (*x, bottom + 4.0)], Paint::Line);
        }
        for (y, text) in y_ticks {
            self.drawing.text_in(rect(0.0, y - 7.0, left - 5.0, 14.0), Anchor::End, Font::Small, text);
        }
        // A number on the horizontal axis is left out if it would touch the number before it.
        let mut first_free_x = 0.0;
        for (x, text) in x_ticks {
            let half_width = Font::Small.width(&text) / 2.0;
            if x - half_width >= first_free_x {
                let area = rect(x - half_width, bottom + 8.0, 2.0 * half_width, 14.0);
                self.drawing.text_in(area, Anchor::Middle, Font::Small, text);
                first_free_x = x + half_width + 4.0;
            }
        }
    }
}

fn square_around((x, y): Point) -> Rect {
    rect(x - 6.0, y - 6.0, 12.0, 12.0)
}

/// Marks a point with a dot, a square, a triangle or a diamond, so that lines can be told apart without their colours.
fn draw_marker(drawing: &mut Drawing, (x, y): Point, curve_number: usize) {
    let corners: &[Point] = match curve_number % 4 {
        0 => return drawing.dot((x, y), Paint::Solid(curve_number)),
        1 => &[(-2.5, -2.5), (2.5, -2.5), (2.5, 2.5), (-2.5, 2.5), (-2.5, -2.5)],
        2 => &[(0.0, -3.5), (3.5, 2.5), (-3.5, 2.5), (0.0, -3.5)],
        _ => &[(0.0, -3.5), (3.5, 0.0), (0.0, 3.5), (-3.5, 0.0), (0.0, -3.5)],
    };
    drawing.line(Vec::from_iter(corners.iter().map(|(dx, dy)| (x + dx, y + dy))), Paint::Solid(curve_number));
}
