//! What happened to the slices of one run, as plain data. Both kinds of block yield it, and all views read it.

mod frames;
mod placements;

use std::ops::Range;
use std::rc::Rc;

pub(crate) use self::frames::*;
pub(crate) use self::placements::*;
use crate::diagnostic::Span;
use crate::runtime::{Allocation, Element, Growth, Header, Rule, Storage, Target};

/// One block on one release and architecture and, for a settings block, one element type and storage.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Run {
    pub(crate) target: Target,
    /// A settings block has one. A Go block has one for each name that was given an array.
    pub(crate) slices: Vec<SliceHistory>,
    /// Whether `slices` is the whole truth.
    pub(crate) coverage: Coverage,
    /// The arrays that went to no name.
    pub(crate) unnamed: Vec<Arrays>,
    /// Whether the same arrays are made however the things that the model can't decide turn out.
    pub(crate) all_arrays_known: bool,
    /// The faults of the release's compiler that change the output.
    pub(crate) bugs: Vec<GoBug>,
    /// Standard output and standard error, in the order written.
    pub(crate) output: String,
    /// Where in `output` the block's deferred calls start to print, if later blocks of its chain have run before them.
    pub(crate) deferred_output: Option<usize>,
    /// For the end of a side branch: what the calls print that the blocks before the branch have deferred.
    pub(crate) earlier_deferred_output: String,
    /// The text after `panic: `.
    pub(crate) panic: Option<String>,
    /// The made-up addresses of each object whose address was formatted.
    pub(crate) addresses: Vec<Range<u64>>,
    /// Whether one of those objects may be on the stack, whose real addresses change when Go moves it.
    pub(crate) has_stack_address: bool,
    /// Recorded only for the memory view.
    pub(crate) frames: Vec<Frame>,
    /// Recorded only for the stepper.
    pub(crate) steps: Vec<Frame>,
    /// Recorded only for the views that give reasons, in the order of the source.
    pub(crate) placements: Vec<Placement>,
    /// The variables that the block set or changed. `None` unless they were asked for, and can be known.
    pub(crate) values: Option<Vec<Value>>,
    /// On which line the compiler rejects a block that is meant to be rejected, unless the page hides it; and why.
    pub(crate) rejection: Option<(Option<usize>, String)>,
    /// Whether the output's lines may come in another order.
    pub(crate) is_unordered: bool,
    /// For a value in prose: what a print in its place would show, if reading a capacity there changes the value.
    pub(crate) output_if_printed: Option<String>,
    pub(crate) capacity_mismatch: Option<CapacityMismatch>,
}

/// A side branch of a chain is compiled without the chain's later blocks, and so may start from another capacity than
/// the page has shown.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct CapacityMismatch {
    pub(crate) slice: Rc<str>,
    /// What the slice last got in the blocks before the branch: when compiled with the branch, and in their own chain.
    pub(crate) cap_in_branch: u64,
    pub(crate) cap_in_chain: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    pub(crate) name: String,
    /// Where the variable is declared.
    pub(crate) span: Span,
    pub(crate) text: String,
    /// Of a slice.
    pub(crate) header: Option<Header>,
    pub(crate) is_nil: bool,
    /// What bytes or runes spell, if they are all visible characters.
    pub(crate) spelling: Option<String>,
    /// The capacity that the slice would have if its function read it, where that is another.
    pub(crate) cap_if_read: Option<u64>,
    /// Some of the elements that the block has changed and that `text` leaves out, by their indexes.
    pub(crate) changed_elements: Vec<(u64, String)>,
}

impl Run {
    /// One in which nothing happens.
    pub(crate) fn empty(target: Target) -> Self {
        Self {
            target,
            slices: Vec::new(),
            coverage: Coverage::Complete,
            unnamed: Vec::new(),
            all_arrays_known: true,
            bugs: Vec::new(),
            output: String::new(),
            deferred_output: None,
            earlier_deferred_output: String::new(),
            panic: None,
            addresses: Vec::new(),
            has_stack_address: false,
            frames: Vec::new(),
            steps: Vec::new(),
            placements: Vec::new(),
            values: None,
            rejection: None,
            is_unordered: false,
            output_if_printed: None,
            capacity_mismatch: None,
        }
    }

    pub(crate) fn slices_that(&self, test: fn(&SliceHistory) -> bool) -> impl Iterator<Item = &SliceHistory> {
        self.slices.iter().filter(move |slice| test(slice))
    }

    pub(crate) fn quotes_mut(&mut self) -> impl Iterator<Item = &mut Quote> {
        let calls = self.steps.iter_mut().flat_map(|frame| &mut frame.step.calls).flat_map(|call| &mut call.at);
        self.placements.iter_mut().flat_map(Placement::quotes_mut).chain(calls)
    }

    /// Every array that was made or moved.
    pub(crate) fn arrays(&self) -> impl Iterator<Item = &Arrays> {
        self.slices.iter().flat_map(|slice| &slice.arrays).chain(&self.unnamed)
    }
}

/// A fault of Go's own that the model reproduces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GoBug {
    /// `p := &s[0].x` still points into the stack buffer once `s` has left it.
    FieldAddress,
    /// An append during `range s` reuses the stack buffer that the loop is reading.
    RangedBuffer,
}

