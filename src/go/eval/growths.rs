//! Records every growth under the name of its slice.

use std::rc::Rc;

use crate::go::code::Executable;
use crate::go::element;
use crate::go::types::Types;
use crate::limits;
use crate::runtime::{Buffer, Growth, Header, Rule, Storage};
use crate::trace::{Coverage, SliceHistory};

pub(super) struct Growths {
    /// Each with the index of its slice. One more than the limit shows that there were too many.
    all: Vec<(usize, Growth)>,
    ends: Vec<Header>,
}

impl Growths {
    pub(super) fn new(slices: usize) -> Self {
        Self { all: Vec::new(), ends: vec![Header::default(); slices] }
    }

    pub(super) fn record(&mut self, slice: usize, growth: Growth) {
        if self.all.len() <= limits::ROWS_PER_RUN {
            self.all.push((slice, growth));
        }
    }

    pub(super) fn reached(&mut self, slice: usize, header: Header) {
        self.ends[slice] = header;
    }

    /// The slices in the order in which they first grew.
    pub(super) fn histories(&self, executable: &Executable, types: &Types) -> (Vec<SliceHistory>, Coverage) {
        if self.all.len() > limits::ROWS_PER_RUN {
            return (Vec::new(), Coverage::TooMany);
        }
        let mut histories = indexmap::IndexMap::new();
        for (place, (slice, growth)) in self.all.iter().enumerate() {
            let (name, ty) = &executable.slices[*slice];
            let history = histories.entry(slice).or_insert_with(|| SliceHistory {
                name: Some(name.clone()),
                element: Rc::new(element::describe(types, *ty)),
                storage: Storage::Heap,
                made: None,
                if_local: Vec::new(),
                growths: Vec::new(),
                sequence: Vec::new(),
                end: self.ends[*slice],
            });
            if let Rule::Stack(buffer) = growth.rule {
                history.storage = if buffer == Buffer::Whole { Storage::Local } else { Storage::Returned };
            }
            history.growths.push(*growth);
            history.sequence.push(place);
        }
        (histories.into_values().collect(), Coverage::Complete)
    }
}
