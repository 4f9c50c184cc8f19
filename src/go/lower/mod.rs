//! Turns the tree, as the middle end leaves it, into the [instructions](super::code) that the evaluator runs.
//!
//! The instructions are those of a register machine. A value is a row of 64-bit *cells*, and a *slot* is the position
//! of a cell in the function's frame. A frame is laid out like this:
//!
//! ```text
//! function value | results | parameters | preset constants and addresses | local variables | operands
//! ```
//!
//! The operands are reserved like a stack, and are free again after each statement. For example, `total += s[i] * 2`
//! becomes:
//!
//! ```text
//! LoadElement  t1 = s[i]
//! Arithmetic   t2 = t1 * two      (two is a preset slot)
//! Arithmetic   total = total + t2
//! ```
//!
//! Lowering relies on two things:
//!
//! - The [`Plan`] has the compiler's decisions, such as what escapes and which appends have a stack buffer. A variable
//!   that Go keeps on the stack may still get storage outside the evaluator's frame, but the trace reports what the
//!   plan says.
//! - The order pass has moved calls out of the expressions around them and into statements of their own. So an operand
//!   can be read from a variable's own slots, with no copy.
//!
//! A jump is emitted before its target is known, with the target [`UNPATCHED`], and is patched later. A function is
//! lowered only if it is an entry point, if it is in the table of methods, or if lowered code refers to it.

mod addresses;
mod arrays;
mod branches;
mod calls;
mod channels;
mod constants;
mod counting;
mod decisions;
mod exprs;
mod jumps;
mod liveness;
mod loops;
mod marks;
mod old_compilers;
mod operators;
mod parallel;
mod partial_results;
mod selection;
mod stmts;
mod storage;
mod variables;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::constants::ConstantCells;
use self::liveness::Liveness;
use super::code::{
    Code, ElementType, Executable, FEWEST_PRESET_CELLS, Home, Instr, MapOp, MapType, Method, NativeCode, Other, Pc,
    Slot, Static, StaticId, Watched,
};
use super::middle_end::Plan;
use super::tree::{Class, ExprId, FuncId, Label, Origin, Program, StmtId, Tree, VarId};
use super::types::{Type, Types};
use crate::diagnostic::{Error, Result, Span};
use crate::runtime::{Feature, Target};

/// The target of a jump until [`Lowerer::patch`] sets the real one.
const UNPATCHED: Pc = 0;

/// The slot that holds the function value being called. A closure finds its captured variables through it.
const FUNCTION_VALUE: Slot = 0;

/// The first slot of a function's results, which follow the function value.
const FIRST_RESULT: Slot = 1;

/// The count of a frame's cells stops here, so that arithmetic on slots can't overflow. The evaluator refuses to call a
/// function with a frame that large.
const MOST_FRAME_CELLS: u32 = 1 << 30;

/// What the page looks at while the program runs.
#[derive(Clone, Copy)]
pub(super) struct Observed {
    /// Whether the page draws frames. Every variable that may be drawn then gets an address, so that writes to it are
    /// seen.
    pub(super) frames: bool,
    /// Whether the page may list the values of variables at the end of a block.
    pub(super) values: bool,
    /// Whether the page shows what a block allocates.
    pub(super) allocations: bool,
}

/// Lowers the whole program. It fails with the first construct that the model can't run.
pub(super) fn lower(program: &Program, plan: &Plan, target: Target, observed: Observed) -> Result<Executable> {
    let (tree, types) = (&program.tree, &program.types);
    let mut lowerer = Lowerer {
        program,
        tree,
        types,
        plan,
        target,
        draws_frames: observed.frames,
        counts_allocations: observed.allocations || program.uses.allocation_counts,
        inquired: marks::inquired(tree),
        sensitive_to_reads: marks::sensitive_to_reads(tree, plan, observed),
        executable: Executable {
            benchmarks_leave_nothing: plan.relevance.benchmarks_leave_nothing,
            ..Executable::default()
        },
        functions: IndexSet::default(),
        func_literals_of_stand_ins: FxHashSet::default(),
        globals: FxHashMap::default(),
        current: FunctionState::default(),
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
            receiver_cells: lowerer.cells(*ty),
        };
        let name = lowerer.executable.method_names.insert_full(name.clone()).0;
        lowerer.executable.methods.insert((*ty, name), method);
    }
    // Lowering a function adds the functions that it refers to, so the list grows while it is worked off.
    while let Some(referenced) = lowerer.functions.get_index(lowerer.executable.functions.len()) {
        let code = match *referenced {
            Referenced::Function(func) => lowerer.function(func),
            Referenced::DroppedFuncLiteral(func_literal) => lowerer.dropped_func_literal_code(func_literal),
        };
        lowerer.executable.functions.push(code);
    }
    lowerer.refusal.map_or(Ok(lowerer.executable), Err)
}

