//! The fast path: the inner loop that runs the common cases of the common instructions.
//!
//! Nearly all of a long run is spent here, so the loop keeps its state in local variables, and can't fail. When it
//! meets anything else, such as a rare instruction, an index out of range or a jump with no fuel left, it stops
//! *before* the instruction has had any effect, and [`slow_path`](super::slow_path) takes that instruction over.
//!
//! The fuel is checked only at jumps and calls, since a program can't run for long without one of them. Each
//! instruction costs one step, and the `fuel -=` in some arms is what those instructions cost on top.

use crate::go::code::{Appended, CallTarget, Indexed, Instr, MapType, Slot, type_cell};
use crate::go::eval::heap::{Cells, Pointer, copy_cells, object_of};
use crate::go::eval::machine::calls::{self, Frame};
use crate::go::eval::values::arithmetic::{self, INT64};
use crate::go::eval::values::maps::write_lookup_result;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, Machine, Stop, prices};
use crate::go::syntax::BinaryOp;

/// Values of more cells than this are left to the slow path, which charges by size.
const MOST_FAST_CELLS: u32 = 8;
/// How many cells from a frame's base can be reached by a 16-bit slot that holds a value of up to [`MOST_FAST_CELLS`]
/// cells. The stack is padded so that this many cells follow the base of every frame.
pub(crate) const WINDOW: usize = (1 << 16) + MOST_FAST_CELLS as usize;

impl<'a> Machine<'a> {
    /// Runs instructions until control comes back to the newest sentinel frame (see [`Self::invoke`]). If it is a panic
    /// that gets there, the result is still `Ok`, and the panic is left in `self.panics`.
    pub(crate) fn run(&mut self) -> Flow {
        loop {
            let (instr, base) =
                if self.has_small_frames { self.run_fast_path::<true>() } else { self.run_fast_path::<false>() };
            if matches!(instr, Instr::Halt) {
                return Ok(());
            }
            self.cx.here = self.frames.iter().rev().find_map(Frame::span).unwrap_or_default();
            self.cx.ledger.is_in_stand_in = self.frames[self.frames.len() - 1].code.is_stand_in;
            match self.run_slow_path(instr, base) {
                Err(Stop::Panic(thrown)) => self.start_panic(*thrown)?,
                outcome => outcome?,
            }
        }
    }

