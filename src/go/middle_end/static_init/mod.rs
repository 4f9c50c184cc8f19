//! Static initialization: finds the parts of package variables that the compiler turns into static data, so that no
//! code has to make them (`staticinit/sched.go`).
//!
//! Constants, composite literals and `[]byte("text")` become static data. An array in static data is on neither the
//! heap nor the stack, and its capacity is exactly its length. Any part that is not static is *dynamic*, and is
//! assigned when the program starts. In `var s = []int{1, f()}`, the array is static and `f()` is dynamic.
//!
//! From Go 1.21 the compiler also looks into an inlined call of a function that is a single `return`, and substitutes
//! the arguments for the parameters:
//!
//! ```go
//! func toBytes(s string) []byte { return []byte(s) }
//! var greeting = toBytes("hello") // compiled as []byte("hello"), so its capacity is 5
//! ```
//!
//! The pass does not change the tree. It corrects the backings, and tells the order pass about the dynamic parts.

mod copies;
mod inlined_calls;
mod old_compilers;

use rustc_hash::{FxHashMap, FxHashSet};

use self::copies::Copies;
use super::PassInput;
use super::backings::{Backing, Backings};
use crate::diagnostic::Result;
use crate::go::tree::{Class, Conversion, Expr, ExprId, ExprKind, Node, Origin, Stmt, StmtId, Tree, VarId};

/// What the order pass needs to know about static initialization.
#[derive(Default)]
pub(super) struct StaticData {
    /// The dynamic parts of static data. They are listed only for statements with a call, where their order matters.
    pub(super) dynamic_parts: FxHashSet<ExprId>,
    pub(super) copies: Copies,
    /// For each statement, the reads of package variables in the arguments that were substituted for parameters.
    pub(super) substituted: FxHashMap<StmtId, Vec<ExprId>>,
}

/// Goes through the package's initializer, and changes the `backings` of the arrays that are static data.
pub(super) fn lay_out(
    tree: &Tree,
    input: PassInput<'_>,
    backings: &mut FxHashMap<ExprId, Backings>,
) -> Result<StaticData> {
    let mut walk = StaticInit {
        tree,
        input,
        backings,
        arguments: FxHashMap::default(),
        dynamic_parts: Vec::new(),
        reads: Vec::new(),
    };
    let (mut static_data, mut has_seen_change) = (StaticData::default(), false);
    let initializers =
        input.analysis.functions.iter().filter(|func| matches!(tree[**func].origin, Origin::Initializer));
    for stmt in initializers.flat_map(|func| &tree[*func].body) {
        has_seen_change = has_seen_change || copies::is_seen_to_modify_variables(tree, input, *stmt);
        let Stmt::Assign { targets, values, .. } = &tree[*stmt] else { continue };
        let (&[target], &[value]) = (&targets[..], &values[..]) else { continue };
        walk.value(value, false);
        let (dynamic_parts, reads) = (std::mem::take(&mut walk.dynamic_parts), std::mem::take(&mut walk.reads));
        if tree.any(value, &Expr::was_call) {
            static_data.dynamic_parts.extend(dynamic_parts);
            let mut substituted = Vec::new();
            for argument in walk.arguments.values() {
                tree.walk(*argument, &mut |node| substituted.extend(walk.global_at(node).map(|(_, read)| read)));
            }
            static_data.substituted.insert(*stmt, substituted);
        }
        walk.arguments.clear();
        if !has_seen_change {
            static_data.copies.note(tree, *stmt, target, value, reads)?;
        }
    }
    Ok(static_data)
}

/// The state of the walk over one statement of the initializer.
struct StaticInit<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    backings: &'a mut FxHashMap<ExprId, Backings>,
    /// The argument that is substituted for each parameter of an inlined call.
    arguments: FxHashMap<VarId, ExprId>,
    /// The dynamic parts of the statement's static data.
    dynamic_parts: Vec<ExprId>,
    /// The package variables that are the whole value or a whole part of it, each with the expression that reads it.
    reads: Vec<(VarId, ExprId)>,
}

