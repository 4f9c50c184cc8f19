//! Growing, moving and cutting slices. The capacities come from the growth engine.

use super::heap::{Pointer, ZERO_BASE};
use super::{Flow, Machine, Stop};
use crate::go::code::{self, Item, Items, NO_SLOT, Offered, Reslice};
use crate::limits;
use crate::runtime::{Append, Buffer, Failure, Feature, Growth, Header, Rule};
use crate::trace::{GoBug, Maker, Move, Residence};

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

    pub(super) fn header(self) -> Header {
        Header { len: self.len, cap: self.cap }
    }
}

impl Machine<'_> {
    pub(super) fn failure(&mut self, failure: Failure) -> Stop {
        match failure {
            Failure::Panic(message) => self.panic_text(message.to_owned()),
            Failure::Corrupt => Stop::Refuse(limits::corrupt_slice(self.span(), self.target)),
        }
    }

    pub(super) fn copy_cells(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) -> Flow {
        self.spend(cells / 16)?;
        self.heap.copy(to, from, cells, moved);
        Ok(())
    }

    pub(super) fn clear(&mut self, item: Item, slice: Slice) -> Flow {
        self.clear_cells(slice.array, slice.len * u64::from(item.cells))
    }

    pub(super) fn clear_cells(&mut self, start: Pointer, cells: u64) -> Flow {
        self.spend(cells / 16)?;
        self.heap.clear(start, cells);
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
                    self.target.make(item.growth, count as i64, 0).map_err(|failure| self.failure(failure))?;
                }
                Append::spread(count)
            }
        };
        let new = if call.count <= old.cap - old.len {
            Slice { len: old.len + call.count, ..old }
        } else {
            self.collect_if_due()?;
            let (new, growth) = self.grow(item, old, call, append.offered, base)?;
            self.record(append.site, Maker::Append, Residence::after(&growth), item, new.cap, growth.copied);
            self.recorder.grew(append.site, growth, append.offered);
            new
        };
        self.recorder.reached(append.site, new.header());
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
        let ((new, growth), site) = (self.grow(item, slice, Append::spread(count), None, 0)?, self.library_site(item));
        self.record(site, Maker::Library, Residence::Heap, item, new.cap, growth.copied);
        self.recorder.reached(site, new.header());
        Ok(new)
    }

    /// What a library function makes with `make`.
    pub(super) fn library_array(&mut self, item: Item, len: u64) -> Flow<Pointer> {
        let site = self.library_site(item);
        self.record(site, Maker::Library, Residence::Heap, item, len, 0);
        self.recorder.reached(site, Header { len, cap: len });
        self.allocate_in(Residence::Heap, item.ty, len)
    }

    /// Moves a slice that is too small to its new array.
    fn grow(
        &mut self,
        item: Item,
        old: Slice,
        call: Append,
        offered: Option<Offered>,
        base: usize,
    ) -> Flow<(Slice, Growth)> {
        let offered = offered.map(|offered| (offered.buffer, base + offered.slot as usize));
        let offered = offered.filter(|(buffer, slot)| *buffer == Buffer::ByClass || self.stack[*slot] == 0);
        let buffer = offered.map(|offered| offered.0);
        let grown = self.target.append(item.growth, old.header(), Append { buffer, ..call });
        let growth =
            grown.and_then(|growth| growth.ok_or(Failure::Corrupt)).map_err(|failure| self.failure(failure))?;
        let array = match offered.filter(|_| matches!(growth.rule, Rule::Stack(_))) {
            Some((_, slot)) => self.stack_buffer(item, slot)?,
            None => self.allocate_in(Residence::Heap, item.ty, growth.new.cap)?,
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
    fn stack_buffer(&mut self, item: Item, slot: usize) -> Flow<Pointer> {
        // The language gives every growth a new array. The compiler's faults show only where it does not.
        if self.stack[slot] == 0 || self.mended {
            self.stack[slot] = self.allocate_in(Residence::Stack, item.ty, item.growth.per_stack_buffer())?;
        }
        Ok(self.stack[slot])
    }

    pub(super) fn check_off_stack(&self, pointer: Pointer) -> Flow {
        if self.heap.object(pointer).residence != Residence::Stack {
            return Ok(());
        }
        let (release, issue) = (self.target.release(), GoBug::FieldAddress.issue());
        let message = format!(
            "Go {release} lets this pointer into a stack buffer escape, so it may read a dead stack (golang/go issue {issue})"
        );
        Err(self.undecidable(&message, "take the address of the whole element first, or choose Go 1.27"))
    }

    /// Moves a slice whose array is in the running function's own frame.
    pub(super) fn move_to_heap(&mut self, item: Item, old: Slice, keeps_capacity: bool, site: usize) -> Flow<Slice> {
        let (object, frame) = (self.heap.object(old.array), self.frames.last().expect("a function is running"));
        if object.residence != Residence::Stack || object.birth < frame.older_objects {
            return Ok(old);
        }
        let moved = Move::new(self.target, item.growth, old.header(), keeps_capacity);
        let Header { len, cap } = moved.new;
        self.record(site, Maker::Move, Residence::Heap, item, cap, moved.copied);
        self.recorder.moved(site, moved);
        if self.mended {
            return Ok(Slice { cap, ..old });
        }
        let array = if cap == 0 { ZERO_BASE } else { self.allocate_in(Residence::Heap, item.ty, cap)? };
        self.copy_cells(array, old.array, moved.copied / item.growth.size * u64::from(item.cells), true)?;
        Ok(Slice { array, len, cap })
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
