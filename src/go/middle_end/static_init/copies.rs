//! The package variables that the linker may give another's first value (`staticcopy`).
//!
//! ```go
//! var x = 1
//! var _ = bump() // x++
//! var y = x      // 1 up to Go 1.22
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Kind, Result};
use crate::go::middle_end::PassInput;
use crate::go::tree::{Builtin, Class, ExprId, ExprKind, Node, Stmt, StmtId, Tree, VarId};
use crate::limits;
use crate::runtime::OrderFeature;

#[derive(Default)]
pub(in crate::go::middle_end) struct Copies {
    /// By statement, the variables for which it may repeat their own statements, in place of reading them.
    pub(in crate::go::middle_end) of: FxHashMap<StmtId, Vec<VarId>>,
    /// For each of those, a read of it and of each variable that such a repetition would read.
    pub(in crate::go::middle_end) reads: FxHashMap<VarId, Vec<ExprId>>,
    /// The same two for every variable that could be copied.
    copyable: FxHashMap<VarId, (ExprId, Vec<ExprId>)>,
    followed: usize,
}

impl Copies {
    /// `stmt` is `target = value`, and the linker meets `reads` as it lays that out.
    pub(super) fn note(
        &mut self,
        tree: &Tree,
        (stmt, target, value): (StmtId, ExprId, ExprId),
        reads: Vec<(VarId, ExprId)>,
    ) -> Result<()> {
        for (var, read) in &reads {
            let Some((own, sources)) = self.copyable.get(var) else { continue };
            self.followed += sources.len();
            if self.followed > limits::COPIED_VARIABLES {
                return Err(Kind::Limit.at(tree[*read].span, "the package's variables are copied too often"));
            }
            self.of.entry(stmt).or_default().push(*var);
            self.reads.entry(*var).or_insert_with(|| [&[*own], &sources[..]].concat());
        }
        let is_computed = matches!(
            tree[tree.unconverted(value)].kind,
            ExprKind::Call { .. } | ExprKind::Inlined { .. } | ExprKind::Make { .. } | ExprKind::MapLiteral { .. }
        );
        if let Some(var) = tree[target].var().filter(|_| !is_computed) {
            let behind = |(var, read)| self.copyable.get(&var).map_or(vec![read], |known| known.1.clone());
            let mut seen = FxHashSet::default();
            let sources = reads.into_iter().flat_map(behind).filter(|id| seen.insert(*id)).collect();
            self.copyable.insert(var, (target, sources));
        }
        Ok(())
    }
}

/// Whether the compiler surely sees that `stmt` may change a package variable besides its own. It then copies no more.
pub(super) fn shows_change(tree: &Tree, PassInput { types, build, analysis }: PassInput<'_>, stmt: StmtId) -> bool {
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
