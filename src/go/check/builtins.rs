//! Calls of the built-in functions, and of those in `unsafe`.

use super::Checker;
use super::exprs::Operand;
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::constant::Constant;
use crate::go::ir::{AppendSite, Builtin, Expr, Op};
use crate::go::syntax::ast;
use crate::go::types::{Shape, Type};
use crate::runtime::{Feature, Release};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predeclared {
    Plain(Builtin),
    Append,
    New,
    Sizeof,
    Alignof,
    Offsetof,
}

impl Predeclared {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "append" => Self::Append,
            "new" => Self::New,
            "len" => Self::Plain(Builtin::Len),
            "cap" => Self::Plain(Builtin::Cap),
            "make" => Self::Plain(Builtin::Make),
            "copy" => Self::Plain(Builtin::Copy),
            "clear" => Self::Plain(Builtin::Clear),
            "delete" => Self::Plain(Builtin::Delete),
            "min" => Self::Plain(Builtin::Min),
            "max" => Self::Plain(Builtin::Max),
            "panic" => Self::Plain(Builtin::Panic),
            "recover" => Self::Plain(Builtin::Recover),
            "print" => Self::Plain(Builtin::Print),
            "println" => Self::Plain(Builtin::Println),
            "unsafe.SliceData" => Self::Plain(Builtin::SliceData),
            "unsafe.Sizeof" => Self::Sizeof,
            "unsafe.Alignof" => Self::Alignof,
            "unsafe.Offsetof" => Self::Offsetof,
            _ => return None,
        })
    }

    pub(super) fn since(self) -> u8 {
        let release = match self {
            Self::Plain(Builtin::Min | Builtin::Max | Builtin::Clear) => Feature::MinMaxClear.since(),
            Self::Plain(Builtin::SliceData) => Feature::SliceData.since(),
            _ => Release::OLDEST,
        };
        release.minor()
    }

    /// The fewest and the most arguments.
    fn arity(self) -> (usize, usize) {
        match self {
            Self::Plain(Builtin::Recover) => (0, 0),
            Self::Plain(Builtin::Print | Builtin::Println) => (0, usize::MAX),
            Self::Append | Self::Plain(Builtin::Min | Builtin::Max) => (1, usize::MAX),
            Self::Plain(Builtin::Make) => (1, 3),
            Self::Plain(Builtin::Copy | Builtin::Delete) => (2, 2),
            _ => (1, 1),
        }
    }
}

