//! Bounds on a function's inlining cost, which is about its number of nodes in the compiler's own tree.

use std::ops::Add;

use super::{Build, call_graph};
use crate::go::ir::{Builtin, Callee, Conversion, Expr, FuncId, Function, Op, Program, Stmt, VarId, Variable};
use crate::go::library::UNKNOWN_COST;
use crate::go::syntax::BinaryOp;
use crate::go::walk::{Node, Part, walk};
use crate::runtime::Feature;

const BUDGET: u32 = 80;
/// A function literal has twice the budget, or ten times if it is called once.
const LITERAL_BUDGETS: (u32, u32) = (2 * BUDGET, 10 * BUDGET);
const CALL: u32 = 57;
const CALL_OF_PARAMETER: u32 = 17;
const LITERAL: u32 = 15;
/// Added to both bounds, against what they overlook.
const MARGIN: u32 = 2;
/// The compiler inlines little into a function of 5,000 of its nodes. Up to this many of ours, it has fewer.
const SURELY_SMALL: usize = 1_500;
const NEVER: Cost = Cost(1 << 20, 1 << 20);

/// The least and the most that it can be.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cost(u32, u32);

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }
}

fn exactly(cost: u32) -> Cost {
    Cost(cost, cost)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Always,
    Never,
    Unsure,
}

/// The function being costed. A literal that came with an inlined call has variables that the program lacks.
#[derive(Clone, Copy)]
struct Owner<'a> {
    function: &'a Function,
    variables: &'a [Variable],
}

impl Owner<'_> {
    fn is_temporary(self, var: VarId) -> bool {
        self.variables[var.0].name.is_empty()
    }
}

pub(super) struct Costs<'a> {
    program: &'a Program,
    build: Build,
    /// `None` while a function's group is being costed.
    functions: Vec<Option<(Cost, Verdict)>>,
}

impl<'a> Costs<'a> {
    pub(super) fn of(program: &'a Program, build: Build) -> Self {
        let mut costs = Self { program, build, functions: vec![None; program.functions.len()] };
        for group in call_graph::bottom_up(program) {
            let own: Vec<_> = group
                .members
                .iter()
                .map(|func| costs.function(&program.functions[func.0], &program.variables))
                .collect();
            for (func, cost) in group.members.iter().zip(own) {
                let is_tiny = cost.1 <= BUDGET / 2 && build.target.has(Feature::UnifiedCompiler);
                let verdict = if is_tiny { Verdict::Always } else { costs.judge(cost, BUDGET, BUDGET) };
                let verdict = if group.recursive && verdict == Verdict::Always { Verdict::Unsure } else { verdict };
                costs.functions[func.0] = Some((cost, verdict));
            }
        }
        costs
    }

    pub(super) fn verdict(&self, func: FuncId) -> Verdict {
        self.functions[func.0].map_or(Verdict::Unsure, |known| known.1)
    }

    /// `in_place` is for a literal that is called where it is written, and so only once.
    pub(super) fn literal_verdict(&self, literal: &Function, variables: &[Variable], in_place: bool) -> Verdict {
        let (usual, once) = LITERAL_BUDGETS;
        self.judge(self.function(literal, variables), if in_place { once } else { usual }, once)
    }

    fn judge(&self, cost: Cost, surely_within: u32, surely_beyond: u32) -> Verdict {
        // The costs are those of the releases with stack buffers. Older ones differ, and refuse more constructs.
        let known = self.build.target.has(Feature::LocalBuffers);
        if cost.0 > surely_beyond + if known { MARGIN } else { surely_beyond / 2 } {
            Verdict::Never
        } else if known && cost.1.saturating_add(MARGIN) <= surely_within {
            Verdict::Always
        } else {
            Verdict::Unsure
        }
    }

    fn function(&self, function: &Function, variables: &[Variable]) -> Cost {
        if function.noinline || function.routine.is_some() {
            return NEVER;
        }
        let cost = self.body(&function.body, Owner { function, variables });
        // Shared generic code looks types and methods up in a dictionary.
        if function.generic { cost + Cost(0, cost.1 / 2 + 4) } else { cost }
    }

    fn body(&self, body: &[Stmt], owner: Owner<'_>) -> Cost {
        body.iter().fold(Cost::default(), |sum, stmt| sum + self.stmt(stmt, owner))
    }

    fn stmt(&self, stmt: &Stmt, owner: Owner<'_>) -> Cost {
        let declarations = exactly(2 * stmt.declared().len() as u32);
        let blanks = |targets: &[Expr]| targets.iter().filter(|target| target.is_absent()).count() as u32;
        let mut cost = match stmt {
            Stmt::Mark(_) => Cost::default(),
            Stmt::Declare(_) => declarations + exactly(2),
            // The subject of a switch has no variable of its own in the compiler.
            Stmt::Assign(_, values, declared) if declared.iter().any(|var| owner.is_temporary(*var)) => {
                return values.iter().fold(Cost(0, 4), |sum, value| sum + self.expr(value, owner));
            }
            Stmt::Assign(_, values, _) if matches!(values[..], [Expr { op: Op::Assert, .. }]) => {
                return self.expr(&values[0], owner).least(0) + Cost(0, 12);
            }
            Stmt::Assign(targets, ..) => declarations + exactly(1 + blanks(targets)),
            Stmt::Range(range) => declarations + Cost(1, 1 + blanks(&range.targets)),
            Stmt::Switch(_, clauses) => Cost(0, 3) + Cost(0, clauses.len() as u32),
            Stmt::Defer(..) => NEVER,
            Stmt::Eval(_) => Cost::default(),
            Stmt::Loop(_) => Cost(1, 2),
            _ => exactly(1),
        };
        stmt.parts(|part| {
            cost = cost
                + match part {
                    Part::Expr(condition) if matches!(stmt, Stmt::Switch(..)) => self.expr(condition, owner).least(1),
                    Part::Expr(expr) => self.expr(expr, owner),
                    Part::Body(body) => self.body(body, owner),
                }
        });
        cost
    }

