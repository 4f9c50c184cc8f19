//! Finds the slices and arrays that the variables in scope lead to.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use super::Observer;
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, object_of, offset_of};
use crate::go::eval::slices::Slice;
use crate::go::types::{Shape, Type};
use crate::limits;
use crate::runtime::Header;
use crate::trace::{Array, ArrayState, Copied, Frame, Occasion, Reference, Refers};

/// How many fields, elements and pointers are followed from a variable.
const DEEPEST: usize = 4;
/// How many elements of one slice are drawn with their own headers.
const MOST_NESTED: u64 = 6;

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
    variable: Option<String>,
    /// The indexes at which something starts or ends.
    pub(super) landmarks: BTreeSet<u64>,
}

pub(super) struct Scene<'m, 'a> {
    pub(super) cx: &'m Context<'a>,
    reachable: Vec<bool>,
    /// Until [`Self::finish`], these number the arrays by their position in `arrays`.
    references: Vec<Reference>,
    arrays: IndexMap<ArrayKey, Found>,
    /// What the value of a type at an address is called.
    pub(super) names: HashMap<(Pointer, Type), String>,
    owner: Option<String>,
}

impl<'m, 'a> Scene<'m, 'a> {
    pub(super) fn new(cx: &'m Context<'a>, reachable: Vec<bool>) -> Self {
        Self { cx, reachable, references: Vec::new(), arrays: IndexMap::new(), names: HashMap::new(), owner: None }
    }

    pub(super) fn add_variable(&mut self, owner: Option<&str>, name: &str, ty: Type, address: Pointer) {
        self.owner = owner.map(str::to_owned);
        self.visit(name.to_owned(), ty, address, 0);
    }

    fn refer(&mut self, name: String, refers: Refers) {
        self.references.push(Reference { name, owner: self.owner.clone(), refers, changed: true });
    }

    fn visit(&mut self, name: String, ty: Type, address: Pointer, depth: usize) {
        let (types, heap) = (self.cx.types, &self.cx.heap);
        let is_full = self.references.len() + self.arrays.len() > 4 * limits::DRAWN_SLICES;
        if depth > DEEPEST || is_full || types.cells(ty) == 0 || depth > 0 && self.names.contains_key(&(address, ty)) {
            return;
        }
        self.names.insert((address, ty), name.clone());
        match *types.shape(ty) {
            Shape::Slice(element) => self.slice(name, element, Slice::of(&heap.read(address, 3)), depth),
            Shape::Array(len, element) => {
                self.arrays.entry(ArrayKey { start: address, element, len }).or_default().variable = Some(name.clone());
                self.nested(&name, element, address, len, depth);
            }
            Shape::Struct(ref fields) => {
                for (field, offset) in fields
                    .iter()
                    .zip(types.offsets(ty))
                    .filter(|(field, _)| (!field.hidden || &*field.name == "buf") && types.may_hold_array(field.ty))
                {
                    self.visit(format!("{name}.{}", field.name), field.ty, address + offset.cells, depth + 1);
                }
            }
            Shape::Pointer(to) => self.pointer(name, to, heap.read(address, 1)[0], depth),
            _ => {}
        }
    }

    fn slice(&mut self, name: String, element: Type, slice: Slice, depth: usize) {
        if self.cx.check_capacity(slice.cap).is_err() {
            return;
        }
        let header = Header { len: slice.len, cap: slice.cap };
        let refers = match self.array_around(slice.array, element).filter(|_| slice.cap > 0) {
            _ if slice.array == 0 => Refers::Nil,
            None => Refers::Nothing(header),
            Some((key, start)) => {
                let entry = self.arrays.entry(key);
                let position = entry.index();
                entry.or_default().landmarks.extend([
                    start,
                    (start + slice.len).saturating_sub(1).max(start),
                    start + slice.len,
                    start + slice.cap - 1,
                ]);
                Refers::Window(position, start, header)
            }
        };
        self.refer(name.clone(), refers);
        self.nested(&name, element, slice.array, slice.len, depth);
    }

    /// The slices among the first elements of an array.
    fn nested(&mut self, name: &str, element: Type, start: Pointer, len: u64, depth: usize) {
        let types = self.cx.types;
        let holds_slice = |ty| types.shape(ty).is_slice();
        if holds_slice(element) || types.fields(element).iter().any(|field| holds_slice(field.ty)) {
            for at in 0..len.min(MOST_NESTED) {
                self.visit(format!("{name}[{at}]"), element, start + at * types.cells(element) as u64, depth + 1);
            }
        }
    }

