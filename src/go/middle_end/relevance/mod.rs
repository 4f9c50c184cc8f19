//! Finds the expressions whose values can *matter*: those that can change what the program allocates or prints, or
//! whether it fails on purpose. Go's compiler has no such pass. The model needs it for two things:
//!
//! - A random number or the time can be made up, as long as it can't matter. Otherwise the program is refused.
//! - To see a benchmark's iterations repeat, the evaluator has to observe only the decisions that can matter.
//!
//! ```go
//! data := make([]int, n)                         // n matters, since it is the size of an allocation
//! for i := range data { data[i] = rand.Intn(9) } // the elements don't matter so far
//! if data[0] > data[1] { data[0] = data[1] }     // they still don't, since only elements depend on the comparison
//! if data[0] > 4 { big = append(big, data[0]) }  // now they do, since an append depends on this one
//! ```
//!
//! The pass computes a backward slice. It builds a [`graph`] of what depends on what, and then finds all that the
//! allocations and the output depend on. A statement depends on its operands, and on the conditions under which it
//! runs. The order of statements plays no part, and all calls of a function are treated as one. So the pass may find
//! that a value matters when it does not, but never the reverse.
//!
//! The one exception is a runtime error, such as an index out of range. The evaluator checks for that itself.

mod calls;
mod carried;
mod exprs;
mod graph;
mod stmts;

use rustc_hash::{FxHashMap, FxHashSet};

use self::graph::{Graph, Region, Value, Vertex};
use crate::diagnostic::{Kind, Result, Span};
use crate::go::tree::{Class, ExprId, FuncId, Label, Program, Tree, VarId};
use crate::go::types::Types;
use crate::message::message;

/// The result of the pass. By default, everything matters.
#[derive(Default)]
pub(in crate::go) struct Relevance {
    irrelevant: FxHashSet<ExprId>,
    /// Whether it is certain that nothing which matters is carried from one run of a benchmark to later code.
    pub(in crate::go) benchmarks_leave_nothing: bool,
}

impl Relevance {
    /// Whether the value of `id` can matter. It can if the pass has not looked at it, as in most of the library.
    pub(in crate::go) fn matters(&self, id: ExprId) -> bool {
        !self.irrelevant.contains(&id)
    }
}

/// Runs the pass, if the program needs it. `is_on_stack` tells the allocations that take nothing from the heap, and
/// `shows_variables` says that the page shows the values of variables. Fails if a value that is left to chance matters.
pub(in crate::go) fn analyse(
    program: &Program,
    is_on_stack: &dyn Fn(Allocated) -> bool,
    shows_variables: bool,
) -> Result<Relevance> {
    if !program.uses.benchmarks && !program.uses.chance {
        return Ok(Relevance::default());
    }
    let mut graph = Graph::default();
    let control = graph.vertex();
    let mut analyser = Analyser {
        program,
        tree: &program.tree,
        types: &program.types,
        is_on_stack,
        shows_variables,
        graph,
        homes: FxHashMap::default(),
        exprs: Vec::new(),
        functions: FxHashMap::default(),
        waiting: Vec::new(),
        function_values: Vec::new(),
        dynamic_calls: Vec::new(),
        chance: Vec::new(),
        calls: Vec::new(),
        writes: Vec::new(),
        function: program.entries[0],
        control,
        labels: Vec::new(),
        span: None,
    };
    analyser.whole_program();
    let carried = analyser.carried_state();
    let Analyser { graph, exprs, chance, .. } = analyser;
    let needed_by = graph.solve();
    // Through an `unsafe.Pointer`, memory can be read as another type. The graph does not follow that, so in a program
    // with such a pointer everything matters.
    let reached = chance.iter().find_map(|source| needed_by.get(source).copied());
    if let Some(span) = reached.or((program.uses.addresses && program.uses.chance).then_some(None)) {
        let message = message!(error.random);
        return Err(Kind::Undecidable.at(span, message).hint(message!(hint.no_chance)));
    }
    if program.uses.addresses {
        return Ok(Relevance::default());
    }
    // An expression has several vertices if it is both read and assigned to, as the target of `+=` is.
    let mut irrelevant: FxHashSet<_> = exprs.iter().map(|(id, _)| *id).collect();
    for (id, _) in exprs.iter().filter(|(_, vertex)| needed_by.contains_key(vertex)) {
        irrelevant.remove(id);
    }
    Ok(Relevance { irrelevant, benchmarks_leave_nothing: !needed_by.contains_key(&carried) })
}

