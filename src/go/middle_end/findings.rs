//! The model's decisions as text, in the terms of `go build -gcflags=-m=2`, so that the two can be compared.

use std::fmt;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inline::Cost;
use super::{Backing, Backings, PassInput};
use crate::diagnostic::Span;
use crate::go::library::Leak;
use crate::go::tree::{Callee, Conversion, ExprId, ExprKind, FuncId, Node, Origin, Stmt, StmtId, Sugar, Tree, VarId};
use crate::runtime::{BackingFeature, EscapeFeature, ToolchainFeature};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Finding {
    /// For inlined code, that of the outermost call.
    pub(crate) span: Span,
    pub(crate) remark: Remark,
    /// Otherwise the compiler may or may not say it.
    pub(crate) sure: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Remark {
    /// A function's name, and the least and the most that it costs.
    Cost(String, u32, u32),
    Text(String),
    /// The first, and not the second. The compiler may say neither, or say it of another line.
    NotContradicted(String, String),
    /// The compiler reports on code here that is not the author's.
    Unpredictable,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cost(name, least, most) if least == most => write!(f, "{name} costs {least}"),
            Self::Cost(name, least, most) => write!(f, "{name} costs {least} to {most}"),
            Self::Text(text) | Self::NotContradicted(text, _) => f.write_str(text),
            Self::Unpredictable => f.write_str("…"),
        }
    }
}

/// One list for each outlook. What only one has is not sure, and with two only some arrays' places are.
pub(super) fn merge(each: Vec<Lists>) -> Vec<Finding> {
    let mut merged: Vec<_> =
        each.iter().flat_map(|lists| &lists.inlining).cloned().collect::<IndexSet<_>>().into_iter().collect();
    merged.iter_mut().for_each(|finding| finding.sure &= each.iter().all(|lists| lists.inlining.contains(finding)));
    match &each[..] {
        [Lists { escapes: Some(escapes), .. }] => merged.extend(escapes.iter().cloned()),
        _ => {
            merged.extend(each[0].places.iter().cloned());
            merged.push(Finding { span: Span::default(), remark: Remark::Text(NO_ESCAPES.to_owned()), sure: false });
        }
    }
    merged.sort_by_key(|finding| finding.span.start);
    merged
}

/// Stands in for the other findings on escapes, where the model has only bounds for them.
pub(crate) const NO_ESCAPES: &str = "what escapes is not listed";

pub(super) struct Lists {
    inlining: IndexSet<Finding>,
    escapes: Option<IndexSet<Finding>>,
    /// The escapes of the arrays that have one place within the bounds.
    places: IndexSet<Finding>,
}

pub(super) fn list(tree: &Tree, input: PassInput<'_>, backings: Option<&FxHashMap<ExprId, Backings>>) -> Lists {
    let escapes = input.build.has(ToolchainFeature::UnifiedCompiler).then(IndexSet::new);
    let compiled = input.analysis.functions.iter().copied().collect();
    let mut lister = Lister {
        tree,
        input,
        backings,
        compiled,
        listed: FxHashSet::default(),
        is_built: true,
        in_copy: false,
        literal: None,
        in_initializer: false,
        lists: Lists { inlining: IndexSet::new(), escapes, places: IndexSet::new() },
    };
    if !input.build.has(ToolchainFeature::UnifiedCompiler) && tree.functions.iter().any(|function| function.shaped) {
        let end = tree.exprs.iter().map(|expr| reported_at(expr.span).end).max().unwrap_or(0);
        lister.inlining(Span::new(0, end), Remark::Unpredictable, false);
    }
    let built = surely_built(tree);
    for func in
        tree.roots().into_iter().filter(|func| matches!(tree[*func].origin, Origin::Declared | Origin::Initializer))
    {
        lister.is_built = built.contains(&func);
        lister.in_initializer = matches!(tree[func].origin, Origin::Initializer);
        lister.function(func, false);
    }
    lister.in_initializer = false;
    for literal in &input.analysis.separate {
        if !lister.listed.contains(literal) {
            // A copy may be in a wrapper, on which the compiler is silent.
            let is_copy = literal.0 as usize >= input.analysis.written;
            lister.is_built = !is_copy;
            lister.function(*literal, is_copy);
        }
    }
    if !input.build.has(ToolchainFeature::UnifiedCompiler) {
        lister.method_values();
    }
    lister.lists
}

