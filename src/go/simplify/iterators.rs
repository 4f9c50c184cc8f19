//! Turns a range over a function into a call of it, with the very statements that the compiler uses (`rangefunc`).
//!
//! ```go
//! for v := range all { use(v) }
//! // becomes
//! state := ready
//! body := func(v int) bool { /* panic unless state == ready */ state = running; use(v); state = ready; return true }
//! all(body)
//! /* panic if state == running */ state = exhausted
//! ```
//!
//! A jump out of a body sets `next`, and the code after the call goes on from that.

use crate::diagnostic::Span;
use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{
    Builtin, Callee, Class, Conversion, Dictionary, Expr, ExprId, ExprKind, FuncId, Function, IterationOrder, Label,
    Moment, Node, Origin, Range, Stmt, StmtId, Sugar, Tree, VarId, Variable,
};
use crate::go::types::{Shape, Type, Types};
use crate::runtime::{FrontEndFeature, Target};

/// The values of `state`. `eval/values/panics.rs` has the text for each.
const DONE: i64 = 0;
const READY: i64 = 1;
const RUNNING: i64 = 2;
const EXHAUSTED: i64 = 3;
const RECOVERED: i64 = 4;
/// The value of `next` for a return. Those below it are for other statements, and those above for loops like this.
const RETURN: i64 = -1;

pub(super) fn is_over_function(stmt: &Stmt, tree: &Tree, types: &Types) -> bool {
    matches!(stmt, Stmt::Range(range) if matches!(types.shape(tree[range.over].ty), Shape::Func(_)))
}

pub(super) fn rewrite(tree: &mut Tree, types: &mut Types, target: Target, func: FuncId) {
    let mut rewriter = Rewriter {
        tree,
        types,
        target,
        func,
        loops: Vec::new(),
        labels: Vec::new(),
        next: None,
        frame: None,
        jumps: Vec::new(),
    };
    rewriter.tree[func].body.clone().into_iter().for_each(|stmt| rewriter.stmt(stmt));
}

/// A `break`, or with the flag a `continue`.
type Jump = (Label, bool);

/// A range over a function, and what has to be looked for after its call.
struct Loop {
    label: Label,
    state: VarId,
    returns: bool,
    breaks: bool,
    continues: bool,
    jumps: Vec<Jump>,
}

struct Rewriter<'a> {
    tree: &'a mut Tree,
    types: &'a mut Types,
    target: Target,
    func: FuncId,
    loops: Vec<Loop>,
    /// The other statements that can be left, each with how many of `loops` are around it.
    labels: Vec<(Label, usize)>,
    next: Option<VarId>,
    frame: Option<VarId>,
    jumps: Vec<Jump>,
}

