//! Random choices.

use super::Generator;

/// A weight, and a way to write something, which gives `None` where it doesn't apply.
pub(super) type Production<'a, T> = (u32, &'a dyn Fn(&mut Generator) -> Option<T>);

/// A weight that holds only under a condition.
pub(super) fn when(condition: bool, weight: u32) -> u32 {
    if condition { weight } else { 0 }
}

impl Generator {
    pub(super) fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub(super) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    pub(super) fn pick_where<T: Clone>(&mut self, items: Vec<T>, fits: impl Fn(&T) -> bool) -> Option<T> {
        let fitting: Vec<_> = items.into_iter().filter(fits).collect();
        self.rng.choice(fitting)
    }

    /// Makes as many items as one of `counts` says.
    pub(super) fn several<T>(&mut self, counts: &[usize], mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.pick(counts)).map(|_| item(self)).collect()
    }

    /// Tries the productions in a random order, by weight, until one applies.
    pub(super) fn first_of<T>(&mut self, productions: &[Production<T>]) -> Option<T> {
        let mut left: Vec<_> = productions.iter().filter(|(weight, _)| *weight > 0).collect();
        while !left.is_empty() {
            let mut ticket = self.rng.u32(..left.iter().map(|(weight, _)| weight).sum::<u32>());
            let mut winner = 0;
            while ticket >= left[winner].0 {
                ticket -= left[winner].0;
                winner += 1;
            }
            let before = (self.guards.clone(), self.fuel);
            match left.swap_remove(winner).1(self) {
                None => (self.guards, self.fuel) = before,
                written => return written,
            }
        }
        None
    }

    /// As `first_of`, where some production always applies.
    pub(super) fn one_of<T>(&mut self, productions: &[Production<T>]) -> T {
        self.first_of(productions).expect("one production always applies")
    }
}
