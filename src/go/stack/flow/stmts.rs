//! The flows of statements.

use super::Builder;
use crate::go::ir::{Expr, Op, Range, Stmt, VarId};
use crate::go::stack::escape::{HEAP, MUTATOR, NOWHERE, Sink, into};
use crate::go::types::Shape;
use crate::go::walk::Part;
use crate::runtime::Feature;

impl<'a> Builder<'a, '_> {
    pub(super) fn body(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        stmt.declared().iter().for_each(|var| _ = self.declare(*var));
        match stmt {
            Stmt::Assign(targets, values, declared) => self.assign(targets, values, declared),
            Stmt::Update(_, operands) => self.assign(&operands[..1], &operands[1..], &[]),
            Stmt::Return(values) => {
                for (result, value) in
                    self.at.function.iter().flat_map(|function| &function.results).zip(values).collect::<Vec<_>>()
                {
                    let sink = self.variable_sink(*result, true);
                    self.expr(sink, value);
                }
            }
            Stmt::Loop(each) => {
                self.body(&each.init);
                self.at.loop_depth += 1;
                self.renew(&each.fresh, true);
                each.condition.iter().for_each(|condition| self.discard(condition));
                self.body(&each.post);
                self.body(&each.body);
                self.at.loop_depth -= 1;
            }
            Stmt::Range(range) => self.range(range),
            Stmt::Defer(function, _) => {
                let sink = if self.at.loop_depth == 1 { self.place() } else { HEAP };
                self.expr(into(sink), function);
            }
            _ => stmt.parts(|part| match part {
                Part::Expr(expr) => self.discard(expr),
                Part::Body(body) => self.body(body),
            }),
        }
    }

    /// Moves loop variables into the loop, if each iteration's copy could be told from the others.
    fn renew(&mut self, variables: &[VarId], carried_over: bool) {
        for var in variables {
            let (usage, location) = (self.survey.usages[var.0], self.variables[var].location);
            if usage.addressed || usage.captured {
                if carried_over {
                    let between_iterations = self.graph.add(self.at.scope, self.at.loop_depth - 1);
                    self.graph.flow(into(between_iterations), location);
                }
                self.graph.places[location].loop_depth = self.at.loop_depth;
            }
        }
    }

    fn range(&mut self, range: &'a Range) {
        let saved = self.place();
        self.expr(into(saved), &range.over);
        self.at.loop_depth += 1;
        self.renew(if range.fresh { &range.declared } else { &[] }, false);
        let [_, value] = range.targets.each_ref().map(|target| self.target(target, true));
        self.graph.flow(value.shifted(i32::from(!self.types.shape(range.over.ty).is_array())), saved);
        self.body(&range.body);
        self.at.loop_depth -= 1;
    }

    fn assign(&mut self, targets: &'a [Expr], values: &'a [Expr], declared: &[VarId]) {
        for (target, value) in targets.iter().zip(values) {
            if self.is_dropped(value) {
                continue;
            }
            let sink = self.target(target, false);
            let sink = match is_self_assignment(target, value) {
                true if self.survey.build.target.has(Feature::GraphEscapeAnalysis) || self.hopes() => into(NOWHERE),
                _ => sink,
            };
            self.expr(sink, value);
            // The change counts after the value, which may be a function literal that captures the target.
            if let Some(var) = target.outermost(self.types).var().filter(|var| !declared.contains(var)) {
                self.variable_sink(var, true);
            }
        }
    }

    pub(super) fn variable_sink(&mut self, var: VarId, changes: bool) -> Sink {
        self.variables.get_mut(&var).map_or(into(HEAP), |tracked| {
            tracked.changes |= changes;
            into(tracked.location)
        })
    }

    fn target(&mut self, target: &'a Expr, changes: bool) -> Sink {
        match target.op {
            Op::Absent => return into(NOWHERE),
            Op::Var(var) => return self.variable_sink(var, changes),
            Op::Field(_) => return self.target(&target.args[0], changes),
            Op::Index if matches!(self.types.shape(target.args[0].ty), Shape::Array(..)) => {
                self.discard(&target.args[1]);
                return self.target(&target.args[0], changes);
            }
            Op::MapIndex => {
                self.discard(&target.args[0]);
                self.expr(into(HEAP), &target.args[1]);
            }
            _ => {
                target.args[1..].iter().for_each(|index| self.discard(index));
                self.expr(into(MUTATOR), &target.args[0]);
            }
        }
        into(HEAP)
    }
}

/// Whether the assignment moves a pointer within one object, as `p.a = p.b[1:]` and `s[i] = s[j]` do.
fn is_self_assignment(target: &Expr, value: &Expr) -> bool {
    fn pointer(place: &Expr) -> Option<VarId> {
        let whole = if matches!(place.op, Op::Field(_)) { &place.args[0] } else { place };
        matches!(whole.op, Op::Deref).then(|| whole.args[0].var()).flatten()
    }
    let is_simple = |index: &Expr| {
        !index.any(&|part| {
            use crate::go::ir::Builtin::{Cap, Len};
            !matches!(
                part.op,
                Op::Var(_)
                    | Op::Const(_)
                    | Op::Binary(_)
                    | Op::Unary(_)
                    | Op::Index
                    | Op::Field(_)
                    | Op::Deref
                    | Op::Convert(_)
                    | Op::Builtin(Len | Cap)
            )
        })
    };
    match (&target.op, &value.op) {
        (_, Op::Slice) => pointer(target).is_some() && pointer(target) == pointer(&value.args[0]),
        (Op::Field(_), Op::Field(_)) => target.args[0].is_same_place(&value.args[0]),
        (Op::Index, Op::Index) => {
            target.args[0].is_same_place(&value.args[0]) && is_simple(&target.args[1]) && is_simple(&value.args[1])
        }
        _ => false,
    }
}
