//! The type checker. It turns syntax into a [`tree`](super::tree) that is faithful to the source, and rejects what
//! the release's compiler would.
//!
//! Generic code is checked once, as written. `instances.rs` then copies it for each set of type arguments.

mod chain;
mod declarations;
mod dialect;
mod expressions;
mod generics;
mod initialization;
mod instrumentation;
mod scope;
mod statements;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap as HashMap;

use self::declarations::functions::{Body, Context, Template};
use self::declarations::package::Global;
use self::generics::{GenericType, TypeInstance};
pub(crate) use self::instrumentation::inquiries::Asked;
use self::scope::{Local, Scope};
use super::syntax::ast::{self, Name};
use super::syntax::past_last_column;
use super::tree::{Expr, ExprId, ExprKind, FuncId, Program, Stmt, StmtId, Tree};
use super::types::{Type, Types, Unmeasurable};
use crate::diagnostic::{Error, Kind, Result, Span, invalid};
use crate::limits;
use crate::runtime::{LanguageFeature, Target};

/// What the caller wants to watch.
#[derive(Debug, Clone, Default)]
pub(crate) struct Watch {
    /// Whether to mark statements for the memory view.
    pub(crate) marks: bool,
    /// The names in the blocks' `vars`.
    pub(crate) picked: BTreeSet<String>,
    /// Where the last block ends whose pictures have all variables.
    pub(crate) end_of_unrestricted: usize,
    /// Where the `// snapshot` comments start, and their titles, in order.
    pub(crate) snapshots: Vec<(usize, Span)>,
    /// By the offset at which the statement or the block ends that they are about, each with its number.
    pub(crate) inquiries: BTreeMap<(usize, usize), Asked>,
}

