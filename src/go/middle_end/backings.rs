//! Where a `make`, a literal, a conversion or a `new` gets its memory (`walk`).

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::PassInput;
use super::escape::{self, EscapeState};
use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Conversion, Expr, ExprId, ExprKind, FuncId, Node, Origin, Stmt, Tree};
use crate::go::types::Type;
use crate::runtime::{BackingFeature, Behaviour, OldBacking};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::go) enum Backing {
    /// On the heap, with the capacity that was asked for.
    Heap,
    /// On the heap, with the capacity of the size class.
    RoundedHeap,
    Stack,
    /// On the stack if it takes at most 32 bytes, and else [`Self::Heap`].
    StackIfSmall,
    /// In a stack buffer of 32 elements, or else [`Self::RoundedHeap`].
    Buffer,
    BufferUnlessEmpty,
    /// Laid out by the linker.
    Static,
    /// The slice is the bytes of its string, or is never made.
    Borrowed,
}

/// More than one if the model can't tell.
pub(in crate::go) type Backings = SmallVec<[Backing; 4]>;

/// `best` has the fates under a hopeful outlook, if there was any doubt.
pub(super) fn decide(
    tree: &Tree,
    input: PassInput<'_>,
    best: Option<&FxHashMap<ExprId, EscapeState>>,
) -> FxHashMap<ExprId, Backings> {
    let is_early = input.build.has(OldBacking::SeesThroughGenericMethodValues);
    let binds_generic_methods =
        is_early && input.analysis.functions.iter().any(|func| binds_generic_method(tree, *func));
    let switches_on_types = tree.stmts.iter().any(|stmt| matches!(stmt, Stmt::TypeSwitch(_)));
    let mut decider =
        Decider { tree, input, best, binds_generic_methods, switches_on_types, decided: FxHashMap::default() };
    for func in &input.analysis.functions {
        tree.walk_body(*func, &mut |node| decider.node(*func, node));
    }
    decider.decided
}

/// Whether `func` has a value such as `stack.Push`, for a `Stack[int]`.
fn binds_generic_method(tree: &Tree, func: FuncId) -> bool {
    let is_generic = |method: FuncId| tree[method].shaped || matches!(tree[method].origin, Origin::Wrapper);
    let binds =
        |expr: &Expr| matches!(expr.kind, ExprKind::MethodValue { method: Some(method), .. } if is_generic(method));
    tree[func].body.iter().any(|stmt| tree.any(*stmt, &binds))
}

struct Decider<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    best: Option<&'a FxHashMap<ExprId, EscapeState>>,
    /// The first compilers with generics make a function literal of such a value, and see through it.
    binds_generic_methods: bool,
    switches_on_types: bool,
    decided: FxHashMap<ExprId, Backings>,
}

impl Decider<'_> {
    fn has(&self, feature: impl Behaviour) -> bool {
        self.input.build.has(feature)
    }

    fn gives_bytes(&self, id: ExprId) -> bool {
        let types = self.input.types;
        types.underlying(types.element(self.tree[id].ty)) == Type::BYTE
    }

    /// The string that `id` makes a slice of.
    fn converted(&self, id: ExprId) -> Option<ExprId> {
        if let ExprKind::Convert { how: Conversion::ToSlice, operand, .. } = self.tree[id].kind {
            Some(operand)
        } else {
            None
        }
    }

    /// A parent comes before its operands, and may spare them an array.
    fn node(&mut self, func: FuncId, node: Node) {
        let spared = match node {
            Node::Stmt(id) => {
                if let Stmt::Range(range) = &self.tree[id] {
                    Some(range.over).filter(|over| self.gives_bytes(*over))
                } else {
                    None
                }
            }
            Node::Expr(id) => match &self.tree[id].kind {
                ExprKind::Builtin { builtin: Builtin::Len, args } => {
                    Some(args[0]).filter(|slice| !self.gives_bytes(*slice) && !self.has(OldBacking::MakesRunesToCount))
                }
                ExprKind::Append { .. } | ExprKind::Address { .. } => None,
                _ => return self.allocation(func, id),
            },
        };
        if let Some(slice) = spared.filter(|slice| self.converted(*slice).is_some()) {
            self.decided.insert(slice, Backings::from_slice(&[Backing::Borrowed]));
        }
    }

    fn allocation(&mut self, func: FuncId, id: ExprId) {
        let Some(&worst) = self.input.analysis.escapes.allocations.get(&id).filter(|_| !self.decided.contains_key(&id))
        else {
            return;
        };
        // The first compilers with generics inline them in ways that the model does not follow.
        let is_untracked =
            self.tree[func].shaped && self.has(OldBacking::InlinesGenericCodeDifferently) || self.binds_generic_methods;
        let best = if is_untracked {
            EscapeState { escapes: false, ..worst }
        } else {
            self.best.map_or(worst, |best| best[&id])
        };
        let between = EscapeState { escapes: best.escapes, mutated: worst.mutated };
        let mut backings: Backings =
            [worst, between, best].into_iter().map(|fate| self.backing(func, id, fate)).collect();
        // The old analysis loses track of some arrays, and a later one overlooks that a deferred call builds a literal.
        let is_literal = matches!(self.tree[id].kind, ExprKind::Composite { .. });
        if (is_literal || self.switches_on_types) && self.has(OldBacking::LosesTrackOfArrays)
            || matches!(self.tree[func].origin, Origin::DeferWrapper)
                && self.has(OldBacking::MayKeepDeferredOperandsOnStack)
        {
            backings.push(match self.tree[id].kind {
                ExprKind::Make { .. } => Backing::Stack,
                _ => self.backing(func, id, EscapeState { escapes: false, ..worst }),
            });
        }
        backings.dedup();
        self.decided.insert(id, backings);
    }

    fn joins(&self, id: ExprId) -> bool {
        let is_sum = |text: ExprId| matches!(self.tree[text].kind, ExprKind::Binary { op: BinaryOp::Add, .. });
        self.converted(id).is_some_and(is_sum) && self.gives_bytes(id) && self.has(BackingFeature::ConcatenatedBytes)
    }

    fn backing(&self, func: FuncId, id: ExprId, EscapeState { escapes, mutated }: EscapeState) -> Backing {
        let exact = if escapes { Backing::Heap } else { Backing::Stack };
        let Some(text) = self.converted(id) else {
            let is_variable = matches!(self.tree[id].kind, ExprKind::Make { .. })
                && escape::constant_capacity(self.input.static_values(self.tree, func), self.input.types, id).is_none();
            return match (is_variable && !escapes, self.input.build.buffers) {
                (false, _) => exact,
                (true, true) => Backing::StackIfSmall,
                (true, false) => Backing::Heap,
            };
        };
        let constant = self.tree[text].constant().filter(|_| !self.has(OldBacking::RoundsConstantBytes));
        match constant {
            _ if !mutated && self.gives_bytes(id) && self.has(BackingFeature::ZeroCopyBytes) => Backing::Borrowed,
            Some(Constant::String(bytes)) if bytes.len() > 64 << 10 => Backing::Heap,
            Some(_) => exact,
            None if escapes => Backing::RoundedHeap,
            None if !self.joins(id) => Backing::Buffer,
            None if self.has(BackingFeature::ConcatenationBuffers) => Backing::BufferUnlessEmpty,
            None => Backing::RoundedHeap,
        }
    }
}
