//! A chart's axes.

/// Maps values to the range from 0 to 1.
pub(super) struct Scale {
    low: f64,
    high: f64,
    pub(super) logarithmic: bool,
    pub(super) ticks: Vec<f64>,
}

const MOST_TICKS: f64 = 5.0;

impl Scale {
    /// With round ticks from `low` to at least `high`.
    pub(super) fn linear(low: f64, high: f64, least_step: f64) -> Self {
        let rough = ((high - low) / MOST_TICKS).max(least_step);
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

    /// With ticks at powers of ten or, over a short range, of two.
    pub(super) fn logarithmic(low: f64, high: f64) -> Self {
        let base: f64 = if high / low > 5000.0 { 10.0 } else { 2.0 };
        let (first, last) = ((low.log(base) + 1e-9).floor(), high.log(base));
        let stride = ((last - first) / (MOST_TICKS + 1.0)).ceil().max(1.0) as usize;
        let ticks = (first as i32..=last as i32).step_by(stride).map(|power| base.powi(power)).collect();
        Self { low: base.powf(first), high: (high * 1.3).max(base.powf(first + 1.0)), logarithmic: true, ticks }
    }

    /// Whether `value` lies on the axis, and clear of its start.
    pub(super) fn shows(&self, value: f64) -> bool {
        value <= self.high && self.fraction(value) > 0.04
    }

    pub(super) fn fraction(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        if self.logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }
}

/// A tick's exact value in few characters.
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
