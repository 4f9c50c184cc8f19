//! The typed tree that the checker builds and the compiler's passes rewrite.
//!
//! Expressions, statements, variables and functions live in the four lists of one [`Tree`], and refer to each other by
//! id. A pass rewrites a node by overwriting it, so the node's parent need not change, and it keeps what it learns in
//! tables of its own that are keyed by id. Nothing is ever removed, so the lists also hold nodes that no function
//! reaches any more.
//!
//! `x := a + 1` is a [`Stmt::Assign`] whose target is an [`ExprKind::Var`], and whose value is an [`ExprKind::Binary`]
//! of a variable and a constant. `mdbook-slicegrow export --after` prints the tree after any pass.
//!
//! Generic code has one copy here for each *instance*, that is, for each list of type arguments. The compiler builds
//! one function for all types of one *shape*, such as all whose underlying type is `int`, and passes it a *dictionary*
//! of what differs between them. The fields named `shaped` record the compiler's view.

mod copy;
pub(crate) mod dump;
mod exprs;
mod old_compilers;
mod queries;
mod stmts;
mod usage;
mod walk;

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

pub(crate) use self::copy::{Copied, Originals, Renaming};
pub(crate) use self::exprs::*;
pub(crate) use self::stmts::*;
pub(crate) use self::usage::{Source, Usages};
pub(crate) use self::walk::{Node, Part};
use super::library::Routine;
use super::syntax::ast::Name;
pub(crate) use super::types::FuncId;
use super::types::{Type, Types};
use crate::diagnostic::{Error, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ExprId(pub(crate) u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct StmtId(pub(crate) u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct VarId(pub(crate) u32);

/// A whole program on one target.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) types: Types,
    pub(crate) tree: Tree,
    /// The functions that run, in order: the package's initializer, each `init`, and `main`.
    pub(crate) entries: Vec<FuncId>,
    /// The methods that are looked up at run time, by the receiver's type and the method's name. `simplify` fills this
    /// in.
    pub(crate) methods: FxHashMap<(Type, Name), Implementation>,
    /// The name under which tables list a slice, by the span of the expression that makes it.
    pub(crate) slice_names: FxHashMap<(Span, Option<Type>), Name>,
    /// The one type that stands for every error of the runtime. It is `None` unless the program can recover one.
    pub(crate) runtime_error: Option<Type>,
    /// Whether a `//go:build` line asks for a Go version before 1.22, in which all iterations of a loop share their
    /// variables.
    pub(crate) has_old_loops: bool,
    /// The minor numbers of the releases for which the checker gives this very program, so that it need not be checked
    /// again for them.
    pub(crate) alike: std::ops::Range<u8>,
    /// For each inquiry whose expressions can't be evaluated, by its number: the error that says why.
    pub(crate) unanswerable: FxHashMap<usize, Error>,
    /// The types that have another name in the exported program.
    pub(crate) renamed_types: Vec<Type>,
    /// The steps that checking took, on top of the fixed price for each node. They count against the step limit.
    pub(crate) work: i64,
    pub(crate) uses: Uses,
}

/// The rare things that a program does. Each needs checks at run time, which other programs go without.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Uses {
    /// The program converts an `unsafe.Pointer`, or makes a slice or string from a pointer.
    pub(crate) addresses: bool,
    /// The program calls a library function that gives a slice whose capacity the model does not know.
    pub(crate) unknown_capacities: bool,
    /// The program counts allocations, as `testing.AllocsPerRun` does.
    pub(crate) allocation_counts: bool,
    /// The program can run a benchmark.
    pub(crate) benchmarks: bool,
    /// The program can get a random number, or read the clock.
    pub(crate) chance: bool,
}

/// The functions that run for one method of one type. `direct` and `through_interface` take a value of that type as
/// their first argument.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Implementation {
    /// The function that generic code calls, for `x.M()` where the type of `x` is a type parameter.
    pub(crate) direct: FuncId,
    /// The function that a call through an interface runs.
    pub(crate) through_interface: FuncId,
    /// The declared method that the calls end up in. It is `None` if the method belongs to an embedded interface.
    pub(crate) declared: Option<FuncId>,
    /// Whether the type is `*T` and the method's receiver is `T`, so that a wrapper has to follow the pointer.
    pub(crate) follows_pointer: bool,
}

