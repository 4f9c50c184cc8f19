//! Puts the bodies of small functions in place of their calls.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::cost::{self, Costs, Verdict};
use super::{Build, call_graph};
use crate::diagnostic::Span;
use crate::go::choices::{Choices, Question};
use crate::go::ir::{Callee, Expr, FuncId, Function, Inlined, Label, Op, Program, Stmt, VarId, Variable};
use crate::go::types::Shape;
use crate::go::usage::{Usage, usages};
use crate::go::walk::{Node, NodeMut, Part, walk, walk_exprs, walk_mut};
use crate::limits;

/// The inlined program, unless it grows too large.
pub(super) fn inline(program: &Program, build: Build, choices: &mut Choices) -> Option<Program> {
    let mut inliner = Inliner {
        program,
        build,
        choices,
        costs: Costs::of(program, build),
        decides: functions_that_decide(program, build),
        variables: program.variables.clone(),
        usages: usages(program),
        known: HashMap::new(),
        answers: HashMap::new(),
        enclosing: Vec::new(),
        frame: Frame::default(),
        frames: 0,
        nodes: 0,
    };
    let mut functions = program.functions.clone();
    for (func, function) in functions.iter_mut().enumerate() {
        inliner.compiled_function(function, Identity::Declared(FuncId(func)));
    }
    let (types, variables) = (program.types.clone(), inliner.variables);
    (inliner.nodes <= limits::CODE_NODES).then_some(Program { types, variables, functions, ..*program })
}

/// For each function, whether it or anything it refers to has an array to place.
fn functions_that_decide(program: &Program, build: Build) -> Vec<bool> {
    let mut decides = vec![false; program.functions.len()];
    for group in call_graph::bottom_up(program) {
        let any = group.members.iter().any(|func| has_decision(&program.functions[func.0], program, build, &decides));
        group.members.iter().for_each(|func| decides[func.0] = any);
    }
    decides
}

fn has_decision(function: &Function, program: &Program, build: Build, decides: &[bool]) -> bool {
    let mut found = false;
    walk_exprs(&function.body, |expr| {
        found |= match expr.op {
            Op::Func(func) | Op::Call(Callee::Static(func)) => decides[func.0],
            Op::Call(Callee::Value) => true,
            _ => build.decides(expr, program),
        }
    });
    found
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Declared(FuncId),
    Literal(Span),
}

/// The function that a variable always holds.
#[derive(Clone)]
enum Known {
    Declared(FuncId),
    /// With the frame in which it was made.
    Literal(Rc<Function>, usize),
}

/// The function being compiled.
#[derive(Clone, Copy, Default)]
struct Frame {
    number: usize,
    identity: Option<Identity>,
    may_be_big: bool,
}

struct Inliner<'a> {
    program: &'a Program,
    build: Build,
    choices: &'a mut Choices,
    costs: Costs<'a>,
    decides: Vec<bool>,
    variables: Vec<Variable>,
    usages: Vec<Usage>,
    known: HashMap<VarId, Known>,
    /// By callee, and by the caller where that could matter.
    answers: HashMap<(Identity, Option<Identity>), bool>,
    /// The inlined calls around the current point.
    enclosing: Vec<Identity>,
    frame: Frame,
    frames: usize,
    nodes: usize,
}

