//! `make` and `append`.

use std::fmt;

use super::{Allocation, BackingFeature, Feature, Release, Target};

/// The size of the buffer that the compiler may give a slice on the stack.
pub const STACK_BUFFER_BYTES: u64 = 32;

/// All that growth needs to know about an element type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Element {
    /// `unsafe.Sizeof` of one element.
    pub size: u64,
    /// Whether it holds a pointer anywhere, as strings, slices and maps do.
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
    /// It escapes, as a printed or package-level slice does.
    Heap,
    /// It never leaves its function.
    Local,
    /// It leaves its function at one point, and the function reads its capacity.
    Returned,
}

impl Storage {
    /// Every kind of storage.
    pub const ALL: [Self; 3] = [Self::Heap, Self::Local, Self::Returned];

    /// The value of the `storage` setting.
    pub fn name(self) -> &'static str {
        match self {
            Self::Heap => "heap",
            Self::Local => "local",
            Self::Returned => "returned",
        }
    }

    /// The stack buffer that `release` gives such a slice.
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
    /// An empty slice gets all of it at once.
    Whole,
    /// The slice gets one size class of it at a time.
    ByClass,
}

/// One call of `append`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Append {
    /// How many elements it adds.
    pub count: u64,
    /// Whether it is `append(s, t...)`, which never uses a stack buffer.
    pub spread: bool,
    /// The stack buffer on offer.
    pub buffer: Option<Buffer>,
}

impl Append {
    /// `append(s, a, b, c)` on the heap.
    pub fn listed(count: u64) -> Self {
        Self { count, spread: false, buffer: None }
    }

    /// `append(s, t...)`.
    pub fn spread(count: u64) -> Self {
        Self { count, spread: true, buffer: None }
    }
}

/// How the target capacity was chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rule {
    /// No `append`: a library function has chosen the target.
    Library {
        /// Whether the slice keeps the whole of its size class.
        rounded: bool,
    },
    /// The new length, because doubling is too little.
    Needed,
    /// The new length, because the usual rule overflows `int`.
    Overflow,
    /// Twice the old capacity.
    Double,
    /// A quarter more, until it fits.
    Quarter,
    /// A quarter and 192 more, until it fits.
    Smooth,
    /// The new length, because the elements have no size.
    ZeroSize,
    /// No heap yet: the elements go in a stack buffer.
    Stack(Buffer),
}

impl Rule {
    /// The capacity after one step of [`Rule::Quarter`] or [`Rule::Smooth`].
    pub fn step(self, cap: u64) -> u64 {
        cap + (cap + if self == Self::Smooth { 768 } else { 0 }) / 4
    }
}

/// An append that did not fit, with every figure on the way to the new capacity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Growth {
    /// The slice before.
    pub old: Header,
    /// The slice after.
    pub new: Header,
    /// How `target` was chosen.
    pub rule: Rule,
    /// The capacity asked for, before rounding.
    pub target: u64,
    /// What the heap gave.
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
    /// The size from which a slice no longer doubles.
    pub fn threshold(self) -> u64 {
        if self.has(Feature::SmoothGrowth) { 256 } else { 1024 }
    }
}

impl Target {
    /// `make([]T, len, cap)`.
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

    /// Appends to a slice. `None` means that the elements fit.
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
        let room = element.per_stack_buffer();
        match call.buffer.filter(|_| !call.spread && len <= room) {
            Some(Buffer::Whole) if old.len == 0 => off_heap(Rule::Stack(Buffer::Whole), room, room),
            Some(Buffer::ByClass) => off_heap(Rule::Stack(Buffer::ByClass), len, self.rounded_capacity(element, len)),
            _ => self.grow_on_heap(element, old, len).map(Some),
        }
    }

    /// How many elements fit in the allocation that `len` of them would get.
    pub fn rounded_capacity(self, element: Element, len: u64) -> u64 {
        let allocation = self.allocate(len.saturating_mul(element.size), element.pointers);
        allocation.usable().checked_div(element.size).unwrap_or(len)
    }

    fn grow_on_heap(self, element: Element, old: Header, len: u64) -> Result<Growth, Failure> {
        let (rule, target) = self.choose_target(old, len)?;
        let Some(requested) = target.checked_mul(element.size).filter(|bytes| *bytes <= self.arch().max_uintptr())
        else {
            return Err(if self.has(Feature::CheckedGrowth) { self.growth_panic() } else { Failure::Corrupt });
        };
        let allocation = self.allocate(requested, element.pointers);
        let cap = allocation.usable() / element.size;
        let judged = if self.has(Feature::CheckedGrowth) { allocation.bytes } else { cap * element.size };
        if judged > self.max_allocation() {
            return Err(self.growth_panic());
        }
        if cap > self.arch().max_int() {
            return Err(Failure::Corrupt);
        }
        Ok(Growth { old, new: Header { len, cap }, rule, target, allocation, copied: old.len * element.size })
    }

    fn choose_target(self, old: Header, len: u64) -> Result<(Rule, u64), Failure> {
        let max_int = self.arch().max_int();
        let doubled = old.cap * 2;
        if len > doubled {
            return Ok((Rule::Needed, len));
        }
        if doubled > max_int {
            return Ok((Rule::Overflow, len));
        }
        let measured = if self.has(Feature::ThresholdOnCapacity) { old.cap } else { old.len };
        if measured < self.release().threshold() {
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

    fn growth_panic(self) -> Failure {
        Failure::Panic(if self.has(Feature::LenInGrowthPanic) {
            "runtime error: growslice: len out of range"
        } else {
            "runtime error: growslice: cap out of range"
        })
    }
}
