//! Functions, methods and function literals.

use std::rc::Rc;

use crate::diagnostic::{Result, Span, invalid};
use crate::go::check::Checker;
use crate::go::check::generics::instances::Generic;
use crate::go::check::generics::methods::MethodReceiver;
use crate::go::check::scope::{Entity, Scope};
use crate::go::check::statements::control::Breakable;
use crate::go::check::statements::labels::DeclaredLabel;
use crate::go::check::statements::termination;
use crate::go::library::Routine;
use crate::go::syntax::UnaryOp;
use crate::go::syntax::ast::{self, ExprKind as Written, Ident, Name};
use crate::go::tree::{Class, Expr, ExprKind, FuncId, Function, Moment, Origin, VarId};
use crate::go::types::{Method, Shape, Signature, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// What the checker knows about the function, or the package-level declaration, that it is in.
#[derive(Default)]
pub(crate) struct FunctionContext {
    pub(crate) results: Vec<VarId>,
    /// The enclosing statements that `break` can leave, outermost first.
    pub(crate) breakable: Vec<Breakable>,
    /// The function's labels so far.
    pub(crate) labels: Vec<DeclaredLabel>,
    /// The function's variables that are in scope and that the memory view draws, oldest first.
    pub(crate) visible: Vec<VarId>,
    /// The value of `iota`, inside a constant declaration.
    pub(crate) iota: Option<usize>,
    /// In a function literal, the first `VarId` of its own. Variables with smaller ids are declared outside it.
    pub(crate) first_variable: usize,
    /// Whether the body declares a type that is not an alias.
    pub(crate) declares_types: bool,
    /// What the type parameters in scope stand for. In generic code as written, these are the parameters themselves.
    pub(crate) type_arguments: Vec<Type>,
    /// The name of the enclosing declared function. Tables put it before the names of slices, as in `grow: s`.
    pub(crate) name: Name,
    pub(crate) is_main: bool,
    pub(crate) in_func_literal: bool,
    /// The package's name if this is code of the model's standard library, and `None` in the author's code.
    pub(crate) library: Option<&'static str>,
}

/// A generic function as written, from which its instances are made.
pub(crate) struct Template {
    pub(crate) decl: Rc<ast::FuncDecl>,
    /// The library function that this is, unless the author wrote it.
    pub(crate) routine: Option<&'static Routine>,
    /// The receiver, if this is a method with type parameters of its own.
    pub(crate) receiver: Option<MethodReceiver>,
    /// The type parameters, without those of a receiver.
    pub(crate) parameters: Vec<Type>,
    pub(crate) signature: Signature,
    /// The function that holds the checked body, which each instance copies.
    pub(crate) written: FuncId,
}

impl Template {
    /// The type arguments of a method's receiver. In an instance, they come before the method's own.
    pub(crate) fn receiver_arguments(&self) -> &[Type] {
        self.receiver.as_ref().map_or(&[], |receiver| &receiver.arguments)
    }
}

/// A function whose body is still to be checked.
pub(crate) struct Body {
    func: FuncId,
    decl: Rc<ast::FuncDecl>,
    scope: Rc<Scope>,
    type_arguments: Vec<Type>,
    library: Option<&'static str>,
}

/// The parts of a method's receiver type. For `*Stack[T]`, the base is `Stack` and the type parameter is `T`.
pub(crate) struct Receiver {
    pub(crate) base: Ident,
    pointer: bool,
    type_parameters: Vec<Ident>,
}

impl Receiver {
    pub(crate) fn of(field: &ast::Fields) -> Result<Self> {
        let (ty, pointer) = match &field.ty.unparen().kind {
            Written::Unary(UnaryOp::Star, inner) => (inner.unparen(), true),
            _ => (field.ty.unparen(), false),
        };
        let (base, parameters) =
            if let Written::Index(base, list) = &ty.kind { (&**base, &list[..]) } else { (ty, &[][..]) };
        let parts = base.ident().zip(parameters.iter().map(ast::Expr::ident).collect());
        let (base, type_parameters) = parts.ok_or_else(|| invalid(field.ty.span, message!(compiler.receiver)))?;
        Ok(Self { base, pointer, type_parameters })
    }
}

impl Checker<'_> {
    /// Runs `check` in another scope and function, and then returns to the current ones.
    pub(crate) fn in_context<T>(
        &mut self,
        scope: Rc<Scope>,
        context: FunctionContext,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let checked = self.within(scope, check);
        self.context = outer;
        checked
    }

    /// Declares a package-level function and queues its body. `routine` is given for a function of the library.
    pub(crate) fn function(&mut self, decl: Rc<ast::FuncDecl>, routine: Option<&'static Routine>) -> Result<Entity> {
        if decl.type_params.is_empty() {
            let (func, _) = self.declare_function(&decl, None, routine)?;
            self.check_later(func, &decl, Vec::new());
            return Ok(Entity::Func(func));
        }
        self.scoped(|checker| {
            let parameters = checker.type_parameters(&decl.type_params)?;
            let signature = checker.signature(&decl.signature)?;
            let outer = std::mem::replace(&mut checker.context.type_arguments, parameters.clone());
            let (written, _) = checker.declare_function(&decl, None, routine)?;
            checker.context.type_arguments = outer;
            checker.check_later(written, &decl, parameters.clone());
            checker.generics.templates.push(Rc::new(Template {
                decl,
                routine,
                receiver: None,
                parameters,
                signature,
                written,
            }));
            Ok(Entity::GenericFunc(checker.generics.templates.len() - 1))
        })
    }

    /// Adds a method to the type `owner`. For a generic type this happens once for each instance, but the body is
    /// checked only for the type as written.
    pub(crate) fn method(&mut self, owner: Type, decl: &Rc<ast::FuncDecl>) -> Result<()> {
        let (name, span) = (&decl.name.name, decl.name.span);
        let Some(receiver) = decl.receiver.as_ref().map(Receiver::of).transpose()? else { return Ok(()) };
        let Some(named) = self.types.named(owner) else { return Ok(()) };
        if !decl.type_params.is_empty() {
            self.require(LanguageFeature::GenericMethods, span, message!(phrase.generic_method))?;
        }
        if matches!(self.types.shape(owner), Shape::Pointer(_) | Shape::Interface(_))
            || named.arguments.len() != receiver.type_parameters.len()
        {
            return Err(invalid(receiver.base.span, message!(compiler.receiver_named, name = receiver.base.name)));
        }
        let is_taken = named.methods.contains_key(name)
            || named.generic_methods.contains(name)
            || self.types.fields(owner).iter().any(|field| field.name == *name);
        if is_taken && !decl.name.is_blank() {
            let error = invalid(span, message!(compiler.duplicate_member, ty = receiver.base.name, name));
            return Err(if self.files.len() > 1 { error.hint(message!(hint.declare_type_again)) } else { error });
        }
        let (scope, type_arguments) = (Scope::inside(&self.package_at(span)), named.arguments.clone());
        for (parameter, argument) in receiver.type_parameters.iter().zip(&type_arguments) {
            scope.declare(parameter, Entity::Type(*argument))?;
        }
        let receiver_type = if receiver.pointer { self.types.intern(Shape::Pointer(owner)) } else { owner };
        if !decl.type_params.is_empty() {
            let receiver = MethodReceiver { owner, ty: receiver_type, arguments: type_arguments, scope };
            return self.add_generic_method(decl, receiver);
        }
        let is_written = type_arguments.is_empty()
            || self.generics.types.iter().any(|generic| generic.is_as_written(&type_arguments));
        let context = FunctionContext { type_arguments: type_arguments.clone(), ..FunctionContext::default() };
        let (func, ty) = self.in_context(scope, context, |checker| {
            let (func, ty) = checker.declare_function(decl, Some(receiver_type), None)?;
            if is_written {
                checker.check_later(func, decl, type_arguments.clone());
            }
            Ok((func, ty))
        })?;
        if !type_arguments.is_empty() && !decl.name.is_blank() {
            self.note_instance(func, Generic::Method { owner, name: name.clone() }, type_arguments);
        }
        if !decl.name.is_blank() {
            self.types.add_method(owner, name.clone(), Method { func, ty, pointer_receiver: receiver.pointer });
        }
        Ok(())
    }

    /// Adds a function to the tree, without its body. Any type parameters must be bound in the current scope. Returns
    /// the function, and its type without the receiver.
    pub(crate) fn declare_function(
        &mut self,
        decl: &Rc<ast::FuncDecl>,
        receiver: Option<Type>,
        routine: Option<&'static Routine>,
    ) -> Result<(FuncId, Type)> {
        let mut signature = self.signature(&decl.signature)?;
        let own_type = self.make_type(Shape::Func(Rc::new(signature.clone())), decl.name.span)?;
        signature.params.splice(..0, receiver);
        let type_arguments = &self.context.type_arguments;
        let origin = match routine {
            _ if type_arguments.iter().any(|ty| self.types.is_generic(*ty)) => Origin::Template,
            Some(routine) => Origin::Library(routine),
            None => Origin::Declared,
        };
        let (name, span) = routine.map_or(
            (decl.name.name.clone(), Some(decl.name.span).filter(|span| !span.range().is_empty())),
            |routine| (routine.path.into(), None),
        );
        let mut function = Function {
            noinline: decl.noinline,
            is_method: receiver.is_some(),
            shaped: !type_arguments.is_empty(),
            ..Function::new(name, span, origin)
        };
        if routine.is_some_and(|routine| !routine.has_body) {
            function.params = signature.params.iter().map(|ty| self.variable(None, *ty, Class::Parameter)).collect();
            function.results = signature.results.iter().map(|ty| self.variable(None, *ty, Class::Result)).collect();
        }
        let ty = self.types.intern(Shape::Func(Rc::new(signature)));
        Ok((self.add_function(function, ty), own_type))
    }

    pub(crate) fn add_function(&mut self, function: Function, ty: Type) -> FuncId {
        self.function_types.resize(self.tree.functions.len(), Type::NIL);
        self.function_types.push(ty);
        self.tree.add_function(function)
    }

    /// Queues a function's body, to be checked in the current scope once all declarations are known. Library functions
    /// that are implemented in Rust have no body, and are skipped.
    pub(crate) fn check_later(&mut self, func: FuncId, decl: &Rc<ast::FuncDecl>, type_arguments: Vec<Type>) {
        let is_written = self.tree[func]
            .routine()
            .map_or(self.context.library.is_none() || !decl.body.stmts.is_empty(), |routine| routine.has_body);
        if is_written {
            self.declarations.unchecked.push_back(Body {
                func,
                decl: decl.clone(),
                scope: self.scope.clone(),
                type_arguments,
                library: self.context.library,
            });
        }
    }

    /// Checks all queued bodies, which may queue more, and then copies generic code for its instances.
    pub(crate) fn check_bodies(&mut self) -> Result<()> {
        loop {
            if self.declarations.unchecked.is_empty() {
                self.queue_indirectly_called_methods();
            }
            let Some(body) = self.declarations.unchecked.pop_front() else { break };
            self.check_body(body)?;
        }
        self.check_postponed()?;
        self.fill_instances()
    }

    fn check_body(&mut self, Body { func, decl, scope, type_arguments, library }: Body) -> Result<()> {
        let name = decl.name.name.clone();
        let is_main = &*name == "main" && decl.receiver.is_none();
        let context = FunctionContext { type_arguments, name, is_main, library, ..FunctionContext::default() };
        let (ty, mut function) = (self.function_types[func.0 as usize], self.tree[func].clone());
        let (first_variable, start) = (self.tree.variables.len(), self.node_counts());
        self.in_context(Scope::inside(&scope), context, |checker| {
            checker.check_parameters_and_body(&mut function, ty, decl.receiver.as_ref(), &decl.signature, &decl.body)
        })?;
        self.tree[func] = function;
        if library.is_some() {
            self.erase_spans_since(start);
        }
        self.check_used(first_variable)
    }

    pub(crate) fn function_literal(
        &mut self,
        signature: &ast::Signature,
        body: &ast::Block,
        span: Span,
    ) -> Result<Expr> {
        let shape = Shape::Func(Rc::new(self.signature(signature)?));
        let ty = self.make_type(shape, span)?;
        let (type_arguments, is_main) = (self.context.type_arguments.clone(), self.context.is_main);
        let mut function = Function {
            shaped: !type_arguments.is_empty(),
            ..Function::new("func".into(), Some(span), Origin::FuncLiteral)
        };
        let (name, first_variable, iota) = (self.context.name.clone(), self.tree.variables.len(), self.context.iota);
        let context = FunctionContext {
            type_arguments,
            name,
            is_main,
            first_variable,
            iota,
            in_func_literal: true,
            library: self.context.library,
            ..FunctionContext::default()
        };
        self.in_context(Scope::inside(&self.scope), context, |checker| {
            checker.check_parameters_and_body(&mut function, ty, None, signature, body)
        })?;
        Ok(Expr::new(ExprKind::Closure(self.add_function(function, ty)), ty, span))
    }

    /// Declares the parameters and results of `function`, which has the type `ty`, and checks its body.
    fn check_parameters_and_body(
        &mut self,
        function: &mut Function,
        ty: Type,
        receiver: Option<&ast::Fields>,
        written: &ast::Signature,
        body: &ast::Block,
    ) -> Result<()> {
        let Shape::Func(signature) = self.types.shape(ty).clone() else { return Ok(()) };
        function.params =
            self.parameters(receiver.into_iter().chain(&written.params), &signature.params, Class::Parameter)?;
        function.results = self.parameters(written.results.iter(), &signature.results, Class::Result)?;
        function.is_variadic = signature.variadic;
        self.context.results.clone_from(&function.results);
        // A `main` that is made of blocks has no span. Its mark gets an empty one, so that views quote no code.
        self.mark(function.span.unwrap_or_default(), Moment::Entered, &mut function.body);
        if self.is_entry(body) {
            self.chained_statements(body, &mut function.body)?;
        } else {
            self.statements(body, &mut function.body)?;
            if signature.results.is_empty() {
                self.mark_end_of(body, &mut function.body);
            }
        }
        function.declares_types = self.context.declares_types;
        if let Some(DeclaredLabel { name: label, .. }) = self.context.labels.iter().find(|label| !label.used) {
            return Err(invalid(label.span, message!(compiler.unused_label, name = label.name)));
        }
        if !signature.results.is_empty() && !termination::ends(&body.stmts, self.declared("panic").is_none()) {
            return Err(invalid(Span::new(body.span.end - 1, body.span.end), message!(compiler.missing_return)));
        }
        Ok(())
    }

    /// Declares a variable for each parameter or result. Unlike local variables, these may stay unused.
    fn parameters<'g>(
        &mut self,
        groups: impl Iterator<Item = &'g ast::Fields>,
        types: &[Type],
        class: Class,
    ) -> Result<Vec<VarId>> {
        let names = groups.flat_map(|group| (0..group.names.len().max(1)).map(|index| group.names.get(index)));
        let mut variables = Vec::new();
        for (name, ty) in names.zip(types) {
            let var = match name {
                Some(name) => self.declare_local(name, *ty, 0)?,
                None => self.variable(None, *ty, class),
            };
            self.tree[var].class = class;
            self.locals[var.0 as usize].used = true;
            variables.push(var);
        }
        Ok(variables)
    }
}
