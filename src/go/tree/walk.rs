//! Visits the nodes of the tree. A node's children come in the order in which the compiler visits them.

use smallvec::SmallVec;

use super::{
    Builtin, Callee, Clause, Element, Entry, Expr, ExprId, ExprKind, For, FuncId, Range, Stmt, StmtId, Sugar, Switch,
    Tree, TypeClause, TypeSwitch,
};

/// An expression or a statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Expr(ExprId),
    Stmt(StmtId),
}

impl From<ExprId> for Node {
    fn from(id: ExprId) -> Self {
        Self::Expr(id)
    }
}

impl From<StmtId> for Node {
    fn from(id: StmtId) -> Self {
        Self::Stmt(id)
    }
}

/// A node's reference to one of its children. `E` and `S` are shared or mutable references to the child's id.
pub(crate) enum Part<E, S> {
    Expr(E),
    Stmt(S),
}

/// Defines the method `$name` of [`Expr`] and [`Stmt`], which visits a node's children. It is a macro so that one list
/// of children serves both `parts`, with shared references, and `parts_mut`, with mutable ones.
macro_rules! parts {
    ($name:ident, $($access:tt)+) => {
        impl Expr {
            /// Calls `visit` with each child of the expression. The body of a function literal is not a child.
            pub(crate) fn $name(
                $($access)+ self,
                mut visit: impl FnMut(Part<$($access)+ ExprId, $($access)+ StmtId>),
            ) {
                use Part::{Expr as E, Stmt as S};
                match $($access)+ self.kind {
                    ExprKind::Const(_)
                    | ExprKind::Zero
                    | ExprKind::Blank
                    | ExprKind::Var(_)
                    | ExprKind::Func(_)
                    | ExprKind::Closure(_)
                    | ExprKind::New
                    | ExprKind::Sugar(Sugar::Unpacked { .. }) => {}
                    ExprKind::MethodValue { receiver: only, .. }
                    | ExprKind::Field { base: only, .. }
                    | ExprKind::PointerField { pointer: only, .. }
                    | ExprKind::Deref { pointer: only }
                    | ExprKind::Address { place: only }
                    | ExprKind::Unary { operand: only, .. }
                    | ExprKind::Convert { operand: only, .. }
                    | ExprKind::Assert { interface: only, .. }
                    | ExprKind::CompositeAddress { composite: only }
                    | ExprKind::ReadTwice { late: only, .. }
                    | ExprKind::Sugar(
                        Sugar::Selection { receiver: only, .. }
                        | Sugar::Unpack { values: only, .. }
                        | Sugar::NewOf { value: only }
                        | Sugar::Measure { operand: only, .. },
                    ) => visit(E(only)),
                    ExprKind::Index { base: first, index: second }
                    | ExprKind::MapIndex { map: first, key: second }
                    | ExprKind::Binary { left: first, right: second, .. }
                    | ExprKind::Logical { left: first, right: second, .. } => {
                        [first, second].map(E).into_iter().for_each(visit)
                    }
                    ExprKind::Slice { base, low, high, max } => {
                        [base].into_iter().chain([low, high, max].into_iter().flatten()).map(E).for_each(visit)
                    }
                    ExprKind::Composite { elements } => elements.into_iter().for_each(|Element { value, .. }| visit(E(value))),
                    ExprKind::MapLiteral { entries, .. } => {
                        entries.into_iter().flat_map(|Entry { key, value }| [key, value]).map(E).for_each(visit)
                    }
                    ExprKind::Make { len, cap } => [len, cap].into_iter().flatten().map(E).for_each(visit),
                    ExprKind::Call { callee, args } => {
                        if let Callee::Value(function) = callee {
                            visit(E(function));
                        }
                        args.into_iter().map(E).for_each(visit)
                    }
                    ExprKind::Append { slice, items, .. } => [slice].into_iter().chain(items).map(E).for_each(visit),
                    ExprKind::Builtin { args, .. } | ExprKind::Sugar(Sugar::Variadic { elements: args }) => {
                        args.into_iter().map(E).for_each(visit)
                    }
                    ExprKind::Sequence { first, value } => first.into_iter().map(S).chain([E(value)]).for_each(visit),
                    ExprKind::Inlined { setup, body, .. } => setup.into_iter().chain([body]).map(S).for_each(visit),
                }
            }
        }

        impl Stmt {
            /// Calls `visit` with each expression and statement directly inside the statement.
            pub(crate) fn $name(
                $($access)+ self,
                mut visit: impl FnMut(Part<$($access)+ ExprId, $($access)+ StmtId>),
            ) {
                use Part::{Expr as E, Stmt as S};
                match self {
                    Self::Declare(_)
                    | Self::Labeled
                    | Self::GotoTarget(_)
                    | Self::Goto(_)
                    | Self::Break(_)
                    | Self::Continue(_)
                    | Self::MoveToHeap { .. }
                    | Self::Allocate(_)
                    | Self::Mark(_) => {}
                    Self::Assign { targets, values, .. } => targets.into_iter().chain(values).map(E).for_each(visit),
                    Self::Update { target, value, .. } => [target, value].map(E).into_iter().for_each(visit),
                    Self::Unpack { values: only, .. }
                    | Self::Eval(only)
                    | Self::CheckNil { interface: only } => visit(E(only)),
                    Self::Defer { call, frame } => [call].into_iter().chain(frame).map(E).for_each(visit),
                    Self::Return(values) => values.into_iter().map(E).for_each(visit),
                    Self::Block(body) | Self::Breakable { body, .. } => body.into_iter().map(S).for_each(visit),
                    Self::If { condition, then, otherwise } => {
                        [E(condition)].into_iter().chain(then.into_iter().chain(otherwise).map(S)).for_each(visit)
                    }
                    Self::For(each) => {
                        let For { init, condition, post, body, .. } = $($access)+ **each;
                        let repeated = condition.into_iter().map(E).chain(post.into_iter().chain(body).map(S));
                        init.into_iter().map(S).chain(repeated).for_each(visit)
                    }
                    Self::Range(range) => {
                        let Range { over, key, value, body, .. } = $($access)+ **range;
                        let header = [over].into_iter().chain([key, value].into_iter().flatten()).map(E);
                        header.chain(body.into_iter().map(S)).for_each(visit)
                    }
                    Self::Switch(switch) => {
                        let Switch { subject, clauses, .. } = $($access)+ **switch;
                        subject.into_iter().map(E).for_each(&mut visit);
                        for Clause { cases, body, .. } in clauses {
                            cases.into_iter().map(E).chain(body.into_iter().map(S)).for_each(&mut visit);
                        }
                    }
                    Self::TypeSwitch(switch) => {
                        let TypeSwitch { subject, clauses, .. } = $($access)+ **switch;
                        visit(E(subject));
                        for TypeClause { cases, body, .. } in clauses {
                            cases.into_iter().map(E).chain(body.into_iter().map(S)).for_each(&mut visit);
                        }
                    }
                }
            }
        }
    };
}

