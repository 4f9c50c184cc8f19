//! The backing arrays that a run made: what made each, where it lives, and how much heap memory it takes.

use crate::diagnostic::Span;
use crate::runtime::{Element, Growth, Rule, TINY_BLOCK_BYTES, Target};

/// A count of the arrays of one kind that one expression made. A `make` in a loop gives one entry, and not one for each
/// iteration.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Arrays {
    /// The expression that made the arrays.
    pub(crate) span: Span,
    pub(crate) kind: ArrayKind,
    pub(crate) count: u64,
    /// The total number of bytes that were copied into these arrays from older ones.
    pub(crate) copied: u64,
}

/// What the arrays that are counted together have in common: what made them, where they live, and their size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ArrayKind {
    pub(crate) maker: Maker,
    pub(crate) residence: Residence,
    /// The bytes that each array takes from the heap, after the allocator's rounding. This is 0 for an array that is
    /// known not to be on the heap.
    pub(crate) bytes: u64,
    /// Whether Go's tiny allocator may pack the array into one block with other small objects.
    pub(crate) is_tiny: bool,
}

impl ArrayKind {
    /// The kind of an array of `cap` elements. If its residence is unknown, it gets the size that it would have on the heap.
    pub(crate) fn new(maker: Maker, residence: Residence, target: Target, element: Element, cap: u64) -> Self {
        let may_be_on_heap = matches!(residence, Residence::Heap | Residence::Unknown);
        let requested = if may_be_on_heap { cap * element.size } else { 0 };
        let is_tiny = (1..TINY_BLOCK_BYTES).contains(&requested) && !element.pointers;
        Self { maker, residence, bytes: target.allocate(requested, element.pointers).bytes, is_tiny }
    }
}

/// The operation that made an array.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Maker {
    Make,
    /// A composite literal, such as `[]int{1, 2}`.
    Composite,
    /// A conversion of a string, such as `[]byte(text)`.
    Conversion,
    Append,
    /// The compiler's copying of a slice from the stack to the heap. See [`Move`](super::Move).
    Move,
    /// A function of the standard library.
    Library,
}

impl Maker {
    /// The name that JSON output uses.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Make => "make",
            Self::Composite => "literal",
            Self::Conversion => "conversion",
            Self::Append => "append",
            Self::Move => "move",
            Self::Library => "library",
        }
    }
}

/// The kind of memory that an array lives in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Residence {
    /// The model can't tell. Either the answer depends on what an older compiler inlines, or the array is a part of some
    /// other value.
    Unknown,
    Stack,
    Heap,
    /// Static data, which is stored in the executable, as the array of a package's `var primes = []int{2, 3}` is.
    Static,
    /// The array has no memory of its own. It is the result of `[]byte(text)`, and shares the bytes of that string.
    Borrowed,
}

impl Residence {
    /// The name that JSON output uses.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Stack => "stack",
            Self::Heap => "heap",
            Self::Static => "static",
            Self::Borrowed => "borrowed",
        }
    }

    /// Where a slice's array is after this growth.
    pub(crate) fn after(growth: &Growth) -> Self {
        if matches!(growth.rule, Rule::Stack(_)) { Self::Stack } else { Self::Heap }
    }
}
