//! Prints expressions.

use super::{Printer, comma_separated, with_note};
use crate::go::syntax::UnaryOp;
use crate::go::tree::{Callee, Conversion, Element, ExprId, ExprKind, Stmt, StmtId, Sugar, VarId};
use crate::go::types::Type;

impl Printer<'_> {
    /// The expression's text, with its note. It has several lines if it has statements in it.
    pub(super) fn expr(&mut self, id: ExprId) -> String {
        let ty = self.tree[id].ty;
        let text = match &self.tree[id].kind {
            ExprKind::Const(constant) => constant.to_string(),
            ExprKind::Zero => format!("zero({})", self.types.name(ty)),
            ExprKind::Blank => "_".to_owned(),
            ExprKind::Var(var) => self.variable(*var),
            ExprKind::Func(named) => self.tree[named.func].name.to_string(),
            ExprKind::Closure(func) => self.function(*func, "func"),
            ExprKind::MethodValue { receiver, method, wrapper } => {
                format!("bind({}, {})", self.tree[method.unwrap_or(*wrapper)].name, self.expr(*receiver))
            }
            ExprKind::Field { base, index } => self.field(*base, self.tree[*base].ty, *index),
            ExprKind::PointerField { pointer, index } => {
                let owner = self.types.shape(self.tree[*pointer].ty).parts()[0];
                self.field(*pointer, owner, *index)
            }
            ExprKind::Deref { pointer } => format!("*{}", self.operand(*pointer)),
            ExprKind::Address { place: operand } | ExprKind::CompositeAddress { composite: operand } => {
                format!("&{}", self.operand(*operand))
            }
            ExprKind::Index { base, index } | ExprKind::MapIndex { map: base, key: index } => {
                format!("{}[{}]", self.operand(*base), self.expr(*index))
            }
            ExprKind::Slice { base, low, high, max } => {
                let base = self.operand(*base);
                let bounds = if max.is_some() { &[*low, *high, *max][..] } else { &[*low, *high] };
                let bounds = bounds.iter().map(|bound| bound.map_or(String::new(), |bound| self.expr(bound)));
                format!("{base}[{}]", Vec::from_iter(bounds).join(":"))
            }
            ExprKind::Unary { op, operand } => format!("{}{}", unary_symbol(*op), self.operand(*operand)),
            ExprKind::Binary { op, left, right } | ExprKind::Logical { op, left, right, .. } => {
                format!("{} {} {}", self.operand(*left), op.symbol(), self.operand(*right))
            }
            ExprKind::Convert { how: Conversion::Identity, implicit: true, operand } => self.expr(*operand),
            ExprKind::Convert { operand, .. } => format!("{}({})", self.types.name(ty), self.expr(*operand)),
            ExprKind::Assert { interface, .. } => format!("{}.({})", self.operand(*interface), self.types.name(ty)),
            ExprKind::Composite { elements } => self.composite(ty, elements),
            ExprKind::MapLiteral { entries, .. } => {
                let entries =
                    entries.iter().map(|entry| format!("{}: {}", self.expr(entry.key), self.expr(entry.value)));
                let entries = comma_separated(entries);
                format!("{}{{{entries}}}", self.types.name(ty))
            }
            ExprKind::New => format!("new({})", self.types.name(self.types.shape(ty).parts()[0])),
            ExprKind::Make { len, cap } => {
                let mut args = vec![self.types.name(ty)];
                args.extend(len.iter().chain(cap).map(|size| self.expr(*size)));
                format!("make({})", comma_separated(args))
            }
            ExprKind::Call { callee, args } => format!("{}({})", self.callee(callee), self.list(args)),
            ExprKind::Append { slice, items, spread } => {
                let args = self.list(&[&[*slice], &items[..]].concat());
                format!("append({args}{})", if *spread { "..." } else { "" })
            }
            ExprKind::Builtin { builtin, args } => format!("{}({})", lower_case_name(builtin), self.list(args)),
            ExprKind::Sequence { first, value } => format!("do {} ({})", self.block(first), self.expr(*value)),
            ExprKind::Inlined { setup, body, results } => self.inlined_call(setup, *body, results),
            ExprKind::ReadTwice { early, late, .. } => {
                format!("mustAgree({}, {})", self.variable(*early), self.expr(*late))
            }
            ExprKind::Sugar(sugar) => self.sugar(sugar),
        };
        with_note(text, self.notes.exprs.get(&id))
    }

    pub(super) fn list(&mut self, exprs: &[ExprId]) -> String {
        comma_separated(exprs.iter().map(|expr| self.expr(*expr)))
    }

    /// An expression that is a part of another. It gets parentheses if it has an operator of its own.
    fn operand(&mut self, id: ExprId) -> String {
        match self.tree[id].kind {
            ExprKind::Binary { .. } | ExprKind::Logical { .. } | ExprKind::Deref { .. } | ExprKind::Address { .. } => {
                format!("({})", self.expr(id))
            }
            _ => self.expr(id),
        }
    }

    /// The selector of the field with this `index` in the struct type `owner`.
    fn field(&mut self, base: ExprId, owner: Type, index: usize) -> String {
        format!("{}.{}", self.operand(base), self.types.fields(owner)[index].name)
    }

    fn composite(&mut self, ty: Type, elements: &[Element]) -> String {
        let mut parts = Vec::new();
        for element in elements {
            let value = self.expr(element.value);
            parts.push(match self.types.fields(ty).get(element.position as usize) {
                _ if !element.keyed => value,
                Some(field) => format!("{}: {value}", field.name),
                None => format!("{}: {value}", element.position),
            });
        }
        format!("{}{{{}}}", self.types.name(ty), comma_separated(parts))
    }

    /// A method is printed as a function whose first argument is the receiver.
    fn callee(&mut self, callee: &Callee) -> String {
        match callee {
            Callee::Static(named) => self.tree[named.func].name.to_string(),
            Callee::Value(function) => self.operand(*function),
            Callee::Interface(method) => format!("interface.{method}"),
            Callee::Constraint(method) => format!("dictionary.{method}"),
        }
    }

    fn inlined_call(&mut self, setup: &[StmtId], body: StmtId, results: &[VarId]) -> String {
        let Stmt::Breakable { inlined: Some(call), .. } = &self.tree[body] else {
            unreachable!("the body of an inlined call is a block that names its callee")
        };
        let mut text = format!("inline {} {}", self.tree[call.callee].name, self.block(&[setup, &[body]].concat()));
        if !results.is_empty() {
            text += &format!(" ({})", comma_separated(results.iter().map(|result| self.variable(*result))));
        }
        text
    }

    fn sugar(&mut self, sugar: &Sugar) -> String {
        match sugar {
            Sugar::Selection { receiver, method } => format!("bind({}, {})", self.callee(method), self.expr(*receiver)),
            Sugar::Unpack { values, .. } => format!("firstValue({})", self.expr(*values)),
            Sugar::Unpacked { index } => format!("laterValue({index})"),
            Sugar::Variadic { elements } => format!("variadic({})", self.list(elements)),
            Sugar::NewOf { value } => format!("new({})", self.expr(*value)),
            Sugar::Measure { what, operand } => format!("{}({})", lower_case_name(what), self.expr(*operand)),
        }
    }
}

/// The name of an enum's variant, as the name of a Go function: `len` for `Len`, and `sliceData` for `SliceData`.
fn lower_case_name(variant: &impl std::fmt::Debug) -> String {
    let name = format!("{variant:?}");
    name[..1].to_lowercase() + &name[1..]
}

fn unary_symbol(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Plus => "+",
        UnaryOp::Negate => "-",
        UnaryOp::Not => "!",
        UnaryOp::Complement => "^",
        UnaryOp::Address => "&",
        UnaryOp::Star => "*",
        UnaryOp::Receive => "<-",
        UnaryOp::Tilde => "~",
    }
}
