//! Calls of every kind, and function literals.

use std::collections::BTreeSet;

use super::{Home, Lowerer};
use crate::diagnostic::unsupported;
use crate::go::code::{Append, Instr, Items, MapOp, Offer, Other, Slot, Target};
use crate::go::ir::{AppendSite, Builtin, Callee, Expr, Function, Inlined, Label, Op, Stmt};
use crate::go::stack::{BufferId, Placement, Site};
use crate::go::syntax::BinaryOp;
use crate::go::types::{Shape, Type};
use crate::go::walk::walk_exprs;
use crate::runtime::Feature;

impl Lowerer<'_> {
    pub(super) fn call(&mut self, callee: &Callee, call: &Expr) -> Slot {
        self.move_leaving_slices(Site::of(call));
        let is_routine = matches!(callee, Callee::Static(func) if self.program.functions[func.0].routine.is_some());
        self.hoist_arguments(&call.args, !is_routine);
        let (callee, args) = match callee {
            Callee::Static(func) | Callee::Dictionary(func) => (Target::Static(func.0), &call.args[..]),
            Callee::Value => (Target::Value(self.value(&call.args[0])), &call.args[1..]),
            Callee::Method(name) => {
                (Target::Method(self.value(&call.args[0]), Box::new(name.clone())), &call.args[1..])
            }
        };
        let (args, results) = (self.row(args), self.reserve(call.ty));
        self.unit.span = call.span;
        let forwards_recover = self.unit.wraps_deferred_call && self.unit.names.len() == 1;
        self.emit(Instr::Call { results, callee, args, forwards_recover });
        results
    }

    pub(super) fn inlined(&mut self, inlined: &Inlined, call: &Expr) -> Slot {
        let (function, args) = (&inlined.function, &call.args[usize::from(inlined.through_value)..]);
        self.move_leaving_slices(Site::of(inlined));
        self.hoist_arguments(args, true);
        let (mut next, results) = (self.row(args), self.zero(call.ty));
        for param in &function.params {
            self.adopt(*param, next);
            next += self.cells(self.type_of(*param));
        }
        let offsets = if function.results.len() > 1 { self.types.offsets(call.ty) } else { Vec::new() };
        let slots: Vec<_> = (0..function.results.len())
            .map(|at| results + offsets.get(at).map_or(0, |offset| offset.cells as u32))
            .collect();
        function.results.iter().zip(&slots).for_each(|(result, slot)| self.adopt(*result, *slot));
        self.unit.names.push(function.name.clone());
        self.breakable(Label::RETURN, |lowerer| lowerer.body(&function.body));
        self.unit.names.pop();
        for (result, slot) in function.results.iter().zip(slots) {
            let value = self.read_variable(*result);
            self.copy(slot, value, self.type_of(*result));
        }
        results
    }

    pub(super) fn closure(&mut self, function: &Function, wraps_deferred_call: bool) -> Slot {
        let mut captures = BTreeSet::new();
        walk_exprs(&function.body, |expr| captures.extend(expr.var().filter(|var| self.unit.homes.contains_key(var))));
        let captures: Vec<_> = captures.into_iter().collect();
        let from = self.slots(captures.len() as u32);
        for (to, var) in (from..).zip(&captures) {
            let (Home::Boxed(address) | Home::Frame(address)) = self.unit.homes[var];
            self.copy(to, address, Type::UINTPTR);
        }
        let code = self.function(function, &captures, wraps_deferred_call);
        self.executable.functions.push(code);
        let code = self.executable.functions.len() - 1;
        self.compute(Type::UINTPTR, Other::Closure { code, bound: false, from, cells: captures.len() as u32 })
    }

    /// Gives each stack buffer a slot that lasts for the whole call.
    pub(super) fn reserve_buffers(&mut self, body: &[Stmt]) {
        walk_exprs(body, |expr| {
            if matches!(expr.op, Op::Append(_))
                && let Placement::Whole(id) | Placement::ByClass(id) = self.plan.placement(Site::of(expr))
            {
                let slot = self.slots(1);
                self.unit.buffers.insert(id, slot);
            }
        });
    }

    pub(super) fn move_leaving_slices(&mut self, before: Site) {
        for leaving in self.plan.moves(before) {
            let Some(buffer) = self.unit.buffers.get(&BufferId::Of(leaving.var)).copied() else { continue };
            let (slice, item) = (self.read_variable(leaving.var), self.item(self.type_of(leaving.var)));
            self.other(slice, Other::MoveToHeap { item, buffer, keeps_capacity: leaving.keeps_capacity });
            self.write_variable(leaving.var, slice);
        }
    }

    pub(super) fn append(&mut self, site: &AppendSite, call: &Expr) -> Slot {
        let zeros = match &call.args[1..] {
            [Expr { op: Op::Builtin(Builtin::Make), args, .. }]
                if site.spread && self.target.has(Feature::AppendOfMake) =>
            {
                args.first().filter(|len| args.len() == 1 && len.ty == Type::INT)
            }
            _ => None,
        };
        self.hoist_all(call.args[..if zeros.is_some() { 1 } else { call.args.len() }].iter().chain(zeros), false);
        let bytes = zeros
            .and_then(|len| len.constant()?.to_i128())
            .map_or(0, |len| len * i128::from(self.item(call.ty).growth.size));
        if bytes > self.target.arch().max_int().into() && !self.target.has(Feature::UnifiedCompiler) {
            self.refuse(unsupported(call.span, "a constant size that overflows in this release's compiler"));
        }
        let slice = self.value(&call.args[0]);
        let items = match (zeros, &call.args[1..]) {
            (Some(len), _) => Items::Zeros(self.value(len)),
            (_, [items]) if site.spread => Items::Spread(self.value(items)),
            (_, [only]) => Items::Listed(self.value(only), 1),
            (_, items) => Items::Listed(self.row(items), items.len() as u32),
        };
        let offer = match self.plan.placement(Site::of(call)) {
            Placement::Heap => Offer::None,
            Placement::Whole(id) => Offer::Whole(self.unit.buffers[&id]),
            Placement::ByClass(id) => Offer::ByClass(self.unit.buffers[&id]),
            Placement::Either => Offer::Either,
            Placement::Unknown => Offer::Unknown,
        };
        let (to, item) = (self.reserve(call.ty), self.item(call.ty));
        let recorded_as = self.slices.insert_full((site.name.clone(), item.ty)).0;
        self.unit.span = call.span;
        self.emit(Instr::Append(Box::new(Append { to, slice, items, item, offer, recorded_as })));
        to
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, call: &Expr) -> Slot {
        let operand_type = call.args.first().map_or(call.ty, |operand| operand.ty);
        if self.types.shape(operand_type).is_array() && matches!(builtin, Builtin::Len | Builtin::Cap) {
            return self.constant(self.array_length(operand_type));
        }
        let args: Vec<_> = call.args.iter().map(|arg| self.value(arg)).collect();
        let is_map = |ty| matches!(self.types.shape(ty), Shape::Map(..));
        self.unit.span = call.span;
        let other = match builtin {
            Builtin::Len if is_map(operand_type) => Other::Map(MapOp::Len, operand_type, args[0]),
            Builtin::Clear if is_map(operand_type) => Other::Map(MapOp::Clear, operand_type, args[0]),
            Builtin::Make if is_map(call.ty) => Other::Map(MapOp::New, call.ty, 0),
            Builtin::SliceData => return args[0],
            Builtin::Len => return args[0] + 1,
            Builtin::Cap => return args[0] + 2,
            Builtin::Make => Other::Make { item: self.item(call.ty), len: args[0], cap: args[args.len() - 1] },
            Builtin::Copy => Other::Copy { item: self.item(operand_type), to: args[0], from: args[1] },
            Builtin::Clear => Other::Clear(self.item(operand_type), args[0]),
            Builtin::Delete => Other::Map(MapOp::Delete(args[1]), operand_type, args[0]),
            Builtin::Min | Builtin::Max => {
                let (op, to) =
                    (if builtin == Builtin::Min { BinaryOp::Lt } else { BinaryOp::Gt }, self.saved(args[0], call.ty));
                args[1..].iter().for_each(|arg| _ = self.other(to, Other::Extreme(op, call.ty, to, *arg)));
                return to;
            }
            Builtin::Panic => Other::Panic(args[0]),
            // `defer recover()` does not count as a call by the deferred function.
            Builtin::Recover if self.unit.wraps_deferred_call => return self.zero(call.ty),
            Builtin::Recover => Other::Recover,
            Builtin::Print | Builtin::Println => {
                Other::Print(call.args.iter().map(|arg| arg.ty).zip(args).collect(), builtin == Builtin::Println)
            }
        };
        self.compute(call.ty, other)
    }
}
