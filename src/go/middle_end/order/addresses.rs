//! Operands that are read early because the runtime wants their address, and those where the model can't tell.

use super::Orderer;
use crate::diagnostic::Kind;
use crate::go::choices::Question;
use crate::go::tree::{Callee, Class, Conversion, Expr, ExprId, ExprKind, Function, Part, VarId};
use crate::go::types::{Shape, Type};
use crate::runtime::{OldFrontEnd, OldOrder, OrderFeature};

/// The largest element of a map whose key may be passed by value.
const LARGEST_FAST_ELEMENT: u64 = 128;

impl Orderer<'_> {
    /// `id` if it has an address that the compiler will use, and else a copy.
    pub(super) fn with_address(&mut self, id: ExprId) -> ExprId {
        match !self.has_effects || self.keeps_place(id) {
            true => id,
            false if self.may_be_behind_pointer(id) => self.read_twice(id),
            false => self.copy(id),
        }
    }

    /// Where an older compiler inlines a literal, a captured variable is no bare name, and so is not copied.
    fn may_be_behind_pointer(&self, id: ExprId) -> bool {
        let Some(var) = self.tree[id].var().filter(|_| self.has(OldOrder::InlinesCapturesAsPointers)) else {
            return false;
        };
        let is_around = |literal: &&Function| literal.surrounds(self.tree[id].span);
        self.tree.functions.iter().filter(is_around).any(|literal| literal.captures.contains(&var))
    }

    pub(super) fn keeps_place(&self, id: ExprId) -> bool {
        let (tree, types) = (&*self.tree, self.input.types);
        let is_local = |var: VarId| !matches!(tree[var].class, Class::Global);
        let in_registers =
            |var: VarId| matches!(tree[var].class, Class::Local) && self.input.is_in_registers(tree, var);
        let stays = tree.is_addressable(&tree[id], types)
            && (!self.has(OldOrder::CopiesLocalsForAddress) || !tree[id].var().is_some_and(is_local))
            && !(self.has(OrderFeature::CopiesRegistersForAddress)
                && tree.variable_around(id, types).is_some_and(in_registers));
        stays || tree[id].constant().is_some()
    }

    /// The operand of a conversion to an interface.
    pub(super) fn boxed(&mut self, id: ExprId) -> ExprId {
        let ty = self.tree[id].ty;
        let by_value = !self.has(OldOrder::BoxesWordsByAddress) && (self.is_word(ty) || self.is_header(ty));
        if by_value { id } else { self.with_address(id) }
    }

    fn is_word(&self, ty: Type) -> bool {
        let layout = self.input.types.layout(ty);
        matches!(layout.size, 2 | 4 | 8)
            && layout.align == layout.size.min(self.input.build.target.arch().word())
            && !layout.pointers
    }

    fn is_header(&self, ty: Type) -> bool {
        let looks_inside = !self.has(OldOrder::BoxesSolePartsByAddress);
        match self.input.types.shape(ty) {
            Shape::String | Shape::Slice(_) => true,
            Shape::Array(1, only) => looks_inside && self.is_header(*only),
            Shape::Struct(fields) => looks_inside && fields.len() == 1 && self.is_header(fields[0].ty),
            _ => false,
        }
    }

    /// Strings, and keys of 4 or 8 plain bytes, are passed by value.
    fn is_key_passed_by_value(&self, map: ExprId, key: ExprId) -> bool {
        let (types, ty) = (self.input.types, self.tree[key].ty);
        !self.has(OldOrder::PassesKeysByAddress)
            && types.layout(types.element(self.tree[map].ty)).size <= LARGEST_FAST_ELEMENT
            && (*types.shape(ty) == Shape::String || matches!(types.layout(ty).size, 4 | 8) && self.is_plain_memory(ty))
    }

    /// Whether the key is passed as another type than its own, so that even a variable is no longer a bare name.
    pub(super) fn is_key_converted(&self, map: ExprId, key: ExprId) -> bool {
        let (types, expr) = (self.input.types, &self.tree[key]);
        let is_runtimes_own =
            expr.shaped.is_none() && matches!(&*types.name(expr.ty), "string" | "uint32" | "uint64" | "unsafe.Pointer");
        self.is_key_passed_by_value(map, key)
            && !is_runtimes_own
            && expr.constant().is_none()
            && !matches!(types.shape(expr.ty), Shape::Struct(_) | Shape::Array(..))
    }

    pub(super) fn key(&mut self, map: ExprId, key: ExprId) -> ExprId {
        match self.input.types.shape(self.tree[key].ty) {
            _ if !self.is_key_passed_by_value(map, key) => self.with_address(key),
            Shape::Struct(_) | Shape::Array(..) if self.has_effects => self.copy(key),
            _ => key,
        }
    }

    /// Whether values are equal exactly when their bytes are.
    fn is_plain_memory(&self, ty: Type) -> bool {
        let types = self.input.types;
        match types.shape(ty) {
            Shape::Array(_, element) => self.is_plain_memory(*element),
            Shape::Struct(fields) => {
                fields.iter().map(|field| types.layout(field.ty).size).sum::<u64>() == types.layout(ty).size
                    && fields.iter().all(|field| &*field.name != "_" && self.is_plain_memory(field.ty))
            }
            shape => !matches!(shape, Shape::Float(_) | Shape::String | Shape::Interface(_)),
        }
    }

    /// How many of a call's first arguments an older compiler may read in their turn: all if it may inline the call.
    pub(super) fn arguments_in_doubt(&self, callee: &Callee, args: &[ExprId]) -> usize {
        let Callee::Static(named) = callee else { return args.len() };
        let function = &self.tree[named.func];
        // The operands of `fmt` go into a slice before the call, so they are read alike whether or not it is inlined.
        if !function.noinline && function.routine().is_none_or(|routine| routine.package() != "fmt") {
            return args.len();
        }
        // `s[len(s)-1].Set(f())` saves its receiver and `T.Set(s[len(s)-1], f())` does not, and they are one tree.
        let may_be_saved = function.is_method && !self.has(OldFrontEnd::LeavesCalleeInPlace);
        usize::from(may_be_saved && self.tree.any(args[0], &Expr::is_written_as_call))
    }

    /// Orders operands, of which the first `doubted` may be read each in its turn or after all calls.
    pub(super) fn list_in_doubt(&mut self, list: &mut [ExprId], doubted: usize) {
        if doubted == 0 {
            return self.list(list);
        }
        let last_effect = list.iter().rposition(|id| self.has_effect((*id).into()));
        for (at, id) in list.iter_mut().enumerate() {
            *id = self.expr(*id);
            if at < doubted && Some(at) < last_effect {
                *id = self.read_twice(*id);
            }
        }
    }

    /// In `m[k], s[i] = pair()`, the oldest compiler reads the operands before the call, unless it inlines it.
    pub(super) fn targets_in_doubt(&mut self, targets: &[ExprId], values: &[ExprId]) {
        if !self.has(OldOrder::AssignsResultsOneByOne) || self.unpacked(values).is_none() {
            return;
        }
        targets.iter().for_each(|target| self.pin(*target, Self::read_twice));
    }

    /// In `i, a[i] = m[k]` and its kin, older compilers may pick one place once another has its value.
    pub(super) fn refuse_dependent_targets(&mut self, targets: &[ExprId]) {
        let (tree, types) = (&*self.tree, self.input.types);
        let is_in_memory = |var| !self.input.is_in_registers(tree, var);
        for target in targets {
            let whole = tree.outermost(&tree[*target], types);
            let depends_on = |other: &ExprId| {
                let written = tree.variable_around(*other, types);
                let is_changed = |part: &Expr| match part.kind {
                    _ if std::ptr::eq(part, whole) => false,
                    ExprKind::Var(var) => written.map_or(is_in_memory(var), |written| written == var),
                    ExprKind::Index { .. }
                    | ExprKind::MapIndex { .. }
                    | ExprKind::Deref { .. }
                    | ExprKind::PointerField { .. } => written.is_none_or(is_in_memory),
                    _ => false,
                };
                !tree[*other].is_blank() && tree.any(*target, &is_changed)
            };
            if targets.iter().filter(|other| *other != target).any(depends_on) {
                return self.refuse_target(*target);
            }
        }
    }

    pub(super) fn refuse_target(&mut self, target: ExprId) {
        let message = "it is not known at which point of the statement this release picks this place";
        let error = Kind::Undecidable.at(self.tree[target].span, message);
        self.refusal.get_or_insert(error.hint("assign to new variables first, or choose Go 1.22 or later"));
    }

    pub(super) fn read_twice(&mut self, id: ExprId) -> ExprId {
        let mut expr = self.tree[id].clone();
        match expr.kind {
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Func(_)
            | ExprKind::Closure(_)
            | ExprKind::ReadTwice { .. } => {}
            // Building these twice would give two addresses, so it is their parts that are compared.
            ExprKind::Composite { .. }
            | ExprKind::CompositeAddress { .. }
            | ExprKind::MapLiteral { .. }
            | ExprKind::MethodValue { .. }
            | ExprKind::Convert { how: Conversion::ToInterface | Conversion::Identity | Conversion::Retype, .. } => {
                expr.parts_mut(|part| {
                    if let Part::Expr(operand) = part {
                        *operand = self.read_twice(*operand)
                    }
                });
                self.tree[id] = expr;
            }
            _ => {
                expr.kind = ExprKind::ReadTwice { early: self.save(id), late: id, doubt: Question::Order };
                return self.tree.add(expr);
            }
        }
        id
    }
}