    /// Runs instructions until one needs the slow path. Returns that instruction, and the base of its frame.
    ///
    /// `SMALL_FRAMES` says that every slot in the program fits in 16 bits. The loop then casts each slot to `u16` and
    /// indexes a slice of exactly [`WINDOW`] cells, which lets Rust's compiler leave out the bounds checks.
    #[inline(always)]
    fn run_fast_path<const SMALL_FRAMES: bool>(&mut self) -> (&'a Instr, usize) {
        let usable_cells = self.usable_cells;
        let (stack, frames, cx) = (&mut self.stack[..], &mut self.frames, &mut self.cx);
        let window = |base: usize, len: usize| base..if SMALL_FRAMES { base + WINDOW } else { len };
        let len = stack.len();
        let at = |slot: Slot| if SMALL_FRAMES { usize::from(slot as u16) } else { slot as usize };
        let Frame { code, mut base, pc, .. } = *frames.last().expect("there is a sentinel frame");
        let mut instrs = &code.instrs[..];
        let mut frame = &mut stack[window(base, len)];
        let mut fuel = cx.meter.fuel.get();
        // This iterator is the program counter: it holds the instructions from the next one on.
        let mut rest = instrs[pc..].iter();
        let stopped = loop {
            let instr = rest.next().expect("code ends in a jump");
            fuel -= 1;
            // `cell!(slot)` is the cell in a slot of the running frame, and `cell!(slot, n)` is the cell n places
            // further.
            macro_rules! cell {
                ($slot:expr) => {
                    frame[at($slot)]
                };
                ($slot:expr, $further:expr) => {
                    frame[at($slot) + $further]
                };
            }
            macro_rules! cells {
                ($slot:expr, $count:expr) => {
                    frame[at($slot)..at($slot) + $count as usize]
                };
            }
            // Unwraps an option, or leaves the instruction to the slow path if it is `None`.
            macro_rules! or_slow_path {
                ($option:expr) => {{
                    let Some(value) = $option else { break instr };
                    value
                }};
            }
            // Leaves the instruction to the slow path unless the condition holds.
            macro_rules! require {
                ($condition:expr) => {{
                    let holds: bool = $condition;
                    if !holds {
                        break instr;
                    }
                }};
            }
            macro_rules! address {
                ($element:expr) => {
                    or_slow_path!(address($element, |slot| cell!(slot)))
                };
            }
            macro_rules! jump_if {
                ($condition:expr, $target:expr) => {
                    if $condition {
                        require!(fuel >= 0);
                        rest = instrs[$target as usize..].iter();
                    }
                };
            }
            macro_rules! load {
                ($to:expr, $address:expr, $count:expr) => {{
                    let address = $address;
                    let is_done = match $count {
                        1 => cx.heap.try_load(address, std::slice::from_mut(&mut cell!($to))),
                        count => count <= MOST_FAST_CELLS && cx.heap.try_load(address, &mut cells!($to, count)),
                    };
                    require!(is_done);
                    fuel -= 1;
                }};
            }
            macro_rules! store {
                ($address:expr, $from:expr, $count:expr) => {{
                    let address = $address;
                    let is_done = match $count {
                        1 => cx.heap.try_store(address, &[cell!($from)]),
                        count => count <= MOST_FAST_CELLS && cx.heap.try_store(address, &cells!($from, count)),
                    };
                    require!(is_done);
                    fuel -= 1;
                }};
            }
            match *instr {
                Instr::Const(to, value) => cell!(to) = value,
                Instr::Move(to, from) => cell!(to) = cell!(from),
                Instr::MoveCells(to, from, 2) => (cell!(to), cell!(to, 1)) = (cell!(from), cell!(from, 1)),
                Instr::MoveCells(to, from, 3) => {
                    (cell!(to), cell!(to, 1), cell!(to, 2)) = (cell!(from), cell!(from, 1), cell!(from, 2))
                }
                Instr::MoveCells(to, from, count @ ..=MOST_FAST_CELLS) => {
                    frame.copy_within(at(from)..at(from) + count as usize, at(to));
                    fuel -= 2;
                }
                Instr::Zero(to, count @ ..=MOST_FAST_CELLS) => {
                    copy_cells(&mut cells!(to, count), &[0; MOST_FAST_CELLS as usize][..count as usize])
                }
                Instr::Load(to, pointer, offset, count) => load!(to, cell!(pointer) + u64::from(offset), count),
                Instr::Store { pointer, offset, from, cells } => {
                    store!(cell!(pointer) + u64::from(offset), from, cells)
                }
                Instr::LoadElement(_, to, ref element, count) => load!(to, address!(element), count),
                Instr::StoreElement { ref element, from, cells, .. } => {
                    store!(address!(element), from, cells)
                }
                // A slice's length is the cell after its pointer.
                Instr::LoadSliceCell { to, slice, index } if cell!(index) < cell!(slice, 1) => {
                    load!(to, cell!(slice) + cell!(index), 1)
                }
                Instr::StoreSliceCell { slice, index, from } if cell!(index) < cell!(slice, 1) => {
                    store!(cell!(slice) + cell!(index), from, 1)
                }
                Instr::MapGet { to, map, key, ref ty } if ty.is_small() => {
                    let table = or_slow_path!(cx.table(cell!(map)));
                    let found = table
                        .find_word(cell!(key), ty.stride())
                        .map(|start| &table.cells[start + 1..][..ty.value_cells]);
                    write_lookup_result(found, &mut cells!(to, ty.value_cells + 1));
                    fuel -= prices::MAP_ACCESS as i64;
                }
                // Only replacing the value of an existing key is done here. A new key may have to grow the table.
                Instr::MapSet { map, key, from, ref ty } if ty.is_small() => {
                    let Some(Cells::Map(table)) = cx.heap.unguarded(cell!(map)) else { break instr };
                    require!(!table.counts_updates);
                    let start = or_slow_path!(table.find_word(cell!(key), ty.stride()));
                    copy_cells(&mut table.cells[start + 1..][..ty.value_cells], &cells!(from, ty.value_cells));
                    fuel -= prices::MAP_ACCESS as i64;
                }
                Instr::Offset(to, pointer, offset) if object_of(cell!(pointer)) != 0 => {
                    cell!(to) = cell!(pointer) + u64::from(offset)
                }
                Instr::Element(to, ref element, _) => cell!(to) = address!(element),
                Instr::Arithmetic(to, op, int, a, b) => {
                    cell!(to) = or_slow_path!(arithmetic::integer(op, int, cell!(a), cell!(b)));
                    fuel -= 1;
                }
                Instr::Add(to, a, b) => cell!(to) = cell!(a).wrapping_add(cell!(b)),
                Instr::Subtract(to, a, b) => cell!(to) = cell!(a).wrapping_sub(cell!(b)),
                Instr::Multiply(to, a, b) => cell!(to) = cell!(a).wrapping_mul(cell!(b)),
                Instr::Remainder(to, a, b) => {
                    cell!(to) = or_slow_path!(arithmetic::integer(BinaryOp::Rem, INT64, cell!(a), cell!(b)));
                    fuel -= prices::DIVISION as i64;
                }
                Instr::Float(to, op, bits, a, b) => {
                    cell!(to) = arithmetic::float(op, bits, cell!(a), cell!(b));
                    fuel -= 1;
                }
                Instr::Wrap(to, int, from) => cell!(to) = int.wrap(cell!(from)),
                Instr::Compare(to, op, signed, a, b) => {
                    cell!(to) = arithmetic::compare(op, signed, cell!(a), cell!(b)).into()
                }
                Instr::Jump(target) => jump_if!(true, target),
                Instr::JumpIf(condition, when, target) => jump_if!((cell!(condition) != 0) == when, target),
                Instr::JumpIfLess(a, b, when, target) => {
                    jump_if!(((cell!(a) as i64) < cell!(b) as i64) == when, target)
                }
                Instr::JumpIfEqual(a, b, when, target) => jump_if!((cell!(a) == cell!(b)) == when, target),
                Instr::AddAndLoop { counter, by, limit, target } if fuel >= 0 => {
                    let next = cell!(counter).wrapping_add(cell!(by));
                    cell!(counter) = next;
                    if (next as i64) < cell!(limit) as i64 {
                        rest = instrs[target as usize..].iter()
                    } else {
                        // The loop is over, so the `JumpIfLess` that this instruction stands in for is skipped.
                        _ = rest.next()
                    }
                }
                Instr::Observe { kind, decision, first, second } => {
                    cx.benchmarks.observations.observe(decision, kind, cell!(first), cell!(second));
                    fuel -= 1;
                }
                Instr::CheckShift(count) if cell!(count) as i64 >= 0 => {}
                Instr::CheckType(interface, _, ty) if cell!(interface) == type_cell(ty) => {}
                Instr::Reslice(to, ref reslice) => {
                    let cut = or_slow_path!(Slice::reslice(
                        cell!(reslice.array),
                        cell!(reslice.cap),
                        reslice.bounds.map(|bound| cell!(bound)),
                        reslice.stride
                    ));
                    (cell!(to), cell!(to, 1), fuel) = (cut.array, cut.len, fuel - 2);
                    if !reslice.gives_string {
                        cell!(to, 2) = cut.cap;
                    }
                }
                // Only an append of one element that fits in the capacity is done here.
                Instr::Append(ref append) => {
                    let old = Slice::of(&cells!(append.slice, 3));
                    let (Appended::Listed(elem, 1), Some(site)) = (append.appended, append.site) else { break instr };
                    store!(
                        or_slow_path!((old.len < old.cap).then(|| old.at(old.len, append.elem))),
                        elem,
                        append.elem.cells
                    );
                    let new = Slice { len: old.len + 1, ..old };
                    cx.recorder.note_header(site, new.header());
                    cells!(append.to, 3).copy_from_slice(&new.cells());
                    fuel -= prices::APPEND as i64;
                }
                Instr::Call { callee, at: start, .. } if fuel >= 0 => {
                    let (code, closure) = match callee {
                        CallTarget::Static(code) => (code as usize, 0),
                        CallTarget::Value(slot) => {
                            (or_slow_path!(calls::unbound_code(&cx.heap, cell!(slot))), cell!(slot))
                        }
                        CallTarget::Method(..) => break instr,
                    };
                    let code = &cx.executable.functions[code];
                    require!(calls::frame_fits(frames, usable_cells, base + start as usize, code));
                    frames.last_mut().expect("there is a sentinel frame").pc = instrs.len() - rest.len();
                    (base, instrs, fuel) = (base + start as usize, &code.instrs, fuel - calls::price(code) as i64);
                    (frame, rest) = (&mut stack[window(base, len)], instrs.iter());
                    calls::enter(frames, frame, Frame { code, pc: 0, base, older_objects: cx.heap.births() }, closure);
                }
                Instr::Return => {
                    frames.pop();
                    let caller = frames.last().expect("there is a sentinel frame");
                    (base, instrs) = (caller.base, &caller.code.instrs);
                    (frame, rest) = (&mut stack[window(base, len)], instrs[caller.pc..].iter());
                }
                Instr::MoveCells(..)
                | Instr::Zero(..)
                | Instr::LoadSliceCell { .. }
                | Instr::StoreSliceCell { .. }
                | Instr::MapGet { .. }
                | Instr::MapSet { .. }
                | Instr::Offset(..)
                | Instr::AddAndLoop { .. }
                | Instr::CheckShift(_)
                | Instr::CheckType(..)
                | Instr::Call { .. }
                | Instr::RunDeferred
                | Instr::Unwind
                | Instr::Native
                | Instr::Resume
                | Instr::Halt
                | Instr::Other(..) => break instr,
            }
        };
        frames.last_mut().expect("there is a sentinel frame").pc = instrs.len() - rest.len();
        cx.meter.fuel.set(fuel);
        (stopped, base)
    }
}

/// The address of an indexed element, or `None` if the index is out of range. `cell` reads a slot of the frame.
#[inline(always)]
pub(crate) fn address(element: &Indexed, cell: impl Fn(Slot) -> u64) -> Option<Pointer> {
    let index = cell(element.index);
    (index < cell(element.len))
        .then(|| cell(element.array) + index * u64::from(element.stride) + u64::from(element.offset))
}

impl MapType {
    /// Whether the fast path can access maps of this type: a key is one cell that is compared as it is, and a value has
    /// few cells.
    fn is_small(&self) -> bool {
        self.is_bitwise && self.key_cells == 1 && self.value_cells < MOST_FAST_CELLS as usize
    }
}
