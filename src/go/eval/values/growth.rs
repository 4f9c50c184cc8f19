//! Grows slices, for `append` and for library functions, and moves them from the stack to the heap.
//!
//! This module computes no capacity itself. It asks the growth rules in [`crate::runtime`], which settings blocks use
//! too. It then allocates the array, copies the elements, and records all that for the views.

use crate::go::code::{self, Appended, DecisionKind, ElementType};
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Change, Pointer, Role, ZERO_BASE};
use crate::go::eval::ledger::Request;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, Stop, prices};
use crate::limits;
use crate::message::message;
use crate::runtime::{Append, Buffer, Failure, Growth, Header, Rule, Storage};
use crate::trace::{ArrayKind, Circumstances, Event, GoBug, Maker, Move, Residence};

impl Appended {
    /// Describes the append to the growth rules in `runtime`: how many elements it adds, and whether they are listed or
    /// spread with `...`.
    pub(crate) fn call(self, frame: &[u64]) -> Append {
        match self {
            Self::Listed(_, count) => Append::listed(count.into()),
            Self::Spread(appended) => Append::spread(frame[appended as usize + 1]),
            Self::Zeros(count) => Append::spread(frame[count as usize]),
        }
    }
}

/// The capacity that a slice would have if its function called `cap` on it, which from Go 1.26 can change how it grows.
/// `real` is the slice's actual header, and `kept` is the latest result of [`Context::grow_as_if_read`]. That result is
/// stale once the slice has been set to nil, and missing before the first append, so the real capacity is used then.
pub(crate) fn cap_if_read(real: Header, kept: u64) -> u64 {
    if real.len == 0 || kept < real.len { real.cap } else { kept }
}

