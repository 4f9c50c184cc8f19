//! Sorting and searching.
//!
//! Go sorts short inputs by insertion, which is followed here call for call. For longer ones only the result is
//! known, and only if no other order could also be called sorted.

use super::Arguments;
use crate::go::code::Item;
use crate::go::eval::slices::Slice;
use crate::go::eval::{Flow, Machine, Stop};
use crate::runtime::Feature;

const BY_INSERTION: u64 = 12;
const STABLE_BY_INSERTION: u64 = 20;
/// Before Go 1.19 a pass over elements this far apart came first.
const SHELL_GAP: u64 = 6;

/// How two positions are compared.
#[derive(Clone, Copy)]
enum Less {
    Natural,
    /// By a function of the positions.
    Positions(u64),
    /// By a function of the elements that gives a signed number.
    Elements(u64),
}

impl Machine<'_> {
    pub(super) fn sort_function(&mut self, name: &str, args: &Arguments<'_>) -> Flow<Vec<u64>> {
        let (ty, first) = args.0[0];
        let function = || args.cells(1)[0];
        let (ty, cells, less) = match name {
            "IntsAreSorted" | "StringsAreSorted" => {
                return self.inspect("IsSorted", self.item_of(ty), args.slice(0), args);
            }
            "SearchInts" | "SearchStrings" => {
                return Ok(self.inspect("BinarySearch", self.item_of(ty), args.slice(0), args)?[..1].to_vec());
            }
            "Sort" | "Stable" if self.types.shape(ty).is_interface() => {
                return self.sort_interface([first[0], first[1]], name == "Stable").map(|()| Vec::new());
            }
            "Slice" | "SliceStable" => {
                let held = self.unboxed([first[0], first[1]]).filter(|held| self.types.shape(held.0).is_slice());
                let (ty, cells) = held.ok_or_else(|| self.unsupported("sort.Slice on anything but a slice"))?;
                (ty, cells, Less::Positions(function()))
            }
            "SortFunc" | "SortStableFunc" => (ty, first.to_vec(), Less::Elements(function())),
            _ => (ty, first.to_vec(), Less::Natural),
        };
        self.sort(self.item_of(ty), Slice::of(&cells), less, name.contains("Stable")).map(|()| Vec::new())
    }

    /// The first index below `len` from which `holds` is true, found as the library finds it.
    pub(super) fn bisect(&mut self, len: u64, mut holds: impl FnMut(&mut Self, u64) -> Flow<bool>) -> Flow<u64> {
        let mut range = 0..len;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            range = if holds(self, middle)? { range.start..middle } else { middle + 1..range.end };
        }
        Ok(range.start)
    }

    pub(super) fn swap(&mut self, item: Item, slice: Slice, a: u64, b: u64) -> Flow {
        let (x, y) = (self.element(slice, a, item)?, self.element(slice, b, item)?);
        self.heap.store(slice.at(a, item), &y);
        self.heap.store(slice.at(b, item), &x);
        Ok(())
    }

    fn less(&mut self, item: Item, slice: Slice, less: Less, a: u64, b: u64) -> Flow<bool> {
        let (x, y) = (self.element(slice, a, item)?, self.element(slice, b, item)?);
        Ok(match less {
            Less::Natural => self.compare(item.ty, &x, &y)?.is_lt(),
            Less::Positions(function) => self.call_value(function, &[a, b], None)?[0] == 1,
            Less::Elements(function) => (self.call_value(function, &[x, y].concat(), None)?[0] as i64) < 0,
        })
    }

    /// `put_in_order` swaps two positions if the first is less, and tells whether it did.
    fn insertion_sort(
        &mut self,
        len: u64,
        stable: bool,
        mut put_in_order: impl FnMut(&mut Self, u64, u64) -> Flow<bool>,
    ) -> Flow {
        if !stable && !self.target.has(Feature::PatternDefeatingSort) {
            (SHELL_GAP..len).try_for_each(|at| put_in_order(self, at, at - SHELL_GAP).map(drop))?;
        }
        for mut at in 1..len {
            while at > 0 && put_in_order(self, at, at - 1)? {
                at -= 1;
            }
        }
        Ok(())
    }

    fn sort_interface(&mut self, data: [u64; 2], stable: bool) -> Flow {
        let len = (self.call_method(data, "Len", &[])?[0] as i64).max(0) as u64;
        let most = if stable { STABLE_BY_INSERTION } else { BY_INSERTION };
        if len > most {
            return Err(self.unsupported(format_args!(
                "sorting more than {most} elements by their methods; sort.Slice takes any number"
            )));
        }
        self.insertion_sort(len, stable, |machine, a, b| {
            let less = machine.call_method(data, "Less", &[a, b])?[0] == 1;
            if less { machine.call_method(data, "Swap", &[a, b]).map(|_| true) } else { Ok(false) }
        })
    }

    fn sort(&mut self, item: Item, slice: Slice, less: Less, stable: bool) -> Flow {
        if slice.len <= if stable { STABLE_BY_INSERTION } else { BY_INSERTION } {
            return self.insertion_sort(slice.len, stable, |machine, a, b| {
                if machine.less(item, slice, less, a, b)? {
                    machine.swap(item, slice, a, b).map(|()| true)
                } else {
                    Ok(false)
                }
            });
        }
        self.reserve(slice.len.saturating_mul(16 + 8 * u64::from(item.cells)))?;
        let before = self.effects_so_far();
        let order =
            self.sorted_order(slice.len as usize, |machine, a, b| machine.less(item, slice, less, a as u64, b as u64))?;
        self.check_no_effects(before)?;
        let (cells, unsorted) =
            (item.cells as usize, self.heap.read(slice.array, slice.len as usize * item.cells as usize));
        order
            .iter()
            .zip(0..)
            .for_each(|(from, to)| self.heap.store(slice.at(to, item), &unsorted[from * cells..][..cells]));
        for at in 1..slice.len {
            let (a, b) = (self.element(slice, at - 1, item)?, self.element(slice, at, item)?);
            let interchangeable = a == b || self.types.shape(item.ty).is_string() && self.equal(item.ty, &a, &b)?;
            if !interchangeable
                && (self.less(item, slice, less, at, at - 1)?
                    || !stable && !self.less(item, slice, less, at - 1, at)?)
            {
                return Err(self.open_order());
            }
        }
        Ok(())
    }

    fn open_order(&self) -> Stop {
        let hint = "use a stable sort, with a comparison that is strict and has no effects";
        self.undecidable("the result depends on the steps that this release's sort takes", hint)
    }

    fn effects_so_far(&mut self) -> (usize, u64) {
        (self.output.len(), self.heap.start_watching())
    }

    fn check_no_effects(&mut self, (printed, outer): (usize, u64)) -> Flow {
        if self.heap.stop_watching(outer) || self.output.len() != printed { Err(self.open_order()) } else { Ok(()) }
    }

    /// The positions from 0 to `len` in stable order. Unlike the standard library's sorts, it takes any comparison.
    pub(in crate::go::eval) fn sorted_order(
        &mut self,
        len: usize,
        mut less: impl FnMut(&mut Self, usize, usize) -> Flow<bool>,
    ) -> Flow<Vec<usize>> {
        let mut order: Vec<_> = (0..len).collect();
        for width in std::iter::successors(Some(1), |width| Some(width * 2)).take_while(|width| *width < len) {
            let mut merged = Vec::with_capacity(len);
            for pair in order.chunks(2 * width) {
                let (mut left, mut right) = pair.split_at(width.min(pair.len()));
                while let (Some(a), Some(b)) = (left.first(), right.first()) {
                    merged.extend(if less(self, *b, *a)? { right.split_off_first() } else { left.split_off_first() });
                }
                merged.extend(left.iter().chain(right));
            }
            order = merged;
        }
        Ok(order)
    }
}
