//! Makes the wrappers, which are the functions that the compiler generates to pass a call on to another.
//!
//! - An instance of generic code that is used as a value gets a wrapper that adds the dictionary.
//! - A method value such as `team.IDs` gets a wrapper that adds the receiver.
//! - A method that is called through an interface gets a wrapper that finds the receiver in the interface's value.
//!
//! Wrappers matter because the compiler inlines into them, and an inlined body may get other stack buffers:
//!
//! ```go
//! get := team.IDs // calling get runs an inlined copy of IDs, in which a named result is an ordinary variable
//! ```

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Simplifier, captures};

use crate::go::syntax::ast::Name;
use crate::go::tree::{
    Callee, Class, Dictionary, ExprId, ExprKind, FuncId, FuncRef, Function, Implementation, Origin, Stmt, Variable,
};
use crate::go::types::{Member, Selection, Shape, Signature, Type};
use crate::runtime::FrontEndFeature;

/// The methods that `fmt` and the message of a panic call, even if no interface in the program has them.
const TEXT_METHODS: [&str; 2] = ["Error", "String"];

impl Simplifier<'_> {
    /// A function that does what `func` does and needs no dictionary. That is `func` itself, or for generic code a
    /// wrapper that passes the dictionary (`callShaped` in `noder/reader.go`).
    pub(super) fn callable(&mut self, func: FuncId) -> FuncRef {
        let plain = |func| FuncRef { func, dictionary: Dictionary::None };
        if !self.tree[func].shaped {
            return plain(func);
        }
        if let Some(known) = self.instance_wrappers.get(&func) {
            return plain(*known);
        }
        let Function { name, params, results, is_method, noinline, .. } = self.tree[func].clone();
        // Before Go 1.22, a wrapper declares a zero value to pass for each blank parameter, which adds to its cost.
        let mut blank_types = Vec::new();
        if !self.target.has(FrontEndFeature::NamesBlankParameters) {
            blank_types.extend(
                params.iter().map(|var| &self.tree[*var]).filter(|param| param.is_blank()).map(|param| param.ty),
            );
        }
        let params: Vec<_> = params.iter().map(|var| self.tree[*var].ty).collect();
        let results: Vec<_> = results.iter().map(|var| self.tree[*var].ty).collect();
        let callee = Callee::Static(FuncRef { func, dictionary: Dictionary::Static });
        let function = Function { is_method, noinline, ..Function::new(name, None, Origin::Wrapper) };
        let wrapper = self.forwarding(function, &params, &results, callee, |_, _| {});
        for ty in blank_types {
            let declaration = Stmt::Declare(self.tree.temporary(ty));
            let declaration = self.tree.add_stmt(declaration);
            self.tree[wrapper].body.insert(0, declaration);
        }
        self.instance_wrappers.insert(func, wrapper);
        plain(wrapper)
    }

    /// Makes a wrapper whose parameters are a `receiver` and then those of the function type `ty`. It selects the
    /// receiver's embedded fields along `path`, and calls `method` on the result.
    pub(super) fn method_wrapper(&mut self, receiver: Type, ty: Type, method: Callee, path: &[usize]) -> FuncId {
        let signature = self.signature(ty);
        let declared = if let Callee::Static(named) = method { Some(named.func) } else { None };
        let function = Function { noinline: true, ..Function::new(Name::default(), None, Origin::Wrapper) };
        let params = [&[receiver], &signature.params[..]].concat();
        self.forwarding(function, &params, &signature.results, method, |this, args| {
            args[0] = this.tree.receiver(args[0], path, declared, this.types);
        })
    }

    /// Replaces the generic function or method value `id` with a function literal that captures the dictionary and any
    /// receiver, and calls `callee` (`syntheticClosure` in `noder/reader.go`).
    ///
    /// ```go
    /// push := stack.Push // in generic code, becomes t := stack; push := func(v T) { t.Push(v) }
    /// ```
    pub(super) fn curried(&mut self, id: ExprId, mut callee: Callee, receiver: Option<ExprId>) -> ExprKind {
        let (ty, span) = (self.tree[id].ty, self.tree[id].span);
        if let Callee::Static(named) = &mut callee {
            named.dictionary = Dictionary::Captured;
        }
        let saved = receiver.map(|value| {
            let ty = self.tree[value].ty;
            let var = self.old_receiver_variable(ty, span).unwrap_or_else(|| self.tree.temporary(ty));
            (var, value)
        });
        let signature = self.signature(ty);
        let function = Function {
            shaped: true,
            hidden_capture: self.hidden_capture(&callee),
            ..Function::new("func".into(), span, Origin::Curried)
        };
        let func_literal = self.forwarding(function, &signature.params, &signature.results, callee, |this, args| {
            if let Some((var, _)) = saved {
                args.insert(0, this.tree.mention(var, span));
            }
        });
        self.tree[func_literal].captures = captures::of(self.tree, func_literal);
        let first = saved.map(|(var, value)| self.tree.define(var, value)).into_iter().collect();
        ExprKind::Sequence { first, value: self.tree.synthesize(ExprKind::Closure(func_literal), ty) }
    }

    /// The [`Function::hidden_capture`] of a function literal that calls `callee`. A dictionary is passed after the
    /// receiver.
    pub(super) fn hidden_capture(&self, callee: &Callee) -> Option<usize> {
        match callee {
            Callee::Constraint(_) => Some(0),
            Callee::Static(FuncRef { dictionary: Dictionary::None, .. }) | Callee::Value(_) | Callee::Interface(_) => {
                None
            }
            Callee::Static(named) => Some(self.tree[named.func].is_method.into()),
        }
    }

    fn signature(&self, ty: Type) -> Signature {
        let Shape::Func(signature) = self.types.shape(ty) else { unreachable!("only a function is wrapped") };
        (**signature).clone()
    }

    /// Adds `function` to the tree, with parameters and results of these types and the body `return callee(params…)`.
    /// `adjust` may change the call's arguments.
    fn forwarding(
        &mut self,
        mut function: Function,
        params: &[Type],
        results: &[Type],
        callee: Callee,
        adjust: impl FnOnce(&mut Self, &mut Vec<ExprId>),
    ) -> FuncId {
        let mut declare = |types: &[Type], class| -> Vec<_> {
            types.iter().map(|ty| self.tree.add_variable(Variable::unnamed(*ty, class))).collect()
        };
        function.params = declare(params, Class::Parameter);
        function.results = declare(results, Class::Result);
        let mut args = function.params.iter().map(|param| self.tree.mention(*param, None)).collect();
        adjust(self, &mut args);
        let call = self.tree.synthesize(ExprKind::Call { callee, args }, self.types.tuple(results));
        let body = match results.len() {
            0 => vec![Stmt::Eval(call)],
            1 => vec![Stmt::Return(vec![call])],
            _ => {
                let defines: Vec<_> = results.iter().map(|ty| self.tree.temporary(*ty)).collect();
                let values = defines.iter().map(|var| self.tree.mention(*var, None)).collect();
                vec![Stmt::Unpack { defines, values: call }, Stmt::Return(values)]
            }
        };
        function.body = body.into_iter().map(|stmt| self.tree.add_stmt(stmt)).collect();
        self.tree.add_function(function)
    }

    /// Builds the table of the methods that can be looked up at run time. For each type, those are the methods whose
    /// name appears in some interface or constraint, or that `fmt` looks for.
    pub(super) fn implementations(&mut self) -> FxHashMap<(Type, Name), Implementation> {
        let mut wanted: BTreeSet<Name> = BTreeSet::new();
        // Each type that has methods, with their names. A type with embedded fields has `None`, since it may have any.
        let mut owners: Vec<(Type, Option<Vec<Name>>)> = Vec::new();
        for ty in self.types.all() {
            if let Shape::Interface(interface) | Shape::Parameter(interface) = self.types.shape(ty) {
                wanted.extend(interface.methods.iter().map(|method| method.0.clone()));
                continue;
            }
            if self.types.is_generic(ty) {
                continue;
            }
            let base = if self.types.shape(ty).is_pointer() { self.types.element(ty) } else { ty };
            if self.types.fields(base).iter().any(|field| field.embedded) {
                owners.push((ty, None));
            } else if let Some(named) = self.types.named(base).filter(|named| !named.methods.is_empty()) {
                owners.push((ty, Some(named.methods.keys().cloned().collect())));
            }
        }
        wanted.extend(TEXT_METHODS.map(Name::from));
        let mut found = FxHashMap::default();
        for (ty, declared) in owners {
            let candidates = declared.unwrap_or_else(|| wanted.iter().cloned().collect());
            for name in candidates.into_iter().filter(|name| wanted.contains(name)) {
                if let Some((selection, method_type)) = self.types.method(ty, &name) {
                    found.insert((ty, name.clone()), self.implementation(ty, name, &selection, method_type));
                }
            }
        }
        found
    }

    /// The functions that run for the method `name` of `ty`, with a new wrapper where one is needed.
    fn implementation(&mut self, ty: Type, name: Name, selection: &Selection, method_type: Type) -> Implementation {
        let declared =
            if let Member::Method(method) = selection.member { Some(self.callable(method.func)) } else { None };
        let unpromoted = declared.map(|named| named.func).filter(|_| selection.path.is_empty());
        // `exact` is the method itself, if its receiver has the very type `ty`.
        let exact = unpromoted.filter(|func| self.tree[self.tree[*func].params[0]].ty == ty);
        // An interface holds one pointer, so a method whose receiver is anything else is reached through a wrapper.
        let through_interface = exact.filter(|_| self.types.is_pointer_shaped(ty)).unwrap_or_else(|| {
            self.method_wrapper(
                ty,
                method_type,
                declared.map_or(Callee::Interface(name), Callee::Static),
                &selection.path,
            )
        });
        Implementation {
            direct: exact.unwrap_or(through_interface),
            through_interface,
            declared: declared.map(|named| named.func),
            follows_pointer: unpromoted.is_some() && exact.is_none(),
        }
    }
}
