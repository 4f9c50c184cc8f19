//! The order in which Go 1.21 and 1.22 try a function's calls (`InlineCalls` in 1.21's `inline/inl.go`).
//!
//! They go over the function once, operands first, and then over each call that they have inlined, in turn. A call
//! whose function is not known when it is reached stays a call, even if later inlining would tell:
//!
//! ```go
//! func maker() func() { return func() {} }
//! func relay() func() { return maker() }
//!
//! f, g := maker(), relay()
//! f() // inlined, since maker's result is in sight
//! g() // not inlined, since the call of maker in relay is inlined only afterwards
//! ```

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Inliner;
use crate::diagnostic::Result;
use crate::go::tree::{ExprId, ExprKind, FuncId, Node};

struct Pass {
    func: FuncId,
    /// Each call's place among the function's calls.
    places: FxHashMap<ExprId, usize>,
    /// The inlined calls whose arguments and bodies are still to be gone over.
    waiting: VecDeque<ExprId>,
}

impl Inliner<'_> {
    pub(super) fn inline_in_single_pass(&mut self, func: FuncId) -> Result<()> {
        let mut pass = Pass { func, places: FxHashMap::default(), waiting: VecDeque::new() };
        for stmt in self.tree[func].body.clone() {
            self.visit(stmt.into(), &mut pass)?;
        }
        while let Some(inlined) = pass.waiting.pop_front() {
            self.visit(inlined.into(), &mut pass)?;
        }
        Ok(())
    }

    fn visit(&mut self, node: Node, pass: &mut Pass) -> Result<()> {
        for child in self.tree.children(node) {
            self.visit(child, pass)?;
        }
        let (Node::Expr(call), Some(ExprKind::Call { .. })) = (node, self.tree.kind_at(node)) else { return Ok(()) };
        let known = pass.places.len();
        let calls = self.state(pass.func).calls.iter().enumerate().skip(known);
        pass.places.extend(calls.map(|(place, call)| (call.expr, place)));
        // A deferred call has no place, since it is never inlined.
        if let Some(&place) = pass.places.get(&call)
            && self.try_call(pass.func, place)?
        {
            pass.waiting.push_back(call);
        }
        Ok(())
    }
}
