//! Addresses that a program prints or computes with.
//!
//! Real addresses differ from run to run, so the model makes some up for printing. Within one object they are as far
//! apart as real ones, so `&s[1]` prints as 8 more than `&s[0]` for a `[]int64`.
//!
//! A `uintptr` that was converted from a pointer still holds the evaluator's pointer, and not a made-up address. That
//! lets the model allow the arithmetic whose result is the same in every real run, and refuse the rest.

use std::ops::Range;

use indexmap::IndexMap;

use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, ZERO_BASE, object_of, offset_of};
use crate::go::eval::values::arithmetic;
use crate::go::eval::{Flow, Stop, prices};
use crate::go::syntax::BinaryOp;
use crate::go::types::Int;
use crate::message::message;
use crate::runtime::Arch;
use crate::trace::Residence;

/// A program whose frames have never needed more bytes than this is taken to fit in Go's first stack. A larger stack
/// may have been moved by Go's runtime, which changes the addresses of the variables on it.
const SMALL_STACK: u64 = 4 << 10;
/// Each object's made-up addresses start at a multiple of this, which is the size of a page of Go's heap.
const ADDRESS_ALIGNMENT: u64 = 8 << 10;

/// For each object whose address has been printed, by its number: a pointer to it, and its made-up addresses.
#[derive(Default)]
pub(crate) struct Addresses(IndexMap<usize, (Pointer, Range<u64>)>);

impl Addresses {
    pub(crate) fn ranges(&self) -> Vec<Range<u64>> {
        self.0.values().map(|(_, range)| range.clone()).collect()
    }

    /// Pointers to all objects that have addresses. They are roots for the collector, because a new object that reused
    /// the number of one of them would get its addresses too.
    pub(crate) fn pointers(&self) -> impl Iterator<Item = Pointer> {
        self.0.values().map(|(pointer, _)| *pointer)
    }
}