impl GoBug {
    /// Its number in golang/go.
    pub(crate) fn issue(self) -> u32 {
        match self {
            Self::FieldAddress => 81612,
            Self::RangedBuffer => 79909,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    Complete,
    /// There were more growths than a run may have rows, so `slices` is empty.
    TooMany,
    /// The growths depend on something that is not modelled, though the output does not, so `slices` is empty.
    Undecided,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SliceHistory {
    /// The variable, in a Go block.
    pub(crate) name: Option<Rc<str>>,
    pub(crate) element: Rc<ElementType>,
    pub(crate) storage: Storage,
    /// What the `make` of a settings block gave.
    pub(crate) made: Option<Header>,
    pub(crate) growths: Vec<Growth>,
    /// One for each growth.
    pub(crate) circumstances: Vec<Circumstances>,
    /// For the heap slice of a settings block: its first capacities if it were local, where those differ.
    pub(crate) if_local: Vec<u64>,
    /// In a Go block, each growth's place among those of all slices.
    pub(crate) sequence: Vec<usize>,
    pub(crate) moves: Vec<Move>,
    /// All its arrays, those of its growths and moves too.
    pub(crate) arrays: Vec<Arrays>,
    /// The slice after the last operation that gave it an array or elements.
    pub(crate) end: Header,
    /// Whether that was an append. After a `make`, other code fills the slice, and its final length is not known.
    pub(crate) ends_with_append: bool,
    /// The greatest length that such an operation gave it.
    pub(crate) greatest_len: u64,
    /// Whether it was appended to with less capacity than its array had, as after `s = s[1:]`.
    pub(crate) was_cut: bool,
}

/// What a growth's figures don't tell. One name can stand for several slices, such as those of two calls of a function,
/// so these can differ from growth to growth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Circumstances {
    /// Where the compiler lets the slice live.
    pub(crate) storage: Storage,
    /// Whether the slice was in an append's stack buffer, and now goes to the heap.
    pub(crate) leaves_buffer: bool,
}

impl SliceHistory {
    /// The slice of a settings block counts in any case.
    pub(crate) fn grew(&self) -> bool {
        self.name.is_none() || !self.growths.is_empty()
    }

    pub(crate) fn has_cost(&self) -> bool {
        self.grew() || self.arrays.iter().any(|arrays| matches!(arrays.kind.maker, Maker::Make | Maker::Library))
    }
}

/// The arrays that one place in the source made alike.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Arrays {
    pub(crate) span: Span,
    pub(crate) kind: ArrayKind,
    pub(crate) count: u64,
    /// The bytes that came along from older arrays, in all.
    pub(crate) copied: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ArrayKind {
    pub(crate) maker: Maker,
    pub(crate) residence: Residence,
    /// What each array takes from the heap, if it is there.
    pub(crate) bytes: u64,
    /// Whether the runtime may pack it into one block with others.
    pub(crate) is_tiny: bool,
}

impl ArrayKind {
    pub(crate) fn new(maker: Maker, residence: Residence, target: Target, element: Element, cap: u64) -> Self {
        let on_heap = matches!(residence, Residence::Heap | Residence::Unknown);
        let requested = if on_heap { cap * element.size } else { 0 };
        let is_tiny = (1..16).contains(&requested) && !element.pointers;
        Self { maker, residence, bytes: target.allocate(requested, element.pointers).bytes, is_tiny }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Maker {
    Make,
    Composite,
    Conversion,
    Append,
    /// A slice leaves its stack buffer.
    Move,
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

/// A slice is copied from the stack to the heap where it is returned or assigned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    /// How many growths came before it.
    pub(crate) after: usize,
    pub(crate) old: Header,
    pub(crate) new: Header,
    pub(crate) allocation: Allocation,
    pub(crate) copied: u64,
}

impl Move {
    /// Unless it `keeps_capacity`, which it does if the function could tell, it gets the size class of its length.
    pub(crate) fn new(target: Target, element: Element, old: Header, keeps_capacity: bool) -> Self {
        let copied = element.size * if keeps_capacity { old.cap } else { old.len };
        let cap = if keeps_capacity { old.cap } else { target.rounded_capacity(element, old.len) };
        Self {
            after: 0,
            old,
            new: Header { cap, ..old },
            allocation: target.allocate(copied, element.pointers),
            copied,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct ElementType {
    pub(crate) name: String,
    pub(crate) growth: Element,
    pub(crate) align: u64,
    /// Its fields in order. What lies between and after them is padding.
    pub(crate) parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    /// `a.b` for a nested field, and empty if the element is no struct.
    pub(crate) path: String,
    pub(crate) ty: String,
    pub(crate) offset: u64,
    pub(crate) size: u64,
    pub(crate) align: u64,
    pub(crate) pointers: bool,
    /// The offsets, within a part of at most 256 bytes, of the words that hold an address.
    pub(crate) pointer_words: Vec<u64>,
    /// The names of the words of a slice, a string or an interface.
    pub(crate) words: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Residence {
    /// It hangs on what an older compiler inlines, or is a part of some other value.
    Unknown,
    Stack,
    Heap,
    /// Laid out by the linker, as a package's variables are.
    Static,
    /// The bytes of the string that it was converted from.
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

    pub(crate) fn after(growth: &Growth) -> Self {
        if matches!(growth.rule, Rule::Stack(_)) { Self::Stack } else { Self::Heap }
    }
}
