//! Substitutes the arguments of an inlined call into the expression that it returns, so that the result can become
//! static data (`staticAssignInlinedCall` in `staticinit/sched.go`).

use super::StaticInit;
use crate::go::middle_end::backings::Backing;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Conversion, Expr, ExprId, ExprKind, Node, Stmt, StmtId, Tree, VarId};

impl StaticInit<'_> {
    /// If the inlined function is nothing but `return result`, and its arguments can be substituted for its parameters,
    /// records those substitutions and gives `result`.
    pub(super) fn substitute_arguments(&mut self, setup: &[StmtId], body: StmtId) -> Option<ExprId> {
        let tree = self.tree;
        let &[binding] = setup else { return None };
        let result = sole_result(tree, body)?;
        let Stmt::Assign { defines: params, values: arguments, .. } = &tree[binding] else { return None };
        // An argument must have no effects. If it is used twice it must not allocate, since both uses must be one
        // value.
        let can_substitute = |(param, argument): (&VarId, &ExprId)| {
            let uses = uses_in(tree, result, *param);
            let prevents = |part: &Expr| self.has_effect(part) || uses > 1 && self.allocates(part);
            !self.input.analysis.inlining.usages.get(*param).addressed && !tree.any(*argument, &prevents)
        };
        // The compiler gives up on a result with a closure in it, and on converting a constant argument to or from a
        // float (`subst`).
        let prevents = |part: &Expr| match part.kind {
            ExprKind::Closure(function) => tree[function].is_closure(),
            ExprKind::Convert { how: Conversion::Number, operand, .. } => {
                let is_integer = |ty| self.input.types.shape(ty).is_integer();
                let argument = |var| params.iter().position(|param| *param == var).map(|at| arguments[at]);
                tree[operand].var().and_then(argument).is_some_and(|argument| self.is_constant(argument))
                    && !(is_integer(part.ty) && is_integer(tree[operand].ty))
            }
            _ => false,
        };
        if !params.iter().zip(arguments).all(can_substitute) || tree.any(result, &prevents) {
            return None;
        }
        for (param, argument) in params.iter().zip(arguments) {
            if uses_in(tree, result, *param) == 0 {
                self.drop_argument(*argument, result);
            }
        }
        self.arguments.extend(params.iter().copied().zip(arguments.iter().copied()));
        Some(result)
    }

    /// Handles an argument that `result` does not use. If `result` becomes static data, the argument is never
    /// evaluated, so its allocations count as static. If the model is not sure of that, they keep their other backings
    /// too.
    fn drop_argument(&mut self, argument: ExprId, result: ExprId) {
        let tree = self.tree;
        let is_sure = matches!(
            tree[result].kind,
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Composite { .. } | ExprKind::CompositeAddress { .. }
        );
        tree.walk(argument, &mut |node| match node {
            Node::Expr(id) if is_sure => self.set_backing(id, Backing::Static),
            Node::Expr(id) => _ = self.backings.entry(id).and_modify(|backings| backings.push(Backing::Static)),
            Node::Stmt(_) => {}
        });
    }

    /// Whether evaluating `part` twice would give two different arrays, maps, channels or pointers (`canRepeat`).
    fn allocates(&self, part: &Expr) -> bool {
        match part.kind {
            ExprKind::Composite { .. } => self.input.types.shape(part.ty).is_slice(),
            _ => matches!(
                part.kind,
                ExprKind::Make { .. }
                    | ExprKind::MapLiteral { .. }
                    | ExprKind::New
                    | ExprKind::CompositeAddress { .. }
                    | ExprKind::Convert { how: Conversion::ToSlice, .. }
            ),
        }
    }

    /// Whether the compiler assumes that the operation `part`, apart from its operands, may panic or change something
    /// (`isSideEffect`).
    fn has_effect(&self, part: &Expr) -> bool {
        let is_zero = |id: ExprId| self.tree[id].constant().map(|constant| constant.is_zero());
        match part.kind {
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Blank
            | ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::Address { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Logical { .. }
            | ExprKind::Composite { .. }
            | ExprKind::MapLiteral { .. }
            | ExprKind::CompositeAddress { .. }
            | ExprKind::New => false,
            ExprKind::Func(named) => self.tree[named.func].is_method,
            ExprKind::Binary { op, right, .. } => {
                matches!(op, BinaryOp::Div | BinaryOp::Rem) && is_zero(right) != Some(false)
            }
            ExprKind::Convert { how, .. } => matches!(how, Conversion::ToArray | Conversion::ToArrayPointer),
            ExprKind::Make { len, .. } => {
                self.input.types.shape(part.ty).is_slice() || len.is_some_and(|len| is_zero(len) != Some(true))
            }
            ExprKind::Builtin { builtin, .. } => !matches!(builtin, Builtin::Len | Builtin::Cap),
            ExprKind::Closure(_)
            | ExprKind::MethodValue { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Deref { .. }
            | ExprKind::Index { .. }
            | ExprKind::MapIndex { .. }
            | ExprKind::Slice { .. }
            | ExprKind::Assert { .. }
            | ExprKind::Call { .. }
            | ExprKind::Append { .. }
            | ExprKind::Sequence { .. }
            | ExprKind::Inlined { .. }
            | ExprKind::ReadTwice { .. }
            | ExprKind::Sugar(_) => true,
        }
    }
}

/// The expression that an inlined call returns, if its `body` is a single `return` of one value. Inlining has turned
/// that statement into a block with an assignment and a `break`.
fn sole_result(tree: &Tree, body: StmtId) -> Option<ExprId> {
    let Stmt::Breakable { body, inlined: Some(call), .. } = &tree[body] else { return None };
    if tree[call.callee].has_emptied_branch {
        return None;
    }
    let without_empty = |body: &[StmtId]| Vec::from_iter(body.iter().copied().filter(|stmt| !is_empty(tree, *stmt)));
    let (mut steps, mut is_in_block) = (without_empty(body), false);
    // An `if` with a constant condition leaves a further block around the `return`.
    while let [only] = steps[..]
        && let Stmt::Block(inner) = &tree[only]
    {
        steps = without_empty(inner);
        is_in_block = true;
    }
    if is_in_block
        && let [assignment, exit] = steps[..]
        && matches!(tree[exit], Stmt::Break(_))
        && let Stmt::Assign { values, .. } = &tree[assignment]
        && let [result] = values[..]
    {
        Some(result)
    } else {
        None
    }
}

/// How many times `expr` mentions `var`.
fn uses_in(tree: &Tree, expr: ExprId, var: VarId) -> usize {
    let mut uses = 0;
    tree.walk(expr, &mut |node| {
        uses += usize::from(matches!(tree.kind_at(node), Some(ExprKind::Var(used)) if *used == var))
    });
    uses
}

/// Whether the statement does nothing: it is a mark, or an empty block such as `if false {…}` leaves behind.
fn is_empty(tree: &Tree, id: StmtId) -> bool {
    matches!(&tree[id], Stmt::Mark(_))
        || matches!(&tree[id], Stmt::Block(body) if body.iter().all(|stmt| is_empty(tree, *stmt)))
}
