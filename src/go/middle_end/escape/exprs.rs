//! Builds the edges for expressions (`escape/expr.go`).
//!
//! Each expression gets the hole that its value flows into, and works out the holes of its operands. In `p = &s[i]`,
//! the hole for `&s[i]` is `p` with 0 dereferences. That for `s[i]` has −1, and that for `s` has 0 again, because
//! indexing a slice follows its pointer. So `s` flows into `p`.

use super::Analyser;
use super::graph::{DISCARD, HEAP, Hole, Role};
use crate::go::tree::{Class, Conversion, ExprId, ExprKind, FuncId, Node, VarId};
use crate::go::types::Type;
use crate::runtime::{BackingFeature, EscapeFeature};
use crate::trace::Why;

impl Analyser<'_> {
    /// Walks over the expression `id`, whose value flows into `hole`.
    pub(super) fn expr(&mut self, mut hole: Hole, id: ExprId) {
        let (tree, types) = (self.tree, self.types);
        let expr = &tree[id];
        // A value without pointers keeps nothing alive. Its address still does, which is why `derefs` is checked.
        if hole.derefs >= 0 && !self.follows(expr.ty) {
            hole.destination = DISCARD.destination;
        }
        if self.old_coarse_expr(hole, id) {
            return;
        }
        match &expr.kind {
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Blank | ExprKind::Func(_) => {}
            ExprKind::Var(var) => self.read(hole, *var),
            ExprKind::Closure(func_literal) => self.closure(hole, id, *func_literal, false),
            ExprKind::MethodValue { receiver, method, .. } => self.method_value(hole, id, *receiver, *method),
            ExprKind::Field { base, .. } => self.expr(hole, *base),
            ExprKind::PointerField { pointer, .. } | ExprKind::Deref { pointer } => self.expr(hole.deref(), *pointer),
            ExprKind::Address { place } => {
                // Some releases overlook that `&s[i].f` may point into a stack buffer. A later pass needs to know
                // whether such a pointer escapes, so the expression gets a location as if it were an allocation.
                if !self.build.has(BackingFeature::FieldAddressesCount) && tree.slice_around(*place, types).is_some() {
                    self.allocate(hole, id);
                }
                self.expr(hole.address(), *place);
            }
            ExprKind::Index { base, index } => {
                self.expr(if types.shape(tree[*base].ty).is_array() { hole } else { hole.deref() }, *base);
                self.discard(*index);
            }
            ExprKind::Slice { base, low, high, max } => {
                self.expr(hole, *base);
                for bound in [low, high, max].into_iter().flatten() {
                    self.discard(*bound);
                }
            }
            ExprKind::Binary { .. } if types.shape(expr.ty).is_string() => {
                self.allocate_value(hole, id, Role::Plain);
                self.operands(DISCARD, id)
            }
            // The operators give values that point to none of their operands. Whatever is in a map has already escaped.
            ExprKind::MapIndex { .. } | ExprKind::Unary { .. } | ExprKind::Binary { .. } | ExprKind::Logical { .. } => {
                self.operands(DISCARD, id)
            }
            ExprKind::Convert { operand, .. }
                if types.underlying(expr.ty) == Type::UNSAFE_POINTER && types.shape(tree[*operand].ty).is_integer() =>
            {
                self.uintptr_expr(hole, *operand)
            }
            ExprKind::Convert { how, operand, .. } => {
                let operand_hole = self.conversion_operand_hole(hole, id, *how, tree[*operand].ty);
                self.expr(operand_hole, *operand);
            }
            ExprKind::Assert { interface, .. } => self.expr(self.interface_hole(hole, expr.ty), *interface),
            ExprKind::Composite { .. } if types.shape(expr.ty).is_slice() => {
                let array = self.allocate(hole, id).as_hole();
                let elements = self.old_elements_hole(array, id);
                self.operands(elements, id);
            }
            ExprKind::Composite { .. } => self.operands(hole, id),
            ExprKind::MapLiteral { .. } => {
                self.allocate_value(hole, id, Role::Plain);
                let entries = self.note(HEAP, expr.span, || Why::InMap);
                self.operands(entries, id)
            }
            ExprKind::CompositeAddress { .. } | ExprKind::New => {
                let storage = self.allocate(hole, id);
                self.operands(storage.as_hole(), id);
            }
            ExprKind::Make { .. } => {
                if types.shape(expr.ty).is_slice() {
                    self.allocate(hole, id);
                } else if types.shape(expr.ty).is_map() {
                    self.allocate_value(hole, id, Role::Plain);
                }
                self.operands(DISCARD, id);
            }
            ExprKind::Call { .. } | ExprKind::Inlined { .. } => self.call(&[hole], id),
            ExprKind::Append { slice, items, spread } => self.append(hole, id, *slice, items, *spread),
            ExprKind::Builtin { builtin, args } => self.builtin(hole, *builtin, args),
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                self.expr(hole, *value);
            }
            ExprKind::ReadTwice { .. } | ExprKind::Sugar(_) => {
                unreachable!("escapes are found after simplifying and before ordering")
            }
        }
    }

    /// Walks over an integer expression that is converted to an `unsafe.Pointer`. The compiler follows a pointer
    /// through the arithmetic of that one expression (`unsafeValue` in `escape/expr.go`).
    ///
    /// ```go
    /// p := unsafe.Pointer(uintptr(unsafe.Pointer(&s[0])) + 8) // s flows to p
    /// ```
    pub(super) fn uintptr_expr(&mut self, hole: Hole, id: ExprId) {
        let (tree, types) = (self.tree, self.types);
        match tree[id].kind {
            ExprKind::Convert { operand, .. } if types.underlying(tree[operand].ty) == Type::UNSAFE_POINTER => {
                self.expr(hole, operand)
            }
            ExprKind::Binary { left, right, .. } => {
                self.uintptr_expr(hole, left);
                self.uintptr_expr(hole, right);
            }
            // The `Data` field of a `reflect.SliceHeader` or `StringHeader` is a `uintptr` that counts as a pointer.
            _ => match tree.header_behind(id, types) {
                Some(header) => self.expr(hole.deref(), header),
                None => self.discard(id),
            },
        }
    }

    /// Walks over an expression whose value is not kept.
    pub(super) fn discard(&mut self, id: ExprId) {
        self.expr(DISCARD, id);
    }

    /// Lets every operand of `id` flow into `hole`.
    pub(super) fn operands(&mut self, hole: Hole, id: ExprId) {
        self.tree.each_child(id, |child| match child {
            Node::Expr(operand) => self.expr(hole, operand),
            Node::Stmt(_) => unreachable!("only a sequence and an inlined call hold statements"),
        });
    }

    /// Lets the variable `var` flow into `hole`. A package variable needs no edge, since all that it holds has escaped.
    pub(super) fn read(&mut self, hole: Hole, var: VarId) {
        if self.tree[var].class != Class::Global {
            self.graph.flow(hole, self.location(var));
        }
    }

    /// The hole for the operand of the conversion `id`, whose result flows into `hole`. The operand has the type
    /// `from`.
    fn conversion_operand_hole(&mut self, hole: Hole, id: ExprId, how: Conversion, from: Type) -> Hole {
        match how {
            Conversion::ToInterface if self.is_boxed(from) => self.allocate_value(hole, id, Role::Box).as_hole(),
            Conversion::Identity
            | Conversion::Retype
            | Conversion::Number
            | Conversion::ToInterface
            | Conversion::BetweenInterfaces
            | Conversion::ToArrayPointer => hole,
            Conversion::ToArray => hole.deref(),
            Conversion::ToString => {
                self.allocate_value(hole, id, Role::Plain);
                DISCARD
            }
            Conversion::ToSlice => {
                self.allocate(hole, id);
                DISCARD
            }
        }
    }

    /// The hole for an interface, if the value of type `ty` that is taken out of it flows into `hole`.
    pub(super) fn interface_hole(&self, hole: Hole, ty: Type) -> Hole {
        if self.types.shape(ty).is_interface() || !self.is_boxed(ty) { hole } else { hole.deref() }
    }

    /// Whether an interface holds a value of type `ty` as a pointer to a copy. Only a value that is itself a single
    /// pointer is stored directly.
    fn is_boxed(&self, ty: Type) -> bool {
        !self.build.holds_directly(self.types, ty) && !self.old_ignores_boxes()
    }

    /// Walks over the expression `id`, which is `func_literal`, and over its body. `is_called_directly` says that it is
    /// called where it is written, as in `func() {…}()`.
    pub(super) fn closure(&mut self, hole: Hole, id: ExprId, func_literal: FuncId, is_called_directly: bool) {
        let is_lost = self.old_loses_track(self.tree[func_literal].span);
        let closure = self.allocate_value(if is_lost { HEAP } else { hole }, id, Role::Closure(func_literal));
        self.closures.push((func_literal, closure));

        self.graph.parents.insert(func_literal, self.function);
        let follows_results = is_called_directly
            || self.build.has(EscapeFeature::TracksFuncLiteralResults)
            || self.old_is_first_analysis() && !is_lost;
        if !follows_results {
            self.graph.results_lost.insert(func_literal);
        }
        // A function literal that counts as a function of its own is not walked as a part of its parent.
        if !self.build.keeps_with_parent(&self.tree[func_literal]) {
            return;
        }
        for var in &self.tree[func_literal].captures {
            let location = self.location(*var);
            let variable = &mut self.graph[location];
            // No closure can notice an assignment that comes before the first capture, so the variable can still be
            // captured by value. That does not hold if the capture is in a loop that the variable is declared outside.
            if !variable.captured && variable.loop_depth == self.loop_depth {
                variable.reassigned = false;
            }
            variable.captured = true;
        }
        self.body(func_literal);
    }

    /// Walks over a method value such as `x.Method`. The receiver flows into the new function value, and into the
    /// method's receiver parameter. The callers of the function value are not known, so the method's results flow to
    /// the heap. `method` is `None` for the method of an interface.
    fn method_value(&mut self, hole: Hole, id: ExprId, receiver: ExprId, method: Option<FuncId>) {
        let closure = self.allocate_value(hole, id, Role::Plain).as_hole();
        let unknown = self.note(HEAP, self.tree[id].span, || Why::PassedToUnknown);
        let parameter = match method {
            Some(method) if !self.old_leaks_bound_receivers() => {
                self.parameter_hole(&vec![unknown; self.tree[method].results.len()], method, 0, id)
            }
            _ => unknown,
        };
        let both = self.tee(&[parameter, closure]);
        self.expr(both, receiver);
    }
}
