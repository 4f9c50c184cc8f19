//! How the model copes when it does not know what real Go would do.
//!
//! There are two causes. Go leaves some things to chance, such as the order of a map. And the model follows some
//! compilers only roughly, above all those before Go 1.21. In both cases the rule is the same: the model never guesses.
//! It keeps every possibility, the page states only what holds for all of them, and a block whose page would differ is
//! refused with an `undecidable` error.
//!
//! A doubt passes through up to five mechanisms, each at its own stage:
//!
//! | Stage | Mechanism | What it does |
//! |---|---|---|
//! | Inlining | [`Bounds`], [`Ternary`] | A cost is a range, so whether a call is inlined may be `Maybe`. |
//! | Inlining and escape analysis | [`Assumption`] | The program is analysed twice, once with every doubt settled for the worse and once for the better. |
//! | After escape analysis | [`Backings`](super::middle_end::Backings) | An allocation has a list of the kinds of memory that it may get. |
//! | Order of evaluation | [`ReadTwice`](super::tree::ExprKind::ReadTwice) | An operand is read both before and after a call, and the two values must be equal. |
//! | Running | [`Choices`](super::choices::Choices) | The program runs once for each combination of answers, and [`certainty`](super::certainty) compares the runs. |
//!
//! # An example
//!
//! ```go
//! func bytesOf(s string) []byte { /* about 80 nodes */ return []byte(s) }
//! b := bytesOf(text)
//! b[0] = 1
//! ```
//!
//! On Go 1.16 the cost of `bytesOf` has bounds on both sides of the budget of 80, so the call is `Maybe` inlined. The
//! pessimistic analysis does not inline it, and the slice escapes. The optimistic analysis inlines it, and the slice
//! does not escape. So the conversion gets two backings, the heap and a stack buffer. For a short text these give
//! different capacities, so the evaluator asks `Choices` for one, and a second run takes the other. If the block prints
//! `cap(b)`, the runs differ and it is refused. If it prints `len(b)`, they agree and it is shown.
//!
//! Where two backings give the same capacity, one run is enough. The array's place is then
//! [`Residence::Unknown`](crate::trace::Residence::Unknown), and a view that needs the place says so or refuses.
//!
//! # Which to use for a new doubt
//!
//! Use `Choices` if the evaluator can try each possibility, since that refuses the fewest programs. In the inliner or in
//! escape analysis, call [`Assumption::assumes_best`]. If the possibilities can't be listed, as with a bug in Go that
//! corrupts memory, refuse the program at once with [`Kind::Undecidable`](crate::diagnostic::Kind::Undecidable).

use std::ops::{Add, AddAssign, Not};

use crate::diagnostic::Span;

/// The least and the most that a number can be. They are equal if the model knows the number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) least: u32,
    pub(super) most: u32,
}

impl Bounds {
    /// Stands for a number that is larger than any limit. Sums stop here, so they can't overflow.
    pub(super) const INFINITE: u32 = 1 << 24;

    pub(super) const fn exactly(number: u32) -> Self {
        Self { least: number, most: number }
    }

    /// The bounds of a number that is within either `self` or `other`.
    pub(super) fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub(super) fn is_at_most(self, limit: u32) -> Ternary {
        if self.most <= limit {
            Ternary::Yes
        } else if self.least > limit {
            Ternary::No
        } else {
            Ternary::Maybe
        }
    }
}

impl Add for Bounds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |a: u32, b: u32| (a + b).min(Self::INFINITE);
        Self { least: sum(self.least, other.least), most: sum(self.most, other.most) }
    }
}

impl AddAssign for Bounds {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// The answer to a question of yes or no, which the model may not know.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ternary {
    No,
    Maybe,
    Yes,
}

impl Ternary {
    /// Whether both `self` and `other` hold.
    pub(super) fn and(self, other: Self) -> Self {
        self.min(other)
    }
}

impl Not for Ternary {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Maybe => Self::Maybe,
            Self::Yes => Self::No,
        }
    }
}

/// What the inliner and escape analysis assume wherever the model can't tell what the compiler does.
///
/// A program is first analysed with the pessimistic assumption. If that analysis met any doubt, the program is analysed
/// again with the optimistic one. The real compiler lies between the two, so a result that both agree on is certain.
pub(super) struct Assumption {
    is_optimistic: bool,
    first_doubt: Option<Span>,
}

impl Assumption {
    /// In doubt, assume that a call is not inlined and that a value escapes.
    pub(super) fn pessimistic() -> Self {
        Self { is_optimistic: false, first_doubt: None }
    }

    /// In doubt, assume that a call is inlined and that a value does not escape.
    pub(super) fn optimistic() -> Self {
        Self { is_optimistic: true, first_doubt: None }
    }

    /// Records a doubt about the code at `span`, and returns whether to assume the better outcome. Call it only where
    /// the model really is unsure, because any doubt causes a second analysis.
    pub(super) fn assumes_best(&mut self, span: Option<Span>) -> bool {
        self.first_doubt.get_or_insert(span.unwrap_or_default());
        self.is_optimistic
    }

    /// Where the analysis first met a doubt. `None` means that its results do not depend on the assumption.
    pub(super) fn first_doubt(&self) -> Option<Span> {
        self.first_doubt
    }
}
