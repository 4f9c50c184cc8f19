//! Joins blocks into one program. Their statements make up `main`, and a later block may declare a name again.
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
use crate::go::syntax::ast::{self, Entry, Ident, Name};
use crate::go::tree::{Callee, Expr, ExprKind, Moment, Stmt, StmtId, VarId};
use crate::runtime::LanguageFeature;

/// A `//go:build` line can't ask for an older language than this.
const OLDEST_FILE_VERSION: u8 = 21;

#[derive(Default)]
pub(super) struct Chain {
    /// The names that the blocks before the current one declare.
    earlier: FxHashSet<Name>,
    /// Where the current block starts.
    start: usize,
    /// For each block, the package as its code sees it.
    packages: Vec<Rc<Scope>>,
    /// By where its name is, the number among the globals of each block's own `main`.
    mains: FxHashMap<Span, usize>,
    entry: Option<Rc<ast::FuncDecl>>,
    /// The scope of `main`, and the variables that the current block has declared in it.
    main: Option<Rc<Scope>>,
    variables: Vec<VarId>,
}

fn position(files: &[ast::File], span: Span) -> usize {
    files.partition_point(|file| file.span.end <= span.start)
}

pub(super) fn file_at(files: &[ast::File], span: Span) -> Option<&ast::File> {
    files.get(position(files, span))
}

