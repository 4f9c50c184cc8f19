//! Finds the conversions of bytes to a string that the compiler drops very late, because the string is only looked up in a
//! map (the rule for `slicebytetostring` in `ssa/_gen/generic.rules`, from Go 1.25).
//!
//! ```go
//! k := string(b) // no copy, because the look-up is the only use, and nothing is written to memory in between
//! n := m[k]
//!
//! delete(m, string(b)) // no copy either
//! ```
//!
//! The model follows the string through plain assignments. If anything else comes before the look-up, such as a branch, it
//! does not know whether the bytes are copied.

use rustc_hash::FxHashMap;

use super::order::LARGEST_FAST_ELEMENT;
use super::{Backing, Backings, PassInput};
use crate::go::tree::{Builtin, ExprId, ExprKind, Node, Stmt, StmtId, Tree, VarId};
use crate::runtime::BackingFeature;

/// Goes through the ordered `tree`, and corrects the `backings` of those conversions.
pub(super) fn spare(tree: &Tree, input: PassInput<'_>, backings: &mut FxHashMap<ExprId, Backings>) {
    if !input.build.has(BackingFeature::SparesCopiedKeys)
        || !backings.keys().any(|id| tree.is_string_of_bytes(*id, input.types))
    {
        return;
    }
    for func in &input.analysis.functions {
        let mut body = Body { tree, input, stmts: Vec::new(), reads: FxHashMap::default(), conversions: Vec::new() };
        for stmt in &tree[*func].body {
            body.add(*stmt);
        }

        for (conversion, made) in &body.conversions {
            let Some(backings) = backings.get_mut(conversion).filter(|own| own[0] != Backing::Borrowed) else {
                continue;
            };
            match body.is_dropped(*made) {
                Some(true) => backings[0] = Backing::Borrowed,
                Some(false) => {}
                None => backings.push(Backing::Borrowed),
            }
        }
    }
}

/// One use of a value, in the statement with the index `at` in [`Body::stmts`].
#[derive(Clone, Copy)]
struct Use {
    at: usize,
    purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The value is the key of a look-up or a `delete`.
    Key,
    /// The value is assigned to this variable, which is in registers.
    Copy(VarId),
    Other,
}

/// The statements of one function, and how they use strings.
struct Body<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    /// All the statements, each before those inside it.
    stmts: Vec<StmtId>,
    reads: FxHashMap<VarId, Vec<Use>>,
    conversions: Vec<(ExprId, Use)>,
}

