//! Function literals, variables that hold functions, and `defer`.

use super::Generator;
use super::access_paths::AccessPath;
use super::bodies::{BodyKind, FunctionText};
use super::calls::Callee;
use super::random::weight_if;
use super::text::list;
use super::types::{INT, MAX_COUNT, Signature, Type};

impl Generator {
    /// Writes a function literal. Returns its text, and the fuel that one call of it burns.
    pub(super) fn function_literal(&mut self, signature: &Signature, kind: BodyKind) -> (String, u32) {
        let mut state = self.current.clone();
        state.prints &= self.chance(30);
        self.count_lines(2);
        let FunctionText { heading, body, fuel } = self.heading_and_body(state, signature, kind);
        let body = if self.chance(25) { self.pad_towards_budget(body) } else { body };
        (format!("func{heading} {{\n{body}}}"), fuel)
    }

    /// Declares a variable that holds a closure, a function, a method value or a method expression.
    pub(super) fn function_variable(&mut self) -> Option<String> {
        let callee = self.first_of(&[
            (3, &|g| {
                let results = g.result_types();
                g.function_literal_callee(results)
            }),
            (1, &|g| g.any_callee().filter(|callee| callee.is_value)),
        ])?;
        let name = self.local_name("v");
        Some(format!("{name} := {}\n", callee.text) + &self.introduce_function(&name, callee.signature))
    }

    /// Brings the function variable `name` into scope, and returns up to two statements that call it.
    fn introduce_function(&mut self, name: &str, signature: Signature) -> String {
        let callee = Callee::new(name.to_owned(), signature.clone());
        let variable = AccessPath::local(name, &signature.into());
        let variable = if self.chance(75) { variable.read_only() } else { variable };
        self.current.scope.push(variable);
        let calls = self.several(&[0, 1, 1, 1, 2], |g| g.call_statement(&callee));
        self.count_lines(calls.len());
        calls.into_iter().flatten().collect()
    }

    /// Declares a closure that calls itself through its variable.
    pub(super) fn recursive_closure(&mut self) -> Option<String> {
        let (name, results) = (self.local_name("v"), self.result_types());
        let mut signature = self.signature(results);
        signature.parameters.insert(0, Type::Count);
        signature.fuel = (self.fuel / (MAX_COUNT + 1)).checked_sub(2)?.min(20);
        let FunctionText { heading, body, fuel } =
            self.heading_and_body(self.current.clone(), &signature, BodyKind::Recursive(&name));
        // One call runs the body up to `MAX_COUNT + 1` times.
        signature.fuel = (fuel + 1) * (MAX_COUNT + 1);
        let text = format!("var {name} func{signature}\n{name} = func{heading} {{\n{body}}}\n");
        Some(text + &self.introduce_function(&name, signature))
    }

    pub(super) fn defer(&mut self) -> Option<String> {
        self.guarded(|g| {
            let call = g.first_of(&[
                (3, &|g| {
                    let callee = g.any_callee()?;
                    g.call(&callee)
                }),
                (4, &|g| {
                    let callee = g.function_literal_callee(Vec::new())?;
                    g.call(&callee)
                }),
                (weight_if(g.current.prints, 2), &Self::print_of_expressions),
            ])?;
            Some(format!("defer {call}"))
        })
    }

    /// A `defer` statement whose function literal calls `recover`.
    pub(super) fn deferred_recovery(&mut self) -> String {
        let outer = self.current.clone();
        self.current.results.clear();
        self.current.recovers = false;
        let body = self.block(Vec::new(), &[0, 1, 1]);
        self.current = outer;
        self.count_lines(4);
        let recovery = if self.chance(50) {
            format!("fmt.Println(recover())\n{body}")
        } else {
            format!("if recover() != nil {{\n{body}}}\n")
        };
        format!("defer func() {{\n{recovery}}}()\n")
    }

    /// Tests the order of evaluation. It prints a slice's length and other values in the same `fmt.Println` as a call
    /// that changes the slice.
    pub(super) fn print_around_effect(&mut self) -> Option<String> {
        self.guarded(|g| {
            let path = g.target(|path| path.ty.is_slice())?;
            let effect = g.scoped(Vec::new(), |g| {
                let change = g.guarded(|g| Some(g.change_of(&path))).unwrap_or_default();
                (change, format!("return {}\n", g.value(&INT)))
            });
            g.count_lines(3);
            let mut operands = g.summary(&path);
            operands.extend(g.several(&[0, 1], |g| g.value(&INT)));
            operands.insert(g.rng.usize(..=operands.len()), format!("func() int {{\n{effect}}}()"));
            Some(format!("fmt.Println({})", list(operands)))
        })
    }
}
