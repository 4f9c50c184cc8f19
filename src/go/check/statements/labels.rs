//! Labels and `goto`.
//!
//! A `goto` can reach the labels of the blocks around it, even those further down. So the labels of a block are declared
//! before its statements are checked. The rules are those of `checkBranches` in `syntax/branches.go`.

use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::{Checker, old_compilers};
use crate::go::syntax::ast::{self, Decl, Ident, StmtKind};
use crate::go::tree::{Stmt, StmtId};
use crate::message::message;

/// A label in the current function.
pub(crate) struct DeclaredLabel {
    pub(crate) name: Ident,
    /// Whether a `break`, a `continue` or a `goto` has named it.
    pub(crate) used: bool,
    /// The label's own statement. It is a [`Stmt::Labeled`] until a `goto` makes it a [`Stmt::GotoTarget`].
    stmt: StmtId,
    /// Whether the label's block is around the code that is being checked.
    is_in_reach: bool,
    /// The last statement that declares variables in the label's block, before the label.
    last_declaration: Option<Span>,
}

impl Checker<'_> {
    /// Runs `check` with the labels that are directly in `block` in reach of a `goto`.
    pub(super) fn with_labels_of(
        &mut self,
        block: &ast::Block,
        check: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (first, mut last_declaration) = (self.context.labels.len(), None);
        for mut stmt in &block.stmts {
            while let StmtKind::Labeled(name, inner) = &stmt.kind {
                self.declare_label(name, last_declaration)?;
                stmt = inner;
            }
            if matches!(stmt.kind, StmtKind::Define(..) | StmtKind::Decl(Decl::Var(_))) {
                last_declaration = Some(stmt.span);
            }
        }
        check(self)?;
        for label in &mut self.context.labels[first..] {
            label.is_in_reach = false;
        }
        Ok(())
    }

    fn declare_label(&mut self, name: &Ident, last_declaration: Option<Span>) -> Result<()> {
        if let Some(other) = self.context.labels.iter().find(|other| other.name.name == name.name && !name.is_blank()) {
            let second = if other.name.span.start > name.span.start { other.name.span } else { name.span };
            return Err(invalid(second, message!(compiler.duplicate_label, name = name.name)));
        }
        let (stmt, used) = (self.tree.add_stmt(Stmt::Labeled), name.is_blank());
        self.context.labels.push(DeclaredLabel { name: name.clone(), used, stmt, is_in_reach: true, last_declaration });
        Ok(())
    }

    /// Emits the labels in front of `stmt`, and returns what is left to check. They come before any mark, so that a jump
    /// passes the statement's marks too. A loop, a `switch` or a `select` keeps its last label, for `break` to name.
    pub(super) fn leading_labels<'s>(&self, stmt: &'s ast::Stmt, out: &mut Vec<StmtId>) -> Result<&'s ast::Stmt> {
        let StmtKind::Labeled(name, inner) = &stmt.kind else { return Ok(stmt) };
        let declared = self.context.labels.iter().rfind(|label| label.name.span == name.span);
        out.push(declared.expect("a block's labels are declared first").stmt);
        match inner.kind {
            StmtKind::For(_) | StmtKind::Range(_) | StmtKind::Switch(_) | StmtKind::Select(_) => Ok(stmt),
            StmtKind::Fallthrough => Err(unsupported(stmt.span, message!(phrase.labeled_fallthrough))),
            _ => self.leading_labels(inner, out),
        }
    }

    /// Checks the statement `goto name`, which is at `span`.
    pub(super) fn goto(&mut self, name: &Ident, span: Span) -> Result<Stmt> {
        let is_wanted = |label: &&mut DeclaredLabel| label.is_in_reach && label.name.name == name.name;
        let Some(target) = self.context.labels.iter_mut().find(is_wanted).filter(|_| !name.is_blank()) else {
            return Err(invalid(span, message!(compiler.label_out_of_reach, name = name.name)));
        };
        if target.last_declaration.is_some_and(|declaration| declaration.start > span.start) {
            return Err(invalid(span, message!(compiler.goto_over_declaration, name = name.name)));
        }
        if old_compilers::lacks_goto(&self.target) {
            return Err(unsupported(span, message!(phrase.goto, label = name.name)));
        }
        target.used = true;
        let label = if let Stmt::GotoTarget(label) = self.tree[target.stmt] { label } else { self.tree.new_label() };
        self.tree[target.stmt] = Stmt::GotoTarget(label);
        Ok(Stmt::Goto(label))
    }
}
