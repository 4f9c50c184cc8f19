//! The operations that make, grow, reslice or move a slice.

use super::Lowerer;
use super::storage::Storage;
use crate::diagnostic::Span;
use crate::go::code::{
    Append, Appended, ArraySource, ChannelOp, DecisionKind, Instr, OfferedBuffer, Other, Reslice, Slot,
};
use crate::go::middle_end::Backing;
use crate::go::tree::{Element, ExprId, VarId};
use crate::go::types::{Shape, Type};
use crate::trace::{Maker, Residence};

impl Lowerer<'_> {
    /// The index in `Executable::sites` under which the trace records the arrays that the source at `span` makes.
    fn site(&mut self, span: Span, element: Type) -> usize {
        self.executable.sites.insert_full((span, element)).0
    }

    /// The site of the expression `id`. In an inlined library function, that is the site of the author's call. In a
    /// library function that is not inlined, there is none.
    fn site_of(&mut self, id: ExprId, element: Type) -> Option<usize> {
        let span = self.tree[id].span.or(self.plan.library_call_sites.get(&id).copied());
        span.map(|span| self.site(span, element))
    }

    /// Describes the array that `id` makes, where `id` is a `make`, a slice literal or a conversion from a string.
    pub(super) fn array_source(&mut self, id: ExprId) -> ArraySource {
        let elem = self.element_type(self.tree[id].ty);
        let site = self.site_of(id, elem.ty);
        ArraySource {
            id,
            elem,
            backings: self.plan.backings[&id].clone(),
            is_written: self.tree[id].span.is_some(),
            site,
        }
    }

    /// Where the value that `id` allocates lives. `id` is a `new`, an `&T{…}` or a function literal.
    pub(super) fn residence(&self, id: ExprId) -> Residence {
        match self.plan.backings.get(&id).map_or(&[][..], |backings| backings) {
            [Backing::Heap] => Residence::Heap,
            [Backing::Stack] => Residence::Stack,
            [Backing::Static] => Residence::Static,
            _ => Residence::Unknown,
        }
    }

    /// Evaluates the operands of a `make`, and gives the operation that makes the slice or channel.
    pub(super) fn make(&mut self, id: ExprId, len: Option<ExprId>, cap: Option<ExprId>) -> Other {
        let (ty, len) = (self.tree[id].ty, len.map(|len| self.value(len)));
        match len.filter(|_| self.types.shape(ty).is_slice()) {
            Some(len) => {
                Other::Make { len, cap: cap.map_or(len, |cap| self.value(cap)), source: self.array_source(id) }
            }
            None => {
                let cap = len.unwrap_or_else(|| self.constant(0));
                self.on_channel(ChannelOp::New, ty, cap)
            }
        }
    }

    pub(super) fn slice_literal(&mut self, id: ExprId, elements: &[Element]) -> Slot {
        let (ty, source) = (self.tree[id].ty, self.array_source(id));
        self.set_span(self.tree[id].span);
        let slice = self.compute(ty, Other::SliceLiteral(source, Element::extent(elements)));
        self.fill(Storage::Memory(slice, 0), ty, elements);
        slice
    }

    /// Lowers `append(slice, appended…)`, with the stack buffer that the compiler gave it, if any.
    pub(super) fn append(
        &mut self,
        id: ExprId,
        slice: ExprId,
        appended: &[ExprId],
        spread: bool,
        destination: Option<Slot>,
    ) -> Slot {
        let cap_if_read = self.tree[slice].var().and_then(|var| self.current.caps_if_read.get(&var).copied());
        let (expr, slice) = (&self.tree[id], self.value(slice));
        let appended = match appended {
            [more] if spread => match self.tree.zeros_appended(*more, self.types, self.target) {
                Some(count) => Appended::Zeros(self.value(count)),
                None => Appended::Spread(self.value(*more)),
            },
            [only] => Appended::Listed(self.value(*only), 1),
            _ => Appended::Listed(self.consecutive_values(appended), appended.len() as u32),
        };
        let offered = self.plan.offers.get(&id).map(|offer| OfferedBuffer {
            buffer: offer.buffer,
            leaves: offer.leaves,
            slot: self.current.buffers[&id],
        });
        let (to, elem) = (self.result_slots(destination, expr.ty), self.element_type(expr.ty));
        self.set_span(expr.span);
        // This tracks the capacity that the slice would have if its function read `cap`; see `marks.rs`.
        if let Some(cap) = cap_if_read {
            self.emit_other(cap, Other::GrowAsIfRead { elem, slice, appended });
        }
        self.observe(DecisionKind::Room, slice + 1, slice + 2);
        let site = self.site_of(id, elem.ty);
        self.emit(Instr::Append(Box::new(Append {
            id,
            to,
            slice,
            appended,
            elem,
            offered,
            escapes: self.plan.escapes(id),
            maker: if expr.span.is_none() { Maker::Library } else { Maker::Append },
            site,
        })));
        to
    }

    /// Lowers `base[low:high:max]`, where `base` is a slice, a pointer to an array or a string.
    pub(super) fn reslice(
        &mut self,
        id: ExprId,
        base: ExprId,
        bounds: [Option<ExprId>; 3],
        destination: Option<Slot>,
    ) -> Slot {
        let (shape, value) = (self.types.shape(self.tree[base].ty), self.value(base));
        let [array, len, cap] = match shape {
            Shape::Slice(_) => [value, value + 1, value + 2],
            Shape::Pointer(array) => {
                self.set_span(self.tree[id].span);
                let len = self.constant(self.types.length(*array).expect("only an array is sliced through a pointer"));
                [self.offset(value, 0), len, len]
            }
            _ => [value, value + 1, value + 1],
        };
        let unsigned = bounds.map(|bound| bound.is_some_and(|bound| self.is_unsigned(self.tree[bound].ty)));
        let has_max = bounds[2].is_some();
        let [low, high, max] = bounds.map(|bound| bound.map(|bound| self.value(bound)));
        // Reslicing does not advance the pointer if no capacity is left. A string has no capacity, so for a string that
        // applies when the result is empty.
        let end = if shape.is_string() { high.unwrap_or(len) } else { cap };
        let bounds = [low.unwrap_or_else(|| self.constant(0)), high.unwrap_or(len), max.unwrap_or(end)];
        let (stride, to) =
            (self.element_type(self.tree[id].ty).cells, self.result_slots(destination, self.tree[id].ty));
        self.set_span(self.tree[id].span);
        if shape.is_slice() && high.is_some() && self.program.uses.addresses {
            self.compute(Type::INT, Other::CheckCapacity(value));
        }
        for bound in [low, high, max].into_iter().flatten() {
            self.observe(DecisionKind::Comparison, bound, if Some(bound) == low { high.unwrap_or(len) } else { cap });
        }
        let (of_slice, gives_string) = (shape.is_slice(), shape.is_string());
        self.emit(Instr::Reslice(
            to,
            Box::new(Reslice { array, cap, bounds, unsigned, has_max, stride, of_slice, gives_string }),
        ));
        to
    }

    /// Copies the slice in `var` from its stack buffer to the heap. The trace records the move at the site of `append`,
    /// so that tables list it under the slice's name.
    pub(super) fn move_to_heap(&mut self, var: VarId, keeps_capacity: bool, append: Span) {
        let (slice, elem) = (self.read_variable(var), self.element_type(self.tree[var].ty));
        let site = self.site(append, elem.ty);
        self.emit_other(slice, Other::MoveToHeap { elem, keeps_capacity, site });
        self.write_variable(var, slice);
    }
}
