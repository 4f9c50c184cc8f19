//! A merge sort that asks for one comparison at a time. Unlike the standard library's sorts, it takes any answers.

use std::ops::Range;

use super::Flow;

pub(super) struct Merging {
    order: Vec<u32>,
    merged: Vec<u32>,
    /// The length of the runs that are in order.
    width: usize,
    /// What is left of the two runs that are being merged.
    left: Range<usize>,
    right: Range<usize>,
}

impl Merging {
    pub(super) fn new(len: usize) -> Self {
        Self { order: (0..len as u32).collect(), merged: Vec::with_capacity(len), width: 1, left: 0..0, right: 0..0 }
    }

    /// The next two positions of which it asks whether the first is less. `None` once it is done.
    pub(super) fn question(&mut self) -> Option<(usize, usize)> {
        let len = self.order.len();
        while self.left.is_empty() || self.right.is_empty() {
            self.merged.extend(self.order[self.left.clone()].iter().chain(&self.order[self.right.clone()]));
            if self.merged.len() == len {
                std::mem::swap(&mut self.order, &mut self.merged);
                self.merged.clear();
                self.width *= 2;
            }
            if self.width >= len {
                (self.left, self.right) = (0..0, 0..0);
                return None;
            }
            let [start, middle, end] = [0, 1, 2].map(|runs| (self.merged.len() + runs * self.width).min(len));
            (self.left, self.right) = (start..middle, middle..end);
        }
        Some((self.order[self.right.start] as usize, self.order[self.left.start] as usize))
    }

    pub(super) fn answer(&mut self, is_less: bool) {
        let run = if is_less { &mut self.right } else { &mut self.left };
        self.merged.push(self.order[run.start]);
        run.start += 1;
    }

    /// The positions, in stable order.
    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }
}

pub(super) fn stable_order(len: usize, less: impl Fn(usize, usize) -> Flow<bool>) -> Flow<Vec<u32>> {
    let mut merging = Merging::new(len);
    while let Some((a, b)) = merging.question() {
        merging.answer(less(a, b)?);
    }
    Ok(merging.order)
}
