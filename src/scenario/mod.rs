//! Computes the run of a settings block, which describes one slice and a loop of appends to it.
//!
//! For example, the settings `append = [1, 2]` and `until = 100` stand for this loop:
//!
//! ```go
//! for len(s) < 100 {
//!     s = append(s, v)
//!     s = append(s, v, v)
//! }
//! ```
//!
//! No Go code is run. Appends that fit change nothing but the length, so the computation jumps straight from one growth to the
//! next, and a loop of a billion appends costs only as much as its growths.
//!
//! [`program`] writes the Go program that the block stands for. The results here must be exactly what that program gives.

mod program;

use std::rc::Rc;

use crate::diagnostic::{Result, Span, invalid};
use crate::go::element::Resolved;
use crate::limits::{self, Limit};
use crate::message::message;
use crate::runtime::{
    Append, Buffer, Element, Failure, Growth, Header, OldBacking, Rule, STACK_BUFFER_BYTES, Storage, Target,
};
use crate::settings::{Need, Settings};
use crate::trace::{ArrayKind, Arrays, Circumstances, Maker, Move, Residence, Run, SliceHistory};

/// The length at which the loop stops, if the block sets neither `append` nor `until`.
pub(crate) const DEFAULT_UNTIL: u64 = 2048;
/// The size in bytes of the largest element that the program passes to `append` one by one. It appends larger elements with
/// `append(s, make([]T, n)...)`, so that it needs no variable of their size.
const LARGEST_LISTED: u64 = 1024;
/// How many capacities are listed in the note that tells how the slice would grow if it did not escape.
const CAPACITIES_IF_LOCAL: usize = 4;

/// The calls of `append` that one iteration of the loop makes, and when the loop stops.
pub(crate) struct Calls {
    /// The running total of appended elements after each call. For `append = [1, 2, 4]` this is `[1, 3, 7]`.
    totals: Vec<u64>,
    /// The loop goes on while the slice is shorter than this. With `None`, the calls are made just once.
    until: Option<u64>,
}

impl Calls {
    pub(crate) fn of(settings: &Settings) -> Self {
        let counts = settings.append.as_ref().map_or(&[1][..], |append| &append.value);
        let mut totals = Vec::new();
        let mut total: u64 = 0;
        for count in counts {
            total = total.saturating_add(*count);
            totals.push(total);
        }
        let until = match settings.until {
            Some(until) => Some(until.value),
            None if settings.append.is_none() => Some(DEFAULT_UNTIL),
            None => None,
        };
        Self { totals, until }
    }

    /// How many elements an iteration has appended before it makes the call with this index.
    fn appended_before(&self, call: usize) -> u64 {
        if call == 0 { 0 } else { self.totals[call - 1] }
    }

    /// How many elements the call with this index appends.
    fn appended_by(&self, call: usize) -> u64 {
        self.totals[call] - self.appended_before(call)
    }

    /// How many elements one whole iteration appends.
    fn per_iteration(&self) -> u64 {
        self.appended_before(self.totals.len())
    }
}

/// A settings block with one of the element types, targets and storages that it compares.
pub(crate) struct Scenario<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) calls: &'a Calls,
    pub(crate) element: &'a Resolved,
    pub(crate) target: Target,
    pub(crate) storage: Storage,
    /// The span for errors that are about the whole block, and not about one of its settings.
    pub(crate) span: Span,
}

/// The growths that have been computed so far, and the slice's header after them.
#[derive(Default)]
struct Progress {
    slice: Header,
    growths: Vec<Growth>,
}

