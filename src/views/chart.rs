//! `chart`: capacity against length, and growth factor against capacity.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::document::{Item, Text};
use super::drawing::{Anchor, Drawing, Face, Ink, Point, Rect, rect};
use super::scale::{Scale, tick_text};
use super::series::Subject;
use super::{Language, notes, say, table};
use crate::diagnostic::{Kind, Result};
use crate::limits;
use crate::runtime::{Header, Release};
use crate::settings::Column;

/// Together they fill the width of a page. The factors need the room to show their zigzag.
const WIDTHS: [f64; 2] = [310.0, 410.0];
const PLOT_HEIGHT: f64 = 210.0;
const PLOT_TOP: f64 = 52.0;
/// From this ratio of the largest to the smallest capacity on, a linear axis would hide most steps.
const WIDE_RANGE: f64 = 262_144.0;
/// A series with more points than this gets no markers.
const MOST_MARKED: usize = 60;

/// One distinct result: each growth's capacity before and header after, and the final length.
type Course = (Vec<(u64, Header)>, u64);

pub(super) fn items(subject: &Subject<'_>) -> Result<Vec<Item>> {
    let language = subject.language();
    let mut courses = IndexMap::<Course, Vec<Text>>::new();
    for series in subject
        .series(|_, slice| (slice.growths.iter().map(|growth| (growth.old.cap, growth.new)).collect(), slice.end.len))
    {
        courses.entry(series.shown).or_default().push(series.label);
    }
    if courses.len() > limits::CHART_SERIES {
        let message =
            format!("a chart can tell {} results apart, and this one has {}", limits::CHART_SERIES, courses.len());
        return Err(Kind::Limit.at(subject.context.settings.show.span, message).hint("compare fewer things"));
    }
    let as_table = table::with_columns(subject, &[Column::Len, Column::OldCap, Column::Cap, Column::Factor])?;
    if courses.keys().all(|course| course.0.is_empty()) {
        return Ok(as_table);
    }
    let labels: Vec<_> = courses
        .values()
        .map(|labels| Text::joined(labels.iter().cloned(), &say!(language, punctuation.semicolon)).plain())
        .collect();
    let courses: Vec<_> = courses.into_keys().collect();
    let mut thresholds = BTreeMap::<_, Vec<_>>::new();
    subject
        .histories
        .iter()
        .map(|(run, _)| run.target.release())
        .for_each(|release| thresholds.entry(release.threshold()).or_default().push(release));
    let chart = Chart { language, labels: &labels, courses: &courses, thresholds };
    let panics = subject.series(|run, _| &run.panic).into_iter().filter(|series| series.shown.is_some());
    let panics = panics.filter_map(|series| notes::ending(subject, series.runs[0], series.slice)).map(Item::Note);
    let drawings = Item::Drawings([Some(chart.capacities()), chart.factors()].into_iter().flatten().collect());
    let items = vec![Item::Either { pictured: [drawings].into_iter().chain(panics).collect(), plain: as_table }];
    Ok(items)
}

struct Chart<'a> {
    language: Language,
    labels: &'a [String],
    courses: &'a [Course],
    /// Each with the releases that have it.
    thresholds: BTreeMap<u64, Vec<Release>>,
}

/// A drawing with two axes.
struct Plot {
    drawing: Drawing,
    area: Rect,
    x: Scale,
    y: Scale,
    /// Those that lie on the horizontal axis.
    thresholds: Vec<u64>,
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, 0.0), |(low, high), value| (low.min(value), high.max(value)))
}