impl Rewriter<'_> {
    fn stmt(&mut self, id: StmtId) {
        let label = match self.tree[id].clone() {
            stmt @ Stmt::Range(_) if is_over_function(&stmt, self.tree, self.types) => {
                let Stmt::Range(range) = stmt else { unreachable!("it is one") };
                self.tree[id] = Stmt::Block(self.call(*range));
                return;
            }
            Stmt::Return(values) if !self.loops.is_empty() => return self.return_statement(id, values),
            Stmt::Defer { call, .. } if !self.loops.is_empty() => return self.defer(id, call),
            Stmt::Break(label) => return self.jump(id, (label, false)),
            Stmt::Continue(label) => return self.jump(id, (label, true)),
            Stmt::For(each) => Some(each.label),
            Stmt::Range(range) => Some(range.label),
            Stmt::Switch(switch) => Some(switch.label),
            Stmt::TypeSwitch(switch) => Some(switch.label),
            _ => None,
        };
        self.labels.extend(label.map(|label| (label, self.loops.len())));
        for child in self.tree.children(id) {
            if let Node::Stmt(inner) = child {
                self.stmt(inner);
            }
        }
    }

    fn number(&mut self, value: i64) -> ExprId {
        self.tree.synthesize(ExprKind::Const(Constant::int(value)), Type::INT)
    }

    fn set(&mut self, var: VarId, value: i64) -> StmtId {
        let (target, value) = (self.tree.mention(var, None), self.number(value));
        self.tree.assign(target, value)
    }

    fn next(&mut self) -> VarId {
        *self.next.get_or_insert_with(|| self.tree.temporary(Type::INT))
    }

    fn when(&mut self, var: VarId, op: BinaryOp, value: i64, then: Vec<StmtId>) -> StmtId {
        let (left, right) = (self.tree.mention(var, None), self.number(value));
        let condition = self.tree.synthesize(ExprKind::Binary { op, left, right }, Type::BOOL);
        self.tree.add_stmt(Stmt::If { condition, then, otherwise: Vec::new() })
    }

    fn fault(&mut self, state: ExprId, span: Option<Span>) -> Vec<StmtId> {
        let call = self.tree.add(Expr::new(
            ExprKind::Builtin { builtin: Builtin::PanicRangeState, args: vec![state] },
            self.types.tuple(&[]),
            span,
        ));
        vec![self.tree.add_stmt(Stmt::Eval(call))]
    }

    /// Ends a turn of the innermost loop.
    fn end_turn(&mut self, goes_on: bool) -> [StmtId; 2] {
        let (state, flag) = (
            self.loops[self.loops.len() - 1].state,
            self.tree.synthesize(ExprKind::Const(Constant::Bool(goes_on)), Type::BOOL),
        );
        [self.set(state, if goes_on { READY } else { DONE }), self.tree.add_stmt(Stmt::Return(vec![flag]))]
    }

    fn leave(&mut self, next: i64) -> Vec<StmtId> {
        let var = self.next();
        [self.set(var, next)].into_iter().chain(self.end_turn(false)).collect()
    }

    fn return_statement(&mut self, id: StmtId, values: Vec<ExprId>) {
        let (results, mut steps) = (self.tree[self.func].results.clone(), Vec::new());
        if !values.is_empty() {
            results.iter().for_each(|result| {
                self.tree[*result].name =
                    self.tree[*result].name.take().filter(|name| &**name != "_").or(Some("#".into()))
            });
            let targets = results.iter().map(|result| self.tree.mention(*result, None)).collect();
            steps.push(self.tree.add_stmt(Stmt::Assign {
                targets,
                parallel: values.len() > 1,
                values,
                defines: Vec::new(),
            }));
        }
        self.loops.iter_mut().for_each(|each| each.returns = true);
        steps.extend(self.leave(RETURN));
        self.tree[id] = Stmt::Block(steps);
    }

    fn defer(&mut self, id: StmtId, call: ExprId) {
        let var = *self.frame.get_or_insert_with(|| self.tree.temporary(Type::INT));
        self.tree[id] = Stmt::Defer { call, frame: Some(self.tree.mention(var, None)) };
    }

    fn code_of(&mut self, jump: Jump) -> i64 {
        self.jumps.extend((!self.jumps.contains(&jump)).then_some(jump));
        RETURN - 1 - self.jumps.iter().position(|known| *known == jump).expect("it is there") as i64
    }

    fn jump(&mut self, id: StmtId, jump @ (label, continues): Jump) {
        let steps = match self.loops.iter().position(|each| each.label == label) {
            Some(at) if at + 1 == self.loops.len() => self.end_turn(continues).to_vec(),
            Some(at) => {
                self.loops[at + 1].continues |= continues;
                self.loops[at + 2 * usize::from(continues)..].iter_mut().for_each(|each| each.breaks = true);
                self.leave(2 * (at as i64 + 1) - i64::from(continues))
            }
            None => {
                let depth =
                    self.labels.iter().rfind(|known| known.0 == label).expect("a jump is inside what it leaves").1;
                let Some((outermost, inner)) = self.loops[depth..].split_first_mut() else { return };
                outermost.jumps.extend((!outermost.jumps.contains(&jump)).then_some(jump));
                inner.iter_mut().for_each(|each| each.returns = true);
                let code = self.code_of(jump);
                self.leave(code)
            }
        };
        self.tree[id] = Stmt::Block(steps);
    }

    fn call(&mut self, range: Range) -> Vec<StmtId> {
        let (state, span, ready) = (self.tree.temporary(Type::INT), self.tree[range.over].span, self.number(READY));
        self.loops.push(Loop {
            label: range.label,
            state,
            returns: false,
            breaks: false,
            continues: false,
            jumps: Vec::new(),
        });
        range.body.iter().for_each(|stmt| self.stmt(*stmt));
        let wanted = self.types.shape(self.tree[range.over].ty).parts()[0];
        let (ty, literal) = (self.types.underlying(wanted), self.literal(&range, state, wanted));
        let (body, closure) = (self.tree.temporary(ty), self.tree.add(Expr::new(ExprKind::Closure(literal), ty, span)));
        let mut argument = self.tree.mention(body, None);
        if ty != wanted {
            argument = self
                .tree
                .synthesize(ExprKind::Convert { how: Conversion::Retype, operand: argument, implicit: true }, wanted);
        }
        let (callee, args) = match self.tree[range.over].kind.clone() {
            ExprKind::Func(named) if named.dictionary == Dictionary::None || !self.tree[named.func].is_method => {
                (Callee::Static(named), vec![argument])
            }
            ExprKind::Sugar(Sugar::Selection { receiver, method }) => (method, vec![receiver, argument]),
            _ => (Callee::Value(range.over), vec![argument]),
        };
        let (call, recovered) = (
            self.tree.add(Expr::new(ExprKind::Call { callee, args }, self.types.tuple(&[]), span)),
            self.number(RECOVERED),
        );
        let fault = self.fault(recovered, span);
        let mut steps =
            vec![self.tree.define(state, ready), self.tree.define(body, closure), self.tree.add_stmt(Stmt::Eval(call))];
        steps.extend([self.when(state, BinaryOp::Eq, RUNNING, fault), self.set(state, EXHAUSTED)]);
        let ended = self.loops.pop().expect("it was pushed");
        steps.extend(self.resume_jumps(&ended, span));
        if let Some(var) = self.frame.take_if(|_| self.loops.is_empty()) {
            let frame =
                self.tree.synthesize(ExprKind::Builtin { builtin: Builtin::DeferFrame, args: Vec::new() }, Type::INT);
            steps.insert(0, self.tree.define(var, frame));
        }
        steps.splice(
            ..0,
            self.next.take_if(|_| self.loops.is_empty()).map(|next| self.tree.add_stmt(Stmt::Declare(next))),
        );
        steps
    }

    fn literal(&mut self, range: &Range, state: VarId, ty: Type) -> FuncId {
        let (Shape::Func(signature), span) = (self.types.shape(ty).clone(), self.tree[range.over].span) else {
            unreachable!("it is a function")
        };
        let (mut params, mut body) = (Vec::new(), Vec::new());
        for (ty, target) in signature.params.iter().zip([range.key, range.value]) {
            let own = target.and_then(|target| self.tree[target].var()).filter(|var| range.defines.contains(var));
            let param = own.unwrap_or_else(|| self.tree.temporary(*ty));
            self.tree[param].class = Class::Parameter;
            params.push(param);
            if let Some(target) = target.filter(|_| range.defines.is_empty()) {
                let value = self.tree.mention(param, None);
                body.push(self.tree.assign(target, value));
            }
        }
        let (saves, running) = (self.target.has(FrontEndFeature::SavesLoopState), self.set(state, RUNNING));
        let tested = if saves { self.tree.temporary(Type::INT) } else { state };
        let [before, told] = [state, tested].map(|var| self.tree.mention(var, None));
        let fault = self.fault(told, span);
        let check = self.when(tested, BinaryOp::Ne, READY, fault);
        body.extend(if saves { vec![self.tree.define(tested, before), running, check] } else { vec![check, running] });
        body.extend(range.body.iter().copied().chain(self.end_turn(true)));
        self.hide_outer_variables(&params, &body);
        let results = vec![
            self.tree.add_variable(Variable { name: Some("#".into()), ..Variable::unnamed(Type::BOOL, Class::Result) }),
        ];
        let (outer, effects) = (
            &self.tree[self.func],
            if let IterationOrder::Commutes(effects) = range.iteration_order { Some(effects) } else { None },
        );
        self.tree.add_function(Function {
            params,
            results,
            body,
            effects,
            shaped: outer.shaped,
            ..Function::new(outer.name.clone(), span, Origin::LoopBody)
        })
    }

    /// The memory view has them from the function around the body.
    fn hide_outer_variables(&mut self, params: &[VarId], body: &[StmtId]) {
        let (mut own, mut marks) = (rustc_hash::FxHashSet::from_iter(params.iter().copied()), Vec::new());
        for stmt in body {
            self.tree.walk(*stmt, &mut |node| {
                if let Node::Stmt(id) = node {
                    own.extend(self.tree[id].defines());
                    marks.push(id);
                }
            });
        }
        for id in marks {
            if let Stmt::Mark(mark) = &mut self.tree[id]
                && !matches!(mark.moment, Moment::Answers(..))
            {
                mark.visible.retain(|var| own.contains(var));
            }
        }
    }

    /// What follows the call of a loop that has `ended`.
    fn resume_jumps(&mut self, ended: &Loop, span: Option<Span>) -> Vec<StmtId> {
        let (mut steps, depth) = (Vec::new(), 2 * self.loops.len() as i64);
        let mut check = |own: &mut Self, op, value, clears: bool, then: &[StmtId]| {
            let next = own.next();
            let then = clears.then(|| own.set(next, 0)).into_iter().chain(then.iter().copied()).collect();
            steps.push(own.when(next, op, value, then));
        };
        for jump @ (label, continues) in ended.jumps.iter().copied() {
            let (code, stmt) = (
                self.code_of(jump),
                self.tree.add_stmt(if continues { Stmt::Continue(label) } else { Stmt::Break(label) }),
            );
            check(self, BinaryOp::Eq, code, true, &[stmt]);
        }
        if self.loops.is_empty() {
            let stmt = ended.returns.then(|| self.tree.add_stmt(Stmt::Return(Vec::new())));
            stmt.into_iter().for_each(|stmt| check(self, BinaryOp::Eq, RETURN, false, &[stmt]));
            return steps;
        }
        let done = self.number(DONE);
        let fault = self.fault(done, span);
        let cases = [
            (ended.returns, BinaryOp::Lt, 0, Some(false)),
            (true, BinaryOp::Gt, depth, None),
            (ended.continues, BinaryOp::Eq, depth - 1, Some(true)),
            (ended.breaks, BinaryOp::Eq, depth, Some(false)),
            (ended.continues || ended.breaks, BinaryOp::Gt, 0, Some(false)),
        ];
        for (_, op, value, goes_on) in cases.into_iter().filter(|case| case.0) {
            let then = goes_on.map_or_else(|| fault.clone(), |goes_on| self.end_turn(goes_on).to_vec());
            check(self, op, value, op == BinaryOp::Eq, &then);
        }
        steps
    }
}
