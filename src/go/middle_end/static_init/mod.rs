//! The parts of package variables' values that the linker lays out, so that no code makes them (`staticinit`).
//!
//! ```go
//! func toBytes(s string) []byte { return []byte(s) }
//! var greeting = toBytes("hello") // as good as []byte("hello") from Go 1.21, so its capacity is 5
//! ```

mod copies;

use rustc_hash::{FxHashMap, FxHashSet};

use self::copies::Copies;
use super::PassInput;
use super::backings::{Backing, Backings};
use crate::diagnostic::Result;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Class, Conversion, Expr, ExprId, ExprKind, Node, Origin, Stmt, StmtId, Tree, VarId};
use crate::runtime::OldOrder;

/// What that means for the code that makes the rest.
#[derive(Default)]
pub(super) struct Layout {
    /// What code makes of values that are laid out, in statements that have a call.
    pub(super) parts: FxHashSet<ExprId>,
    pub(super) copies: Copies,
    /// By statement, the reads of package variables in arguments that are put in place of parameters.
    pub(super) substituted: FxHashMap<StmtId, Vec<ExprId>>,
}

/// Also settles the `backings` of what is laid out.
pub(super) fn lay_out(tree: &Tree, input: PassInput<'_>, backings: &mut FxHashMap<ExprId, Backings>) -> Result<Layout> {
    let mut linker =
        Linker { tree, input, backings, arguments: FxHashMap::default(), parts: Vec::new(), reads: Vec::new() };
    let (mut layout, mut has_seen_change) = (Layout::default(), false);
    let initializers =
        input.analysis.functions.iter().filter(|func| matches!(tree[**func].origin, Origin::Initializer));
    for stmt in initializers.flat_map(|func| &tree[*func].body) {
        has_seen_change = has_seen_change || copies::shows_change(tree, input, *stmt);
        let Stmt::Assign { targets, values, .. } = &tree[*stmt] else { continue };
        let (&[target], &[value]) = (&targets[..], &values[..]) else { continue };
        linker.value(value, false);
        let (parts, reads) = (std::mem::take(&mut linker.parts), std::mem::take(&mut linker.reads));
        if tree.any(value, &Expr::was_call) {
            layout.parts.extend(parts);
            let mut substituted = Vec::new();
            for argument in linker.arguments.values() {
                tree.walk(*argument, &mut |node| substituted.extend(linker.global_at(node).map(|(_, read)| read)));
            }
            layout.substituted.insert(*stmt, substituted);
        }
        linker.arguments.clear();
        if !has_seen_change {
            layout.copies.note(tree, (*stmt, target, value), reads)?;
        }
    }
    Ok(layout)
}

struct Linker<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    backings: &'a mut FxHashMap<ExprId, Backings>,
    /// What stands for each parameter of the calls that are seen through.
    arguments: FxHashMap<VarId, ExprId>,
    /// In the current statement: what code makes, and which of that is a package variable.
    parts: Vec<ExprId>,
    reads: Vec<(VarId, ExprId)>,
}

