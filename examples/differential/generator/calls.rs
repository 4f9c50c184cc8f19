//! Chooses what to call, and with which arguments.

use super::Generator;
use super::access_paths::AccessPath;
use super::bodies::BodyKind;
use super::functions::Function;
use super::generics::Bindings;
use super::random::weight_if;
use super::text::{list, primary};
use super::types::{Signature, Type};

/// The most fuel that the body of one function may burn, so that some is left for the rest of the program.
const FUNCTION_FUEL: u32 = 360;

/// An expression that can be called.
pub(super) struct Callee {
    /// The Go source of the expression, with any type arguments written out.
    pub(super) text: String,
    pub(super) signature: Signature,
    /// The function's name without type arguments, if it is generic and Go can infer them from the arguments.
    pub(super) inferred: Option<String>,
    /// Whether the generator may also store the expression in a variable. It never does so with an interface's method.
    pub(super) is_value: bool,
}

impl Callee {
    pub(super) fn new(text: String, signature: Signature) -> Callee {
        Callee { text, signature, inferred: None, is_value: true }
    }
}

impl Generator {
    /// A call whose one result has the type `ty`. No call is used as a [`Type::Count`].
    pub(super) fn call_for(&mut self, ty: &Type) -> Option<String> {
        if *ty == Type::Count { None } else { self.call_returning(std::slice::from_ref(ty)) }
    }

    /// A call with these result types, of either an existing function or a new one.
    pub(super) fn call_returning(&mut self, results: &[Type]) -> Option<String> {
        // Results that can be compared have no slice in them and matter less, so they seldom get a new function.
        let is_scalar = results.iter().all(Type::is_comparable);
        let may_declare = !is_scalar || self.chance(20);
        let callee = self.first_of(&[
            (5, &|g| g.known_callee(&|signature| signature.results == results)),
            (weight_if(may_declare, 4), &|g| g.new_callee(results.to_vec())),
            (weight_if(may_declare, 1), &|g| g.function_literal_callee(results.to_vec())),
        ])?;
        self.call(&callee)
    }

    /// An existing or new function with any results.
    pub(super) fn any_callee(&mut self) -> Option<Callee> {
        self.first_of(&[
            (10, &|g| g.known_callee(&|_| true)),
            (10, &|g| {
                let results = g.result_types();
                g.new_callee(results)
            }),
            (1, &|g| {
                let results = g.result_types();
                g.function_literal_callee(results)
            }),
        ])
    }

    /// An existing function, function value or method whose signature `fits`, and which there is enough fuel to call.
    pub(super) fn known_callee(&mut self, fits: &dyn Fn(&Signature) -> bool) -> Option<Callee> {
        let fuel = self.fuel;
        let fits = |signature: &Signature| signature.fuel < fuel && fits(signature);
        self.first_of(&[
            (3, &|g| g.declared_callee(&fits)),
            (3, &|g| {
                let path = g.readable_path(|path| matches!(&path.ty, Type::Func(signature) if fits(signature)))?;
                g.callee_in(&path)
            }),
            (4, &|g| g.interface_callee(&fits)),
        ])
    }

    /// The function that `path` holds, or the method of the interface that it holds.
    pub(super) fn callee_in(&self, path: &AccessPath) -> Option<Callee> {
        match &path.ty {
            Type::Func(signature) => Some(Callee::new(primary(&path.text), (**signature).clone())),
            ty => self.interface_method(ty, &path.text),
        }
    }

    /// A declared function or method whose signature `fits` once random type arguments are put in.
    fn declared_callee(&mut self, fits: &dyn Fn(&Signature) -> bool) -> Option<Callee> {
        let mut functions = self.functions.clone();
        self.rng.shuffle(&mut functions);
        functions.iter().find_map(|function| {
            let bindings = self.instantiate(&function.type_parameters)?;
            fits(&function.signature.substitute(&bindings)).then(|| self.refer_to(function, &bindings))
        })
    }

