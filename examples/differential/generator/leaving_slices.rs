//! Slices that are built by appends and then leave their variable at one point:
//!
//! ```go
//! var s []int
//! for i := range n { s = append(s, i) }
//! return s
//! ```
//!
//! From Go 1.26 such a slice grows in a stack buffer and moves to the heap when it leaves, provided that the compiler
//! understands every use of the variable. Random statements seldom meet that condition. So this module starts from the
//! pattern above, and adds a few random uses of the slice.

use super::Generator;
use super::access_paths::AccessPath;
use super::random::weight_if;
use super::text::list;
use super::types::Type;

impl Generator {
    /// Writes a body that builds a slice and returns it, if the function has a slice result. Returns the statements,
    /// and separately the final `return`.
    pub(super) fn build_and_return(&mut self) -> Option<(String, String)> {
        let results = self.current.results.clone();
        let position = results.iter().position(Type::is_slice)?;
        let (slice, mut text) = match self.current.result_names.get(position) {
            Some(name) => (AccessPath::new(name, &results[position]), String::new()),
            None => self.slice_to_build(&results[position]),
        };
        text += &self.build(&slice);
        if !self.current.result_names.is_empty() && self.chance(60) {
            return Some((text, "return\n".to_owned()));
        }
        let operand = |(index, ty)| if index == position { slice.text.clone() } else { self.assignable(ty) };
        Some((text, format!("return {}\n", list(results.iter().enumerate().map(operand)))))
    }

    /// Builds a slice that then leaves by being assigned to something else, or by being ranged over.
    pub(super) fn build_and_assign(&mut self) -> Option<String> {
        let ty = self.slice_type();
        let (slice, declaration) = self.slice_to_build(&ty);
        let (building, name) = (self.build(&slice), &slice.text);
        let exit = self.one_of(&[
            (4, &|g| Some(format!("{} := {name}\n", g.new_variable(&ty, 0)))),
            (3, &|g| Some(format!("{} = {name}\n", g.target(|path| path.ty == ty && path.min_len == 0)?.text))),
            (2, &|g| Some(format!("{} = {name}\n", g.package_variable(&ty)?))),
            (3, &|g| g.range_over(&slice, &|g| g.perhaps_in_scope(&slice, 60, |g| g.statements(1)))),
        ]);
        if self.chance(35) {
            self.current.scope.push(slice);
        }
        Some(declaration + &building + &exit)
    }

    /// Makes a new slice variable, and returns it with its declaration. The variable is kept out of scope, so that
    /// random statements don't use it.
    fn slice_to_build(&mut self, ty: &Type) -> (AccessPath, String) {
        let name = self.local_name("v");
        let declaration = self.one_of(&[
            (10, &|_| Some(format!("var {name} {ty}\n"))),
            (3, &|g| Some(format!("{name} := {}\n", g.empty_slice(ty)))),
            (2, &|g| Some(format!("{name} := {}\n", g.slice_literal(ty, 0)))),
            (1, &|g| Some(format!("{name} := {}\n", g.value(ty)))),
        ]);
        self.count_lines(2);
        (AccessPath::new(&name, ty), declaration)
    }

    /// Runs `write`, with a chance of `percent` in 100 that `slice` is in scope meanwhile.
    fn perhaps_in_scope(
        &mut self,
        slice: &AccessPath,
        percent: u32,
        write: impl FnOnce(&mut Self) -> String,
    ) -> String {
        if !self.chance(percent) {
            return write(self);
        }
        let position = self.current.scope.len();
        self.current.scope.push(slice.clone());
        let written = write(self);
        self.current.scope.remove(position);
        written
    }

    /// Statements that append to `slice`, either in a loop or twice in a row, with a few other statements among them.
    pub(super) fn build(&mut self, slice: &AccessPath) -> String {
        let steps = |g: &mut Self| {
            let mut steps = g.several(&[0, 0, 0, 1, 1], |g| g.building_step(slice));
            let append = g.append_to(slice) + "\n";
            let is_filtered = g.chance(20);
            steps.push(if is_filtered { format!("if {} {{\n{append}}}\n", g.guarded_condition()) } else { append });
            g.count_lines(if is_filtered { 3 } else { 1 });
            steps.extend(g.several(&[0, 0, 0, 1], |g| g.building_step(slice)));
            steps.concat()
        };
        let appends = self.one_of(&[(3, &|g| g.any_loop(&steps)), (1, &|g| Some(steps(g) + &steps(g)))]);
        appends + &self.several(&[0, 0, 0, 1], |g| g.building_step(slice)).concat()
    }

    /// One statement to put among the appends, which may change, print or otherwise use `slice`.
    fn building_step(&mut self, slice: &AccessPath) -> String {
        self.count_lines(1);
        self.one_of(&[
            (4, &|g| g.guarded(|g| Some(g.change_of(slice)))),
            (weight_if(self.current.prints, 5), &|g| Some(g.print_summary(slice)? + "\n")),
            (3, &|g| Some(g.perhaps_in_scope(slice, 60, |g| g.statements(1)))),
            (1, &|g| Some(format!("{} = {}\n", slice.text, g.pick(&["nil".to_owned(), format!("{}{{}}", slice.ty)])))),
        ])
    }
}
