//! Variables, and the other places that can be read, written or pointed to.

use super::{Home, LARGEST_IN_FRAME, Lowerer};
use crate::go::code::{Instr, MapOp, Other, Slot};
use crate::go::ir::{Expr, Op, VarId};
use crate::go::stack::Site;
use crate::go::types::{Shape, Type};

#[derive(Clone, Copy)]
pub(super) enum Place {
    Frame(Slot),
    /// The slot of an address, and an offset from it.
    Memory(Slot, u32),
}

impl Lowerer<'_> {
    fn needs_address(&self, var: VarId) -> bool {
        let (usage, ty) = (self.usages[var.0], self.type_of(var));
        usage.addressed
            || usage.indexed
            || usage.captured
            || self.cells(ty) > LARGEST_IN_FRAME
            || self.watched && self.types.may_hold_array(ty)
    }

    /// Sets slots aside for a variable, which [`Self::create`] then brings into being.
    pub(super) fn house(&mut self, var: VarId) {
        let home = if self.needs_address(var) {
            Home::Boxed(self.slots(1))
        } else {
            Home::Frame(self.reserve(self.type_of(var)))
        };
        self.unit.homes.insert(var, home);
    }

    /// `zeroed` is for a variable that is not assigned at once.
    pub(super) fn create(&mut self, var: VarId, zeroed: bool) {
        match self.unit.homes[&var] {
            Home::Boxed(slot) => _ = self.other(slot, Other::New(self.type_of(var), 1)),
            Home::Frame(slot) if zeroed => _ = self.emit(Instr::Zero(slot, self.cells(self.type_of(var)))),
            Home::Frame(_) => {}
        }
    }

    /// Makes a variable of the value in `slot`, which nothing else may change from now on.
    pub(super) fn adopt(&mut self, var: VarId, slot: Slot) {
        if !self.needs_address(var) {
            self.unit.homes.insert(var, Home::Frame(slot));
            return;
        }
        self.house(var);
        self.create(var, false);
        self.write_variable(var, slot);
    }

    pub(super) fn variable(&mut self, var: VarId) -> Place {
        match self.unit.homes.get(&var) {
            Some(Home::Frame(slot)) => Place::Frame(*slot),
            Some(Home::Boxed(slot)) => Place::Memory(*slot, 0),
            None => {
                let address = self.slots(1);
                self.emit(Instr::Static(address, self.globals[&var]));
                Place::Memory(address, 0)
            }
        }
    }

    pub(super) fn read_variable(&mut self, var: VarId) -> Slot {
        let place = self.variable(var);
        self.read(place, self.type_of(var))
    }

    pub(super) fn write_variable(&mut self, var: VarId, from: Slot) {
        let place = self.variable(var);
        self.write(place, from, self.type_of(var));
    }

    pub(super) fn read(&mut self, place: Place, ty: Type) -> Slot {
        match place {
            Place::Frame(slot) => slot,
            Place::Memory(pointer, offset) => {
                let to = self.reserve(ty);
                self.emit(Instr::Load(to, pointer, offset, self.cells(ty)));
                to
            }
        }
    }

    pub(super) fn write(&mut self, place: Place, from: Slot, ty: Type) {
        match place {
            Place::Frame(slot) => self.copy(slot, from, ty),
            Place::Memory(pointer, offset) => {
                _ = self.emit(Instr::Store { pointer, offset, from, cells: self.cells(ty) })
            }
        }
    }

    /// Where the value of `expr` is. One that is no variable, field or element is computed into the frame.
    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        match expr.op {
            _ if self.unit.early.contains_key(&Site::of(expr)) => Place::Frame(self.value(expr)),
            Op::Var(var) => self.variable(var),
            Op::Deref => {
                let pointer = self.value(&expr.args[0]);
                self.unit.span = expr.span;
                Place::Memory(pointer, 0)
            }
            Op::Field(index) => {
                let offset = self.types.offsets(expr.args[0].ty)[index].cells as u32;
                match self.place(&expr.args[0]) {
                    Place::Frame(slot) => Place::Frame(slot + offset),
                    Place::Memory(pointer, start) => Place::Memory(pointer, start + offset),
                }
            }
            Op::Index => {
                let (array, len) = match *self.types.shape(expr.args[0].ty) {
                    Shape::Array(len, _) => (self.address(&expr.args[0]), self.constant(len)),
                    _ => {
                        let header = self.value(&expr.args[0]);
                        (header, header + 1)
                    }
                };
                let index = self.value(&expr.args[1]);
                self.unit.span = expr.span;
                self.element(array, len, index, self.is_unsigned(expr.args[1].ty), expr.ty)
            }
            _ => Place::Frame(self.value(expr)),
        }
    }

    pub(super) fn element(&mut self, array: Slot, len: Slot, index: Slot, unsigned: bool, ty: Type) -> Place {
        let to = self.slots(1);
        self.emit(Instr::Element { to, array, len, index, stride: self.cells(ty), unsigned });
        Place::Memory(to, 0)
    }

    pub(super) fn is_unsigned(&self, ty: Type) -> bool {
        matches!(self.types.shape(ty), Shape::Int(int) if !int.signed)
    }

    /// The address of `expr`, or of a copy if it has none.
    pub(super) fn address(&mut self, expr: &Expr) -> Slot {
        match self.place(expr) {
            Place::Memory(pointer, offset) => {
                let to = self.slots(1);
                self.emit(Instr::Offset(to, pointer, offset));
                to
            }
            Place::Frame(value) => self.boxed(value, expr.ty),
        }
    }

    pub(super) fn boxed(&mut self, value: Slot, ty: Type) -> Slot {
        let pointer = self.compute(Type::UINTPTR, Other::New(ty, 1));
        self.write(Place::Memory(pointer, 0), value, ty);
        pointer
    }

    pub(super) fn store(&mut self, target: &Expr, from: Slot) {
        match target.op {
            Op::Absent => {}
            Op::MapIndex => {
                let (map, key) = (self.value(&target.args[0]), self.value(&target.args[1]));
                self.unit.span = target.span;
                self.other(0, Other::Map(MapOp::Set(key, from), target.args[0].ty, map));
            }
            _ => {
                let place = self.place(target);
                self.write(place, from, target.ty);
            }
        }
    }

    /// Has the last instruction put its result straight into `target`, if that is a variable in the frame.
    /// The caller knows that the instruction is the only way to this point, and that its result has no other use.
    pub(super) fn redirect(&mut self, result: Slot, target: &Expr) -> bool {
        let Some(Home::Frame(variable)) = target.var().and_then(|var| self.unit.homes.get(&var)) else { return false };
        let to = match self.unit.code.instrs.last_mut() {
            Some(Instr::Arithmetic(to, ..)) => to,
            Some(Instr::Append(append)) => &mut append.to,
            _ => return false,
        };
        (*to == result).then(|| *to = *variable).is_some()
    }

    /// Evaluates the pointers, slices and indexes in a target now, so that earlier assignments can't change them.
    pub(super) fn pin_operands(&mut self, target: &Expr) {
        for (at, operand) in target.args.iter().enumerate() {
            let is_enclosing = at == 0 && !std::ptr::eq(target.outermost(self.types), target);
            if is_enclosing { self.pin_operands(operand) } else { self.evaluate_now(operand) }
        }
    }
}
