//! Turns one call into a copy of the callee's body (`unifiedInlineCall` in `noder/reader.go`).
//!
//! The copy has variables of its own. The arguments are assigned to the parameters, and each `return` becomes an
//! assignment to the results and a `break` out of the body.
//!
//! ```go
//! func add(list []int, v int) []int { return append(list, v) }
//!
//! x := add(s, 1)
//! // becomes
//! list, v := s, 1; { r := append(list, v); break }; x := r
//! ```

use rustc_hash::FxHashSet;

use super::{CopiedExpr, Inliner};
use crate::diagnostic::Span;
use crate::go::middle_end::shared_names::SharedName;
use crate::go::tree::{
    Callee, Class, Copied, Dictionary, ExprId, ExprKind, FuncId, FuncRef, InlinedCall, Label, Node, Renaming, Shaped,
    Stmt, StmtId, VarId,
};
use crate::runtime::EscapeFeature;

impl Inliner<'_> {
    /// Overwrites `call` in `caller` with the body of `callee`, and returns the statement that holds the copied body.
    /// If the callee is in the library, `library_call_site` is the author's call that led here.
    pub(super) fn expand(
        &mut self,
        caller: FuncId,
        call: ExprId,
        callee: FuncId,
        library_call_site: Option<Span>,
    ) -> StmtId {
        let ExprKind::Call { callee: named, args } = self.tree[call].kind.clone() else {
            unreachable!("only a call is inlined")
        };
        let mut renaming = Renaming::default();
        let Copied { params, results, body } = renaming.copy_code(self.tree, &self.originals, callee);
        for var in params.iter().chain(&results) {
            self.tree[*var].class = Class::Local;
        }
        self.record_copied_exprs(&renaming, call, library_call_site);
        self.record_copied_func_literals(&renaming);
        if matches!(named, Callee::Static(FuncRef { dictionary: Dictionary::Derived, .. })) {
            let only_result = if let [result] = results[..] { Some((result, call)) } else { None };
            let passed = params.iter().copied().zip(args.iter().copied()).chain(only_result);
            self.adjust_shapes(&renaming, call, passed);
        }
        // A function literal is named `f.func1` in a declared function, but `f.func1.1` in another function literal. So
        // a copy has the name of its original only if the caller and the callee are of the same kind.
        if self.build.has(EscapeFeature::SharedFuncLiteralNames)
            && self.tree[caller].is_func_literal() == self.tree[callee].is_func_literal()
        {
            self.record_shared_names(&renaming, &body);
        }

        let mut setup = Vec::new();
        if let Callee::Value(function) = named {
            self.effects_of_callee(function, &mut setup);
        }
        let first_new = setup.len();
        setup.push(self.tree.assign_all(&params, args, true));
        let returns = self.returns_in(&body);
        let return_defines_results = self.can_delay_results(&returns, &results);
        if !return_defines_results {
            for result in &results {
                setup.push(self.tree.add_stmt(Stmt::Declare(*result)));
            }
        }
        let label = self.tree.new_label();
        for id in returns {
            self.replace_return(id, &results, return_defines_results, label);
        }
        let inlined = Some(InlinedCall { callee, span: self.tree[call].span });
        let body = self.tree.add_stmt(Stmt::Breakable { label, inlined, body });

        // The arguments and the callee's expression were in the caller before, so their usages are already known.
        let mut note_usages = |node| self.found.usages.note(self.tree, self.types, node);
        for stmt in &setup[first_new..] {
            note_usages((*stmt).into());
        }
        self.tree.walk(body, &mut note_usages);
        for func_literal in &renaming.func_literals {
            self.tree.walk_body(*func_literal, &mut note_usages);
        }
        self.overwrite(call, ExprKind::Inlined { setup, body, results });
        body
    }

    /// Records where each expression that was copied for `call` comes from.
    fn record_copied_exprs(&mut self, renaming: &Renaming, call: ExprId, library_call_site: Option<Span>) {
        self.found.copies.extend(renaming.exprs.iter().map(|&(from, copy)| (copy, CopiedExpr { from, call })));
        for (from, copy) in &renaming.exprs {
            if matches!(self.tree[*copy].kind, ExprKind::Append { .. } | ExprKind::Make { .. })
                && let Some(span) = self.found.library_call_sites.get(from).copied().or(library_call_site)
            {
                self.found.library_call_sites.insert(*copy, span);
            }
        }
    }

    /// Lists the copied function literals, and gives each that is inside another its parent. The outermost ones get
    /// theirs when the calls of the inlined body are collected.
    fn record_copied_func_literals(&mut self, renaming: &Renaming) {
        self.copied_func_literals.extend(&renaming.func_literals);
        for outer in &renaming.func_literals {
            let mut inner = Vec::new();
            self.tree.walk_body(*outer, &mut |node| inner.extend(self.tree.func_literal_at(node)));
            for func_literal in inner {
                self.state(func_literal).parent = Some(*outer);
            }
        }
    }

    /// Records that each function literal in the copied `body` has the symbol name of its original.
    fn record_shared_names(&mut self, renaming: &Renaming, body: &[StmtId]) {
        let (tree, shared_names) = (&*self.tree, &mut self.found.shared_names);
        let mut outermost = FxHashSet::default();
        for stmt in body {
            tree.walk(*stmt, &mut |node| outermost.extend(tree.func_literal_at(node)));
        }
        for (from, to) in &renaming.exprs {
            if let (Some(source), Some(copy)) =
                (tree.func_literal_at((*from).into()), tree.func_literal_at((*to).into()))
            {
                let original = shared_names.get(&source).map_or(source, |shared| shared.original);
                shared_names.insert(copy, SharedName { original, is_nested: !outermost.contains(&copy) });
            }
        }
    }

    /// Gives the copied body the shapes of the instance that the compiler inlines at `call`. Generic code that passes a
    /// `[]E` for the callee's type parameter `S` calls another instance than code that passes a `[]int`, even if `E` is
    /// `int`. That matters later, because the compiler reuses a temporary only for a value of the same shape.
    ///
    /// `passed` pairs each of the callee's parameters with its argument, and a single result with the call.
    fn adjust_shapes(&mut self, renaming: &Renaming, call: ExprId, passed: impl Iterator<Item = (VarId, ExprId)>) {
        let shape_if_different = |(param, arg): (VarId, ExprId)| {
            self.tree[param].shaped.filter(|own| self.tree[arg].shaped.is_some_and(|given| given != *own))
        };
        let composed = self.tree.composed_arguments.get(&self.found.original(call)).into_iter().flatten();
        let changed: FxHashSet<_> = passed.filter_map(shape_if_different).chain(composed.copied()).collect();
        let adjust = |shaped: &mut Option<Shaped>| {
            *shaped = shaped.map(|own| if changed.contains(&own) { own.with_composed_argument() } else { own })
        };
        for (_, copy) in &renaming.exprs {
            adjust(&mut self.tree[*copy].shaped);
        }
        for copy in renaming.variables.values() {
            adjust(&mut self.tree[*copy].shaped);
        }
    }

    fn returns_in(&self, body: &[StmtId]) -> Vec<StmtId> {
        let mut returns = Vec::new();
        for stmt in body {
            self.tree.walk(*stmt, &mut |node| match node {
                Node::Stmt(id) if matches!(self.tree[id], Stmt::Return(_)) => returns.push(id),
                _ => {}
            });
        }
        returns
    }

    /// Whether the result variables can be declared at the `return`, and not before the body (`canDelayResults` in
    /// `inline/inl.go`). That takes a single `return` with values, and results without names. Such a result is never
    /// reassigned, so the compiler can follow it to its value.
    fn can_delay_results(&self, returns: &[StmtId], results: &[VarId]) -> bool {
        let [only] = returns else { return false };
        matches!(&self.tree[*only], Stmt::Return(values) if !values.is_empty())
            && results.iter().all(|var| self.tree[*var].is_blank())
    }

    /// Rewrites the statement `return values` to `results = values; break label`, with `:=` if it `defines` the
    /// results.
    fn replace_return(&mut self, id: StmtId, results: &[VarId], defines: bool, label: Label) {
        let Stmt::Return(values) = std::mem::replace(&mut self.tree[id], Stmt::Break(label)) else {
            unreachable!("only return statements are passed in")
        };
        if !values.is_empty() {
            let steps = vec![self.tree.assign_all(results, values, defines), self.tree.add_stmt(Stmt::Break(label))];
            self.tree[id] = Stmt::Block(steps);
        }
    }

    /// Adds to `effects` the statements that evaluating the callee's expression `function` would run. When the outer
    /// call in `maker()(x)` is inlined, the function value is no longer needed, but the body of `maker` must still run.
    fn effects_of_callee(&self, function: ExprId, effects: &mut Vec<StmtId>) {
        match &self.tree[function].kind {
            ExprKind::Var(_) | ExprKind::Func(_) | ExprKind::Closure(_) => {}
            ExprKind::Convert { operand, .. } => self.effects_of_callee(*operand, effects),
            ExprKind::Sequence { first, value } => {
                effects.extend(first);
                self.effects_of_callee(*value, effects);
            }
            ExprKind::Inlined { setup, body, .. } => effects.extend(setup.iter().chain([body])),
            _ => unreachable!("nothing else has a known function as its value"),
        }
    }
}
