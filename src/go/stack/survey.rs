//! What the later steps need to know about the inlined program: which code is dead, and who calls what.

use std::collections::{HashMap, HashSet};

use super::{Build, Site, dead_locals};
use crate::go::ir::{Callee, Expr, FuncId, Function, Op, Program, Stmt, VarId};
use crate::go::types::Shape;
use crate::go::usage::{Usage, usages};
use crate::go::walk::{Node, walk, walk_exprs};
use crate::runtime::Feature;

/// Whom a call reaches, as far as the compiler can tell.
#[derive(Clone, Copy)]
pub(super) enum Reached<'a> {
    Declared(FuncId),
    Literal(&'a Function),
    /// The compiler can't tell either.
    Anyone,
    /// The compiler may know more than the model does, and may even inline the call.
    Doubtful,
    /// Escape analysis may know the functions that a variable is given, though none is inlined.
    Reassigned,
}

pub(super) struct Survey<'a> {
    pub(super) program: &'a Program,
    pub(super) build: Build,
    pub(super) usages: Vec<Usage>,
    dead: HashSet<Site>,
    /// The value that a variable is declared with.
    definitions: HashMap<VarId, &'a Expr>,
    /// The parameters of functions that are really called.
    parameters: HashSet<VarId>,
    /// Functions that a doubtful call may reach.
    exposed: HashSet<Site>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(program: &'a Program, build: Build) -> Self {
        let mut survey = Self {
            program,
            build,
            usages: usages(program),
            dead: HashSet::new(),
            definitions: HashMap::new(),
            parameters: HashSet::new(),
            exposed: HashSet::new(),
        };
        for function in &program.functions {
            survey.parameters.extend(&function.params);
            walk(&function.body, &mut |node| survey.define(node));
            survey.dead.extend(dead_locals::dead_values(function, program));
        }
        survey.expose();
        survey
    }

    fn define(&mut self, node: Node<'a>) {
        match node {
            Node::Stmt(Stmt::Assign(targets, values, declared)) => {
                let pairs = targets.iter().zip(values).filter_map(|(target, value)| Some((target.var()?, value)));
                self.definitions.extend(pairs.filter(|pair| declared.contains(&pair.0)));
            }
            Node::Expr(Expr { op: Op::Inlined(inlined), args, .. }) => {
                self.definitions
                    .extend(inlined.function.params.iter().copied().zip(&args[usize::from(inlined.through_value)..]));
            }
            Node::Expr(Expr { op: Op::Closure(literal), .. }) => self.parameters.extend(&literal.params),
            _ => {}
        }
    }

    fn expose(&mut self) {
        let (mut values, mut method_names, mut doubtful_call) = (Vec::new(), HashSet::new(), false);
        let program = self.program;
        for function in &program.functions {
            walk_exprs(&function.body, |expr| match &expr.op {
                Op::Closure(literal) => values.push(Site::of(&**literal)),
                Op::Func(func) => values.push(Site::of(&program.functions[func.0])),
                Op::Call(Callee::Method(name)) => _ = method_names.insert(name),
                Op::Call(Callee::Value) => {
                    doubtful_call |= matches!(self.function_in(&expr.args[0]), Reached::Doubtful)
                }
                // A library function that is inlined takes the function that it is given along.
                Op::Call(_) if self.is_inlined_routine(expr) => {
                    for arg in expr.args.iter().filter(|arg| matches!(program.types.shape(arg.ty), Shape::Func(_))) {
                        match self.function_in(arg) {
                            Reached::Declared(func) => _ = self.exposed.insert(Site::of(&program.functions[func.0])),
                            Reached::Literal(literal) => _ = self.exposed.insert(Site::of(literal)),
                            Reached::Doubtful => doubtful_call = true,
                            Reached::Anyone | Reached::Reassigned => {}
                        }
                    }
                }
                _ => {}
            });
        }
        self.exposed.extend(values.into_iter().filter(|_| doubtful_call));
        self.exposed
            .extend(program.functions.iter().filter(|function| method_names.contains(&function.name)).map(Site::of));
    }

    pub(super) fn is_dead(&self, value: &Expr) -> bool {
        self.dead.contains(&Site::of(value))
    }

    /// Whether the compiler might inline `function` where the model has not.
    pub(super) fn is_exposed(&self, function: &Function) -> bool {
        !function.noinline && self.exposed.contains(&Site::of(function))
    }

    pub(super) fn is_inlined_routine(&self, call: &Expr) -> bool {
        matches!(self.reached(call), Reached::Declared(func)
            if self.program.functions[func.0].routine.is_some_and(|routine| routine.inline_cost.is_some()))
    }

    pub(super) fn reached(&self, call: &'a Expr) -> Reached<'a> {
        match &call.op {
            Op::Call(Callee::Static(func)) => Reached::Declared(*func),
            Op::Call(Callee::Value) => self.function_in(&call.args[0]),
            Op::Call(Callee::Dictionary(_)) => Reached::Anyone,
            _ => Reached::Doubtful,
        }
    }

    fn function_in(&self, mut value: &'a Expr) -> Reached<'a> {
        loop {
            value = value.unconverted();
            return match &value.op {
                _ if !self.build.target.has(Feature::UnifiedCompiler) => Reached::Doubtful,
                Op::Func(func) => Reached::Declared(*func),
                Op::Closure(literal) => Reached::Literal(literal),
                Op::Var(var) if self.parameters.contains(var) || self.program.variables[var.0].global => {
                    Reached::Anyone
                }
                Op::Var(var) if self.usages[var.0].is_constant() && self.build.may_lose_track(self.usages[var.0]) => {
                    Reached::Doubtful
                }
                Op::Var(var) => match self.definitions.get(var).filter(|_| self.usages[var.0].is_constant()) {
                    Some(definition) => {
                        value = definition;
                        continue;
                    }
                    None if self.build.target.has(Feature::TracksFunctionVariables) => Reached::Reassigned,
                    None => Reached::Anyone,
                },
                Op::Inlined(_) | Op::Unpack(_) => Reached::Doubtful,
                _ => Reached::Anyone,
            };
        }
    }
}
