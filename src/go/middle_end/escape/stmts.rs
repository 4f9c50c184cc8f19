//! Builds the edges for statements (`escape/stmt.go` and `escape/assign.go`).

use smallvec::SmallVec;

use super::graph::{DISCARD, HEAP, Hole, MUTATOR, Role};
use super::{Analyser, OUTSIDE_LOOPS};
use crate::go::tree::{
    Builtin, Callee, Class, Conversion, ExprId, ExprKind, InlinedCall, Range, Stmt, StmtId, Tree, TypeSwitch, VarId,
};
use crate::runtime::FrontEndFeature;
use crate::trace::Why;

type Holes = SmallVec<[Hole; 4]>;

impl Analyser<'_> {
    pub(super) fn statements(&mut self, body: &[StmtId]) {
        for (at, stmt) in body.iter().enumerate() {
            // What follows a label that a later `goto` jumps back to counts as being in a loop.
            self.loop_depth += u32::from(self.tree.starts_goto_loop(&body[at..]));
            self.stmt(*stmt);
        }
    }

    /// Walks over a branch or the body of a loop, at whose end any loop that a `goto` makes is over (`block` in
    /// `escape/stmt.go`). The end of a plain block or of an inlined call does not count, so here `x` is in a loop:
    ///
    /// ```go
    /// var p *int
    /// retry()   // inlined, and has a goto that jumps back
    /// x := 1
    /// p = &x    // x is moved to the heap
    /// ```
    fn block(&mut self, body: &[StmtId]) {
        let outer_depth = self.loop_depth;
        self.statements(body);
        self.loop_depth = outer_depth;
    }

    pub(super) fn stmt(&mut self, id: StmtId) {
        let tree = self.tree;
        for var in tree[id].defines() {
            self.declare(var);
        }
        match &tree[id] {
            Stmt::Declare(_)
            | Stmt::Labeled
            | Stmt::GotoTarget(_)
            | Stmt::Goto(_)
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Mark(_) => {}
            Stmt::Assign { targets, values, defines, .. } => self.assign(targets, values, defines),
            Stmt::Update { target, value, .. } => self.assign(&[*target], &[*value], &[]),
            Stmt::Unpack { defines, values } => {
                let holes: Holes = defines.iter().map(|var| self.location(*var).as_hole()).collect();
                self.call(&holes, *values);
            }
            Stmt::Eval(effect) => self.call(&[], *effect),
            Stmt::Block(body) | Stmt::Breakable { body, .. } => self.statements(body),
            Stmt::If { condition, then, otherwise } => {
                self.discard(*condition);
                self.block(then);
                self.block(otherwise);
            }
            Stmt::For(each) => {
                self.statements(&each.init);
                self.loop_depth += 1;
                if let Some(condition) = each.condition {
                    self.discard(condition);
                }
                self.statements(&each.post);
                self.block(&each.body);
                self.loop_depth -= 1;
            }
            Stmt::Range(range) => self.range(range),
            Stmt::Switch(switch) => {
                if let Some(subject) = switch.subject {
                    self.discard(subject);
                }
                for clause in &switch.clauses {
                    for case in &clause.cases {
                        self.discard(*case);
                    }
                    self.block(&clause.body);
                }
            }
            Stmt::TypeSwitch(switch) => self.type_switch(switch),
            Stmt::Return(values) => {
                let results: Holes =
                    tree[self.function].results.iter().map(|var| self.location(*var).as_hole()).collect();
                let name = &tree[self.function].name;
                for (result, value) in results.iter().zip(values) {
                    let result = self.note(*result, tree[*value].span, || Why::Returned(name.clone()));
                    self.expr(result, *value);
                }
                // A `return` assigns to the result variables, which a deferred closure may have captured.
                for result in results {
                    self.graph[result.destination].reassigned = true;
                }
            }
            Stmt::Defer { call, frame } => {
                if let ExprKind::Call { callee: Callee::Value(function), .. } = tree[*call].kind {
                    // A deferred call with arguments is wrapped in a function literal that has the span of the call.
                    let span =
                        tree.func_literal_at(function.into()).map_or(tree[function].span, |wrapper| tree[wrapper].span);
                    // A loop can defer any number of calls, so their closures must be on the heap. A `frame` means that
                    // the statement is in the body of a range over a function, which is a loop too.
                    let hole = if self.loop_depth == OUTSIDE_LOOPS && frame.is_none() {
                        DISCARD
                    } else {
                        self.note(HEAP, span, || Why::DeferredInLoop)
                    };
                    self.callee_expr(hole, function);
                }
            }
            Stmt::CheckNil { interface } => self.discard(*interface),
            Stmt::MoveToHeap { .. } | Stmt::Allocate(_) => {
                unreachable!("these are added once it is known what escapes")
            }
        }
    }

    /// Walks over `targets = values`. `defines` has the variables that the statement declares.
    fn assign(&mut self, targets: &[ExprId], values: &[ExprId], defines: &[VarId]) {
        let (tree, dead) = (self.tree, self.code.dead);
        let pairs = || targets.iter().zip(values).filter(|(_, value)| !dead.contains(value));
        let mut holes: Holes = pairs().map(|(target, _)| self.target_hole(*target)).collect();
        if let Some(call) = self.passing_arguments_to.take() {
            self.adjust_for_inlined_call(call, &mut holes, values);
        }
        for ((target, value), hole) in pairs().zip(&holes) {
            // A `uintptr` that is stored in the `Data` field of a `reflect.SliceHeader` counts as a pointer.
            if tree.header_behind(*target, self.types).is_some() {
                self.uintptr_expr(HEAP, *value);
                continue;
            }
            let is_ignored = is_self_assignment(tree, *target, *value) && !self.old_loses_track(tree[*value].span);
            self.expr(if is_ignored { DISCARD } else { *hole }, *value);
        }
        // The targets are marked as reassigned only after the values have been walked. In `f = func() { f() }`, the
        // first capture of `f` clears the mark, and yet the assignment comes after that capture.
        for ((target, _), hole) in pairs().zip(holes) {
            self.graph[hole.destination].reassigned |= tree[*target].var().is_none_or(|var| !defines.contains(&var));
        }
    }

    /// Adjusts the `holes` of the parameters in the assignment that passes the `arguments` of an inlined `call`.
    fn adjust_for_inlined_call(&mut self, call: InlinedCall, holes: &mut [Hole], arguments: &[ExprId]) {
        let tree = self.tree;
        let callee = &tree[call.callee];
        if callee.is_method && !holes.is_empty() {
            holes[0] = self.old_callee_hole(holes[0], arguments[0]);
        }
        // Before Go 1.22, the argument for a parameter without a name is assigned to `_`.
        if callee.is_written() && !self.build.has(FrontEndFeature::NamesBlankParameters) {
            for (hole, param) in holes.iter_mut().zip(&callee.params) {
                if tree[*param].is_blank() {
                    *hole = DISCARD;
                }
            }
        }
        if callee.routine().is_none() {
            for hole in holes {
                *hole = self.note(*hole, call.span, || Why::Passed(callee.name.clone()));
            }
        }
    }

    /// Walks over the left side `id` of an assignment, and returns the hole for the assigned value (`addr` in
    /// `escape/assign.go`). The analysis does not know where a pointer leads, so `*p = v` and `s[i] = v` count as
    /// storing `v` on the heap.
    fn target_hole(&mut self, id: ExprId) -> Hole {
        let tree = self.tree;
        let span = tree[id].span;
        let why = match tree[id].kind {
            ExprKind::Blank => return DISCARD,
            ExprKind::Var(var) if self.old_may_assign_through_pointer(var) => {
                let (own, heap) = (self.location(var), self.note(HEAP, span, || Why::Stored));
                self.graph[own].reassigned = true;
                return self.tee(&[own.as_hole(), heap]);
            }
            ExprKind::Var(var) => match (tree[var].name.clone(), tree[var].class) {
                (Some(name), Class::Global) => Why::Global(name),
                (None, Class::Global) => Why::Stored,
                (Some(name), _) => return self.note(self.location(var).as_hole(), span, || Why::Assigned(name)),
                (None, _) => return self.location(var).as_hole(),
            },
            ExprKind::Field { base, .. } => return self.target_hole(base),
            ExprKind::Index { base, index } => {
                self.discard(index);
                if self.types.shape(tree[base].ty).is_array() {
                    return self.target_hole(base);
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
                let keys = self.note(HEAP, span, || Why::InMap);
                self.expr(keys, key);
                Why::InMap
            }
            _ => unreachable!("nothing else can be assigned to"),
        };
        self.note(HEAP, span, || why)
    }

    fn range(&mut self, range: &Range) {
        self.loop_depth += self.old_depth_of_range_operand();
        // The operand is evaluated once, into a temporary.
        let over = self.new_location(Role::Plain);
        self.expr(over.as_hole(), range.over);
        self.loop_depth += 1 - self.old_depth_of_range_operand();
        let [key, value] = [range.key, range.value].map(|target| target.map_or(DISCARD, |id| self.target_hole(id)));
        // An array holds its elements itself. Any other operand points to them.
        let is_array = self.types.shape(self.tree[range.over].ty).is_array();
        self.graph.flow(value.shift(if is_array { 0 } else { 1 }), over);
        self.graph[key.destination].reassigned = true;
        self.graph[value.destination].reassigned = true;
        self.block(&range.body);
        self.loop_depth -= 1;
    }

    /// Walks over `switch v := x.(type)`. Each clause has a `v` of its own, and `x` flows into all of them.
    fn type_switch(&mut self, switch: &TypeSwitch) {
        let variables = switch.clauses.iter().filter_map(|clause| clause.variable);
        let followed = variables.filter(|var| self.follows(self.tree[*var].ty));
        let holes: Holes =
            followed.map(|var| self.interface_hole(self.location(var).as_hole(), self.tree[var].ty)).collect();
        let hole = self.tee(&holes);
        self.expr(hole, switch.subject);
        for clause in &switch.clauses {
            self.block(&clause.body);
        }
    }
}

