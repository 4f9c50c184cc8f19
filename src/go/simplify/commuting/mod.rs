//! Finds the loops over a map that give the same result in any order.
//!
//! Go leaves the order of a map to chance, so the evaluator has to run a program once for every order, which it can
//! afford only for a few entries. If a loop's iterations *commute*, one order stands for all, and the map can have any
//! size. This pass is the model's own: Go's compiler has nothing like it.
//!
//! # The rule
//!
//! The iterations commute if, leaving aside the variables that the loop declares:
//!
//! 1. Nothing that the loop writes is also read by it. The read in an update such as `sum += v` does not count.
//! 2. All writes to the same memory are one kind of [`Change`](aliasing::Change) whose order does not matter, such as
//!    adding integers.
//! 3. If the loop can exit early, it only searches: it has one exit, can't panic, and writes nothing but constants,
//!    just before that exit.
//!
//! The entry `other[k]` for the loop's own key `k` is exempt from the first two, since each iteration has another.
//! Calls of the author's functions are followed, and pure library functions are allowed.
//!
//! # Invariants
//!
//! - The analysis is conservative. Whatever it does not understand gives [`OrderMayMatter`], which costs only the speed
//!   or a refusal.
//! - What can't be known before the program runs is listed in the loop's [`Effects`], and `eval/values/map_order.rs`
//!   checks it.
//! - The pass runs first in `simplify`, on the tree as it is written, and changes nothing but
//!   [`Range::iteration_order`] and [`Function::effects`](crate::go::tree::Function::effects).
//!
//! # Example
//!
//! ```go
//! for k, v := range m {
//!     sum += v               // adds to the variable sum
//!     seen[k] = true         // writes the iteration's own entry
//!     keys = append(keys, k) // appends to the variable keys
//! }
//! ```
//!
//! Apart from its three updates, this loop reads only the variable `seen`, to find the map. None of the updates changes
//! that variable, so the order of the iterations does not matter. The loop's effects have
//! `needs_distinct_keys`, and also `appends`, for which the evaluator refuses to read the new elements of `keys` until
//! they are sorted. With `if sum > 10 { continue }` in the body, the loop would read `sum`, and break the first rule.

mod aliasing;
mod exprs;
mod stmts;
mod updates;

use rustc_hash::{FxHashMap, FxHashSet};

use self::aliasing::{AliasClass, Change};
use crate::go::tree::{Effects, ExprKind, FuncId, IterationOrder, Label, Origin, Range, Stmt, StmtId, Tree, VarId};
use crate::go::types::{Shape, Types};

/// The analysis gives up on a loop with more nodes than this, counting the functions that it calls. That bounds the
/// time which it takes.
const MOST_NODES: usize = 1_000;

/// Decides the [`IterationOrder`] of every range over a map or a function.
pub(super) fn mark(tree: &mut Tree, types: &Types) {
    let is_over_map = |stmt: &Stmt| matches!(stmt, Stmt::Range(range) if types.shape(tree[range.over].ty).is_map());
    if !tree.stmts.iter().any(is_over_map) {
        return;
    }
    let addressed = addressed_variables(tree, types);
    let mut has_library_iterator = false;
    for id in (0..tree.stmts.len() as u32).map(StmtId) {
        let Stmt::Range(range) = &tree[id] else { continue };
        let is_in_library = tree[range.over].span.is_none();
        let order = match types.shape(tree[range.over].ty) {
            Shape::Map(..) if is_in_library => {
                has_library_iterator = true;
                IterationOrder::UpToCallee
            }
            // A function may be an iterator over a map, as `maps.Keys(m)` is.
            Shape::Map(..) | Shape::Func(_) => match Analysis::new(tree, types, &addressed).effects_of_loop(range) {
                Ok(effects) => IterationOrder::Commutes(effects),
                Err(OrderMayMatter) => IterationOrder::MayMatter,
            },
            _ => continue,
        };
        let Stmt::Range(range) = &mut tree[id] else { unreachable!("the statement was a range a moment ago") };
        range.iteration_order = order;
    }
    // The library's loops over a map call a function that they are given, which may be any function literal.
    if has_library_iterator {
        for func in (0..tree.functions.len() as u32).map(FuncId) {
            tree[func].effects = Analysis::new(tree, types, &addressed).effects_of_callback(func).ok();
        }
    }
}