impl Linker<'_> {
    /// `is_part` tells that the linker lays out what is around it.
    fn value(&mut self, id: ExprId, is_part: bool) {
        let tree = self.tree;
        match &tree[id].kind {
            ExprKind::Var(var) => match self.arguments.get(var) {
                Some(argument) => self.value(*argument, is_part),
                None => {
                    self.reads.extend(self.global_at(id.into()));
                    self.parts.extend(is_part.then_some(id));
                }
            },
            ExprKind::Const(_) | ExprKind::Zero => {}
            ExprKind::Convert { how: Conversion::Identity | Conversion::Retype, operand, .. } => {
                self.value(*operand, is_part)
            }
            ExprKind::Convert { how: Conversion::ToSlice, operand, .. }
                if self.is_constant(*operand)
                    && self.input.types.layout(self.input.types.element(tree[id].ty)).size == 1 =>
            {
                self.settle(id, Backing::Static)
            }
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } if tree[*operand].shaped.is_none() => {
                self.value(*operand, true)
            }
            ExprKind::Composite { elements } => {
                self.settle(id, Backing::Static);
                elements.iter().for_each(|element| self.value(element.value, true));
            }
            ExprKind::CompositeAddress { composite: literal } => {
                self.settle(id, Backing::Static);
                self.value(*literal, true);
            }
            ExprKind::Inlined { setup, body, .. } if !self.input.build.has(OldOrder::NoStaticInlining) => {
                match self.see_through(setup, *body) {
                    Some(result) => {
                        self.parts.extend(is_part.then_some(id));
                        self.value(result, is_part);
                    }
                    None if is_part => self.computed_part(id),
                    None => {}
                }
            }
            _ if is_part => self.computed_part(id),
            _ => {}
        }
    }

    /// Code makes this part, but with the arguments in place of the parameters, and they may be constants.
    fn computed_part(&mut self, part: ExprId) {
        let tree = self.tree;
        self.parts.push(part);
        tree.walk(part, &mut |node| {
            let Node::Expr(id) = node else { return };
            let (operand, backing) = match tree[id].kind {
                ExprKind::Convert { how: Conversion::ToSlice, operand, .. } => (operand, Backing::Heap),
                ExprKind::Make { len: Some(len), cap } => (cap.unwrap_or(len), Backing::Stack),
                _ => return,
            };
            if tree[operand].constant().is_none() && self.is_constant(operand) {
                self.backings.entry(id).and_modify(|backings| backings.push(backing));
            }
        });
    }

    fn global_at(&self, node: Node) -> Option<(VarId, ExprId)> {
        let Node::Expr(id) = node else { return None };
        Some((self.tree[id].var().filter(|var| self.tree[*var].class == Class::Global)?, id))
    }

    fn settle(&mut self, id: ExprId, backing: Backing) {
        self.backings.entry(id).and_modify(|backings| *backings = Backings::from_slice(&[backing]));
    }

    fn is_constant(&self, id: ExprId) -> bool {
        match &self.tree[id].kind {
            ExprKind::Const(_) => true,
            ExprKind::Var(var) => self.arguments.get(var).is_some_and(|argument| self.is_constant(*argument)),
            ExprKind::Binary { left, right, .. } => self.is_constant(*left) && self.is_constant(*right),
            _ => false,
        }
    }

    /// The result of a function that is nothing but `return result`, if its arguments can stand for its parameters.
    fn see_through(&mut self, setup: &[StmtId], body: StmtId) -> Option<ExprId> {
        let tree = self.tree;
        let (&[binding], Stmt::Breakable { body, inlined: Some(call), .. }) = (setup, &tree[body]) else { return None };
        (!tree[call.callee].has_emptied_branch).then_some(())?;
        let Stmt::Assign { defines: params, values: arguments, .. } = &tree[binding] else { return None };
        let acting = |body: &[StmtId]| Vec::from_iter(body.iter().copied().filter(|stmt| !is_empty(tree, *stmt)));
        let (mut steps, mut is_return) = (acting(body), false);
        // A constant condition leaves a block around the `return`.
        while let [only] = steps[..]
            && let Stmt::Block(inner) = &tree[only]
        {
            (steps, is_return) = (acting(inner), true);
        }
        (is_return && steps.len() == 2 && matches!(tree[steps[1]], Stmt::Break(_))).then_some(())?;
        let Stmt::Assign { values, .. } = &tree[*steps.first()?] else { return None };
        let &[result] = &values[..] else { return None };
        let can_stand = |(param, argument): (&VarId, &ExprId)| {
            let uses = uses_in(tree, result, *param);
            let spoils = |part: &Expr| self.has_effect(part) || uses > 1 && self.allocates(part);
            !self.input.analysis.inlining.usages.get(*param).addressed && !tree.any(*argument, &spoils)
        };
        let spoils = |part: &Expr| match part.kind {
            ExprKind::Closure(literal) => tree[literal].is_closure(),
            ExprKind::Convert { how: Conversion::Number, operand, .. } => {
                let is_integer = |ty| self.input.types.shape(ty).is_integer();
                let argument = |var| params.iter().position(|param| *param == var).map(|at| arguments[at]);
                tree[operand].var().and_then(argument).is_some_and(|argument| self.is_constant(argument))
                    && !(is_integer(part.ty) && is_integer(tree[operand].ty))
            }
            _ => false,
        };
        if !params.iter().zip(arguments).all(can_stand) || tree.any(result, &spoils) {
            return None;
        }
        let unused = params.iter().zip(arguments).filter(|(param, _)| uses_in(tree, result, **param) == 0);
        unused.for_each(|(_, argument)| self.drop_argument(*argument, result));
        self.arguments.extend(params.iter().copied().zip(arguments.iter().copied()));
        Some(result)
    }

    /// No code makes an argument that `result` does not use, provided that the linker can lay `result` out.
    fn drop_argument(&mut self, argument: ExprId, result: ExprId) {
        let tree = self.tree;
        let is_sure = matches!(
            tree[result].kind,
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Composite { .. } | ExprKind::CompositeAddress { .. }
        );
        tree.walk(argument, &mut |node| match node {
            Node::Expr(id) if is_sure => self.settle(id, Backing::Static),
            Node::Expr(id) => _ = self.backings.entry(id).and_modify(|backings| backings.push(Backing::Static)),
            Node::Stmt(_) => {}
        });
    }

    fn allocates(&self, part: &Expr) -> bool {
        match part.kind {
            ExprKind::Composite { .. } => self.input.types.shape(part.ty).is_slice(),
            _ => matches!(
                part.kind,
                ExprKind::Make { .. }
                    | ExprKind::MapLiteral { .. }
                    | ExprKind::New
                    | ExprKind::CompositeAddress { .. }
                    | ExprKind::Convert { how: Conversion::ToSlice, .. }
            ),
        }
    }

    /// Whether the operation itself may do more than give a value, as far as the compiler looks.
    fn has_effect(&self, part: &Expr) -> bool {
        let is_zero = |id: ExprId| self.tree[id].constant().map(|constant| constant.is_zero());
        match part.kind {
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Blank
            | ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::Address { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Logical { .. }
            | ExprKind::Composite { .. }
            | ExprKind::MapLiteral { .. }
            | ExprKind::CompositeAddress { .. }
            | ExprKind::New => false,
            ExprKind::Func(named) => self.tree[named.func].is_method,
            ExprKind::Binary { op, right, .. } => {
                matches!(op, BinaryOp::Div | BinaryOp::Rem) && is_zero(right) != Some(false)
            }
            ExprKind::Convert { how, .. } => matches!(how, Conversion::ToArray | Conversion::ToArrayPointer),
            ExprKind::Make { len, .. } => {
                self.input.types.shape(part.ty).is_slice() || len.is_some_and(|len| is_zero(len) != Some(true))
            }
            ExprKind::Builtin { builtin, .. } => !matches!(builtin, Builtin::Len | Builtin::Cap),
            ExprKind::Closure(_)
            | ExprKind::MethodValue { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Deref { .. }
            | ExprKind::Index { .. }
            | ExprKind::MapIndex { .. }
            | ExprKind::Slice { .. }
            | ExprKind::Assert { .. }
            | ExprKind::Call { .. }
            | ExprKind::Append { .. }
            | ExprKind::Sequence { .. }
            | ExprKind::Inlined { .. }
            | ExprKind::ReadTwice { .. }
            | ExprKind::Sugar(_) => true,
        }
    }
}

fn uses_in(tree: &Tree, expr: ExprId, var: VarId) -> usize {
    let mut uses = 0;
    tree.walk(expr, &mut |node| {
        uses += usize::from(matches!(tree.kind_at(node), Some(ExprKind::Var(used)) if *used == var))
    });
    uses
}

/// `if false {…}` leaves such a statement.
fn is_empty(tree: &Tree, id: StmtId) -> bool {
    matches!(&tree[id], Stmt::Mark(_))
        || matches!(&tree[id], Stmt::Block(body) if body.iter().all(|stmt| is_empty(tree, *stmt)))
}