/// Whether `target = value` only moves a pointer within one object. The object then points to nothing new, so the
/// compiler ignores the assignment (`isSelfAssign` in `escape/utils.go`).
///
/// ```go
/// q.items = q.items[1:]
/// s[i] = s[j]
/// ```
fn is_self_assignment(tree: &Tree, target: ExprId, value: ExprId) -> bool {
    use ExprKind::{Deref, Field, Index, PointerField, Slice};
    let dereferenced_variable = |id: ExprId| match tree[id].kind {
        Deref { pointer } | PointerField { pointer, .. } => tree[pointer].var(),
        _ => None,
    };
    match (&tree[target].kind, &tree[value].kind) {
        (_, Slice { base, .. }) => {
            dereferenced_variable(target).is_some() && dereferenced_variable(target) == dereferenced_variable(*base)
        }
        (Field { base: a, .. }, Field { base: b, .. })
        | (PointerField { pointer: a, .. }, PointerField { pointer: b, .. }) => tree.is_same(*a, *b),
        (Index { base: a, index: i }, Index { base: b, index: j }) => {
            only_reads(tree, *i) && only_reads(tree, *j) && tree.is_same(*a, *b)
        }
        _ => false,
    }
}

/// Whether the compiler is sure that evaluating `index` changes no memory. It knows that only of a few kinds of
/// expression (`mayAffectMemory` in `escape/utils.go`).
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
