//! Expressions. Each function here emits the code for a value, and returns the first of the slots that hold it.

use super::Lowerer;
use super::storage::Storage;
use crate::go::code::{Instr, MapOp, MapType, Number, Other, Slot, Static, static_pointer, type_cell};
use crate::go::tree::{Builtin, Conversion, Element, Entry, ExprId, ExprKind, Node};
use crate::go::types::{Shape, Type};
use crate::trace::Residence;

impl Lowerer<'_> {
    /// Evaluates `id`. If it is a variable, the result may be the variable's own slots, which a later assignment
    /// changes. Use [`Self::saved`] where that matters.
    pub(super) fn value(&mut self, id: ExprId) -> Slot {
        self.value_preferably_in(id, None)
    }

    /// Evaluates `id` into the slots at `to`.
    pub(super) fn value_into(&mut self, id: ExprId, to: Slot) {
        let value = self.with_scratch_slots(|this| this.value_preferably_in(id, Some(to)));
        self.copy(to, value, self.tree[id].ty);
    }

    /// Evaluates `id` into new slots, which no later assignment changes.
    pub(super) fn saved(&mut self, id: ExprId) -> Slot {
        let to = self.reserve(self.tree[id].ty);
        self.value_into_unread(id, to);
        to
    }

    /// Like [`Self::value_into`], for slots that `id` does not read. A struct or an array is then built in place.
    pub(super) fn value_into_unread(&mut self, id: ExprId, to: Slot) {
        let expr = &self.tree[id];
        match &expr.kind {
            ExprKind::Composite { elements }
                if !self.types.shape(expr.ty).is_slice() && !self.current.saved_operands.contains_key(&id) =>
            {
                self.build(to, expr.ty, elements)
            }
            _ => self.value_into(id, to),
        }
    }

    /// Builds a struct or an array of type `ty` in the slots at `to`.
    fn build(&mut self, to: Slot, ty: Type, elements: &[Element]) {
        let parts = self.types.length(ty).unwrap_or_else(|| self.types.fields(ty).len() as u64);
        if (elements.len() as u64) < parts {
            self.zero(ty, Some(to));
        }
        self.fill(Storage::Frame(to), ty, elements);
    }

    /// Evaluates `operands` into new slots that follow each other, and returns the first slot.
    pub(super) fn consecutive_values(&mut self, operands: &[ExprId]) -> Slot {
        let first = self.current.top;
        for operand in operands {
            self.saved(*operand);
        }
        first
    }

    /// The slots for a result of type `ty`: the caller's destination if it gave one, and otherwise new slots.
    pub(super) fn result_slots(&mut self, destination: Option<Slot>, ty: Type) -> Slot {
        destination.unwrap_or_else(|| self.reserve(ty))
    }

    /// Like [`Self::value`], but saves a copy by computing the value straight into `destination` where that is safe. It
    /// is not safe if an operand is read after the first write, as in `p = point{p.y, p.x}`. So the caller must use the
    /// returned slot, which may be another.
    fn value_preferably_in(&mut self, id: ExprId, destination: Option<Slot>) -> Slot {
        if let Some(saved) = self.current.saved_operands.get(&id) {
            return *saved;
        }
        let (tree, expr) = (self.tree, &self.tree[id]);
        let other = match &expr.kind {
            ExprKind::Const(constant) => return self.constant_value(constant, expr.ty, destination),
            ExprKind::Zero => return self.zero(expr.ty, destination),
            ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Deref { .. }
            | ExprKind::Index { .. } => {
                if self.is_benchmark_length(id) {
                    self.emit_effect(Other::UseOfN);
                }
                let storage = self.storage_of(id);
                return self.read(storage, expr.ty, destination);
            }
            ExprKind::Address { place } => return self.pointer_to(id, *place),
            ExprKind::Func(named) => {
                let code = self.code_of(named.func);
                let (to, id) = (self.result_slots(destination, expr.ty), self.add_static(Static::Function(code)));
                self.emit(Instr::Const(to, static_pointer(id)));
                return to;
            }
            ExprKind::Closure(func_literal) if self.plan.dead.contains(&id) => {
                return self.dropped_func_literal(id, *func_literal, destination);
            }
            ExprKind::Closure(func_literal) => self.closure(id, *func_literal),
            ExprKind::MethodValue { receiver, method, wrapper } => {
                let from = self.value(*receiver);
                if method.is_none() {
                    self.check_interface(from, id);
                }
                self.count_struct(id, vec![Type::UINTPTR, tree[*receiver].ty]);
                Other::Closure {
                    code: self.code_of(*wrapper),
                    bound: true,
                    from,
                    cells: self.cells(tree[*receiver].ty),
                    residence: Residence::Unknown,
                }
            }
            ExprKind::MapIndex { .. } => return self.comma_ok(id),
            ExprKind::Slice { base, low, high, max } => {
                return self.reslice(id, *base, [*low, *high, *max], destination);
            }
            ExprKind::Unary { op, operand } => return self.unary(*op, *operand, destination),
            ExprKind::Binary { .. } if self.types.shape(expr.ty).is_string() => {
                Other::Concatenate(self.concatenated_operands(id), self.backing(id))
            }
            ExprKind::Binary { op, left, right } => return self.binary(id, *op, *left, *right, destination),
            ExprKind::Logical { .. } => return self.logical_value(id),
            ExprKind::Convert { how, operand, .. } => return self.convert(id, *how, *operand, destination),
            ExprKind::Assert { interface, proven } => {
                let value = self.value(*interface);
                if *proven {
                    self.check_interface(value, id);
                }
                self.set_span(expr.span);
                self.count_assertion(value, expr.ty);
                self.emit(Instr::CheckType(value, tree[*interface].ty, expr.ty));
                return self.unboxed(value, expr.ty, destination);
            }
            ExprKind::Composite { elements } if self.types.shape(expr.ty).is_slice() => {
                return self.slice_literal(id, elements);
            }
            ExprKind::Composite { elements } => {
                let to = self.reserve(expr.ty);
                self.build(to, expr.ty, elements);
                return to;
            }
            ExprKind::MapLiteral { entries, size } => return self.map_literal(id, entries, *size),
            ExprKind::CompositeAddress { composite } => {
                self.count_new(id);
                let value = self.value(*composite);
                return self.boxed(value, tree[*composite].ty, self.residence(id));
            }
            ExprKind::New => {
                self.count_new(id);
                Other::New(self.types.element(expr.ty), self.residence(id))
            }
            ExprKind::Make { len, .. } if self.types.shape(expr.ty).is_map() => {
                let hint = len.map(|len| self.value(len));
                return self.new_map(id, hint);
            }
            ExprKind::Make { len, cap } => self.make(id, *len, *cap),
            ExprKind::Call { callee, args } => return self.call(id, callee, args),
            ExprKind::Append { slice, items, spread } => return self.append(id, *slice, items, *spread, destination),
            // The length of a slice or a string is its second cell, and the others need not be loaded.
            ExprKind::Builtin { builtin: Builtin::Len, args } if self.has_plain_length(args[0]) => {
                let storage = self.storage_of(args[0]).offset_by(1);
                return self.read(storage, Type::INT, destination);
            }
            ExprKind::Builtin { builtin, args } => return self.builtin(id, *builtin, args),
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                return self.value_preferably_in(*value, destination);
            }
            ExprKind::ReadTwice { early, late, doubt } => {
                let error = doubt.refusal(expr.span);
                tree.walk(*late, &mut |node| {
                    if let Node::Expr(part) = node {
                        self.executable.read_twice.extend(tree[part].span);
                    }
                });
                let (early, late) = (self.read_variable(*early), self.value(*late));
                return self.emit_other(late, Other::CheckSameValue(expr.ty, early, error));
            }
            ExprKind::Blank | ExprKind::Inlined { .. } | ExprKind::Sugar(_) => {
                unreachable!("ordering leaves no such value")
            }
        };
        self.finish(id, other, destination)
    }

    /// Whether `operand` is a slice or a string whose length can be read where it is stored. With `unsafe`, a header in
    /// memory has to be checked as a whole.
    fn has_plain_length(&self, operand: ExprId) -> bool {
        matches!(self.types.shape(self.tree[operand].ty), Shape::Slice(_) | Shape::String)
            && !self.program.uses.addresses
            && !self.current.saved_operands.contains_key(&operand)
    }

    /// Emits `other` as the last operation of the expression `id`.
    fn finish(&mut self, id: ExprId, other: Other, destination: Option<Slot>) -> Slot {
        let to = self.result_slots(destination, self.tree[id].ty);
        self.set_span(self.tree[id].span);
        self.emit_other(to, other)
    }

    /// Evaluates the operands of a chain of concatenations such as `a + b + c`, or just `id` if it is another string.
    pub(super) fn concatenated_operands(&mut self, id: ExprId) -> Vec<Slot> {
        self.tree.concatenated(id).into_iter().map(|operand| self.value(operand)).collect()
    }

    /// Emits a check that panics if `interface` is nil. The panic is reported at `id`.
    pub(super) fn check_interface(&mut self, interface: Slot, id: ExprId) {
        self.set_span(self.tree[id].span);
        self.emit_effect(Other::CheckNil(interface));
    }

    /// Lowers `id`, which is `&place`. If the compiler may leave that pointer dangling into a stack buffer, it is
    /// checked at run time.
    fn pointer_to(&mut self, id: ExprId, place: ExprId) -> Slot {
        let pointer = self.address(place);
        if self.plan.dangling.contains(&id) {
            self.emit_effect(Other::CheckOffStack(pointer));
        }
        pointer
    }

    fn number(&self, ty: Type) -> Option<Number> {
        match self.types.shape(ty) {
            Shape::Int(int) => Some(Number::Int(*int)),
            Shape::Float(bits) => Some(Number::Float(*bits)),
            _ => None,
        }
    }

    fn convert(&mut self, id: ExprId, how: Conversion, operand: ExprId, destination: Option<Slot>) -> Slot {
        let (source, ty) = (self.tree[operand].ty, self.tree[id].ty);
        let is_free = how.is_free() || how == Conversion::BetweenInterfaces;
        let from = self.value_preferably_in(operand, destination.filter(|_| is_free));
        if self.program.uses.addresses {
            self.set_span(self.tree[id].span);
            self.check_conversion(source, ty, from);
        }
        match how {
            Conversion::ToInterface => self.count_box(id, source, from),
            Conversion::BetweenInterfaces => self.count_assertion(from, ty),
            _ => {}
        }
        let length = |array| self.types.length(array).expect("it is converted to an array");
        let other = match how {
            Conversion::Number => match self.number(source).zip(self.number(ty)) {
                Some((Number::Int(source), Number::Int(int))) if int.bits < 64 && source != int => {
                    let to = self.result_slots(destination, ty);
                    self.emit(Instr::Wrap(to, int, from));
                    return to;
                }
                Some((Number::Int(_), Number::Int(_))) => return from,
                Some((source, result)) if source != result => Other::Convert(source, result, from),
                _ => return from,
            },
            Conversion::ToInterface if self.cells(source) == 1 => {
                let to = self.result_slots(destination, ty);
                return self.word_in_interface(from, source, to);
            }
            Conversion::ToInterface => Other::Box(source, from),
            Conversion::ToString => Other::ToString(source, from, self.conversion_backing(id)),
            Conversion::ToSlice => Other::ToSlice(self.array_source(id), from),
            Conversion::ToArrayPointer => Other::ArrayOf(from, length(self.types.element(ty))),
            Conversion::ToArray => {
                let len = length(ty);
                self.set_span(self.tree[id].span);
                let array = self.compute(Type::UINTPTR, Other::ArrayOf(from, len));
                // A nil slice converts to an array of length 0, so its pointer must not be followed.
                return self.read(
                    if len == 0 { Storage::Frame(array) } else { Storage::Memory(array, 0) },
                    ty,
                    destination,
                );
            }
            Conversion::Identity | Conversion::Retype | Conversion::BetweenInterfaces => return from,
        };
        self.finish(id, other, destination)
    }

    /// Writes an interface that holds `value` to the slots at `to`. The value's type `source` must take one cell.
    pub(super) fn word_in_interface(&mut self, value: Slot, source: Type, to: Slot) -> Slot {
        self.emit(Instr::Move(to + 1, value));
        self.emit(Instr::Const(to, type_cell(source)));
        to
    }

    /// Extracts the value from an interface that is known to hold a `ty`. A value of one cell is in the interface
    /// itself, and any other is behind a pointer.
    pub(super) fn unboxed(&mut self, interface: Slot, ty: Type, destination: Option<Slot>) -> Slot {
        match self.cells(ty) {
            _ if self.types.shape(ty).is_interface() => interface,
            1 => interface + 1,
            _ => self.read(Storage::Memory(interface + 1, 0), ty, destination),
        }
    }

    /// Lowers a map index, a type assertion or a receive in its `v, ok` form. The returned slots hold `v`, followed by
    /// `ok`.
    pub(super) fn comma_ok(&mut self, id: ExprId) -> Slot {
        let (tree, expr) = (self.tree, &self.tree[id]);
        if let ExprKind::Builtin { builtin, args } = &expr.kind {
            return self.builtin(id, *builtin, args);
        }
        let cells = self.cells(expr.ty);
        let to = self.reserve_cells(cells.saturating_add(1));
        match expr.kind {
            ExprKind::MapIndex { map, key } => {
                let (ty, map, key) = (tree[map].ty, self.value(map), self.value(key));
                self.set_span(expr.span);
                if self.plan.relevance.matters(id) {
                    self.observe_key(MapType::of(ty, self.types).key, key);
                }
                self.emit(Instr::MapGet { to, map, key, ty: MapType::of(ty, self.types).into() });
            }
            ExprKind::Assert { interface, .. } => {
                let value = self.value(interface);
                self.zero(expr.ty, Some(to));
                self.emit(Instr::Const(to + cells, 0));
                let fails = self.jump_if_holds(value, expr.ty, false);
                let held = self.unboxed(value, expr.ty, Some(to));
                self.copy(to, held, expr.ty);
                self.emit(Instr::Const(to + cells, 1));
                self.patch_to_here(fails);
            }
            _ => unreachable!("nothing else gives a flag"),
        }
        to
    }

    /// Writes the elements of a composite literal of type `ty` to the storage at `start`. The parts that the literal leaves out must
    /// already be zero.
    pub(super) fn fill(&mut self, start: Storage, ty: Type, elements: &[Element]) {
        let fields = if matches!(self.types.shape(ty), Shape::Struct(_)) { self.types.offsets(ty) } else { Vec::new() };
        for Element { position, value, .. } in elements {
            let ty = self.tree[*value].ty;
            let offset = fields
                .get(*position as usize)
                .map_or(position.wrapping_mul(self.cells(ty).into()), |field| field.cells);
            self.with_scratch_slots(|this| match start.offset_by(offset as u32) {
                Storage::Frame(slot) => this.value_into_unread(*value, slot),
                storage @ (Storage::Memory(..) | Storage::Element(..)) => {
                    let from = this.value(*value);
                    this.write(storage, from, ty);
                }
            });
        }
    }

    /// Makes the map of `id`, which is a `make` or a map literal. `hint` has the number of entries to make room for.
    fn new_map(&mut self, id: ExprId, hint: Option<Slot>) -> Slot {
        let ty = self.tree[id].ty;
        self.set_span(self.tree[id].span);
        let map = self.compute(ty, self.on_map(MapOp::New, ty, 0));
        self.count_map(id, map, hint);

        map
    }

    fn map_literal(&mut self, id: ExprId, entries: &[Entry], size: usize) -> Slot {
        let hint = self.counts_allocations.then(|| self.constant(size as u64));
        let (ty, map) = (self.tree[id].ty, self.new_map(id, hint));
        for entry in entries {
            self.with_scratch_slots(|this| {
                let (key, value) = (this.value(entry.key), this.value(entry.value));
                this.emit(Instr::MapSet { map, key, from: value, ty: MapType::of(ty, this.types).into() });
            });
        }
        map
    }
}
