//! The model of the compiler's middle end. It decides what the real compiler would: which calls are inlined, what
//! escapes to the heap, which arrays stay on the stack, and in which order operands are evaluated. All of these can
//! show in a program's output, most often as the capacity of a slice.
//!
//! [`plan`] takes the simplified tree, rewrites it, and returns the decisions as a [`Plan`]. It runs these passes:
//!
//! | Pass | Job |
//! |---|---|
//! | [`inline`] | Replaces calls of small functions with their bodies |
//! | [`loop_variables`] | Gives each iteration its own loop variable, from Go 1.22 |
//! | [`dead_locals`] | Finds the assignments to unused variables that the compiler drops |
//! | [`escape`] | Finds the variables and allocations that must be on the heap |
//! | [`backings`] | Picks the kind of memory for each array, string, map, closure and interface value |
//! | [`static_init`] | Finds the parts of package variables that the linker lays out |
//! | [`leaving`] | Finds the slices that grow on the stack, and move to the heap at one point |
//! | [`order`] | Fixes the order of evaluation |
//! | [`buffers`] | Hands out the stack buffers of appends |
//! | [`lookup_keys`] | Finds the strings that are made only to be looked up in a map, and so need no copy |
//! | [`merged_variables`] | Finds the small variables on the heap that share one allocation |
//! | [`shared_names`] | Picks the copy of a function literal that the linker keeps |
//!
//! The first four passes together are called an *analysis*. If the model is unsure what an old compiler does, the
//! analysis runs twice; see [`uncertainty`](super::uncertainty).
//!
//! Three modules report on the decisions. [`dump`] prints the tree after a pass, for `export --after`. [`reasons`]
//! explains them for the `escape` view. [`mod@findings`] predicts the real compiler's remarks, so that the two can be
//! compared.

mod backings;
mod best_case;
mod buffers;
mod call_graph;
mod dead_locals;
mod dump;
mod escape;
mod findings;
mod inline;
mod leaving;
mod library;
mod lookup_keys;
mod loop_variables;
mod merged_variables;
mod order;
mod reasons;
mod registers;
mod relevance;
mod separate_func_literals;
mod shared_names;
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
pub(super) use self::merged_variables::Merging;
use self::reasons::Explainer;
pub(super) use self::reasons::Explanation;
use self::relevance::{Allocated, Relevance};
use self::separate_func_literals::SeparateFuncLiterals;
use self::static_value::StaticValues;
use super::Pass;
use super::tree::{ExprId, ExprKind, FuncId, Function, Node, Origin, Program, Tree, Usages, VarId};
use super::types::{Type, Types};
use super::uncertainty::Assumption;
use crate::diagnostic::{Kind, Result, Span};
use crate::message::message;
use crate::runtime::{BackingFeature, Behaviour, EscapeFeature, FrontEndFeature, LanguageFeature, Target};
use crate::trace::{GoBug, Residence};

/// How a program is compiled.
#[derive(Debug, Clone, Copy)]
pub(super) struct Build {
    pub(super) target: Target,
    /// Whether `append` and `make` may use stack buffers, in a release that has them.
    pub(super) buffers: bool,
    /// Whether to keep the reasons for each decision.
    pub(super) explains: bool,
}

impl Build {
    fn has(self, feature: impl Behaviour) -> bool {
        self.target.has(feature)
    }

    /// Whether the release has this `kind` of stack buffer, and the build does not turn buffers off.
    fn has_buffers(self, kind: impl Behaviour) -> bool {
        self.buffers && self.has(kind)
    }

    /// Whether an interface holds a value of type `ty` itself, and not a pointer to a copy (`IsDirectIface` in
    /// `types/type.go`).
    fn holds_directly(self, types: &Types, ty: Type) -> bool {
        let is_alone = if self.has(BackingFeature::DirectValuesBySize) {
            types.layout(ty).size == self.target.arch().word()
        } else {
            types.sole_component(ty).is_some()
        };

        is_alone && types.is_pointer_shaped(ty)
    }

    /// Whether `function` is a function literal that is inlined into and analysed together with the function around it.
    fn keeps_with_parent(self, function: &Function) -> bool {
        if self.has(EscapeFeature::SeparateFuncLiterals) { function.is_closure() } else { function.is_func_literal() }
    }
}

