//! `for` loops, and `range` loops over everything but functions, which `simplify` has turned into calls.

use super::{Lowerer, UNPATCHED, old_compilers};
use crate::go::code::{Instr, MapOp, MapOrder, Other, Pc, Slot};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Callee, ExprId, ExprKind, For, FuncId, IterationOrder, Label, Node, Range, Stmt, StmtId};
use crate::go::types::{Shape, Type};
use crate::trace::Residence;

/// The function to which a loop of the library, such as that of `maps.Keys`, passes each entry of a map.
enum Yield {
    /// The loop calls this function value.
    Called(ExprId),
    /// The call of this function has been inlined into the loop.
    Inlined(FuncId),
}

impl Lowerer<'_> {
    /// Runs `lower` to emit the loop with this label.
    pub(super) fn looping(&mut self, label: Label, lower: impl FnOnce(&mut Self)) {
        self.current.liveness.start_loop(self.here());
        self.breakable(label, lower);
        self.current.liveness.end_loop(self.here());
    }

    /// Emits a `break` that is taken if `condition` is false.
    fn break_unless(&mut self, label: Label, condition: Slot) {
        let jump = self.emit(Instr::JumpIf(condition, false, UNPATCHED));
        self.exits(label).breaks.push(jump);
    }

    /// Emits a loop's body, and points each `continue` at its end.
    fn iteration(&mut self, label: Label, body: &[StmtId]) {
        self.statements(body);
        let continues = std::mem::take(&mut self.exits(label).continues);
        self.patch_all_to_here(continues);
    }

    /// Emits a loop from one `iteration` and a `test`, which returns the jumps that are taken to go on. The test is
    /// placed after the body, so that each iteration takes only one jump.
    fn repeat(&mut self, iteration: impl FnOnce(&mut Self), test: impl FnOnce(&mut Self) -> Vec<usize>) {
        let to_first_test = self.emit(Instr::Jump(UNPATCHED));
        let start = self.here();
        iteration(self);
        self.patch_to_here(to_first_test);
        for jump in test(self) {
            self.patch(jump, start);
        }
    }

    pub(super) fn for_loop(&mut self, each: &For) {
        let iteration = |this: &mut Self| {
            this.iteration(each.label, &each.body);
            this.statements(&each.post);
        };
        self.repeat(iteration, |this| match each.condition {
            Some(condition) => this.jump_if(condition, true),
            None => vec![this.emit(Instr::Jump(UNPATCHED))],
        });
    }

    pub(super) fn range_loop(&mut self, range: &Range) {
        for var in &range.defines {
            self.declare(*var);
        }
        let ty = self.tree[range.over].ty;
        if self.types.shape(ty).is_channel() {
            return self.receiving_loop(range);
        }
        let Shape::Map(key, value) = *self.types.shape(ty) else { return self.counting_loop(range) };
        let map = self.saved(range.over);
        let (order, has_key) = (self.map_order(range), range.key.is_some_and(|key| !self.tree[key].is_blank()));
        self.set_span(self.tree[range.over].span);
        self.count_map_range(range, map);
        let iterator = self.compute(Type::UINTPTR, self.on_map(MapOp::Iterate(order, has_key), ty, map));
        // `MapOp::Next` writes whether there is another entry, then its key, then its value.
        let (entry, start) = (self.reserve_cells(1 + self.cells(key) + self.cells(value)), self.here());
        self.emit_other(entry, self.on_map(MapOp::Next(iterator), ty, map));
        self.break_unless(range.label, entry);
        self.range_iteration(range, [entry + 1, entry + 1 + self.cells(key)]);
        self.emit(Instr::Jump(start as Pc));
    }

    /// Tells the evaluator whether the order of the entries can change the result of this range over a map.
    fn map_order(&mut self, range: &Range) -> MapOrder {
        match range.iteration_order {
            IterationOrder::MayMatter => return MapOrder::Known(None),
            IterationOrder::Commutes(effects) => return MapOrder::Known(Some(effects)),
            IterationOrder::UpToCallee => {}
        }
        let tree = self.tree;
        match self.yield_function(range) {
            Some(Yield::Called(function))
                if tree[function].var().is_some_and(|var| self.current.homes.contains_key(&var)) =>
            {
                MapOrder::OfFunction(self.value(function))
            }
            Some(Yield::Inlined(callee)) => MapOrder::Known(tree[callee].effects),
            Some(Yield::Called(_)) | None => MapOrder::Known(None),
        }
    }

    /// Finds the function to which a loop of the library passes each entry. It is the first that the body calls.
    fn yield_function(&self, range: &Range) -> Option<Yield> {
        let (tree, mut first) = (self.tree, None);
        for stmt in &range.body {
            tree.walk(*stmt, &mut |node| match node {
                Node::Expr(id) => {
                    if let ExprKind::Call { callee: Callee::Value(function), .. } = tree[id].kind {
                        first.get_or_insert(Yield::Called(function));
                    }
                }
                Node::Stmt(id) => {
                    if let Stmt::Breakable { inlined: Some(call), .. } = tree[id] {
                        first.get_or_insert(Yield::Inlined(call.callee));
                    }
                }
            });
        }
        first
    }

    /// Lowers a range over a channel.
    fn receiving_loop(&mut self, range: &Range) {
        let (over, channel, start) = (&self.tree[range.over], self.saved(range.over), self.here());
        self.set_span(over.span);
        let received = self.receive(over.ty, channel);
        self.break_unless(range.label, received + self.element_type(over.ty).cells);
        self.range_iteration(range, [received, 0]);
        self.emit(Instr::Jump(start as Pc));
    }

    /// Lowers a range over an integer, a string, a slice, an array or a pointer to an array.
    fn counting_loop(&mut self, range: &Range) {
        let over = &self.tree[range.over];
        let wants_value = range.value.is_some_and(|value| !self.tree[value].is_blank());
        let shape = self.types.shape(over.ty);
        let array = if shape.is_pointer() { self.types.element(over.ty) } else { over.ty };
        // `base` is the slot with the address of the elements, and `len` is the slot with the counter's limit.
        let (base, len) = match self.types.length(array) {
            Some(len) if !wants_value => {
                if !old_compilers::skips_ranged_array(self.target) {
                    for part in self.tree.evaluated_for_length(range.over, self.types, self.target) {
                        self.with_scratch_slots(|this| this.value(part));
                    }
                }
                (0, self.constant(len))
            }
            Some(len) => {
                let value = self.saved(range.over);
                self.set_span(over.span);
                let base = if shape.is_array() {
                    self.boxed(value, over.ty, Residence::Unknown)
                } else if len > 0 {
                    self.offset(value, 0)
                } else {
                    value
                };
                (base, self.constant(len))
            }
            None => {
                let base = self.reserve(over.ty);
                let value = self.with_scratch_slots(|this| this.loop_limit(range.over));
                self.copy(base, value, over.ty);
                // An integer is its own limit. The length of a slice or string is its second cell.
                (base, base + u32::from(!shape.is_integer()))
            }
        };
        let counter_type = if shape.is_integer() { over.ty } else { Type::INT };
        let counter = match self.key_as_counter(range).filter(|_| !shape.is_string()) {
            Some(key) => key,
            None => self.writable_constant(0),
        };
        let one = self.constant(1);
        let iteration = |this: &mut Self| {
            this.set_span(over.span);
            if shape.is_string() {
                let decoded = this.reserve_cells(2);
                this.emit_other(decoded, Other::Decode(base, counter));
                this.range_iteration(range, [counter, decoded]);
                return this.copy(counter, decoded + 1, counter_type);
            }
            // If the loop declares its variables, the element is loaded straight into the second of them. With `=` that
            // would be too early, since the first target may read the variable: `for a[v], v = range s`.
            let element = this.types.element(array);
            let home =
                range.value.filter(|_| wants_value && !range.defines.is_empty()).and_then(|value| this.in_frame(value));
            let value = if wants_value {
                this.read(this.element(base, len, counter, false, element), element, home)
            } else {
                0
            };
            this.range_iteration(range, [counter, value]);
            this.operate(BinaryOp::Add, counter_type, counter, one, Some(counter));
        };
        let outer = self.current.ranged.len();
        if shape.is_slice() && wants_value {
            self.current.ranged.push((base, over.ty));
        }
        if !self.is_benchmark_length(range.over) && self.plan.relevance.matters(range.over) {
            self.observe_comparison(counter_type, counter, len);
        }
        self.repeat(iteration, |this| {
            if this.is_benchmark_length(range.over) {
                this.iteration_boundary(range.over);
            }
            vec![this.jump_on(BinaryOp::Lt, counter_type, counter, len, true)]
        });
        self.current.ranged.truncate(outer);
    }

    /// The slot of the loop's key, if that can serve as the counter itself: the loop has declared it, which has set it to
    /// 0, and the body does not assign to it. A view that draws frames would see the key go past its last value.
    fn key_as_counter(&mut self, range: &Range) -> Option<Slot> {
        let (tree, key) = (self.tree, range.key?);
        let var = tree[key].var().filter(|var| range.defines.contains(var) && !self.draws_frames)?;
        let mut is_assigned = false;
        for stmt in &range.body {
            tree.walk(*stmt, &mut |node| {
                is_assigned |=
                    matches!(node, Node::Stmt(id) if tree[id].targets().any(|to| tree[to].var() == Some(var)))
            });
        }
        if is_assigned { None } else { self.in_frame(key) }
    }

    /// Assigns `values`, which are the key and the value, to the loop's targets, and then emits the body.
    fn range_iteration(&mut self, range: &Range, values: [Slot; 2]) {
        let targets = [range.key, range.value].map(|target| match &self.tree[target?].kind {
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                Some(*value)
            }
            _ => target,
        });
        for target in targets.iter().flatten() {
            self.save_all_operands(*target);
        }
        for (target, value) in targets.into_iter().zip(values) {
            if let Some(target) = target {
                self.store(target, value);
            }
        }
        self.current.saved_operands.clear();
        self.iteration(range.label, &range.body);
    }
}
