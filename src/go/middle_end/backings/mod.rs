//! Decides where a `make`, a composite literal, a conversion or a `new` gets its memory, which the model calls its
//! *backing*. The compiler decides this in `walk`, from the results of escape analysis.
//!
//! The backing sets the capacity that the program sees. For a string `s` of 5 bytes:
//!
//! ```go
//! a := []byte(s)       // only read: shares the bytes of s from Go 1.22, capacity 5
//! b := []byte(s)       // written to, but does not escape: a stack buffer, capacity 32
//! c := []byte(s)       // escapes: the heap, capacity 8
//! d := []byte("hello") // a constant: capacity 5 from Go 1.12
//! ```
//!
//! The memory of a new string is decided in [`strings`], and that of a value in an interface in [`interfaces`].
//! Appends are not decided here, but in `leaving.rs` and `buffers.rs`.

mod interfaces;
mod old_compilers;
mod strings;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::PassInput;
use super::escape::{self, EscapeState};
use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Conversion, ExprId, ExprKind, FuncId, Node, Stmt, Tree};
use crate::go::types::Type;
use crate::runtime::{BackingFeature, Behaviour};

/// A constant string with more bytes than this is converted on the heap, even if the slice does not escape
/// (`MaxImplicitStackVarSize`, in `walkStringToBytes` of `walk/convert.go`).
const LARGEST_CONSTANT_ON_STACK: usize = 64 * 1024;

/// Where an allocation gets its memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::go) enum Backing {
    /// The memory is on the heap, and a slice has the capacity that was asked for.
    Heap,
    /// The array is on the heap, and its capacity is rounded up to a size class.
    RoundedHeap,
    /// The memory is on the stack, and a slice has the capacity that was asked for.
    Stack,
    /// A `make` whose size is not constant: on the stack if it takes at most 32 bytes, and otherwise as [`Self::Heap`].
    StackIfSmall,
    /// A conversion from a string: in a stack buffer with capacity 32 if it fits, and otherwise as
    /// [`Self::RoundedHeap`]. A new string is in such a buffer too, or otherwise as [`Self::Heap`].
    Buffer,
    /// `[]byte(a + b)`: like [`Self::Buffer`], except that an empty result has capacity 0.
    BufferUnlessEmpty,
    /// The memory is in the program's static data, so nothing is allocated at run time.
    Static,
    /// A conversion from a string that allocates nothing. The slice shares the string's bytes, or is never made.
    /// Likewise a string that shares the bytes of a slice, or is never made.
    Borrowed,
}

impl Backing {
    /// The heap or the stack, for an allocation that depends on nothing but whether it escapes.
    fn exact(state: EscapeState) -> Self {
        if state.escapes { Self::Heap } else { Self::Stack }
    }
}

/// The backings that an allocation may have. There is more than one if the model can't tell which is right.
pub(in crate::go) type Backings = SmallVec<[Backing; 4]>;

/// Decides the backings of every allocation. If the model was unsure what an old compiler inlines, `best` has the
/// escape states under the optimistic assumption.
pub(super) fn decide(
    tree: &Tree,
    input: PassInput<'_>,
    best: Option<&FxHashMap<ExprId, EscapeState>>,
) -> FxHashMap<ExprId, Backings> {
    let old_doubts = old_compilers::Doubts::of(tree, input);
    let mut decider =
        Decider { tree, input, best, old_doubts, inner_sums: FxHashSet::default(), decided: FxHashMap::default() };
    for func in &input.analysis.functions {
        tree.walk_body(*func, &mut |node| decider.node(*func, node));
    }
    decider.decided
}

struct Decider<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    best: Option<&'a FxHashMap<ExprId, EscapeState>>,
    old_doubts: old_compilers::Doubts,
    /// The concatenations that are a part of a longer one, and that the walk has yet to come to.
    inner_sums: FxHashSet<ExprId>,
    decided: FxHashMap<ExprId, Backings>,
}