    /// Declares a function or method with these results. A method is sometimes named by a method expression, `T.m`.
    fn new_callee(&mut self, results: Vec<Type>) -> Option<Callee> {
        let signature = self.callable_signature(results)?;
        let (function, bindings) = self.new_function(signature, false, BodyKind::Arbitrary);
        let mut callee = self.refer_to(&function, &bindings);
        let receiver = function.receiver.map(|receiver| receiver.substitute(&bindings));
        // Go 1.18's compiler crashes on some method expressions like `List[E].push`.
        if let Some(receiver) = receiver.filter(|ty| self.chance(7) && !(self.minor == 18 && ty.is_generic())) {
            callee.text = format!("{}.{}", primary(&receiver.to_string()), function.name);
            callee.signature.parameters.insert(0, receiver);
        }
        Some(callee)
    }

    /// A new function literal with these results.
    pub(super) fn function_literal_callee(&mut self, results: Vec<Type>) -> Option<Callee> {
        let signature = self.callable_signature(results)?;
        let (text, fuel) = self.function_literal(&signature, BodyKind::Arbitrary);
        Some(Callee::new(text, Signature { fuel, ..signature }))
    }

    /// A signature with these results for a new function, or `None` if too few lines or too little fuel are left.
    pub(super) fn callable_signature(&mut self, results: Vec<Type>) -> Option<Signature> {
        let fuel = (self.fuel * 2 / 3).min(FUNCTION_FUEL);
        let is_allowed = self.current.type_parameters.is_empty() || self.may_return_from_generic(&results);
        if !self.may_open_block() || fuel <= 1 || !is_allowed {
            return None;
        }
        let mut signature = Signature { fuel, ..self.signature(results) };
        if let Some(interface) = self.interface_type().filter(|_| self.chance(25)) {
            signature.parameters.insert(0, interface);
        }
        if self.chance(12) {
            signature.parameters.insert(0, Type::Count);
        }
        Some(signature)
    }

    /// The expression that names `function` with these type arguments. For a method, it includes a receiver.
    pub(super) fn refer_to(&mut self, function: &Function, bindings: &Bindings) -> Callee {
        let mut callee = Callee::new(function.name.clone(), function.signature.substitute(bindings));
        if let Some(receiver) = &function.receiver {
            // The receiver may have calls of its own, which must leave enough fuel for calling the method.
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

    /// An expression on which a method with the receiver type `ty` can be called.
    fn receiver(&mut self, ty: &Type) -> String {
        let is_receiver = |path: &AccessPath| path.ty == *ty || (path.ty.pointer() == *ty && path.is_addressable());
        let path = self.readable_path(|path| is_receiver(path) && matches!(path.ty, Type::Named(..)));
        match path.filter(|_| self.chance(90)) {
            Some(path) => path.selector,
            None => primary(&self.deeper(|g| g.value(ty))),
        }
    }

    /// A function value that fits the signature `wanted`: a declared function, an instance of a generic function, or a
    /// method value.
    pub(super) fn function_reference(&mut self, wanted: &Signature) -> Option<String> {
        let callee = self.first_of(&[
            (3, &|g| g.declared_callee(&|signature| signature.fits(wanted))),
            (weight_if(self.may_open_block(), 1), &|g| {
                let (function, bindings) = g.new_function(wanted.clone(), true, BodyKind::Arbitrary);
                Some(g.refer_to(&function, &bindings))
            }),
        ])?;
        Some(callee.text)
    }

    /// A call of `callee`, or `None` if there is too little fuel. The arguments may be the results of one call:
    /// `f(g())`.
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

    /// The arguments for a call. With `exact`, each has exactly its parameter's type, as type inference requires.
    /// Otherwise it need only be assignable to that type.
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

    /// A statement that makes `call`. It usually assigns the results to existing or new variables.
    pub(super) fn bind_results(&mut self, call: &str, results: &[Type]) -> String {
        // Go does not allow a conversion, an element or a call of `len` as a statement.
        let is_statement = call.ends_with(')') && !call.starts_with('(') && !call.starts_with("len(");
        if results.is_empty() || self.chance(4) && is_statement {
            return format!("{call}\n");
        }
        let old = results.iter().map(|ty| self.target(|path| path.ty == *ty && path.min_len == 0));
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
