//! Where each `make`, composite literal, conversion and `append` puts its arrays, and why.
//!
//! The compiler's passes give most of the reasons, and the evaluator adds those that show only at run time. The `escape`
//! view turns each [`Why`] into a sentence.

use std::rc::Rc;

use super::{Maker, Residence};
use crate::diagnostic::Span;

/// Where one expression in the author's code put its arrays. Inlining can make several copies of an expression. Copies
/// with the same outcome share one placement, and copies with different outcomes get one each.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    /// The expression that makes the arrays.
    pub(crate) site: Quote,
    pub(crate) maker: Maker,
    /// The names of the arrays' element types. An expression in generic code can have several.
    pub(crate) elements: Vec<String>,
    /// The inlined calls whose copies of the expression this placement is about. The list is empty if all copies have
    /// the same outcome.
    pub(crate) calls: Vec<Quote>,
    /// The kinds of memory that the expression's arrays were in during this run, each once, in order of first use.
    pub(crate) residences: Vec<Residence>,
    /// Whether one of the arrays was later copied from the stack to the heap.
    pub(crate) moves: bool,
    /// The reasons for the outcome, in the order that they are told: they start at the expression, and follow the slice.
    pub(crate) reasons: Vec<Reason>,
}

impl Placement {
    /// Every piece of the author's code that the placement quotes.
    pub(crate) fn quotes_mut(&mut self) -> impl Iterator<Item = &mut Quote> {
        let in_reasons = self.reasons.iter_mut().filter_map(|reason| reason.at.as_mut());
        [&mut self.site].into_iter().chain(&mut self.calls).chain(in_reasons)
    }
}

/// A piece of the author's code that a view quotes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Quote {
    pub(crate) span: Span,
    pub(crate) text: String,
    /// The line number that the reader sees, counted from 1. It is `None` if the code is hidden or in another block.
    pub(crate) line: Option<usize>,
}

/// One step in the explanation of where an array goes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Reason {
    pub(crate) why: Why,
    /// The whole line of code that the step is about, if it is about one.
    pub(crate) at: Option<Quote>,
}