impl StaticInit<'_> {
    /// Sorts the value `id` into static data and dynamic parts (`StaticAssign`). `is_part` says whether `id` is inside
    /// static data, and not the whole value of the variable.
    fn value(&mut self, id: ExprId, is_part: bool) {
        let tree = self.tree;
        match &tree[id].kind {
            ExprKind::Var(var) => match self.arguments.get(var) {
                Some(argument) => self.value(*argument, is_part),
                None => {
                    self.reads.extend(self.global_at(id.into()));
                    if is_part {
                        self.dynamic_parts.push(id);
                    }
                }
            },
            ExprKind::Const(_) | ExprKind::Zero => {}
            ExprKind::Convert { how: Conversion::Identity | Conversion::Retype, operand, .. } => {
                self.value(*operand, is_part)
            }
            ExprKind::Convert { how: Conversion::ToSlice, operand, .. }
                if self.is_constant(*operand)
                    && self.input.types.layout(self.input.types.element(tree[id].ty)).size == 1 =>
            {
                self.set_backing(id, Backing::Static)
            }
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } if tree[*operand].shaped.is_none() => {
                self.set_backing(id, Backing::Static);
                self.value(*operand, true)
            }
            ExprKind::Composite { elements } => {
                self.set_backing(id, Backing::Static);
                for element in elements {
                    self.value(element.value, true);
                }
            }
            ExprKind::CompositeAddress { composite } => {
                self.set_backing(id, Backing::Static);
                self.value(*composite, true);
            }
            ExprKind::Inlined { setup, body, .. } if !old_compilers::runs_inlined_calls(self.input.build) => {
                match self.substitute_arguments(setup, *body) {
                    Some(result) => {
                        if is_part {
                            self.dynamic_parts.push(id);
                        }
                        self.value(result, is_part);
                    }
                    None if is_part => self.dynamic_part(id),
                    None => {}
                }
            }
            _ if is_part => self.dynamic_part(id),
            _ => {}
        }
    }

    /// Records a dynamic part. Substituting an argument may turn the `n` of `make([]T, n)` or the `s` of `[]byte(s)`
    /// into a constant, which gets another backing. The model then allows for both backings.
    fn dynamic_part(&mut self, part: ExprId) {
        let tree = self.tree;
        self.dynamic_parts.push(part);
        tree.walk(part, &mut |node| {
            let Node::Expr(id) = node else { return };
            let (operand, backing) = match tree[id].kind {
                ExprKind::Convert { how: Conversion::ToSlice, operand, .. } => (operand, Backing::Heap),
                ExprKind::Make { len: Some(len), cap } => (cap.unwrap_or(len), Backing::Stack),
                _ => return,
            };
            if tree[operand].constant().is_none() && self.is_constant(operand) {
                self.backings.entry(id).and_modify(|backings| backings.push(backing));
            }
        });
    }

    /// If `node` reads a package variable, gives that variable and the expression.
    fn global_at(&self, node: Node) -> Option<(VarId, ExprId)> {
        let Node::Expr(id) = node else { return None };
        Some((self.tree[id].var().filter(|var| self.tree[*var].class == Class::Global)?, id))
    }

    /// Makes `backing` the only backing of `id`, if `id` allocates at all.
    fn set_backing(&mut self, id: ExprId, backing: Backing) {
        self.backings.entry(id).and_modify(|backings| *backings = Backings::from_slice(&[backing]));
    }

    /// Whether `id` is a constant once the arguments are substituted for the parameters.
    fn is_constant(&self, id: ExprId) -> bool {
        match &self.tree[id].kind {
            ExprKind::Const(_) => true,
            ExprKind::Var(var) => self.arguments.get(var).is_some_and(|argument| self.is_constant(*argument)),
            ExprKind::Binary { left, right, .. } => self.is_constant(*left) && self.is_constant(*right),
            _ => false,
        }
    }
}
