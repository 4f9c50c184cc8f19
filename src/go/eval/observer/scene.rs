//! Finds the slices, strings and arrays that the variables in scope lead to.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Watch;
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

/// How many fields, elements and pointers are followed from a variable.
const DEEPEST: usize = 4;
/// How many elements of one slice or map are drawn with their own headers.
const MOST_NESTED: usize = 6;
/// A larger map is not looked into.
const LARGEST_MAP: usize = 256;

/// An array's first cell, element type and length. One object can hold several arrays.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ArrayKey {
    pub(super) start: Pointer,
    pub(super) element: Type,
    pub(super) len: u64,
}

/// What is known of an array in this frame.
#[derive(Default)]
pub(super) struct Found {
    pub(super) variable: Option<(String, Scope)>,
    /// The indexes at which something starts or ends.
    pub(super) landmarks: BTreeSet<u64>,
}

/// Where a value is.
#[derive(Clone, Copy)]
pub(super) enum Spot<'m> {
    At(Pointer),
    /// It has no address.
    In(&'m [u64]),
}

impl Spot<'_> {
    /// What keeps all that it leads to alive.
    pub(super) fn words(&self) -> &[u64] {
        match self {
            Self::At(address) => std::slice::from_ref(address),
            Self::In(cells) => cells,
        }
    }

    fn past(self, cells: u64) -> Self {
        match self {
            Self::At(address) => Self::At(address + cells),
            Self::In(own) => Self::In(&own[cells as usize..]),
        }
    }
}

pub(super) struct Scene<'m, 'a> {
    pub(super) cx: &'m Context<'a>,
    pub(super) watch: &'m Watch<'a>,
    pub(super) roots: Vec<u64>,
    /// These number the arrays by their position in `arrays`.
    pub(super) references: Vec<Reference>,
    /// For each of them, its own address, if it is an element or a field.
    pub(super) addresses: Vec<Option<Pointer>>,
    pub(super) arrays: IndexMap<ArrayKey, Found>,
    /// What the value of a type at an address is called.
    pub(super) names: FxHashMap<(Pointer, Type), String>,
    /// The structs among those that go by the name of a pointer to them, as Go's `p.field` lets them.
    pointed_to: FxHashSet<(Pointer, Type)>,
    /// Where the variables in scope are declared.
    in_scope: FxHashSet<Option<Span>>,
    /// Of the variable that is being followed.
    scope: Scope,
    is_shadowed: bool,
    shares_name_with_other_call: bool,
    cap_if_read: Option<u64>,
    /// The address of the element or field that is being looked at.
    address: Option<Pointer>,
    /// The slices whose elements beyond their length are yet to be looked at.
    spare: Vec<(Reference, Type, Slice)>,
    visits: usize,
}

impl<'m, 'a> Scene<'m, 'a> {
    pub(super) fn new(cx: &'m Context<'a>, watch: &'m Watch<'a>, roots: Vec<u64>) -> Self {
        Self {
            cx,
            watch,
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
        }
    }