    fn expr(&self, expr: &Expr, owner: Owner<'_>) -> Cost {
        let count = expr.args.len() as u32;
        let own = match &expr.op {
            Op::Absent | Op::CommaOk | Op::Convert(Conversion::Retype) => Cost::default(),
            Op::Var(var) if owner.is_temporary(*var) => Cost(0, 1),
            Op::Const(_) | Op::Zero | Op::Var(_) => exactly(1),
            // A field of a pointer is one node, and some addresses are free.
            Op::Deref | Op::Convert(Conversion::Number) => Cost(0, 1),
            Op::Address if matches!(expr.args[0].op, Op::Field(_)) => {
                return self.expr(&expr.args[0], owner).less(1) + Cost(0, 1);
            }
            Op::Binary(BinaryOp::Add) if self.program.types.shape(expr.ty).is_string() => Cost(0, 1),
            Op::Convert(Conversion::ToInterface) => Cost(0, 1),
            Op::Convert(Conversion::ToSlice) => match expr.args[0].constant() {
                Some(constant) => Cost(1, 2 + constant.bits() as u32 / 2),
                None => exactly(1),
            },
            Op::Slice => {
                return expr
                    .args
                    .iter()
                    .fold(exactly(1), |sum, arg| sum + self.expr(arg, owner))
                    .less(optional_bounds(expr));
            }
            Op::Literal(positions) => {
                let shape = self.program.types.shape(expr.ty);
                let keys = if !shape.is_slice() && !shape.is_array() {
                    exactly(count)
                } else if positions.iter().copied().eq(0..count.into()) {
                    Cost(0, 2 * count.min(2))
                } else {
                    Cost(0, 2 * count)
                };
                keys + exactly(1 + u32::from(shape.is_slice()))
            }
            Op::MapLiteral => Cost(1, 1 + count),
            Op::Unpack(temporaries) => Cost(0, 4 * temporaries.len() as u32 + 3),
            Op::Closure(_) => Cost(LITERAL + 1, LITERAL + 2),
            Op::Bind(_) => Cost(1, 3),
            Op::Func(func) => Cost(1, if self.program.functions[func.0].generic { LITERAL + 6 } else { 1 }),
            Op::Builtin(Builtin::Recover) => NEVER,
            Op::Builtin(Builtin::Panic) => Cost(1, 2),
            Op::Builtin(Builtin::Make) | Op::New => Cost(1, 2),
            Op::Call(callee) => self.call(callee, expr, owner),
            _ => exactly(1),
        };
        expr.args.iter().fold(own, |sum, arg| sum + self.expr(arg, owner))
    }

    fn call(&self, callee: &Callee, call: &Expr, owner: Owner<'_>) -> Cost {
        let func = match callee {
            Callee::Static(func) => *func,
            Callee::Dictionary(_) => return Cost(CALL, CALL + 10),
            Callee::Method(_) => return Cost(CALL + 1, CALL + 2),
            Callee::Value if call.args[0].var().is_some_and(|var| owner.function.params.contains(&var)) => {
                return exactly(CALL_OF_PARAMETER + 1);
            }
            Callee::Value => return Cost(1, LITERAL_BUDGETS.1),
        };
        let function = &self.program.functions[func.0];
        let body = match (function.routine.map(|routine| routine.inline_cost), self.functions[func.0]) {
            (Some(None), _) | (None, Some((_, Verdict::Never))) => exactly(CALL),
            (Some(Some(UNKNOWN_COST)), _) | (None, None) => Cost(0, BUDGET),
            (Some(Some(cost)), _) if function.generic => Cost(cost.saturating_sub(4), cost + 4),
            (Some(Some(cost)), _) => exactly(cost),
            (None, Some((cost, Verdict::Always))) => cost,
            (None, Some((cost, Verdict::Unsure))) => Cost(cost.0.min(CALL), cost.1.clamp(CALL, BUDGET)),
        };
        body + Cost(1, 2) + Cost(0, 3 * u32::from(function.generic))
    }
}

impl Cost {
    fn less(self, at_most: u32) -> Self {
        Self(self.0.saturating_sub(at_most), self.1)
    }

    fn least(self, least: u32) -> Self {
        Self(self.0.min(least), self.1)
    }
}

/// The most that a release forgives for writing out `0` or `len(s)` as bounds.
fn optional_bounds(slice: &Expr) -> u32 {
    u32::from(slice.args[1].constant().is_some()) + 2 * u32::from(matches!(slice.args[2].op, Op::Builtin(Builtin::Len)))
}

pub(super) fn size(function: &Function) -> usize {
    let mut nodes = 0;
    walk(&function.body, &mut |node| nodes += usize::from(!matches!(node, Node::Stmt(Stmt::Mark(_)))));
    nodes
}

pub(super) fn may_be_big(function: &Function) -> bool {
    size(function) > SURELY_SMALL
}
