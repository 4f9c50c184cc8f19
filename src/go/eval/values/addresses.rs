//! Made-up addresses, and arithmetic on them. Within one object they are offset exactly as real ones are.

use std::ops::Range;

use indexmap::IndexMap;

use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, ZERO_BASE, object_of, offset_of};
use crate::go::eval::values::arithmetic;
use crate::go::eval::{Flow, Stop, prices};
use crate::go::syntax::BinaryOp;
use crate::go::types::Int;
use crate::runtime::Arch;
use crate::trace::Residence;

/// Frames of up to this many bytes fit the stack that real Go starts with.
const SMALL_STACK: u64 = 4 << 10;

/// Each object's addresses, given out when the first of them is printed.
#[derive(Default)]
pub(crate) struct Addresses(IndexMap<usize, (Pointer, Range<u64>)>);

impl Addresses {
    pub(crate) fn ranges(&self) -> Vec<Range<u64>> {
        self.0.values().map(|(_, range)| range.clone()).collect()
    }

    /// These objects stay alive, so that no other one takes over their number.
    pub(crate) fn pointers(&self) -> impl Iterator<Item = Pointer> {
        self.0.values().map(|(pointer, _)| *pointer)
    }
}

impl Context<'_> {
    pub(crate) fn address(&mut self, pointer: Pointer) -> u64 {
        if pointer == 0 {
            return 0;
        }
        let object = self.heap.object(pointer);
        let layout = self.types.layout(object.element);
        let first = match self.target.arch() {
            Arch::Amd64 => 0xc0_0001_0000,
            Arch::Arm64 => 0x40_0001_0000,
            Arch::I386 | Arch::Arm | Arch::Wasm => 0x141_0000,
        };
        let start = self.addresses.0.last().map_or(first, |(_, (_, range))| range.end.next_multiple_of(0x2000));
        let range = start..start + layout.size * object.count + 1;
        let start = self.addresses.0.entry(object_of(pointer)).or_insert((pointer, range)).1.start;

        start + self.bytes_before(pointer)
    }

    /// Whether a `uintptr` holds a pointer.
    pub(crate) fn is_address(&self, cell: u64) -> bool {
        self.program.uses.addresses && self.heap.is_pointer(cell)
    }

    /// Where it points within its object, in Go's layout.
    pub(crate) fn bytes_before(&self, pointer: Pointer) -> u64 {
        self.word_at(self.heap.object(pointer).element, offset_of(pointer) as u64).0
    }

    /// `pointer + bytes`, which has to stay in its object or just behind it, at the start of a number or pointer.
    fn advanced(&self, pointer: Pointer, bytes: i64) -> Flow<Pointer> {
        let (object, start) = (self.heap.object(pointer), pointer - offset_of(pointer) as u64);
        let (wanted, mut cells) = (
            self.bytes_before(pointer).checked_add_signed(bytes),
            0..object.count * self.types.cells(object.element) as u64,
        );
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
        found.ok_or_else(|| {
            self.undecidable(
                "this address is outside its array or variable, or inside a number",
                "move it by whole elements or fields",
            )
        })
    }

    pub(crate) fn address_arithmetic(&self, op: BinaryOp, a: u64, b: u64) -> Flow<u64> {
        let bits = 8 * self.target.arch().word() as u8;
        let (word, signed) = (Int { bits, signed: false }, |cell: u64| Int { bits, signed: true }.wrap(cell) as i64);
        let plain = |a, b| {
            if op.is_comparison() {
                Ok(arithmetic::compare(op, false, a, b).into())
            } else {
                arithmetic::integer(op, word, a, b).ok_or_else(|| self.runtime_error("integer divide by zero"))
            }
        };
        // A stack that has grown has moved.
        let stays =
            |pointer| self.heap.object(pointer).residence != Residence::Stack || self.meter.stack_bytes <= SMALL_STACK;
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

    /// What has no size may be anywhere, and equal strings may share their bytes.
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

    /// Whether an address has been given out that may be on the stack.
    pub(crate) fn has_stack_address(&self) -> bool {
        let mut objects = self.addresses.pointers().map(|pointer| self.heap.object(pointer));
        objects.any(|object| !object.is_text && matches!(object.residence, Residence::Stack | Residence::Unknown))
    }

    pub(crate) fn unknown_address(&self) -> Stop {
        self.undecidable(
            "the result depends on an address, which differs from run to run",
            "print the address as a uintptr, or subtract two in one array",
        )
    }
}
