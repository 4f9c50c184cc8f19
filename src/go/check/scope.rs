//! Scopes: what each name stands for, and whether each variable is used.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap as HashMap;

use super::expressions::builtins::Predeclared;
use super::{Checker, chain};
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::constant::Constant;
use crate::go::library::Package;
use crate::go::syntax::ast::{Ident, Name};
use crate::go::tree::{Class, Expr, ExprKind, FuncId, VarId, Variable};
use crate::go::types::{Interface, Shape, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// What a name stands for.
#[derive(Clone)]
pub(super) enum Entity {
    Const(Constant, Type),
    Var(VarId),
    Type(Type),
    /// A generic type, by its index in `Generics::types`.
    GenericType(usize),
    /// A generic function, by its index in `Generics::templates`.
    GenericFunc(usize),
    /// A package-level declaration that may not be resolved yet, by its index in `Declarations::globals`.
    Global(usize),
    /// An import, by its index in `Declarations::imports`.
    Import(usize),
    Func(FuncId),
    Builtin(Predeclared),
    Package(&'static Package),
    Nil,
}

/// The declaration of a name in a scope.
#[derive(Clone)]
pub(super) struct Binding {
    pub(super) entity: Entity,
    /// The span of the name in its declaration.
    pub(super) span: Span,
    /// Whether an earlier block of the chain declared the name too.
    pub(super) is_redeclaration: bool,
}

#[derive(Default)]
pub(super) struct Scope {
    pub(super) parent: RefCell<Option<Rc<Scope>>>,
    pub(super) names: RefCell<HashMap<Name, Binding>>,
}

impl Scope {
    pub(super) fn inside(parent: &Rc<Scope>) -> Rc<Self> {
        Rc::new(Self { parent: Some(parent.clone()).into(), names: RefCell::default() })
    }

    /// Looks `name` up in this scope only.
    pub(super) fn own(&self, name: &str) -> Option<Binding> {
        self.names.borrow().get(name).cloned()
    }

    /// Looks `name` up in this scope and then in the enclosing ones.
    pub(super) fn find(&self, name: &str) -> Option<Binding> {
        self.own(name).or_else(|| self.parent.borrow().as_ref()?.find(name))
    }

    pub(super) fn all_names(&self) -> Vec<Name> {
        let mut names = self.parent.borrow().as_ref().map(|parent| parent.all_names()).unwrap_or_default();
        names.extend(self.names.borrow().keys().cloned());
        names
    }

    pub(super) fn declare(&self, ident: &Ident, entity: Entity) -> Result<()> {
        self.bind(ident, entity, None)
    }

    /// Declares a name, which must be new to this scope. The exception is for chains: if `replaces_before` is given, the
    /// name replaces a declaration that comes before that offset.
    pub(super) fn bind(&self, ident: &Ident, entity: Entity, replaces_before: Option<usize>) -> Result<()> {
        if ident.is_blank() {
            return Ok(());
        }
        let binding = Binding { entity, span: ident.span, is_redeclaration: replaces_before.is_some() };
        match self.names.borrow_mut().insert(ident.name.clone(), binding) {
            Some(old) if Some(old.span.start) >= replaces_before => {
                Err(invalid(ident.span, message!(compiler.redeclared, name = ident.name)))
            }
            _ => Ok(()),
        }
    }
}

/// What the check for unused variables knows about a variable.
#[derive(Clone)]
pub(super) struct Local {
    pub(super) used: bool,
    /// An offset in the variable's scope at which export can add `_ = name` if the variable is unused.
    pub(super) in_scope_at: usize,
}

impl Checker<'_> {
    /// Runs `check` in a new scope inside the current one.
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let visible = self.context.visible.len();
        let checked = self.within(Scope::inside(&self.scope), check);
        self.context.visible.truncate(visible);
        checked
    }

    /// Runs `check` with `scope` as the current scope.
    pub(super) fn within<T>(&mut self, scope: Rc<Scope>, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.scope, scope);
        let checked = check(self);
        self.scope = outer;
        checked
    }

    /// Adds a variable to the tree without declaring it in a scope. It is never reported as unused.
    pub(super) fn variable(&mut self, name: Option<Name>, ty: Type, class: Class) -> VarId {
        self.locals.resize(self.tree.variables.len() + 1, Local { used: true, in_scope_at: 0 });
        self.tree.add_variable(Variable { name, ..Variable::unnamed(ty, class) })
    }

    /// Declares a local variable in the current scope. See [`Local::in_scope_at`] for the offset.
    pub(super) fn declare_local(&mut self, ident: &Ident, ty: Type, in_scope_at: usize) -> Result<VarId> {
        let var = self.variable(Some(ident.name.clone()), ty, Class::Local);
        self.locals[var.0 as usize] = Local { used: ident.is_blank(), in_scope_at };
        self.tree[var].span = Some(ident.span);
        self.declare(ident, Entity::Var(var))?;
        self.watch_variable(var, ident)?;
        Ok(var)
    }

    /// The expression that mentions `var`. This does not count as a use.
    pub(super) fn read(&self, var: VarId, span: Span) -> Expr {
        Expr::new(ExprKind::Var(var), self.tree[var].ty, span)
    }

    /// Looks for unused variables among those with ids from `first` on. One in a block with a `package` clause is an
    /// error, as in Go. Any other is allowed, and noted so that export can add a use.
    pub(super) fn check_used(&mut self, first: usize) -> Result<()> {
        for (local, variable) in self.locals.iter_mut().zip(&self.tree.variables).skip(first) {
            let Some(name) = variable.name.as_ref().filter(|_| !std::mem::replace(&mut local.used, true)) else {
                continue;
            };
            let Some(span) = variable.span else { continue };
            if chain::file_at(self.files, span).is_some_and(|file| file.is_strict) {
                return Err(invalid(span, message!(compiler.unused_variable, name)));
            }
            self.export.omissions.unused.insert((local.in_scope_at, span.end, name.clone()));
        }
        Ok(())
    }

    /// What the program has declared `name` to be at this point, without resolving it or counting it as used.
    pub(super) fn declared(&self, name: &str) -> Option<Entity> {
        self.scope.find(name).map(|binding| binding.entity)
    }

    /// Resolves a mention of `name`. The result is never an [`Entity::Global`] or an [`Entity::Import`]: those are
    /// replaced by what they stand for.
    pub(super) fn lookup(&mut self, name: &str, span: Span) -> Result<Entity> {
        let binding = self.scope.find(name);
        if let Some(binding) = &binding {
            self.note_mention(binding, span);
        }
        match binding.map(|binding| binding.entity) {
            Some(Entity::Global(index)) => self.resolve_global(index, span),
            Some(Entity::Import(index)) => Ok(Entity::Package(self.use_import(index))),
            Some(entity) => Ok(entity),
            None => self.predeclared(name, span),
        }
    }

    /// Resolves a name that is in no scope: a predeclared name, a name of the library's, or a package without an
    /// import.
    fn predeclared(&mut self, name: &str, span: Span) -> Result<Entity> {
        if let Some(ty) = Type::predeclared(name) {
            if matches!(self.types.shape(ty), Shape::Complex(_)) {
                self.refuse_in_program(span, message!(phrase.complex))?;
            }
            return Ok(Entity::Type(ty));
        }
        if let Some(builtin) = self.builtin_named(name, span)? {
            return Ok(Entity::Builtin(builtin));
        }

        // An element type may say `any` on every release, because the exported program declares it where needed.
        if name == "comparable" || name == "any" && !self.is_type_only() {
            self.require(LanguageFeature::Generics, span, format!("`{name}`"))?;
        }
        Ok(match name {
            "true" | "false" => Entity::Const(Constant::Bool(name == "true"), Type::UNTYPED_BOOL),
            "nil" => Entity::Nil,
            "any" => Entity::Type(self.types.any()),
            "error" => Entity::Type(self.error_type()),
            "comparable" => {
                let interface = Interface { comparable: true, ..Interface::default() };
                let definition = self.types.intern(Shape::Interface(Rc::new(interface)));
                Entity::Type(self.predeclared_named("comparable", definition))
            }
            "iota" => {
                let iota = self.context.iota.ok_or_else(|| invalid(span, message!(compiler.iota)))?;
                if self.context.in_func_literal && !self.target.has(LanguageFeature::IotaInLiterals) {
                    return Err(unsupported(span, message!(phrase.iota_in_literal)));
                }
                Entity::Const(Constant::int(iota), Type::UNTYPED_INT)
            }
            _ if self.context.library.is_some() => {
                self.library_name(name, span)?.ok_or_else(|| self.undefined(name, span))?
            }
            _ => Entity::Package(self.implied_package(name, span)?.ok_or_else(|| self.undefined(name, span))?),
        })
    }
}
