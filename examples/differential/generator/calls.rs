//! Chooses what to call, and with which arguments.

use super::Generator;
use super::bodies::Plan;
use super::functions::Function;
use super::generics::Bindings;
use super::places::Place;
use super::random::when;
use super::text::{list, primary};
use super::types::{Signature, Type};

/// The most that one function may burn, so that it leaves fuel for others.
const FUNCTION_FUEL: u32 = 360;

/// An expression that can be called.
pub(super) struct Callee {
    pub(super) text: String,
    pub(super) signature: Signature,
    /// The name without type arguments, if Go can infer them.
    pub(super) inferred: Option<String>,
    /// False for an interface's method, whose method value is outside the subset.
    pub(super) is_value: bool,
}

impl Callee {
    pub(super) fn new(text: String, signature: Signature) -> Callee {
        Callee { text, signature, inferred: None, is_value: true }
    }
}

impl Generator {
    pub(super) fn call_for(&mut self, ty: &Type) -> Option<String> {
        if *ty == Type::Count { None } else { self.call_returning(std::slice::from_ref(ty)) }
    }

    pub(super) fn call_returning(&mut self, results: &[Type]) -> Option<String> {
        // New functions go mostly to what bears on slices.
        let is_scalar = results.iter().all(Type::is_comparable);
        let may_declare = !is_scalar || self.chance(20);
        let callee = self.first_of(&[
            (5, &|g| g.known_callee(&|signature| signature.results == results)),
            (when(may_declare, 4), &|g| g.new_callee(results.to_vec())),
            (when(may_declare, 1), &|g| g.literal_callee(results.to_vec())),
        ])?;
        self.call(&callee)
    }

    pub(super) fn any_callee(&mut self) -> Option<Callee> {
        self.first_of(&[
            (10, &|g| g.known_callee(&|_| true)),
            (10, &|g| {
                let results = g.result_types();
                g.new_callee(results)
            }),
            (1, &|g| {
                let results = g.result_types();
                g.literal_callee(results)
            }),
        ])
    }

    pub(super) fn known_callee(&mut self, fits: &dyn Fn(&Signature) -> bool) -> Option<Callee> {
        let fuel = self.fuel;
        let fits = |signature: &Signature| signature.fuel < fuel && fits(signature);
        self.first_of(&[
            (3, &|g| g.declared_callee(&fits)),
            (3, &|g| {
                let place = g.place(|place| matches!(&place.ty, Type::Func(signature) if fits(signature)))?;
                g.callee_in(&place)
            }),
            (4, &|g| g.interface_callee(&fits)),
        ])
    }

    /// The function that a place holds, or the method of its interface.
    pub(super) fn callee_in(&self, place: &Place) -> Option<Callee> {
        match &place.ty {
            Type::Func(signature) => Some(Callee::new(primary(&place.text), (**signature).clone())),
            ty => self.interface_method(ty, &place.text),
        }
    }

    fn declared_callee(&mut self, fits: &dyn Fn(&Signature) -> bool) -> Option<Callee> {
        let mut functions = self.functions.clone();
        self.rng.shuffle(&mut functions);
        functions.iter().find_map(|function| {
            let bindings = self.instantiate(&function.type_parameters)?;
            fits(&function.signature.substitute(&bindings)).then(|| self.refer_to(function, &bindings))
        })
    }

    fn new_callee(&mut self, results: Vec<Type>) -> Option<Callee> {
        let signature = self.callable_signature(results)?;
        let (function, bindings) = self.new_function(signature, false, Plan::Free);
        let mut callee = self.refer_to(&function, &bindings);
        let receiver = function.receiver.map(|receiver| receiver.substitute(&bindings));
        // Go 1.18's compiler crashes on some method expressions like `List[E].push`.
        if let Some(receiver) = receiver.filter(|ty| self.chance(7) && !(self.minor == 18 && ty.is_generic())) {
            callee.text = format!("{}.{}", primary(&receiver.to_string()), function.name);
            callee.signature.parameters.insert(0, receiver);
        }
        Some(callee)
    }

    pub(super) fn literal_callee(&mut self, results: Vec<Type>) -> Option<Callee> {
        let signature = self.callable_signature(results)?;
        let (text, fuel) = self.function_literal(&signature, Plan::Free);
        Some(Callee::new(text, Signature { fuel, ..signature }))
    }

    /// A signature for a new function that there is room to write and fuel to call.
    pub(super) fn callable_signature(&mut self, results: Vec<Type>) -> Option<Signature> {
        let fuel = (self.fuel * 2 / 3).min(FUNCTION_FUEL);
        let is_allowed = self.frame.type_parameters.is_empty() || self.may_return_from_generic(&results);
        (self.has_room() && fuel > 1 && is_allowed).then(|| {
            let mut signature = Signature { fuel, ..self.signature(results) };
            if let Some(interface) = self.interface_type().filter(|_| self.chance(25)) {
                signature.parameters.insert(0, interface);
            }
            if self.chance(12) {
                signature.parameters.insert(0, Type::Count);
            }
            signature
        })
    }

