//! Where the parts of an expression flow.

use super::Flows;
use super::graph::{HEAP, NOWHERE, Role, Sink};
use crate::go::tree::{Class, Conversion, ExprId, ExprKind, FuncId, Node, VarId};
use crate::go::types::Type;
use crate::runtime::{BackingFeature, EscapeFeature, InlinerFeature};
use crate::trace::Why;

impl Flows<'_> {
    pub(super) fn expr(&mut self, mut sink: Sink, id: ExprId) {
        let (tree, types) = (self.tree, self.types);
        let expr = &tree[id];
        if sink.derefs >= 0 && !self.carries(expr.ty) {
            sink.to = NOWHERE.to;
        }
        match &expr.kind {
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Blank | ExprKind::Func(_) => {}
            ExprKind::Var(var) => self.read(sink, *var),
            ExprKind::Closure(literal) => self.closure(sink, id, *literal, false),
            ExprKind::MethodValue { receiver, method, .. } => self.method_value(sink, id, *receiver, *method),
            ExprKind::Field { base, .. } => self.expr(sink, *base),
            ExprKind::PointerField { pointer, .. } | ExprKind::Deref { pointer } => {
                self.expr(sink.shifted(1), *pointer)
            }
            ExprKind::Address { place } => {
                // For a release that overlooks such a pointer into a stack buffer: does the pointer escape?
                if !self.build.has(BackingFeature::FieldAddressesCount) && tree.slice_around(*place, types).is_some() {
                    self.allocate(sink, id);
                }
                self.expr(sink.shifted(-1), *place);
            }
            ExprKind::Index { base, index } => {
                self.expr(if types.shape(tree[*base].ty).is_array() { sink } else { sink.shifted(1) }, *base);
                self.discard(*index);
            }
            ExprKind::Slice { base, low, high, max } => {
                self.expr(sink, *base);
                [low, high, max].into_iter().flatten().for_each(|bound| self.discard(*bound));
            }
            ExprKind::Unary { .. } | ExprKind::Binary { .. } if self.is_coarse && types.shape(expr.ty).is_number() => {
                self.operands(sink, id)
            }
            ExprKind::MapIndex { map, key } if self.is_coarse => {
                self.expr(sink.shifted(1), *map);
                self.discard(*key);
            }
            ExprKind::MapIndex { .. } | ExprKind::Unary { .. } | ExprKind::Binary { .. } | ExprKind::Logical { .. } => {
                self.operands(NOWHERE, id)
            }
            ExprKind::Convert { operand, .. }
                if types.underlying(expr.ty) == Type::UNSAFE_POINTER && types.shape(tree[*operand].ty).is_integer() =>
            {
                self.address_in(sink, *operand)
            }
            ExprKind::Convert { how, operand, .. } => {
                let sink = self.converted(sink, id, *how, tree[*operand].ty);
                self.expr(sink, *operand);
            }
            ExprKind::Assert { interface, .. } => self.expr(self.unboxed(sink, expr.ty), *interface),
            ExprKind::Composite { .. } if types.shape(expr.ty).is_slice() => {
                let array = self.allocate(sink, id).sink();
                // The old analysis takes the elements for one step nearer to the slice than they are.
                let derefs = if self.trusts(EscapeFeature::GraphEscapeAnalysis, id) { 0 } else { -1 };
                // Older compilers pass the arguments of an inlined variadic call through variables that outlive loops.
                let is_passed = expr.span.is_none()
                    && self.build.has(InlinerFeature::InlinesVariadics)
                    && !self.build.has(InlinerFeature::PacksInlinedVariadics);
                let elements = match (Sink { derefs, ..array }) {
                    _ if is_passed && self.is_coarse => HEAP,
                    elements if is_passed => self.perhaps_past_loops(elements, id),
                    elements => elements,
                };
                self.operands(elements, id);
            }
            ExprKind::Composite { .. } => self.operands(sink, id),
            ExprKind::MapLiteral { .. } => {
                let entries = self.by(HEAP, expr.span, || Why::InMap);
                self.operands(entries, id)
            }
            ExprKind::CompositeAddress { .. } | ExprKind::New => {
                let storage = self.allocate(sink, id);
                self.operands(storage.sink(), id);
            }
            ExprKind::Make { .. } => {
                if types.shape(expr.ty).is_slice() {
                    self.allocate(sink, id);
                }
                self.operands(NOWHERE, id);
            }
            ExprKind::Call { .. } | ExprKind::Inlined { .. } => self.call(&[sink], id),
            ExprKind::Append { slice, items, spread } => self.append(sink, id, *slice, items, *spread),
            ExprKind::Builtin { builtin, args } => self.builtin(sink, *builtin, args),
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                self.expr(sink, *value);
            }
            ExprKind::ReadTwice { .. } | ExprKind::Sugar(_) => {
                unreachable!("escapes are found after simplifying and before ordering")
            }
        }
    }

    /// The compiler follows a pointer through the arithmetic of one expression.
    ///
    /// ```go
    /// p := unsafe.Pointer(uintptr(unsafe.Pointer(&s[0])) + 8) // s flows to p
    /// ```
    pub(super) fn address_in(&mut self, sink: Sink, id: ExprId) {
        let (tree, types) = (self.tree, self.types);
        match tree[id].kind {
            ExprKind::Convert { operand, .. } if types.underlying(tree[operand].ty) == Type::UNSAFE_POINTER => {
                self.expr(sink, operand)
            }
            ExprKind::Binary { left, right, .. } => {
                [left, right].into_iter().for_each(|operand| self.address_in(sink, operand))
            }
            _ => match tree.header_behind(id, types) {
                Some(header) => self.expr(sink.shifted(1), header),
                None => self.discard(id),
            },
        }
    }

    pub(super) fn discard(&mut self, id: ExprId) {
        self.expr(NOWHERE, id);
    }

    fn operands(&mut self, sink: Sink, id: ExprId) {
        self.tree.each_child(id, |child| match child {
            Node::Expr(operand) => self.expr(sink, operand),
            Node::Stmt(_) => unreachable!("only a sequence and an inlined call hold statements"),
        });
    }

    pub(super) fn read(&mut self, sink: Sink, var: VarId) {
        if self.tree[var].class != Class::Global {
            self.graph.flow(sink, self.location(var));
        }
    }

    /// Where the operand of a conversion goes.
    fn converted(&mut self, sink: Sink, id: ExprId, how: Conversion, from: Type) -> Sink {
        match how {
            Conversion::ToInterface if self.is_boxed(from) => self.spill(sink, Role::Box).sink(),
            Conversion::Identity
            | Conversion::Retype
            | Conversion::Number
            | Conversion::ToInterface
            | Conversion::BetweenInterfaces
            | Conversion::ToArrayPointer => sink,
            Conversion::ToArray => sink.shifted(1),
            Conversion::ToString => NOWHERE,
            Conversion::ToSlice => {
                self.allocate(sink, id);
                NOWHERE
            }
        }
    }

    /// Where an interface goes when the `ty` in it goes to `sink`.
    pub(super) fn unboxed(&self, sink: Sink, ty: Type) -> Sink {
        if self.types.shape(ty).is_interface() || !self.is_boxed(ty) { sink } else { sink.shifted(1) }
    }

    /// At best, the old analysis takes an interface for the value in it.
    fn is_boxed(&self, ty: Type) -> bool {
        !self.types.is_pointer_shaped(ty) && (self.is_coarse || self.build.has(EscapeFeature::GraphEscapeAnalysis))
    }

    pub(super) fn closure(&mut self, sink: Sink, id: ExprId, literal: FuncId, called_on_the_spot: bool) {
        // The old analysis lets a literal's results lead to all that it captures and is given.
        let is_followed =
            self.build.has(EscapeFeature::GraphEscapeAnalysis) || self.outlook.hopes(self.tree[literal].span);
        let closure = self.spill(if is_followed { sink } else { HEAP }, Role::Literal(literal));
        self.closures.push((literal, closure));
        self.allocations.push((id, closure));
        self.graph.parents.insert(literal, self.function);
        // It may also follow the results of a literal that is not called where it stands.
        let keeps_results = is_followed && !self.build.has(EscapeFeature::GraphEscapeAnalysis);
        if !called_on_the_spot && !keeps_results && !self.build.has(EscapeFeature::TracksLiteralResults) {
            self.graph.lose_results.insert(literal);
        }
        if !self.build.keeps_with_parent(&self.tree[literal]) {
            return;
        }
        for var in &self.tree[literal].captures {
            let location = self.location(*var);
            let place = &mut self.graph[location];
            // Assignments before the first capture don't count, unless a loop brings them round again.
            if !std::mem::replace(&mut place.captured, true) && place.loop_depth == self.loop_depth {
                place.reassigned = false;
            }
        }
        self.body(literal);
    }

    /// Nobody knows who will call it, so the method's results count as going to the heap.
    fn method_value(&mut self, sink: Sink, id: ExprId, receiver: ExprId, method: Option<FuncId>) {
        let closure = self.spill(sink, Role::Plain).sink();
        let unknown = self.by(HEAP, self.tree[id].span, || Why::PassedToUnknown);
        let parameter = method
            .filter(|_| self.build.has(EscapeFeature::TracksMethodValues))
            .map_or(unknown, |method| self.parameter(&vec![unknown; self.tree[method].results.len()], method, 0, id));
        let both = self.all_of(&[parameter, closure]);
        self.expr(both, receiver);
    }
}
