//! Where variables live, and how function literals capture them.

use rustc_hash::FxHashMap;

use super::storage::Storage;
use super::{FUNCTION_VALUE, Lowerer, Referenced, UNPATCHED};
use crate::go::code::{CLOSURE_HEADER, Code, Home, Instr, Other, Slot, Static, Watched, static_pointer};
use crate::go::tree::{Class, ExprId, FuncId, Node, VarId};
use crate::go::types::Type;

use crate::trace::Residence;

/// A variable with more cells than this is stored outside the frame, which keeps frames small.
const LARGEST_IN_FRAME: u32 = 64;
impl Lowerer<'_> {
    /// Reserves the slots that last for the whole call: constants, the addresses of stack buffers, and variables.
    pub(super) fn lay_out_frame(&mut self, func: FuncId) {
        let (tree, mut owned, mut locals) = (self.tree, FxHashMap::default(), Vec::new());
        tree.walk_body(func, &mut |node| {
            self.preset_operands(node);
            self.note_printed(node);
            self.current.defers |= tree.defers_at(node);
            match node {
                Node::Stmt(id) => locals.extend(tree[id].defines()),
                Node::Expr(id) => {
                    if let Some(offer) = self.plan.offers.get(&id) {
                        // All the appends to one variable share one slot for the address of its buffer.
                        let slot = match offer.owner {
                            Some(owner) => *owned.entry(owner).or_insert_with(|| self.preset(&[0])),
                            None => self.preset(&[0]),
                        };
                        self.current.buffers.insert(id, slot);
                        if let Some(owner) = offer.owner.filter(|owner| self.sensitive_to_reads.contains(owner)) {
                            let slot = self.preset(&[0]);
                            self.current.caps_if_read.insert(owner, slot);
                        }
                    }
                }
            }
        });
        if self.current.defers {
            self.preset_literal_flags(func);
        }
        let given = tree[func].results.iter().chain(&tree[func].params).chain(&tree[func].captures);
        for var in given.chain(&locals) {
            if self.needs_address(*var) && !self.current.homes.contains_key(var) {
                let home = Home::Boxed(self.preset(&[0]));
                self.current.homes.insert(*var, home);
            }
        }
        for var in locals {
            if !self.current.homes.contains_key(&var) {
                let home = Home::Frame(self.reserve(tree[var].ty));
                self.current.homes.insert(var, home);
            }
        }
    }

    /// Whether `var` is stored outside the frame, whose slots can't be pointed to or indexed.
    fn needs_address(&self, var: VarId) -> bool {
        let (usage, variable) = (self.plan.usages.get(var), &self.tree[var]);
        usage.addressed
            || usage.indexed
            || self.plan.is_shared(var)
            || self.inquired.contains(&var)
            || self.cells(variable.ty) > LARGEST_IN_FRAME
            || self.draws_frames && self.may_be_drawn(var)
    }

    fn may_be_drawn(&self, var: VarId) -> bool {
        self.tree[var].name.is_some() && self.types.may_be_drawn(self.tree[var].ty)
    }

    /// Gives `var` its storage, if that is outside the frame. A variable that Go puts on the heap is new each time its
    /// declaration runs. A variable on Go's stack keeps one address through all iterations of a loop.
    pub(super) fn create(&mut self, var: VarId) {
        self.mention(var);
        if let Home::Boxed(slot) = self.current.homes[&var] {
            let residence = self.plan.residence(var);
            let skip = (residence == Residence::Stack).then(|| self.emit(Instr::JumpIf(slot, true, UNPATCHED)));
            self.emit_other(slot, Other::New(self.tree[var].ty, residence));
            if let Some(skip) = skip {
                self.patch_to_here(skip);
            }
        }
    }

    /// Lowers `var x T`. New storage is already zero, but storage that an earlier iteration has used must be cleared.
    pub(super) fn declare(&mut self, var: VarId) {
        self.create(var);
        let cells = self.cells(self.tree[var].ty);
        match self.current.homes[&var] {
            Home::Frame(slot) => _ = self.zero(self.tree[var].ty, Some(slot)),
            Home::Boxed(pointer) if self.plan.residence(var) == Residence::Stack => {
                self.emit_effect(Other::Reset { pointer, cells })
            }
            Home::Boxed(_) | Home::Static(_) => {}
        }
    }

    /// Sets up a parameter, a result or a captured copy whose first value is in `slot`. The slot becomes the variable's
    /// home unless the variable needs an address, so nothing else may use the slot afterwards.
    pub(super) fn bind(&mut self, var: VarId, slot: Slot) {
        if self.tree[var].class != Class::Result {
            self.mention(var);
        }
        if self.needs_address(var) {
            self.create(var);
            self.write_variable(var, slot);
        } else {
            self.current.homes.insert(var, Home::Frame(slot));
        }
    }

    /// Where `var` is stored. A variable that has no home in this function is a package variable.
    pub(super) fn variable(&mut self, var: VarId) -> Storage {
        self.mention(var);
        match self.current.homes.get(&var) {
            Some(Home::Frame(slot)) => Storage::Frame(*slot),
            Some(Home::Boxed(slot)) => Storage::Memory(*slot, 0),
            Some(Home::Static(_)) | None => Storage::Memory(self.constant(static_pointer(self.globals[&var])), 0),
        }
    }

    pub(super) fn read_variable(&mut self, var: VarId) -> Slot {
        let storage = self.variable(var);
        self.read(storage, self.tree[var].ty, None)
    }

    pub(super) fn write_variable(&mut self, var: VarId, from: Slot) {
        let storage = self.variable(var);
        self.write(storage, from, self.tree[var].ty);
    }

    /// The type of what a closure holds for `var`: its address if it is captured by reference, and otherwise its value.
    fn captured_as(&self, var: VarId) -> Type {
        if self.plan.is_shared(var) { Type::UINTPTR } else { self.tree[var].ty }
    }

    /// Collects what the function literal captures into consecutive slots, and gives the operation that makes the
    /// closure.
    pub(super) fn closure(&mut self, id: ExprId, func_literal: FuncId) -> Other {
        let (captures, from) = (&self.tree[func_literal].captures, self.current.top);
        let slots: Vec<_> = captures.iter().map(|var| self.reserve(self.captured_as(*var))).collect();
        let cells = self.current.top - from;
        for (var, to) in captures.iter().zip(slots) {
            self.mention(*var);
            let held = match self.current.homes[var] {
                Home::Boxed(address) if self.plan.is_shared(*var) => address,
                Home::Boxed(_) | Home::Frame(_) | Home::Static(_) => self.read_variable(*var),
            };
            self.copy(to, held, self.captured_as(*var));
        }
        let residence = if self.tree[func_literal].is_closure() { self.residence(id) } else { Residence::Static };
        self.count_closure(id, func_literal);
        Other::Closure { code: self.code_of(func_literal), bound: false, from, cells, residence }
    }

    /// Makes a value for a function literal that the compiler drops. The program never calls it. But the memory view
    /// still shows its variable as holding a function, with arrows to the variables that it captures.
    pub(super) fn dropped_func_literal(&mut self, id: ExprId, func_literal: FuncId, destination: Option<Slot>) -> Slot {
        let code = self.functions.insert_full(Referenced::DroppedFuncLiteral(func_literal)).0;
        let to = self.result_slots(destination, self.tree[id].ty);
        if !self.draws_frames {
            let function = self.add_static(Static::Function(code));
            self.emit(Instr::Const(to, static_pointer(function)));
            return to;
        }
        let captures = self.drawn_captures(func_literal);
        let from = self.reserve_cells(captures.len() as u32);
        for (var, slot) in captures.iter().zip(from..) {
            match self.current.homes.get(var) {
                Some(Home::Boxed(address)) => self.emit(Instr::Move(slot, *address)),
                // The enclosing function may not capture the variable itself, since only the dropped function literal
                // used it.
                Some(Home::Frame(_) | Home::Static(_)) | None => self.emit(Instr::Const(slot, 0)),
            };
        }
        let cells = captures.len() as u32;
        self.emit_other(to, Other::Closure { code, bound: false, from, cells, residence: Residence::Static })
    }

    /// The [`Code`] for a value from [`Self::dropped_func_literal`]. It has no instructions, and only lists the
    /// captured variables for the memory view.
    pub(super) fn dropped_func_literal_code(&self, func_literal: FuncId) -> Code {
        let captures = self.drawn_captures(func_literal).into_iter().zip(CLOSURE_HEADER..);
        Code {
            captures: captures.filter_map(|(var, at)| self.watched_at(var, Home::Boxed(at))).collect(),
            ..Code::default()
        }
    }

    fn drawn_captures(&self, func_literal: FuncId) -> Vec<VarId> {
        self.tree[func_literal].captures.iter().copied().filter(|var| self.may_be_drawn(*var)).collect()
    }

    /// Describes `var`, which is stored at `home`, for the views. Returns `None` for a variable without a name.
    pub(super) fn watched_at(&self, var: VarId, home: Home) -> Option<Watched> {
        let (variable, cap_if_read) = (&self.tree[var], self.current.caps_if_read.get(&var).copied());
        Some(Watched { name: variable.name.clone()?, ty: variable.ty, span: variable.span, home, cap_if_read })
    }

    /// Emits the start of a closure, which loads its captured variables from the function value.
    pub(super) fn receive_captures(&mut self, captures: &[VarId]) {
        let mut offset = CLOSURE_HEADER;
        for var in captures {
            if self.draws_frames {
                let home = if self.plan.is_shared(*var) { Home::Boxed(offset) } else { Home::Frame(offset) };
                self.current.code.captures.extend(self.watched_at(*var, home));
            }
            let held = self.read(Storage::Memory(FUNCTION_VALUE, offset), self.captured_as(*var), None);
            offset += self.cells(self.captured_as(*var));
            if self.plan.is_shared(*var) {
                self.current.homes.insert(*var, Home::Boxed(held));
            } else {
                self.bind(*var, held);
            }
        }
    }
}
