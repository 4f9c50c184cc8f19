//! How each variable is used, gathered in one pass.

use super::ir::{Expr, Function, Op, Program, Stmt, VarId};
use super::walk::Part;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Usage {
    /// It gets a value anywhere but where it is declared.
    pub(super) reassigned: bool,
    pub(super) addressed: bool,
    /// An array in it is indexed.
    pub(super) indexed: bool,
    /// A function literal uses it from outside.
    pub(super) captured: bool,
    /// How many function literals enclose its declaration.
    depth: usize,
}

impl Usage {
    /// Whether it always holds the value that it was declared with.
    pub(super) fn is_constant(self) -> bool {
        !self.reassigned && !self.addressed
    }
}

/// One entry for each variable.
pub(super) fn usages(program: &Program) -> Vec<Usage> {
    let mut gatherer = Gatherer { program, usages: vec![Usage::default(); program.variables.len()], depth: 0 };
    program.functions.iter().for_each(|function| gatherer.function(function));
    gatherer.usages
}

struct Gatherer<'a> {
    program: &'a Program,
    usages: Vec<Usage>,
    depth: usize,
}

impl Gatherer<'_> {
    fn declare(&mut self, variables: &[VarId]) {
        variables.iter().for_each(|var| self.usages[var.0].depth = self.depth);
    }

    fn usage(&mut self, place: &Expr) -> Option<&mut Usage> {
        place.outermost(&self.program.types).var().map(|var| &mut self.usages[var.0])
    }

    fn function(&mut self, function: &Function) {
        self.declare(&function.params);
        self.declare(&function.results);
        self.body(&function.body);
    }

    fn body(&mut self, body: &[Stmt]) {
        for stmt in body {
            self.declare(stmt.declared());
            let (targets, initialized) = match stmt {
                Stmt::Assign(targets, _, declared) => (&targets[..], &declared[..]),
                Stmt::Update(_, operands) => (&operands[..1], &[][..]),
                Stmt::Range(range) => (&range.targets[..], &[][..]),
                _ => (&[][..], &[][..]),
            };
            for target in targets.iter().filter(|target| target.var().is_none_or(|var| !initialized.contains(&var))) {
                self.usage(target).into_iter().for_each(|usage| usage.reassigned = true);
            }
            stmt.parts(|part| match part {
                Part::Expr(expr) => self.expr(expr),
                Part::Body(body) => self.body(body),
            });
        }
    }

    fn expr(&mut self, expr: &Expr) {
        expr.args.iter().for_each(|arg| self.expr(arg));
        match &expr.op {
            Op::Var(var) if !self.program.variables[var.0].global => {
                self.usages[var.0].captured |= self.usages[var.0].depth < self.depth;
            }
            Op::Address => self.usage(&expr.args[0]).into_iter().for_each(|usage| usage.addressed = true),
            Op::Index => self.usage(expr).into_iter().for_each(|usage| usage.indexed = true),
            Op::Unpack(temporaries) => self.declare(temporaries),
            Op::Inlined(inlined) => self.function(&inlined.function),
            Op::Closure(function) => {
                self.depth += 1;
                self.function(function);
                self.depth -= 1;
            }
            _ => {}
        }
    }
}
