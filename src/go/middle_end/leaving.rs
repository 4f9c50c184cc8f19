//! From Go 1.26: finds the slices that are alone with their array until they leave at one point (`slice/slice.go`).
//! They grow in a stack buffer, and move to the heap there.
//!
//! ```go
//! var s []int
//! for i := range n { s = append(s, i) }
//! return s // becomes s = moveToHeap(s); return s
//! ```

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::PassInput;
use crate::diagnostic::{Kind, Result, Span};
use crate::go::tree::{Builtin, Callee, Class, ExprId, ExprKind, FuncId, Node, Stmt, Tree, VarId};
use crate::runtime::{BackingFeature, Buffer};
use crate::trace::GoBug;

#[derive(Default)]
pub(super) struct Leaving {
    /// The appends of such slices, and how they use the buffer.
    pub(super) appends: FxHashMap<ExprId, Buffer>,
    /// For each of those, where its slice leaves.
    pub(super) exits: FxHashMap<ExprId, Option<Span>>,
    /// The new ids of the library's inlined calls that a move now precedes.
    pub(super) preceded_calls: Vec<ExprId>,
    pub(super) dangling: FxHashSet<ExprId>,
    pub(super) suspected: Vec<GoBug>,
}

/// Also puts the moves into the tree.
pub(super) fn find(tree: &mut Tree, input: PassInput<'_>) -> Result<Leaving> {
    let mut leaving = Leaving::default();
    for func in input.analysis.functions.iter().filter(|_| input.build.has_buffers(BackingFeature::ReturnedBuffers)) {
        let mut survey = Survey { tree, input, func: *func, slices: IndexMap::default(), loop_depth: 0 };
        tree[*func].body.iter().for_each(|stmt| survey.node((*stmt).into()));
        for (var, slice) in survey.slices {
            let Some(exit) = slice.exit.filter(|_| !slice.ruled_out && slice.weight >= 2) else { continue };
            if matches!(exit, Node::Stmt(id) if !matches!(tree[id], Stmt::Range(_))) {
                let mut late = None;
                tree.walk(exit, &mut |node| {
                    late = late.or(slice.appends.iter().find(|append| node == Node::Expr(**append)))
                });
                if let Some(append) = late {
                    let message = format!(
                        "Go {} moves this slice to the heap before the same statement appends to it, so it may read a dead stack",
                        input.build.target.release()
                    );
                    return Err(Kind::Undecidable
                        .at(tree[*append].span, message)
                        .hint("make the call that appends in a statement of its own"));
                }
            }
            let buffer = if slice.capacity_matters { Buffer::ByClass } else { Buffer::Whole };
            leaving.appends.extend(slice.appends.iter().map(|append| (*append, buffer)));
            leaving
                .dangling
                .extend(slice.field_addresses.iter().filter(|id| input.analysis.escapes.allocations[id].escapes));
            leaving.suspected.extend((!slice.field_addresses.is_empty()).then_some(GoBug::FieldAddress));
            leaving.suspected.extend(slice.ranged.then_some(GoBug::RangedBuffer));
            let append = tree[slice.appends[0]].span.unwrap_or_default();
            let exit_span = first_written(tree, exit);
            leaving.exits.extend(slice.appends.iter().map(|own| (*own, exit_span)));
            let moving = tree.add_stmt(Stmt::MoveToHeap { slice: var, keeps_capacity: slice.capacity_matters, append });
            match exit {
                Node::Expr(call) => leaving.preceded_calls.push(tree.precede(call, vec![moving])),
                Node::Stmt(id) => {
                    let own = tree.add_stmt(tree[id].clone());
                    tree[id] = Stmt::Block(vec![moving, own]);
                }
            }
        }
    }
    Ok(leaving)
}

/// A statement has no span of its own.
fn first_written(tree: &Tree, node: Node) -> Option<Span> {
    match node {
        Node::Expr(id) if tree[id].span.is_some() => tree[id].span,
        _ => tree.children(node).into_iter().find_map(|child| first_written(tree, child)),
    }
}

/// What a function does with one slice variable.
#[derive(Default)]
struct Slice {
    ruled_out: bool,
    /// The statement, or the inlined call of a library function, where a second reference to its array arises.
    exit: Option<Node>,
    appends: Vec<ExprId>,
    /// One for each append, and one for each loop around it.
    weight: u32,
    loop_depth: u32,
    capacity_matters: bool,
    field_addresses: Vec<ExprId>,
    ranged: bool,
}

struct Survey<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    func: FuncId,
    slices: IndexMap<VarId, Slice, FxBuildHasher>,
    loop_depth: u32,
}

