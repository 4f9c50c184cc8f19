//! The expressions of the tree.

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
    /// In an instance of generic code, the shape of the expression's type, if that depends on a type parameter.
    pub(crate) shaped: Option<Shaped>,
    /// Where the expression is written. `None` if the compiler made it, or if it is in the library.
    pub(crate) span: Option<Span>,
}

/// Identifies a type of generic code as the compiler sees it, with shapes in place of the type parameters. `[]T` has
/// the same number for `T = int` and for `type Age int`, but is another type than a plain `[]int`.
///
/// Type parameters get even numbers, and other types odd ones, so that the two never collide.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shaped(u32);

impl Shaped {
    /// The shape of a type parameter whose argument has this underlying type.
    pub(crate) fn of_parameter(underlying: Type) -> Self {
        Self(2 * underlying.0)
    }

    /// The shape of a type that is built from type parameters, such as `[]T`. `number` counts such types.
    pub(crate) fn composed(number: usize) -> Self {
        Self(2 * number as u32 + 1)
    }

    /// The shape that this type parameter has if its argument is itself built from shapes. With `E = int`, the compiler
    /// tells the `S` of `Sort[[]E]` from that of `Sort[[]int]`. Inverting the bits gives a number that no other shape
    /// has.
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
    /// A declared function or method, used as a value.
    Func(FuncRef),
    /// A function literal, whether or not it captures anything.
    Closure(FuncId),
    /// `receiver.M`, used as a value. Calling the value calls `wrapper` with the receiver as its first argument.
    /// `method` is `None` if the receiver is an interface.
    MethodValue {
        receiver: ExprId,
        method: Option<FuncId>,
        wrapper: FuncId,
    },
    /// `base.f`, where `base` is a struct and `f` is its field with the number `index`.
    Field {
        base: ExprId,
        index: usize,
    },
    /// `pointer.f`. The compiler has another node for this than for `(*pointer).f`.
    PointerField {
        pointer: ExprId,
        index: usize,
    },
    /// `*pointer`.
    Deref {
        pointer: ExprId,
    },
    /// `&place`, for anything but a composite literal.
    Address {
        place: ExprId,
    },
    /// `base[index]`, where `base` is an array, a slice or a string.
    Index {
        base: ExprId,
        index: ExprId,
    },
    MapIndex {
        map: ExprId,
        key: ExprId,
    },
    /// `base[low:high:max]`, where `base` is a slice, a string or a pointer to an array.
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
    /// `left && right` or `left || right`. Whether it is `parenthesized` matters because some compilers don't look for
    /// constant conditions inside parentheses.
    Logical {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        parenthesized: bool,
    },
    /// `T(operand)`. It is `implicit` if the source does not spell it out, as when a value is assigned to an interface.
    Convert {
        how: Conversion,
        operand: ExprId,
        implicit: bool,
    },
    /// `interface.(T)`. It is `proven` if the compiler has added it to devirtualize a method call, and so knows that
    /// the interface holds a `T` unless it is nil.
    Assert {
        interface: ExprId,
        proven: bool,
    },
    /// A struct, array or slice literal.
    Composite {
        elements: Vec<Element>,
    },
    /// `map[K]V{…}`. The order pass moves some of the entries out, and `size` is how many there were.
    MapLiteral {
        entries: Vec<Entry>,
        size: usize,
    },
    /// `&T{…}`.
    CompositeAddress {
        composite: ExprId,
    },
    /// `new(T)`.
    New,
    /// `make(T, len, cap)`, for a slice, a map or a channel.
    Make {
        len: Option<ExprId>,
        cap: Option<ExprId>,
    },
    /// A call of a function or method. A method's receiver is the first argument.
    Call {
        callee: Callee,
        args: Vec<ExprId>,
    },
    /// `append(slice, items…)`. With `spread` it is `append(slice, more...)`, and the one item is a slice or a string.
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
    /// An inlined call. `setup` assigns the arguments to the parameters, `body` assigns the `results`, and those are
    /// the call's value.
    Inlined {
        setup: Vec<StmtId>,
        body: StmtId,
        results: Vec<VarId>,
    },
    /// An operand that the compiler may read before or after a call, where the model can't tell which. An earlier
    /// statement has read it into `early`, and `late` reads it again. If the two values differ, the program is refused
    /// with the message of `doubt`.
    ReadTwice {
        early: VarId,
        late: ExprId,
        doubt: Question,
    },
    Sugar(Sugar),
}

/// Shorthand that the checker leaves as it is written, and `simplify` spells out. No later pass sees it.
#[derive(Debug, Clone)]
pub(crate) enum Sugar {
    /// `receiver.M`, used as a value and not called.
    Selection { receiver: ExprId, method: Callee },
    /// The first value of `values`, which is a call with several results or a comma-ok expression. `types` is the tuple
    /// of all their types. The other values follow in the same list, as [`Self::Unpacked`].
    Unpack { values: ExprId, types: Type },
    /// The value at `index` of the nearest [`Self::Unpack`] before it.
    Unpacked { index: usize },
    /// The arguments that make up a variadic parameter.
    Variadic { elements: Vec<ExprId> },
    /// `new(value)`.
    NewOf { value: ExprId },
    /// `unsafe.Sizeof` and its kin, where the answer depends on a type parameter.
    Measure { what: Measure, operand: ExprId },
}