/// A function that lowered code refers to, and that so needs a [`Code`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Referenced {
    Function(FuncId),
    /// A function literal that the compiler drops, since nothing calls it or all its calls are inlined.
    DroppedFuncLiteral(FuncId),
}

/// The unpatched jumps out of one loop, `switch` or block.
struct Exits {
    label: Label,
    breaks: Vec<usize>,
    continues: Vec<usize>,
}

/// A label in one of the lists of statements that are being lowered, with the unpatched jumps to it.
struct GotoTarget {
    label: Label,
    /// The index of the instruction after the label, once that has been reached.
    position: usize,
    jumps: Vec<usize>,
}

/// The state of the function that is being lowered.
#[derive(Default)]
struct FunctionState {
    code: Code,
    /// Where each variable of the function is stored.
    homes: FxHashMap<VarId, Home>,
    /// The first free slot.
    top: Slot,
    /// The operands of an assignment's targets that were evaluated before anything was assigned, such as the index in
    /// `i, a[i] = 1, 2`. Each has the slot with its saved value.
    saved_operands: FxHashMap<ExprId, Slot>,
    /// For each append with a stack buffer, the slot that holds the buffer's address.
    buffers: FxHashMap<ExprId, Slot>,
    /// The slot of each preset constant.
    constants: FxHashMap<ConstantCells, Slot>,
    /// The conversions to interfaces that are the operands of a call that prints. See `counting.rs`.
    printed: FxHashSet<ExprId>,
    /// For each statement that writes a struct or array literal straight into a result: the slot of a flag that is set
    /// while the statement runs, and where the literal is. See `partial_results.rs`.
    literal_flags: IndexMap<StmtId, (Slot, Option<Span>), FxBuildHasher>,
    /// The statements around this point that `break` can leave, outermost first.
    exits: Vec<Exits>,
    /// The labels that a `goto` at this point can reach, outermost first.
    goto_targets: Vec<GotoTarget>,
    /// The slices whose elements the loops around this point range over. They keep their arrays alive.
    ranged: Vec<(Slot, Type)>,
    results: Vec<VarId>,
    /// The unpatched jumps from `return` statements to the function's epilogue.
    returns: Vec<usize>,
    /// The function itself, then the callees of the inlined calls around this point.
    calls: Vec<FuncId>,
    liveness: Liveness,
    /// For each slice variable that needs one, the slot of its [`Watched::cap_if_read`].
    caps_if_read: FxHashMap<VarId, Slot>,
    /// Whether the function is a wrapper that the compiler made. `recover` works only in a function that is deferred
    /// directly, and such wrappers don't count as standing in between.
    is_transparent: bool,
    /// Whether the operands of the function's decisions are observed, for measuring a benchmark.
    is_observed: bool,
    /// Whether the function has a `defer` statement.
    defers: bool,
    /// The source that the next instructions are attributed to, if they panic or are refused.
    span: Option<Span>,
}

