//! Finds the package variables that the compiler may initialize by repeating the initializer of another, in place of
//! reading that other variable (`staticcopy` in `staticinit/sched.go`).
//!
//! ```go
//! var x = 1
//! var _ = bump() // x++
//! var y = x      // 1 up to Go 1.22, because it is compiled as var y = 1
//! ```
//!
//! The model does not reproduce the stale value. It records where such a copy may happen, and `order/initializer.rs`
//! adds checks that refuse the program if the copy would differ from the variable.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Result;
use crate::go::middle_end::PassInput;
use crate::go::tree::{Builtin, Class, ExprId, ExprKind, Node, Stmt, StmtId, Tree, VarId};
use crate::limits::{self, Limit};
use crate::runtime::OrderFeature;

#[derive(Default)]
pub(in crate::go::middle_end) struct Copies {
    /// For each statement of the initializer, the variables whose initializers it may repeat.
    pub(in crate::go::middle_end) by_statement: FxHashMap<StmtId, Vec<VarId>>,
    /// For each variable that may be copied: a read of the variable, and the reads that repeating its initializer
    /// makes.
    pub(in crate::go::middle_end) reads: FxHashMap<VarId, Vec<ExprId>>,
    /// The variables so far whose initializers the compiler could repeat.
    copyable: FxHashMap<VarId, Copyable>,
    /// How many reads have been followed through copies, which counts against a limit.
    followed: usize,
}

/// A package variable whose initializer the compiler could repeat.
struct Copyable {
    /// An expression that names the variable.
    mention: ExprId,
    /// The reads of other package variables that repeating the initializer would make.
    sources: Vec<ExprId>,
}

impl Copies {
    /// Records the statement `stmt`, which is `target = value`. `reads` are the package variables that are the whole
    /// value, or a whole part of its static data.
    pub(super) fn note(
        &mut self,
        tree: &Tree,
        stmt: StmtId,
        target: ExprId,
        value: ExprId,
        reads: Vec<(VarId, ExprId)>,
    ) -> Result<()> {
        for (var, read) in &reads {
            let Some(Copyable { mention, sources }) = self.copyable.get(var) else { continue };
            self.followed += sources.len();
            if self.followed > limits::COPIED_VARIABLES {
                return Err(Limit::CopiedVariables.at(tree[*read].span));
            }
            self.by_statement.entry(stmt).or_default().push(*var);
            self.reads.entry(*var).or_insert_with(|| [&[*mention], &sources[..]].concat());
        }
        let is_computed = matches!(
            tree[tree.unconverted(value)].kind,
            ExprKind::Call { .. } | ExprKind::Inlined { .. } | ExprKind::Make { .. } | ExprKind::MapLiteral { .. }
        );
        if let Some(var) = tree[target].var().filter(|_| !is_computed) {
            let behind = |(var, read)| self.copyable.get(&var).map_or(vec![read], |copied| copied.sources.clone());
            let mut seen = FxHashSet::default();
            let sources = reads.into_iter().flat_map(behind).filter(|id| seen.insert(*id)).collect();
            self.copyable.insert(var, Copyable { mention: target, sources });
        }
        Ok(())
    }
}

/// Whether the compiler is sure to notice that `stmt` may change a package variable other than its target. From that
/// statement on it makes no more copies (`mayModifyPkgVar`).
pub(super) fn is_seen_to_modify_variables(
    tree: &Tree,
    PassInput { types, build, analysis }: PassInput<'_>,
    stmt: StmtId,
) -> bool {
    let is_global = |id: &ExprId| tree.variable_around(*id, types).is_some_and(|var| tree[var].class == Class::Global);
    let mut found = false;
    tree.walk(stmt, &mut |node| {
        found |= match node {
            Node::Expr(id) => match tree[id].kind {
                ExprKind::Call { .. } => !analysis.inlining.inlined_opaque_calls.contains(&id),
                ExprKind::Append { .. } | ExprKind::Builtin { builtin: Builtin::Clear | Builtin::Copy, .. } => true,
                _ => false,
            },
            Node::Stmt(id) => match &tree[id] {
                Stmt::Assign { targets, .. } => id != stmt && targets.iter().any(is_global),
                Stmt::Update { target, .. } => is_global(target) && build.has(OrderFeature::NoticesUpdatedVariables),
                _ => false,
            },
        }
    });
    found && build.has(OrderFeature::NoticesChangedVariables)
}