/// What a [`Reason`] says. In the examples, `s` is the slice whose array is being explained.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Why {
    // The variants in this group trace the path that a slice takes. None of them makes it escape by itself.
    /// The slice is assigned to the local variable of this name: `t := s`.
    Assigned(Rc<str>),
    /// The slice is passed to the function of this name, and the next reasons are about that function's body: `keep(s)`.
    Passed(Rc<str>),
    /// The slice is passed to the function of this name, which returns it to the caller: `t := identity(s)`.
    PassedThrough(Rc<str>),
    /// A function literal captures the slice's variable: `f := func() int { return s[0] }`.
    Captured,
    /// The function of this name returns the slice: `return s`.
    Returned(Rc<str>),

    // The variants in this group say what finally makes an array escape. They follow Go's package `escape`.
    /// The slice is passed to the function of this name, which lets it escape in a way that is not explained further.
    /// That is usually a library function: `fmt.Println(s)`.
    PassedToLibrary(Rc<str>),
    /// The slice is passed to a function that the compiler can't identify, such as a method of an interface: `w.Write(s)`.
    PassedToUnknown,
    /// The slice is stored in the package variable of this name: `cache = s`.
    Global(Rc<str>),
    /// The slice is stored through a pointer or in an element of another slice: `*p = s` or `rows[0] = s`.
    Stored,
    /// The slice is stored in a map: `m["a"] = s`.
    InMap,
    /// The slice becomes an element of another slice through `append` or `copy`: `rows = append(rows, s)`.
    Appended,
    /// The slice is sent on a channel: `ch <- s`.
    Sent,
    /// The slice is the value of a panic: `panic(s)`.
    Panicked,
    /// The slice is held by a call that is deferred inside a loop: `for range 2 { defer use(s) }`.
    DeferredInLoop,
    /// The array is made in a loop, and kept in a variable that is declared outside the loop:
    /// `var s []int; for i := range 2 { s = []int{i} }`. See `outlives` in Go's `escape/solve.go`.
    OutlivesIteration,
    /// The array is made in a function literal, and kept in a variable that is declared outside that function:
    /// `var s []int; defer func() { s = []int{1} }()`. See `outlives` in Go's `escape/solve.go`.
    OutlivesFuncLiteral,
    /// The slice is held by a value that is too large for the stack: `var big [1 << 20][]int; big[0] = s`.
    InLargeValue,
    /// The array is made by the initializer of a package variable, where older compilers do no escape analysis and put
    /// everything on the heap: `var n = len(make([]int, 3))`.
    Initializer,

    // The variants in this group say why a function that returns the slice was not inlined. Had it been inlined, the array
    // might have stayed on the caller's stack.
    /// The function's inlining cost is over the compiler's budget, as it is with two calls that can't be inlined:
    /// `func build() []int { fmt.Println(); fmt.Println(); return []int{1} }`.
    OverBudget { function: Rc<str>, cost: u32, budget: u32 },
    /// The function of this name has the directive `//go:noinline` on the line above it.
    Noinline(Rc<str>),
    /// The function of this name contains something that the release never inlines, such as a `defer`:
    /// `func build() []int { defer done(); return []int{1} }`.
    NotInlinable(Rc<str>),
    /// The function of this name can be inlined, but some call of it was not, such as a call through a function value:
    /// `builders := []func() []int{build}; s := builders[0]()`.
    NotInlinedHere(Rc<str>),

    // The variants in this group are about an array's size. See `HeapAllocReason` in Go's `escape/utils.go`.
    /// The array takes this many bytes, which is too many for the stack: `s := make([]int, 100000)`.
    TooLarge { bytes: u64 },
    /// The size is not a constant, and the release puts every such array on the heap: `s := make([]int, n)`.
    VariableSize,
    /// The size is not a constant, so the compiler reserves a stack buffer of `capacity` elements in case the array turns
    /// out to be small: `s := make([]int, n)` from Go 1.25.
    SmallVariableSize { capacity: u64 },

    // The variants in this group say where an array that does not escape goes.
    /// Nothing keeps the slice after its function returns: `s := make([]int, 3); println(len(s))`.
    StaysLocal,
    /// The array of a composite literal started on the stack, and was copied to the heap where the slice left its
    /// variable: `s := []int{1}; for range n { s = append(s, 2) }; return s`, if `n` is 0.
    MovedToHeap,
    /// The function that makes and returns the array was inlined, so the array belongs to the caller: `s := build()`.
    Inlined,
    /// The array is the initial value of a package variable, and is stored in the executable: `var s = []int{2, 3}`.
    StaticData,
    /// Nothing writes to the result of a conversion, so it shares the string's bytes: `s := []byte(text); println(s[0])`.
    Borrowed,
    /// The result of a conversion gets a stack buffer of 32 elements: `s := []rune(text)`.
    ConversionBuffer,
    /// The release joins strings straight into a heap array, even if that does not escape: `s := []byte(a + b)`.
    Concatenation,

    // The variants in this group say whether an append gets a stack buffer. See `append` in Go's `ssagen/ssa.go`.
    /// The slice does not escape, so the append gets a stack buffer of `capacity` elements:
    /// `var s []int; s = append(s, 1)`.
    Buffer { capacity: u64 },
    /// The slice leaves its variable at only one point, and can use a stack buffer of `capacity` elements until it is
    /// moved to the heap there: `var s []int; for i := range 3 { s = append(s, i) }; return s`.
    BufferUntilMove { capacity: u64 },
    /// The release is older than Go 1.25, so it has no stack buffer for any `s = append(s, 1)`.
    NoBuffersYet,
    /// The block has the setting `storage=heap`, which takes the stack buffer from every `s = append(s, 1)`.
    BuffersOff,
    /// An append that spreads another slice gets no stack buffer: `s = append(s, t...)`.
    Spread,
    /// Not even one element fits in a stack buffer: `s = append(s, [5]int64{})`.
    LargeElement,
    /// The append updates a slice header in memory, and not in registers, so it gets no stack buffer:
    /// `*p = append(*p, 1)`.
    InMemory,
    /// A variable gets only one stack buffer, and an earlier append has it. This applies to the second append in
    /// `s = append(s, 1); s = append(s, 2, 3, 4, 5)`.
    BufferTaken,
    /// A variable gets only one stack buffer, and another inlined copy of the same append has it. This applies to the
    /// second call in `add := func() { s = append(s, 1) }; add(); add()`.
    BufferTakenByCopy,

    // The variants in this group say why an array went to the heap at run time, although the compiler had reserved a
    // stack buffer for it.
    /// The append can use its stack buffer only for an empty slice: `s := []int{1}; s = append(s, 2)`.
    NotEmpty,
    /// The slice needs more than the `capacity` elements of the stack buffer: `var s []int; s = append(s, 1, 2, 3, 4, 5)`.
    OutgrowsBuffer { capacity: u64 },
    /// The stack buffer can be used once in each call of its function. This applies to the second iteration of
    /// `for range 2 { var s []int; s = append(s, 1) }`.
    BufferUsed,
    /// A `make` turned out to need more than the `capacity` elements of its stack buffer: `make([]int, n)` with `n` = 100.
    TooLargeForBuffer { capacity: u64 },
    /// A converted string is longer than the conversion's stack buffer: `s := []rune(strings.Repeat("a", 33))`.
    TextTooLong,
}
