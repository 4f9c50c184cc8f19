//! The syntax tree. Types are expressions too, since only names tell `a[b]` and `*c` apart.

use std::rc::Rc;

use num_rational::BigRational;

use super::{BinaryOp, Comment, UnaryOp};
use crate::diagnostic::Span;

pub(crate) type Name = Rc<str>;

#[derive(Debug, Clone)]
pub(crate) struct Ident {
    pub(crate) name: Name,
    pub(crate) span: Span,
}

impl Ident {
    pub(crate) fn is_blank(&self) -> bool {
        &*self.name == "_"
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

impl Expr {
    /// The names that it looks up in the scope around it, in order. The names of fields, methods and parameters are not
    /// among them, and neither is anything in the elements of a literal or in the body of a function.
    pub(crate) fn mentioned_names(&self) -> Vec<Ident> {
        fn types_of(signature: &Signature) -> impl Iterator<Item = &Expr> {
            signature.params.iter().chain(&signature.results).map(|group| &group.ty)
        }
        let parts: Vec<&Expr> = match &self.kind {
            ExprKind::Name(_) => return self.ident().into_iter().collect(),
            ExprKind::Number(_) | ExprKind::Rune(_) | ExprKind::String(_) => Vec::new(),
            ExprKind::Paren(only)
            | ExprKind::Selector(only, _)
            | ExprKind::Unary(_, only)
            | ExprKind::SliceType(only)
            | ExprKind::ChanType(_, only) => vec![only],
            ExprKind::Binary(_, first, second) | ExprKind::MapType(first, second) => vec![first, second],
            ExprKind::Composite(ty, _) => ty.as_deref().into_iter().collect(),
            ExprKind::Index(base, indexes) => [&**base].into_iter().chain(indexes).collect(),
            ExprKind::Slice(base, bounds) => [&**base].into_iter().chain(bounds.iter().flatten()).collect(),
            ExprKind::Assert(value, ty) => [&**value].into_iter().chain(ty.as_deref()).collect(),
            ExprKind::Call(call) => [&call.callee].into_iter().chain(&call.args).collect(),
            ExprKind::ArrayType(len, element) => len.as_deref().into_iter().chain([&**element]).collect(),
            ExprKind::Func(signature, _) | ExprKind::FuncType(signature) => types_of(signature).collect(),
            ExprKind::StructType(groups) => groups.iter().map(|group| &group.ty).collect(),
            ExprKind::InterfaceType(items) => items
                .iter()
                .flat_map(|item| match item {
                    InterfaceItem::Method(_, signature) => types_of(signature).collect(),
                    InterfaceItem::Embedded(expr) => vec![expr],
                })
                .collect(),
        };
        parts.into_iter().flat_map(Expr::mentioned_names).collect()
    }

    pub(crate) fn unparen(&self) -> &Expr {
        match &self.kind {
            ExprKind::Paren(inner) => inner.unparen(),
            _ => self,
        }
    }

    pub(crate) fn ident(&self) -> Option<Ident> {
        match &self.kind {
            ExprKind::Name(name) => Some(Ident { name: name.clone(), span: self.span }),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum ExprKind {
    Name(Name),
    Number(Box<Number>),
    Rune(char),
    String(Rc<[u8]>),
    /// A literal inside another may leave its type out.
    Composite(Option<Box<Expr>>, Vec<Keyed>),
    Func(Rc<Signature>, Rc<Block>),
    Paren(Box<Expr>),
    Selector(Box<Expr>, Ident),
    /// An index, or type arguments.
    Index(Box<Expr>, Vec<Expr>),
    /// The low, high and max bounds.
    Slice(Box<Expr>, Box<[Option<Expr>; 3]>),
    /// `x.(T)`, or with no type `x.(type)`.
    Assert(Box<Expr>, Option<Box<Expr>>),
    Call(Box<Call>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// With no length, `[...]T`.
    ArrayType(Option<Box<Expr>>, Box<Expr>),
    SliceType(Box<Expr>),
    MapType(Box<Expr>, Box<Expr>),
    /// The text before the element type, such as `<-chan`.
    ChanType(&'static str, Box<Expr>),
    FuncType(Rc<Signature>),
    StructType(Vec<Fields>),
    InterfaceType(Vec<InterfaceItem>),
}

#[derive(Debug, Clone)]
pub(crate) struct Number {
    pub(crate) value: BigRational,
    pub(crate) is_float: bool,
    /// Whether it is written in a form that Go 1.13 added.
    pub(crate) modern: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Keyed {
    pub(crate) key: Option<Expr>,
    pub(crate) value: Expr,
}

#[derive(Debug, Clone)]
pub(crate) struct Call {
    pub(crate) callee: Expr,
    pub(crate) args: Vec<Expr>,
    pub(crate) spread: bool,
}

/// Names that share a type: struct fields, parameters or type parameters. No names means embedded or unnamed.
#[derive(Debug, Clone)]
pub(crate) struct Fields {
    pub(crate) names: Vec<Ident>,
    pub(crate) ty: Expr,
    pub(crate) tag: Option<Rc<[u8]>>,
}

#[derive(Debug, Clone)]
pub(crate) enum InterfaceItem {
    Method(Ident, Signature),
    /// An embedded interface, or a union of types.
    Embedded(Expr),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Signature {
    pub(crate) params: Vec<Fields>,
    pub(crate) results: Vec<Fields>,
    /// Whether the last parameter is `...T`. Its `ty` is `T`.
    pub(crate) variadic: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub(crate) stmts: Vec<Stmt>,
    pub(crate) span: Span,
}

#[derive(Debug, Clone)]
pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    pub(crate) span: Span,
}

#[derive(Debug, Clone)]
pub(crate) enum StmtKind {
    Empty,
    Expr(Expr),
    Decl(Decl),
    Define(Vec<Expr>, Vec<Expr>),
    Assign(Vec<Expr>, Vec<Expr>),
    /// `x += y`, or with no right side `x++`.
    Update(BinaryOp, Expr, Option<Box<Expr>>),
    Block(Block),
    If(Box<If>),
    For(Box<For>),
    Range(Box<Range>),
    Switch(Box<Switch>),
    Select(Vec<Communication>),
    /// `channel <- value`.
    Send(Expr, Box<Expr>),
    Labeled(Ident, Box<Stmt>),
    Break(Option<Ident>),
    Continue(Option<Ident>),
    Goto(Ident),
    Fallthrough,
    Return(Vec<Expr>),
    Defer(Expr),
}

#[derive(Debug, Clone)]
pub(crate) struct If {
    pub(crate) init: Option<Stmt>,
    pub(crate) condition: Expr,
    pub(crate) then: Block,
    pub(crate) otherwise: Option<Stmt>,
}

#[derive(Debug, Clone)]
pub(crate) struct For {
    pub(crate) init: Option<Stmt>,
    pub(crate) condition: Option<Expr>,
    pub(crate) post: Option<Stmt>,
    pub(crate) body: Block,
}

#[derive(Debug, Clone)]
pub(crate) struct Range {
    pub(crate) targets: Vec<Expr>,
    pub(crate) define: bool,
    pub(crate) over: Expr,
    pub(crate) body: Block,
}

#[derive(Debug, Clone)]
pub(crate) struct Switch {
    pub(crate) init: Option<Stmt>,
    /// The value switched on, or a type switch's guard.
    pub(crate) subject: Option<Stmt>,
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Debug, Clone)]
pub(crate) struct Clause {
    /// Empty for `default`.
    pub(crate) cases: Vec<Expr>,
    /// Its span starts at the colon.
    pub(crate) body: Block,
}

/// A clause of a `select`.
#[derive(Debug, Clone)]
pub(crate) struct Communication {
    /// `None` for `default`.
    pub(crate) case: Option<Stmt>,
    pub(crate) body: Block,
}

#[derive(Debug, Clone)]
pub(crate) enum Decl {
    Const(Vec<Rc<ValueSpec>>),
    Var(Vec<Rc<ValueSpec>>),
    Type(Vec<Rc<TypeSpec>>),
}

/// One line of a `const` or `var`. A constant that repeats the line above has a copy of its type and values.
#[derive(Debug, Clone)]
pub(crate) struct ValueSpec {
    pub(crate) names: Vec<Ident>,
    pub(crate) ty: Option<Rc<Expr>>,
    pub(crate) values: Rc<[Expr]>,
    pub(crate) iota: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct TypeSpec {
    pub(crate) name: Ident,
    pub(crate) params: Vec<Fields>,
    pub(crate) alias: bool,
    pub(crate) ty: Expr,
}

#[derive(Debug, Clone)]
pub(crate) struct FuncDecl {
    pub(crate) name: Ident,
    pub(crate) receiver: Option<Fields>,
    pub(crate) type_params: Vec<Fields>,
    pub(crate) signature: Signature,
    pub(crate) body: Block,
    pub(crate) noinline: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Import {
    pub(crate) alias: Option<Ident>,
    pub(crate) path: String,
    pub(crate) span: Span,
}

/// What runs of a block's code.
#[derive(Debug, Clone)]
pub(crate) enum Entry {
    /// Those of a fragment, which may be none.
    Statements(Block),
    /// `func main`, and where its whole declaration is.
    Main(Rc<FuncDecl>, Span),
    /// The `Example…` functions of a file that has nothing else to run.
    Examples(Vec<Ident>),
}

/// A `//go:build` line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Constraint {
    pub(crate) span: Span,
    /// The minor number of the oldest release that it allows, if it names one.
    pub(crate) version: Option<u8>,
    pub(crate) has_old_form_too: bool,
}

/// A statement that a comment can be about.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchor {
    pub(crate) span: Span,
    /// The one variable or field that it assigns to, or to an element of.
    pub(crate) assigned: Option<Span>,
    pub(crate) is_deferred: bool,
}

/// The code of one block.
#[derive(Debug, Clone)]
pub(crate) struct File {
    pub(crate) span: Span,
    pub(crate) constraint: Option<Constraint>,
    /// With a package clause the compiler's rules hold. Without, imports are implied and variables may go unused.
    pub(crate) package: Option<Ident>,
    pub(crate) imports: Vec<Import>,
    pub(crate) decls: Vec<Decl>,
    pub(crate) funcs: Vec<Rc<FuncDecl>>,
    pub(crate) entry: Entry,
    /// Where the constraint, the package clause and the imports are.
    pub(crate) header: Vec<Span>,
    /// Where each of `decls` and `funcs` is, in order, with the comments above it.
    pub(crate) outside: Vec<Span>,
    /// By their ends.
    pub(crate) anchors: Vec<Anchor>,
    pub(crate) comments: Vec<Comment>,
}

impl Decl {
    pub(crate) fn names(&self) -> Vec<&Ident> {
        match self {
            Self::Const(specs) | Self::Var(specs) => specs.iter().flat_map(|spec| &spec.names).collect(),
            Self::Type(specs) => specs.iter().map(|spec| &spec.name).collect(),
        }
    }
}

impl Block {
    /// Whether it gives no variable a value.
    pub(crate) fn only_declares(&self) -> bool {
        self.stmts.iter().all(|stmt| match &stmt.kind {
            StmtKind::Decl(Decl::Var(specs)) => specs.iter().all(|spec| spec.values.is_empty()),
            kind => matches!(kind, StmtKind::Decl(_) | StmtKind::Empty),
        })
    }
}

impl Stmt {
    /// Whether it returns or defers, outside any function literal.
    fn minds_function_end(&self) -> bool {
        let in_block = |block: &Block| block.stmts.iter().any(Self::minds_function_end);
        match &self.kind {
            StmtKind::Block(block) => in_block(block),
            StmtKind::If(branch) => in_block(&branch.then) || branch.otherwise.iter().any(Self::minds_function_end),
            StmtKind::For(each) => in_block(&each.body),
            StmtKind::Range(range) => in_block(&range.body),
            StmtKind::Switch(switch) => switch.clauses.iter().any(|clause| in_block(&clause.body)),
            StmtKind::Select(clauses) => clauses.iter().any(|clause| in_block(&clause.body)),
            StmtKind::Labeled(_, inner) => inner.minds_function_end(),
            kind => matches!(kind, StmtKind::Return(_) | StmtKind::Defer(_)),
        }
    }
}

impl File {
    /// Where the text is, if these blocks are one program as the compiler takes it.
    pub(crate) fn whole_program(files: &[Self]) -> Option<Span> {
        let [Self { package: Some(package), entry: Entry::Main(..), span, .. }] = files else { return None };
        (&*package.name == "main").then_some(*span)
    }

    /// The statements that it adds to the program's `main`. Among other blocks, a `main` that returns or defers
    /// stays a function of its own.
    pub(crate) fn statements(&self, is_alone: bool) -> Option<&Block> {
        match &self.entry {
            Entry::Statements(block) => Some(block),
            Entry::Main(main, _) => {
                Some(&main.body).filter(|body| is_alone || !body.stmts.iter().any(Stmt::minds_function_end))
            }
            Entry::Examples(_) => None,
        }
    }

    pub(crate) fn package_names(&self) -> impl Iterator<Item = &Name> {
        let functions = self.funcs.iter().filter(|func| func.receiver.is_none()).map(|func| &func.name);
        self.decls
            .iter()
            .flat_map(Decl::names)
            .chain(functions)
            .map(|ident| &ident.name)
            .filter(|name| !matches!(&***name, "_" | "init" | "main"))
    }

    /// All that it declares for later blocks to use.
    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        let declared = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Decl(decl) => decl.names().into_iter().cloned().collect(),
            StmtKind::Define(names, _) => names.iter().filter_map(Expr::ident).collect(),
            _ => Vec::new(),
        };
        let local = self.statements(false).into_iter().flat_map(|block| &block.stmts).flat_map(declared);
        self.package_names().cloned().chain(local.filter(|ident| !ident.is_blank()).map(|ident| ident.name))
    }
}
