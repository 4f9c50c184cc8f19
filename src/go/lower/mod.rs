//! Turns a checked program and its plan into [`code`](super::code).

mod calls;
mod exprs;
mod loops;
mod order;
mod places;
mod stmts;

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexSet;

use super::code::{CLOSURE_HEADER, Code, Executable, Instr, Item, Other, Slot, Static, StaticId};
use super::ir::{Function, Label, Program, VarId};
use super::stack::{BufferId, Plan, Site};
use super::syntax::ast::Name;
use super::types::{Type, Types};
use super::usage::{Usage, usages};
use crate::diagnostic::{Error, Result, Span};
use crate::runtime::Target;

/// Larger variables get storage of their own, which keeps frames small.
const LARGEST_IN_FRAME: u32 = 64;

/// `watched` gives every variable that the memory view may draw an address.
pub(super) fn lower(program: &Program, plan: &Plan, target: Target, watched: bool) -> Result<Executable> {
    let mut lowerer = Lowerer {
        program,
        types: &program.types,
        plan,
        target,
        watched,
        usages: usages(program),
        executable: Executable::default(),
        globals: HashMap::new(),
        slices: IndexSet::new(),
        unit: Unit::default(),
        refusal: None,
    };
    for (index, global) in program.variables.iter().enumerate().filter(|(_, variable)| variable.global) {
        let id = lowerer.add_static(Static::Variable(global.ty));
        lowerer.globals.insert(VarId(index), id);
        if program.types.may_hold_array(global.ty) && &*global.name != "_" {
            lowerer.executable.globals.push((global.name.clone(), global.ty, id));
        }
    }
    lowerer.executable.functions.resize_with(program.functions.len(), Code::default);
    for (index, function) in program.functions.iter().enumerate() {
        lowerer.executable.functions[index] = lowerer.function(function, &[], false);
    }
    lowerer.executable.slices = lowerer.slices.into_iter().collect();
    lowerer.refusal.map_or(Ok(lowerer.executable), Err)
}

#[derive(Clone, Copy)]
enum Home {
    /// In these slots.
    Frame(Slot),
    /// At the address in this slot.
    Boxed(Slot),
}

/// The jumps that wait for a statement's end, or for its next iteration.
struct Exits {
    label: Label,
    breaks: Vec<usize>,
    continues: Vec<usize>,
}

/// The function being lowered.
#[derive(Default)]
struct Unit {
    code: Code,
    homes: HashMap<VarId, Home>,
    /// The first free slot.
    top: Slot,
    /// Where the operands are that were evaluated ahead of their expression.
    early: HashMap<Site, Slot>,
    /// Operands that were also read ahead, to see whether the order matters.
    compared: HashMap<Site, Slot>,
    buffers: HashMap<BufferId, Slot>,
    exits: Vec<Exits>,
    results: Vec<VarId>,
    returns: Vec<usize>,
    /// The function's name, then those of the inlined calls around this point.
    names: Vec<Name>,
    wraps_deferred_call: bool,
    defers: bool,
    span: Span,
}

struct Lowerer<'a> {
    program: &'a Program,
    types: &'a Types,
    plan: &'a Plan,
    target: Target,
    watched: bool,
    usages: Vec<Usage>,
    executable: Executable,
    globals: HashMap<VarId, StaticId>,
    slices: IndexSet<(Name, Type)>,
    unit: Unit,
    /// The first construct met that can't be run.
    refusal: Option<Error>,
}

