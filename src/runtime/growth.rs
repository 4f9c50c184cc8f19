//! What `make` and `append` do to a slice's length and capacity.
//!
//! An append that does not fit gets its new capacity in two steps, as in `growslice` in `runtime/slice.go`. First a
//! [`Rule`] chooses a target capacity, such as twice the old one. Then the allocator rounds the target's size up, and
//! the slice gets as many elements as fit in the result.
//!
//! ```go
//! s := make([]int, 2)    // capacity 2
//! s = append(s, 1, 2, 3) // the target is 5, whose 40 bytes are rounded up to 48: capacity 6
//! ```

use std::fmt;

use super::{Allocation, BackingFeature, DOUBLING_THRESHOLD, Feature, Release, Target};

/// The size of the buffer on the stack that the compiler may give a slice as its first array.
pub const STACK_BUFFER_BYTES: u64 = 32;

/// The elements that [`Rule::Smooth`] adds on top of a quarter. They are three quarters of the threshold of 256, so
/// that a slice of exactly that capacity still doubles.
const SMOOTH_GROWTH_EXTRA: u64 = 192;

/// All that growth needs to know about an element type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Element {
    /// `unsafe.Sizeof` of one element.
    pub size: u64,
    /// Whether an element holds a pointer anywhere, as strings, slices and maps do.
    pub pointers: bool,
}

impl Element {
    /// How many elements fit in a stack buffer: none if they are too large or have no size.
    pub fn per_stack_buffer(self) -> u64 {
        STACK_BUFFER_BYTES.checked_div(self.size).unwrap_or(0)
    }
}

/// A slice's length and capacity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Header {
    /// `len(s)`.
    pub len: u64,
    /// `cap(s)`.
    pub cap: u64,
}

/// Where the compiler lets a slice live.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Storage {
    /// The slice escapes to the heap, as a printed or package-level slice does.
    Heap,
    /// The slice never leaves its function.
    Local,
    /// The slice leaves its function at one point, such as a `return`, and the function reads its capacity.
    Returned,
}

impl Storage {
    /// Every kind of storage.
    pub const ALL: [Self; 3] = [Self::Heap, Self::Local, Self::Returned];

    /// The word that selects this kind in a block's `storage` setting.
    pub fn name(self) -> &'static str {
        match self {
            Self::Heap => "heap",
            Self::Local => "local",
            Self::Returned => "returned",
        }
    }

    /// How an append to a slice with this storage uses a stack buffer in `release`, if it uses one at all.
    pub fn buffer(self, release: Release) -> Option<Buffer> {
        match self {
            Self::Local if release.has(BackingFeature::LocalBuffers) => Some(Buffer::Whole),
            Self::Returned if release.has(BackingFeature::ReturnedBuffers) => Some(Buffer::ByClass),
            _ => None,
        }
    }
}

/// How an append uses a stack buffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Buffer {
    /// An append to an empty slice gets the whole buffer as its capacity at once.
    Whole,
    /// The slice stays in the buffer, and its capacity grows from one size class to the next.
    ByClass,
}

/// One call of `append`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Append {
    /// How many elements the call adds.
    pub count: u64,
    /// Whether the call has the form `append(s, t...)`, which never uses a stack buffer.
    pub spread: bool,
    /// How the call may use a stack buffer, or `None` if the compiler has given it none.
    pub buffer: Option<Buffer>,
}

impl Append {
    /// A call such as `append(s, a, b, c)` that lists `count` elements and has no stack buffer.
    pub fn listed(count: u64) -> Self {
        Self { count, spread: false, buffer: None }
    }

    /// A call `append(s, t...)` in which `t` has `count` elements.
    pub fn spread(count: u64) -> Self {
        Self { count, spread: true, buffer: None }
    }
}

/// How the target capacity was chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rule {
    /// A library function, such as `Buffer.Grow`, has chosen the target without calling `append`.
    Library {
        /// Whether the slice keeps the whole of its size class.
        rounded: bool,
    },
    /// The target is the new length, because twice the old capacity is too little.
    Needed,
    /// The target is the new length, because the usual rule overflows `int`.
    Overflow,
    /// The target is twice the old capacity.
    Double,
    /// The capacity grows by a quarter, again and again until the new length fits.
    Quarter,
    /// The capacity grows by a quarter plus 192 elements, again and again until the new length fits.
    Smooth,
    /// The target is the new length, because the elements have no size.
    ZeroSize,
    /// The elements go in a stack buffer, so nothing is taken from the heap.
    Stack(Buffer),
}

impl Rule {
    /// The capacity after one step of [`Rule::Quarter`] or [`Rule::Smooth`].
    pub fn step(self, cap: u64) -> u64 {
        let extra = if self == Self::Smooth { SMOOTH_GROWTH_EXTRA } else { 0 };
        cap + cap / 4 + extra
    }
}

/// An append that did not fit, with every figure on the way to the new capacity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Growth {
    /// The slice's length and capacity before the append.
    pub old: Header,
    /// The slice's length and capacity after the append.
    pub new: Header,
    /// How `target` was chosen.
    pub rule: Rule,
    /// The capacity asked for, before rounding.
    pub target: u64,
    /// The block of memory that the heap gave for the new array.
    pub allocation: Allocation,
    /// The bytes copied from the old array.
    pub copied: u64,
}

/// Why `make` or `append` gives no slice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// Go panics with this text after `panic: `.
    Panic(&'static str),
    /// The release misses an overflow here and carries on with a corrupt slice.
    Corrupt,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Panic(message) => message,
            Self::Corrupt => "this release misses the integer overflow and carries on with a corrupt slice",
        })
    }
}

impl std::error::Error for Failure {}

