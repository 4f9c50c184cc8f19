//! Where statements make values flow.

use smallvec::SmallVec;

use super::Flows;
use super::graph::{HEAP, MUTATOR, NOWHERE, Role, Sink};
use crate::go::tree::{
    Builtin, Callee, Class, Conversion, ExprId, ExprKind, Range, Stmt, StmtId, Tree, TypeSwitch, VarId,
};
use crate::runtime::{EscapeFeature, FrontEndFeature, OldOrder};
use crate::trace::Why;

type Sinks = SmallVec<[Sink; 4]>;

impl Flows<'_> {
    pub(super) fn statements(&mut self, body: &[StmtId]) {
        body.iter().for_each(|stmt| self.stmt(*stmt));
    }

    pub(super) fn stmt(&mut self, id: StmtId) {
        let tree = self.tree;
        tree[id].defines().for_each(|var| self.declare(var));
        match &tree[id] {
            Stmt::Declare(_) | Stmt::Labeled | Stmt::Break(_) | Stmt::Continue(_) | Stmt::Mark(_) => {}
            Stmt::Assign { targets, values, defines, .. } => self.assign(targets, values, defines),
            Stmt::Update { target, value, .. } => self.assign(&[*target], &[*value], &[]),
            Stmt::Unpack { defines, values } => {
                let sinks: Sinks = defines.iter().map(|var| self.location(*var).sink()).collect();
                self.call(&sinks, *values);
            }
            Stmt::Eval(effect) => self.call(&[], *effect),
            Stmt::Block(body) | Stmt::Breakable { body, .. } => self.statements(body),
            Stmt::If { condition, then, otherwise } => {
                self.discard(*condition);
                self.statements(then);
                self.statements(otherwise);
            }
            Stmt::For(each) => {
                self.statements(&each.init);
                self.loop_depth += 1;
                each.condition.into_iter().for_each(|condition| self.discard(condition));
                self.statements(&each.post);
                self.statements(&each.body);
                self.loop_depth -= 1;
            }
            Stmt::Range(range) => self.range(range),
            Stmt::Switch(switch) => {
                switch.subject.into_iter().for_each(|subject| self.discard(subject));
                for clause in &switch.clauses {
                    clause.cases.iter().for_each(|case| self.discard(*case));
                    self.statements(&clause.body);
                }
            }
            Stmt::TypeSwitch(switch) => self.type_switch(switch),
            Stmt::Return(values) => {
                let results: Sinks = tree[self.function].results.iter().map(|var| self.location(*var).sink()).collect();
                let name = &tree[self.function].name;
                for (result, value) in results.iter().zip(values) {
                    let result = self.by(*result, tree[*value].span, || Why::Returned(name.clone()));
                    self.expr(result, *value);
                }
                results.iter().for_each(|result| self.graph[result.to].reassigned = true);
            }
            // A loop can defer any number of calls, so their records are on the heap.
            Stmt::Defer { call, frame } => {
                if let ExprKind::Call { callee: Callee::Value(function), .. } = tree[*call].kind {
                    // The literal that the compiler wraps around a call with arguments has the call's place.
                    let span =
                        tree.func_literal_at(function.into()).map_or(tree[function].span, |literal| tree[literal].span);
                    let record = if self.loop_depth == 1 && frame.is_none() {
                        NOWHERE
                    } else {
                        self.by(HEAP, span, || Why::DeferredInLoop)
                    };
                    self.called(record, function);
                }
            }
            Stmt::CheckNil { interface } => self.discard(*interface),
            Stmt::MoveToHeap { .. } => unreachable!("slices are moved once it is known what escapes"),
        }
    }

    fn assign(&mut self, targets: &[ExprId], values: &[ExprId], defines: &[VarId]) {
        let (tree, dead) = (self.tree, self.code.dead);
        let pairs = || targets.iter().zip(values).filter(|(_, value)| !dead.contains(value));
        let mut sinks: Sinks = pairs().map(|(target, _)| self.target(*target)).collect();
        if self.binding.is_some_and(|call| tree[call.callee].is_method) && !sinks.is_empty() {
            sinks[0] = self.saved_first(sinks[0], values[0]);
        }
        if let Some(call) = self.binding
            && tree[call.callee].is_written()
            && !self.build.has(FrontEndFeature::NamesBlankParameters)
        {
            let blanks = sinks.iter_mut().zip(&tree[call.callee].params).filter(|(_, var)| tree[**var].is_blank());
            blanks.for_each(|(sink, _)| *sink = NOWHERE);
        }
        if let Some(call) = self.binding.take().filter(|call| tree[call.callee].routine().is_none()) {
            sinks
                .iter_mut()
                .for_each(|sink| *sink = self.by(*sink, call.span, || Why::Passed(tree[call.callee].name.clone())));
        }
        for ((target, value), sink) in pairs().zip(&sinks) {
            if tree.header_behind(*target, self.types).is_some() {
                self.address_in(HEAP, *value);
                continue;
            }
            let is_ignored =
                is_self_assignment(tree, *target, *value) && self.trusts(EscapeFeature::GraphEscapeAnalysis, *value);
            self.expr(if is_ignored { NOWHERE } else { *sink }, *value);
        }
        // The change counts after the values, one of which may be a literal that captures the target.
        for ((target, _), sink) in pairs().zip(sinks) {
            self.graph[sink.to].reassigned |= tree[*target].var().is_none_or(|var| !defines.contains(&var));
        }
    }

    /// Where a value goes that is assigned to `id`.
    fn target(&mut self, id: ExprId) -> Sink {
        let tree = self.tree;
        let span = tree[id].span;
        let why = match tree[id].kind {
            ExprKind::Blank => return NOWHERE,
            ExprKind::Var(var) if self.may_be_behind_pointer(var) => {
                let (own, heap) = (self.location(var), self.by(HEAP, span, || Why::Stored));
                self.graph[own].reassigned = true;
                return self.all_of(&[own.sink(), heap]);
            }
            ExprKind::Var(var) => match (tree[var].name.clone(), tree[var].class) {
                (Some(name), Class::Global) => Why::Global(name),
                (None, Class::Global) => Why::Stored,
                (Some(name), _) => return self.by(self.location(var).sink(), span, || Why::Assigned(name)),
                (None, _) => return self.location(var).sink(),
            },
            ExprKind::Field { base, .. } => return self.target(base),
            ExprKind::Index { base, index } => {
                self.discard(index);
                if self.types.shape(tree[base].ty).is_array() {
                    return self.target(base);
                }
                self.expr(MUTATOR, base);
                Why::Stored
            }
            ExprKind::Deref { pointer } | ExprKind::PointerField { pointer, .. } => {
                self.expr(MUTATOR, pointer);
                Why::Stored
            }
            ExprKind::MapIndex { map, key } => {
                self.discard(map);
                let keys = self.by(HEAP, span, || Why::InMap);
                self.expr(keys, key);
                Why::InMap
            }
            _ => unreachable!("nothing else can be assigned to"),
        };
        self.by(HEAP, span, || why)
    }

    /// An older compiler that inlines a literal assigns to the variables around it through pointers.
    fn may_be_behind_pointer(&self, var: VarId) -> bool {
        self.build.has(OldOrder::InlinesCapturesAsPointers)
            && self.code.perhaps_inlined.contains(&self.function)
            && self.tree[self.function].captures.contains(&var)
    }

    fn range(&mut self, range: &Range) {
        // The oldest compilers take what is ranged over for a part of the loop.
        self.loop_depth += u32::from(self.is_coarse);
        let over = self.place(Role::Plain);
        self.expr(over.sink(), range.over);
        self.loop_depth += u32::from(!self.is_coarse);
        let [key, value] = [range.key, range.value].map(|target| target.map_or(NOWHERE, |target| self.target(target)));
        self.graph.flow(value.shifted(i32::from(!self.types.shape(self.tree[range.over].ty).is_array())), over);
        [key, value].into_iter().for_each(|sink| self.graph[sink.to].reassigned = true);
        self.statements(&range.body);
        self.loop_depth -= 1;
    }

    fn type_switch(&mut self, switch: &TypeSwitch) {
        let variables = switch.clauses.iter().filter_map(|clause| clause.variable);
        let holding = variables.filter(|var| self.carries(self.tree[*var].ty));
        let sinks: Sinks = holding.map(|var| self.unboxed(self.location(var).sink(), self.tree[var].ty)).collect();
        let sink = self.all_of(&sinks);
        self.expr(sink, switch.subject);
        switch.clauses.iter().for_each(|clause| self.statements(&clause.body));
    }
}