/// What the compiler has decided, for the tree as [`plan`] leaves it.
pub(super) struct Plan {
    pub(super) usages: Usages,
    /// The values of the assignments that the compiler drops.
    pub(super) dead: FxHashSet<ExprId>,
    /// The kinds of memory that each expression which allocates may get.
    pub(super) backings: FxHashMap<ExprId, Backings>,
    /// The variables on the heap that may not have an allocation of their own.
    pub(super) merged: FxHashMap<VarId, Merging>,
    /// The stack buffer of each append that has one.
    pub(super) offers: FxHashMap<ExprId, AppendBuffer>,
    /// The expressions such as `&s[i].f` that escape, although they may point into a stack buffer. Some releases
    /// overlook this.
    pub(super) dangling: FxHashSet<ExprId>,
    /// The bugs in this release's compiler that the program may run into.
    pub(super) suspected: Vec<GoBug>,
    /// For each `append` and `make` in the inlined body of a library function: the author's call that led to it.
    pub(super) library_call_sites: FxHashMap<ExprId, Span>,
    /// Where the result is, for each inlined call of a library function with `allocations=by-escape`.
    pub(super) library_results: FxHashMap<ExprId, Residence>,
    /// Why each array gets its memory. This is empty unless [`Build::explains`] is set.
    pub(super) explanations: Vec<Explanation>,
    /// Which values can change what the program allocates or prints. [`Self::find_relevance`] fills this in.
    pub(super) relevance: Relevance,
    escapes: Escapes,
    /// Whether the analysis met a doubt. `escapes` is then the pessimistic bound, and less may really escape.
    had_doubt: bool,
}

impl Plan {
    /// Whether closures capture `var` by reference. Otherwise each closure gets a copy of its value.
    pub(super) fn is_shared(&self, var: VarId) -> bool {
        self.escapes.variable(var).shared
    }

    /// Whether the memory that the expression `id` allocates escapes.
    pub(super) fn escapes(&self, id: ExprId) -> bool {
        self.escapes.allocations.get(&id).is_some_and(|state| state.escapes)
    }

    /// Where the variable `var` lives.
    pub(super) fn residence(&self, var: VarId) -> Residence {
        match (self.escapes.variable(var).escapes, self.had_doubt) {
            (false, _) => Residence::Stack,
            (true, false) => Residence::Heap,
            (true, true) => Residence::Unknown,
        }
    }

    /// Finds the values that matter; see [`relevance`]. `shows_variables` says that the page shows the values of
    /// variables. Fails if a value that is left to chance matters.
    pub(super) fn find_relevance(&mut self, program: &Program, shows_variables: bool) -> Result<()> {
        let is_on_stack = |allocated| match allocated {
            Allocated::Variable(var) => self.residence(var) == Residence::Stack,
            Allocated::Expr(id) => self.backings.get(&id).is_some_and(|backings| backings[..] == [Backing::Stack]),
        };
        self.relevance = relevance::analyse(program, &is_on_stack, shows_variables)?;
        Ok(())
    }

    /// How many locations and edges escape analysis has visited. This counts against the block's budget of steps.
    pub(super) fn work(&self) -> i64 {
        self.escapes.work as i64
    }
}

/// The results of the passes up to and including escape analysis.
struct Analysis {
    inlining: Inlining,
    /// The values of the assignments that the compiler drops.
    dead: FxHashSet<ExprId>,
    escapes: Escapes,
    /// Every function and function literal that is compiled, with callees before their callers.
    functions: Vec<FuncId>,
    /// The function literals that are functions of their own. This is filled in only for [`Purpose::Remarks`].
    separate: Vec<FuncId>,
    /// How many functions the program had before inlining. Any with a higher id is a copied function literal.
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
        StaticValues::new(tree, &self.analysis.inlining.usages, self.build, within)
    }
}

/// What an analysis is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The program is going to run, so only the code that can run is analysed.
    Running,
    /// The compiler's remarks are predicted, and it also prints those for function literals that never run.
    Remarks,
}