impl Inliner<'_> {
    fn compiled_function(&mut self, function: &mut Function, identity: Identity) {
        self.frames += 1;
        let frame = Frame { number: self.frames, identity: Some(identity), may_be_big: cost::may_be_big(function) };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.body(&mut function.body);
        self.frame = outer;
    }

    fn body(&mut self, body: &mut [Stmt]) {
        for stmt in body {
            if let Stmt::Assign(targets, values, declared) = &*stmt {
                let pairs = targets.iter().zip(values).filter_map(|(target, value)| Some((target.var()?, value)));
                pairs.filter(|pair| declared.contains(&pair.0)).for_each(|(var, value)| self.learn(var, value));
            }
            stmt.parts_mut(|part| match part {
                Part::Expr(expr) => self.expr(expr),
                Part::Body(body) => self.body(body),
            });
        }
    }

    fn learn(&mut self, var: VarId, value: &Expr) {
        let is_tracked = self.usages[var.0].is_constant() && !self.build.may_lose_track(self.usages[var.0]);
        if let Some(known) = is_tracked.then(|| self.function_in(value)).flatten() {
            self.known.insert(var, known);
        }
    }

    fn function_in(&self, value: &Expr) -> Option<Known> {
        match &value.unconverted().op {
            Op::Func(func) => Some(Known::Declared(*func)),
            Op::Closure(function) => Some(Known::Literal(Rc::new((**function).clone()), self.frame.number)),
            Op::Var(var) => self.known.get(var).cloned(),
            _ => None,
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        let callee = self.callee_to_inline(expr);
        expr.args.iter_mut().for_each(|arg| self.expr(arg));
        if let Op::Closure(function) = &mut expr.op {
            self.compiled_function(function, Identity::Literal(function.span));
        }
        if let Some((identity, mut inlined)) = callee {
            self.enclosing.push(identity);
            self.body(&mut inlined.function.body);
            self.enclosing.pop();
            expr.op = Op::Inlined(Box::new(inlined));
        }
    }

    /// A copy of the callee, if `call` is a call that is inlined.
    fn callee_to_inline(&mut self, call: &Expr) -> Option<(Identity, Inlined)> {
        let (known, through_value) = match call.op {
            Op::Call(Callee::Static(func)) => (Known::Declared(func), false),
            Op::Call(Callee::Value) => (self.function_in(&call.args[0])?, true),
            _ => return None,
        };
        let (identity, function, verdict) = match &known {
            Known::Declared(func) => {
                (Identity::Declared(*func), &self.program.functions[func.0], self.costs.verdict(*func))
            }
            Known::Literal(function, frame) if *frame == self.frame.number || !self.captures_anything(function) => {
                let in_place = matches!(call.args[0].op, Op::Closure(_));
                (
                    Identity::Literal(function.span),
                    &**function,
                    self.costs.literal_verdict(function, &self.variables, in_place),
                )
            }
            Known::Literal(..) => return None,
        };
        if self.enclosing.contains(&identity)
            || self.nodes > limits::CODE_NODES
            || !self.is_inlined(identity, function, verdict)
        {
            return None;
        }
        self.nodes += cost::size(function) + 1;
        let function = self.copy(function);
        for (param, arg) in function.params.iter().zip(&call.args[usize::from(through_value)..]) {
            self.learn(*param, arg);
        }
        Some((identity, Inlined { function, through_value }))
    }

    fn captures_anything(&self, literal: &Function) -> bool {
        let own = declared_in(literal);
        let mut captures = false;
        walk_exprs(&literal.body, |expr| {
            captures |= expr.var().is_some_and(|var| !self.variables[var.0].global && !own.contains(&var));
        });
        captures
    }

    fn is_inlined(&mut self, identity: Identity, function: &Function, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Never => false,
            Verdict::Always if !self.frame.may_be_big => true,
            _ if !self.could_matter(identity, function) => false,
            _ => {
                let caller = self.frame.identity.filter(|caller| self.frame.may_be_big || *caller == identity);
                let ask = || self.choices.pick(2, Question::Inlining(function.name.clone()), function.span) == 1;
                *self.answers.entry((identity, caller)).or_insert_with(ask)
            }
        }
    }

    /// Inlining moves a function's own arrays into the caller, and turns arguments and captures into assignments.
    fn could_matter(&self, identity: Identity, function: &Function) -> bool {
        let Identity::Declared(func) = identity else { return true };
        let types = &self.program.types;
        let takes = |var: &VarId| {
            let shape = types.shape(self.variables[var.0].ty);
            matches!(shape, Shape::Func(_)) || shape.is_slice() && self.build.has_buffers()
        };
        self.decides[func.0] || function.params.iter().any(takes)
    }

    /// A copy with variables of its own, whose returns assign the results.
    fn copy(&mut self, function: &Function) -> Function {
        let mut renamed = HashMap::new();
        for var in declared_in(function) {
            renamed.insert(var, VarId(self.variables.len()));
            self.variables.push(self.variables[var.0].clone());
            self.usages.push(self.usages[var.0]);
        }
        let rename = |var: &mut VarId| *var = renamed.get(var).copied().unwrap_or(*var);
        let mut copy = function.clone();
        copy.params.iter_mut().chain(&mut copy.results).for_each(rename);
        walk_mut(&mut copy.body, &mut |node| match node {
            NodeMut::Stmt(Stmt::Declare(var)) | NodeMut::Expr(Expr { op: Op::Var(var), .. }) => rename(var),
            NodeMut::Stmt(Stmt::Assign(_, _, vars)) | NodeMut::Expr(Expr { op: Op::Unpack(vars), .. }) => {
                vars.iter_mut().for_each(rename)
            }
            NodeMut::Stmt(Stmt::Range(range)) => range.declared.iter_mut().for_each(rename),
            NodeMut::Stmt(Stmt::Loop(each)) => each.fresh.iter_mut().for_each(rename),
            NodeMut::Stmt(Stmt::Mark(mark)) => Rc::make_mut(&mut mark.visible).iter_mut().for_each(rename),
            NodeMut::Expr(expr) => {
                expr.function_mut()
                    .into_iter()
                    .flat_map(|inner| inner.params.iter_mut().chain(&mut inner.results))
                    .for_each(rename);
            }
            NodeMut::Stmt(_) => {}
        });
        let results: Vec<_> =
            copy.results.iter().map(|var| Expr::leaf(Op::Var(*var), self.variables[var.0].ty, copy.span)).collect();
        assign_results(&mut copy.body, &results);
        copy
    }
}

fn declared_in(function: &Function) -> BTreeSet<VarId> {
    let mut declared: BTreeSet<_> = function.params.iter().chain(&function.results).copied().collect();
    walk(&function.body, &mut |node| match node {
        Node::Stmt(stmt) => declared.extend(stmt.declared()),
        Node::Expr(Expr { op: Op::Unpack(temporaries), .. }) => declared.extend(temporaries),
        Node::Expr(expr) => {
            declared.extend(expr.function().into_iter().flat_map(|inner| inner.params.iter().chain(&inner.results)))
        }
    });
    declared
}

fn assign_results(body: &mut Vec<Stmt>, results: &[Expr]) {
    for mut stmt in std::mem::take(body) {
        if let Stmt::Return(values) = stmt {
            body.extend((!values.is_empty()).then(|| Stmt::Assign(results.to_vec(), values, Vec::new())));
            body.push(Stmt::Break(Label::RETURN));
            continue;
        }
        stmt.parts_mut(|part| {
            if let Part::Body(inner) = part {
                assign_results(inner, results);
            }
        });
        body.push(stmt);
    }
}
