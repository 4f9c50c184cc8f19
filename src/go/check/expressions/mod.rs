//! Expressions. This file finds out what an expression denotes, and checks indexing, slicing and type assertions.

pub(super) mod assignability;
pub(super) mod builtins;
pub(super) mod calls;
pub(super) mod composites;
pub(super) mod operators;
pub(super) mod selectors;

use crate::diagnostic::{Error, Result, Span, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::check::expressions::builtins::Predeclared;
use crate::go::check::scope::Entity;
use crate::go::constant::Constant;
use crate::go::library::Package;
use crate::go::syntax::ast::{self, ExprKind as Written};
use crate::go::tree::{Expr, ExprId, ExprKind, FuncId};
use crate::go::types::{Shape, Type};
use crate::message::{Message, message};
use crate::runtime::LanguageFeature;

/// What an expression denotes. The syntax alone does not tell: `a[b]` may be a value, a type or a generic function.
pub(crate) enum Operand {
    Value(Expr),
    Type(Type),
    /// A generic type without its type arguments, by its index in `Generics::types`.
    GenericType(usize),
    /// A generic function, by its index in `Generics::templates`, with the type arguments that are written out.
    GenericFunc(usize, Vec<Type>),
    /// A method with type parameters of its own, with its receiver. The rest is as for a generic function.
    GenericMethod(ExprId, usize, Vec<Type>),
    Builtin(Predeclared),
    Package(&'static Package),
}

impl Checker<'_> {
    pub(crate) fn operand(&mut self, expr: &ast::Expr) -> Result<Operand> {
        self.nested(expr.span, |checker| match &expr.kind {
            Written::Name(name) => {
                let entity = checker.lookup(name, expr.span)?;
                Ok(checker.entity_operand(entity, expr.span))
            }
            Written::Paren(inner) => {
                let mut inner = checker.operand(inner)?;
                if let Operand::Value(Expr { kind: ExprKind::Logical { parenthesized, .. }, .. }) = &mut inner {
                    *parenthesized = true;
                }
                Ok(inner)
            }
            Written::Selector(base, member) => checker.selector(base, member, expr.span),
            Written::Index(base, indexes) => checker.index_or_instantiate(base, indexes, expr.span),
            Written::Unary(op, operand) => checker.unary(*op, operand, expr.span),
            Written::ArrayType(..)
            | Written::SliceType(_)
            | Written::MapType(..)
            | Written::ChanType(..)
            | Written::FuncType(_)
            | Written::StructType(_)
            | Written::InterfaceType(_) => checker.type_literal(expr).map(Operand::Type),
            _ => checker.plain_value(expr).map(Operand::Value),
        })
    }

    /// Checks an expression whose syntax shows that it is a value, such as a call or a number.
    fn plain_value(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let span = expr.span;
        match &expr.kind {
            Written::Number(number) => {
                if number.modern {
                    self.require(LanguageFeature::ModernNumbers, span, message!(phrase.modern_number))?;
                }
                let ty = if number.is_float { Type::UNTYPED_FLOAT } else { Type::UNTYPED_INT };
                self.constant_of(Constant::Number(number.value.clone().into()), ty, span)
            }
            Written::Rune(rune) => self.constant_of(Constant::int(u32::from(*rune)), Type::UNTYPED_RUNE, span),
            Written::String(bytes) => self.constant_of(Constant::String(bytes.clone()), Type::UNTYPED_STRING, span),
            Written::Composite(Some(ty), elements) => self.typed_composite(ty, elements, span),
            Written::Func(signature, body) => self.function_literal(signature, body, span),
            Written::Slice(base, bounds) => self.slice(base, bounds, span),
            Written::Assert(base, Some(ty)) => {
                let (base, asserted) = (self.interface_value(base)?, self.ty(ty)?);
                self.check_assertable(&base, asserted, ty.span)?;
                Ok(Expr::new(ExprKind::Assert { interface: self.tree.add(base), proven: false }, asserted, span))
            }
            Written::Call(call) => self.call(call, span),
            Written::Binary(op, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(*op, left, right, span)
            }
            Written::Assert(_, None) => Err(invalid(span, message!(compiler.type_guard))),
            _ => Err(invalid(span, message!(compiler.missing_literal_type))),
        }
    }

    /// The operand for a mention of `entity` at `span`. A variable now counts as used, unless an inquiry mentions it.
    pub(crate) fn entity_operand(&mut self, entity: Entity, span: Span) -> Operand {
        match entity {
            Entity::Const(constant, ty) => Operand::Value(Expr::new(ExprKind::Const(constant), ty, span)),
            Entity::Var(var) => {
                self.locals[var.0 as usize].used |= !self.inquiries.is_active;
                Operand::Value(self.read(var, span))
            }
            Entity::Func(func) => Operand::Value(self.function_value(func, span)),
            Entity::Type(ty) => Operand::Type(ty),
            Entity::GenericType(index) => Operand::GenericType(index),
            Entity::GenericFunc(index) => Operand::GenericFunc(index, Vec::new()),
            Entity::Builtin(builtin) => Operand::Builtin(builtin),
            Entity::Package(package) => Operand::Package(package),
            Entity::Nil | Entity::Global(_) | Entity::Import(_) => {
                Operand::Value(Expr::new(ExprKind::Zero, Type::NIL, span))
            }
        }
    }

    pub(crate) fn function_value(&self, func: FuncId, span: Span) -> Expr {
        Expr::new(ExprKind::Func(self.func_ref(func)), self.function_types[func.0 as usize], span)
    }

    /// Checks an expression that must have exactly one value.
    pub(crate) fn value(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let operand = self.operand(expr)?;
        self.single_value(operand, expr.span)
    }

    /// The value of `operand`, which must have exactly one.
    pub(crate) fn single_value(&mut self, operand: Operand, span: Span) -> Result<Expr> {
        let value = self.values_of(operand, span)?;
        match self.types.shape(value.ty) {
            Shape::Tuple(values) if values.is_empty() => {
                Err(invalid(span, message!(compiler.no_value, code = self.text(span))))
            }
            Shape::Tuple(_) => Err(invalid(span, message!(compiler.several_values, code = self.text(span)))),
            _ => Ok(value),
        }
    }

    /// Checks an expression that may have any number of values. Unless there is exactly one, its type is a tuple.
    pub(crate) fn values(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let operand = self.operand(expr)?;
        self.values_of(operand, expr.span)
    }

    fn values_of(&mut self, operand: Operand, span: Span) -> Result<Expr> {
        let problem = match operand {
            Operand::Value(value) => return Ok(value),
            Operand::GenericFunc(index, given) if !given.is_empty() => {
                let arguments = self.infer(index, &given, &[], false, span)?;
                let func = self.instantiate_function(index, arguments, span)?;
                return Ok(self.function_value(func, span));
            }
            Operand::GenericFunc(..) => {
                return Err(unsupported(span, message!(phrase.generic_value))
                    .hint(message!(hint.name_type_arguments, code = self.text(span))));
            }
            Operand::GenericMethod(..) => return Err(unsupported(span, message!(phrase.generic_method_value))),
            Operand::Type(_) | Operand::GenericType(_) => message!(compiler.type_as_value, code = self.text(span)),
            Operand::Builtin(_) => message!(compiler.builtin_as_value, code = self.text(span)),
            Operand::Package(_) => message!(compiler.package_as_value, code = self.text(span)),
        };
        Err(invalid(span, problem))
    }

    pub(crate) fn interface_value(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let value = self.value(expr)?;
        if self.types.shape(value.ty).is_interface() {
            return Ok(value);
        }
        Err(invalid(expr.span, message!(compiler.not_an_interface, value = self.describe(&value))))
    }

    /// Fails if the interface `value` can never hold the type `asserted`.
    pub(crate) fn check_assertable(&self, value: &Expr, asserted: Type, span: Span) -> Result<()> {
        if matches!(self.types.shape(asserted), Shape::Interface(_) | Shape::Parameter(_))
            || self.types.implements(asserted, value.ty)
        {
            return Ok(());
        }
        Err(invalid(span, message!(compiler.impossible_assertion, value = self.describe(value), ty = self.text(span))))
    }

    fn index_or_instantiate(&mut self, base: &ast::Expr, indexes: &[ast::Expr], span: Span) -> Result<Operand> {
        let operand = self.operand(base)?;
        let mut types = || indexes.iter().map(|ty| self.ty(ty)).collect::<Result<Vec<_>>>();
        match (operand, indexes) {
            (Operand::GenericType(index), _) => {
                let arguments = types()?;
                self.instantiate_type(index, arguments, span).map(Operand::Type)
            }
            (Operand::GenericFunc(index, given), _) if given.is_empty() => Ok(Operand::GenericFunc(index, types()?)),
            (Operand::GenericMethod(receiver, index, given), _) if given.is_empty() => {
                Ok(Operand::GenericMethod(receiver, index, types()?))
            }
            (operand, [index]) => {
                let base = self.single_value(operand, base.span)?;
                self.index(base, index, span).map(Operand::Value)
            }
            _ => Err(invalid(span, message!(compiler.several_indexes))),
        }
    }

    /// Dereferences `value` if it is a pointer to an array, since `p[i]` is short for `(*p)[i]`.
    fn through_array_pointer(&mut self, value: Expr) -> Expr {
        match self.types.core(value.ty) {
            Shape::Pointer(array) if self.types.shape(array).is_array() => {
                self.wrap(value, array, |pointer| ExprKind::Deref { pointer })
            }
            _ => value,
        }
    }

    /// Whether `ty` is a string, a `[]byte`, or a type parameter that allows only those, as `~string | ~[]byte` does.
    pub(crate) fn is_bytes(&self, ty: Type) -> bool {
        self.types.is(ty, |shape| matches!(shape, Shape::String | Shape::Slice(Type::BYTE)))
    }

    /// The length of `value` if it is an array, a pointer to an array, or a constant string.
    pub(crate) fn known_length(&self, value: &Expr) -> Option<u64> {
        match (value.constant(), self.types.shape(value.ty)) {
            (Some(Constant::String(bytes)), _) => Some(bytes.len() as u64),
            (_, Shape::Pointer(to)) => self.types.length(*to),
            _ => self.types.length(value.ty),
        }
    }

    fn index(&mut self, base: Expr, index: &ast::Expr, span: Span) -> Result<Expr> {
        let base = self.through_array_pointer(base);
        let element = match self.types.core(base.ty) {
            Shape::Map(key, value) => {
                let key = self.assigned(index, key, &message!(phrase.map_index))?;
                return Ok(Expr::new(
                    ExprKind::MapIndex { map: self.tree.add(base), key: self.tree.add(key) },
                    value,
                    span,
                ));
            }
            Shape::Slice(element) | Shape::Array(_, element) => element,
            _ if self.is_bytes(base.ty) => Type::BYTE,
            _ => return Err(self.cannot(message!(action.index), &base)),
        };
        let index = self.index_value(index, self.known_length(&base))?;
        let base = self.defaulted(base)?;
        Ok(Expr::new(ExprKind::Index { base: self.tree.add(base), index: self.tree.add(index) }, element, span))
    }

    /// Checks an index or a size, which must be an integer. A constant must be at least 0 and less than `end`.
    pub(crate) fn index_value(&mut self, expr: &ast::Expr, end: Option<u64>) -> Result<Expr> {
        let mut index = self.value(expr)?;
        if index.ty.is_untyped() && self.types.shape(index.ty).is_number() {
            index = self.assign(index, Type::INT, &message!(phrase.index))?;
        }
        if !self.types.is(index.ty, Shape::is_integer) {
            return Err(invalid(expr.span, message!(compiler.index_not_integer, value = self.describe(&index))));
        }
        let end = end.unwrap_or(self.target.arch().max_int() + 1);
        match index.constant().and_then(Constant::to_i128) {
            Some(at @ ..0) => Err(invalid(expr.span, message!(compiler.negative_index, at))),
            Some(at) if at >= end.into() => Err(invalid(expr.span, message!(compiler.out_of_bounds, at, end))),
            _ => Ok(index),
        }
    }

    fn slice(&mut self, base: &ast::Expr, bounds: &[Option<ast::Expr>; 3], span: Span) -> Result<Expr> {
        let base = self.value(base)?;
        let base = self.defaulted(base)?;
        let end = self.known_length(&base).map(|len| len + 1);
        let (ty, base) = match self.types.core(base.ty) {
            Shape::String if bounds[2].is_some() => return Err(invalid(span, message!(compiler.string_three_indexes))),
            Shape::String | Shape::Slice(_) => (base.ty, base),
            Shape::Array(_, element) if self.tree.is_addressable(&base, &self.types) => {
                (self.types.intern(Shape::Slice(element)), self.address(base))
            }
            Shape::Pointer(array) if self.types.shape(array).is_array() => {
                (self.types.intern(Shape::Slice(self.types.element(array))), base)
            }
            _ if self.is_bytes(base.ty) && bounds[2].is_none() => (base.ty, base),
            Shape::Array(..) => {
                return Err(invalid(span, message!(compiler.unaddressable_slice)).hint(message!(hint.store_array)));
            }
            _ => return Err(self.cannot(message!(action.slice), &base)),
        };
        let mut checked = [None; 3];
        for (bound, checked) in bounds.iter().zip(&mut checked) {
            *checked =
                bound.as_ref().map(|bound| self.index_value(bound, end)).transpose()?.map(|bound| self.tree.add(bound));
        }
        if !checked.iter().flatten().filter_map(|bound| self.tree[*bound].constant()).is_sorted() {
            return Err(invalid(span, message!(compiler.slice_order)));
        }
        let [low, high, max] = checked;
        Ok(Expr::new(ExprKind::Slice { base: self.tree.add(base), low, high, max }, ty, span))
    }

    /// The error for a value whose type does not allow `action`.
    pub(crate) fn cannot(&self, action: Message, value: &Expr) -> Error {
        if self.types.terms(value.ty).is_some() && matches!(self.types.core(value.ty), Shape::Parameter(_)) {
            return unsupported(value.span, message!(phrase.mixed_type_parameter));
        }
        invalid(value.span, message!(compiler.cannot, action, value = self.describe(value)))
    }
}