impl Body<'_> {
    fn add(&mut self, id: StmtId) {
        let (tree, at) = (self.tree, self.stmts.len());
        self.stmts.push(id);

        match &tree[id] {
            Stmt::Assign { targets, values, .. } => {
                for (target, value) in targets.iter().zip(values) {
                    let copy = tree[*target].var().filter(|var| self.input.is_in_registers(tree, *var));
                    self.add_operands(*target, at, Purpose::Other);
                    self.add_value(*value, Use { at, purpose: copy.map_or(Purpose::Other, Purpose::Copy) });
                }
            }
            Stmt::Update { target, value, .. } if tree[*target].var().is_none() => {
                self.add_operands(*target, at, Purpose::Other);
                self.add_value(*value, Use { at, purpose: Purpose::Other });
            }
            _ => tree.each_child(id, |child| match child {
                Node::Expr(value) => self.add_value(value, Use { at, purpose: Purpose::Other }),
                Node::Stmt(inner) => self.add(inner),
            }),
        }
    }

    fn add_value(&mut self, id: ExprId, used: Use) {
        let (tree, id) = (self.tree, self.tree.unconverted(id));
        match tree[id].kind {
            ExprKind::Var(var) => self.reads.entry(var).or_default().push(used),
            ExprKind::Closure(func_literal) if !self.input.analysis.dead.contains(&id) => {
                for var in &tree[func_literal].captures {
                    self.reads.entry(*var).or_default().push(Use { purpose: Purpose::Other, ..used });
                }
            }
            _ if tree.is_string_of_bytes(id, self.input.types) => self.conversions.push((id, used)),
            _ => {}
        }
        self.add_operands(id, used.at, Purpose::Key);
    }

    /// Adds the operands of `id`. If it is an operation on a map, its key has the purpose `of_key`.
    fn add_operands(&mut self, id: ExprId, at: usize, of_key: Purpose) {
        let (tree, key) = (self.tree, self.key_of(id));
        tree.each_child(id, |child| match child {
            Node::Expr(operand) => {
                self.add_value(operand, Use { at, purpose: if key == Some(operand) { of_key } else { Purpose::Other } })
            }
            Node::Stmt(inner) => self.add(inner),
        });
    }

    /// If `id` is a look-up or a `delete` for which the runtime takes a string by value, gives the key.
    fn key_of(&self, id: ExprId) -> Option<ExprId> {
        let (tree, types) = (self.tree, self.input.types);
        let (map, key) = match &tree[id].kind {
            ExprKind::MapIndex { map, key } => (*map, *key),
            ExprKind::Builtin { builtin: Builtin::Delete, args } => (args[0], args[1]),
            _ => return None,
        };

        (types.shape(tree[key].ty).is_string()
            && types.layout(types.element(tree[map].ty)).size <= LARGEST_FAST_ELEMENT)
            .then_some(key)
    }

    /// Whether the compiler drops the conversion that has the use `made`. It is `None` if the model can't tell.
    fn is_dropped(&self, made: Use) -> Option<bool> {
        let mut used = made;
        while let Purpose::Copy(var) = used.purpose {
            let reads = self.reads.get(&var).map_or(&[][..], Vec::as_slice);
            match *reads {
                [only] if only.at > used.at => used = only,
                // The reads of a variable that changes may be of different strings.
                _ if self.input.analysis.inlining.usages.get(var).reassigned
                    && reads.iter().any(|read| read.purpose == Purpose::Key) =>
                {
                    return None;
                }
                _ => return Some(false),
            }
        }
        if used.purpose != Purpose::Key {
            return Some(false);
        }

        // The statement with the conversion has that one call of the runtime, and those after it must have none.
        match (made.at..used.at).find(|at| !self.leaves_memory(self.stmts[*at], usize::from(*at == made.at))) {
            Some(at) => (at > made.at && self.is_call(self.stmts[at])).then_some(false),
            None => (self.calls_in(self.stmts[used.at]) == 1 + usize::from(made.at == used.at)).then_some(true),
        }
    }

    /// Whether the statement itself is sure to write to nothing but registers, apart from this many `calls`.
    fn leaves_memory(&self, id: StmtId, calls: usize) -> bool {
        let tree = self.tree;
        match &tree[id] {
            Stmt::Block(_) | Stmt::Breakable { .. } | Stmt::Mark(_) => true,
            Stmt::Declare(var) => self.input.is_in_registers(tree, *var),
            Stmt::Assign { targets, .. } => {
                self.calls_in(id) == calls
                    && targets
                        .iter()
                        .all(|target| tree[*target].var().is_some_and(|var| self.input.is_in_registers(tree, var)))
            }
            _ => false,
        }
    }

    /// Whether the statement is a call, or assigns the result of one.
    fn is_call(&self, id: StmtId) -> bool {
        matches!(self.tree[id], Stmt::Eval(_) | Stmt::Assign { .. } | Stmt::Unpack { .. })
            && self.tree.any(id, &|part| matches!(part.kind, ExprKind::Call { .. }))
    }

    /// How many operations in the statement's own expressions may call the runtime or write to memory.
    fn calls_in(&self, id: StmtId) -> usize {
        let (tree, mut calls) = (self.tree, 0);
        let mut count = |node| {
            let Node::Expr(part) = node else { return };
            calls += usize::from(!self.input.only_reads(tree, part));
        };
        tree.each_child(id, |child| {
            if let Node::Expr(value) = child {
                tree.walk(value, &mut count);
            }
        });

        calls
    }
}
