//! Visits the parts of checked code, in source order.

use super::ir::{Clause, Expr, Function, Op, Stmt, VarId};

/// A direct part of a statement.
pub(crate) enum Part<E, B> {
    Expr(E),
    Body(B),
}

/// One definition serves shared and mutable access.
macro_rules! parts {
    ($stmt:expr, $visit:ident, $($access:tt)+) => {{
        let mut exprs = |exprs: &mut dyn Iterator<Item = _>| exprs.for_each(|expr| $visit(Part::Expr(expr)));
        match $stmt {
            Stmt::Assign(targets, values, _) => exprs(&mut targets.into_iter().chain(values)),
            Stmt::Update(_, operands) => exprs(&mut ($($access)+ operands[..]).into_iter()),
            Stmt::Return(values) => exprs(&mut values.into_iter()),
            Stmt::Eval(expr) | Stmt::Defer(expr, _) => $visit(Part::Expr(expr)),
            Stmt::If(condition, then, otherwise) => {
                $visit(Part::Expr(condition));
                $visit(Part::Body(then));
                $visit(Part::Body(otherwise));
            }
            Stmt::Loop(each) => {
                $visit(Part::Body($($access)+ each.init));
                if let Some(condition) = $($access)+ each.condition {
                    $visit(Part::Expr(condition));
                }
                $visit(Part::Body($($access)+ each.body));
                $visit(Part::Body($($access)+ each.post));
            }
            Stmt::Range(range) => {
                exprs(&mut std::iter::once($($access)+ range.over).chain($($access)+ range.targets));
                $visit(Part::Body($($access)+ range.body));
            }
            Stmt::Switch(_, clauses) => {
                let mut bodies = Vec::new();
                for Clause { conditions, body, .. } in clauses {
                    exprs(&mut conditions.into_iter());
                    bodies.push(body);
                }
                bodies.into_iter().for_each(|body| $visit(Part::Body(body)));
            }
            Stmt::Declare(_) | Stmt::Break(_) | Stmt::Continue(_) | Stmt::Mark(_) => {}
        }
    }};
}

impl Stmt {
    /// The variables that this statement itself brings into being.
    pub(crate) fn declared(&self) -> &[VarId] {
        match self {
            Self::Declare(var) => std::slice::from_ref(var),
            Self::Assign(_, _, declared) => declared,
            Self::Range(range) => &range.declared,
            _ => &[],
        }
    }

    pub(crate) fn parts<'a>(&'a self, mut visit: impl FnMut(Part<&'a Expr, &'a Vec<Stmt>>)) {
        parts!(self, visit, &);
    }

    pub(crate) fn parts_mut<'a>(&'a mut self, mut visit: impl FnMut(Part<&'a mut Expr, &'a mut Vec<Stmt>>)) {
        parts!(self, visit, &mut);
    }
}

/// Anything in a function's body.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

impl Expr {
    /// The code inside a function literal or an inlined call.
    pub(crate) fn function(&self) -> Option<&Function> {
        match &self.op {
            Op::Closure(function) => Some(function),
            Op::Inlined(inlined) => Some(&inlined.function),
            _ => None,
        }
    }

    pub(crate) fn function_mut(&mut self) -> Option<&mut Function> {
        match &mut self.op {
            Op::Closure(function) => Some(function),
            Op::Inlined(inlined) => Some(&mut inlined.function),
            _ => None,
        }
    }

    /// Visits this expression and all below it, the bodies of function literals too.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        visit(Node::Expr(self));
        self.args.iter().for_each(|arg| arg.walk(visit));
        if let Some(function) = self.function() {
            walk(&function.body, visit);
        }
    }

    /// Whether `test` holds for this expression or any operand below it.
    pub(crate) fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.any(test))
    }
}

pub(crate) fn walk<'a>(body: &'a [Stmt], visit: &mut impl FnMut(Node<'a>)) {
    for stmt in body {
        visit(Node::Stmt(stmt));
        stmt.parts(|part| match part {
            Part::Expr(expr) => expr.walk(visit),
            Part::Body(body) => walk(body, visit),
        });
    }
}

pub(crate) fn walk_exprs<'a>(body: &'a [Stmt], mut visit: impl FnMut(&'a Expr)) {
    walk(body, &mut |node| {
        if let Node::Expr(expr) = node {
            visit(expr);
        }
    });
}

/// Like [`Node`], for changing the code.
pub(crate) enum NodeMut<'a> {
    Stmt(&'a mut Stmt),
    Expr(&'a mut Expr),
}

/// Visits in the same order as [`walk`].
pub(crate) fn walk_mut(body: &mut [Stmt], visit: &mut impl FnMut(NodeMut<'_>)) {
    fn descend(expr: &mut Expr, visit: &mut impl FnMut(NodeMut<'_>)) {
        visit(NodeMut::Expr(expr));
        expr.args.iter_mut().for_each(|arg| descend(arg, visit));
        if let Some(function) = expr.function_mut() {
            walk_mut(&mut function.body, visit);
        }
    }
    for stmt in body {
        visit(NodeMut::Stmt(stmt));
        stmt.parts_mut(|part| match part {
            Part::Expr(expr) => descend(expr, visit),
            Part::Body(body) => walk_mut(body, visit),
        });
    }
}
