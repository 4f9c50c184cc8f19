//! What only the front ends before Go 1.21 do. For today's Go, every seam here does nothing or answers no.
//!
//! | Seam | What an old compiler does |
//! |---|---|
//! | [`kept_dead_code`] | Keeps dead code that later compilers drop |
//! | [`captured_for_constants`] | Captures `array` for `len(array)` |
//! | [`fold_operation`] | Folds comparisons in an instance of generic code |
//! | [`leaves_callee_in_place`] | Does not save the callee of `pick()(x)` |
//! | [`builds_deferred_slices_early`] | Builds the slice of `defer f([]int{x})` at once |
//! | [`Simplifier::old_unpack_before_callee`] | Calls `pair` first in `open().Set(pair())` |
//! | [`curries_method_value`], [`Simplifier::old_receiver_variable`] | Makes a function literal of `stack.Push` |

use super::Simplifier;
use crate::diagnostic::{Kind, Span};
use crate::go::constant::Constant;
use crate::go::syntax::UnaryOp;
use crate::go::tree::{
    Builtin, Callee, Class, Expr, ExprId, ExprKind, FuncId, Function, LARGEST_COPIED_CAPTURE, Stmt, StmtId, Tree,
    VarId, Variable,
};
use crate::go::types::{Shape, Type, Types};
use crate::message::message;
use crate::runtime::{OldFrontEnd, Target};

/// The kinds of dead code that a compiler leaves in the tree.
#[derive(Clone, Copy)]
pub(super) struct KeptDeadCode {
    /// The body of `if false {…}`.
    pub(super) branches: bool,
    /// The statements after `if true { return }`, and the `x` of `false && x`.
    pub(super) tails: bool,
    /// The clauses that a `switch` on a constant does not choose.
    pub(super) clauses: bool,
}

pub(super) fn kept_dead_code(target: Target) -> KeptDeadCode {
    KeptDeadCode {
        branches: target.has(OldFrontEnd::KeepsDeadBranches),
        tails: target.has(OldFrontEnd::KeepsDeadTails),
        clauses: target.has(OldFrontEnd::KeepsDeadClauses),
    }
}

/// The variables that a function literal mentions in constants such as `len(array)`, if the compiler captures those.
pub(super) fn captured_for_constants(tree: &Tree, func_literal: FuncId, target: Target) -> Vec<VarId> {
    if !target.has(OldFrontEnd::CapturesBeforeFolding) {
        return Vec::new();
    }
    tree.folded_reads.iter().filter(|(span, _)| tree[func_literal].surrounds(*span)).map(|(_, var)| *var).collect()
}

/// The constant that Go 1.20 folds the operation `id` to, in an instance of generic code whose types have made the
/// operands constant. The model leaves arithmetic alone, because it may overflow.
pub(super) fn fold_operation(tree: &Tree, types: &Types, id: ExprId, target: Target) -> Option<Constant> {
    if !target.has(OldFrontEnd::FoldsInstanceOperations) {
        return None;
    }
    match &tree[id].kind {
        ExprKind::Binary { op, left, right, .. } if op.is_comparison() => {
            tree[*left].constant()?.apply(*op, tree[*right].constant()?, false)
        }
        ExprKind::Unary { op: UnaryOp::Not, operand } => {
            Some(Constant::Bool(*tree[*operand].constant()? == Constant::Bool(false)))
        }
        ExprKind::Convert { operand, .. } if tree[id].shaped.is_none() => {
            let Shape::Int(int) = types.shape(tree[id].ty) else { return None };
            tree[*operand].constant().filter(|constant| constant.fits(*int)).cloned()
        }
        ExprKind::Builtin { builtin: Builtin::Len | Builtin::Cap, args }
            if !tree.any(args[0], &Expr::is_written_as_call) =>
        {
            types.length(tree[args[0]].ty).map(Constant::int)
        }
        _ => None,
    }
}

/// Whether `pick()(x)` stays as it is, and is not rewritten to `f := pick(); f(x)`.
pub(super) fn leaves_callee_in_place(target: Target) -> bool {
    target.has(OldFrontEnd::LeavesCalleeInPlace)
}

/// Whether the slice in `defer f([]int{x})` is built at the `defer` statement, and not when the call runs.
pub(super) fn builds_deferred_slices_early(target: Target) -> bool {
    target.has(OldFrontEnd::WrapsDeferAfterEscapeAnalysis)
}

/// Whether a method value of `method` becomes a function literal just because the method is generic code.
pub(super) fn curries_method_value(method: &Function, target: Target) -> bool {
    method.shaped && target.has(OldFrontEnd::CurriesGenericMethodValues)
}

impl Simplifier<'_> {
    /// Moves the call that gives all the arguments of `call` ahead of its callee or receiver, as Go 1.13 to 1.19 do.
    /// They run `pair` before `open` in `open().Set(pair())`, and before they read `e` in `e.(T).Set(pair())`.
    pub(super) fn old_unpack_before_callee(&mut self, call: ExprId) {
        if !self.target.has(OldFrontEnd::UnpacksBeforeCallee) {
            return;
        }
        let ExprKind::Call { callee, args } = &self.tree[call].kind else { return };
        let (callee, argument) = match (callee, &args[..]) {
            (Callee::Value(function), [argument, ..]) => (*function, *argument),
            (_, [receiver, argument, ..]) => (*receiver, *argument),
            _ => return,
        };
        let Some((sequence, unpack, value)) = unpacking_in(self.tree, argument) else { return };
        // Go 1.19 saves a callee that has a call in it before anything else, which restores the written order.
        let is_saved = !leaves_callee_in_place(self.target) && self.tree.any(callee, &Expr::is_written_as_call);
        let is_name = matches!(self.tree[callee].kind, ExprKind::Var(_) | ExprKind::Func(_) | ExprKind::Closure(_));
        if !is_saved && !is_name {
            self.tree[sequence].kind = self.tree[value].kind.clone();
            self.tree.precede(callee, vec![unpack]);
        }
    }

    /// The variable in which Go 1.18 and 1.19 save the receiver of a generic method value. It is `None` for later
    /// releases, which use an ordinary temporary.
    ///
    /// Those two have one variable for all iterations of a loop, which shows if the receiver is too large to be
    /// captured by value. At package level they set it only after all the declared variables. The model refuses both
    /// cases.
    pub(super) fn old_receiver_variable(&mut self, ty: Type, span: Option<Span>) -> Option<VarId> {
        if !self.target.has(OldFrontEnd::CurriesGenericMethodValues) {
            return None;
        }
        if self.in_initializer || self.types.layout(ty).size > LARGEST_COPIED_CAPTURE {
            let message = message!(error.wrong_receiver);
            let hint = message!(hint.wrap_method);
            self.refusal.get_or_insert(Kind::Undecidable.at(span, message).hint(hint));
        }
        Some(self.tree.add_variable(Variable::unnamed(ty, Class::OutsideLoops)))
    }
}

/// Finds the sequence `t1, t2 := pair(); t1` at the start of a call's first argument, under any conversion or variadic
/// slice. Gives the sequence, its statement and its value.
fn unpacking_in(tree: &Tree, argument: ExprId) -> Option<(ExprId, StmtId, ExprId)> {
    match &tree[argument].kind {
        ExprKind::Convert { operand, .. } => unpacking_in(tree, *operand),
        ExprKind::Composite { elements } => unpacking_in(tree, elements.first()?.value),
        ExprKind::Sequence { first, value } => match first[..] {
            [only] if matches!(tree[only], Stmt::Unpack { .. }) => Some((argument, only, *value)),
            _ => None,
        },
        _ => None,
    }
}
