//! Keeps apart what each block of a chain does, and finds the variables that it set or changed.

use indexmap::IndexMap;

use super::describe::Describer;
use super::heap::Pointer;
use super::{Flow, Machine, prices};
use crate::go::code::{Home, Mark, Watched, static_pointer};
use crate::go::syntax::ast::Name;
use crate::go::tree::Moment;
use crate::trace::{Frame, Value};

/// The elements of a list that the `values` view shows.
const MOST_ITEMS: u64 = 20;

#[derive(Default)]
pub(super) struct Block {
    /// For the memory view, and for the stepper.
    pub(super) frames: [Vec<Frame>; 2],
    pub(super) values: Option<Vec<Value>>,
}

/// Those of the package and of `main`, each as it was last seen.
pub(super) type Variables<'a> = IndexMap<Name, (&'a Watched, Option<Value>)>;

impl<'a> Machine<'a> {
    pub(super) fn pass(&mut self, mark: &'a Mark, base: usize) -> Flow {
        match mark.moment {
            Moment::Prepares(block) => self.cx.recorder.switch(block),
            Moment::Opens(number) => self.open_inquiry(number),
            Moment::Ends(block) => return self.end_block(block, mark, base),
            Moment::Begins(block) => {
                self.cx.recorder.switch(block);
                return self.observe(mark, base);
            }
            Moment::Before | Moment::After | Moment::Looped | Moment::Entered | Moment::Snapshot(_) => {
                return self.observe(mark, base);
            }
            Moment::Answers(..) => unreachable!("it has an instruction of its own"),
        }
        Ok(())
    }

    pub(super) fn address_of(&self, variable: &Watched, base: usize) -> Option<Pointer> {
        match variable.home {
            Home::Frame(_) => None,
            Home::Boxed(slot) => Some(self.stack[base + slot as usize]),
            Home::Static(id) => Some(static_pointer(id)),
        }
    }

    fn end_block(&mut self, block: usize, mark: &'a Mark, base: usize) -> Flow {
        // The frames of the last block go on through what `main` has deferred.
        if let Some(observer) = self.observer.as_mut().filter(|_| block + 1 < self.shown.len()) {
            self.blocks[block].frames = observer.take_frames();
        }
        let own = |global: &&Watched| self.spans[block].range().contains(&global.span.start);
        for variable in self.cx.executable.globals.iter().filter(own).chain(&mark.variables) {
            self.variables.insert(variable.name.clone(), (variable, None));
        }
        let is_shown =
            self.shown[block].values || self.shown[block].values_if_silent && self.cx.outputs[block].is_empty();
        if !is_shown && !self.shown.get(block + 1).is_some_and(|next| next.values || next.values_if_silent) {
            return Ok(());
        }
        let mut changed = Vec::new();
        for at in 0..self.variables.len() {
            let value = self.value_of(self.variables[at].0, base);
            self.cx.spend(prices::FORMATTED * (2 + value.text.len() as u64 / 2))?;
            if self.variables[at].1.as_ref() != Some(&value) {
                changed.push(self.variables[at].1.insert(value).clone());
            }
        }
        self.blocks[block].values = is_shown.then_some(changed);
        Ok(())
    }

    pub(super) fn value_of(&self, variable: &Watched, base: usize) -> Value {
        let (describer, ty) = (Describer { cx: &self.cx, most_items: MOST_ITEMS, quotes_words: false }, variable.ty);
        let (text, start) = match (self.address_of(variable, base), variable.home) {
            (None, Home::Frame(slot)) => {
                let cells = &self.stack[base + slot as usize..][..self.cx.types.cells(ty)];
                (describer.text(ty, cells, 0), cells[..cells.len().min(3)].into())
            }
            (address, _) => {
                let address = address.expect("it is not in the frame");
                (describer.stored(ty, address, 0), self.cx.heap.read(address, self.cx.types.cells(ty).min(3)))
            }
        };
        let header = self.cx.header_of(ty, &start);
        let (is_nil, spelling) = (header.is_some() && start[0] == 0, self.cx.spelling(ty, &start));
        Value { name: variable.name.to_string(), span: variable.span, text, header, is_nil, spelling }
    }
}
