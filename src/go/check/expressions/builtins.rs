//! Calls of the built-in functions, and of the functions of package `unsafe`.

use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::check::expressions::Operand;
use crate::go::constant::Constant;
use crate::go::syntax::ast;
use crate::go::tree::{Builtin, Expr, ExprKind, Measure, Node, Part, Sugar};
use crate::go::types::{Shape, Type};
use crate::message::{Message, message};
use crate::runtime::{LanguageFeature, Release};

/// A built-in function, or a function of package `unsafe`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Predeclared {
    /// A function whose call becomes an [`ExprKind::Builtin`]. The other variants have nodes of their own.
    Plain(Builtin),
    Append,
    New,
    Make,
    Measure(Measure),
}

impl Predeclared {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "append" => Self::Append,
            "new" => Self::New,
            "len" => Self::Plain(Builtin::Len),
            "cap" => Self::Plain(Builtin::Cap),
            "make" => Self::Make,
            "copy" => Self::Plain(Builtin::Copy),
            "clear" => Self::Plain(Builtin::Clear),
            "delete" => Self::Plain(Builtin::Delete),
            "min" => Self::Plain(Builtin::Min),
            "max" => Self::Plain(Builtin::Max),
            "panic" => Self::Plain(Builtin::Panic),
            "recover" => Self::Plain(Builtin::Recover),
            "print" => Self::Plain(Builtin::Print),
            "println" => Self::Plain(Builtin::Println),
            "close" => Self::Plain(Builtin::Close),
            "unsafe.Add" => Self::Plain(Builtin::UnsafeAdd),
            "unsafe.Slice" => Self::Plain(Builtin::UnsafeSlice),
            "unsafe.String" => Self::Plain(Builtin::UnsafeString),
            "unsafe.StringData" => Self::Plain(Builtin::StringData),
            "unsafe.SliceData" => Self::Plain(Builtin::SliceData),
            "unsafe.Sizeof" => Self::Measure(Measure::Size),
            "unsafe.Alignof" => Self::Measure(Measure::Alignment),
            "unsafe.Offsetof" => Self::Measure(Measure::Offset),
            _ => return None,
        })
    }

    /// The minor version of the first release that has this function.
    pub(crate) fn since(self) -> u8 {
        let release = match self {
            Self::Plain(Builtin::Min | Builtin::Max | Builtin::Clear) => LanguageFeature::MinMaxClear.since(),
            Self::Plain(Builtin::SliceData | Builtin::UnsafeString | Builtin::StringData) => {
                LanguageFeature::SliceData.since()
            }
            Self::Plain(Builtin::UnsafeSlice | Builtin::UnsafeAdd) => LanguageFeature::UnsafeSlices.since(),
            _ => Release::OLDEST,
        };
        release.minor()
    }

    /// The smallest and the largest number of arguments that a call may have.
    fn arity(self) -> (usize, usize) {
        match self {
            Self::Plain(Builtin::Recover) => (0, 0),
            Self::Plain(Builtin::Print | Builtin::Println) => (0, usize::MAX),
            Self::Append | Self::Plain(Builtin::Min | Builtin::Max) => (1, usize::MAX),
            Self::Make => (1, 3),
            Self::Plain(
                Builtin::Copy | Builtin::Delete | Builtin::UnsafeSlice | Builtin::UnsafeString | Builtin::UnsafeAdd,
            ) => (2, 2),
            _ => (1, 1),
        }
    }
}

