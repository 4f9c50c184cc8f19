//! The order in which Go 1.21 and 1.22 try a function's calls (`InlineCalls` in 1.21's `inline/inl.go`).
//!
//! These compilers go over the function once, operands first, and then over the body of each call that they have
//! inlined. A call whose callee is not known when they reach it stays a call, even if later inlining would reveal the
//! callee:
//!
//! ```go
//! func maker() func() { return func() {} }
//! func relay() func() { return maker() }
//!
//! f, g := maker(), relay()
//! f() // inlined, because maker() has been inlined and its result is known
//! g() // not inlined, because the call of maker in relay's body is inlined only afterwards
//! ```

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Inliner;
use crate::diagnostic::Result;
use crate::go::tree::{ExprId, ExprKind, FuncId, Node};

/// The state of the one pass over a function.
struct SinglePass {
    func: FuncId,
    /// The index of each call in the function's list of call sites.
    indexes: FxHashMap<ExprId, usize>,
    /// The inlined calls whose arguments and bodies are still to be visited.
    waiting: VecDeque<ExprId>,
}

impl Inliner<'_> {
    pub(super) fn inline_in_single_pass(&mut self, func: FuncId) -> Result<()> {
        let mut pass = SinglePass { func, indexes: FxHashMap::default(), waiting: VecDeque::new() };
        for stmt in self.tree[func].body.clone() {
            self.visit(stmt.into(), &mut pass)?;
        }
        while let Some(inlined) = pass.waiting.pop_front() {
            self.visit(inlined.into(), &mut pass)?;
        }
        Ok(())
    }

    /// Tries the calls at and below `node`, operands first.
    fn visit(&mut self, node: Node, pass: &mut SinglePass) -> Result<()> {
        for child in self.tree.children(node) {
            self.visit(child, pass)?;
        }
        let (Node::Expr(call), Some(ExprKind::Call { .. })) = (node, self.tree.kind_at(node)) else { return Ok(()) };
        // Inlining adds call sites to the function's list, so the indexes have to catch up.
        let new_calls = self.state(pass.func).calls.iter().enumerate().skip(pass.indexes.len());
        pass.indexes.extend(new_calls.map(|(index, call)| (call.expr, index)));
        // A deferred call is not in the list, because it is never inlined.
        if let Some(&index) = pass.indexes.get(&call)
            && self.try_call(pass.func, index)?
        {
            pass.waiting.push_back(call);
        }
        Ok(())
    }
}
