//! The statements of the tree.

use super::{ExprId, FuncId, StmtId, VarId};
use crate::diagnostic::Span;
use crate::go::syntax::BinaryOp;
use crate::go::syntax::ast::Name;

/// Names a statement that `break` or `continue` can leave, or the place that a `goto` jumps to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub(super) u32);

#[derive(Debug, Clone)]
pub(crate) enum Stmt {
    /// `var x T`.
    Declare(VarId),
    /// `targets = values`, with one value for each target. `defines` are the variables that the statement declares, as
    /// `:=` does.
    ///
    /// `parallel` tells the compiler's node for several targets (`OAS2`) from the one for a single target (`OAS`). They
    /// differ in cost and order, and the compiler also uses the first for some single assignments that it makes itself.
    Assign {
        targets: Vec<ExprId>,
        values: Vec<ExprId>,
        defines: Vec<VarId>,
        parallel: bool,
    },
    /// `t1, t2 := values`, where `values` is a call with several results or a comma-ok expression such as `m[k]`. The
    /// variables are temporaries.
    Unpack {
        defines: Vec<VarId>,
        values: ExprId,
    },
    /// `target op= value`, which also stands for `target++` and `target--`.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    /// An expression statement.
    Eval(ExprId),
    Block(Vec<StmtId>),
    /// A block that [`Self::Break`] can leave. If `inlined` is set, the block is the body of that inlined call, and
    /// each `return` in it has become a `break`.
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
    /// Marks where the author wrote a label that no `goto` names. It does nothing, so passes also use it as a placeholder
    /// while they have taken a statement out of the tree.
    Labeled,
    /// A label that a [`Self::Goto`] names. Every such jump is in the same list of statements, or inside one of them.
    GotoTarget(Label),
    Goto(Label),
    Break(Label),
    Continue(Label),
    /// `return values`. If there are no values, the function returns its result variables as they are.
    Return(Vec<ExprId>),
    /// `defer call`. After `simplify`, the call has no arguments and no results.
    Defer {
        call: ExprId,
        /// In the body of a range over a function: the [`Builtin::DeferFrame`](super::Builtin::DeferFrame) of the
        /// function around the loop, whose return runs the call.
        frame: Option<ExprId>,
    },
    /// Panics if an interface is nil.
    CheckNil {
        interface: ExprId,
    },
    /// Copies a slice from its stack buffer to the heap, if it is still in the buffer. `append` is the span of one of
    /// the appends that fill the buffer, under which the move is recorded.
    MoveToHeap {
        slice: VarId,
        keeps_capacity: bool,
        append: Span,
    },
    /// The point at which the compiler allocates a variable that is moved to the heap. That is ahead of the statement that
    /// declares it, and so before any call in its first value. It matters only for counting allocations.
    Allocate(VarId),
    /// A point at which the page can look at the running program. It has no effect on the program.
    Mark(Box<Mark>),
}

/// The function that an inlined call calls, and where the call is written.
#[derive(Debug, Clone, Copy)]
pub(crate) struct InlinedCall {
    pub(crate) callee: FuncId,
    pub(crate) span: Option<Span>,
}

/// `for init; condition; post { body }`.
#[derive(Debug, Clone)]
pub(crate) struct For {
    pub(crate) label: Label,
    pub(crate) init: Vec<StmtId>,
    pub(crate) condition: Option<ExprId>,
    pub(crate) post: Vec<StmtId>,
    pub(crate) body: Vec<StmtId>,
}

/// `for key, value := range over { body }`.
#[derive(Debug, Clone)]
pub(crate) struct Range {
    pub(crate) label: Label,
    pub(crate) over: ExprId,
    pub(crate) key: Option<ExprId>,
    pub(crate) value: Option<ExprId>,
    /// The variables that the loop declares. It is empty for `for key, value = range`.
    pub(crate) defines: Vec<VarId>,
    pub(crate) body: Vec<StmtId>,
    pub(crate) iteration_order: IterationOrder,
    /// The length of the array, if the language makes it a constant and leaves `over` unevaluated. That holds if the
    /// loop has no second variable, `over` has no call in it, and its type is not a type parameter.
    pub(crate) constant_length: Option<u64>,
}

/// Whether the order of the iterations can change the result of a range over a map or a function. `simplify/commuting/`
/// works it out.
#[derive(Debug, Clone, Copy)]
pub(crate) enum IterationOrder {
    /// The order may change the result.
    MayMatter,
    /// Every order gives the same result, as long as the loop passes the checks that these effects call for.
    Commutes(Effects),
    /// The loop is in the library, as in `maps.Keys`, and passes each entry on to a function. The
    /// [`effects`](super::Function::effects) of that function decide.
    UpToCallee,
}