impl Checker<'_> {
    pub(crate) fn builtin_named(&self, name: &str, span: Span) -> Result<Option<Predeclared>> {
        match (name, Predeclared::from_name(name)) {
            ("complex" | "real" | "imag", _) => Err(unsupported(span, message!(phrase.complex))),

            (_, Some(builtin)) => self.require_language(builtin.since(), span, name).map(|()| Some(builtin)),
            _ => Ok(None),
        }
    }

    pub(crate) fn builtin(&mut self, builtin: Predeclared, call: &ast::Call, span: Span) -> Result<Expr> {
        let takes_type = matches!(builtin, Predeclared::New | Predeclared::Make);
        let mut args = if takes_type { Vec::new() } else { self.arguments(call)? };
        let (count, (fewest, most)) = (args.len().max(call.args.len()), builtin.arity());
        let name = self.text(call.callee.span);
        if call.spread && (builtin != Predeclared::Append || count != 2) {
            return Err(invalid(span, message!(compiler.builtin_dots, name)));
        }
        if !(fewest..=most).contains(&count) {
            return Err(invalid(
                span,
                if count < fewest {
                    message!(compiler.too_few_for_builtin, name)
                } else {
                    message!(compiler.too_many_for_builtin, name)
                },
            ));
        }
        if matches!(builtin, Predeclared::Plain(Builtin::UnsafeSlice | Builtin::SliceData))
            && matches!(self.types.shape(args[0].ty), Shape::Parameter(_))
        {
            self.require(LanguageFeature::GenericUnsafeSlices, span, message!(phrase.of_type_parameter, name))?;
        }
        match builtin {
            Predeclared::Append => self.append(args, call.spread, span),
            Predeclared::New => self.new_value(&call.args[0], span),
            Predeclared::Make => self.make(&call.args, span),
            Predeclared::Plain(builtin @ (Builtin::Len | Builtin::Cap)) => self.length(builtin, args.remove(0), span),
            Predeclared::Plain(builtin @ (Builtin::Min | Builtin::Max)) => self.min_or_max(builtin, args, span),
            Predeclared::Plain(builtin @ (Builtin::UnsafeSlice | Builtin::UnsafeString | Builtin::UnsafeAdd)) => {
                self.unsafe_from_pointer(builtin, args, span)
            }
            Predeclared::Plain(builtin) => self.other_builtin(builtin, args, &name, span),
            Predeclared::Measure(what) => {
                self.note_folded(args[0].clone());
                self.measurement(what, args.remove(0), span)
            }
        }
    }

    fn append(&mut self, mut args: Vec<Expr>, spread: bool, span: Span) -> Result<Expr> {
        let slice = args.remove(0);
        let Shape::Slice(element) = self.types.core(slice.ty) else {
            return Err(self.cannot(message!(action.append), &slice));
        };
        let items = if spread {
            vec![self.source_of_elements(args.remove(0), element, &message!(phrase.append_argument))?]
        } else {
            self.variadic_elements(args, slice.ty, &message!(phrase.append_argument))?
        };
        let ty = slice.ty;
        let kind = ExprKind::Append { slice: self.tree.add(slice), items: self.add_all(items), spread };
        let append = Expr::new(kind, ty, span);
        self.name_append(&append);
        Ok(append)
    }

    /// Checks `source` in `append(s, source...)` or `copy(s, source)`. It must be a slice of `element`, or may be a
    /// string if `element` is `byte`.
    fn source_of_elements(&mut self, source: Expr, element: Type, context: &Message) -> Result<Expr> {
        if element == Type::BYTE && self.is_bytes(source.ty) || self.types.core(source.ty) == Shape::Slice(element) {
            return self.defaulted(source);
        }
        let slice = self.types.intern(Shape::Slice(element));
        self.assign(source, slice, context)
    }

    fn new_value(&mut self, arg: &ast::Expr, span: Span) -> Result<Expr> {
        let (ty, kind) = match self.operand(arg)? {
            Operand::Type(ty) => (ty, ExprKind::New),
            operand => {
                self.require(LanguageFeature::NewOfValue, arg.span, "new(value)")?;
                let value = self.single_value(operand, arg.span)?;
                let value = self.defaulted(value)?;
                (value.ty, ExprKind::Sugar(Sugar::NewOf { value: self.tree.add(value) }))
            }
        };
        Ok(Expr::new(kind, self.make_type(Shape::Pointer(ty), span)?, span))
    }

    fn make(&mut self, args: &[ast::Expr], span: Span) -> Result<Expr> {
        let ty = self.ty(&args[0])?;
        let sizes = args[1..].iter().map(|size| self.index_value(size, None)).collect::<Result<Vec<_>>>()?;
        let problem = match (self.types.core(ty), &sizes[..]) {
            (Shape::Slice(_), []) => message!(phrase.needs_length),
            (Shape::Slice(_), [len, cap]) if cap.constant().is_some() && len.constant() > cap.constant() => {
                message!(phrase.length_above_capacity)
            }
            (Shape::Slice(_), _) | (Shape::Map(..) | Shape::Chan(..), [] | [_]) => {
                let sizes = self.add_all(sizes);
                return Ok(Expr::new(
                    ExprKind::Make { len: sizes.first().copied(), cap: sizes.get(1).copied() },
                    ty,
                    span,
                ));
            }
            (Shape::Map(..) | Shape::Chan(..), _) => message!(phrase.one_size),
            _ => message!(phrase.not_makeable),
        };
        Err(invalid(span, message!(compiler.cannot_make, ty = self.types.name(ty), problem)))
    }

    /// Checks `len(value)` or `cap(value)`. For a constant string, or an array whose expression has no call, the result
    /// is a constant.
    fn length(&mut self, builtin: Builtin, value: Expr, span: Span) -> Result<Expr> {
        let value = self.defaulted(value)?;
        let has_length = |shape: &Shape| match shape {
            Shape::Pointer(to) => self.types.shape(*to).is_array(),
            Shape::Slice(_) | Shape::Array(..) | Shape::Chan(..) => true,
            Shape::String | Shape::Map(..) => builtin == Builtin::Len,
            _ => false,
        };
        if !self.types.is(value.ty, has_length) {
            return Err(self.cannot(
                if builtin == Builtin::Len { message!(action.length) } else { message!(action.capacity) },
                &value,
            ));
        }
        match self.known_length(&value).filter(|_| !self.has_call(&value)) {
            Some(len) => {
                self.note_folded(value);
                self.constant_of(Constant::int(len), Type::INT, span)
            }
            None => Ok(Expr::new(ExprKind::Builtin { builtin, args: self.add_all([value]) }, Type::INT, span)),
        }
    }

    /// Records the variables in an operand that is folded away, such as `a` in the constant `len(a)`. Old compilers
    /// still make a function literal capture them.
    fn note_folded(&mut self, operand: Expr) {
        let (operand, mut reads) = (self.tree.add(operand), Vec::new());
        self.tree.walk(operand, &mut |node| {
            if let Node::Expr(id) = node {
                reads.extend(self.tree[id].var().map(|var| (self.tree[id].span, var)));
            }
        });
        self.tree.folded_reads.extend(reads);
    }

    fn min_or_max(&mut self, builtin: Builtin, args: Vec<Expr>, span: Span) -> Result<Expr> {
        let mut widest = args[0].clone();
        for arg in &args[1..] {
            widest = self.match_types(widest, arg.clone(), false, span)?.0;
        }
        if !self.types.is(widest.ty, Shape::is_ordered) {
            return Err(self.cannot(message!(action.order), &widest));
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
        let args = args
            .into_iter()
            .map(|arg| self.assign(arg, ty, &message!(phrase.this_call)))
            .collect::<Result<Vec<_>>>()?;
        Ok(Expr::new(ExprKind::Builtin { builtin, args: self.add_all(args) }, ty, span))
    }

    fn other_builtin(&mut self, builtin: Builtin, mut args: Vec<Expr>, name: &str, span: Span) -> Result<Expr> {
        let (nothing, any, context) = (self.types.tuple(&[]), self.types.any(), message!(phrase.argument, name));
        let ty = match (builtin, args.first().map(|first| self.types.core(first.ty))) {
            (Builtin::Recover, _) => {
                self.make_runtime_error(span)?;
                any
            }
            (Builtin::Clear, Some(Shape::Slice(_) | Shape::Map(..)))
            | (Builtin::Close, Some(Shape::Chan("chan" | "chan<-", _))) => nothing,
            (Builtin::StringData, Some(Shape::String)) => {
                args = vec![self.assign(args.remove(0), Type::STRING, &context)?];
                self.library.uses.addresses = true;
                self.types.intern(Shape::Pointer(Type::BYTE))
            }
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
                    return Err(invalid(
                        aggregate.span,
                        message!(compiler.cannot_print, name, value = self.describe(aggregate)),
                    )
                    .hint(message!(hint.use_println)));
                }
                nothing
            }
            _ => return Err(self.cannot(message!(action.call_builtin, name), &args[0])),
        };
        Ok(Expr::new(ExprKind::Builtin { builtin, args: self.add_all(args) }, ty, span))
    }

    /// Checks a call of `unsafe.Slice`, `unsafe.String` or `unsafe.Add`, which all take a pointer and an integer.
    fn unsafe_from_pointer(&mut self, builtin: Builtin, mut args: Vec<Expr>, span: Span) -> Result<Expr> {
        let (count, pointer) = (args.remove(1), args.remove(0));
        let (wanted, ty) = match (builtin, self.types.core(pointer.ty)) {
            (Builtin::UnsafeAdd, _) => (Type::UNSAFE_POINTER, Type::UNSAFE_POINTER),
            (Builtin::UnsafeString, _) => (self.types.intern(Shape::Pointer(Type::BYTE)), Type::STRING),
            (_, Shape::Pointer(element)) => (pointer.ty, self.types.intern(Shape::Slice(element))),
            _ => return Err(self.cannot(message!(action.slice_at), &pointer)),
        };
        let count =
            if count.ty.is_untyped() { self.assign(count, Type::INT, &message!(phrase.this_call))? } else { count };
        let is_negative = builtin != Builtin::UnsafeAdd
            && count.constant().and_then(Constant::to_i128).is_some_and(|count| count < 0);
        if is_negative || !self.types.is(count.ty, Shape::is_integer) {
            return Err(self.cannot(message!(action.count), &count));
        }
        self.library.uses.addresses = true;
        let args = [self.assign(pointer, wanted, &message!(phrase.this_call))?, count];
        Ok(Expr::new(ExprKind::Builtin { builtin, args: self.add_all(args) }, ty, span))
    }

    /// Checks a call of `unsafe.Sizeof`, `unsafe.Alignof` or `unsafe.Offsetof`. The result is a constant unless the
    /// size depends on a type parameter.
    fn measurement(&mut self, what: Measure, value: Expr, span: Span) -> Result<Expr> {
        let value = self.defaulted(value)?;
        let measured = match value.kind {
            ExprKind::Field { base, .. } if what == Measure::Offset => self.tree[base].ty,
            ExprKind::PointerField { pointer, .. } if what == Measure::Offset => {
                self.types.element(self.tree[pointer].ty)
            }
            _ => value.ty,
        };
        self.measure(measured, span)?;
        if self.has_variable_size(measured) {
            return Ok(Expr::new(
                ExprKind::Sugar(Sugar::Measure { what, operand: self.tree.add(value) }),
                Type::UINTPTR,
                span,
            ));
        }
        self.constant_of(self.measured(what, &value)?, Type::UINTPTR, span)
    }

    /// Whether the size of `ty` depends on a type parameter, as that of `[2]T` does and that of `[]T` does not.
    fn has_variable_size(&self, ty: Type) -> bool {
        match self.types.shape(ty) {
            _ if !self.types.is_generic(ty) => false,
            Shape::Parameter(_) => true,
            shape @ (Shape::Array(..) | Shape::Struct(_)) => {
                shape.parts().into_iter().any(|part| self.has_variable_size(part))
            }
            _ => false,
        }
    }

    /// The size, alignment or offset of `value`, whose type must have a fixed size.
    pub(crate) fn measured(&self, what: Measure, value: &Expr) -> Result<Constant> {
        let layout = self.measure(value.ty, value.span.unwrap_or_default())?;
        Ok(Constant::int(match what {
            Measure::Size => layout.size,
            Measure::Alignment => layout.align,
            Measure::Offset => self.offset(value)?,
        }))
    }

    /// The offset of `f` in `x` for the selector `x.f`. For a promoted field, the embedded fields' offsets are added.
    fn offset(&self, field: &Expr) -> Result<u64> {
        let (ExprKind::Field { base, index } | ExprKind::PointerField { pointer: base, index }) = field.kind else {
            return Err(invalid(field.span, message!(compiler.offsetof)));
        };
        let (owner, through_pointer) = (&self.tree[base], matches!(field.kind, ExprKind::PointerField { .. }));
        let own =
            self.types.offsets(if through_pointer { self.types.element(owner.ty) } else { owner.ty })[index].bytes;
        match owner.kind {
            // The implicit selection of an embedded field is recognized by having the same span as its operand.
            ExprKind::Field { base, .. } | ExprKind::PointerField { pointer: base, .. }
                if owner.span == self.tree[base].span =>
            {
                if through_pointer {
                    return Err(invalid(field.span, message!(compiler.embedded_pointer)));
                }
                Ok(own + self.offset(owner)?)
            }
            _ => Ok(own),
        }
    }

    /// Whether `expr` or one of its operands is written as a call. Go then evaluates the operand of `len(expr)`.
    pub(crate) fn has_call(&self, expr: &Expr) -> bool {
        let mut found = expr.is_written_as_call();
        expr.parts(|part| {
            found |= matches!(part, Part::Expr(operand) if self.tree.any(*operand, &Expr::is_written_as_call))
        });
        found
    }
}
