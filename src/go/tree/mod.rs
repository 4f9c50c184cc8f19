//! The typed tree that the checker builds and the compiler's passes rewrite.
//!
//! Nodes live in one [`Tree`] and are known by their ids, so a pass keeps what it learns in tables of its own.

mod copy;
pub(crate) mod dump;
mod exprs;
mod places;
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
    /// What runs, in order: the package's initializer, each `init`, and `main`.
    pub(crate) entries: Vec<FuncId>,
    /// The methods that are looked up by a value's type. `simplify` fills it.
    pub(crate) methods: FxHashMap<(Type, Name), Implementation>,
    /// What tables call the slice that the expression at a span makes.
    pub(crate) slice_names: FxHashMap<(Span, Option<Type>), Name>,
    /// Stands for every error of the runtime, if the program can recover one.
    pub(crate) runtime_error: Option<Type>,
    /// Whether a `//go:build` line has all iterations of a loop share their variables.
    pub(crate) has_old_loops: bool,
    /// The minor numbers of the releases for which the checker gives this very program.
    pub(crate) alike: std::ops::Range<u8>,
    /// By its number, why an inquiry has no values.
    pub(crate) unanswerable: FxHashMap<usize, Error>,
    /// The types that have another name in the exported program.
    pub(crate) renamed_types: Vec<Type>,
    /// The steps that checking took, besides those for each node.
    pub(crate) work: i64,
    pub(crate) uses: Uses,
}

/// What a program does that takes checks which others can go without.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Uses {
    /// It makes something of an `unsafe.Pointer`.
    pub(crate) addresses: bool,
    pub(crate) unknown_capacities: bool,
    pub(crate) allocation_counts: bool,
}

/// The functions that run for one method of one type. The first two take a value of that type first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Implementation {
    /// For a call on a type parameter.
    pub(crate) direct: FuncId,
    pub(crate) through_interface: FuncId,
    /// The method that both end up in, unless it is an embedded interface's.
    pub(crate) declared: Option<FuncId>,
    /// Whether the type is a pointer to the method's receiver, which the wrapper follows.
    pub(crate) follows_pointer: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    pub(crate) exprs: Vec<Expr>,
    pub(crate) stmts: Vec<Stmt>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) functions: Vec<Function>,
    /// For the calls in instances of the library's generic code, which have no span: the call as written.
    pub(crate) written_calls: FxHashMap<ExprId, ExprId>,
    /// For a call in generic code, the shapes of the callee's type parameters that are given a type such as `[]E`.
    pub(crate) composed_arguments: FxHashMap<ExprId, Vec<Shaped>>,
    /// The variables in the operands of constants such as `len(array)`, each with its mention.
    pub(crate) folded_reads: Vec<(Option<Span>, VarId)>,
    /// The ends of long lines, where the compiler no longer counts columns. In the order of the source.
    pub(crate) past_last_column: Vec<Span>,
    /// `main`, unless the author wrote a whole program: the one that is made of blocks ends with it.
    pub(crate) declared_last: Option<FuncId>,
    labels: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct Variable {
    /// `None` if the author gave it no name, not even `_`, or the compiler made it.
    pub(crate) name: Option<Name>,
    pub(crate) ty: Type,
    /// As [`Expr::shaped`].
    pub(crate) shaped: Option<Shaped>,
    pub(crate) class: Class,
    /// Of its name where it is declared. `None` if the author did not declare it.
    pub(crate) span: Option<Span>,
}

impl Variable {
    /// Whether the code has no way to mention it.
    pub(crate) fn is_blank(&self) -> bool {
        self.name.as_deref().is_none_or(|name| name == "_")
    }

