//! Finds what must live on the heap, because a pointer to it may outlive its function or its turn of a loop.
//!
//! Functions are analysed after those that they call, and summed up by where each parameter leaks to:
//!
//! ```go
//! func rest(s []int) []int { return s[1:] } // s leaks to the result, so rest(t) lets t escape only if that does
//! ```

mod calls;
mod exprs;
mod graph;
mod sizes;
mod stmts;
mod trails;

use rustc_hash::{FxHashMap, FxHashSet};

use self::graph::{Graph, Leaks, Location, Role, Sink};
pub(super) use self::sizes::constant_capacity;
pub(super) use self::trails::Link;
use super::call_graph::Group;
use super::static_value::StaticValues;
use super::{Build, Outlook};
use crate::diagnostic::{Kind, Result, Span};
use crate::go::tree::{Class, ExprId, FuncId, InlinedCall, LARGEST_COPIED_CAPTURE, Origin, Tree, Usages, VarId};
use crate::go::types::{Type, Types};
use crate::limits;
use crate::runtime::{Behaviour, EscapeFeature, FrontEndFeature, TRACKED_RESULTS, ToolchainFeature};
use crate::trace::Why;

/// What becomes of an allocation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct EscapeState {
    pub(super) escapes: bool,
    pub(super) mutated: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct VariableFate {
    pub(super) escapes: bool,
    /// A function literal holds its address.
    pub(super) shared: bool,
}

#[derive(Default)]
pub(super) struct Escapes {
    pub(super) allocations: FxHashMap<ExprId, EscapeState>,
    variables: Vec<VariableFate>,
    /// For each parameter of each function.
    leaks: FxHashMap<FuncId, Vec<Leaks>>,
    /// If they were asked for: why each allocation escapes, and why each parameter leaks to the heap.
    pub(super) causes: FxHashMap<ExprId, Vec<Link>>,
    pub(super) leak_causes: FxHashMap<(FuncId, usize), Vec<Link>>,
    pub(super) work: usize,
}

impl Escapes {
    /// The temporaries of later passes neither escape nor are shared.
    pub(super) fn variable(&self, var: VarId) -> VariableFate {
        self.variables.get(var.0 as usize).copied().unwrap_or_default()
    }
}

/// The program, after inlining.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub(super) tree: &'a Tree,
    pub(super) types: &'a Types,
    pub(super) build: Build,
    pub(super) usages: &'a Usages,
    pub(super) dead: &'a FxHashSet<ExprId>,
    pub(super) inlined_opaque_calls: &'a FxHashSet<ExprId>,
    pub(super) perhaps_inlined: &'a FxHashSet<FuncId>,
}

pub(super) fn analyse(code: Code<'_>, groups: &[Group], outlook: &mut Outlook) -> Result<Escapes> {
    let Code { tree, types, build, .. } = code;
    let is_coarse = !build.has(EscapeFeature::GraphEscapeAnalysis) && !outlook.hopes(None);
    let mut flows = Flows {
        is_coarse,
        code,
        tree,
        types,
        build,
        outlook,
        graph: Graph::default(),
        found: Escapes { variables: vec![VariableFate::default(); tree.variables.len()], ..Escapes::default() },
        locations: vec![None; tree.variables.len()],
        variables: Vec::new(),
        allocations: Vec::new(),
        closures: Vec::new(),
        reached: FxHashSet::default(),
        function: FuncId(0),
        loop_depth: 0,
        library_call: None,
        binding: None,
    };
    flows.graph.trails.is_on = build.explains;
    flows.graph.tracked_results = build.target.release().figure(TRACKED_RESULTS);
    for group in groups {
        let message = "the function is too tangled to work out what escapes from it";
        flows.group(group).ok_or_else(|| Kind::Limit.at(tree[group.members[0]].span, message))?;
    }
    Ok(Escapes { work: flows.graph.work, ..flows.found })
}

/// Builds the graph of one group of functions after another.
struct Flows<'a> {
    code: Code<'a>,
    tree: &'a Tree,
    types: &'a Types,
    build: Build,
    outlook: &'a mut Outlook,
    /// Whether to assume the worst of the old analysis, which follows numbers as it does pointers.
    is_coarse: bool,
    graph: Graph,
    found: Escapes,
    locations: Vec<Option<Location>>,
    /// Those of the current group.
    variables: Vec<VarId>,
    allocations: Vec<(ExprId, Location)>,
    closures: Vec<(FuncId, Location)>,
    function: FuncId,
    loop_depth: u32,
    /// The author's call of the library, if its inlined body is being looked at.
    library_call: Option<(FuncId, Option<Span>)>,
    /// The inlined call that the next assignment gives its arguments.
    binding: Option<InlinedCall>,
    /// The functions of this group and the earlier ones.
    reached: FxHashSet<FuncId>,
}

