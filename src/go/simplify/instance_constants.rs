//! What is a constant only in an instance of generic code, such as `unsafe.Sizeof(v)`.

use crate::go::constant::Constant;
use crate::go::syntax::UnaryOp;
use crate::go::tree::{Builtin, Conversion, Expr, ExprId, ExprKind, FuncId, Node, Tree};
use crate::go::types::{Shape, Types};
use crate::runtime::{OldFrontEnd, Target};

pub(super) fn fold(tree: &mut Tree, types: &Types, func: FuncId, target: Target) {
    if !tree[func].shaped {
        return;
    }
    let folds_operations = target.has(OldFrontEnd::FoldsInstanceOperations);
    let mut nodes = Vec::new();
    tree.walk_body(func, &mut |node| nodes.push(node));
    // In reverse, operands come first.
    for node in nodes.into_iter().rev() {
        let Node::Expr(id) = node else { continue };
        let constant = match tree[id].kind {
            ExprKind::Convert { how: Conversion::Identity, operand, implicit: true } => {
                tree[operand].constant().cloned()
            }
            _ if folds_operations => operation(tree, types, id),
            _ => None,
        };
        constant.into_iter().for_each(|constant| tree[id].kind = ExprKind::Const(constant));
    }
}

/// Arithmetic is left alone, because it may overflow.
fn operation(tree: &Tree, types: &Types, id: ExprId) -> Option<Constant> {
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
