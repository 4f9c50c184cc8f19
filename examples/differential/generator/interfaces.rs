//! Interfaces: their declarations, what they hold, their methods, assertions and type switches.

use super::Generator;
use super::bodies::Plan;
use super::calls::Callee;
use super::functions::Function;
use super::places::Place;
use super::random::when;
use super::text::{in_header, list, mentions, primary, reading_if_mentioned};
use super::types::{Bound, INT, Signature, Type};

const METHOD_FUEL: u32 = 24;
pub(super) const STRING_METHOD_FUEL: u32 = 6;

pub(super) struct Interface {
    ty: Type,
    method: String,
    signature: Signature,
    implementers: Vec<Type>,
}

fn embedded_in(ty: &Type) -> Option<Type> {
    let Type::Struct(fields) = ty.underlying() else { return None };
    fields.into_iter().find(|field| field.embedded).map(|field| field.ty)
}

impl Generator {
    /// Declares an interface of one method, and that method for one or two types.
    pub(super) fn declare_interface(&mut self) -> Option<()> {
        let mut owners = self.named_types.clone();
        owners.retain(|ty| embedded_in(ty).is_none());
        self.rng.shuffle(&mut owners);
        owners.truncate(self.pick(&[1, 1, 2]));

        let (name, method, results) = (self.package_name("I"), self.local_name("m"), self.result_types());
        let signature = Signature { fuel: METHOD_FUEL, ..self.signature(results) };
        if !self.may_return_from_generic(&signature.results) {
            owners.retain(|ty| !ty.is_generic());
        }
        owners.first()?;
        self.declare(&format!("type {name} interface{{ {method}{signature} }}"));
        let mut implementers = Vec::new();
        for owner in owners {
            let by_pointer = self.rng.bool();
            let receiver = if by_pointer { owner.pointer() } else { owner.clone() };
            let mut function = Function::new(method.clone(), Some(receiver), signature.clone());
            let parameter = if let Type::Named(_, parameter) = &owner { parameter.as_deref().cloned() } else { None };
            function.type_parameters.extend(parameter.clone());
            let bindings = Vec::from_iter(parameter.map(|parameter| (parameter, self.pick(&[INT, Type::String]))));
            self.declare_function(&mut function, &bindings, Plan::Free);
            self.functions.push(function);
            let owner = owner.substitute(&bindings);
            let heirs = self.named_types.iter().filter(|ty| !ty.is_generic() && embedded_in(ty) == Some(owner.clone()));
            for ty in heirs.chain([&owner]) {
                implementers.push(ty.pointer());
                implementers.extend((!by_pointer).then(|| ty.clone()));
            }
        }
        self.interfaces.push(Interface { ty: Type::Interface(name), method, signature, implementers });
        Some(())
    }

    pub(super) fn declare_string_method(&mut self) {
        if let Some(ty) = self.stringer.clone() {
            let signature = Signature { results: vec![Type::String], fuel: STRING_METHOD_FUEL, ..Signature::default() };
            self.declare_function(
                &mut Function::new("String".to_owned(), Some(ty), signature),
                &Vec::new(),
                Plan::Free,
            );
        }
    }

    pub(super) fn interface_type(&mut self) -> Option<Type> {
        Some(self.rng.choice(&self.interfaces)?.ty.clone())
    }

    /// The interface that a type is, or is constrained by.
    fn interface_of(&self, ty: &Type) -> Option<&Interface> {
        let ty = if let Some(Bound::Implements(interface)) = ty.bound() { interface } else { ty };
        self.interfaces.iter().find(|interface| interface.ty == *ty)
    }

    pub(super) fn implementers(&self, interface: &Type) -> Vec<Type> {
        self.interface_of(interface).map_or(Vec::new(), |interface| interface.implementers.clone())
    }

    pub(super) fn interface_method(&self, ty: &Type, operand: &str) -> Option<Callee> {
        let Interface { method, signature, .. } = self.interface_of(ty)?;
        Some(Callee { is_value: false, ..Callee::new(format!("{}.{method}", primary(operand)), signature.clone()) })
    }

    pub(super) fn interface_callee(&mut self, fits: &dyn Fn(&Signature) -> bool) -> Option<Callee> {
        let ty = self.interface_type()?;
        fits(&self.interface_of(&ty)?.signature).then_some(())?;
        let constrained = Bound::Implements(ty.clone());
        match self.place(|place| place.ty == ty || place.ty.bound() == Some(&constrained)) {
            Some(place) => self.callee_in(&place),
            // Go 1.18 and 1.19 crash on `I(x).m()` in a closure that is inlined.
            None if self.may_nest() && !matches!(self.minor, 18 | 19) && self.chance(40) => {
                let operand = self.deeper(|g| g.value(&ty));
                self.interface_method(&ty, &operand)
            }
            None => None,
        }
    }

