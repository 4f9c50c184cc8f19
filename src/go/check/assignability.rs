//! Giving a value another type: implicitly in assignments, or by a conversion.

use super::Checker;
use crate::diagnostic::{Error, Result, Span, invalid, unsupported};
use crate::go::constant::Constant;
use crate::go::ir::{Conversion, Expr, Op};
use crate::go::syntax::ast;
use crate::go::types::{Shape, Type};
use crate::runtime::Feature;

impl Checker<'_> {
    /// The constant as a value of `ty`, rounded if that is a float.
    pub(super) fn represent(&self, constant: &Constant, ty: Type) -> Option<Constant> {
        match (constant, self.types.shape(ty)) {
            (Constant::Bool(_), Shape::Bool) | (Constant::String(_), Shape::String) => Some(constant.clone()),
            (_, Shape::Int(int)) => constant.fits(*int).then(|| constant.clone()),
            (_, Shape::Float(bits)) => constant.rounded(*bits),
            _ => None,
        }
    }

    /// Gives an untyped value the type `ty`, if it can have it.
    fn typed_as(&self, value: &Expr, ty: Type) -> Option<Expr> {
        let opaque = Expr::leaf(Op::Zero, ty, value.span);
        if value.ty == Type::NIL {
            return self.types.is(ty, Shape::has_nil).then_some(opaque);
        }
        if let Some(terms) = self.types.terms(ty) {
            // Generic code as written never runs, so any non-constant stands in for the value.
            return terms.iter().all(|term| self.typed_as(value, term.ty).is_some()).then_some(opaque);
        }
        if let Some(constant) = value.constant() {
            return Some(Expr::leaf(Op::Const(self.represent(constant, ty)?), ty, value.span));
        }
        // What remains is built from comparisons, or from shifts of constants.
        let shape = self.types.shape(ty);
        let suits = if value.ty == Type::UNTYPED_BOOL { shape.is_bool() } else { shape.is_integer() };
        let retype = |arg: &Expr| if arg.ty.is_untyped() { self.typed_as(arg, ty) } else { Some(arg.clone()) };
        let args = value.args.iter().map(retype).collect::<Option<_>>().filter(|_| suits)?;
        Some(Expr::new(value.op.clone(), args, ty, value.span))
    }

    /// The value where no type is asked for.
    pub(super) fn defaulted(&mut self, value: Expr) -> Result<Expr> {
        if value.ty == Type::NIL {
            return Err(invalid(value.span, "use of untyped nil"));
        }
        let ty = value.ty.defaulted();
        self.assign(value, ty, "this expression")
    }

    pub(super) fn assign_or_default(&mut self, value: Expr, ty: Option<Type>, context: &str) -> Result<Expr> {
        match ty {
            Some(ty) => self.assign(value, ty, context),
            None => self.defaulted(value),
        }
    }

    pub(super) fn assigned(&mut self, expr: &ast::Expr, ty: Type, context: &str) -> Result<Expr> {
        let value = self.value(expr)?;
        self.assign(value, ty, context)
    }

    pub(super) fn assignable(&self, from: Type, to: Type) -> bool {
        let types = &self.types;
        let is_parameter = |ty| matches!(types.shape(ty), Shape::Parameter(_));
        let same_shape =
            |a, b| types.underlying(a) == types.underlying(b) || types.core(a) == *types.shape(b) && is_parameter(a);
        from == to
            || !(types.has_name(from) && types.has_name(to)) && (same_shape(from, to) || same_shape(to, from))
            || types.implements(from, to)
    }

    pub(super) fn assign(&mut self, mut value: Expr, to: Type, context: &str) -> Result<Expr> {
        let to_interface = self.types.shape(to).is_interface();
        if value.ty.is_untyped() {
            let ty = if to_interface && value.ty != Type::NIL { value.ty.defaulted() } else { to };
            value = self.typed_as(&value, ty).ok_or_else(|| self.mismatch(&value, ty, context))?;
        }
        if value.ty == to {
            return Ok(value);
        }
        if !self.assignable(value.ty, to) {
            return Err(self.mismatch(&value, to, context));
        }
        Ok(self.retyped(value, to))
    }

    fn retyped(&self, value: Expr, to: Type) -> Expr {
        let boxes = self.types.shape(to).is_interface() && !self.types.shape(value.ty).is_interface();
        value.wrap(Op::Convert(if boxes { Conversion::ToInterface } else { Conversion::Retype }), to)
    }

    fn mismatch(&self, value: &Expr, to: Type, context: &str) -> Error {
        let message = format!("cannot use {} as {} in {context}", self.describe(value), self.types.name(to));
        let reason = match (self.types.shape(to), value.constant().filter(|_| value.ty.is_untyped())) {
            (Shape::Interface(interface), _) => {
                self.types.missing_method(value.ty, interface).map(|method| format!("missing method {method}"))
            }
            (Shape::Int(_) | Shape::Float(_), Some(constant)) if constant.integer().is_some() => {
                Some("overflows".into())
            }
            (Shape::Int(_), Some(Constant::Number(_))) => Some("truncated".into()),
            _ => None,
        };
        invalid(value.span, reason.map_or(message.clone(), |reason| format!("{message} ({reason})")))
    }

    /// `to(value)`.
    pub(super) fn convert(&mut self, mut value: Expr, to: Type, span: Span) -> Result<Expr> {
        let refuse = |checker: &Self, value: &Expr| {
            invalid(span, format!("cannot convert {} to type {}", checker.describe(value), checker.types.name(to)))
        };
        let shape = self.types.shape(to).clone();
        if let Some(constant) = value.constant().filter(|_| shape.is_ordered() || shape.is_bool()) {
            let converted = if shape.is_string() && self.types.shape(value.ty).is_integer() {
                let rune = constant.to_i128().and_then(|code| char::from_u32(code.try_into().ok()?));
                Some(Constant::String(rune.unwrap_or(char::REPLACEMENT_CHARACTER).to_string().as_bytes().into()))
            } else {
                self.represent(constant, to)
            };
            return Ok(Expr::leaf(Op::Const(converted.ok_or_else(|| refuse(self, &value))?), to, span));
        }
        if value.ty.is_untyped() {
            value = match self.typed_as(&value, to) {
                Some(typed) => typed,
                None if value.ty == Type::NIL || self.types.is(to, Shape::is_number) => {
                    return Err(refuse(self, &value));
                }
                None => self.defaulted(value)?,
            };
        }
        if self.assignable(value.ty, to) {
            return Ok(Expr { span, ..self.retyped(value, to) });
        }
        let members = |ty| self.types.terms(ty).map_or(vec![ty], |terms| terms.iter().map(|term| term.ty).collect());
        let mut conversion = Conversion::Retype;
        for from in members(value.ty) {
            for to in members(to) {
                conversion = self.conversion(from, to, span)?.ok_or_else(|| refuse(self, &value))?;
            }
        }
        Ok(Expr::new(Op::Convert(conversion), vec![value], to, span))
    }

    fn conversion(&self, from: Type, to: Type, span: Span) -> Result<Option<Conversion>> {
        let types = &self.types;
        let is_text = |element: &Type| matches!(types.underlying(*element), Type::BYTE | Type::RUNE);
        Ok(Some(match (types.shape(from), types.shape(to)) {
            _ if self.alike(from, to) => Conversion::Retype,
            (Shape::Pointer(a), Shape::Pointer(b))
                if !types.has_name(from) && !types.has_name(to) && self.alike(*a, *b) =>
            {
                Conversion::Retype
            }
            (a, b) if a.is_number() && b.is_number() => Conversion::Number,
            (Shape::Int(_), Shape::String) => Conversion::ToString,
            (Shape::Slice(element), Shape::String) if is_text(element) => Conversion::ToString,
            (Shape::String, Shape::Slice(element)) if is_text(element) => Conversion::ToSlice,
            (Shape::Slice(a), Shape::Array(_, b)) if a == b => {
                self.require(Feature::SliceToArray, span, "converting a slice to an array")?;
                Conversion::ToArray
            }
            (Shape::Slice(a), Shape::Pointer(array)) if matches!(types.shape(*array), Shape::Array(_, b) if a == b) => {
                self.require(Feature::SliceToArrayPointer, span, "converting a slice to an array pointer")?;
                Conversion::ToArrayPointer
            }
            (Shape::Pointer(_), Shape::UnsafePointer) => Conversion::Retype,
            (Shape::UnsafePointer, other) | (other, Shape::UnsafePointer)
                if matches!(other, Shape::Pointer(_))
                    || [from, to].map(|ty| types.underlying(ty)).contains(&Type::UINTPTR) =>
            {
                return Err(unsupported(span, "reinterpreting memory through unsafe.Pointer")
                    .hint("print an address with %p, and use unsafe.SliceData for a slice's pointer"));
            }
            _ => return Ok(None),
        }))
    }

    /// Whether the underlying types are identical but for their fields' tags.
    fn alike(&self, a: Type, b: Type) -> bool {
        let same_part = |(a, b)| a == b || !self.types.has_name(a) && !self.types.has_name(b) && self.alike(a, b);
        let (x, y) = (self.types.shape(a), self.types.shape(b));
        let same_outline = match (x, y) {
            (Shape::Struct(x), Shape::Struct(y)) => x
                .iter()
                .map(|field| (&field.name, field.embedded, field.hidden))
                .eq(y.iter().map(|field| (&field.name, field.embedded, field.hidden))),
            (Shape::Array(x, _), Shape::Array(y, _)) => x == y,
            (Shape::Pointer(_), Shape::Pointer(_))
            | (Shape::Slice(_), Shape::Slice(_))
            | (Shape::Map(..), Shape::Map(..)) => true,
            _ => return self.types.underlying(a) == self.types.underlying(b),
        };
        same_outline && x.parts().into_iter().zip(y.parts()).all(same_part)
    }
}
