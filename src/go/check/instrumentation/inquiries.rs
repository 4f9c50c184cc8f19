//! Questions about the running program, which claims and values in prose ask. They change nothing in it: each is
//! a function of its own, which the compiler's passes don't see called.

use indexmap::IndexMap;

use crate::diagnostic::{Result, Span, unsupported};
use crate::go::check::Checker;
use crate::go::syntax::ast;
use crate::go::tree::{Class, ExprId, ExprKind, FuncId, Function, Moment, Origin, Stmt, StmtId, VarId};
use crate::go::types::Shape;

#[derive(Debug, Clone)]
pub(crate) enum Asked {
    /// Only what the statement prints.
    Output,
    Value(ast::Expr),
    /// Both, the second as the type of the first.
    Sides(ast::Expr, ast::Expr),
}

impl Checker<'_> {
    fn inquiries_at(&self, end: usize) -> impl Iterator<Item = (usize, &'_ Asked)> {
        let is_own = self.context.library.is_none() && !self.is_inquiring;
        self.watch.inquiries.range((end, 0)..(end + 1, 0)).filter(move |_| is_own).map(|(key, asked)| (key.1, asked))
    }

    pub(crate) fn inquired_statement(&mut self, stmt: &ast::Stmt, out: &mut Vec<StmtId>) -> Result<()> {
        for number in self.inquiries_at(stmt.span.end).map(|inquiry| inquiry.0).collect::<Vec<_>>() {
            self.mark_with(stmt.span, Moment::Opens(number), Vec::new(), out);
        }
        self.statement(stmt, out).map(|()| self.answer_inquiries(stmt.span, out))
    }

    pub(crate) fn answer_inquiries(&mut self, after: Span, out: &mut Vec<StmtId>) {
        for (number, asked) in
            self.inquiries_at(after.end).map(|(number, asked)| (number, asked.clone())).collect::<Vec<_>>()
        {
            let (postponed, first_variable) = (std::mem::take(&mut self.postponed), self.tree.variables.len());
            self.is_inquiring = true;
            let function = self.inquiry(&asked).and_then(|function| self.check_postponed().map(|()| function));
            (self.is_inquiring, self.postponed) = (false, postponed);
            self.locals.iter_mut().skip(first_variable).for_each(|local| local.used = true);
            let function = function.map_err(|error| self.unanswerable.insert(number, error)).ok().flatten();
            let (func, variables) = function.unzip();
            self.mark_with(after, Moment::Answers(number, func), variables.unwrap_or_default(), out);
        }
    }

    /// The function, and the variables that it takes.
    fn inquiry(&mut self, asked: &Asked) -> Result<Option<(FuncId, Vec<VarId>)>> {
        let (first_variable, first_expr, any) = (self.tree.variables.len(), self.tree.exprs.len(), self.types.any());
        let values = match asked {
            _ if !self.context.type_arguments.is_empty() => return Ok(None),
            Asked::Output => return Ok(None),
            Asked::Value(expr) => self.value_list(std::slice::from_ref(expr))?,
            Asked::Sides(left, right) => {
                let left = self.value(left).and_then(|left| self.defaulted(left))?;
                let right = self.assigned(right, left.ty, "comparison")?;
                vec![left, right]
            }
        };
        let span = values[0].span;
        let values =
            values.into_iter().map(|value| self.assign(value, any, "this value")).collect::<Result<Vec<_>>>()?;
        let results: Vec<_> = values.iter().map(|_| self.variable(None, any, Class::Result)).collect();
        let values = self.add_all(values);
        let (variables, params): (Vec<_>, Vec<_>) =
            self.take_as_parameters(first_expr, first_variable)?.into_iter().unzip();
        let body = vec![self.tree.add_stmt(Stmt::Return(values))];
        let function =
            Function { params, results, body, noinline: true, ..Function::new("main".into(), span, Origin::Inquiry) };
        Ok(Some((self.add_function(function, any), variables)))
    }

    /// Has the expressions from `first_expr` on use a parameter in place of each variable before `first_variable`.
    fn take_as_parameters(&mut self, first_expr: usize, first_variable: usize) -> Result<IndexMap<VarId, VarId>> {
        let own = || (first_expr..self.tree.exprs.len()).map(|at| ExprId(at as u32));
        let is_outer = |var: &VarId| (var.0 as usize) < first_variable && self.tree[*var].class != Class::Global;
        let mentions: Vec<(ExprId, VarId)> =
            own().filter_map(|id| Some((id, self.tree[id].var().filter(is_outer)?))).collect();
        let place_of =
            |id: ExprId| if let ExprKind::Address { place } = self.tree[id].kind { Some(place) } else { None };
        let addressed: Vec<_> = own().filter_map(|id| self.tree.variable_around(place_of(id)?, &self.types)).collect();
        let mut parameters = IndexMap::new();
        for (id, var) in mentions {
            let (ty, span) = (self.tree[var].ty, self.tree[id].span);
            // The compiler drops a literal whose calls it has all inlined.
            if matches!(self.types.shape(ty), Shape::Func(_)) {
                return Err(unsupported(span, "a function variable of a block in prose").hint("declare it with `func`"));
            }
            let by_address = addressed.contains(&var) || self.types.shape(ty).is_array();
            let param_type = if by_address { self.types.intern(Shape::Pointer(ty)) } else { ty };
            let param = *parameters.entry(var).or_insert_with(|| self.variable(None, param_type, Class::Parameter));
            self.tree[id].kind = if by_address {
                ExprKind::Deref { pointer: self.tree.mention(param, span) }
            } else {
                ExprKind::Var(param)
            };
        }
        Ok(parameters)
    }
}
