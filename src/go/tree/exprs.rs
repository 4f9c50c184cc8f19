//! Expressions.

use super::{ExprId, FuncId, StmtId, VarId};
use crate::diagnostic::Span;
use crate::go::choices::Question;
use crate::go::constant::Constant;
use crate::go::syntax::ast::Name;
use crate::go::syntax::{BinaryOp, UnaryOp};
use crate::go::types::Type;

#[derive(Debug, Clone)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) ty: Type,
    /// In an instance of generic code, the type as the compiler sees it, if it depends on a type parameter.
    pub(crate) shaped: Option<Shaped>,
    /// `None` for what the author did not write: the compiler has made it, or it is the library's.
    pub(crate) span: Option<Span>,
}

/// Numbers the types of generic code by shape: `[]T` is the same for `int` and `type Age int`, but is no `[]int`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shaped(u32);

impl Shaped {
    /// Of a type parameter, by the underlying type of its argument.
    pub(crate) fn of_parameter(underlying: Type) -> Self {
        Self(2 * underlying.0)
    }

    /// Of any other type, by its number among those.
    pub(crate) fn composed(number: usize) -> Self {
        Self(2 * number as u32 + 1)
    }

    /// Of a type parameter whose argument is itself composed of shapes, as `[]E` is.
    pub(crate) fn with_composed_argument(self) -> Self {
        Self(!self.0)
    }
}

#[derive(Debug, Clone)]
pub(crate) enum ExprKind {
    Const(Constant),
    /// `nil`, or any other zero value.
    Zero,
    /// `_` as the target of an assignment.
    Blank,
    Var(VarId),
    Func(FuncRef),
    Closure(FuncId),
    /// `receiver.M`. Calling it calls `wrapper` with the receiver first. `method` is unknown for an interface.
    MethodValue {
        receiver: ExprId,
        method: Option<FuncId>,
        wrapper: FuncId,
    },
    /// `base.f`, of a struct.
    Field {
        base: ExprId,
        index: usize,
    },
    /// `pointer.f`, which the compiler tells from `(*pointer).f`.
    PointerField {
        pointer: ExprId,
        index: usize,
    },
    Deref {
        pointer: ExprId,
    },
    Address {
        place: ExprId,
    },
    /// Of an array, slice or string.
    Index {
        base: ExprId,
        index: ExprId,
    },
    MapIndex {
        map: ExprId,
        key: ExprId,
    },
    /// Of a slice, string or pointer to an array.
    Slice {
        base: ExprId,
        low: Option<ExprId>,
        high: Option<ExprId>,
        max: Option<ExprId>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `&&` or `||`. The compiler does not look for constants inside parentheses.
    Logical {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        parenthesized: bool,
    },
    Convert {
        how: Conversion,
        operand: ExprId,
        implicit: bool,
    },
    /// `interface.(T)`. The compiler puts a `proven` one before a method call whose receiver it knows.
    Assert {
        interface: ExprId,
        proven: bool,
    },
    /// A struct, array or slice literal.
    Composite {
        elements: Vec<Element>,
    },
    MapLiteral {
        entries: Vec<Entry>,
    },
    /// `&T{…}`.
    CompositeAddress {
        composite: ExprId,
    },
    /// `new(T)`.
    New,
    /// Of a slice, a map or a channel.
    Make {
        len: Option<ExprId>,
        cap: Option<ExprId>,
    },
    /// A method's receiver is the first argument.
    Call {
        callee: Callee,
        args: Vec<ExprId>,
    },
    /// With `spread`, the one item is a slice or string.
    Append {
        slice: ExprId,
        items: Vec<ExprId>,
        spread: bool,
    },
    Builtin {
        builtin: Builtin,
        args: Vec<ExprId>,
    },
    /// Runs `first`, then gives `value`.
    Sequence {
        first: Vec<StmtId>,
        value: ExprId,
    },
    /// A call whose body stands in its place. `setup` assigns the parameters, and `body` the results.
    Inlined {
        setup: Vec<StmtId>,
        body: StmtId,
        results: Vec<VarId>,
    },
    /// An operand that the compiler may read early or late. It was read into `early` too, and both must agree.
    ReadTwice {
        early: VarId,
        late: ExprId,
        doubt: Question,
    },
    Sugar(Sugar),
}

/// What the source can say, and `simplify` rewrites.
#[derive(Debug, Clone)]
pub(crate) enum Sugar {
    /// `receiver.M`, not called.
    Selection {
        receiver: ExprId,
        method: Callee,
    },
    /// The first value of a call with several, or of `v, ok`. The others follow as [`Self::Unpacked`].
    Unpack {
        values: ExprId,
        types: Type,
    },
    Unpacked {
        index: usize,
    },
    /// The arguments that make up a variadic parameter.
    Variadic {
        elements: Vec<ExprId>,
    },
    /// `new(value)`.
    NewOf {
        value: ExprId,
    },
    /// `unsafe.Sizeof` and its kin, where the answer depends on a type parameter.
    Measure {
        what: Measure,
        operand: ExprId,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Size,
    Alignment,
    Offset,
}

/// A declared function or method, as code names it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct FuncRef {
    pub(crate) func: FuncId,
    pub(crate) dictionary: Dictionary,
}

/// Where generic code gets the dictionary that it is called with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Dictionary {
    /// The code is not generic.
    None,
    /// The type arguments are known: `Map[int]`.
    Static,
    /// It is an entry of the caller's own: `Map[T]`.
    Derived,
    /// A literal captured it.
    Captured,
}

