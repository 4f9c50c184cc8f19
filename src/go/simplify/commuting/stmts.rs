//! Records what the statements of a loop read and write, and where they leave the loop.

use super::aliasing::{AliasClass, Change};
use super::{Analysis, MOST_NODES, OrderMayMatter, Result, require};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{ExprId, ExprKind, Moment, Node, Range, Stmt, StmtId};
use crate::go::types::Shape;

/// Whether `stmt` is a mark that the analysis can skip. The marks of an inquiry can't be skipped, since they report
/// values for each iteration, in order.
pub(super) fn is_passive_mark(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Mark(mark) if !matches!(mark.moment, Moment::Opens(_) | Moment::Answers(..)))
}

impl Analysis<'_> {
    pub(super) fn statements(&mut self, body: &[StmtId]) -> Result {
        let writes_before = self.writes_without_exit;
        let effects_before = self.effects;
        let sets_constants_and_exits = self.sets_constants_and_exits(body);

        let body: Vec<_> = body.iter().copied().filter(|stmt| !is_passive_mark(&self.tree[*stmt])).collect();
        let mut rest = body.into_iter().peekable();
        while let Some(stmt) = rest.next() {
            if let Some(fill) = rest.peek().and_then(|next| self.as_fill(stmt, *next)) {
                rest.next();
                self.fill(fill)?;
            } else {
                self.node(stmt.into())?;
            }
        }

        // `found = true; break` has the same result whichever iteration runs it, so its writes are not counted.
        if sets_constants_and_exits && self.effects == effects_before {
            self.writes_without_exit = writes_before;
        }
        Ok(())
    }

    /// Whether `body` does nothing but assign constants and then leave the loop.
    fn sets_constants_and_exits(&self, body: &[StmtId]) -> bool {
        let body: Vec<_> =
            body.iter().map(|stmt| &self.tree[*stmt]).filter(|stmt| !matches!(stmt, Stmt::Mark(_))).collect();
        let sets_constants = |stmt: &&Stmt| matches!(stmt, Stmt::Assign { values, .. } if self.are_constants(values));
        body.split_last().is_some_and(|(last, rest)| self.is_exit(last) && rest.iter().all(sets_constants))
    }

    fn are_constants(&self, values: &[ExprId]) -> bool {
        values.iter().all(|value| self.is_constant(*value))
    }

    /// Whether `stmt` leaves the loop that is being analysed. A `return` in a function that the loop calls does not.
    fn is_exit(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Return(_) => self.call_stack.is_empty(),
            Stmt::Break(label) => !self.inner_labels.contains(label),
            Stmt::Continue(label) => !self.inner_labels.contains(label) && Some(*label) != self.label,
            _ => false,
        }
    }

    pub(super) fn children(&mut self, node: impl Into<Node>) -> Result {
        for child in self.tree.children(node) {
            self.node(child)?;
        }
        Ok(())
    }

    fn node(&mut self, node: Node) -> Result {
        self.nodes += 1;
        require(self.nodes <= MOST_NODES)?;
        match node {
            Node::Expr(id) => self.expr(id),
            Node::Stmt(id) => self.stmt(id),
        }
    }

    fn stmt(&mut self, id: StmtId) -> Result {
        let stmt = &self.tree[id];
        self.locals.extend(stmt.defines());
        if self.is_exit(stmt) {
            self.exits += 1;
        }
        match stmt {
            Stmt::Mark(_) => return require(is_passive_mark(stmt)),
            Stmt::Defer { .. } | Stmt::Goto(_) | Stmt::GotoTarget(_) => return Err(OrderMayMatter),
            // `return k` would give whichever key comes first.
            Stmt::Return(values) if self.call_stack.is_empty() => return require(self.are_constants(values)),
            Stmt::Assign { targets, values, .. } => return self.assign(targets, values),
            Stmt::Update { op, target, value } => {
                self.may_panic |= matches!(op, BinaryOp::Div | BinaryOp::Rem) || op.is_shift();
                self.expr(*value)?;
                return self.write(*target, self.operation(*op, *target));
            }
            Stmt::If { condition, then, otherwise } => {
                if let Some(update) = self.as_min_or_max(*condition, then, otherwise) {
                    return self.update(update);
                }
                self.expr(*condition)?;
                self.statements(then)?;
                return self.statements(otherwise);
            }
            Stmt::For(each) => {
                // An inner `for` loop may never end, which hides the later iterations just as a panic does.
                self.may_panic = true;
                self.inner_labels.push(each.label);
            }
            Stmt::Switch(switch) => self.inner_labels.push(switch.label),
            Stmt::TypeSwitch(switch) => self.inner_labels.push(switch.label),
            Stmt::Range(range) => self.inner_range(range)?,
            Stmt::Declare(_)
            | Stmt::Unpack { .. }
            | Stmt::Eval(_)
            | Stmt::Block(_)
            | Stmt::Breakable { .. }
            | Stmt::Labeled
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Return(_)
            | Stmt::CheckNil { .. }
            | Stmt::MoveToHeap { .. }
            | Stmt::Allocate(_) => {}
        }
        self.children(id)
    }

    fn assign(&mut self, targets: &[ExprId], values: &[ExprId]) -> Result {
        if let (&[target], &[value]) = (targets, values)
            && let Some(update) = self.as_update(target, value)
        {
            return self.update(update);
        }
        for (&target, &value) in targets.iter().zip(values) {
            let change = match self.tree[target].kind {
                _ if self.is_constant(value) => Some(Change::Constant(value)),
                ExprKind::MapIndex { .. } => Some(Change::SetEntry),
                _ => None,
            };
            self.expr(value)?;
            self.write(target, change)?;
        }
        Ok(())
    }

    /// Records what the header of a `range` inside the loop reads and writes: the elements that it visits, and its
    /// variables.
    fn inner_range(&mut self, range: &Range) -> Result {
        let ty = self.tree[range.over].ty;
        match self.types.shape(ty) {
            Shape::Func(_) | Shape::Chan(..) => return Err(OrderMayMatter),
            Shape::Map(..) => _ = self.reads.insert(AliasClass::Entry(self.types.underlying(ty))),
            Shape::Pointer(_) | Shape::Slice(_) => _ = self.reads.insert(self.memory(self.types.element(ty))),
            _ => {}
        }
        for target in range.key.into_iter().chain(range.value) {
            self.write(target, None)?;
        }
        self.inner_labels.push(range.label);
        Ok(())
    }
}
