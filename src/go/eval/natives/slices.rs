//! Package `slices`.

use std::cmp::Ordering;

use super::Arguments;
use crate::go::code::Item;
use crate::go::eval::heap::ZERO_BASE;
use crate::go::eval::slices::Slice;
use crate::go::eval::{Flow, Machine};
use crate::go::syntax::BinaryOp;
use crate::go::types::Type;
use crate::runtime::Feature;

impl Machine<'_> {
    pub(super) fn slices_function(&mut self, name: &str, args: &Arguments<'_>) -> Flow<Vec<u64>> {
        let (slice, item) = (args.slice(0), self.item_of(args.0[0].0));
        let bound = |at| Some(i128::from(args.int(at)));
        let result = match name {
            "Clip" => Slice { cap: slice.len, ..slice },
            "Clone" => self.clone_slice(item, slice)?,
            "Grow" => self.grow_by(item, slice, args.int(1))?,
            "Concat" => self.concat(self.item_of(item.ty), item, slice)?,
            "Insert" => self.insert_into(item, slice, args.int(1), args.slice(2))?,
            "Delete" => {
                let max = self.target.has(Feature::CheckedEdits).then_some(slice.len.into());
                self.cut(slice, [bound(1), bound(2), max], item.cells, true)?;
                self.splice(item, slice, [1, 2].map(|at| args.int(at) as u64), Slice::default(), Feature::ClearedTails)?
            }
            "Replace" if args.int(1) == args.int(2) => {
                self.cut(slice, [bound(1), bound(2), None], item.cells, true)?;
                self.insert_into(item, slice, args.int(1), args.slice(3))?
            }
            "Replace" => {
                self.cut(slice, [bound(1), bound(2), None], item.cells, true)?;
                let clears =
                    if args.int(2) as u64 == slice.len { Feature::ClearedReplacedEnd } else { Feature::ClearedTails };
                self.splice(item, slice, [1, 2].map(|at| args.int(at) as u64), args.slice(3), clears)?
            }
            "DeleteFunc" | "Compact" | "CompactFunc" => self.retain(name, item, slice, args)?,
            _ if name.starts_with("Sort") => return self.sort_function(name, args),
            _ => return self.inspect(name, item, slice, args),
        };
        Ok(result.cells().to_vec())
    }

    fn append_all(&mut self, item: Item, slice: Slice, more: Slice) -> Flow<Slice> {
        let longer = self.extend(item, slice, more.len)?;
        self.copy_cells(longer.at(slice.len, item), more.array, more.len * u64::from(item.cells), false)?;
        Ok(longer)
    }

    fn clone_slice(&mut self, item: Item, slice: Slice) -> Flow<Slice> {
        let keeps_pointer =
            slice.array == 0 || self.target.has(Feature::AttachedClones) && !self.target.has(Feature::DetachedClones);
        let empty =
            Slice { array: if keeps_pointer && slice.len == 0 { slice.array } else { ZERO_BASE }, len: 0, cap: 0 };
        self.append_all(item, empty, slice)
    }

    fn grow_by(&mut self, item: Item, slice: Slice, count: i64) -> Flow<Slice> {
        let count = u64::try_from(count).map_err(|_| self.panic_with_string("cannot be negative"))?;
        // The spare elements move along with the others.
        let grown =
            self.extend(item, Slice { len: slice.cap, ..slice }, count.saturating_sub(slice.cap - slice.len))?;
        Ok(Slice { len: slice.len, ..grown })
    }

    fn concat(&mut self, item: Item, outer: Item, parts: Slice) -> Flow<Slice> {
        let parts =
            (0..parts.len).map(|at| Ok(Slice::of(&self.element(parts, at, outer)?))).collect::<Flow<Vec<_>>>()?;
        let total = parts
            .iter()
            .try_fold(0u64, |sum, part| Some(sum + part.len).filter(|sum| *sum <= self.target.arch().max_int()));
        let total = total.ok_or_else(|| self.panic_with_string("len out of range"))?;
        let whole = self.grow_by(item, Slice::default(), total as i64)?;
        parts.into_iter().try_fold(whole, |whole, part| self.append_all(item, whole, part))
    }

    fn insert_into(&mut self, item: Item, slice: Slice, at: i64, values: Slice) -> Flow<Slice> {
        if self.target.has(Feature::CheckedEdits) {
            self.cut(slice, [Some(at.into()), None, None], item.cells, true)?;
        } else if values.len == 0 {
            return Ok(slice);
        } else if at as u64 > slice.len {
            return Err(self.unsupported("slices.Insert past the length in Go 1.21"));
        }
        self.splice(item, slice, [at as u64; 2], values, Feature::ClearedTails)
    }

    /// Replaces the elements from `start` to `end`. From the release with `clears` on, a shorter result zeroes the rest.
    fn splice(
        &mut self,
        item: Item,
        slice: Slice,
        [start, end]: [u64; 2],
        values: Slice,
        clears: Feature,
    ) -> Flow<Slice> {
        let cells = |count: u64| count * u64::from(item.cells);
        self.cut(slice, [Some(end.into()), None, None], item.cells, true)?;
        // The values may lie in the part that is about to shift.
        self.reserve(8 * cells(values.len))?;
        let (inserted, kept) = (self.heap.read(values.array, cells(values.len) as usize), slice.len - end);
        let result = self.extend(item, Slice { len: start, ..slice }, values.len.saturating_add(kept))?;
        if result.at(start + values.len, item) != slice.at(end, item) {
            self.copy_cells(
                result.at(start + values.len, item),
                slice.at(end, item),
                cells(kept),
                result.array != slice.array,
            )?;
        }
        self.heap.store(result.at(start, item), &inserted);
        self.drop_tail(item, slice, result.len, clears)?;
        Ok(result)
    }

    fn drop_tail(&mut self, item: Item, slice: Slice, len: u64, clears: Feature) -> Flow {
        if len >= slice.len || !self.target.has(clears) {
            return Ok(());
        }
        self.clear(item, Slice { array: slice.at(len, item), len: slice.len - len, cap: 0 })
    }

    /// Moves the elements that stay to the front.
    fn retain(&mut self, name: &str, item: Item, slice: Slice, args: &Arguments<'_>) -> Flow<Slice> {
        let mut kept = 0;
        for at in 0..slice.len {
            let value = self.element(slice, at, item)?;
            let goes = match (name, at.checked_sub(1)) {
                ("DeleteFunc", _) => self.call_value(args.cells(1)[0], &value, None)?[0] == 1,
                (_, None) => false,
                (_, Some(previous)) => {
                    let previous = self.element(slice, previous, item)?;
                    self.are_alike(item.ty, &value, &previous, args.0.get(1).map(|function| function.1[0]))?
                }
            };
            if !goes && kept != at {
                self.heap.store(slice.at(kept, item), &value);
            }
            kept += u64::from(!goes);
        }
        self.drop_tail(item, slice, kept, Feature::ClearedTails)?;
        Ok(Slice { len: kept, ..slice })
    }

    fn are_alike(&mut self, ty: Type, a: &[u64], b: &[u64], function: Option<u64>) -> Flow<bool> {
        match function {
            Some(function) => Ok(self.call_value(function, &[a, b].concat(), None)?[0] == 1),
            None => self.equal(ty, a, b),
        }
    }

    /// `cmp.Compare`: a NaN comes before every number.
    pub(super) fn compare(&mut self, ty: Type, a: &[u64], b: &[u64]) -> Flow<Ordering> {
        Ok(self.order(ty, a, b)?.unwrap_or_else(|| f64::from_bits(b[0]).is_nan().cmp(&f64::from_bits(a[0]).is_nan())))
    }

    /// The first index below `len` at which `test` holds.
    fn first(&mut self, len: u64, mut test: impl FnMut(&mut Self, u64) -> Flow<bool>) -> Flow<Option<u64>> {
        (0..len).find_map(|at| test(self, at).map(|holds| holds.then_some(at)).transpose()).transpose()
    }

    /// The functions that give no slice.
    pub(super) fn inspect(&mut self, name: &str, item: Item, slice: Slice, args: &Arguments<'_>) -> Flow<Vec<u64>> {
        // The last argument of a function whose name ends in Func.
        let function = args.0.last().filter(|_| name.ends_with("Func")).map(|function| function.1[0]);
        let order = |machine: &mut Self, a: &[u64], b: &[u64]| match function {
            Some(function) => Ok(machine.call_value(function, &[a, b].concat(), None)?[0] as i64),
            None => machine.compare(item.ty, a, b).map(|order| order as i64),
        };
        let compare_at = |machine: &mut Self, at, other: &[u64]| {
            let value = machine.element(slice, at, item)?;
            order(machine, &value, other)
        };
        Ok(match name {
            "Contains" | "Index" => {
                let found = self.first(slice.len, |machine, at| {
                    let value = machine.element(slice, at, item)?;
                    machine.equal(item.ty, args.cells(1), &value)
                })?;
                vec![if name == "Index" { found.unwrap_or(u64::MAX) } else { found.is_some().into() }]
            }
            "Equal" => {
                let (other, other_item) = (args.slice(1), self.item_of(args.0[1].0));
                let differs = |machine: &mut Self, at| {
                    let (a, b) = (machine.element(slice, at, item)?, machine.element(other, at, other_item)?);
                    Ok(!machine.are_alike(item.ty, &a, &b, function)?)
                };
                vec![(slice.len == other.len && self.first(slice.len, differs)?.is_none()).into()]
            }
            "Compare" => {
                let (other, other_item, mut order) = (args.slice(1), self.item_of(args.0[1].0), 0);
                let differs = self.first(slice.len.min(other.len), |machine, at| {
                    let theirs = machine.element(other, at, other_item)?;
                    order = compare_at(machine, at, &theirs)?;
                    Ok(order != 0)
                })?;
                vec![differs.map_or(slice.len.cmp(&other.len) as i64, |_| order) as u64]
            }
            "IsSorted" => {
                // The library looks from the end.
                let descends = |machine: &mut Self, from_end| {
                    let previous = machine.element(slice, slice.len - 2 - from_end, item)?;
                    Ok(compare_at(machine, slice.len - 1 - from_end, &previous)? < 0)
                };
                vec![self.first(slice.len.saturating_sub(1), descends)?.is_none().into()]
            }
            "BinarySearch" | "BinarySearchFunc" => {
                let at = self.bisect(slice.len, |machine, at| Ok(compare_at(machine, at, args.cells(1))? >= 0))?;
                vec![at, (at < slice.len && compare_at(self, at, args.cells(1))? == 0).into()]
            }
            "Min" | "Max" if slice.len == 0 => {
                return Err(self.panic_with_string(&format!("slices.{name}: empty list")));
            }
            "Min" | "Max" => {
                let (op, first) =
                    (if name == "Min" { BinaryOp::Lt } else { BinaryOp::Gt }, self.element(slice, 0, item)?);
                (1..slice.len).try_fold(first, |best, at| {
                    self.element(slice, at, item).and_then(|value| self.extreme(op, item.ty, best, value))
                })?
            }
            "Reverse" => (0..slice.len / 2)
                .try_for_each(|at| self.swap(item, slice, at, slice.len - 1 - at))
                .map(|()| Vec::new())?,
            _ => return Err(self.no_such_function(name)),
        })
    }
}