#[derive(Debug, Clone)]
pub(crate) enum Callee {
    Static(FuncRef),
    Value(ExprId),
    /// A method of an interface.
    Interface(Name),
    /// A method of a type parameter. The compiler finds it in the dictionary, and so knows nothing about it.
    Constraint(Name),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Conversion {
    /// To the type that the operand already has.
    Identity,
    /// To another type with the same representation.
    Retype,
    Number,
    ToInterface,
    /// From an interface with methods to another interface type.
    BetweenInterfaces,
    /// From a rune, or a slice of bytes or runes.
    ToString,
    /// From a string, to bytes or runes.
    ToSlice,
    ToArray,
    ToArrayPointer,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Element {
    /// The field's number, or the index.
    pub(crate) position: u64,
    /// Whether the author wrote the position out.
    pub(crate) keyed: bool,
    pub(crate) value: ExprId,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) key: ExprId,
    pub(crate) value: ExprId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    Len,
    Cap,
    Copy,
    Clear,
    Delete,
    Min,
    Max,
    Panic,
    Recover,
    Print,
    Println,
    /// `unsafe`'s `SliceData`, `StringData`, `Slice`, `String` and `Add`.
    SliceData,
    StringData,
    UnsafeSlice,
    UnsafeString,
    UnsafeAdd,
    Send,
    Receive,
    Close,
    /// The subject of the `switch` that a `select` is. Its operands are the cases, and it gives the number of one that is ready.
    Select {
        has_default: bool,
    },
    /// A case of that, which sends if it is chosen.
    SendCase,
    /// One whose clause then receives.
    ReceiveCase {
        comma_ok: bool,
    },
    /// Panics for a function that has misused the body of a range over it.
    PanicRangeState,
    /// Stands for the running call of this function, so that the bodies of its loops can defer until that ends.
    DeferFrame,
}

impl Conversion {
    /// Whether the compiler generates no code for it.
    pub(crate) fn is_free(self) -> bool {
        matches!(self, Self::Identity | Self::Retype)
    }
}

impl Element {
    /// The elements of a literal that lists `values` with no keys.
    pub(crate) fn listed(values: impl IntoIterator<Item = ExprId>) -> Vec<Self> {
        (0..).zip(values).map(|(position, value)| Self { position, keyed: false, value }).collect()
    }

    /// The length of the array that holds `elements`.
    pub(crate) fn extent(elements: &[Self]) -> u64 {
        elements.iter().map(|element| element.position + 1).max().unwrap_or(0)
    }
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, ty: Type, span: impl Into<Option<Span>>) -> Self {
        Self { kind, ty, shaped: None, span: span.into() }
    }

    pub(crate) fn constant(&self) -> Option<&Constant> {
        if let ExprKind::Const(constant) = &self.kind { Some(constant) } else { None }
    }

    pub(crate) fn var(&self) -> Option<VarId> {
        if let ExprKind::Var(var) = self.kind { Some(var) } else { None }
    }

    /// Whether it keeps the length of an array from being a constant. A conversion does not.
    pub(crate) fn is_written_as_call(&self) -> bool {
        use ExprKind::{Append, Builtin, Call, Make, New};
        matches!(
            self.kind,
            Call { .. } | Append { .. } | Builtin { .. } | Make { .. } | New | ExprKind::Sugar(Sugar::NewOf { .. })
        )
    }

    /// Like [`Self::is_written_as_call`], and also for a call that has been inlined since.
    pub(crate) fn was_call(&self) -> bool {
        self.is_written_as_call() || matches!(self.kind, ExprKind::Inlined { .. })
    }

    pub(crate) fn is_blank(&self) -> bool {
        matches!(self.kind, ExprKind::Blank)
    }
}
