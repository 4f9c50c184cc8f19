//! Follows the variables in scope to the slices, strings and arrays that a picture will draw.
//!
//! The walk goes through fields, elements, pointers, interfaces, maps and closures. Each slice, string or pointer into
//! an array that it meets becomes a [`Reference`], which is named by a Go expression such as `p.rows[1]`.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ObservedRun;
use crate::diagnostic::Span;
use crate::go::code::{FIRST_STATIC, Home, MapType, Watched};
use crate::go::eval::Value;
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, Role, object_of, offset_of};
use crate::go::eval::recording::describe::Describer;
use crate::go::eval::values::interfaces::dynamic_type;
use crate::go::eval::values::slices::Slice;
use crate::go::types::{Shape, Type};
use crate::limits;
use crate::trace::{Reference, Refers, Scope};

/// The walk follows at most this many fields, elements and pointers in a row from a variable.
const DEEPEST: usize = 4;
/// At most this many elements of one array, slice or map are searched for slices to draw.
const MOST_NESTED: usize = 6;
/// A map with more entries than this is not searched at all.
const LARGEST_MAP: usize = 256;
/// After visiting this many values, the walk looks only at the variables themselves and not inside them.
const MOST_VISITS: usize = 4_000;
/// A map key in a name such as `m[[1 2]]` lists at most this many items.
const MOST_ITEMS_IN_KEY: u64 = 4;

/// Identifies an array by its address, element type and length. The address alone is not enough, because an array of
/// arrays starts at the same address as its first element.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ArrayKey {
    pub(super) start: Pointer,
    pub(super) element: Type,
    pub(super) len: u64,
}

/// What the walk has found out about one array.
#[derive(Default)]
pub(super) struct SceneArray {
    /// The name and scope of the variable, field or element that the array is, as for `var a [3]int`. This is `None`
    /// for an array that only slices refer to.
    pub(super) variable: Option<(String, Scope)>,
    /// The indexes at which a slice, a string or a copy starts or ends. These elements are drawn even in a long array.
    pub(super) boundaries: BTreeSet<u64>,
}

/// Gives access to a Go value, whether or not the value has an address.
#[derive(Clone, Copy)]
pub(super) enum ValueRef<'m> {
    /// The value is on the evaluator's heap, at this address.
    Address(Pointer),
    /// The value has no address, and is stored in these cells of a stack frame, a map or a closure.
    Cells(&'m [u64]),
}

impl ValueRef<'_> {
    /// The cells to use as garbage collection roots, so that the value and all that it points to count as reachable.
    pub(super) fn words(&self) -> &[u64] {
        match self {
            Self::Address(address) => std::slice::from_ref(address),
            Self::Cells(cells) => cells,
        }
    }

    /// The part of the value that starts this many cells further on, such as a field.
    fn past(self, cells: u64) -> Self {
        match self {
            Self::Address(address) => Self::Address(address + cells),
            Self::Cells(own) => Self::Cells(&own[cells as usize..]),
        }
    }
}

/// A variable that is in scope, with its present value.
pub(super) struct ScopedVariable<'s, 'm> {
    pub(super) scope: &'s Scope,
    pub(super) variable: &'s Watched,
    pub(super) value: ValueRef<'m>,
    /// The figure for [`Reference::cap_if_read`].
    pub(super) cap_if_read: Option<u64>,
}