/// The compiler builds no instance of generic code that only dead code, or code without instances, asks for.
fn surely_built(tree: &Tree) -> FxHashSet<FuncId> {
    let mut waiting = tree.roots();
    waiting.retain(|func| !tree[*func].shaped && !matches!(tree[*func].origin, Origin::Wrapper));
    let mut built: FxHashSet<_> = waiting.iter().copied().collect();
    while let Some(func) = waiting.pop() {
        tree.walk_nested(func, &mut |node| {
            let named = match (node, tree.kind_at(node)) {
                (_, Some(ExprKind::Func(named) | ExprKind::Call { callee: Callee::Static(named), .. })) => named.func,
                (Node::Stmt(id), _) => {
                    if let Stmt::Breakable { inlined: Some(call), .. } = tree[id] {
                        call.callee
                    } else {
                        return;
                    }
                }
                _ => return,
            };
            waiting.extend(built.insert(named).then_some(named));
        });
    }
    built
}

/// A finding about code that the author did not write is put at the start of the program.
fn reported_at(span: Option<Span>) -> Span {
    span.unwrap_or_default()
}

struct Lister<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    backings: Option<&'a FxHashMap<ExprId, Backings>>,
    compiled: FxHashSet<FuncId>,
    listed: FxHashSet<FuncId>,
    is_built: bool,
    /// Whether this is inside a literal that came with an inlined call.
    in_copy: bool,
    /// The innermost function literal around this point.
    literal: Option<Span>,
    /// What the linker lays out never reaches escape analysis.
    in_initializer: bool,
    lists: Lists,
}