impl Survey<'_> {
    fn slice(&mut self, var: VarId) -> Option<&mut Slice> {
        let (types, variable) = (self.input.types, &self.tree[var]);
        let is_own = variable.class != Class::Global && !self.tree[self.func].captures.contains(&var);
        let fits =
            types.shape(variable.ty).is_slice() && types.as_element(types.element(variable.ty)).per_stack_buffer() > 0;
        (fits && is_own).then(|| self.slices.entry(var).or_default())
    }

    fn rule_out(&mut self, var: VarId) {
        self.slice(var).into_iter().for_each(|slice| slice.ruled_out = true);
    }

    /// A use that the pass understands, if `id` is a slice variable.
    fn understand(&mut self, id: ExprId, note: impl FnOnce(&mut Slice)) {
        match self.tree[id].var() {
            Some(var) => self.slice(var).into_iter().next().map_or((), note),
            None => self.node(id.into()),
        }
    }

    fn exit(&self, at: Node) -> impl Fn(&mut Slice) + use<> {
        let loop_depth = self.loop_depth;
        move |slice| slice.ruled_out |= slice.exit.replace(at).is_some() || loop_depth > slice.loop_depth
    }

    fn children(&mut self, node: Node, skipped: usize) {
        self.tree.children(node).into_iter().skip(skipped).for_each(|child| self.node(child));
    }

    fn node(&mut self, node: Node) {
        let tree = self.tree;
        let id = match node {
            Node::Expr(id) => return self.expr(id),
            Node::Stmt(id) => id,
        };
        let loop_depth = self.loop_depth;
        tree[id].defines().for_each(|var| self.slice(var).into_iter().for_each(|slice| slice.loop_depth = loop_depth));
        match &tree[id] {
            Stmt::Assign { targets, values, .. } => {
                let pairs = targets.iter().zip(values).filter(|(_, value)| !self.input.analysis.dead.contains(value));
                pairs.collect::<Vec<_>>().into_iter().for_each(|(target, value)| self.assign(*target, *value, node));
            }
            Stmt::Return(values) => {
                let exit = self.exit(node);
                values.iter().for_each(|value| self.understand(*value, &exit));
                let implied = tree[self.func].results.iter().filter(|_| values.is_empty());
                implied.for_each(|result| self.slice(*result).into_iter().for_each(&exit));
            }
            Stmt::For(_) | Stmt::Range(_) => {
                let over =
                    if let Stmt::Range(range) = &tree[id] { tree[range.over].var().map(|_| range.over) } else { None };
                match over {
                    Some(over) if self.input.build.has(BackingFeature::RangeLeaves) => {
                        self.understand(over, self.exit(node))
                    }
                    Some(over) => self.understand(over, |slice| slice.ranged = true),
                    None => {}
                }
                self.loop_depth += 1;
                self.children(node, usize::from(over.is_some()));
                self.loop_depth -= 1;
            }
            stmt @ (Stmt::Unpack { .. } | Stmt::TypeSwitch(_)) => {
                stmt.defines().for_each(|var| self.rule_out(var));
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
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Defer { .. }
            | Stmt::CheckNil { .. }
            | Stmt::MoveToHeap { .. }
            | Stmt::Mark(_) => self.children(node, 0),
        }
    }

    fn assign(&mut self, target: ExprId, value: ExprId, stmt: Node) {
        let (tree, loop_depth) = (self.tree, self.loop_depth);
        let is_target = |slice: ExprId| tree[target].var().is_some() && tree[slice].var() == tree[target].var();
        match tree[value].kind {
            ExprKind::Zero => self.understand(target, |_| {}),
            ExprKind::Composite { .. } => self.understand(target, |slice| slice.capacity_matters = true),
            ExprKind::Slice { base, max: None, .. } if is_target(base) => {
                self.understand(target, |slice| slice.capacity_matters = true);
                return self.children(value.into(), 1);
            }
            ExprKind::Append { slice, .. } if is_target(slice) => {
                self.understand(target, |slice| {
                    slice.appends.push(value);
                    slice.weight += 1 + loop_depth.saturating_sub(slice.loop_depth);
                });
                return self.children(value.into(), 1);
            }
            _ => self.node(target.into()),
        }
        self.understand(value, self.exit(stmt));
    }

    fn expr(&mut self, id: ExprId) {
        let (tree, types) = (self.tree, self.input.types);
        match &tree[id].kind {
            ExprKind::Var(var) => self.rule_out(*var),
            ExprKind::Closure(literal) => tree[*literal].captures.iter().for_each(|var| self.rule_out(*var)),
            ExprKind::Inlined { results, .. } => results.iter().for_each(|var| self.rule_out(*var)),
            ExprKind::Index { base, index } => {
                self.understand(*base, |_| {});
                return self.node((*index).into());
            }
            ExprKind::Builtin { builtin: builtin @ (Builtin::Len | Builtin::Cap), args } => {
                return self.understand(args[0], |slice| slice.capacity_matters |= *builtin == Builtin::Cap);
            }
            ExprKind::Address { place } => {
                let counts = self.input.build.has(BackingFeature::FieldAddressesCount)
                    || tree.enclosing(&tree[*place], types).is_none();
                match tree.slice_around(*place, types).and_then(|slice| self.slice(tree[slice].var()?)) {
                    Some(slice) if counts => slice.ruled_out = true,
                    Some(slice) => slice.field_addresses.push(id),
                    None => {}
                }
            }
            ExprKind::Call { args, .. } if self.input.analysis.inlining.inlined_opaque_calls.contains(&id) => {
                return args.iter().for_each(|arg| self.understand(*arg, self.exit(id.into())));
            }
            ExprKind::Call { callee, args } => return self.call(id, callee, args),
            _ => {}
        }
        self.children(id.into(), 0);
    }

    /// A function that neither keeps nor writes to a slice can still look at its capacity.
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
                Some(leaks) if leaks.is_empty() => self.understand(*arg, |slice| slice.capacity_matters = true),
                _ => self.node((*arg).into()),
            }
        }
    }
}
