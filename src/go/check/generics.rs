//! Type parameters: declaring them, inferring their arguments and instantiating with them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::functions::{Context, Template};
use super::scope::{Entity, Scope};
use super::{Checker, Postponed};
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::ir::{Expr, FuncId};
use crate::go::syntax::ast;
use crate::go::types::{Shape, Type};
use crate::runtime::Feature;

/// A generic type, as written.
pub(super) struct GenericType {
    spec: Rc<ast::TypeSpec>,
    parameters: OnceCell<Vec<Type>>,
}

impl GenericType {
    pub(super) fn is_as_written(&self, arguments: &[Type]) -> bool {
        self.parameters.get().is_some_and(|parameters| parameters == arguments)
    }
}

/// The type arguments found so far for a call.
struct Inference<'a> {
    parameters: &'a [Type],
    found: Vec<Option<Type>>,
}

impl Checker<'_> {
    /// Declares type parameters in the current scope.
    pub(super) fn type_parameters(&mut self, groups: &[ast::Fields]) -> Result<Vec<Type>> {
        let mut parameters = Vec::new();
        for name in groups.iter().flat_map(|group| &group.names) {
            self.require(Feature::Generics, name.span, "a type parameter")?;
            parameters.push(self.types.declare_parameter(name.name.clone()));
            self.scope.declare(name, Entity::Type(parameters[parameters.len() - 1]))?;
        }
        let constraints = self.constraints(groups)?;
        for (parameter, constraint) in parameters.iter().zip(constraints) {
            if let Shape::Interface(interface) = self.types.shape(constraint) {
                self.types.constrain(*parameter, interface.clone());
            }
        }
        Ok(parameters)
    }

    /// Each parameter's constraint as an interface type.
    fn constraints(&mut self, groups: &[ast::Fields]) -> Result<Vec<Type>> {
        let mut constraints = Vec::new();
        for group in groups {
            let shape = Shape::Interface(Rc::new(self.constraint(&group.ty)?));
            constraints.extend(std::iter::repeat_n(self.make_type(shape, group.ty.span)?, group.names.len()));
        }
        Ok(constraints)
    }

    pub(super) fn check_satisfies(&self, ty: Type, constraint: Type, span: Span) -> Result<()> {
        match self.types.shape(constraint) {
            Shape::Interface(interface)
                if interface.comparable
                    && self.types.shape(ty).is_interface()
                    && self.types.satisfies(ty, interface) =>
            {
                self.require(Feature::ComparableInterfaces, span, "an interface as a comparable type argument")
            }
            Shape::Interface(interface) if !self.types.satisfies(ty, interface) => {
                let wanted = if interface.comparable { "comparable".to_owned() } else { self.types.name(constraint) };
                Err(invalid(span, format!("{} does not satisfy {wanted}", self.types.name(ty))))
            }
            _ => Ok(()),
        }
    }

    /// Runs `check` where the parameters stand for `arguments`, and has the arguments checked later.
    fn bound<T>(
        &mut self,
        groups: &[ast::Fields],
        arguments: &[Type],
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let names: Vec<_> = groups.iter().flat_map(|group| &group.names).collect();
        if names.len() != arguments.len() {
            return Err(invalid(span, format!("got {} type arguments, want {}", arguments.len(), names.len())));
        }
        let in_library = self.context.in_library;
        let scope = Scope::inside(if in_library { &self.scope } else { &self.package });
        names.iter().zip(arguments).try_for_each(|(name, ty)| scope.declare(name, Entity::Type(*ty)))?;
        let context = Context { type_arguments: arguments.to_vec(), in_library, ..Context::default() };
        self.in_context(scope, context, |checker| {
            let checked = check(checker)?;
            for (argument, constraint) in arguments.iter().zip(checker.constraints(groups)?) {
                checker.postponed.push((Postponed::Satisfies(*argument, constraint), span));
            }
            Ok(checked)
        })
    }

    pub(super) fn generic_type(
        &mut self,
        spec: &Rc<ast::TypeSpec>,
        global: bool,
        announce: impl FnOnce(&mut Self, Entity) -> Result<()>,
    ) -> Result<Entity> {
        self.require(
            if spec.alias { Feature::GenericAliases } else { Feature::Generics },
            spec.name.span,
            "this generic type",
        )?;
        if spec.alias || !global {
            return Err(unsupported(spec.name.span, "generic aliases, or generic types inside functions"));
        }
        let (index, generic) =
            (self.generic_types.len(), Rc::new(GenericType { spec: spec.clone(), parameters: OnceCell::new() }));
        self.generic_types.push(generic.clone());
        announce(self, Entity::GenericType(index))?;
        let parameters = self.scoped(|checker| checker.type_parameters(&spec.params))?;
        self.instantiate_type(index, generic.parameters.get_or_init(|| parameters).clone(), spec.name.span)?;
        Ok(Entity::GenericType(index))
    }

    /// Generic code may not use itself with a type that is built from its own parameter, which would never end.
    fn check_finite(&self, parameters: &[Type], arguments: &[Type], span: Span) -> Result<()> {
        if parameters
            .iter()
            .zip(arguments)
            .any(|(parameter, argument)| argument != parameter && self.mentions(*argument, *parameter))
        {
            return Err(invalid(span, "instantiation cycle"));
        }
        Ok(())
    }

    fn mentions(&self, ty: Type, parameter: Type) -> bool {
        let parts = self.types.named(ty).map_or_else(|| self.types.shape(ty).parts(), |named| named.arguments.clone());
        ty == parameter || parts.into_iter().any(|part| self.mentions(part, parameter))
    }

    pub(super) fn instantiate_type(&mut self, index: usize, arguments: Vec<Type>, span: Span) -> Result<Type> {
        let key = (index, arguments);
        if let Some(known) = self.type_instances.get(&key) {
            return Ok(*known);
        }
        let spec = self.generic_types[index].spec.clone();
        self.check_finite(self.generic_types[index].parameters.get().map_or(&[], Vec::as_slice), &key.1, span)?;
        let ty = self.declare_named(&spec, index + 1, key.1.clone());
        self.check_weight(ty, span)?;
        self.type_instances.insert(key.clone(), ty);
        self.bound(&spec.params, &key.1, span, |checker| checker.define_named(ty, &spec, true))?;
        Ok(ty)
    }

    pub(super) fn instantiate_function(&mut self, index: usize, arguments: Vec<Type>, span: Span) -> Result<FuncId> {
        let key = (index, arguments);
        if let Some(known) = self.function_instances.get(&key) {
            return Ok(*known);
        }
        let template = self.templates[index].clone();
        self.check_finite(&template.parameters, &key.1, span)?;
        let instantiate = |checker: &mut Self| {
            let Template { decl, routine, .. } = &*template;
            checker.bound(&decl.type_params, &key.1, span, |checker| checker.instance(decl, None, *routine))
        };
        let (func, _) =
            if template.routine.is_some() { self.in_library(span, instantiate) } else { instantiate(self) }?;
        self.function_instances.insert(key, func);
        Ok(func)
    }

    /// Completes the `given` type arguments from a call's arguments.
    pub(super) fn infer(
        &mut self,
        index: usize,
        given: &[Type],
        args: &[Expr],
        spread: bool,
        span: Span,
    ) -> Result<Vec<Type>> {
        let template = self.templates[index].clone();
        let Template { parameters, signature, decl, routine } = &*template;
        if given.len() >= parameters.len() {
            return Ok(given.to_vec());
        }
        let mut inference =
            Inference { parameters, found: (0..parameters.len()).map(|at| given.get(at).copied()).collect() };
        let fixed = signature.params.len() - usize::from(signature.variadic && !spread);
        let wanted = |at: usize| match signature.params.last() {
            Some(last) if at >= fixed => Some(self.types.element(*last)),
            _ => signature.params.get(at).copied(),
        };
        let pairs: Vec<_> = args.iter().enumerate().filter_map(|(at, arg)| Some((wanted(at)?, arg.ty))).collect();
        for (wanted, got) in pairs.iter().filter(|pair| !pair.1.is_untyped()) {
            self.unify(*wanted, *got, &mut inference);
        }
        self.infer_from_constraints(&mut inference);
        for (parameter, found) in parameters.iter().zip(&mut inference.found) {
            let constants = pairs.iter().filter(|pair| pair.0 == *parameter && pair.1 != Type::NIL).map(|pair| pair.1);
            let kinds: BTreeSet<_> = constants.map(|ty| ty.0).collect();
            if found.is_none() && kinds.len() > 1 {
                self.require(Feature::BetterInference, span, "inferring a type from constants of mixed kinds")?;
            }
            let kind = kinds.last().map(|widest| Type(*widest));
            *found = found.or(kind.map(Type::defaulted));
        }
        let name = routine.map_or(&*decl.name.name, |routine| routine.path);
        let complete = inference.found.iter().zip(parameters).map(|(found, parameter)| {
            found.ok_or_else(|| match self.types.terms(*parameter) {
                Some([only]) if !only.tilde => unsupported(span, "inferring a type argument from its constraint alone"),
                _ if args.iter().any(Expr::is_absent) => {
                    unsupported(span, "inferring a type argument from another generic function")
                }
                _ => invalid(span, format!("in call to {name}, cannot infer {}", self.types.name(*parameter))),
            })
        });
        complete.collect()
    }

    /// Finds `E` once `S` of `S ~[]E` is known.
    fn infer_from_constraints(&self, inference: &mut Inference<'_>) {
        for at in (0..inference.parameters.len()).cycle().take(2 * inference.parameters.len()) {
            if let (Some(found), Some([only])) = (inference.found[at], self.types.terms(inference.parameters[at])) {
                self.unify(only.ty, found, inference);
            }
        }
    }

    /// Binds the parameters in `wanted` to the matching parts of `got`. A mismatch shows when arguments are checked.
    fn unify(&self, wanted: Type, got: Type, inference: &mut Inference<'_>) {
        if let Some(at) = inference.parameters.iter().position(|parameter| *parameter == wanted) {
            let less_exact = |known: Type| !self.types.has_name(known) && known == self.types.underlying(got);
            if inference.found[at].is_none_or(less_exact) {
                inference.found[at] = Some(got);
            }
            return;
        }
        if !self.types.is_generic(wanted) {
            return;
        }
        let (wanted_parts, got_parts) = match (self.types.named(wanted), self.types.named(got)) {
            (Some(wanted), Some(got)) if wanted.origin == got.origin => {
                (wanted.arguments.clone(), got.arguments.clone())
            }
            _ => match self.types.shape(wanted) {
                Shape::Interface(interface) => {
                    let method = |(name, ty): &(_, Type)| Some((*ty, self.types.method(got, Rc::as_ref(name))?.1));
                    interface.methods.iter().filter_map(method).filter(|pair| !self.names_generic_type(pair.0)).unzip()
                }
                _ if self.types.named(wanted).is_some() && self.types.named(got).is_some() => return,
                shape => (shape.parts(), self.types.core(got).parts()),
            },
        };
        for (wanted, got) in wanted_parts.into_iter().zip(got_parts) {
            self.unify(wanted, got, inference);
        }
    }

    /// Unifying a method that names a generic type could go round in circles.
    fn names_generic_type(&self, ty: Type) -> bool {
        match self.types.named(ty) {
            Some(named) => !named.arguments.is_empty(),
            None => self.types.shape(ty).parts().into_iter().any(|part| self.names_generic_type(part)),
        }
    }
}
