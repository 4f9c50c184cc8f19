//! Statements other than branches and loops.

use super::Lowerer;
use crate::go::code::{Home, Instr, MapOp, Other};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Callee, ExprId, ExprKind, InlinedCall, Label, Stmt, StmtId, VarId};
use crate::go::types::{Shape, Type};
use crate::runtime::OldOrder;
use crate::trace::Residence;

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, body: &[StmtId]) {
        body.iter().for_each(|stmt| self.briefly(|own| own.stmt(*stmt)));
    }

    fn stmt(&mut self, id: StmtId) {
        let tree = self.tree;
        match &tree[id] {
            Stmt::Declare(var) => self.declare(*var),
            Stmt::Assign { targets, values, defines, .. } => match (&targets[..], &values[..], &defines[..]) {
                ([target], [value], [var]) => self.defining(*var, |own| own.assign(*target, *value, defines)),
                ([target], [value], _) => self.assign(*target, *value, defines),
                _ => self.assign_in_parallel(targets, values, defines),
            },
            Stmt::Unpack { defines, values } => {
                let mut next = if matches!(tree[*values].kind, ExprKind::Call { .. }) {
                    self.value(*values)
                } else {
                    self.with_flag(*values)
                };
                for var in defines {
                    self.create(*var);
                    self.write_variable(*var, next);
                    next += self.cells(tree[*var].ty);
                }
            }
            Stmt::Update { op, target, value } => self.update(*op, *target, *value),
            Stmt::Eval(effect) => _ = self.value(*effect),
            Stmt::Block(body) => self.statements(body),
            Stmt::Breakable { label, inlined, body } => self.labelled(*label, *inlined, body),
            Stmt::If { condition, then, otherwise } => self.if_statement(*condition, then, otherwise),
            Stmt::For(each) => self.looping(each.label, |own| own.for_loop(each)),
            Stmt::Range(range) => self.looping(range.label, |own| own.range_loop(range)),
            Stmt::Switch(switch) => self.breakable(switch.label, |own| own.switch(switch)),
            Stmt::TypeSwitch(switch) => self.breakable(switch.label, |own| own.type_switch(switch)),
            Stmt::Labeled => {}
            Stmt::Break(label) => self.leave(*label),
            Stmt::Continue(label) => {
                let jump = self.emit(Instr::Jump(0));
                self.exits(*label).continues.push(jump);
            }
            Stmt::Return(values) => self.return_statement(values),
            Stmt::Defer { call, frame } => self.defer(*call, *frame),
            Stmt::CheckNil { interface } => {
                let value = self.value(*interface);
                self.check_interface(value, *interface);
            }
            Stmt::MoveToHeap { slice, keeps_capacity, append } => self.move_to_heap(*slice, *keeps_capacity, *append),
            Stmt::Mark(mark) => self.mark(mark),
        }
    }

    fn labelled(&mut self, label: Label, inlined: Option<InlinedCall>, body: &[StmtId]) {
        let Some(InlinedCall { callee, span }) = inlined else {
            return self.breakable(label, |own| own.statements(body));
        };
        self.blame(span);
        self.unit.calls.push(callee);
        self.breakable(label, |own| own.statements(body));
        self.mark_return();
        self.unit.calls.pop();
    }

    pub(super) fn assign(&mut self, target: ExprId, value: ExprId, defines: &[VarId]) {
        let (tree, ty) = (self.tree, self.tree[value].ty);
        if let Some(slot) = self.in_frame(target) {
            return self.value_into(value, slot);
        }
        // An array goes straight from place to place, so that the memory view can tell where it came from.
        let is_in_memory = |own: &mut Self, id| tree.is_addressable(&tree[id], own.types) && own.in_frame(id).is_none();
        if self.types.shape(ty).is_array() && is_in_memory(self, target) && is_in_memory(self, value) {
            let from = self.address(value);
            defines.iter().for_each(|var| self.create(*var));
            let to = self.address(target);
            self.other(0, Other::CopyValue { to, from, cells: self.cells(ty) });
            return;
        }
        if matches!(tree[target].kind, ExprKind::MapIndex { .. })
            && self.target.has(OldOrder::MakesEntryBeforeValue)
            && tree[value].var().is_none()
        {
            let as_it_is = self.value(target);
            self.store(target, as_it_is);
        }
        if matches!(tree[value].kind, ExprKind::Append { slice, .. } if matches!(tree[slice].kind, ExprKind::MapIndex { .. }))
        {
            self.admit_key(target);
        }
        let value = self.value(value);
        defines.iter().for_each(|var| self.create(*var));
        self.store(target, value);
    }

    /// `m[k]++` looks its key up once, to write. With a key that can't be hashed, a read would panic in another way.
    fn admit_key(&mut self, target: ExprId) {
        if let ExprKind::MapIndex { map, key } = self.tree[target].kind
            && matches!(self.types.shape(self.tree[key].ty), Shape::Interface(_) | Shape::Struct(_) | Shape::Array(..))
            && self.types.layout(self.tree[key].ty).pointers
        {
            let (ty, map, key) = (self.tree[map].ty, self.value(map), self.value(key));
            self.blame(self.tree[target].span);
            self.other(0, self.on_map(MapOp::CheckWritable(key), ty, map));
        }
    }

    fn update(&mut self, op: BinaryOp, target: ExprId, value: ExprId) {
        let (ty, in_frame) = (self.tree[target].ty, self.in_frame(target));
        let place = (!matches!(self.tree[target].kind, ExprKind::MapIndex { .. })).then(|| self.place(target));
        if !matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            self.admit_key(target);
        }
        let old = match place {
            Some(place) => self.read(place, ty, None),
            None => self.value(target),
        };
        if place.is_none() && self.target.has(OldOrder::MakesEntryBeforeValue) {
            self.store(target, old);
        }
        let operand = self.value(value);
        self.blame(self.tree.span_from(target, value));
        self.check_shift(op, value, operand);
        let new = self.operate(op, ty, old, operand, in_frame);
        match place {
            Some(place) => self.write(place, new, ty),
            None => self.store(target, new),
        }
    }

    fn return_statement(&mut self, values: &[ExprId]) {
        let results = self.unit.results.clone();
        match (values, results.first().map(|result| self.unit.homes[result])) {
            ([only], Some(Home::Frame(slot))) => self.value_into(*only, slot),
            _ => {
                let mut next = self.row(values);
                for (result, value) in results.iter().zip(values) {
                    self.write_variable(*result, next);
                    next += self.cells(self.tree[*value].ty);
                }
            }
        }
        if self.unit.defers || results.iter().any(|result| matches!(self.unit.homes[result], Home::Boxed(_))) {
            let jump = self.emit(Instr::Jump(0));
            self.unit.returns.push(jump);
        } else {
            self.mark_return();
            self.emit(Instr::Return);
        }
    }

    fn defer(&mut self, call: ExprId, frame: Option<ExprId>) {
        let function = match self.tree[call].kind {
            ExprKind::Call { callee: Callee::Value(function), .. } => self.value(function),
            ExprKind::Call { callee: Callee::Static(named), .. } => {
                let code = self.code_of(named.func);
                self.compute(
                    Type::UINTPTR,
                    Other::Closure { code, bound: false, from: 0, cells: 0, residence: Residence::Static },
                )
            }
            _ => unreachable!("any other call is wrapped in a literal"),
        };
        let frame = frame.map(|frame| self.value(frame));
        self.other(0, Other::Defer { function, frame });
    }
}
