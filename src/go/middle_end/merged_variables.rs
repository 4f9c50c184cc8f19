//! Finds the variables on the heap that share one allocation (`newHeapaddr` and `flushPendingHeapAllocations` in
//! `ssagen/ssa.go`).
//!
//! From Go 1.25, variables without pointers share an allocation of up to 16 bytes if they are declared in the same
//! *basic block*, which is a run of machine code without a branch. Many operations hide a branch:
//!
//! ```go
//! a, b := 1, 2 // one allocation of 16 bytes
//! keep(&a, &b)
//!
//! c := s[0]    // two allocations, because the check of the index comes between them
//! d := 2
//! keep(&c, &d)
//! ```

use rustc_hash::FxHashMap;

use super::{Backing, Backings, PassInput};
use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Callee, Conversion, ExprId, ExprKind, Node, Stmt, StmtId, Tree, VarId};
use crate::go::types::{Int, Shape, Type};
use crate::runtime::BackingFeature;

/// The most bytes that one shared allocation holds (`maxAggregatedHeapAllocation`).
const MOST_BYTES: u64 = 16;

/// The runtime has a function for each number of concatenated strings up to this. More are passed in a slice literal.
const MOST_SEPARATE_STRINGS: usize = 5;

/// A map literal with more constant entries than this is filled by a loop (`maplit` in `walk/complit.go`).
const MOST_UNROLLED_ENTRIES: usize = 25;

/// What becomes of the allocation of a variable that may share one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::go) enum Merging {
    /// The variable is the first of several, and allocates this many bytes for all of them.
    First(u64),
    /// An earlier variable has allocated this one too.
    Later,
    /// The model can't tell whether there is a branch between this variable and the one before.
    Unknown,
}

/// Whether the compiler generates a branch for some code. For code with several parts, it is the greatest answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Branches {
    No,
    Perhaps,
    Yes,
}

impl From<bool> for Branches {
    fn from(branches: bool) -> Self {
        if branches { Self::Yes } else { Self::No }
    }
}

/// Goes through the ordered `tree`. A variable that is not in the result has an allocation of its own.
pub(super) fn find(
    tree: &Tree,
    input: PassInput<'_>,
    backings: &FxHashMap<ExprId, Backings>,
) -> FxHashMap<VarId, Merging> {
    let (pending, found) = (Vec::new(), FxHashMap::default());
    let mut finder = Finder { tree, input, backings, pending, is_in_doubt: false, may_end_at_call: false, found };
    if input.build.has(BackingFeature::MergesSmallVariables) {
        for func in &input.analysis.functions {
            tree.walk_body(*func, &mut |node| {
                finder.may_end_at_call |= matches!(node, Node::Stmt(id) if matches!(tree[id], Stmt::Defer { .. }));
            });
            finder.statements(&tree[*func].body);
            finder.end_block();
        }
    }

    finder.found
}

struct Finder<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    backings: &'a FxHashMap<ExprId, Backings>,
    /// The variables that share the latest allocation of the current basic block.
    pending: Vec<VarId>,
    /// Whether the basic block may have ended since the first of those.
    is_in_doubt: bool,
    /// Whether this may still be the first basic block of a function with a `defer`. If the `defer` is open-coded, that
    /// block ends before its first call, even one of the runtime (`call` in `ssagen/ssa.go`).
    ///
    /// ```go
    /// a := 1
    /// f()    // a and b would share an allocation without the defer
    /// b := 2
    /// defer keep(&a, &b)
    /// ```
    may_end_at_call: bool,
    found: FxHashMap<VarId, Merging>,
}

