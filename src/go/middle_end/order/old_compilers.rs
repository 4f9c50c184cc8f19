//! The orders of evaluation that only compilers before Go 1.21 have. For today's Go, every seam here does nothing or
//! answers no.
//!
//! The model knows some of those orders exactly. Where it does not know whether an operand is read before or after a
//! call, it reads the operand at both times with [`Orderer::read_twice`], and the program is refused if the two values
//! differ. Where even that can't cover both orders, the statement is refused outright.

use super::Orderer;
use crate::diagnostic::unsupported;
use crate::go::choices::Question;
use crate::go::middle_end::Build;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Callee, Class, Conversion, Entry, Expr, ExprId, ExprKind, Function, Part, Stmt, StmtId, Tree};
use crate::runtime::{OldFrontEnd, OldOrder};

/// Whether `id` is a local variable that is copied before the runtime gets its address, even if it is not in registers.
pub(super) fn copies_local_for_address(tree: &Tree, id: ExprId, build: Build) -> bool {
    build.has(OldOrder::CopiesLocalsForAddress) && tree[id].var().is_some_and(|var| tree[var].class != Class::Global)
}

/// Whether numbers, strings and slices go into an interface by address, as other values do.
pub(super) fn boxes_words_by_address(build: Build) -> bool {
    build.has(OldOrder::BoxesWordsByAddress)
}

/// Whether a struct or array with only a string or a slice in it goes into an interface by address.
pub(super) fn boxes_sole_parts_by_address(build: Build) -> bool {
    build.has(OldOrder::BoxesSolePartsByAddress)
}

/// Whether every key of a map is passed to the runtime by address.
pub(super) fn passes_keys_by_address(build: Build) -> bool {
    build.has(OldOrder::PassesKeysByAddress)
}

/// Whether `m[k] = v` adds the entry to the map before it evaluates `v`.
pub(super) fn adds_entry_before_value(build: Build) -> bool {
    build.has(OldOrder::MakesEntryBeforeValue)
}

