//! Finds the variables that a block has set or changed, for the `values` view.

use indexmap::IndexMap;

use crate::go::code::{Home, Mark, Watched, static_pointer};
use crate::go::eval::heap::Pointer;
use crate::go::eval::recording::describe::Describer;
use crate::go::eval::values::slices::{self, Slice};
use crate::go::eval::{Flow, Machine, prices};
use crate::go::syntax::ast::Name;
use crate::go::types::{Shape, Type};
use crate::trace::Value;

/// The elements of a list that the `values` view shows.
const MOST_ITEMS: u64 = 20;
/// Of a list with more cells than this, the view can tell that it has changed, but not where.
const MOST_COMPARED_CELLS: u64 = 1 << 16;
/// How many changed elements are named among those that a list's text leaves out.
const MOST_NAMED_ELEMENTS: usize = 3;

/// The variables of the package and of `main`.
#[derive(Default)]
pub(crate) struct Variables<'a> {
    /// Each with what it held at the end of the block before, if that was looked at.
    by_name: IndexMap<Name, (&'a Watched, Option<Snapshot>)>,
    /// Where the frame of `main` starts on the machine's stack.
    base: usize,
}

#[derive(PartialEq)]
struct Snapshot {
    value: Value,
    /// Where a slice or a function points, with the birth of that object. A clone differs from its original only here.
    target: Option<(Pointer, u64)>,
    /// If the value's text leaves something out: a hash of all that the variable holds and leads to.
    hash: Option<u64>,
    /// In that case also the cells of a slice or an array, unless there are too many.
    cells: Option<Vec<u64>>,
}

impl<'a> Machine<'a> {
    pub(crate) fn address_of(&self, variable: &Watched, base: usize) -> Option<Pointer> {
        match variable.home {
            Home::Frame(_) => None,
            Home::Boxed(slot) => Some(self.stack[base + slot as usize]),
            Home::Static(id) => Some(static_pointer(id)),
        }
    }

    /// Adds those that `block` declares. `mark` is at its end.
    pub(crate) fn add_variables(&mut self, block: usize, mark: &'a Mark, base: usize) {
        let own = |global: &&Watched| global.span.is_some_and(|span| self.spans[block].range().contains(&span.start));
        for variable in self.cx.executable.globals.iter().filter(own).chain(&mark.variables) {
            self.variables.by_name.insert(variable.name.clone(), (variable, None));
        }
        self.variables.base = base;
    }

    /// Gives `block` its values, if it shows them, and keeps them for the next block to compare with.
    pub(crate) fn take_values(&mut self, block: usize) -> Flow {
        let is_shown =
            self.shown[block].values || self.shown[block].values_if_silent && self.cx.output.by_block[block].is_empty();
        let is_needed_next = self.shown.get(block + 1).is_some_and(|next| next.values || next.values_if_silent);
        if !is_shown && !is_needed_next {
            return Ok(());
        }
        let mut changed = Vec::new();
        for at in 0..self.variables.by_name.len() {
            let (variable, old) = (self.variables.by_name[at].0, self.variables.by_name[at].1.take());
            let new = self.snapshot(variable, is_needed_next || old.is_some())?;
            if old.as_ref() != Some(&new) {
                let changed_elements = old.map(|old| self.changed_elements(variable, &old, &new)).unwrap_or_default();
                changed.push(Value { changed_elements, ..new.value.clone() });
            }
            self.variables.by_name[at].1 = Some(new);
        }
        self.blocks[block].values = is_shown.then_some(changed);
        Ok(())
    }

    fn snapshot(&self, variable: &Watched, is_compared: bool) -> Flow<Snapshot> {
        let base = self.variables.base;
        let value = self.value_of(variable, base);
        self.cx.spend(prices::FORMATTED * (2 + value.text.len() as u64 / 2))?;
        let points = matches!(self.cx.types.shape(variable.ty), Shape::Slice(_) | Shape::Func(_));
        let target = points.then(|| self.first_cells(variable, base)[0]);
        let target = target.map(|pointer| (pointer, self.cx.heap.object(pointer).birth));
        if !is_compared || !value.text.contains('…') && self.is_told_in_full(variable.ty) {
            return Ok(Snapshot { value, target, hash: None, cells: None });
        }
        let own = match variable.home {
            Home::Frame(slot) => self.stack[base + slot as usize..][..self.cx.types.cells(variable.ty)].to_vec(),
            Home::Boxed(_) | Home::Static(_) => Vec::from_iter(self.address_of(variable, base)),
        };
        let (hash, looked_at) = self.cx.heap.hash_reachable(&own);
        self.cx.spend(prices::collected(looked_at))?;
        let cells = self.elements_of(variable).and_then(|(element, start, len)| {
            let cells = len * self.cx.types.cells(element) as u64;
            (cells <= MOST_COMPARED_CELLS).then(|| self.cx.heap.read(start, cells as usize).into_vec())
        });
        Ok(Snapshot { value, target, hash: Some(hash), cells })
    }

