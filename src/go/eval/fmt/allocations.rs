//! What the real `fmt` allocates while it formats.
//!
//! Each call takes a printer from a `sync.Pool`, builds the text in the printer's buffer, and puts the printer back
//! (`newPrinter` and `free` in `fmt/print.go`). So the printer and its buffer are allocated once, and not for each call.
//! What that first time costs depends on the machine and on what ran before, so it is [`Uncounted::ColdPool`].
//!
//! A buffer of more than 64 KiB is not put back. The next call then starts with none, and its growth is counted:
//!
//! ```go
//! s = fmt.Sprint(large) // two allocations in each call, if large has 100 KB: the buffer and the string
//! ```
//!
//! The rest comes from package `reflect`, which copies the parts of slices and maps, and from text that is too long for
//! the printer's array for numbers.

use super::Printer;
use crate::go::code::MapType;
use crate::go::eval::ledger::Request;
use crate::go::eval::library_memory::{BYTE, Scratch, counting_of_runes};
use crate::go::types::Type;
use crate::runtime::{Arch, Header, LibraryFeature};
use crate::trace::Uncounted;

/// A printer keeps its buffer only if the capacity is at most this.
const LARGEST_KEPT_BUFFER: u64 = 64 << 10;
/// A printer keeps its list of the operands of `%w` only if the capacity is at most this.
const MOST_KEPT_WRAPPED: usize = 8;
/// The size of the array in which a printer formats a number or a quoted string (`intbuf` in `fmt/format.go`).
pub(super) const NUMBER_BYTES: u64 = 68;
/// The size of a `reflect.Value`, in words.
const VALUE_WORDS: u64 = 3;
/// `reflect` has a table for the `Index` of this many fields of a struct.
const STATIC_FIELD_INDEXES: usize = 256;

/// What is known about one of the real printers.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Pooled {
    /// The length and capacity of its buffer.
    buffer: Header,
    /// Whether it has dropped a buffer. From then on the capacity does not depend on what ran before.
    has_dropped_buffer: bool,
    /// The capacity of its list of the operands of `%w`.
    wrapped: usize,
    /// The highest precision that it has been given, in a release whose printers remember one.
    highest_precision: usize,
}

/// The printers that the program has made.
#[derive(Debug, Clone, Default)]
pub(crate) struct Printers {
    /// The printer in the pool's private slot, which is filled first and emptied first.
    private: Option<Pooled>,
    /// The other printers in the pool, with the next to be taken last.
    shared: Vec<Pooled>,
    /// The printers whose buffers a `Write` method is reading, with the newest last.
    lent: Vec<Pooled>,
}

impl Printers {
    /// Forgets the printers in the pool, after something that may keep the program from getting them again.
    pub(crate) fn forget(&mut self) {
        self.private = None;
        self.shared.clear();
    }

    pub(super) fn put(&mut self, printer: Pooled) {
        match self.private {
            None => self.private = Some(printer),
            Some(_) => self.shared.push(printer),
        }
    }

    pub(super) fn lend(&mut self, printer: Pooled) {
        self.lent.push(printer);
    }

    /// Puts back the printer that was lent last.
    pub(crate) fn take_back(&mut self) {
        if let Some(printer) = self.lent.pop() {
            self.put(printer);
        }
    }
}

/// How the real printer adds some text to its buffer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    /// With one append.
    AtOnce,
    /// With `writePadding`, which has its own rule for growing.
    AsPadding,
    /// In pieces that the model does not follow.
    InPieces,
}

impl Printer<'_, '_> {
    /// Takes a printer from the pool, unless the job has one or nothing is counted.
    pub(super) fn take_printer(&mut self) {
        if !self.cx.ledger.is_on || self.job.printer.is_some() {
            return;
        }
        self.cx.note_use_of_pool();
        let taken = self.cx.printers.private.take().or_else(|| self.cx.printers.shared.pop());
        self.job.printer = Some(taken.unwrap_or_default());
        if !self.cx.target.has(LibraryFeature::ProbedAllocations) {
            self.leave_uncounted(Uncounted::OldRelease);
        } else if taken.is_none() {
            self.leave_uncounted(Uncounted::ColdPool);
        }
    }

    /// Ends the job's use of its printer, and returns the printer as the next call will find it.
    pub(super) fn release_printer(&mut self) -> Option<Pooled> {
        let (mut printer, wrapped) = (self.job.printer?, self.job.wrapped.len());
        if wrapped > MOST_KEPT_WRAPPED {
            self.leave_call_uncounted();
        } else if wrapped > printer.wrapped {
            printer.wrapped = wrapped.next_power_of_two();
            self.leave_uncounted(Uncounted::ColdPool);
        }
        if printer.buffer.cap > LARGEST_KEPT_BUFFER {
            // With another capacity to start from, the real buffer may have stayed small enough to be kept.
            let is_certain = printer.has_dropped_buffer || printer.buffer.len > LARGEST_KEPT_BUFFER;
            if !is_certain {
                self.leave_call_uncounted();
            }
            (printer.buffer.cap, printer.has_dropped_buffer) = (0, is_certain);
        }
        printer.buffer.len = 0;
        Some(printer)
    }

