//! The points at which the memory view looks at the program.

use crate::diagnostic::{Kind, Result, Span};
use crate::go::check::{Checker, Watch};
use crate::go::syntax::ast::{self, Ident};
use crate::go::tree::{ExprKind, Mark, Moment, Node, Stmt, StmtId, VarId};
use crate::limits;

impl Checker<'_> {
    pub(crate) fn is_watched(&self) -> bool {
        self.watch.marks && self.context.library.is_none() && !self.is_inquiring
    }

    pub(crate) fn mark(&mut self, span: Span, moment: Moment, out: &mut Vec<StmtId>) {
        if self.is_watched() {
            self.mark_with(span, moment, self.context.visible.clone(), out);
        }
    }

    pub(crate) fn mark_with(&mut self, span: Span, moment: Moment, visible: Vec<VarId>, out: &mut Vec<StmtId>) {
        let in_loop = self.context.breakable.iter().any(|enclosing| enclosing.is_loop);
        self.emit(Stmt::Mark(Box::new(Mark { span, moment, visible, in_loop, operands: Vec::new() })), out);
    }

    /// Marks the closing brace of a function, where its deferred calls run. The `main` of a fragment has no brace.
    pub(crate) fn mark_end_of(&mut self, body: &ast::Block, out: &mut Vec<StmtId>) {
        let brace = Span::new(body.span.end.saturating_sub(1), body.span.end);
        self.mark(brace, Moment::BodyEnded, out);
    }

    /// Tells the mark that `statements` start with which integers the others slice or index by.
    pub(crate) fn name_operands(&mut self, statements: &[StmtId]) {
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
    pub(crate) fn snapshot(&mut self, after: Span, before: usize, out: &mut Vec<StmtId>) {
        let later = &self.watch.snapshots[self.watch.snapshots.partition_point(|(at, _)| *at < after.end)..];
        // In a fragment, whole functions can stand between two statements of main.
        let is_elsewhere =
            |at: &usize| self.function_bodies.iter().any(|body| after.end <= body.start && body.range().contains(at));
        if let Some((_, title)) = later.iter().take_while(|(at, _)| *at < before).find(|(at, _)| !is_elsewhere(at)) {
            self.mark(after, Moment::Snapshot(*title), out);
        }
    }

    /// Past the limit, a variable goes unseen if it is a number or a string, or if `vars` has chosen others.
    pub(crate) fn watch_variable(&mut self, var: VarId, ident: &Ident) -> Result<()> {
        if !self.is_watched() || ident.is_blank() {
            return Ok(());
        }
        let is_plain = |var: &VarId| !self.types.may_hold_array(self.tree[*var].ty);
        let alike = self.context.visible.iter().filter(|other| is_plain(other) == is_plain(&var)).count();
        let most = limits::WATCHED_VARIABLES * if self.watch.picks(&ident.name) { 2 } else { 1 };
        if alike < most {
            self.context.visible.push(var);
        } else if !is_plain(&var) && self.watch.draws(ident) {
            let message =
                format!("the memory view follows at most {} variables of a function", limits::WATCHED_VARIABLES);
            return Err(Kind::Limit.at(ident.span, message).hint("choose some with vars"));
        }
        Ok(())
    }

    /// The memory view lets go of the oldest variables of a long chain, unless `vars` names them.
    pub(crate) fn forget_oldest(&mut self) {
        let mut counts = [0, 0];
        self.context.visible.reverse();
        self.context.visible.retain(|var| {
            let variable = &self.tree[*var];
            let count = &mut counts[usize::from(self.types.may_hold_array(variable.ty))];
            *count += 1;
            *count <= limits::WATCHED_VARIABLES / 2 || variable.name.as_ref().is_some_and(|name| self.watch.picks(name))
        });
        self.context.visible.reverse();
    }
}

impl Watch {
    /// Whether the `vars` of some block has this name.
    fn picks(&self, name: &str) -> bool {
        self.picked.contains(name)
    }

    /// Whether a picture would leave something out without the variable that is declared at `ident`.
    fn draws(&self, ident: &Ident) -> bool {
        self.picks(&ident.name) || ident.span.start < self.end_of_unrestricted
    }
}