impl Release {
    /// The number of elements from which `append` no longer doubles a slice.
    pub fn threshold(self) -> u64 {
        self.figure(DOUBLING_THRESHOLD)
    }
}

impl Target {
    /// The slice that `make([]T, len, cap)` returns, or its panic.
    ///
    /// ```
    /// use mdbook_slicegrow::runtime::{Arch, Element, Failure, Release, Target};
    ///
    /// let made = Target::new(Release::NEWEST, Arch::Amd64)?.make(Element { size: 8, pointers: false }, 5, 3);
    /// assert_eq!(made, Err(Failure::Panic("runtime error: makeslice: cap out of range")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn make(self, element: Element, len: i64, cap: i64) -> Result<Header, Failure> {
        let allowed = |count: i64| {
            let count = u64::try_from(count).ok().filter(|count| *count <= self.arch().max_int())?;
            (count.checked_mul(element.size)? <= self.max_allocation()).then_some(count)
        };
        let len = allowed(len).ok_or(Failure::Panic("runtime error: makeslice: len out of range"))?;
        let cap = allowed(cap).filter(|cap| *cap >= len);
        Ok(Header { len, cap: cap.ok_or(Failure::Panic("runtime error: makeslice: cap out of range"))? })
    }

    /// How the slice `old` grows in one call of `append`. `None` means that the new elements fit in its capacity.
    ///
    /// ```
    /// use mdbook_slicegrow::runtime::{Append, Arch, Element, Header, Storage, Target};
    ///
    /// let target = Target::new("1.25".parse()?, Arch::Amd64)?;
    /// let call = Append { buffer: Storage::Local.buffer(target.release()), ..Append::listed(1) };
    /// let first = target.append(Element { size: 8, pointers: false }, Header::default(), call)?;
    /// assert_eq!(first.map(|growth| growth.new.cap), Some(4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn append(self, element: Element, old: Header, call: Append) -> Result<Option<Growth>, Failure> {
        let len = old.len.saturating_add(call.count);
        if len > self.arch().max_int() {
            let checked = call.spread || self.has(Feature::CheckedLength);
            return Err(if checked { self.growth_panic() } else { Failure::Corrupt });
        }
        if len <= old.cap {
            return Ok(None);
        }
        let off_heap = |rule, target, cap| {
            Ok(Some(Growth { old, new: Header { len, cap }, rule, target, allocation: Allocation::NONE, copied: 0 }))
        };
        if element.size == 0 {
            return off_heap(Rule::ZeroSize, len, len);
        }
        let buffer_cap = element.per_stack_buffer();
        match call.buffer.filter(|_| !call.spread && len <= buffer_cap) {
            Some(Buffer::Whole) if old.len == 0 => off_heap(Rule::Stack(Buffer::Whole), buffer_cap, buffer_cap),
            Some(Buffer::ByClass) => off_heap(Rule::Stack(Buffer::ByClass), len, self.rounded_capacity(element, len)),
            _ => self.grow_on_heap(element, old, len).map(Some),
        }
    }

    /// The capacity of an array for `len` elements, once the allocator has rounded its size up.
    pub fn rounded_capacity(self, element: Element, len: u64) -> u64 {
        let allocation = self.allocate(len.saturating_mul(element.size), element.pointers);
        allocation.usable().checked_div(element.size).unwrap_or(len)
    }

    /// Moves the slice to a new array on the heap that holds at least `len` elements.
    fn grow_on_heap(self, element: Element, old: Header, len: u64) -> Result<Growth, Failure> {
        let (rule, target) = self.choose_target(old, len)?;
        let Some(requested) = target.checked_mul(element.size).filter(|bytes| *bytes <= self.arch().max_uintptr())
        else {
            return Err(if self.has(Feature::CheckedGrowth) { self.growth_panic() } else { Failure::Corrupt });
        };
        let allocation = self.allocate(requested, element.pointers);
        let cap = allocation.usable() / element.size;
        // Without `CheckedGrowth`, the runtime compares only the bytes of whole elements with the limit.
        let checked_bytes = if self.has(Feature::CheckedGrowth) { allocation.bytes } else { cap * element.size };
        if checked_bytes > self.max_allocation() {
            return Err(self.growth_panic());
        }
        if cap > self.arch().max_int() {
            return Err(Failure::Corrupt);
        }
        Ok(Growth { old, new: Header { len, cap }, rule, target, allocation, copied: old.len * element.size })
    }

    /// The capacity that an append to the length `len` asks the allocator for, and the rule that gave it. This follows
    /// `nextslicecap` in `runtime/slice.go`.
    fn choose_target(self, old: Header, len: u64) -> Result<(Rule, u64), Failure> {
        let max_int = self.arch().max_int();
        let doubled = old.cap * 2;
        if len > doubled {
            return Ok((Rule::Needed, len));
        }
        if doubled > max_int {
            return Ok((Rule::Overflow, len));
        }
        let old_size = if self.has(Feature::ThresholdOnCapacity) { old.cap } else { old.len };
        if old_size < self.release().threshold() {
            return Ok((Rule::Double, doubled));
        }
        let rule = if self.has(Feature::SmoothGrowth) { Rule::Smooth } else { Rule::Quarter };
        let mut target = old.cap;
        while target < len {
            target = rule.step(target);
        }
        match (target <= max_int, self.has(Feature::CheckedGrowth)) {
            (true, _) => Ok((rule, target)),
            (false, true) => Ok((Rule::Overflow, len)),
            (false, false) => Err(Failure::Corrupt),
        }
    }

    /// The panic of an append that asks for more than one allocation can hold.
    fn growth_panic(self) -> Failure {
        Failure::Panic(if self.has(Feature::LenInGrowthPanic) {
            "runtime error: growslice: len out of range"
        } else {
            "runtime error: growslice: cap out of range"
        })
    }
}
