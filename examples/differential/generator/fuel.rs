//! Bounds a program's running time and the lengths of its slices.
//!
//! Each call, append and trip round a loop burns fuel when it is written. A function type states how much its values
//! may burn, and calling one costs more than that. So no function can reach itself through a variable or an interface.

use super::Generator;

pub(super) const PROGRAM: u32 = 1100;

/// The cost of whatever can double a length, such as `append(s, t...)`. A program can afford about ten.
pub(super) const DOUBLING: u32 = 100;

/// What a doubling must leave for the calls that follow it.
const RESERVE: u32 = 40;

impl Generator {
    /// Pays for something that may be left out, if there is enough fuel.
    pub(super) fn afford(&mut self, cost: u32) -> Option<()> {
        self.fuel = self.fuel.checked_sub(cost)?;
        Some(())
    }

    /// Pays for something that is written anyway.
    pub(super) fn burn(&mut self, cost: u32) {
        self.fuel = self.fuel.saturating_sub(cost);
    }

    pub(super) fn afford_doubling(&mut self) -> Option<()> {
        (self.fuel >= DOUBLING + RESERVE).then(|| self.burn(DOUBLING))
    }

    /// Writes code on an allowance of its own, and tells how much of that it burnt.
    pub(super) fn metered<T>(&mut self, allowance: u32, write: impl FnOnce(&mut Self) -> T) -> (T, u32) {
        let outer = std::mem::replace(&mut self.fuel, allowance);
        let written = write(self);
        (written, allowance - std::mem::replace(&mut self.fuel, outer))
    }

    /// Writes code that runs up to `times` times.
    pub(super) fn repeated<T>(&mut self, times: u32, write: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.afford(times)?;
        let (written, burnt) = self.metered(self.fuel.saturating_sub(RESERVE).max(self.fuel / 2) / times, write);
        self.burn(burnt * times);
        Some(written)
    }

    /// Writes code that runs once for each element of a slice, where every append multiplies a length.
    pub(super) fn per_element<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.afford_doubling()?;
        let (written, burnt) = self.metered(if self.fuel > 2 * DOUBLING { 14 } else { 3 }, write);
        self.burn(DOUBLING * (burnt / 2).max(1).ilog2());
        Some(written)
    }
}