/// All the nodes of a program. Index it with an id to get the node.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    pub(crate) exprs: Vec<Expr>,
    pub(crate) stmts: Vec<Stmt>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) functions: Vec<Function>,
    /// Maps each call in an instance of the library's generic code to the call that it is a copy of. Such calls have no
    /// span that would tell that two of them are the same.
    pub(crate) written_calls: FxHashMap<ExprId, ExprId>,
    /// For a call such as `Sort[[]E](s)` in generic code: the shapes of those type arguments that are slices built from
    /// the caller's own type parameters.
    pub(crate) composed_arguments: FxHashMap<ExprId, Vec<Shaped>>,
    /// The variables that the checker has folded out of constants such as `len(array)`, each with where it was
    /// mentioned. Old compilers still have a function literal capture them.
    pub(crate) folded_reads: Vec<(Option<Span>, VarId)>,
    /// The ends of very long lines, where the compiler no longer counts columns, in the order of the source.
    pub(crate) past_last_column: Vec<Span>,
    /// `main`, if the program was put together from blocks: it then comes after all other functions. It is `None` if
    /// the author wrote a whole program.
    pub(crate) declared_last: Option<FuncId>,
    /// The statements that `simplify/keep_alive.rs` has rewritten, as they were before. The compiler makes the copy of a
    /// function literal in an inlined function from the original source, so that copy keeps nothing alive.
    pub(crate) before_keep_alive: FxHashMap<StmtId, Stmt>,
    /// How many labels have been handed out.
    labels: u32,
}

/// A package variable, a parameter, a result, a local variable or a temporary of the compiler.
#[derive(Debug, Clone)]
pub(crate) struct Variable {
    /// `None` if the author gave it no name, not even `_`, or the compiler made it.
    pub(crate) name: Option<Name>,
    pub(crate) ty: Type,
    /// In an instance of generic code, the shape of the variable's type, if that depends on a type parameter.
    pub(crate) shaped: Option<Shaped>,
    pub(crate) class: Class,
    /// Where the variable's name is declared. `None` if the author did not declare it.
    pub(crate) span: Option<Span>,
}

impl Variable {
    /// Whether the variable is `_` or has no name, so that the source can't mention it.
    pub(crate) fn is_blank(&self) -> bool {
        self.name.as_deref().is_none_or(|name| name == "_")
    }

    pub(crate) fn unnamed(ty: Type, class: Class) -> Self {
        Self { name: None, ty, shaped: None, class, span: None }
    }
}

/// The kind of declaration that a variable comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Global,
    Parameter,
    Result,
    Local,
    /// A local variable of the compiler's that escape analysis treats as declared outside all loops. One example is the
    /// variable that takes a loop variable's value to the next iteration.
    OutsideLoops,
}

/// A function literal captures a variable by value if it has at most this many bytes and never changes afterwards
/// (`flowClosure` in `escape/escape.go`).
pub(crate) const LARGEST_COPIED_CAPTURE: u64 = 128;

