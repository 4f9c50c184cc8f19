//! Slices that are built by appends and then leave at one point.
//!
//! From Go 1.26 such a slice grows in a stack buffer and moves to the heap when it leaves, provided that the compiler
//! understands each use of it. Random statements seldom keep to that, so these start from the shape and stray from it.

use super::Generator;
use super::places::Place;
use super::random::when;
use super::text::list;
use super::types::Type;

impl Generator {
    /// A function's statements, and the `return` that ends them.
    pub(super) fn build_and_return(&mut self) -> Option<(String, String)> {
        let results = self.frame.results.clone();
        let position = results.iter().position(Type::is_slice)?;
        let (slice, mut text) = match self.frame.result_names.get(position) {
            Some(name) => (Place::given(name, &results[position]), String::new()),
            None => self.slice_to_build(&results[position]),
        };
        text += &self.build(&slice);
        if !self.frame.result_names.is_empty() && self.chance(60) {
            return Some((text, "return\n".to_owned()));
        }
        let operand = |(index, ty)| if index == position { slice.text.clone() } else { self.assignable(ty) };
        Some((text, format!("return {}\n", list(results.iter().enumerate().map(operand)))))
    }

    pub(super) fn build_and_hand_over(&mut self) -> Option<String> {
        let ty = self.slice_type();
        let (slice, declaration) = self.slice_to_build(&ty);
        let (building, name) = (self.build(&slice), &slice.text);
        let exit = self.one_of(&[
            (4, &|g| Some(format!("{} := {name}\n", g.new_variable(&ty, 0)))),
            (3, &|g| Some(format!("{} = {name}\n", g.target(|place| place.ty == ty && place.min_len == 0)?.text))),
            (2, &|g| Some(format!("{} = {name}\n", g.package_variable(&ty)?))),
            (3, &|g| g.range_over(&slice, &|g| g.in_sight_of(&slice, 60, |g| g.statements(1)))),
        ]);
        if self.chance(35) {
            self.frame.scope.push(slice);
        }
        Some(declaration + &building + &exit)
    }

    /// A new variable that is not yet in scope, and its declaration.
    fn slice_to_build(&mut self, ty: &Type) -> (Place, String) {
        let name = self.local_name("v");
        let declaration = self.one_of(&[
            (10, &|_| Some(format!("var {name} {ty}\n"))),
            (3, &|g| Some(format!("{name} := {}\n", g.empty_slice(ty)))),
            (2, &|g| Some(format!("{name} := {}\n", g.slice_literal(ty, 0)))),
            (1, &|g| Some(format!("{name} := {}\n", g.value(ty)))),
        ]);
        self.count_lines(2);
        (Place::given(&name, ty), declaration)
    }

    /// Writes code that, `percent` times in 100, can name the slice.
    fn in_sight_of(&mut self, slice: &Place, percent: u32, write: impl FnOnce(&mut Self) -> String) -> String {
        if !self.chance(percent) {
            return write(self);
        }
        let position = self.frame.scope.len();
        self.frame.scope.push(slice.clone());
        let written = write(self);
        self.frame.scope.remove(position);
        written
    }

    pub(super) fn build(&mut self, slice: &Place) -> String {
        let steps = |g: &mut Self| {
            let mut steps = g.several(&[0, 0, 0, 1, 1], |g| g.building_step(slice));
            let append = g.append_to(slice) + "\n";
            let is_filtered = g.chance(20);
            steps.push(if is_filtered { format!("if {} {{\n{append}}}\n", g.header()) } else { append });
            g.count_lines(if is_filtered { 3 } else { 1 });
            steps.extend(g.several(&[0, 0, 0, 1], |g| g.building_step(slice)));
            steps.concat()
        };
        let appends = self.one_of(&[(3, &|g| g.any_loop(&steps)), (1, &|g| Some(steps(g) + &steps(g)))]);
        appends + &self.several(&[0, 0, 0, 1], |g| g.building_step(slice)).concat()
    }

    fn building_step(&mut self, slice: &Place) -> String {
        self.count_lines(1);
        self.one_of(&[
            (4, &|g| g.guarded(|g| Some(g.change_of(slice)))),
            (when(self.frame.prints, 5), &|g| Some(g.print_summary(slice)? + "\n")),
            (3, &|g| Some(g.in_sight_of(slice, 60, |g| g.statements(1)))),
            (1, &|g| Some(format!("{} = {}\n", slice.text, g.pick(&["nil".to_owned(), format!("{}{{}}", slice.ty)])))),
        ])
    }
}
