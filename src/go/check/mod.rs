//! The type checker. It turns syntax into a typed [`tree`](super::tree), and rejects what the release's compiler would.
//!
//! The tree is faithful to the source: dead code stays, and shorthand such as a variadic call is kept as
//! [`Sugar`](super::tree::Sugar) for `simplify` to spell out. But names are resolved, constants are folded, and
//! implicit conversions and dereferences become nodes:
//!
//! ```go
//! var x any = p.n + 2*3 // the value becomes Convert(Binary(+, PointerField(p, n), Const(6)))
//! ```
//!
//! Checking stops at the first error. `Checker::package` goes through these steps:
//!
//! 1. Collect the package-level names of all blocks (`chain.rs`).
//! 2. Resolve each package-level declaration when it is first needed, and queue the function bodies (`declarations/`).
//! 3. Check the bodies (`statements/`, `expressions/`). Generic code is checked once, as written.
//! 4. Copy generic code for each set of type arguments (`generics/instances.rs`).
//! 5. Sort the initializers of the package's variables (`initialization.rs`).
//!
//! Along the way, `instrumentation/` adds the statements through which views and claims watch the program, and
//! `export_notes.rs` collects what it takes to write the blocks out as one Go file.

mod budget;
mod chain;
mod declarations;
mod dialect;
mod export_notes;
mod expressions;
mod generics;
mod initialization;
mod instrumentation;
mod old_compilers;
mod postponed;
mod scope;
mod statements;
mod suggestions;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::budget::Budget;
use self::chain::Chain;
use self::declarations::Declarations;
use self::declarations::functions::FunctionContext;
use self::declarations::library::Library;
use self::dialect::Dialect;
use self::export_notes::ExportNotes;
pub(crate) use self::export_notes::Omissions;
use self::generics::Generics;
use self::generics::instances::Instances;
pub(crate) use self::instrumentation::Watch;
pub(crate) use self::instrumentation::inquiries::Asked;
use self::instrumentation::inquiries::Inquiries;
use self::instrumentation::marks::Snapshots;
use self::instrumentation::slice_names::SliceNames;
use self::postponed::Postponed;
use self::scope::{Local, Scope};
use super::syntax::{ast, past_last_column};
use super::tree::{Expr, ExprId, ExprKind, FuncId, Program, Stmt, StmtId, Tree};
use super::types::{Layout, Type, Types, Unmeasurable};
use crate::diagnostic::{Error, Result, Span, invalid};
use crate::limits::Limit;
use crate::message::{Message, ToMessage, message};
use crate::runtime::{LanguageFeature, Target};

/// An error message quotes at most this many characters of the author's code.
const LONGEST_QUOTE: usize = 48;

/// Checks the program whose blocks are `files`. If there is an error, the omissions are those found up to that point.
pub(crate) fn check_program(
    files: &[ast::File],
    source: &str,
    target: Target,
    watch: &Watch,
) -> (Result<Program>, Omissions) {
    let mut checker = Checker::new(source, files, target, watch);
    let entries = checker.package().and_then(|entries| checker.check_postponed().map(|()| entries));
    let omissions = std::mem::take(&mut checker.export.omissions);
    (entries.map(|entries| checker.into_program(entries)), omissions)
}

/// Resolves a type without a program around it, such as the element type of a settings block. The type may mention the
/// `declared` types. All spans are offsets into `source`.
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
    Ok((checker.types, ty, checker.export.omissions))
}

/// The state of checking one program. Each file of this module adds the methods for its part of the language.
struct Checker<'a> {
    source: &'a str,
    target: Dialect,
    /// The blocks of the chain. There are none if only a type is being resolved.
    files: &'a [ast::File],
    /// The minor version of the language that a `//go:build go1.N` line selects.
    language: Option<u8>,

    // The program that is being built.
    types: Types,
    tree: Tree,
    /// Whether each variable has been used, indexed by its `VarId`.
    locals: Vec<Local>,
    /// The type of each function, indexed by its `FuncId`. A method has its receiver as the first parameter.
    function_types: Vec<Type>,

    // The point in the source that checking has reached.
    package: Rc<Scope>,
    scope: Rc<Scope>,
    context: FunctionContext,
    chain: Chain,

    // The declarations that are known so far, and the checks that remain.
    declarations: Declarations,
    library: Library,
    generics: Generics,
    instances: Instances,
    postponed: Vec<(Postponed, Span)>,
    budget: Budget,

    // Work that the checker does for views, claims and export, and that a Go compiler does not do.
    watch: &'a Watch,
    snapshots: Snapshots<'a>,
    inquiries: Inquiries,
    slice_names: SliceNames,
    export: ExportNotes,
}

impl<'a> Checker<'a> {
    fn new(source: &'a str, files: &'a [ast::File], target: Target, watch: &'a Watch) -> Self {
        let package = Rc::new(Scope::default());
        Self {
            source,
            target: Dialect::new(target),
            files,
            language: None,
            types: Types::new(target.arch()),
            tree: Tree::default(),
            locals: Vec::new(),
            function_types: Vec::new(),
            scope: package.clone(),
            package,
            context: FunctionContext::default(),
            chain: Chain::default(),
            declarations: Declarations::default(),
            library: Library::default(),
            generics: Generics::default(),
            instances: Instances::default(),
            postponed: Vec::new(),
            budget: Budget::default(),
            watch,
            snapshots: Snapshots::new(&watch.snapshots, files),
            inquiries: Inquiries::default(),
            slice_names: SliceNames::default(),
            export: ExportNotes::default(),
        }
    }

