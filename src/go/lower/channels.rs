//! Channels and `select`.

use super::Lowerer;
use crate::go::code::{ChannelOp, Other, Slot};
use crate::go::tree::{ExprId, ExprKind};
use crate::go::types::Type;

impl Lowerer<'_> {
    /// The operation `op` on `channel`, whose type is `ty`.
    pub(super) fn on_channel(&self, op: ChannelOp, ty: Type, channel: Slot) -> Other {
        Other::Channel(op, self.element_type(ty), channel)
    }

    /// Lowers `<-channel`. The returned slots hold the value, followed by the `ok` of `v, ok := <-channel`.
    pub(super) fn receive(&mut self, ty: Type, channel: Slot) -> Slot {
        let to = self.reserve_cells(self.element_type(ty).cells.saturating_add(1));
        self.emit_other(to, self.on_channel(ChannelOp::Receive, ty, channel))
    }

    /// Lowers the choice that a `select` makes. The returned slot holds the number of the chosen case.
    pub(super) fn select(&mut self, id: ExprId, cases: &[ExprId], has_default: bool) -> Slot {
        let tree = self.tree;
        let case = |case: &ExprId| {
            let ExprKind::Builtin { args, .. } = &tree[*case].kind else { unreachable!("a case stays as it is") };
            (self.value(args[0]), self.element_type(tree[args[0]].ty), args.get(1).map(|sent| self.value(*sent)))
        };
        let cases = cases.iter().map(case).collect();
        self.set_span(tree[id].span);
        self.compute(Type::INT, Other::Select { cases, has_default })
    }
}