impl Orderer<'_> {
    /// Reads `id` now, and returns an expression that reads it again and refuses the program if the values differ.
    pub(super) fn read_twice(&mut self, id: ExprId) -> ExprId {
        let mut expr = self.tree[id].clone();
        match expr.kind {
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Func(_)
            | ExprKind::Closure(_)
            | ExprKind::ReadTwice { .. } => {}
            // Building such a value twice could give two different addresses, so its operands are compared instead.
            ExprKind::Composite { .. }
            | ExprKind::CompositeAddress { .. }
            | ExprKind::MapLiteral { .. }
            | ExprKind::MethodValue { .. }
            | ExprKind::Convert { how: Conversion::ToInterface | Conversion::Identity | Conversion::Retype, .. } => {
                expr.parts_mut(|part| {
                    if let Part::Expr(operand) = part {
                        *operand = self.read_twice(*operand)
                    }
                });
                self.tree[id] = expr;
            }
            _ => {
                expr.kind = ExprKind::ReadTwice { early: self.save(id), late: id, doubt: Question::Order };
                return self.tree.add(expr);
            }
        }
        id
    }

    /// Orders the expressions of `list`. Each of the first `doubted` may be read in its turn or after all the calls in
    /// the list, so it is read twice if a call follows it.
    pub(super) fn list_in_doubt(&mut self, list: &mut [ExprId], doubted: usize) {
        if doubted == 0 {
            return self.list(list);
        }
        let last_effect = list.iter().rposition(|id| self.has_effect((*id).into()));
        for (at, id) in list.iter_mut().enumerate() {
            *id = self.expr(*id);
            if at < doubted && Some(at) < last_effect {
                *id = self.read_twice(*id);
            }
        }
    }

    /// Whether `id` is a captured variable that the compiler may read as `*px`, because it has inlined the function
    /// literal. It would then pass that address to the runtime, and make no copy.
    pub(super) fn old_may_be_behind_pointer(&self, id: ExprId) -> bool {
        let Some(var) = self.tree[id].var().filter(|_| self.has(OldOrder::InlinesCapturesAsPointers)) else {
            return false;
        };
        let is_around = |function: &&Function| function.surrounds(self.tree[id].span);
        self.tree.functions.iter().filter(is_around).any(|function| function.captures.contains(&var))
    }

    /// Whether the time at which an argument is read depends on whether the call is inlined.
    pub(super) fn old_arguments_are_unordered(&self) -> bool {
        self.has(OldOrder::UnorderedInlinedArguments)
    }

    /// Orders the operands of a call, for a release where [`Self::old_arguments_are_unordered`] holds.
    pub(super) fn old_call_operands(&mut self, callee: &mut Callee, args: &mut [ExprId]) {
        if let Callee::Value(function) = callee {
            *function = self.expr(*function);
        }
        let doubted = self.arguments_in_doubt(callee, args);
        self.list_in_doubt(args, doubted);
        // An argument can still have a call in it, under an `&&` or `||`. Such arguments are evaluated from left to
        // right, and the other arguments may be read before or after them.
        if args.iter().any(|arg| self.has_effect((*arg).into())) {
            for arg in args {
                *arg =
                    if self.has_effect((*arg).into()) { self.copy_to_temporary(*arg) } else { self.read_twice(*arg) };
            }
        }
    }

    /// How many arguments, counted from the first, may be read before the calls in later arguments. That is all of them
    /// if the compiler may inline the call.
    fn arguments_in_doubt(&self, callee: &Callee, args: &[ExprId]) -> usize {
        let Callee::Static(named) = callee else { return args.len() };
        let function = &self.tree[named.func];
        // The operands of `fmt` go into a slice before the call, so they are read alike whether or not it is inlined.
        if !function.noinline && function.routine().is_none_or(|routine| routine.package() != "fmt") {
            return args.len();
        }
        // The compiler saves the receiver of `s[len(s)-1].Set(f())` before it calls `f`, but not that of
        // `T.Set(s[len(s)-1], f())`. The tree is the same for both, so such a receiver is in doubt.
        let may_be_saved = function.is_method && !self.has(OldFrontEnd::LeavesCalleeInPlace);
        usize::from(may_be_saved && self.tree.any(args[0], &Expr::is_written_as_call))
    }

    /// Orders `id`, which is `left && right` or `left || right`, for a compiler that leaves the operator in the
    /// expression. Returns whether this is such a compiler.
    pub(super) fn old_logical(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> bool {
        if !self.has(OldOrder::EvaluatesLogicLast) {
            return false;
        }
        let left = self.expr(left);
        let right = self.in_place(right, Self::expr);
        self.tree[id].kind = ExprKind::Logical { op, left, right, parenthesized: false };
        true
    }

    /// Refuses `a[i], x = 1, ok && f()`, where the call has stayed in the ordered statement. It is not known whether
    /// the operands of the targets are read before that call.
    pub(super) fn old_refuse_late_logic(&mut self, targets: &[ExprId], values: &[ExprId]) {
        let has_operands = |target: &&ExprId| self.tree[**target].var().is_none() && !self.tree[**target].is_blank();
        if self.has(OldOrder::EvaluatesLogicLast)
            && let Some(target) = targets.iter().find(has_operands)
            && values.iter().any(|value| self.has_effect((*value).into()))
        {
            self.refuse_target(*target);
        }
    }

    /// Orders the map literal `id`, for a compiler that may read its keys and values before or after the calls in it.
    /// Returns whether this is such a compiler.
    pub(super) fn old_map_literal(&mut self, id: ExprId, entries: &[Entry]) -> bool {
        if !self.has(OldOrder::UnorderedMapLiterals) {
            return false;
        }
        let mut parts: Vec<_> = entries.iter().flat_map(|entry| [entry.key, entry.value]).collect();
        let all = parts.len();
        self.list_in_doubt(&mut parts, all);
        let mut parts = parts.into_iter();
        self.tree[id].parts_mut(|part| {
            if let Part::Expr(operand) = part {
                *operand = parts.next().expect("the map literal has as many parts as before")
            }
        });
        true
    }

    /// Refuses the `make` in `append(s, make([]T, n)...)` if `n` is a constant so large that the compiler rejects it.
    pub(super) fn old_refuse_huge_size(&mut self, make: ExprId) {
        let (types, target) = (self.input.types, self.input.build.target);
        let len = self.tree.zeros_appended(make, types, target).and_then(|len| self.tree[len].constant()?.to_i128());
        let bytes = len.map_or(0, |len| len * i128::from(types.layout(types.element(self.tree[make].ty)).size));
        if bytes > target.arch().max_int().into() && self.has(OldOrder::RejectsHugeConstantSizes) {
            self.refusal.get_or_insert(unsupported(
                self.tree[make].span,
                "a constant size that overflows in this release's compiler",
            ));
        }
    }

    /// Whether the statement assigns to `m[k]`, and changes the map by adding the entry before it reads the value.
    pub(super) fn old_adds_entry_before_value(&self, id: StmtId) -> bool {
        let is_entry = |target: &ExprId| matches!(self.tree[*target].kind, ExprKind::MapIndex { .. });
        adds_entry_before_value(self.input.build)
            && matches!(&self.tree[id], Stmt::Assign { targets, .. } if targets.iter().any(is_entry))
    }

    /// Whether `x += value` reads `x` before a call in `value`.
    pub(super) fn old_update_reads_early(&self, value: ExprId) -> bool {
        self.has(OldOrder::UpdateReadsEarly) && self.has_effect(value.into())
    }

    /// Orders `x += f()` as `t := x; t += f(); x = t`, and returns that last assignment.
    pub(super) fn old_early_update(&mut self, op: BinaryOp, target: ExprId, value: ExprId) -> Stmt {
        self.operands(target);
        self.replace_operands(target, Self::cheap);
        let current = self.tree.add(self.tree[target].clone());
        let left = self.copy_to_temporary(current);
        let right = self.expr(value);
        self.emit(Stmt::Update { op, target: left, value: right });
        let new = self.tree.add(self.tree[left].clone());
        Stmt::Assign { targets: vec![target], values: vec![new], defines: Vec::new(), parallel: false }
    }

    /// Passes each operand of the assignment's `target`, such as the `s` and `i` of `s[i].f`, through `save`.
    fn replace_operands(&mut self, target: ExprId, save: fn(&mut Self, ExprId) -> ExprId) {
        let mut expr = self.tree[target].clone();
        let enclosing = self.tree.enclosing(&expr, self.input.types);
        expr.parts_mut(|part| match part {
            Part::Expr(whole) if Some(*whole) == enclosing => self.replace_operands(*whole, save),
            Part::Expr(operand) => *operand = save(self, *operand),
            Part::Stmt(_) => unreachable!("a target holds no statement once it is ordered"),
        });
        self.tree[target] = expr;
    }

    /// If `values` all come from one call or comma-ok expression, gives the behaviour under which a compiler assigns
    /// them one by one.
    fn unpacked(&self, values: &[ExprId]) -> Option<OldOrder> {
        let mut first = *values.first()?;
        while let ExprKind::Convert { operand, .. } = self.tree[first].kind {
            first = operand;
        }
        let ExprKind::Sequence { first, .. } = &self.tree[first].kind else { return None };
        let Stmt::Unpack { values, .. } = self.tree[*first.last()?] else { return None };
        Some(match self.tree[values].kind {
            ExprKind::Call { .. } | ExprKind::Inlined { .. } => OldOrder::AssignsResultsOneByOne,
            _ => OldOrder::AssignsCommaOkOneByOne,
        })
    }

    /// In `m[k], s[i] = pair()`, Go 1.8 reads the operands of the targets before the call, unless it inlines the call.
    /// So they are read twice.
    pub(super) fn old_read_targets_twice(&mut self, targets: &[ExprId], values: &[ExprId]) {
        if self.has(OldOrder::AssignsResultsOneByOne) && self.unpacked(values).is_some() {
            for target in targets {
                self.replace_operands(*target, Self::read_twice);
            }
        }
    }

    /// Refuses `i, a[i] = m[k]` and `i, a[i] = pair()`, for a compiler that may assign the targets one by one.
    pub(super) fn old_refuse_dependent_unpacking(&mut self, targets: &[ExprId], values: &[ExprId]) {
        if self.unpacked(values).is_some_and(|feature| self.has(feature)) {
            self.refuse_dependent_targets(targets);
        }
    }

    /// Refuses `for i, a[i] = range text`, for a compiler that assigns the targets one by one.
    pub(super) fn old_refuse_dependent_range_targets(&mut self, over: ExprId, targets: &[ExprId]) {
        if self.input.types.shape(self.tree[over].ty).is_string() && self.has(OldOrder::StringRangeAssignsOneByOne) {
            self.refuse_dependent_targets(targets);
        }
    }

    /// Refuses the statement if assigning to one of `targets` may change an operand of another.
    fn refuse_dependent_targets(&mut self, targets: &[ExprId]) {
        let (tree, types) = (&*self.tree, self.input.types);
        let is_in_memory = |var| !self.input.is_in_registers(tree, var);
        for target in targets {
            let whole = tree.outermost(&tree[*target], types);
            let depends_on = |other: &ExprId| {
                let written = tree.variable_around(*other, types);
                let is_changed = |part: &Expr| match part.kind {
                    _ if std::ptr::eq(part, whole) => false,
                    ExprKind::Var(var) => written.map_or(is_in_memory(var), |written| written == var),
                    ExprKind::Index { .. }
                    | ExprKind::MapIndex { .. }
                    | ExprKind::Deref { .. }
                    | ExprKind::PointerField { .. } => written.is_none_or(is_in_memory),
                    _ => false,
                };
                !tree[*other].is_blank() && tree.any(*target, &is_changed)
            };
            if targets.iter().filter(|other| *other != target).any(depends_on) {
                return self.refuse_target(*target);
            }
        }
    }
}
