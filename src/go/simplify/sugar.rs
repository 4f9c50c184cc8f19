//! Spells out what the compiler's front end does.

use super::{Simplifier, captures};
use crate::go::constant::Constant;
use crate::go::tree::{
    Callee, Conversion, Dictionary, Element, Expr, ExprId, ExprKind, FuncRef, Function, Node, Origin, Part, Stmt,
    StmtId, Sugar, VarId,
};
use crate::go::types::Type;
use crate::go::utf8;
use crate::runtime::{FrontEndFeature, OldFrontEnd};

impl Simplifier<'_> {
    /// Operands first.
    pub(super) fn desugar(&mut self, node: Node) {
        if let Node::Stmt(id) = node
            && let Stmt::Range(range) = &self.tree[id]
            && let Some(len) = range.constant_length.filter(|_| self.target.has(FrontEndFeature::RangesOverLength))
        {
            let over = range.over;
            self.tree[over] = Expr::new(ExprKind::Const(Constant::int(len)), Type::INT, self.tree[over].span);
        }
        self.tree.children(node).into_iter().for_each(|child| self.desugar(child));
        match node {
            Node::Expr(id) => {
                self.unpack_before_callee(id);
                self.expr(id);
            }
            Node::Stmt(id) => {
                if let Stmt::Defer { call, frame } = self.tree[id] {
                    self.defer(id, call, frame);
                }
            }
        }
    }

    fn expr(&mut self, id: ExprId) {
        let span = self.tree[id].span;
        self.tree[id].kind = match &self.tree[id].kind {
            &ExprKind::Closure(literal) => return self.function(literal),
            &ExprKind::Func(named) if named.dictionary == Dictionary::Derived => {
                self.curried(id, Callee::Static(named), None)
            }
            &ExprKind::Func(named) => ExprKind::Func(self.callable(named.func)),
            &ExprKind::Convert { how: Conversion::ToSlice, operand, .. } => return self.runes_of_constant(id, operand),
            &ExprKind::Call { callee: Callee::Value(function), .. } => return self.save_callee(function),
            ExprKind::Call { callee: Callee::Interface(_), args } => return self.save_callee(args[0]),
            ExprKind::Sugar(sugar) => match sugar.clone() {
                Sugar::Selection { receiver, method } => self.method_value(id, receiver, method),
                Sugar::Unpack { values, types } => {
                    self.unpacked = self.types.values(types).into_iter().map(|ty| self.tree.temporary(ty)).collect();
                    let first = vec![self.tree.add_stmt(Stmt::Unpack { defines: self.unpacked.clone(), values })];
                    ExprKind::Sequence { first, value: self.tree.mention(self.unpacked[0], span) }
                }
                Sugar::Unpacked { index } => ExprKind::Var(self.unpacked[index]),
                Sugar::Variadic { elements } => {
                    self.tree[id].span = None;
                    if elements.is_empty() {
                        ExprKind::Zero
                    } else {
                        ExprKind::Composite { elements: Element::listed(elements) }
                    }
                }
                Sugar::NewOf { value } => {
                    let copy = self.tree.temporary(self.tree[value].ty);
                    let (first, place) = (vec![self.tree.define(copy, value)], self.tree.mention(copy, span));
                    ExprKind::Sequence {
                        first,
                        value: self.tree.synthesize(ExprKind::Address { place }, self.tree[id].ty),
                    }
                }
                Sugar::Measure { .. } => unreachable!("an instance knows its sizes"),
            },
            _ => return,
        };
    }

    /// Some releases run `pair` before `open` in `open().Set(pair())` (Go's issue 50672), and before they read `e` in
    /// `e.(T).Set(pair())`.
    fn unpack_before_callee(&mut self, call: ExprId) {
        if !self.target.has(OldFrontEnd::UnpacksBeforeCallee) {
            return;
        }
        let ExprKind::Call { callee, args } = &self.tree[call].kind else { return };
        let (callee, mut argument) = match (callee, &args[..]) {
            (Callee::Value(function), [argument, ..]) => (*function, *argument),
            (_, [receiver, argument, ..]) => (*receiver, *argument),
            _ => return,
        };
        let (first, value) = loop {
            argument = match &self.tree[argument].kind {
                ExprKind::Convert { operand, .. } => *operand,
                ExprKind::Composite { elements } if !elements.is_empty() => elements[0].value,
                ExprKind::Sequence { first, value } if matches!(first[..], [only] if matches!(self.tree[only], Stmt::Unpack { .. })) =>
                {
                    break (first.clone(), *value);
                }
                _ => return,
            };
        };
        let is_saved =
            !self.target.has(OldFrontEnd::LeavesCalleeInPlace) && self.tree.any(callee, &Expr::is_written_as_call);
        if !is_saved && !matches!(self.tree[callee].kind, ExprKind::Var(_) | ExprKind::Func(_) | ExprKind::Closure(_)) {
            self.tree[argument].kind = self.tree[value].kind.clone();
            self.tree.precede(callee, first);
        }
    }

    /// `pick()(x)` is `f := pick(); f(x)`.
    fn save_callee(&mut self, callee: ExprId) {
        let is_call = |part: &Expr| {
            matches!(part.kind, ExprKind::Call { .. } | ExprKind::Append { .. } | ExprKind::Builtin { .. })
        };
        if !self.target.has(OldFrontEnd::LeavesCalleeInPlace) && self.tree.any(callee, &is_call) {
            let (saved, value) = (self.tree.temporary(self.tree[callee].ty), self.tree.add(self.tree[callee].clone()));
            let first = vec![self.tree.define(saved, value)];
            let value = self.tree.add(Expr { kind: ExprKind::Var(saved), ..self.tree[callee] });
            self.tree[callee].kind = ExprKind::Sequence { first, value };
        }
    }

    /// `[]rune("ab")` is the literal `[]rune{0: 'a', 1: 'b'}`.
    fn runes_of_constant(&mut self, conversion: ExprId, operand: ExprId) {
        let element = self.types.element(self.tree[conversion].ty);
        if let Some(Constant::String(text)) = self.tree[operand].constant().cloned()
            && self.types.underlying(element) == Type::RUNE
        {
            let rune = |(rune, _)| self.tree.synthesize(ExprKind::Const(Constant::int(u32::from(rune))), element);
            let mut elements = Element::listed(utf8::runes(&text).map(rune));
            elements.iter_mut().for_each(|element| element.keyed = true);
            self.tree[conversion].kind = ExprKind::Composite { elements };
        }
    }

    fn method_value(&mut self, id: ExprId, receiver: ExprId, method: Callee) -> ExprKind {
        let method = match method {
            Callee::Constraint(_) | Callee::Static(FuncRef { dictionary: Dictionary::Derived, .. }) => {
                return self.curried(id, method, Some(receiver));
            }
            Callee::Static(named)
                if self.tree[named.func].shaped && self.target.has(OldFrontEnd::CurriesGenericMethodValues) =>
            {
                return self.curried(id, method, Some(receiver));
            }
            Callee::Static(named) => Callee::Static(self.callable(named.func)),
            other => other,
        };
        let wrapper = self.method_wrapper(self.tree[receiver].ty, self.tree[id].ty, method.clone(), &[]);
        self.tree[wrapper].binds_receiver = true;
        let method = if let Callee::Static(named) = method { Some(named.func) } else { None };
        ExprKind::MethodValue { receiver, method, wrapper }
    }

    /// `defer f(x)` saves `x` now, and defers a literal that makes the call.
    fn defer(&mut self, id: StmtId, call: ExprId, frame: Option<ExprId>) {
        let kind = &self.tree[call].kind;
        let through_interface = matches!(kind, ExprKind::Call { callee: Callee::Interface(_), .. });
        if let ExprKind::Call {
            callee: Callee::Value(_) | Callee::Static(FuncRef { dictionary: Dictionary::None, .. }),
            args,
        } = kind
            && args.is_empty()
            && self.types.values(self.tree[call].ty).is_empty()
        {
            return;
        }
        let mut saved = Vec::new();
        self.save_operands(call, &mut saved);
        let (variables, values): (Vec<_>, Vec<_>) = saved.iter().copied().unzip();
        let in_turn = self.target.has(FrontEndFeature::DeferSavesOneByOne);
        let mut steps: Vec<_> = match in_turn || saved.is_empty() {
            true => saved.into_iter().map(|(var, value)| self.tree.define(var, value)).collect(),
            false => vec![self.tree.assign_all(&variables, values, true)],
        };
        if let Some(receiver) = variables.first().filter(|_| through_interface) {
            let interface = self.tree.mention(*receiver, self.tree[call].span);
            steps.insert(if in_turn { 1 } else { steps.len() }, self.tree.add_stmt(Stmt::CheckNil { interface }));
        }
        let body = vec![self.tree.add_stmt(Stmt::Eval(call))];
        let literal = self.tree.add_function(Function {
            body,
            ..Function::new("func".into(), self.tree[call].span, Origin::DeferWrapper)
        });
        self.tree[literal].captures = captures::of(self.tree, literal);
        let function = self.tree.synthesize(ExprKind::Closure(literal), self.types.function(Vec::new(), Vec::new()));
        let call = self
            .tree
            .synthesize(ExprKind::Call { callee: Callee::Value(function), args: Vec::new() }, self.types.tuple(&[]));
        steps.push(self.tree.add_stmt(Stmt::Defer { call, frame }));
        self.tree[id] = Stmt::Block(steps);
    }

    /// Puts a new variable in place of each operand of `id` that could change. A literal may be built at the call.
    fn save_operands(&mut self, id: ExprId, saved: &mut Vec<(VarId, ExprId)>) {
        let mut expr = self.tree[id].clone();
        // Older compilers analyse the call before they wrap it, and so see that a literal is called where it stands.
        let called = match expr.kind {
            ExprKind::Call { callee: Callee::Value(function), .. }
                if !self.target.has(FrontEndFeature::WrapsDeferBeforeInlining) =>
            {
                Some(function)
            }
            _ => None,
        };
        let builds_all_late = self.target.has(FrontEndFeature::DeferBuildsLate);
        let builds_slices_late = !self.target.has(OldFrontEnd::WrapsDeferAfterEscapeAnalysis)
            && !matches!(expr.kind, ExprKind::Composite { .. });
        expr.parts_mut(|part| {
            let Part::Expr(operand) = part else { return };
            let is_built_late =
                builds_all_late || builds_slices_late && self.types.shape(self.tree[*operand].ty).is_slice();
            match self.tree[*operand].kind {
                ExprKind::Closure(_) if called == Some(*operand) => {}
                ExprKind::Const(_) | ExprKind::Zero | ExprKind::Func(_) => {}
                ExprKind::New if is_built_late => {}
                ExprKind::Composite { .. } if is_built_late => self.save_operands(*operand, saved),
                _ => {
                    let var = self.tree.temporary(self.tree[*operand].ty);
                    saved.push((var, *operand));
                    *operand = self.tree.add(Expr { kind: ExprKind::Var(var), ..self.tree[*operand] });
                }
            }
        });
        self.tree[id] = expr;
    }
}
