//! Finds the slices that can grow in a stack buffer although they escape, as Go does from 1.26 (`analyze` in
//! `slice/slice.go`).
//!
//! Such a slice variable is the only reference to its array, until it *leaves* at one point: it is returned, or
//! assigned to something else. Go's source calls that point the transition from exclusive to nonexclusive. The pass
//! puts a move to the heap just before it:
//!
//! ```go
//! var s []int
//! for i := range n { s = append(s, i) }
//! return s // becomes s = moveToHeap(s); return s
//! ```
//!
//! A slice qualifies only if the pass understands every use of the variable. Those uses are `s = nil`, `s = []T{…}`,
//! `s = s[i:j]`, `s = append(s, …)`, `s[i]`, `len(s)`, `cap(s)`, `range s`, and passing `s` to a parameter that does
//! not leak.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::PassInput;
use crate::diagnostic::{Kind, Result, Span};
use crate::go::tree::{Builtin, Callee, Class, ExprId, ExprKind, FuncId, Node, Stmt, Tree, VarId};
use crate::message::message;
use crate::runtime::{BackingFeature, Buffer};
use crate::trace::GoBug;

/// The least [`SliceUses::weight`] for which the compiler uses a buffer. With a single append, the move to the heap
/// would cost as much as the buffer saves.
const LEAST_APPEND_WEIGHT: u32 = 2;

/// What the pass has found out about the slices that leave at one point.
#[derive(Default)]
pub(super) struct Leaving {
    /// The appends to those slices, each with how it uses the buffer.
    pub(super) appends: FxHashMap<ExprId, Buffer>,
    /// For each of those appends, where its slice leaves.
    pub(super) exits: FxHashMap<ExprId, Option<Span>>,
    /// The inlined calls of library functions that have got a new id, because a move was put before them.
    pub(super) preceded_calls: Vec<ExprId>,
    /// The addresses such as `&s[i].f` that escape, and that may still point into the buffer after the slice has moved.
    pub(super) dangling: FxHashSet<ExprId>,
    /// The bugs of this release's compiler that the program may run into.
    pub(super) suspected: Vec<GoBug>,
}

/// Finds the slices that leave at one point, and puts their moves to the heap into the tree.
pub(super) fn find(tree: &mut Tree, input: PassInput<'_>) -> Result<Leaving> {
    let mut leaving = Leaving::default();
    if !input.build.has_buffers(BackingFeature::ReturnedBuffers) {
        return Ok(leaving);
    }
    for func in &input.analysis.functions {
        let mut survey = Survey { tree, input, func: *func, slices: IndexMap::default(), loop_depth: 0 };
        for stmt in &tree[*func].body {
            survey.node((*stmt).into());
        }
        for (var, slice) in survey.slices {
            if let Some(exit) = slice.exit
                && !slice.ruled_out
                && slice.weight >= LEAST_APPEND_WEIGHT
            {
                refuse_append_after_move(tree, input, &slice, exit)?;
                leaving.record(tree, input, &slice, exit);
                leaving.insert_move(tree, var, &slice, exit);
            }
        }
    }
    Ok(leaving)
}

/// Refuses a slice that is appended to within the statement where it leaves, as can happen through an inlined call. The
/// compiler puts the move before the whole statement, so that append may put the slice back on the stack.
fn refuse_append_after_move(tree: &Tree, input: PassInput<'_>, slice: &SliceUses, exit: Node) -> Result<()> {
    if !matches!(exit, Node::Stmt(id) if !matches!(tree[id], Stmt::Range(_))) {
        return Ok(());
    }
    let mut late = None;
    tree.walk(exit, &mut |node| late = late.or(slice.appends.iter().find(|append| node == Node::Expr(**append))));
    let Some(append) = late else { return Ok(()) };
    let message = message!(error.moved_too_early, release = input.build.target.release());
    Err(Kind::Undecidable.at(tree[*append].span, message).hint(message!(hint.append_apart)))
}

impl Leaving {
    /// Records that the appends of `slice` use a buffer until `exit`.
    fn record(&mut self, tree: &Tree, input: PassInput<'_>, slice: &SliceUses, exit: Node) {
        let buffer = if slice.capacity_matters { Buffer::ByClass } else { Buffer::Whole };
        let exit_span = first_written(tree, exit);
        for append in &slice.appends {
            self.appends.insert(*append, buffer);
            self.exits.insert(*append, exit_span);
        }
        self.dangling.extend(slice.field_addresses.iter().filter(|id| input.analysis.escapes.allocations[id].escapes));
        if !slice.field_addresses.is_empty() {
            self.suspected.push(GoBug::FieldAddress);
        }
        if slice.ranged {
            self.suspected.push(GoBug::RangedBuffer);
        }
    }

