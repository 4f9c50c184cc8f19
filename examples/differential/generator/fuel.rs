//! Bounds a program's running time and the lengths of its slices.
//!
//! The generator has a budget called *fuel*. Writing a call, an append or a loop burns some, and the fuel of a loop's
//! body is multiplied by the number of iterations. Once the fuel is gone, only cheap code is written.
//!
//! A function type states how much fuel a function of that type may burn, and calling the function costs one more than
//! that. So no function can afford to call itself through a variable or an interface, and every program ends.

use super::Generator;

/// The fuel for a whole program.
pub(super) const PROGRAM: u32 = 1100;

/// The cost of an operation that can double a slice's length, such as `append(s, t...)`. A program can afford about
/// ten.
pub(super) const DOUBLING: u32 = 100;

/// The fuel that a doubling or a loop should leave over for the calls that follow it.
const RESERVE: u32 = 40;

impl Generator {
    /// Burns `cost` for code that may be left out. Returns `None`, and burns nothing, if there is too little fuel.
    pub(super) fn afford(&mut self, cost: u32) -> Option<()> {
        self.fuel = self.fuel.checked_sub(cost)?;
        Some(())
    }

    /// Burns `cost` for code that is written even if the fuel has run out.
    pub(super) fn burn(&mut self, cost: u32) {
        self.fuel = self.fuel.saturating_sub(cost);
    }

    /// Like [`Self::afford`], for an operation that can double a length.
    pub(super) fn afford_doubling(&mut self) -> Option<()> {
        if self.fuel < DOUBLING + RESERVE {
            return None;
        }
        self.afford(DOUBLING)
    }

    /// Runs `write` with `allowance` as its fuel, and also returns how much of that it has burnt. The caller's own fuel
    /// stays as it was.
    pub(super) fn metered<T>(&mut self, allowance: u32, write: impl FnOnce(&mut Self) -> T) -> (T, u32) {
        let outer = std::mem::replace(&mut self.fuel, allowance);
        let written = write(self);
        (written, allowance - std::mem::replace(&mut self.fuel, outer))
    }

    /// Writes code that runs up to `times` times, and burns its fuel that many times.
    pub(super) fn repeated<T>(&mut self, times: u32, write: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.afford(times)?;
        let (written, burnt) = self.metered(self.fuel.saturating_sub(RESERVE).max(self.fuel / 2) / times, write);
        self.burn(burnt * times);
        Some(written)
    }

    /// Writes code that runs once for each element of a slice whose length is unknown. Appends in such code multiply a
    /// length, so the code gets only a little fuel and is paid for in doublings.
    pub(super) fn per_element<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.afford_doubling()?;
        let (written, burnt) = self.metered(if self.fuel > 2 * DOUBLING { 14 } else { 3 }, write);
        // Code that appends `n` times for each element multiplies the length by about `n`, which is log2(n) doublings.
        // The first doubling has been paid for above.
        self.burn(DOUBLING * (burnt / 2).max(1).ilog2());
        Some(written)
    }
}
