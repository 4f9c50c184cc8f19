//! Finds the plain assignments to variables that are never read. The compiler drops them, which is how a function
//! literal disappears once all its calls are inlined.

use std::collections::{HashMap, HashSet};

use super::Site;
use crate::go::ir::{Expr, Function, Op, Program, Stmt, VarId};
use crate::go::walk::Part;

/// The right sides of the dead assignments in `function`.
pub(super) fn dead_values(function: &Function, program: &Program) -> Vec<Site> {
    let mut finder =
        Finder { program, live: HashSet::new(), waiting: HashMap::new(), woken: Vec::new(), dropped: Vec::new() };
    finder.function(function);
    while let Some(value) = finder.woken.pop() {
        finder.expr(value);
    }
    finder.waiting.into_values().flatten().chain(finder.dropped).map(Site::of).collect()
}

struct Finder<'a> {
    program: &'a Program,
    live: HashSet<VarId>,
    /// The values assigned to variables that nothing has read so far.
    waiting: HashMap<VarId, Vec<&'a Expr>>,
    woken: Vec<&'a Expr>,
    dropped: Vec<&'a Expr>,
}

fn is_plain(value: &Expr) -> bool {
    matches!(value.op, Op::Var(_) | Op::Const(_) | Op::Zero | Op::Func(_) | Op::Closure(_))
}

impl<'a> Finder<'a> {
    fn read(&mut self, var: VarId) {
        self.live.insert(var);
        self.woken.extend(self.waiting.remove(&var).unwrap_or_default());
    }

    fn function(&mut self, function: &'a Function) {
        function.results.iter().for_each(|result| self.read(*result));
        self.body(&function.body);
    }

    fn assign(&mut self, var: VarId, value: &'a Expr) {
        if is_plain(value) && !self.live.contains(&var) && !self.program.variables[var.0].global {
            self.waiting.entry(var).or_default().push(value);
        } else {
            self.expr(value);
        }
    }

    fn body(&mut self, body: &'a [Stmt]) {
        for stmt in body {
            let Stmt::Assign(targets, values, _) = stmt else {
                stmt.parts(|part| match part {
                    Part::Expr(expr) => self.expr(expr),
                    Part::Body(body) => self.body(body),
                });
                continue;
            };
            for (target, value) in targets.iter().zip(values) {
                match target.op {
                    Op::Var(var) => self.assign(var, value),
                    // `_ = x` keeps x alive, but `_, y = x, 1` does not.
                    Op::Absent if is_plain(value) && !targets.iter().all(Expr::is_absent) => self.dropped.push(value),
                    _ => [target, value].into_iter().for_each(|expr| self.expr(expr)),
                }
            }
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.op {
            Op::Var(var) => self.read(*var),
            Op::Closure(function) => self.function(function),
            Op::Inlined(inlined) => {
                let (callee, args) = expr.args.split_at(usize::from(inlined.through_value));
                self.dropped.extend(callee);
                inlined.function.params.iter().zip(args).for_each(|(param, arg)| self.assign(*param, arg));
                self.function(&inlined.function);
            }
            _ => expr.args.iter().for_each(|arg| self.expr(arg)),
        }
    }
}
