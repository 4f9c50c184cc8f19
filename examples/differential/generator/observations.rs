//! What programs print.
//!
//! Handing a slice to `fmt` moves it to the heap and hides what the compiler would have done. So most observations
//! print only lengths, capacities and copies of elements.

use super::Generator;
use super::fuel::DOUBLING;
use super::interfaces::STRING_METHOD_FUEL;
use super::places::Place;
use super::random::when;
use super::text::{list, primary, reads};
use super::types::{BYTE, INT, RUNE, Type};

impl Generator {
    pub(super) fn observation(&mut self) -> Option<String> {
        let variable = self.pick_where(self.frame.scope.clone(), |variable| variable.ty != Type::Count)?;
        self.observe(&variable)
    }

    /// Shows what became of the variables of `start` and of the package.
    pub(super) fn final_observations(&mut self) -> String {
        self.frame.reads_cap |= self.chance(70);
        let mut variables = [&self.frame.scope[..], &self.package_variables].concat();
        variables.retain(|variable| !matches!(variable.ty, Type::Func(_) | Type::Interface(_)));
        let mut text = String::new();
        for variable in variables {
            if self.chance(if variable.ty.is_comparable() { 50 } else { 90 }) {
                text += &self.observe(&variable).unwrap_or_default();
            }
        }
        if self.has_tally {
            text += &format!("fmt.Println({})\n", self.tally());
        }
        text
    }

    /// A statement that reads a variable which Go would otherwise reject as unused.
    pub(super) fn use_of(&mut self, variable: &Place) -> String {
        self.count_lines(1);
        let name = &variable.text;
        let observed = if self.frame.prints {
            self.observe(variable)
        } else {
            self.guarded(|g| g.guard_reading(variable).and_then(|()| g.add_to_tally(variable)))
        };
        observed.filter(|text| reads(text, name)).unwrap_or_else(|| format!("_ = {name}\n"))
    }

    pub(super) fn tally(&mut self) -> String {
        let name = format!("tally{}", self.seed);
        if !std::mem::replace(&mut self.has_tally, true) {
            self.declare(&format!("var {name} int"));
        }
        name
    }

    /// Shows a length or a capacity at a cost that still lets the function be inlined.
    pub(super) fn add_to_tally(&mut self, place: &Place) -> Option<String> {
        let figure = match self.some_slice_in(place) {
            Some(slice) => format!("{}({})", if self.frame.reads_cap { "cap" } else { "len" }, slice.text),
            None => place.ty.is_integer().then(|| format!("int({})", place.text))?,
        };
        Some(format!("{} += {figure}", self.tally()))
    }

    fn observe(&mut self, variable: &Place) -> Option<String> {
        let is_stringer = self.stringer.as_ref() == Some(&variable.ty);
        let escapes = self.chance(if is_stringer { 70 } else { self.escape_rate });
        self.guarded(|g| {
            g.guard_reading(variable)?;
            g.first_of(&[
                (when(escapes, 1000), &|g| g.print_whole(variable)),
                (6, &|g| g.print_summary(variable)),
                (when(g.frame.reads_cap, 4), &|g| g.print_through_function(variable)),
                (1, &|g| g.print_in_loop(variable)),
                (when(matches!(variable.ty.element(), Some(BYTE | RUNE)) && !variable.ty.is_generic(), 2), &|g| {
                    Some(format!("fmt.Printf(\"%q %v\\n\", string({}), {})", variable.text, g.figures(variable).pop()?))
                }),
                (when(matches!(variable.ty, Type::Any { .. }), 12), &|g| g.print_whole(variable)),
                (30, &|g| {
                    let callee = g.callee_in(variable)?;
                    let call = g.call(&callee)?;
                    let is_slice = matches!(&callee.signature.results[..], [result] if result.is_slice());
                    Some(if is_slice { format!("fmt.Println(cap({call}))") } else { call })
                }),
            ])
        })
    }

    /// Whether `fmt` prints it the same way on each run, and any `String` calls can be paid for.
    pub(super) fn afford_formatting(&mut self, ty: &Type) -> Option<()> {
        let shown = match ty {
            Type::Map(_, value) if self.minor >= 12 => value,
            Type::Slice(element) => element,
            _ => ty,
        };
        if !shown.is_plain() && !matches!(shown, Type::Any { printable: true } | Type::Error) {
            return None;
        }
        let may_have_method = |ty: &Type| matches!(ty, Type::Named(..) | Type::Any { .. } | Type::Parameter(..));
        match &self.stringer {
            Some(_) if self.initialising => None,
            Some(stringer) if stringer == ty => self.afford(STRING_METHOD_FUEL + 1),
            Some(_) if ty.mentions(&may_have_method) => self.afford(DOUBLING),
            _ => Some(()),
        }
    }