/// The references and arrays that have been found for one picture, and the state of the walk that finds them.
pub(super) struct Scene<'m, 'a> {
    pub(super) cx: &'m Context<'a>,
    pub(super) observed: &'m ObservedRun<'a>,
    /// The values that surely keep objects alive: the variables in scope, the deferred calls, and the slices that loops
    /// range over.
    pub(super) roots: Vec<u64>,
    /// The slices, strings and pointers to draw. Each refers to its array by that array's position in `arrays`.
    pub(super) references: Vec<Reference>,
    /// For each item of `references`, the address at which it is stored if it is an element or a field.
    pub(super) addresses: Vec<Option<Pointer>>,
    pub(super) arrays: IndexMap<ArrayKey, SceneArray>,
    /// The name of each value that has been visited, by its address and type. No value is visited under two names.
    pub(super) names: FxHashMap<(Pointer, Type), String>,
    /// The structs in `names` that are named after a pointer to them. Go writes `p.field` for `(*p).field`, so such a
    /// struct has the name `p` and not `*p`.
    pointed_to: FxHashSet<(Pointer, Type)>,
    /// The positions of the declarations of the variables in scope.
    in_scope: FxHashSet<Option<Span>>,
    /// The scope of the variable that is being visited. This and the next three fields are copied into each
    /// [`Reference`] that is found through that variable.
    scope: Scope,
    is_shadowed: bool,
    shares_name_with_other_call: bool,
    cap_if_read: Option<u64>,
    /// The address of the value that is being visited, if that is an element or a field.
    address: Option<Pointer>,
    /// The slice variables with spare capacity, each with its element type. The elements beyond their lengths are
    /// searched last, by [`Self::add_leftovers`].
    spare: Vec<(Reference, Type, Slice)>,
    /// How many values have been visited, for [`MOST_VISITS`].
    visits: usize,
    /// Whether the walk has so far skipped nothing because it had found or visited too much.
    pub(super) is_complete: bool,
}

impl<'m, 'a> Scene<'m, 'a> {
    pub(super) fn new(cx: &'m Context<'a>, observed: &'m ObservedRun<'a>, roots: Vec<u64>) -> Self {
        Self {
            cx,
            observed,
            roots,
            references: Vec::new(),
            addresses: Vec::new(),
            arrays: IndexMap::new(),
            names: FxHashMap::default(),
            pointed_to: FxHashSet::default(),
            in_scope: FxHashSet::default(),
            scope: Scope::Main,
            is_shadowed: false,
            shares_name_with_other_call: false,
            cap_if_read: None,
            address: None,
            spare: Vec::new(),
            visits: 0,
            is_complete: true,
        }
    }

    /// Visits the variables in scope. They must be in order of declaration, with those of the innermost call last.
    pub(super) fn add_variables(&mut self, variables: &[ScopedVariable<'_, 'm>]) {
        self.in_scope.extend(variables.iter().map(|scoped| scoped.variable.span));
        let innermost: FxHashMap<_, _> =
            variables.iter().enumerate().map(|(at, scoped)| (&scoped.variable.name, at)).collect();
        let is_string = |variable: &Watched| self.cx.types.shape(variable.ty).is_string();
        // Strings are visited in a second round, because they are the first to be left out of a full picture.
        for strings in [false, true] {
            for (at, &ScopedVariable { scope, variable, value, cap_if_read }) in variables.iter().enumerate() {
                if is_string(variable) == strings && self.observed.picks(&variable.name) {
                    // Only a variable of the same call can shadow this one, so a short search is enough even in a deep
                    // recursion.
                    let later =
                        variables[at + 1..=innermost[&variable.name]].iter().take(2 * limits::WATCHED_VARIABLES);
                    self.is_shadowed =
                        later.filter(|other| other.variable.name == variable.name).any(|other| other.scope == scope);
                    self.shares_name_with_other_call = variables[innermost[&variable.name]].scope != scope;
                    (self.scope, self.cap_if_read) = (scope.clone(), cap_if_read);
                    self.visit(variable.name.to_string(), variable.ty, value, 0);
                }
            }
        }
    }

