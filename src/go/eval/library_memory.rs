//! Counts the memory that a real library function allocates, where the model's version of it needs other memory or none.
//!
//! The model builds the result of `strconv.Quote` in a Rust string, for example. The real function makes a slice,
//! appends to it, and converts it to a string, which is up to three allocations. So the model's version goes through
//! the same steps with a [`Scratch`], which is a slice that has a length and a capacity but no elements.
//!
//! The recorded probes in `tests/recorded/src/library_allocations.md` compare all of this with real toolchains.

use super::context::Context;
use super::ledger::Request;
use crate::runtime::{Append, BackingFeature, Element, Header, LibraryFeature, STACK_BUFFER_BYTES, Target};
use crate::trace::{Residence, Uncounted};

pub(super) const BYTE: Element = Element { size: 1, pointers: false };

/// A slice that the real function uses while it works.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scratch {
    element: Element,
    pub(super) header: Header,
}

impl Scratch {
    /// An empty slice whose array, if it has one, is already there.
    pub(super) fn with_capacity(element: Element, cap: u64) -> Self {
        Self { element, header: Header { len: 0, cap } }
    }

    /// Appends `count` elements at once. Returns the request for a new array if they don't fit.
    pub(super) fn append(&mut self, target: Target, count: u64) -> Option<Request> {
        let growth = target.append(self.element, self.header, Append::spread(count));
        let growth = growth.expect("the evaluator's memory limit is far below Go's");
        self.header = growth.map_or(Header { len: self.header.len + count, ..self.header }, |growth| growth.new);
        growth.map(|growth| Request { is_growth: true, ..Request::array(self.element, growth.new.cap) })
    }
}

/// The request of `string(bytes)` for `len` bytes, whose result has this `residence`. A string of one byte comes from a
/// table, and a short one that stays on the stack is put in a buffer there (`slicebytetostring` in `runtime/string.go`).
pub(super) fn conversion_to_string(len: u64, residence: Residence) -> Request {
    let is_free = len == 1 || residence == Residence::Stack && len <= STACK_BUFFER_BYTES;
    Request::array(BYTE, if is_free { 0 } else { len })
}

/// The request of `utf8.RuneCount(text)`, which may convert everything from the first byte outside ASCII to a string.
pub(super) fn counting_of_runes(target: Target, text: &[u8]) -> Request {
    let converted = match target.has(LibraryFeature::RuneCountConverts) {
        true => text.iter().skip_while(|byte| byte.is_ascii()).count(),
        false => 0,
    };
    conversion_to_string(converted as u64, Residence::Stack)
}

impl Context<'_> {
    /// Runs `work`, and keeps the arrays that it makes out of the ledger, because the real function asks for others.
    pub(super) fn without_counting<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_on = std::mem::take(&mut self.ledger.is_on);
        let result = work(self);
        self.ledger.is_on = was_on;
        result
    }

    /// Where the result of the running library function is, which has `allocations=by-escape`. The function must ask
    /// exactly once, before it calls anything else.
    pub(super) fn take_result_residence(&mut self) -> Residence {
        self.ledger.result_residence.take().unwrap_or(Residence::Heap)
    }

    /// Notes that the new string `text`, whose memory has this `residence`, is on the stack if it fits in a buffer there. A
    /// concatenation has to know that. Returns `text`.
    pub(super) fn placed_text(&mut self, text: [u64; 2], residence: Residence) -> [u64; 2] {
        if residence == Residence::Stack && (2..=STACK_BUFFER_BYTES).contains(&text[1]) {
            self.heap.mark_buffered_text(text[0]);
        }
        text
    }

    /// Counts `string(bytes)` for `len` bytes, whose result has this `residence`.
    pub(super) fn count_conversion_to_string(&mut self, len: u64, residence: Residence) {
        match residence {
            Residence::Unknown => self.leave_uncounted(Uncounted::UnknownPlace),
            _ => self.count_value(conversion_to_string(len, residence)),
        }
    }

    /// Counts `make([]byte, 0, cap)` with a capacity that is not constant, for an array with this `residence`.
    pub(super) fn count_make(&mut self, cap: u64, residence: Residence) -> Scratch {
        let may_fit_buffer = cap <= STACK_BUFFER_BYTES && self.target.has(BackingFeature::LocalBuffers);
        self.count_in(if may_fit_buffer { residence } else { Residence::Heap }, Request::array(BYTE, cap));
        Scratch::with_capacity(BYTE, cap)
    }

    /// Counts an array of `len` bytes that is not zeroed, which is what `Grow` gives an empty `strings.Builder`
    /// (`bytealg_MakeNoZero` in `runtime/slice.go`).
    pub(super) fn count_unzeroed(&mut self, len: u64) -> Scratch {
        let is_rounded = self.ledger.is_on && self.target.has(LibraryFeature::RoundedBuilders);
        let cap = if is_rounded { self.target.rounded_capacity(BYTE, len) } else { len };
        self.count_allocation(Request::array(BYTE, cap));
        Scratch::with_capacity(BYTE, cap)
    }

    /// Counts the arrays of one append to `scratch` for each of `counts`.
    pub(super) fn count_appends(&mut self, scratch: &mut Scratch, counts: impl IntoIterator<Item = usize>) {
        if self.ledger.is_on {
            for count in counts {
                if let Some(request) = scratch.append(self.target, count as u64) {
                    self.count_value(request);
                }
            }
        }
    }
}
