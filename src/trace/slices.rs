//! The history of one slice in a run: how it started, each time that it grew, and how it ended.

use std::rc::Rc;

use super::{Arrays, ElementType};
use crate::runtime::{Allocation, Element, Growth, Header, Storage, Target};

/// All that happened to one slice. In a Go block a slice is known by the name of its variable, so one history covers
/// every call of the function that declares the variable.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SliceHistory {
    /// The name of the slice's variable. The one slice of a settings block has no name.
    pub(crate) name: Option<Rc<str>>,
    pub(crate) element: Rc<ElementType>,
    /// Whether the slice is always on the heap, stays local to its function, or starts on the stack and may move.
    pub(crate) storage: Storage,
    /// The header that the slice of a settings block starts with. This is `None` if its `make` panics, and in a Go block.
    pub(crate) made: Option<Header>,
    pub(crate) growths: Vec<Growth>,
    /// More facts about each growth. This list has one entry for each entry of `growths`.
    pub(crate) circumstances: Vec<Circumstances>,
    /// For a settings block whose slice is on the heap, the first few capacities that the slice would get if it did not
    /// escape. The list is empty if they are the same as on the heap.
    pub(crate) if_local: Vec<u64>,
    /// In a Go block, the position of each growth among the growths of all slices, in the order that they happened.
    pub(crate) sequence: Vec<usize>,
    /// The times that the slice was copied from the stack to the heap without growing.
    pub(crate) moves: Vec<Move>,
    /// All the arrays that the slice has had, including those that its growths and moves made.
    pub(crate) arrays: Vec<Arrays>,
    /// The slice's header after the last operation that gave it an array or appended to it.
    pub(crate) end: Header,
    /// Whether `end` is the result of an append. If it is the result of a `make`, other code may have resliced the slice
    /// since, so its final length is not known.
    pub(crate) ends_with_append: bool,
    /// The greatest length that the slice had just after it was made or appended to.
    pub(crate) greatest_len: u64,
    /// Whether the slice was appended to after it had given up some of its array's capacity, as it does in `s = s[1:]`.
    pub(crate) was_cut: bool,
}

impl SliceHistory {
    /// Whether views such as `table` show this slice. They show a Go block's slice only if it has grown, but always show
    /// the unnamed slice of a settings block.
    pub(crate) fn grew(&self) -> bool {
        self.name.is_none() || !self.growths.is_empty()
    }
}

/// The facts about one growth that its lengths and capacities don't show. They are kept for each growth because one
/// name can stand for several slices, such as those of two calls of a function.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Circumstances {
    /// Where the compiler lets the slice live at the append that grew it.
    pub(crate) storage: Storage,
    /// Whether this growth takes the slice out of an append's stack buffer and onto the heap.
    pub(crate) leaves_buffer: bool,
}

/// The copying of a slice from the stack to the heap, which Go 1.26 and later do at the point where the slice is
/// returned or assigned:
///
/// ```go
/// var s []int
/// for i := range 3 { s = append(s, i) } // grows in a stack buffer
/// return s                              // moves to the heap
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    /// How many growths of the slice came before this move.
    pub(crate) after: usize,
    pub(crate) old: Header,
    pub(crate) new: Header,
    pub(crate) allocation: Allocation,
    /// The number of bytes copied.
    pub(crate) copied: u64,
}

impl Move {
    /// Works out the move of the slice `old`. The caller sets `after`.
    ///
    /// `keeps_capacity` is true if the function could notice a change of capacity, as by calling `cap`. The whole array is
    /// then copied. Otherwise only the length is copied, and the new capacity is whatever fills its size class.
    pub(crate) fn new(target: Target, element: Element, old: Header, keeps_capacity: bool) -> Self {
        let copied = element.size * if keeps_capacity { old.cap } else { old.len };
        let cap = if keeps_capacity { old.cap } else { target.rounded_capacity(element, old.len) };
        Self {
            after: 0,
            old,
            new: Header { cap, ..old },
            allocation: target.allocate(copied, element.pointers),
            copied,
        }
    }
}
