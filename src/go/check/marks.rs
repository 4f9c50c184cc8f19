//! The points at which the memory view looks at the program.

use super::Checker;
use crate::diagnostic::{Kind, Result, Span};
use crate::go::syntax::ast::Ident;
use crate::go::tree::{ExprKind, Mark, Moment, Node, Stmt, StmtId, VarId};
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
        self.emit(Stmt::Mark(Box::new(Mark { span, moment, visible, in_loop, operands: Vec::new() })), out);
    }

    /// Tells the mark that `statements` start with which integers the others slice or index by.
    pub(super) fn name_operands(&mut self, statements: &[StmtId]) {
        let (tree, mut names) = (&self.tree, indexmap::IndexSet::new());
        let Some((mark, rest)) = statements.split_first().filter(|_| self.is_watched()) else { return };
        let mut note = |node: Node| {
            let var = if let Node::Expr(id) = node { tree[id].var() } else { None };
            names.extend(
                var.filter(|var| self.types.shape(tree[*var].ty).is_integer()).and_then(|var| tree[var].name.clone()),
            );
        };
        for stmt in rest {
            tree.walk(*stmt, &mut |node| {
                if let Some(ExprKind::Slice { .. } | ExprKind::Index { .. }) = tree.kind_at(node) {
                    tree.children(node).into_iter().skip(1).for_each(|bound| tree.walk(bound, &mut note));
                }
            });
        }
        if let Stmt::Mark(mark) = &mut self.tree[*mark] {
            mark.operands = names.into_iter().collect();
        }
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

    /// Numbers and strings that are past the limit go unseen.
    pub(super) fn watch_variable(&mut self, var: VarId, ident: &Ident) -> Result<()> {
        if !self.is_watched() || ident.is_blank() {
            return Ok(());
        }
        let is_plain = |var: &VarId| !self.types.may_hold_array(self.tree[*var].ty);
        if self.context.visible.iter().filter(|other| is_plain(other) == is_plain(&var)).count()
            < limits::WATCHED_VARIABLES
        {
            self.context.visible.push(var);
        } else if !is_plain(&var) {
            let message =
                format!("the memory view follows at most {} variables of a function", limits::WATCHED_VARIABLES);
            return Err(Kind::Limit.at(ident.span, message));
        }
        Ok(())
    }

    /// The memory view lets go of the oldest variables of a long chain.
    pub(super) fn forget_oldest(&mut self) {
        let mut counts = [0, 0];
        self.context.visible.reverse();
        self.context.visible.retain(|var| {
            let count = &mut counts[usize::from(self.types.may_hold_array(self.tree[*var].ty))];
            *count += 1;
            *count <= limits::WATCHED_VARIABLES / 2
        });
        self.context.visible.reverse();
    }
}