    /// The checked program, which runs by calling the functions in `entries` in order.
    fn into_program(self, entries: Vec<FuncId>) -> Program {
        let mut tree = self.tree;
        tree.past_last_column = self.files.iter().flat_map(|file| past_last_column(self.source, file.span)).collect();
        if ast::File::whole_program(self.files).is_none() {
            tree.declared_last = entries.last().copied();
        }
        Program {
            types: self.types,
            tree,
            entries,
            methods: FxHashMap::default(),
            slice_names: self.slice_names,
            runtime_error: self.library.runtime_error,
            has_old_loops: self
                .language
                .is_some_and(|language| language < LanguageFeature::ModernLoops.since().minor()),
            alike: self.target.alike(),
            unanswerable: self.inquiries.unanswerable,
            renamed_types: self.export.renamed_types,
            work: self.budget.constant_steps(),
            uses: self.library.uses,
        }
    }

    /// Whether the checker was started by [`check_type`]. The type then only needs a layout, and nothing has to run.
    fn is_type_only(&self) -> bool {
        self.files.is_empty()
    }

    /// Runs `check` one level of recursion deeper, within the limits on depth and work. A level is a nested expression
    /// or statement, or a declaration that another one refers to.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.budget.enter(span)?;
        let checked = check(self);
        self.budget.leave();
        checked
    }

    fn add_all(&mut self, exprs: impl IntoIterator<Item = Expr>) -> Vec<ExprId> {
        exprs.into_iter().map(|expr| self.tree.add(expr)).collect()
    }

    /// Builds an expression of type `ty` around `operand`, such as an implicit conversion. It gets the operand's span.
    fn wrap(&mut self, operand: Expr, ty: Type, kind: impl FnOnce(ExprId) -> ExprKind) -> Expr {
        let span = operand.span;
        Expr::new(kind(self.tree.add(operand)), ty, span)
    }

    fn emit(&mut self, stmt: Stmt, out: &mut Vec<StmtId>) {
        out.push(self.tree.add_stmt(stmt));
    }

    /// Fails unless the code at `span` may use `feature`. The message calls the construct `what`.
    fn require(&self, feature: LanguageFeature, span: impl Into<Option<Span>>, what: impl ToMessage) -> Result<()> {
        self.require_language(feature.since().minor(), span.into().unwrap_or_default(), what)
    }

    /// Fails unless both the release and the file's `//go:build` line allow the language of Go 1.`since`.
    fn require_language(&self, since: u8, span: Span, what: impl ToMessage) -> Result<()> {
        let what = what.to_message();
        self.require_minor(since, span, what.clone())?;
        let Some(language) = self.language.filter(|language| *language < since && self.context.library.is_none())
        else {
            return Ok(());
        };
        Err(invalid(span, message!(compiler.requires_language, what, since, asked = language)))
    }

    /// Fails if the release is older than Go 1.`since`. The model's library code may use any feature on any release.
    fn require_minor(&self, since: u8, span: Span, what: impl ToMessage) -> Result<()> {
        if self.context.library.is_some() || self.target.is_at_least(since) {
            return Ok(());
        }
        let release = self.target.release();
        Err(invalid(span, message!(compiler.requires_release, what, since, release))
            .for_reader(message!(compiler.requires, what, since))
            .hint(message!(hint.newer_release, since))
            .author_hint(format!("write go=\">=1.{since}\" to leave out the older releases")))
    }

    /// The author's text at `span`, cut to one short line so that it fits in a message.
    fn text(&self, span: impl Into<Option<Span>>) -> String {
        let text = span.into().and_then(|span| self.source.get(span.range())).unwrap_or_default();
        let short: String = text.chars().take_while(|c| *c != '\n').take(LONGEST_QUOTE).collect();
        if short.len() < text.len() { short + "…" } else { short }
    }

    /// An expression with its type, as a message shows it: `x (type int)`.
    fn describe(&self, expr: &Expr) -> Message {
        match expr.ty {
            Type::NIL => "nil".to_message(),
            ty if ty.is_untyped() => {
                message!(punctuation.aside, text = self.text(expr.span), aside = self.types.name(ty))
            }
            ty => message!(phrase.typed, code = self.text(expr.span), ty = self.types.name(ty)),
        }
    }

    /// The size and alignment of `ty`, or an error at `span` if the type contains itself or is too large or too deep.
    fn measure(&self, ty: Type, span: Span) -> Result<Layout> {
        self.types.measure(ty).map_err(|problem| self.unmeasurable(problem, ty, span))
    }

    fn unmeasurable(&self, problem: Unmeasurable, ty: Type, span: Span) -> Error {
        let name = self.types.name(ty);
        match problem {
            Unmeasurable::Recursive => invalid(span, message!(compiler.recursive_type, name)),
            Unmeasurable::TooLarge => invalid(span, message!(compiler.type_too_large, name, arch = self.target.arch())),
            Unmeasurable::TooDeep => Limit::Nesting.at(span),
        }
    }
}
