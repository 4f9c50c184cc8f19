//! Decides where a conversion to an interface puts the copy of the value that the interface points to (`dataWord` in
//! `walk/convert.go`).
//!
//! ```go
//! kept = &n        // a pointer is in the interface itself, so there is no copy and no backing
//! kept = ok        // static: the runtime has a table with every value of one byte
//! kept = 1000      // static: a constant is in read-only data
//! println(any(n))  // the stack, because it does not escape
//! kept = n         // the heap
//! ```
//!
//! For a copy on the heap, the runtime still spares a few values, such as the numbers below 256. The evaluator decides
//! that, in `eval/values/interfaces.rs`.

use super::{Backing, Decider};
use crate::go::middle_end::escape::EscapeState;
use crate::go::middle_end::static_value::Root;
use crate::go::tree::{Class, ExprId, ExprKind, FuncId, Tree};
use crate::go::types::Shape;
use crate::runtime::{BackingFeature, EscapeFeature};

/// A larger value is copied to the heap even if the interface does not escape.
const LARGEST_ON_STACK: u64 = 1024;

impl Decider<'_> {
    /// The backing for the copy of `operand`, which the function `func` converts to an interface.
    pub(super) fn box_backing(&self, func: FuncId, operand: ExprId, state: EscapeState) -> Backing {
        let (types, ty) = (self.input.types, self.tree[operand].ty);
        let size = types.layout(ty).size;
        let is_byte = size == 1 && matches!(types.sole_component(ty), Some(Shape::Bool | Shape::Int(_)));

        if size == 0 || is_byte || types.shape(ty).is_interface() || self.is_read_only(func, operand) {
            Backing::Static
        } else if size > LARGEST_ON_STACK {
            Backing::Heap
        } else {
            Backing::exact(state)
        }
    }

    /// Whether the compiler puts the value of `operand` into read-only data (`addrTemp` in `walk/order.go`).
    fn is_read_only(&self, func: FuncId, operand: ExprId) -> bool {
        let (tree, types, ty) = (self.tree, self.input.types, self.tree[operand].ty);
        if !self.has(BackingFeature::ReadOnlyInterfaceValues) {
            return tree[operand].constant().is_some();
        }
        let values = self.input.static_values(tree, func).hiding_variables_if(EscapeFeature::InitializerApart);
        let Root::Expr(value) = values.follow(operand).root else { return false };

        match tree[value].kind {
            ExprKind::Const(_) => true,
            _ if !self.is_constant_data(value) => false,
            _ if value == operand => true,
            // The compiler looks for the literal behind a variable only if the runtime would take the value by address.
            _ => !types.is_boxed_as_number(ty) && !types.is_header(ty) && self.sees_literal(func, operand),
        }
    }

    /// Whether `id` is a constant, `nil`, or a struct or array literal of those. A literal with a value in an interface
    /// does not count, because the compiler has replaced that value with a variable by the time it looks.
    fn is_constant_data(&self, id: ExprId) -> bool {
        !self.tree.any(id, &|part| match part.kind {
            ExprKind::Const(_) | ExprKind::Zero => false,
            ExprKind::Composite { .. } => self.input.types.shape(part.ty).is_slice(),
            _ => true,
        })
    }

    /// Whether the compiler still finds the literal behind `operand` when it generates the code of `func`. By then an
    /// inlined call has been replaced by its result, and each function literal is on its own (`findStaticValues` in
    /// `walk/walk.go`).
    fn sees_literal(&self, func: FuncId, operand: ExprId) -> bool {
        let (tree, analysis): (&Tree, _) = (self.tree, self.input.analysis);
        if matches!(tree[operand].kind, ExprKind::Inlined { .. }) && !self.is_reshaped(operand) {
            return false;
        }

        let mut id = operand;
        loop {
            let var = match &tree[tree.unconverted(id)].kind {
                ExprKind::Var(var) => *var,
                ExprKind::Inlined { results, .. } => results[0],
                ExprKind::Sequence { value, .. } => {
                    id = *value;
                    continue;
                }
                _ => return true,
            };
            let is_own = tree[var].class == Class::Local && !tree[func].captures.contains(&var);
            match analysis.inlining.usages.only_value(tree, var) {
                Some(value) if is_own && !analysis.escapes.variable(var).shared => id = value,
                _ => return false,
            }
        }
    }

    /// Whether the inlined `call` is of generic code, whose result the compiler converts from its shape to its real type.
    fn is_reshaped(&self, call: ExprId) -> bool {
        matches!(&self.tree[call].kind, ExprKind::Inlined { results, .. }
            if self.tree[results[0]].shaped.is_some_and(|own| Some(own) != self.tree[call].shaped))
    }
}