impl Lister<'_> {
    fn inlining(&mut self, span: impl Into<Option<Span>>, remark: Remark, sure: bool) {
        let span = reported_at(span.into());
        self.lists.inlining.insert(Finding { span, remark, sure: sure && self.is_built });
    }

    fn escape(&mut self, span: Option<Span>, text: String, sure: bool) {
        let span = reported_at(span);
        let finding = Finding { span, remark: Remark::Text(text), sure: sure && self.is_built && !self.in_initializer };
        self.lists.escapes.iter_mut().for_each(|escapes| _ = escapes.insert(finding.clone()));
    }

    /// Older compilers report on the function that stands for `x.Method`, there or at the method, even in dead code.
    fn method_values(&mut self) {
        for expr in &self.tree.exprs {
            let method = match &expr.kind {
                ExprKind::MethodValue { method, .. } => *method,
                ExprKind::Sugar(Sugar::Selection { method: Callee::Static(named), .. }) => Some(named.func),
                _ => continue,
            };
            let declared = method.map(|method| self.tree[method].span);
            declared.into_iter().chain([expr.span]).for_each(|span| self.inlining(span, Remark::Unpredictable, false));
        }
    }

    /// A literal that came with an inlined call keeps its own lines.
    fn function(&mut self, func: FuncId, is_copy: bool) {
        let function = &self.tree[func];
        self.listed.insert(func);
        if function.span.is_none() && function.is_func_literal() {
            return;
        }

        // The compiler also reports on the wrappers of generic code, and on a literal before it drops it.
        if function.shaped && !function.is_func_literal()
            || !self.compiled.contains(&func)
            || matches!(function.origin, Origin::Curried)
            || self.in_initializer
                && function.is_func_literal()
                && !self.input.build.has(EscapeFeature::SeparateLiterals)
        {
            self.inlining(function.span, Remark::Unpredictable, false);
        }
        let is_written = matches!(function.origin, Origin::Declared | Origin::FuncLiteral | Origin::LoopBody)
            && &*function.name != "_";
        let cost = self.input.analysis.inlining.costs.get(&func).copied();
        if let Some(Cost { least, most }) = cost.filter(|_| is_written && !is_copy) {
            // Go 1.11 tells a cost even for a literal that it never inlines, so that one counts among those on its line.
            let least = if least == Cost::PROHIBITIVE.least { 0 } else { least };
            let is_told = self.input.build.has(ToolchainFeature::UnifiedCompiler) && most < Cost::PROHIBITIVE.most;
            self.inlining(
                Span::new(reported_at(function.span).start, reported_at(function.span).start),
                Remark::Cost(if function.is_func_literal() { "func" } else { &function.name }.to_owned(), least, most),
                is_told,
            );
        }
        if self.compiled.contains(&func) {
            function.params.iter().chain(&function.results).for_each(|var| self.variable(*var, None));
            (0..function.params.len())
                .filter(|_| is_written && (!function.shaped || function.is_func_literal()))
                .for_each(|param| self.leaks(func, param));
        }
        let call = matches!(function.origin, Origin::Curried).then_some(reported_at(function.span));
        let outer = (self.in_copy, self.literal);
        (self.in_copy, self.literal) = (is_copy, function.is_func_literal().then_some(reported_at(function.span)));
        function.body.iter().for_each(|stmt| self.node((*stmt).into(), call));
        (self.in_copy, self.literal) = outer;
    }

    fn leaks(&mut self, func: FuncId, param: usize) {
        let (tree, PassInput { types, build, analysis }) = (self.tree, self.input);
        let var = tree[func].params[param];
        let Some(name) = tree[var].name.as_ref().filter(|_| !analysis.escapes.variable(var).escapes) else { return };
        for (leak, derefs) in
            analysis.escapes.leaks(tree, types, build, func, param, false).expect("every function is analysed")
        {
            let text = match leak {
                Leak::Heap if derefs == 0 => format!("leaking param: {name}"),
                Leak::Heap => format!("leaking param content: {name}"),
                Leak::Result(_) => format!("leaking param: {name} to result level={derefs}"),
                Leak::Mutator | Leak::Callee | Leak::Held => continue,
            };
            // The compiler is silent on generic code, and on a literal that inlining has copied into such code.
            self.escape(tree[var].span, text, !tree[func].shaped && (func.0 as usize) < analysis.written);
        }
    }

    fn variable(&mut self, var: VarId, call: Option<Span>) {
        if let Some(name) = self.tree[var]
            .name
            .as_ref()
            .filter(|name| !matches!(&***name, "_" | "#") && self.input.analysis.escapes.variable(var).escapes)
        {
            self.escape(call.or(self.tree[var].span), format!("moved to heap: {name}"), true);
        }
    }

    /// `call` is the outermost inlined call around it.
    fn node(&mut self, node: Node, call: Option<Span>) {
        let tree = self.tree;
        match node {
            // The compiler has a type switch's variable at each clause.
            Node::Stmt(id) if matches!(tree[id], Stmt::TypeSwitch(_)) => {
                let mut end = 0;
                tree.walk(id, &mut |node| {
                    if let Node::Expr(part) = node {
                        end = end.max(reported_at(tree[part].span).end)
                    }
                });
                tree[id].defines().for_each(|var| {
                    self.variable(var, call.or(Some(Span::new(reported_at(tree[var].span).start, end))))
                });
            }
            Node::Stmt(id) => tree[id].defines().for_each(|var| self.variable(var, call)),
            Node::Expr(id) => {
                if let ExprKind::Inlined { setup, body, .. } = &tree[id].kind {
                    // The arguments are the caller's code, but the parameters are the callee's.
                    let inside = Some(reported_at(call.or(tree[id].span)));
                    for stmt in setup {
                        let binds = matches!(tree[*stmt], Stmt::Declare(_) | Stmt::Assign { parallel: true, .. });
                        tree[*stmt].defines().for_each(|var| self.variable(var, if binds { inside } else { call }));
                        self.node_parts(*stmt, call, inside);
                    }
                    return self.inlined_body(*body, inside);
                }
                self.expr(id, call);
            }
        }
        match node {
            Node::Stmt(id) => self.node_parts(id, call, call),
            Node::Expr(_) => tree.children(node).into_iter().for_each(|child| self.node(child, call)),
        }
    }

    /// The call that gave an inlined function is left among the statements that set that one up.
    fn node_parts(&mut self, id: StmtId, call: Option<Span>, inside: Option<Span>) {
        if matches!(self.tree[id], Stmt::Breakable { inlined: Some(_), .. }) {
            return self.inlined_body(id, inside);
        }
        self.tree.children(id).into_iter().for_each(|child| self.node(child, call));
    }

    fn inlined_body(&mut self, body: StmtId, call: Option<Span>) {
        let Stmt::Breakable { inlined: Some(inlined), .. } = self.tree[body] else {
            unreachable!("inlining makes one")
        };
        self.inlines(inlined.callee, reported_at(call.or(inlined.span)));
        // The call in such a literal is reported where the generic function is named.
        let callee = &self.tree[inlined.callee];
        let call = if matches!(callee.origin, Origin::Curried) { Some(reported_at(callee.span)) } else { call };
        self.tree.children(body).into_iter().for_each(|child| self.node(child, call));
    }

    fn inlines(&mut self, callee: FuncId, span: Span) {
        let callee = &self.tree[callee];
        // A literal that is inlined where it stands leaves the tree, but the compiler may still report on it.
        let stands_here = reported_at(callee.span).start >= span.start && reported_at(callee.span).end <= span.end;
        if stands_here && self.input.build.keeps_with_parent(callee) {
            self.inlining(callee.span, Remark::Unpredictable, false);
        }
        if matches!(callee.origin, Origin::LoopBody) {
            // A method's wrapper has a copy of the literal around the loop, in which nothing is inlined.
            self.inlining(self.literal.or(callee.span), Remark::Unpredictable, false);
        }
        let name = if matches!(callee.origin, Origin::LoopBody) {
            "func"
        } else {
            callee.name.rsplit('.').next().expect("a split has a part")
        };
        self.inlining(
            span,
            Remark::Text(format!("inlining call to {name}")),
            callee.routine().is_none() && !(callee.is_func_literal() && callee.span.is_none()),
        );
        // The compiler also reports on the inlined library code. The printing functions only pass their operands on.
        if callee.routine().is_some_and(|routine| !matches!(routine.path, "fmt.Print" | "fmt.Printf" | "fmt.Println")) {
            self.inlining(span, Remark::Unpredictable, false);
        }
    }

    fn expr(&mut self, id: ExprId, call: Option<Span>) {
        let (expr, PassInput { types, build, analysis }) = (&self.tree[id], self.input);
        let span = reported_at(call.or(expr.span));
        let what = match &expr.kind {
            ExprKind::Closure(literal) => return self.function(*literal, call.is_some() || self.in_copy),
            ExprKind::Call { callee, .. } if analysis.inlining.inlined_opaque_calls.contains(&id) => {
                return if let Callee::Static(named) = callee {
                    self.inlines(named.func, span)
                } else {
                    self.inlining(span, Remark::Unpredictable, false)
                };
            }
            // The compiler may know what the library has put into one of its interfaces.
            ExprKind::Call { callee: Callee::Interface(method), args }
                if &**method == "Unwrap"
                    || types.named(self.tree[args[0]].ty).is_some_and(|named| named.package != "main") =>
            {
                return self.inlining(span, Remark::Unpredictable, false);
            }
            ExprKind::Append { .. } if build.has(BackingFeature::LocalBuffers) => "append",
            ExprKind::Make { .. } => "make",
            ExprKind::Composite { .. } => "literal",
            ExprKind::Convert { how: Conversion::ToSlice, .. } if !types.has_name(expr.ty) => "conversion",
            _ => return,
        };
        if let Some(fate) = analysis.escapes.allocations.get(&id).filter(|_| expr.span.is_some()) {
            let told = |escapes| format!("{what} {}", if escapes { "escapes to heap" } else { "does not escape" });
            let agrees = |backing: &Backing| match backing {
                Backing::Heap | Backing::RoundedHeap => fate.escapes,
                Backing::Stack | Backing::Buffer => !fate.escapes,
                Backing::StackIfSmall | Backing::BufferUnlessEmpty | Backing::Static | Backing::Borrowed => false,
            };
            let is_placed = self.backings.and_then(|all| all.get(&id)).is_some_and(|own| own.iter().all(agrees));
            if is_placed && self.is_built && !self.in_initializer {
                let is_late = call.is_some() && !build.has(EscapeFeature::RemarksAtCalls);
                self.lists.places.insert(Finding {
                    span: if is_late { Span::new(span.end, span.end) } else { span },
                    remark: Remark::NotContradicted(told(fate.escapes), told(!fate.escapes)),
                    sure: true,
                });
            }
            self.escape(Some(span), told(fate.escapes), true);
        }
    }
}
