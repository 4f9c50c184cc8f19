//! Turns a range over a function into a call of that function, whose argument is the loop's body as a function literal.
//!
//! The statements are the very ones that the compiler makes (`rangefunc/rewrite.go`), because the inliner counts them.
//!
//! ```go
//! for v := range all { use(v) }
//! // becomes
//! state := READY
//! body := func(v int) bool {
//!     if state != READY { panicrangestate(state) }
//!     state = RUNNING
//!     use(v)
//!     state = READY
//!     return true
//! }
//! all(body)
//! if state == RUNNING { panicrangestate(RECOVERED) }
//! state = EXHAUSTED
//! ```
//!
//! A `continue` of the loop itself becomes `return true`, and a `break` becomes `return false`. Any jump that goes
//! further stores a code in the variable `next` and returns false. The statements after the call test `next`, and carry
//! the jump on:
//!
//! | `next` | Meaning |
//! |---|---|
//! | 0 | No jump is under way |
//! | -1 | `return` from the function |
//! | -2, -3, … | `break` or `continue` of an ordinary loop or switch, or `goto` |
//! | 2 × depth | `break` of the range over a function at that depth, where the outermost has depth 1 |
//! | 2 × depth - 1 | `continue` of that range |

use rustc_hash::FxHashSet;

use crate::diagnostic::Span;
use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{
    Builtin, Callee, Class, Conversion, Dictionary, Expr, ExprId, ExprKind, FuncId, Function, IterationOrder, Label,
    Moment, Node, Origin, Range, Stmt, StmtId, Sugar, Tree, VarId, Variable,
};
use crate::go::types::{Shape, Type, Types};
use crate::runtime::{FrontEndFeature, Target};

// These five are the values of a loop's `state`. `eval/values/panics.rs` has the message of the panic for each.
/// The body has returned false, and must not be called again.
const DONE: i64 = 0;
/// The body may be called.
const READY: i64 = 1;
/// The body is running, or has panicked.
const RUNNING: i64 = 2;
/// The iterator has returned, so the loop is over.
const EXHAUSTED: i64 = 3;
/// The iterator has recovered from a panic of the body, which Go does not allow.
const RECOVERED: i64 = 4;

/// The value of `next` while no jump is under way.
const NO_JUMP: i64 = 0;
/// The value of `next` for a `return`. The jumps to ordinary loops and switches count down from here.
const RETURN: i64 = -1;

/// The value of `next` for a `break` of the range over a function at `depth`. Each depth takes two values.
fn break_code(depth: usize) -> i64 {
    2 * depth as i64
}

/// The value of `next` for a `continue` of the range over a function at `depth`.
fn continue_code(depth: usize) -> i64 {
    break_code(depth) - 1
}

/// The name for a result that the source leaves unnamed. The compiler has to name a result to assign to it from a
/// loop's body, and named results are treated differently later on. No Go identifier can be the same.
const HIDDEN_RESULT_NAME: &str = "#";

pub(super) fn is_over_function(stmt: &Stmt, tree: &Tree, types: &Types) -> bool {
    matches!(stmt, Stmt::Range(range) if matches!(types.shape(tree[range.over].ty), Shape::Func(_)))
}

/// Rewrites every range over a function in `func`, but not those in the function literals inside it.
pub(super) fn rewrite(tree: &mut Tree, types: &mut Types, target: Target, func: FuncId) {
    let mut rewriter = Rewriter {
        tree,
        types,
        target,
        func,
        loops: Vec::new(),
        labels: Vec::new(),
        next: None,
        defer_frame: None,
        jumps: Vec::new(),
    };
    let body = rewriter.tree[func].body.clone();
    for stmt in &body {
        rewriter.note_labels(*stmt, 0);
    }
    for stmt in body {
        rewriter.stmt(stmt);
    }
}

/// A `break`, a `continue` or a `goto`.
#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(Label),
    Continue(Label),
    Goto(Label),
}

impl Jump {
    fn label(self) -> Label {
        let (Self::Break(label) | Self::Continue(label) | Self::Goto(label)) = self;
        label
    }

    fn statement(self) -> Stmt {
        match self {
            Self::Break(label) => Stmt::Break(label),
            Self::Continue(label) => Stmt::Continue(label),
            Self::Goto(label) => Stmt::Goto(label),
        }
    }
}

