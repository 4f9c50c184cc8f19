//! Finds the variables that a block has set or changed, for the `values` view. It takes a snapshot of each variable at
//! the end of a block, and compares that with the snapshot from the end of the block before.

use indexmap::IndexMap;

use crate::go::code::{Home, Mark, Watched, static_pointer};
use crate::go::eval::heap::Pointer;
use crate::go::eval::recording::describe::Describer;
use crate::go::eval::values::growth;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, Machine, prices};
use crate::go::syntax::ast::Name;
use crate::go::types::{Shape, Type};
use crate::trace::Value;

/// The longest slice, array or map that the `values` view shows in full.
const MOST_ITEMS: u64 = 20;
/// For a slice or array with more cells than this, the view can tell that it has changed, but not which elements.
const MOST_COMPARED_CELLS: u64 = 1 << 16;
/// When the text of a long slice or array leaves out elements that have changed, this many of them are listed beside
/// it.
const MOST_NAMED_ELEMENTS: usize = 3;

/// The variables of the package and of `main`.
#[derive(Default)]
pub(crate) struct Variables<'a> {
    /// Each variable, with its snapshot from the end of the previous block if one was taken.
    by_name: IndexMap<Name, (&'a Watched, Option<Snapshot>)>,
    /// Where the frame of `main` starts on the machine's stack.
    base: usize,
}

/// Enough about a variable's value to tell later whether it has changed.
#[derive(PartialEq)]
struct Snapshot {
    value: Value,
    /// For a slice or a function: the address that it points to, and the `birth` of the object there. After `s =
    /// slices.Clone(s)`, this may be the only thing that differs.
    target: Option<(Pointer, u64)>,
    /// A hash of the variable and all that it leads to. It is taken only if the value's text leaves something out.
    hash: Option<u64>,
    /// The elements of a slice or an array. They are kept only along with a hash, and only up to
    /// [`MOST_COMPARED_CELLS`].
    cells: Option<Vec<u64>>,
}

impl<'a> Machine<'a> {
    /// The address of a variable of the frame at `base`, or `None` if the variable lives in the frame's own slots.
    pub(crate) fn address_of(&self, variable: &Watched, base: usize) -> Option<Pointer> {
        match variable.home {
            Home::Frame(_) => None,
            Home::Boxed(slot) => Some(self.stack[base + slot as usize]),
            Home::Static(id) => Some(static_pointer(id)),
        }
    }

    /// Starts to follow the variables that `block` declares. `mark` is the mark at the block's end, in the frame at
    /// `base`.
    pub(crate) fn add_variables(&mut self, block: usize, mark: &'a Mark, base: usize) {
        let own = |global: &&Watched| global.span.is_some_and(|span| self.spans[block].range().contains(&span.start));
        for variable in self.cx.executable.globals.iter().filter(own).chain(&mark.variables) {
            self.variables.by_name.insert(variable.name.clone(), (variable, None));
        }
        self.variables.base = base;
    }

    /// Records the variables that `block` has set or changed, if it shows them. Snapshots are kept if the next block
    /// needs them to compare with.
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

    /// Takes a variable's snapshot. The costly parts are left out unless the snapshot `is_compared` with another.
    fn snapshot(&self, variable: &Watched, is_compared: bool) -> Flow<Snapshot> {
        let base = self.variables.base;
        let value = self.value_of(variable, base);
        // Formatting is paid for afterwards, by guessing that each item of the text takes two characters.
        self.cx.spend(prices::FORMATTED * (2 + value.text.len() as u64 / 2))?;
        let points = matches!(self.cx.types.shape(variable.ty), Shape::Slice(_) | Shape::Func(_));
        let target = points.then(|| self.first_cells(variable, base)[0]);
        let target = target.map(|pointer| (pointer, self.cx.heap.object(pointer).birth));
        if !is_compared || !value.text.contains('…') && self.is_shown_in_full(variable.ty) {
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

    /// Whether the text and header of a value of this type show every change to it. They don't for a `[][]int`, for
    /// example, because the text lacks the capacities of the inner slices.
    fn is_shown_in_full(&self, ty: Type) -> bool {
        let types = self.cx.types;
        let is_plain = |ty: Type| !types.layout(ty).pointers || types.shape(ty).is_string();
        match *types.shape(ty) {
            Shape::Slice(element) => is_plain(element),
            Shape::Func(_) => true,
            _ => is_plain(ty),
        }
    }

    /// The element type, first address and length of a slice, or of an array that has an address.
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

    /// The index and new text of the first few elements that have changed and that the shortened text of the list
    /// leaves out. There are none if the length has changed.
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
        Describer { cx: &self.cx, most_items: MOST_ITEMS, is_for_picture: false }
    }

    /// The variable's first three cells, which are enough for a slice header, or all its cells if it has fewer.
    fn first_cells(&self, variable: &Watched, base: usize) -> crate::go::eval::Value {
        let count = self.cx.types.cells(variable.ty).min(3);
        match variable.home {
            Home::Frame(slot) => self.stack[base + slot as usize..][..count].into(),
            Home::Boxed(slot) => self.cx.heap.read(self.stack[base + slot as usize], count),
            Home::Static(id) => self.cx.heap.read(static_pointer(id), count),
        }
    }

    /// The capacity that a slice variable would have if its function called `cap` on it, if that differs from the real
    /// one.
    pub(crate) fn cap_if_read(&self, variable: &Watched, base: usize) -> Option<u64> {
        let kept = self.stack[base + variable.cap_if_read? as usize];
        let real = Slice::of(&self.first_cells(variable, base)).header();
        Some(growth::cap_if_read(real, kept)).filter(|cap| *cap != real.cap)
    }

    /// Describes a variable of the frame at `base` for the views.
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
