//! The bodies of functions and function literals.

use super::access_paths::AccessPath;
use super::calls::Callee;
use super::random::weight_if;
use super::text::{list, mentions};
use super::types::{Signature, Type};
use super::{DEEPEST_BLOCK, DEEPEST_FULL_BLOCK, Generator};

/// What the generator knows about the function or function literal that it is writing.
#[derive(Clone, Default)]
pub(super) struct FunctionState {
    /// The local variables that are in scope, in the order of their declarations.
    pub(super) scope: Vec<AccessPath>,
    /// The element types on which most other types in this function are built.
    pub(super) elements: Vec<Type>,
    pub(super) type_parameters: Vec<Type>,
    pub(super) results: Vec<Type>,
    /// The names of the results. The list is empty if the results have no names.
    pub(super) result_names: Vec<String>,
    /// The labels of the enclosing loops.
    pub(super) loops: Vec<String>,
    /// Whether the function may print. Most functions may not, because calls of `fmt` make them too costly to inline.
    pub(super) prints: bool,
    /// Whether the function may use `cap`. From Go 1.26, merely reading a slice's capacity can change how the slice
    /// grows, so both kinds of function are needed.
    pub(super) reads_cap: bool,
    /// Whether the function defers a call of `recover`, so that its statements may panic.
    pub(super) recovers: bool,
    /// Whether a `return` may end the function early. It may not in the start function, where that would skip most of
    /// the program's output.
    pub(super) may_return: bool,
}

/// What the body of a new function should do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BodyKind<'a> {
    /// The body may have any statements.
    Arbitrary,
    /// The body calls the function with this name and the same signature. Its first parameter is a [`Type::Count`] that
    /// is one less in each call, and the recursion stops at zero.
    Recursive(&'a str),
    /// The body gives a slice its first array and does little else; see `first_arrays.rs`.
    FirstArray,
}

/// The text of a function, apart from the keyword `func`, the receiver and the name.
pub(super) struct FunctionText {
    /// The parameters and the results, such as `(p1 []int) int`.
    pub(super) heading: String,
    /// The statements, without the braces around them.
    pub(super) body: String,
    /// The fuel that one run of the body burns.
    pub(super) fuel: u32,
}

impl Generator {
    /// Writes a function with this signature, whose body gets the signature's fuel. `state` has what the body inherits,
    /// such as a receiver or the variables that a function literal can capture.
    pub(super) fn heading_and_body(
        &mut self,
        mut state: FunctionState,
        signature: &Signature,
        kind: BodyKind,
    ) -> FunctionText {
        let names: Vec<_> = signature.parameters.iter().map(|_| self.local_name("p")).collect();
        let is_zero_safe = signature.results.iter().all(|ty| !ty.must_not_be_nil());
        let names_results = is_zero_safe && !signature.results.contains(&Type::Count) && self.chance(25);
        state.results = signature.results.clone();
        state.result_names = signature.results.iter().filter(|_| names_results).map(|_| self.local_name("r")).collect();
        state.prints &= kind != BodyKind::FirstArray;
        state.recovers = is_zero_safe
            && kind != BodyKind::FirstArray
            && !self.in_initializer
            && self.may_open_block()
            && self.chance(3);
        state.may_return = true;
        state.loops.clear();

        let named_results =
            list(state.result_names.iter().zip(&state.results).map(|(name, ty)| format!("{name} {ty}")));
        let results = if named_results.is_empty() { signature.spelt_results() } else { format!(" ({named_results})") };
        let variables =
            state.result_names.iter().zip(&signature.results).chain(names.iter().zip(&signature.parameters));
        let variables = variables.map(|(name, ty)| AccessPath::new(name, ty)).collect();

        let (outer, lines) = (std::mem::replace(&mut self.current, state), self.pick(&[3, 6, 6, 10, 16]));
        let (body, fuel) = self.metered(signature.fuel, |g| {
            g.within_lines(lines, |g| {
                g.scoped(variables, |g| match kind {
                    BodyKind::Recursive(name) => {
                        g.recursive_body(&Callee::new(name.to_owned(), signature.clone()), &names[0])
                    }
                    BodyKind::FirstArray => {
                        g.allocating_body(names.first().map(|name| AccessPath::new(name, &signature.parameters[0])))
                    }
                    BodyKind::Arbitrary => g.arbitrary_body(),
                })
            })
        });
        self.current = outer;
        let has_blanks = self.chance(30);
        let names = names.iter().map(|name| if has_blanks && !mentions(&body, name) { "_" } else { name });
        let parameters = names.zip(signature.spelt_parameters()).map(|(name, ty)| format!("{name} {ty}"));
        let heading = format!("({}){results}", list(parameters));
        FunctionText { heading, body, fuel }
    }

