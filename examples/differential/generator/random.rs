//! Random choices.

use super::Generator;

/// One alternative of a random choice: its weight, and a function that writes the construct. The function returns
/// `None` if the construct is not possible at this point.
pub(super) type Production<'a, T> = (u32, &'a dyn Fn(&mut Generator) -> Option<T>);

/// Gives `weight` if `condition` holds, and otherwise 0, which rules the production out.
pub(super) fn weight_if(condition: bool, weight: u32) -> u32 {
    if condition { weight } else { 0 }
}

impl Generator {
    /// Returns true `percent` times in 100.
    pub(super) fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// A random item of `items`. Repeating an item in the list makes it more likely.
    pub(super) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    pub(super) fn pick_where<T: Clone>(&mut self, items: Vec<T>, fits: impl Fn(&T) -> bool) -> Option<T> {
        let fitting: Vec<_> = items.into_iter().filter(fits).collect();
        self.rng.choice(fitting)
    }

    /// Picks a number from `counts`, and calls `item` that many times.
    pub(super) fn several<T>(&mut self, counts: &[usize], mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.pick(counts)).map(|_| item(self)).collect()
    }

    /// Tries the productions in a random order until one succeeds. A production with a higher weight tends to be tried
    /// earlier. The guards and fuel that a failed production has used are restored.
    pub(super) fn first_of<T>(&mut self, productions: &[Production<T>]) -> Option<T> {
        let mut left: Vec<_> = productions.iter().filter(|(weight, _)| *weight > 0).collect();
        while !left.is_empty() {
            let mut remaining = self.rng.u32(..left.iter().map(|(weight, _)| weight).sum::<u32>());
            let mut chosen = 0;
            while remaining >= left[chosen].0 {
                remaining -= left[chosen].0;
                chosen += 1;
            }
            let before = (self.guards.clone(), self.fuel);
            match left.swap_remove(chosen).1(self) {
                None => (self.guards, self.fuel) = before,
                written => return written,
            }
        }
        None
    }

    /// Like [`Self::first_of`], for a list in which at least one production always succeeds.
    pub(super) fn one_of<T>(&mut self, productions: &[Production<T>]) -> T {
        self.first_of(productions).expect("one production always applies")
    }
}