impl Scenario<'_> {
    /// The element's size, and whether it holds pointers.
    fn item(&self) -> Element {
        self.element.element.growth
    }

    /// The length and capacity that the slice is made with.
    fn start(&self) -> Header {
        let len = self.settings.len.map_or(0, |len| len.value);
        Header { len, cap: self.settings.cap.map_or(len, |cap| cap.value) }
    }

    /// Whether the program appends `count` elements by listing them, as in `append(s, v, v)`, and not by spreading a slice.
    /// Only a listed append can use a stack buffer, so every count that could fit in such a buffer is listed.
    fn is_listed(&self, count: u64) -> bool {
        count <= STACK_BUFFER_BYTES && self.item().size <= LARGEST_LISTED
    }

    pub(crate) fn run(&self) -> Result<Run> {
        self.check_constants()?;
        let mut progress = Progress::default();
        let made = self.target.make(self.item(), self.start().len as i64, self.start().cap as i64);
        let ended = made.and_then(|slice| {
            progress.slice = slice;
            self.append_all(&mut progress, self.storage.buffer(self.target.release()), limits::ROWS_PER_RUN + 1)
        });
        if progress.growths.len() > limits::ROWS_PER_RUN {
            return Err(Limit::RowsPerRun.at(self.settings.until.map_or(self.span, |until| until.span)));
        }
        let panic = match ended {
            Ok(()) => None,
            Err(Failure::Panic(message)) => Some(message.to_owned()),
            Err(Failure::Corrupt) => return Err(limits::corrupt_slice(self.span, self.target)),
        };
        // A slice that ends in this kind of stack buffer is one that the program returns, so it is then moved to the heap.
        // The move keeps the capacity, because the program calls `cap` on the slice.
        let in_buffer = progress.growths.last().is_some_and(|last| last.rule == Rule::Stack(Buffer::ByClass));
        let moved = in_buffer.then(|| Move {
            after: progress.growths.len(),
            ..Move::new(self.target, self.item(), progress.slice, true)
        });
        let slice = SliceHistory {
            arrays: self.arrays(made.ok(), &progress.growths, moved),
            moves: moved.into_iter().collect(),
            name: None,
            element: Rc::clone(&self.element.element),
            storage: self.storage,
            made: made.ok(),
            if_local: self.first_capacities_if_local(&progress.growths),
            circumstances: self.circumstances(&progress.growths),
            growths: progress.growths,
            sequence: Vec::new(),
            end: progress.slice,
            ends_with_append: true,
            greatest_len: progress.slice.len,
            was_cut: false,
        };
        let output = program::output(&slice, self.settings.needs(Need::PrintedLayout));
        Ok(Run { slices: vec![slice], output, panic, ..Run::empty(self.target) })
    }

    fn circumstances(&self, growths: &[Growth]) -> Vec<Circumstances> {
        let is_in_buffer = |at: usize| Residence::after(&growths[at]) == Residence::Stack;
        let of_growth = |at: usize| Circumstances {
            storage: self.storage,
            leaves_buffer: at > 0 && is_in_buffer(at - 1) && !is_in_buffer(at),
        };
        (0..growths.len()).map(of_growth).collect()
    }

    /// Every array that the slice has had: the one from its `make`, one for each growth, and the one that it was moved to.
    fn arrays(&self, made: Option<Header>, growths: &[Growth], moved: Option<Move>) -> Vec<Arrays> {
        let mut arrays = Vec::new();
        let mut add = |maker, residence, cap: u64, copied| {
            // Go allocates nothing for an array of size zero.
            if cap * self.item().size > 0 {
                let kind = ArrayKind::new(maker, residence, self.target, self.item(), cap);
                arrays.push(Arrays { span: self.span, kind, count: 1, copied });
            }
        };
        if let Some(made) = made {
            add(Maker::Make, Residence::Heap, made.cap, 0);
        }
        for growth in growths {
            add(Maker::Append, Residence::after(growth), growth.new.cap, growth.copied);
        }
        if let Some(moved) = moved {
            add(Maker::Move, Residence::Heap, moved.new.cap, moved.copied);
        }
        arrays
    }

    /// Rejects a `len`, `cap` or `append` that does not fit in the target's `int`, as Go's compiler would.
    fn check_constants(&self) -> Result<()> {
        let Settings { len, cap, append, .. } = self.settings;
        let sizes = len.iter().chain(cap).map(|given| (given.value, given.span));
        let largest_count = append.iter().filter_map(|append| Some((*append.value.iter().max()?, append.span)));
        for (value, span) in sizes.chain(largest_count) {
            if value > self.target.arch().max_int() {
                return Err(invalid(span, message!(error.overflows_int, value, arch = self.target.arch())));
            }
        }
        Ok(())
    }

    /// Computes the loop's growths into `progress`, skipping all the appends that fit. It stops early after `max_growths`,
    /// and fails where the program would panic.
    fn append_all(
        &self,
        progress: &mut Progress,
        buffer: Option<Buffer>,
        max_growths: usize,
    ) -> std::result::Result<(), Failure> {
        let calls = self.calls;
        let first_len = progress.slice.len;
        let iterations = calls.until.map_or(1, |until| until.saturating_sub(first_len).div_ceil(calls.per_iteration()));
        let final_len = first_len.saturating_add(iterations.saturating_mul(calls.per_iteration()));
        while progress.slice.cap < final_len && progress.growths.len() < max_growths {
            // Skip the whole iterations that fit in the capacity. In the space that they leave, find the first call of the
            // next iteration that does not fit.
            let space_left = (progress.slice.cap - first_len) % calls.per_iteration();
            let call = calls.totals.partition_point(|total| *total <= space_left);
            progress.slice.len = progress.slice.cap - space_left + calls.appended_before(call);

            let count = calls.appended_by(call);
            let spread = !self.is_listed(count);
            // Older compilers really call the `make` in `append(s, make([]T, n)...)`, so that call is the first to panic.
            if spread && self.target.has(OldBacking::MakesAppendedZeros) {
                self.target.make(self.item(), count as i64, count as i64)?;
            }
            if let Some(growth) = self.target.append(self.item(), progress.slice, Append { count, spread, buffer })? {
                progress.slice = growth.new;
                progress.growths.push(growth);
            }
        }
        progress.slice.len = final_len;
        Ok(())
    }

    /// The first capacities that a slice on the heap would get if it did not escape, which is what a reader who tries the
    /// appends may see. The list is empty if they are the same as `on_heap`, or if the block shows the local case anyway.
    fn first_capacities_if_local(&self, on_heap: &[Growth]) -> Vec<u64> {
        let buffer = Storage::Local.buffer(self.target.release());
        if buffer.is_none() || self.storage != Storage::Heap || self.settings.storage.contains(&Storage::Local) {
            return Vec::new();
        }
        let mut local = Progress { slice: self.start(), growths: Vec::new() };
        // If an append panics, the growths before it are still worth listing.
        let _ = self.append_all(&mut local, buffer, CAPACITIES_IF_LOCAL);
        let first_capacities = |growths: &[Growth]| -> Vec<u64> {
            growths.iter().take(CAPACITIES_IF_LOCAL).map(|growth| growth.new.cap).collect()
        };
        let if_local = first_capacities(&local.growths);
        if on_heap.is_empty() || if_local == first_capacities(on_heap) { Vec::new() } else { if_local }
    }
}
