//! Checks memory that a program sees as another type through an `unsafe.Pointer`.
//!
//! The evaluator stores cells and not Go's bytes. So a conversion works only if each cell of the new type lies at the
//! same byte offset as a cell of the real type, and holds the same kind of thing. Any other conversion is refused.
//!
//! ```go
//! s := []int32{1, 2}
//! _ = (*[3]uintptr)(unsafe.Pointer(&s))  // allowed: a pointer, a length and a capacity can each be a uintptr
//! _ = (*[2]int32)(unsafe.Pointer(&s[0])) // allowed: the cells are the same
//! _ = (*int64)(unsafe.Pointer(&s[0]))    // refused: one cell would have to cover two
//! ```

use crate::go::code::AddressOp;
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, offset_of};
use crate::go::eval::values::slices::{UNKNOWN_CAPACITY, is_known_capacity};
use crate::go::eval::{Flow, Stop, Value, prices};
use crate::go::types::{Shape, Type};
use crate::message::message;

/// The kind of thing that one cell of a value holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CellKind {
    Pointer,
    /// A length or a capacity.
    Size,
    Uintptr,
    /// Anything else, such as a number: the underlying type of the value, and which of that value's cells this is.
    Other(Type, u64),
}

impl Context<'_> {
    /// For the cell at the offset `cell` in an array of `ty`: its offset in bytes in Go's layout, and what it holds.
    pub(crate) fn cell_at(&self, ty: Type, cell: u64) -> (u64, CellKind) {
        let (types, layout) = (self.types, self.types.layout(ty));
        let Some(index) = cell.checked_div(layout.cells) else { return (0, CellKind::Other(ty, 0)) };
        let (cell, word) = (cell % layout.cells, self.target.arch().word());
        let (bytes, kind) = match types.shape(ty) {
            Shape::Array(_, element) => self.cell_at(*element, cell),
            Shape::Struct(fields) => {
                let holder = fields
                    .iter()
                    .zip(types.offsets(ty))
                    .rev()
                    .find(|(field, offset)| offset.cells <= cell && types.cells(field.ty) > 0);
                let (field, offset) = holder.expect("a field has the cell");
                let (bytes, kind) = self.cell_at(field.ty, cell - offset.cells);
                (offset.bytes + bytes, kind)
            }
            Shape::Pointer(_) | Shape::UnsafePointer | Shape::Slice(_) | Shape::String => {
                (cell * word, if cell == 0 { CellKind::Pointer } else { CellKind::Size })
            }
            _ if types.underlying(ty) == Type::UINTPTR => (0, CellKind::Uintptr),
            _ => (cell * word, CellKind::Other(types.underlying(ty), cell)),
        };
        (index * layout.size + bytes, kind)
    }

    /// Whether a cell of one kind can be read as the other kind without changing its bits.
    fn can_stand_for(&self, a: CellKind, b: CellKind) -> bool {
        let is_word = |ty| self.types.shape(ty).is_integer() && self.types.layout(ty).size == self.target.arch().word();
        match (a, b) {
            (CellKind::Other(a, 0), CellKind::Other(b, 0)) => {
                // On a 32-bit target, the cells of an `int` and a `uint` with the same bits differ in their sign
                // extension.
                self.types.shape(a) == self.types.shape(b) || is_word(a) && is_word(b) && self.target.arch().word() == 8
            }
            (CellKind::Size, CellKind::Other(ty, _)) | (CellKind::Other(ty, _), CellKind::Size) => is_word(ty),
            (CellKind::Uintptr, CellKind::Pointer | CellKind::Size)
            | (CellKind::Pointer | CellKind::Size, CellKind::Uintptr) => true,
            _ => a == b,
        }
    }

    fn reinterpreting(&self) -> Stop {
        let Stop::Refuse(error) = self.unsupported(message!(phrase.reinterpretation)) else {
            unreachable!("it is a refusal")
        };
        Stop::Refuse(error.hint(message!(hint.header_types)))
    }

    /// Refuses the program unless the memory at `pointer` can be seen as `count` values of type `ty`. Cells past the
    /// end of the object are not checked, since accessing them is a fault anyway.
    fn check_overlay(&self, pointer: Pointer, ty: Type, count: u64) -> Flow {
        let (types, cells) = (self.types, count.saturating_mul(self.types.cells(ty) as u64));
        if pointer == 0 || cells == 0 {
            return Ok(());
        }
        if !self.heap.is_pointer(pointer) {
            return Err(self.unknown_address());
        }
        let (object, start) = (self.heap.object(pointer), offset_of(pointer) as u64);
        // Arrays of the same element type always line up, however they are nested, so they need no check of each cell.
        let innermost = |ty: Type| {
            std::iter::successors(Some(ty), |ty| types.length(*ty).map(|_| types.element(*ty)))
                .last()
                .map(|ty| types.underlying(ty))
        };
        if innermost(ty)
            .is_some_and(|own| Some(own) == innermost(object.element) && start.is_multiple_of(types.cells(own) as u64))
        {
            return Ok(());
        }
        let first = self.bytes_before(pointer);
        for cell in 0..cells.min((object.count * types.cells(object.element) as u64).saturating_sub(start)) {
            self.spend(
                prices::PART
                    * [ty, object.element].map(|ty| types.weight(types.underlying(ty)) as u64).iter().sum::<u64>(),
            )?;
            let (seen, real) = (self.cell_at(ty, cell), self.cell_at(object.element, start + cell));
            if first + seen.0 != real.0 || !self.can_stand_for(seen.1, real.1) {
                return Err(self.reinterpreting());
            }
        }
        Ok(())
    }

    /// Refuses the program unless each pointer, slice and string in `value` leads to memory that fits its type, and
    /// each slice header is valid.
    fn check_value(&self, ty: Type, value: &[u64]) -> Flow {
        let (types, shape) = (self.types, self.types.shape(ty));
        self.spend(prices::PART)?;
        match *shape {
            Shape::UnsafePointer if value[0] != 0 && !self.heap.is_pointer(value[0]) => Err(self.unknown_address()),
            Shape::Pointer(to) => self.check_overlay(value[0], to, 1),
            Shape::Slice(_) | Shape::String => {
                let (element, cap) =
                    if shape.is_string() { (Type::BYTE, value[1]) } else { (types.element(ty), value[2]) };
                if value[1] > cap
                    || is_known_capacity(cap) && cap > self.target.arch().max_int()
                    || value[0] == 0 && cap > 0
                {
                    return Err(self.undecidable(message!(error.invalid_header), message!(hint.valid_header)));
                }
                self.check_overlay(value[0], element, if is_known_capacity(cap) { cap } else { value[1] })
            }
            Shape::Array(len, element) if types.layout(ty).pointers => {
                (0..len as usize).try_for_each(|at| self.check_value(element, &value[at * types.cells(element)..]))
            }
            Shape::Struct(ref fields) => fields
                .iter()
                .zip(types.offsets(ty))
                .try_for_each(|(field, offset)| self.check_value(field.ty, &value[offset.cells as usize..])),
            _ => Ok(()),
        }
    }

    /// Runs an operation of a program that uses `unsafe`. `value` starts with the cells of the first operand.
    pub(crate) fn address_operation(&self, op: AddressOp, value: &[u64], frame: &[u64]) -> Flow<Value> {
        Ok(match op {
            AddressOp::Arithmetic(op, other) => {
                Value::from_slice(&[self.address_arithmetic(op, value[0], frame[other as usize])?])
            }
            AddressOp::CheckComparable(other) => {
                self.check_comparable(value[0], frame[other as usize]).map(|()| Value::new())?
            }
            AddressOp::Check(ty) => self.check_value(ty, value).map(|()| Value::new())?,
            AddressOp::CheckNumber if self.is_address(value[0]) => return Err(self.unknown_address()),
            AddressOp::CheckNumber => Value::new(),
            AddressOp::StringData if value[1] == 0 => return Err(self.unknown_address()),
            AddressOp::StringData => Value::from_slice(&value[..1]),
            AddressOp::Header => {
                let object = self.check_not_nil(value[0]).map(|()| self.heap.object(value[0]))?;
                // A string header that is read as a slice header has no third cell. Real Go would take whatever follows
                // it in memory for the capacity.
                let ends_early =
                    object.count * self.types.cells(object.element) as u64 == offset_of(value[0]) as u64 + 2;
                self.heap
                    .read(value[0], 3 - usize::from(ends_early))
                    .into_iter()
                    .chain(ends_early.then_some(UNKNOWN_CAPACITY))
                    .collect()
            }
            AddressOp::SliceOrString(ty, len) => {
                let view =
                    Value::from_slice(&[value[0], frame[len as usize], frame[len as usize]][..self.types.cells(ty)]);
                if view[1] > i32::MAX as u64 || view[0] == 0 && view[1] > 0 {
                    return Err(self.unsupported("a length that is out of range for its pointer"));
                }
                self.check_value(ty, &view).map(|()| view)?
            }
        })
    }
}