    fn print_whole(&mut self, place: &Place) -> Option<String> {
        self.afford_formatting(&place.ty)?;
        let name = &place.text;
        Some(match (place.ty.is_slice() && self.frame.reads_cap, self.chance(70)) {
            (true, true) => format!("fmt.Println({name}, len({name}), cap({name}))"),
            (true, false) => format!("fmt.Printf(\"%v %d\\n\", {name}, cap({name}))"),
            (false, true) => format!("fmt.Println({name})"),
            (false, false) => format!("fmt.Printf(\"%+v\\n\", {name})"),
        })
    }

    /// Numbers that describe one place, leaving out its parts.
    fn figures(&self, place: &Place) -> Vec<String> {
        let (name, ty) = (&place.text, &place.ty);
        match ty.underlying() {
            Type::Slice(_) if self.frame.reads_cap => vec![format!("len({name})"), format!("cap({name})")],
            Type::Slice(_) | Type::Map(..) => vec![format!("len({name})")],
            Type::Error | Type::Any { .. } => vec![format!("{name} == nil")],
            Type::Builder => vec![format!("{name}.String()")],
            Type::Parameter(..) if ty.is_integer() => vec![format!("int({name})")],
            Type::Parameter(..) if ty.is_plain() && self.stringer.is_none() => vec![name.clone()],
            // The conversion keeps `fmt` from calling a `String` method.
            basic @ (Type::Integer(_) | Type::String) if basic != *ty => vec![format!("{basic}({name})")],
            Type::Integer(_) | Type::Count | Type::Float | Type::Bool | Type::String => vec![name.clone()],
            _ => Vec::new(),
        }
    }

    /// Figures of a place and of some of its parts.
    pub(super) fn summary(&mut self, place: &Place) -> Vec<String> {
        let mut parts = self.reachable(place).split_off(1);
        parts.sort_by_key(Place::needs_guard);
        let mut figures = self.figures(place);
        for part in parts {
            let more = self.figures(&part);
            // A guard on a part would hide the other figures when it fails.
            let may_guard = figures.is_empty() && !more.is_empty();
            if figures.len() < 5 && (!part.needs_guard() || (may_guard && self.guard_reading(&part).is_some())) {
                figures.extend(more);
            }
        }
        figures
    }

    pub(super) fn print_summary(&mut self, place: &Place) -> Option<String> {
        let figures = self.summary(place);
        (!figures.is_empty()).then(|| format!("fmt.Println({})", list(figures)))
    }

    /// Prints what expressions give without storing it.
    pub(super) fn print_of_expressions(&mut self) -> Option<String> {
        let operands = self.several(&[1, 2, 2, 3], |g| {
            let ty = g.slice_type();
            g.one_of(&[
                (when(g.frame.reads_cap, 4), &|g| Some(format!("cap({})", g.value(&ty)))),
                (2, &|g| Some(g.value(&INT))),
                (1, &|g| Some(g.value(&Type::String))),
                (1, &|g| Some(g.condition())),
                (when(g.escape_rate > 0, 2), &|g| g.afford_formatting(&ty).map(|()| g.value(&ty))),
            ])
        });
        Some(format!("fmt.Println({})", list(operands)))
    }

    fn some_slice_in(&mut self, variable: &Place) -> Option<Place> {
        let parts = self.reachable(variable);
        self.pick_where(parts, |part| part.ty.is_slice() && !part.needs_guard())
    }

    /// A statement that prints the element which `text` names, without a line break.
    fn print_element(&mut self, text: &str, slice: &Type) -> Option<String> {
        let element = Place::element(text, &slice.element()?);
        let is_shown_whole = element.ty == Type::Any { printable: true } && self.stringer.is_none();
        let recovers = std::mem::take(&mut self.frame.recovers);
        let statement = self.guarded(|g| {
            let figures = if is_shown_whole { vec![text.to_owned()] } else { g.summary(&element) };
            (!figures.is_empty()).then(|| format!("fmt.Print({}, \" \")", list(figures)))
        });
        self.frame.recovers = recovers;
        statement
    }

    fn print_in_loop(&mut self, variable: &Place) -> Option<String> {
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

    /// The function lets no array escape, and takes one line to call.
    fn print_through_function(&mut self, variable: &Place) -> Option<String> {
        let slice = self.some_slice_in(variable)?;
        let ty = Some(slice.ty.underlying()).filter(|ty| !ty.is_generic())?;
        if let Some((_, name)) = self.printers.iter().find(|(printed, _)| *printed == ty) {
            return Some(format!("{name}({})", slice.text));
        }
        if self.printers.len() > 1 {
            return None;
        }
        let scope = std::mem::take(&mut self.frame.scope);
        let print = self.print_element("e", &ty);
        self.frame.scope = scope;
        let (name, print) = (self.package_name("show"), print?);
        let body = format!("for _, e := range s {{\n{print}}}\nfmt.Println(len(s), cap(s))\n");
        self.declare(&format!("func {name}(s {ty}) {{\n{body}}}"));
        self.printers.push((ty, name.clone()));
        Some(format!("{name}({})", slice.text))
    }
}