    pub(super) fn refer_to(&mut self, function: &Function, bindings: &Bindings) -> Callee {
        let mut callee = Callee::new(function.name.clone(), function.signature.substitute(bindings));
        if let Some(receiver) = &function.receiver {
            // The receiver must leave enough fuel for the call.
            let allowance = self.fuel.saturating_sub(callee.signature.fuel + 1);
            let (receiver, burnt) = self.metered(allowance, |g| g.receiver(&receiver.substitute(bindings)));
            self.burn(burnt);
            callee.text = format!("{receiver}.{}", function.name);
        } else if !bindings.is_empty() {
            callee.text += &format!("[{}]", list(bindings.iter().map(|(_, argument)| argument)));
            let Signature { parameters, variadic, .. } = &function.signature;
            let fixed = &parameters[..parameters.len() - usize::from(*variadic)];
            let is_given = |parameter: &Type| {
                fixed.iter().any(|ty| ty.mentions(&|ty| ty == parameter) || ty.element().as_ref() == Some(parameter))
            };
            callee.inferred = function.type_parameters.iter().all(is_given).then(|| function.name.clone());
        }
        callee
    }

    fn receiver(&mut self, ty: &Type) -> String {
        let is_receiver = |place: &Place| place.ty == *ty || (place.ty.pointer() == *ty && place.is_addressable());
        let place = self.place(|place| is_receiver(place) && matches!(place.ty, Type::Named(..)));
        match place.filter(|_| self.chance(90)) {
            Some(place) => place.selector,
            None => primary(&self.deeper(|g| g.value(ty))),
        }
    }

    /// A declared function, an instance of one or a method value, as a value of this type.
    pub(super) fn function_reference(&mut self, wanted: &Signature) -> Option<String> {
        let callee = self.first_of(&[
            (3, &|g| g.declared_callee(&|signature| signature.fits(wanted))),
            (when(self.has_room(), 1), &|g| {
                let (function, bindings) = g.new_function(wanted.clone(), true, Plan::Free);
                Some(g.refer_to(&function, &bindings))
            }),
        ])?;
        Some(callee.text)
    }

    pub(super) fn call(&mut self, callee: &Callee) -> Option<String> {
        let signature = &callee.signature;
        self.afford(signature.fuel + 1)?;
        let inferred = callee.inferred.as_ref().filter(|_| self.chance(80));
        let forwards = signature.parameters.len() > 1 && !signature.variadic && self.may_nest() && self.chance(14);
        let arguments = self.deeper(|g| {
            let forwarded = if forwards { g.call_returning(&signature.parameters) } else { None };
            forwarded.unwrap_or_else(|| list(g.arguments(signature, inferred.is_some())))
        });
        Some(format!("{}({arguments})", inferred.unwrap_or(&callee.text)))
    }

    /// With `exact`, the arguments have the parameters' very types, as inference needs.
    pub(super) fn arguments(&mut self, signature: &Signature, exact: bool) -> Vec<String> {
        let argument = |g: &mut Self, ty: &Type| if exact { g.value(ty) } else { g.assignable(ty) };
        let (fixed, rest) = signature.parameters.split_at(signature.parameters.len() - usize::from(signature.variadic));
        let mut arguments: Vec<_> = fixed.iter().map(|ty| argument(self, ty)).collect();
        if let [slice @ Type::Slice(element)] = rest {
            if self.chance(40) {
                arguments.push(self.value(slice) + "...");
            } else {
                arguments.extend(self.several(&[0, 1, 2, 3], |g| argument(g, element)));
            }
        }
        arguments
    }

    pub(super) fn call_statement(&mut self, callee: &Callee) -> Option<String> {
        let call = self.call(callee)?;
        Some(self.bind_results(&call, &callee.signature.results))
    }

    /// A statement that makes the call, and mostly keeps its results in old or new variables.
    pub(super) fn bind_results(&mut self, call: &str, results: &[Type]) -> String {
        // A conversion, an element and `len` can't stand alone.
        let is_statement = call.ends_with(')') && !call.starts_with('(') && !call.starts_with("len(");
        if results.is_empty() || self.chance(4) && is_statement {
            return format!("{call}\n");
        }
        let old = results.iter().map(|ty| self.target(|place| place.ty == *ty && place.min_len == 0));
        if let Some(targets) = old.collect::<Option<Vec<_>>>().filter(|_| self.chance(35)) {
            return format!("{} = {call}\n", list(targets.iter().map(|target| &target.text)));
        }
        let kept = self.rng.usize(..results.len());
        let names = results.iter().enumerate().map(|(position, ty)| {
            if position == kept || self.chance(75) { self.new_variable(ty, 0) } else { "_".to_owned() }
        });
        format!("{} := {call}\n", list(names))
    }
}
