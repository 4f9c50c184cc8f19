//! Declares generic types and type parameters, and instantiates generic types and the signatures of generic functions.

pub(super) mod constraint_cycles;
pub(super) mod inference;
pub(super) mod instances;
pub(super) mod methods;

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::declarations::functions::{FunctionContext, Template};
use crate::go::check::generics::instances::Generic;
use crate::go::check::generics::methods::{GenericMethod, MethodReceiver};
use crate::go::check::scope::{Entity, Scope};
use crate::go::check::{Checker, Postponed};
use crate::go::library::Routine;
use crate::go::syntax::ast;
use crate::go::tree::FuncId;
use crate::go::types::{Shape, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// The generic declarations that have been resolved, and the instances that have been asked for.
#[derive(Default)]
pub(super) struct Generics {
    pub(super) types: Vec<Rc<GenericType>>,
    pub(super) templates: Vec<Rc<Template>>,
    /// The methods that have type parameters of their own, by their receiver's declared type and their name.
    methods: FxHashMap<(Type, ast::Name), GenericMethod>,
    /// The instances of generic types, by the index in `types` and the type arguments.
    type_instances: FxHashMap<(usize, Vec<Type>), Type>,
    /// The instances of generic functions, by the index in `templates` and the type arguments.
    function_instances: FxHashMap<(usize, Vec<Type>), FuncId>,
    /// `Some` while a package-level type is being declared. It collects the instances whose constraints must not be
    /// read until that declaration is complete.
    pub(super) waiting_instances: Option<Vec<TypeInstance>>,
}

/// A generic type as written, from which its instances are made.
pub(crate) struct GenericType {
    spec: Rc<ast::TypeSpec>,
    /// The package that declares it, if it is a type of the library.
    library: Option<&'static str>,
    pub(crate) parameters: OnceCell<Vec<Type>>,
}

impl GenericType {
    /// Whether `arguments` are the type's own parameters, as in `Stack[T]` inside a method of `Stack`.
    pub(crate) fn is_as_written(&self, arguments: &[Type]) -> bool {
        self.parameters.get().is_some_and(|parameters| parameters == arguments)
    }
}

/// A generic type with its type arguments, and where the author asks for it.
pub(crate) struct TypeInstance {
    /// The index in `Generics::types`.
    generic: usize,
    arguments: Vec<Type>,
    span: Span,
}

impl Checker<'_> {
    /// Declares type parameters in the current scope.
    pub(crate) fn type_parameters(&mut self, groups: &[ast::Fields]) -> Result<Vec<Type>> {
        let parameters = self.unconstrained_parameters(groups)?;
        self.constrain(&parameters, groups)?;
        Ok(parameters)
    }

    /// Declares the names of type parameters. All come before any constraint, since `[S ~[]E, E any]` refers ahead.
    fn unconstrained_parameters(&mut self, groups: &[ast::Fields]) -> Result<Vec<Type>> {
        let mut parameters = Vec::new();
        for name in groups.iter().flat_map(|group| &group.names) {
            self.require(LanguageFeature::Generics, name.span, message!(phrase.type_parameter))?;
            parameters.push(self.types.declare_parameter(name.name.clone()));
            self.scope.declare(name, Entity::Type(parameters[parameters.len() - 1]))?;
        }
        Ok(parameters)
    }

    fn constrain(&mut self, parameters: &[Type], groups: &[ast::Fields]) -> Result<()> {
        for (parameter, constraint) in parameters.iter().zip(self.constraints(groups)?) {
            if let Shape::Interface(interface) = self.types.shape(constraint) {
                self.types.constrain(*parameter, interface.clone());
            }
        }
        Ok(())
    }

    /// Resolves the constraint of each type parameter to an interface type.
    fn constraints(&mut self, groups: &[ast::Fields]) -> Result<Vec<Type>> {
        let mut constraints = Vec::new();
        for group in groups {
            let shape = Shape::Interface(Rc::new(self.constraint(&group.ty)?));
            constraints.extend(std::iter::repeat_n(self.make_type(shape, group.ty.span)?, group.names.len()));
        }
        Ok(constraints)
    }

    pub(crate) fn check_satisfies(&self, ty: Type, constraint: Type, span: Span) -> Result<()> {
        match self.types.shape(constraint) {
            Shape::Interface(interface)
                if interface.comparable
                    && self.types.shape(ty).is_interface()
                    && self.types.satisfies(ty, interface) =>
            {
                self.require(LanguageFeature::ComparableInterfaces, span, message!(phrase.comparable_interface))
            }
            Shape::Interface(interface) if !self.types.satisfies(ty, interface) => {
                let wanted = if interface.comparable { "comparable".to_owned() } else { self.types.name(constraint) };
                Err(invalid(span, message!(compiler.unsatisfied, ty = self.types.name(ty), wanted)))
            }
            _ => Ok(()),
        }
    }

    /// Runs `check` in a scope where the type parameters that `groups` declare stand for `arguments`. For a generic
    /// method, those of its `receiver` are in scope too.
    fn with_type_arguments<T>(
        &mut self,
        receiver: Option<&MethodReceiver>,
        groups: &[ast::Fields],
        arguments: &[Type],
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let names: Vec<_> = groups.iter().flat_map(|group| &group.names).collect();
        if names.len() != arguments.len() {
            return Err(invalid(
                span,
                message!(compiler.type_argument_count, got = arguments.len(), want = names.len()),
            ));
        }
        let library = self.context.library;
        let declared_at = names.first().map_or(span, |name| name.span);
        let (outer, outer_arguments) = match receiver {
            Some(receiver) => (receiver.scope.clone(), &receiver.arguments[..]),
            None if library.is_some() => (self.scope.clone(), &[][..]),
            None => (self.package_at(declared_at), &[][..]),
        };
        let (scope, type_arguments) = (Scope::inside(&outer), [outer_arguments, arguments].concat());
        names.iter().zip(arguments).try_for_each(|(name, ty)| scope.declare(name, Entity::Type(*ty)))?;
        let context = FunctionContext { type_arguments, library, ..FunctionContext::default() };
        self.in_context(scope, context, check)
    }

    /// Reads the constraints for these arguments. Whether the arguments satisfy them is checked when all types are
    /// complete.
    fn require_constraints(
        &mut self,
        receiver: Option<&MethodReceiver>,
        groups: &[ast::Fields],
        arguments: &[Type],
        span: Span,
    ) -> Result<()> {
        let constraints =
            self.with_type_arguments(receiver, groups, arguments, span, |checker| checker.constraints(groups))?;
        for (argument, constraint) in arguments.iter().zip(constraints) {
            self.postponed.push((Postponed::Satisfies(*argument, constraint), span));
        }
        Ok(())
    }

    /// Has the type arguments of an instance checked against their constraints. While a package-level type is being
    /// declared, this is put off, because a constraint may mention that incomplete type.
    pub(crate) fn check_type_arguments(&mut self, instance: TypeInstance) -> Result<()> {
        if let Some(waiting) = &mut self.generics.waiting_instances {
            waiting.push(instance);
            return Ok(());
        }
        let TypeInstance { generic, arguments, span } = instance;
        let generic = self.generics.types[generic].clone();
        // Reading a constraint may instantiate further types without end, so it counts as a level of nesting.
        self.nested(span, |checker| {
            checker.in_package(generic.library, span, |checker| {
                checker.require_constraints(None, &generic.spec.params, &arguments, span)
            })
        })
    }

    /// Declares a generic type. `announce` binds its name before the constraints and the definition are read.
    pub(crate) fn generic_type(
        &mut self,
        spec: &Rc<ast::TypeSpec>,
        global: bool,
        announce: impl FnOnce(&mut Self, Entity) -> Result<()>,
    ) -> Result<Entity> {
        self.require(
            if spec.alias { LanguageFeature::GenericAliases } else { LanguageFeature::Generics },
            spec.name.span,
            message!(phrase.generic_type),
        )?;
        if !global {
            return Err(unsupported(spec.name.span, message!(phrase.local_generic)));
        }
        let (index, generic) = (
            self.generics.types.len(),
            Rc::new(GenericType { spec: spec.clone(), library: self.context.library, parameters: OnceCell::new() }),
        );
        self.generics.types.push(generic.clone());
        announce(self, Entity::GenericType(index))?;
        let parameters = self.scoped(|checker| {
            let parameters = checker.unconstrained_parameters(&spec.params)?;
            // Store the parameters first. A constraint may mention the type as written, as in `Adder[A Adder[A]]`, and
            // `is_as_written` needs them to recognize it.
            generic.parameters.get_or_init(|| parameters.clone());
            checker.constrain(&parameters, &spec.params).map(|()| parameters)
        })?;
        self.instantiate_type(index, parameters, spec.name.span)?;
        Ok(Entity::GenericType(index))
    }

    /// Fails if generic code instantiates itself with a type that is built from its own parameter, as when `F[T]` calls
    /// `F[[]T]`. Such code would need infinitely many instances.
    fn check_finite(&self, parameters: &[Type], arguments: &[Type], span: Span) -> Result<()> {
        if parameters
            .iter()
            .zip(arguments)
            .any(|(parameter, argument)| argument != parameter && self.mentions(*argument, *parameter))
        {
            return Err(invalid(span, message!(compiler.instantiation_cycle)));
        }
        Ok(())
    }

    /// Whether the type parameter `parameter` occurs in `ty`.
    pub(crate) fn mentions(&self, ty: Type, parameter: Type) -> bool {
        let parts = self.types.named(ty).map_or_else(|| self.types.shape(ty).parts(), |named| named.arguments.clone());
        ty == parameter || parts.into_iter().any(|part| self.mentions(part, parameter))
    }

    /// The instance of generic type number `index` for these type arguments. It is made on the first request.
    pub(crate) fn instantiate_type(&mut self, index: usize, arguments: Vec<Type>, span: Span) -> Result<Type> {
        let key = (index, arguments);
        if let Some(known) = self.generics.type_instances.get(&key) {
            return Ok(*known);
        }
        let spec = self.generics.types[index].spec.clone();
        self.check_finite(self.generics.types[index].parameters.get().map_or(&[], Vec::as_slice), &key.1, span)?;
        let ty = self.in_package(self.generics.types[index].library, span, |checker| {
            if spec.alias {
                let ty =
                    checker.with_type_arguments(None, &spec.params, &key.1, span, |checker| checker.aliased(&spec))?;
                checker.generics.type_instances.insert(key.clone(), ty);
                return Ok(ty);
            }
            let ty = checker.declare_named(&spec, Some(index), key.1.clone(), false);
            checker.check_weight(ty, span)?;
            checker.generics.type_instances.insert(key.clone(), ty);
            checker
                .with_type_arguments(None, &spec.params, &key.1, span, |checker| {
                    checker.define_named(ty, &spec, checker.context.library.is_none())
                })
                .map(|()| ty)
        })?;
        self.check_type_arguments(TypeInstance { generic: index, arguments: key.1, span })?;
        Ok(ty)
    }

    /// The type that the generic alias `spec` stands for, with its type parameters bound in the current scope.
    fn aliased(&mut self, spec: &ast::TypeSpec) -> Result<Type> {
        let is_parameter =
            |name: &ast::Ident| spec.params.iter().flat_map(|group| &group.names).any(|own| own.name == name.name);
        if spec.ty.unparen().ident().is_some_and(|name| is_parameter(&name))
            && !self.target.has(LanguageFeature::AliasesOfParameters)
        {
            return Err(invalid(spec.ty.span, message!(compiler.type_as_parameter)));
        }
        if spec.ty.mentioned_names().iter().any(|name| name.name == spec.name.name && !is_parameter(name)) {
            return Err(invalid(spec.name.span, message!(compiler.recursive_type, name = spec.name.name)));
        }
        self.type_or_constraint(&spec.ty)
    }

    /// The instance of generic function number `index` for these type arguments. Its body is copied later.
    pub(crate) fn instantiate_function(&mut self, index: usize, arguments: Vec<Type>, span: Span) -> Result<FuncId> {
        let key = (index, arguments);
        if let Some(known) = self.generics.function_instances.get(&key) {
            return Ok(*known);
        }
        let template = self.generics.templates[index].clone();
        self.check_finite(&template.parameters, &key.1, span)?;
        let instantiate = |checker: &mut Self| {
            let Template { decl, routine, receiver, .. } = &*template;
            let receiver = receiver.as_ref();
            let instance = checker.with_type_arguments(receiver, &decl.type_params, &key.1, span, |checker| {
                checker.declare_function(decl, receiver.map(|receiver| receiver.ty), *routine)
            })?;
            checker.require_constraints(receiver, &decl.type_params, &key.1, span).map(|()| instance)
        };
        let (func, _) = self.in_package(template.routine.map(Routine::package), span, instantiate)?;
        self.note_instance(func, Generic::Function(index), [template.receiver_arguments(), &key.1].concat());
        self.generics.function_instances.insert(key, func);
        Ok(func)
    }
}
