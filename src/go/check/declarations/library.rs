//! The members of the library's packages. Each is checked when it is first needed.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Kind, Result, Span, closest, undefined};
use crate::go::check::Checker;
use crate::go::check::declarations::functions::Context;
use crate::go::check::declarations::imports::refusal;
use crate::go::check::expressions::builtins::Predeclared;
use crate::go::check::scope::Entity;
use crate::go::constant::Constant;
use crate::go::library::{self, PACKAGES, Package, Routine, Variable};
use crate::go::syntax::ast::{self, ExprKind as Written, Ident};
use crate::go::syntax::{parse_expression, parse_file, parse_library_function, parse_type};
use crate::go::tree::{Class, FuncId, Function, Origin, StmtId, Uses};
use crate::go::types::{Interface, Method, Named, Shape, Type};
use crate::runtime::LibraryFeature;

/// Comes before the name of an unexported method, so that only the library can spell it.
pub(crate) const UNEXPORTED: &str = "·";

#[derive(Default)]
pub(crate) struct Library {
    members: FxHashMap<String, Entity>,
    /// The methods whose bodies nothing has asked for.
    dormant: Vec<(FuncId, &'static Routine)>,
    prelude: Vec<StmtId>,
    pub(crate) uses: Uses,
}

/// How many expressions, variables and functions there are.
pub(crate) struct Extent([usize; 3]);

impl Checker<'_> {
    pub(crate) fn package_member(&mut self, package: &Package, member: &Ident) -> Result<Entity> {
        let (path, span) = (format!("{}.{}", package.name(), member.name), member.span);
        if !member.name.starts_with(char::is_uppercase) && self.context.library.is_none() {
            return Err(with_suggestion(undefined(span, &path), &path));
        }
        let unknown = if self.files.is_empty() {
            unknown_layout
        } else {
            |span, path: &str| refusal(span, format_args!("`{path}`"), path)
        };
        self.library_member(package.name(), &path, span)?.ok_or_else(|| with_suggestion(unknown(span, &path), &path))
    }

    /// A name in the library's own code that neither it nor the language declares.
    pub(crate) fn library_name(&mut self, name: &str, span: Span) -> Result<Option<Entity>> {
        if let Some(feature) = LibraryFeature::named(name) {
            return Ok(Some(Entity::Const(Constant::Bool(self.target.has(feature)), Type::UNTYPED_BOOL)));
        }
        let package =
            PACKAGES.iter().find(|package| package.name() == name).map(|package| Ok(Entity::Package(package)));
        let mut owners = self.context.library.into_iter().chain(["model"]);
        package
            .or_else(|| {
                owners.find_map(|owner| self.library_member(owner, &format!("{owner}.{name}"), span).transpose())
            })
            .transpose()
    }

    fn library_member(&mut self, package: &'static str, path: &str, span: Span) -> Result<Option<Entity>> {
        let (routine, builtin, constant) =
            (library::routine(path), Predeclared::from_name(path), library::constant(path));
        let definition = library::type_definition(path, |minor| self.target.is_at_least(minor));
        let since = routine
            .map(|routine| routine.since)
            .or(builtin.map(Predeclared::since))
            .or(definition.map(|row| row.since));
        since
            .or(constant.as_ref().map(|constant| constant.since))
            .map_or(Ok(()), |since| self.require_minor(since, span, path))?;
        if let Some(known) = self.library.members.get(path) {
            return Ok(Some(known.clone()));
        }
        self.library.uses.unknown_capacities |= matches!(path, "model.lend" | "json.Marshal");
        self.library.uses.allocation_counts |= path == "model.allocations";
        let entity = self.in_package(Some(package), span, |checker| {
            Ok(Some(match (routine, builtin, constant, definition) {
                (Some(routine), ..) => checker.function(declaration(routine), Some(routine))?,
                (_, Some(builtin), ..) => Entity::Builtin(builtin),
                (_, _, Some(constant), _) => {
                    checker.constant(&parse_expression(&constant.value)?).map(|(value, ty)| Entity::Const(value, ty))?
                }
                (.., Some(library::Definition { path, text, .. })) => checker.library_type(path, text)?,
                _ if path == "unsafe.Pointer" => Entity::Type(Type::UNSAFE_POINTER),
                _ => return library::variable(path).map(|variable| checker.library_variable(variable)).transpose(),
            }))
        })?;
        self.library.members.extend(entity.clone().map(|entity| (path.to_owned(), entity)));
        Ok(entity)
    }

