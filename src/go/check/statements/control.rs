//! `if`, loops, `break` and `continue`.

use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::{Checker, old_compilers};
use crate::go::syntax::ast::{self, Ident, Name, StmtKind};
use crate::go::tree::{Expr, ExprId, ExprKind, For, IterationOrder, Label, Moment, Range, Stmt, StmtId};
use crate::go::types::{Shape, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// An enclosing statement that `break` can leave: a loop, a `switch` or a `select`.
pub(crate) struct Breakable {
    label: Label,
    /// The label that the author gave the statement, if any.
    name: Option<Name>,
    pub(crate) is_loop: bool,
    /// Whether the statement is a range over a function, which calls the loop's body.
    pub(crate) calls_body: bool,
    span: Span,
    /// How many of `FunctionContext::visible` are in scope in the statement's header.
    visible_in_header: usize,
}

impl Checker<'_> {
    fn condition(&mut self, expr: &ast::Expr) -> Result<ExprId> {
        let value = self.value(expr)?;
        if self.types.is(value.ty, Shape::is_bool) {
            self.defaulted(value).map(|value| self.tree.add(value))
        } else {
            Err(self.cannot(message!(action.branch), &value))
        }
    }

    /// Checks the init or post statement, if any, of an `if`, `for` or `switch` whose body is at `body`.
    pub(crate) fn header_statement(
        &mut self,
        stmt: Option<&ast::Stmt>,
        body: Span,
        out: &mut Vec<StmtId>,
    ) -> Result<()> {
        stmt.map_or(Ok(()), |stmt| self.simple_statement(stmt, body.start + 1, out))
    }

    pub(crate) fn if_statement(&mut self, branch: &ast::If, out: &mut Vec<StmtId>) -> Result<()> {
        self.header_statement(branch.init.as_ref(), branch.then.span, out)?;
        let condition = self.condition(&branch.condition)?;
        let (then, mut otherwise) = (self.block(&branch.then)?, Vec::new());
        if let Some(stmt) = &branch.otherwise {
            self.statement(stmt, &mut otherwise)?;
        }
        self.emit(Stmt::If { condition, then, otherwise }, out);
        Ok(())
    }

    /// The statement that a `break` or `continue` with the optional label `name` refers to. `continue` needs a loop.
    pub(crate) fn jump_target(&mut self, name: Option<&Ident>, needs_loop: bool, span: Span) -> Result<Label> {
        let wanted = name.map(|name| &name.name);
        let suits = |enclosing: &&Breakable| {
            (enclosing.is_loop || !needs_loop) && (wanted.is_none() || enclosing.name.as_ref() == wanted)
        };
        let label = self.context.breakable.iter().rfind(suits).map(|enclosing| enclosing.label);
        for declared in &mut self.context.labels {
            declared.used |= Some(&declared.name.name) == wanted;
        }
        label.ok_or_else(|| invalid(span, message!(compiler.nothing_to_leave, code = self.text(span))))
    }

    /// Checks a loop, a `switch` or a `select`, which has the author's label `name` if there is one.
    pub(crate) fn breakable(&mut self, stmt: &ast::Stmt, name: Option<Name>, out: &mut Vec<StmtId>) -> Result<()> {
        let label = self.tree.new_label();
        let is_loop = matches!(stmt.kind, StmtKind::For(_) | StmtKind::Range(_));
        if is_loop {
            self.mark(stmt.span, Moment::LoopStarts, out);
        }
        let (span, visible_in_header) = (stmt.span, self.context.visible.len());
        self.context.breakable.push(Breakable { label, name, is_loop, calls_body: false, span, visible_in_header });
        self.mark_header(label, out);
        self.scoped(|checker| match &stmt.kind {
            StmtKind::For(each) => checker.for_loop(each, label).map(|each| checker.emit(Stmt::For(each), out)),
            StmtKind::Range(range) => {
                checker.range_loop(range, label).map(|range| checker.emit(Stmt::Range(range), out))
            }
            StmtKind::Switch(switch) => checker.switch(switch, label, out),
            StmtKind::Select(clauses) => {
                checker.select(clauses, label, stmt.span).map(|select| checker.emit(select, out))
            }
            _ => Ok(()),
        })?;
        self.context.breakable.pop();
        if is_loop {
            self.mark(stmt.span, Moment::LoopEnded, out);
        }
        Ok(())
    }

    /// If the enclosing statement with this label is a loop, emits the mark that says that its header runs next.
    pub(crate) fn mark_header(&mut self, label: Label, out: &mut Vec<StmtId>) {
        let found = self.context.breakable.iter().rfind(|enclosing| enclosing.label == label && enclosing.is_loop);
        if let Some(enclosing) = found.filter(|_| self.is_watched()) {
            let visible = self.context.visible[..enclosing.visible_in_header].to_vec();
            self.mark_with(enclosing.span, Moment::LoopHeader, visible, out);
        }
    }

    fn loop_body(&mut self, body: &ast::Block, label: Label) -> Result<Vec<StmtId>> {
        let mut statements = self.block(body)?;
        self.mark_header(label, &mut statements);
        Ok(statements)
    }

    fn for_loop(&mut self, each: &ast::For, label: Label) -> Result<Box<For>> {
        let (mut init, mut post) = (Vec::new(), Vec::new());
        self.header_statement(each.init.as_ref(), each.body.span, &mut init)?;
        self.context.breakable.last_mut().expect("it is this loop").visible_in_header = self.context.visible.len();
        let condition = each.condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
        self.header_statement(each.post.as_ref(), each.body.span, &mut post)?;
        Ok(Box::new(For { label, init, condition, post, body: self.loop_body(&each.body, label)? }))
    }

    fn range_loop(&mut self, range: &ast::Range, label: Label) -> Result<Box<Range>> {
        let over = self.value(&range.over)?;
        let mut targets = [0, 1].map(|_| Expr::new(ExprKind::Blank, Type::NIL, range.over.span));
        if !range.define {
            for (target, written) in targets.iter_mut().zip(&range.targets) {
                *target = self.target(written).map_err(|error| self.suggest_define(error, &range.targets, &[]))?;
            }
        }
        // In `for i = range 10`, the untyped constant takes the type of `i`.
        let counter = Some(targets[0].ty).filter(|ty| over.ty.is_untyped() && self.types.shape(*ty).is_integer());
        let counter = counter.filter(|_| self.types.shape(over.ty).is_integer());
        let over = self.assign_or_default(over, counter, &message!(phrase.range))?;
        let yielded = self.iteration_types(&over)?;
        self.context.breakable.last_mut().expect("it is this loop").calls_body =
            matches!(self.types.core(over.ty), Shape::Func(_));
        if let Some(extra) = range.targets.get(yielded.len()) {
            return Err(invalid(extra.span, message!(compiler.range_values, value = self.describe(&over))));
        }
        let mut declared = Vec::new();
        for ((written, target), ty) in range.targets.iter().zip(&mut targets).zip(yielded) {
            if range.define {
                let name = written.ident().ok_or_else(|| invalid(written.span, message!(compiler.only_names)))?;
                if !name.is_blank() {
                    declared.push(self.declare_local(&name, ty, range.body.span.start + 1)?);
                    *target = self.read(declared[declared.len() - 1], name.span);
                }
            } else if !target.is_blank() && target.ty != ty {
                self.assign(Expr::new(ExprKind::Zero, ty, written.span), target.ty, &message!(phrase.range))?;
                return Err(unsupported(written.span, message!(phrase.range_variable)));
            }
        }
        if range.define && declared.is_empty() {
            return Err(invalid(range.targets[0].span, message!(compiler.no_new_variables)));
        }
        let points_to_no_elements =
            matches!(self.types.core(over.ty), Shape::Pointer(_)) && self.known_length(&over) == Some(0);
        if points_to_no_elements && !targets[1].is_blank() && old_compilers::range_addresses_first_element(&self.target)
        {
            return Err(unsupported(over.span, message!(phrase.range_empty_array)));
        }
        // With at most a key, a range over an array does not evaluate the array, unless its expression has a call.
        let is_string = self.types.shape(over.ty).is_string();
        let constant_length =
            self.known_length(&over).filter(|_| !is_string && range.targets.len() < 2 && !self.has_call(&over));
        let (over, targets) = (self.tree.add(over), self.add_all(targets.into_iter().take(range.targets.len())));
        let (key, value) = (targets.first().copied(), targets.get(1).copied());
        Ok(Box::new(Range {
            label,
            over,
            key,
            value,
            defines: declared,
            iteration_order: IterationOrder::MayMatter,
            constant_length,
            body: self.loop_body(&range.body, label)?,
        }))
    }

    /// The types of the values that each iteration of `range over` gives: at most a key and a value.
    fn iteration_types(&self, over: &Expr) -> Result<Vec<Type>> {
        Ok(match self.types.core(over.ty) {
            Shape::Slice(element) | Shape::Array(_, element) => vec![Type::INT, element],
            Shape::Pointer(array) if self.types.shape(array).is_array() => vec![Type::INT, self.types.element(array)],
            Shape::String => vec![Type::INT, Type::RUNE],
            Shape::Map(key, value) => vec![key, value],
            Shape::Int(_) => {
                self.require(LanguageFeature::RangeOverInt, over.span, message!(phrase.range_integer))?;
                vec![over.ty]
            }
            Shape::Chan("chan" | "<-chan", element) => vec![element],
            Shape::Func(iterator) => {
                self.require(LanguageFeature::RangeOverFunc, over.span, message!(phrase.range_function))?;
                match (&iterator.params[..], iterator.params.first().map(|body| self.types.core(*body))) {
                    ([_], Some(Shape::Func(body))) if body.variadic => {
                        return Err(unsupported(over.span, message!(phrase.variadic_yield)));
                    }
                    ([_], Some(Shape::Func(body)))
                        if iterator.results.is_empty() && body.params.len() <= 2 && body.results == [Type::BOOL] =>
                    {
                        body.params.clone()
                    }
                    _ => return Err(self.cannot(message!(action.range), over)),
                }
            }
            _ => return Err(self.cannot(message!(action.range), over)),
        })
    }
}
