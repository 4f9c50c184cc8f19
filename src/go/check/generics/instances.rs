//! Gives each instance of generic code its body: a copy of the code as written, with the type arguments put in.
//!
//! The compiler does not check an instance again either. So with `a` of type `T ~[3]int`, `len(a)` is not a constant in
//! the code as written, and does not become one in an instance.
//!
//! The compiler builds one function for all type arguments of the same *shape*, which is roughly the underlying type.
//! The model makes a copy for every list of type arguments, and records the shapes for the later passes.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Result, Span};
use crate::go::check::Checker;
use crate::go::syntax::ast::Name;
use crate::go::tree::{
    Callee, Conversion, Copied, Dictionary, ExprId, ExprKind, FuncId, FuncRef, Originals, Renaming, Shaped, Sugar,
};
use crate::go::types::{Member, Named, Shape, Type};

/// The generic function or method that a function is an instance of.
#[derive(Clone)]
pub(crate) enum Generic {
    /// A generic function or a method with type parameters of its own, by its index in `Generics::templates`.
    Function(usize),
    /// A method of `owner`, which is an instance of a generic type.
    Method { owner: Type, name: Name },
}

/// The instances of generic functions and methods, and the state of copying their bodies.
#[derive(Default)]
pub(crate) struct Instances {
    /// For each instance, what it is an instance of, and its type arguments.
    of: FxHashMap<FuncId, (Generic, Vec<Type>)>,
    /// The instances whose bodies are still to be copied.
    unfilled: VecDeque<FuncId>,
    /// The copies of types that generic functions declare, by the type as written and the function's type arguments.
    local_types: FxHashMap<(Type, Vec<Type>), Type>,
    /// The names of the shapes seen so far. A name's position is its number in [`Shaped::composed`].
    shapes: IndexSet<String>,
    /// The first instance of each function as written, for each list of shapes that its type arguments have.
    first_with_shapes: FxHashMap<(FuncId, Vec<String>), FuncId>,
}

/// Type parameters, and the types that replace them.
struct Substitution<'a> {
    parameters: &'a [Type],
    arguments: &'a [Type],
    /// The results so far, so that a type is substituted only once.
    done: FxHashMap<Type, Type>,
    span: Span,
}

