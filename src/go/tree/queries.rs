//! Questions about expressions that several passes ask, most of them about which memory an expression refers to.

use super::{
    Callee, Conversion, Expr, ExprId, ExprKind, For, FuncId, Label, Node, Stmt, StmtId, Tree, VarId, old_compilers,
};
use crate::go::types::{Shape, Type, Types};
use crate::runtime::{FrontEndFeature, OrderFeature, Target};

impl Tree {
    /// Whether the first of `statements` is a label that a `goto` in a later one jumps back to, which makes a loop.
    pub(crate) fn starts_goto_loop(&self, statements: &[StmtId]) -> bool {
        let Stmt::GotoTarget(label) = self[statements[0]] else { return false };
        statements[1..].iter().any(|stmt| self.has_goto(*stmt, label))
    }

    /// Whether the statement `id` is or has a `goto label`. The body of an inlined call is skipped, because a recursive
    /// call has its own copy of the label.
    fn has_goto(&self, id: StmtId, label: Label) -> bool {
        match self[id] {
            Stmt::Goto(target) => target == label,
            Stmt::Breakable { inlined: Some(_), .. } => false,
            _ => self
                .children(id)
                .into_iter()
                .any(|child| matches!(child, Node::Stmt(inner) if self.has_goto(inner, label))),
        }
    }

    /// The expression under any conversions around `id` that change nothing but the type.
    pub(crate) fn unconverted(&self, id: ExprId) -> ExprId {
        match self[id].kind {
            ExprKind::Convert { how, operand, .. } if how.is_free() => self.unconverted(operand),
            _ => id,
        }
    }

    /// An expression for the field with the number `index` of the struct that `base` is or points to.
    pub(crate) fn field(&self, base: ExprId, index: usize, types: &Types) -> Expr {
        let (owner, kind) = match types.shape(self[base].ty) {
            Shape::Pointer(owner) => (*owner, ExprKind::PointerField { pointer: base, index }),
            _ => (self[base].ty, ExprKind::Field { base, index }),
        };
        Expr::new(kind, types.fields(owner)[index].ty, None)
    }

    /// Builds the receiver for the call `base.M()`. It selects the embedded fields along `path`, and adds the `*` or
    /// `&` that `method` needs. `method` is `None` if `M` belongs to an interface.
    pub(crate) fn receiver(&mut self, base: ExprId, path: &[usize], method: Option<FuncId>, types: &Types) -> ExprId {
        let owner = path.iter().fold(base, |base, index| self.add(self.field(base, *index, types)));
        let wanted = method.map_or(self[owner].ty, |method| self[self[method].params[0]].ty);
        match (types.shape(self[owner].ty).is_pointer(), types.shape(wanted).is_pointer()) {
            (true, false) => self.synthesize(ExprKind::Deref { pointer: owner }, wanted),
            (false, true) => self.synthesize(ExprKind::Address { place: owner }, wanted),
            _ => owner,
        }
    }

    /// The parts of `id` that are evaluated when only its length is needed, where `id` is an array or a pointer to one
    /// and that length is not a constant.
    ///
    /// Before Go 1.25 the compiler evaluates the operands that locate the array, and never reads the array itself
    /// (`safeExpr` in `walk/expr.go`). So only the second of these panics there:
    ///
    /// ```go
    /// _ = len(grid[farTooLarge()])
    /// _ = len(grid[1/zero()])
    /// ```
    pub(crate) fn evaluated_for_length(&self, id: ExprId, types: &Types, target: Target) -> Vec<ExprId> {
        let operands = match self[id].kind {
            ExprKind::Var(_) | ExprKind::Const(_) => return Vec::new(),
            _ if target.has(OrderFeature::LenFollowsPointers) => return vec![id],
            ExprKind::Field { base: operand, .. }
            | ExprKind::PointerField { pointer: operand, .. }
            | ExprKind::Deref { pointer: operand } => vec![operand],
            ExprKind::Convert { how: Conversion::Identity, operand, .. } if is_built_once(self[id].ty, types) => {
                vec![operand]
            }
            ExprKind::Index { base, index } => vec![base, index],
            _ => return vec![id],
        };
        operands.into_iter().flat_map(|operand| self.evaluated_for_length(operand, types, target)).collect()
    }