    /// Checks a declaration of the author's or else of a `library` package, which sees none of the author's names and
    /// whose errors point at `span`.
    pub(crate) fn in_package<T>(
        &mut self,
        library: Option<&'static str>,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if library.is_none() {
            return check(self);
        }
        let postponed = self.postponed.len();
        let checked = self.in_context(Rc::default(), Context { library, ..Context::default() }, check);
        self.postponed[postponed..].iter_mut().for_each(|check| check.1 = span);
        checked.map_err(|error| error.placed(|_| span))
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent([self.tree.exprs.len(), self.tree.variables.len(), self.tree.functions.len()])
    }

    /// What has been added since is the library's, and so has no place in the author's text.
    pub(crate) fn forget_places(&mut self, Extent([exprs, variables, functions]): Extent) {
        self.tree.exprs[exprs..].iter_mut().for_each(|expr| expr.span = None);
        self.tree.functions[functions..].iter_mut().for_each(|function| function.span = None);
        for variable in &mut self.tree.variables[variables..] {
            variable.span = None;
            variable.name.take_if(|_| variable.class != Class::Result);
        }
    }

    fn library_variable(&mut self, Variable { ty, value }: Variable) -> Result<Entity> {
        let (extent, ty) = (self.extent(), self.ty(&parse_type(ty)?)?);
        let (var, value) =
            (self.variable(None, ty, Class::Global), self.assigned(&parse_expression(value)?, ty, "a variable")?);
        let assignment = self.assignment(vec![self.read(var, Span::default())], vec![value], Vec::new());
        self.library.prelude.push(self.tree.add_stmt(assignment));
        self.forget_places(extent);
        Ok(Entity::Var(var))
    }

    pub(crate) fn prelude(&mut self) -> Option<FuncId> {
        let body = Some(std::mem::take(&mut self.library.prelude)).filter(|body| !body.is_empty())?;
        Some(self.tree.add_function(Function {
            body,
            noinline: true,
            ..Function::new("init".into(), None, Origin::LibraryInitializer)
        }))
    }

    pub(crate) fn make_runtime_error(&mut self, span: Span) -> Result<()> {
        if let Some(Entity::Type(named)) = self.library_member("runtime", "runtime.failure", span)? {
            self.runtime_error = Some(self.types.intern(Shape::Pointer(named)));
        }
        Ok(())
    }

    fn library_type(&mut self, path: &'static str, definition: &str) -> Result<Entity> {
        let (package, name) = path.split_once('.').expect("a path has a package");
        if definition.starts_with('[') && !definition.starts_with("[]") {
            let ast::Decl::Type(specs) = &parsed(&format!("type {name}{definition}")).decls[0] else {
                unreachable!("it is a type")
            };
            return self.generic_type(&specs[0], true, |_, _| Ok(()));
        }
        let ty = self.types.declare(Named::new(name.into(), package));
        self.library.members.insert(path.to_owned(), Entity::Type(ty));
        let definition = self.type_or_constraint(&parse_type(definition)?)?;
        self.types.define(ty, definition);
        let own = |routine: &'static Routine| Some((routine, routine.path.strip_prefix(path)?.strip_prefix('.')?));
        for (routine, name) in library::routines_of(package)
            .filter_map(own)
            .filter(|(routine, _)| self.target.is_at_least(routine.since) && !self.files.is_empty())
            .collect::<Vec<_>>()
        {
            let decl = declaration(routine);
            let pointer_receiver =
                decl.receiver.as_ref().is_some_and(|receiver| matches!(receiver.ty.kind, Written::Unary(..)));
            let receiver = if pointer_receiver { self.types.intern(Shape::Pointer(ty)) } else { ty };
            let (func, method_type) = self.instance(&decl, Some(receiver), Some(routine))?;
            self.library.dormant.extend(routine.has_body.then_some((func, routine)));
            let name =
                if name.starts_with(char::is_uppercase) { name.into() } else { format!("{UNEXPORTED}{name}").into() };
            self.types.add_method(ty, name, Method { func, ty: method_type, pointer_receiver });
        }
        Ok(Entity::Type(ty))
    }

    /// Has the bodies checked of those of the library's methods that are `wanted`. Tells whether there were any.
    pub(crate) fn wake(&mut self, wanted: impl Fn(FuncId, &Routine) -> bool) -> bool {
        let woken: Vec<_> = self.library.dormant.extract_if(.., |(func, routine)| wanted(*func, routine)).collect();
        for (func, routine) in &woken {
            let check = |checker: &mut Self| {
                checker.check_later(*func, &declaration(routine), Vec::new());
                Ok(())
            };
            self.in_package(Some(routine.package()), Span::default(), check).expect("nothing is checked yet");
        }
        !woken.is_empty()
    }

    /// Those that `fmt` or an interface may ask for.
    pub(crate) fn wake_wanted_methods(&mut self) -> bool {
        let mut names = vec![ast::Name::from("Error"), "String".into()];
        for ty in self.types.all().take_while(|_| !self.library.dormant.is_empty()) {
            if let Shape::Interface(interface) | Shape::Parameter(interface) = self.types.shape(ty) {
                names.extend(interface.methods.iter().map(|method| method.0.clone()));
            }
        }
        self.wake(|_, routine| names.iter().any(|name| routine.path.rsplit('.').next() == Some(name)))
    }

    pub(crate) fn error_type(&mut self) -> Type {
        if let Some(known) = self.error_type {
            return known;
        }
        let methods = vec![("Error".into(), self.types.function(Vec::new(), vec![Type::STRING]))];
        let definition = self.types.intern(Shape::Interface(Rc::new(Interface { methods, ..Interface::default() })));
        let error = self.predeclared_named("error", definition);
        *self.error_type.insert(error)
    }

    pub(crate) fn predeclared_named(&mut self, name: &str, definition: Type) -> Type {
        let ty = self.types.declare(Named::new(name.into(), ""));
        self.types.define(ty, definition);
        ty
    }
}

