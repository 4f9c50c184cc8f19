//! From Go 1.26: finds the slices that are their array's only owner until they leave at one point.

use std::collections::BTreeMap;

use super::flow::Escapes;
use super::survey::{Reached, Survey};
use super::{Site, cost};
use crate::go::ir::{Builtin, Callee, Expr, Function, Op, Stmt, VarId};
use crate::go::library::Effect;
use crate::go::types::Type;
use crate::go::walk::Part;
use crate::runtime::Feature;

/// What one function does with one of its slice variables.
#[derive(Default, Clone, PartialEq)]
pub(super) struct Owner {
    pub(super) appends: Vec<Site>,
    /// The statements or inlined calls at which it leaves.
    pub(super) exits: Vec<Site>,
    pub(super) capacity_read: bool,
    /// The compiler's view of the code around it may differ from the model's.
    pub(super) doubtful: bool,
    /// One for each append, and one more for each loop around it.
    weight: u32,
    declared_at_depth: u32,
    leaves_in_loop: bool,
    /// It has a use that the compiler's pass does not understand.
    disqualified: bool,
}

/// The variables of `function` that qualify or, if they are doubtful, might.
pub(super) fn owners(function: &Function, survey: &Survey<'_>, escapes: &Escapes) -> BTreeMap<VarId, Owner> {
    let mut finder = Finder {
        survey,
        escapes,
        results: &function.results,
        may_be_big: cost::may_be_big(function),
        owners: BTreeMap::new(),
        depth: 0,
        literal: None,
    };
    function.params.iter().chain(&function.results).for_each(|var| finder.declare(*var));
    finder.body(&function.body);
    let exposed = survey.is_exposed(function);
    finder.owners.retain(|_, owner| {
        let qualifies = owner.exits.len() == 1 && !owner.leaves_in_loop && owner.weight >= 2;
        let might = owner.doubtful && !owner.exits.is_empty() && !owner.appends.is_empty();
        // Once inlined, a function that does not return the slice may find it leaving elsewhere.
        owner.doubtful |= exposed && qualifies;
        !owner.disqualified && (qualifies || might)
    });
    finder.owners
}

struct Finder<'a, 'b> {
    survey: &'b Survey<'a>,
    escapes: &'b Escapes,
    results: &'b [VarId],
    may_be_big: bool,
    owners: BTreeMap<VarId, Owner>,
    depth: u32,
    /// Inside a function literal: whether the compiler might inline it after all.
    literal: Option<bool>,
}

impl Finder<'_, '_> {
    fn declare(&mut self, var: VarId) {
        if self.literal.is_none() && self.survey.program.types.shape(self.survey.program.variables[var.0].ty).is_slice()
        {
            self.owners.insert(var, Owner { declared_at_depth: self.depth, ..Owner::default() });
        }
    }

    /// If `expr` is one of the variables, records an understood use of it.
    fn understood(&mut self, expr: &Expr) -> Option<&mut Owner> {
        let owner = self.owners.get_mut(&expr.var()?)?;
        owner.doubtful |= self.literal == Some(true);
        owner.disqualified |= self.literal == Some(false);
        Some(owner)
    }

    fn leave(&mut self, value: &Expr, exit: Site) {
        let depth = self.depth;
        match self.understood(value) {
            Some(owner) => {
                owner.exits.push(exit);
                owner.leaves_in_loop |= depth > owner.declared_at_depth;
            }
            None => self.expr(value),
        }
    }

    fn body(&mut self, body: &[Stmt]) {
        body.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let exit = Site::of(stmt);
        match stmt {
            Stmt::Assign(targets, values, declared) => {
                declared.iter().for_each(|var| self.declare(*var));
                targets.iter().zip(values).for_each(|(target, value)| self.assign(target, value, exit));
            }
            Stmt::Return(values) if values.is_empty() && self.literal.is_none() => {
                for result in self.results {
                    self.leave(&Expr::leaf(Op::Var(*result), Type::NIL, Default::default()), exit);
                }
            }
            Stmt::Return(values) => values.iter().for_each(|value| self.leave(value, exit)),
            Stmt::Range(range) => {
                if self.survey.build.target.has(Feature::RangeLeaves) {
                    self.leave(&range.over, exit);
                } else {
                    self.depth += 1;
                    self.base(&range.over, false);
                    self.depth -= 1;
                }
                self.depth += 1;
                range.targets.iter().for_each(|target| self.expr(target));
                self.body(&range.body);
                self.depth -= 1;
            }
            _ => {
                stmt.declared().iter().for_each(|var| self.declare(*var));
                let loops = u32::from(matches!(stmt, Stmt::Loop(_)));
                self.depth += loops;
                stmt.parts(|part| match part {
                    Part::Expr(expr) => self.expr(expr),
                    Part::Body(body) => self.body(body),
                });
                self.depth -= loops;
            }
        }
    }