impl Chart<'_> {
    fn growths(&self) -> impl Iterator<Item = &(u64, Header)> {
        self.courses.iter().flat_map(|course| &course.0)
    }

    fn capacities(&self) -> Drawing {
        let language = self.language;
        let (least, most) = extent(self.growths().map(|growth| growth.1.cap as f64));
        let (first, last) = extent(
            self.growths()
                .map(|growth| growth.1.len as f64)
                .chain(self.courses.iter().map(|course| course.1.max(1) as f64)),
        );
        let [x, y] = [(first, last), (least, most)].map(|(low, high)| {
            if most / least >= WIDE_RANGE { Scale::logarithmic(low, high) } else { Scale::linear(0.0, high, 1.0) }
        });
        let mut plot =
            self.plot(say!(language, chart.capacity_title), say!(language, chart.length_axis), [x, y], WIDTHS[0]);
        for (number, (growths, end)) in self.courses.iter().enumerate() {
            let mut points = Vec::new();
            for (at, (old_cap, new)) in growths.iter().enumerate() {
                // Where a slice starts over or has been cut, its line starts anew.
                if at > 0 && (new.len <= growths[at - 1].1.len || *old_cap != growths[at - 1].1.cap) {
                    plot.drawing.line(std::mem::take(&mut points), Ink::Series(number));
                }
                points.extend([*old_cap, new.cap].map(|cap| plot.at(new.len as f64, cap as f64)));
            }
            points.extend(
                growths.last().map(|last| plot.at((*end).clamp(last.1.len, last.1.cap) as f64, last.1.cap as f64)),
            );
            plot.drawing.line(points, Ink::Series(number));
        }
        let title = say!(language, chart.capacity_description);
        self.finish(plot, title, |growth| Some(growth.1.cap.to_string()), false)
    }

    fn factors(&self) -> Option<Drawing> {
        let language = self.language;
        let factor = |(old_cap, new): &(u64, Header)| {
            (*old_cap > 0).then(|| (*old_cap as f64, new.cap as f64 / *old_cap as f64))
        };
        self.growths().find_map(factor)?;
        let (least, most) = extent(self.growths().filter_map(factor).map(|point| point.0));
        let highest = extent(self.growths().filter_map(factor).map(|point| point.1)).1;
        let y =
            if highest > 8.0 { Scale::logarithmic(1.0, highest) } else { Scale::linear(1.0, highest.max(2.0), 0.25) };
        let mut plot = self.plot(
            say!(language, chart.factor_title),
            say!(language, chart.old_capacity_axis),
            [Scale::logarithmic(least, most), y],
            WIDTHS[1],
        );
        for (number, (growths, _)) in self.courses.iter().enumerate() {
            let points: Vec<_> = growths.iter().filter_map(factor).map(|(x, y)| plot.at(x, y)).collect();
            points.chunk_by(|a, b| a.0 <= b.0).for_each(|run| plot.drawing.line(run, Ink::Series(number)));
            points
                .iter()
                .filter(|_| points.len() <= MOST_MARKED)
                .for_each(|point| marker(&mut plot.drawing, *point, number));
        }
        let title = say!(language, chart.factor_description);
        Some(self.finish(plot, title, |growth| factor(growth).map(|point| format!("{:.2}", point.1)), true))
    }

    fn plot(&self, title: String, x_name: String, [x, y]: [Scale; 2], width: f64) -> Plot {
        let language = self.language;
        let named = |name: String, scale: &Scale| {
            if scale.logarithmic { say!(language, chart.log_scale, name) } else { name }
        };
        let left = y.ticks.iter().map(|tick| Face::Small.width(&tick_text(*tick))).fold(20.0, f64::max) + 8.0;
        let (mut drawing, area) = (Drawing::default(), rect(left, PLOT_TOP, width - left - 22.0, PLOT_HEIGHT));
        drawing.label((2.0, 11.0), Anchor::Start, Face::Bold, named(title, &y));
        drawing.label(
            (area.x + area.width / 2.0, area.y + area.height + 33.0),
            Anchor::Middle,
            Face::Small,
            named(x_name, &x),
        );
        drawing.reach((width, 0.0));
        let mut plot = Plot { drawing, area, x, y, thresholds: Vec::new() };
        plot.axes();
        plot.thresholds.extend(self.thresholds.keys().rev().filter(|threshold| plot.x.shows(**threshold as f64)));
        for (row, threshold) in plot.thresholds.iter().enumerate() {
            let (x, y) = (plot.at(*threshold as f64, 1.0).0, 27.0 + 12.0 * (row + 2 - plot.thresholds.len()) as f64);
            plot.drawing.line([(x, y + 6.0), (x, area.y + area.height)], Ink::DashedRule);
            plot.drawing.datum(rect(x - 14.0, y - 6.0, 28.0, 12.0), Anchor::Middle, Face::Small, threshold.to_string());
        }
        plot
    }

    /// Adds the legend and the description.
    fn finish(
        &self,
        plot: Plot,
        title: String,
        figure: impl Fn(&(u64, Header)) -> Option<String>,
        markers: bool,
    ) -> Drawing {
        let (mut drawing, mut y) = (plot.drawing, plot.area.y + plot.area.height + 54.0);
        drawing.description = title;
        for (number, (label, course)) in self.labels.iter().zip(self.courses).enumerate() {
            let mut figures: Vec<_> = course.0.iter().filter_map(&figure).take(MOST_MARKED).collect();
            figures.extend((figures.len() == MOST_MARKED).then(|| "…".to_owned()));
            let figures = figures.join(&say!(self.language, punctuation.between_items));
            let colon = if label.is_empty() { String::new() } else { say!(self.language, punctuation.colon) };
            drawing.description += &format!(" {label}{colon}{figures}{}", say!(self.language, punctuation.full_stop));
            if !label.is_empty() {
                drawing.line([(plot.area.x, y), (plot.area.x + 36.0, y)], Ink::Series(number));
                if markers {
                    marker(&mut drawing, (plot.area.x + 18.0, y), number);
                }
                drawing.label((plot.area.x + 44.0, y), Anchor::Start, Face::Normal, Face::Normal.fit(label, WIDTHS[1]));
                y += 20.0;
            }
        }
        for threshold in &plot.thresholds {
            let releases = Release::list(self.thresholds[threshold].iter().copied());
            drawing.line([(plot.area.x, y), (plot.area.x + 36.0, y)], Ink::DashedRule);
            let text = say!(self.language, chart.threshold, threshold, releases);
            drawing.label((plot.area.x + 44.0, y), Anchor::Start, Face::Small, Face::Small.fit(&text, WIDTHS[1]));
            y += 17.0;
        }
        drawing
    }
}