/// What blocks leave out, and a whole program must spell out.
#[derive(Debug, Clone, Default)]
pub(crate) struct Omissions {
    /// Each with the name that the author gave it.
    pub(crate) imports: BTreeSet<(&'static str, Option<Name>)>,
    /// An offset where a statement could use an unused variable, and where its name is declared.
    pub(crate) unused: BTreeSet<(usize, usize, Name)>,
    /// By its end, each mention of a name that is declared again; and where that declaration ends.
    pub(crate) renamed: BTreeMap<usize, usize>,
}

/// `files` are the blocks of a chain. The omissions are those found before any error.
pub(crate) fn check_program(
    files: &[ast::File],
    source: &str,
    target: Target,
    watch: &Watch,
) -> (Result<Program>, Omissions) {
    let mut checker = Checker::new(source, files, target, watch);
    let entries = checker.package().and_then(|entries| checker.check_postponed().map(|()| entries));
    let (has_old_loops, alike) = (
        checker.language.is_some_and(|language| language < LanguageFeature::ModernLoops.since().minor()),
        checker.target.alike(),
    );
    let Checker {
        types,
        mut tree,
        slice_names,
        runtime_error,
        omissions,
        unanswerable,
        renamed_types,
        steps,
        library,
        ..
    } = checker;
    tree.past_last_column = files.iter().flat_map(|file| past_last_column(source, file.span)).collect();
    tree.declared_last = entries.iter().flatten().last().copied().filter(|_| ast::File::whole_program(files).is_none());
    let methods = HashMap::default();
    (
        entries.map(|entries| Program {
            types,
            tree,
            entries,
            methods,
            slice_names,
            runtime_error,
            has_old_loops,
            alike,
            unanswerable,
            renamed_types,
            work: steps.get(),
            uses: library.uses,
        }),
        omissions,
    )
}

/// Resolves a type on its own, beside `declared` ones. Spans are offsets into `source`.
pub(crate) fn check_type(
    ty: &ast::Expr,
    declared: &[Rc<ast::TypeSpec>],
    source: &str,
    target: Target,
) -> Result<(Types, Type, Omissions)> {
    let watch = Watch::default();
    let mut checker = Checker::new(source, &[], target, &watch);
    checker.collect(&ast::Decl::Type(declared.to_vec()))?;
    let ty = checker.ty(ty)?;
    checker.check_postponed()?;
    Ok((checker.types, ty, checker.omissions))
}

/// A check that has to wait until all types are complete.
enum Postponed {
    Measurable(Type),
    MapKey(Type),
    Satisfies(Type, Type),
    /// The type of an embedded field, and whether the field is a pointer to it.
    Embeddable(Type, bool),
}

struct Checker<'a> {
    source: &'a str,
    target: dialect::Dialect,
    /// With none, only a type is wanted, so nothing has to be able to run.
    files: &'a [ast::File],
    /// The minor number that a `//go:build` line gives the language.
    language: Option<u8>,
    chain: chain::Chain,
    is_inquiring: bool,
    unanswerable: HashMap<usize, Error>,
    renamed_types: Vec<Type>,
    watch: &'a Watch,
    types: Types,
    tree: Tree,
    /// What is known of each variable's use, in step with the tree's.
    locals: Vec<Local>,
    /// Each function's type, a method's with its receiver first.
    function_types: Vec<Type>,
    package: Rc<Scope>,
    scope: Rc<Scope>,
    context: Context,
    globals: Vec<Global>,
    /// By where the name of their type is declared.
    methods: HashMap<Span, Vec<Rc<ast::FuncDecl>>>,
    imports: Vec<declarations::imports::Import>,
    /// Those of the declared functions.
    function_bodies: Vec<Span>,
    library: declarations::library::Library,
    generic_types: Vec<Rc<GenericType>>,
    type_instances: HashMap<(usize, Vec<Type>), Type>,
    /// While a type of the package is being declared: the instances whose constraints are read once it is complete.
    waiting_instances: Option<Vec<TypeInstance>>,
    templates: Vec<Rc<Template>>,
    instances: generics::instances::Instances,
    function_instances: HashMap<(usize, Vec<Type>), FuncId>,
    unchecked: VecDeque<Body>,
    postponed: Vec<(Postponed, Span)>,
    initializers: Vec<initialization::Initializer>,
    error_type: Option<Type>,
    runtime_error: Option<Type>,
    slice_names: HashMap<(Span, Option<Type>), Name>,
    omissions: Omissions,
    depth: usize,
    work: usize,
    /// Those spent on constants.
    steps: Cell<i64>,
}

impl<'a> Checker<'a> {
    fn new(source: &'a str, files: &'a [ast::File], target: Target, watch: &'a Watch) -> Self {
        let package = Rc::new(Scope::default());
        Self {
            source,
            target: dialect::Dialect::new(target),
            files,
            language: None,
            chain: Default::default(),
            is_inquiring: false,
            unanswerable: HashMap::default(),
            renamed_types: Vec::new(),
            watch,
            types: Types::new(target.arch()),
            tree: Tree::default(),
            locals: Vec::new(),
            function_types: Vec::new(),
            scope: package.clone(),
            package,
            context: Context::default(),
            globals: Vec::new(),
            methods: HashMap::default(),
            imports: Vec::new(),
            function_bodies: Vec::new(),
            library: Default::default(),
            generic_types: Vec::new(),
            type_instances: HashMap::default(),
            waiting_instances: None,
            templates: Vec::new(),
            instances: Default::default(),
            function_instances: HashMap::default(),
            unchecked: VecDeque::new(),
            postponed: Vec::new(),
            initializers: Vec::new(),
            error_type: None,
            runtime_error: None,
            slice_names: HashMap::default(),
            omissions: Omissions::default(),
            depth: 0,
            work: 0,
            steps: Cell::new(0),
        }
    }

