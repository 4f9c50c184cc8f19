//! The functions that the compiler makes to pass a call on. They matter because it inlines into them:
//!
//! ```go
//! get := team.IDs // calling get runs a copy of IDs, whose named result is then a plain variable
//! ```

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Simplifier, captures};
use crate::diagnostic::{Kind, Span};
use crate::go::syntax::ast::Name;
use crate::go::tree::{
    Callee, Class, Dictionary, ExprId, ExprKind, FuncId, FuncRef, Function, Implementation, LARGEST_COPIED_CAPTURE,
    Origin, Stmt, VarId, Variable,
};
use crate::go::types::{Member, Selection, Shape, Signature, Type};
use crate::runtime::{FrontEndFeature, OldFrontEnd};

/// The methods that `fmt` and a panic look for.
const TEXT_METHODS: [&str; 2] = ["Error", "String"];

impl Simplifier<'_> {
    /// `func` as something that needs no dictionary to be called.
    pub(super) fn callable(&mut self, func: FuncId) -> FuncRef {
        let plain = |func| FuncRef { func, dictionary: Dictionary::None };
        if !self.tree[func].shaped {
            return plain(func);
        }
        if let Some(known) = self.instance_wrappers.get(&func) {
            return plain(*known);
        }
        let Function { name, params, results, is_method, noinline, .. } = self.tree[func].clone();
        // Older wrappers declare a variable to pass for a parameter without a name, which adds to their cost.
        let needs_stand_in =
            |var: &&VarId| !self.target.has(FrontEndFeature::NamesBlankParameters) && self.tree[**var].is_blank();
        let stand_ins = Vec::from_iter(params.iter().filter(needs_stand_in).map(|var| self.tree[*var].ty));
        let [params, results] =
            [params, results].map(|list| list.iter().map(|var| self.tree[*var].ty).collect::<Vec<_>>());
        let callee = Callee::Static(FuncRef { func, dictionary: Dictionary::Static });
        let function = Function { is_method, noinline, ..Function::new(name, None, Origin::Wrapper) };
        let wrapper = self.forwarding(function, &params, &results, callee, |_, _| {});
        for ty in stand_ins {
            let declaration = Stmt::Declare(self.tree.temporary(ty));
            let declaration = self.tree.add_stmt(declaration);
            self.tree[wrapper].body.insert(0, declaration);
        }
        self.instance_wrappers.insert(func, wrapper);
        plain(wrapper)
    }

    /// Takes a `receiver` and the parameters of the function type `ty`, and calls the method that `path` leads to.
    pub(super) fn method_wrapper(&mut self, receiver: Type, ty: Type, method: Callee, path: &[usize]) -> FuncId {
        let signature = self.signature(ty);
        let declared = if let Callee::Static(named) = method { Some(named.func) } else { None };
        let function = Function { noinline: true, ..Function::new(Name::default(), None, Origin::Wrapper) };
        self.forwarding(
            function,
            &[&[receiver], &signature.params[..]].concat(),
            &signature.results,
            method,
            |own, args| {
                args[0] = own.tree.receiver(args[0], path, declared, own.types);
            },
        )
    }

    /// A literal for the function value `id`, which holds on to its dictionary and to any receiver.
    pub(super) fn curried(&mut self, id: ExprId, mut callee: Callee, receiver: Option<ExprId>) -> ExprKind {
        let (ty, span) = (self.tree[id].ty, self.tree[id].span);
        if let Callee::Static(named) = &mut callee {
            named.dictionary = Dictionary::Captured;
        }
        let saved = receiver.map(|value| (self.saved_receiver(self.tree[value].ty, span), value));
        let signature = self.signature(ty);
        let function = Function { shaped: true, ..Function::new("func".into(), span, Origin::Curried) };
        let literal = self.forwarding(function, &signature.params, &signature.results, callee, |own, args| {
            args.splice(..0, saved.map(|(var, _)| own.tree.mention(var, span)));
        });
        self.tree[literal].captures = captures::of(self.tree, literal);
        let first = saved.map(|(var, value)| self.tree.define(var, value)).into_iter().collect();
        ExprKind::Sequence { first, value: self.tree.synthesize(ExprKind::Closure(literal), ty) }
    }

    /// The first compilers with generics have one variable for all iterations of a loop, which is seen where a literal
    /// shares it. For the package, they set it after all the variables that are written.
    fn saved_receiver(&mut self, ty: Type, span: Option<Span>) -> VarId {
        if !self.target.has(OldFrontEnd::CurriesGenericMethodValues) {
            return self.tree.temporary(ty);
        }
        if self.in_initializer || self.types.layout(ty).size > LARGEST_COPIED_CAPTURE {
            let message = "Go 1.18 and 1.19 may give this method value of generic code another receiver than this one";
            let hint = "write a function literal that calls the method, or choose Go 1.20 or later";
            self.refusal.get_or_insert(Kind::Undecidable.at(span, message).hint(hint));
        }
        self.tree.add_variable(Variable::unnamed(ty, Class::OutsideLoops))
    }

    fn signature(&self, ty: Type) -> Signature {
        let Shape::Func(signature) = self.types.shape(ty) else { unreachable!("only a function is wrapped") };
        (**signature).clone()
    }

    /// Gives `function` a body that returns what `callee` does. `adjust` may change the arguments.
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
        (function.params, function.results) = (declare(params, Class::Parameter), declare(results, Class::Result));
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

    /// Of every type, the methods that an interface, a constraint or `fmt` can ask for.
    pub(super) fn implementations(&mut self) -> FxHashMap<(Type, Name), Implementation> {
        let mut wanted: BTreeSet<Name> = BTreeSet::new();
        let mut owners = Vec::new();
        for ty in self.types.all() {
            let base = if self.types.shape(ty).is_pointer() { self.types.element(ty) } else { ty };
            let embeds = self.types.fields(base).iter().any(|field| field.embedded);
            let own = self.types.named(base).map(|named| &named.methods).filter(|methods| !methods.is_empty());
            if let Shape::Interface(interface) | Shape::Parameter(interface) = self.types.shape(ty) {
                wanted.extend(interface.methods.iter().map(|method| method.0.clone()));
            } else if !self.types.is_generic(ty) && (embeds || own.is_some()) {
                owners.push((ty, own.filter(|_| !embeds).map(|methods| methods.keys().cloned().collect::<Vec<_>>())));
            }
        }
        wanted.extend(TEXT_METHODS.into_iter().filter(|_| !owners.is_empty()).map(Name::from));
        let mut found = FxHashMap::default();
        for (ty, own) in owners {
            for name in
                own.unwrap_or_else(|| wanted.iter().cloned().collect()).into_iter().filter(|name| wanted.contains(name))
            {
                if let Some((selection, method_type)) = self.types.method(ty, &name) {
                    found.insert((ty, name.clone()), self.implementation(ty, name, &selection, method_type));
                }
            }
        }
        found
    }

    fn implementation(&mut self, ty: Type, name: Name, selection: &Selection, method_type: Type) -> Implementation {
        let declared =
            if let Member::Method(method) = selection.member { Some(self.callable(method.func)) } else { None };
        let own = declared.map(|named| named.func).filter(|_| selection.path.is_empty());
        let exact = own.filter(|func| self.tree[self.tree[*func].params[0]].ty == ty);
        // An interface holds a pointer, so a method of any larger value is reached through a wrapper.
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
            follows_pointer: own.is_some() && exact.is_none(),
        }
    }
}
