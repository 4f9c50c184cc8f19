//! Marks: the statements that tell the evaluator when to record a frame for the `memory` and `steps` views.
//!
//! Each mark lists the variables that are in scope and are to be drawn. This file also keeps that list short enough.

use crate::diagnostic::{Result, Span};
use crate::go::check::{Checker, Watch};
use crate::go::syntax::ast::{self, Ident};
use crate::go::tree::{ExprKind, Mark, Moment, Node, Stmt, StmtId, VarId};
use crate::go::types::Shape;
use crate::limits::{self, Limit};

/// Finds the `// snapshot` comments that belong between two statements.
pub(crate) struct Snapshots<'a> {
    /// The offset of each comment, with the span of its title, in source order.
    comments: &'a [(usize, Span)],
    /// The bodies of all declared functions and methods.
    function_bodies: Vec<Span>,
}

impl<'a> Snapshots<'a> {
    pub(crate) fn new(comments: &'a [(usize, Span)], files: &[ast::File]) -> Self {
        let function_bodies = files.iter().flat_map(|file| &file.funcs).map(|func| func.body.span).collect();
        Self { comments, function_bodies }
    }

    /// The title of the first snapshot comment between the statement at `after` and the offset `before`.
    fn title_between(&self, after: Span, before: usize) -> Option<Span> {
        let later = &self.comments[self.comments.partition_point(|(at, _)| *at < after.end)..];
        // In a fragment, a whole function can stand between two statements of `main`. Its comments are its own.
        let is_elsewhere =
            |at: &usize| self.function_bodies.iter().any(|body| after.end <= body.start && body.range().contains(at));
        later.iter().take_while(|(at, _)| *at < before).find(|(at, _)| !is_elsewhere(at)).map(|(_, title)| *title)
    }
}

impl Checker<'_> {
    /// Whether the current code gets marks: some view needs frames, and the code is part of the author's program.
    pub(crate) fn is_watched(&self) -> bool {
        self.watch.marks && self.context.library.is_none() && !self.inquiries.is_active
    }

    /// Emits a mark with the variables in scope, if the current code is watched.
    pub(crate) fn mark(&mut self, span: Span, moment: Moment, out: &mut Vec<StmtId>) {
        if self.is_watched() {
            self.mark_with(span, moment, self.context.visible.clone(), out);
        }
    }

    /// Emits a mark with the variables `visible`, even if no view needs frames.
    pub(crate) fn mark_with(&mut self, span: Span, moment: Moment, visible: Vec<VarId>, out: &mut Vec<StmtId>) {
        let in_loop = self.context.breakable.iter().any(|enclosing| enclosing.is_loop);
        self.emit(Stmt::Mark(Box::new(Mark { span, moment, visible, in_loop, operands: Vec::new() })), out);
    }

    /// Marks the closing brace of a function, where its deferred calls run. The `main` of a fragment has no brace.
    pub(crate) fn mark_end_of(&mut self, body: &ast::Block, out: &mut Vec<StmtId>) {
        let brace = Span::new(body.span.end.saturating_sub(1), body.span.end);
        self.mark(brace, Moment::BodyEnded, out);
    }

    /// Records which integer variables a statement uses in indexes and slice bounds, such as `i` in `s[i:]`.
    /// `statements` is the mark before the statement, which gets the names, followed by the statement's own nodes.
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
                    for bound in tree.children(node).into_iter().skip(1) {
                        tree.walk(bound, &mut note);
                    }
                }
            });
        }
        if let Stmt::Mark(mark) = &mut self.tree[*mark] {
            mark.operands = names.into_iter().collect();
        }
    }

    /// Marks the `// snapshot` between the statement at `after` and the offset `before`, if there is one.
    pub(crate) fn snapshot(&mut self, after: Span, before: usize, out: &mut Vec<StmtId>) {
        if let Some(title) = self.snapshots.title_between(after, before) {
            self.mark(after, Moment::Snapshot(title), out);
        }
    }

    /// Adds a newly declared variable to those that the memory view follows.
    ///
    /// Variables that may hold an array have one limit, and plain ones such as numbers have another. A name in the
    /// `vars` setting gets twice the limit. Past the limit, a variable is silently left out if it is plain or if no
    /// picture would show it. Otherwise that is an error.
    pub(crate) fn watch_variable(&mut self, var: VarId, ident: &Ident) -> Result<()> {
        // A test's `t` is left out, since the model's `testing.T` is nothing like the real one.
        let ty = self.tree[var].ty;
        let owner = if let Shape::Pointer(to) = self.types.shape(ty) { *to } else { ty };
        let is_of_test = self
            .types
            .named(owner)
            .is_some_and(|named| named.package == "testing" && matches!(&*named.name, "T" | "B" | "TB"));
        if !self.is_watched() || ident.is_blank() || is_of_test {
            return Ok(());
        }
        let is_plain = |var: &VarId| !self.types.may_hold_array(self.tree[*var].ty);
        let alike = self.context.visible.iter().filter(|other| is_plain(other) == is_plain(&var)).count();
        let most = limits::WATCHED_VARIABLES * if self.watch.picks(&ident.name) { 2 } else { 1 };
        if alike < most {
            self.context.visible.push(var);
        } else if !is_plain(&var) && self.watch.draws(ident) {
            return Err(Limit::WatchedVariables.at(ident.span));
        }
        Ok(())
    }

    /// Makes room at the start of a block, so that a long chain does not reach the limit on followed variables. Of the
    /// plain variables and of the others, only the newest half of the limit stays, with any that `vars` names.
    pub(crate) fn stop_watching_oldest(&mut self) {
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

    /// Whether some picture should show the variable that is declared at `ident`.
    fn draws(&self, ident: &Ident) -> bool {
        self.picks(&ident.name) || ident.span.start < self.end_of_unrestricted
    }
}