impl Plot {
    fn at(&self, x: f64, y: f64) -> Point {
        (
            self.area.x + self.x.fraction(x) * self.area.width,
            self.area.y + (1.0 - self.y.fraction(y)) * self.area.height,
        )
    }

    fn axes(&mut self) {
        let Rect { x: left, y: top, width, height } = self.area;
        let (xs, ys): (Vec<_>, Vec<_>) = (
            self.x.ticks.iter().map(|tick| (self.at(*tick, 1.0).0, *tick)).collect(),
            self.y.ticks.iter().map(|tick| (self.at(1.0, *tick).1, *tick)).collect(),
        );
        ys.iter().for_each(|(y, _)| self.drawing.line([(left, *y), (left + width, *y)], Ink::Grid));
        self.drawing.line([(left, top), (left, top + height), (left + width, top + height)], Ink::Rule);
        xs.iter().for_each(|(x, _)| self.drawing.line([(*x, top + height), (*x, top + height + 4.0)], Ink::Rule));
        ys.iter().for_each(|(y, tick)| {
            self.drawing.datum(rect(0.0, y - 7.0, left - 5.0, 14.0), Anchor::End, Face::Small, tick_text(*tick))
        });
        let mut free = 0.0;
        for (x, tick) in xs {
            let (text, half) = (tick_text(tick), Face::Small.width(&tick_text(tick)) / 2.0);
            if x - half >= free {
                self.drawing.datum(
                    rect(x - half, top + height + 8.0, 2.0 * half, 14.0),
                    Anchor::Middle,
                    Face::Small,
                    text,
                );
                free = x + half + 4.0;
            }
        }
    }
}

/// A dot, a square, a triangle or a diamond.
fn marker(drawing: &mut Drawing, (x, y): Point, series: usize) {
    let corners: &[Point] = match series % 4 {
        0 => return drawing.dot((x, y), Ink::Solid(series)),
        1 => &[(-2.5, -2.5), (2.5, -2.5), (2.5, 2.5), (-2.5, 2.5), (-2.5, -2.5)],
        2 => &[(0.0, -3.5), (3.5, 2.5), (-3.5, 2.5), (0.0, -3.5)],
        _ => &[(0.0, -3.5), (3.5, 0.0), (0.0, 3.5), (-3.5, 0.0), (0.0, -3.5)],
    };
    drawing.line(corners.iter().map(|corner| (x + corner.0, y + corner.1)).collect::<Vec<_>>(), Ink::Solid(series));
}
