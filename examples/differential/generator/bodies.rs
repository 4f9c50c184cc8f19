//! The bodies of functions and function literals.

use super::Generator;
use super::calls::Callee;
use super::places::Place;
use super::random::when;
use super::text::{list, mentions};
use super::types::{Signature, Type};

/// What is known inside the function being written.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub(super) scope: Vec<Place>,
    /// The element types that most other types here are built on.
    pub(super) elements: Vec<Type>,
    pub(super) type_parameters: Vec<Type>,
    pub(super) results: Vec<Type>,
    /// Empty unless the results are named.
    pub(super) result_names: Vec<String>,
    /// The labels of the enclosing loops.
    pub(super) loops: Vec<String>,
    /// A function that prints is too costly to inline.
    pub(super) prints: bool,
    /// From Go 1.26, whether a function looks at a capacity changes that capacity.
    pub(super) reads_cap: bool,
    pub(super) recovers: bool,
    /// False in `start`, where returning early would skip most of what is printed.
    pub(super) may_return: bool,
}

/// What a body should do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plan<'a> {
    Free,
    /// Call this function, which has the same signature, while the first parameter, a count, is positive.
    Recurse(&'a str),
    /// Give a slice its first array and do little else, as `growers` explains.
    Grow,
}

impl Generator {
    /// The parameters and results, the statements, and the fuel that those burn.
    pub(super) fn heading_and_body(
        &mut self,
        mut frame: Frame,
        signature: &Signature,
        plan: Plan,
    ) -> ((String, String), u32) {
        let names: Vec<_> = signature.parameters.iter().map(|_| self.local_name("p")).collect();
        let is_zero_safe = signature.results.iter().all(|ty| !ty.needs_value());
        let names_results = is_zero_safe && !signature.results.contains(&Type::Count) && self.chance(25);
        frame.results = signature.results.clone();
        frame.result_names = signature.results.iter().filter(|_| names_results).map(|_| self.local_name("r")).collect();
        frame.prints &= plan != Plan::Grow;
        frame.recovers = is_zero_safe && plan != Plan::Grow && !self.initialising && self.has_room() && self.chance(3);
        frame.may_return = true;
        frame.loops.clear();

        let named_results =
            list(frame.result_names.iter().zip(&frame.results).map(|(name, ty)| format!("{name} {ty}")));
        let results = if named_results.is_empty() { signature.spelt_results() } else { format!(" ({named_results})") };
        let variables =
            frame.result_names.iter().zip(&signature.results).chain(names.iter().zip(&signature.parameters));
        let variables = variables.map(|(name, ty)| Place::given(name, ty)).collect();

        let (outer, lines) = (std::mem::replace(&mut self.frame, frame), self.pick(&[3, 6, 6, 10, 16]));
        let (body, fuel) = self.metered(signature.fuel, |g| {
            g.within_lines(lines, |g| {
                g.scoped(variables, |g| match plan {
                    Plan::Recurse(name) => {
                        g.recursive_body(&Callee::new(name.to_owned(), signature.clone()), &names[0])
                    }
                    Plan::Grow => g.grower_body(names.first().map(|name| Place::given(name, &signature.parameters[0]))),
                    Plan::Free => g.plain_body(),
                })
            })
        });
        self.frame = outer;
        let has_blanks = self.chance(30);
        let names = names.iter().map(|name| if has_blanks && !mentions(&body, name) { "_" } else { name });
        let parameters = names.zip(signature.spelt_parameters()).map(|(name, ty)| format!("{name} {ty}"));
        let heading = format!("({}){results}", list(parameters));
        ((heading, body), fuel)
    }

    fn plain_body(&mut self) -> (String, String) {
        let recovery = if self.frame.recovers { self.deferred_recovery() } else { String::new() };
        let counts: &[usize] = match (self.has_room(), self.frame.results.is_empty()) {
            (true, true) => &[1, 1, 2, 2, 3],
            (true, false) => &[0, 0, 1, 1, 1, 2, 2, 3, 4],
            (false, true) if self.block_depth < 6 => &[1],
            (false, _) => &[0],
        };
        let count = self.pick(counts);
        let (body, ending) = self.one_of(&[
            (when(self.block_depth < 4, 8), &Self::build_and_return),
            (10, &|g| Some((g.statements(count), g.final_return()))),
            (when(self.has_room(), 1), &|g| {
                let ending = format!("if {} {{\n{}}} else {{\n{}}}\n", g.header(), g.last_block(), g.last_block());
                Some((String::new(), ending))
            }),
        ]);
        (recovery + &body, ending)
    }

    fn last_block(&mut self) -> String {
        self.scoped(Vec::new(), |g| (g.several(&[0, 1], |g| g.statements(1)).concat(), g.return_statement() + "\n"))
    }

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

    fn final_return(&mut self) -> String {
        if self.frame.results.is_empty() { String::new() } else { self.return_statement() + "\n" }
    }

    pub(super) fn return_statement(&mut self) -> String {
        let results = self.frame.results.clone();
        if results.is_empty() || (!self.frame.result_names.is_empty() && self.chance(55)) {
            return "return".to_owned();
        }
        let operands = self.one_of(&[
            (6, &|g| Some(g.assignables(&results))),
            (when(results.len() > 1 && self.may_nest(), 1), &|g| g.call_returning(&results)),
        ]);
        format!("return {operands}")
    }
}
