//! Decides what the compiler would: which calls are inlined, what escapes, and which arrays stay on the stack.
//!
//! The passes are the compiler's own, in its order:
//!
//! ```text
//! inline → loop_variables → dead_locals → escape → backings → static_init → leaving → order → buffers → namesakes
//! ```

mod backings;
mod buffers;
mod call_graph;
mod dead_locals;
mod dump;
mod escape;
mod findings;
mod inline;
mod leaving;
mod library;
mod loop_variables;
mod namesakes;
mod order;
mod outlook;
mod reasons;
mod registers;
mod separate;
mod static_init;
mod static_value;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::backings::{Backing, Backings};
pub(super) use self::buffers::AppendBuffer;
pub(super) use self::dump::text_after;
use self::dump::{AfterPass, Decisions};
use self::escape::Escapes;
pub(crate) use self::findings::{Finding, NO_ESCAPES, Remark};
use self::inline::Inlining;
use self::outlook::Outlook;
use self::reasons::Explainer;
pub(super) use self::reasons::Explanation;
use self::separate::SeparateLiterals;
use self::static_value::StaticValues;
use super::Pass;
use super::tree::{ExprId, ExprKind, FuncId, Function, Node, Origin, Program, Tree, Usages, VarId};
use super::types::Types;
use crate::diagnostic::{Kind, Result, Span};
use crate::runtime::{BackingFeature, Behaviour, EscapeFeature, FrontEndFeature, LanguageFeature, Target};
use crate::trace::{GoBug, Residence};

/// How a program is compiled.
#[derive(Debug, Clone, Copy)]
pub(super) struct Build {
    pub(super) target: Target,
    /// Whether appends may use stack buffers, in a release that has them.
    pub(super) buffers: bool,
    /// Whether to keep the reasons for each decision.
    pub(super) explains: bool,
}

impl Build {
    fn has(self, feature: impl Behaviour) -> bool {
        self.target.has(feature)
    }

    fn has_buffers(self, kind: impl Behaviour) -> bool {
        self.buffers && self.has(kind)
    }

    /// Whether `function` is a literal that is analysed as a part of the function around it.
    fn keeps_with_parent(self, function: &Function) -> bool {
        if self.has(EscapeFeature::SeparateLiterals) { function.is_closure() } else { function.is_func_literal() }
    }
}

/// What the compiler has decided, for the tree as [`plan`] leaves it.
pub(super) struct Plan {
    pub(super) usages: Usages,
    /// The values of the assignments that the compiler drops.
    pub(super) dead: FxHashSet<ExprId>,
    /// For each `make`, literal, conversion and `new`.
    pub(super) backings: FxHashMap<ExprId, Backings>,
    /// For the appends that have a stack buffer.
    pub(super) offers: FxHashMap<ExprId, AppendBuffer>,
    /// Addresses that escape, and that the compiler overlooks may point into a stack buffer.
    pub(super) dangling: FxHashSet<ExprId>,
    /// The faults of this release's compiler that the program may run into.
    pub(super) suspected: Vec<GoBug>,
    /// The author's call, for an append or a `make` of an inlined library function.
    pub(super) library_call_sites: FxHashMap<ExprId, Span>,
    /// Empty unless the build explains.
    pub(super) explanations: Vec<Explanation>,
    escapes: Escapes,
    doubted: bool,
}

impl Plan {
    /// Whether function literals share the variable. Otherwise each has a copy.
    pub(super) fn is_shared(&self, var: VarId) -> bool {
        self.escapes.variable(var).shared
    }

    pub(super) fn escapes(&self, id: ExprId) -> bool {
        self.escapes.allocations.get(&id).is_some_and(|fate| fate.escapes)
    }

    pub(super) fn residence(&self, var: VarId) -> Residence {
        match (self.escapes.variable(var).escapes, self.doubted) {
            (false, _) => Residence::Stack,
            (true, false) => Residence::Heap,
            (true, true) => Residence::Unknown,
        }
    }

    /// The steps that the analysis took.
    pub(super) fn work(&self) -> i64 {
        self.escapes.work as i64
    }
}

/// What is known once escape analysis is done.
struct Analysis {
    inlining: Inlining,
    dead: FxHashSet<ExprId>,
    escapes: Escapes,
    /// Every function and literal that is compiled.
    functions: Vec<FuncId>,
    /// The literals among them that are functions of their own, if those that never run are there too.
    separate: Vec<FuncId>,
    /// Any later function came with an inlined call.
    written: usize,
}

/// What the passes after escape analysis read.
#[derive(Clone, Copy)]
struct PassInput<'a> {
    types: &'a Types,
    build: Build,
    analysis: &'a Analysis,
}