/// Something that may be allocated on the heap.
#[derive(Clone, Copy)]
pub(in crate::go) enum Allocated {
    Variable(VarId),
    /// A `new`, a composite literal or a function literal.
    Expr(ExprId),
}

struct Analyser<'a> {
    program: &'a Program,
    tree: &'a Tree,
    types: &'a Types,
    is_on_stack: &'a dyn Fn(Allocated) -> bool,
    shows_variables: bool,
    graph: Graph,
    /// The region that holds each variable.
    homes: FxHashMap<VarId, Region>,
    /// The vertex for the value of each expression that has been visited.
    exprs: Vec<(ExprId, Vertex)>,
    /// For each function that can run, the vertex that stands for whether it runs, and how far.
    functions: FxHashMap<FuncId, Vertex>,
    /// Those of the functions whose bodies are yet to be visited.
    waiting: Vec<FuncId>,
    /// The functions that are used as values.
    function_values: Vec<calls::FunctionValue>,
    /// The calls of function values. Each may call any function value of its type.
    dynamic_calls: Vec<calls::DynamicCall>,
    /// The values that are left to chance.
    chance: Vec<Vertex>,
    /// Each caller, with a function that it may call.
    calls: Vec<(FuncId, FuncId)>,
    /// The numbers of the graph's writes that each function makes.
    writes: Vec<(FuncId, std::ops::Range<usize>)>,

    /// The function whose body is being visited.
    function: FuncId,
    /// The vertex that stands for whether the current statement runs.
    control: Vertex,
    /// That vertex for each statement around this one that `break` or `continue` can leave.
    labels: Vec<(Label, Vertex)>,
    /// The latest expression that the author wrote.
    span: Option<Span>,
}

impl Analyser<'_> {
    fn whole_program(&mut self) {
        for entry in &self.program.entries {
            self.runs(*entry);
        }
        for (var, variable) in (0..).map(VarId).zip(&self.tree.variables) {
            if self.shows_variables && variable.class == Class::Global && variable.name.is_some() {
                self.span = variable.span;
                self.show(var);
            }
        }
        // Linking a call to a function can find more functions, with more calls and more function values in them.
        while !self.waiting.is_empty() {
            while let Some(func) = self.waiting.pop() {
                (self.function, self.control) = (func, self.functions[&func]);
                let function = &self.tree[func];
                for var in function.params.iter().chain(&function.results) {
                    self.declare(*var);
                }
                let first_write = self.graph.write_count();
                self.statements(&function.body);
                self.writes.push((func, first_write..self.graph.write_count()));
            }
            self.link_dynamic_calls();
        }
    }

    /// The vertex that stands for whether `func` runs. The function's body will be visited.
    fn runs(&mut self, func: FuncId) -> Vertex {
        *self.functions.entry(func).or_insert_with(|| {
            self.waiting.push(func);
            self.graph.vertex()
        })
    }

    fn home(&mut self, var: VarId) -> Region {
        *self.homes.entry(var).or_insert_with(|| self.graph.region())
    }

    fn read(&mut self, var: VarId) -> Value {
        let home = self.home(var);
        self.graph.load(self.types, home, self.tree[var].ty, &[])
    }

    fn write(&mut self, var: VarId, value: Value) {
        let home = self.home(var);
        self.graph.store(self.types, home, self.tree[var].ty, value, &[self.control]);
    }

    /// Notes that the page can show `var`, and all that it points to.
    fn show(&mut self, var: VarId) {
        let value = self.read(var);
        let all = self.graph.with_contents(self.types, value, self.tree[var].ty);
        self.effect(&[all]);
    }

    fn declare(&mut self, var: VarId) {
        if !(self.is_on_stack)(Allocated::Variable(var)) {
            self.effect(&[]);
        }
    }

    /// Notes that the current statement allocates, prints or fails, in a way that depends on `operands`.
    fn effect(&mut self, operands: &[Vertex]) {
        for vertex in operands.iter().chain([&self.control]) {
            self.graph.needed.push((*vertex, self.span));
        }
    }
}
