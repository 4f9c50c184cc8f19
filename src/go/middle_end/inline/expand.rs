//! Turns one call into a copy of the callee's body (`unifiedInlineCall` in `noder/reader.go`).
//!
//! ```go
//! x := add(s, 1)
//! // becomes
//! { list, v := s, 1; { r := append(list, v); break } }; x := r
//! ```

use rustc_hash::FxHashSet;

use super::Inliner;
use crate::diagnostic::Span;
use crate::go::middle_end::namesakes::Namesake;
use crate::go::tree::{
    Callee, Class, Copied, Dictionary, ExprId, ExprKind, FuncId, FuncRef, InlinedCall, Label, Node, Renaming, Shaped,
    Stmt, StmtId, VarId,
};
use crate::runtime::EscapeFeature;

impl Inliner<'_> {
    /// Gives the copied body.
    pub(super) fn expand(
        &mut self,
        caller: FuncId,
        call: ExprId,
        callee: FuncId,
        library_call_sites: Option<Span>,
    ) -> StmtId {
        let ExprKind::Call { callee: named, args } = self.tree[call].kind.clone() else {
            unreachable!("only a call is inlined")
        };
        let mut renaming = Renaming::default();
        let Copied { params, results, body } = renaming.copy_code(self.tree, &self.originals, callee);
        params.iter().chain(&results).for_each(|var| self.tree[*var].class = Class::Local);
        self.found.copies.extend(renaming.exprs.iter().map(|(original, copy)| (*copy, (*original, call))));
        for (original, copy) in renaming
            .exprs
            .iter()
            .filter(|(_, copy)| matches!(self.tree[*copy].kind, ExprKind::Append { .. } | ExprKind::Make { .. }))
        {
            let span = self.found.library_call_sites.get(original).copied().or(library_call_sites);
            self.found.library_call_sites.extend(span.map(|span| (*copy, span)));
        }
        if matches!(named, Callee::Static(FuncRef { dictionary: Dictionary::Derived, .. })) {
            let result = results.iter().zip([&call]).filter(|_| results.len() == 1);
            self.reshape(&renaming, call, params.iter().zip(&args).chain(result));
        }
        self.copied_literals.extend(&renaming.func_literals);
        for outer in &renaming.func_literals {
            let mut inner = Vec::new();
            self.tree.walk_body(*outer, &mut |node| inner.extend(self.tree.func_literal_at(node)));
            inner.into_iter().for_each(|literal| self.state(literal).made_in = Some(*outer));
        }
        // A literal's name tells whether it stands in another literal.
        if self.build.has(EscapeFeature::SharedLiteralNames)
            && self.tree[caller].is_func_literal() == self.tree[callee].is_func_literal()
        {
            self.note_namesakes(&renaming, &body);
        }

        let mut setup = Vec::new();
        if let Callee::Value(function) = named {
            self.effects_of_callee(function, &mut setup);
        }
        let first_new = setup.len();
        setup.push(self.tree.assign_all(&params, args, true));
        let mut returns = Vec::new();
        for stmt in &body {
            self.tree.walk(*stmt, &mut |node| match node {
                Node::Stmt(id) if matches!(self.tree[id], Stmt::Return(_)) => returns.push(id),
                _ => {}
            });
        }
        // With one `return` and no names, the results are defined there, and so have a value that can be followed.
        let delayed = matches!(returns[..], [only] if matches!(&self.tree[only], Stmt::Return(values) if !values.is_empty()))
            && results.iter().all(|var| self.tree[*var].is_blank());
        if !delayed {
            setup.extend(results.iter().map(|result| self.tree.add_stmt(Stmt::Declare(*result))));
        }
        let label = self.tree.new_label();
        returns.into_iter().for_each(|id| self.replace_return(id, &results, delayed, label));
        let body = self.tree.add_stmt(Stmt::Breakable {
            label,
            inlined: Some(InlinedCall { callee, span: self.tree[call].span }),
            body,
        });

        setup[first_new..].iter().for_each(|stmt| self.found.usages.note(self.tree, self.types, (*stmt).into()));
        let mut note = |node| self.found.usages.note(self.tree, self.types, node);
        self.tree.walk(body, &mut note);
        renaming.func_literals.iter().for_each(|literal| self.tree.walk_body(*literal, &mut note));
        self.overwrite(call, ExprKind::Inlined { setup, body, results });
        body
    }

    fn note_namesakes(&mut self, renaming: &Renaming, body: &[StmtId]) {
        let (tree, namesakes) = (&*self.tree, &mut self.found.namesakes);
        let mut outermost = FxHashSet::default();
        body.iter().for_each(|stmt| tree.walk(*stmt, &mut |node| outermost.extend(tree.func_literal_at(node))));
        for (from, to) in &renaming.exprs {
            if let (Some(source), Some(copy)) =
                (tree.func_literal_at((*from).into()), tree.func_literal_at((*to).into()))
            {
                let original = namesakes.get(&source).map_or(source, |namesake| namesake.original);
                namesakes.insert(copy, Namesake { original, is_nested: !outermost.contains(&copy) });
            }
        }
    }

    /// Generic code that passes or takes a `[]E` asks for another instance than with an `S`, and the compiler
    /// keeps the temporaries of the two apart.
    fn reshape<'a>(
        &mut self,
        renaming: &Renaming,
        call: ExprId,
        passed: impl Iterator<Item = (&'a VarId, &'a ExprId)>,
    ) {
        let other_shape = |(param, arg): (&VarId, &ExprId)| {
            self.tree[*param].shaped.filter(|own| self.tree[*arg].shaped.is_some_and(|given| given != *own))
        };
        let composed = self.tree.composed_arguments.get(&self.found.original(call)).into_iter().flatten();
        let other: FxHashSet<_> = passed.filter_map(other_shape).chain(composed.copied()).collect();
        let reshape = |shaped: &mut Option<Shaped>| {
            *shaped = shaped.map(|own| if other.contains(&own) { own.with_composed_argument() } else { own })
        };
        renaming.exprs.iter().for_each(|(_, copy)| reshape(&mut self.tree[*copy].shaped));
        renaming.variables.values().for_each(|copy| reshape(&mut self.tree[*copy].shaped));
    }

    pub(super) fn overwrite(&mut self, id: ExprId, kind: ExprKind) {
        self.originals.entry(id).or_insert_with(|| self.tree[id].clone());
        self.tree[id].kind = kind;
    }

    fn replace_return(&mut self, id: StmtId, results: &[VarId], defines: bool, label: Label) {
        let Stmt::Return(values) = std::mem::replace(&mut self.tree[id], Stmt::Break(label)) else {
            unreachable!("it was one")
        };
        if !values.is_empty() {
            let steps = vec![self.tree.assign_all(results, values, defines), self.tree.add_stmt(Stmt::Break(label))];
            self.tree[id] = Stmt::Block(steps);
        }
    }

    /// What it takes to work out the function, whose value is then not needed.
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