impl Finder<'_> {
    fn statements(&mut self, body: &[StmtId]) {
        for stmt in body {
            self.stmt(*stmt);
        }
    }

    fn stmt(&mut self, id: StmtId) {
        match &self.tree[id] {
            Stmt::Allocate(var) => self.allocate(*var),
            Stmt::Block(body) => self.statements(body),
            // An inlined body goes on in the caller's basic block, and ends with a label.
            Stmt::Breakable { body, .. } => {
                self.statements(body);
                self.end_block();
            }
            Stmt::If { then, otherwise, .. } => self.separate(&[then, otherwise]),
            Stmt::For(each) => {
                self.separate(&[&each.body, &each.post]);
                self.separate_sequences(each.condition);
            }
            Stmt::Range(range) => {
                self.separate(&[&range.body]);
                self.separate_sequences(range.key.into_iter().chain(range.value));
            }
            Stmt::Switch(switch) => {
                self.end_block();
                for clause in &switch.clauses {
                    self.separate(&[&clause.body]);
                    self.separate_sequences(clause.cases.iter().copied());
                }
            }
            Stmt::TypeSwitch(switch) => {
                self.separate(&Vec::from_iter(switch.clauses.iter().map(|clause| &clause.body[..])))
            }
            Stmt::Labeled
            | Stmt::GotoTarget(_)
            | Stmt::Goto(_)
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Return(_)
            | Stmt::MoveToHeap { .. } => self.end_block(),
            Stmt::Declare(_)
            | Stmt::Assign { .. }
            | Stmt::Unpack { .. }
            | Stmt::Update { .. }
            | Stmt::Eval(_)
            | Stmt::Defer { .. }
            | Stmt::CheckNil { .. }
            | Stmt::Mark(_) => self.simple_statement(id),
        }
    }

    /// Goes through lists of statements that each start and end a basic block.
    fn separate(&mut self, bodies: &[&[StmtId]]) {
        self.end_block();
        for body in bodies {
            self.statements(body);
            self.end_block();
        }
    }

    /// Like [`Self::separate`], for the statements that the order pass has left inside these expressions.
    fn separate_sequences(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        for id in exprs {
            if let ExprKind::Sequence { first, .. } = &self.tree[id].kind {
                self.separate(&[first]);
            }
        }
    }

    fn simple_statement(&mut self, id: StmtId) {
        if self.pending.is_empty() && !self.may_end_at_call {
            return;
        }
        let mut branches = match self.tree[id] {
            Stmt::Update { op, value, .. } => self.operator(op, value),
            // A `defer` has a branch unless it is open-coded, which the model does not work out.
            Stmt::Defer { .. } => Branches::Perhaps,
            _ => Branches::No,
        };
        self.tree.walk(id, &mut |node| {
            if let Node::Expr(part) = node {
                branches = branches.max(self.operation(part));
                if self.may_end_at_call && !self.input.only_reads(self.tree, part) {
                    branches = branches.max(Branches::Perhaps);
                }
            }
        });
        self.may_end_at_call &= !self.is_sure_to_call(id);

        match branches {
            Branches::No => {}
            Branches::Perhaps => self.is_in_doubt = !self.pending.is_empty(),
            Branches::Yes => self.end_block(),
        }
    }

    /// Whether the statement calls one of the program's own functions at once. A library function may have no call in the
    /// machine code.
    fn is_sure_to_call(&self, id: StmtId) -> bool {
        let tree = self.tree;
        !matches!(tree[id], Stmt::Defer { .. })
            && tree.any(id, &|part| {
                matches!(&part.kind, ExprKind::Call { callee: Callee::Static(named), .. } if tree[named.func].routine().is_none())
            })
    }

    /// Whether the operation of `id` branches, apart from its operands.
    fn operation(&self, id: ExprId) -> Branches {
        let (tree, types, ty) = (self.tree, self.input.types, self.tree[id].ty);
        let backing = self.backings.get(&id).map(|backings| backings[0]);

        match &tree[id].kind {
            _ if self.may_read_dictionary(id) => Branches::Perhaps,
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Blank
            | ExprKind::Var(_)
            | ExprKind::Func(_)
            | ExprKind::Closure(_)
            | ExprKind::MethodValue { .. }
            | ExprKind::Field { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Deref { .. }
            | ExprKind::Address { .. }
            | ExprKind::MapIndex { .. }
            | ExprKind::Unary { .. }
            | ExprKind::CompositeAddress { .. }
            | ExprKind::New => Branches::No,
            // The compiler replaces `s[:]` and `s[0:]` with `s`, unless `s` is an array.
            ExprKind::Slice { base, low, high: None, .. }
                if !types.shape(tree[*base].ty).is_pointer()
                    && low.is_none_or(|low| tree[low].constant().is_some_and(Constant::is_zero)) =>
            {
                Branches::No
            }
            ExprKind::Slice { .. } | ExprKind::Logical { .. } | ExprKind::Assert { .. } => Branches::Yes,
            ExprKind::Append { items, .. } => (!items.is_empty()).into(),
            ExprKind::Composite { elements } if !elements.is_empty() && self.may_be_array_in_registers(ty) => {
                Branches::Perhaps
            }
            ExprKind::Index { base, .. } if self.may_be_array_in_registers(tree[*base].ty) => Branches::Perhaps,
            ExprKind::Composite { .. } => types.shape(ty).is_slice().into(),
            ExprKind::Index { base, .. } if types.shape(tree[*base].ty).is_slice() => Branches::Yes,
            // The compiler drops the check of a constant index into an array, and of some others, such as `i&3`.
            ExprKind::Index { base, index } if tree[*index].constant().is_some() => {
                (types.shape(tree[*base].ty).is_string() && tree[*base].constant().is_none()).into()
            }
            ExprKind::Index { index, .. } if tree[*index].var().is_some() && tree[*index].ty == Type::INT => {
                Branches::Yes
            }
            ExprKind::Binary { .. } if types.shape(ty).is_string() => {
                (tree.concatenated(id).len() > MOST_SEPARATE_STRINGS).into()
            }
            ExprKind::Binary { op, right, .. } => self.operator(*op, *right),
            ExprKind::Convert { how, operand, .. } => self.conversion(*how, *operand, ty, backing),
            ExprKind::Make { .. } if backing == Some(Backing::Heap) => Branches::No,
            ExprKind::MapLiteral { entries, .. } if backing == Some(Backing::Heap) => {
                (entries.len() > MOST_UNROLLED_ENTRIES).into()
            }
            ExprKind::Make { .. } if types.shape(ty).is_channel() => Branches::No,
            ExprKind::Make { .. } if backing == Some(Backing::Stack) && types.shape(ty).is_slice() => Branches::Yes,
            ExprKind::Call { callee, .. } => self.call(id, callee),
            ExprKind::Builtin { builtin: Builtin::Len | Builtin::Cap, args } => {
                types.shape(tree[args[0]].ty).is_map().into()
            }
            ExprKind::Builtin {
                builtin:
                    Builtin::Print | Builtin::Println | Builtin::Delete | Builtin::Send | Builtin::Receive | Builtin::Close,
                ..
            } => Branches::No,
            ExprKind::Index { .. }
            | ExprKind::Make { .. }
            | ExprKind::MapLiteral { .. }
            | ExprKind::Builtin { .. }
            | ExprKind::Sequence { .. }
            | ExprKind::Inlined { .. }
            | ExprKind::ReadTwice { .. }
            | ExprKind::Sugar(_) => Branches::Perhaps,
        }
    }

    /// Whether `ty` is an array that fits in registers, such as `[1]int`. If such an array is there, the compiler checks even a
    /// constant index into it, and a literal assigns its element by index (`assign` and `exprCheckPtr` in `ssagen/ssa.go`).
    fn may_be_array_in_registers(&self, ty: Type) -> bool {
        self.input.types.shape(ty).is_array() && self.input.fits_registers(ty)
    }

    /// Whether `id` is an operation of generic code that takes a type from the dictionary. The compiler checks the index of
    /// that entry for some of them, such as a conversion to an interface.
    fn may_read_dictionary(&self, id: ExprId) -> bool {
        let tree = self.tree;
        // The function literal that stands for a generic method value has no shape in the tree, so any function counts.
        let is_generic =
            |id: ExprId| tree[id].shaped.is_some() || matches!(self.input.types.shape(tree[id].ty), Shape::Func(_));

        match &tree[id].kind {
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } => is_generic(id) || is_generic(*operand),
            ExprKind::MapIndex { map, .. } => is_generic(*map),
            ExprKind::Builtin { builtin: Builtin::Delete, args } => is_generic(args[0]),
            ExprKind::Make { .. } | ExprKind::MapLiteral { .. } => is_generic(id),
            _ => false,
        }
    }

    /// Whether the call `id` branches. It does if it is inlined, since the inlined body ends with a label. But for some library
    /// functions the compiler has machine code of its own.
    fn call(&self, id: ExprId, callee: &Callee) -> Branches {
        let routine = if let Callee::Static(named) = callee { self.tree[named.func].routine() } else { None };

        match routine.map(|routine| routine.path) {
            Some("runtime.KeepAlive") => Branches::No,
            Some(path) if path.starts_with("math.") || path.contains("bits.") => Branches::Perhaps,
            _ => self.input.analysis.inlining.inlined_opaque_calls.contains(&id).into(),
        }
    }

    /// Whether a binary operator with this `right` operand branches.
    fn operator(&self, op: BinaryOp, right: ExprId) -> Branches {
        let (shape, is_constant) = (self.input.types.shape(self.tree[right].ty), self.tree[right].constant().is_some());

        match (op, shape) {
            // The check for zero is left out if the basic block has set the divisor to a constant.
            (BinaryOp::Div | BinaryOp::Rem, Shape::Int(_)) if !is_constant => Branches::Perhaps,
            (BinaryOp::Shl | BinaryOp::Shr, Shape::Int(int)) => (int.signed && !is_constant).into(),
            (
                BinaryOp::Eq | BinaryOp::Ne,
                Shape::String | Shape::Interface(_) | Shape::Struct(_) | Shape::Array(..),
            ) => Branches::Perhaps,
            (BinaryOp::Add, Shape::String) => (self.tree.concatenated(right).len() >= MOST_SEPARATE_STRINGS).into(),
            _ => Branches::No,
        }
    }

    /// Whether converting `operand` to the type `to` branches.
    fn conversion(&self, how: Conversion, operand: ExprId, to: Type, backing: Option<Backing>) -> Branches {
        let types = self.input.types;
        let shapes = [self.tree[operand].ty, to].map(|ty| types.shape(ty));

        match how {
            Conversion::Identity | Conversion::Retype | Conversion::ToInterface | Conversion::ToString => Branches::No,
            Conversion::Number => {
                let has_float = shapes.iter().any(|shape| matches!(shape, Shape::Float(_)));
                let has_unsigned =
                    shapes.iter().any(|shape| matches!(shape, Shape::Int(Int { signed: false, bits: 32.. })));
                if has_float && has_unsigned { Branches::Perhaps } else { Branches::No }
            }
            Conversion::ToSlice if backing == Some(Backing::RoundedHeap) || backing == Some(Backing::Buffer) => {
                Branches::No
            }
            Conversion::ToSlice => Branches::Perhaps,
            Conversion::BetweenInterfaces | Conversion::ToArray | Conversion::ToArrayPointer => Branches::Yes,
        }
    }

    /// The size and the alignment that `var` has in a shared allocation. On 32-bit systems, a value of 8 bytes or more is
    /// aligned for atomic access (`allocSizeAndAlign`).
    fn size_and_alignment(&self, var: VarId) -> (u64, u64) {
        let layout = self.input.types.layout(self.tree[var].ty);
        if self.input.build.target.arch().word() == 4 && layout.align == 4 && layout.size >= 8 {
            (layout.size.next_multiple_of(8), 8)
        } else {
            (layout.size, layout.align)
        }
    }

    fn pending_bytes(&self) -> u64 {
        self.pending.iter().map(|var| self.size_and_alignment(*var).0).sum()
    }

    fn allocate(&mut self, var: VarId) {
        let (size, _) = self.size_and_alignment(var);
        if self.input.types.layout(self.tree[var].ty).pointers || !(1..MOST_BYTES).contains(&size) {
            return;
        }

        // A variable that does not fit starts a new allocation, whether or not there was a branch.
        let follows_unknown = self.pending.last().is_some_and(|last| self.found.get(last) == Some(&Merging::Unknown));
        if self.pending_bytes() + size > MOST_BYTES && !follows_unknown {
            self.settle();
        }
        if self.is_in_doubt {
            self.found.insert(var, Merging::Unknown);
        }
        self.pending.push(var);
    }

    fn end_block(&mut self) {
        self.settle();
        self.may_end_at_call = false;
    }

    /// Settles the allocation that the pending variables share.
    fn settle(&mut self) {
        self.pending.retain(|var| !self.found.contains_key(var));
        if let [first, _, ..] = self.pending[..] {
            let alignment = self.pending.iter().fold(1, |most, var| most.max(self.size_and_alignment(*var).1));
            self.found.insert(first, Merging::First(self.pending_bytes().next_multiple_of(alignment)));
            self.found.extend(self.pending[1..].iter().map(|var| (*var, Merging::Later)));
        }
        self.pending.clear();
        self.is_in_doubt = false;
    }
}
