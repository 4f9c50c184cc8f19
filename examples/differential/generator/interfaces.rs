//! Interfaces: their declarations, what they hold, their methods, assertions and type switches.

use super::Generator;
use super::access_paths::AccessPath;
use super::bodies::BodyKind;
use super::calls::Callee;
use super::functions::Function;
use super::random::weight_if;
use super::text::{in_header, list, mentions, primary, reading_if_mentioned};
use super::types::{Constraint, INT, Signature, Type};

/// The most fuel that an implementation of an interface's method may burn.
const METHOD_FUEL: u32 = 24;
/// The most fuel that a `String` method may burn.
pub(super) const STRING_METHOD_FUEL: u32 = 6;

/// An interface that the program declares. It has exactly one method.
pub(super) struct Interface {
    ty: Type,
    method: String,
    signature: Signature,
    implementers: Vec<Type>,
}

/// The type of the first embedded field, if `ty` is a struct that has one.
fn embedded_in(ty: &Type) -> Option<Type> {
    let Type::Struct(fields) = ty.underlying() else { return None };
    fields.into_iter().find(|field| field.embedded).map(|field| field.ty)
}

impl Generator {
    /// Declares an interface with one method, and implements that method for one or two declared types. Returns `None`
    /// if no type is suitable.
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
        if owners.is_empty() {
            return None;
        }
        self.declare(&format!("type {name} interface{{ {method}{signature} }}"));
        let mut implementers = Vec::new();
        for owner in owners {
            let by_pointer = self.rng.bool();
            let receiver = if by_pointer { owner.pointer() } else { owner.clone() };
            let mut function = Function::new(method.clone(), Some(receiver), signature.clone());
            let parameter = if let Type::Named(_, parameter) = &owner { parameter.as_deref().cloned() } else { None };
            function.type_parameters.extend(parameter.clone());
            let bindings = Vec::from_iter(parameter.map(|parameter| (parameter, self.pick(&[INT, Type::String]))));
            self.declare_function(&mut function, &bindings, BodyKind::Arbitrary);
            self.functions.push(function);
            let owner = owner.substitute(&bindings);
            // A struct that embeds the owner gets the method too.
            let embedders =
                self.named_types.iter().filter(|ty| !ty.is_generic() && embedded_in(ty) == Some(owner.clone()));
            for ty in embedders.chain([&owner]) {
                implementers.push(ty.pointer());
                implementers.extend((!by_pointer).then(|| ty.clone()));
            }
        }
        self.interfaces.push(Interface { ty: Type::Interface(name), method, signature, implementers });
        Some(())
    }

    /// Declares the `String` method, if a type has been chosen to have one.
    pub(super) fn declare_string_method(&mut self) {
        if let Some(ty) = self.stringer.clone() {
            let signature = Signature { results: vec![Type::String], fuel: STRING_METHOD_FUEL, ..Signature::default() };
            self.declare_function(
                &mut Function::new("String".to_owned(), Some(ty), signature),
                &Vec::new(),
                BodyKind::Arbitrary,
            );
        }
    }

    pub(super) fn interface_type(&mut self) -> Option<Type> {
        Some(self.rng.choice(&self.interfaces)?.ty.clone())
    }

    /// The declared interface that `ty` is, or that constrains `ty` if it is a type parameter.
    fn interface_of(&self, ty: &Type) -> Option<&Interface> {
        let ty = if let Some(Constraint::Implements(interface)) = ty.constraint() { interface } else { ty };
        self.interfaces.iter().find(|interface| interface.ty == *ty)
    }

    pub(super) fn implementers(&self, interface: &Type) -> Vec<Type> {
        self.interface_of(interface).map_or(Vec::new(), |interface| interface.implementers.clone())
    }

    /// The callee `operand.m`, where `m` is the method of the interface or type parameter `ty`.
    pub(super) fn interface_method(&self, ty: &Type, operand: &str) -> Option<Callee> {
        let Interface { method, signature, .. } = self.interface_of(ty)?;
        Some(Callee { is_value: false, ..Callee::new(format!("{}.{method}", primary(operand)), signature.clone()) })
    }

    /// The method of some interface value, if that method's signature `fits`.
    pub(super) fn interface_callee(&mut self, fits: &dyn Fn(&Signature) -> bool) -> Option<Callee> {
        let ty = self.interface_type()?;
        if !fits(&self.interface_of(&ty)?.signature) {
            return None;
        }
        let constrained = Constraint::Implements(ty.clone());
        match self.readable_path(|path| path.ty == ty || path.ty.constraint() == Some(&constrained)) {
            Some(path) => self.callee_in(&path),
            // Go 1.18 and 1.19 crash on `I(x).m()` in a closure that is inlined.
            None if self.may_nest() && !matches!(self.minor, 18 | 19) && self.chance(40) => {
                let operand = self.deeper(|g| g.value(&ty));
                self.interface_method(&ty, &operand)
            }
            None => None,
        }
    }

    /// A concrete type for `interface` to hold. An empty interface often gets the type of something in scope.
    fn dynamic_type(&mut self, interface: &Type) -> Type {
        let Type::Any { printable } = *interface else { return self.pick(&self.implementers(interface)) };
        let can_hold = |ty: &Type| {
            let is_special = matches!(ty, Type::Count | Type::Builder | Type::Any { .. });
            !is_special && (ty.is_plain_data() || !printable)
        };
        self.one_of(&[
            (6, &|g| Some(g.readable_path(|path| can_hold(&path.ty))?.ty)),
            (weight_if(self.may_nest(), 3), &|g| Some(g.any_type()).filter(can_hold)),
            (2, &|g| Some(g.pick(&[INT, Type::String]))),
        ])
    }

    /// A value to store in `interface`.
    pub(super) fn dynamic_value(&mut self, interface: &Type) -> String {
        let ty = if self.expression_depth > 4 && matches!(interface, Type::Any { .. }) {
            INT
        } else {
            self.dynamic_type(interface)
        };
        self.value(&ty)
    }

    /// A type `T` for an assertion `x.(T)` on `interface`.
    ///
    /// Some [`Type`]s promise more than their Go type does, as a function type does about its fuel. An assertion can't
    /// check such a promise, so this returns `None` if it has picked such a type.
    fn asserted_type(&mut self, interface: &Type) -> Option<Type> {
        let carries_promise = |ty: &Type| {
            matches!(ty, Type::Func(_) | Type::Any { .. }) || (ty.constraint().is_some() && !ty.is_comparable())
        };
        Some(self.dynamic_type(interface)).filter(|ty| !ty.mentions(&carries_promise))
    }

    /// An interface value on which to make a type assertion, with its type.
    fn interface_operand(&mut self) -> Option<(String, Type)> {
        self.first_of(&[
            (8, &|g| {
                let path = g.readable_path(|path| matches!(path.ty, Type::Any { .. } | Type::Interface(_)))?;
                Some((primary(&path.text), path.ty))
            }),
            (1, &|g| {
                let path = g.readable_path(|path| path.ty.is_generic())?;
                Some((format!("interface{{}}({})", path.text), Type::Any { printable: false }))
            }),
        ])
    }

    /// Declares an interface variable `v` that holds a `T` and is never reassigned. Later code can use `v.(T)` without
    /// a risk of panicking.
    pub(super) fn known_interface(&mut self) -> Option<String> {
        let any = Type::Any { printable: self.rng.bool() };
        let interface = self.interface_type().filter(|_| self.chance(80)).unwrap_or(any);
        let ty = self.asserted_type(&interface)?;
        let (name, value) = (self.local_name("v"), self.value(&ty));
        let variable = AccessPath::local(&name, &interface).read_only();
        let call = self.callee_in(&variable);
        // The value sometimes passes through an unnamed interface with the same method, which is a different type.
        let unnamed =
            self.interface_of(&interface).map(|own| format!("interface{{ {}{} }}", own.method, own.signature));
        let value = unnamed.filter(|_| self.chance(20)).map_or(value.clone(), |unnamed| format!("{unnamed}({value})"));
        self.current.scope.push(variable);
        self.current.scope.push(AccessPath::new(&format!("{name}.({ty})"), &ty).read_only());
        let call = call.and_then(|callee| self.call_statement(&callee)).unwrap_or_default();
        Some(format!("var {name} {interface} = {value}\n{call}"))
    }

    /// A statement such as `if v, ok := x.(T); ok {…}`.
    pub(super) fn checked_assertion(&mut self) -> Option<String> {
        let (operand, interface) = self.interface_operand()?;
        let ty = self.asserted_type(&interface)?;
        let (name, ok) = (self.local_name("v"), self.local_name("ok"));
        let assertion = format!("{name}, {ok} := {}.({ty})", in_header(&operand));
        Some(format!("if {assertion}; {ok} {{\n{}}}\n", self.block(vec![AccessPath::local(&name, &ty)], &[1, 1, 2])))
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
            |g: &mut Self, ty: &Type| reading_if_mentioned(g.block(vec![AccessPath::new(&name, ty)], &[1]), &name);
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