impl Checker<'_> {
    /// Records that `func` is an instance. It is queued to get a body, unless it is implemented in Rust or its type
    /// arguments still contain type parameters.
    pub(crate) fn note_instance(&mut self, func: FuncId, generic: Generic, arguments: Vec<Type>) {
        if !arguments.iter().any(|ty| self.types.is_generic(*ty)) && self.tree[func].native().is_none() {
            self.instances.unfilled.push_back(func);
        }
        self.instances.of.insert(func, (generic, arguments));
    }

    /// A mention of `func`, with the kind of dictionary that it needs. If the type arguments contain type parameters,
    /// the dictionary is derived from that of the enclosing generic code.
    pub(crate) fn func_ref(&self, func: FuncId) -> FuncRef {
        let dictionary = match self.instances.of.get(&func) {
            None => Dictionary::None,
            Some((_, arguments)) if arguments.iter().any(|ty| self.types.is_generic(*ty)) => Dictionary::Derived,
            Some(_) => Dictionary::Static,
        };
        FuncRef { func, dictionary }
    }

    /// Gives all queued instances their bodies. A body may mention further instances, which join the queue.
    pub(crate) fn fill_instances(&mut self) -> Result<()> {
        while let Some(func) = self.instances.unfilled.pop_front() {
            let (generic, arguments) = self.instances.of[&func].clone();
            let (written, parameters) = self.as_written(&generic, self.tree[func].span.unwrap_or_default())?;
            let span = self.tree[written].span.unwrap_or_default();
            let mut renaming = Renaming::default();
            let Copied { params, results, body } = renaming.copy_code(&mut self.tree, &Originals::default(), written);
            let declares_types = self.tree[written].declares_types;
            let function = &mut self.tree[func];
            (function.params, function.results, function.body, function.declares_types) =
                (params, results, body, declares_types);
            let mut substitution =
                Substitution { parameters: &parameters, arguments: &arguments, done: FxHashMap::default(), span };
            let argument_shapes = parameters.iter().map(|ty| self.shape_name(*ty, &substitution)).collect();
            let first = *self.instances.first_with_shapes.entry((written, argument_shapes)).or_insert(func);
            self.tree[func].shares_code_with = Some(first).filter(|first| *first != func);
            // Types are numbered as they are made, so a fixed order of variables gives the same numbers everywhere.
            let mut variables: Vec<_> = renaming.variables.into_values().collect();
            variables.sort_unstable();
            let mut shapes = FxHashMap::default();
            for var in variables {
                let ty = self.tree[var].ty;
                self.tree[var].ty = self.substitute(ty, &mut substitution)?;
                if self.types.is_generic(ty) {
                    self.tree[var].shaped = Some(*shapes.entry(ty).or_insert_with(|| self.shaped(ty, &substitution)));
                }
            }
            for (written, copy) in renaming.exprs {
                let ty = self.tree[written].ty;
                if self.types.is_generic(ty) {
                    self.tree[copy].ty = self.substitute(ty, &mut substitution)?;
                    self.tree[copy].shaped = Some(*shapes.entry(ty).or_insert_with(|| self.shaped(ty, &substitution)));
                }
                if self.tree[func].routine().is_some() && matches!(self.tree[copy].kind, ExprKind::Call { .. }) {
                    self.tree.written_calls.insert(copy, written);
                }
                self.specialize(copy, &mut substitution)?;
            }
            self.budget.check_instances(self.tree.nodes(), span)?;
        }
        Ok(())
    }

    /// The function that holds the checked body of `generic` as written, and its type parameters.
    fn as_written(&mut self, generic: &Generic, span: Span) -> Result<(FuncId, Vec<Type>)> {
        Ok(match generic {
            Generic::Function(index) => {
                let mut template = self.generics.templates[*index].clone();
                if let Some(receiver) = &template.receiver {
                    let (owner, _) = self.type_as_written(receiver.owner, span)?;
                    let index = self.method_template(owner, &template.decl.name.name)?;
                    template = self.generics.templates[index].clone();
                }
                (template.written, [template.receiver_arguments(), &template.parameters].concat())
            }
            Generic::Method { owner, name } => {
                let (written, parameters) = self.type_as_written(*owner, span)?;
                (self.declared_method(written, name), parameters)
            }
        })
    }

    /// The generic type that `owner` is an instance of, as written, and its type parameters. A plain type has none.
    fn type_as_written(&mut self, owner: Type, span: Span) -> Result<(Type, Vec<Type>)> {
        let Some(index) = self.types.named(owner).and_then(|named| named.instance_of) else {
            return Ok((owner, Vec::new()));
        };
        let parameters = self.generics.types[index].parameters.get().expect("all types are declared").clone();
        Ok((self.instantiate_type(index, parameters.clone(), span)?, parameters))
    }

    fn declared_method(&self, owner: Type, name: &str) -> FuncId {
        match self.types.select(owner, name).map(|selection| selection.member) {
            Some(Member::Method(method)) => method.func,
            _ => unreachable!("every instance of a type has its methods"),
        }
    }

    /// The number of the shape that the type `written` has in this instance.
    fn shaped(&mut self, written: Type, substitution: &Substitution<'_>) -> Shaped {
        let at = substitution.parameters.iter().position(|parameter| *parameter == written);
        match at.map(|at| self.types.underlying(substitution.arguments[at])) {
            Some(argument) if self.types.shape(argument).is_slice() => Shaped::of_parameter(argument),
            _ => {
                let spelling = self.shape_name(written, substitution);
                Shaped::composed(self.instances.shapes.insert_full(spelling).0)
            }
        }
    }

    /// A text that is the same for two types of generic code exactly if the compiler gives them one shape. A type
    /// argument counts by its underlying type, and all pointers are alike unless the constraint lists types (`Shapify`
    /// in `noder/reader.go`).
    fn shape_name(&self, ty: Type, substitution: &Substitution<'_>) -> String {
        match (substitution.parameters.iter().position(|parameter| *parameter == ty), self.types.shape(ty)) {
            (Some(at), Shape::Parameter(constraint)) => match self.types.underlying(substitution.arguments[at]) {
                argument if constraint.terms.is_none() && self.types.shape(argument).is_pointer() => {
                    "pointer".to_owned()
                }
                argument => format!("shape {}", argument.0),
            },
            _ if !self.types.is_generic(ty) => ty.0.to_string(),
            (_, shape) => {
                let (outline, parts) = match self.types.named(ty) {
                    Some(named) => (named.name.to_string(), named.arguments.clone()),
                    None => (format!("{:?}", shape.with_parts(&vec![Type::INT; shape.parts().len()])), shape.parts()),
                };
                let parts: Vec<_> = parts.into_iter().map(|part| self.shape_name(part, substitution)).collect();
                format!("{outline}({})", parts.join(","))
            }
        }
    }

    /// Updates the parts of the copied expression `id` that depend on the type arguments: the value of a constant, the
    /// instance that is called, the kind of a conversion, and the result of `unsafe.Sizeof`.
    fn specialize(&mut self, id: ExprId, substitution: &mut Substitution<'_>) -> Result<()> {
        let (mut kind, ty, span) = (self.tree[id].kind.clone(), self.tree[id].ty, self.tree[id].span);
        match &mut kind {
            ExprKind::Const(constant) => *constant = self.represent(constant, ty).unwrap_or_else(|| constant.clone()),
            ExprKind::Func(named)
            | ExprKind::Call { callee: Callee::Static(named), .. }
            | ExprKind::Sugar(Sugar::Selection { method: Callee::Static(named), .. })
                if named.dictionary == Dictionary::Derived =>
            {
                let written = self.instances.of[&named.func].1.clone();
                named.func = self.substitute_function(named.func, substitution)?;
                let arguments = written.iter().zip(self.instances.of[&named.func].1.iter());
                let composed = arguments
                    .filter(|(written, _)| self.types.is_generic(**written) && self.types.shape(**written).is_slice())
                    .map(|(_, argument)| Shaped::of_parameter(self.types.underlying(*argument)));
                self.tree.composed_arguments.insert(id, composed.collect());
            }
            ExprKind::Convert { how, operand, implicit } => {
                let from = self.tree[*operand].ty;
                let again = match implicit {
                    true => self.assignment_conversion(from, ty),
                    false => {
                        self.explicit_conversion(from, ty, span.unwrap_or_default())?.expect("the constraints allow it")
                    }
                };
                // Two types that differ as written have different shapes, so the conversion stays even if this instance
                // makes them the same type.
                *how = if again == Conversion::Identity && *how != again {
                    self.assignment_conversion(from, ty)
                } else {
                    again
                };
            }
            ExprKind::Sugar(Sugar::Unpack { types, .. }) => *types = self.substitute(*types, substitution)?,
            ExprKind::Sugar(Sugar::Measure { what, operand }) => {
                // Whether the result counts as a constant depends on the release. The conversion around it leaves that
                // decision to `simplify`.
                let bytes =
                    self.constant_of(self.measured(*what, &self.tree[*operand])?, ty, span.unwrap_or_default())?;
                kind = ExprKind::Convert { how: Conversion::Identity, operand: self.tree.add(bytes), implicit: true };
            }
            _ => {}
        }
        self.tree[id].kind = kind;
        Ok(())
    }

    /// The instance that `func` becomes when the type parameters in its type arguments are replaced.
    fn substitute_function(&mut self, func: FuncId, substitution: &mut Substitution<'_>) -> Result<FuncId> {
        match self.instances.of[&func].clone() {
            (Generic::Function(mut index), mut arguments) => {
                let template = self.generics.templates[index].clone();
                if let Some(receiver) = &template.receiver {
                    let owner = self.substitute(receiver.owner, substitution)?;
                    index = self.method_template(owner, &template.decl.name.name)?;
                    arguments.drain(..receiver.arguments.len());
                }
                let arguments = self.substitute_all(arguments, substitution)?;
                self.instantiate_function(index, arguments, substitution.span)
            }
            (Generic::Method { owner, name }, _) => {
                self.substitute(owner, substitution).map(|owner| self.declared_method(owner, &name))
            }
        }
    }

    /// `ty` with each of the type `parameters` replaced by the matching one of `arguments`.
    pub(crate) fn substituted(
        &mut self,
        ty: Type,
        parameters: &[Type],
        arguments: &[Type],
        span: Span,
    ) -> Result<Type> {
        self.substitute(ty, &mut Substitution { parameters, arguments, done: FxHashMap::default(), span })
    }

    fn substitute_all(&mut self, types: Vec<Type>, substitution: &mut Substitution<'_>) -> Result<Vec<Type>> {
        types.into_iter().map(|ty| self.substitute(ty, substitution)).collect()
    }

    fn substitute(&mut self, ty: Type, substitution: &mut Substitution<'_>) -> Result<Type> {
        if let Some(at) = substitution.parameters.iter().position(|parameter| *parameter == ty) {
            return Ok(substitution.arguments[at]);
        }
        if !self.types.is_generic(ty) || self.types.shape(ty).is_parameter() {
            return Ok(ty);
        }
        if let Some(done) = substitution.done.get(&ty) {
            return Ok(*done);
        }
        let result = match self.types.named(ty).cloned() {
            Some(named) => {
                let arguments = self.substitute_all(named.arguments.clone(), substitution)?;
                match named.instance_of {
                    Some(index) => self.instantiate_type(index, arguments, substitution.span)?,
                    None => self.local_type(ty, Named { arguments, ..named }, substitution)?,
                }
            }
            None => {
                let shape = self.types.shape(ty).clone();
                let parts = self.substitute_all(shape.parts(), substitution)?;
                self.make_type(shape.with_parts(&parts), substitution.span)?
            }
        };
        substitution.done.insert(ty, result);
        Ok(result)
    }

    /// This instance's copy of the type `written`, which a generic function declares in its body.
    fn local_type(&mut self, written: Type, named: Named, substitution: &mut Substitution<'_>) -> Result<Type> {
        let key = (written, named.arguments.clone());
        if let Some(known) = self.instances.local_types.get(&key) {
            return Ok(*known);
        }
        let ty = self.types.declare(named);
        self.instances.local_types.insert(key, ty);
        let definition = self.substitute(self.types.underlying(written), substitution)?;
        self.types.define(ty, definition);
        Ok(ty)
    }
}
