//! Turns a planned program into [`code`](super::code). Its expressions have no effects left but the outermost.

mod addresses;
mod arrays;
mod branches;
mod calls;
mod channels;
mod constants;
mod exprs;
mod liveness;
mod loops;
mod marks;
mod operators;
mod parallel;
mod places;
mod stmts;
mod variables;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::liveness::Liveness;
use super::code::{
    Code, ElementType, Executable, Home, Instr, MapOp, MapType, Method, NativeCode, Other, Pc, Slot, Static, StaticId,
    Watched,
};
use super::middle_end::Plan;
use super::tree::{Class, ExprId, FuncId, Label, Origin, Program, Tree, VarId};
use super::types::{Type, Types};
use crate::diagnostic::{Error, Result, Span};
use crate::runtime::{Feature, Target};

/// What the page looks at while the program runs.
#[derive(Clone, Copy)]
pub(super) struct Observed {
    /// Whether it draws frames. Every variable that may be drawn then gets an address, so that writes to it are seen.
    pub(super) frames: bool,
    /// Whether it may list the values of variables at the end of a block.
    pub(super) values: bool,
}

pub(super) fn lower(program: &Program, plan: &Plan, target: Target, observed: Observed) -> Result<Executable> {
    let (tree, types) = (&program.tree, &program.types);
    let mut lowerer = Lowerer {
        program,
        tree,
        types,
        plan,
        target,
        watched: observed.frames,
        inquired: marks::inquired(tree),
        sensitive_to_reads: marks::sensitive_to_reads(tree, plan, observed),
        executable: Executable::default(),
        functions: IndexSet::default(),
        globals: FxHashMap::default(),
        unit: Unit::default(),
        refusal: None,
    };
    for (var, global) in (0..).map(VarId).zip(&tree.variables).filter(|(_, variable)| variable.class == Class::Global) {
        let id = lowerer.add_static(Static::Variable(var, global.ty));
        lowerer.globals.insert(var, id);
        let name = global.name.clone().filter(|name| &**name != "_");
        lowerer.executable.globals.extend(name.map(|name| Watched {
            name,
            ty: global.ty,
            span: global.span,
            home: Home::Static(id),
            cap_if_read: None,
        }));
    }
    lowerer.executable.entries = program.entries.iter().map(|func| lowerer.code_of(*func)).collect();
    for ((ty, name), implementation) in &program.methods {
        let method = Method {
            code: lowerer.code_of(implementation.through_interface),
            follows_pointer: implementation.follows_pointer,
        };
        let name = lowerer.executable.method_names.insert_full(name.clone()).0;
        lowerer.executable.methods.insert((*ty, name), method);
    }
    while let Some(wanted) = lowerer.functions.get_index(lowerer.executable.functions.len()) {
        let code = match *wanted {
            Wanted::Function(func) => lowerer.function(func),
            Wanted::DroppedLiteral(literal) => lowerer.dropped_literal_code(literal),
        };
        lowerer.executable.functions.push(code);
    }
    lowerer.refusal.map_or(Ok(lowerer.executable), Err)
}

/// A function that some code refers to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    Function(FuncId),
    /// A function literal that the compiler drops, since nothing calls it or all its calls are inlined.
    DroppedLiteral(FuncId),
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
    homes: FxHashMap<VarId, Home>,
    /// The first free slot.
    top: Slot,
    /// Where the operands of an assignment's targets are, which were evaluated before anything was assigned.
    pinned: FxHashMap<ExprId, Slot>,
    /// For each append with a stack buffer, the slot that holds its address.
    buffers: FxHashMap<ExprId, Slot>,
    /// The slots that hold a constant from the start, by its cells.
    constants: FxHashMap<[u64; 2], Slot>,
    has_small_heap_variable: bool,
    exits: Vec<Exits>,
    ranged: Vec<(Slot, Type)>,
    results: Vec<VarId>,
    returns: Vec<usize>,
    /// The function itself, then the callees of the inlined calls around this point.
    calls: Vec<FuncId>,
    liveness: Liveness,
    /// The slots of [`Watched::cap_if_read`].
    caps_if_read: FxHashMap<VarId, Slot>,
    /// Whether it is the compiler's own, and so does not stand between a panic and a `recover`.
    is_transparent: bool,
    defers: bool,
    span: Option<Span>,
}

struct Lowerer<'a> {
    program: &'a Program,
    tree: &'a Tree,
    types: &'a Types,
    plan: &'a Plan,
    target: Target,
    watched: bool,
    inquired: FxHashSet<VarId>,
    /// The slices that need a [`Watched::cap_if_read`].
    sensitive_to_reads: FxHashSet<VarId>,
    executable: Executable,
    /// Those that some code refers to, in the order of [`Executable::functions`].
    functions: IndexSet<Wanted, FxBuildHasher>,
    globals: FxHashMap<VarId, StaticId>,
    unit: Unit,
    /// The first construct met that can't be run.
    refusal: Option<Error>,
}