/// What a loop does whose iterations commute. The evaluator reads this to know what is left to check at run time.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Effects {
    /// The loop can't panic, and changes nothing except just before it exits, as in
    /// `if v == x { found = true; break }`. It needs no checks.
    pub(crate) only_searches: bool,
    /// The loop appends to a slice. The new elements are in the map's order, so they can't be read until they are
    /// sorted.
    pub(crate) appends: bool,
    /// The loop fills a slice with `s[i] = k; i++`. Those elements are in the map's order, so they can't be read until
    /// they are sorted.
    pub(crate) fills: bool,
    /// The loop may grow several slices, so a view that lists the growths would list them in the map's order.
    pub(crate) interleaves_growths: bool,
    /// The loop writes to `other[k]`, where `k` is its first variable. That commutes only if `k` differs in each
    /// iteration.
    pub(crate) needs_distinct_keys: bool,
    /// The loop writes to a map at some other key than its own, as `count[v]++` does. That map must not be the one that
    /// it ranges over.
    pub(crate) writes_other_keys: bool,
    /// The loop assigns to a map at some other key than its own, as `inverse[v] = k` does. It must not replace one
    /// value there with another.
    pub(crate) sets_other_keys: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Switch {
    pub(crate) label: Label,
    /// The value that the cases are compared with. If there is none, the cases are conditions.
    pub(crate) subject: Option<ExprId>,
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Debug, Clone)]
pub(crate) struct Clause {
    /// The expressions after `case`. The list is empty for `default`.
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
    /// The types after `case`, each as its zero value. For `case nil` that is the untyped nil. The list is empty for
    /// `default`.
    pub(crate) cases: Vec<ExprId>,
    /// The `v` of `switch v := x.(type)`. Each clause has its own.
    pub(crate) variable: Option<VarId>,
    pub(crate) body: Vec<StmtId>,
}

/// A point at which the page can look at the running program, to draw a frame or to answer an inquiry.
#[derive(Debug, Clone)]
pub(crate) struct Mark {
    /// The statement that has just run or, before a call, is running.
    pub(crate) span: Span,
    pub(crate) moment: Moment,
    /// The variables that can be looked at here.
    pub(crate) visible: Vec<VarId>,
    pub(crate) in_loop: bool,
    /// For a mark before a statement: the names of the integer variables that the statement slices or indexes by.
    pub(crate) operands: Vec<Name>,
}

/// What is happening at a [`Mark`].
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
    /// The program has reached a `// snapshot` comment. The span is that of the comment's title.
    Snapshot(Span),
    /// `main` has reached the statements of the chain's block with this number.
    Begins(usize),
    /// The statements of the block with this number have ended. The visible variables are those that they declared.
    Ends(usize),
    /// Code of the block with this number is about to run before `main`, such as the value of a package variable.
    Prepares(usize),
    /// The statement that the inquiry with this number asks about is starting.
    Opens(usize),
    /// The statement that the inquiry with this number asks about has ended. The function takes the visible variables,
    /// or their addresses, and returns the values that were asked for.
    Answers(usize, Option<FuncId>),
}

impl Stmt {
    /// The expressions that this statement itself assigns to, without those of the statements inside it.
    pub(crate) fn targets(&self) -> impl Iterator<Item = ExprId> {
        let (listed, optional): (&[ExprId], _) = match self {
            Self::Assign { targets, .. } => (targets, [None; 2]),
            Self::Update { target, .. } => (std::slice::from_ref(target), [None; 2]),
            Self::Range(range) => (&[], [range.key, range.value]),
            _ => (&[], [None; 2]),
        };
        listed.iter().copied().chain(optional.into_iter().flatten())
    }

    /// The variables that this statement itself declares, without those of the statements inside it.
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
            | Self::GotoTarget(_)
            | Self::Goto(_)
            | Self::Break(_)
            | Self::Continue(_)
            | Self::Return(_)
            | Self::Defer { .. }
            | Self::CheckNil { .. }
            | Self::MoveToHeap { .. }
            | Self::Allocate(_)
            | Self::Mark(_) => (&[], &[]),
        };
        listed.iter().copied().chain(clauses.iter().filter_map(|clause| clause.variable))
    }
}