    /// The struct or array that `expr` is a field or element of.
    pub(crate) fn enclosing(&self, expr: &Expr, types: &Types) -> Option<ExprId> {
        match expr.kind {
            ExprKind::Field { base, .. } => Some(base),
            ExprKind::Index { base, .. } if types.core(self[base].ty).is_array() => Some(base),
            _ => None,
        }
    }

    /// Strips fields and array indexes from `expr`, to give the `a` of `a.b[i].c`. It stops at a pointer or a slice,
    /// which leads to other memory (`OuterValue` in `ir/node.go`).
    pub(crate) fn outermost<'a>(&'a self, expr: &'a Expr, types: &Types) -> &'a Expr {
        self.enclosing(expr, types).map_or(expr, |base| self.outermost(&self[base], types))
    }

    /// The variable that `place` is, or is a part of.
    pub(crate) fn variable_around(&self, place: ExprId, types: &Types) -> Option<VarId> {
        self.outermost(&self[place], types).var()
    }

    /// The slice that `place` is an element of, or a part of an element: the `s` of `s[i].a[j]`.
    pub(crate) fn slice_around(&self, place: ExprId, types: &Types) -> Option<ExprId> {
        match self.outermost(&self[place], types).kind {
            ExprKind::Index { base, .. } if types.shape(self[base].ty).is_slice() => Some(base),
            _ => None,
        }
    }

    /// If `spread` is the `make([]T, n)` of `append(s, make([]T, n)...)`, and the compiler just extends `s` with zeros,
    /// gives `n` (`isAppendOfMake` in `walk/assign.go`).
    pub(crate) fn zeros_appended(&self, spread: ExprId, types: &Types, target: Target) -> Option<ExprId> {
        let ExprKind::Make { len: Some(len), cap: None } = self[spread].kind else { return None };
        let fits_in_word = self[len].constant().is_some() || types.layout(self[len].ty).size <= target.arch().word();
        (fits_in_word && !old_compilers::makes_appended_zeros(&self[len], target)).then_some(len)
    }

    /// Whether a type assertion or a type switch on `interface` takes the type of `asserted` as an operand, such as an
    /// entry of the dictionary. Otherwise the type is a fixed part of the operation (`exprType` in `noder/reader.go`).
    pub(crate) fn is_dynamic_assertion(
        &self,
        asserted: ExprId,
        interface: ExprId,
        types: &Types,
        target: Target,
    ) -> bool {
        let (asserted, interface) = (&self[asserted], &self[interface]);
        let has_methods = matches!(types.shape(interface.ty), Shape::Interface(of) if !of.methods.is_empty());
        asserted.shaped.is_some()
            || has_methods && interface.shaped.is_some() && !types.shape(asserted.ty).is_interface()
            || has_methods && target.has(FrontEndFeature::DynamicAssertionsWithMethods)
    }

    /// If `id` is `h.Data`, where `h` points to a `reflect.SliceHeader` or `StringHeader`, gives `h`. The field is a
    /// `uintptr`, but the compiler treats it as a pointer (`IsReflectHeaderDataField` in `ir/expr.go`).
    pub(crate) fn header_behind(&self, id: ExprId, types: &Types) -> Option<ExprId> {
        let ExprKind::PointerField { pointer, index: 0 } = self[id].kind else { return None };
        types
            .named(types.element(self[pointer].ty))
            .is_some_and(|named| named.package == "reflect" && named.name.ends_with("Header"))
            .then_some(pointer)
    }

    /// The operands of a chain of concatenations such as `a + b + c`, which the compiler does in one step. For any other
    /// string, it is just `id`.
    pub(crate) fn concatenated(&self, id: ExprId) -> Vec<ExprId> {
        let (mut waiting, mut operands) = (vec![id], Vec::new());
        while let Some(id) = waiting.pop() {
            match self[id].kind {
                ExprKind::Binary { left, right, .. } => waiting.extend([right, left]),
                _ => operands.push(id),
            }
        }

        operands
    }

