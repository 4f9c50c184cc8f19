//! Declares functions and methods.

use super::Generator;
use super::access_paths::AccessPath;
use super::bodies::{BodyKind, FunctionState, FunctionText};
use super::generics::{Bindings, inverse};
use super::text::{list, mentions};
use super::types::{Constraint, MAX_COUNT, Signature, Type};

/// A function or method that the program declares.
#[derive(Clone)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) receiver: Option<Type>,
    /// The function's type parameters. For a method, they are the type parameters of its receiver.
    pub(super) type_parameters: Vec<Type>,
    pub(super) signature: Signature,
    /// An estimate of what a call of this function adds to its caller's inlining cost.
    pub(super) call_cost: u32,
}

impl Function {
    pub(super) fn new(name: String, receiver: Option<Type>, signature: Signature) -> Function {
        Function { name, receiver, type_parameters: Vec::new(), signature, call_cost: 0 }
    }
}

impl Generator {
    /// Declares the start function, `start{seed}`, which runs the program. It gets all the lines that are left, and
    /// ends by printing its variables.
    pub(super) fn declare_start(&mut self) {
        (self.current.prints, self.current.reads_cap) = (true, self.chance(92));
        let body = self.scoped(Vec::new(), |g| {
            let mut body = g.several(&[0, 1], Self::first_append).concat();
            body += &(g.variable_declaration() + &g.statements(3));
            body.extend(g.several(&[0, 1, 1, 1, 2], Self::allocating_call_statements).into_iter().flatten());
            while g.lines_left > 0 {
                body += &g.statements(1);
            }
            (body + &g.final_observations(), String::new())
        });
        self.declare(&format!("//go:noinline\nfunc start{}() {{\n{body}}}", self.seed));
    }

    /// Declares a function or a method, which may be generic, and returns it with the type arguments for its first use.
    ///
    /// That instance has the given `signature`. Unless the signature `is_fixed`, the instance may take a concrete type
    /// where the signature has an interface.
    pub(super) fn new_function(
        &mut self,
        mut signature: Signature,
        is_fixed: bool,
        kind: BodyKind,
    ) -> (Function, Bindings) {
        let may_be_generic = self.may_return_from_generic(&signature.results);
        let method = if self.chance(55) { self.method_receiver(&signature) } else { None };
        let (receiver, bindings) = match method.filter(|(_, bindings)| may_be_generic || bindings.is_empty()) {
            Some((receiver, bindings)) => {
                signature = signature.substitute(&inverse(&bindings));
                (Some(receiver), bindings)
            }
            None if may_be_generic || signature.types().any(Type::is_generic) => {
                (None, self.generalize(&mut signature, is_fixed))
            }
            None => (None, Bindings::new()),
        };
        let name = if receiver.is_some() { self.local_name("m") } else { self.package_name("f") };
        let mut function = Function::new(name, receiver, signature);
        function.type_parameters = bindings.iter().map(|(parameter, _)| parameter.clone()).collect();
        let recurses = function.signature.parameters.first() == Some(&Type::Count) && function.signature.fuel > 30;
        if recurses && kind == BodyKind::Arbitrary && self.chance(30) {
            self.declare_recursive(&mut function, &bindings);
        } else {
            self.declare_function(&mut function, &bindings, kind);
        }
        self.functions.push(function.clone());
        (function, bindings)
    }

    /// Chooses the receiver type for a new method, with the type argument if that type is generic. Returns `None` if
    /// the signature needs another type parameter, since a method can't declare any.
    fn method_receiver(&mut self, signature: &Signature) -> Option<(Type, Bindings)> {
        let in_scope = self.readable_path(|path| matches!(path.ty, Type::Named(..))).map(|path| path.ty);
        let Type::Named(definition, argument) = in_scope.or_else(|| self.named_type())? else { return None };
        let bindings = Vec::from_iter(argument.map(|argument| (self.type_parameter(Constraint::Any), *argument)));
        let own = bindings.first().map(|(parameter, _)| parameter);
        let is_foreign = |ty: &Type| ty.constraint().is_some() && Some(ty) != own;
        if signature.substitute(&inverse(&bindings)).types().any(|ty| ty.mentions(&is_foreign)) {
            return None;
        }
        let ty = Type::Named(definition, own.cloned().map(Box::new));
        Some((if self.chance(55) { ty.pointer() } else { ty }, bindings))
    }

