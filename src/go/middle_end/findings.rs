//! Predicts the remarks that `go build -gcflags=-m=2` prints about inlining and escape analysis, such as `inlining call
//! to add` and `moved to heap: x`. Comparing them with a real compiler's remarks tests the model's decisions, including
//! those that no output of the program shows.

use std::fmt;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inline::{Cost, PROHIBITIVE};
use super::{Backing, Backings, PassInput};
use crate::diagnostic::Span;
use crate::go::library::Leak;
use crate::go::tree::{Callee, Conversion, ExprId, ExprKind, FuncId, Node, Origin, Stmt, StmtId, Sugar, Tree, VarId};
use crate::runtime::{BackingFeature, EscapeFeature, ToolchainFeature};

/// A remark that the model expects from the compiler.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Finding {
    /// The code that the remark is about. For inlined code, this is the outermost inlined call.
    pub(crate) span: Span,
    pub(crate) remark: Remark,
    /// Whether the compiler must print the remark. Otherwise it may print it or leave it out.
    pub(crate) sure: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Remark {
    /// A function's name, and the least and the most that it costs.
    Cost(String, u32, u32),
    /// A remark that is compared by its text.
    Text(String),
    /// A decision and its opposite. The compiler must not print the opposite. It need not print the decision either, or
    /// may print it for another line.
    NotContradicted(String, String),
    /// The compiler may print any remarks here, because it has generated or inlined code that the model does not have.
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

/// Joins the findings of the one or two analyses of a program, in the order of the source. With two analyses, a remark
/// on inlining is sure only if both have it, and of the remarks on escapes only the settled arrays are left.
pub(super) fn merge(each: Vec<Lists>) -> Vec<Finding> {
    let mut merged: Vec<_> =
        each.iter().flat_map(|lists| &lists.inlining).cloned().collect::<IndexSet<_>>().into_iter().collect();
    for finding in &mut merged {
        finding.sure &= each.iter().all(|lists| lists.inlining.contains(finding));
    }
    match &each[..] {
        [Lists { escapes: Some(escapes), .. }] => merged.extend(escapes.iter().cloned()),
        _ => {
            merged.extend(each[0].settled_arrays.iter().cloned());
            merged.push(Finding { span: Span::default(), remark: Remark::Text(NO_ESCAPES.to_owned()), sure: false });
        }
    }
    merged.sort_by_cached_key(|finding| finding.span.start);
    merged
}

/// The text of a finding which says that the list of remarks on escapes is not complete, because the model can't
/// predict them for this program and release.
pub(crate) const NO_ESCAPES: &str = "what escapes is not listed";

/// The findings of one analysis.
pub(super) struct Lists {
    /// The remarks on costs and inlined calls.
    inlining: IndexSet<Finding>,
    /// The remarks on escapes and leaks, or `None` if the model can't predict them for this release.
    escapes: Option<IndexSet<Finding>>,
    /// Whether each array escapes, for the arrays where that is certain despite any doubts. These stand in for
    /// `escapes` where that list can't be used.
    settled_arrays: IndexSet<Finding>,
}

/// The findings of one analysis. Without `backings`, no array counts as settled.
pub(super) fn list(tree: &Tree, input: PassInput<'_>, backings: Option<&FxHashMap<ExprId, Backings>>) -> Lists {
    let is_predictable = input.build.has(ToolchainFeature::PredictableRemarks);
    let escapes = is_predictable.then(IndexSet::new);
    let compiled = input.analysis.functions.iter().copied().collect();
    let mut lister = Lister {
        tree,
        input,
        backings,
        compiled,
        listed: FxHashSet::default(),
        is_built: true,
        in_copy: false,
        func_literal: None,
        in_initializer: false,
        lists: Lists { inlining: IndexSet::new(), escapes, settled_arrays: IndexSet::new() },
    };
    // Go 1.18 and 1.19 compile generic code in their own way, so any line of a program with such code may get remarks.
    if !is_predictable && tree.functions.iter().any(|function| function.shaped) {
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
    for func_literal in &input.analysis.separate {
        if !lister.listed.contains(func_literal) {
            // A copy may be inside a wrapper function, on which the compiler prints no remarks.
            let is_copy = func_literal.0 as usize >= input.analysis.written;
            lister.is_built = !is_copy;
            lister.function(*func_literal, is_copy);
        }
    }
    if input.build.has(ToolchainFeature::RemarksOnMethodValueWrappers) {
        lister.method_values();
    }
    lister.lists
}

/// The functions that the compiler certainly builds. An instance of generic code is among them only if live code in
/// another such function refers to it.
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
            if built.insert(named) {
                waiting.push(named);
            }
        });
    }
    built
}

