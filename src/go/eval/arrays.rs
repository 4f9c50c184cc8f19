//! Makes the arrays of `make`, literals and conversions, where the compiler's plan puts them.

use smallvec::SmallVec;

use super::slices::Slice;
use super::{Flow, Machine};
use crate::go::choices::Question;
use crate::go::code::{ArraySource, Item};
use crate::go::stack::Backing;
use crate::go::utf8::runes;
use crate::runtime::Header;
use crate::trace::{Maker, Making, Residence};

/// The elements in the stack buffer of a conversion.
const BUFFER_ELEMENTS: u64 = 32;
/// How many of the calls under way tell one inlined copy of a conversion from another.
const CALLERS_TOLD_APART: usize = 8;

impl Machine<'_> {
    pub(super) fn make(&mut self, source: &ArraySource, len: i64, cap: i64) -> Flow<Slice> {
        let header = self.target.make(source.item.growth, len, cap).map_err(|failure| self.failure(failure))?;
        self.new_slice(source, if source.site.is_some() { Maker::Make } else { Maker::Library }, header)
    }

    pub(super) fn convert_to_slice(&mut self, source: &ArraySource, text: [u64; 2]) -> Flow<Slice> {
        let to_bytes = source.item.growth.size == 1;
        self.reserve(text[1] * if to_bytes { 1 } else { 16 })?;
        let decoded: Vec<u64> =
            if to_bytes { Vec::new() } else { runes(&self.text(&text)).map(|(rune, _)| rune.into()).collect() };
        let len = if to_bytes { text[1] } else { decoded.len() as u64 };
        let slice = self.new_slice(source, Maker::Conversion, Header { len, cap: len })?;
        if to_bytes && len > 0 && self.heap.object(slice.array).residence == Residence::Borrowed {
            self.heap.lend(text[0]);
            return Ok(Slice { array: text[0], ..slice });
        }
        if to_bytes {
            self.heap.copy(slice.array, text[0], len, false)
        } else {
            self.heap.store(slice.array, &decoded)
        }
        Ok(slice)
    }

    pub(super) fn new_slice(&mut self, source: &ArraySource, maker: Maker, wanted: Header) -> Flow<Slice> {
        let outcomes: SmallVec<[_; 4]> =
            source.backings.iter().map(|backing| self.outcome(*backing, source.item, wanted.cap)).collect();
        let picked = if outcomes.iter().all(|outcome| outcome.0 == outcomes[0].0) {
            0
        } else {
            self.pick_backing(outcomes.len())
        };
        let (cap, residence) = outcomes[picked];
        let is_sure = outcomes.iter().all(|outcome| outcome.0 != cap || outcome.1 == residence);
        let residence = if is_sure { residence } else { Residence::Unknown };
        let slice = Slice { array: self.allocate_in(residence, source.item.ty, cap)?, len: wanted.len, cap };
        let site = match (source.site, maker) {
            (Some(site), _) => site,
            (None, Maker::Library) => self.library_site(source.item),
            // The slice behind a variadic parameter is the compiler's own.
            (None, _) => return Ok(slice),
        };
        self.record(site, maker, residence, source.item, cap, 0);
        self.recorder.reached(site, slice.header());
        Ok(slice)
    }

    /// The capacity and the place of an array for `count` elements.
    fn outcome(&self, backing: Backing, item: Item, count: u64) -> (u64, Residence) {
        match backing {
            Backing::Stack => (count, Residence::Stack),
            Backing::StackIfSmall if (1..=item.growth.per_stack_buffer()).contains(&count) => (count, Residence::Stack),
            Backing::Heap | Backing::StackIfSmall => (count, Residence::Heap),
            Backing::BufferUnlessEmpty if count == 0 => (0, Residence::Stack),
            Backing::Buffer | Backing::BufferUnlessEmpty if count <= BUFFER_ELEMENTS => {
                (BUFFER_ELEMENTS, Residence::Stack)
            }
            Backing::RoundedHeap | Backing::Buffer | Backing::BufferUnlessEmpty => {
                (self.target.rounded_capacity(item.growth, count), Residence::Heap)
            }
            Backing::Static => (count, Residence::Static),
            Backing::Borrowed => (count, Residence::Borrowed),
        }
    }

    /// The compiler decides once for each copy of the code, so a loop gets the same answer in every turn.
    fn pick_backing(&mut self, backings: usize) -> usize {
        let calls = self
            .frames
            .iter()
            .rev()
            .take(CALLERS_TOLD_APART)
            .map(|frame| (std::ptr::from_ref(frame.code).addr(), frame.pc));
        let span = self.span();
        *self.picked.entry(calls.collect()).or_insert_with(|| self.choices.pick(backings, Question::Buffer, span))
    }

    /// The library function that is running makes its arrays at its call.
    pub(super) fn library_site(&mut self, item: Item) -> usize {
        self.recorder.site(self.span(), item.ty)
    }

    /// An array of size zero is none.
    pub(super) fn record(
        &mut self,
        site: usize,
        maker: Maker,
        residence: Residence,
        item: Item,
        cap: u64,
        copied: u64,
    ) {
        if cap * item.growth.size > 0 {
            self.recorder.made(site, Making::new(maker, residence, self.target, item.growth, cap), copied);
        }
    }
}