    /// Puts the statement that moves `var` to the heap before `exit`.
    fn insert_move(&mut self, tree: &mut Tree, var: VarId, slice: &SliceUses, exit: Node) {
        let append = tree[slice.appends[0]].span.unwrap_or_default();
        let moving = tree.add_stmt(Stmt::MoveToHeap { slice: var, keeps_capacity: slice.capacity_matters, append });
        match exit {
            Node::Expr(call) => self.preceded_calls.push(tree.precede(call, vec![moving])),
            Node::Stmt(id) => {
                let original = tree.add_stmt(tree[id].clone());
                tree[id] = Stmt::Block(vec![moving, original]);
            }
        }
    }
}

/// The span of the first expression under `node` that the author wrote. It stands in for the span of a statement, which
/// has none.
fn first_written(tree: &Tree, node: Node) -> Option<Span> {
    match node {
        Node::Expr(id) if tree[id].span.is_some() => tree[id].span,
        _ => tree.children(node).into_iter().find_map(|child| first_written(tree, child)),
    }
}

/// What a function does with one slice variable.
#[derive(Default)]
struct SliceUses {
    /// Whether the variable has a use that the pass does not understand, or leaves more than once or inside a loop.
    ruled_out: bool,
    /// Where a second reference to the slice's array arises: a statement, or an inlined call of a library function.
    exit: Option<Node>,
    appends: Vec<ExprId>,
    /// An estimate of how often the slice is appended to. Each append counts 1, plus 1 for each loop that is around the
    /// append but not around the declaration.
    weight: u32,
    /// How many loops are around the variable's declaration.
    loop_depth: u32,
    /// Whether the program can see the slice's capacity. The slice then grows by size class, as it would on the heap,
    /// and keeps its capacity when it moves.
    capacity_matters: bool,
    /// The addresses such as `&s[i].f`, in a release that overlooks them.
    field_addresses: Vec<ExprId>,
    /// Whether the function has a `range s`, in a release that does not count that as leaving.
    ranged: bool,
}

/// The walk over one function that collects the uses of its slice variables.
struct Survey<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    func: FuncId,
    slices: IndexMap<VarId, SliceUses, FxBuildHasher>,
    loop_depth: u32,
}

