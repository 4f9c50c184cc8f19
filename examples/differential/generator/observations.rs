//! *Observations*: the statements that print something about a variable, and so make up a program's output.
//!
//! Passing a slice to `fmt` moves its array to the heap, which hides whether the compiler would have kept it on the
//! stack. So most observations print only lengths, capacities and copies of elements.

use super::Generator;
use super::access_paths::AccessPath;
use super::fuel::DOUBLING;
use super::interfaces::STRING_METHOD_FUEL;
use super::random::weight_if;
use super::text::{list, primary, reads};
use super::types::{BYTE, INT, RUNE, Type};

impl Generator {
    /// An observation of a random local variable.
    pub(super) fn observation(&mut self) -> Option<String> {
        let variable = self.pick_where(self.current.scope.clone(), |variable| variable.ty != Type::Count)?;
        self.observe(&variable)
    }

    /// The observations at the end of the start function, which cover most of its variables and of the package's.
    pub(super) fn final_observations(&mut self) -> String {
        self.current.reads_cap |= self.chance(70);
        let mut variables = [&self.current.scope[..], &self.package_variables].concat();
        variables.retain(|variable| !matches!(variable.ty, Type::Func(_) | Type::Interface(_)));
        let mut text = String::new();
        for variable in variables {
            if self.chance(if variable.ty.is_comparable() { 50 } else { 90 }) {
                text += &self.observe(&variable).unwrap_or_default();
            }
        }
        if self.has_tally {
            text += &format!("fmt.Println({})\n", self.tally_variable());
        }
        text
    }

    /// A statement that reads `variable`, so that Go does not reject it as unused. It is an observation if possible.
    pub(super) fn use_of(&mut self, variable: &AccessPath) -> String {
        self.count_lines(1);
        let name = &variable.text;
        let observed = if self.current.prints {
            self.observe(variable)
        } else {
            self.guarded(|g| g.guard_reading(variable).and_then(|()| g.add_to_tally(variable)))
        };
        observed.filter(|text| reads(text, name)).unwrap_or_else(|| format!("_ = {name}\n"))
    }

    /// The name of the *tally*, which is declared on first use. It is a package variable to which the functions that
    /// may not print add lengths and capacities. The start function prints it at the end.
    pub(super) fn tally_variable(&mut self) -> String {
        let name = format!("tally{}", self.seed);
        if !std::mem::replace(&mut self.has_tally, true) {
            self.declare(&format!("var {name} int"));
        }
        name
    }

    /// A statement that adds a length, a capacity or a number from `path` to the tally. Unlike printing, that is cheap
    /// enough for the function to be inlined.
    pub(super) fn add_to_tally(&mut self, path: &AccessPath) -> Option<String> {
        let amount = match self.some_slice_in(path) {
            Some(slice) => format!("{}({})", if self.current.reads_cap { "cap" } else { "len" }, slice.text),
            None => path.ty.is_integer().then(|| format!("int({})", path.text))?,
        };
        Some(format!("{} += {amount}", self.tally_variable()))
    }

    /// An observation of `variable`. A function or an interface is observed by calling it.
    fn observe(&mut self, variable: &AccessPath) -> Option<String> {
        let is_stringer = self.stringer.as_ref() == Some(&variable.ty);
        let escapes = self.chance(if is_stringer { 70 } else { self.escape_rate });
        self.guarded(|g| {
            g.guard_reading(variable)?;
            g.first_of(&[
                (weight_if(escapes, 1000), &|g| g.print_whole(variable)),
                (6, &|g| g.print_summary(variable)),
                (weight_if(g.current.reads_cap, 4), &|g| g.print_through_function(variable)),
                (1, &|g| g.print_in_loop(variable)),
                (weight_if(matches!(variable.ty.element(), Some(BYTE | RUNE)) && !variable.ty.is_generic(), 2), &|g| {
                    Some(format!(
                        "fmt.Printf(\"%q %v\\n\", string({}), {})",
                        variable.text,
                        g.describing_values(variable).pop()?
                    ))
                }),
                (weight_if(matches!(variable.ty, Type::Any { .. }), 12), &|g| g.print_whole(variable)),
                (30, &|g| {
                    let callee = g.callee_in(variable)?;
                    let call = g.call(&callee)?;
                    let is_slice = matches!(&callee.signature.results[..], [result] if result.is_slice());
                    Some(if is_slice { format!("fmt.Println(cap({call}))") } else { call })
                }),
            ])
        })
    }