    /// Follows the real buffer while `count` bytes are added to it.
    #[inline]
    pub(super) fn count_write(&mut self, count: usize, how: Written) {
        let Some(printer) = &mut self.job.printer else { return };
        let (Header { len, cap }, count) = (printer.buffer, count as u64);
        let mut buffer = Scratch::with_capacity(BYTE, cap);
        buffer.header.len = len;
        let request = if how == Written::AsPadding && len + count > cap {
            buffer.header = Header { len: len + count, cap: 2 * cap + count };
            Some(Request { is_growth: true, ..Request::array(BYTE, buffer.header.cap) })
        } else {
            buffer.append(self.cx.target, count)
        };
        printer.buffer = buffer.header;
        match request {
            None => {}
            Some(_) if !printer.has_dropped_buffer => self.leave_uncounted(Uncounted::ColdPool),
            Some(_) if how == Written::InPieces && count > 1 => {
                printer.has_dropped_buffer = false;
                self.leave_call_uncounted();
            }
            Some(request) => self.count(request),
        }
    }

    /// Counts the copy that `Value.Interface` makes of a variable of type `ty`, and that a map's iterator makes of a key
    /// or a value (`packEface` and `copyVal` in `reflect/value.go`). A value that is one pointer needs no copy.
    pub(super) fn count_copy_of(&mut self, ty: Type) {
        if self.job.printer.is_some() && !self.cx.types.is_pointer_shaped(ty) {
            self.count(Request::array(self.cx.types.as_element(ty), 1));
        }
    }

    /// Counts the slice `Index` that `reflect` makes when it is asked for the name of the field at `at`.
    pub(super) fn count_field_name(&mut self, at: usize) {
        let target = self.cx.target;
        let has_table = target.has(LibraryFeature::StaticFieldIndexes) && target.arch() != Arch::Wasm;
        if !has_table || at >= STATIC_FIELD_INDEXES {
            self.count(Request::object(target.arch().word(), false));
        }
    }

    /// Counts the sorted copy of a map with `len` entries (`Sort` in `internal/fmtsort/sort.go`).
    pub(super) fn count_sorted_map(&mut self, ty: &MapType, len: usize) {
        if self.job.printer.is_none() {
            return;
        }
        let word = self.cx.target.arch().word();
        let values = |count: usize| Request::object(count as u64 * VALUE_WORDS * word, true);
        if self.cx.target.has(LibraryFeature::SortsMapEntriesInPairs) {
            self.count(values(2 * len));
        } else {
            // The keys and the values have a slice each, and a struct holds the two slices.
            for request in [values(len), values(len), Request::object(6 * word, true)] {
                self.count(request);
            }
        }
        for _ in 0..len {
            self.count_copy_of(ty.key);
            self.count_copy_of(self.cx.types.element(ty.ty));
        }
    }

    /// Counts the array for an integer whose width and precision are too large for the printer's own (`fmtInteger`).
    pub(super) fn count_wide_integer(&mut self) {
        let Some(printer) = self.job.printer else { return };
        // Three more bytes are for a sign and a prefix.
        let needed = |precision: usize| (3 + self.job.spec.width.unwrap_or(0) + precision) as u64;
        match (self.job.spec.width, self.job.spec.precision) {
            (None, None) => {}
            // Go may add the precision of an earlier directive if this one has none.
            (_, None) if printer.highest_precision > 0 && needed(printer.highest_precision) > NUMBER_BYTES => {
                self.leave_call_uncounted();
            }
            (_, precision) => {
                let needed = needed(precision.unwrap_or(0));
                self.count(Request::array(BYTE, if needed > NUMBER_BYTES { needed } else { 0 }));
            }
        }
    }

    /// Notes the precision of the directive that is about to be printed.
    pub(super) fn note_precision(&mut self) {
        if let Some(printer) = &mut self.job.printer
            && !self.cx.target.has(LibraryFeature::ClearsPrecision)
        {
            printer.highest_precision = printer.highest_precision.max(self.job.spec.precision.unwrap_or(0));
        }
    }

    /// Counts the arrays for a text that is appended to `scratch` in these `pieces`.
    pub(super) fn count_pieces<'t>(&mut self, mut scratch: Scratch, pieces: impl Iterator<Item = &'t str>) {
        for piece in pieces {
            if let Some(request) = scratch.append(self.cx.target, piece.len() as u64) {
                self.count(request);
            }
        }
    }

    /// Counts what it takes to measure a slice of bytes that is to be padded (`pad` in `fmt/format.go`).
    pub(super) fn count_measuring(&mut self, text: &[u8]) {
        if self.job.printer.is_some() && self.job.spec.width.is_some_and(|width| width > 0) {
            self.count(counting_of_runes(self.cx.target, text));
        }
    }

    /// Enters an allocation in the ledger, as one for printing if the job's text goes to the program's output.
    pub(super) fn count(&mut self, request: Request) {
        match self.job.printer {
            None => {}
            Some(_) if !self.cx.target.has(LibraryFeature::ProbedAllocations) => {}
            Some(_) if self.job.destination.is_output() => self.cx.count_allocation_for_printing(request),
            Some(_) => self.cx.count_allocation(request),
        }
    }

    /// Notes that the model does not know what this call allocates.
    pub(super) fn leave_call_uncounted(&mut self) {
        self.leave_uncounted(Uncounted::Library(self.job.path));
    }

    fn leave_uncounted(&mut self, why: Uncounted) {
        match self.job.printer {
            None => {}
            Some(_) if self.job.destination.is_output() => self.cx.leave_uncounted_for_printing(why),
            Some(_) => self.cx.leave_uncounted(why),
        }
    }
}
