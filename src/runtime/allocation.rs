//! How Go's allocator rounds a request up: to a size class if it is small, and otherwise to whole pages.
//!
//! This follows `roundupsize` in `runtime/msize.go`.

use super::{Feature, SizeClass, Target};

/// The size of one of the allocator's pages. A large array gets a whole number of them.
pub const PAGE_BYTES: u64 = 8192;
/// The size of the largest size class, in bytes.
const LARGEST_CLASS: u64 = 32768;
/// The size of the header in which the allocator notes the type of an array that holds pointers.
const HEADER_BYTES: u64 = 8;

/// What a request was rounded up to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// Nothing was taken from the heap.
    Nothing,
    /// The smallest size class that holds the request.
    Class(SizeClass),
    /// This many whole pages, for a request that is too large for any size class.
    Pages(u64),
}

/// One request to the heap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Allocation {
    /// The number of bytes that were asked for.
    pub requested: u64,
    /// The bytes that the allocator keeps for itself, in front of the elements.
    pub header: u64,
    /// The bytes taken from the heap, header included.
    pub bytes: u64,
    /// Whether `bytes` is the size of a class or of whole pages.
    pub rounding: Rounding,
}

impl Allocation {
    /// The result of asking for no bytes, which takes nothing from the heap.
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

    /// The largest request, in bytes, that gets a size class and not whole pages.
    pub fn largest_small_request(self) -> u64 {
        LARGEST_CLASS - if self.has(Feature::MallocHeaders) { HEADER_BYTES } else { 0 }
    }

    /// The size in bytes of the largest array with pointers that gets no header.
    ///
    /// The allocator describes such an array with one bit for each of its words, and those bits must fit in one word.
    pub fn largest_headerless(self) -> u64 {
        let word = self.arch().word();
        let bits_per_word = word * 8;
        bits_per_word * word
    }
}
