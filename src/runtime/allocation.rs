//! How the allocator rounds a request up.

use super::{Feature, SizeClass, Target};

/// The allocator's page.
pub const PAGE_BYTES: u64 = 8192;
const LARGEST_CLASS: u64 = 32768;
const HEADER_BYTES: u64 = 8;

/// What a request was rounded up to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// Nothing was taken from the heap.
    Nothing,
    /// The smallest size class that holds it.
    Class(SizeClass),
    /// This many whole pages.
    Pages(u64),
}

/// One request to the heap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Allocation {
    /// The bytes asked for.
    pub requested: u64,
    /// The bytes that the allocator keeps for itself, in front of the elements.
    pub header: u64,
    /// The bytes taken from the heap, header included.
    pub bytes: u64,
    /// How `bytes` came about.
    pub rounding: Rounding,
}

impl Allocation {
    /// No request at all.
    pub const NONE: Self = Self { requested: 0, header: 0, bytes: 0, rounding: Rounding::Nothing };

    /// The bytes that elements may fill.
    pub fn usable(self) -> u64 {
        self.bytes - self.header
    }
}

impl Target {
    /// Rounds a request for `requested` bytes, which may or may not hold `pointers`.
    ///
    /// ```
    /// use mdbook_slicegrow::runtime::{Arch, Target};
    ///
    /// let allocation = Target::new("1.22".parse()?, Arch::Amd64)?.allocate(1024, true);
    /// assert_eq!((allocation.header, allocation.bytes, allocation.usable()), (8, 1152, 1144));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn allocate(self, requested: u64, pointers: bool) -> Allocation {
        if requested == 0 {
            return Allocation::NONE;
        }
        let headers = self.has(Feature::MallocHeaders);
        if requested <= self.largest_small_request() {
            let header = if headers && pointers && requested > self.largest_headerless() { HEADER_BYTES } else { 0 };
            if let Some(class) = self.release().size_classes().find(|class| class.bytes >= requested + header) {
                return Allocation { requested, header, bytes: class.bytes, rounding: Rounding::Class(class) };
            }
        }
        // Go leaves a request as it is when rounding it would overflow.
        let rounded = requested.checked_next_multiple_of(PAGE_BYTES);
        let bytes = rounded.filter(|bytes| *bytes <= self.arch().max_uintptr()).unwrap_or(requested);
        Allocation { requested, header: 0, bytes, rounding: Rounding::Pages(bytes.div_ceil(PAGE_BYTES)) }
    }

    /// The largest request that gets a size class and not whole pages.
    pub fn largest_small_request(self) -> u64 {
        LARGEST_CLASS - if self.has(Feature::MallocHeaders) { HEADER_BYTES } else { 0 }
    }

    /// The largest array with pointers that needs no header: one word of pointer bits describes it.
    pub fn largest_headerless(self) -> u64 {
        let word = self.arch().word();
        word * word * 8
    }
}