    /// Whether `id` is `string(b)` for a slice of bytes.
    pub(crate) fn is_string_of_bytes(&self, id: ExprId, types: &Types) -> bool {
        let ExprKind::Convert { how: Conversion::ToString, operand, .. } = self[id].kind else { return false };
        let from = self[operand].ty;

        types.shape(from).is_slice() && types.underlying(types.element(from)) == Type::BYTE
    }

    /// Whether Go allows `&expr`, leaving composite literals aside.
    pub(crate) fn is_addressable(&self, expr: &Expr, types: &Types) -> bool {
        match self.outermost(expr, types).kind {
            ExprKind::Var(_) | ExprKind::Deref { .. } | ExprKind::PointerField { .. } => true,
            ExprKind::Index { base, .. } => types.core(self[base].ty).is_slice(),
            _ => false,
        }
    }

    /// Whether the compiler can tell that `a` and `b` are the same expression, and one without side effects, as both
    /// sides of `s[i].x = s[i].x` are (`SameSafeExpr` in `ir/expr.go`).
    pub(crate) fn is_same(&self, a: ExprId, b: ExprId) -> bool {
        use ExprKind::*;
        let (a, b) = (&self[self.unconverted(a)], &self[self.unconverted(b)]);
        let same = |a: &ExprId, b: &ExprId| self.is_same(*a, *b);
        a.ty == b.ty
            && match (&a.kind, &b.kind) {
                (Var(a), Var(b)) => a == b,
                (Const(a), Const(b)) => a == b,
                (Zero, Zero) => true,
                (Field { base: a, index: i }, Field { base: b, index: j })
                | (PointerField { pointer: a, index: i }, PointerField { pointer: b, index: j }) => {
                    i == j && same(a, b)
                }
                (Deref { pointer: a }, Deref { pointer: b })
                | (
                    Convert { how: Conversion::Number, operand: a, .. },
                    Convert { how: Conversion::Number, operand: b, .. },
                ) => same(a, b),
                (Unary { op, operand: a }, Unary { op: other, operand: b }) => op == other && same(a, b),
                (Index { base: a, index: i }, Index { base: b, index: j })
                | (MapIndex { map: a, key: i }, MapIndex { map: b, key: j }) => same(a, b) && same(i, j),
                (Binary { op, left: a, right: i }, Binary { op: other, left: b, right: j }) => {
                    op == other && !op.is_comparison() && same(a, b) && same(i, j)
                }
                _ => false,
            }
    }

    /// The loop at `node`, if it is `for b.Loop() {…}` with nothing else in its condition.
    pub(crate) fn benchmark_loop_at(&self, node: Node) -> Option<&For> {
        let Node::Stmt(id) = node else { return None };
        let Stmt::For(each) = &self[id] else { return None };
        let ExprKind::Call { callee: Callee::Static(named), .. } = self[each.condition?].kind else { return None };
        (self[named.func].routine()?.path == "testing.B.Loop").then_some(each)
    }

    /// Whether `id` is the `b.N` of a `testing.B`, and the author wrote it.
    pub(crate) fn is_benchmark_length(&self, id: ExprId, types: &Types) -> bool {
        let (owner, index) = match self[id].kind {
            ExprKind::PointerField { pointer, index } => (types.element(self[pointer].ty), index),
            ExprKind::Field { base, index } => (self[base].ty, index),
            _ => return false,
        };
        types.is_testing_b(owner) && self[id].span.is_some() && &*types.fields(owner)[index].name == "N"
    }
}

/// Whether the compiler has one object for all mentions of the type, as it has for a named type and not for `[2]int`.
/// It drops a conversion from a type to itself only if both are the same object.
fn is_built_once(ty: Type, types: &Types) -> bool {
    types.has_name(ty)
        || matches!(*types.shape(ty), Shape::Pointer(part) | Shape::Slice(part) if is_built_once(part, types))
}