/// A range over a function that is being rewritten, with the values of `next` to test for after its call.
struct Loop {
    label: Label,
    state: VarId,
    /// Whether to test for a negative `next`: a `return`, or a jump to an ordinary statement further out.
    checks_return: bool,
    /// Whether to test for a `break` of a range over a function around this one.
    checks_break: bool,
    /// Whether to test for a `continue` of the range over a function directly around this one.
    checks_continue: bool,
    /// The jumps to ordinary loops and switches that can be made right after the call, since no other body is in
    /// between.
    jumps: Vec<Jump>,
}

struct Rewriter<'a> {
    tree: &'a mut Tree,
    types: &'a mut Types,
    target: Target,
    func: FuncId,
    /// The ranges over functions around the current statement, outermost first.
    loops: Vec<Loop>,
    /// The labels of the ordinary loops and switches, and those for `goto`, each with how many ranges over functions are around it.
    labels: Vec<(Label, usize)>,
    /// The variable `next`, once a jump needs it. All nested loops share the one of the outermost.
    next: Option<VarId>,
    /// The variable that holds the function's [`Builtin::DeferFrame`], once a body has a `defer`.
    defer_frame: Option<VarId>,
    /// The jumps to ordinary loops and switches that have been given a value of `next`, in the order of those values.
    jumps: Vec<Jump>,
}