/// The variables whose address is taken anywhere in the program.
fn addressed_variables(tree: &Tree, types: &Types) -> FxHashSet<VarId> {
    let mut addressed = FxHashSet::default();
    for expr in &tree.exprs {
        if let ExprKind::Address { place } = expr.kind {
            addressed.extend(tree.variable_around(place, types));
        }
    }
    addressed
}

/// The analysis can't show that the iterations commute.
struct OrderMayMatter;

type Result<T = ()> = std::result::Result<T, OrderMayMatter>;

/// Gives up on the loop unless `condition` holds.
fn require(condition: bool) -> Result {
    if condition { Ok(()) } else { Err(OrderMayMatter) }
}

/// Collects what the body of one loop reads and writes.
struct Analysis<'a> {
    tree: &'a Tree,
    types: &'a Types,
    /// The variables that a pointer may lead to.
    addressed: &'a FxHashSet<VarId>,
    /// The loop's first variable, if no pointer can change it.
    key: Option<VarId>,
    /// The label of the loop itself.
    label: Option<Label>,
    /// The variables that belong to one iteration: those that the loop or a function that it calls declares.
    locals: FxHashSet<VarId>,
    /// The labels of the loops and switches inside the body. A jump to one of them stays in the iteration.
    inner_labels: Vec<Label>,
    /// The functions whose bodies are being followed, outermost first.
    call_stack: Vec<FuncId>,
    reads: FxHashSet<AliasClass>,
    writes: FxHashMap<AliasClass, Change>,
    /// How many statements leave the loop early.
    exits: usize,
    /// How many writes there are after which the loop may go on. `found = true; break` does not count.
    writes_without_exit: usize,
    /// Whether an iteration may panic or never end, so that it matters whether an exit comes before it.
    may_panic: bool,
    effects: Effects,
    /// How many nodes have been visited, for [`MOST_NODES`].
    nodes: usize,
}

impl<'a> Analysis<'a> {
    fn new(tree: &'a Tree, types: &'a Types, addressed: &'a FxHashSet<VarId>) -> Self {
        Self {
            tree,
            types,
            addressed,
            key: None,
            label: None,
            locals: FxHashSet::default(),
            inner_labels: Vec::new(),
            call_stack: Vec::new(),
            reads: FxHashSet::default(),
            writes: FxHashMap::default(),
            exits: 0,
            writes_without_exit: 0,
            may_panic: false,
            effects: Effects::default(),
            nodes: 0,
        }
    }

    /// The effects of the loop, if its iterations commute.
    fn effects_of_loop(mut self, range: &Range) -> Result<Effects> {
        let tree = self.tree;
        // After `for k = range m`, the outer variable `k` holds whichever key came last.
        let has_target = range.key.into_iter().chain(range.value).any(|target| !tree[target].is_blank());
        require(!has_target || !range.defines.is_empty())?;

        self.key = range.key.and_then(|key| tree[key].var()).filter(|key| !self.addressed.contains(key));
        self.label = Some(range.label);
        self.locals.extend(&range.defines);
        self.statements(&range.body)?;

        require(!self.has_conflict())?;
        let only_searches = self.writes_without_exit == 0 && !self.may_panic && self.exits <= 1;
        require(self.exits == 0 || only_searches)?;
        Ok(Effects { only_searches, ..self.effects })
    }

    /// The effects of `func`, if it is a function literal that the library can call for a map's entries in any order.
    /// It must write nothing, never panic, and read no map, since `maps.DeleteFunc` changes one between the calls.
    fn effects_of_callback(mut self, func: FuncId) -> Result<Effects> {
        require(matches!(self.tree[func].origin, Origin::FuncLiteral))?;
        self.function(func)?;
        let reads_map = self.reads.iter().any(|class| matches!(class, AliasClass::Entry(_) | AliasClass::OwnEntry(_)));
        require(self.writes.is_empty() && !self.may_panic && !reads_map)?;
        Ok(Effects { only_searches: true, ..Effects::default() })
    }

    /// Follows a call into the body of `func`. It gives up on recursion.
    fn function(&mut self, func: FuncId) -> Result {
        require(!self.call_stack.contains(&func))?;
        let function = &self.tree[func];
        self.call_stack.push(func);
        self.locals.extend(function.params.iter().chain(&function.results));
        self.statements(&function.body)?;
        self.call_stack.pop();
        Ok(())
    }
}