    fn assign(&mut self, target: &Expr, value: &Expr, exit: Site) {
        if self.survey.is_dead(value) {
            return;
        }
        let depth = self.depth;
        let from_itself = value.args.first().is_some_and(|first| first.var().is_some() && first.var() == target.var());
        let Some(owner) = self.understood(target) else {
            self.expr(target);
            return self.leave(value, exit);
        };
        let operands = match value.op {
            Op::Zero => &[][..],
            Op::Literal(_) => &value.args[..],
            Op::Slice if from_itself && value.args[3].is_absent() => &value.args[1..],
            Op::Append(_) if from_itself => &value.args[1..],
            _ => {
                owner.disqualified = true;
                return self.leave(value, exit);
            }
        };
        owner.capacity_read |= matches!(value.op, Op::Literal(_) | Op::Slice);
        if matches!(value.op, Op::Append(_)) {
            owner.appends.push(Site::of(value));
            owner.weight += 1 + depth - owner.declared_at_depth;
        }
        operands.iter().for_each(|operand| self.expr(operand));
    }

    /// An operand that is only looked into.
    fn base(&mut self, expr: &Expr, reads_capacity: bool) {
        match self.understood(expr) {
            Some(owner) => owner.capacity_read |= reads_capacity,
            None => self.expr(expr),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.op {
            Op::Var(_) => self.understood(expr).into_iter().for_each(|owner| owner.disqualified = true),
            Op::Index | Op::Builtin(Builtin::Len | Builtin::Cap) => {
                self.base(&expr.args[0], matches!(expr.op, Op::Builtin(Builtin::Cap)));
                expr.args[1..].iter().for_each(|index| self.expr(index));
            }
            Op::Address => {
                // Go 1.26 overlooks the address of a field of an element.
                let thorough = self.survey.build.target.has(Feature::RangeLeaves);
                let place = if thorough { expr.args[0].outermost(&self.survey.program.types) } else { &expr.args[0] };
                if matches!(place.op, Op::Index) {
                    self.understood(&place.args[0]).into_iter().for_each(|owner| owner.disqualified = true);
                }
                self.expr(&expr.args[0]);
            }
            Op::Closure(literal) => {
                let dissolves = self.survey.is_exposed(literal) && self.literal != Some(false);
                let outer = self.literal.replace(dissolves);
                self.body(&literal.body);
                self.literal = outer;
            }
            Op::Inlined(inlined) => {
                for (param, arg) in inlined.function.params.iter().zip(&expr.args[usize::from(inlined.through_value)..])
                {
                    self.declare(*param);
                    self.assign(&Expr::leaf(Op::Var(*param), arg.ty, arg.span), arg, Site::of(&**inlined));
                }
                self.body(&inlined.function.body);
            }
            Op::Call(callee) => self.call(expr, usize::from(matches!(callee, Callee::Value))),
            _ => expr.args.iter().for_each(|arg| self.expr(arg)),
        }
    }

    fn call(&mut self, call: &Expr, first_argument: usize) {
        call.args[..first_argument].iter().for_each(|callee| self.expr(callee));
        let reached = self.survey.reached(call);
        for (at, arg) in call.args[first_argument..].iter().enumerate() {
            let function = match reached {
                Reached::Declared(func) => Some(&self.survey.program.functions[func.0]),
                Reached::Literal(literal) => Some(literal),
                _ => None,
            };
            let inlined = self.survey.is_inlined_routine(call);
            if inlined || matches!(reached, Reached::Doubtful) {
                // The argument is assigned to a parameter.
                let doubtful = self.may_be_big || !inlined;
                self.understood(arg).into_iter().for_each(|owner| owner.doubtful |= doubtful);
                self.leave(arg, Site::of(call));
            } else if function.is_some_and(|function| !self.leaks(function, at)) {
                self.base(arg, true);
            } else {
                self.expr(arg);
            }
        }
    }

    fn leaks(&self, function: &Function, param: usize) -> bool {
        match function.routine {
            Some(routine) => routine.effect == Effect::Prints || routine.effect != Effect::Reads && param == 0,
            None => self.escapes.leaks.get(&function.params[param]).is_none_or(|leaks| !leaks.is_empty()),
        }
    }
}
