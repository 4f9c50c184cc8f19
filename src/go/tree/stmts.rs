//! Statements.

use super::{ExprId, FuncId, StmtId, VarId};
use crate::diagnostic::Span;
use crate::go::syntax::BinaryOp;
use crate::go::syntax::ast::Name;

/// Names a statement that `break` or `continue` can leave.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub(super) u32);

#[derive(Debug, Clone)]
pub(crate) enum Stmt {
    /// `var x T`.
    Declare(VarId),
    /// One value for each target. `defines` are the targets that come into being here. The compiler has one
    /// kind of statement for a single target and a `parallel` one for several, which it also uses for its own.
    Assign {
        targets: Vec<ExprId>,
        values: Vec<ExprId>,
        defines: Vec<VarId>,
        parallel: bool,
    },
    /// Defines one temporary for each value of a call, or of `v, ok`.
    Unpack {
        defines: Vec<VarId>,
        values: ExprId,
    },
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    Eval(ExprId),
    Block(Vec<StmtId>),
    /// A block that [`Self::Break`] can leave. It is the body of the call `inlined`, if that is set.
    Breakable {
        label: Label,
        inlined: Option<InlinedCall>,
        body: Vec<StmtId>,
    },
    If {
        condition: ExprId,
        then: Vec<StmtId>,
        otherwise: Vec<StmtId>,
    },
    For(Box<For>),
    Range(Box<Range>),
    Switch(Box<Switch>),
    TypeSwitch(Box<TypeSwitch>),
    /// Where the author wrote a label.
    Labeled,
    Break(Label),
    Continue(Label),
    /// With no values, the result variables as they stand.
    Return(Vec<ExprId>),
    /// After `simplify`, the call has no arguments and no results.
    Defer {
        call: ExprId,
        /// In the body of a range over a function, the [`Builtin::DeferFrame`](super::Builtin::DeferFrame) that the call waits for.
        frame: Option<ExprId>,
    },
    /// Panics if an interface is nil.
    CheckNil {
        interface: ExprId,
    },
    /// Copies a slice from its stack buffer to the heap. `append` is one of those that fill the buffer.
    MoveToHeap {
        slice: VarId,
        keeps_capacity: bool,
        append: Span,
    },
    /// A point at which the program is looked at. It has no effect on the program.
    Mark(Box<Mark>),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct InlinedCall {
    pub(crate) callee: FuncId,
    pub(crate) span: Option<Span>,
}

#[derive(Debug, Clone)]
pub(crate) struct For {
    pub(crate) label: Label,
    pub(crate) init: Vec<StmtId>,
    pub(crate) condition: Option<ExprId>,
    pub(crate) post: Vec<StmtId>,
    pub(crate) body: Vec<StmtId>,
}

#[derive(Debug, Clone)]
pub(crate) struct Range {
    pub(crate) label: Label,
    pub(crate) over: ExprId,
    pub(crate) key: Option<ExprId>,
    pub(crate) value: Option<ExprId>,
    pub(crate) defines: Vec<VarId>,
    pub(crate) body: Vec<StmtId>,
    pub(crate) iteration_order: IterationOrder,
    /// The length of an array, if the language makes it a constant and leaves the operand unevaluated. That takes a
    /// range without a second variable, an operand without a call, and a type that is no type parameter.
    pub(crate) constant_length: Option<u64>,
}

/// Whether the order of the turns of a range over a map can matter.
#[derive(Debug, Clone, Copy)]
pub(crate) enum IterationOrder {
    MayMatter,
    Commutes(Effects),
    /// The library passes each entry on to a function, whose own effects decide.
    UpToCallee,
}

/// What is left to check, while it runs, of code that has the same result in any order.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Effects {
    /// It changes nothing but where it leaves the loop, and can't panic.
    pub(crate) only_searches: bool,
    /// It appends, so that the elements are in the map's order.
    pub(crate) appends: bool,
    /// It fills the elements of a slice one after another, to the same effect.
    pub(crate) fills: bool,
    /// It appends to several slices, whose growths then come in that order too.
    pub(crate) interleaves_growths: bool,
    /// It counts on its first variable being another in each turn.
    pub(crate) needs_distinct_keys: bool,
    /// It writes to a map at another key than that, which must not be the map of the range.
    pub(crate) writes_other_keys: bool,
    /// It sets such an entry, and must not set it again.
    pub(crate) sets_other_keys: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Switch {
    pub(crate) label: Label,
    /// With none, the cases are conditions.
    pub(crate) subject: Option<ExprId>,
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Debug, Clone)]
pub(crate) struct Clause {
    /// Empty for `default`.
    pub(crate) cases: Vec<ExprId>,
    pub(crate) body: Vec<StmtId>,
    pub(crate) falls_through: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct TypeSwitch {
    pub(crate) label: Label,
    pub(crate) subject: ExprId,
    pub(crate) clauses: Vec<TypeClause>,
}

#[derive(Debug, Clone)]
pub(crate) struct TypeClause {
    /// The zero value of each type, which for `case nil` is the untyped one. Empty for `default`.
    pub(crate) cases: Vec<ExprId>,
    /// The `v` of `switch v := x.(type)`. Each clause has its own.
    pub(crate) variable: Option<VarId>,
    pub(crate) body: Vec<StmtId>,
}

#[derive(Debug, Clone)]
pub(crate) struct Mark {
    /// The statement that has just run or, before a call, is running.
    pub(crate) span: Span,
    pub(crate) moment: Moment,
    pub(crate) visible: Vec<VarId>,
    pub(crate) in_loop: bool,
    /// Before a statement: the integer variables that it slices or indexes by.
    pub(crate) operands: Vec<Name>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    /// A statement starts.
    Before,
    /// A simple statement or a `defer` has ended.
    After,
    /// A loop starts.
    LoopStarts,
    /// The loop's header runs, before the first iteration or between two.
    LoopHeader,
    LoopEnded,
    /// The body of a function without results has run to its closing brace, or a block of a chain to its end.
    BodyEnded,
    /// A function has received its arguments.
    Entered,
    /// The author's `// snapshot` comment, with where its title is.
    Snapshot(Span),
    /// `main` comes to the statements of the block with this number.
    Begins(usize),
    /// They are done. The variables are those that they declared.
    Ends(usize),
    /// A part of that block runs before `main`.
    Prepares(usize),
    /// The statement starts that the inquiry with this number is about.
    Opens(usize),
    /// It is done. The function takes the variables, or their addresses, and gives the values that were asked for.
    Answers(usize, Option<FuncId>),
}

impl Stmt {
    /// The variables that this statement itself brings into being.
    pub(crate) fn defines(&self) -> impl Iterator<Item = VarId> {
        let (listed, clauses): (&[VarId], &[TypeClause]) = match self {
            Self::Declare(var) => (std::slice::from_ref(var), &[]),
            Self::Assign { defines, .. } | Self::Unpack { defines, .. } => (defines, &[]),
            Self::Range(range) => (&range.defines, &[]),
            Self::TypeSwitch(switch) => (&[], &switch.clauses),
            Self::Update { .. }
            | Self::Eval(_)
            | Self::Block(_)
            | Self::Breakable { .. }
            | Self::If { .. }
            | Self::For(_)
            | Self::Switch(_)
            | Self::Labeled
            | Self::Break(_)
            | Self::Continue(_)
            | Self::Return(_)
            | Self::Defer { .. }
            | Self::CheckNil { .. }
            | Self::MoveToHeap { .. }
            | Self::Mark(_) => (&[], &[]),
        };
        listed.iter().copied().chain(clauses.iter().filter_map(|clause| clause.variable))
    }
}