impl Lowerer<'_> {
    fn function(&mut self, function: &Function, captures: &[VarId], wraps_deferred_call: bool) -> Code {
        let names = vec![function.name.clone()];
        let unit = Unit {
            top: 1,
            names,
            results: function.results.clone(),
            wraps_deferred_call,
            span: function.span,
            ..Unit::default()
        };
        let outer = std::mem::replace(&mut self.unit, unit);
        let results: Vec<_> = function.results.iter().map(|var| self.reserve(self.type_of(*var))).collect();
        self.unit.code.result_cells = self.unit.top - 1;
        let params: Vec<_> = function.params.iter().map(|var| self.reserve(self.type_of(*var))).collect();
        self.unit.code.param_cells = self.unit.top - 1 - self.unit.code.result_cells;
        if let Some(routine) = function.routine {
            self.unit.code.routine = Some((routine, function.params.iter().map(|var| self.type_of(*var)).collect()));
            return std::mem::replace(&mut self.unit, outer).code;
        }
        self.reserve_buffers(&function.body);
        for (at, var) in captures.iter().enumerate() {
            let slot = self.slots(1);
            self.emit(Instr::Load(slot, 0, CLOSURE_HEADER + at as u32, 1));
            self.unit.homes.insert(*var, Home::Boxed(slot));
        }
        function
            .results
            .iter()
            .zip(&results)
            .chain(function.params.iter().zip(&params))
            .for_each(|(var, slot)| self.adopt(*var, *slot));
        self.body(&function.body);
        self.unit.code.exit = self.here();
        std::mem::take(&mut self.unit.returns).into_iter().for_each(|jump| self.land(jump));
        if self.unit.defers {
            self.other(0, Other::RunDeferred);
        }
        for (var, slot) in function.results.iter().zip(results) {
            let value = self.read_variable(*var);
            self.copy(slot, value, self.type_of(*var));
        }
        self.emit(Instr::Return);
        std::mem::replace(&mut self.unit, outer).code
    }

    fn type_of(&self, var: VarId) -> Type {
        self.program.variables[var.0].ty
    }

    fn cells(&self, ty: Type) -> u32 {
        self.types.layout(ty).cells.try_into().unwrap_or(u32::MAX)
    }

    fn item(&self, slice: Type) -> Item {
        let ty = if self.types.shape(slice).is_string() { Type::BYTE } else { self.types.element(slice) };
        Item::of(ty, self.types)
    }

    /// A frame too large to count is refused when it is called.
    fn slots(&mut self, count: u32) -> Slot {
        let first = self.unit.top;
        self.unit.top = first.saturating_add(count).min(1 << 30);
        self.unit.code.frame_cells = self.unit.code.frame_cells.max(self.unit.top);
        first
    }

    fn reserve(&mut self, ty: Type) -> Slot {
        self.slots(self.cells(ty))
    }

    fn add_static(&mut self, object: Static) -> StaticId {
        self.executable.statics.push(object);
        self.executable.statics.len() - 1
    }

    fn here(&self) -> usize {
        self.unit.code.instrs.len()
    }

    fn emit(&mut self, instr: Instr) -> usize {
        self.unit.code.instrs.push(instr);
        self.unit.code.spans.push(self.unit.span);
        self.here() - 1
    }

    fn other(&mut self, to: Slot, other: Other) -> Slot {
        self.emit(Instr::Other(to, Box::new(other)));
        to
    }

    /// Emits `other` with a new place for its result.
    fn compute(&mut self, ty: Type, other: Other) -> Slot {
        let to = self.reserve(ty);
        self.other(to, other)
    }

    fn constant(&mut self, value: u64) -> Slot {
        let to = self.slots(1);
        self.emit(Instr::Const(to, value));
        to
    }

    fn text(&mut self, bytes: &Rc<[u8]>) -> Slot {
        let (to, id) = (self.slots(2), self.add_static(Static::Text(bytes.clone())));
        self.emit(Instr::Static(to, id));
        self.emit(Instr::Const(to + 1, bytes.len() as u64));
        to
    }

    fn copy(&mut self, to: Slot, from: Slot, ty: Type) {
        if to != from {
            self.emit(Instr::Move(to, from, self.cells(ty)));
        }
    }

    /// A copy that later assignments leave alone.
    fn saved(&mut self, from: Slot, ty: Type) -> Slot {
        let to = self.reserve(ty);
        self.copy(to, from, ty);
        to
    }

    /// Points an earlier jump at the next instruction.
    fn land(&mut self, jump: usize) {
        let here = self.here();
        if let Instr::Jump(to) | Instr::JumpIf(_, _, to) = &mut self.unit.code.instrs[jump] {
            *to = here;
        }
    }

    fn refuse(&mut self, error: Error) {
        self.refusal.get_or_insert(error);
    }
}