    fn pointer(&mut self, name: String, to: Type, pointer: Pointer, depth: usize) {
        let types = self.cx.types;
        let leads_to_arrays = types.may_hold_array(to);
        if let Some(known) = self.names.get(&(pointer, to)).filter(|_| leads_to_arrays) {
            return self.refer(name, Refers::Variable(known.clone()));
        }
        // A variable is an array of one to the evaluator, but not to the reader.
        match self.array_around(pointer, to).filter(|(key, _)| key.len > 1 || self.arrays.contains_key(key)) {
            Some((key, index)) => {
                let entry = self.arrays.entry(key);
                let position = entry.index();
                entry.or_default().landmarks.insert(index);
                self.refer(name, Refers::Element(position, index));
            }
            None if pointer != 0 && leads_to_arrays => {
                let name = if types.fields(to).is_empty() { format!("*{name}") } else { name };
                self.visit(name, to, pointer, depth + 1);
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

    pub(super) fn finish(mut self, observer: &mut Observer<'_>, statement: String, occasion: Occasion) -> Frame {
        let in_scope = self.arrays.len();
        let copies = self.copies(observer);
        let previous = observer.previous().cloned();
        for old in previous
            .iter()
            .flat_map(|frame| &frame.arrays)
            .filter(|old| old.state != ArrayState::Garbage && old.variable.is_none())
        {
            let key = observer.arrays[old.number];
            if !self.reachable[object_of(key.start)] && !observer.result_in_flight {
                self.arrays.entry(key).or_default();
            }
        }
        let known = observer.arrays.len();
        // An array that is copied from is older than its copy, even if both appear here for the first time.
        observer.arrays.extend(copies.iter().filter_map(|copy| self.arrays.get_index(copy.from)).map(|entry| *entry.0));
        let numbers: Vec<_> = self.arrays.keys().map(|key| observer.arrays.insert_full(*key).0).collect();
        observer.lettered.extend(
            self.arrays.values().zip(&numbers).filter(|(found, _)| found.variable.is_none()).map(|pair| pair.1),
        );
        let mut arrays = Vec::new();
        for (position, (key, found)) in self.arrays.iter().enumerate() {
            let number = numbers[position];
            let state = match position {
                _ if position >= in_scope && !self.reachable[object_of(key.start)] => ArrayState::Garbage,
                _ if copies.iter().any(|copy| copy.moved && copy.from == position) => ArrayState::StillInUse,
                _ if number >= known => ArrayState::New,
                _ => ArrayState::Unchanged,
            };
            let before = previous.iter().flat_map(|frame| &frame.arrays).find(|array| array.number == number);
            let cells = self.cells(*key, found, &observer.since_frame, before, state);
            let (element, residence) = (self.cx.types.name(key.element), self.cx.heap.object(key.start).residence);
            let letter = if found.variable.is_some() { 0 } else { observer.lettered.range(..number).count() };
            arrays.push(Array {
                number,
                letter,
                variable: found.variable.clone(),
                element,
                len: key.len,
                residence,
                state,
                cells,
            });
        }
        arrays.sort_by_key(|array| array.number);
        for reference in &mut self.references {
            if let Refers::Window(array, ..) | Refers::Element(array, _) = &mut reference.refers {
                *array = numbers[*array];
            }
            let is_same = |old: &Reference| {
                (&old.name, &old.owner, &old.refers) == (&reference.name, &reference.owner, &reference.refers)
            };
            reference.changed = !previous.iter().flat_map(|frame| &frame.variables).any(is_same);
        }
        let copies =
            copies.into_iter().map(|copy| Copied { from: numbers[copy.from], to: numbers[copy.to], ..copy }).collect();
        Frame { statement, title: None, occasion, variables: self.references, arrays, copies }
    }

    /// The copies into drawn arrays, by position. An array that a slice has left is drawn too.
    fn copies(&mut self, observer: &Observer<'_>) -> Vec<Copied> {
        let mut copies: Vec<Copied> = Vec::new();
        for (to, from, cells, moved) in observer.since_frame.copies.iter().rev().copied().filter(|copy| copy.2 > 0) {
            let stride = |key: &ArrayKey| self.cx.types.cells(key.element) as u64;
            let Some((to, key)) = self
                .arrays
                .keys()
                .copied()
                .enumerate()
                .find(|(_, key)| (key.start..key.start + key.len * stride(key)).contains(&to))
            else {
                continue;
            };
            let count = cells / stride(&key);
            let Some((source, _)) = self.array_around(from, key.element).filter(|(source, _)| *source != key) else {
                continue;
            };
            if !moved && !self.arrays.contains_key(&source) {
                continue;
            }
            let entry = self.arrays.entry(source);
            let from = entry.index();
            entry.or_default();
            match copies.iter_mut().find(|copy| (copy.from, copy.to, copy.moved) == (from, to, moved)) {
                Some(same) => same.count += count,
                None => copies.insert(0, Copied { from, to, count, moved }),
            }
        }
        copies
    }
}