struct Lowerer<'a> {
    program: &'a Program,
    tree: &'a Tree,
    types: &'a Types,
    plan: &'a Plan,
    target: Target,
    /// Whether the page draws frames; see [`Observed::frames`].
    draws_frames: bool,
    /// Whether anything reads the ledger of allocations. Only then are instructions emitted just to keep it.
    counts_allocations: bool,
    /// The variables that an inquiry takes by address.
    inquired: FxHashSet<VarId>,
    /// The slices that need a [`Watched::cap_if_read`].
    sensitive_to_reads: FxHashSet<VarId>,
    executable: Executable,
    /// The functions that lowered code refers to, in the order of [`Executable::functions`].
    functions: IndexSet<Referenced, FxBuildHasher>,
    /// The function literals inside code that has [`Code::is_stand_in`] set.
    func_literals_of_stand_ins: FxHashSet<FuncId>,
    globals: FxHashMap<VarId, StaticId>,
    current: FunctionState,
    /// The error for the first construct that the model can't run.
    refusal: Option<Error>,
}

impl Lowerer<'_> {
    /// The index of `func` in [`Executable::functions`]. The function is queued for lowering if it is new.
    fn code_of(&mut self, func: FuncId) -> usize {
        if self.current.code.is_stand_in && self.tree[func].is_func_literal() {
            self.func_literals_of_stand_ins.insert(func);
        }
        self.functions.insert_full(Referenced::Function(func)).0
    }

    fn function(&mut self, func: FuncId) -> Code {
        let function = &self.tree[func];
        let is_transparent = matches!(function.origin, Origin::Wrapper | Origin::DeferWrapper | Origin::Curried)
            && (!function.binds_receiver || self.target.has(Feature::MethodValuesRecover));
        let (calls, results) = (vec![func], function.results.clone());
        self.current = FunctionState {
            top: FIRST_RESULT,
            calls,
            results,
            is_transparent,
            is_observed: self.program.uses.benchmarks
                && function.routine().is_none_or(|routine| routine.package() != "testing"),
            span: function.span,
            ..FunctionState::default()
        };
        let results: Vec<_> = function.results.iter().map(|var| self.reserve(self.tree[*var].ty)).collect();
        self.current.code.result_cells = self.current.top - FIRST_RESULT;
        let first_param = self.current.top;
        let params: Vec<_> = function.params.iter().map(|var| self.reserve(self.tree[*var].ty)).collect();
        self.current.code.param_cells = self.current.top - first_param;
        if let Some(routine) = function.native() {
            let params = function
                .params
                .iter()
                .zip(params)
                .map(|(var, slot)| (self.tree[*var].ty, (slot - first_param) as usize))
                .collect();
            self.current.code.native = Some(NativeCode { routine, params });
            self.emit(Instr::Native);
            self.emit(Instr::Resume);
            return self.take_code();
        }
        self.current.code.is_library = function.routine().is_some();
        self.current.code.is_stand_in = function.is_opaque()
            || matches!(function.origin, Origin::LibraryInitializer)
            || self.func_literals_of_stand_ins.contains(&func);
        self.current.code.effects = function.effects;
        self.lay_out_frame(func);
        self.current.code.first_operand = self.current.top;
        self.current.code.defers = self.current.defers;
        if let Some(routine) = function.routine()
            && self.counts_allocations
            && let Some(why) = routine.why_uncounted(self.target)
        {
            self.emit_effect(Other::UncountedCall(why));
        }
        // Results need zeroing only if they can be seen before a `return` sets them: by name, or after a recovered
        // panic.
        if self.current.defers || function.results.iter().any(|var| self.tree[*var].name.is_some()) {
            self.emit(Instr::Zero(FIRST_RESULT, self.current.code.result_cells));
        }
        self.receive_captures(&function.captures);
        for (var, slot) in function.results.iter().zip(&results).chain(function.params.iter().zip(&params)) {
            self.bind(*var, *slot);
        }
        self.statements(&function.body);

        // The epilogue runs the deferred calls, and copies any result that lives outside the frame back into it.
        self.current.code.exit = self.here();
        let returns = std::mem::take(&mut self.current.returns);
        self.patch_all_to_here(returns);
        if self.current.defers {
            self.emit(Instr::RunDeferred);
            self.check_literal_flags();
        }
        for (var, slot) in function.results.iter().zip(results) {
            let value = self.read_variable(*var);
            self.copy(slot, value, self.tree[*var].ty);
        }
        self.mark_return();
        self.emit(Instr::Return);
        if self.current.defers {
            self.emit(Instr::Unwind);
        }
        if self.draws_frames {
            self.current.code.live_ranges = self.live_ranges();
        } else {
            jumps::remove_needless(&mut self.current.code);
        }
        self.take_code()
    }

    fn take_code(&mut self) -> Code {
        let mut code = std::mem::take(&mut self.current.code);
        code.preset.resize(code.preset.len().max(FEWEST_PRESET_CELLS), 0);
        Code { fast_instrs: selection::select(&code.instrs, self.types), frame_cells: code.frame_cells.max(1), ..code }
    }

    /// How many cells a value of type `ty` takes.
    fn cells(&self, ty: Type) -> u32 {
        self.types.layout(ty).cells.try_into().unwrap_or(u32::MAX)
    }

    fn element_type(&self, slice: Type) -> ElementType {
        let ty = if self.types.shape(slice).is_string() { Type::BYTE } else { self.types.element(slice) };
        ElementType::of(ty, self.types)
    }

    /// Reserves `count` slots at the top of the frame, and returns the first.
    fn reserve_cells(&mut self, count: u32) -> Slot {
        let first = self.current.top;
        self.current.top = first.saturating_add(count).min(MOST_FRAME_CELLS);
        self.current.code.frame_cells = self.current.code.frame_cells.max(self.current.top);
        first
    }

    /// Reserves the slots for a value of type `ty`, and returns the first.
    fn reserve(&mut self, ty: Type) -> Slot {
        self.reserve_cells(self.cells(ty))
    }

    /// Runs `lower`, and then frees the slots that it has reserved.
    fn with_scratch_slots<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.current.top;
        let lowered = lower(self);
        self.current.top = top;
        lowered
    }

    fn add_static(&mut self, object: Static) -> StaticId {
        self.executable.statics.insert_full(object).0
    }

    /// The index that the next instruction will have.
    fn here(&self) -> usize {
        self.current.code.instrs.len()
    }

    /// Attributes the next instructions to `span`. Code that the author did not write has no span, and keeps the
    /// previous one.
    fn set_span(&mut self, span: impl Into<Option<Span>>) {
        self.current.span = span.into().or(self.current.span);
    }

    /// Appends an instruction, and returns its index.
    fn emit(&mut self, instr: Instr) -> usize {
        self.current.code.instrs.push(instr);
        self.current.code.spans.push(self.current.span);
        self.here() - 1
    }

    /// Emits the operation `other` with its result in the slots at `to`, and returns `to`.
    fn emit_other(&mut self, to: Slot, other: Other) -> Slot {
        self.emit(Instr::Other(to, Box::new(other)));
        to
    }

    /// Emits an operation that has no result.
    fn emit_effect(&mut self, other: Other) {
        self.emit(Instr::Other(0, Box::new(other)));
    }

    /// Emits the operation `other` with new slots for its result, which has the type `ty`.
    fn compute(&mut self, ty: Type, other: Other) -> Slot {
        let to = self.reserve(ty);
        self.emit_other(to, other)
    }

    fn copy(&mut self, to: Slot, from: Slot, ty: Type) {
        match self.cells(ty) {
            _ if to == from => {}
            0 => {}
            1 => _ = self.emit(Instr::Move(to, from)),
            cells => _ = self.emit(Instr::MoveCells(to, from, cells)),
        }
    }

    /// The operation `op` on `map`, whose type is `ty`.
    fn on_map(&self, op: MapOp, ty: Type, map: Slot) -> Other {
        Other::Map(op, MapType::of(ty, self.types), map)
    }

    /// Points an earlier jump at the next instruction.
    fn patch_to_here(&mut self, jump: usize) {
        self.patch(jump, self.here());
    }

    /// Points the jump at index `jump` at the instruction at index `target`.
    fn patch(&mut self, jump: usize, target: usize) {
        *self.current.code.instrs[jump].target().expect("only a jump is patched") = target as Pc;
    }

    /// Makes lowering fail with `error`, unless it has met an earlier one.
    fn refuse(&mut self, error: Error) {
        self.refusal.get_or_insert(error);
    }
}
