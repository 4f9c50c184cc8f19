//! The operations that the [inner loop](super::inner_loop) is made of.
//!
//! An operation that returns `None` has had no effect, and leaves its instruction to the slow path. All of them are
//! always inlined, because the browser's engine is compiled for size and would otherwise make a call for each.

use crate::go::code::{Indexed, Slot};
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Cells, Pointer, copy_cells};
use crate::go::eval::prices;
use crate::go::eval::values::arithmetic;
use crate::go::eval::values::slices::Slice;
use crate::go::fast_code::{
    AtPointer, Binary, Branch, FastInstr, InMap, InSlice, MOST_FAST_CELLS, Move, Sum, Target, Test,
};
use crate::go::syntax::BinaryOp;
use crate::go::types::Int;

/// How many cells from a frame's base can be reached with a 16-bit slot and an 8-bit number of cells. The stack is
/// padded so that this many cells follow the base of every frame.
pub(crate) const WINDOW: usize = (1 << 16) + (1 << 8);

const ZEROS: [u64; MOST_FAST_CELLS as usize] = [0; MOST_FAST_CELLS as usize];

/// The state of the inner loop.
///
/// `SMALL_FRAMES` says that every slot in the program fits in 16 bits. Each slot is then cast to `u16`, and `frame` has
/// exactly [`WINDOW`] cells, which lets Rust's compiler leave out the bounds checks.
pub(super) struct Registers<'r, 'a, const SMALL_FRAMES: bool> {
    /// The stack from the running frame's base on.
    frame: &'r mut [u64],
    cx: &'r mut Context<'a>,
    instrs: &'a [FastInstr],
    /// The program counter, which holds the instructions from the next one on.
    rest: std::slice::Iter<'a, FastInstr>,
    /// The meter's fuel, which [`Self::finish`] writes back.
    fuel: i64,
}

impl<'r, 'a, const SMALL_FRAMES: bool> Registers<'r, 'a, SMALL_FRAMES> {
    /// `cells` is the stack from the running frame's base on.
    #[inline(always)]
    pub(super) fn new(cx: &'r mut Context<'a>, cells: &'r mut [u64], instrs: &'a [FastInstr], pc: usize) -> Self {
        let frame = if SMALL_FRAMES { cells.first_chunk_mut::<WINDOW>().expect("the stack is padded") } else { cells };
        Self { frame, fuel: cx.meter.fuel.get(), cx, instrs, rest: instrs[pc..].iter() }
    }

    /// Gives the fuel back to the meter, and returns the index of the next instruction.
    #[inline(always)]
    pub(super) fn finish(self) -> usize {
        self.cx.meter.fuel.set(self.fuel);
        self.instrs.len() - self.rest.len()
    }

