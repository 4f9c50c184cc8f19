//! Adds the dependencies of statements, and above all the conditions under which each of them runs.

use super::Analyser;
use super::graph::Vertex;
use crate::go::tree::{ExprId, ExprKind, Label, Moment, Range, Stmt, StmtId};
use crate::go::types::{Shape, Type};

impl Analyser<'_> {
    pub(super) fn statements(&mut self, body: &[StmtId]) {
        // A `goto` may skip or repeat any statement of its label's list, as a `break` may skip any of its loop.
        let (outer_control, outer_labels) = (self.control, self.labels.len());
        for stmt in body {
            if let Stmt::GotoTarget(label) = self.tree[*stmt] {
                self.control = self.graph.depending_on(&[self.control]);
                self.labels.push((label, self.control));
            }
        }
        for stmt in body {
            self.statement(*stmt);
        }
        self.control = outer_control;
        self.labels.truncate(outer_labels);
    }

    fn statement(&mut self, id: StmtId) {
        let tree = self.tree;
        for var in tree[id].defines() {
            self.declare(var);
        }
        match &tree[id] {
            Stmt::Declare(var) => {
                let zero = self.graph.value(&[]);
                self.write(*var, zero);
            }
            Stmt::Assign { targets, values, .. } => {
                for (target, value) in targets.iter().zip(values) {
                    let value = self.expr(*value);
                    self.assign(*target, value);
                }
            }
            Stmt::Unpack { defines, values } => {
                let values = self.expr(*values);
                for var in defines {
                    self.write(*var, values);
                }
            }
            Stmt::Update { op, target, value } => {
                let result = self.binary(*op, *target, *value);
                self.assign(*target, result);
            }
            Stmt::Eval(effect) | Stmt::CheckNil { interface: effect } => _ = self.expr(*effect),
            Stmt::Block(body) => self.statements(body),
            Stmt::Breakable { label, body, .. } => self.breakable(*label, |this| this.statements(body)),
            Stmt::If { condition, then, otherwise } => {
                let condition = self.expr(*condition).vertex;
                self.under(condition, |this| {
                    this.statements(then);
                    this.statements(otherwise);
                });
            }
            Stmt::For(each) => {
                self.statements(&each.init);
                self.breakable(each.label, |this| {
                    if let Some(condition) = each.condition {
                        this.decides(condition);
                    }
                    this.statements(&each.body);
                    this.statements(&each.post);
                });
            }
            Stmt::Range(range) => self.range(range),
            Stmt::Switch(switch) => self.breakable(switch.label, |this| {
                let cases = switch.clauses.iter().flat_map(|clause| &clause.cases);
                for operand in switch.subject.iter().chain(cases) {
                    this.decides(*operand);
                }
                for clause in &switch.clauses {
                    this.statements(&clause.body);
                }
            }),
            Stmt::TypeSwitch(switch) => {
                let subject = self.expr(switch.subject);
                self.breakable(switch.label, |this| {
                    this.graph.depend(this.control, subject.vertex);
                    for clause in &switch.clauses {
                        if let Some(var) = clause.variable {
                            this.write(var, subject);
                        }
                        this.statements(&clause.body);
                    }
                });
            }
            // Whether the rest of a loop or a function runs depends on whether a jump out of it does.
            Stmt::Break(label) | Stmt::Continue(label) | Stmt::Goto(label) => {
                let (_, left) = self.labels.iter().rfind(|(own, _)| own == label).expect("a jump is inside its target");
                self.graph.depend(*left, self.control);
            }
            Stmt::Return(values) => {
                for (result, value) in tree[self.function].results.iter().zip(values) {
                    let value = self.expr(*value);
                    self.write(*result, value);
                }
                self.graph.depend(self.functions[&self.function], self.control);
            }
            Stmt::Defer { call, .. } => {
                self.effect(&[]);
                self.expr(*call);
            }
            Stmt::MoveToHeap { slice, .. } => {
                let header = self.read(*slice);
                self.effect(&[header.vertex]);
            }
            Stmt::Mark(mark) => {
                let inquiry = if let Moment::Answers(_, inquiry) = mark.moment { inquiry } else { None };
                if inquiry.is_some() || self.shows_variables {
                    self.span = Some(mark.span);
                    self.effect(&[]);
                    for var in &mark.visible {
                        self.show(*var);
                    }
                }
                if let Some(inquiry) = inquiry {
                    self.runs(inquiry);
                    for result in &tree[inquiry].results {
                        self.show(*result);
                    }
                }
            }
            Stmt::Labeled | Stmt::GotoTarget(_) | Stmt::Allocate(_) => {}
        }
    }

    /// Visits code that runs only if the value of `condition` says so.
    pub(super) fn under<T>(&mut self, condition: Vertex, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.control;
        self.control = self.graph.depending_on(&[outer, condition]);
        let visited = visit(self);
        self.control = outer;
        visited
    }

    /// Visits the inside of a statement that `break` can leave. All of that has one vertex for whether it runs.
    fn breakable(&mut self, label: Label, visit: impl FnOnce(&mut Self)) {
        self.under(self.control, |this| {
            this.labels.push((label, this.control));
            visit(this);
            this.labels.pop();
        });
    }

    /// Visits an expression that decides how much of the innermost loop or `switch` runs.
    fn decides(&mut self, operand: ExprId) {
        let value = self.expr(operand);
        let compared = self.compared(value, self.tree[operand].ty);
        self.graph.depend(self.control, compared);
    }

    fn range(&mut self, range: &Range) {
        let (types, ty) = (self.types, self.tree[range.over].ty);
        let over = self.expr(range.over);
        self.breakable(range.label, |this| {
            // The number of iterations is in the header of a slice, but not in that of a string, a map or a channel.
            let count = match types.shape(ty) {
                Shape::String => this.graph.with_contents(types, over, ty),
                Shape::Map(key, _) => this.graph.load(types, over.target, *key, &[over.vertex]).vertex,
                Shape::Array(..) => this.control,
                _ => over.vertex,
            };
            this.graph.depend(this.control, count);
            let counter = this.graph.value(&[count]);
            let mut element = |ty: Type| this.graph.load(types, over.target, ty, &[over.vertex]);
            let values = match *types.shape(ty) {
                Shape::Array(..) => [counter, over],
                Shape::Slice(ty) | Shape::Pointer(ty) => [counter, element(ty)],
                Shape::Map(key, value) => [element(key), element(value)],
                Shape::Chan(_, ty) => [element(ty); 2],
                _ => [counter; 2],
            };
            for (target, value) in [range.key, range.value].into_iter().zip(values) {
                match target.map(|target| (target, &this.tree[target].kind)) {
                    Some((_, ExprKind::Sequence { first, value: target })) => {
                        this.statements(first);
                        this.assign(*target, value);
                    }
                    Some((target, _)) => this.assign(target, value),
                    None => {}
                }
            }
            this.statements(&range.body);
        });
    }
}