    /// The variables come in the order of their declarations, those of the innermost call last. Each has its
    /// [`Reference::cap_if_read`].
    pub(super) fn add_variables(&mut self, variables: &[(&Scope, &Watched, Spot<'m>, Option<u64>)]) {
        self.in_scope.extend(variables.iter().map(|(_, variable, ..)| variable.span));
        let innermost: FxHashMap<_, _> =
            variables.iter().enumerate().map(|(at, (_, variable, ..))| (&variable.name, at)).collect();
        let is_string = |variable: &Watched| self.cx.types.shape(variable.ty).is_string();
        // Strings come last, since they are left out where there is no room.
        for strings in [false, true] {
            for (at, (scope, variable, spot, cap_if_read)) in variables.iter().enumerate() {
                if is_string(variable) == strings && self.watch.picks(&variable.name) {
                    let later =
                        variables[at + 1..=innermost[&variable.name]].iter().take(2 * limits::WATCHED_VARIABLES);
                    self.is_shadowed =
                        later.filter(|other| other.1.name == variable.name).any(|other| other.0 == *scope);
                    self.shares_name_with_other_call = variables[innermost[&variable.name]].0 != *scope;
                    (self.scope, self.cap_if_read) = ((*scope).clone(), *cap_if_read);
                    self.visit(variable.name.to_string(), variable.ty, *spot, 0);
                }
            }
        }
    }

    /// What no variable's length leads to any more: the slices in spare elements, and those that loops range over.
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
        for (header, ty) in ranged.iter().filter(|_| self.watch.shown.picked.is_empty()) {
            if self
                .array_around(header[0], self.cx.types.element(*ty))
                .is_some_and(|(key, _)| !self.arrays.contains_key(&key))
            {
                self.visit("range".to_owned(), *ty, Spot::In(header), DEEPEST);
            }
        }
    }

    fn read(&self, spot: Spot<'_>, cells: usize) -> Value {
        match spot {
            Spot::At(address) => self.cx.heap.read(address, cells),
            Spot::In(own) => own[..cells].into(),
        }
    }

    fn key_describer(&self) -> Describer<'m, 'a> {
        Describer { cx: self.cx, most_items: 4, quotes_words: true }
    }

    fn refer(&mut self, name: String, refers: Refers) {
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

    /// The array's position.
    fn mark(&mut self, key: ArrayKey, landmarks: impl IntoIterator<Item = u64>) -> usize {
        let entry = self.arrays.entry(key);
        let position = entry.index();
        entry.or_default().landmarks.extend(landmarks);
        position
    }

    fn visit(&mut self, name: String, ty: Type, spot: Spot<'m>, depth: usize) {
        let types = self.cx.types;
        self.visits += 1;
        let is_full =
            self.references.len() + self.arrays.len() > 4 * limits::DRAWN_SLICES || depth > 0 && self.visits > 4_000;
        if depth > DEEPEST || is_full || types.cells(ty) == 0 || depth > 0 && !types.may_hold_array(ty) {
            return;
        }
        self.address = None;
        if let Spot::At(address) = spot {
            self.address = Some(address).filter(|_| depth > 0);
            if depth > 0 && self.names.contains_key(&(address, ty)) {
                return;
            }
            self.names.insert((address, ty), name.clone());
        }
        match (types.shape(ty), spot) {
            (Shape::Slice(element), _) => self.slice(name, *element, Slice::of(&self.read(spot, 3)), depth),
            (Shape::String, _) if self.references.len() < limits::DRAWN_SLICES => {
                self.string(name, &self.read(spot, 2))
            }
            (&Shape::Array(len, element), Spot::At(start)) => {
                self.arrays.entry(ArrayKey { start, element, len }).or_default().variable =
                    Some((name.clone(), self.scope.clone()));
                self.nested(&name, element, start, len, depth);
            }
            (Shape::Struct(fields), _) => {
                for (field, offset) in
                    fields.iter().zip(types.offsets(ty)).filter(|(field, _)| !field.hidden || &*field.name == "buf")
                {
                    self.visit(format!("{name}.{}", field.name), field.ty, spot.past(offset.cells), depth + 1);
                }
            }
            (Shape::Pointer(to), _) => self.pointer(name, *to, self.read(spot, 1)[0], depth),
            (Shape::Interface(_), _) => {
                let cells = self.read(spot, 2);
                if let Some(held) = dynamic_type(cells[0]) {
                    let inside = if types.cells(held) == 1 { spot.past(1) } else { Spot::At(cells[1]) };
                    self.visit(format!("{name}.({})", types.name(held).replace("main.", "")), held, inside, depth + 1);
                }
            }
            (Shape::Map(..), _) => self.map(&name, ty, self.read(spot, 1)[0], depth),
            (Shape::Func(_), _) => self.closure(name, self.read(spot, 1)[0], depth),
            _ => {}
        }
    }

    fn slice(&mut self, name: String, element: Type, slice: Slice, depth: usize) {
        if self.cx.check_capacity(slice.cap).is_err() {
            return;
        }
        // Even with no capacity left, as in `s[:0:0]`, a slice points into its array and keeps it alive.
        let refers = match self.array_around(slice.array, element) {
            _ if slice.array == 0 => Refers::Nil,
            None => Refers::SliceWithoutArray(slice.header()),
            Some((key, start)) => {
                let landmarks = [start, start + slice.len.max(1) - 1, start + slice.len, start + slice.cap.max(1) - 1];
                Refers::Slice(self.mark(key, landmarks), start, slice.header())
            }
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

    pub(super) fn is_static(&self, pointer: Pointer) -> bool {
        object_of(pointer) < FIRST_STATIC + self.cx.executable.statics.len()
    }

    fn string(&mut self, name: String, cells: &[u64]) {
        let (bytes, len) = (cells[0], cells[1]);
        // What the library gives may be a piece of its argument or of a table, though the model has made a copy.
        let is_known = len > 0 && (self.is_static(bytes) || !self.cx.heap.object(bytes).is_text);
        let refers = match self.array_around(bytes, Type::BYTE).filter(|_| is_known) {
            Some((key, start)) => Refers::Substring(self.mark(key, [start, start + len - 1]), start, len),
            None => Refers::Text(super::cells::shortened(self.key_describer().text(Type::STRING, cells, 0)), len),
        };
        self.refer(name, refers);
    }

    /// The slices among the first elements of an array.
    fn nested(&mut self, name: &str, element: Type, start: Pointer, len: u64, depth: usize) {
        let types = self.cx.types;
        let may_be_slice = |ty| types.shape(ty).is_slice() || types.shape(ty).is_interface();
        if may_be_slice(element) || types.fields(element).iter().any(|field| may_be_slice(field.ty)) {
            for at in 0..len.min(MOST_NESTED as u64) {
                self.visit(
                    format!("{name}[{at}]"),
                    element,
                    Spot::At(start + at * types.cells(element) as u64),
                    depth + 1,
                );
            }
        }
    }

    fn map(&mut self, name: &str, ty: Type, map: Pointer, depth: usize) {
        let (cx, layout, value) = (self.cx, MapType::of(ty, self.cx.types), self.cx.types.element(ty));
        if cx.types.may_hold_array(value) && cx.map_len(map) <= LARGEST_MAP {
            let keyed =
                |entry: &'m [u64]| (self.key_describer().text(layout.key, entry, 1), &entry[layout.key_cells..]);
            let mut entries: Vec<_> = cx.map_entries(&layout, map).map(keyed).collect();
            self.visits += entries.len();
            entries.sort_by_cached_key(|(key, _)| (key.parse::<i128>().ok(), key.clone()));
            for (key, cells) in entries.into_iter().take(MOST_NESTED) {
                self.visit(format!("{name}[{key}]"), value, Spot::In(cells), depth + 1);
            }
        }
    }

    /// The variables that only a function value still has.
    fn closure(&mut self, name: String, function: Pointer, depth: usize) {
        let cx = self.cx;
        let cells = cx.heap.words(function);
        let Some(code) = cells.first().map(|code| &cx.executable.functions[*code as usize]) else { return };
        let outer = std::mem::replace(&mut self.scope, Scope::Closure(name));
        for variable in &code.captures {
            let spot = match variable.home {
                Home::Boxed(at) if cells[at as usize] == 0 => continue,
                Home::Boxed(at) => Spot::At(cells[at as usize]),
                Home::Frame(at) if !self.in_scope.contains(&variable.span) => Spot::In(&cells[at as usize..]),
                Home::Frame(_) | Home::Static(_) => continue,
            };
            self.visit(variable.name.to_string(), variable.ty, spot, depth + 1);
        }
        self.scope = outer;
    }

    fn pointer(&mut self, name: String, to: Type, pointer: Pointer, depth: usize) {
        let types = self.cx.types;
        let leads_to_arrays = types.may_hold_array(to);
        if let Some(known) = self.names.get(&(pointer, to)).filter(|_| leads_to_arrays) {
            let star = if self.pointed_to.contains(&(pointer, to)) { "*" } else { "" };
            return self.refer(name, Refers::Variable(format!("{star}{known}")));
        }
        // A variable is an array of one to the evaluator, but not to the reader.
        let object = self.cx.heap.object(pointer);
        let is_array = |key: &ArrayKey| object.role != Role::Variable || key.element != object.element;
        let around = self.array_around(pointer, to).filter(|(key, _)| is_array(key)).or_else(|| {
            // A field of an element.
            let around = self.array_around(pointer, self.cx.heap.object(pointer).element);
            around.filter(|(key, _)| pointer != 0 && is_array(key) && !leads_to_arrays)
        });
        // A slice that is converted to a pointer to an array shares only some of its own array's elements.
        let around = around.or_else(|| {
            let Shape::Array(len, element) = *types.shape(to) else { return None };
            self.array_around(pointer, element).filter(|(key, _)| *key != ArrayKey { start: pointer, element, len })
        });
        match around {
            Some((key, index)) => {
                let position = self.mark(key, [index]);
                self.refer(name, Refers::Element(position, index));
            }
            None if pointer != 0 && leads_to_arrays => {
                let is_struct = !types.fields(to).is_empty();
                self.pointed_to.extend(is_struct.then_some((pointer, to)));
                let name = if is_struct { name } else { format!("*{name}") };
                self.visit(name, to, Spot::At(pointer), depth + 1);
            }
            None => {}
        }
    }

    /// The array of `element` in which `pointer` lies, and the index there.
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
