//! Type parameters: making a signature generic, and instantiating one.

use super::Generator;
use super::random::weight_if;
use super::text::list;
use super::types::{Constraint, Signature, Type};

/// A type parameter and its type argument.
type Binding = (Type, Type);

/// The type arguments of one instance, each after its type parameter.
pub(super) type Bindings = Vec<Binding>;

/// The substitution that turns type arguments into their parameters.
pub(super) fn inverse(bindings: &[(Type, Type)]) -> Bindings {
    bindings.iter().map(|(parameter, argument)| (argument.clone(), parameter.clone())).collect()
}

impl Generator {
    pub(super) fn type_parameter(&mut self, constraint: Constraint) -> Type {
        let stem = if matches!(constraint, Constraint::SliceOf(_)) { "S" } else { "E" };
        Type::Parameter(self.local_name(stem), Box::new(constraint))
    }

    /// The declaration of these type parameters, such as `[E any, S ~[]E]`. It is empty if there are none.
    pub(super) fn type_parameter_list(parameters: &[Type]) -> String {
        let declare = |parameter: &Type| {
            let constraint = match parameter.constraint()? {
                Constraint::Any | Constraint::PlainData => "any".to_owned(),
                Constraint::Comparable => "comparable".to_owned(),
                Constraint::Ordered => "cmp.Ordered".to_owned(),
                Constraint::Integer => "~int | ~int16 | ~int32 | ~int64 | ~uint8".to_owned(),
                Constraint::Implements(interface) => interface.to_string(),
                Constraint::SliceOf(element) => format!("~[]{element}"),
            };
            Some(format!("{parameter} {constraint}"))
        };
        if parameters.is_empty() { String::new() } else { format!("[{}]", list(parameters.iter().filter_map(declare))) }
    }

    /// Whether the generator may use `argument` for a type parameter with this constraint.
    fn satisfies(&self, argument: &Type, constraint: &Constraint) -> bool {
        // An argument such as `[]E` is built on a type parameter, and could lead to an endless chain of instances.
        let is_derived = argument.is_generic() && argument.constraint().is_none();
        // Generic code uses zero values freely. A nil one could cause a panic, which an initializer must not do.
        let may_panic = self.in_initializer && argument.must_not_be_nil();
        match constraint {
            _ if is_derived || may_panic => false,
            Constraint::Any => true,
            Constraint::PlainData => argument.is_plain_data(),
            Constraint::Comparable => argument.is_comparable(),
            Constraint::Ordered => self.minor >= 21 && argument.is_ordered(),
            Constraint::Integer => argument.is_integer(),
            Constraint::Implements(interface) => self.implementers(interface).contains(argument),
            Constraint::SliceOf(_) => false,
        }
    }

    /// Whether a generic function may have these results. Go 1.18's compiler crashes on some closures that generic code
    /// returns, so for that release no result may have a function in it.
    pub(super) fn may_return_from_generic(&self, results: &[Type]) -> bool {
        self.minor != 18 || !results.iter().any(|ty| ty.mentions(&|ty| matches!(ty, Type::Func(_))))
    }

    /// Usually replaces each `*new(E)` in `body` by a variable declared as `var zero E`, which is how people write it.
    pub(super) fn name_zero_values(&mut self, mut body: String, parameters: &[Type]) -> String {
        for parameter in parameters {
            let zero = format!("*new({parameter})");
            if body.contains(&zero) && self.chance(70) {
                let name = self.local_name("zero");
                body = format!("var {name} {parameter}\n{}", body.replace(&zero, &name));
            }
        }
        body
    }