parts!(parts, &);
parts!(parts_mut, &mut);

impl Tree {
    /// Calls `visit` with each child of `node`.
    pub(crate) fn each_child(&self, node: impl Into<Node>, mut visit: impl FnMut(Node)) {
        let visit = |part: Part<&ExprId, &StmtId>| match part {
            Part::Expr(id) => visit(Node::Expr(*id)),
            Part::Stmt(id) => visit(Node::Stmt(*id)),
        };
        match node.into() {
            Node::Expr(id) => self[id].parts(visit),
            Node::Stmt(id) => self[id].parts(visit),
        }
    }

    /// The children of `node` as a list, for a pass that changes the tree while it goes through them.
    pub(crate) fn children(&self, node: impl Into<Node>) -> SmallVec<[Node; 8]> {
        let mut children = SmallVec::new();
        self.each_child(node, |child| children.push(child));
        children
    }

    /// Visits `node` and all below it, parents first, but not the bodies of function literals.
    pub(crate) fn walk(&self, node: impl Into<Node>, visit: &mut impl FnMut(Node)) {
        let node = node.into();
        visit(node);
        self.each_child(node, |child| self.walk(child, visit));
    }

    /// Calls [`Self::walk`] for each statement of the function.
    pub(crate) fn walk_body(&self, func: FuncId, visit: &mut impl FnMut(Node)) {
        for stmt in &self[func].body {
            self.walk(*stmt, visit);
        }
    }

    /// Visits every node of the function, and of the function literals inside it.
    pub(crate) fn walk_nested(&self, func: FuncId, visit: &mut dyn FnMut(Node)) {
        self.walk_body(func, &mut |node| {
            visit(node);
            if let Some(func_literal) = self.func_literal_at(node) {
                self.walk_nested(func_literal, visit);
            }
        });
    }

    /// The function, if `node` is a function literal.
    pub(crate) fn func_literal_at(&self, node: Node) -> Option<FuncId> {
        match self.kind_at(node) {
            Some(ExprKind::Closure(func_literal)) => Some(*func_literal),
            _ => None,
        }
    }

    /// Whether `node` gives its function deferred calls: it is a `defer`, or it lets the body of a range over a
    /// function defer calls there.
    pub(crate) fn defers_at(&self, node: Node) -> bool {
        match node {
            Node::Stmt(id) => matches!(self[id], Stmt::Defer { .. }),
            Node::Expr(id) => matches!(self[id].kind, ExprKind::Builtin { builtin: Builtin::DeferFrame, .. }),
        }
    }

    /// The kind of expression that `node` is, or `None` if it is a statement.
    pub(crate) fn kind_at(&self, node: Node) -> Option<&ExprKind> {
        if let Node::Expr(id) = node { Some(&self[id].kind) } else { None }
    }

    /// Whether `test` holds for any expression at or below `node`.
    pub(crate) fn any(&self, node: impl Into<Node>, test: &impl Fn(&Expr) -> bool) -> bool {
        let node = node.into();
        let mut found = matches!(node, Node::Expr(id) if test(&self[id]));
        self.each_child(node, |child| found = found || self.any(child, test));
        found
    }
}
