//! Statements other than branches and loops.

use super::{GotoTarget, Lowerer, UNPATCHED, old_compilers};
use crate::go::code::{Home, Instr, MapOp, Other};
use crate::go::middle_end::Backing;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Callee, Class, ExprId, ExprKind, InlinedCall, Label, Stmt, StmtId, VarId};
use crate::go::types::{Shape, Type};
use crate::trace::Residence;

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, body: &[StmtId]) {
        let (outer_targets, mut loops) = (self.current.goto_targets.len(), 0);
        for stmt in body {
            if let Stmt::GotoTarget(label) = self.tree[*stmt] {
                self.current.goto_targets.push(GotoTarget { label, position: UNPATCHED as usize, jumps: Vec::new() });
            }
        }
        for (at, stmt) in body.iter().enumerate() {
            if self.tree.starts_goto_loop(&body[at..]) {
                self.current.liveness.start_loop(self.here());
                loops += 1;
            }
            self.set_literal_flag(*stmt, true);
            self.with_scratch_slots(|this| this.stmt(*stmt));
            self.set_literal_flag(*stmt, false);
        }
        for _ in 0..loops {
            self.current.liveness.end_loop(self.here());
        }
        for GotoTarget { position, jumps, .. } in self.current.goto_targets.split_off(outer_targets) {
            for jump in jumps {
                self.patch(jump, position);
            }
        }
    }

    fn goto_target(&mut self, label: Label) -> &mut GotoTarget {
        self.current.goto_targets.iter_mut().rfind(|target| target.label == label).expect("a label is in reach")
    }

    fn stmt(&mut self, id: StmtId) {
        let tree = self.tree;
        match &tree[id] {
            Stmt::Declare(var) => self.declare(*var),
            Stmt::Assign { targets, values, defines, .. } => match (&targets[..], &values[..], &defines[..]) {
                ([target], [value], [var]) => self.defining(*var, |this| this.assign(*target, *value, defines)),
                ([target], [value], _) => self.assign(*target, *value, defines),
                _ => self.assign_in_parallel(targets, values, defines),
            },
            Stmt::Unpack { defines, values } => {
                let mut next = if matches!(tree[*values].kind, ExprKind::Call { .. }) {
                    self.value(*values)
                } else {
                    self.comma_ok(*values)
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
            Stmt::For(each) => self.looping(each.label, |this| this.for_loop(each)),
            Stmt::Range(range) => self.looping(range.label, |this| this.range_loop(range)),
            Stmt::Switch(switch) => self.breakable(switch.label, |this| this.switch(switch)),
            Stmt::TypeSwitch(switch) => self.breakable(switch.label, |this| this.type_switch(switch)),
            Stmt::Labeled => {}
            Stmt::GotoTarget(label) => self.goto_target(*label).position = self.here(),
            Stmt::Goto(label) => {
                let jump = self.emit(Instr::Jump(UNPATCHED));
                self.goto_target(*label).jumps.push(jump);
            }
            Stmt::Break(label) => self.emit_break(*label),
            Stmt::Continue(label) => {
                let jump = self.emit(Instr::Jump(UNPATCHED));
                self.exits(*label).continues.push(jump);
            }
            Stmt::Return(values) => self.return_statement(id, values),
            Stmt::Defer { call, frame } => self.defer(*call, *frame),
            Stmt::CheckNil { interface } => {
                let value = self.value(*interface);
                self.check_interface(value, *interface);
            }
            Stmt::MoveToHeap { slice, keeps_capacity, append } => self.move_to_heap(*slice, *keeps_capacity, *append),
            Stmt::Allocate(var) => self.count_variable(*var),
            Stmt::Mark(mark) => self.mark(mark),
        }
    }

    /// Lowers a block that `break` can leave, which may be the body of an inlined call.
    fn labelled(&mut self, label: Label, inlined: Option<InlinedCall>, body: &[StmtId]) {
        let Some(InlinedCall { callee, span }) = inlined else {
            return self.breakable(label, |this| this.statements(body));
        };
        self.set_span(span);
        self.current.calls.push(callee);
        self.breakable(label, |this| this.statements(body));
        self.mark_return();
        self.current.calls.pop();
    }

    /// Lowers `target = value`, and creates the variables in `defines` once the value is known.
    pub(super) fn assign(&mut self, target: ExprId, value: ExprId, defines: &[VarId]) {
        let (tree, ty) = (self.tree, self.tree[value].ty);
        if let Some(slot) = self.in_frame(target) {
            // A literal is built straight in its variable if it does not read that variable. A function's result is
            // never built that way, because after a recovered panic the caller would see it half written.
            let is_unread =
                |var: VarId| tree[var].class != Class::Result && !tree.any(value, &|part| part.var() == Some(var));
            return match tree[value].kind {
                ExprKind::Composite { .. } if tree[target].var().is_some_and(is_unread) => {
                    self.value_into_unread(value, slot)
                }
                _ => self.value_into(value, slot),
            };
        }
        // An array is copied straight from one address to the other, and not through the frame, so that the memory view
        // can tell where it came from.
        let is_in_memory =
            |this: &mut Self, id| tree.is_addressable(&tree[id], this.types) && this.in_frame(id).is_none();
        if self.types.shape(ty).is_array() && is_in_memory(self, target) && is_in_memory(self, value) {
            let from = self.address(value);
            for var in defines {
                self.create(*var);
            }
            let to = self.address(target);
            self.emit_effect(Other::CopyValue { to, from, cells: self.cells(ty) });
            return;
        }
        self.old_add_entry_before_value(target, value);
        // `m[k] = append(m[k], v)` looks up its key only once, as `m[k]++` does.
        if let ExprKind::Append { slice, .. } = tree[value].kind
            && matches!(tree[slice].kind, ExprKind::MapIndex { .. })
        {
            self.save_entry_operands(target);
            self.check_key_for_write(target);
        }
        let value = self.value(value);
        for var in defines {
            self.create(*var);
        }
        self.store(target, value);
        self.forget_entry_operands(target);
    }

    /// If `target` is `m[k]`, evaluates `m` and `k` once for all the look-ups of the statement, since `k` may allocate.
    fn save_entry_operands(&mut self, target: ExprId) {
        if let ExprKind::MapIndex { map, key } = self.tree[target].kind {
            let saved = [map, key].map(|operand| (operand, self.value(operand)));
            self.current.saved_operands.extend(saved);
        }
    }

    fn forget_entry_operands(&mut self, target: ExprId) {
        if let ExprKind::MapIndex { .. } = self.tree[target].kind {
            self.current.saved_operands.clear();
        }
    }

    /// If `target` is `m[k]` and the key may hold a value that can't be hashed, emits a check that panics as a write to
    /// `m[k]` would. Go compiles `m[k]++` to a single look-up for writing. The evaluator reads the entry first, and
    /// that read would panic with another message.
    fn check_key_for_write(&mut self, target: ExprId) {
        if let ExprKind::MapIndex { map, key } = self.tree[target].kind
            && matches!(self.types.shape(self.tree[key].ty), Shape::Interface(_) | Shape::Struct(_) | Shape::Array(..))
            && self.types.layout(self.tree[key].ty).pointers
        {
            let (ty, map, key) = (self.tree[map].ty, self.value(map), self.value(key));
            self.set_span(self.tree[target].span);
            self.emit_effect(self.on_map(MapOp::CheckWritable(key), ty, map));
        }
    }

    /// Lowers `target op= value`.
    fn update(&mut self, op: BinaryOp, target: ExprId, value: ExprId) {
        let (ty, in_frame) = (self.tree[target].ty, self.in_frame(target));
        // An entry of a map has no address, so it is looked up once to read and once to write.
        let storage = (!matches!(self.tree[target].kind, ExprKind::MapIndex { .. })).then(|| self.storage_of(target));
        self.save_entry_operands(target);
        // For `/=` and `%=`, which may panic, Go too reads the entry before it writes.
        if !matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            self.check_key_for_write(target);
        }
        let old = match storage {
            Some(storage) => self.read(storage, ty, None),
            None => self.value(target),
        };
        if storage.is_none() && old_compilers::adds_entry_before_value(self.target) {
            self.store(target, old);
        }
        let new = if self.types.shape(ty).is_string() {
            // The compiler spells `s += t` out after escape analysis, so the result never gets a stack buffer.
            let operands = [vec![old], self.concatenated_operands(value)].concat();
            self.set_span(self.tree.span_from(target, value));
            let to = self.result_slots(in_frame, ty);
            self.emit_other(to, Other::Concatenate(operands, Backing::Heap))
        } else {
            let operand = self.value(value);
            self.set_span(self.tree.span_from(target, value));
            self.check_shift(op, value, operand);
            self.observe_operator(target, op, ty, value, [old, operand]);
            self.operate(op, ty, old, operand, in_frame)
        };
        match storage {
            Some(storage) => self.write(storage, new, ty),
            None => self.store(target, new),
        }
        self.forget_entry_operands(target);
    }

    fn return_statement(&mut self, id: StmtId, values: &[ExprId]) {
        let results = self.current.results.clone();
        match (values, results.first().map(|result| self.current.homes[result])) {
            ([only], Some(Home::Frame(slot))) => self.value_into(*only, slot),
            _ => {
                let mut next = self.consecutive_values(values);
                for (result, value) in results.iter().zip(values) {
                    self.write_variable(*result, next);
                    next += self.cells(self.tree[*value].ty);
                }
            }
        }
        self.set_literal_flag(id, false);
        // The epilogue is needed only to run deferred calls, or to copy results back into the frame.
        if self.current.defers || results.iter().any(|result| matches!(self.current.homes[result], Home::Boxed(_))) {
            let jump = self.emit(Instr::Jump(UNPATCHED));
            self.current.returns.push(jump);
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
            _ => unreachable!("any other call is wrapped in a function literal"),
        };
        let frame = frame.map(|frame| self.value(frame));
        let is_repeated = frame.is_some() || self.current.liveness.is_in_loop();
        self.set_span(self.tree[call].span);
        self.emit_effect(Other::Defer { function, frame, is_repeated });
    }
}
