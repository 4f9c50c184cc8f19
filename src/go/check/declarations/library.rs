//! The members of the standard library's packages.
//!
//! The model's library is written in Go (see `go/library`), and goes through the same checker as the author's code. A
//! member is parsed and checked only when the program first needs it. Its nodes then lose their spans, which point into
//! the library's text and would mean nothing in the author's.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Kind, Result, Span, undefined};
use crate::go::check::Checker;
use crate::go::check::declarations::functions::FunctionContext;
use crate::go::check::declarations::imports::refusal;
use crate::go::check::expressions::builtins::Predeclared;
use crate::go::check::scope::Entity;
use crate::go::check::suggestions::with_similar_member;
use crate::go::constant::Constant;
use crate::go::library::{self, Package, Routine, UseOfValues, Variable};
use crate::go::syntax::ast::{self, ExprKind as Written, Ident};
use crate::go::syntax::{parse_expression, parse_file, parse_library_function, parse_type};
use crate::go::tree::{Class, FuncId, Function, Origin, StmtId, Uses};
use crate::go::types::{Interface, Method, Named, Shape, Type};
use crate::message::message;
use crate::runtime::LibraryFeature;

/// The prefix that the library's unexported methods get. No identifier can start with it, so the author's code can't
/// name or implement such a method.
pub(crate) const UNEXPORTED: &str = "·";

/// The part of the library that the program has needed so far.
#[derive(Default)]
pub(crate) struct Library {
    /// The resolved members, by paths such as `strings.Builder`.
    members: FxHashMap<String, Entity>,
    /// The methods of those members whose bodies are not queued for checking, because nothing has needed them yet.
    unqueued_methods: Vec<(FuncId, &'static Routine)>,
    /// The assignments that give the library's variables, such as `io.EOF`, their values.
    initializers: Vec<StmtId>,
    /// The predeclared type `error`, once it has been needed.
    error: Option<Type>,
    /// The type of the value that `recover` returns for a runtime error, if the program mentions `recover`.
    pub(crate) runtime_error: Option<Type>,
    pub(crate) uses: Uses,
}

/// The size of the tree at some moment. Nodes that are added later have ids from these numbers on.
pub(crate) struct NodeCounts {
    exprs: usize,
    variables: usize,
    functions: usize,
}

impl Checker<'_> {
    /// Resolves `package.member`.
    pub(crate) fn package_member(&mut self, package: &Package, member: &Ident) -> Result<Entity> {
        let (path, span) = (format!("{}.{}", package.prefix(), member.name), member.span);
        if !member.name.starts_with(char::is_uppercase) && self.context.library.is_none() {
            return Err(with_similar_member(undefined(span, &path), &path));
        }
        let unknown = if self.is_type_only() {
            unknown_layout
        } else {
            |span, path: &str| refusal(span, format_args!("`{path}`"), path)
        };
        self.library_member(package.prefix(), &path, span)?
            .ok_or_else(|| with_similar_member(unknown(span, &path), &path))
    }

    /// Resolves a name in the library's own code that is neither in scope nor predeclared. It may be the name of a
    /// [`LibraryFeature`], which is a boolean constant there, a package, or a member of the current package or of the
    /// helper package `model`.
    pub(crate) fn library_name(&mut self, name: &str, span: Span) -> Result<Option<Entity>> {
        if let Some(feature) = LibraryFeature::named(name) {
            return Ok(Some(Entity::Const(Constant::Bool(self.target.has(feature)), Type::UNTYPED_BOOL)));
        }
        let package = library::package_named(name).map(|package| Ok(Entity::Package(package)));
        let mut owners = self.context.library.into_iter().chain(["model"]);
        package
            .or_else(|| {
                owners.find_map(|owner| self.library_member(owner, &format!("{owner}.{name}"), span).transpose())
            })
            .transpose()
    }