/// A declared function or method, a function literal, or a function that the compiler makes.
#[derive(Debug, Clone)]
pub(crate) struct Function {
    pub(crate) name: Name,
    /// Where the function is written. `None` if the author did not write it.
    pub(crate) span: Option<Span>,
    pub(crate) origin: Origin,
    /// The parameters. A method's receiver is the first of them.
    pub(crate) params: Vec<VarId>,
    pub(crate) results: Vec<VarId>,
    pub(crate) body: Vec<StmtId>,
    /// For a function literal, the variables of the functions around it that it uses. `simplify` fills this in.
    pub(crate) captures: Vec<VarId>,
    /// Whether the function is never inlined, as `//go:noinline` asks.
    pub(crate) noinline: bool,
    pub(crate) is_method: bool,
    pub(crate) is_variadic: bool,
    /// Whether the body has a type declaration.
    pub(crate) declares_types: bool,
    /// Whether `simplify` has removed an `if` with a constant condition, of which the release's compiler keeps the
    /// empty statement. To that compiler, the body is then more than a single `return`.
    pub(crate) has_emptied_branch: bool,
    /// Whether the function is the wrapper that runs when a method value such as `x.Method` is called.
    pub(crate) binds_receiver: bool,
    /// Whether the function is generic code, which the compiler builds once for each shape and passes a dictionary.
    pub(crate) shaped: bool,
    /// For a function literal that the compiler puts around a call: the position among its captures of a pointer that the
    /// tree does not show. That is the callee's dictionary, or the method of a type parameter.
    pub(crate) hidden_capture: Option<usize>,
    /// For an instance of generic code: the first instance with the same shapes, if that is another. The model has a
    /// copy for each instance, where the compiler has one function for both.
    pub(crate) shares_code_with: Option<FuncId>,
    /// For a function literal whose calls give the same result in any order: what is left to check at run time. An
    /// iterator over a map, such as `maps.Keys`, can then call it in one order that stands for all.
    pub(crate) effects: Option<Effects>,
}

/// Where a function comes from.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Origin {
    /// A function or method that the author declared.
    Declared,
    /// A function literal that is written in the source.
    FuncLiteral,
    /// A function of the standard library.
    Library(&'static Routine),
    /// The function that gives the package's variables their values.
    Initializer,
    /// The function that gives the standard library's variables their values.
    LibraryInitializer,
    /// The function literal that the compiler makes of the body of a range over a function.
    LoopBody,
    /// Generic code as written, or a signature that only such code names. Only its instances run.
    Template,
    /// A function that the compiler makes to pass its arguments on to another.
    Wrapper,
    /// The function literal that the compiler puts around a deferred call: `defer func() { f(t) }()`.
    DeferWrapper,
    /// The function literal that the compiler makes where generic code uses a generic function or method as a value. It
    /// captures the dictionary, and any receiver.
    Curried,
    /// A function that evaluates the expressions which the page asks about. It is no part of the author's program.
    Inquiry,
}

impl Function {
    /// A function with no parameters, no results and an empty body.
    pub(crate) fn new(name: Name, span: Option<Span>, origin: Origin) -> Self {
        Self {
            name,
            span,
            origin,
            params: Vec::new(),
            results: Vec::new(),
            body: Vec::new(),
            captures: Vec::new(),
            noinline: false,
            is_method: false,
            is_variadic: false,
            declares_types: false,
            has_emptied_branch: false,
            binds_receiver: false,
            shaped: false,
            hidden_capture: None,
            shares_code_with: None,
            effects: None,
        }
    }

    /// Whether the author wrote the code at `span` inside this function.
    pub(crate) fn surrounds(&self, span: Option<Span>) -> bool {
        self.span.zip(span).is_some_and(|(own, span)| own.range().contains(&span.start))
    }

    /// The function's declaration in the standard library, if it is a library function.
    pub(crate) fn routine(&self) -> Option<&'static Routine> {
        if let Origin::Library(routine) = self.origin { Some(routine) } else { None }
    }

    /// The function's declaration in the standard library, if it has no Go body and the evaluator runs it in Rust.
    pub(crate) fn native(&self) -> Option<&'static Routine> {
        self.routine().filter(|routine| !routine.has_body)
    }

    /// Whether this is a library function whose body the compiler's passes don't look at. They use its recorded cost
    /// and leaks instead.
    pub(crate) fn is_opaque(&self) -> bool {
        self.routine().is_some_and(|routine| !routine.is_transparent)
    }

    /// Whether this is a declared function or a function literal from the source, and not one that the compiler makes.
    pub(crate) fn is_written(&self) -> bool {
        matches!(self.origin, Origin::Declared | Origin::FuncLiteral)
    }

    /// Whether this is a function literal, whether it is from the source or made by the compiler.
    pub(crate) fn is_func_literal(&self) -> bool {
        matches!(self.origin, Origin::FuncLiteral | Origin::LoopBody | Origin::DeferWrapper | Origin::Curried)
    }

    /// Whether this is a function literal that captures something: a variable, or the dictionary of generic code.
    pub(crate) fn is_closure(&self) -> bool {
        self.is_func_literal() && (self.shaped || !self.captures.is_empty())
    }
}

