//! Type parameters: making a signature generic, and instantiating one.

use super::Generator;
use super::random::when;
use super::text::list;
use super::types::{Bound, Signature, Type};

/// Each type parameter with its type argument.
pub(super) type Bindings = Vec<(Type, Type)>;

/// The substitution that turns type arguments into their parameters.
pub(super) fn inverse(bindings: &[(Type, Type)]) -> Bindings {
    bindings.iter().map(|(parameter, argument)| (argument.clone(), parameter.clone())).collect()
}

impl Generator {
    pub(super) fn type_parameter(&mut self, bound: Bound) -> Type {
        let stem = if matches!(bound, Bound::SliceOf(_)) { "S" } else { "E" };
        Type::Parameter(self.local_name(stem), Box::new(bound))
    }

    pub(super) fn type_parameter_list(parameters: &[Type]) -> String {
        let declare = |parameter: &Type| {
            let constraint = match parameter.bound()? {
                Bound::Any | Bound::Plain => "any".to_owned(),
                Bound::Comparable => "comparable".to_owned(),
                Bound::Ordered => "cmp.Ordered".to_owned(),
                Bound::Integer => "~int | ~int16 | ~int32 | ~int64 | ~uint8".to_owned(),
                Bound::Implements(interface) => interface.to_string(),
                Bound::SliceOf(element) => format!("~[]{element}"),
            };
            Some(format!("{parameter} {constraint}"))
        };
        if parameters.is_empty() { String::new() } else { format!("[{}]", list(parameters.iter().filter_map(declare))) }
    }

    fn satisfies(&self, argument: &Type, bound: &Bound) -> bool {
        // A type built on a parameter could be instantiated without end.
        let is_derived = argument.is_generic() && argument.bound().is_none();
        // Generic code makes zero values freely.
        let may_panic = self.initialising && argument.needs_value();
        match bound {
            _ if is_derived || may_panic => false,
            Bound::Any => true,
            Bound::Plain => argument.is_plain(),
            Bound::Comparable => argument.is_comparable(),
            Bound::Ordered => self.minor >= 21 && argument.is_ordered(),
            Bound::Integer => argument.is_integer(),
            Bound::Implements(interface) => self.implementers(interface).contains(argument),
            Bound::SliceOf(_) => false,
        }
    }

    /// Go 1.18's compiler crashes on some closures that generic code returns.
    pub(super) fn may_return_from_generic(&self, results: &[Type]) -> bool {
        self.minor != 18 || !results.iter().any(|ty| ty.mentions(&|ty| matches!(ty, Type::Func(_))))
    }

    /// Mostly turns each `*new(E)` in a body into a variable, which is how people write it.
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

    /// Chooses type arguments from the types in use here.
    pub(super) fn instantiate(&mut self, parameters: &[Type]) -> Option<Bindings> {
        let mut bindings = Bindings::new();
        for parameter in parameters {
            let argument = match parameter.bound()? {
                Bound::SliceOf(element) => self.slice_type_of(&element.substitute(&bindings)),
                Bound::Implements(interface) => self.rng.choice(self.implementers(interface))?,
                bound => {
                    let fitting: Vec<_> = self.frame.elements.iter().filter(|ty| self.satisfies(ty, bound)).collect();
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
    pub(super) fn generalise(&mut self, signature: &mut Signature, is_fixed: bool) -> Bindings {
        if signature.types().any(Type::is_generic) {
            let inherited = self.frame.type_parameters.iter().filter(|parameter| {
                !parameter.needs_value() || signature.types().any(|ty| ty.mentions(&|ty| ty == *parameter))
            });
            return inherited.map(|parameter| (parameter.clone(), parameter.clone())).collect();
        }
        let mut bindings = Bindings::new();
        let takes_interface = signature.parameters.iter().any(|ty| matches!(ty, Type::Interface(_)));
        let is_likely = takes_interface || !self.frame.type_parameters.is_empty();
        if self.minor < 18 || !self.chance(if is_likely { 60 } else { 28 }) {
            return bindings;
        }
        for element in self.frame.elements.clone() {
            let bounds = [Bound::Any, Bound::Any, Bound::Plain, Bound::Comparable, Bound::Ordered, Bound::Integer];
            let fitting: Vec<_> = bounds.into_iter().filter(|bound| self.satisfies(&element, bound)).collect();
            if let Some(bound) = self.rng.choice(fitting) {
                bindings.push((self.type_parameter(bound), element));
            }
        }
        *signature = signature.substitute(&inverse(&bindings));
        let further = self.first_of(&[
            (when(!bindings.is_empty(), 1), &|g| g.slice_parameter(signature, &bindings[0])),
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

    /// `S ~[]E`, in place of a slice type in the signature.
    fn slice_parameter(&mut self, signature: &Signature, element: &(Type, Type)) -> Option<(Type, (Type, Type))> {
        let (parameter, argument) = element;
        let has_element = |ty: &Type| ty.element().is_some_and(|own| own == *parameter || own == *argument);
        let replaced = self.pick_where(signature.types().cloned().collect(), has_element)?;
        let concrete = replaced.substitute(std::slice::from_ref(element));
        Some((replaced, (self.type_parameter(Bound::SliceOf(parameter.clone())), concrete)))
    }

    /// A parameter with methods, in place of an interface in the signature.
    fn method_parameter(&mut self, signature: &Signature, is_fixed: bool) -> Option<(Type, (Type, Type))> {
        let interface = self.interface_type()?;
        signature.parameters.contains(&interface).then_some(())?;
        let argument = if is_fixed { interface.clone() } else { self.rng.choice(self.implementers(&interface))? };
        Some((interface.clone(), (self.type_parameter(Bound::Implements(interface)), argument)))
    }
}
