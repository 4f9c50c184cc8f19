//! Loops. Every loop ends, because no random statement in its body may assign to its counter.

use super::Generator;
use super::access_paths::AccessPath;
use super::random::weight_if;
use super::text::{in_header, mentions, primary, reading_if_mentioned};
use super::types::{INT, MAX_COUNT, RUNE, Type};

/// A function that writes the statements of a loop's body.
pub(super) type Body<'a> = &'a dyn Fn(&mut Generator) -> String;

impl Generator {
    /// A counted loop or a `range` loop around `body`, with a label if a `break` or `continue` names it.
    pub(super) fn any_loop(&mut self, body: Body) -> Option<String> {
        let label = self.local_name("L");
        self.current.loops.push(label.clone());
        let written =
            self.first_of(&[(6, &|g| g.counted_loop(body)), (4, &|g| Some((String::new(), g.range_loop(body)?)))]);
        self.current.loops.pop();
        let (setup, text) = written?;
        Some(if mentions(&text, &label) { format!("{setup}{label}:\n{text}") } else { setup + &text })
    }

    fn loop_body(&mut self, variables: Vec<AccessPath>, body: Body) -> String {
        self.scoped(variables, |g| (body(g), String::new()))
    }

    /// Writes a loop with a bounded number of iterations, in any form that the release has. Returns the statement that
    /// must precede the loop and its label, which may be empty, and then the loop.
    fn counted_loop(&mut self, body: Body) -> Option<(String, String)> {
        let (limit, trips) = self.one_of(&[
            (12, &|g| Some(g.rng.u32(1..=MAX_COUNT)).map(|trips| (trips.to_string(), trips))),
            (1, &|g| Some(g.pick(&[9, 17, 33])).map(|trips| (trips.to_string(), trips))),
            (16, &|g| Some((g.read(&Type::Count)?, MAX_COUNT))),
        ]);
        let i = self.local_name("i");
        let counter = AccessPath::new(&i, &if trips <= MAX_COUNT { Type::Count } else { INT }).read_only();
        let body = self.repeated(trips, |g| g.loop_body(vec![counter], body))?;
        let body = reading_if_mentioned(body, &i);
        let setup = format!("{i} := 0\n");
        let (setup, opening) = self.one_of(&[
            (10, &|_| Some(("", format!("for {i} := 0; {i} < {limit}; {i}++ {{")))),
            (1, &|_| Some(("", format!("for {i} := {limit}; {i} > 0; {i}-- {{")))),
            (weight_if(self.minor >= 22, 6), &|_| {
                let binding = if mentions(&body, &i) { format!("{i} := ") } else { String::new() };
                Some(("", format!("for {binding}range {limit} {{")))
            }),
            (weight_if(self.can_iterate(&body), 4), &|_| {
                let binding = if mentions(&body, &i) { format!("{i} := ") } else { String::new() };
                let turns = format!("for n := 0; n < {limit} && yield(n); n++ {{\n}}");
                Some(("", format!("for {binding}range func(yield func(int) bool) {{\n{turns}\n}} {{")))
            }),
            (1, &|_| Some((&setup, format!("for {i} < {limit} {{\n{i}++")))),
            (1, &|_| Some((&setup, format!("for {{\nif {i} >= {limit} {{\nbreak\n}}\n{i}++")))),
        ]);
        Some((setup.to_owned(), format!("{opening}\n{body}}}\n")))
    }

    /// Whether a loop with this body may range over a function, which Go allows from 1.23. Go 1.24 and 1.25 may run a
    /// call that such a loop defers too late, and the model refuses those programs.
    fn can_iterate(&self, body: &str) -> bool {
        self.minor >= 23 && !(matches!(self.minor, 24 | 25) && mentions(body, "defer"))
    }

    fn range_loop(&mut self, body: Body) -> Option<String> {
        let can_range = |ty: &Type| match ty.underlying() {
            Type::Pointer(target) => matches!(*target, Type::Array(..)),
            ty => matches!(ty, Type::Slice(_) | Type::Array(..) | Type::String),
        };
        let operand = self.first_of(&[
            (3, &|g| g.readable_path(|path| can_range(&path.ty))),
            (4, &|g| g.readable_path(|path| path.min_len > 0)),
            (2, &|g| {
                let (ty, min_len) = (g.slice_type(), g.pick(&[0, 2, 3]));
                Some(AccessPath::new(&g.slice_value(&ty, min_len), &ty).read_only())
            }),
        ])?;
        self.range_over(&operand, body)
    }

    /// A `range` loop over `operand`, which is a slice, an array, a pointer to an array or a string.
    pub(super) fn range_over(&mut self, operand: &AccessPath, body: Body) -> Option<String> {
        let ranged = if let Type::Pointer(array) = &operand.ty { (**array).clone() } else { operand.ty.underlying() };
        let (element, length) = match ranged {
            Type::Slice(element) => (*element, None),
            Type::Array(length, element) => (*element, Some(length as u32)),
            _ => (RUNE, None),
        };
        let (i, v) = (self.local_name("i"), self.local_name("v"));
        let mut variables = vec![AccessPath::new(&i, &INT).read_only(), AccessPath::element(&v, &element)];
        // The body may use the element `s[i]`. That panics if the body has shortened the slice, which is rare.
        if operand.ty.is_slice() && operand.is_assignable() && !self.in_initializer && self.chance(40) {
            variables.push(AccessPath::slice_element(&format!("{}[{i}]", primary(&operand.text)), &element));
        }
        let write = |g: &mut Self| g.loop_body(variables.clone(), body);
        // If there is too little fuel to run the body for every element, the loop stops after three iterations.
        let body = match length {
            Some(length) => self.repeated(length, write)?,
            None => self
                .per_element(write)
                .or_else(|| Some(format!("if {i} > 2 {{\nbreak\n}}\n{}", self.repeated(3, write)?)))?,
        };
        let body = reading_if_mentioned(reading_if_mentioned(body, &v), &i);
        let binding = match (mentions(&body, &i), mentions(&body, &v)) {
            (true, true) => format!("{i}, {v} := "),
            (true, false) => format!("{i} := "),
            (false, true) => format!("_, {v} := "),
            (false, false) => String::new(),
        };
        let iterates = self.can_iterate(&body) && operand.ty.is_slice() && self.chance(25);
        let over = if iterates { format!("slices.All({})", operand.text) } else { in_header(&operand.text) };
        Some(format!("for {binding}range {over} {{\n{body}}}\n"))
    }
}