impl<'a> PassInput<'a> {
    fn static_values(self, tree: &'a Tree, within: FuncId) -> StaticValues<'a> {
        StaticValues { tree, usages: &self.analysis.inlining.usages, build: self.build, within, is_blind: false }
    }
}

/// Code that never runs is analysed only `in_full`.
fn analyse(
    tree: &mut Tree,
    program: &Program,
    build: Build,
    outlook: &mut Outlook,
    in_full: bool,
    after: AfterPass<'_>,
) -> Result<Analysis> {
    let (types, written) = (&program.types, tree.functions.len());
    let mut separate = if in_full { SeparateLiterals::of(tree, build) } else { SeparateLiterals::default() };
    let mut inlining = inline::inline(tree, types, &program.methods, build, outlook)?;
    after(Pass::Inline, tree, Decisions::Inlining(&inlining));
    if in_full {
        separate.add_copies(tree, build, written);
    }
    let roots = [&tree.roots()[..], &separate.all].concat();
    if build.has(LanguageFeature::ModernLoops) && !program.has_old_loops {
        loop_variables::separate(tree, types, &mut inlining.usages, &roots);
    }
    after(Pass::LoopVariables, tree, Decisions::None);
    for func in roots.iter().filter(|func| matches!(tree[**func].origin, Origin::Initializer)) {
        tree.walk_body(*func, &mut |node| {
            if let Node::Stmt(id) = node {
                inlining.usages.hidden_from_func_literals.extend(tree[id].defines());
            }
        });
    }
    let dead = if build.has(FrontEndFeature::DropsDeadLocals) {
        dead_locals::dead_values(tree, &roots)
    } else {
        FxHashSet::default()
    };
    after(Pass::DeadLocals, tree, Decisions::DeadValues(&dead));
    if dead.iter().any(|id| matches!(tree[*id].kind, ExprKind::Closure(_))) {
        inlining.usages.drop_assignments(tree, types, &roots, |id| dead.contains(&id));
    }
    inlining.usages.hidden_from_func_literals.extend(separate.lost_variables(tree, &dead));
    let groups = call_graph::bottom_up(
        tree,
        &roots,
        |func| build.keeps_with_parent(&tree[func]),
        |node| matches!(node, Node::Expr(id) if dead.contains(&id)),
    );
    let code = escape::Code {
        tree,
        types,
        build,
        usages: &inlining.usages,
        dead: &dead,
        inlined_opaque_calls: &inlining.inlined_opaque_calls,
        perhaps_inlined: &inlining.perhaps_inlined,
    };
    let escapes = escape::analyse(code, &groups, outlook)?;
    after(Pass::Escape, tree, Decisions::Escapes(&escapes));
    let functions = groups.into_iter().flat_map(|group| group.members).collect();
    Ok(Analysis { inlining, dead, escapes, functions, separate: separate.all, written })
}

/// Rewrites the program's tree into the statements that the compiler generates code for.
pub(super) fn plan(program: &mut Program, build: Build) -> Result<Plan> {
    plan_with(program, build, &mut |_, _, _| {})
}

/// Like [`plan`], and calls `after` when each pass is done.
fn plan_with(program: &mut Program, build: Build, after: AfterPass<'_>) -> Result<Plan> {
    let mut tree = std::mem::take(&mut program.tree);
    // From Go 1.25 the only doubt is whether a caller counts as big. That is refused, so no second analysis is needed.
    let untouched = (!build.has(BackingFeature::LocalBuffers)).then(|| tree.clone());
    let mut outlook = Outlook::fearful();
    let mut analysis = analyse(&mut tree, program, build, &mut outlook, false, after)?;
    let best = match (outlook.doubt(), untouched) {
        (None, _) => None,
        (Some(_), Some(mut copy)) => {
            let hopeful = analyse(&mut copy, program, build, &mut Outlook::hopeful(), false, after)?;
            Some(outlook::best_fates(&tree, &analysis, &hopeful))
        }
        (Some(span), None) => {
            let message = "the caller has about 5,000 nodes, the size from which the compiler inlines less";
            return Err(Kind::Undecidable.at(span, message).hint("split the calling function"));
        }
    };
    let input = PassInput { types: &program.types, build, analysis: &analysis };
    let mut backings = backings::decide(&tree, input, best.as_ref());
    after(Pass::Backings, &tree, Decisions::Backings(&backings));
    let layout = static_init::lay_out(&tree, input, &mut backings)?;
    after(Pass::StaticInit, &tree, Decisions::Backings(&backings));
    let leaving = leaving::find(&mut tree, input)?;
    after(Pass::Leaving, &tree, Decisions::None);
    analysis.inlining.inlined_opaque_calls.extend(&leaving.preceded_calls);
    let input = PassInput { types: &program.types, build, analysis: &analysis };
    order::rewrite(&mut tree, input, &layout)?;
    after(Pass::Order, &tree, Decisions::None);
    let offers = buffers::assign(&tree, input, &leaving.appends);
    after(Pass::Buffers, &tree, Decisions::Buffers(&offers));
    let explainer = Explainer { tree: &tree, input, backings: &backings, offers: &offers, leaving: &leaving };
    let explanations = if build.explains { explainer.all() } else { Vec::new() };
    namesakes::merge(&mut tree, &analysis);
    program.tree = tree;
    let Analysis { inlining, dead, escapes, .. } = analysis;
    let (dangling, suspected) = (leaving.dangling, leaving.suspected);
    Ok(Plan {
        usages: inlining.usages,
        dead,
        backings,
        offers: offers.given,
        explanations,
        dangling,
        suspected,
        library_call_sites: inlining.library_call_sites,
        escapes,
        doubted: best.is_some(),
    })
}

/// What `go build -gcflags=-m=2` would say of the program.
pub(super) fn findings(program: &mut Program, build: Build) -> Result<Vec<Finding>> {
    let tree = std::mem::take(&mut program.tree);
    let mut each = Vec::new();
    for mut outlook in [Outlook::fearful(), Outlook::hopeful()] {
        let mut tree = tree.clone();
        let analysis = analyse(&mut tree, program, build, &mut outlook, true, &mut |_, _, _| {})?;
        each.push((tree, analysis));
        if outlook.doubt().is_none() {
            break;
        }
    }
    let (input, (tree, fearful)) = (|analysis| PassInput { types: &program.types, build, analysis }, &each[0]);
    let best = each.get(1).map(|(_, hopeful)| outlook::best_fates(tree, fearful, hopeful));
    let mut backings = backings::decide(tree, input(fearful), best.as_ref());
    static_init::lay_out(tree, input(fearful), &mut backings)?;
    let lists = each
        .iter()
        .zip([Some(&backings), None])
        .map(|((tree, analysis), backings)| findings::list(tree, input(analysis), backings));
    Ok(findings::merge(lists.collect()))
}