/// For each kind of id, implements `tree[id]` and a method that adds a node and returns its id.
macro_rules! arenas {
    ($($id:ident: $node:ident in $list:ident, $add:ident;)*) => {$(
        impl Index<$id> for Tree {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Tree {
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$list[id.0 as usize]
            }
        }

        impl Tree {
            pub(crate) fn $add(&mut self, node: $node) -> $id {
                self.$list.push(node);
                $id(self.$list.len() as u32 - 1)
            }
        }
    )*};
}

arenas! {
    ExprId: Expr in exprs, add;
    StmtId: Stmt in stmts, add_stmt;
    VarId: Variable in variables, add_variable;
    FuncId: Function in functions, add_function;
}

impl Tree {
    pub(crate) fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    /// Adds a local variable without a name.
    pub(crate) fn temporary(&mut self, ty: Type) -> VarId {
        self.add_variable(Variable::unnamed(ty, Class::Local))
    }

    /// Adds an expression that is just the variable `var`.
    pub(crate) fn mention(&mut self, var: VarId, span: Option<Span>) -> ExprId {
        self.add(Expr::new(ExprKind::Var(var), self[var].ty, span))
    }

    /// Adds the statement `var := value`.
    pub(crate) fn define(&mut self, var: VarId, value: ExprId) -> StmtId {
        let targets = vec![self.mention(var, None)];
        self.add_stmt(Stmt::Assign { targets, values: vec![value], defines: vec![var], parallel: false })
    }

    /// Adds the statement `variables := values` if the variables are `new`, and `variables = values` otherwise.
    pub(crate) fn assign_all(&mut self, variables: &[VarId], values: Vec<ExprId>, new: bool) -> StmtId {
        let targets = variables.iter().map(|var| self.mention(*var, None)).collect();
        let defines = if new { variables.to_vec() } else { Vec::new() };
        self.add_stmt(Stmt::Assign { targets, values, defines, parallel: true })
    }

    /// Adds the statement `target = value`.
    pub(crate) fn assign(&mut self, target: ExprId, value: ExprId) -> StmtId {
        self.add_stmt(Stmt::Assign { targets: vec![target], values: vec![value], defines: Vec::new(), parallel: false })
    }

    /// Adds an expression that the author did not write, and that so has no span.
    pub(crate) fn synthesize(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        self.add(Expr::new(kind, ty, None))
    }

    /// The source from the start of `first` to the end of `last`, as far as the author wrote them.
    pub(crate) fn span_from(&self, first: ExprId, last: ExprId) -> Option<Span> {
        match (self[first].span, self[last].span) {
            (Some(first), Some(last)) => Some(first.to(last)),
            (first, last) => first.or(last),
        }
    }

    /// Rewrites the expression `id` so that it runs the statements `first` before it is evaluated. The original
    /// expression moves to a new id, which is returned.
    pub(crate) fn precede(&mut self, id: ExprId, first: Vec<StmtId>) -> ExprId {
        let value = self.add(self[id].clone());
        self[id].kind = ExprKind::Sequence { first, value };
        value
    }

    /// The top-level functions that are compiled. Function literals are reached through the functions around them.
    pub(crate) fn roots(&self) -> Vec<FuncId> {
        let is_root = |id: &FuncId| match self[*id].origin {
            Origin::Declared | Origin::Initializer | Origin::LibraryInitializer | Origin::Wrapper | Origin::Inquiry => {
                true
            }
            Origin::Library(_) => !self[*id].body.is_empty(),
            Origin::FuncLiteral | Origin::LoopBody | Origin::DeferWrapper | Origin::Curried | Origin::Template => false,
        };
        (0..self.functions.len() as u32).map(FuncId).filter(is_root).collect()
    }

    /// How many expressions and statements the tree holds.
    pub(crate) fn nodes(&self) -> usize {
        self.exprs.len() + self.stmts.len()
    }
}