impl Context<'_> {
    /// The made-up address of `pointer`, or 0 for nil. An object gets its addresses when this is first called for it.
    pub(crate) fn address(&mut self, pointer: Pointer) -> u64 {
        if pointer == 0 {
            return 0;
        }
        let object = self.heap.object(pointer);
        let layout = self.types.layout(object.element);
        // The first address resembles those that Go's heap has typically had on the architecture.
        let first = match self.target.arch() {
            Arch::Amd64 => 0xc0_0001_0000,
            Arch::Arm64 => 0x40_0001_0000,
            Arch::I386 | Arch::Arm | Arch::Wasm => 0x141_0000,
        };
        let start =
            self.addresses.0.last().map_or(first, |(_, (_, range))| range.end.next_multiple_of(ADDRESS_ALIGNMENT));
        // The range has one more byte than the object, for a pointer just past the object's end.
        let range = start..start + layout.size * object.count + 1;
        let start = self.addresses.0.entry(object_of(pointer)).or_insert((pointer, range)).1.start;

        start + self.bytes_before(pointer)
    }

    /// Whether the cell of a `uintptr` holds a converted pointer, as opposed to a plain number.
    pub(crate) fn is_address(&self, cell: u64) -> bool {
        self.program.uses.addresses && self.heap.is_pointer(cell)
    }

    /// How many bytes into its object `pointer` points, in Go's layout.
    pub(crate) fn bytes_before(&self, pointer: Pointer) -> u64 {
        self.cell_at(self.heap.object(pointer).element, offset_of(pointer) as u64).0
    }

    /// Moves `pointer` by a number of bytes in Go's layout. The result must be at the start of a cell of the same
    /// object, or just past the object's end. Anything else is refused.
    fn advanced(&self, pointer: Pointer, bytes: i64) -> Flow<Pointer> {
        let (object, start) = (self.heap.object(pointer), pointer - offset_of(pointer) as u64);
        let wanted = self.bytes_before(pointer).checked_add_signed(bytes);
        // Byte offsets rise with cell offsets, so a binary search finds the cell at the wanted byte.
        let mut cells = 0..object.count * self.types.cells(object.element) as u64;
        while !cells.is_empty() {
            let middle = cells.start.midpoint(cells.end);
            self.spend(prices::PART * self.types.weight(self.types.underlying(object.element)) as u64)?;
            cells = if Some(self.bytes_before(start + middle)) < wanted {
                middle + 1..cells.end
            } else {
                cells.start..middle
            };
        }
        let found = Some(start + cells.start).filter(|found| Some(self.bytes_before(*found)) == wanted);
        found.ok_or_else(|| self.undecidable(message!(error.stray_address), message!(hint.whole_elements)))
    }

    /// Applies `op` to two `uintptr`s, either of which may hold an address. Only operations whose result does not
    /// depend on the real addresses are allowed:
    ///
    /// ```go
    /// a, b := uintptr(unsafe.Pointer(&s[0])), uintptr(unsafe.Pointer(&s[1]))
    /// _ = b - a // allowed: the size of an element
    /// _ = a + 8 // allowed if a field or an element starts there
    /// _ = a % 8 // refused
    /// ```
    pub(crate) fn address_arithmetic(&self, op: BinaryOp, a: u64, b: u64) -> Flow<u64> {
        let bits = 8 * self.target.arch().word() as u8;
        let word = Int { bits, signed: false };
        let signed = |cell: u64| Int { bits, signed: true }.wrap(cell) as i64;
        let plain = |a, b| {
            if op.is_comparison() {
                Ok(arithmetic::compare(op, false, a, b).into())
            } else {
                arithmetic::integer(op, word, a, b).ok_or_else(|| self.runtime_error("integer divide by zero"))
            }
        };
        // Go moves a stack when it grows, so two addresses that were taken in a large stack may be from before and
        // after a move.
        let stays =
            |pointer| self.heap.object(pointer).residence != Residence::Stack || self.meter.stack_bytes <= SMALL_STACK;
        // A pointer just past the end of one object might equal the address of the next object.
        let is_inside = |pointer| {
            self.heap.object(pointer).count * self.types.cells(self.heap.object(pointer).element) as u64
                > offset_of(pointer) as u64
        };
        self.check_comparable(a, b)?;
        match (op, self.is_address(a), self.is_address(b)) {
            (_, false, false) => plain(a, b),
            (BinaryOp::Add, true, false) => self.advanced(a, signed(b)),
            (BinaryOp::Add, false, true) => self.advanced(b, signed(a)),
            (BinaryOp::Sub, true, false) => self.advanced(a, signed(b).wrapping_neg()),
            (_, true, true)
                if object_of(a) == object_of(b) && stays(a) && (op == BinaryOp::Sub || op.is_comparison()) =>
            {
                plain(self.bytes_before(a), self.bytes_before(b))
            }
            (BinaryOp::Eq | BinaryOp::Ne, ..)
                if object_of(a) != object_of(b)
                    && [a, b].iter().all(|cell| *cell == 0 || self.is_address(*cell) && is_inside(*cell)) =>
            {
                plain(a, b)
            }
            _ => Err(self.unknown_address()),
        }
    }

    /// Refuses to compare two addresses if only real Go can tell whether they are equal. That is so if either belongs
    /// to a value of size zero, or if both are in strings that the linker may have merged.
    pub(crate) fn check_comparable(&self, a: u64, b: u64) -> Flow {
        let may_be_shared = || {
            object_of(a) != object_of(b)
                && [a, b].iter().all(|text| self.heap.object(*text).is_text)
                && self.heap.bytes_in_place(a, 1) == self.heap.bytes_in_place(b, 1)
        };
        if self.is_address(a) && self.is_address(b) && ([a, b].contains(&ZERO_BASE) || may_be_shared()) {
            Err(self.unknown_address())
        } else {
            Ok(())
        }
    }

    /// Whether the program has formatted the address of an object that real Go may have on the stack.
    pub(crate) fn has_stack_address(&self) -> bool {
        let mut objects = self.addresses.pointers().map(|pointer| self.heap.object(pointer));
        objects.any(|object| !object.is_text && matches!(object.residence, Residence::Stack | Residence::Unknown))
    }

    /// The refusal for an operation whose result depends on the real value of an address.
    pub(crate) fn unknown_address(&self) -> Stop {
        self.undecidable(message!(error.address), message!(hint.subtract_addresses))
    }
}