impl Context<'_> {
    /// The capacity that a slice would have after the append `call` if its function called `cap` on it. From Go 1.26
    /// such a slice takes its stack buffer one size class at a time. See [`cap_if_read`] for `real` and `kept`.
    pub(crate) fn grow_as_if_read(&self, elem: ElementType, real: Header, kept: u64, call: Append) -> u64 {
        let old = Header { len: real.len, cap: cap_if_read(real, kept) };
        match self.target.append(elem.layout, old, Append { buffer: Some(Buffer::ByClass), ..call }) {
            Ok(Some(growth)) => growth.new.cap,
            // Either the elements fit, or the append is too large and the real one panics right after this.
            Ok(None) | Err(_) => old.cap,
        }
    }

    /// The panic or refusal for a `make` or `append` that the growth rules have rejected.
    pub(crate) fn allocation_failure(&self, failure: Failure) -> Stop {
        match failure {
            Failure::Panic(message) => self.panic_text(message.to_owned()),
            Failure::Corrupt => Stop::Refuse(limits::corrupt_slice(self.here, self.target)),
        }
    }

    /// Tells a running benchmark how close `slice` is to growing when it gets `count` more elements.
    pub(crate) fn observe_room(&mut self, slice: Slice, count: u64) {
        self.observe_decision(DecisionKind::Room, slice.len.wrapping_add(count), slice.cap);
    }

    /// The built-in `append`, with its operands and its result in slots of `frame`.
    pub(crate) fn append(&mut self, append: &code::Append, frame: &mut [u64]) -> Flow {
        let (old, elem) = (Slice::of(&frame[append.slice as usize..]), append.elem);
        self.check_capacity(old.cap)?;
        let site = append.site.unwrap_or_else(|| self.library_site(elem));
        let call = append.appended.call(frame);
        // The compiler turns `append(s, make([]T, n)...)` into one step, which must still panic like `make` if n is
        // negative.
        if matches!(append.appended, Appended::Zeros(_)) && (call.count as i64) < 0 {
            self.target.make(elem.layout, call.count as i64, 0).map_err(|failure| self.allocation_failure(failure))?;
        }
        self.observe_room(old, call.count);
        // Appending does not reveal the order of the old elements, so a shuffled array is made accessible until the
        // end.
        let shuffled = self.heap.unshuffle(old.array, old.len * u64::from(elem.cells));
        let new = if call.count <= old.cap - old.len {
            Slice { len: old.len + call.count, ..old }
        } else {
            let offered = append.offered.map(|offered| (offered.buffer, &mut frame[offered.slot as usize]));
            let (new, growth) = self.grow(elem, old, call, offered)?;
            self.record_grown_array(site, append.maker, elem, &growth, 0);
            if append.maker == Maker::Append && new.array != old.array {
                self.heap.note(|| Change::Grew(new.array, old.array));
            }
            if append.maker == Maker::Append && old.cap > 0 {
                let event =
                    if new.array == old.array { Event::GrownInBuffer } else { Event::Outgrown(new.len, old.cap) };
                self.heap.note(|| Change::Event(event, new.array));
            }
            self.log_growth_placement(append, &growth, new.array);
            let storage = match append.offered {
                Some(offered) if offered.leaves => Storage::Returned,
                _ if append.escapes => Storage::Heap,
                _ => Storage::Local,
            };
            self.record_growth(site, growth, old, storage);
            new
        };
        self.recorder.note_header(site, new.header());
        let (end, cells) = (new.at(old.len, elem), call.count * u64::from(elem.cells));
        match append.appended {
            Appended::Listed(appended, _) => self.heap.store(end, &frame[appended as usize..][..cells as usize]),
            Appended::Spread(appended) => {
                self.count_copy(call.count * elem.layout.size);
                self.heap.copy(end, frame[appended as usize], cells, false)
            }
            Appended::Zeros(_) => self.heap.clear(end, cells),
        }
        self.mark_shuffled(elem, old, new, shuffled);
        frame[append.to as usize..][..3].copy_from_slice(&new.cells());
        self.reserve(0)
    }

    /// For a library function: lengthens `slice` by `count` elements, and grows it as `append(slice, more...)` would.
    /// The caller writes the new elements.
    pub(crate) fn extend(&mut self, elem: ElementType, slice: Slice, count: u64) -> Flow<Slice> {
        self.extend_keeping(elem, slice, count, 0)
    }

    /// Like [`Self::extend`], for a caller that will fill `kept` of the new elements from the slice's old array, as
    /// `slices.Insert` does with the tail. If the slice grows, those elements are recorded as copied too.
    pub(crate) fn extend_keeping(&mut self, elem: ElementType, slice: Slice, count: u64, kept: u64) -> Flow<Slice> {
        self.check_capacity(slice.cap)?;
        let (site, mut new) = (self.library_site(elem), Slice { len: slice.len.saturating_add(count), ..slice });
        self.observe_room(slice, count);
        if count > slice.cap - slice.len {
            let growth;
            (new, growth) = self.grow(elem, slice, Append::spread(count), None)?;
            self.record_grown_array(site, Maker::Library, elem, &growth, kept);
        }
        self.recorder.note_header(site, new.header());
        Ok(new)
    }

    /// Like [`Self::extend`] for a slice of bytes, but a growth also becomes a row in the tables of growths.
    #[inline]
    pub(crate) fn extend_bytes(&mut self, slice: Slice, count: u64) -> Flow<Slice> {
        let elem = ElementType::BYTE;
        let (site, mut new) = (self.library_site(elem), Slice { len: slice.len + count, ..slice });
        self.check_capacity(slice.cap)?;
        self.observe_room(slice, count);
        if count > slice.cap - slice.len {
            let growth;
            (new, growth) = self.grow(elem, slice, Append::spread(count), None)?;
            self.record_grown_array(site, Maker::Library, elem, &growth, 0);
            self.record_growth(site, growth, slice, Storage::Heap);
        }
        self.recorder.note_header(site, new.header());
        Ok(new)
    }

    /// For a library function: `append(slice, bytes...)`.
    pub(crate) fn append_bytes(&mut self, slice: Slice, bytes: &[u8]) -> Flow<Slice> {
        self.extend_bytes(slice, bytes.len() as u64)
            .inspect(|longer| self.heap.store_bytes(longer.array + slice.len, bytes))
    }

    /// For a library function with a growth rule of its own, such as that of `bytes.Buffer`: copies the bytes `held` to
    /// a new array with a capacity of `wanted`, rounded up to a size class if `rounded` is set. The views list this as
    /// a growth from the header `old` to the length `len`, which may count bytes that are yet to be written.
    pub(crate) fn regrow(&mut self, old: Header, held: Slice, wanted: u64, rounded: bool, len: u64) -> Flow<Slice> {
        let new = self.regrow_for(old, held.len, wanted, rounded, len)?;
        self.copy_cells(new.array, held.array, held.len, true).map(|()| new)
    }

    /// Allocates and records the array for [`Self::regrow`]. The caller copies `copied` bytes into it.
    fn regrow_for(&mut self, old: Header, copied: u64, wanted: u64, rounded: bool, len: u64) -> Flow<Slice> {
        let elem = ElementType::BYTE;
        self.reserve(wanted.saturating_sub(limits::SPARSE_BYTES)).and_then(|()| self.spend(prices::GROWTH))?;
        self.observe_decision(DecisionKind::Room, len, 0);
        let cap = if rounded { self.target.rounded_capacity(elem.layout, wanted) } else { wanted };
        let (array, site) = (self.allocate_in(Residence::Heap, elem.ty, cap)?, self.library_site(elem));
        let (new, allocation) = (Header { len, cap }, self.target.allocate(wanted, false));

        let growth = Growth { old, new, rule: Rule::Library { rounded }, target: wanted, allocation, copied };
        self.record_grown_array(site, Maker::Library, elem, &growth, 0);
        self.recorder.note_growth(site, growth, Circumstances { storage: Storage::Heap, leaves_buffer: false });
        self.recorder.note_header(site, new);
        Ok(Slice { array, len: copied, cap })
    }

    /// Returns an empty slice with a new array for at least `count` bytes. The views are told that `count` bytes are
    /// copied into it, which the caller then does.
    pub(crate) fn gather(&mut self, count: u64) -> Flow<Slice> {
        self.regrow_for(Header::default(), count, count, true, count).map(|slice| Slice { len: 0, ..slice })
    }

    /// Tells the views the length and capacity with which the running library function leaves the slice that it has
    /// grown.
    pub(crate) fn note_reached(&mut self, elem: ElementType, slice: Slice) {
        let site = self.library_site(elem);
        self.recorder.note_header(site, slice.header());
    }

    /// Allocates and records the array of a `make([]T, len)` in a library function.
    pub(crate) fn library_array(&mut self, elem: ElementType, len: u64) -> Flow<Pointer> {
        let site = self.library_site(elem);
        self.record_array(site, Maker::Library, Residence::Heap, elem, len);
        self.recorder.note_new_slice(site, Header { len, cap: len });
        self.allocate_in(Residence::Heap, elem.ty, len)
    }

    /// Gives a slice whose capacity is too small for `call` a larger one, and copies its elements if that takes a new
    /// array. `offered` is the append's stack buffer if it has one, with the frame's cell for the buffer's address,
    /// which is 0 until the buffer is first used.
    fn grow(
        &mut self,
        elem: ElementType,
        old: Slice,
        call: Append,
        offered: Option<(Buffer, &mut Pointer)>,
    ) -> Flow<(Slice, Growth)> {
        self.spend(prices::GROWTH)?;
        // A buffer that is taken whole can be used only once. One that is taken by size classes can be grown into
        // again.
        let offered = offered.filter(|(buffer, address)| *buffer == Buffer::ByClass || **address == 0);
        let buffer = offered.as_ref().map(|offered| offered.0);
        let grown = self.target.append(elem.layout, old.header(), Append { buffer, ..call });
        let mut growth = grown
            .and_then(|growth| growth.ok_or(Failure::Corrupt))
            .map_err(|failure| self.allocation_failure(failure))?;
        let array = match offered.filter(|_| matches!(growth.rule, Rule::Stack(_))) {
            Some((_, address)) => self.stack_buffer(elem, address)?,
            None => self.allocate_in(Residence::Heap, elem.ty, growth.new.cap)?,
        };
        let new = Slice { array, len: growth.new.len, cap: growth.new.cap };
        if new.array != old.array {
            // The growth rules count no copying for a stack buffer, but a slice can come into its buffer from another
            // array.
            growth.copied = old.len * elem.layout.size;
            self.copy_cells(new.array, old.array, old.len * u64::from(elem.cells), true)?;
        }
        if growth.rule == Rule::Stack(Buffer::ByClass) {
            // The new spare capacity must be zero, but the buffer may still hold elements from when the slice was
            // longer.
            self.heap.unobserved(|heap| heap.clear(new.at(new.len, elem), (new.cap - new.len) * u64::from(elem.cells)));
        }
        Ok((new, growth))
    }

    /// The address of an append's stack buffer, which is allocated on first use and then remembered in `address`.
    fn stack_buffer(&mut self, elem: ElementType, address: &mut Pointer) -> Flow<Pointer> {
        // By the language's rules, every growth gives a new array. The compiler's bugs come from reusing the buffer
        // where a program can notice, so a run that avoids those bugs takes a new buffer each time.
        if *address == 0 || self.avoids_compiler_bugs {
            *address = self.allocate_in(Residence::Stack, elem.ty, elem.layout.per_stack_buffer())?;
            self.heap.set_role(*address, Role::AppendBuffer);
            self.benchmarks.note_stack_buffer();
        }
        Ok(*address)
    }

    /// Refuses the program if `pointer` is into a stack buffer. This check is emitted where a bug in Go's compiler lets
    /// the address of an element's field outlive the buffer.
    pub(crate) fn check_off_stack(&self, pointer: Pointer) -> Flow {
        if self.heap.object(pointer).residence != Residence::Stack {
            return Ok(());
        }
        let (release, issue) = (self.target.release(), GoBug::FieldAddress.issue());
        let message = message!(error.dead_stack, release, issue);
        Err(self.undecidable(message, message!(hint.whole_element)))
    }

    /// Copies a slice to the heap if its array is in the running function's own stack frame, as `moveSlice` in Go's
    /// `runtime/slice.go` does when a slice leaves its function. An array whose `birth` is below `older_objects`
    /// belongs to a caller's frame, and stays where it is.
    pub(crate) fn move_to_heap(
        &mut self,
        elem: ElementType,
        old: Slice,
        keeps_capacity: bool,
        site: usize,
        older_objects: u64,
    ) -> Flow<Slice> {
        let object = self.heap.object(old.array);
        if object.residence != Residence::Stack || object.birth < older_objects {
            return Ok(old);
        }
        let moved = Move::new(self.target, elem.layout, old.header(), keeps_capacity);
        let Header { len, cap } = moved.new;
        // Unless it keeps the capacity, the runtime asks for a whole size class. That matters to the tiny allocator.
        let size = if keeps_capacity {
            cap * elem.layout.size
        } else {
            self.target.allocate(moved.copied, elem.layout.pointers).usable()
        };
        self.count_allocation(Request::object(size, elem.layout.pointers));
        self.note_array(site, Maker::Move, Residence::Heap, elem, cap, moved.copied);
        self.recorder.note_move(site, moved);
        self.log_move_to_heap(old.array);
        // By the language's rules, the slice keeps its array. A run that avoids the compiler's bugs changes only the
        // capacity.
        if self.avoids_compiler_bugs {
            return Ok(Slice { cap, ..old });
        }
        let array = if cap == 0 { ZERO_BASE } else { self.allocate_in(Residence::Heap, elem.ty, cap)? };
        self.heap.note(|| Change::Grew(array, old.array));
        self.heap.note(|| Change::Event(Event::LeftStack, array));
        let shuffled = self.heap.unshuffle(old.array, old.len * u64::from(elem.cells));
        self.copy_cells(array, old.array, moved.copied / elem.layout.size * u64::from(elem.cells), true)?;
        self.mark_shuffled(elem, old, Slice { array, len, cap }, shuffled);
        Ok(Slice { array, len, cap })
    }

    /// The site under which the running library function's arrays are recorded, which is the author's call of it.
    pub(crate) fn library_site(&mut self, elem: ElementType) -> usize {
        self.recorder.site(self.here, elem.ty)
    }

    fn record_growth(&mut self, site: usize, growth: Growth, old: Slice, storage: Storage) {
        let leaves_buffer =
            self.heap.object(old.array).role == Role::AppendBuffer && Residence::after(&growth) == Residence::Heap;
        self.recorder.note_growth(site, growth, Circumstances { storage, leaves_buffer });
    }

    /// Records a new, empty array for the views and in the ledger.
    pub(crate) fn record_array(
        &mut self,
        site: usize,
        maker: Maker,
        residence: Residence,
        elem: ElementType,
        cap: u64,
    ) {
        self.count_in(residence, Request::array(elem.layout, cap));
        self.note_array(site, maker, residence, elem, cap, 0);
    }

    /// Like [`Self::record_array`], for the array of a `growth`. The caller copies `kept` more elements into it than the
    /// growth itself does.
    fn record_grown_array(&mut self, site: usize, maker: Maker, elem: ElementType, growth: &Growth, kept: u64) {
        let (residence, cap) = (Residence::after(growth), growth.new.cap);
        self.count_in(residence, Request { is_growth: growth.old.cap > 0, ..Request::array(elem.layout, cap) });
        self.note_array(site, maker, residence, elem, cap, growth.copied + kept * elem.layout.size);
    }

    /// Tells the views of a new array, and of the bytes that were `copied` into it. They leave out an array of size zero.
    fn note_array(
        &mut self,
        site: usize,
        maker: Maker,
        residence: Residence,
        elem: ElementType,
        cap: u64,
        copied: u64,
    ) {
        self.count_copy(copied);
        if cap * elem.layout.size > 0 {
            self.meter.charge(prices::RECORD);
            self.recorder.note_array(
                site,
                ArrayKind::new(maker, residence, self.target, elem.layout, cap),
                cap,
                copied,
            );
        }
    }
}
