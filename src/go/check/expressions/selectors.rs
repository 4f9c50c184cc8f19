//! Selectors of the form `x.name`: members of packages, fields and methods.

use crate::diagnostic::{Error, Result, Span, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::check::declarations::imports::refusal;
use crate::go::check::declarations::library::UNEXPORTED;
use crate::go::check::expressions::Operand;
use crate::go::check::suggestions::with_similar_member;
use crate::go::library;
use crate::go::syntax::ast::{self, Ident};
use crate::go::tree::{Callee, Expr, ExprId, ExprKind, FuncId, Sugar};
use crate::go::types::{Member, Selection, Shape, Signature, Type};
use crate::message::message;

impl Checker<'_> {
    pub(crate) fn selector(&mut self, base: &ast::Expr, name: &Ident, span: Span) -> Result<Operand> {
        match self.operand(base)? {
            Operand::Package(package) => {
                let member = self.package_member(package, name)?;
                Ok(self.entity_operand(member, span))
            }
            Operand::Type(ty) => self.method_expression(ty, name, span).map(Operand::Value),
            operand => {
                let base = self.single_value(operand, base.span)?;
                self.member(base, name, span)
            }
        }
    }

    /// Checks a method expression such as `(*Stack).Push`, whose value takes the receiver as its first argument.
    fn method_expression(&mut self, ty: Type, name: &Ident, span: Span) -> Result<Expr> {
        if self.types.select(ty, &name.name).is_some_and(|found| matches!(found.member, Member::GenericMethod)) {
            return Err(unsupported(span, message!(phrase.generic_method_value)));
        }
        let (selection, _) =
            self.types.method(ty, &name.name).ok_or_else(|| self.no_member(ty, name, &self.types.name(ty)))?;
        match selection.member {
            Member::Method(method)
                if self.types.shape(self.function_types[method.func.0 as usize]).parts()[0] == ty =>
            {
                self.queue_library_methods(|func, _| func == method.func);
                Ok(self.function_value(method.func, span))
            }
            _ => Err(unsupported(span, message!(phrase.method_expression))),
        }
    }

    /// Selects a field or a method of the value `base`. The implicit steps become nodes: the embedded fields on the
    /// way, and the `&` or `*` that gives a method the kind of receiver it declares.
    fn member(&mut self, mut base: Expr, name: &Ident, span: Span) -> Result<Operand> {
        let selection = self
            .types
            .select(base.ty, &name.name)
            .or_else(|| self.unexported(base.ty, &name.name))
            .ok_or_else(|| self.no_member(base.ty, name, &self.text(base.span)))?;
        for index in selection.path {
            base = self.field(base, index);
        }
        let (callee, ty) = match selection.member {
            Member::Field(index) => return Ok(Operand::Value(Expr { span: Some(span), ..self.field(base, index) })),
            Member::Abstract(ty) if self.types.shape(base.ty).is_parameter() => {
                (Callee::Constraint(name.name.clone()), ty)
            }
            Member::Abstract(ty) => (Callee::Interface(name.name.clone()), ty),
            Member::Method(method) => {
                base = self.receiver(base, method.pointer_receiver, name)?;
                self.queue_library_methods(|func, _| func == method.func);
                (Callee::Static(self.func_ref(method.func)), method.ty)
            }
            Member::GenericMethod => {
                let owner = if let Shape::Pointer(to) = self.types.shape(base.ty) { *to } else { base.ty };
                let index = self.method_template(owner, &name.name)?;
                let wanted = self.generics.templates[index].receiver.as_ref().expect("it is a method").ty;
                let receiver = self.receiver(base, wanted != owner, name)?;
                return Ok(Operand::GenericMethod(self.tree.add(receiver), index, Vec::new()));
            }
        };
        let selection = Sugar::Selection { receiver: self.tree.add(base), method: callee };
        Ok(Operand::Value(Expr::new(ExprKind::Sugar(selection), ty, span)))
    }

    /// Adds the `&` or `*` that `base` needs to be the receiver of the method `name`.
    fn receiver(&mut self, base: Expr, wants_pointer: bool, name: &Ident) -> Result<Expr> {
        match (self.types.shape(base.ty), wants_pointer) {
            (&Shape::Pointer(to), false) => Ok(self.wrap(base, to, |pointer| ExprKind::Deref { pointer })),
            (Shape::Pointer(_), true) | (_, false) => Ok(base),
            _ if self.tree.is_addressable(&base, &self.types) => Ok(self.address(base)),
            _ => Err(self.cannot(message!(action.pointer_method, name = name.name), &base)),
        }
    }

    /// The expression `receiver.Method`, where `func` is an instance of a method with type parameters of its own.
    pub(super) fn instance_selection(&mut self, receiver: ExprId, func: FuncId, span: Span) -> Expr {
        let Shape::Func(signature) = self.types.shape(self.function_types[func.0 as usize]) else {
            unreachable!("a method is a function")
        };
        let signature = Signature { params: signature.params[1..].to_vec(), ..(**signature).clone() };
        let selection = Sugar::Selection { receiver, method: Callee::Static(self.func_ref(func)) };
        Expr::new(ExprKind::Sugar(selection), self.types.intern(Shape::Func(signature.into())), span)
    }

    /// Finds an unexported field or method of a library type. Outside the library's own code, this finds nothing.
    fn unexported(&self, ty: Type, name: &str) -> Option<Selection> {
        self.context.library?;
        let field = self.types.fields(self.types.element(ty)).iter().position(|field| &*field.name == name);
        let selection = |index| Selection { path: Vec::new(), indirect: false, member: Member::Field(index) };
        field.map(selection).or_else(|| self.types.select(ty, &format!("{UNEXPORTED}{name}")))
    }

    fn field(&mut self, base: Expr, index: usize) -> Expr {
        let (span, base) = (base.span, self.tree.add(base));
        Expr { span, ..self.tree.field(base, index, &self.types) }
    }

    /// The expression `&operand`.
    pub(crate) fn address(&mut self, operand: Expr) -> Expr {
        let ty = self.types.intern(Shape::Pointer(operand.ty));
        self.wrap(operand, ty, |place| ExprKind::Address { place })
    }

    /// The error for a selector that finds nothing. A library type may have the member in real Go, so there the error
    /// says that the member is too new or not modelled. `base` is the code before the dot.
    fn no_member(&self, ty: Type, name: &Ident, base: &str) -> Error {
        let owner = if let Shape::Pointer(to) = self.types.shape(ty) { *to } else { ty };
        let named = self.types.named(owner);
        let path = format!("{}.{}", self.types.name(owner), name.name);
        if let Some(Err(too_old)) =
            library::routine(&path).map(|routine| self.require_minor(routine.since, name.span, &path))
        {
            return too_old;
        }
        if named.is_some_and(|named| {
            !matches!(named.package, "main" | "")
                && (!self.types.shape(owner).is_interface() || matches!(named.package, "reflect" | "testing"))
        }) && name.name.starts_with(char::is_uppercase)
        {
            let what = format!("`{path}`");
            let is_of_tests = named.is_some_and(|named| named.package == "testing");
            let error = if is_of_tests { refusal(name.span, what, &path) } else { unsupported(name.span, what) };
            return with_similar_member(error, &path);
        }
        let error = invalid(name.span, message!(compiler.no_member, ty = self.types.name(ty), name = name.name));
        error.hint(self.member_hint(ty, &name.name, base))
    }
}