    /// Resolves the function, constant, type or variable at `path`. Returns `None` if the model has no such member.
    pub(crate) fn library_member(&mut self, package: &'static str, path: &str, span: Span) -> Result<Option<Entity>> {
        let (routine, builtin, constant) =
            (library::routine(path), Predeclared::from_name(path), library::constant(path));
        let definition = library::type_definition(path, |minor| self.target.is_at_least(minor));
        let since = routine
            .map(|routine| routine.since)
            .or(builtin.map(Predeclared::since))
            .or(definition.map(|row| row.since));
        if let Some(since) = since.or(constant.as_ref().map(|constant| constant.since)) {
            self.require_minor(since, span, path)?;
        }
        if let Some(known) = self.library.members.get(path) {
            return Ok(Some(known.clone()));
        }
        self.library.uses.unknown_capacities |= matches!(path, "fmt.revoke" | "json.Marshal");
        self.library.uses.benchmarks |= path == "testing.B";
        self.library.uses.allocation_counts |=
            matches!(path, "testing.AllocsPerRun" | "runtime.ReadMemStats" | "sync.Pool" | "testing.B");
        self.library.uses.chance |= routine.is_some_and(|routine| routine.use_of_values == UseOfValues::Chance);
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

    /// Runs `check` inside the package `library`, or in the current context if that is `None`. Library code sees none
    /// of the author's names, and its errors are reported at `span`, where the author uses it.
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
        let checked = self.in_context(Rc::default(), FunctionContext { library, ..FunctionContext::default() }, check);
        for (_, reported_at) in &mut self.postponed[postponed..] {
            *reported_at = span;
        }
        checked.map_err(|error| error.placed(|_| span))
    }

    pub(crate) fn node_counts(&self) -> NodeCounts {
        NodeCounts {
            exprs: self.tree.exprs.len(),
            variables: self.tree.variables.len(),
            functions: self.tree.functions.len(),
        }
    }

    /// Erases the spans of the nodes that library code has added since `start`, and the names of its variables other
    /// than results, so that no view or message points into the library.
    pub(crate) fn erase_spans_since(&mut self, start: NodeCounts) {
        let NodeCounts { exprs, variables, functions } = start;
        for expr in &mut self.tree.exprs[exprs..] {
            expr.span = None;
        }
        for function in &mut self.tree.functions[functions..] {
            function.span = None;
        }
        for variable in &mut self.tree.variables[variables..] {
            variable.span = None;
            if variable.class != Class::Result {
                variable.name = None;
            }
        }
    }

    fn library_variable(&mut self, Variable { ty, value }: Variable) -> Result<Entity> {
        let start = self.node_counts();
        let ty = self.ty(&parse_type(ty)?)?;
        let var = self.variable(None, ty, Class::Global);
        let value = self.assigned(&parse_expression(value)?, ty, &message!(phrase.a_variable))?;
        let assignment = self.assignment(vec![self.read(var, Span::default())], vec![value], Vec::new());
        self.library.initializers.push(self.tree.add_stmt(assignment));
        self.erase_spans_since(start);
        Ok(Entity::Var(var))
    }

    /// The function that initializes the library's variables, if the program uses any.
    pub(crate) fn library_initializer(&mut self) -> Option<FuncId> {
        let body = Some(std::mem::take(&mut self.library.initializers)).filter(|body| !body.is_empty())?;
        Some(self.tree.add_function(Function {
            body,
            noinline: true,
            ..Function::new("init".into(), None, Origin::LibraryInitializer)
        }))
    }

    /// Declares the type that stands for all runtime errors, for a program that can recover from one.
    pub(crate) fn make_runtime_error(&mut self, span: Span) -> Result<()> {
        if let Some(Entity::Type(named)) = self.library_member("runtime", "runtime.failure", span)? {
            self.library.runtime_error = Some(self.types.intern(Shape::Pointer(named)));
        }
        Ok(())
    }

