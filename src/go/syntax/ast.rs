//! The syntax tree, which has the code as it was written.
//!
//! Types are expressions too, because the parser can't tell the two apart: whether `a[b]` is an element or a generic
//! type, and whether `*c` is a dereference or a pointer type, depends on what the names stand for.

use std::rc::Rc;

use num_rational::BigRational;

use super::{BinaryOp, Comment, UnaryOp};
use crate::diagnostic::Span;

pub(crate) type Name = Rc<str>;

/// A name, with the position where it is written.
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
    /// The names that this expression looks up in the scope around it, in order. The names of fields, methods and
    /// parameters are not among them. The elements of a composite literal and the body of a function literal are not
    /// searched.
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

    /// This expression without any parentheses around it.
    pub(crate) fn unparen(&self) -> &Expr {
        match &self.kind {
            ExprKind::Paren(inner) => inner.unparen(),
            _ => self,
        }
    }

    /// This expression as an identifier, if it is nothing but a name.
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
    /// A composite literal, with its type and its elements. One inside another may leave out its type, as the inner one
    /// of `[][]int{{1}}` does.
    Composite(Option<Box<Expr>>, Vec<Keyed>),
    /// A function literal.
    Func(Rc<Signature>, Rc<Block>),
    Paren(Box<Expr>),
    Selector(Box<Expr>, Ident),
    /// An index such as `s[i]`, or type arguments such as `Pair[int, string]`.
    Index(Box<Expr>, Vec<Expr>),
    /// A slice expression `s[low:high:max]`, with those three bounds in order. Any of them may be left out.
    Slice(Box<Expr>, Box<[Option<Expr>; 3]>),
    /// The type assertion `x.(T)`, or `x.(type)` if the type is `None`.
    Assert(Box<Expr>, Option<Box<Expr>>),
    Call(Box<Call>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// The type `[N]T`, with its length and its element type. The length is `None` in `[...]T`.
    ArrayType(Option<Box<Expr>>, Box<Expr>),
    SliceType(Box<Expr>),
    MapType(Box<Expr>, Box<Expr>),
    /// A channel type, with its direction (`"chan"`, `"<-chan"` or `"chan<-"`) and its element type.
    ChanType(&'static str, Box<Expr>),
    FuncType(Rc<Signature>),
    StructType(Vec<Fields>),
    InterfaceType(Vec<InterfaceItem>),
}

/// A number literal, with its exact value.
#[derive(Debug, Clone)]
pub(crate) struct Number {
    pub(crate) value: BigRational,
    /// Whether it is written with a point or an exponent, which makes even `1.0` an untyped float.
    pub(crate) is_float: bool,
    /// Whether the number is written in a form that Go 1.13 added, such as `0b1` or `1_000`.
    pub(crate) modern: bool,
}

/// An element of a composite literal: `key: value`, or only `value`.
#[derive(Debug, Clone)]
pub(crate) struct Keyed {
    pub(crate) key: Option<Expr>,
    pub(crate) value: Expr,
}

#[derive(Debug, Clone)]
pub(crate) struct Call {
    pub(crate) callee: Expr,
    pub(crate) args: Vec<Expr>,
    /// Whether the last argument is followed by `...`.
    pub(crate) spread: bool,
}

/// A group of struct fields, parameters or type parameters that share a type, such as `a, b int`. An embedded field or
/// an unnamed parameter is a group with no names.
#[derive(Debug, Clone)]
pub(crate) struct Fields {
    pub(crate) names: Vec<Ident>,
    pub(crate) ty: Expr,
    /// The tag of a struct field, such as `json:"id"`.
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
    /// Whether the last parameter is `...T`. The `ty` of that parameter is then `T`, and not `[]T`.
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
    /// A short variable declaration, `names := values`.
    Define(Vec<Expr>, Vec<Expr>),
    Assign(Vec<Expr>, Vec<Expr>),
    /// An assignment such as `x += y`. With no right side, it is `x++` or `x--`.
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
    /// The key and the value before `range`. There may be fewer than two.
    pub(crate) targets: Vec<Expr>,
    /// Whether the targets are declared with `:=`, and not assigned with `=`.
    pub(crate) define: bool,
    pub(crate) over: Expr,
    pub(crate) body: Block,
}

#[derive(Debug, Clone)]
pub(crate) struct Switch {
    pub(crate) init: Option<Stmt>,
    /// The value that is switched on, or the `v := x.(type)` of a type switch.
    pub(crate) subject: Option<Stmt>,
    pub(crate) clauses: Vec<Clause>,
}

/// One `case` or `default` of a `switch`.
#[derive(Debug, Clone)]
pub(crate) struct Clause {
    /// The values or types after `case`. The list is empty for `default`.
    pub(crate) cases: Vec<Expr>,
    /// The clause's statements. Their span starts at the colon.
    pub(crate) body: Block,
}

/// One `case` or `default` of a `select`.
#[derive(Debug, Clone)]
pub(crate) struct Communication {
    /// The send or receive statement after `case`, or `None` for `default`.
    pub(crate) case: Option<Stmt>,
    pub(crate) body: Block,
}

#[derive(Debug, Clone)]
pub(crate) enum Decl {
    Const(Vec<Rc<ValueSpec>>),
    Var(Vec<Rc<ValueSpec>>),
    Type(Vec<Rc<TypeSpec>>),
}

/// One line of a `const` or `var` declaration. A constant with no value repeats the line above it, so the parser gives
/// it that line's type and values.
#[derive(Debug, Clone)]
pub(crate) struct ValueSpec {
    pub(crate) names: Vec<Ident>,
    pub(crate) ty: Option<Rc<Expr>>,
    pub(crate) values: Rc<[Expr]>,
    /// The position of this line in its group, which is the value of `iota` in a constant declaration.
    pub(crate) iota: usize,
}

/// The declaration of one type.
#[derive(Debug, Clone)]
pub(crate) struct TypeSpec {
    pub(crate) name: Ident,
    /// The type parameters, if the type is generic.
    pub(crate) params: Vec<Fields>,
    /// Whether it is an alias, `type A = B`.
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
    /// Whether a `//go:noinline` comment stands above the function.
    pub(crate) noinline: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Import {
    pub(crate) alias: Option<Ident>,
    pub(crate) path: String,
    pub(crate) span: Span,
}

/// The code that runs when a block runs.
#[derive(Debug, Clone)]
pub(crate) enum Entry {
    /// The statements of a fragment, which is a block with no `func main`. There may be none.
    Statements(Block),
    /// The block's `func main`, with the span of its whole declaration.
    Main(Rc<FuncDecl>, Span),
    /// The `Example…` functions of a file that has nothing else to run.
    Examples(Vec<Ident>),
    /// What `go test` runs, in a block that has tests or benchmarks, and no `main` and no statements.
    Tests { tests: Vec<Ident>, examples: Vec<Example>, benchmarks: Vec<Ident> },
}

/// An `Example…` function beside tests or benchmarks.
#[derive(Debug, Clone)]
pub(crate) struct Example {
    pub(crate) name: Ident,
    pub(crate) body: Span,
    /// The text that its `// Output:` comment says it prints.
    pub(crate) output: String,
    pub(crate) is_unordered: bool,
}

/// A `//go:build` line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Constraint {
    pub(crate) span: Span,
    /// The minor number of the oldest release that the line allows, such as 21 for `//go:build go1.21`.
    pub(crate) version: Option<u8>,
    /// Whether the file also has a `// +build` line, the form that came before `//go:build`.
    pub(crate) has_old_form_too: bool,
}

/// A statement that a comment beside it can make a claim about, as in `n := len(s) // 3`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchor {
    pub(crate) span: Span,
    /// Where the statement names its target, if it assigns to just one. For `s[i] = v`, that is the `s`.
    pub(crate) assigned: Option<Span>,
    /// Whether it is a `defer` statement.
    pub(crate) is_deferred: bool,
}

