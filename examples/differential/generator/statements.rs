//! Blocks, declarations and assignments.

use super::Generator;
use super::places::Place;
use super::random::when;
use super::text::{list, primary, reads};
use super::types::{INT, Type};

impl Generator {
    /// Writes the inside of a block. `write` gives its statements, and apart from them any that must come last.
    ///
    /// Variables that nothing reads are observed between the two.
    pub(super) fn scoped(
        &mut self,
        variables: Vec<Place>,
        write: impl FnOnce(&mut Self) -> (String, String),
    ) -> String {
        let outer = (self.guards.take(), std::mem::take(&mut self.expression_depth));
        let start = self.frame.scope.len();
        self.frame.scope.extend(variables);
        self.block_depth += 1;
        let (mut body, ending) = write(self);
        while self.frame.scope.len() > start {
            let variable = self.frame.scope.remove(self.frame.scope.len() - 1);
            if variable.must_be_read && !reads(&body, &variable.text) && !reads(&ending, &variable.text) {
                body += &self.use_of(&variable);
            }
        }
        self.block_depth -= 1;
        (self.guards, self.expression_depth) = outer;
        self.count_lines(1);
        body + &ending
    }

    /// The inside of a block, with as many statements as one of `counts` says.
    pub(super) fn block(&mut self, variables: Vec<Place>, counts: &[usize]) -> String {
        let count = self.pick(counts);
        self.scoped(variables, |g| (g.statements(count), String::new()))
    }

    pub(super) fn statements(&mut self, count: usize) -> String {
        (0..count).map(|_| self.statement()).collect()
    }

    fn statement(&mut self) -> String {
        self.count_lines(1);
        let (room, prints, is_top) = (self.has_room(), self.frame.prints, self.block_depth == 1);

        self.one_of(&[
            (if prints { 20 } else { 8 }, &|g| Some(g.variable_declaration())),
            (if is_top { 12 } else { 6 }, &|g| Some(g.first_append())),
            (when(!prints, 5), &|g| {
                g.guarded(|g| {
                    let slice = g.place(|place| place.ty.is_slice())?;
                    g.add_to_tally(&slice)
                })
            }),
            (when(!self.interfaces.is_empty(), 12), &|g| {
                let callee = g.interface_callee(&|_| true)?;
                g.call_statement(&callee)
            }),
            (34, &Self::append_statement),
            (12, &|g| g.guarded(Self::assignment)),
            (14, &|g| g.guarded(Self::element_assignment)),
            (3, &|g| g.guarded(Self::parallel_assignment)),
            (4, &|g| g.guarded(Self::operator_assignment)),
            (2, &|g| g.guarded(Self::store_in_package_variable)),
            (4, &|g| g.guarded(Self::builtin_statement)),
            (4, &Self::library_statement),
            (if is_top { 36 } else { 14 }, &|g| {
                let callee = g.any_callee()?;
                g.call_statement(&callee)
            }),
            (2, &|g| {
                g.guarded(|g| {
                    let callee = g.known_callee(&|_| true)?;
                    g.call(&callee)
                })
            }),
            (when(prints, 12), &Self::observation),
            (when(prints, 3), &|g| g.guarded(Self::print_of_expressions)),
            (when(prints && room && self.mixes_effects, 2), &Self::print_around_effect),
            (when(room, 8), &Self::if_statement),
            (when(room, 4), &Self::switch),
            (when(room, 14), &|g| g.any_loop(&|g| g.several(&[1, 1, 2, 2, 3], |g| g.statements(1)).concat())),
            (when(room, 5), &Self::build_and_hand_over),
            (when(room, 8), &Self::grower_statements),
            (when(self.block_depth < 5, if self.frame.loops.is_empty() { 4 } else { 18 }), &Self::conditional_jump),
            (when(room, 7), &Self::function_variable),
            (when(room, 1), &Self::recursive_closure),
            (when(room, 3), &Self::defer),
            (when(room, 8), &Self::aliasing_statements),
            (if self.interfaces.is_empty() { 1 } else { 12 }, &Self::known_interface),
            (when(room, 9), &Self::checked_assertion),
            (when(room, 9), &Self::type_switch),
            (when(room, 3), &Self::map_lookup),
        ])
    }

    /// Brings a variable into scope. Its initialiser must already be written.
    pub(super) fn new_variable(&mut self, ty: &Type, min_len: usize) -> String {
        let name = self.local_name("v");
        self.frame.scope.push(Place::local(&name, ty).promising(min_len));
        name
    }

    pub(super) fn variable_declaration(&mut self) -> String {
        let ty = self.any_type();
        self.one_of(&[
            (when(!ty.needs_value(), 4), &|g| Some(format!("var {} {ty}\n", g.new_variable(&ty, 0)))),
            (1, &|g| {
                let value = g.assignable(&ty);
                Some(format!("var {} {ty} = {value}\n", g.new_variable(&ty, 0)))
            }),
            (7, &|g| {
                let min_len = if ty.is_slice() { g.pick(&[0, 0, 1, 1, 2, 3]) } else { 0 };
                let value = if ty.is_slice() { g.slice_value(&ty, min_len) } else { g.value(&ty) };
                Some(format!("{} := {value}\n", g.new_variable(&ty, min_len)))
            }),
            (1, &|g| {
                let place = g.place(|place| place.is_addressable() && !place.ty.needs_value())?;
                Some(format!("{} := &{}\n", g.new_variable(&place.ty.pointer(), 0), place.text))
            }),
        ])
    }

