//! Makes the slices of `make`, composite literals, and conversions such as `[]byte(s)`.
//!
//! The compiler's passes have given each such expression a [`Backing`], which says where its array goes. The length
//! decides the rest at run time. For example, a `[]byte(s)` that does not escape has a stack buffer and a capacity of
//! 32 if `s` fits in it, and otherwise an array on the heap. Where the model can't tell what an old compiler does, the
//! expression has several backings, and each that gives another capacity is tried in a run of its own.

use smallvec::SmallVec;

use crate::go::choices::Question;
use crate::go::code::{ArraySource, ElementType};
use crate::go::eval::ledger::Request;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{CELL_BYTES, Flow, Machine, prices};
use crate::go::middle_end::Backing;
use crate::go::utf8::runes;
use crate::runtime::Header;
use crate::trace::{Maker, Residence, Why};

/// How many elements fit in the stack buffer of a `[]byte(s)` or `[]rune(s)`. It is `tmpStringBufSize` in Go's
/// `runtime/string.go`.
const BUFFER_ELEMENTS: u64 = 32;
/// A real compiler may inline a function into several callers, and put an array on the stack in only some of those
/// copies. So `pick_backing` chooses separately for each chain of callers, which it tells apart by this many frames.
const CALLERS_TOLD_APART: usize = 8;

impl Machine<'_> {
    /// The built-in `make` for a slice. It panics if `len` or `cap` is out of range.
    pub(crate) fn make(&mut self, source: &ArraySource, len: i64, cap: i64) -> Flow<Slice> {
        let header =
            self.cx.target.make(source.elem.layout, len, cap).map_err(|failure| self.cx.allocation_failure(failure))?;
        self.new_slice(source, if source.is_written { Maker::Make } else { Maker::Library }, header)
    }

    /// Converts a string to `[]byte` or `[]rune`.
    pub(crate) fn convert_to_slice(&mut self, source: &ArraySource, text: [u64; 2]) -> Flow<Slice> {
        let to_bytes = source.elem.layout.size == 1;
        if !to_bytes {
            // Each byte may become a rune's cell, in a vector that may have twice the capacity that it uses.
            self.cx.reserve_scratch(2 * CELL_BYTES * text[1])?;
            self.cx.spend(prices::decoded(text[1]))?;
        }
        let decoded: Vec<u64> =
            if to_bytes { Vec::new() } else { runes(&self.cx.text(&text)?).map(|(rune, _)| rune.into()).collect() };
        let len = if to_bytes { text[1] } else { decoded.len() as u64 };
        let slice = self.new_slice(source, Maker::Conversion, Header { len, cap: len })?;
        // The compiler has found that the bytes need no copying, so the slice points at the string's own bytes.
        if to_bytes && len > 0 && self.cx.heap.object(slice.array).residence == Residence::Borrowed {
            self.cx.heap.mark_borrowed(text[0]);
            return Ok(Slice { array: text[0], ..slice });
        }
        if to_bytes {
            self.cx.heap.copy(slice.array, text[0], len, false)
        } else {
            self.cx.heap.store(slice.array, &decoded)
        }
        self.cx.reserve(0).map(|()| slice)
    }

    /// Allocates and records a zeroed slice with the `wanted` length, and at least the `wanted` capacity.
    pub(crate) fn new_slice(&mut self, source: &ArraySource, maker: Maker, wanted: Header) -> Flow<Slice> {
        let outcomes: SmallVec<[_; 4]> =
            source.backings.iter().map(|backing| self.outcome(*backing, source.elem, wanted.cap)).collect();
        // A program can notice only the capacity, so backings that agree on it need no runs of their own.
        let picked = if outcomes.iter().all(|outcome| outcome.0 == outcomes[0].0) {
            0
        } else {
            self.pick_backing(outcomes.len())
        };
        let (cap, residence) = outcomes[picked];
        self.cx.observe_arguments(&[wanted.cap]);
        let is_sure = outcomes.iter().all(|outcome| outcome.0 != cap || outcome.1 == residence);
        let residence = if is_sure { residence } else { Residence::Unknown };
        let slice = Slice { array: self.cx.allocate_in(residence, source.elem.ty, cap)?, len: wanted.len, cap };
        let site = match (source.site, maker) {
            (Some(site), _) => site,
            (None, Maker::Library) => self.cx.library_site(source.elem),
            // The author did not write this slice, so no view lists it. The compiler makes one for the arguments of a
            // variadic call, for example.
            (None, _) => {
                self.cx.count_in(residence, Request::array(source.elem.layout, cap));
                return Ok(slice);
            }
        };
        self.cx.record_array(site, maker, residence, source.elem, cap);
        // If the array has gone to the heap although it had a stack buffer, this is the reason.
        let miss = match source.backings[picked] {
            Backing::StackIfSmall => Some(Why::TooLargeForBuffer { capacity: source.elem.layout.per_stack_buffer() }),
            Backing::Buffer | Backing::BufferUnlessEmpty => Some(Why::TextTooLong),
            Backing::Heap | Backing::RoundedHeap | Backing::Stack | Backing::Static | Backing::Borrowed => None,
        };
        self.cx.log_placement(source.id, slice.array, residence, miss);
        self.cx.recorder.note_new_slice(site, slice.header());
        Ok(slice)
    }

    /// The capacity of an array for `count` elements with this backing, and where the array is.
    fn outcome(&self, backing: Backing, elem: ElementType, count: u64) -> (u64, Residence) {
        match backing {
            Backing::Stack => (count, Residence::Stack),
            Backing::StackIfSmall if (1..=elem.layout.per_stack_buffer()).contains(&count) => (count, Residence::Stack),
            Backing::Heap | Backing::StackIfSmall => (count, Residence::Heap),
            Backing::BufferUnlessEmpty if count == 0 => (0, Residence::Stack),
            Backing::Buffer | Backing::BufferUnlessEmpty if count <= BUFFER_ELEMENTS => {
                (BUFFER_ELEMENTS, Residence::Stack)
            }
            Backing::RoundedHeap | Backing::Buffer | Backing::BufferUnlessEmpty => {
                (self.cx.target.rounded_capacity(elem.layout, count), Residence::Heap)
            }
            Backing::Static => (count, Residence::Static),
            Backing::Borrowed => (count, Residence::Borrowed),
        }
    }

    /// Chooses one of several possible backings for the running expression, and returns its index. The compiler decides
    /// once for each copy of the code, so the choice is remembered, and holds for every iteration of a loop.
    fn pick_backing(&mut self, backings: usize) -> usize {
        let calls = self
            .frames
            .iter()
            .rev()
            .take(CALLERS_TOLD_APART)
            .map(|frame| (std::ptr::from_ref(frame.code).addr(), frame.pc));
        let span = self.cx.here;
        *self
            .picked_backings
            .entry(calls.collect())
            .or_insert_with(|| self.cx.choices.pick(backings, Question::Backing(self.cx.target), span))
    }
}
