//! Making, growing and cutting slices. The capacities come from the growth engine.

use super::heap::{Pointer, ZERO_BASE, object_of};
use super::{Flow, Machine, Stop};
use crate::go::choices::Question;
use crate::go::code::{self, Item, Items, NO_SLOT, Offer, Reslice};
use crate::limits;
use crate::runtime::{Append, Buffer, Failure, Feature, Growth, Header, Rule};
use crate::trace::Residence;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Slice {
    pub(super) array: Pointer,
    pub(super) len: u64,
    pub(super) cap: u64,
}

impl Slice {
    pub(super) fn of(cells: &[u64]) -> Self {
        Self { array: cells[0], len: cells[1], cap: cells[2] }
    }

    pub(super) fn cells(self) -> [u64; 3] {
        [self.array, self.len, self.cap]
    }

    pub(super) fn at(self, index: u64, item: Item) -> Pointer {
        self.array + index * u64::from(item.cells)
    }

    fn header(self) -> Header {
        Header { len: self.len, cap: self.cap }
    }
}

impl Machine<'_> {
    fn failure(&mut self, failure: Failure) -> Stop {
        match failure {
            Failure::Panic(message) => self.panic_text(message.to_owned()),
            Failure::Corrupt => Stop::Refuse(limits::corrupt_slice(self.span(), self.target)),
        }
    }

    pub(super) fn make(&mut self, item: Item, len: i64, cap: i64) -> Flow<Slice> {
        let Header { len, cap } = self.target.make(item.growth, len, cap).map_err(|failure| self.failure(failure))?;
        Ok(Slice { array: self.allocate(item.ty, cap)?, len, cap })
    }

    pub(super) fn copy_cells(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) -> Flow {
        self.spend(cells / 16)?;
        self.heap.copy(to, from, cells, moved);
        Ok(())
    }

    pub(super) fn clear(&mut self, item: Item, slice: Slice) -> Flow {
        let cells = slice.len * u64::from(item.cells);
        self.spend(cells / 16)?;
        self.heap.clear(slice.array, cells);
        Ok(())
    }

    pub(super) fn append_instruction(&mut self, append: &code::Append, base: usize) -> Flow {
        let (old, item) = (Slice::of(&self.stack[base + append.slice as usize..]), append.item);
        let call = match append.items {
            Items::Listed(_, count) => Append::listed(count.into()),
            Items::Spread(items) => Append::spread(self.stack[base + items as usize + 1]),
            Items::Zeros(count) => {
                let count = self.stack[base + count as usize];
                if (count as i64) < 0 {
                    self.make(item, count as i64, 0)?;
                }
                Append::spread(count)
            }
        };
        let new = if call.count <= old.cap - old.len {
            Slice { len: old.len + call.count, ..old }
        } else {
            self.collect_if_due()?;
            let (new, growth) = self.grow(item, old, call, append.offer, base)?;
            self.growths.record(append.recorded_as, growth);
            new
        };
        self.growths.reached(append.recorded_as, new.header());
        let (end, cells) = (new.at(old.len, item), call.count * u64::from(item.cells));
        self.steps -= 2 + cells as i64 / 16;
        match append.items {
            Items::Listed(items, _) => self.heap.store(end, &self.stack[base + items as usize..][..cells as usize]),
            Items::Spread(items) => self.heap.copy(end, self.stack[base + items as usize], cells, false),
            Items::Zeros(_) => self.heap.clear(end, cells),
        }
        self.stack[base + append.to as usize..][..3].copy_from_slice(&new.cells());
        Ok(())
    }

    /// Makes room for `count` more elements as `append(slice, more...)` would, without writing them.
    pub(super) fn extend(&mut self, item: Item, slice: Slice, count: u64) -> Flow<Slice> {
        if count <= slice.cap - slice.len {
            return Ok(Slice { len: slice.len + count, ..slice });
        }
        Ok(self.grow(item, slice, Append::spread(count), Offer::None, 0)?.0)
    }

    /// Moves a slice that is too small to its new array.
    fn grow(&mut self, item: Item, old: Slice, call: Append, offer: Offer, base: usize) -> Flow<(Slice, Growth)> {
        let room = item.growth.per_stack_buffer();
        let fits = !call.spread && old.len + call.count <= room;
        let (buffer, slot) = match offer {
            Offer::Whole(slot) if self.stack[base + slot as usize] == 0 => {
                (Some(Buffer::Whole), Some(base + slot as usize))
            }
            Offer::ByClass(slot) => (Some(Buffer::ByClass), Some(base + slot as usize)),
            Offer::Either if fits && old.len == 0 => {
                let span = self.span();
                ((self.choices.pick(2, Question::Buffer, span) == 1).then_some(Buffer::Whole), None)
            }
            Offer::Unknown if fits => return Err(Stop::Refuse(Question::Buffer.refusal(self.span()))),
            _ => (None, None),
        };
        let grown = self.target.append(item.growth, old.header(), Append { buffer, ..call });
        let growth =
            grown.and_then(|growth| growth.ok_or(Failure::Corrupt)).map_err(|failure| self.failure(failure))?;
        let array = if matches!(growth.rule, Rule::Stack(_)) {
            self.stack_buffer(item, slot)?
        } else {
            self.heap_array(item, growth.new.cap)?
        };
        let new = Slice { array, len: growth.new.len, cap: growth.new.cap };
        if new.array != old.array {
            self.copy_cells(new.array, old.array, old.len * u64::from(item.cells), true)?;
        }
        if growth.rule == Rule::Stack(Buffer::ByClass) {
            // The buffer may hold elements from before the slice was cut short.
            let changes = self.heap.changes.take();
            self.heap.clear(new.at(new.len, item), (new.cap - new.len) * u64::from(item.cells));
            self.heap.changes = changes;
        }
        Ok((new, growth))
    }

    /// The buffer whose address the stack holds at `slot`, made on first use.
    fn stack_buffer(&mut self, item: Item, slot: Option<usize>) -> Flow<Pointer> {
        if let Some(buffer) = slot.map(|slot| self.stack[slot]).filter(|buffer| *buffer != 0) {
            return Ok(buffer);
        }
        let buffer = self.array_in(Residence::Stack, item, item.growth.per_stack_buffer())?;
        slot.into_iter().for_each(|slot| self.stack[slot] = buffer);
        Ok(buffer)
    }

    fn heap_array(&mut self, item: Item, cap: u64) -> Flow<Pointer> {
        self.array_in(Residence::Heap, item, cap)
    }

    pub(super) fn array_in(&mut self, residence: Residence, item: Item, cap: u64) -> Flow<Pointer> {
        let array = self.allocate(item.ty, cap)?;
        self.heap.object_mut(array).residence = residence;
        Ok(array)
    }

    pub(super) fn move_to_heap(
        &mut self,
        item: Item,
        slice: Slice,
        buffer: Pointer,
        keeps_capacity: bool,
    ) -> Flow<Slice> {
        if buffer == 0 || object_of(slice.array) != object_of(buffer) {
            return Ok(slice);
        }
        let (cap, kept) = if keeps_capacity {
            (slice.cap, slice.cap)
        } else {
            (self.target.rounded_capacity(item.growth, slice.len), slice.len)
        };
        let array = if cap == 0 { ZERO_BASE } else { self.heap_array(item, cap)? };
        self.copy_cells(array, slice.array, kept * u64::from(item.cells), true)?;
        Ok(Slice { array, len: slice.len, cap })
    }

    pub(super) fn reslice(&mut self, reslice: &Reslice, base: usize) -> Flow<Slice> {
        let [array, len, cap] = reslice.operand.map(|slot| self.stack[base + slot as usize]);
        let bounds = reslice.bounds.map(|(slot, unsigned)| {
            let cell = (slot != NO_SLOT).then(|| self.stack[base + slot as usize])?;
            Some(if unsigned { i128::from(cell) } else { i128::from(cell as i64) })
        });
        self.cut(Slice { array, len, cap }, bounds, reslice.stride, reslice.of_slice)
    }

    /// `slice[low:high:max]`.
    pub(super) fn cut(
        &mut self,
        slice: Slice,
        [low, high, max]: [Option<i128>; 3],
        stride: u32,
        of_slice: bool,
    ) -> Flow<Slice> {
        let (i, j, k) = (low.unwrap_or(0), high.unwrap_or(slice.len.into()), max.unwrap_or(slice.cap.into()));
        if !(0 <= i && i <= j && j <= k && k <= slice.cap.into()) {
            return Err(self.slice_panic([i, j, k], max.is_some(), slice.cap, of_slice));
        }
        let (i, j, k) = (i as u64, j as u64, k as u64);
        // With no capacity left the pointer stays put, so that it can't point past the array.
        let array = if k == i { slice.array } else { slice.array + i * u64::from(stride) };
        Ok(Slice { array, len: j - i, cap: k - i })
    }

    pub(super) fn array_of(&mut self, slice: Slice, len: u64) -> Flow<Pointer> {
        if slice.len >= len {
            return Ok(slice.array);
        }
        let kind =
            if self.target.has(Feature::SliceToArray) { "array or pointer to array" } else { "pointer to array" };
        Err(self.runtime_error(&format!("cannot convert slice with length {} to {kind} with length {len}", slice.len)))
    }
}