    /// Declares a function that calls itself, or two that call each other.
    fn declare_recursive(&mut self, function: &mut Function, bindings: &Bindings) {
        // One call runs the body up to `MAX_COUNT + 1` times, so the body gets only that share of the fuel.
        function.signature.fuel = function.signature.fuel / (MAX_COUNT + 1) - 1;
        let mut partner = function.clone();
        if function.receiver.is_none() && self.chance(30) {
            partner.name = self.package_name("f");
            self.declare_function(&mut partner, bindings, BodyKind::Recursive(&function.name));
        }
        self.declare_function(function, bindings, BodyKind::Recursive(&partner.name));
        function.signature.fuel = (function.signature.fuel.max(partner.signature.fuel) + 1) * (MAX_COUNT + 1);
    }

    /// Writes the declaration of `function`. The body may burn the fuel in the signature, and afterwards the signature
    /// has the amount that the body really burns.
    pub(super) fn declare_function(&mut self, function: &mut Function, bindings: &Bindings, kind: BodyKind) {
        let abstracted = self.current.elements.iter().map(|element| element.substitute(&inverse(bindings)));
        let is_foreign = |ty: &Type| ty.constraint().is_some() && !function.type_parameters.contains(ty);
        let is_element =
            |ty: &Type| !ty.mentions(&is_foreign) && !matches!(ty.constraint(), Some(Constraint::SliceOf(_)));
        let mut elements: Vec<_> = abstracted.filter(is_element).collect();
        elements.retain(|ty| ty.constraint().is_none() || !ty.must_not_be_nil());
        if elements.is_empty() {
            elements.push(self.basic_element_type());
        }
        let mut state =
            FunctionState { elements, type_parameters: function.type_parameters.clone(), ..FunctionState::default() };
        state.prints = !self.in_initializer && self.chance(if function.signature.results.is_empty() { 50 } else { 18 });
        state.reads_cap = self.chance(if state.prints { 80 } else { 40 });

        let calls = if let BodyKind::Recursive(callee) = kind { Some(callee) } else { None };
        let (opening, recursion) = if let Some(ty) = &function.receiver {
            let name = self.local_name("r");
            state.scope.push(AccessPath::new(&name, ty));
            (format!("({name} {ty}) {}", function.name), calls.map(|callee| format!("{name}.{callee}")))
        } else {
            let own = &function.type_parameters;
            let arguments = if own.is_empty() { String::new() } else { format!("[{}]", list(own)) };
            (function.name.clone() + &Self::type_parameter_list(own), calls.map(|name| format!("{name}{arguments}")))
        };
        let kind = recursion.as_deref().map_or(kind, BodyKind::Recursive);
        let FunctionText { heading, body, fuel } = self.heading_and_body(state, &function.signature, kind);
        let body = self.name_zero_values(body, &function.type_parameters);
        // Go 1.17 and 1.18 crash when they inline a closure in a loop into a method's wrapper.
        let may_crash = matches!(self.minor, 17 | 18)
            && function.receiver.is_some()
            && mentions(&body, "for")
            && mentions(&body, "func");
        let is_inlinable = self.chance(82) && !may_crash;
        let body = if is_inlinable { self.pad_towards_budget(body) } else { body };
        function.signature.fuel = fuel;
        function.call_cost = self.call_cost(&body, is_inlinable);
        let directive = if is_inlinable { "" } else { "//go:noinline\n" };
        self.count_lines(1);
        self.declare(&format!("{directive}func {opening}{heading} {{\n{body}}}"));
    }
}
