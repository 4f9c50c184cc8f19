//! Folds what is a constant only in an instance of generic code.
//!
//! ```go
//! func size[T any](v T) uintptr { return unsafe.Sizeof(v) } // size[int] returns the constant 8
//! ```
//!
//! The checker has already put the number in place of `unsafe.Sizeof(v)`. What is left is the implicit conversion
//! around it, which the compiler does not have and which would add to the inlining cost.

use super::old_compilers;
use crate::go::tree::{Conversion, ExprKind, FuncId, Node, Tree};
use crate::go::types::Types;
use crate::runtime::Target;

pub(super) fn fold(tree: &mut Tree, types: &Types, func: FuncId, target: Target) {
    if !tree[func].shaped {
        return;
    }
    let mut nodes = Vec::new();
    tree.walk_body(func, &mut |node| nodes.push(node));
    // The walk lists parents first, so in reverse each operand is folded before the operation that uses it.
    for node in nodes.into_iter().rev() {
        let Node::Expr(id) = node else { continue };
        let constant = match tree[id].kind {
            ExprKind::Convert { how: Conversion::Identity, operand, implicit: true } => {
                tree[operand].constant().cloned()
            }
            _ => old_compilers::fold_operation(tree, types, id, target),
        };
        if let Some(constant) = constant {
            tree[id].kind = ExprKind::Const(constant);
        }
    }
}