    /// Chooses a type argument for each of `parameters`, from the types that the current function uses.
    pub(super) fn instantiate(&mut self, parameters: &[Type]) -> Option<Bindings> {
        let mut bindings = Bindings::new();
        for parameter in parameters {
            let argument = match parameter.constraint()? {
                Constraint::SliceOf(element) => self.slice_type_of(&element.substitute(&bindings)),
                Constraint::Implements(interface) => self.rng.choice(self.implementers(interface))?,
                constraint => {
                    let fitting: Vec<_> =
                        self.current.elements.iter().filter(|ty| self.satisfies(ty, constraint)).collect();
                    self.rng.choice(fitting)?.clone()
                }
            };
            bindings.push((parameter.clone(), argument));
        }
        Some(bindings)
    }

    /// Chooses type parameters for a new function, and rewrites its signature in terms of them.
    ///
    /// Unless the signature `is_fixed`, the instance may take a concrete type in place of an interface.
    pub(super) fn generalize(&mut self, signature: &mut Signature, is_fixed: bool) -> Bindings {
        if signature.types().any(Type::is_generic) {
            let inherited = self.current.type_parameters.iter().filter(|parameter| {
                !parameter.must_not_be_nil() || signature.types().any(|ty| ty.mentions(&|ty| ty == *parameter))
            });
            return inherited.map(|parameter| (parameter.clone(), parameter.clone())).collect();
        }
        let mut bindings = Bindings::new();
        let takes_interface = signature.parameters.iter().any(|ty| matches!(ty, Type::Interface(_)));
        let is_likely = takes_interface || !self.current.type_parameters.is_empty();
        if self.minor < 18 || !self.chance(if is_likely { 60 } else { 28 }) {
            return bindings;
        }
        for element in self.current.elements.clone() {
            let constraints = [
                Constraint::Any,
                Constraint::Any,
                Constraint::PlainData,
                Constraint::Comparable,
                Constraint::Ordered,
                Constraint::Integer,
            ];
            let fitting: Vec<_> =
                constraints.into_iter().filter(|constraint| self.satisfies(&element, constraint)).collect();
            if let Some(constraint) = self.rng.choice(fitting) {
                bindings.push((self.type_parameter(constraint), element));
            }
        }
        *signature = signature.substitute(&inverse(&bindings));
        let further = self.first_of(&[
            (weight_if(!bindings.is_empty(), 1), &|g| g.slice_parameter(signature, &bindings[0])),
            (6, &|g| g.method_parameter(signature, is_fixed)),
        ]);
        if let Some((replaced, binding)) = further.filter(|_| self.chance(60)) {
            let fixed = signature.parameters.len() - usize::from(signature.variadic);
            let is_slice = replaced.is_slice();
            let results = signature.results.iter_mut().filter(|_| is_slice);
            for ty in signature.parameters[..fixed].iter_mut().chain(results).filter(|ty| **ty == replaced) {
                *ty = binding.0.clone();
            }
            bindings.push(binding);
        }
        bindings
    }

    /// Makes a type parameter `S ~[]E` to replace a slice type in the signature, where `element` is the binding of `E`.
    /// Returns the replaced type and the binding of `S`.
    fn slice_parameter(&mut self, signature: &Signature, element: &Binding) -> Option<(Type, Binding)> {
        let (parameter, argument) = element;
        let has_element = |ty: &Type| ty.element().is_some_and(|own| own == *parameter || own == *argument);
        let replaced = self.pick_where(signature.types().cloned().collect(), has_element)?;
        let concrete = replaced.substitute(std::slice::from_ref(element));
        Some((replaced, (self.type_parameter(Constraint::SliceOf(parameter.clone())), concrete)))
    }

    /// Makes a type parameter to replace an interface among the parameters, with that interface as its constraint.
    /// Returns the interface and the new binding.
    fn method_parameter(&mut self, signature: &Signature, is_fixed: bool) -> Option<(Type, Binding)> {
        let interface = self.interface_type()?;
        if !signature.parameters.contains(&interface) {
            return None;
        }
        let argument = if is_fixed { interface.clone() } else { self.rng.choice(self.implementers(&interface))? };
        Some((interface.clone(), (self.type_parameter(Constraint::Implements(interface)), argument)))
    }
}