    /// A type for the interface to hold, often one in scope.
    fn dynamic_type(&mut self, interface: &Type) -> Type {
        let Type::Any { printable } = *interface else { return self.pick(&self.implementers(interface)) };
        let can_hold = |ty: &Type| {
            let is_special = matches!(ty, Type::Count | Type::Builder | Type::Any { .. });
            !is_special && (ty.is_plain() || !printable)
        };
        self.one_of(&[
            (6, &|g| Some(g.place(|place| can_hold(&place.ty))?.ty)),
            (when(self.may_nest(), 3), &|g| Some(g.any_type()).filter(can_hold)),
            (2, &|g| Some(g.pick(&[INT, Type::String]))),
        ])
    }

    pub(super) fn dynamic_value(&mut self, interface: &Type) -> String {
        let ty = if self.expression_depth > 4 && matches!(interface, Type::Any { .. }) {
            INT
        } else {
            self.dynamic_type(interface)
        };
        self.value(&ty)
    }

    /// Go can't check the promises that some types carry here, so nothing is asserted to be of those.
    fn asserted_type(&mut self, interface: &Type) -> Option<Type> {
        let carries_promise =
            |ty: &Type| matches!(ty, Type::Func(_) | Type::Any { .. }) || (ty.bound().is_some() && !ty.is_comparable());
        Some(self.dynamic_type(interface)).filter(|ty| !ty.mentions(&carries_promise))
    }

    /// An operand for an assertion, and its type.
    fn interface_operand(&mut self) -> Option<(String, Type)> {
        self.first_of(&[
            (8, &|g| {
                let place = g.place(|place| matches!(place.ty, Type::Any { .. } | Type::Interface(_)))?;
                Some((primary(&place.text), place.ty))
            }),
            (1, &|g| {
                let place = g.place(|place| place.ty.is_generic())?;
                Some((format!("interface{{}}({})", place.text), Type::Any { printable: false }))
            }),
        ])
    }

    /// Declares an interface variable that is never reassigned, so that `v.(T)` is safe from then on.
    pub(super) fn known_interface(&mut self) -> Option<String> {
        let any = Type::Any { printable: self.rng.bool() };
        let interface = self.interface_type().filter(|_| self.chance(80)).unwrap_or(any);
        let ty = self.asserted_type(&interface)?;
        let (name, value) = (self.local_name("v"), self.value(&ty));
        let variable = Place::local(&name, &interface).read_only();
        let call = self.callee_in(&variable);
        // An interface with the same methods is still another type.
        let twin = self.interface_of(&interface).map(|own| format!("interface{{ {}{} }}", own.method, own.signature));
        let value = twin.filter(|_| self.chance(20)).map_or(value.clone(), |twin| format!("{twin}({value})"));
        self.frame.scope.push(variable);
        self.frame.scope.push(Place::given(&format!("{name}.({ty})"), &ty).read_only());
        let call = call.and_then(|callee| self.call_statement(&callee)).unwrap_or_default();
        Some(format!("var {name} {interface} = {value}\n{call}"))
    }

    pub(super) fn checked_assertion(&mut self) -> Option<String> {
        let (operand, interface) = self.interface_operand()?;
        let ty = self.asserted_type(&interface)?;
        let (name, ok) = (self.local_name("v"), self.local_name("ok"));
        let assertion = format!("{name}, {ok} := {}.({ty})", in_header(&operand));
        Some(format!("if {assertion}; {ok} {{\n{}}}\n", self.block(vec![Place::local(&name, &ty)], &[1, 1, 2])))
    }

    pub(super) fn type_switch(&mut self) -> Option<String> {
        let (operand, interface) = self.interface_operand()?;
        let mut types = Vec::new();
        for ty in self.several(&[1, 2, 3], |g| g.asserted_type(&interface)).into_iter().flatten() {
            if !types.contains(&ty) {
                types.push(ty);
            }
        }
        let (name, mut clauses) = (self.local_name("v"), String::new());
        let clause =
            |g: &mut Self, ty: &Type| reading_if_mentioned(g.block(vec![Place::given(&name, ty)], &[1]), &name);
        let width = self.pick(&[1, 1, 1, 2]);
        for group in types.chunks(width) {
            let ty = if let [ty] = group { ty } else { &interface };
            clauses += &format!("case {}:\n{}", list(group), clause(self, ty));
        }
        if self.chance(40) {
            clauses += &format!("default:\n{}", clause(self, &interface));
        }
        let binding = if mentions(&clauses, &name) { format!("{name} := ") } else { String::new() };
        Some(format!("switch {binding}{}.(type) {{\n{clauses}}}\n", in_header(&operand)))
    }
}