impl Lowerer<'_> {
    fn code_of(&mut self, func: FuncId) -> usize {
        self.functions.insert_full(Wanted::Function(func)).0
    }

    fn function(&mut self, func: FuncId) -> Code {
        let function = &self.tree[func];
        let is_transparent = matches!(function.origin, Origin::Wrapper | Origin::DeferWrapper | Origin::Curried)
            && (!function.binds_receiver || self.target.has(Feature::MethodValuesRecover));
        let (calls, results) = (vec![func], function.results.clone());
        self.unit = Unit { top: 1, calls, results, is_transparent, span: function.span, ..Unit::default() };
        let results: Vec<_> = function.results.iter().map(|var| self.reserve(self.tree[*var].ty)).collect();
        self.unit.code.result_cells = self.unit.top - 1;
        let params: Vec<_> = function.params.iter().map(|var| self.reserve(self.tree[*var].ty)).collect();
        self.unit.code.param_cells = self.unit.top - 1 - self.unit.code.result_cells;
        if let Some(routine) = function.native() {
            let first = 1 + self.unit.code.result_cells;
            let params = function
                .params
                .iter()
                .zip(params)
                .map(|(var, slot)| (self.tree[*var].ty, (slot - first) as usize))
                .collect();
            self.unit.code.native = Some(NativeCode { routine, params });
            [Instr::Native, Instr::Resume].into_iter().for_each(|instr| _ = self.emit(instr));
            return self.take_code();
        }
        (self.unit.code.is_library, self.unit.code.effects) = (function.routine().is_some(), function.effects);
        self.lay_out_frame(func);
        (self.unit.code.first_operand, self.unit.code.defers) = (self.unit.top, self.unit.defers);
        let is_counted = function.routine().is_none_or(|routine| routine.attributes.allocates_as_modelled(self.target));
        if !is_counted && self.program.uses.allocation_counts {
            self.other(0, Other::StopCountingAllocations);
        }
        if self.unit.defers || function.results.iter().any(|var| self.tree[*var].name.is_some()) {
            self.emit(Instr::Zero(1, self.unit.code.result_cells));
        }
        self.receive_captures(&function.captures);
        let own = function.results.iter().zip(&results).chain(function.params.iter().zip(&params));
        own.for_each(|(var, slot)| self.adopt(*var, *slot));
        self.statements(&function.body);
        self.unit.code.exit = self.here();
        std::mem::take(&mut self.unit.returns).into_iter().for_each(|jump| self.land(jump));
        if self.unit.defers {
            self.emit(Instr::RunDeferred);
        }
        for (var, slot) in function.results.iter().zip(results) {
            let value = self.read_variable(*var);
            self.copy(slot, value, self.tree[*var].ty);
        }
        self.mark_return();
        self.emit(Instr::Return);
        if self.unit.defers {
            self.emit(Instr::Unwind);
        }
        self.unit.code.live_ranges = self.live_ranges();
        self.take_code()
    }

    fn take_code(&mut self) -> Code {
        Code { frame_cells: self.unit.code.frame_cells.max(1), ..std::mem::take(&mut self.unit.code) }
    }

    fn cells(&self, ty: Type) -> u32 {
        self.types.layout(ty).cells.try_into().unwrap_or(u32::MAX)
    }

    fn element_type(&self, slice: Type) -> ElementType {
        let ty = if self.types.shape(slice).is_string() { Type::BYTE } else { self.types.element(slice) };
        ElementType::of(ty, self.types)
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

    /// The slots that `lower` takes are free again after it.
    fn briefly<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.unit.top;
        let lowered = lower(self);
        self.unit.top = top;
        lowered
    }

    fn add_static(&mut self, object: Static) -> StaticId {
        self.executable.statics.insert_full(object).0
    }

    fn here(&self) -> usize {
        self.unit.code.instrs.len()
    }

    /// What follows is blamed on `span`, if the author wrote that.
    fn blame(&mut self, span: impl Into<Option<Span>>) {
        self.unit.span = span.into().or(self.unit.span);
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

    fn copy(&mut self, to: Slot, from: Slot, ty: Type) {
        match self.cells(ty) {
            _ if to == from => {}
            0 => {}
            1 => _ = self.emit(Instr::Move(to, from)),
            cells => _ = self.emit(Instr::MoveCells(to, from, cells)),
        }
    }

    fn on_map(&self, op: MapOp, ty: Type, map: Slot) -> Other {
        Other::Map(op, MapType::of(ty, self.types), map)
    }

    /// Points an earlier jump at the next instruction.
    fn land(&mut self, jump: usize) {
        self.aim(jump, self.here());
    }

    fn aim(&mut self, jump: usize, target: usize) {
        let (Instr::Jump(to) | Instr::JumpIf(.., to) | Instr::JumpIfLess(.., to) | Instr::JumpIfEqual(.., to)) =
            &mut self.unit.code.instrs[jump]
        else {
            unreachable!("only a jump lands")
        };
        *to = target as Pc;
    }

    fn refuse(&mut self, error: Error) {
        self.refusal.get_or_insert(error);
    }
}