/// A finding about code that the author did not write is put at the start of the program.
fn reported_at(span: Option<Span>) -> Span {
    span.unwrap_or_default()
}

/// Walks over the program, and collects the findings.
struct Lister<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    backings: Option<&'a FxHashMap<ExprId, Backings>>,
    /// The functions that have gone through escape analysis.
    compiled: FxHashSet<FuncId>,
    /// The functions that the walk has come to so far.
    listed: FxHashSet<FuncId>,
    /// Whether the compiler certainly builds the current function. If not, no finding in it is sure.
    is_built: bool,
    /// Whether the walk is inside a function literal that was copied with an inlined call.
    in_copy: bool,
    /// The span of the innermost function literal that the walk is in.
    func_literal: Option<Span>,
    /// Whether the walk is in the value of a package variable. No remark on escapes is sure there, because static
    /// initialization may take the value away before escape analysis sees it.
    in_initializer: bool,
    lists: Lists,
}

impl Lister<'_> {
    /// Adds a finding on inlining.
    fn inlining(&mut self, span: impl Into<Option<Span>>, remark: Remark, sure: bool) {
        let span = reported_at(span.into());
        self.lists.inlining.insert(Finding { span, remark, sure: sure && self.is_built });
    }

    /// Adds a finding on escape analysis, if the model predicts those for this release.
    fn escape(&mut self, span: Option<Span>, text: String, sure: bool) {
        let span = reported_at(span);
        let finding = Finding { span, remark: Remark::Text(text), sure: sure && self.is_built && !self.in_initializer };
        if let Some(escapes) = &mut self.lists.escapes {
            escapes.insert(finding);
        }
    }

    /// Allows any remarks at each method value such as `x.Method`, and at that method's declaration. Compilers before
    /// Go 1.20 print remarks on the method value's wrapper function in either place, even for dead code.
    fn method_values(&mut self) {
        for expr in &self.tree.exprs {
            let method = match &expr.kind {
                ExprKind::MethodValue { method, .. } => *method,
                ExprKind::Sugar(Sugar::Selection { method: Callee::Static(named), .. }) => Some(named.func),
                _ => continue,
            };
            let declared = method.map(|method| self.tree[method].span);
            for span in declared.into_iter().chain([expr.span]) {
                self.inlining(span, Remark::Unpredictable, false);
            }
        }
    }

    /// Lists the findings in `func`. `is_copy` says that it is a function literal that was copied with an inlined call.
    /// The remarks in such a copy are on its own lines, and not on the line of that call.
    fn function(&mut self, func: FuncId, is_copy: bool) {
        let function = &self.tree[func];
        self.listed.insert(func);
        if function.span.is_none() && function.is_func_literal() {
            return;
        }

        // The compiler may print remarks that the model can't predict on the wrappers of generic code, on a function
        // literal that it drops later, and, before Go 1.24, on a function literal in the value of a package variable.
        if function.shaped && !function.is_func_literal()
            || !self.compiled.contains(&func)
            || matches!(function.origin, Origin::Curried)
            || self.in_initializer
                && function.is_func_literal()
                && !self.input.build.has(EscapeFeature::SeparateFuncLiterals)
        {
            self.inlining(function.span, Remark::Unpredictable, false);
        }
        let is_written = matches!(function.origin, Origin::Declared | Origin::FuncLiteral | Origin::LoopBody)
            && &*function.name != "_";
        let cost = self.input.analysis.inlining.costs.get(&func).copied();
        if let Some(Cost { least, most }) = cost.filter(|_| is_written && !is_copy) {
            // Go 1.11 prints a cost even for a function literal that it never inlines, so any cost is allowed for that.
            let least = if least == PROHIBITIVE.least { 0 } else { least };
            let is_sure = self.input.build.has(ToolchainFeature::PredictableRemarks) && most < PROHIBITIVE.most;
            self.inlining(
                Span::new(reported_at(function.span).start, reported_at(function.span).start),
                Remark::Cost(if function.is_func_literal() { "func" } else { &function.name }.to_owned(), least, most),
                is_sure,
            );
        }
        if self.compiled.contains(&func) {
            for var in function.params.iter().chain(&function.results) {
                self.variable(*var, None);
            }
            if is_written && (!function.shaped || function.is_func_literal()) {
                for param in 0..function.params.len() {
                    self.leaks(func, param);
                }
            }
        }
        let call = matches!(function.origin, Origin::Curried).then_some(reported_at(function.span));
        let outer = (self.in_copy, self.func_literal);
        (self.in_copy, self.func_literal) = (is_copy, function.is_func_literal().then_some(reported_at(function.span)));
        for stmt in &function.body {
            self.node((*stmt).into(), call);
        }
        (self.in_copy, self.func_literal) = outer;
    }

    /// Lists the `leaking param` remarks for one parameter. A parameter that is moved to the heap gets none.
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
            // The compiler may print no leaks for generic code, or for a function literal that inlining has copied.
            self.escape(tree[var].span, text, !tree[func].shaped && (func.0 as usize) < analysis.written);
        }
    }

    /// Lists the remark `moved to heap` for `var`, if it has a name and escapes. The remark is at `call`, if that is
    /// given, and otherwise at the declaration.
    fn variable(&mut self, var: VarId, call: Option<Span>) {
        // `simplify` gives the name `#` to an unnamed result that the body of a range over a function assigns to.
        if let Some(name) = self.tree[var]
            .name
            .as_ref()
            .filter(|name| !matches!(&***name, "_" | "#") && self.input.analysis.escapes.variable(var).escapes)
        {
            self.escape(call.or(self.tree[var].span), format!("moved to heap: {name}"), true);
        }
    }

    /// Lists the findings at and below `node`. If the node is in an inlined body, `call` is the outermost inlined call.
    fn node(&mut self, node: Node, call: Option<Span>) {
        let tree = self.tree;
        match node {
            // The compiler declares a type switch's variable at each clause, so a remark may be anywhere in the switch.
            Node::Stmt(id) if matches!(tree[id], Stmt::TypeSwitch(_)) => {
                let mut end = 0;
                tree.walk(id, &mut |node| {
                    if let Node::Expr(part) = node {
                        end = end.max(reported_at(tree[part].span).end)
                    }
                });
                for var in tree[id].defines() {
                    self.variable(var, call.or(Some(Span::new(reported_at(tree[var].span).start, end))));
                }
            }
            Node::Stmt(id) => {
                for var in tree[id].defines() {
                    self.variable(var, call);
                }
            }
            Node::Expr(id) => {
                if let ExprKind::Inlined { setup, body, .. } = &tree[id].kind {
                    // Remarks on the arguments stay on their own lines, but those on the parameters move to the call.
                    let inside = Some(reported_at(call.or(tree[id].span)));
                    for stmt in setup {
                        let binds = matches!(tree[*stmt], Stmt::Declare(_) | Stmt::Assign { parallel: true, .. });
                        for var in tree[*stmt].defines() {
                            self.variable(var, if binds { inside } else { call });
                        }
                        self.node_parts(*stmt, call, inside);
                    }
                    return self.inlined_body(*body, inside);
                }
                self.expr(id, call);
            }
        }
        match node {
            Node::Stmt(id) => self.node_parts(id, call, call),
            Node::Expr(_) => self.children(node, call),
        }
    }

    fn children(&mut self, node: Node, call: Option<Span>) {
        for child in self.tree.children(node) {
            self.node(child, call);
        }
    }

    /// Lists the findings below the statement `id`. When both calls in `maker()(x)` are inlined, the body of `maker` is
    /// among the statements that set up the outer call. The remarks on such a body are at `inside`.
    fn node_parts(&mut self, id: StmtId, call: Option<Span>, inside: Option<Span>) {
        if matches!(self.tree[id], Stmt::Breakable { inlined: Some(_), .. }) {
            return self.inlined_body(id, inside);
        }
        self.children(id.into(), call);
    }

    /// Lists the remark that a call is inlined, and the findings in its `body`.
    fn inlined_body(&mut self, body: StmtId, call: Option<Span>) {
        let Stmt::Breakable { inlined: Some(inlined), .. } = self.tree[body] else {
            unreachable!("the body of an inlined call names that call")
        };
        self.inlines(inlined.callee, reported_at(call.or(inlined.span)));
        // Where a generic function is used as a value, the compiler makes a function literal that calls it. The remarks
        // on that call are at the place where the generic function is named.
        let callee = &self.tree[inlined.callee];
        let call = if matches!(callee.origin, Origin::Curried) { Some(reported_at(callee.span)) } else { call };
        self.children(body.into(), call);
    }

    /// Lists the remark `inlining call to …` for a call of `callee` at `span`.
    fn inlines(&mut self, callee: FuncId, span: Span) {
        let callee = &self.tree[callee];
        // In `func() {…}()`, inlining removes the function literal from the model's tree, but the compiler may still
        // print remarks on it.
        let stands_here = reported_at(callee.span).start >= span.start && reported_at(callee.span).end <= span.end;
        if stands_here && self.input.build.keeps_with_parent(callee) {
            self.inlining(callee.span, Remark::Unpredictable, false);
        }
        if matches!(callee.origin, Origin::LoopBody) {
            // If the loop is in a function literal in a method, the method's wrapper has a copy of that function
            // literal. Nothing is inlined in the copy, so it gets other remarks on the same lines.
            self.inlining(self.func_literal.or(callee.span), Remark::Unpredictable, false);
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
        // The compiler also prints remarks on the inlined body of a library function, which the model can't predict.
        // The three printing functions are an exception, because they only pass their operands on.
        if callee.routine().is_some_and(|routine| !matches!(routine.path, "fmt.Print" | "fmt.Printf" | "fmt.Println")) {
            self.inlining(span, Remark::Unpredictable, false);
        }
    }

    /// Lists the findings for the expression `id` itself, without its operands.
    fn expr(&mut self, id: ExprId, call: Option<Span>) {
        let (expr, PassInput { types, build, analysis }) = (&self.tree[id], self.input);
        let span = reported_at(call.or(expr.span));
        let what = match &expr.kind {
            ExprKind::Closure(func_literal) => return self.function(*func_literal, call.is_some() || self.in_copy),
            ExprKind::Call { callee, .. } if analysis.inlining.inlined_opaque_calls.contains(&id) => {
                return if let Callee::Static(named) = callee {
                    self.inlines(named.func, span)
                } else {
                    self.inlining(span, Remark::Unpredictable, false)
                };
            }
            // The compiler may know the type in an interface that the library has made, and then devirtualize the call.
            ExprKind::Call { callee: Callee::Interface(method), args }
                if &**method == "Unwrap"
                    || types.named(self.tree[args[0]].ty).is_some_and(|named| named.package != "main") =>
            {
                return self.inlining(span, Remark::Unpredictable, false);
            }
            ExprKind::Append { .. } if build.has(BackingFeature::LocalBuffers) => "append",
            ExprKind::Make { .. } if types.shape(expr.ty).is_slice() => "make",
            ExprKind::Composite { .. } => "literal",
            ExprKind::Convert { how: Conversion::ToSlice, .. } if !types.has_name(expr.ty) => "conversion",
            _ => return,
        };
        if let Some(state) = analysis.escapes.allocations.get(&id).filter(|_| expr.span.is_some()) {
            let text = |escapes| format!("{what} {}", if escapes { "escapes to heap" } else { "does not escape" });
            let agrees = |backing: &Backing| match backing {
                Backing::Heap | Backing::RoundedHeap => state.escapes,
                Backing::Stack | Backing::Buffer => !state.escapes,
                Backing::StackIfSmall | Backing::BufferUnlessEmpty | Backing::Static | Backing::Borrowed => false,
            };
            let is_settled = self.backings.and_then(|all| all.get(&id)).is_some_and(|own| own.iter().all(agrees));
            if is_settled && self.is_built && !self.in_initializer {
                let is_late = call.is_some() && build.has(ToolchainFeature::RemarksAfterInlinedCalls);
                self.lists.settled_arrays.insert(Finding {
                    span: if is_late { Span::new(span.end, span.end) } else { span },
                    remark: Remark::NotContradicted(text(state.escapes), text(!state.escapes)),
                    sure: true,
                });
            }
            self.escape(Some(span), text(state.escapes), true);
        }
    }
}