    /// Moves past the next instruction, and returns it.
    #[inline(always)]
    pub(super) fn fetch(&mut self) -> &'a FastInstr {
        self.rest.next().expect("code ends in a jump or a return")
    }

    /// Moves on to the second half of a superinstruction.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> &mut Self {
        self.fetch();
        self
    }

    /// Pays for work beyond the one step that every instruction costs.
    #[inline(always)]
    pub(super) fn pay(&mut self, steps: u64) -> &mut Self {
        self.fuel -= steps as i64;
        self
    }

    /// Pays for a load or a store, which is dearer in a large heap.
    #[inline(always)]
    fn pay_for_access(&mut self) -> &mut Self {
        self.pay(self.cx.meter.access_price.get())
    }

    // The frame.

    #[inline(always)]
    fn index(slot: Slot) -> usize {
        if SMALL_FRAMES { usize::from(slot as u16) } else { slot as usize }
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: Slot) -> u64 {
        self.frame[Self::index(slot)]
    }

    #[inline(always)]
    pub(super) fn get_signed(&self, slot: Slot) -> i64 {
        self.get(slot) as i64
    }

    /// The address and the length of a slice or a string.
    #[inline(always)]
    fn get_pair(&self, slot: Slot) -> [u64; 2] {
        [self.get(slot), self.frame[Self::index(slot) + 1]]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, value: u64) {
        self.frame[Self::index(slot)] = value;
    }

    #[inline(always)]
    fn set_pair(&mut self, slot: Slot, [first, second]: [u64; 2]) {
        self.set(slot, first);
        self.frame[Self::index(slot) + 1] = second;
    }

    #[inline(always)]
    fn set_slice(&mut self, slot: Slot, slice: Slice) {
        self.set_pair(slot, [slice.array, slice.len]);
        self.frame[Self::index(slot) + 2] = slice.cap;
    }

    /// The `cells` cells of `frame` from `slot` on.
    #[inline(always)]
    fn cells(frame: &mut [u64], slot: Slot, cells: usize) -> &mut [u64] {
        // Cutting out a range is a call in the browser's engine, so the commonest length goes without one.
        if cells == 1 {
            return std::slice::from_mut(&mut frame[Self::index(slot)]);
        }
        &mut frame[Self::index(slot)..Self::index(slot) + cells]
    }

    #[inline(always)]
    pub(super) fn move_cells(&mut self, Move { to, from }: Move, cells: u8) {
        for cell in 0..usize::from(cells) {
            self.frame[Self::index(to) + cell] = self.frame[Self::index(from) + cell];
        }
        self.pay(prices::few_cells(cells));
    }

    #[inline(always)]
    pub(super) fn zero(&mut self, to: Slot, cells: u8) {
        copy_cells(Self::cells(self.frame, to, cells.into()), &ZEROS[..cells.into()]);
    }

    // Memory.

    #[inline(always)]
    pub(super) fn address_at(&self, at: AtPointer) -> Pointer {
        self.get(at.pointer) + u64::from(at.offset)
    }

    #[inline(always)]
    pub(super) fn address_of(&self, element: &Indexed) -> Option<Pointer> {
        element.address([self.get(element.array), self.get(element.len)], self.get(element.index))
    }

    /// The address of an element of `stride` cells in the slice that starts with `[array, len]`.
    #[inline(always)]
    fn address_in(&self, [array, len]: [u64; 2], index: Slot, stride: u64) -> Option<Pointer> {
        let index = self.get(index);
        if index < len { Some(array + index * stride) } else { None }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, to: Slot, from: Pointer, cells: u8) -> Option<()> {
        self.cx.heap.try_load(from, Self::cells(self.frame, to, cells.into()))?;
        self.pay_for_access();
        Some(())
    }

    /// Loads three cells, and returns the first two. If they are a slice, the next instruction then need not wait for
    /// them to be read back from the frame.
    #[inline(always)]
    pub(super) fn load_triple(&mut self, to: Slot, from: Pointer) -> Option<[u64; 2]> {
        let [array, len, cap] = self.cx.heap.try_read_triple(from)?;
        self.pay_for_access().set_slice(to, Slice { array, len, cap });
        Some([array, len])
    }

    #[inline(always)]
    pub(super) fn store(&mut self, to: Pointer, from: Slot, cells: u8) -> Option<()> {
        self.cx.heap.try_store(to, Self::cells(self.frame, from, cells.into()))?;
        self.pay_for_access();
        Some(())
    }

    #[inline(always)]
    pub(super) fn load_cell(&mut self, at: InSlice) -> Option<()> {
        self.load_cell_of(self.get_pair(at.slice), at)
    }

    /// Like [`Self::load_cell`], for a caller that already has the slice's address and length.
    #[inline(always)]
    pub(super) fn load_cell_of(&mut self, slice: [u64; 2], at: InSlice) -> Option<()> {
        self.load(at.value, self.address_in(slice, at.index, 1)?, 1)
    }

    #[inline(always)]
    pub(super) fn load_row(&mut self, at: InSlice) -> Option<[u64; 2]> {
        self.load_triple(at.value, self.address_in(self.get_pair(at.slice), at.index, 3)?)
    }

    #[inline(always)]
    pub(super) fn store_cell(&mut self, at: InSlice) -> Option<()> {
        self.store_cell_of(self.get_pair(at.slice), at)
    }

    /// Like [`Self::store_cell`], for a caller that already has the slice's address and length.
    #[inline(always)]
    pub(super) fn store_cell_of(&mut self, slice: [u64; 2], at: InSlice) -> Option<()> {
        self.store(self.address_in(slice, at.index, 1)?, at.value, 1)
    }

    /// Gives the value for a key, or else zeros, and then whether the map has the key.
    #[inline(always)]
    pub(super) fn map_get(&mut self, InMap { value, map, key, value_cells }: InMap) -> Option<()> {
        let (table, cells) = (self.cx.table(self.get(map))?, usize::from(value_cells));
        let found = table.find_word(self.get(key), 1 + cells);
        let source = match found {
            Some(start) => &table.cells[start + 1..][..cells],
            None => &ZEROS[..cells],
        };
        copy_cells(Self::cells(self.frame, value, cells), source);
        self.frame[Self::index(value) + cells] = found.is_some().into();
        self.pay(self.cx.meter.with_cache_misses(prices::MAP_ACCESS));
        Some(())
    }

    #[inline(always)]
    pub(super) fn map_set(&mut self, InMap { value, map, key, value_cells }: InMap) -> Option<()> {
        let (key, cells) = (self.get(key), usize::from(value_cells));
        let Cells::Map(table) = self.cx.heap.unguarded(self.get(map))? else { return None };
        let start = table.find_word(key, 1 + cells).filter(|_| !table.counts_updates)?;
        copy_cells(&mut table.cells[start + 1..][..cells], Self::cells(self.frame, value, cells));
        self.pay(self.cx.meter.with_cache_misses(prices::MAP_ACCESS));
        Some(())
    }

    // Arithmetic.

    #[inline(always)]
    pub(super) fn sum(&mut self, Sum { slots, sign }: Sum) {
        let right = self.get_signed(slots.right).wrapping_mul(sign.into());
        self.set(slots.to, self.get_signed(slots.left).wrapping_add(right) as u64);
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, slots: Binary, op: BinaryOp, int: Int) -> Option<()> {
        self.set(slots.to, arithmetic::integer(op, int, self.get(slots.left), self.get(slots.right))?);
        Some(())
    }

    #[inline(always)]
    pub(super) fn float(&mut self, slots: Binary, op: BinaryOp, bits: u8) {
        self.set(slots.to, arithmetic::float(op, bits, self.get(slots.left), self.get(slots.right)));
    }

    // Slices.

    #[inline(always)]
    pub(super) fn reslice(
        &mut self,
        to: Slot,
        [array, cap]: [Slot; 2],
        [low, high, max]: [Slot; 3],
        stride: u32,
        gives_string: bool,
    ) -> Option<()> {
        let bounds = [self.get(low), self.get(high), self.get(max)];
        let cut = Slice::reslice(self.get(array), self.get(cap), bounds, stride)?;
        self.pay(prices::RESLICE);
        if gives_string {
            self.set_pair(to, [cut.array, cut.len])
        } else {
            self.set_slice(to, cut)
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn append(&mut self, to: Slot, slice: Slot, value: Slot, cells: u8, site: u32) -> Option<()> {
        let ([array, len], cap) = (self.get_pair(slice), self.frame[Self::index(slice) + 2]);
        if len >= cap || !self.cx.recorder.has_noted_header(site as usize) {
            return None;
        }
        match cells {
            1 => self.cx.heap.try_store(array + len, &[self.get(value)])?,
            _ => {
                self.cx.heap.try_store(array + len * u64::from(cells), Self::cells(self.frame, value, cells.into()))?
            }
        }
        let longer = Slice { array, len: len + 1, cap };
        self.cx.recorder.note_later_header(site as usize, longer.header());
        self.pay(prices::APPEND).set_slice(to, longer);
        Some(())
    }

    // Jumps.

    #[inline(always)]
    pub(super) fn jump_if(&mut self, condition: bool, target: Target) -> Option<()> {
        if condition {
            if self.fuel < 0 {
                return None;
            }
            self.fuel += i64::from(target.skipped);
            self.rest = self.instrs[target.pc as usize..].iter();
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn test(&mut self, Test { condition, when, target }: Test) -> Option<()> {
        self.jump_if((self.get(condition) != 0) == when, target)
    }

    #[inline(always)]
    pub(super) fn jump_if_less(&mut self, Branch { left, right, when, target }: Branch) -> Option<()> {
        self.jump_if((self.get_signed(left) < self.get_signed(right)) == when, target)
    }

    #[inline(always)]
    pub(super) fn jump_if_equal(&mut self, Branch { left, right, when, target }: Branch) -> Option<()> {
        self.jump_if((self.get(left) == self.get(right)) == when, target)
    }
}
