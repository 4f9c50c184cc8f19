//! Type expressions.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use crate::diagnostic::{Error, Result, Span, invalid, unsupported};
use crate::go::check::expressions::Operand;
use crate::go::check::{Checker, Postponed};
use crate::go::syntax::ast::{self, ExprKind as Written, Ident, InterfaceItem};
use crate::go::syntax::{BinaryOp, UnaryOp};
use crate::go::types::{Field, Interface, Shape, Signature, Term, Type};
use crate::limits::{self, Limit};
use crate::message::message;
use crate::runtime::LanguageFeature;

impl Checker<'_> {
    /// Resolves a type that values can have, which rules out constraints such as `~int | string`.
    pub(crate) fn ty(&mut self, expr: &ast::Expr) -> Result<Type> {
        let ty = self.type_or_constraint(expr)?;
        match self.types.shape(ty) {
            Shape::Interface(interface) if interface.terms.is_some() || interface.comparable => {
                Err(invalid(expr.span, message!(compiler.only_constraint, code = self.text(expr.span))))
            }
            _ => Ok(ty),
        }
    }

    pub(crate) fn type_or_constraint(&mut self, expr: &ast::Expr) -> Result<Type> {
        match self.operand(expr)? {
            Operand::Type(ty) => Ok(ty),
            Operand::GenericType(_) => {
                Err(invalid(expr.span, message!(compiler.needs_type_arguments, code = self.text(expr.span))))
            }
            _ => Err(invalid(expr.span, message!(compiler.not_a_type, code = self.text(expr.span)))),
        }
    }

    /// Interns a type, within the limit on its parts. The size of an array or struct is checked later.
    pub(crate) fn make_type(&mut self, shape: Shape, span: Span) -> Result<Type> {
        let is_aggregate = matches!(shape, Shape::Array(..) | Shape::Struct(_));
        let ty = self.types.intern(shape);
        self.check_weight(ty, span)?;
        if is_aggregate {
            self.postponed.push((Postponed::Measurable(ty), span));
        }
        Ok(ty)
    }

    /// Fails if `ty` is made of too many types. A few aliases or instances can double the count at each step.
    pub(crate) fn check_weight(&self, ty: Type, span: Span) -> Result<()> {
        if self.types.weight(ty) <= limits::TYPE_PARTS {
            return Ok(());
        }
        Err(Limit::TypeParts.at(span))
    }

    /// Resolves a type that is written out, such as `[]int` or `struct{ x int }`.
    pub(crate) fn type_literal(&mut self, expr: &ast::Expr) -> Result<Type> {
        let shape = match &expr.kind {
            Written::SliceType(element) => Shape::Slice(self.ty(element)?),
            Written::ArrayType(Some(len), element) => Shape::Array(self.array_length(len)?, self.ty(element)?),
            Written::MapType(key, value) => {
                let key_type = self.ty(key)?;
                self.postponed.push((Postponed::MapKey(key_type), key.span));
                Shape::Map(key_type, self.ty(value)?)
            }
            Written::ChanType(direction, element) => Shape::Chan(direction, self.ty(element)?),
            Written::FuncType(signature) => Shape::Func(Rc::new(self.signature(signature)?)),
            Written::StructType(groups) => Shape::Struct(self.struct_fields(groups)?.into()),
            Written::InterfaceType(items) => Shape::Interface(Rc::new(self.interface(items)?)),
            _ => return Err(invalid(expr.span, message!(compiler.dots_length))),
        };
        self.make_type(shape, expr.span)
    }

    fn array_length(&mut self, expr: &ast::Expr) -> Result<u64> {
        let (constant, ty) = self.constant(expr)?;
        let len = constant.to_i128().and_then(|len| u64::try_from(len).ok());
        len.filter(|len| *len <= self.target.arch().max_int() && (ty.is_untyped() || self.types.shape(ty).is_integer()))
            .ok_or_else(|| invalid(expr.span, message!(compiler.array_length, constant)))
    }

    pub(crate) fn signature(&mut self, signature: &ast::Signature) -> Result<Signature> {
        let mut seen = HashSet::new();
        let names = signature.params.iter().chain(&signature.results).flat_map(|group| &group.names);
        if let Some(twice) = names.filter(|name| !name.is_blank()).find(|name| !seen.insert(&name.name)) {
            return Err(invalid(twice.span, message!(compiler.duplicate_argument, name = twice.name)));
        }
        let mut params = self.group_types(&signature.params)?;
        if let Some(last) = params.last_mut().filter(|_| signature.variadic) {
            *last = self.types.intern(Shape::Slice(*last));
        }
        Ok(Signature { params, results: self.group_types(&signature.results)?, variadic: signature.variadic })
    }

    /// One type for each parameter or result, so that `a, b int` gives `int` twice.
    fn group_types(&mut self, groups: &[ast::Fields]) -> Result<Vec<Type>> {
        let mut types = Vec::new();
        for group in groups {
            types.extend(std::iter::repeat_n(self.ty(&group.ty)?, group.names.len().max(1)));
        }
        Ok(types)
    }

    fn struct_fields(&mut self, groups: &[ast::Fields]) -> Result<Vec<Field>> {
        let (mut fields, mut seen) = (Vec::new(), HashSet::new());
        for group in groups {
            let (ty, embedded) = (self.ty(&group.ty)?, group.names.is_empty());
            for name in if embedded { vec![self.embedded_name(&group.ty, ty)?] } else { group.names.clone() } {
                if !name.is_blank() && !seen.insert(name.name.clone()) {
                    return Err(invalid(name.span, message!(compiler.duplicate_field, name = name.name)));
                }
                let hidden = self.context.library.is_some() && !name.name.starts_with(char::is_uppercase);
                // A field with an empty tag is identical to one without a tag.
                let tag = group.tag.clone().filter(|tag| !tag.is_empty());
                fields.push(Field { name: name.name, ty, embedded, hidden, tag });
            }
        }
        Ok(fields)
    }

    /// The name of the embedded field that is `written` with the type `ty`: `List` for `*pkg.List[int]`.
    fn embedded_name(&mut self, written: &ast::Expr, ty: Type) -> Result<Ident> {
        let (name, pointer) = match &written.kind {
            Written::Unary(UnaryOp::Star, inner) => (&**inner, true),
            _ => (written, false),
        };
        let name = if let Written::Index(base, _) = &name.kind { base } else { name };
        let name = if let Written::Selector(_, member) = &name.kind { Some(member.clone()) } else { name.ident() };
        self.postponed
            .push((Postponed::Embeddable(if pointer { self.types.element(ty) } else { ty }, pointer), written.span));
        name.ok_or_else(|| self.cannot_embed(written.span))
    }

    pub(crate) fn check_embeddable(&self, ty: Type, pointer: bool, span: Span) -> Result<()> {
        match self.types.shape(ty) {
            Shape::Pointer(_) | Shape::UnsafePointer | Shape::Parameter(_) => Err(self.cannot_embed(span)),
            Shape::Interface(_) if pointer => Err(self.cannot_embed(span)),
            _ => Ok(()),
        }
    }

    fn cannot_embed(&self, span: Span) -> Error {
        invalid(span, message!(compiler.cannot_embed, code = self.text(span))).hint(message!(hint.name_field))
    }

    fn interface(&mut self, items: &[InterfaceItem]) -> Result<Interface> {
        let (mut whole, mut methods, mut own) = (Interface::default(), BTreeMap::new(), HashSet::new());
        for item in items {
            let (added, span) = match item {
                InterfaceItem::Method(name, signature) => {
                    if name.is_blank() || !own.insert(&name.name) {
                        return Err(invalid(name.span, message!(compiler.duplicate_or_blank_method, name = name.name)));
                    }
                    let shape = Shape::Func(Rc::new(self.signature(signature)?));
                    (vec![(name.name.clone(), self.make_type(shape, name.span)?)], name.span)
                }
                InterfaceItem::Embedded(expr) => {
                    let embedded = self.constraint(expr)?;
                    whole.comparable |= embedded.comparable;
                    whole.terms = self.intersect(whole.terms, embedded.terms);
                    (embedded.methods, expr.span)
                }
            };
            for (name, ty) in added {
                let previous = methods.insert(name.clone(), ty);
                if previous.is_some_and(|other| other != ty || !self.target.has(LanguageFeature::OverlappingInterfaces))
                {
                    return Err(invalid(span, message!(compiler.duplicate_method, name)));
                }
            }
        }
        Ok(Interface { methods: methods.into_iter().collect(), ..whole })
    }

    /// The terms that both lists allow. `None` stands for all types.
    fn intersect(&self, a: Option<Vec<Term>>, b: Option<Vec<Term>>) -> Option<Vec<Term>> {
        let (Some(a), Some(b)) = (&a, &b) else { return a.or(b) };
        let within = |terms: &[Term], term: Term| terms.iter().any(|outer| self.types.includes(*outer, term));
        let from_a = a.iter().filter(|term| within(b, **term));
        Some(from_a.chain(b.iter().filter(|term| within(a, **term) && !a.contains(term))).copied().collect())
    }

    /// Resolves a constraint or an embedded element of an interface. A union such as `~int | string` is short for the
    /// interface that holds only that union.
    pub(crate) fn constraint(&mut self, expr: &ast::Expr) -> Result<Interface> {
        if !matches!(expr.kind, Written::Binary(BinaryOp::Or, ..)) {
            let term = self.term(expr)?;
            return self.term_as_interface(term, expr);
        }
        let (mut all, mut written) = (Some(Vec::new()), Vec::new());
        for member in union_members(expr) {
            let term = self.term(member)?;
            let interface = self.term_as_interface(term, member)?;
            if interface.comparable || !interface.methods.is_empty() {
                return Err(invalid(expr.span, message!(compiler.union)));
            }
            // Only an interface in a union may repeat what another member allows (`parseUnion` in `types2/union.go`).
            // The rule is for the union as written, so `[]E | []int` stays valid where `E` is `int`.
            if !self.types.shape(term.ty).is_interface() && self.is_as_written() {
                if written.iter().any(|other| self.types.includes(*other, term) || self.types.includes(term, *other)) {
                    return Err(invalid(member.span, message!(compiler.overlap, code = self.text(member.span))));
                }
                written.push(term);
            }
            all = all.zip(interface.terms).map(|(all, terms)| self.unite(all, terms));
        }
        Ok(Interface { terms: all, ..Interface::default() })
    }

    /// Whether this is code as written, and not a constraint or definition that is read again for an instance. In code
    /// as written, the type arguments are distinct type parameters.
    fn is_as_written(&self) -> bool {
        let arguments = &self.context.type_arguments;
        let is_own_parameter =
            |(at, ty): (usize, &Type)| self.types.shape(*ty).is_parameter() && !arguments[..at].contains(ty);
        arguments.iter().enumerate().all(is_own_parameter)
    }

    /// The union of two lists of terms, without redundant ones: `int` is dropped beside `~int`.
    fn unite(&self, mut all: Vec<Term>, added: Vec<Term>) -> Vec<Term> {
        for term in added {
            if !all.iter().any(|outer| self.types.includes(*outer, term)) {
                all.retain(|inner| !self.types.includes(term, *inner));
                all.push(term);
            }
        }
        all
    }

    fn term(&mut self, expr: &ast::Expr) -> Result<Term> {
        Ok(match &expr.kind {
            Written::Unary(UnaryOp::Tilde, inner) => Term { tilde: true, ty: self.ty(inner)? },
            _ => Term { tilde: false, ty: self.type_or_constraint(expr)? },
        })
    }

    fn term_as_interface(&self, term: Term, expr: &ast::Expr) -> Result<Interface> {
        match self.types.shape(term.ty) {
            Shape::Interface(interface) if !term.tilde => Ok((**interface).clone()),
            Shape::Pending => Err(unsupported(expr.span, message!(phrase.cyclic_interface))),
            Shape::Parameter(_) => Err(invalid(expr.span, message!(compiler.parameter_as_constraint))),
            shape if term.tilde && (shape.is_interface() || self.types.underlying(term.ty) != term.ty) => {
                Err(invalid(expr.span, message!(compiler.tilde_type)))
            }
            _ => {
                self.require(LanguageFeature::Generics, expr.span, message!(phrase.constraint))?;
                Ok(Interface { terms: Some(vec![term]), ..Interface::default() })
            }
        }
    }
}

/// The operands of `a | b | c`, in order.
fn union_members(expr: &ast::Expr) -> Vec<&ast::Expr> {
    match &expr.kind {
        Written::Binary(BinaryOp::Or, left, right) => [union_members(left), union_members(right)].concat(),
        _ => vec![expr],
    }
}