impl Decider<'_> {
    fn has(&self, feature: impl Behaviour) -> bool {
        self.input.build.has(feature)
    }

    /// Whether the elements of `id` are bytes.
    fn gives_bytes(&self, id: ExprId) -> bool {
        let types = self.input.types;
        types.underlying(types.element(self.tree[id].ty)) == Type::BYTE
    }

    /// If `id` converts a string to a slice, gives the string.
    fn converted(&self, id: ExprId) -> Option<ExprId> {
        if let ExprKind::Convert { how: Conversion::ToSlice, operand, .. } = self.tree[id].kind {
            Some(operand)
        } else {
            None
        }
    }

    /// Decides the backing of `node`, or of its operand: `range []byte(s)` and `len([]rune(s))` read the string
    /// directly and make no array. The walk visits a node before its operands, so such a decision comes first.
    fn node(&mut self, func: FuncId, node: Node) {
        self.spare_strings(node);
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
                    let only_counts = !old_compilers::makes_runes_to_count(self.input.build);
                    Some(args[0]).filter(|slice| !self.gives_bytes(*slice) && only_counts)
                }
                ExprKind::Append { .. } | ExprKind::Address { .. } => None,
                _ => return self.allocation(func, id),
            },
        };
        if let Some(slice) = spared.filter(|slice| self.converted(*slice).is_some()) {
            self.decide(slice, Backing::Borrowed);
        }
    }

    fn decide(&mut self, id: ExprId, backing: Backing) {
        self.decided.insert(id, Backings::from_slice(&[backing]));
    }

    /// Decides the backings of `id`, if it is an allocation. It gets one for each escape state from the worst to the
    /// best, and those are all the same unless the model is unsure about an old compiler.
    fn allocation(&mut self, func: FuncId, id: ExprId) {
        let Some(&worst) = self.input.analysis.escapes.allocations.get(&id).filter(|_| !self.decided.contains_key(&id))
        else {
            return;
        };
        let value = match self.tree[id].kind {
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } => {
                Some(self.box_backing(func, operand, worst))
            }
            ExprKind::Convert { how: Conversion::ToString, .. } | ExprKind::Binary { .. } => {
                Some(self.string_backing(id, worst))
            }
            _ if self.input.types.shape(self.tree[id].ty).is_map() => Some(Backing::exact(worst)),
            _ => None,
        };
        // These are counted only from Go 1.21, where the model has no doubts, so the worst state is the only one.
        if let Some(backing) = value {
            return self.decide(id, backing);
        }

        let best = if self.old_inlining_is_unknown(func) {
            EscapeState { escapes: false, ..worst }
        } else {
            self.best.map_or(worst, |best| best[&id])
        };
        let between = EscapeState { escapes: best.escapes, mutated: worst.mutated };
        let mut backings: Backings =
            [worst, between, best].into_iter().map(|state| self.backing(func, id, state)).collect();
        backings.extend(self.old_backing_if_escape_is_missed(func, id, worst));
        backings.dedup();
        if let Some(sum) = self.converted(id).filter(|_| self.concatenates(id) && backings[0] != Backing::Borrowed) {
            self.decide(sum, Backing::Borrowed);
        }
        self.decided.insert(id, backings);
    }

    /// Whether `id` is a `[]byte(a + b)` that the compiler concatenates straight into the slice.
    fn concatenates(&self, id: ExprId) -> bool {
        let is_sum = |text: ExprId| matches!(self.tree[text].kind, ExprKind::Binary { op: BinaryOp::Add, .. });
        self.converted(id).is_some_and(is_sum) && self.gives_bytes(id) && self.has(BackingFeature::ConcatenatedBytes)
    }

    /// The backing of the allocation `id` in the function `func`, given whether it escapes and is written to.
    fn backing(&self, func: FuncId, id: ExprId, state: EscapeState) -> Backing {
        let (EscapeState { escapes, mutated }, exact) = (state, Backing::exact(state));
        let Some(text) = self.converted(id) else {
            let is_variable = matches!(self.tree[id].kind, ExprKind::Make { .. })
                && escape::constant_capacity(self.input.static_values(self.tree, func), self.input.types, id).is_none();
            return match (is_variable && !escapes, self.input.build.buffers) {
                (false, _) => exact,
                (true, true) => Backing::StackIfSmall,
                (true, false) => Backing::Heap,
            };
        };
        let constant = self.tree[text].constant().filter(|_| !old_compilers::rounds_constant_bytes(self.input.build));
        match constant {
            _ if !mutated && self.gives_bytes(id) && self.has(BackingFeature::ZeroCopyBytes) => Backing::Borrowed,
            Some(Constant::String(bytes)) if bytes.len() > LARGEST_CONSTANT_ON_STACK => Backing::Heap,
            Some(_) => exact,
            None if escapes => Backing::RoundedHeap,
            None if !self.concatenates(id) => Backing::Buffer,
            None if self.has(BackingFeature::ConcatenationBuffers) => Backing::BufferUnlessEmpty,
            None => Backing::RoundedHeap,
        }
    }
}
