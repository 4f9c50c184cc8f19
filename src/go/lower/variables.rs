//! Where variables live, and how function literals capture them.

use rustc_hash::FxHashMap;

use super::places::Place;
use super::{Lowerer, Wanted};
use crate::go::code::{CLOSURE_HEADER, Code, Home, Instr, Other, Slot, Static, Watched, static_pointer};
use crate::go::tree::{Class, ExprId, FuncId, Node, VarId};
use crate::go::types::Type;
use crate::runtime::BackingFeature;
use crate::trace::Residence;

/// Larger variables get storage of their own, which keeps frames small.
const LARGEST_IN_FRAME: u32 = 64;
/// The most that the compiler allocates for several variables at once.
const MERGED_BYTES: u64 = 16;

impl Lowerer<'_> {
    /// Sets slots aside for all that lasts as long as the call: constants, stack buffers and variables.
    pub(super) fn lay_out_frame(&mut self, func: FuncId) {
        let (tree, mut owned, mut locals) = (self.tree, FxHashMap::default(), Vec::new());
        tree.walk_body(func, &mut |node| {
            self.preset_operands(node);
            self.unit.defers |= tree.defers_at(node);
            match node {
                Node::Stmt(id) => locals.extend(tree[id].defines()),
                Node::Expr(id) => {
                    if let Some(offer) = self.plan.offers.get(&id) {
                        let slot = match offer.owner {
                            Some(owner) => *owned.entry(owner).or_insert_with(|| self.preset(&[0])),
                            None => self.preset(&[0]),
                        };
                        self.unit.buffers.insert(id, slot);
                        if let Some(owner) = offer.owner.filter(|owner| self.sensitive_to_reads.contains(owner)) {
                            let slot = self.preset(&[0]);
                            self.unit.caps_if_read.insert(owner, slot);
                        }
                    }
                }
            }
        });
        let given = tree[func].results.iter().chain(&tree[func].params).chain(&tree[func].captures);
        for var in given.chain(&locals) {
            if self.needs_address(*var) && !self.unit.homes.contains_key(var) {
                let home = Home::Boxed(self.preset(&[0]));
                self.unit.homes.insert(*var, home);
            }
        }
        for var in locals {
            if !self.unit.homes.contains_key(&var) {
                let home = Home::Frame(self.reserve(tree[var].ty));
                self.unit.homes.insert(var, home);
            }
        }
    }

    fn needs_address(&self, var: VarId) -> bool {
        let (usage, variable) = (self.plan.usages.get(var), &self.tree[var]);
        usage.addressed
            || usage.indexed
            || self.plan.is_shared(var)
            || self.inquired.contains(&var)
            || self.cells(variable.ty) > LARGEST_IN_FRAME
            || self.watched && self.may_be_drawn(var)
    }

    fn may_be_drawn(&self, var: VarId) -> bool {
        self.tree[var].name.is_some() && self.types.may_be_drawn(self.tree[var].ty)
    }

    /// Brings a variable into being. One on the stack has the same address in every turn of a loop.
    pub(super) fn create(&mut self, var: VarId) {
        self.mention(var);
        if let Home::Boxed(slot) = self.unit.homes[&var] {
            let residence = self.plan.residence(var);
            let exists = (residence == Residence::Stack).then(|| self.emit(Instr::JumpIf(slot, true, 0)));
            self.other(slot, Other::New(self.tree[var].ty, residence));
            exists.into_iter().for_each(|jump| self.land(jump));
            let layout = self.types.layout(self.tree[var].ty);
            let may_merge = residence == Residence::Heap && !layout.pointers && layout.size < MERGED_BYTES;
            if may_merge
                && self.program.uses.allocation_counts
                && self.target.has(BackingFeature::MergesSmallVariables)
                && std::mem::replace(&mut self.unit.has_small_heap_variable, true)
            {
                self.other(0, Other::StopCountingAllocations);
            }
        }
    }

    pub(super) fn declare(&mut self, var: VarId) {
        self.create(var);
        let cells = self.cells(self.tree[var].ty);
        match self.unit.homes[&var] {
            Home::Frame(slot) => _ = self.zero(self.tree[var].ty, Some(slot)),
            Home::Boxed(pointer) if self.plan.residence(var) == Residence::Stack => {
                _ = self.other(0, Other::Reset { pointer, cells })
            }
            Home::Boxed(_) | Home::Static(_) => {}
        }
    }

    /// Makes a variable of the value in `slot`, which nothing else may change from now on.
    pub(super) fn adopt(&mut self, var: VarId, slot: Slot) {
        if self.tree[var].class != Class::Result {
            self.mention(var);
        }
        if self.needs_address(var) {
            self.create(var);
            self.write_variable(var, slot);
        } else {
            self.unit.homes.insert(var, Home::Frame(slot));
        }
    }

    pub(super) fn variable(&mut self, var: VarId) -> Place {
        self.mention(var);
        match self.unit.homes.get(&var) {
            Some(Home::Frame(slot)) => Place::Frame(*slot),
            Some(Home::Boxed(slot)) => Place::Memory(*slot, 0),
            Some(Home::Static(_)) | None => Place::Memory(self.constant(static_pointer(self.globals[&var])), 0),
        }
    }

    pub(super) fn read_variable(&mut self, var: VarId) -> Slot {
        let place = self.variable(var);
        self.read(place, self.tree[var].ty, None)
    }

    pub(super) fn write_variable(&mut self, var: VarId, from: Slot) {
        let place = self.variable(var);
        self.write(place, from, self.tree[var].ty);
    }

    /// A closure holds the address of a variable that it shares, and the value of any other.
    fn captured_as(&self, var: VarId) -> Type {
        if self.plan.is_shared(var) { Type::UINTPTR } else { self.tree[var].ty }
    }

    pub(super) fn closure(&mut self, id: ExprId, literal: FuncId) -> Other {
        let (captures, from) = (&self.tree[literal].captures, self.unit.top);
        let slots: Vec<_> = captures.iter().map(|var| self.reserve(self.captured_as(*var))).collect();
        let cells = self.unit.top - from;
        for (var, to) in captures.iter().zip(slots) {
            self.mention(*var);
            let held = match self.unit.homes[var] {
                Home::Boxed(address) if self.plan.is_shared(*var) => address,
                Home::Boxed(_) | Home::Frame(_) | Home::Static(_) => self.read_variable(*var),
            };
            self.copy(to, held, self.captured_as(*var));
        }
        let residence = if self.tree[literal].is_closure() { self.residence(id) } else { Residence::Static };
        Other::Closure { code: self.code_of(literal), bound: false, from, cells, residence }
    }

    /// The value of a function literal that the compiler drops. The program never reads it, but to the reader the
    /// variable holds a function, which keeps the variables that it captures.
    pub(super) fn dropped_literal(&mut self, id: ExprId, literal: FuncId, wish: Option<Slot>) -> Slot {
        let code = self.functions.insert_full(Wanted::DroppedLiteral(literal)).0;
        let to = self.granted(wish, self.tree[id].ty);
        if !self.watched {
            let function = self.add_static(Static::Function(code));
            self.emit(Instr::Const(to, static_pointer(function)));
            return to;
        }
        let captures = self.drawn_captures(literal);
        let from = self.slots(captures.len() as u32);
        for (var, slot) in captures.iter().zip(from..) {
            match self.unit.homes.get(var) {
                Some(Home::Boxed(address)) => self.emit(Instr::Move(slot, *address)),
                // The function around the literal may have been spared capturing the variable.
                Some(Home::Frame(_) | Home::Static(_)) | None => self.emit(Instr::Const(slot, 0)),
            };
        }
        let cells = captures.len() as u32;
        self.other(to, Other::Closure { code, bound: false, from, cells, residence: Residence::Static })
    }

    /// It has no instructions, and only tells what the value from [`Self::dropped_literal`] holds.
    pub(super) fn dropped_literal_code(&self, literal: FuncId) -> Code {
        let captures = self.drawn_captures(literal).into_iter().zip(CLOSURE_HEADER..);
        Code {
            captures: captures.filter_map(|(var, at)| self.watched_at(var, Home::Boxed(at))).collect(),
            ..Code::default()
        }
    }

    fn drawn_captures(&self, literal: FuncId) -> Vec<VarId> {
        self.tree[literal].captures.iter().copied().filter(|var| self.may_be_drawn(*var)).collect()
    }

    /// `None` for a variable without a name.
    pub(super) fn watched_at(&self, var: VarId, home: Home) -> Option<Watched> {
        let (variable, cap_if_read) = (&self.tree[var], self.unit.caps_if_read.get(&var).copied());
        Some(Watched { name: variable.name.clone()?, ty: variable.ty, span: variable.span, home, cap_if_read })
    }

    pub(super) fn receive_captures(&mut self, captures: &[VarId]) {
        let mut offset = CLOSURE_HEADER;
        for var in captures {
            if self.watched {
                let home = if self.plan.is_shared(*var) { Home::Boxed(offset) } else { Home::Frame(offset) };
                self.unit.code.captures.extend(self.watched_at(*var, home));
            }
            let held = self.read(Place::Memory(0, offset), self.captured_as(*var), None);
            offset += self.cells(self.captured_as(*var));
            if self.plan.is_shared(*var) {
                self.unit.homes.insert(*var, Home::Boxed(held));
            } else {
                self.adopt(*var, held);
            }
        }
    }
}