    /// Adds two kinds of slice that no variable shows directly. One is a slice that is stored beyond another slice's
    /// length, such as `rows[:4][3]`. The other is the copy of a header that a `range` loop works from, if nothing else
    /// refers to its array. `ranged` has the header and type of each such copy.
    pub(super) fn add_leftovers(&mut self, ranged: &[(&'m [u64], Type)]) {
        (self.is_shadowed, self.shares_name_with_other_call, self.cap_if_read) = (false, false, None);
        for (owner, element, slice) in std::mem::take(&mut self.spare) {
            let known = self.references.len();
            self.scope = owner.scope;
            self.nested(&format!("{}[:{}]", owner.name, slice.cap), element, slice.array, slice.cap, 1);
            let spare = self.references.split_off(known).into_iter().zip(self.addresses.split_off(known));
            let drawn = spare.filter(|(own, _)| own.refers != Refers::Nil);
            for (reference, address) in drawn.take(limits::DRAWN_SLICES.saturating_sub(known)) {
                self.references.push(reference);
                self.addresses.push(address);
            }
        }
        self.scope = Scope::Range;
        for (header, ty) in ranged.iter().filter(|_| self.observed.shown.picked.is_empty()) {
            if self
                .array_around(header[0], self.cx.types.element(*ty))
                .is_some_and(|(key, _)| !self.arrays.contains_key(&key))
            {
                self.visit("range".to_owned(), *ty, ValueRef::Cells(header), DEEPEST);
            }
        }
    }

    fn read(&self, value_ref: ValueRef<'_>, cells: usize) -> Value {
        match value_ref {
            ValueRef::Address(address) => self.cx.heap.read(address, cells),
            ValueRef::Cells(own) => own[..cells].into(),
        }
    }

    fn key_describer(&self) -> Describer<'m, 'a> {
        Describer { cx: self.cx, most_items: MOST_ITEMS_IN_KEY, is_for_picture: true }
    }

    /// Adds a reference that was found through the variable that is being visited.
    fn refer(&mut self, name: String, refers: Refers) {
        if let Some((array, _)) = refers.cells() {
            self.arrays[array].boundaries.extend(refers.boundaries());
        }
        self.references.push(Reference {
            name,
            scope: self.scope.clone(),
            is_shadowed: self.is_shadowed,
            shares_name_with_other_call: self.shares_name_with_other_call,
            refers,
            cap_if_read: self.cap_if_read.take(),
            changed: false,
        });
        self.addresses.push(self.address);
    }

    /// Adds the array `key` to the scene if it is new, and returns its position.
    fn add_array(&mut self, key: ArrayKey) -> usize {
        let entry = self.arrays.entry(key);
        let position = entry.index();
        entry.or_default();
        position
    }

    /// Adds the references and arrays in the value of type `ty` that the Go expression `name` gives. `depth` is the
    /// number of fields, elements and pointers between that value and its variable.
    fn visit(&mut self, name: String, ty: Type, value_ref: ValueRef<'m>, depth: usize) {
        let types = self.cx.types;
        self.visits += 1;
        let is_full = self.references.len() + self.arrays.len() > limits::FOLLOWED_SLICES
            || depth > 0 && self.visits > MOST_VISITS;
        self.is_complete &= !is_full;
        if depth > DEEPEST || is_full || types.cells(ty) == 0 || depth > 0 && !types.may_hold_array(ty) {
            return;
        }
        self.address = None;
        if let ValueRef::Address(address) = value_ref {
            self.address = Some(address).filter(|_| depth > 0);
            if depth > 0 && self.names.contains_key(&(address, ty)) {
                return;
            }
            self.names.insert((address, ty), name.clone());
        }
        match (types.shape(ty), value_ref) {
            (Shape::Slice(element), _) => self.slice(name, *element, Slice::of(&self.read(value_ref, 3)), depth),
            (Shape::String, _) if self.references.len() < limits::DRAWN_SLICES => {
                self.string(name, &self.read(value_ref, 2))
            }
            (&Shape::Array(len, element), ValueRef::Address(start)) => {
                self.arrays.entry(ArrayKey { start, element, len }).or_default().variable =
                    Some((name.clone(), self.scope.clone()));
                self.nested(&name, element, start, len, depth);
            }
            (Shape::Struct(fields), _) => {
                // The unexported fields of library types are skipped, except for the `buf` of a builder or a buffer.
                for (field, offset) in
                    fields.iter().zip(types.offsets(ty)).filter(|(field, _)| !field.hidden || &*field.name == "buf")
                {
                    self.visit(format!("{name}.{}", field.name), field.ty, value_ref.past(offset.cells), depth + 1);
                }
            }
            (Shape::Pointer(to), _) => self.pointer(name, *to, self.read(value_ref, 1)[0], depth),
            (Shape::Interface(_), _) => {
                let cells = self.read(value_ref, 2);
                if let Some(held) = dynamic_type(cells[0]) {
                    // An interface holds a value of one cell directly, and a larger value through a pointer.
                    let inside = if types.cells(held) == 1 { value_ref.past(1) } else { ValueRef::Address(cells[1]) };
                    self.visit(format!("{name}.({})", types.name(held).replace("main.", "")), held, inside, depth + 1);
                }
            }
            (Shape::Map(..), _) => self.map(&name, ty, self.read(value_ref, 1)[0], depth),
            (Shape::Func(_), _) => self.closure(name, self.read(value_ref, 1)[0], depth),
            _ => {}
        }
    }

    fn slice(&mut self, name: String, element: Type, slice: Slice, depth: usize) {
        // If the model can't know the slice's capacity, the slice is not drawn.
        if self.cx.check_capacity(slice.cap).is_err() {
            return;
        }
        // Even with no capacity, as in `s[:0:0]`, a slice points into its array and keeps that array alive.
        let refers = match self.array_around(slice.array, element) {
            _ if slice.array == 0 => Refers::Nil,
            None => Refers::SliceWithoutArray(slice.header()),
            Some((key, start)) => Refers::Slice(self.add_array(key), start, slice.header()),
        };
        self.refer(name.clone(), refers);
        self.spare.extend(
            self.references
                .last()
                .filter(|_| depth == 0 && slice.len < slice.cap)
                .map(|own| (own.clone(), element, slice)),
        );
        self.nested(&name, element, slice.array, slice.len, depth);
    }

    /// Whether `pointer` points into an object that exists before the program starts, such as a string constant.
    pub(super) fn is_static(&self, pointer: Pointer) -> bool {
        object_of(pointer) < FIRST_STATIC + self.cx.executable.statics.len()
    }

    fn string(&mut self, name: String, cells: &[u64]) {
        let (bytes, len) = (cells[0], cells[1]);
        // A string from a library function is drawn without an array. The model always copies its bytes, but in real Go
        // they may be a part of the function's argument or of a table.
        let is_known = len > 0 && (self.is_static(bytes) || !self.cx.heap.object(bytes).is_text);
        let refers = match self.array_around(bytes, Type::BYTE).filter(|_| is_known) {
            Some((key, start)) => Refers::Substring(self.add_array(key), start, len),
            None => Refers::Text(super::cells::shortened(self.key_describer().text(Type::STRING, cells, 0)), len),
        };
        self.refer(name, refers);
    }

    /// Visits the first few elements of the array at `start`, if they can be slices or can have slices as fields.
    fn nested(&mut self, name: &str, element: Type, start: Pointer, len: u64, depth: usize) {
        let types = self.cx.types;
        let may_be_slice = |ty| types.shape(ty).is_slice() || types.shape(ty).is_interface();
        if may_be_slice(element) || types.fields(element).iter().any(|field| may_be_slice(field.ty)) {
            for at in 0..len.min(MOST_NESTED as u64) {
                self.visit(
                    format!("{name}[{at}]"),
                    element,
                    ValueRef::Address(start + at * types.cells(element) as u64),
                    depth + 1,
                );
            }
        }
    }

    /// Visits the values of the map's first few keys. The keys are sorted, so that the picture does not depend on the
    /// map's order.
    fn map(&mut self, name: &str, ty: Type, map: Pointer, depth: usize) {
        let (cx, layout, value) = (self.cx, MapType::of(ty, self.cx.types), self.cx.types.element(ty));
        if cx.types.may_hold_array(value) && cx.map_len(map) <= LARGEST_MAP {
            let keyed =
                |entry: &'m [u64]| (self.key_describer().text(layout.key, entry, 1), &entry[layout.key_cells..]);
            let mut entries: Vec<_> = cx.map_entries(&layout, map).map(keyed).collect();
            self.visits += entries.len();
            entries.sort_by_cached_key(|(key, _)| (key.parse::<i128>().ok(), key.clone()));
            for (key, cells) in entries.into_iter().take(MOST_NESTED) {
                self.visit(format!("{name}[{key}]"), value, ValueRef::Cells(cells), depth + 1);
            }
        }
    }

    /// Visits the variables that the closure `name` has captured. Those that are still in scope are skipped, since they
    /// are drawn under their own scope.
    fn closure(&mut self, name: String, function: Pointer, depth: usize) {
        let cx = self.cx;
        let cells = cx.heap.words(function);
        let Some(code) = cells.first().map(|code| &cx.executable.functions[*code as usize]) else { return };
        let outer = std::mem::replace(&mut self.scope, Scope::Closure(name));
        for variable in &code.captures {
            let value_ref = match variable.home {
                Home::Boxed(at) if cells[at as usize] == 0 => continue,
                Home::Boxed(at) => ValueRef::Address(cells[at as usize]),
                Home::Frame(at) if !self.in_scope.contains(&variable.span) => ValueRef::Cells(&cells[at as usize..]),
                Home::Frame(_) | Home::Static(_) => continue,
            };
            self.visit(variable.name.to_string(), variable.ty, value_ref, depth + 1);
        }
        self.scope = outer;
    }

    /// Visits a pointer to a value of type `to`. A pointer to a value that already has a name, or into an array,
    /// becomes a reference. Any other pointer is followed if its target may hold an array.
    fn pointer(&mut self, name: String, to: Type, pointer: Pointer, depth: usize) {
        let types = self.cx.types;
        let leads_to_arrays = types.may_hold_array(to);
        if let Some(known) = self.names.get(&(pointer, to)).filter(|_| leads_to_arrays) {
            let star = if self.pointed_to.contains(&(pointer, to)) { "*" } else { "" };
            return self.refer(name, Refers::Variable(format!("{star}{known}")));
        }
        // The evaluator stores a variable as an array of one element, but a pointer to it must not be drawn as one.
        let object = self.cx.heap.object(pointer);
        let is_array = |key: &ArrayKey| object.role != Role::Variable || key.element != object.element;
        let around = self.array_around(pointer, to).filter(|(key, _)| is_array(key)).or_else(|| {
            // The pointer may point to a field of an element, as `&points[1].x` does. It is then drawn at that element.
            let around = self.array_around(pointer, self.cx.heap.object(pointer).element);
            around.filter(|(key, _)| pointer != 0 && is_array(key) && !leads_to_arrays)
        });
        // A pointer such as `(*[2]int)(s)` may cover only a part of the array of `s`. It is drawn at its first element.
        let around = around.or_else(|| {
            let Shape::Array(len, element) = *types.shape(to) else { return None };
            self.array_around(pointer, element).filter(|(key, _)| *key != ArrayKey { start: pointer, element, len })
        });
        match around {
            Some((key, index)) => {
                let position = self.add_array(key);
                self.refer(name, Refers::Element(position, index));
            }
            None if pointer != 0 && leads_to_arrays => {
                let is_struct = !types.fields(to).is_empty();
                if is_struct {
                    self.pointed_to.insert((pointer, to));
                }
                let name = if is_struct { name } else { format!("*{name}") };
                self.visit(name, to, ValueRef::Address(pointer), depth + 1);
            }
            None => {}
        }
    }

    /// Finds the array with elements of type `element` that `pointer` points into, and the index there. The search
    /// starts at the whole heap object, and descends through fields and nested arrays.
    pub(super) fn array_around(&self, pointer: Pointer, element: Type) -> Option<(ArrayKey, u64)> {
        let (types, object) = (self.cx.types, self.cx.heap.object(pointer));
        let mut key =
            ArrayKey { start: pointer - offset_of(pointer) as u64, element: object.element, len: object.count };
        loop {
            let index =
                (pointer - key.start).checked_div(types.cells(key.element) as u64).filter(|index| *index < key.len)?;
            if key.element == element {
                return Some((key, index));
            }
            let (mut ty, mut start) = (key.element, key.start + index * types.cells(key.element) as u64);
            while let Shape::Struct(fields) = types.shape(ty) {
                let mut fields = fields.iter().zip(types.offsets(ty)).rev();
                let (field, offset) =
                    fields.find(|(field, offset)| start + offset.cells <= pointer && types.cells(field.ty) > 0)?;
                (ty, start) = (field.ty, start + offset.cells);
            }
            let Shape::Array(len, element) = *types.shape(ty) else { return None };
            key = ArrayKey { start, element, len };
        }
    }
}