    /// Goes one level deeper. Declarations that refer to each other nest like expressions do.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.work += 1;
        if self.work > limits::CODE_NODES {
            return Err(Kind::Limit.at(span, "the program is too large once its generic code is instantiated"));
        }
        if self.depth > 2 * limits::NESTING {
            return Err(limits::too_deep(span));
        }
        self.depth += 1;
        let checked = check(self);
        self.depth -= 1;
        checked
    }

    fn add_all(&mut self, exprs: impl IntoIterator<Item = Expr>) -> Vec<ExprId> {
        exprs.into_iter().map(|expr| self.tree.add(expr)).collect()
    }

    /// An expression whose only operand is `operand`, and that the author did not write out.
    fn around(&mut self, operand: Expr, ty: Type, kind: impl FnOnce(ExprId) -> ExprKind) -> Expr {
        let span = operand.span;
        Expr::new(kind(self.tree.add(operand)), ty, span)
    }

    fn emit(&mut self, stmt: Stmt, out: &mut Vec<StmtId>) {
        out.push(self.tree.add_stmt(stmt));
    }

    fn require(&self, feature: LanguageFeature, span: impl Into<Option<Span>>, what: &str) -> Result<()> {
        self.require_language(feature.since().minor(), span.into().unwrap_or_default(), what)
    }

    fn require_language(&self, since: u8, span: Span, what: &str) -> Result<()> {
        self.require_minor(since, span, what)?;
        let Some(language) = self.language.filter(|language| *language < since && self.context.library.is_none())
        else {
            return Ok(());
        };
        Err(invalid(
            span,
            format!("{what} requires Go 1.{since} or later, and the //go:build line asks for 1.{language}"),
        ))
    }

    fn require_minor(&self, since: u8, span: Span, what: &str) -> Result<()> {
        if self.context.library.is_some() || self.target.is_at_least(since) {
            return Ok(());
        }
        let release = self.target.release();
        Err(invalid(span, format!("{what} requires Go 1.{since} or later, and this is Go {release}"))
            .hint(format!("write go=\">=1.{since}\" to leave out the older releases")))
    }

    /// The author's text, shortened to fit in a message.
    fn text(&self, span: impl Into<Option<Span>>) -> String {
        let text = span.into().and_then(|span| self.source.get(span.range())).unwrap_or_default();
        let short: String = text.chars().take_while(|c| *c != '\n').take(48).collect();
        if short.len() < text.len() { short + "…" } else { short }
    }

    fn describe(&self, expr: &Expr) -> String {
        match expr.ty {
            Type::NIL => "nil".to_owned(),
            ty if ty.is_untyped() => format!("{} ({})", self.text(expr.span), self.types.name(ty)),
            ty => format!("{} (type {})", self.text(expr.span), self.types.name(ty)),
        }
    }

    fn measure(&self, ty: Type, span: Span) -> Result<super::types::Layout> {
        self.types.measure(ty).map_err(|problem| self.unmeasurable(problem, ty, span))
    }

    fn unmeasurable(&self, problem: Unmeasurable, ty: Type, span: Span) -> Error {
        let name = self.types.name(ty);
        match problem {
            Unmeasurable::Recursive => invalid(span, format!("invalid recursive type {name}")),
            Unmeasurable::TooLarge => invalid(span, format!("type {name} is too large for {}", self.target.arch())),
            Unmeasurable::TooDeep => limits::too_deep(span),
        }
    }

    fn check_postponed(&mut self) -> Result<()> {
        for (check, span) in std::mem::take(&mut self.postponed) {
            match check {
                Postponed::Measurable(ty) => {
                    if self.measure(ty, span)?.size > limits::VALUE_BYTES && !self.files.is_empty() {
                        let message =
                            format!("a type in a Go block may take at most {} MiB", limits::VALUE_BYTES >> 20);
                        return Err(Kind::Limit.at(span, message));
                    }
                }
                Postponed::MapKey(ty) if !self.measure(ty, span)?.comparable => {
                    return Err(invalid(span, format!("invalid map key type {}", self.types.name(ty))));
                }
                Postponed::MapKey(_) => {}
                Postponed::Embeddable(ty, pointer) => self.check_embeddable(ty, pointer, span)?,
                Postponed::Satisfies(ty, constraint) => self.check_satisfies(ty, constraint, span)?,
            }
        }
        Ok(())
    }
}
