//! Declares functions and methods.

use super::Generator;
use super::bodies::{Frame, Plan};
use super::generics::{Bindings, inverse};
use super::places::Place;
use super::text::{list, mentions};
use super::types::{Bound, MAX_COUNT, Signature, Type};

#[derive(Clone)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) receiver: Option<Type>,
    /// A method's are those of its receiver.
    pub(super) type_parameters: Vec<Type>,
    pub(super) signature: Signature,
    /// About what a call adds to its caller's inlining cost.
    pub(super) call_cost: u32,
}

impl Function {
    pub(super) fn new(name: String, receiver: Option<Type>, signature: Signature) -> Function {
        Function { name, receiver, type_parameters: Vec::new(), signature, call_cost: 0 }
    }
}

impl Generator {
    pub(super) fn declare_start(&mut self) {
        (self.frame.prints, self.frame.reads_cap) = (true, self.chance(92));
        let body = self.scoped(Vec::new(), |g| {
            let mut body = g.several(&[0, 1], Self::first_append).concat();
            body += &(g.variable_declaration() + &g.statements(3));
            body.extend(g.several(&[0, 1, 1, 1, 2], Self::grower_statements).into_iter().flatten());
            while g.lines_left > 0 {
                body += &g.statements(1);
            }
            (body + &g.final_observations(), String::new())
        });
        self.declare(&format!("//go:noinline\nfunc start{}() {{\n{body}}}", self.seed));
    }

    /// Declares a function or a method that has this signature once the bindings are applied.
    pub(super) fn new_function(
        &mut self,
        mut signature: Signature,
        is_fixed: bool,
        plan: Plan,
    ) -> (Function, Bindings) {
        let may_be_generic = self.may_return_from_generic(&signature.results);
        let method = if self.chance(55) { self.method_receiver(&signature) } else { None };
        let (receiver, bindings) = match method.filter(|(_, bindings)| may_be_generic || bindings.is_empty()) {
            Some((receiver, bindings)) => {
                signature = signature.substitute(&inverse(&bindings));
                (Some(receiver), bindings)
            }
            None if may_be_generic || signature.types().any(Type::is_generic) => {
                (None, self.generalise(&mut signature, is_fixed))
            }
            None => (None, Bindings::new()),
        };
        let name = if receiver.is_some() { self.local_name("m") } else { self.package_name("f") };
        let mut function = Function::new(name, receiver, signature);
        function.type_parameters = bindings.iter().map(|(parameter, _)| parameter.clone()).collect();
        let recurses = function.signature.parameters.first() == Some(&Type::Count) && function.signature.fuel > 30;
        if recurses && plan == Plan::Free && self.chance(30) {
            self.declare_recursive(&mut function, &bindings);
        } else {
            self.declare_function(&mut function, &bindings, plan);
        }
        self.functions.push(function.clone());
        (function, bindings)
    }

    fn method_receiver(&mut self, signature: &Signature) -> Option<(Type, Bindings)> {
        let in_scope = self.place(|place| matches!(place.ty, Type::Named(..))).map(|place| place.ty);
        let Type::Named(definition, argument) = in_scope.or_else(|| self.named_type())? else { return None };
        let bindings = Vec::from_iter(argument.map(|argument| (self.type_parameter(Bound::Any), *argument)));
        let own = bindings.first().map(|(parameter, _)| parameter);
        let is_foreign = |ty: &Type| ty.bound().is_some() && Some(ty) != own;
        if signature.substitute(&inverse(&bindings)).types().any(|ty| ty.mentions(&is_foreign)) {
            return None;
        }
        let ty = Type::Named(definition, own.cloned().map(Box::new));
        Some((if self.chance(55) { ty.pointer() } else { ty }, bindings))
    }

    /// Declares a function that calls itself, or two that call each other.
    fn declare_recursive(&mut self, function: &mut Function, bindings: &Bindings) {
        function.signature.fuel = function.signature.fuel / (MAX_COUNT + 1) - 1;
        let mut partner = function.clone();
        if function.receiver.is_none() && self.chance(30) {
            partner.name = self.package_name("f");
            self.declare_function(&mut partner, bindings, Plan::Recurse(&function.name));
        }
        self.declare_function(function, bindings, Plan::Recurse(&partner.name));
        function.signature.fuel = (function.signature.fuel.max(partner.signature.fuel) + 1) * (MAX_COUNT + 1);
    }

    /// Writes the declaration within the signature's fuel, and then lowers that to what the body burns.
    pub(super) fn declare_function(&mut self, function: &mut Function, bindings: &Bindings, plan: Plan) {
        let abstracted = self.frame.elements.iter().map(|element| element.substitute(&inverse(bindings)));
        let is_foreign = |ty: &Type| ty.bound().is_some() && !function.type_parameters.contains(ty);
        let is_element = |ty: &Type| !ty.mentions(&is_foreign) && !matches!(ty.bound(), Some(Bound::SliceOf(_)));
        let mut elements: Vec<_> = abstracted.filter(is_element).collect();
        elements.retain(|ty| ty.bound().is_none() || !ty.needs_value());
        if elements.is_empty() {
            elements.push(self.basic_element());
        }
        let mut frame = Frame { elements, type_parameters: function.type_parameters.clone(), ..Frame::default() };
        frame.prints = !self.initialising && self.chance(if function.signature.results.is_empty() { 50 } else { 18 });
        frame.reads_cap = self.chance(if frame.prints { 80 } else { 40 });

        let calls = if let Plan::Recurse(callee) = plan { Some(callee) } else { None };
        let (opening, recursion) = if let Some(ty) = &function.receiver {
            let name = self.local_name("r");
            frame.scope.push(Place::given(&name, ty));
            (format!("({name} {ty}) {}", function.name), calls.map(|callee| format!("{name}.{callee}")))
        } else {
            let own = &function.type_parameters;
            let arguments = if own.is_empty() { String::new() } else { format!("[{}]", list(own)) };
            (function.name.clone() + &Self::type_parameter_list(own), calls.map(|name| format!("{name}{arguments}")))
        };
        let plan = recursion.as_deref().map_or(plan, Plan::Recurse);
        let ((heading, body), fuel) = self.heading_and_body(frame, &function.signature, plan);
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
