//! Constants. Those that instructions read stand in the frame from the start, and so take no instruction of their own.

use super::Lowerer;
use crate::go::code::{Instr, Slot, Static, static_pointer};
use crate::go::constant::Constant;
use crate::go::tree::{ExprId, ExprKind, Node, Stmt};
use crate::go::types::{Shape, Type};

/// Each call copies them, so a long list of them would cost more than it saves.
const MOST_PRESET_CELLS: usize = 96;

impl Lowerer<'_> {
    /// The second is the length of a string, plus one.
    fn constant_cells(&mut self, constant: &Constant, ty: Type) -> [u64; 2] {
        let cell = match (constant, self.types.shape(ty)) {
            (Constant::String(bytes), _) if bytes.is_empty() => return [0, 1],
            (Constant::String(bytes), _) => {
                return [static_pointer(self.add_static(Static::Text(bytes.clone()))), bytes.len() as u64 + 1];
            }
            (Constant::Bool(value), _) => Some((*value).into()),
            (_, Shape::Float(bits)) => constant.to_float(*bits).map(f64::to_bits),
            _ => constant.to_i128().map(|value| value as u64),
        };
        [cell.expect("a constant fits its type"), 0]
    }

    /// Slots that start as `cells`.
    pub(super) fn preset(&mut self, cells: &[u64]) -> Slot {
        self.unit.code.preset.extend(cells);
        self.slots(cells.len() as u32)
    }

    fn preset_constant(&mut self, cells: [u64; 2]) {
        if self.unit.code.preset.len() < MOST_PRESET_CELLS && !self.unit.constants.contains_key(&cells) {
            let slot = self.preset(&[cells[0], cells[1].saturating_sub(1)][..1 + usize::from(cells[1] > 0)]);
            self.unit.constants.insert(cells, slot);
        }
    }

    fn preset_operand(&mut self, operand: ExprId) {
        let cells = match &self.tree[operand].kind {
            ExprKind::Const(constant) => self.constant_cells(constant, self.tree[operand].ty),
            ExprKind::Zero => [0, 0],
            _ => return,
        };
        self.preset_constant(cells);
    }

    /// Sets slots aside for the constants that the instructions for `node` read.
    pub(super) fn preset_operands(&mut self, node: Node) {
        let tree = self.tree;
        let (reads_operands, own) = match node {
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
        own.into_iter().for_each(|cell| self.preset_constant([cell, 0]));
        if reads_operands {
            tree.each_child(node, |child| {
                if let Node::Expr(operand) = child {
                    self.preset_operand(operand)
                }
            });
        }
    }

    fn cells_into(&mut self, cells: [u64; 2], wish: Option<Slot>) -> Slot {
        if let Some(slot) = self.unit.constants.get(&cells).filter(|_| wish.is_none()) {
            return *slot;
        }
        let to = wish.unwrap_or_else(|| self.slots(1 + u32::from(cells[1] > 0)));
        self.emit(Instr::Const(to, cells[0]));
        cells[1].checked_sub(1).into_iter().for_each(|len| _ = self.emit(Instr::Const(to + 1, len)));
        to
    }

    /// A slot that nothing may write to.
    pub(super) fn constant(&mut self, value: u64) -> Slot {
        self.cells_into([value, 0], None)
    }

    /// A slot of its own, which starts as `value`.
    pub(super) fn starting_as(&mut self, value: u64) -> Slot {
        let to = self.slots(1);
        self.cells_into([value, 0], Some(to))
    }

    pub(super) fn constant_value(&mut self, constant: &Constant, ty: Type, wish: Option<Slot>) -> Slot {
        let cells = self.constant_cells(constant, ty);
        self.cells_into(cells, wish)
    }

    pub(super) fn zero(&mut self, ty: Type, wish: Option<Slot>) -> Slot {
        let to = self.granted(wish, ty);
        self.emit(match self.cells(ty) {
            1 => Instr::Const(to, 0),
            cells => Instr::Zero(to, cells),
        });
        to
    }
}
