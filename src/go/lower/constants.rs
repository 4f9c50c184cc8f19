//! Constants.
//!
//! Instructions read their operands from slots, so the `1` of `i + 1` needs a slot too. Such constants are *preset*:
//! the evaluator copies them into the frame when the function is called, and a loop then spends no instruction on them.
//! Any other constant is loaded with [`Instr::Const`] where it is used.

use super::Lowerer;
use crate::go::code::{Instr, Slot, Static, static_pointer};
use crate::go::constant::Constant;
use crate::go::tree::{ExprId, ExprKind, Node, Stmt};
use crate::go::types::{Shape, Type};

/// No more constants are preset once a function has this many preset cells. Every call copies all of them, so a long
/// list would cost more than it saves.
const MOST_PRESET_CELLS: usize = 96;

/// A constant as the evaluator stores it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ConstantCells {
    /// A number, a `bool` or a pointer.
    Word(u64),
    String {
        pointer: u64,
        len: u64,
    },
}

impl Lowerer<'_> {
    fn constant_cells(&mut self, constant: &Constant, ty: Type) -> ConstantCells {
        let cell = match (constant, self.types.shape(ty)) {
            (Constant::String(bytes), _) if bytes.is_empty() => return ConstantCells::String { pointer: 0, len: 0 },
            (Constant::String(bytes), _) => {
                let pointer = static_pointer(self.add_static(Static::Text(bytes.clone())));
                return ConstantCells::String { pointer, len: bytes.len() as u64 };
            }
            (Constant::Bool(value), _) => Some((*value).into()),
            (_, Shape::Float(bits)) => constant.to_float(*bits).map(f64::to_bits),
            _ => constant.to_i128().map(|value| value as u64),
        };
        ConstantCells::Word(cell.expect("a constant fits its type"))
    }

    /// Reserves slots that hold `cells` when the function is entered. The preset slots follow the parameters without a
    /// gap, so this must be called before any other slot is reserved.
    pub(super) fn preset(&mut self, cells: &[u64]) -> Slot {
        self.current.code.preset.extend(cells);
        self.reserve_cells(cells.len() as u32)
    }

    fn preset_constant(&mut self, cells: ConstantCells) {
        if self.current.code.preset.len() < MOST_PRESET_CELLS && !self.current.constants.contains_key(&cells) {
            let slot = match cells {
                ConstantCells::Word(word) => self.preset(&[word]),
                ConstantCells::String { pointer, len } => self.preset(&[pointer, len]),
            };
            self.current.constants.insert(cells, slot);
        }
    }

    fn preset_operand(&mut self, operand: ExprId) {
        let cells = match &self.tree[operand].kind {
            ExprKind::Const(constant) => self.constant_cells(constant, self.tree[operand].ty),
            ExprKind::Zero => ConstantCells::Word(0),
            _ => return,
        };
        self.preset_constant(cells);
    }

    /// Presets the constants that the instructions for `node` will read.
    pub(super) fn preset_operands(&mut self, node: Node) {
        let tree = self.tree;
        // An implied constant is needed although the source does not have it: the step of a range, the address of a
        // package variable, the length of an array, or the low bound of `s[:n]`.
        let (reads_operands, implied) = match node {
            Node::Stmt(id) => match &tree[id] {
                Stmt::Assign { targets, .. } => (targets.iter().any(|target| tree[*target].var().is_none()), None),
                Stmt::Update { .. } | Stmt::Switch(_) => (true, None),
                Stmt::Range(_) => (false, Some(1)),
                _ => (false, None),
            },
            Node::Expr(id) => match tree[id].kind {
                ExprKind::Var(var) => (false, self.globals.get(&var).copied().map(static_pointer)),
                ExprKind::Index { base, .. } => (true, self.types.length(tree[base].ty)),
                ExprKind::Slice { low: None, .. } => (true, Some(0)),
                ExprKind::Binary { .. }
                | ExprKind::Slice { .. }
                | ExprKind::Append { .. }
                | ExprKind::MapIndex { .. } => (true, None),
                _ => (false, None),
            },
        };
        if let Some(word) = implied {
            self.preset_constant(ConstantCells::Word(word));
        }
        if reads_operands {
            tree.each_child(node, |child| {
                if let Node::Expr(operand) = child {
                    self.preset_operand(operand)
                }
            });
        }
    }

    /// Loads a constant into `destination`. Without a destination, it uses the constant's preset slots if there are
    /// any.
    fn cells_into(&mut self, cells: ConstantCells, destination: Option<Slot>) -> Slot {
        if let Some(slot) = self.current.constants.get(&cells).filter(|_| destination.is_none()) {
            return *slot;
        }
        match cells {
            ConstantCells::Word(word) => {
                let to = destination.unwrap_or_else(|| self.reserve_cells(1));
                self.emit(Instr::Const(to, word));
                to
            }
            ConstantCells::String { pointer, len } => {
                let to = destination.unwrap_or_else(|| self.reserve_cells(2));
                self.emit(Instr::Const(to, pointer));
                self.emit(Instr::Const(to + 1, len));
                to
            }
        }
    }

    /// A slot that holds `value`. Other instructions may share the slot, so the caller must not write to it.
    pub(super) fn constant(&mut self, value: u64) -> Slot {
        self.cells_into(ConstantCells::Word(value), None)
    }

    /// A new slot that is set to `value`, and that the caller may write to.
    pub(super) fn writable_constant(&mut self, value: u64) -> Slot {
        let to = self.reserve_cells(1);
        self.cells_into(ConstantCells::Word(value), Some(to))
    }

    pub(super) fn constant_value(&mut self, constant: &Constant, ty: Type, destination: Option<Slot>) -> Slot {
        let cells = self.constant_cells(constant, ty);
        self.cells_into(cells, destination)
    }

    /// Emits the zero value of `ty`.
    pub(super) fn zero(&mut self, ty: Type, destination: Option<Slot>) -> Slot {
        let to = self.result_slots(destination, ty);
        self.emit(match self.cells(ty) {
            1 => Instr::Const(to, 0),
            cells => Instr::Zero(to, cells),
        });
        to
    }
}