impl Survey<'_> {
    /// The record for `var`, if it is a slice variable of this function whose elements fit in a stack buffer.
    fn slice(&mut self, var: VarId) -> Option<&mut SliceUses> {
        let (types, variable) = (self.input.types, &self.tree[var]);
        let is_own = variable.class != Class::Global && !self.tree[self.func].captures.contains(&var);
        let fits =
            types.shape(variable.ty).is_slice() && types.as_element(types.element(variable.ty)).per_stack_buffer() > 0;
        (fits && is_own).then(|| self.slices.entry(var).or_default())
    }

    fn rule_out(&mut self, var: VarId) {
        if let Some(slice) = self.slice(var) {
            slice.ruled_out = true;
        }
    }

    /// Visits `id` in a position where the pass understands a slice variable. If `id` is one, `note` updates its
    /// record. Any other expression is visited as usual.
    fn understood_use(&mut self, id: ExprId, note: impl FnOnce(&mut SliceUses)) {
        match self.tree[id].var() {
            Some(var) => {
                if let Some(slice) = self.slice(var) {
                    note(slice);
                }
            }
            None => self.node(id.into()),
        }
    }

    /// A function that records that a slice leaves at `at`. It rules the slice out if that is its second exit, or is in
    /// a loop that its declaration is not in.
    fn exit(&self, at: Node) -> impl Fn(&mut SliceUses) + use<> {
        let loop_depth = self.loop_depth;
        move |slice| {
            let has_left_before = slice.exit.replace(at).is_some();
            slice.ruled_out |= has_left_before || loop_depth > slice.loop_depth;
        }
    }

    /// Visits the children of `node`, except for the first `skipped` of them.
    fn children(&mut self, node: Node, skipped: usize) {
        for child in self.tree.children(node).into_iter().skip(skipped) {
            self.node(child);
        }
    }

    fn node(&mut self, node: Node) {
        let tree = self.tree;
        let id = match node {
            Node::Expr(id) => return self.expr(id),
            Node::Stmt(id) => id,
        };
        let loop_depth = self.loop_depth;
        for var in tree[id].defines() {
            if let Some(slice) = self.slice(var) {
                slice.loop_depth = loop_depth;
            }
        }
        match &tree[id] {
            Stmt::Assign { targets, values, .. } => {
                for (target, value) in targets.iter().zip(values) {
                    if !self.input.analysis.dead.contains(value) {
                        self.assign(*target, *value, node);
                    }
                }
            }
            Stmt::Return(values) => {
                let exit = self.exit(node);
                for value in values {
                    self.understood_use(*value, &exit);
                }
                // A bare `return` returns the named results.
                if values.is_empty() {
                    for result in &tree[self.func].results {
                        if let Some(slice) = self.slice(*result) {
                            exit(slice);
                        }
                    }
                }
            }
            Stmt::For(_) | Stmt::Range(_) => {
                let over =
                    if let Stmt::Range(range) = &tree[id] { tree[range.over].var().map(|_| range.over) } else { None };
                match over {
                    Some(over) if self.input.build.has(BackingFeature::RangeLeaves) => {
                        self.understood_use(over, self.exit(node))
                    }
                    Some(over) => self.understood_use(over, |slice| slice.ranged = true),
                    None => {}
                }
                self.loop_depth += 1;
                self.children(node, usize::from(over.is_some()));
                self.loop_depth -= 1;
            }
            stmt @ (Stmt::Unpack { .. } | Stmt::TypeSwitch(_)) => {
                for var in stmt.defines() {
                    self.rule_out(var);
                }
                self.children(node, 0);
            }
            Stmt::Declare(_)
            | Stmt::Update { .. }
            | Stmt::Eval(_)
            | Stmt::Block(_)
            | Stmt::Breakable { .. }
            | Stmt::If { .. }
            | Stmt::Switch(_)
            | Stmt::Labeled
            | Stmt::GotoTarget(_)
            | Stmt::Goto(_)
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Defer { .. }
            | Stmt::CheckNil { .. }
            | Stmt::MoveToHeap { .. }
            | Stmt::Allocate(_)
            | Stmt::Mark(_) => self.children(node, 0),
        }
    }

    /// Visits `target = value`, which is in the statement `stmt`. A slice variable that is the whole value leaves
    /// there.
    fn assign(&mut self, target: ExprId, value: ExprId, stmt: Node) {
        let (tree, loop_depth) = (self.tree, self.loop_depth);
        let is_target = |slice: ExprId| tree[target].var().is_some() && tree[slice].var() == tree[target].var();
        match tree[value].kind {
            ExprKind::Zero => self.understood_use(target, |_| {}),
            ExprKind::Composite { .. } => self.understood_use(target, |slice| slice.capacity_matters = true),
            ExprKind::Slice { base, max: None, .. } if is_target(base) => {
                self.understood_use(target, |slice| slice.capacity_matters = true);
                return self.children(value.into(), 1);
            }
            ExprKind::Append { slice, .. } if is_target(slice) => {
                self.understood_use(target, |slice| {
                    slice.appends.push(value);
                    slice.weight += 1 + loop_depth.saturating_sub(slice.loop_depth);
                });
                return self.children(value.into(), 1);
            }
            _ => self.node(target.into()),
        }
        self.understood_use(value, self.exit(stmt));
    }

    /// Visits an expression. A slice variable that is reached here is in a position that the pass does not understand.
    fn expr(&mut self, id: ExprId) {
        let (tree, types) = (self.tree, self.input.types);
        match &tree[id].kind {
            ExprKind::Var(var) => self.rule_out(*var),
            ExprKind::Closure(function) => {
                for var in &tree[*function].captures {
                    self.rule_out(*var);
                }
            }
            ExprKind::Inlined { results, .. } => {
                for var in results {
                    self.rule_out(*var);
                }
            }
            ExprKind::Index { base, index } => {
                self.understood_use(*base, |_| {});
                return self.node((*index).into());
            }
            ExprKind::Builtin { builtin: builtin @ (Builtin::Len | Builtin::Cap), args } => {
                return self.understood_use(args[0], |slice| slice.capacity_matters |= *builtin == Builtin::Cap);
            }
            ExprKind::Address { place } => {
                // `&s[i]` is a second reference to the array. So is `&s[i].f`, but not every release notices.
                let counts = self.input.build.has(BackingFeature::FieldAddressesCount)
                    || tree.enclosing(&tree[*place], types).is_none();
                match tree.slice_around(*place, types).and_then(|slice| self.slice(tree[slice].var()?)) {
                    Some(slice) if counts => slice.ruled_out = true,
                    Some(slice) => slice.field_addresses.push(id),
                    None => {}
                }
            }
            ExprKind::Call { args, .. } if self.input.analysis.inlining.inlined_opaque_calls.contains(&id) => {
                // The compiler inlines this library function, and so assigns each argument to a parameter.
                for arg in args {
                    self.understood_use(*arg, self.exit(id.into()));
                }
                return;
            }
            ExprKind::Call { callee, args } => return self.call(id, callee, args),
            _ => {}
        }
        self.children(id.into(), 0);
    }

    /// Visits a call that is not inlined. Passing a slice to a parameter that leaks nowhere is understood, but the
    /// callee might look at the capacity (`argLeak`).
    fn call(&mut self, id: ExprId, callee: &Callee, args: &[ExprId]) {
        let func = match callee {
            Callee::Static(named) => Some(named.func),
            Callee::Value(function) => {
                self.node((*function).into());
                self.input.static_values(self.tree, self.func).function(*function)
            }
            Callee::Interface(_) | Callee::Constraint(_) => None,
        };
        let PassInput { types, build, analysis } = self.input;
        let is_inlined = analysis.inlining.inlined_opaque_calls.contains(&id);
        for (at, arg) in args.iter().enumerate() {
            let leaks = func
                .filter(|_| self.tree[*arg].var().is_some())
                .and_then(|func| analysis.escapes.leaks(self.tree, types, build, func, at, is_inlined));
            match leaks {
                Some(leaks) if leaks.is_empty() => self.understood_use(*arg, |slice| slice.capacity_matters = true),
                _ => self.node((*arg).into()),
            }
        }
    }
}