impl Checker<'_> {
    pub(super) fn builtin_named(&self, name: &str, span: Span) -> Result<Option<Predeclared>> {
        match (name, Predeclared::from_name(name)) {
            ("complex" | "real" | "imag", _) => Err(unsupported(span, "complex numbers")),
            ("close", _) => Err(unsupported(span, "channels")),
            (_, Some(builtin)) => self.require_minor(builtin.since(), span, name).map(|()| Some(builtin)),
            _ => Ok(None),
        }
    }

    pub(super) fn builtin(&mut self, builtin: Predeclared, call: &ast::Call, span: Span) -> Result<Expr> {
        let takes_type = matches!(builtin, Predeclared::New | Predeclared::Plain(Builtin::Make));
        let mut args = if takes_type { Vec::new() } else { self.arguments(call)? };
        let (count, (fewest, most)) = (args.len().max(call.args.len()), builtin.arity());
        let name = self.text(call.callee.span);
        if call.spread && (builtin != Predeclared::Append || count != 2) {
            return Err(invalid(span, format!("invalid use of ... in this call to {name}")));
        }
        if !(fewest..=most).contains(&count) {
            return Err(invalid(
                span,
                format!("{} arguments for {name}", if count < fewest { "not enough" } else { "too many" }),
            ));
        }
        match builtin {
            Predeclared::Append => self.append(args, call.spread, span),
            Predeclared::New => self.new_value(&call.args[0], span),
            Predeclared::Plain(Builtin::Make) => self.make(&call.args, span),
            Predeclared::Plain(builtin @ (Builtin::Len | Builtin::Cap)) => self.length(builtin, args.remove(0), span),
            Predeclared::Plain(builtin @ (Builtin::Min | Builtin::Max)) => self.extreme(builtin, args, span),
            Predeclared::Plain(builtin) => self.other_builtin(builtin, args, &name, span),
            _ => self.measurement(builtin, args.remove(0), span),
        }
    }

    fn append(&mut self, mut args: Vec<Expr>, spread: bool, span: Span) -> Result<Expr> {
        let slice = args.remove(0);
        let Shape::Slice(element) = self.types.core(slice.ty) else { return Err(self.cannot("append to", &slice)) };
        let items = if spread {
            vec![self.source_of_elements(args.remove(0), element, "argument to append")?]
        } else {
            self.variadic_elements(args, slice.ty, "argument to append")?
        };
        let site = AppendSite { spread, name: self.slice_name(slice.span) };
        let ty = slice.ty;
        Ok(Expr::new(Op::Append(Box::new(site)), std::iter::once(slice).chain(items).collect(), ty, span))
    }

    /// What tables call the slice written at `span`.
    pub(super) fn slice_name(&self, span: Span) -> ast::Name {
        let (text, function) = (self.text(span), &self.context.name);
        if self.context.is_main || function.is_empty() { text.into() } else { format!("{function}: {text}").into() }
    }

    /// A slice of `element`, or a string where that is a byte.
    fn source_of_elements(&mut self, source: Expr, element: Type, context: &str) -> Result<Expr> {
        let is_bytes = |shape: &Shape| matches!(shape, Shape::String | Shape::Slice(Type::BYTE));
        if element == Type::BYTE && self.types.is(source.ty, is_bytes)
            || self.types.core(source.ty) == Shape::Slice(element)
        {
            return self.defaulted(source);
        }
        let slice = self.types.intern(Shape::Slice(element));
        self.assign(source, slice, context)
    }

    fn new_value(&mut self, arg: &ast::Expr, span: Span) -> Result<Expr> {
        let (ty, args) = match self.operand(arg)? {
            Operand::Type(ty) => (ty, Vec::new()),
            operand => {
                self.require(Feature::NewOfValue, arg.span, "new(value)")?;
                let value = self.single(operand, arg.span)?;
                let value = self.defaulted(value)?;
                (value.ty, vec![value])
            }
        };
        Ok(Expr::new(Op::New, args, self.make_type(Shape::Pointer(ty), span)?, span))
    }

    fn make(&mut self, args: &[ast::Expr], span: Span) -> Result<Expr> {
        let ty = self.ty(&args[0])?;
        let sizes = args[1..].iter().map(|size| self.index_value(size, None)).collect::<Result<Vec<_>>>()?;
        let problem = match (self.types.core(ty), &sizes[..]) {
            (Shape::Slice(_), []) => "a slice needs a length",
            (Shape::Slice(_), [len, cap]) if cap.constant().is_some() && len.constant() > cap.constant() => {
                "its length is larger than its capacity"
            }
            (Shape::Slice(_), _) | (Shape::Map(..), [] | [_]) => {
                return Ok(Expr::new(Op::Builtin(Builtin::Make), sizes, ty, span));
            }
            (Shape::Map(..), _) => "a map takes one size",
            _ => "it is no slice or map",
        };
        Err(invalid(span, format!("cannot make {}: {problem}", self.types.name(ty))))
    }

    fn length(&mut self, builtin: Builtin, value: Expr, span: Span) -> Result<Expr> {
        let value = self.defaulted(value)?;
        let value = self.through_array_pointer(value);
        let has_it = |shape: &Shape| match shape {
            Shape::Slice(_) | Shape::Array(..) => true,
            Shape::String | Shape::Map(..) => builtin == Builtin::Len,
            _ => false,
        };
        if !self.types.is(value.ty, has_it) {
            return Err(self
                .cannot(if builtin == Builtin::Len { "take the length of" } else { "take the capacity of" }, &value));
        }
        match self.known_length(&value).filter(|_| !has_call(&value)) {
            Some(len) => self.constant_of(Constant::int(len), Type::INT, span),
            None => Ok(Expr::new(Op::Builtin(builtin), vec![value], Type::INT, span)),
        }
    }

    fn extreme(&mut self, builtin: Builtin, args: Vec<Expr>, span: Span) -> Result<Expr> {
        let mut widest = args[0].clone();
        for arg in &args[1..] {
            widest = self.match_types(widest, arg.clone(), false, span)?.0;
        }
        if !self.types.is(widest.ty, Shape::is_ordered) {
            return Err(self.cannot("order", &widest));
        }
        let constants: Option<Vec<_>> = args.iter().map(Expr::constant).collect();
        let fold = |constants: Vec<&Constant>| {
            let constants = constants.into_iter().cloned();
            if builtin == Builtin::Min { constants.min() } else { constants.max() }
        };
        if let Some(constant) = constants.and_then(fold) {
            return self.constant_of(constant, widest.ty, span);
        }
        let ty = widest.ty.defaulted();
        let args = args.into_iter().map(|arg| self.assign(arg, ty, "this call")).collect::<Result<_>>()?;
        Ok(Expr::new(Op::Builtin(builtin), args, ty, span))
    }

    fn other_builtin(&mut self, builtin: Builtin, mut args: Vec<Expr>, name: &str, span: Span) -> Result<Expr> {
        let (nothing, any, context) = (self.types.tuple(&[]), self.types.any(), format!("argument to {name}"));
        let ty = match (builtin, args.first().map(|first| self.types.core(first.ty))) {
            (Builtin::Recover, _) => {
                self.in_library(span, Self::make_plain_error)?;
                any
            }
            (Builtin::Clear, Some(Shape::Slice(_) | Shape::Map(..))) => nothing,
            (Builtin::SliceData, Some(Shape::Slice(element))) => self.types.intern(Shape::Pointer(element)),
            (Builtin::Copy, Some(Shape::Slice(element))) if args[1].ty != Type::NIL => {
                let source = self.source_of_elements(args.remove(1), element, &context)?;
                args.push(source);
                Type::INT
            }
            (Builtin::Delete, Some(Shape::Map(key, _))) => {
                let key = self.assign(args.remove(1), key, &context)?;
                args.push(key);
                nothing
            }
            (Builtin::Panic, _) => {
                args = vec![self.assign(args.remove(0), any, &context)?];
                nothing
            }
            (Builtin::Print | Builtin::Println, _) => {
                args = args.into_iter().map(|arg| self.defaulted(arg)).collect::<Result<_>>()?;
                let is_aggregate =
                    |arg: &&Expr| matches!(self.types.shape(arg.ty), Shape::Struct(_) | Shape::Array(..));
                if let Some(aggregate) = args.iter().find(is_aggregate) {
                    return Err(self.cannot(name, aggregate).hint("use fmt.Println"));
                }
                nothing
            }
            _ => return Err(self.cannot(&format!("call {name} on"), &args[0])),
        };
        Ok(Expr::new(Op::Builtin(builtin), args, ty, span))
    }

    /// `unsafe.Sizeof`, `Alignof` and `Offsetof`.
    fn measurement(&mut self, builtin: Predeclared, value: Expr, span: Span) -> Result<Expr> {
        let value = self.defaulted(value)?;
        if self.types.is_generic(value.ty) {
            return Ok(Expr::leaf(Op::Zero, Type::UINTPTR, span));
        }
        let layout = self.measure(value.ty, span)?;
        let bytes = match builtin {
            Predeclared::Sizeof => layout.size,
            Predeclared::Alignof => layout.align,
            _ => self.offset(&value)?,
        };
        self.constant_of(Constant::int(bytes), Type::UINTPTR, span)
    }

    /// Where a selected field starts in the struct that the author named.
    fn offset(&self, field: &Expr) -> Result<u64> {
        let Op::Field(index) = field.op else {
            return Err(invalid(field.span, "unsafe.Offsetof needs a field, such as x.f"));
        };
        let owner = &field.args[0];
        self.measure(owner.ty, field.span)?;
        // A step that the author did not write has the span of its own operand.
        let is_implied = |step: &Expr| matches!(step.op, Op::Field(_)) && step.span == step.args[0].span;
        if matches!(owner.op, Op::Deref) && is_implied(&owner.args[0]) {
            return Err(invalid(field.span, "the field is embedded through a pointer"));
        }
        Ok(self.types.offsets(owner.ty)[index].bytes + if is_implied(owner) { self.offset(owner)? } else { 0 })
    }
}

pub(super) fn has_call(expr: &Expr) -> bool {
    expr.any(&|part| {
        matches!(part.op, Op::Call(_) | Op::Append(_) | Op::Builtin(_))
            || matches!(part.op, Op::New) && part.args.is_empty()
    })
}