    fn append_statement(&mut self) -> Option<String> {
        self.guarded(|g| {
            let place = g.target(|place| place.ty.is_slice())?;
            Some(g.append_and_report(&place))
        })
    }

    /// A stack buffer shows only until the slice outgrows it, so a report often follows at once.
    fn append_and_report(&mut self, place: &Place) -> String {
        let mut text = self.append_to(place);
        if self.frame.prints
            && self.chance(45)
            && let Some(report) = self.print_summary(place)
        {
            self.count_lines(1);
            text += &format!("\n{report}");
        }
        text
    }

    /// Declares an empty slice and appends to it, which is where a stack buffer is used.
    pub(super) fn first_append(&mut self) -> String {
        let (name, ty) = (self.local_name("v"), self.slice_type());
        let declaration =
            if self.chance(75) { format!("var {name} {ty}") } else { format!("{name} := {}", self.empty_slice(&ty)) };
        let slice = Place::local(&name, &ty);
        self.frame.scope.push(slice.clone());
        self.count_lines(1);
        format!("{declaration}\n{}\n", self.append_and_report(&slice))
    }

    pub(super) fn append_to(&mut self, place: &Place) -> String {
        let (operands, added) = self.appended(&place.ty);
        let resliced = if self.chance(10) { self.reslice_of(place, place.min_len.saturating_sub(added)) } else { None };
        format!("{} = append({}{operands})", place.text, resliced.as_ref().unwrap_or(&place.text))
    }

    /// A statement that changes a slice or its elements.
    pub(super) fn change_of(&mut self, place: &Place) -> String {
        self.one_of(&[
            (5, &|g| Some(g.append_to(place))),
            (2, &|g| Some(format!("{} = {}", place.text, g.reslice_of(place, place.min_len)?))),
            (2, &|g| {
                g.guard_length(place, 1)?;
                Some(format!("{}[0] = {}", primary(&place.text), g.assignable(&place.ty.element()?)))
            }),
        ])
    }

    fn value_for(&mut self, place: &Place) -> String {
        if place.min_len > 0 { self.slice_value(&place.ty, place.min_len) } else { self.assignable(&place.ty) }
    }

    fn assignment(&mut self) -> Option<String> {
        let place = self.target(|_| true)?;
        let resliced =
            if place.ty.is_slice() && self.chance(35) { self.reslice_of(&place, place.min_len) } else { None };
        Some(format!("{} = {}", place.text, resliced.unwrap_or_else(|| self.value_for(&place))))
    }

    /// Writes to elements are what shows that two slices share an array.
    fn element_assignment(&mut self) -> Option<String> {
        let place = self.target(|place| place.text.contains('['))?;
        Some(format!("{} = {}", place.text, self.value_for(&place)))
    }

    fn parallel_assignment(&mut self) -> Option<String> {
        let first = self.target(|_| true)?;
        let is_alike = |place: &Place| place.ty == first.ty && place.min_len == first.min_len;
        let swaps = self.chance(50) && !first.ty.needs_value();
        let second = self.target(|place| place.text != first.text && (is_alike(place) || !swaps))?;
        let values = if swaps {
            list([&second.text, &first.text])
        } else {
            list([&first, &second].map(|place| self.value_for(place)))
        };
        Some(format!("{}, {} = {values}", first.text, second.text))
    }

    fn operator_assignment(&mut self) -> Option<String> {
        let Place { text, ty, .. } = self.target(|place| place.ty.is_integer() || place.ty == Type::String)?;
        Some(if ty == Type::String {
            self.burn(1);
            format!("{text} += {}", self.addend(&ty))
        } else if self.chance(35) {
            format!("{text}{}", self.pick(&["++", "++", "--"]))
        } else {
            format!("{text} {}= {}", self.pick(&["+", "+", "-", "*", "^", "|"]), self.value(&ty))
        })
    }

    fn store_in_package_variable(&mut self) -> Option<String> {
        let place = self.place(|place| !place.ty.is_comparable())?;
        Some(format!("{} = {}", self.package_variable(&place.ty)?, place.text))
    }

    fn builtin_statement(&mut self) -> Option<String> {
        let is_map = |place: &Place| matches!(place.ty, Type::Map(..));
        self.first_of(&[
            (5, &Self::copy),
            (when(self.minor >= 21, 2), &|g| {
                Some(format!("clear({})", g.place(|place| place.ty.is_slice() || is_map(place))?.text))
            }),
            (3, &|g| {
                let map = g.place(is_map)?;
                let Type::Map(key, _) = &map.ty else { return None };
                Some(format!("delete({}, {})", map.text, g.key(key)))
            }),
            (1, &|g| {
                let ty = if g.chance(70) { g.slice_type() } else { INT };
                Some(format!("_ = {}", g.value(&ty)))
            }),
        ])
    }
}