    /// Checks that `fmt` prints a value of type `ty` the same way in every run, and burns the fuel for any `String`
    /// methods that it calls. Returns `None` if the value must not be formatted.
    pub(super) fn afford_formatting(&mut self, ty: &Type) -> Option<()> {
        let shown = match ty {
            // From Go 1.12, `fmt` prints a map in the order of its keys.
            Type::Map(_, value) if self.minor >= 12 => value,
            Type::Slice(element) => element,
            _ => ty,
        };
        if !shown.is_plain_data() && !matches!(shown, Type::Any { printable: true } | Type::Error) {
            return None;
        }
        let may_have_method = |ty: &Type| matches!(ty, Type::Named(..) | Type::Any { .. } | Type::Parameter(..));
        match &self.stringer {
            Some(_) if self.in_initializer => None,
            Some(stringer) if stringer == ty => self.afford(STRING_METHOD_FUEL + 1),
            Some(_) if ty.mentions(&may_have_method) => self.afford(DOUBLING),
            _ => Some(()),
        }
    }

    /// A statement that passes the whole value of `path` to `fmt`, which makes it escape.
    fn print_whole(&mut self, path: &AccessPath) -> Option<String> {
        self.afford_formatting(&path.ty)?;
        let name = &path.text;
        Some(match (path.ty.is_slice() && self.current.reads_cap, self.chance(70)) {
            (true, true) => format!("fmt.Println({name}, len({name}), cap({name}))"),
            (true, false) => format!("fmt.Printf(\"%v %d\\n\", {name}, cap({name}))"),
            (false, true) => format!("fmt.Println({name})"),
            (false, false) => format!("fmt.Printf(\"%+v\\n\", {name})"),
        })
    }

    /// Expressions to print that describe `path` without making it escape, such as `len(s)` and `cap(s)`. They say
    /// nothing about its fields or elements.
    fn describing_values(&self, path: &AccessPath) -> Vec<String> {
        let (name, ty) = (&path.text, &path.ty);
        match ty.underlying() {
            Type::Slice(_) if self.current.reads_cap => vec![format!("len({name})"), format!("cap({name})")],
            Type::Slice(_) | Type::Map(..) => vec![format!("len({name})")],
            Type::Error | Type::Any { .. } => vec![format!("{name} == nil")],
            Type::Builder => vec![format!("{name}.String()")],
            Type::Parameter(..) if ty.is_integer() => vec![format!("int({name})")],
            Type::Parameter(..) if ty.is_plain_data() && self.stringer.is_none() => vec![name.clone()],
            // The conversion keeps `fmt` from calling a `String` method.
            basic @ (Type::Integer(_) | Type::String) if basic != *ty => vec![format!("{basic}({name})")],
            Type::Integer(_) | Type::Count | Type::Float | Type::Bool | Type::String => vec![name.clone()],
            _ => Vec::new(),
        }
    }

    /// Expressions to print that describe `path` and some of its fields and elements.
    pub(super) fn summary(&mut self, path: &AccessPath) -> Vec<String> {
        let mut parts = self.reachable(path).split_off(1);
        parts.sort_by_key(AccessPath::needs_guard);
        let mut values = self.describing_values(path);
        for part in parts {
            let more = self.describing_values(&part);
            // If a guard is false, the whole statement is skipped. So a part that needs a guard is used only if there
            // is nothing else to print.
            let may_guard = values.is_empty() && !more.is_empty();
            if values.len() < 5 && (!part.needs_guard() || (may_guard && self.guard_reading(&part).is_some())) {
                values.extend(more);
            }
        }
        values
    }