fn parsed(declaration: &str) -> ast::File {
    let text = format!("package library; {declaration}");
    parse_file(&text, Span::new(0, text.len())).unwrap_or_else(|error| panic!("{declaration}: {}", error.message))
}

fn declaration(routine: &'static Routine) -> Rc<ast::FuncDecl> {
    thread_local!(static PARSED: RefCell<FxHashMap<&'static str, Rc<ast::FuncDecl>>> = RefCell::default());
    let parse = || Rc::new(parse_library_function(routine.declaration).expect("the library is valid Go"));
    PARSED.with_borrow_mut(|all| all.entry(routine.path).or_insert_with(parse).clone())
}

fn unknown_layout(span: Span, path: &str) -> Error {
    Kind::Unsupported
        .at(span, format!("the layout of `{path}` is not known"))
        .hint("write out its fields as a struct; behind a pointer any type does, such as `*struct{}`")
}

fn with_suggestion(error: Error, path: &str) -> Error {
    let known = library::routines()
        .filter(|routine| routine.since > 0)
        .map(|routine| routine.path)
        .chain(library::type_paths());
    match closest(path, known).filter(|similar| strsim::levenshtein(similar, path) <= 2) {
        Some(similar) => error.hint(format!("did you mean `{similar}`?")),
        None => error,
    }
}