impl Checker<'_> {
    /// Whether imports must be written out there.
    pub(super) fn is_strict(&self, span: Span) -> bool {
        !self.is_inquiring && file_at(self.files, span).is_some_and(|file| file.package.is_some())
    }

    pub(super) fn package_at(&self, span: Span) -> Rc<Scope> {
        self.chain.packages.get(position(self.files, span)).unwrap_or(&self.package).clone()
    }

    pub(super) fn choose_language(&mut self) -> Result<()> {
        let Some(line) = self.files[0].constraint else { return Ok(()) };
        if !line.has_old_form_too && self.target.has(LanguageFeature::BuildLinesNeedOldForm) {
            return Err(invalid(
                line.span,
                format!("Go {} needs a `// +build` line beside this one", self.target.release()),
            ));
        }
        if let Some(version) = line.version.filter(|_| self.target.has(LanguageFeature::FileVersions)) {
            self.require_minor(version, line.span, "this file")?;
            self.language = Some(version.max(OLDEST_FILE_VERSION));
        }
        Ok(())
    }

    /// Declares all that is outside `main`, and gives the number of `main` among the globals.
    pub(super) fn collect_files(&mut self) -> Result<usize> {
        let (files, mut entry) = (self.files, None);
        for (at, file) in files.iter().enumerate() {
            self.enter_block(at);
            let mut package = self.chain.packages.last().unwrap_or(&self.package).clone();
            if file.package_names().any(|name| self.chain.earlier.contains(name)) {
                let again =
                    if Rc::ptr_eq(&package, &self.package) { Default::default() } else { package.names.clone() };
                package = Rc::new(Scope { parent: Some(self.package.clone()).into(), names: again });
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
                    self.omissions.renamed.insert(func.name.span.end, func.name.span.end);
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

    fn enter_block(&mut self, at: usize) {
        match at.checked_sub(1) {
            Some(before) => self.chain.earlier.extend(self.files[before].names()),
            None => self.chain.earlier.clear(),
        }
        self.chain.start = self.files[at].span.start;
    }

    fn bind(&mut self, scope: &Scope, ident: &Ident, entity: Entity) -> Result<()> {
        let again_from = self.chain.earlier.contains(&ident.name).then_some(self.chain.start);
        self.omissions.renamed.extend(again_from.map(|_| (ident.span.end, ident.span.end)));
        scope.bind(ident, entity, again_from)
    }

    pub(super) fn declare_global(&mut self, ident: &Ident, entity: Entity) -> Result<()> {
        let scope =
            if self.chain.earlier.contains(&ident.name) { self.package_at(ident.span) } else { self.package.clone() };
        self.bind(&scope, ident, entity)
    }

    fn is_in_main_itself(&self) -> bool {
        self.chain.main.as_ref().is_some_and(|main| Rc::ptr_eq(main, &self.scope))
    }

    /// Declares a name in the current scope.
    pub(super) fn declare(&mut self, ident: &Ident, entity: Entity) -> Result<()> {
        if !self.is_in_main_itself() {
            return self.scope.declare(ident, entity);
        }
        self.forget(&ident.name);
        if let (Entity::Var(var), false) = (&entity, ident.is_blank()) {
            self.chain.variables.push(*var);
        }
        self.bind(&self.scope.clone(), ident, entity)
    }

    fn forget(&mut self, name: &Name) {
        self.context.visible.retain(|var| self.tree[*var].name.as_ref() != Some(name));
    }

    pub(super) fn note_mention(&mut self, binding: &Binding, span: Span) {
        if binding.is_again && !self.is_inquiring {
            self.omissions.renamed.insert(span.end, binding.span.end);
        }
    }

    /// Whether the exported program has another name or another package for what is declared at `name`.
    pub(super) fn is_renamed(&self, name: Span) -> bool {
        let package = file_at(self.files, name).and_then(|file| file.package.as_ref());
        self.omissions.renamed.contains_key(&name.end) || package.is_some_and(|package| &*package.name != "main")
    }

    /// In `names := values`, a name that was declared before this offset is a new variable. Where the statement is
    /// valid Go as it stands, none is.
    pub(super) fn redeclares_before(&self, names: &[ast::Expr], values: &[Expr]) -> usize {
        if self.chain.start == 0 || !self.is_in_main_itself() {
            return 0;
        }
        let named = names
            .iter()
            .zip(values)
            .filter_map(|(name, value)| Some((name.ident().filter(|name| !name.is_blank())?, value)));
        let old: Vec<_> = named.map(|(name, value)| (self.scope.own(&name.name), value)).collect();
        let takes = |(old, value): &(Option<Binding>, &Expr)| match old.as_ref().map(|old| &old.entity) {
            Some(Entity::Var(var)) => {
                self.assignable(value.ty.defaulted(), self.tree[*var].ty)
                    || value.ty.is_untyped() && self.can_be(value, self.tree[*var].ty)
            }
            other => other.is_none(),
        };
        if old.iter().any(|(old, _)| old.is_none()) && old.iter().all(takes) { 0 } else { self.chain.start }
    }

    pub(super) fn is_entry(&self, body: &ast::Block) -> bool {
        self.chain.entry.as_ref().is_some_and(|entry| std::ptr::eq(&entry.body, body))
    }

    /// The statements of `main`. Its `body` is empty unless the author wrote the whole program in one block.
    pub(super) fn chained_statements(&mut self, body: &ast::Block, out: &mut Vec<StmtId>) -> Result<()> {
        self.chain.main = Some(self.scope.clone());
        for (at, file) in self.files.iter().enumerate() {
            self.enter_block(at);
            self.scope.parent.replace(Some(self.chain.packages[at].clone()));
            for name in file.package_names() {
                self.scope.names.borrow_mut().remove(name);
                self.forget(name);
            }
            self.forget_oldest();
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
                (None, Entry::Statements(_)) => unreachable!("a fragment has statements"),
            }
            self.mark_end_of(body, out);
            self.answer_inquiries(file.span, out);
            let declared = std::mem::take(&mut self.chain.variables);
            self.mark_with(start, Moment::Ends(at), declared, out);
        }
        Ok(())
    }

    fn call_by_name(&mut self, entity: Entity, span: Span, out: &mut Vec<StmtId>) {
        let Entity::Func(func) = entity else { unreachable!("it was declared as a function") };
        let kind = ExprKind::Call { callee: Callee::Static(self.func_ref(func)), args: Vec::new() };
        let call = self.tree.add(Expr::new(kind, self.types.tuple(&[]), span));
        self.emit(Stmt::Eval(call), out);
    }

    /// Tells which block the code at `span` belongs to, which runs before `main`.
    pub(super) fn preparation(&mut self, span: Span) -> Vec<StmtId> {
        let mut marks = Vec::new();
        if self.files.len() > 1 {
            self.mark_with(span, Moment::Prepares(position(self.files, span)), Vec::new(), &mut marks);
        }
        marks
    }
}