    pub(super) fn print_summary(&mut self, path: &AccessPath) -> Option<String> {
        let values = self.summary(path);
        (!values.is_empty()).then(|| format!("fmt.Println({})", list(values)))
    }

    /// A statement that prints a few random expressions, whose values are never stored in a variable.
    pub(super) fn print_of_expressions(&mut self) -> Option<String> {
        let operands = self.several(&[1, 2, 2, 3], |g| {
            let ty = g.slice_type();
            g.one_of(&[
                (weight_if(g.current.reads_cap, 4), &|g| Some(format!("cap({})", g.value(&ty)))),
                (2, &|g| Some(g.value(&INT))),
                (1, &|g| Some(g.value(&Type::String))),
                (1, &|g| Some(g.condition())),
                (weight_if(g.escape_rate > 0, 2), &|g| g.afford_formatting(&ty).map(|()| g.value(&ty))),
            ])
        });
        Some(format!("fmt.Println({})", list(operands)))
    }

    /// A slice that is `variable` or is reachable from it, and that needs no guard.
    fn some_slice_in(&mut self, variable: &AccessPath) -> Option<AccessPath> {
        let parts = self.reachable(variable);
        self.pick_where(parts, |part| part.ty.is_slice() && !part.needs_guard())
    }

    /// A statement that prints `text`, which is an element of a slice of type `slice`, without a line break.
    fn print_element(&mut self, text: &str, slice: &Type) -> Option<String> {
        let element = AccessPath::element(text, &slice.element()?);
        let is_shown_whole = element.ty == Type::Any { printable: true } && self.stringer.is_none();
        let recovers = std::mem::take(&mut self.current.recovers);
        let statement = self.guarded(|g| {
            let values = if is_shown_whole { vec![text.to_owned()] } else { g.summary(&element) };
            (!values.is_empty()).then(|| format!("fmt.Print({}, \" \")", list(values)))
        });
        self.current.recovers = recovers;
        statement
    }

    /// A loop that prints the elements of a slice in `variable`, followed by a summary of that slice.
    fn print_in_loop(&mut self, variable: &AccessPath) -> Option<String> {
        let slice = self.some_slice_in(variable)?;
        let (name, operand) = (self.local_name("e"), &slice.text);
        let (header, element) = if self.rng.bool() {
            (format!("_, {name} := range {operand}"), name)
        } else {
            (format!("{name} := 0; {name} < len({operand}); {name}++"), format!("{}[{name}]", primary(operand)))
        };
        let print = self.print_element(&element, &slice.ty)?;
        self.count_lines(3);
        Some(format!("for {header} {{\n{print}}}\n{}", self.print_summary(&slice)?))
    }

    /// A call of a helper function that prints the elements, length and capacity of a slice in `variable`. The helper
    /// does not let the array escape. A program gets at most two helpers, each for one slice type.
    fn print_through_function(&mut self, variable: &AccessPath) -> Option<String> {
        let slice = self.some_slice_in(variable)?;
        let ty = Some(slice.ty.underlying()).filter(|ty| !ty.is_generic())?;
        if let Some((_, name)) = self.printers.iter().find(|(printed, _)| *printed == ty) {
            return Some(format!("{name}({})", slice.text));
        }
        if self.printers.len() > 1 {
            return None;
        }
        let scope = std::mem::take(&mut self.current.scope);
        let print = self.print_element("e", &ty);
        self.current.scope = scope;
        let (name, print) = (self.package_name("show"), print?);
        let body = format!("for _, e := range s {{\n{print}}}\nfmt.Println(len(s), cap(s))\n");
        self.declare(&format!("func {name}(s {ty}) {{\n{body}}}"));
        self.printers.push((ty, name.clone()));
        Some(format!("{name}({})", slice.text))
    }
}