/// Whether the assignment puts no pointer into an object that it did not hold already.
///
/// ```go
/// q.items = q.items[1:]
/// s[i] = s[j]
/// ```
fn is_self_assignment(tree: &Tree, target: ExprId, value: ExprId) -> bool {
    use ExprKind::{Deref, Field, Index, PointerField, Slice};
    let followed = |id: ExprId| match tree[id].kind {
        Deref { pointer } | PointerField { pointer, .. } => tree[pointer].var(),
        _ => None,
    };
    match (&tree[target].kind, &tree[value].kind) {
        (_, Slice { base, .. }) => followed(target).is_some() && followed(target) == followed(*base),
        (Field { base: a, .. }, Field { base: b, .. })
        | (PointerField { pointer: a, .. }, PointerField { pointer: b, .. }) => tree.is_same(*a, *b),
        (Index { base: a, index: i }, Index { base: b, index: j }) => {
            only_reads(tree, *i) && only_reads(tree, *j) && tree.is_same(*a, *b)
        }
        _ => false,
    }
}

fn only_reads(tree: &Tree, index: ExprId) -> bool {
    !tree.any(index, &|part| match part.kind {
        ExprKind::Var(_)
        | ExprKind::Const(_)
        | ExprKind::Zero
        | ExprKind::Index { .. }
        | ExprKind::Unary { .. }
        | ExprKind::Field { .. }
        | ExprKind::PointerField { .. }
        | ExprKind::Deref { .. }
        | ExprKind::Builtin { builtin: Builtin::Len | Builtin::Cap, .. }
        | ExprKind::Convert { how: Conversion::Identity | Conversion::Retype | Conversion::Number, .. } => false,
        ExprKind::Binary { op, .. } => op.is_comparison(),
        _ => true,
    })
}
