//! Enters in the ledger what Go's runtime allocates for interface values and channels, and runs the instructions that only
//! count. Maps are in [`map_memory`](super::map_memory).

use crate::go::code::Counted;
use crate::go::code::DecisionKind;
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::eval::ledger::Request;
use crate::go::eval::values::reinterpretation::CellKind;
use crate::go::types::{Shape, Type};
use crate::runtime::{BackingFeature, CHANNEL_WORDS, Element};
use crate::trace::Uncounted;

/// The runtime has a table of the numbers below this, which interfaces can point into (`staticuint64s` in
/// `runtime/iface.go`).
const SHARED_NUMBERS: u64 = 256;

/// A channel's buffer starts at a multiple of this many bytes after the start of its header.
const CHANNEL_ALIGNMENT: u64 = 8;

impl Context<'_> {
    /// Runs an instruction that only counts, with its operands in `frame`.
    pub(crate) fn count(&mut self, counted: &Counted, frame: &[u64]) -> Flow {
        match *counted {
            Counted::Object(object) => self.count_value(Request::array(object, 1)),
            Counted::Box { ty, value, is_printed } => self.count_box(ty, &frame[value as usize..], is_printed),
            Counted::Map { ref ty, map, hint, escapes } => {
                return self.count_new_map(ty, frame[map as usize], frame[hint as usize] as i64, escapes);
            }
            Counted::Assertion(interface) => self.count_assertion(frame[interface as usize]),
            Counted::MapRange(ref ty, map) => return self.count_map_range(ty, frame[map as usize]),
        }

        Ok(())
    }

    /// Like [`Self::count_allocation`], for anything but an array. The model does not follow such values in old releases.
    pub(crate) fn count_value(&mut self, request: Request) {
        if self.target.has(BackingFeature::CountableValues) {
            self.count_allocation(request);
        } else {
            self.leave_uncounted(Uncounted::OldRelease);
        }
    }

    /// Counts the copy on the heap that the runtime makes to put `value` into an interface (`convT` and its kin in
    /// `runtime/iface.go`). It needs none for a small number, an empty string or a nil slice.
    pub(crate) fn count_box(&mut self, ty: Type, value: &[u64], is_printed: bool) {
        if !self.target.has(BackingFeature::CountableValues) {
            return if is_printed {
                self.leave_uncounted_for_printing(Uncounted::OldRelease)
            } else {
                self.leave_uncounted(Uncounted::OldRelease)
            };
        }
        let is_shared = match self.types.sole_component(ty) {
            _ if self.types.is_boxed_as_number(ty) => self.is_shared_number(ty, value),
            Some(Shape::String) => value[1] == 0,
            Some(Shape::Slice(_)) => value[0] == 0,
            _ => false,
        };

        let request = Request::array(self.types.as_element(ty), 1);
        match (is_shared, is_printed) {
            (true, _) => {}
            (false, true) => self.count_allocation_for_printing(request),
            (false, false) => self.count_allocation(request),
        }
    }

    /// Whether the bytes of `value`, read as one unsigned number, are in the runtime's table of small numbers. This is the
    /// one place where what is allocated depends on the value of a number that goes into an interface.
    fn is_shared_number(&mut self, ty: Type, value: &[u64]) -> bool {
        let bits_of = |cell: usize| {
            let (offset, kind) = self.cell_at(ty, cell as u64);
            let part = if let CellKind::Other(part, _) = kind { part } else { Type::UINTPTR };
            let bits = match self.types.shape(part) {
                Shape::Float(32) => (f64::from_bits(value[cell]) as f32).to_bits().into(),
                _ => value[cell] & u64::MAX >> (64 - 8 * self.types.layout(part).size),
            };
            bits << (8 * offset)
        };

        let number = (0..self.types.cells(ty)).map(bits_of).sum();
        self.observe_decision(DecisionKind::Comparison, number, SHARED_NUMBERS);
        number < SHARED_NUMBERS
    }

    /// Notes that the runtime may, at some time, allocate a cache for the running assertion of the type in `type_cell`.
    fn count_assertion(&mut self, type_cell: u64) {
        if type_cell != 0 && !self.ledger.is_in_stand_in {
            self.mem_stats.note_method_lookup(self.here);
            self.mention_in_cost(Uncounted::ColdPool);
        }
    }

    /// Counts a new channel. Its buffer is a part of the same allocation, unless the elements have pointers (`makechan` in
    /// `runtime/chan.go`).
    pub(crate) fn count_channel(&mut self, element: Element, capacity: u64) {
        let header = self.target.release().figure(CHANNEL_WORDS) * self.target.arch().word() + 8;
        let buffer = Request::array(element, capacity);

        if buffer.pointers && buffer.size > 0 {
            self.count_value(Request::object(header, true));
            self.count_value(buffer);
        } else {
            self.count_value(Request::object(
                header.next_multiple_of(CHANNEL_ALIGNMENT).saturating_add(buffer.size),
                false,
            ));
        }
    }
}
