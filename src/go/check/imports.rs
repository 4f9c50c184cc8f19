//! Imports, and the members of library packages.

use std::rc::Rc;

use super::Checker;
use super::builtins::Predeclared;
use super::chain::file_at;
use super::functions::Context;
use super::scope::{Binding, Entity, Scope};
use crate::diagnostic::{Error, Kind, Result, Span, closest, invalid, unsupported};
use crate::go::library::{self, CONSTANTS, PACKAGES, Package, ROUTINES, Routine};
use crate::go::syntax::ast::{self, Ident, Name};
use crate::go::syntax::{parse_expression, parse_file, parse_type};
use crate::go::types::{Interface, Method, Named, Shape, Signature, Type};

pub(super) struct Import {
    package: &'static Package,
    alias: Option<Name>,
    span: Span,
    used: bool,
}

impl Checker<'_> {
    pub(super) fn import(&mut self, import: &ast::Import) -> Result<()> {
        let package = PACKAGES.iter().find(|package| package.path == import.path);
        let package = package.ok_or_else(|| unsupported(import.span, format_args!("package {:?}", import.path)))?;
        self.admit(package, import.span)?;
        let name = import.alias.clone().unwrap_or(Ident { name: package.name().into(), span: import.span });
        // Each block of a chain may import it.
        if let Some(Binding { entity: Entity::Import(known), span, .. }) = self.package.own(&name.name)
            && self.imports[known].package == package
            && file_at(self.files, span).is_some_and(|file| file.span.end <= import.span.start)
        {
            return Ok(());
        }
        let alias = import.alias.as_ref().map(|alias| alias.name.clone());
        self.imports.push(Import { package, alias, span: import.span, used: name.is_blank() });
        self.package.declare(&name, Entity::Import(self.imports.len() - 1))
    }

    pub(super) fn use_import(&mut self, index: usize) -> &'static Package {
        let import = &mut self.imports[index];
        if !self.is_inquiring && !std::mem::replace(&mut import.used, true) {
            self.omissions.imports.insert((import.package.path, import.alias.clone()));
        }
        import.package
    }

    pub(super) fn check_imports_used(&self) -> Result<()> {
        match self.imports.iter().find(|import| !import.used && self.is_strict(import.span)) {
            Some(unused) => Err(invalid(unused.span, format!("{:?} imported and not used", unused.package.path))),
            None => Ok(()),
        }
    }

    pub(super) fn implied_package(&mut self, name: &str, span: Span) -> Result<Option<&'static Package>> {
        let package = PACKAGES.iter().find(|package| package.name() == name);
        if self.context.in_library {
            return Ok(package);
        }
        if !self.files.is_empty()
            && !self.is_strict(span)
            && package.is_none()
            && library::is_other_package(name)
            && self.is_selected_from(span)
        {
            return Err(unsupported(span, format_args!("package {name}")));
        }
        let Some(package) = package.filter(|_| !self.is_strict(span)) else { return Ok(None) };
        self.admit(package, span)?;
        self.omissions.imports.extend((!self.is_inquiring).then_some((package.path, None)));
        Ok(Some(package))
    }

    /// Whether an exported name follows, as in `ioutil.ReadFile`.
    fn is_selected_from(&self, name: Span) -> bool {
        self.source[name.end..].strip_prefix('.').is_some_and(|member| member.starts_with(char::is_uppercase))
    }

    fn admit(&self, package: &Package, span: Span) -> Result<()> {
        self.require_minor(package.since, span, &format!("package {}", package.path))?;
        if package.runs { Ok(()) } else { self.layout_only(span, format_args!("package {:?}", package.path)) }
    }

    /// For what has a layout but does not run.
    pub(super) fn layout_only(&self, span: Span, what: impl std::fmt::Display) -> Result<()> {
        if self.files.is_empty() { Ok(()) } else { Err(unsupported(span, what)) }
    }

    pub(super) fn package_member(&mut self, package: &Package, member: &Ident) -> Result<Entity> {
        let (path, span) = (format!("{}.{}", package.name(), member.name), member.span);
        if !member.name.starts_with(char::is_uppercase) && !self.context.in_library {
            return Err(with_suggestion(invalid(span, format!("undefined: {path}")), &path));
        }
        if let Some(known) = self.library.get(&*path) {
            return Ok(known.clone());
        }
        if path == "unsafe.Pointer" {
            return Ok(Entity::Type(Type::UNSAFE_POINTER));
        }
        if let Some(builtin) = Predeclared::from_name(&path) {
            self.require_minor(builtin.since(), span, &path)?;
            return Ok(Entity::Builtin(builtin));
        }
        let (path, entity) = if let Some(routine) = ROUTINES.iter().find(|routine| routine.path == path) {
            self.require_minor(routine.since, span, &path)?;
            (routine.path, self.in_library(span, |checker| checker.routine(routine))?)
        } else if let Some((path, since, value)) = CONSTANTS.iter().find(|constant| constant.0 == path) {
            self.require_minor(*since, span, path)?;
            let value = self.in_library(span, |checker| checker.constant(&parse_expression(value)?))?;
            (*path, Entity::Const(value.0, value.1))
        } else if let Some((path, since, definition)) = library::type_definition(&path, self.target.release()) {
            self.require_minor(since, span, path)?;
            (path, Entity::Type(self.in_library(span, |checker| checker.library_type(path, definition))?))
        } else if self.files.is_empty() {
            return Err(with_suggestion(unknown_layout(span, &path), &path));
        } else {
            return Err(with_suggestion(unsupported(span, format_args!("`{path}`")), &path));
        };
        self.library.insert(path, entity.clone());
        Ok(entity)
    }

    /// Checks library text, which sees none of the author's names. An error in it points at `span`.
    pub(super) fn in_library<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let postponed = self.postponed.len();
        let checked =
            self.in_context(Rc::new(Scope::default()), Context { in_library: true, ..Context::default() }, check);
        self.postponed[postponed..].iter_mut().for_each(|check| check.1 = span);
        checked.map_err(|error| error.placed(|_| span))
    }

    fn routine(&mut self, routine: &'static Routine) -> Result<Entity> {
        if routine.signature.ends_with("error") || routine.signature.ends_with("error)") {
            self.make_plain_error()?;
        }
        self.function(declaration(routine)?, Some(routine))
    }

    pub(super) fn make_plain_error(&mut self) -> Result<()> {
        let path = "errors.errorString";
        if let (None, Some((path, _, definition))) =
            (self.library_error, library::type_definition(path, self.target.release()))
        {
            let named = self.library_type(path, definition)?;
            self.library_error = Some(self.types.intern(Shape::Pointer(named)));
        }
        Ok(())
    }

    fn library_type(&mut self, path: &'static str, definition: &str) -> Result<Type> {
        let (package, name) = path.split_once('.').unwrap_or_default();
        let named = Named { name: name.into(), package, origin: 0, arguments: Vec::new(), methods: Default::default() };
        let ty = self.types.declare(named);
        self.library.insert(path, Entity::Type(ty));
        let definition = self.type_or_constraint(&parse_type(definition)?)?;
        self.types.define(ty, definition);
        let pointer_receiver = !self.types.shape(ty).is_slice();
        let receiver = if pointer_receiver { self.types.intern(Shape::Pointer(ty)) } else { ty };
        for routine in
            ROUTINES.iter().filter(|routine| routine.since <= self.target.release().minor()).collect::<Vec<_>>()
        {
            if let Some(name) = routine.path.strip_prefix(path).and_then(|rest| rest.strip_prefix('.')) {
                let decl = declaration(routine)?;
                let (func, method_type) = self.instance(&decl, Some(receiver), Some(routine))?;
                self.check_later(func, &decl, Vec::new());
                self.types.add_method(ty, name.into(), Method { func, ty: method_type, pointer_receiver });
            }
        }
        Ok(ty)
    }

    pub(super) fn error_type(&mut self) -> Type {
        if let Some(known) = self.error_type {
            return known;
        }
        let signature = Signature { params: Vec::new(), results: vec![Type::STRING], variadic: false };
        let methods = vec![("Error".into(), self.types.intern(Shape::Func(Rc::new(signature))))];
        let definition = self.types.intern(Shape::Interface(Rc::new(Interface { methods, ..Interface::default() })));
        let error = self.predeclared_named("error", definition);
        *self.error_type.insert(error)
    }

    pub(super) fn predeclared_named(&mut self, name: &str, definition: Type) -> Type {
        let named =
            Named { name: name.into(), package: "", origin: 0, arguments: Vec::new(), methods: Default::default() };
        let ty = self.types.declare(named);
        self.types.define(ty, definition);
        ty
    }
}

fn declaration(routine: &Routine) -> Result<Rc<ast::FuncDecl>> {
    let receiver = if routine.path.matches('.').count() > 1 { "(self T)" } else { "" };
    let body = routine.body.unwrap_or_default();
    let text = format!("package main; func {receiver} f{} {{ {body} }}", routine.signature);
    Ok(parse_file(&text, Span::new(0, text.len()))?.funcs.remove(0))
}

fn unknown_layout(span: Span, path: &str) -> Error {
    Kind::Unsupported
        .at(span, format!("the layout of `{path}` is not known"))
        .hint("write out its fields as a struct; behind a pointer any type does, such as `*struct{}`")
}

fn with_suggestion(error: Error, path: &str) -> Error {
    let known = ROUTINES.iter().map(|routine| routine.path).chain(library::type_paths());
    match closest(path, known).filter(|similar| strsim::levenshtein(similar, path) <= 2) {
        Some(similar) => error.hint(format!("did you mean `{similar}`?")),
        None => error,
    }
}