/// Which of `unsafe.Sizeof`, `unsafe.Alignof` and `unsafe.Offsetof` is called.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Size,
    Alignment,
    Offset,
}

/// A reference to a declared function or method, with the dictionary to pass if it is generic.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct FuncRef {
    pub(crate) func: FuncId,
    pub(crate) dictionary: Dictionary,
}

/// Where generic code gets the dictionary that it is called with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Dictionary {
    /// The function is not generic, and takes no dictionary.
    None,
    /// The type arguments are known, as in `Map[int]`, so the dictionary is a constant.
    Static,
    /// The type arguments depend on the caller's, as in `Map[T]`, so the dictionary is an entry in the caller's own.
    Derived,
    /// The call is in a function literal that has captured the dictionary.
    Captured,
}

/// What a call calls.
#[derive(Debug, Clone)]
pub(crate) enum Callee {
    /// A declared function or method.
    Static(FuncRef),
    /// A function value.
    Value(ExprId),
    /// A method of an interface.
    Interface(Name),
    /// A method of a type parameter. The compiler finds it in the dictionary, and so knows nothing about it.
    Constraint(Name),
}

/// What a conversion does to its operand.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Conversion {
    /// Converts to the type that the operand already has.
    Identity,
    /// Converts to another type with the same representation, as `Celsius(f)` does.
    Retype,
    /// Converts between numeric types.
    Number,
    ToInterface,
    /// Converts an interface with methods to another interface type.
    BetweenInterfaces,
    /// Converts a rune, or a slice of bytes or runes, to a string.
    ToString,
    /// Converts a string to a slice of bytes or runes.
    ToSlice,
    /// Converts a slice to an array.
    ToArray,
    /// Converts a slice to a pointer to an array.
    ToArrayPointer,
}

/// One element of a struct, array or slice literal.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Element {
    /// The number of the struct's field, or the index in the array.
    pub(crate) position: u64,
    /// Whether the element has a key, as in `{x: 1}` or `{3: 1}`.
    pub(crate) keyed: bool,
    /// Whether this is an embedded struct that the source leaves out, and sets by promoted keys. `Outer{x: 1}` is kept as
    /// `Outer{Inner: Inner{x: 1}}`.
    pub(crate) is_implied: bool,
    pub(crate) value: ExprId,
}

/// One `key: value` of a map literal.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) key: ExprId,
    pub(crate) value: ExprId,
}

/// The built-in functions other than `append`, `make` and `new`, and other operations that have the form of a call.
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
    /// `unsafe.SliceData`.
    SliceData,
    /// `unsafe.StringData`.
    StringData,
    UnsafeSlice,
    UnsafeString,
    UnsafeAdd,
    /// `channel <- value`.
    Send,
    /// `<-channel`.
    Receive,
    Close,
    /// A `select` statement is a `switch` with this as its subject. The operands are the [`Self::SendCase`]s and
    /// [`Self::ReceiveCase`]s, and the value is the number of one that is ready.
    Select {
        has_default: bool,
    },
    /// `case channel <- value` of a `select`. The value is sent if the case is chosen.
    SendCase,
    /// `case <-channel` of a `select`, which only waits. The receive itself is the first statement of the clause.
    /// `comma_ok` is set for `case v, ok := <-channel`.
    ReceiveCase {
        comma_ok: bool,
    },
    /// Panics because an iterator has misused the body of a range over it, for example by calling it after a `break`.
    /// The operand is the loop's state (`panicrangestate` in Go's runtime).
    PanicRangeState,
    /// Gives a token for the running call of this function. The body of a range over a function uses it to defer a call
    /// until that function returns (`deferrangefunc` in Go's runtime).
    DeferFrame,
    /// The call of `runtime.KeepAlive` that the compiler adds in a loop over `b.Loop()`. It does nothing.
    KeepAlive,
}

impl Conversion {
    /// Whether the conversion changes only the type, so that the compiler generates no code for it.
    pub(crate) fn is_free(self) -> bool {
        matches!(self, Self::Identity | Self::Retype)
    }
}

impl Element {
    /// The elements of a composite literal that lists `values` with no keys.
    pub(crate) fn listed(values: impl IntoIterator<Item = ExprId>) -> Vec<Self> {
        (0..).zip(values).map(|(position, value)| Self { position, keyed: false, is_implied: false, value }).collect()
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

    /// Whether the expression is a call of a function, built-in or not. A conversion does not count. The length of an
    /// array is a constant only if its operand has no such call.
    pub(crate) fn is_written_as_call(&self) -> bool {
        use ExprKind::{Append, Builtin, Call, Make, New};
        matches!(
            self.kind,
            Call { .. } | Append { .. } | Builtin { .. } | Make { .. } | New | ExprKind::Sugar(Sugar::NewOf { .. })
        )
    }

    /// Whether the expression is a call in the source, even if it has been inlined since.
    pub(crate) fn was_call(&self) -> bool {
        self.is_written_as_call() || matches!(self.kind, ExprKind::Inlined { .. })
    }

    pub(crate) fn is_blank(&self) -> bool {
        matches!(self.kind, ExprKind::Blank)
    }
}