    /// Declares the library's type at `path`, with the methods that the release has. The `definition` of a generic type
    /// starts with its type parameters in brackets.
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
            .filter(|(routine, _)| self.target.is_at_least(routine.since) && !self.is_type_only())
            .collect::<Vec<_>>()
        {
            let decl = declaration(routine);
            let pointer_receiver =
                decl.receiver.as_ref().is_some_and(|receiver| matches!(receiver.ty.kind, Written::Unary(..)));
            let receiver = if pointer_receiver { self.types.intern(Shape::Pointer(ty)) } else { ty };
            let (func, method_type) = self.declare_function(&decl, Some(receiver), Some(routine))?;
            if routine.has_body {
                self.library.unqueued_methods.push((func, routine));
            }
            let name =
                if name.starts_with(char::is_uppercase) { name.into() } else { format!("{UNEXPORTED}{name}").into() };
            self.types.add_method(ty, name, Method { func, ty: method_type, pointer_receiver });
        }
        Ok(Entity::Type(ty))
    }

    /// Queues the bodies of the library methods for which `wanted` holds, unless they have been queued before.
    pub(crate) fn queue_library_methods(&mut self, wanted: impl Fn(FuncId, &Routine) -> bool) {
        let methods: Vec<_> =
            self.library.unqueued_methods.extract_if(.., |(func, routine)| wanted(*func, routine)).collect();
        for (func, routine) in &methods {
            let check = |checker: &mut Self| {
                checker.check_later(*func, &declaration(routine), Vec::new());
                Ok(())
            };
            self.in_package(Some(routine.package()), Span::default(), check).expect("nothing is checked yet");
        }
    }

    /// Queues the library methods that can be called without being named: `Error` and `String`, which `fmt` calls, and
    /// any method whose name appears in an interface or a constraint.
    pub(crate) fn queue_indirectly_called_methods(&mut self) {
        let mut names = vec![ast::Name::from("Error"), "String".into()];
        for ty in self.types.all().take_while(|_| !self.library.unqueued_methods.is_empty()) {
            if let Shape::Interface(interface) | Shape::Parameter(interface) = self.types.shape(ty) {
                names.extend(interface.methods.iter().map(|method| method.0.clone()));
            }
        }
        self.queue_library_methods(|_, routine| names.iter().any(|name| routine.path.rsplit('.').next() == Some(name)));
    }

    pub(crate) fn error_type(&mut self) -> Type {
        if let Some(known) = self.library.error {
            return known;
        }
        let methods = vec![("Error".into(), self.types.function(Vec::new(), vec![Type::STRING]))];
        let definition = self.types.intern(Shape::Interface(Rc::new(Interface { methods, ..Interface::default() })));
        let error = self.predeclared_named("error", definition);
        *self.library.error.insert(error)
    }

    /// Declares a named type that belongs to no package, such as `error`.
    pub(crate) fn predeclared_named(&mut self, name: &str, definition: Type) -> Type {
        let ty = self.types.declare(Named::new(name.into(), ""));
        self.types.define(ty, definition);
        ty
    }
}

fn parsed(declaration: &str) -> ast::File {
    let text = format!("package library; {declaration}");
    parse_file(&text, Span::new(0, text.len()))
        .unwrap_or_else(|error| panic!("{declaration}: {}", error.message.english()))
}

/// The syntax of a library function. It is parsed once per thread, because many programs use the same functions.
fn declaration(routine: &'static Routine) -> Rc<ast::FuncDecl> {
    thread_local!(static PARSED: RefCell<FxHashMap<&'static str, Rc<ast::FuncDecl>>> = RefCell::default());
    let parse = || Rc::new(parse_library_function(routine.declaration).expect("the library is valid Go"));
    PARSED.with_borrow_mut(|all| all.entry(routine.path).or_insert_with(parse).clone())
}

fn unknown_layout(span: Span, path: &str) -> Error {
    Kind::Unsupported
        .at(span, message!(error.unknown_layout, path))
        .hint(message!(hint.element_types))
        .author_hint("write out its fields as a struct; behind a pointer any type does, such as `*struct{}`")
}