/// A line of a `const` or `var` declaration that has one name. A comment beside it can state the name's value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ValueLine {
    pub(crate) span: Span,
    pub(crate) name: Span,
    /// For a constant, the value of `iota` on this line.
    pub(crate) iota: Option<usize>,
}

/// The parsed code of one block of the book, which is a whole Go file or a fragment.
#[derive(Debug, Clone)]
pub(crate) struct File {
    pub(crate) span: Span,
    pub(crate) constraint: Option<Constraint>,
    /// The name in the package clause. A block that has this clause must follow all of Go's rules. In one without it,
    /// imports are implied and variables may go unused.
    pub(crate) package: Option<Ident>,
    pub(crate) imports: Vec<Import>,
    /// The constants, variables and types that are declared at package level.
    pub(crate) decls: Vec<Decl>,
    pub(crate) funcs: Vec<Rc<FuncDecl>>,
    pub(crate) entry: Entry,
    /// The spans of the `//go:build` line, the package clause and the imports.
    pub(crate) header: Vec<Span>,
    /// The spans of all that is in `decls` and `funcs`, in order. A function's span includes the comments above it.
    pub(crate) package_level: Vec<Span>,
    /// Every statement of the block, nested ones too, in the order in which they end.
    pub(crate) anchors: Vec<Anchor>,
    /// In the order in which they end.
    pub(crate) value_lines: Vec<ValueLine>,
    /// Whether the block must import just what it uses, and must use its variables.
    pub(crate) is_strict: bool,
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
    /// Whether the statements only declare things, and give no variable a value.
    pub(crate) fn only_declares(&self) -> bool {
        self.stmts.iter().all(|stmt| match &stmt.kind {
            StmtKind::Decl(Decl::Var(specs)) => specs.iter().all(|spec| spec.values.is_empty()),
            kind => matches!(kind, StmtKind::Decl(_) | StmtKind::Empty),
        })
    }
}

