//! Joins the blocks of a chain into one program. A chain is a Go block together with the blocks that continue it.
//!
//! The blocks' statements make up `main`, in order. Unlike in Go, a later block may declare a name again. The new
//! declaration hides the old one from there on, and gets another name when the program is exported:
//!
//! ```go
//! s := []int{1}      // the first block
//! s := []string{"a"} // the second, which exports as s_2
//! ```

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::scope::{Binding, Entity, Scope};
use crate::diagnostic::{Result, Span, invalid};
use crate::go::constant::Constant;
use crate::go::syntax::ast::{self, Entry, Ident, Name};
use crate::go::tree::{Callee, Expr, ExprKind, Moment, Stmt, StmtId, VarId};
use crate::go::types::{Shape, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// A `//go:build go1.N` line with a smaller `N` selects the language of Go 1.21 (`initFiles` in `types2/check.go`).
const OLDEST_FILE_VERSION: u8 = 21;

/// What the checker knows about the blocks, and about the one that it is in.
#[derive(Default)]
pub(super) struct Chain {
    /// The names that the blocks before the current one declare.
    earlier: FxHashSet<Name>,
    /// The offset at which the current block starts.
    start: usize,
    /// For each block, the package scope that its code sees. A block that redeclares a name gets a new scope.
    packages: Vec<Rc<Scope>>,
    /// The `func main` of each block that is called rather than merged: its index among the globals, by its name's
    /// span.
    mains: FxHashMap<Span, usize>,
    /// The `main` of the whole program.
    entry: Option<Rc<ast::FuncDecl>>,
    /// The outermost scope of that `main`.
    main: Option<Rc<Scope>>,
    /// The variables that the current block has declared in the outermost scope of `main`.
    variables: Vec<VarId>,
}

/// The index of the block that contains `span`.
fn position(files: &[ast::File], span: Span) -> usize {
    files.partition_point(|file| file.span.end <= span.start)
}

pub(super) fn file_at(files: &[ast::File], span: Span) -> Option<&ast::File> {
    files.get(position(files, span))
}

impl Checker<'_> {
    /// Whether the code at `span` is in a block with a `package` clause, where imports must be written and used.
    pub(super) fn requires_imports(&self, span: Span) -> bool {
        !self.inquiries.is_active && file_at(self.files, span).is_some_and(|file| file.is_strict)
    }

    /// The package scope as the block that contains `span` sees it.
    pub(super) fn package_at(&self, span: Span) -> Rc<Scope> {
        self.chain.packages.get(position(self.files, span)).unwrap_or(&self.package).clone()
    }

    /// Selects the version of the language from the first block's `//go:build` line, if it has one.
    pub(super) fn choose_language(&mut self) -> Result<()> {
        let Some(line) = self.files[0].constraint else { return Ok(()) };
        if !line.has_old_form_too && self.target.has(LanguageFeature::BuildLinesNeedOldForm) {
            return Err(invalid(line.span, message!(compiler.needs_old_build_line, release = self.target.release())));
        }
        if let Some(version) = line.version.filter(|_| self.target.has(LanguageFeature::FileVersions)) {
            self.require_minor(version, line.span, message!(phrase.this_file))?;
            self.language = Some(version.max(OLDEST_FILE_VERSION));
        }
        Ok(())
    }

    /// Declares the package-level names of all blocks. Returns the index of the program's `main` among the globals.
    pub(super) fn collect_files(&mut self) -> Result<usize> {
        let (files, mut entry) = (self.files, None);
        for (at, file) in files.iter().enumerate() {
            self.enter_block(at);
            let mut package = self.chain.packages.last().unwrap_or(&self.package).clone();
            if file.package_names().any(|name| self.chain.earlier.contains(name)) {
                let redeclared =
                    if Rc::ptr_eq(&package, &self.package) { Default::default() } else { package.names.clone() };
                package = Rc::new(Scope { parent: Some(self.package.clone()).into(), names: redeclared });
            }
            self.chain.packages.push(package);
            file.imports.iter().try_for_each(|import| self.import(import))?;
            file.decls.iter().try_for_each(|decl| self.collect(decl))?;
            for func in &file.funcs {
                let is_main = matches!(&file.entry, Entry::Main(main, _) if Rc::ptr_eq(main, func));
                if !is_main {
                    self.collect_function(func)?;
                } else if files.len() == 1 {
                    (entry, self.chain.entry) = (self.collect_function(func)?, Some(func.clone()));
                } else if file.statements(false).is_none() {
                    let global = self.collect_function(func)?.expect("main is no method");
                    self.chain.mains.insert(func.name.span, global);
                    self.export.note_renamed(func.name.span, func.name.span);
                }
            }
        }
        if entry.is_none() {
            let (name, body) = (
                Ident { name: "main".into(), span: Span::default() },
                ast::Block { stmts: Vec::new(), span: Span::default() },
            );
            let main = Rc::new(ast::FuncDecl {
                name,
                receiver: None,
                type_params: Vec::new(),
                signature: Default::default(),
                body,
                noinline: false,
            });
            (entry, self.chain.entry) = (self.collect_function(&main)?, Some(main));
        }
        Ok(entry.expect("main is no method"))
    }

    /// Makes block number `at` the current one. Blocks must be entered in order, starting from 0.
    fn enter_block(&mut self, at: usize) {
        match at.checked_sub(1) {
            Some(before) => self.chain.earlier.extend(self.files[before].names()),
            None => self.chain.earlier.clear(),
        }
        self.chain.start = self.files[at].span.start;
    }

    /// Declares a name in `scope`, where it may replace a declaration from an earlier block.
    fn bind(&mut self, scope: &Scope, ident: &Ident, entity: Entity) -> Result<()> {
        if !self.chain.earlier.contains(&ident.name) {
            return scope.declare(ident, entity);
        }
        self.export.note_renamed(ident.span, ident.span);
        scope.bind(ident, entity, Some(self.chain.start))
    }

    /// Declares a package-level name. A name that is new to the chain is visible in all blocks, even earlier ones.
    pub(super) fn declare_global(&mut self, ident: &Ident, entity: Entity) -> Result<()> {
        let scope =
            if self.chain.earlier.contains(&ident.name) { self.package_at(ident.span) } else { self.package.clone() };
        self.bind(&scope, ident, entity)
    }

    /// Whether the current scope is the outermost one of `main`, which the blocks share.
    fn is_in_outermost_scope_of_main(&self) -> bool {
        self.chain.main.as_ref().is_some_and(|main| Rc::ptr_eq(main, &self.scope))
    }

    /// Declares a name in the current scope.
    pub(super) fn declare(&mut self, ident: &Ident, entity: Entity) -> Result<()> {
        if !self.is_in_outermost_scope_of_main() {
            return self.scope.declare(ident, entity);
        }
        self.stop_watching(&ident.name);
        if let (Entity::Var(var), false) = (&entity, ident.is_blank()) {
            self.chain.variables.push(*var);
        }
        self.bind(&self.scope.clone(), ident, entity)
    }

    /// Stops the memory view from drawing the variables called `name`, which a new declaration hides.
    fn stop_watching(&mut self, name: &Name) {
        self.context.visible.retain(|var| self.tree[*var].name.as_ref() != Some(name));
    }

    /// Records a mention of a redeclared name at `span`, which export has to rename along with its declaration.
    pub(super) fn note_mention(&mut self, binding: &Binding, span: Span) {
        if binding.is_redeclaration && !self.inquiries.is_active {
            self.export.note_renamed(span, binding.span);
        }
    }

    /// Whether export changes the name that is declared at `name`, or moves it from another package into `main`.
    pub(super) fn is_renamed(&self, name: Span) -> bool {
        let package = file_at(self.files, name).and_then(|file| file.package.as_ref());
        self.export.is_renamed(name) || package.is_some_and(|package| &*package.name != "main")
    }

    /// Decides whether `names := values` replaces variables of earlier blocks, or assigns to them as Go would.
    ///
    /// Returns an offset: a name that was declared before it becomes a new variable. The offset is 0, so that nothing
    /// is replaced, if the statement is valid Go as it stands. Otherwise it is the start of the current block.
    pub(super) fn redeclares_before(&self, names: &[ast::Expr], values: &[Expr]) -> usize {
        if self.chain.start == 0 || !self.is_in_outermost_scope_of_main() {
            return 0;
        }
        let named = names
            .iter()
            .zip(values)
            .filter_map(|(name, value)| Some((name.ident().filter(|name| !name.is_blank())?, value)));
        let old: Vec<_> = named.map(|(name, value)| (self.scope.own(&name.name), value)).collect();
        let accepts_value = |(old, value): &(Option<Binding>, &Expr)| match old.as_ref().map(|old| &old.entity) {
            Some(Entity::Var(var)) => {
                self.assignable(value.ty.defaulted(), self.tree[*var].ty)
                    || value.ty.is_untyped() && self.can_be(value, self.tree[*var].ty)
            }
            other => other.is_none(),
        };
        let is_valid_go = old.iter().any(|(old, _)| old.is_none()) && old.iter().all(accepts_value);
        if is_valid_go { 0 } else { self.chain.start }
    }

    /// Whether `body` is that of the whole program's `main`.
    pub(super) fn is_entry(&self, body: &ast::Block) -> bool {
        self.chain.entry.as_ref().is_some_and(|entry| std::ptr::eq(&entry.body, body))
    }

    /// Checks the statements of all blocks as the body of `main`, with a mark where each block begins and ends. The
    /// written `body` is empty unless the program is a single block with its own `func main`.
    pub(super) fn chained_statements(&mut self, body: &ast::Block, out: &mut Vec<StmtId>) -> Result<()> {
        self.chain.main = Some(self.scope.clone());
        for (at, file) in self.files.iter().enumerate() {
            self.enter_block(at);
            self.scope.parent.replace(Some(self.chain.packages[at].clone()));
            for name in file.package_names() {
                self.scope.names.borrow_mut().remove(name);
                self.stop_watching(name);
            }
            self.stop_watching_oldest();
            let start = Span::new(file.span.start, file.span.start);
            self.mark_with(start, Moment::Begins(at), self.context.visible.clone(), out);
            match (file.statements(self.files.len() == 1), &file.entry) {
                (Some(block), _) => self.statements(block, out)?,
                (None, Entry::Main(main, _)) => {
                    let entity = self.resolve_global(self.chain.mains[&main.name.span], main.name.span)?;
                    self.call_by_name(entity, main.name.span, out);
                }
                (None, Entry::Examples(names)) => names.iter().try_for_each(|name| {
                    self.lookup(&name.name, name.span).map(|entity| self.call_by_name(entity, name.span, out))
                })?,
                (None, Entry::Tests { tests, examples, benchmarks }) => {
                    tests.iter().try_for_each(|name| self.run_with("testing.runTest", name, Vec::new(), out))?;
                    for ast::Example { name, output, is_unordered, .. } in examples {
                        let output = (Constant::String(output.as_bytes().into()), Type::STRING);
                        let wanted = vec![output, (Constant::Bool(*is_unordered), Type::BOOL)];
                        self.run_with("testing.runExample", name, wanted, out)?;
                    }
                    benchmarks
                        .iter()
                        .try_for_each(|name| self.run_with("testing.runBenchmark", name, Vec::new(), out))?;
                    let end = self.library_member("testing", "testing.endBlock", start)?.expect("the library has it");
                    self.call_by_name(end, start, out);
                }
                (None, Entry::Statements(_)) => unreachable!("a fragment has statements"),
            }
            self.mark_end_of(body, out);
            self.answer_inquiries(file.span, out);
            let declared = std::mem::take(&mut self.chain.variables);
            self.mark_with(start, Moment::Ends(at), declared, out);
        }
        Ok(())
    }

    /// Emits a call, without arguments, of a function such as a block's own `main` or one of its examples.
    fn call_by_name(&mut self, entity: Entity, span: Span, out: &mut Vec<StmtId>) {
        let Entity::Func(func) = entity else { unreachable!("it was declared as a function") };
        let kind = ExprKind::Call { callee: Callee::Static(self.func_ref(func)), args: Vec::new() };
        let call = self.tree.add(Expr::new(kind, self.types.tuple(&[]), span));
        self.emit(Stmt::Eval(call), out);
    }

    /// Emits a call of the library function at the path `runner`. Its arguments are the name of a test, an example or a
    /// benchmark, the function itself, and perhaps some `constants`.
    fn run_with(
        &mut self,
        runner: &str,
        name: &Ident,
        constants: Vec<(Constant, Type)>,
        out: &mut Vec<StmtId>,
    ) -> Result<()> {
        let Some(Entity::Func(runner)) = self.library_member("testing", runner, name.span)? else {
            unreachable!("the library has it")
        };
        let Entity::Func(function) = self.lookup(&name.name, name.span)? else {
            return Err(invalid(name.span, message!(compiler.generic_test, name = name.name)));
        };
        let [runner_type, function_type] = [runner, function].map(|func| self.function_value(func, name.span).ty);
        let Shape::Func(signature) = self.types.shape(runner_type) else { unreachable!("it is a function") };
        if function_type != signature.params[1] {
            let expected = self.types.name(signature.params[1]);
            return Err(invalid(name.span, message!(compiler.test_signature, name = name.name, expected)));
        }
        let mut args = vec![
            self.tree.synthesize(ExprKind::Const(Constant::String(name.name.as_bytes().into())), Type::STRING),
            self.tree.synthesize(ExprKind::Func(self.func_ref(function)), function_type),
        ];
        args.extend(constants.into_iter().map(|(value, ty)| self.tree.synthesize(ExprKind::Const(value), ty)));
        let kind = ExprKind::Call { callee: Callee::Static(self.func_ref(runner)), args };
        let call = self.tree.add(Expr::new(kind, Type::BOOL, name.span));
        self.emit(Stmt::Eval(call), out);
        Ok(())
    }

    /// The mark to put ahead of code that runs before `main`, such as an `init` function at `span`. The mark tells the
    /// evaluator which block that code belongs to. A program of one block needs none.
    pub(super) fn mark_before_main(&mut self, span: Span) -> Vec<StmtId> {
        let mut marks = Vec::new();
        if self.files.len() > 1 {
            self.mark_with(span, Moment::Prepares(position(self.files, span)), Vec::new(), &mut marks);
        }
        marks
    }
}
