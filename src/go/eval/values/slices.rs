//! Growing, moving and cutting slices. The capacities come from the growth engine.

use crate::diagnostic::{Error, Kind, Span};
use crate::go::code::{self, Appended, ElementType, Reslice};
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Change, Pointer, Role, ZERO_BASE};
use crate::go::eval::{Flow, Stop, prices};
use crate::limits;
use crate::runtime::{Append, Buffer, Failure, Feature, Growth, Header, Rule, Storage};
use crate::trace::{ArrayKind, Circumstances, Event, GoBug, Maker, Move, Residence};

/// The capacity of a slice where Go has whatever lies in memory. Slicing leaves it as large.
pub(crate) const UNKNOWN_CAPACITY: u64 = 0x5A5A << 48;

#[inline(always)]
pub(crate) fn is_known_capacity(cap: u64) -> bool {
    cap.abs_diff(UNKNOWN_CAPACITY) >> 40 > 0
}

fn unknown_capacity(span: Span) -> Error {
    Kind::Undecidable
        .at(span, "the capacity of this slice is left to chance")
        .hint("copy its elements, or make it with unsafe.Slice")
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Slice {
    pub(crate) array: Pointer,
    pub(crate) len: u64,
    pub(crate) cap: u64,
}

impl Slice {
    pub(crate) fn of(cells: &[u64]) -> Self {
        Self { array: cells[0], len: cells[1], cap: cells[2] }
    }

    pub(crate) fn cells(self) -> [u64; 3] {
        [self.array, self.len, self.cap]
    }

    pub(crate) fn at(self, index: u64, elem: ElementType) -> Pointer {
        self.array + index * u64::from(elem.cells)
    }

    /// `array[low:high:max]`, unless that is out of range.
    #[inline(always)]
    pub(crate) fn reslice(array: Pointer, cap: u64, [low, high, max]: [u64; 3], stride: u32) -> Option<Self> {
        // With no capacity left the pointer stays put, so that it can't point past the array.
        let start = || if max == low { array } else { array + low * u64::from(stride) };
        (low <= high && high <= max && max <= cap).then(|| Self { array: start(), len: high - low, cap: max - low })
    }

    pub(crate) fn header(self) -> Header {
        Header { len: self.len, cap: self.cap }
    }
}

impl Appended {
    pub(crate) fn call(self, frame: &[u64]) -> Append {
        match self {
            Self::Listed(_, count) => Append::listed(count.into()),
            Self::Spread(appended) => Append::spread(frame[appended as usize + 1]),
            Self::Zeros(count) => Append::spread(frame[count as usize]),
        }
    }
}

/// The capacity that a slice would have if its function read it. The `kept` one is stale once the slice has been set
/// to nil, and is missing before its first append.
pub(crate) fn cap_if_read(real: Header, kept: u64) -> u64 {
    if real.len == 0 || kept < real.len { real.cap } else { kept }
}

impl Context<'_> {
    /// The capacity after `call`, if the function read the slice's capacity. It would then take its stack buffer one
    /// size class at a time.
    pub(crate) fn grow_as_if_read(&self, elem: ElementType, real: Header, kept: u64, call: Append) -> u64 {
        let old = Header { len: real.len, cap: cap_if_read(real, kept) };
        match self.target.append(elem.layout, old, Append { buffer: Some(Buffer::ByClass), ..call }) {
            Ok(Some(growth)) => growth.new.cap,
            // An append that is too large panics when it is really made, right after this.
            Ok(None) | Err(_) => old.cap,
        }
    }

    pub(crate) fn allocation_failure(&self, failure: Failure) -> Stop {
        match failure {
            Failure::Panic(message) => self.panic_text(message.to_owned()),
            Failure::Corrupt => Stop::Refuse(limits::corrupt_slice(self.here, self.target)),
        }
    }

    pub(crate) fn copy_cells(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) -> Flow {
        self.heap.copy(to, from, cells, moved);
        self.reserve(0)
    }

    pub(crate) fn clear_cells(&mut self, start: Pointer, cells: u64) -> Flow {
        self.heap.clear(start, cells);
        self.spend(0)
    }

    pub(crate) fn append(&mut self, append: &code::Append, frame: &mut [u64]) -> Flow {
        let (old, elem) = (Slice::of(&frame[append.slice as usize..]), append.elem);
        self.check_capacity(old.cap)?;
        let site = append.site.unwrap_or_else(|| self.library_site(elem));
        let call = append.appended.call(frame);
        if matches!(append.appended, Appended::Zeros(_)) && (call.count as i64) < 0 {
            self.target.make(elem.layout, call.count as i64, 0).map_err(|failure| self.allocation_failure(failure))?;
        }
        let shuffled = self.heap.unshuffle(old.array, old.len * u64::from(elem.cells));
        let new = if call.count <= old.cap - old.len {
            Slice { len: old.len + call.count, ..old }
        } else {
            let offered = append.offered.map(|offered| (offered.buffer, &mut frame[offered.slot as usize]));
            let (new, growth) = self.grow(elem, old, call, offered)?;
            self.record_array(site, append.maker, Residence::after(&growth), elem, new.cap, growth.copied);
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
            Appended::Spread(appended) => self.heap.copy(end, frame[appended as usize], cells, false),
            Appended::Zeros(_) => self.heap.clear(end, cells),
        }
        self.keep_shuffled(elem, old, new, shuffled);
        frame[append.to as usize..][..3].copy_from_slice(&new.cells());
        self.reserve(0)
    }

    /// Makes room for `count` more elements as `append(slice, more...)` would, without writing them.
    pub(crate) fn extend(&mut self, elem: ElementType, slice: Slice, count: u64) -> Flow<Slice> {
        self.extend_keeping(elem, slice, count, 0)
    }

    /// The same, where `kept` of those elements are then copied from further back in the slice's old array.
    pub(crate) fn extend_keeping(&mut self, elem: ElementType, slice: Slice, count: u64, kept: u64) -> Flow<Slice> {
        self.check_capacity(slice.cap)?;
        let (site, mut new) = (self.library_site(elem), Slice { len: slice.len.saturating_add(count), ..slice });
        if count > slice.cap - slice.len {
            let growth;
            (new, growth) = self.grow(elem, slice, Append::spread(count), None)?;
            self.record_array(
                site,
                Maker::Library,
                Residence::Heap,
                elem,
                new.cap,
                growth.copied + kept * elem.layout.size,
            );
        }
        self.recorder.note_header(site, new.header());
        Ok(new)
    }

    /// The same, and tables list the growth.
    #[inline]
    pub(crate) fn extend_bytes(&mut self, slice: Slice, count: u64) -> Flow<Slice> {
        let elem = ElementType::BYTE;
        let (site, mut new) = (self.library_site(elem), Slice { len: slice.len + count, ..slice });
        self.check_capacity(slice.cap)?;
        if count > slice.cap - slice.len {
            let growth;
            (new, growth) = self.grow(elem, slice, Append::spread(count), None)?;
            self.record_array(site, Maker::Library, Residence::Heap, elem, new.cap, growth.copied);
            self.record_growth(site, growth, slice, Storage::Heap);
        }
        self.recorder.note_header(site, new.header());
        Ok(new)
    }

    pub(crate) fn append_bytes(&mut self, slice: Slice, bytes: &[u8]) -> Flow<Slice> {
        self.extend_bytes(slice, bytes.len() as u64)
            .inspect(|longer| self.heap.store_bytes(longer.array + slice.len, bytes))
    }

    /// Copies `held`, which ends `old`, into an array whose size the library has chosen. Tables list that with `len`.
    pub(crate) fn regrow(&mut self, old: Header, held: Slice, wanted: u64, rounded: bool, len: u64) -> Flow<Slice> {
        let new = self.regrow_for(old, held.len, wanted, rounded, len)?;
        self.copy_cells(new.array, held.array, held.len, true).map(|()| new)
    }

    fn regrow_for(&mut self, old: Header, copied: u64, wanted: u64, rounded: bool, len: u64) -> Flow<Slice> {
        let elem = ElementType::BYTE;
        self.reserve(wanted.saturating_sub(limits::UNTOUCHED_BYTES)).and_then(|()| self.spend(prices::GROWTH))?;
        let cap = if rounded { self.target.rounded_capacity(elem.layout, wanted) } else { wanted };
        let (array, site) = (self.allocate_in(Residence::Heap, elem.ty, cap)?, self.library_site(elem));
        let (new, allocation) = (Header { len, cap }, self.target.allocate(wanted, false));
        self.record_array(site, Maker::Library, Residence::Heap, elem, cap, copied);
        let growth = Growth { old, new, rule: Rule::Library { rounded }, target: wanted, allocation, copied };
        self.recorder.note_growth(site, growth, Circumstances { storage: Storage::Heap, leaves_buffer: false });
        self.recorder.note_header(site, new);
        Ok(Slice { array, len: copied, cap })
    }

    /// An array for `count` bytes that are about to be copied into it.
    pub(crate) fn gather(&mut self, count: u64) -> Flow<Slice> {
        self.regrow_for(Header::default(), count, count, true, count).map(|slice| Slice { len: 0, ..slice })
    }

    /// The running library function leaves the slice that it has grown like this.
    pub(crate) fn note_reached(&mut self, elem: ElementType, slice: Slice) {
        let site = self.library_site(elem);
        self.recorder.note_header(site, slice.header());
    }

    pub(crate) fn check_capacity(&self, cap: u64) -> Flow {
        if is_known_capacity(cap) || !self.program.uses.unknown_capacities && !self.program.uses.addresses {
            Ok(())
        } else {
            Err(Stop::Refuse(unknown_capacity(self.here)))
        }
    }

    /// What a library function makes with `make`.
    pub(crate) fn library_array(&mut self, elem: ElementType, len: u64) -> Flow<Pointer> {
        let site = self.library_site(elem);
        self.record_array(site, Maker::Library, Residence::Heap, elem, len, 0);
        self.recorder.note_new_slice(site, Header { len, cap: len });
        self.allocate_in(Residence::Heap, elem.ty, len)
    }

    /// Moves a slice that is too small to its new array. A buffer comes with the cell that holds its address.
    fn grow(
        &mut self,
        elem: ElementType,
        old: Slice,
        call: Append,
        offered: Option<(Buffer, &mut Pointer)>,
    ) -> Flow<(Slice, Growth)> {
        self.spend(prices::GROWTH)?;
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
            // A slice can also come into its stack buffer from another array.
            growth.copied = old.len * elem.layout.size;
            self.copy_cells(new.array, old.array, old.len * u64::from(elem.cells), true)?;
        }
        if growth.rule == Rule::Stack(Buffer::ByClass) {
            // The buffer may hold elements from before the slice was cut short.
            self.heap.unobserved(|heap| heap.clear(new.at(new.len, elem), (new.cap - new.len) * u64::from(elem.cells)));
        }
        Ok((new, growth))
    }

    /// It is made on first use.
    fn stack_buffer(&mut self, elem: ElementType, address: &mut Pointer) -> Flow<Pointer> {
        // The language gives every growth a new array. The compiler's faults show only where it does not.
        if *address == 0 || self.avoids_compiler_bugs {
            *address = self.allocate_in(Residence::Stack, elem.ty, elem.layout.per_stack_buffer())?;
            self.heap.set_role(*address, Role::AppendBuffer);
        }
        Ok(*address)
    }

    pub(crate) fn check_off_stack(&self, pointer: Pointer) -> Flow {
        if self.heap.object(pointer).residence != Residence::Stack {
            return Ok(());
        }
        let (release, issue) = (self.target.release(), GoBug::FieldAddress.issue());
        let message = format!(
            "Go {release} lets this pointer into a stack buffer escape, so it may read a dead stack (golang/go issue {issue})"
        );
        Err(self.undecidable(&message, "take the address of the whole element first, or choose Go 1.27"))
    }

    /// Moves a slice whose array is in the running function's own frame, which came after `older_objects`.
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
        self.record_array(site, Maker::Move, Residence::Heap, elem, cap, moved.copied);
        self.recorder.note_move(site, moved);
        self.log_move_to_heap(old.array);
        if self.avoids_compiler_bugs {
            return Ok(Slice { cap, ..old });
        }
        let array = if cap == 0 { ZERO_BASE } else { self.allocate_in(Residence::Heap, elem.ty, cap)? };
        self.heap.note(|| Change::Grew(array, old.array));
        self.heap.note(|| Change::Event(Event::LeftStack, array));
        let shuffled = self.heap.unshuffle(old.array, old.len * u64::from(elem.cells));
        self.copy_cells(array, old.array, moved.copied / elem.layout.size * u64::from(elem.cells), true)?;
        self.keep_shuffled(elem, old, Slice { array, len, cap }, shuffled);
        Ok(Slice { array, len, cap })
    }

    pub(crate) fn reslice_panic(&self, reslice: &Reslice, frame: &[u64]) -> Stop {
        let bounds = [0, 1, 2].map(|at| {
            let cell = frame[if at == 2 && !reslice.has_max { reslice.cap } else { reslice.bounds[at] } as usize];
            if reslice.unsigned[at] { i128::from(cell) } else { i128::from(cell as i64) }
        });
        self.slice_panic(bounds, reslice.has_max, frame[reslice.cap as usize], reslice.of_slice)
    }

    /// `slice[low:high:max]`, in a library function.
    pub(crate) fn reslice(&self, slice: Slice, low: i64, high: i64, max: Option<i64>, stride: u32) -> Flow<Slice> {
        let bounds = [low, high, max.unwrap_or(slice.cap as i64)];
        let cut = Slice::reslice(slice.array, slice.cap, bounds.map(|bound| bound as u64), stride);
        cut.ok_or_else(|| self.slice_panic(bounds.map(i128::from), max.is_some(), slice.cap, true))
    }

    /// The library function that is running makes its arrays at its call.
    pub(crate) fn library_site(&mut self, elem: ElementType) -> usize {
        self.recorder.site(self.here, elem.ty)
    }

    fn record_growth(&mut self, site: usize, growth: Growth, old: Slice, storage: Storage) {
        let leaves_buffer =
            self.heap.object(old.array).role == Role::AppendBuffer && Residence::after(&growth) == Residence::Heap;
        self.recorder.note_growth(site, growth, Circumstances { storage, leaves_buffer });
    }

    /// An array of size zero is none.
    pub(crate) fn record_array(
        &mut self,
        site: usize,
        maker: Maker,
        residence: Residence,
        elem: ElementType,
        cap: u64,
        copied: u64,
    ) {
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

    pub(crate) fn array_of(&mut self, slice: Slice, len: u64) -> Flow<Pointer> {
        if slice.len >= len {
            return Ok(slice.array);
        }
        let kind = if self.target.has(Feature::ConversionPanicNamesArrays) {
            "array or pointer to array"
        } else {
            "pointer to array"
        };
        Err(self.runtime_error(&format!("cannot convert slice with length {} to {kind} with length {len}", slice.len)))
    }
}
