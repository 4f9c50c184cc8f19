//! The points at which the memory view looks at the program.

use super::Checker;
use crate::diagnostic::{Kind, Result, Span};
use crate::go::syntax::ast::Ident;
use crate::go::tree::{Mark, Moment, Stmt, StmtId, VarId};
use crate::limits;

impl Checker<'_> {
    fn is_watched(&self) -> bool {
        self.watch.marks && self.context.library.is_none() && !self.is_inquiring
    }

    pub(super) fn mark(&mut self, span: Span, moment: Moment, out: &mut Vec<StmtId>) {
        if self.is_watched() {
            self.mark_with(span, moment, self.context.visible.clone(), out);
        }
    }

    pub(super) fn mark_with(&mut self, span: Span, moment: Moment, visible: Vec<VarId>, out: &mut Vec<StmtId>) {
        let in_loop = self.context.breakable.iter().any(|enclosing| enclosing.is_loop);
        self.emit(Stmt::Mark(Box::new(Mark { span, moment, visible, in_loop })), out);
    }

    /// Marks the `// snapshot` between the statement at `after` and the offset `before`, if there is one.
    pub(super) fn snapshot(&mut self, after: Span, before: usize, out: &mut Vec<StmtId>) {
        let later = &self.watch.snapshots[self.watch.snapshots.partition_point(|(at, _)| *at < after.end)..];
        // In a fragment, whole functions can stand between two statements of main.
        let is_elsewhere =
            |at: &usize| self.function_bodies.iter().any(|body| after.end <= body.start && body.range().contains(at));
        if let Some((_, title)) = later.iter().take_while(|(at, _)| *at < before).find(|(at, _)| !is_elsewhere(at)) {
            self.mark(after, Moment::Snapshot(*title), out);
        }
    }

    pub(super) fn watch_variable(&mut self, var: VarId, ident: &Ident) -> Result<()> {
        if !self.is_watched() || ident.is_blank() || !self.types.may_hold_array(self.tree[var].ty) {
            return Ok(());
        }
        self.context.visible.push(var);
        if self.context.visible.len() > limits::WATCHED_VARIABLES {
            let message =
                format!("the memory view follows at most {} variables of a function", limits::WATCHED_VARIABLES);
            return Err(Kind::Limit.at(ident.span, message));
        }
        Ok(())
    }
}
