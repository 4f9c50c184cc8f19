//! Unary and binary operators, and the folding of constants.

use crate::diagnostic::{Error, Result, Span, invalid};
use crate::go::check::Checker;
use crate::go::check::expressions::Operand;
use crate::go::constant::Constant;
use crate::go::syntax::ast::{self, ExprKind as Written};
use crate::go::syntax::{BinaryOp, UnaryOp};
use crate::go::tree::{Expr, ExprKind};
use crate::go::types::{Shape, Type};
use crate::limits::{self, Limit};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// The most bits that Go allows an untyped integer constant (`overflow` in `types2/const.go`).
const INTEGER_BITS: u64 = 512;
/// The largest count that Go allows in a constant shift (`shiftBound` in `types2/expr.go`).
const LARGEST_SHIFT: i128 = 1074;

impl Checker<'_> {
    /// The expression for a constant of type `ty`. Fails if the constant overflows the type, or exceeds a limit.
    pub(crate) fn constant_of(&self, constant: Constant, ty: Type, span: Span) -> Result<Expr> {
        self.budget.charge_constant(&constant, span)?;
        let constant = match (&constant, ty) {
            (Constant::String(bytes), _) if bytes.len() > limits::BLOCK_BYTES => {
                return Err(Limit::ConstantString.at(span));
            }
            (_, Type::UNTYPED_INT | Type::UNTYPED_RUNE) if constant.bits() > INTEGER_BITS => {
                return Err(invalid(span, message!(compiler.constant_overflow)));
            }
            (_, Type::UNTYPED_FLOAT) if constant.bits() > limits::FRACTION_BITS => {
                return Err(Limit::FractionBits.at(span));
            }
            _ if ty.is_untyped() => constant,
            _ => self.represent(&constant, ty).ok_or_else(|| {
                invalid(span, message!(compiler.constant_overflows, constant, ty = self.types.name(ty)))
            })?,
        };
        Ok(Expr::new(ExprKind::Const(constant), ty, span))
    }

    pub(crate) fn unary(&mut self, op: UnaryOp, written: &ast::Expr, span: Span) -> Result<Operand> {
        let value = match self.operand(written)? {
            Operand::Type(ty) if op == UnaryOp::Star => {
                return self.make_type(Shape::Pointer(ty), span).map(Operand::Type);
            }
            operand => self.single_value(operand, written.span)?,
        };
        let result = match op {
            UnaryOp::Star => match self.types.core(value.ty) {
                Shape::Pointer(to) => self.wrap(value, to, |pointer| ExprKind::Deref { pointer }),
                _ => return Err(self.cannot(message!(action.dereference), &value)),
            },
            UnaryOp::Address => {
                let pointer = self.make_type(Shape::Pointer(value.ty), span)?;
                if matches!(written.unparen().kind, Written::Composite(..)) {
                    self.wrap(value, pointer, |composite| ExprKind::CompositeAddress { composite })
                } else if self.tree.is_addressable(&value, &self.types) {
                    self.address(value)
                } else {
                    return Err(self.cannot(message!(action.address), &value));
                }
            }
            UnaryOp::Receive => self.receive(value, span)?,
            UnaryOp::Tilde => return Err(invalid(span, message!(compiler.tilde))),
            _ => self.arithmetic_unary(op, value, span)?,
        };
        Ok(Operand::Value(Expr { span: Some(span), ..result }))
    }

    fn arithmetic_unary(&mut self, op: UnaryOp, value: Expr, span: Span) -> Result<Expr> {
        let ty = value.ty;
        let suits = match op {
            UnaryOp::Not => Shape::is_bool,
            UnaryOp::Complement => Shape::is_integer,
            _ => Shape::is_number,
        };
        if !self.types.is(ty, suits) {
            return Err(invalid(span, message!(compiler.unary_operator, value = self.describe(&value))));
        }
        let folded = value.constant().and_then(|constant| match (op, self.types.shape(ty)) {
            (UnaryOp::Not, _) => constant.apply(BinaryOp::Eq, &Constant::Bool(false), false),
            (UnaryOp::Negate, _) => Constant::int(0).apply(BinaryOp::Sub, constant, false),
            (UnaryOp::Complement, Shape::Int(int)) => {
                let ones = if int.signed { Constant::int(-1) } else { Constant::int(int.wrap(u64::MAX)) };
                ones.apply(BinaryOp::Xor, constant, true)
            }
            _ => Some(constant.clone()),
        });
        match folded {
            Some(constant) => self.constant_of(constant, ty, span),
            None => Ok(self.wrap(value, ty, |operand| ExprKind::Unary { op, operand })),
        }
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        if op.is_shift() {
            return self.shift(op, left, right, span);
        }
        let against_nil = (left.ty == Type::NIL) != (right.ty == Type::NIL);
        let (mut left, mut right) = self.match_types(left, right, op.is_comparison(), span)?;
        let ty = left.ty;
        let defined = match op {
            BinaryOp::Eq | BinaryOp::Ne => against_nil || self.measure(ty, span)?.comparable,
            BinaryOp::AndAnd | BinaryOp::OrOr => self.types.is(ty, Shape::is_bool),
            BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div => self.types.is(ty, Shape::is_number),
            BinaryOp::Add => self.types.is(ty, Shape::is_ordered),
            _ if op.is_comparison() => self.types.is(ty, Shape::is_ordered),
            _ => self.types.is(ty, Shape::is_integer),
        };
        if !defined {
            return Err(self.undefined_operator(op, &left, span));
        }
        let integers = self.types.is(ty, Shape::is_integer);
        let result = if op.is_comparison() { Type::UNTYPED_BOOL } else { ty };
        let divides = matches!(op, BinaryOp::Div | BinaryOp::Rem) && (integers || left.constant().is_some());
        if divides && right.constant().is_some_and(Constant::is_zero) {
            return Err(invalid(right.span, message!(compiler.division_by_zero)));
        }
        if let Some(folded) = left.constant().zip(right.constant()).and_then(|(a, b)| a.apply(op, b, integers)) {
            return self.constant_of(folded, result, span);
        }
        if op.is_comparison() {
            (left, right) = (self.defaulted(left)?, self.defaulted(right)?);
        }
        let (left, right) = (self.tree.add(left), self.tree.add(right));
        let kind = match op.is_logical() {
            true => ExprKind::Logical { op, left, right, parenthesized: false },
            false => ExprKind::Binary { op, left, right },
        };
        Ok(Expr::new(kind, result, span))
    }

    fn undefined_operator(&self, op: BinaryOp, operand: &Expr, span: Span) -> Error {
        if matches!(op, BinaryOp::Eq | BinaryOp::Ne) && self.types.shape(operand.ty).is_slice() {
            return invalid(span, message!(compiler.slice_comparison)).hint(message!(hint.compare_elements));
        }
        invalid(span, message!(compiler.operator, operator = op.symbol(), value = self.describe(operand)))
    }

    /// Converts the operands of a binary operator to one type. An untyped operand takes the other's type. When
    /// `comparing`, it is enough that one operand is assignable to the other's type.
    pub(crate) fn match_types(&mut self, left: Expr, right: Expr, comparing: bool, span: Span) -> Result<(Expr, Expr)> {
        let (a, b) = (left.ty, right.ty);
        let numbers = self.types.shape(a).is_number() && self.types.shape(b).is_number();
        let common = match (a.is_untyped(), b.is_untyped()) {
            _ if a == b => return Ok((left, right)),
            (true, true) if numbers => {
                // The untyped kinds are numbered in the order integer, rune, float, and the later kind wins.
                let widest = if a.0 > b.0 { a } else { b };
                return Ok((Expr { ty: widest, ..left }, Expr { ty: widest, ..right }));
            }
            (true, false) => Some(b),
            (false, true) => Some(a),
            (false, false) if comparing && self.assignable(a, b) => Some(b),
            (false, false) if comparing && self.assignable(b, a) => Some(a),
            _ => None,
        };
        let Some(common) = common else {
            let (a, b) = (self.types.name(a), self.types.name(b));
            return Err(invalid(span, message!(compiler.mismatched_types, code = self.text(span), a, b)));
        };
        for side in [&left, &right] {
            if self.types.shape(common).is_interface()
                && !side.ty.is_untyped()
                && !self.measure(side.ty, span)?.comparable
            {
                return Err(self.cannot(message!(action.compare), side));
            }
        }
        Ok((
            self.assign(left, common, &message!(phrase.this_operation))?,
            self.assign(right, common, &message!(phrase.this_operation))?,
        ))
    }

    fn shift(&mut self, op: BinaryOp, mut value: Expr, mut count: Expr, span: Span) -> Result<Expr> {
        let whole_constant =
            value.ty.is_untyped() && value.constant().is_some_and(|constant| constant.integer().is_some());
        if !whole_constant && !self.types.is(value.ty, Shape::is_integer) {
            return Err(self.cannot(message!(action.shift_value), &value));
        }
        if count.constant().and_then(Constant::to_i128).is_some_and(|count| count < 0) {
            return Err(invalid(count.span, message!(compiler.negative_shift)));
        }
        if count.ty.is_untyped() {
            count = self.assign(count, Type::UINT, &message!(phrase.shift_count))?;
        }
        if !self.types.is(count.ty, Shape::is_integer) {
            return Err(self.cannot(message!(action.shift), &count));
        }
        if matches!(self.types.shape(count.ty), Shape::Int(int) if int.signed) {
            self.require(LanguageFeature::SignedShifts, count.span, message!(phrase.signed_shift))?;
        }
        let (Some(constant), Some(by)) = (value.constant(), count.constant()) else {
            // In `1 << n` the result stays untyped until its context gives it a type, as `var x uint8 = 1 << n` does.
            let ty = value.ty;
            return Ok(Expr::new(
                ExprKind::Binary { op, left: self.tree.add(value), right: self.tree.add(count) },
                ty,
                span,
            ));
        };
        let shifted = constant.apply(op, by, true).filter(|_| by.to_i128() <= Some(LARGEST_SHIFT));
        let shifted = shifted.ok_or_else(|| invalid(count.span, message!(compiler.shift_count)))?;
        if value.ty == Type::UNTYPED_FLOAT {
            value.ty = Type::UNTYPED_INT;
        }
        self.constant_of(shifted, value.ty, span)
    }
}
