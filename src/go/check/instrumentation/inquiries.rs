//! Inquiries: questions about the running program, which a claim such as `// cap(s) == 4` or a value in prose asks.
//!
//! Asking must not change the program, for example by making `s` escape. So each inquiry becomes a separate function,
//! in effect `func(s []int) any { return cap(s) }`. Only a mark refers to that function, and the compiler's passes see
//! no call. An inquiry that does not compile is recorded as unanswerable, and is no error in the program.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Result, Span, unsupported};
use crate::go::check::Checker;
use crate::go::syntax::ast;
use crate::go::tree::{Class, ExprId, ExprKind, FuncId, Function, Moment, Origin, Stmt, StmtId, VarId};
use crate::go::types::Shape;
use crate::message::message;

/// What an inquiry wants to know about a statement or a block.
#[derive(Debug, Clone)]
pub(crate) enum Asked {
    /// What the statement prints.
    Output,
    /// The values of an expression after the statement.
    Value(ast::Expr),
    /// The values of both sides of `a == b` after the statement, with `b` converted to the type of `a`.
    Sides(ast::Expr, ast::Expr),
}

/// The state of checking inquiries.
#[derive(Default)]
pub(crate) struct Inquiries {
    /// Whether an inquiry's expression is being checked. Its mentions don't count as uses of variables or imports.
    pub(crate) is_active: bool,
    /// The error of each inquiry that does not compile, by the inquiry's number.
    pub(crate) unanswerable: FxHashMap<usize, Error>,
}

impl Checker<'_> {
    /// The inquiries, with their numbers, about the author's statement or block that ends at the offset `end`.
    fn inquiries_at(&self, end: usize) -> impl Iterator<Item = (usize, &'_ Asked)> {
        let is_own = self.context.library.is_none() && !self.inquiries.is_active;
        self.watch.inquiries.range((end, 0)..(end + 1, 0)).filter(move |_| is_own).map(|(key, asked)| (key.1, asked))
    }

    /// Checks a statement, and puts marks before and after it for each inquiry about it.
    pub(crate) fn inquired_statement(&mut self, stmt: &ast::Stmt, out: &mut Vec<StmtId>) -> Result<()> {
        for number in self.inquiries_at(stmt.span.end).map(|inquiry| inquiry.0).collect::<Vec<_>>() {
            self.mark_with(stmt.span, Moment::Opens(number), Vec::new(), out);
        }
        self.statement(stmt, out).map(|()| self.answer_inquiries(stmt.span, out))
    }

    /// Emits a mark that answers each inquiry about the statement or block at `after`.
    pub(crate) fn answer_inquiries(&mut self, after: Span, out: &mut Vec<StmtId>) {
        for (number, asked) in
            self.inquiries_at(after.end).map(|(number, asked)| (number, asked.clone())).collect::<Vec<_>>()
        {
            let (postponed, first_variable) = (std::mem::take(&mut self.postponed), self.tree.variables.len());
            self.inquiries.is_active = true;
            let function = self.inquiry(&asked).and_then(|function| self.check_postponed().map(|()| function));
            (self.inquiries.is_active, self.postponed) = (false, postponed);
            for local in self.locals.iter_mut().skip(first_variable) {
                local.used = true;
            }
            let function = function.unwrap_or_else(|error| {
                self.inquiries.unanswerable.insert(number, error);
                None
            });
            let (func, variables) = function.unzip();
            self.mark_with(after, Moment::Answers(number, func), variables.unwrap_or_default(), out);
        }
    }

    /// Builds the function that computes the values for `asked`, and lists the variables to pass to it. There is no
    /// function for an inquiry about output, or in generic code.
    fn inquiry(&mut self, asked: &Asked) -> Result<Option<(FuncId, Vec<VarId>)>> {
        let (first_variable, first_expr, any) = (self.tree.variables.len(), self.tree.exprs.len(), self.types.any());
        let values = match asked {
            _ if !self.context.type_arguments.is_empty() => return Ok(None),
            Asked::Output => return Ok(None),
            Asked::Value(expr) => self.value_list(std::slice::from_ref(expr))?,
            Asked::Sides(left, right) => {
                let left = self.value(left).and_then(|left| self.defaulted(left))?;
                let right = self.assigned(right, left.ty, &message!(phrase.comparison))?;
                vec![left, right]
            }
        };
        let span = values[0].span;
        let values = values
            .into_iter()
            .map(|value| self.assign(value, any, &message!(phrase.this_value)))
            .collect::<Result<Vec<_>>>()?;
        let results: Vec<_> = values.iter().map(|_| self.variable(None, any, Class::Result)).collect();
        let values = self.add_all(values);
        let (variables, params): (Vec<_>, Vec<_>) =
            self.take_as_parameters(first_expr, first_variable)?.into_iter().unzip();
        let body = vec![self.tree.add_stmt(Stmt::Return(values))];
        let function =
            Function { params, results, body, noinline: true, ..Function::new("main".into(), span, Origin::Inquiry) };
        Ok(Some((self.add_function(function, any), variables)))
    }

    /// Rewrites the expressions from id `first_expr` on to use a new parameter in place of each local variable whose id
    /// is below `first_variable`. Arrays, and variables whose address is taken, are passed by pointer. Returns the
    /// parameter for each variable.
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
            // A function variable may have no value: the compiler drops a closure once all its calls are inlined.
            if matches!(self.types.shape(ty), Shape::Func(_)) {
                return Err(
                    unsupported(span, message!(phrase.function_in_prose)).hint(message!(hint.declare_with_func))
                );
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