    pub(crate) fn unnamed(ty: Type, class: Class) -> Self {
        Self { name: None, ty, shaped: None, class, span: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Global,
    Parameter,
    Result,
    Local,
    /// It counts as declared outside all loops, like the one that takes a loop variable's value to the next iteration.
    OutsideLoops,
}

/// A literal keeps its own copy of a variable of up to this many bytes, if that never changes again.
pub(crate) const LARGEST_COPIED_CAPTURE: u64 = 128;

#[derive(Debug, Clone)]
pub(crate) struct Function {
    pub(crate) name: Name,
    /// `None` if the author did not write it.
    pub(crate) span: Option<Span>,
    pub(crate) origin: Origin,
    /// A method's receiver comes first.
    pub(crate) params: Vec<VarId>,
    pub(crate) results: Vec<VarId>,
    pub(crate) body: Vec<StmtId>,
    /// The outer variables that a literal uses. `simplify` fills it.
    pub(crate) captures: Vec<VarId>,
    pub(crate) noinline: bool,
    pub(crate) is_method: bool,
    pub(crate) is_variadic: bool,
    pub(crate) declares_types: bool,
    /// Whether an `if` with a constant condition is gone from the body, which the release's compiler only empties.
    pub(crate) has_emptied_branch: bool,
    /// Whether it is the wrapper behind a value such as `x.Method`.
    pub(crate) binds_receiver: bool,
    /// Generic code. The compiler builds it once for all types of one *shape*, such as all whose underlying type
    /// is `int`, and passes it a *dictionary* of what differs between them.
    pub(crate) shaped: bool,
    /// For an instance of generic code: the first instance with the same shapes, if that is another. The model has a
    /// copy for each, where the compiler has one function.
    pub(crate) shares_code_with: Option<FuncId>,
    /// Of a literal whose calls have the same result in any order.
    pub(crate) effects: Option<Effects>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Origin {
    Declared,
    FuncLiteral,
    Library(&'static Routine),
    /// Gives the package's variables their values.
    Initializer,
    /// Gives those of the library theirs.
    LibraryInitializer,
    /// The literal that the compiler makes of the body of a range over a function.
    LoopBody,
    /// Generic code as written, or a signature that only such code names. Only its instances run.
    Template,
    /// A function of the compiler's that passes its arguments on to another.
    Wrapper,
    /// A literal of the compiler's that makes a deferred call.
    DeferWrapper,
    /// A literal of the compiler's that stands for a generic function or method named in generic code.
    Curried,
    /// Works out the values of an inquiry. It is no part of the program.
    Inquiry,
}

impl Function {
    pub(crate) fn new(name: Name, span: Option<Span>, origin: Origin) -> Self {
        let (params, results, body, captures) = Default::default();
        let [noinline, is_method, is_variadic, declares_types, has_emptied_branch, binds_receiver, shaped] = [false; 7];
        Self {
            name,
            span,
            origin,
            params,
            results,
            body,
            captures,
            noinline,
            is_method,
            is_variadic,
            declares_types,
            has_emptied_branch,
            binds_receiver,
            shaped,
            shares_code_with: None,
            effects: None,
        }
    }

    /// Whether the author wrote the code at `span` inside this function.
    pub(crate) fn surrounds(&self, span: Option<Span>) -> bool {
        self.span.zip(span).is_some_and(|(own, span)| own.range().contains(&span.start))
    }

    pub(crate) fn routine(&self) -> Option<&'static Routine> {
        if let Origin::Library(routine) = self.origin { Some(routine) } else { None }
    }

    /// The library function that it is, if the evaluator runs it in Rust.
    pub(crate) fn native(&self) -> Option<&'static Routine> {
        self.routine().filter(|routine| !routine.has_body)
    }

    /// Whether the compiler's passes know it by its recorded facts alone.
    pub(crate) fn is_opaque(&self) -> bool {
        self.routine().is_some_and(|routine| !routine.is_transparent)
    }

    /// Whether its parameters are as the author wrote them.
    pub(crate) fn is_written(&self) -> bool {
        matches!(self.origin, Origin::Declared | Origin::FuncLiteral)
    }

    pub(crate) fn is_func_literal(&self) -> bool {
        matches!(self.origin, Origin::FuncLiteral | Origin::LoopBody | Origin::DeferWrapper | Origin::Curried)
    }

    /// Whether it is a literal that needs something from the function around it, be it only the dictionary.
    pub(crate) fn is_closure(&self) -> bool {
        self.is_func_literal() && (self.shaped || !self.captures.is_empty())
    }
}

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

    pub(crate) fn temporary(&mut self, ty: Type) -> VarId {
        self.add_variable(Variable::unnamed(ty, Class::Local))
    }

    /// A mention of `var`.
    pub(crate) fn mention(&mut self, var: VarId, span: Option<Span>) -> ExprId {
        self.add(Expr::new(ExprKind::Var(var), self[var].ty, span))
    }

    /// `var := value`.
    pub(crate) fn define(&mut self, var: VarId, value: ExprId) -> StmtId {
        let targets = vec![self.mention(var, None)];
        self.add_stmt(Stmt::Assign { targets, values: vec![value], defines: vec![var], parallel: false })
    }

    /// `variables := values`, or with `=` if they are not `new`.
    pub(crate) fn assign_all(&mut self, variables: &[VarId], values: Vec<ExprId>, new: bool) -> StmtId {
        let targets = variables.iter().map(|var| self.mention(*var, None)).collect();
        let defines = if new { variables.to_vec() } else { Vec::new() };
        self.add_stmt(Stmt::Assign { targets, values, defines, parallel: true })
    }

    /// `target = value`.
    pub(crate) fn assign(&mut self, target: ExprId, value: ExprId) -> StmtId {
        self.add_stmt(Stmt::Assign { targets: vec![target], values: vec![value], defines: Vec::new(), parallel: false })
    }

    /// An expression that the author did not write.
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

    /// Has `id` run `first` before it gives its value, which moves to the node that this returns.
    pub(crate) fn precede(&mut self, id: ExprId, first: Vec<StmtId>) -> ExprId {
        let value = self.add(self[id].clone());
        self[id].kind = ExprKind::Sequence { first, value };
        value
    }

    /// The functions that are compiled, other than literals.
    pub(crate) fn roots(&self) -> Vec<FuncId> {
        let is_root = |function: &Function| match function.origin {
            Origin::Declared | Origin::Initializer | Origin::LibraryInitializer | Origin::Wrapper | Origin::Inquiry => {
                true
            }
            Origin::Library(_) => !function.body.is_empty(),
            Origin::FuncLiteral | Origin::LoopBody | Origin::DeferWrapper | Origin::Curried | Origin::Template => false,
        };
        (0..).map(FuncId).zip(&self.functions).filter(|(_, function)| is_root(function)).map(|(id, _)| id).collect()
    }

    pub(crate) fn nodes(&self) -> usize {
        self.exprs.len() + self.stmts.len()
    }
}