/// Runs the passes up to and including escape analysis on `tree`, which has been taken out of `program`.
fn analyse(
    tree: &mut Tree,
    program: &Program,
    build: Build,
    assumption: &mut Assumption,
    purpose: Purpose,
    after: AfterPass<'_>,
) -> Result<Analysis> {
    let (types, written) = (&program.types, tree.functions.len());
    let is_for_remarks = purpose == Purpose::Remarks;
    let mut separate =
        if is_for_remarks { SeparateFuncLiterals::of(tree, build) } else { SeparateFuncLiterals::default() };
    let mut inlining = inline::inline(tree, types, &program.methods, build, assumption)?;
    after(Pass::Inline, tree, Decisions::Inlining(&inlining));
    if is_for_remarks {
        separate.add_copies(tree, build, written);
    }
    let roots = [&tree.roots()[..], &separate.all].concat();
    if build.has(LanguageFeature::ModernLoops) && !program.has_old_loops {
        loop_variables::separate(tree, types, &mut inlining.usages, &roots);
    }
    after(Pass::LoopVariables, tree, Decisions::None);
    // Inlining may have put local variables into the package's initializer. A function literal can't see their values.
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
    // A function literal that is dropped takes its assignments with it, so a variable may now count as never changing.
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
    let escapes = escape::analyse(code, &groups, assumption)?;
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
    // A second analysis needs a copy of the tree from before inlining. From Go 1.25 the only possible doubt is whether
    // a caller counts as big. That doubt is refused, which saves the copy.
    let untouched = if build.has(BackingFeature::LocalBuffers) { None } else { Some(tree.clone()) };
    let mut assumption = Assumption::pessimistic();
    let mut analysis = analyse(&mut tree, program, build, &mut assumption, Purpose::Running, after)?;
    let best = match (assumption.first_doubt(), untouched) {
        (None, _) => None,
        (Some(_), Some(mut copy)) => {
            let optimistic =
                analyse(&mut copy, program, build, &mut Assumption::optimistic(), Purpose::Running, after)?;
            Some(best_case::escape_states(&tree, &analysis, &optimistic))
        }
        (Some(span), None) => {
            let message = message!(error.large_caller);
            return Err(Kind::Undecidable.at(span, message).hint(message!(hint.split_caller)));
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
    lookup_keys::spare(&tree, input, &mut backings);
    let merged = merged_variables::find(&tree, input, &backings);
    shared_names::merge(&mut tree, &analysis);
    program.tree = tree;
    let Analysis { inlining, dead, escapes, .. } = analysis;
    let (dangling, suspected) = (leaving.dangling, leaving.suspected);
    Ok(Plan {
        library_results: library::result_residences(&program.tree, &escapes, build, best.is_some()),
        usages: inlining.usages,
        dead,
        backings,
        merged,
        offers: offers.given,
        explanations,
        dangling,
        suspected,
        library_call_sites: inlining.library_call_sites,
        relevance: Relevance::default(),
        escapes,
        had_doubt: best.is_some(),
    })
}

/// The remarks that `go build -gcflags=-m=2` would print for the program. This uses up the program's tree.
pub(super) fn findings(program: &mut Program, build: Build) -> Result<Vec<Finding>> {
    let tree = std::mem::take(&mut program.tree);
    let mut analyses = Vec::new();
    for mut assumption in [Assumption::pessimistic(), Assumption::optimistic()] {
        let mut tree = tree.clone();
        let analysis = analyse(&mut tree, program, build, &mut assumption, Purpose::Remarks, &mut |_, _, _| {})?;
        analyses.push((tree, analysis));
        if assumption.first_doubt().is_none() {
            break;
        }
    }
    let input = |analysis| PassInput { types: &program.types, build, analysis };
    let (tree, pessimistic) = &analyses[0];
    let best = analyses.get(1).map(|(_, optimistic)| best_case::escape_states(tree, pessimistic, optimistic));
    let mut backings = backings::decide(tree, input(pessimistic), best.as_ref());
    static_init::lay_out(tree, input(pessimistic), &mut backings)?;
    let mut lists = vec![findings::list(tree, input(pessimistic), Some(&backings))];
    if let Some((tree, optimistic)) = analyses.get(1) {
        lists.push(findings::list(tree, input(optimistic), None));
    }
    Ok(findings::merge(lists))
}
