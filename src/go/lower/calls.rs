//! Calls of functions, methods and built-in functions.

use super::Lowerer;
use crate::diagnostic::invalid;
use crate::go::code::{AddressOp, CallTarget, ChannelOp, Instr, MapOp, Other, Slot};
use crate::go::syntax::BinaryOp;
use crate::go::syntax::ast::Name;
use crate::go::tree::{Builtin, Callee, ExprId};
use crate::go::types::{Shape, Type};
use crate::message::message;
use crate::trace::Residence;

impl Lowerer<'_> {
    /// Lowers a call, and returns the first slot of its results.
    pub(super) fn call(&mut self, id: ExprId, callee: &Callee, args: &[ExprId]) -> Slot {
        let is_native = matches!(callee, Callee::Static(named) if self.tree[named.func].native().is_some());
        let (callee, args) = match callee {
            Callee::Static(named) => (CallTarget::Static(self.code_of(named.func) as u32), args),
            Callee::Value(function) => (CallTarget::Value(self.value(*function)), args),
            Callee::Interface(name) | Callee::Constraint(name) => self.method_call(name, args),
        };
        // The callee's frame starts here: one slot for the function value, then the results, then the arguments.
        let at = self.reserve_cells(1);
        let results = self.reserve(self.tree[id].ty);
        // The array for variadic arguments has no span of its own, and must not count under the statement before.
        self.set_span(self.tree[id].span);
        self.with_scratch_slots(|this| this.consecutive_values(args));
        self.set_span(self.tree[id].span);
        if let Some(residence) = self.plan.library_results.get(&id)
            && self.counts_allocations
            && !self.current.code.is_stand_in
        {
            self.emit_effect(Other::ResultResidence(*residence));
        }
        self.emit(match callee {
            CallTarget::Static(code) if is_native => Instr::NativeCall { code, at },
            _ => Instr::Call { callee, at, forwards_recover: self.forwards_recover() },
        });
        results
    }

    /// Finds the target for a call of the method `name` of an interface or a type parameter. The receiver is `args[0]`.
    /// Also returns the arguments that are left to pass, since a call through an interface passes the receiver itself.
    fn method_call<'a>(&mut self, name: &Name, args: &'a [ExprId]) -> (CallTarget, &'a [ExprId]) {
        let ty = self.tree[args[0]].ty;
        let interface = if self.types.shape(ty).is_interface() {
            self.value(args[0])
        } else {
            let method = &self.program.methods[&(ty, name.clone())];
            if !method.follows_pointer {
                return (CallTarget::Static(self.code_of(method.direct) as u32), args);
            }
            // The type argument is `*T` and the method's receiver is `T`. The call goes through an interface, because a
            // nil pointer gives the same panic in both cases.
            let (pointer, to) = (self.value(args[0]), self.reserve_cells(2));
            self.word_in_interface(pointer, ty, to)
        };
        (CallTarget::Method(interface, self.executable.method_names.insert_full(name.clone()).0 as u32), &args[1..])
    }

    /// Whether a call from here counts, for `recover`, as made by this function's own caller. That holds in a wrapper
    /// that the compiler made, except in the body of a call that is inlined into it.
    fn forwards_recover(&self) -> bool {
        self.current.is_transparent && self.current.calls.len() == 1
    }

    pub(super) fn builtin(&mut self, id: ExprId, builtin: Builtin, operands: &[ExprId]) -> Slot {
        let (tree, ty) = (self.tree, self.tree[id].ty);
        if let Builtin::Select { has_default } = builtin {
            return self.select(id, operands, has_default);
        }
        let operand_type = operands.first().map_or(ty, |operand| tree[*operand].ty);
        let array =
            if self.types.shape(operand_type).is_pointer() { self.types.element(operand_type) } else { operand_type };
        if let Some(len) = self.types.length(array).filter(|_| matches!(builtin, Builtin::Len | Builtin::Cap)) {
            for part in tree.evaluated_for_length(operands[0], self.types, self.target) {
                self.value(part);
            }
            return self.constant(len);
        }
        let args: Vec<_> = operands.iter().map(|operand| self.value(*operand)).collect();
        let (is_map, is_channel) =
            (self.types.shape(operand_type).is_map(), self.types.shape(operand_type).is_channel());
        self.set_span(tree[id].span);
        let other = match builtin {
            Builtin::Len if is_map => self.on_map(MapOp::Len, operand_type, args[0]),
            Builtin::Clear if is_map => self.on_map(MapOp::Clear, operand_type, args[0]),
            Builtin::Len if is_channel => self.on_channel(ChannelOp::Len, operand_type, args[0]),
            Builtin::Cap if is_channel => self.on_channel(ChannelOp::Cap, operand_type, args[0]),
            Builtin::Close => self.on_channel(ChannelOp::Close, operand_type, args[0]),
            Builtin::Send => self.on_channel(ChannelOp::Send(args[1]), operand_type, args[0]),
            Builtin::Receive => return self.receive(operand_type, args[0]),
            Builtin::Select { .. } | Builtin::SendCase | Builtin::ReceiveCase { .. } => {
                unreachable!("a select is lowered whole")
            }
            Builtin::PanicRangeState => Other::RangeFault(args[0]),
            Builtin::DeferFrame => {
                // The runtime keeps the loop's deferred calls in a list, whose head is a pointer on the heap.
                self.count_object(Residence::Heap, self.types.as_element(Type::UNSAFE_POINTER));
                Other::FrameNumber
            }
            Builtin::StringData => Other::Address(AddressOp::StringData, args[0]),
            Builtin::UnsafeSlice | Builtin::UnsafeString => {
                Other::Address(AddressOp::SliceOrString(ty, args[1]), args[0])
            }
            Builtin::UnsafeAdd => Other::Address(AddressOp::Arithmetic(BinaryOp::Add, args[1]), args[0]),
            // The cells of a slice are its array, its length and its capacity.
            Builtin::SliceData | Builtin::KeepAlive => return args[0],
            Builtin::Len => return args[0] + 1,
            Builtin::Cap if self.program.uses.unknown_capacities || self.program.uses.addresses => {
                Other::CheckCapacity(args[0])
            }
            Builtin::Cap => return args[0] + 2,
            Builtin::Copy => {
                let is_written = tree[id].span.is_some();
                Other::Copy { elem: self.element_type(operand_type), to: args[0], from: args[1], is_written }
            }
            Builtin::Clear => Other::Clear(self.element_type(operand_type), args[0]),
            Builtin::Delete => self.on_map(MapOp::Delete(args[1]), operand_type, args[0]),
            Builtin::Min | Builtin::Max => {
                for operand in args[1..].iter().filter(|_| self.plan.relevance.matters(id)) {
                    self.observe_comparison(ty, args[0], *operand);
                }
                let op = if builtin == Builtin::Min { BinaryOp::Lt } else { BinaryOp::Gt };
                return args[1..]
                    .iter()
                    .fold(args[0], |best, next| self.compute(ty, Other::MinMax(op, ty, best, *next)));
            }
            Builtin::Panic => Other::Panic(args[0]),
            // `defer recover()` is wrapped in a function literal, but Go does not count it as a call by a deferred
            // function, so it recovers nothing.
            Builtin::Recover if self.current.is_transparent => return self.zero(ty, None),
            Builtin::Recover => Other::Recover,
            Builtin::Print | Builtin::Println => {
                // The checker accepts an operand whose type is a type parameter. The compiler then rejects an instance
                // in which that type is an array or a struct.
                let is_composite = |operand: &&ExprId| {
                    matches!(self.types.shape(tree[**operand].ty), Shape::Array(..) | Shape::Struct(_))
                };
                if let Some(operand) = operands.iter().find(is_composite) {
                    self.refuse(invalid(tree[*operand].span, message!(compiler.print_aggregate)));
                }
                let types = operands.iter().map(|operand| tree[*operand].ty);
                Other::Print(types.zip(args).collect(), builtin == Builtin::Println)
            }
        };
        self.compute(ty, other)
    }
}
