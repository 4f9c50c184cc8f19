//! The instructions that only keep the [ledger](crate::go::eval) of allocations. They are emitted only if something reads
//! it.
//!
//! The evaluator stores values in its own way, so making one says nothing about real Go. These instructions have the size
//! that the real compiler gives a variable or a closure, and stand where it allocates that. Arrays, strings and
//! channels need none, because the instructions that make them know enough.

use super::Lowerer;
use crate::go::code::{Counted, MapOp, MapType, Other, Slot};
use crate::go::middle_end::{Backing, Merging};
use crate::go::tree::{Builtin, Callee, Class, ExprId, ExprKind, FuncId, Node, Origin, Range, Stmt, VarId};
use crate::go::types::{Shape, Type};
use crate::runtime::{Arch, BackingFeature, Element, Feature, FrontEndFeature};
use crate::trace::{Residence, Uncounted};

impl Lowerer<'_> {
    /// Where real Go puts the string, the map or the interface value that `id` makes.
    pub(super) fn backing(&self, id: ExprId) -> Backing {
        self.plan.backings[&id][0]
    }

    /// Like [`Self::backing`], for a conversion to a string. If the compiler may or may not drop it, it is left uncounted.
    pub(super) fn conversion_backing(&mut self, id: ExprId) -> Backing {
        if self.counts_allocations && self.plan.backings[&id].len() > 1 {
            self.set_span(self.tree[id].span);
            self.emit_effect(Other::Uncounted(Uncounted::UnknownPlace));
            return Backing::Borrowed;
        }
        self.backing(id)
    }

    /// Counts one object, if its `residence` is the heap.
    pub(super) fn count_object(&mut self, residence: Residence, object: Element) {
        if !self.counts_allocations || object.size == 0 {
            return;
        }
        match residence {
            Residence::Stack | Residence::Static | Residence::Borrowed => {}
            Residence::Unknown if self.target.has(BackingFeature::CountableValues) => {
                self.emit_effect(Other::Uncounted(Uncounted::UnknownPlace))
            }
            Residence::Heap | Residence::Unknown => self.emit_effect(Other::Count(Counted::Object(object))),
        }
    }

    /// Counts a variable that is moved to the heap, at its declaration.
    pub(super) fn count_variable(&mut self, var: VarId) {
        let (own, residence) = (self.types.as_element(self.tree[var].ty), self.plan.residence(var));
        let outer = self.current.span;
        self.set_span(self.tree[var].span);
        match self.plan.merged.get(&var) {
            None => self.count_object(residence, own),
            Some(Merging::First(size)) => self.count_object(residence, Element { size: *size, pointers: false }),
            Some(Merging::Later) => {}
            Some(Merging::Unknown) => self.count_object(Residence::Unknown, own),
        }
        self.current.span = outer;
    }

    /// Counts the variable that `id` points to, which is a `new(T)` or an `&T{…}`.
    pub(super) fn count_new(&mut self, id: ExprId) {
        self.set_span(self.tree[id].span);
        self.count_object(self.residence(id), self.types.as_element(self.types.element(self.tree[id].ty)));
    }

    /// Counts the struct with these `fields` that the compiler makes for the function value `id`.
    pub(super) fn count_struct(&mut self, id: ExprId, fields: Vec<Type>) {
        self.set_span(self.tree[id].span);
        self.count_object(self.residence(id), self.types.as_struct(fields));
    }

    /// Counts the function value `id`. It is a struct of the code's address and the captured variables, and that address
    /// does not count as a pointer (`ClosureType` in `typecheck/func.go`).
    ///
    /// ```go
    /// kept = func() int { return n }      // 16 bytes without pointers
    /// kept = func() int { n++; return n } // 16 bytes with a pointer to n
    /// kept = func() int { return 1 }      // static data
    /// ```
    pub(super) fn count_closure(&mut self, id: ExprId, func_literal: FuncId) {
        if !self.counts_allocations {
            return;
        }
        let (tree, plan, function) = (self.tree, self.plan, &self.tree[func_literal]);
        let held = |var: &VarId| if plan.is_shared(*var) { Type::UNSAFE_POINTER } else { tree[*var].ty };
        let mut fields = Vec::new();

        // Go 1.21 makes the function literal of `defer func(n int) {…}(x)` first, and the wrapper captures that in place of its
        // variables. The tree has the function literal inside the wrapper.
        let mut inner = None;
        if matches!(function.origin, Origin::DeferWrapper)
            && !self.target.has(FrontEndFeature::WrapsDeferBeforeInlining)
        {
            tree.walk_body(func_literal, &mut |node| inner = inner.or(tree.func_literal_at(node)));
        }
        if let Some(inner) = inner {
            self.count_closure(id, inner);
            fields.push(Type::UNSAFE_POINTER);
        }
        let is_own = |var: &&VarId| inner.is_none_or(|inner| !tree[inner].captures.contains(var));
        fields.extend(function.captures.iter().filter(is_own).map(held));

        // Generic code also captures its dictionary. A wrapper captures only what it needs for its one call.
        match function.hidden_capture {
            Some(position) => fields.insert(position.min(fields.len()), Type::UNSAFE_POINTER),
            None if function.shaped => fields.push(Type::UNSAFE_POINTER),
            None => {}
        }

        if !fields.is_empty() {
            fields.insert(0, Type::UINTPTR);
            self.set_span(function.span);
            self.count_struct(id, fields);
        }
    }

    /// Counts `id`, which puts the value in the slot `value` into an interface. The value has the type `ty`.
    pub(super) fn count_box(&mut self, id: ExprId, ty: Type, value: Slot) {
        if !self.counts_allocations || self.types.is_pointer_shaped(ty) && !self.plan.backings.contains_key(&id) {
            return;
        }
        // Older compilers make fewer exceptions than the backing allows for.
        if !self.target.has(BackingFeature::CountableValues) || self.backing(id) == Backing::Heap {
            self.set_span(self.tree[id].span);
            self.emit_effect(Other::Count(Counted::Box { ty, value, is_printed: self.current.printed.contains(&id) }));
        }
    }

    /// Counts a conversion or an assertion of the value in the slot `interface` to the type `to`.
    pub(super) fn count_assertion(&mut self, interface: Slot, to: Type) {
        if self.counts_allocations
            && matches!(self.types.shape(to), Shape::Interface(wanted) if !wanted.methods.is_empty())
            && self.target.has(Feature::TypeAssertionCaches)
            && matches!(self.target.arch(), Arch::Amd64 | Arch::Arm64)
        {
            self.emit_effect(Other::Count(Counted::Assertion(interface)));
        }
    }

    /// Counts the `map` that `id` has made, with room for the number of entries in the slot `hint`.
    pub(super) fn count_map(&mut self, id: ExprId, map: Slot, hint: Option<Slot>) {
        if self.counts_allocations {
            let (ty, hint) = (MapType::of(self.tree[id].ty, self.types), hint.unwrap_or_else(|| self.constant(0)));
            self.emit_effect(Other::Count(Counted::Map { ty, map, hint, escapes: self.backing(id) == Backing::Heap }));
        }
    }

    /// Counts the start of a `range` over the map in the slot `map`.
    pub(super) fn count_map_range(&mut self, range: &Range, map: Slot) {
        if self.counts_allocations {
            let ty = self.tree[range.over].ty;
            self.emit_effect(if self.only_clears(range) {
                self.on_map(MapOp::Clear, ty, map)
            } else {
                Other::Count(Counted::MapRange(MapType::of(ty, self.types), map))
            });
        }
    }

    /// Whether the loop is `for k := range m { delete(m, k) }`, which the compiler turns into `clear(m)` (`isMapClear` in
    /// `walk/range.go`).
    fn only_clears(&self, range: &Range) -> bool {
        let tree = self.tree;
        let (Some(key), None, [stmt], [_]) = (range.key, range.value, &range.body[..], &range.defines[..]) else {
            return false;
        };
        let Stmt::Eval(call) = tree[*stmt] else { return false };
        let ExprKind::Builtin { builtin: Builtin::Delete, args } = &tree[call].kind else { return false };

        tree.is_same(args[0], range.over) && tree.is_same(args[1], key) && self.types.is_reflexive(tree[key].ty)
    }

    /// If `node` is a call that prints, notes the conversions of its operands to interfaces. The `cost` view leaves those
    /// out, with the rest of the printing.
    pub(super) fn note_printed(&mut self, node: Node) {
        let tree = self.tree;
        if !self.counts_allocations {
            return;
        }
        // The operands of a deferred call are converted in this function, and printed by the wrapper.
        if let Some(wrapper) =
            tree.func_literal_at(node).filter(|func| matches!(tree[*func].origin, Origin::DeferWrapper))
        {
            return tree.walk_body(wrapper, &mut |node| self.note_printed(node));
        }
        let Some(ExprKind::Call { callee: Callee::Static(named), args }) = tree.kind_at(node) else { return };
        let prints = match tree[named.func].routine().map(|routine| routine.path) {
            Some("fmt.Print" | "fmt.Printf" | "fmt.Println") => true,
            Some("fmt.Fprint" | "fmt.Fprintf" | "fmt.Fprintln") => self.is_standard_file(args[0]),
            _ => false,
        };

        if prints && let ExprKind::Composite { elements } = &tree[self.saved_value(args[args.len() - 1])].kind {
            let operands = Vec::from_iter(elements.iter().map(|element| self.saved_value(element.value)));
            self.current.printed.extend(operands);
        }
    }

    /// Whether `writer` is `os.Stdout` or `os.Stderr`, converted to an interface.
    fn is_standard_file(&self, writer: ExprId) -> bool {
        let ExprKind::Convert { operand, .. } = self.tree[self.saved_value(writer)].kind else { return false };

        self.tree[operand].var().map(|var| &self.tree[var]).is_some_and(|file| {
            file.class == Class::Global && self.types.name(file.ty) == "*os.File" && file.span.is_none()
        })
    }

    /// If `id` reads a temporary in which the compiler has saved an operand, gives that operand. Otherwise it gives `id`.
    fn saved_value(&self, id: ExprId) -> ExprId {
        let temporary = self.tree[id].var().filter(|var| self.tree[*var].name.is_none());
        temporary.and_then(|var| self.plan.usages.only_value(self.tree, var)).unwrap_or(id)
    }
}
