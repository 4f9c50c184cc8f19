//! Calls, and lists of values.

use crate::diagnostic::{Result, Span, invalid};
use crate::go::check::expressions::Operand;
use crate::go::check::{Checker, old_compilers};
use crate::go::syntax::ast::{self, ExprKind as Written};
use crate::go::tree::{Builtin, Callee, Dictionary, Expr, ExprKind, FuncId, Sugar};
use crate::go::types::{Shape, Signature, Type};
use crate::message::{Message, message};
use crate::runtime::LanguageFeature;

impl Checker<'_> {
    pub(crate) fn call(&mut self, call: &ast::Call, span: Span) -> Result<Expr> {
        let (callee, args) = match (self.operand(&call.callee)?, &call.args[..]) {
            (Operand::Builtin(builtin), _) => return self.builtin(builtin, call, span),
            (Operand::Type(ty), [arg]) if !call.spread => {
                let value = self.value(arg)?;
                return self.convert(value, ty, span);
            }
            (Operand::Type(_), _) => return Err(invalid(span, message!(compiler.conversion_arguments))),
            (Operand::GenericFunc(index, given), _) => {
                let (func, args) = self.instance_for_call(index, &given, call, span)?;
                (self.function_value(func, call.callee.span), args)
            }
            (Operand::GenericMethod(receiver, index, given), _) => {
                let (func, args) = self.instance_for_call(index, &given, call, span)?;
                (self.instance_selection(receiver, func, call.callee.span), args)
            }
            (operand, _) => (self.single_value(operand, call.callee.span)?, self.function_arguments(call)?),
        };
        let Shape::Func(signature) = self.types.core(callee.ty) else {
            return Err(self.cannot(message!(action.call), &callee));
        };
        let args = self.with_generic_functions(args, &signature, call)?;
        let args = self.bind_arguments(&signature, args, call, span)?;
        let (callee, receiver) = match callee.kind {
            // A method expression of a generic type, such as `Stack[int].Len`, is a function value even where it is
            // called at once. Other functions and methods are called directly.
            ExprKind::Func(named)
                if !self.tree[named.func].is_method
                    || named.dictionary == Dictionary::None
                        && !old_compilers::calls_method_expressions_indirectly(&self.target) =>
            {
                (Callee::Static(named), None)
            }
            ExprKind::Sugar(Sugar::Selection { receiver, method }) => (method, Some(receiver)),
            _ => (Callee::Value(self.tree.add(callee)), None),
        };
        let args: Vec<_> = receiver.into_iter().chain(self.add_all(args)).collect();
        if let Some(grown) = self.grown_argument(&callee).and_then(|at| args.get(at)) {
            self.name_slice(span, self.tree[*grown].span);
        }
        Ok(Expr::new(ExprKind::Call { callee, args }, self.types.tuple(&signature.results), span))
    }

    /// Checks the arguments of a call of generic function number `index`, and returns the instance that they call for.
    fn instance_for_call(
        &mut self,
        index: usize,
        given: &[Type],
        call: &ast::Call,
        span: Span,
    ) -> Result<(FuncId, Vec<Expr>)> {
        let args = self.function_arguments(call)?;
        let types = self.infer(index, given, &args, call.spread, span)?;
        Ok((self.instantiate_function(index, types, span)?, args))
    }

    /// Checks the arguments of a call. A generic function that is passed without type arguments, as in
    /// `slices.SortFunc(s, cmp.Compare)`, gets a blank placeholder, which [`Self::with_generic_functions`] replaces.
    fn function_arguments(&mut self, call: &ast::Call) -> Result<Vec<Expr>> {
        if !call.args.iter().any(|arg| self.generic_function_named(arg).is_some()) {
            return self.arguments(call);
        }
        let argument = |arg: &ast::Expr| match self.generic_function_named(arg) {
            Some(_) => Ok(Expr::new(ExprKind::Blank, Type::NIL, arg.span)),
            None => self.value(arg),
        };
        call.args.iter().map(argument).collect()
    }

    /// The index of the generic function that `arg` names, if `arg` is only a name such as `Max` or `cmp.Compare`.
    fn generic_function_named(&mut self, arg: &ast::Expr) -> Option<usize> {
        let name = if let Written::Selector(package, _) = &arg.kind { package } else { arg };
        match name.ident().and_then(|_| self.operand(arg).ok()) {
            Some(Operand::GenericFunc(index, _)) => Some(index),
            _ => None,
        }
    }

    /// Replaces each placeholder in `args` by an instance of its generic function. The type arguments are inferred from
    /// the function type that the parameter has in `signature`.
    fn with_generic_functions(
        &mut self,
        mut args: Vec<Expr>,
        signature: &Signature,
        call: &ast::Call,
    ) -> Result<Vec<Expr>> {
        for (at, (arg, written)) in args.iter_mut().zip(&call.args).enumerate().filter(|(_, (arg, _))| arg.is_blank()) {
            let wanted = signature.params.get(at).map(|ty| self.types.core(*ty));
            let (Some(index), Some(Shape::Func(wanted))) = (self.generic_function_named(written), wanted) else {
                return self.value(written).map(|_| Vec::new());
            };
            self.require(LanguageFeature::BetterInference, written.span, message!(phrase.generic_argument))?;
            let examples: Vec<_> =
                wanted.params.iter().map(|ty| Expr::new(ExprKind::Zero, *ty, written.span)).collect();
            let types = self.infer(index, &[], &examples, wanted.variadic, written.span)?;
            let func = self.instantiate_function(index, types, written.span)?;
            *arg = self.function_value(func, written.span);
        }
        Ok(args)
    }

    pub(crate) fn arguments(&mut self, call: &ast::Call) -> Result<Vec<Expr>> {
        if call.spread { call.args.iter().map(|arg| self.value(arg)).collect() } else { self.value_list(&call.args) }
    }

    /// Checks a list of expressions. A single call with several results, as in `f(g())`, gives one value per result.
    pub(crate) fn value_list(&mut self, exprs: &[ast::Expr]) -> Result<Vec<Expr>> {
        let [only] = exprs else { return exprs.iter().map(|expr| self.value(expr)).collect() };
        let value = self.values(only)?;
        if self.types.values(value.ty).len() > 1 {
            let types = value.ty;
            Ok(self.unpack(value, types))
        } else {
            Ok(vec![self.single_value(Operand::Value(value), only.span)?])
        }
    }

    /// Checks the right side of an assignment that has `count` targets.
    pub(crate) fn right_side(&mut self, exprs: &[ast::Expr], count: usize) -> Result<Vec<Expr>> {
        let values = self.value_list(exprs)?;
        self.spread_over(values, count, exprs)
    }

    /// Makes sure that there are `count` values. With two targets, `m[k]`, `x.(T)` and `<-ch` give a second, boolean
    /// value. `exprs` is the syntax of the values, for the error.
    pub(crate) fn spread_over(
        &mut self,
        mut values: Vec<Expr>,
        count: usize,
        exprs: &[ast::Expr],
    ) -> Result<Vec<Expr>> {
        if let ([only], 2) = (&values[..], count)
            && matches!(
                only.kind,
                ExprKind::MapIndex { .. }
                    | ExprKind::Assert { .. }
                    | ExprKind::Builtin { builtin: Builtin::Receive, .. }
            )
        {
            let pair = self.types.tuple(&[only.ty, Type::BOOL]);
            values = self.unpack(values.remove(0), pair);
            values[1].ty = Type::UNTYPED_BOOL;
        }
        if values.len() != count {
            let span = exprs[0].span.to(exprs[exprs.len() - 1].span);
            return Err(invalid(span, message!(compiler.assignment_mismatch, count, values = values.len())));
        }
        Ok(values)
    }

    /// Splits an expression that gives the tuple `types` into one expression per value. The first one evaluates it.
    fn unpack(&mut self, several: Expr, types: Type) -> Vec<Expr> {
        let (span, values) = (several.span, self.tree.add(several));
        let value = |(index, ty)| {
            let sugar = if index == 0 { Sugar::Unpack { values, types } } else { Sugar::Unpacked { index } };
            Expr::new(ExprKind::Sugar(sugar), ty, span)
        };
        self.types.values(types).into_iter().enumerate().map(value).collect()
    }

    /// Converts each argument to its parameter's type. The arguments of a variadic parameter are gathered in one slice.
    fn bind_arguments(
        &mut self,
        signature: &Signature,
        mut args: Vec<Expr>,
        call: &ast::Call,
        span: Span,
    ) -> Result<Vec<Expr>> {
        let name = self.text(call.callee.span);
        if call.spread && !signature.variadic {
            return Err(invalid(span, message!(compiler.not_variadic, name)));
        }
        let context = message!(phrase.argument, name);
        if let Some((slice, fixed)) = signature.params.split_last().filter(|_| signature.variadic && !call.spread)
            && args.len() >= fixed.len()
        {
            let rest = self.variadic_elements(args.split_off(fixed.len()), *slice, &context)?;
            args.push(Expr::new(ExprKind::Sugar(Sugar::Variadic { elements: self.add_all(rest) }), *slice, span));
        }
        if args.len() != signature.params.len() {
            let message = if args.len() < signature.params.len() {
                message!(compiler.too_few_arguments, name)
            } else {
                message!(compiler.too_many_arguments, name)
            };
            return Err(invalid(span, message));
        }
        args.into_iter().zip(&signature.params).map(|(arg, ty)| self.assign(arg, *ty, &context)).collect()
    }

    /// Converts each of `values` to the element type of `slice`. The error for a whole slice suggests adding `...`.
    pub(crate) fn variadic_elements(&mut self, values: Vec<Expr>, slice: Type, context: &Message) -> Result<Vec<Expr>> {
        let element = self.types.element(slice);
        let assign = |value: Expr| {
            let (whole, span) = (self.assignable(value.ty.defaulted(), slice), value.span);
            let spreadable = whole || element == Type::BYTE && self.types.shape(value.ty).is_string();
            self.assign(value, element, context).map_err(|error| {
                if spreadable { error.hint(message!(hint.spread, code = self.text(span))) } else { error }
            })
        };
        values.into_iter().map(assign).collect()
    }
}