impl Stmt {
    /// Whether this statement is or contains a `return` or a `defer`, outside any function literal.
    fn returns_or_defers(&self) -> bool {
        let in_block = |block: &Block| block.stmts.iter().any(Self::returns_or_defers);
        match &self.kind {
            StmtKind::Block(block) => in_block(block),
            StmtKind::If(branch) => in_block(&branch.then) || branch.otherwise.iter().any(Self::returns_or_defers),
            StmtKind::For(each) => in_block(&each.body),
            StmtKind::Range(range) => in_block(&range.body),
            StmtKind::Switch(switch) => switch.clauses.iter().any(|clause| in_block(&clause.body)),
            StmtKind::Select(clauses) => clauses.iter().any(|clause| in_block(&clause.body)),
            StmtKind::Labeled(_, inner) => inner.returns_or_defers(),
            kind => matches!(kind, StmtKind::Return(_) | StmtKind::Defer(_)),
        }
    }
}

impl File {
    /// The bodies of the functions that take a `*testing.B`. `source` is the text that the file was parsed from.
    pub(crate) fn benchmark_bodies(&self, source: &str) -> Vec<Span> {
        let is_benchmark = |param: &Fields| source[param.ty.span.range()] == *"*testing.B";
        let functions = self.funcs.iter().filter(|func| func.signature.params.iter().any(is_benchmark));
        functions.map(|func| func.body.span).collect()
    }

    /// Whether the block runs as it would under `go test`.
    pub(crate) fn is_for_go_test(&self) -> bool {
        matches!(self.entry, Entry::Tests { .. })
    }

    /// The names of the functions that `go test` runs, if the block is for that.
    pub(crate) fn test_names(&self) -> Vec<&Ident> {
        let Entry::Tests { tests, examples, benchmarks } = &self.entry else { return Vec::new() };
        tests.iter().chain(examples.iter().map(|example| &example.name)).chain(benchmarks).collect()
    }

    /// The bodies of the examples that run beside tests or benchmarks.
    pub(crate) fn example_bodies(&self) -> Vec<Span> {
        let Entry::Tests { examples, .. } = &self.entry else { return Vec::new() };
        examples.iter().map(|example| example.body).collect()
    }

    /// Whether running the block runs benchmarks.
    pub(crate) fn has_benchmarks(&self) -> bool {
        matches!(&self.entry, Entry::Tests { benchmarks, .. } if !benchmarks.is_empty())
    }

    /// The span of the program, if `files` are a single block that Go could compile as it stands: one with `package
    /// main` and `func main`, or one with tests and any package clause.
    pub(crate) fn whole_program(files: &[Self]) -> Option<Span> {
        let [file @ Self { package: Some(package), .. }] = files else { return None };
        let is_command = matches!(file.entry, Entry::Main(..)) && &*package.name == "main";
        (is_command || file.is_for_go_test()).then_some(file.span)
    }

    /// The statements that this block adds to the `main` of the whole program. `is_alone` says that the program has no
    /// other blocks.
    ///
    /// `None` means that the block runs by calling functions instead. That is so for `Example` functions, and for a
    /// `main` that returns or defers while other blocks are chained to it.
    pub(crate) fn statements(&self, is_alone: bool) -> Option<&Block> {
        match &self.entry {
            Entry::Statements(block) => Some(block),
            Entry::Main(main, _) => {
                Some(&main.body).filter(|body| is_alone || !body.stmts.iter().any(Stmt::returns_or_defers))
            }
            Entry::Examples(_) | Entry::Tests { .. } => None,
        }
    }

    /// The names that this block declares at package level, other than `_`, `init` and `main`.
    pub(crate) fn package_names(&self) -> impl Iterator<Item = &Name> {
        let functions = self.funcs.iter().filter(|func| func.receiver.is_none()).map(|func| &func.name);
        self.decls
            .iter()
            .flat_map(Decl::names)
            .chain(functions)
            .map(|ident| &ident.name)
            .filter(|name| !matches!(&***name, "_" | "init" | "main"))
    }

    /// The names of the block's functions and types, which the earlier blocks of its chain can use too.
    pub(crate) fn functions_and_types(&self) -> impl Iterator<Item = Name> {
        let types = self.decls.iter().filter(|decl| matches!(decl, Decl::Type(_))).flat_map(Decl::names);
        let functions = self.funcs.iter().filter(|func| func.receiver.is_none()).map(|func| &func.name);
        types.chain(functions).map(|ident| ident.name.clone())
    }

    /// The names that this block declares for later blocks to use, at package level or directly in `main`.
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