impl Flows<'_> {
    fn group(&mut self, Group { members, recursive }: &Group) -> Option<()> {
        let tree = self.tree;
        self.graph.reset(members[0]);
        self.reached.extend(members);
        for func in members {
            (self.function, self.loop_depth) = (*func, 1);
            tree[*func].params.iter().for_each(|var| _ = self.add_variable(*var, Role::Parameter));
            tree[*func].results.iter().enumerate().for_each(|(at, var)| _ = self.add_variable(*var, Role::Result(at)));
        }
        members.iter().for_each(|func| self.lose_blank_parameters(*func, *recursive));
        // The old analysis does not follow the results of a recursion.
        if self.is_coarse && *recursive {
            members.iter().flat_map(|func| &tree[*func].results).for_each(|var| self.read(graph::HEAP, *var));
        }
        let build = self.build;
        members.iter().filter(|func| !build.keeps_with_parent(&tree[**func])).for_each(|func| self.body(*func));
        for (literal, closure) in std::mem::take(&mut self.closures) {
            tree[literal].captures.iter().for_each(|var| self.capture(closure, literal, *var));
        }
        self.graph.solve(limits::ESCAPE_STEPS)?;
        if self.is_coarse {
            self.graph.flood();
        }
        for func in members {
            let leaks = |var: &VarId| match self.types.layout(tree[*var].ty).pointers {
                true => self.graph.leaks(self.location(*var)),
                false => Leaks::new(),
            };
            self.found.leaks.insert(*func, tree[*func].params.iter().map(leaks).collect());
            for (at, var) in tree[*func].params.iter().enumerate().filter(|_| build.explains) {
                self.found
                    .leak_causes
                    .extend(self.graph.trails.leaks.get(&self.location(*var)).map(|way| ((*func, at), way.clone())));
            }
        }
        for var in std::mem::take(&mut self.variables) {
            self.found.variables[var.0 as usize].escapes = self.graph[self.location(var)].escapes;
        }
        for (id, location) in self.allocations.drain(..) {
            self.found.causes.extend(self.graph.trails.causes.remove(&location).map(|way| (id, way)));
            self.found.allocations.insert(
                id,
                EscapeState { escapes: self.graph[location].escapes, mutated: self.graph[location].mutated },
            );
        }
        Some(())
    }

    /// The oldest compilers leave a parameter without a name out of the summary, which a recursion does not go by.
    fn lose_blank_parameters(&mut self, func: FuncId, recursive: bool) {
        let tree = self.tree;
        let function = &tree[func];
        for (at, var) in function.params.iter().enumerate().filter(|(_, var)| tree[**var].is_blank()) {
            let is_receiver = function.is_method && at == 0;
            let feature =
                if is_receiver { EscapeFeature::TracksBlankReceivers } else { EscapeFeature::TracksBlankParameters };
            let is_in_doubt = recursive || function.is_func_literal();
            if function.is_written() && !self.build.has(feature) && !(is_in_doubt && self.outlook.hopes(function.span))
            {
                self.read(graph::HEAP, *var);
            }
        }
    }

    fn body(&mut self, func: FuncId) {
        let outer = (std::mem::replace(&mut self.function, func), std::mem::replace(&mut self.loop_depth, 1));
        self.statements(&self.tree[func].body);
        (self.function, self.loop_depth) = outer;
    }

    fn capture(&mut self, closure: Location, literal: FuncId, var: VarId) {
        let (location, size) = (self.location(var), self.types.layout(self.tree[var].ty).size);
        let shared = self.graph[location].addressed || self.graph[location].reassigned || size > LARGEST_COPIED_CAPTURE;
        self.found.variables[var.0 as usize].shared = shared;
        // The reader knows nothing of the literals that the compiler makes, as for a `defer` or a loop's body.
        let written = self.tree[literal].span.filter(|_| self.tree[literal].is_written());
        let sink = self.by(closure.sink(), written, || Why::Captured);
        self.graph.flow(sink.shifted(-i32::from(shared)), location);
    }

    fn place(&mut self, role: Role) -> Location {
        self.graph.add(role, self.function, self.loop_depth)
    }

    fn add_variable(&mut self, var: VarId, role: Role) -> Location {
        let location = self.place(role);
        self.locations[var.0 as usize] = Some(location);
        self.variables.push(var);
        location
    }

    fn declare(&mut self, var: VarId) {
        let location = self.add_variable(var, Role::Plain);
        if self.tree[var].class == Class::OutsideLoops {
            self.graph[location].loop_depth = 1;
        }
        if self.code.is_too_large_a_variable(var) {
            self.graph.escape(location, |_| vec![Link::Said(Why::InLargeValue, self.tree[var].span)]);
        }
    }

    fn location(&self, var: VarId) -> Location {
        self.locations[var.0 as usize].expect("a variable is declared before it is used")
    }

    /// New storage whose address goes to `sink`.
    fn spill(&mut self, sink: Sink, role: Role) -> Location {
        let storage = self.place(role);
        self.graph.flow(sink.shifted(-1), storage);
        storage
    }

    /// Like [`Self::spill`], for storage whose fate later passes ask about.
    fn allocate(&mut self, sink: Sink, id: ExprId) -> Location {
        let storage = self.spill(sink, Role::Plain);
        self.allocations.push((id, storage));
        self.move_out_of_deferral(storage);
        // Older compilers do not analyse the values of the package's variables.
        let is_unseen = matches!(self.tree[self.function].origin, Origin::Initializer)
            && !self.trusts(ToolchainFeature::UnifiedCompiler, id);
        if is_unseen || self.code.is_too_large(self.function, id) {
            self.graph
                .escape(storage, |_| vec![if is_unseen { Link::Said(Why::Initializer, None) } else { Link::Size }]);
        }
        storage
    }

    /// Go 1.21 analyses a deferred call where it is written, and only then wraps it in a literal (`goDeferStmt` in
    /// `escape/call.go`). So a slice that the wrapper builds counts as one of the function around it:
    ///
    /// ```go
    /// var kept []int
    /// defer func(s []int) { kept = s }([]int{1}) // does not escape on 1.21, and does on 1.22
    /// ```
    fn move_out_of_deferral(&mut self, storage: Location) {
        let is_wrapped_late = self.build.has(ToolchainFeature::SettledNodes)
            && !self.build.has(FrontEndFeature::WrapsDeferBeforeInlining);
        if is_wrapped_late
            && matches!(self.tree[self.function].origin, Origin::DeferWrapper)
            && let Some(&(_, closure)) = self.closures.iter().rfind(|(literal, _)| *literal == self.function)
        {
            self.graph[storage].function = self.graph[closure].function;
            self.graph[storage].loop_depth = self.graph[closure].loop_depth;
        }
    }

    /// `sink`, with what the code at `span` does on the way there. The library's code is told as the call of it.
    fn by(&mut self, sink: Sink, span: Option<Span>, why: impl FnOnce() -> Why) -> Sink {
        self.graph.trails.by(sink, || match self.library_call {
            _ if span.is_some() => Some(Link::Said(why(), span)),
            Some((func, call)) if sink.to == graph::HEAP.to => {
                Some(Link::Said(Why::PassedToLibrary(self.tree[func].name.clone()), call))
            }
            _ => None,
        })
    }

    /// A sink that leads to each of `sinks`.
    fn all_of(&mut self, sinks: &[Sink]) -> Sink {
        match sinks {
            [] => graph::NOWHERE,
            [only] => *only,
            _ => {
                let junction = self.place(Role::Plain);
                sinks.iter().for_each(|sink| self.graph.flow(*sink, junction));
                junction.sink()
            }
        }
    }

    /// Whether a value of this type takes anything along.
    fn carries(&self, ty: Type) -> bool {
        self.is_coarse || self.types.layout(ty).pointers
    }

    /// Whether the compiler does at `id` what it surely does from the release with `feature` on.
    fn trusts(&mut self, feature: impl Behaviour, id: ExprId) -> bool {
        self.build.has(feature) || self.outlook.hopes(self.tree[id].span)
    }
}

impl<'a> Code<'a> {
    fn static_values(self, within: FuncId) -> StaticValues<'a> {
        StaticValues { tree: self.tree, usages: self.usages, build: self.build, within, is_blind: false }
    }
}