    /// Writes a body with any statements. Returns those statements, and separately the terminating statement.
    fn arbitrary_body(&mut self) -> (String, String) {
        let recovery = if self.current.recovers { self.deferred_recovery() } else { String::new() };
        let counts: &[usize] = match (self.may_open_block(), self.current.results.is_empty()) {
            (true, true) => &[1, 1, 2, 2, 3],
            (true, false) => &[0, 0, 1, 1, 1, 2, 2, 3, 4],
            (false, true) if self.block_depth < DEEPEST_BLOCK => &[1],
            (false, _) => &[0],
        };
        let count = self.pick(counts);
        let (body, ending) = self.one_of(&[
            (weight_if(self.block_depth < DEEPEST_FULL_BLOCK, 8), &Self::build_and_return),
            (10, &|g| Some((g.statements(count), g.final_return()))),
            (weight_if(self.may_open_block(), 1), &|g| {
                let ending =
                    format!("if {} {{\n{}}} else {{\n{}}}\n", g.guarded_condition(), g.last_block(), g.last_block());
                Some((String::new(), ending))
            }),
        ]);
        (recovery + &body, ending)
    }

    /// The inside of a block that ends in a `return`.
    fn last_block(&mut self) -> String {
        self.scoped(Vec::new(), |g| (g.several(&[0, 1], |g| g.statements(1)).concat(), g.return_statement() + "\n"))
    }

    /// Writes a body that returns once the parameter `depth` is zero, and otherwise calls `callee` with `depth-1`.
    /// Returns the statements, and separately the final `return`.
    fn recursive_body(&mut self, callee: &Callee, depth: &str) -> (String, String) {
        let mut body = self.several(&[0, 1], |g| g.statements(1)).concat();
        body += &format!("if {depth} <= 0 {{\n{}\n}}\n", self.return_statement());
        self.count_lines(4);
        body += &self.several(&[0, 1], |g| g.statements(1)).concat();
        let mut rest = callee.signature.clone();
        rest.parameters.remove(0);
        let arguments = [format!("{depth}-1")].into_iter().chain(self.arguments(&rest, false));
        let call = format!("{}({})", callee.text, list(arguments));
        if !rest.results.is_empty() && self.chance(40) {
            return (body, format!("return {call}\n"));
        }
        (body + &self.bind_results(&call, &rest.results), self.final_return())
    }

    /// The `return` at the end of a body. A function without results needs none.
    fn final_return(&mut self) -> String {
        if self.current.results.is_empty() { String::new() } else { self.return_statement() + "\n" }
    }

    pub(super) fn return_statement(&mut self) -> String {
        let results = self.current.results.clone();
        if results.is_empty() || (!self.current.result_names.is_empty() && self.chance(55)) {
            return "return".to_owned();
        }
        let operands = self.one_of(&[
            (6, &|g| Some(g.assignables(&results))),
            (weight_if(results.len() > 1 && self.may_nest(), 1), &|g| g.call_returning(&results)),
        ]);
        format!("return {operands}")
    }
}
