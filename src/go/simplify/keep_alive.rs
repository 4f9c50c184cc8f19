//! Keeps the values in a loop over `b.Loop()` alive, so that the compiler can't optimize the benchmark away
//! (`bloop/bloop.go`, from Go 1.26).
//!
//! After each assignment and each call in the loop, the compiler passes the addresses of the variables involved to
//! `runtime.KeepAlive`:
//!
//! ```go
//! for b.Loop() {
//!     s = append(s, 1) // s = append(s, 1); KeepAlive(&s)
//!     count(s)         // t := count(s); KeepAlive(&t), since count has a result
//!     fill(s, 16)      // t := 16; fill(s, t); KeepAlive(&s); KeepAlive(&t), since fill has none
//! }
//! ```
//!
//! Nothing escapes that way. But a variable whose address is taken gets no stack buffer for its appends, and the
//! compiler no longer knows its value, so a `make` in `fill` would not have a constant size.

use crate::go::tree::{Builtin, Conversion, ExprId, ExprKind, FuncId, Node, Stmt, StmtId, Tree, VarId};
use crate::go::types::{Shape, Type, Types};

/// Rewrites the loops over `b.Loop()` in `func`, but not those in the function literals inside it.
pub(super) fn rewrite(tree: &mut Tree, types: &mut Types, func: FuncId) {
    let mut statements = Vec::new();
    tree.walk_body(func, &mut |node| {
        if tree.benchmark_loop_at(node).is_some() {
            tree.walk(node, &mut |inner| statements.extend(listed_statements(tree, inner)));
        }
    });
    let nothing = types.tuple(&[]);
    for id in statements {
        if !tree.before_keep_alive.contains_key(&id) {
            Editor { tree, types, nothing, before: Vec::new(), kept: Vec::new() }.statement(id);
        }
    }
}

/// The statements in the bodies of `node`. Those in the header of a `for` are not among them.
fn listed_statements(tree: &Tree, node: Node) -> Vec<StmtId> {
    match node {
        Node::Stmt(id) => match &tree[id] {
            Stmt::For(each) => each.body.clone(),
            _ => {
                let children = tree.children(id).into_iter();
                children.filter_map(|child| if let Node::Stmt(child) = child { Some(child) } else { None }).collect()
            }
        },
        Node::Expr(_) => Vec::new(),
    }
}

/// Rewrites one statement.
struct Editor<'a> {
    tree: &'a mut Tree,
    types: &'a mut Types,
    /// The type of a call without results.
    nothing: Type,
    /// The statements that put the arguments of a call into temporaries.
    before: Vec<StmtId>,
    /// The variables to keep alive after the statement.
    kept: Vec<VarId>,
}

impl Editor<'_> {
    fn statement(&mut self, id: StmtId) {
        let mut edited = self.tree[id].clone();
        match &mut edited {
            Stmt::Declare(var) => self.kept.push(*var),
            Stmt::Update { target, .. } => self.kept.extend(self.variable_in(*target)),
            Stmt::Assign { targets, values, defines, .. } => {
                for (target, value) in targets.iter_mut().zip(values) {
                    if self.tree[*target].is_blank() {
                        let temporary = self.tree.temporary(self.tree[*value].ty);
                        defines.push(temporary);
                        *target = self.tree.mention(temporary, None);
                    }
                    self.kept.extend(self.variable_in(*target));
                }
            }
            &mut Stmt::Eval(call) => edited = self.call(call),
            _ => {}
        }
        if self.kept.is_empty() {
            return;
        }
        let mut block = std::mem::take(&mut self.before);
        block.push(self.tree.add_stmt(edited));
        for var in std::mem::take(&mut self.kept) {
            let place = self.tree.mention(var, None);
            let pointer = self.types.intern(Shape::Pointer(self.tree[var].ty));
            let args = vec![self.tree.synthesize(ExprKind::Address { place }, pointer)];
            let call = self.tree.synthesize(ExprKind::Builtin { builtin: Builtin::KeepAlive, args }, self.nothing);
            block.push(self.tree.add_stmt(Stmt::Eval(call)));
        }
        let original = std::mem::replace(&mut self.tree[id], Stmt::Block(block));
        self.tree.before_keep_alive.insert(id, original);
    }

    /// The statement to run in place of the expression statement `id`. If that calls a function, its results are kept
    /// alive or, if it has none, its arguments.
    fn call(&mut self, id: ExprId) -> Stmt {
        let mut call = self.tree[id].clone();
        let results = self.types.values(call.ty);
        match &mut call.kind {
            ExprKind::Call { .. } if !results.is_empty() => {
                self.kept = results.into_iter().map(|ty| self.tree.temporary(ty)).collect();
                let defines = self.kept.clone();
                if let [only] = defines[..] {
                    let targets = vec![self.tree.mention(only, None)];
                    Stmt::Assign { targets, values: vec![id], defines, parallel: true }
                } else {
                    Stmt::Unpack { defines, values: id }
                }
            }
            ExprKind::Call { args, .. }
            | ExprKind::Builtin { builtin: Builtin::Delete | Builtin::Print | Builtin::Println, args } => {
                for arg in args {
                    *arg = self.argument(*arg);
                }
                Stmt::Eval(self.tree.add(call))
            }
            _ => Stmt::Eval(id),
        }
    }

    /// Keeps an argument alive, and returns the expression to pass for it. For a slice literal, such as the one that
    /// holds variadic arguments, each element is kept alive.
    fn argument(&mut self, id: ExprId) -> ExprId {
        let mut argument = self.tree[id].clone();
        match &mut argument.kind {
            ExprKind::Composite { elements } if self.types.shape(argument.ty).is_slice() => {
                for element in elements {
                    element.value = self.operand(element.value);
                }
                self.tree.add(argument)
            }
            _ => self.operand(id),
        }
    }

    fn operand(&mut self, id: ExprId) -> ExprId {
        if let Some(var) = self.variable_in(id) {
            self.kept.push(var);
            return id;
        }
        let temporary = self.tree.temporary(self.tree[id].ty);
        self.before.push(self.tree.define(temporary, id));
        self.kept.push(temporary);
        self.tree.mention(temporary, None)
    }

    /// The variable that `id` is made from, such as `s` in `s[1:]`, `&s[0].x` or `any(s)` (`getNameFromNode`).
    fn variable_in(&self, id: ExprId) -> Option<VarId> {
        let inner = match self.tree[id].kind {
            ExprKind::Var(var) => return Some(var),
            ExprKind::Slice { base, .. } if self.types.shape(self.tree[base].ty).is_slice() => base,
            ExprKind::Field { base, .. } | ExprKind::Index { base, .. } => base,
            ExprKind::PointerField { pointer, .. } => pointer,
            ExprKind::MapIndex { map, .. } => map,
            ExprKind::Address { place } => place,
            ExprKind::Convert { how, operand, .. } => match how {
                Conversion::Identity
                | Conversion::Retype
                | Conversion::Number
                | Conversion::ToInterface
                | Conversion::BetweenInterfaces => operand,
                Conversion::ToString | Conversion::ToSlice | Conversion::ToArray | Conversion::ToArrayPointer => {
                    return None;
                }
            },
            _ => return None,
        };
        self.variable_in(inner)
    }
}
