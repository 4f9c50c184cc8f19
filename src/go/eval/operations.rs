//! The instructions outside the inner loop.

use super::slices::Slice;
use super::{Flow, Machine};
use crate::diagnostic::Error;
use crate::go::code::{Other, Slot};
use crate::go::constant::holds;
use crate::go::syntax::BinaryOp;
use crate::go::types::{Shape, Type};
use crate::runtime::Header;
use crate::trace::Maker;

impl<'a> Machine<'a> {
    /// Runs `other` in the frame at `base`, and puts its result in the stack at `to`.
    pub(super) fn other(&mut self, to: usize, other: &'a Other, base: usize) -> Flow {
        self.collect_if_due()?;
        self.spend(3)?;
        let at = |slot: &Slot| base + *slot as usize;
        let result: &[u64] = match other {
            Other::New(ty, residence) => &[self.allocate_in(*residence, *ty, 1)?],
            Other::Reset { pointer, cells } => return self.clear_cells(self.stack[at(pointer)], (*cells).into()),
            Other::CheckNil(interface) if self.stack[at(interface)] == 0 => return Err(self.nil_dereference()),
            Other::CheckNil(_) => &[],
            Other::CheckOffStack(pointer) => return self.check_off_stack(self.stack[at(pointer)]),
            Other::Literal(source, len) => {
                &self.new_slice(source, Maker::Literal, Header { len: *len, cap: *len })?.cells()
            }
            Other::CopyValue { to, from, cells } => {
                return self.copy_cells(self.stack[at(to)], self.stack[at(from)], (*cells).into(), false);
            }
            Other::Float(op, bits, a, b) => &[self.float(*op, *bits, self.stack[at(a)], self.stack[at(b)])?],
            Other::NegateFloat(value) => &[self.stack[at(value)] ^ 1 << 63],
            Other::CheckShift(count) if (self.stack[at(count)] as i64) < 0 => {
                return Err(self.runtime_error("negative shift amount"));
            }
            Other::CheckShift(_) => &[],
            Other::Convert(from, to, value) => &[self.convert_number(*from, *to, self.stack[at(value)])?],
            Other::Strings(BinaryOp::Add, a, b) => &self.concatenate(self.cells_at(at(a)), self.cells_at(at(b)))?,
            Other::Strings(op, a, b) => {
                &[holds(*op, self.order(Type::STRING, &self.cells_at::<2>(at(a)), &self.cells_at::<2>(at(b)))?).into()]
            }
            Other::Equal(ty, a, b) => {
                &[self.equal(*ty, &self.value_at(at(a), *ty), &self.value_at(at(b), *ty))?.into()]
            }
            Other::Agree(ty, early, error) => return self.agree(*ty, at(early), to, error),
            Other::Extreme(op, ty, a, b) => {
                &self.extreme(*op, *ty, self.value_at(at(a), *ty), self.value_at(at(b), *ty))?
            }
            Other::Reslice(reslice) => {
                &self.reslice(reslice, base)?.cells()[..if reslice.gives_string { 2 } else { 3 }]
            }
            Other::Make { source, len, cap } => {
                &self.make(source, self.stack[at(len)] as i64, self.stack[at(cap)] as i64)?.cells()
            }
            Other::Copy { item, to, from } => {
                let ([target, room], [source, len]) = (self.cells_at(at(to)), self.cells_at(at(from)));
                self.copy_cells(target, source, room.min(len) * u64::from(item.cells), false)?;
                &[room.min(len)]
            }
            Other::Clear(item, slice) => return self.clear(*item, Slice::of(&self.stack[at(slice)..])),
            Other::MoveToHeap { item, keeps_capacity, site } => {
                &self.move_to_heap(*item, Slice::of(&self.stack[to..]), *keeps_capacity, *site)?.cells()
            }
            Other::ArrayOf(slice, len) => &[self.array_of(Slice::of(&self.stack[at(slice)..]), *len)?],
            Other::ToString(ty, value) => &self.convert_to_string(*ty, &self.value_at(at(value), *ty))?,
            Other::ToSlice(source, text) => &self.convert_to_slice(source, self.cells_at(at(text)))?.cells(),
            Other::Decode(text, offset) => &self.decode_at(self.cells_at(at(text)), self.stack[at(offset)]),
            Other::Box(ty, value) => &self.boxed(*ty, &self.value_at(at(value), *ty))?,
            Other::Holds(ty, interface) => &[self.holds(self.cells_at(at(interface)), *ty).into()],
            Other::Assert(from, ty, interface) => &self.assert(*from, self.cells_at(at(interface)), *ty)?,
            Other::Closure { code, bound, from, cells } => {
                self.reserve(8 * u64::from(*cells))?;
                &[self
                    .heap
                    .add_words([&[*code as u64, (*bound).into()], &self.stack[at(from)..][..*cells as usize]].concat())]
            }
            Other::Map(op, ty, map) => &self.map_operation(*op, *ty, self.stack[at(map)], base)?,
            Other::Defer(function) => return self.defer(self.stack[at(function)]),
            Other::RunDeferred => return self.run_deferred(),
            Other::Panic(value) => return Err(self.panic_with(self.cells_at(at(value)))),
            Other::Recover => &self.recover()?,
            Other::Print(operands, line) => {
                let operands: Vec<_> = operands.iter().map(|(ty, slot)| (*ty, self.value_at(at(slot), *ty))).collect();
                return self.builtin_print(&operands, *line);
            }
            Other::Mark(mark) => return self.pass(mark, base),
            Other::Answer(number, call) => return self.answer(*number, call.map(|(code, args)| (code, at(&args)))),
        };
        self.stack[to..][..result.len()].copy_from_slice(result);
        Ok(())
    }

    pub(super) fn value_at(&self, at: usize, ty: Type) -> Vec<u64> {
        self.stack[at..][..self.types.cells(ty)].to_vec()
    }

    fn agree(&self, ty: Type, early: usize, late: usize, error: &Error) -> Flow {
        let (early, late) = (self.value_at(early, ty), self.value_at(late, ty));
        let same_text = self.types.shape(ty).is_string() && self.text(&early) == self.text(&late);

        if early == late || same_text { Ok(()) } else { Err(super::Stop::Refuse(error.clone())) }
    }

    /// `min` for [`BinaryOp::Lt`], and `max` for [`BinaryOp::Gt`].
    pub(super) fn extreme(&mut self, op: BinaryOp, ty: Type, a: Vec<u64>, b: Vec<u64>) -> Flow<Vec<u64>> {
        let order = match self.types.shape(ty) {
            Shape::Float(_) => {
                let (x, y) = (f64::from_bits(a[0]), f64::from_bits(b[0]));
                if x.is_nan() || y.is_nan() {
                    return Ok(vec![f64::NAN.to_bits()]);
                }
                Some(y.total_cmp(&x))
            }
            _ => self.order(ty, &b, &a)?,
        };
        Ok(if holds(op, order) { b } else { a })
    }
}