    /// Whether a value's text and header say all that there is to say. That of a nested slice lacks its capacity.
    fn is_told_in_full(&self, ty: Type) -> bool {
        let types = self.cx.types;
        let is_plain = |ty: Type| !types.layout(ty).pointers || types.shape(ty).is_string();
        match *types.shape(ty) {
            Shape::Slice(element) => is_plain(element),
            Shape::Func(_) => true,
            _ => is_plain(ty),
        }
    }

    /// For a slice or an array in memory: its element type, its first element and its length.
    fn elements_of(&self, variable: &Watched) -> Option<(Type, Pointer, u64)> {
        let base = self.variables.base;
        match *self.cx.types.shape(variable.ty) {
            Shape::Slice(element) => {
                let slice = Slice::of(&self.first_cells(variable, base));
                Some((element, slice.array, slice.len))
            }
            Shape::Array(len, element) => Some((element, self.address_of(variable, base)?, len)),
            _ => None,
        }
    }

    /// The first few elements that have changed in a list of the same length, among those that its text leaves out.
    fn changed_elements(&self, variable: &Watched, old: &Snapshot, new: &Snapshot) -> Vec<(u64, String)> {
        let (Some(old), Some(new), Some((element, start, len))) = (&old.cells, &new.cells, self.elements_of(variable))
        else {
            return Vec::new();
        };
        let stride = self.cx.types.cells(element);
        let left_out = if len > MOST_ITEMS && old.len() == new.len() { MOST_ITEMS - 2..len - 1 } else { 0..0 };
        let cells = |index: u64| index as usize * stride..(index as usize + 1) * stride;
        let changed = left_out.filter(|index| old[cells(*index)] != new[cells(*index)]).take(MOST_NAMED_ELEMENTS);
        changed.map(|index| (index, self.describer().stored(element, start + index * stride as u64, 0))).collect()
    }

    fn describer(&self) -> Describer<'_, 'a> {
        Describer { cx: &self.cx, most_items: MOST_ITEMS, quotes_words: false }
    }

    /// As many of its cells as a slice header has, or all if it has fewer.
    fn first_cells(&self, variable: &Watched, base: usize) -> crate::go::eval::Value {
        let count = self.cx.types.cells(variable.ty).min(3);
        match variable.home {
            Home::Frame(slot) => self.stack[base + slot as usize..][..count].into(),
            Home::Boxed(slot) => self.cx.heap.read(self.stack[base + slot as usize], count),
            Home::Static(id) => self.cx.heap.read(static_pointer(id), count),
        }
    }

    /// The capacity that the slice would have if its function read it, where that is another.
    pub(crate) fn cap_if_read(&self, variable: &Watched, base: usize) -> Option<u64> {
        let kept = self.stack[base + variable.cap_if_read? as usize];
        let real = Slice::of(&self.first_cells(variable, base)).header();
        Some(slices::cap_if_read(real, kept)).filter(|cap| *cap != real.cap)
    }

    pub(crate) fn value_of(&self, variable: &Watched, base: usize) -> Value {
        let (ty, start) = (variable.ty, self.first_cells(variable, base));
        let text = match variable.home {
            Home::Frame(slot) => {
                self.describer().text(ty, &self.stack[base + slot as usize..][..self.cx.types.cells(ty)], 0)
            }
            Home::Boxed(slot) => self.describer().stored(ty, self.stack[base + slot as usize], 0),
            Home::Static(id) => self.describer().stored(ty, static_pointer(id), 0),
        };
        let header = self.cx.header_of(ty, &start);
        Value {
            name: variable.name.to_string(),
            span: variable.span.unwrap_or_default(),
            text,
            header,
            is_nil: header.is_some() && start[0] == 0,
            spelling: self.cx.spelling(ty, &start),
            cap_if_read: self.cap_if_read(variable, base),
            changed_elements: Vec::new(),
        }
    }
}
