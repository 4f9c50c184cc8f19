//! The scale of a chart's axis: its range, and the round values at which it has ticks.

/// Maps the values from `low` to `high` onto an axis.
pub(super) struct Scale {
    low: f64,
    high: f64,
    pub(super) logarithmic: bool,
    pub(super) ticks: Vec<f64>,
}

/// An axis is divided into about this many intervals at most.
const MOST_INTERVALS: f64 = 5.0;
/// A logarithmic axis whose values span more than this ratio has its ticks at powers of ten instead of two.
const WIDEST_BINARY_RATIO: f64 = 5000.0;
/// A logarithmic axis ends at this multiple of its greatest value, which keeps that value off the edge.
const LOGARITHMIC_HEADROOM: f64 = 1.3;
/// The share of an axis at its start in which a vertical line would be too close to the other axis.
const START_MARGIN: f64 = 0.04;

impl Scale {
    /// A scale from `low` to at least `high`. The distance between its ticks is a round number and a multiple of
    /// `least_step`.
    pub(super) fn linear(low: f64, high: f64, least_step: f64) -> Self {
        let rough = ((high - low) / MOST_INTERVALS).max(least_step);
        let unit = 10f64.powf(rough.log10().floor());
        let steps = [1.0, 2.0, 2.5, 5.0, 10.0].map(|multiple| multiple * unit);
        let step =
            steps.into_iter().find(|step| *step >= rough && (step / least_step).fract() == 0.0).unwrap_or(10.0 * unit);
        let count = ((high - low) / step).ceil().max(1.0);
        Self {
            low,
            high: low + count * step,
            logarithmic: false,
            ticks: (0..=count as u32).map(|at| low + f64::from(at) * step).collect(),
        }
    }

    /// A scale that covers `low` to `high`, with ticks at powers of two or of ten.
    pub(super) fn logarithmic(low: f64, high: f64) -> Self {
        let base: f64 = if high / low > WIDEST_BINARY_RATIO { 10.0 } else { 2.0 };
        // The logarithm of an exact power can come out just below the whole number, so a tiny amount is added to it.
        let (first, last) = ((low.log(base) + 1e-9).floor(), high.log(base));
        let stride = ((last - first) / (MOST_INTERVALS + 1.0)).ceil().max(1.0) as usize;
        let ticks = (first as i32..=last as i32).step_by(stride).map(|power| base.powi(power)).collect();
        let high = (high * LOGARITHMIC_HEADROOM).max(base.powf(first + 1.0));
        Self { low: base.powf(first), high, logarithmic: true, ticks }
    }

    /// Whether `value` lies on the axis, and far enough from its start to be marked with a line.
    pub(super) fn shows(&self, value: f64) -> bool {
        value <= self.high && self.fraction(value) > START_MARGIN
    }

    /// How far along the axis `value` lies, from 0 at the start to 1 at the end.
    pub(super) fn fraction(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        if self.logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }
}

/// The text for a tick. A large value is abbreviated, as in "20k" or "1.5M", but only if that takes no rounding.
pub(super) fn tick_text(value: f64) -> String {
    let units = [(1e18, "e18"), (1e15, "e15"), (1e12, "e12"), (1e9, "e9"), (1e6, "M"), (1e3, "k")];
    match units
        .into_iter()
        .find(|(unit, _)| value >= 10_000.0 && value >= *unit && (value * 10.0 / unit).fract() == 0.0)
    {
        Some((unit, suffix)) => format!("{}{suffix}", value / unit),
        None => value.to_string(),
    }
}