impl Rewriter<'_> {
    /// Adds the labels at and below the statement `id` to `labels`. `depth` ranges over functions are around it.
    fn note_labels(&mut self, id: StmtId, mut depth: usize) {
        match &self.tree[id] {
            stmt if is_over_function(stmt, self.tree, self.types) => depth += 1,
            Stmt::For(each) => self.labels.push((each.label, depth)),
            Stmt::Range(range) => self.labels.push((range.label, depth)),
            Stmt::Switch(switch) => self.labels.push((switch.label, depth)),
            Stmt::TypeSwitch(switch) => self.labels.push((switch.label, depth)),
            Stmt::GotoTarget(label) => self.labels.push((*label, depth)),
            _ => {}
        }
        for child in self.tree.children(id) {
            if let Node::Stmt(inner) = child {
                self.note_labels(inner, depth);
            }
        }
    }

    fn stmt(&mut self, id: StmtId) {
        let is_over_function = is_over_function(&self.tree[id], self.tree, self.types);
        match self.tree[id].clone() {
            Stmt::Range(range) if is_over_function => {
                self.tree[id] = Stmt::Block(self.range_as_call(*range));
                return;
            }
            Stmt::Return(values) if !self.loops.is_empty() => return self.return_statement(id, values),
            Stmt::Defer { call, .. } if !self.loops.is_empty() => return self.defer(id, call),
            Stmt::Break(label) => return self.jump(id, Jump::Break(label)),
            Stmt::Continue(label) => return self.jump(id, Jump::Continue(label)),
            Stmt::Goto(label) => return self.jump(id, Jump::Goto(label)),
            _ => {}
        }
        for child in self.tree.children(id) {
            if let Node::Stmt(inner) = child {
                self.stmt(inner);
            }
        }
    }

    fn number(&mut self, value: i64) -> ExprId {
        self.tree.synthesize(ExprKind::Const(Constant::int(value)), Type::INT)
    }

    /// Builds `var = value`.
    fn set(&mut self, var: VarId, value: i64) -> StmtId {
        let target = self.tree.mention(var, None);
        let value = self.number(value);
        self.tree.assign(target, value)
    }

    /// The variable `next`, which is made on first use.
    fn next(&mut self) -> VarId {
        *self.next.get_or_insert_with(|| self.tree.temporary(Type::INT))
    }

    /// Builds `if var op value { then }`.
    fn when(&mut self, var: VarId, op: BinaryOp, value: i64, then: Vec<StmtId>) -> StmtId {
        let left = self.tree.mention(var, None);
        let right = self.number(value);
        let condition = self.tree.synthesize(ExprKind::Binary { op, left, right }, Type::BOOL);
        self.tree.add_stmt(Stmt::If { condition, then, otherwise: Vec::new() })
    }

    /// Builds `panicrangestate(state)`.
    fn panic(&mut self, state: ExprId, span: Option<Span>) -> Vec<StmtId> {
        let kind = ExprKind::Builtin { builtin: Builtin::PanicRangeState, args: vec![state] };
        let call = self.tree.add(Expr::new(kind, self.types.tuple(&[]), span));
        vec![self.tree.add_stmt(Stmt::Eval(call))]
    }

    /// Builds the end of an iteration of the innermost loop: `state = READY; return true` if the loop `goes_on`, and
    /// otherwise `state = DONE; return false`.
    fn end_iteration(&mut self, goes_on: bool) -> Vec<StmtId> {
        let state = self.loops[self.loops.len() - 1].state;
        let result = self.tree.synthesize(ExprKind::Const(Constant::Bool(goes_on)), Type::BOOL);
        vec![self.set(state, if goes_on { READY } else { DONE }), self.tree.add_stmt(Stmt::Return(vec![result]))]
    }

    /// Builds `next = code; state = DONE; return false`, which starts a jump out of the innermost loop.
    fn leave(&mut self, code: i64) -> Vec<StmtId> {
        let next = self.next();
        let mut steps = vec![self.set(next, code)];
        steps.extend(self.end_iteration(false));
        steps
    }

    /// Rewrites a `return` in a loop's body, so that it assigns the results of the outer function and leaves every
    /// loop.
    fn return_statement(&mut self, id: StmtId, values: Vec<ExprId>) {
        let mut steps = Vec::new();
        if !values.is_empty() {
            let results = self.tree[self.func].results.clone();
            for result in &results {
                if self.tree[*result].is_blank() {
                    self.tree[*result].name = Some(HIDDEN_RESULT_NAME.into());
                }
            }
            let targets = results.iter().map(|result| self.tree.mention(*result, None)).collect();
            let parallel = values.len() > 1;
            steps.push(self.tree.add_stmt(Stmt::Assign { targets, values, defines: Vec::new(), parallel }));
        }
        for each in &mut self.loops {
            each.checks_return = true;
        }
        steps.extend(self.leave(RETURN));
        self.tree[id] = Stmt::Block(steps);
    }

    /// Rewrites a `defer` in a loop's body, so that the call waits for the outer function to return.
    fn defer(&mut self, id: StmtId, call: ExprId) {
        let var = *self.defer_frame.get_or_insert_with(|| self.tree.temporary(Type::INT));
        self.tree[id] = Stmt::Defer { call, frame: Some(self.tree.mention(var, None)) };
    }

    /// The value of `next` for a jump to an ordinary loop or switch. The first such jump gets -2, the second -3, and so
    /// on.
    fn code_of(&mut self, jump: Jump) -> i64 {
        let index = self.jumps.iter().position(|known| *known == jump).unwrap_or_else(|| {
            self.jumps.push(jump);
            self.jumps.len() - 1
        });
        RETURN - 1 - index as i64
    }

    /// Rewrites the jump at `id`, if it leaves the body of a range over a function.
    fn jump(&mut self, id: StmtId, jump: Jump) {
        let is_continue = matches!(jump, Jump::Continue(_));
        let steps = match self.loops.iter().position(|each| each.label == jump.label()) {
            Some(at) if at + 1 == self.loops.len() => self.end_iteration(is_continue),
            Some(at) => self.jump_to_outer_range(at, is_continue),
            None => {
                let Some(steps) = self.jump_to_ordinary_statement(jump) else { return };
                steps
            }
        };
        self.tree[id] = Stmt::Block(steps);
    }

    /// Builds a jump to the range over a function at index `at` of `loops`, from a loop nested in it.
    fn jump_to_outer_range(&mut self, at: usize, is_continue: bool) -> Vec<StmtId> {
        let depth = at + 1;
        if is_continue {
            // The loop directly inside the target tests for the `continue`. Those further in just break.
            self.loops[at + 1].checks_continue = true;
            for each in &mut self.loops[at + 2..] {
                each.checks_break = true;
            }
            self.leave(continue_code(depth))
        } else {
            for each in &mut self.loops[at..] {
                each.checks_break = true;
            }
            self.leave(break_code(depth))
        }
    }

    /// Builds a jump to an ordinary loop, a switch or a label. It is `None` if the jump leaves no body, and so can stay as it is.
    fn jump_to_ordinary_statement(&mut self, jump: Jump) -> Option<Vec<StmtId>> {
        let (_, depth) =
            self.labels.iter().rfind(|(label, _)| *label == jump.label()).expect("a jump is inside what it leaves");
        let (outermost, inner) = self.loops[*depth..].split_first_mut()?;
        if !outermost.jumps.contains(&jump) {
            outermost.jumps.push(jump);
        }
        for each in inner {
            each.checks_return = true;
        }
        let code = self.code_of(jump);
        Some(self.leave(code))
    }

    /// The statements that replace a range over a function.
    fn range_as_call(&mut self, range: Range) -> Vec<StmtId> {
        let span = self.tree[range.over].span;
        let state = self.tree.temporary(Type::INT);
        let ready = self.number(READY);
        self.loops.push(Loop {
            label: range.label,
            state,
            checks_return: false,
            checks_break: false,
            checks_continue: false,
            jumps: Vec::new(),
        });
        for stmt in &range.body {
            self.stmt(*stmt);
        }

        let yield_type = self.types.shape(self.tree[range.over].ty).parts()[0];
        let body_type = self.types.underlying(yield_type);
        let func_literal = self.body_as_function(&range, state, yield_type);
        let body = self.tree.temporary(body_type);
        let closure = self.tree.add(Expr::new(ExprKind::Closure(func_literal), body_type, span));
        let call = self.iterator_call(range.over, body, yield_type);
        let recovered = self.number(RECOVERED);
        let panic = self.panic(recovered, span);
        let mut steps = vec![
            self.tree.define(state, ready),
            self.tree.define(body, closure),
            self.tree.add_stmt(Stmt::Eval(call)),
            self.when(state, BinaryOp::Eq, RUNNING, panic),
            self.set(state, EXHAUSTED),
        ];

        let ended = self.loops.pop().expect("the loop was pushed above");
        steps.extend(self.resume_jumps(&ended, span));
        // The outermost loop declares the variables that all the loops inside it share.
        if self.loops.is_empty() {
            if let Some(var) = self.defer_frame.take() {
                let kind = ExprKind::Builtin { builtin: Builtin::DeferFrame, args: Vec::new() };
                let frame = self.tree.synthesize(kind, Type::INT);
                steps.insert(0, self.tree.define(var, frame));
            }
            if let Some(next) = self.next.take() {
                steps.insert(0, self.tree.add_stmt(Stmt::Declare(next)));
            }
        }
        steps
    }

    /// Builds `iterator(body)`, where the iterator's parameter has the type `yield_type`.
    fn iterator_call(&mut self, iterator: ExprId, body: VarId, yield_type: Type) -> ExprId {
        let mut argument = self.tree.mention(body, None);
        if self.tree[body].ty != yield_type {
            let kind = ExprKind::Convert { how: Conversion::Retype, operand: argument, implicit: true };
            argument = self.tree.synthesize(kind, yield_type);
        }
        let (callee, args) = match self.tree[iterator].kind.clone() {
            ExprKind::Func(named) if named.dictionary == Dictionary::None || !self.tree[named.func].is_method => {
                (Callee::Static(named), vec![argument])
            }
            ExprKind::Sugar(Sugar::Selection { receiver, method }) => (method, vec![receiver, argument]),
            _ => (Callee::Value(iterator), vec![argument]),
        };
        let span = self.tree[iterator].span;
        self.tree.add(Expr::new(ExprKind::Call { callee, args }, self.types.tuple(&[]), span))
    }

    /// Makes the function literal for the body of `range`, whose jumps have been rewritten (`bodyFunc` in
    /// `rangefunc/rewrite.go`).
    fn body_as_function(&mut self, range: &Range, state: VarId, yield_type: Type) -> FuncId {
        let Shape::Func(signature) = self.types.shape(yield_type).clone() else {
            unreachable!("an iterator takes a function")
        };
        let span = self.tree[range.over].span;
        let mut params = Vec::new();
        let mut body = Vec::new();
        for (ty, target) in signature.params.iter().zip([range.key, range.value]) {
            // With `:=` the loop's variables are the parameters. With `=` the body assigns the parameters to the
            // targets.
            let declared = target.and_then(|target| self.tree[target].var()).filter(|var| range.defines.contains(var));
            let param = declared.unwrap_or_else(|| self.tree.temporary(*ty));
            self.tree[param].class = Class::Parameter;
            params.push(param);
            if let Some(target) = target
                && range.defines.is_empty()
            {
                let value = self.tree.mention(param, None);
                body.push(self.tree.assign(target, value));
            }
        }
        body.extend(self.start_iteration(state, span));
        body.extend(&range.body);
        body.extend(self.end_iteration(true));
        self.hide_outer_variables(&params, &body);

        let result = Variable { name: Some(HIDDEN_RESULT_NAME.into()), ..Variable::unnamed(Type::BOOL, Class::Result) };
        let results = vec![self.tree.add_variable(result)];
        let effects = match range.iteration_order {
            IterationOrder::Commutes(effects) => Some(effects),
            IterationOrder::MayMatter | IterationOrder::UpToCallee => None,
        };
        let outer = &self.tree[self.func];
        self.tree.add_function(Function {
            params,
            results,
            body,
            effects,
            shaped: outer.shaped,
            ..Function::new(outer.name.clone(), span, Origin::LoopBody)
        })
    }

    /// Builds the start of a loop's body, which panics unless `state` is `READY`, and sets it to `RUNNING`.
    fn start_iteration(&mut self, state: VarId, span: Option<Span>) -> Vec<StmtId> {
        let saves_state = self.target.has(FrontEndFeature::SavesLoopState);
        let set_running = self.set(state, RUNNING);
        let tested = if saves_state { self.tree.temporary(Type::INT) } else { state };
        let old_state = self.tree.mention(state, None);
        let reported = self.tree.mention(tested, None);
        let panic = self.panic(reported, span);
        let check = self.when(tested, BinaryOp::Ne, READY, panic);
        if saves_state {
            vec![self.tree.define(tested, old_state), set_running, check]
        } else {
            vec![check, set_running]
        }
    }

    /// Removes the outer function's variables from the marks in a loop's body. The memory view already shows them with
    /// the outer function, and the body need not capture them.
    fn hide_outer_variables(&mut self, params: &[VarId], body: &[StmtId]) {
        let mut declared = FxHashSet::from_iter(params.iter().copied());
        let mut stmts = Vec::new();
        for stmt in body {
            self.tree.walk(*stmt, &mut |node| {
                if let Node::Stmt(id) = node {
                    declared.extend(self.tree[id].defines());
                    stmts.push(id);
                }
            });
        }
        for id in stmts {
            if let Stmt::Mark(mark) = &mut self.tree[id]
                && !matches!(mark.moment, Moment::Answers(..))
            {
                mark.visible.retain(|var| declared.contains(var));
            }
        }
    }

    /// Builds `if next == code { next = 0; then }`, for a jump that has arrived at its target.
    fn on_arrival(&mut self, code: i64, mut then: Vec<StmtId>) -> StmtId {
        let next = self.next();
        then.insert(0, self.set(next, NO_JUMP));
        self.when(next, BinaryOp::Eq, code, then)
    }

    /// Builds the tests of `next` after the call for the loop that has `ended`, which carry on a jump out of its body
    /// (`checks` in `rangefunc/rewrite.go`).
    fn resume_jumps(&mut self, ended: &Loop, span: Option<Span>) -> Vec<StmtId> {
        let mut steps = Vec::new();
        for jump in &ended.jumps {
            let code = self.code_of(*jump);
            let stmt = self.tree.add_stmt(jump.statement());
            steps.push(self.on_arrival(code, vec![stmt]));
        }
        if self.loops.is_empty() {
            if ended.checks_return {
                let then = vec![self.tree.add_stmt(Stmt::Return(Vec::new()))];
                let next = self.next();
                steps.push(self.when(next, BinaryOp::Eq, RETURN, then));
            }
            return steps;
        }

        // The call is in the body of another range over a function, which has this depth.
        let depth = self.loops.len();
        let done = self.number(DONE);
        let panic = self.panic(done, span);
        let next = self.next();
        if ended.checks_return {
            let then = self.end_iteration(false);
            steps.push(self.when(next, BinaryOp::Lt, NO_JUMP, then));
        }
        // A jump to the loop that has ended, or to one inside it, can be left over only if an iterator ignored it.
        steps.push(self.when(next, BinaryOp::Gt, break_code(depth), panic));
        if ended.checks_continue {
            let then = self.end_iteration(true);
            steps.push(self.on_arrival(continue_code(depth), then));
        }
        if ended.checks_break {
            let then = self.end_iteration(false);
            steps.push(self.on_arrival(break_code(depth), then));
        }
        if ended.checks_continue || ended.checks_break {
            // Any other jump is to a loop further out, so this body returns false and leaves `next` as it is.
            let then = self.end_iteration(false);
            steps.push(self.when(next, BinaryOp::Gt, NO_JUMP, then));
        }
        steps
    }
}
