//! A checked program: names resolved, types known, conversions explicit and dead branches gone.

use std::rc::Rc;

use super::constant::Constant;
use super::library::Routine;
use super::syntax::ast::Name;
use super::syntax::{BinaryOp, UnaryOp};
use super::types::{Shape, Type, Types};
use crate::diagnostic::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct VarId(pub(crate) usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FuncId(pub(crate) usize);

/// Names a statement that `break` or `continue` can leave.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub(crate) usize);

impl Label {
    /// The end of the innermost inlined call.
    pub(crate) const RETURN: Self = Self(0);
}

#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) types: Rc<Types>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) functions: Vec<Function>,
    /// Initialises the package's variables, then calls each `init` and `main`.
    pub(crate) entry: FuncId,
    /// Whether the checker dropped code that can never run.
    pub(crate) pruned: bool,
    pub(crate) hidden: HiddenTypes,
}

/// The pointer types that library functions return inside interfaces, if the program calls such a function.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct HiddenTypes {
    /// Stands for every error of the library and the runtime.
    pub(crate) error: Option<Type>,
    /// Of `sort.Reverse`.
    pub(crate) reversed: Option<Type>,
}

#[derive(Debug, Clone)]
pub(crate) struct Variable {
    /// Empty for a temporary.
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) global: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Function {
    pub(crate) name: Name,
    pub(crate) span: Span,
    /// A method's receiver comes first.
    pub(crate) params: Vec<VarId>,
    pub(crate) results: Vec<VarId>,
    pub(crate) body: Vec<Stmt>,
    /// Set for a library function, which has no body.
    pub(crate) routine: Option<&'static Routine>,
    pub(crate) noinline: bool,
    /// An instance of generic code, which the real compiler shares between types.
    pub(crate) generic: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Expr {
    pub(crate) op: Op,
    pub(crate) args: Vec<Expr>,
    pub(crate) ty: Type,
    pub(crate) span: Span,
}

/// What an expression does with its `args`.
#[derive(Debug, Clone)]
pub(crate) enum Op {
    Const(Constant),
    /// `nil`, or any other zero value.
    Zero,
    /// A slice bound that was left out, or `_` as the target of an assignment.
    Absent,
    Var(VarId),
    Func(FuncId),
    Closure(Box<Function>),
    /// A method value, bound to its receiver.
    Bind(Callee),
    Field(usize),
    Deref,
    Address,
    /// Of an array, slice or string.
    Index,
    MapIndex,
    /// Of a slice, string or pointer to an array; then low, high and max.
    Slice,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Convert(Conversion),
    Assert,
    /// Whether an interface holds this type or, for `None`, nothing.
    Holds(Option<Type>),
    /// A map index or assertion with its second result.
    CommaOk,
    /// Stores the values of a call or comma-ok in these temporaries, and gives the first.
    Unpack(Vec<VarId>),
    /// A struct, array or slice literal: which field or element each argument is.
    Literal(Rc<[u64]>),
    /// Keys and values in turn.
    MapLiteral,
    /// `new(T)`, `new(value)` or `&T{}`.
    New,
    Call(Callee),
    /// A call whose body stands in its place.
    Inlined(Box<Inlined>),
    Append(Box<AppendSite>),
    Builtin(Builtin),
}

#[derive(Debug, Clone)]
pub(crate) enum Callee {
    Static(FuncId),
    /// A method of a type parameter. The compiler looks it up in a dictionary, and so knows nothing about it.
    Dictionary(FuncId),
    /// The first argument is the function.
    Value,
    /// The first argument is an interface that has this method.
    Method(Name),
}

#[derive(Debug, Clone)]
pub(crate) struct Inlined {
    /// Its `return`s have become assignments that break to [`Label::RETURN`].
    pub(crate) function: Function,
    /// Whether the first argument is the function value that was called, and no parameter.
    pub(crate) through_value: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Conversion {
    /// The representation stays the same.
    Retype,
    Number,
    ToInterface,
    /// From a rune, or a slice of bytes or runes.
    ToString,
    /// From a string, to bytes or runes.
    ToSlice,
    ToArray,
    ToArrayPointer,
}

#[derive(Debug, Clone)]
pub(crate) struct AppendSite {
    pub(crate) spread: bool,
    /// What the result is assigned to, as the author wrote it. Tables list growths under this name.
    pub(crate) name: Name,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    Len,
    Cap,
    Make,
    Copy,
    Clear,
    Delete,
    Min,
    Max,
    Panic,
    Recover,
    Print,
    Println,
    SliceData,
}

#[derive(Debug, Clone)]
pub(crate) enum Stmt {
    /// Brings a new variable into being, holding its zero value.
    Declare(VarId),
    /// Targets, values, and those of the targets that come into being here.
    Assign(Vec<Expr>, Vec<Expr>, Vec<VarId>),
    Update(BinaryOp, Box<[Expr; 2]>),
    Eval(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Loop(Box<Loop>),
    Range(Box<Range>),
    Switch(Label, Vec<Clause>),
    Break(Label),
    Continue(Label),
    /// With no values, the result variables as they stand.
    Return(Vec<Expr>),
    /// A function value with no parameters, and whether it only wraps the call that the author deferred.
    Defer(Expr, bool),
    /// A point that the memory view may draw. It has no effect on the program.
    Mark(Mark),
}

#[derive(Debug, Clone)]
pub(crate) struct Loop {
    pub(crate) label: Label,
    pub(crate) init: Vec<Stmt>,
    pub(crate) condition: Option<Expr>,
    pub(crate) post: Vec<Stmt>,
    pub(crate) body: Vec<Stmt>,
    /// The variables of which each iteration has its own copy.
    pub(crate) fresh: Vec<VarId>,
}

#[derive(Debug, Clone)]
pub(crate) struct Range {
    pub(crate) label: Label,
    pub(crate) over: Expr,
    pub(crate) declared: Vec<VarId>,
    /// Whether each iteration has its own copy of the declared variables.
    pub(crate) fresh: bool,
    /// Where the key and the value go.
    pub(crate) targets: [Expr; 2],
    pub(crate) body: Vec<Stmt>,
}

#[derive(Debug, Clone)]
pub(crate) struct Clause {
    /// Empty for `default`.
    pub(crate) conditions: Vec<Expr>,
    pub(crate) body: Vec<Stmt>,
    pub(crate) falls_through: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Mark {
    /// The statement that has just run or, before a call, is running.
    pub(crate) span: Span,
    pub(crate) moment: Moment,
    pub(crate) visible: Rc<[VarId]>,
    pub(crate) in_loop: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    Before,
    After,
    /// A function has received its arguments.
    Entered,
    /// The author's `// snapshot` comment.
    Snapshot,
}

impl Expr {
    pub(crate) fn new(op: Op, args: Vec<Expr>, ty: Type, span: Span) -> Self {
        Self { op, args, ty, span }
    }

    pub(crate) fn leaf(op: Op, ty: Type, span: Span) -> Self {
        Self::new(op, Vec::new(), ty, span)
    }

    /// This expression as the only argument of `op`.
    pub(crate) fn wrap(self, op: Op, ty: Type) -> Self {
        let span = self.span;
        Self::new(op, vec![self], ty, span)
    }

    pub(crate) fn constant(&self) -> Option<&Constant> {
        if let Op::Const(constant) = &self.op { Some(constant) } else { None }
    }

    pub(crate) fn var(&self) -> Option<VarId> {
        if let Op::Var(var) = self.op { Some(var) } else { None }
    }

    /// Looks through conversions that change nothing but the type.
    pub(crate) fn unconverted(&self) -> &Expr {
        if matches!(self.op, Op::Convert(Conversion::Retype)) { self.args[0].unconverted() } else { self }
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self.op, Op::Absent)
    }

    /// The expression that this one is a field or array element of, or itself.
    pub(crate) fn outermost(&self, types: &Types) -> &Expr {
        match self.op {
            Op::Field(_) => self.args[0].outermost(types),
            Op::Index if types.core(self.args[0].ty).is_array() => self.args[0].outermost(types),
            _ => self,
        }
    }

    pub(crate) fn is_addressable(&self, types: &Types) -> bool {
        let outermost = self.outermost(types);
        match outermost.op {
            Op::Var(_) | Op::Deref => true,
            Op::Index => matches!(types.core(outermost.args[0].ty), Shape::Slice(_)),
            _ => false,
        }
    }

    /// Whether both name the same place, and evaluating either has no effect.
    pub(crate) fn is_same_place(&self, other: &Expr) -> bool {
        let same_op = match (&self.op, &other.op) {
            (Op::Var(a), Op::Var(b)) => a == b,
            (Op::Field(a), Op::Field(b)) => a == b,
            (Op::Const(a), Op::Const(b)) => a == b,
            (Op::Unary(a), Op::Unary(b)) => a == b,
            (Op::Binary(a), Op::Binary(b)) => a == b && !a.is_comparison() && !a.is_logical(),
            (Op::Convert(a), Op::Convert(b)) => a == b && matches!(a, Conversion::Retype | Conversion::Number),
            (Op::Deref, Op::Deref) | (Op::Index, Op::Index) | (Op::MapIndex, Op::MapIndex) => true,
            _ => false,
        };
        same_op && self.ty == other.ty && self.args.iter().zip(&other.args).all(|(a, b)| a.is_same_place(b))
    }
}
