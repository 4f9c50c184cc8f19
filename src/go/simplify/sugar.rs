//! Spells out shorthand, with the same statements as the compiler's front end.
//!
//! ```go
//! sum(1, 2)    // becomes sum([]int{1, 2}), for a variadic sum
//! use(pair())  // becomes t1, t2 := pair(); use(t1, t2)
//! pick()(x)    // becomes f := pick(); f(x)
//! new(x + 1)   // becomes t := x + 1; &t
//! []rune("ab") // becomes []rune{0: 'a', 1: 'b'}
//! defer use(x) // becomes t := x; defer func() { use(t) }()
//! ```
//!
//! Statements that come out of an expression stay with it, in an [`ExprKind::Sequence`], until the order of evaluation
//! is fixed.

use super::{Simplifier, captures, old_compilers};
use crate::go::constant::Constant;
use crate::go::tree::{
    Callee, Conversion, Dictionary, Element, Expr, ExprId, ExprKind, FuncRef, Function, Node, Origin, Part, Stmt,
    StmtId, Sugar, VarId,
};
use crate::go::types::Type;
use crate::go::utf8;
use crate::runtime::FrontEndFeature;

impl Simplifier<'_> {
    /// Rewrites `node` and everything below it, operands first.
    pub(super) fn desugar(&mut self, node: Node) {
        if let Node::Stmt(id) = node
            && let Stmt::Range(range) = &self.tree[id]
            && let Some(len) = range.constant_length.filter(|_| self.target.has(FrontEndFeature::RangesOverLength))
        {
            let over = range.over;
            self.tree[over] = Expr::new(ExprKind::Const(Constant::int(len)), Type::INT, self.tree[over].span);
        }
        for child in self.tree.children(node) {
            self.desugar(child);
        }
        match node {
            Node::Expr(id) => {
                self.old_unpack_before_callee(id);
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
            &ExprKind::Closure(func_literal) => return self.function(func_literal),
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
                    let first = vec![self.tree.define(copy, value)];
                    let place = self.tree.mention(copy, span);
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

    /// Rewrites `pick()(x)` to `f := pick(); f(x)`, if the function value or interface `callee` has a call in it
    /// (`RewriteNonNameCall` in `typecheck/typecheck.go`).
    fn save_callee(&mut self, callee: ExprId) {
        let is_call = |part: &Expr| {
            matches!(part.kind, ExprKind::Call { .. } | ExprKind::Append { .. } | ExprKind::Builtin { .. })
        };
        if !old_compilers::leaves_callee_in_place(self.target) && self.tree.any(callee, &is_call) {
            let saved = self.tree.temporary(self.tree[callee].ty);
            let value = self.tree.add(self.tree[callee].clone());
            let first = vec![self.tree.define(saved, value)];
            let value = self.tree.add(Expr { kind: ExprKind::Var(saved), ..self.tree[callee] });
            self.tree[callee].kind = ExprKind::Sequence { first, value };
        }
    }

    /// Rewrites `[]rune("ab")` to the slice literal `[]rune{0: 'a', 1: 'b'}`. It leaves any other conversion alone.
    fn runes_of_constant(&mut self, conversion: ExprId, operand: ExprId) {
        let element = self.types.element(self.tree[conversion].ty);
        if let Some(Constant::String(text)) = self.tree[operand].constant().cloned()
            && self.types.underlying(element) == Type::RUNE
        {
            let rune = |(rune, _)| self.tree.synthesize(ExprKind::Const(Constant::int(u32::from(rune))), element);
            let mut elements = Element::listed(utf8::runes(&text).map(rune));
            for element in &mut elements {
                element.keyed = true;
            }
            self.tree[conversion].kind = ExprKind::Composite { elements };
        }
    }

    /// What the method value `receiver.M` becomes: a function literal if it needs the dictionary of the generic code
    /// around it, and otherwise a [`ExprKind::MethodValue`] with its wrapper.
    fn method_value(&mut self, id: ExprId, receiver: ExprId, method: Callee) -> ExprKind {
        let method = match method {
            Callee::Constraint(_) | Callee::Static(FuncRef { dictionary: Dictionary::Derived, .. }) => {
                return self.curried(id, method, Some(receiver));
            }
            Callee::Static(named) if old_compilers::curries_method_value(&self.tree[named.func], self.target) => {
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

    /// Rewrites `defer f(x)` to `t := x; defer func() { f(t) }()` (`normalizeGoDeferCall` in `typecheck/stmt.go`). A
    /// call that has no arguments and no results stays as it is.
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
        let one_by_one = self.target.has(FrontEndFeature::DeferSavesOneByOne);
        let mut steps: Vec<_> = if one_by_one || saved.is_empty() {
            saved.into_iter().map(|(var, value)| self.tree.define(var, value)).collect()
        } else {
            vec![self.tree.assign_all(&variables, values, true)]
        };
        // `defer w.Close()` panics at once if the interface is nil, right after the first statement has saved it.
        if through_interface && let Some(receiver) = variables.first() {
            let interface = self.tree.mention(*receiver, self.tree[call].span);
            steps.insert(1, self.tree.add_stmt(Stmt::CheckNil { interface }));
        }
        let body = vec![self.tree.add_stmt(Stmt::Eval(call))];
        let hidden_capture =
            if let ExprKind::Call { callee, .. } = &self.tree[call].kind { self.hidden_capture(callee) } else { None };
        let func_literal = self.tree.add_function(Function {
            body,
            hidden_capture,
            ..Function::new("func".into(), self.tree[call].span, Origin::DeferWrapper)
        });
        self.tree[func_literal].captures = captures::of(self.tree, func_literal);
        let function =
            self.tree.synthesize(ExprKind::Closure(func_literal), self.types.function(Vec::new(), Vec::new()));
        let call = self
            .tree
            .synthesize(ExprKind::Call { callee: Callee::Value(function), args: Vec::new() }, self.types.tuple(&[]));
        steps.push(self.tree.add_stmt(Stmt::Defer { call, frame }));
        self.tree[id] = Stmt::Block(steps);
    }

    /// Replaces each operand of the deferred call `id` with a new temporary, and adds the temporary and its value to
    /// `saved`. Constants stay. A composite literal that the release builds late stays too, and its elements are saved
    /// instead.
    fn save_operands(&mut self, id: ExprId, saved: &mut Vec<(VarId, ExprId)>) {
        let mut expr = self.tree[id].clone();
        // Before Go 1.22, escape analysis sees `defer func(n int) {…}(x)` before it is wrapped, and so knows which
        // function is called. The function literal stays in the call, so that the model knows it too.
        let called = match expr.kind {
            ExprKind::Call { callee: Callee::Value(function), .. }
                if !self.target.has(FrontEndFeature::WrapsDeferBeforeInlining) =>
            {
                Some(function)
            }
            _ => None,
        };
        let builds_all_late = self.target.has(FrontEndFeature::DeferBuildsLate);
        let builds_slices_late = !old_compilers::builds_deferred_slices_early(self.target)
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
