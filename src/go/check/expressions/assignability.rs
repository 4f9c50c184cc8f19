//! Gives a value another type, implicitly in an assignment or explicitly in a conversion.
//!
//! The rules follow `assignableTo` in `types2/operand.go` and `convertibleTo` in `types2/conversions.go`.

use crate::diagnostic::{Error, Result, Span, invalid};
use crate::go::check::Checker;
use crate::go::constant::Constant;
use crate::go::syntax::ast;
use crate::go::tree::{Conversion, Expr, ExprKind, Part};
use crate::go::types::{Shape, Type};
use crate::message::{Message, message};
use crate::runtime::{FrontEndFeature, LanguageFeature};

impl Checker<'_> {
    /// The constant as a value of `ty`, rounded if `ty` is a float type. Returns `None` if `ty` can't represent it.
    pub(crate) fn represent(&self, constant: &Constant, ty: Type) -> Option<Constant> {
        match (constant, self.types.shape(ty)) {
            (Constant::Bool(_), Shape::Bool) | (Constant::String(_), Shape::String) => Some(constant.clone()),
            (_, Shape::Int(int)) => constant.fits(*int).then(|| constant.clone()),
            (_, Shape::Float(bits)) => constant.rounded(*bits),
            _ => None,
        }
    }

    /// Whether an untyped value can have the type `ty`.
    pub(crate) fn can_be(&self, value: &Expr, ty: Type) -> bool {
        if value.ty == Type::NIL {
            return self.types.is(ty, Shape::has_nil);
        }
        if let Some(terms) = self.types.terms(ty) {
            return terms.iter().all(|term| self.can_be(value, term.ty));
        }
        if let Some(constant) = value.constant() {
            return self.represent(constant, ty).is_some();
        }
        // An untyped value that is not constant is built from comparisons, or from shifts such as `1 << n`.
        let shape = self.types.shape(ty);
        let mut suits = if value.ty == Type::UNTYPED_BOOL { shape.is_bool() } else { shape.is_integer() };
        value.parts(|part| {
            if let Part::Expr(operand) = part {
                suits &= !self.tree[*operand].ty.is_untyped() || self.can_be(&self.tree[*operand], ty);
            }
        });
        suits
    }

    /// Gives the type `ty` to an untyped value and its untyped operands. [`Self::can_be`] must hold.
    fn typed_as(&mut self, mut value: Expr, ty: Type) -> Expr {
        if let Some(represented) = value.constant().and_then(|constant| self.represent(constant, ty)) {
            value.kind = ExprKind::Const(represented);
        }
        value.parts(|part| {
            if let Part::Expr(operand) = part
                && self.tree[*operand].ty.is_untyped()
            {
                self.tree[*operand] = self.typed_as(self.tree[*operand].clone(), ty);
            }
        });
        Expr { ty, ..value }
    }

    /// Gives an untyped value its default type, as `x := 1` makes an `int`. A typed value stays as it is.
    pub(crate) fn defaulted(&mut self, value: Expr) -> Result<Expr> {
        if value.ty == Type::NIL {
            return Err(invalid(value.span, message!(compiler.untyped_nil)));
        }
        let ty = value.ty.defaulted();
        self.assign(value, ty, &message!(phrase.this_expression))
    }

    pub(crate) fn assign_or_default(&mut self, value: Expr, ty: Option<Type>, context: &Message) -> Result<Expr> {
        match ty {
            Some(ty) => self.assign(value, ty, context),
            None => self.defaulted(value),
        }
    }

    /// Checks `expr` and then [assigns](Self::assign) it to the type `ty`.
    pub(crate) fn assigned(&mut self, expr: &ast::Expr, ty: Type, context: &Message) -> Result<Expr> {
        let value = self.value(expr)?;
        self.assign(value, ty, context)
    }

    pub(crate) fn assignable(&self, from: Type, to: Type) -> bool {
        let types = &self.types;
        if from == to || types.implements(from, to) {
            return true;
        }
        if types.has_name(from) && types.has_name(to) {
            return false;
        }
        // A type parameter is assignable only if every type that its constraint lists is.
        match (types.terms(from), types.terms(to)) {
            (Some(terms), _) => !terms.is_empty() && terms.iter().all(|term| self.assignable(term.ty, to)),
            (_, Some(terms)) => !terms.is_empty() && terms.iter().all(|term| self.assignable(from, term.ty)),
            (None, None) => types.underlying(from) == types.underlying(to) || types.narrows(from, to),
        }
    }

    /// Converts `value` as an assignment to a variable of type `to` does. If it can't be assigned, the error names the
    /// `context`, as in "cannot use x as int in return statement".
    pub(crate) fn assign(&mut self, mut value: Expr, to: Type, context: &Message) -> Result<Expr> {
        let to_interface = self.types.shape(to).is_interface();
        if value.ty.is_untyped() {
            let ty = if to_interface && value.ty != Type::NIL { value.ty.defaulted() } else { to };
            if !self.can_be(&value, ty) {
                return Err(self.mismatch(&value, ty, context));
            }
            value = self.typed_as(value, ty);
        }
        if value.ty == to {
            return Ok(value);
        }
        if !self.assignable(value.ty, to) {
            return Err(self.mismatch(&value, to, context));
        }
        let how = self.assignment_conversion(value.ty, to);
        Ok(self.wrap(value, to, |operand| ExprKind::Convert { how, operand, implicit: true }))
    }

    /// The implicit conversion that assigning a value of type `from` to a variable of type `to` needs.
    pub(crate) fn assignment_conversion(&self, from: Type, to: Type) -> Conversion {
        match (self.types.shape(from), self.types.shape(to)) {
            // Each interface type has its own itabs (method tables), even if another interface has the same methods.
            (Shape::Interface(from), Shape::Interface(_)) if !from.methods.is_empty() => Conversion::BetweenInterfaces,
            (from, Shape::Interface(_)) if !from.is_interface() => Conversion::ToInterface,
            _ => Conversion::Retype,
        }
    }

    fn mismatch(&self, value: &Expr, to: Type, context: &Message) -> Error {
        let message = message!(compiler.cannot_use, value = self.describe(value), ty = self.types.name(to), context);
        let reason = match (self.types.shape(to), value.constant().filter(|_| value.ty.is_untyped())) {
            (Shape::Interface(interface), _) => {
                self.types.missing_method(value.ty, interface).map(|method| message!(phrase.missing_method, method))
            }
            (Shape::Int(_) | Shape::Float(_), Some(constant)) if constant.integer().is_some() => {
                Some(message!(phrase.overflows))
            }
            (Shape::Int(_), Some(Constant::Number(_))) => Some(message!(phrase.truncated)),
            _ => None,
        };
        invalid(
            value.span,
            reason.map_or(message.clone(), |reason| message!(compiler.cannot_use_because, message, reason)),
        )
    }

    /// Checks the conversion `to(value)`.
    pub(crate) fn convert(&mut self, mut value: Expr, to: Type, span: Span) -> Result<Expr> {
        let refuse = |checker: &Self, value: &Expr| {
            invalid(
                span,
                message!(compiler.cannot_convert, value = checker.describe(value), ty = checker.types.name(to)),
            )
        };
        let shape = self.types.shape(to).clone();
        if let Some(constant) = value.constant().filter(|_| shape.is_ordered() || shape.is_bool()) {
            let converted = if shape.is_string() && self.types.shape(value.ty).is_integer() {
                let rune = constant.to_i128().and_then(|code| char::from_u32(code.try_into().ok()?));
                Some(Constant::String(rune.unwrap_or(char::REPLACEMENT_CHARACTER).to_string().as_bytes().into()))
            } else {
                self.represent(constant, to)
            };
            return Ok(Expr::new(ExprKind::Const(converted.ok_or_else(|| refuse(self, &value))?), to, span));
        }
        if value.ty.is_untyped() {
            // In `T(1)` for a type parameter `T`, compilers that don't fold this give the constant its default type if
            // it fits, and convert it in each instance.
            let keeps_type = shape.is_parameter()
                && !self.target.has(FrontEndFeature::FoldsGenericConstants)
                && value.constant().is_some()
                && self.can_be(&value, value.ty.defaulted());
            value = match self.can_be(&value, to) {
                true if keeps_type => self.defaulted(value)?,
                true => self.typed_as(value, to),
                false if value.ty == Type::NIL || self.types.is(to, Shape::is_number) => {
                    return Err(refuse(self, &value));
                }
                false => self.defaulted(value)?,
            };
        }
        let how = self.explicit_conversion(value.ty, to, span)?.ok_or_else(|| refuse(self, &value))?;
        self.library.uses.addresses |= value.ty != to
            && self.types.is(value.ty, |shape| *shape == Shape::UnsafePointer)
            || shape == Shape::UnsafePointer && self.types.is(value.ty, Shape::is_integer);
        Ok(Expr::new(ExprKind::Convert { how, operand: self.tree.add(value), implicit: false }, to, span))
    }

    /// The kind of conversion from `from` to `to`, or `None` if it is not allowed. With a type parameter, every type
    /// that its constraint lists must convert, and the kind is worked out again for each instance.
    pub(crate) fn explicit_conversion(&self, from: Type, to: Type, span: Span) -> Result<Option<Conversion>> {
        if self.assignable(from, to) && !matches!(self.types.shape(to), Shape::Float(_)) {
            return Ok(Some(if from == to { Conversion::Identity } else { self.assignment_conversion(from, to) }));
        }
        let members = |ty| self.types.terms(ty).map_or(vec![ty], |terms| terms.iter().map(|term| term.ty).collect());
        let mut conversion = None;
        for from in members(from) {
            for to in members(to) {
                let Some(how) = self.conversion(from, to, span)? else { return Ok(None) };
                conversion = Some(how);
            }
        }
        Ok(conversion)
    }

    fn conversion(&self, from: Type, to: Type, span: Span) -> Result<Option<Conversion>> {
        let types = &self.types;
        let is_text = |element: &Type| matches!(types.underlying(*element), Type::BYTE | Type::RUNE);
        Ok(Some(match (types.shape(from), types.shape(to)) {
            // A conversion rounds a float, even to its own type.
            (Shape::Float(_), Shape::Float(_)) => Conversion::Number,
            (Shape::Int(a), Shape::Int(b)) if a == b => Conversion::Retype,
            // Struct tags are ignored, except for an interface: only a type that implements it exactly converts to it.
            (_, to_shape) if !to_shape.is_interface() && self.identical_ignoring_tags(from, to) => Conversion::Retype,
            (Shape::Pointer(a), Shape::Pointer(b))
                if !types.has_name(from) && !types.has_name(to) && self.identical_ignoring_tags(*a, *b) =>
            {
                Conversion::Retype
            }
            (a, b) if a.is_number() && b.is_number() => Conversion::Number,
            (Shape::Int(_), Shape::String) => Conversion::ToString,
            (Shape::Slice(element), Shape::String) if is_text(element) => Conversion::ToString,
            (Shape::String, Shape::Slice(element)) if is_text(element) => Conversion::ToSlice,
            (Shape::Slice(a), Shape::Array(_, b)) if a == b => {
                self.require(LanguageFeature::SliceToArray, span, message!(phrase.slice_to_array))?;
                Conversion::ToArray
            }
            (Shape::Slice(a), Shape::Pointer(array)) if matches!(types.shape(*array), Shape::Array(_, b) if a == b) => {
                self.require(LanguageFeature::SliceToArrayPointer, span, message!(phrase.slice_to_array_pointer))?;
                Conversion::ToArrayPointer
            }
            (Shape::UnsafePointer, other) | (other, Shape::UnsafePointer)
                if other.is_pointer() || [from, to].map(|ty| types.underlying(ty)).contains(&Type::UINTPTR) =>
            {
                Conversion::Retype
            }
            _ => return Ok(None),
        }))
    }

    /// Whether the underlying types of `a` and `b` are identical if struct tags are ignored.
    fn identical_ignoring_tags(&self, a: Type, b: Type) -> bool {
        let same_part =
            |(a, b)| a == b || !self.types.has_name(a) && !self.types.has_name(b) && self.identical_ignoring_tags(a, b);
        let (x, y) = (self.types.shape(a), self.types.shape(b));
        let same_structure = match (x, y) {
            (Shape::Struct(x), Shape::Struct(y)) => x
                .iter()
                .map(|field| (&field.name, field.embedded, field.hidden))
                .eq(y.iter().map(|field| (&field.name, field.embedded, field.hidden))),
            _ if x.parts().is_empty() || x.parts().len() != y.parts().len() => {
                return self.types.underlying(a) == self.types.underlying(b);
            }
            _ => x.with_parts(&y.parts()) == *y,
        };
        same_structure && x.parts().into_iter().zip(y.parts()).all(same_part)
    }
}
