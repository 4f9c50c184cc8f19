//! The order of evaluation within a statement.
//!
//! The language leaves open whether `a` in `a + f()` is read before the call. The compiler first runs the calls
//! and a few other operations from left to right, and reads the plain operands afterwards.

use super::Lowerer;
use crate::diagnostic::Kind;
use crate::go::code::{Instr, Other, Slot};
use crate::go::ir::{Builtin, Conversion, Expr, Op};
use crate::go::stack::Site;
use crate::go::types::{Shape, Type};
use crate::runtime::Feature;

pub(super) fn has_effect(expr: &Expr) -> bool {
    expr.any(&|part| matches!(part.op, Op::Call(_) | Op::Inlined(_) | Op::Append(_) | Op::Builtin(Builtin::Copy)))
}

impl Lowerer<'_> {
    /// An expression that makes up a statement's whole evaluation.
    pub(super) fn full_value(&mut self, expr: &Expr) -> Slot {
        self.hoist(expr, false);
        self.value(expr)
    }

    /// Evaluates what comes first among `operands`. `followed` says that something with an effect comes after them.
    pub(super) fn hoist_all<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>, followed: bool) {
        let operands: Vec<_> = operands.into_iter().collect();
        let last_effect = operands.iter().rposition(|operand| has_effect(operand));
        for (at, operand) in operands.into_iter().enumerate() {
            self.hoist(operand, followed || last_effect.is_some_and(|last| at < last));
        }
    }

    fn hoist(&mut self, expr: &Expr, followed: bool) {
        match &expr.op {
            // These order their own operands.
            Op::MapLiteral | Op::Inlined(_) | Op::Unpack(_) | Op::Call(_) | Op::Append(_) => {}
            Op::Binary(op) if op.is_logical() => {}
            Op::Slice => {
                for (at, operand) in expr.args.iter().enumerate() {
                    self.hoist(operand, expr.args[at + 1..].iter().any(has_effect));
                    if at > 0 && !matches!(operand.op, Op::Var(_) | Op::Const(_) | Op::Absent) {
                        self.evaluate_now(operand);
                    }
                }
            }
            // These read a cell in place. Of a variable, which can't panic, that may wait unless something follows.
            Op::Builtin(Builtin::Len | Builtin::Cap | Builtin::SliceData) => {
                self.hoist_all(&expr.args, false);
                if followed || expr.args[0].var().is_none() {
                    self.evaluate_now(expr);
                }
                return;
            }
            Op::Builtin(_) | Op::Convert(Conversion::ToSlice) => self.hoist_all(&expr.args, false),
            Op::CommaOk => self.hoist_all(&expr.args[0].args, false),
            Op::Assert if !self.types.is_pointer_shaped(expr.ty) => self.hoist_all(&expr.args, false),
            _ => {
                self.hoist_all(&expr.args, followed);
                if followed && matches!(expr.op, Op::Convert(Conversion::ToInterface)) {
                    self.hoist_interface_operand(&expr.args[0]);
                }
                return;
            }
        }
        // Nothing else writes to the new slots that these operations give their result.
        let slot = self.value(expr);
        self.unit.early.insert(Site::of(expr), slot);
    }

    pub(super) fn evaluate_now(&mut self, expr: &Expr) {
        let value = self.value(expr);
        let saved = self.saved(value, expr.ty);
        self.unit.early.insert(Site::of(expr), saved);
    }

    /// The runtime boxes some types by address, so the compiler copies such an operand early if it has none.
    fn hoist_interface_operand(&mut self, operand: &Expr) {
        if self.unit.early.contains_key(&Site::of(operand))
            || operand.constant().is_some()
            || self.types.is_pointer_shaped(operand.ty)
        {
            return;
        }
        let by_address = !self.is_boxed_by_value(operand.ty);
        let in_registers = operand.outermost(self.types).var().is_some_and(|var| {
            !self.program.variables[var.0].global && !self.usages[var.0].addressed && self.cells(self.type_of(var)) <= 4
        });
        let addressable = operand.is_addressable(self.types);
        let settled = self.target.has(Feature::UnifiedCompiler);
        if by_address && !addressable && settled {
            self.evaluate_now(operand);
        } else if addressable && by_address && in_registers || !addressable && !settled {
            self.doubt_order(operand);
        }
    }

    /// Like [`Self::hoist_all`], where some releases read each operand in its turn.
    pub(super) fn hoist_in_doubt(&mut self, operands: &[Expr]) {
        let last_effect = operands.iter().rposition(has_effect);
        for (at, operand) in operands.iter().enumerate() {
            let followed = last_effect.is_some_and(|last| at < last);
            self.hoist(operand, followed);
            if followed {
                self.doubt_order(operand);
            }
        }
    }

    /// Old compilers read the arguments of a function that they inline in turn, and inline by rules not modelled.
    pub(super) fn hoist_arguments(&mut self, args: &[Expr], may_be_inlined: bool) {
        if may_be_inlined && !self.target.has(Feature::UnifiedCompiler) {
            self.hoist_in_doubt(args)
        } else {
            self.hoist_all(args, false)
        }
    }

    /// Reads `operand` now as well, for [`Self::check_order`].
    fn doubt_order(&mut self, operand: &Expr) {
        match operand.op {
            _ if self.unit.early.contains_key(&Site::of(operand))
                || self.unit.compared.contains_key(&Site::of(operand)) => {}
            Op::Const(_) | Op::Zero | Op::Func(_) | Op::Closure(_) => {}
            // Building these twice would give two addresses, so it is their parts that are compared.
            Op::Literal(_) | Op::New | Op::Bind(_) | Op::Convert(Conversion::ToInterface) => {
                operand.args.iter().for_each(|part| self.doubt_order(part));
            }
            _ => {
                let value = self.value(operand);
                let saved = self.saved(value, operand.ty);
                self.unit.compared.insert(Site::of(operand), saved);
            }
        }
    }

    fn is_boxed_by_value(&self, ty: Type) -> bool {
        let layout = self.types.layout(ty);
        let whole_number =
            matches!(layout.size, 2 | 4 | 8) && layout.align == layout.size.min(self.target.arch().word());
        match self.types.shape(ty) {
            Shape::String | Shape::Slice(_) => true,
            _ if whole_number && !layout.pointers => true,
            Shape::Array(1, only) => layout.pointers && self.is_boxed_by_value(*only),
            Shape::Struct(fields) => fields.len() == 1 && layout.pointers && self.is_boxed_by_value(fields[0].ty),
            _ => false,
        }
    }

    /// Stops the run if reading `operand` early would have given anything but `late`.
    pub(super) fn check_order(&mut self, operand: &Expr, late: Slot) {
        let Some(early) = self.unit.compared.remove(&Site::of(operand)) else { return };
        let error = Kind::Undecidable
            .at(operand.span, "a call in this statement changes this operand, and Go does not say which comes first")
            .hint("make the call in a statement of its own");
        self.unit.span = operand.span;
        self.emit(Instr::Other(late, Box::new(Other::Agree(operand.ty, early, error))));
    }
}
