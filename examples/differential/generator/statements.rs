//! Blocks, declarations and assignments.

use super::access_paths::AccessPath;
use super::random::weight_if;
use super::text::{list, primary, reads};
use super::types::{INT, Type};
use super::{DEEPEST_FULL_BLOCK, Generator};

impl Generator {
    /// Writes the inside of a block, with `variables` in scope. `write` returns two texts: the block's statements, and
    /// an ending such as a `return` that has to come last.
    ///
    /// Go rejects unused variables. So for each variable of the block that nothing has read, a statement that reads it
    /// is put before the ending.
    pub(super) fn scoped(
        &mut self,
        variables: Vec<AccessPath>,
        write: impl FnOnce(&mut Self) -> (String, String),
    ) -> String {
        let outer = (self.guards.take(), std::mem::take(&mut self.expression_depth));
        let start = self.current.scope.len();
        self.current.scope.extend(variables);
        self.block_depth += 1;
        let (mut body, ending) = write(self);
        while self.current.scope.len() > start {
            let variable = self.current.scope.remove(self.current.scope.len() - 1);
            if variable.must_be_read && !reads(&body, &variable.text) && !reads(&ending, &variable.text) {
                body += &self.use_of(&variable);
            }
        }
        self.block_depth -= 1;
        (self.guards, self.expression_depth) = outer;
        self.count_lines(1);
        body + &ending
    }

    /// The inside of a block, with `variables` in scope. The number of statements is picked from `counts`.
    pub(super) fn block(&mut self, variables: Vec<AccessPath>, counts: &[usize]) -> String {
        let count = self.pick(counts);
        self.scoped(variables, |g| (g.statements(count), String::new()))
    }

    pub(super) fn statements(&mut self, count: usize) -> String {
        (0..count).map(|_| self.statement()).collect()
    }

    /// One statement of any kind, or a few that belong together.
    fn statement(&mut self) -> String {
        self.count_lines(1);
        let (may_open_block, prints, is_top) = (self.may_open_block(), self.current.prints, self.block_depth == 1);

        self.one_of(&[
            (if prints { 20 } else { 8 }, &|g| Some(g.variable_declaration())),
            (if is_top { 12 } else { 6 }, &|g| Some(g.first_append())),
            (weight_if(!prints, 5), &|g| {
                g.guarded(|g| {
                    let slice = g.readable_path(|path| path.ty.is_slice())?;
                    g.add_to_tally(&slice)
                })
            }),
            (weight_if(!self.interfaces.is_empty(), 12), &|g| {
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
            (weight_if(prints, 12), &Self::observation),
            (weight_if(prints, 3), &|g| g.guarded(Self::print_of_expressions)),
            (weight_if(prints && may_open_block && self.mixes_effects, 2), &Self::print_around_effect),
            (weight_if(may_open_block, 8), &Self::if_statement),
            (weight_if(may_open_block, 4), &Self::switch),
            (weight_if(may_open_block, 14), &|g| {
                g.any_loop(&|g| g.several(&[1, 1, 2, 2, 3], |g| g.statements(1)).concat())
            }),
            (weight_if(may_open_block, 5), &Self::build_and_assign),
            (weight_if(may_open_block, 8), &Self::allocating_call_statements),
            (
                weight_if(self.block_depth <= DEEPEST_FULL_BLOCK, if self.current.loops.is_empty() { 4 } else { 18 }),
                &Self::conditional_jump,
            ),
            (weight_if(may_open_block, 7), &Self::function_variable),
            (weight_if(may_open_block, 1), &Self::recursive_closure),
            (weight_if(may_open_block, 3), &Self::defer),
            (weight_if(may_open_block, 8), &Self::aliasing_statements),
            (if self.interfaces.is_empty() { 1 } else { 12 }, &Self::known_interface),
            (weight_if(may_open_block, 9), &Self::checked_assertion),
            (weight_if(may_open_block, 9), &Self::type_switch),
            (weight_if(may_open_block, 3), &Self::map_lookup),
            (weight_if(self.allocates_more, 90), &Self::allocating_statement),
        ])
    }

    /// Brings a new variable into scope, and returns its name. Its initial value must be written first, or that value
    /// could refer to the variable itself.
    pub(super) fn new_variable(&mut self, ty: &Type, min_len: usize) -> String {
        let name = self.local_name("v");
        self.current.scope.push(AccessPath::local(&name, ty).with_min_len(min_len));
        name
    }

    pub(super) fn variable_declaration(&mut self) -> String {
        let ty = self.any_type();
        self.one_of(&[
            (weight_if(!ty.must_not_be_nil(), 4), &|g| Some(format!("var {} {ty}\n", g.new_variable(&ty, 0)))),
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
                let path = g.readable_path(|path| path.is_addressable() && !path.ty.must_not_be_nil())?;
                Some(format!("{} := &{}\n", g.new_variable(&path.ty.pointer(), 0), path.text))
            }),
        ])
    }

    fn append_statement(&mut self) -> Option<String> {
        self.guarded(|g| {
            let path = g.target(|path| path.ty.is_slice())?;
            Some(g.append_and_print(&path))
        })
    }

    /// An append to `path`, often followed at once by a print of its length and capacity. Printing later would miss a
    /// stack buffer that the slice has outgrown by then.
    fn append_and_print(&mut self, path: &AccessPath) -> String {
        let mut text = self.append_to(path);
        if self.current.prints
            && self.chance(45)
            && let Some(report) = self.print_summary(path)
        {
            self.count_lines(1);
            text += &format!("\n{report}");
        }
        text
    }

    /// Declares an empty slice and appends to it, since such an append may use a stack buffer.
    pub(super) fn first_append(&mut self) -> String {
        let (name, ty) = (self.local_name("v"), self.slice_type());
        let declaration =
            if self.chance(75) { format!("var {name} {ty}") } else { format!("{name} := {}", self.empty_slice(&ty)) };
        let slice = AccessPath::local(&name, &ty);
        self.current.scope.push(slice.clone());
        self.count_lines(1);
        format!("{declaration}\n{}\n", self.append_and_print(&slice))
    }

    /// A statement `s = append(s, …)`, in which the second `s` is sometimes resliced.
    pub(super) fn append_to(&mut self, path: &AccessPath) -> String {
        let (operands, added) = self.appended(&path.ty);
        let resliced = if self.chance(10) { self.reslice_of(path, path.min_len.saturating_sub(added)) } else { None };
        format!("{} = append({}{operands})", path.text, resliced.as_ref().unwrap_or(&path.text))
    }

    /// A statement that changes a slice or its elements.
    pub(super) fn change_of(&mut self, path: &AccessPath) -> String {
        self.one_of(&[
            (5, &|g| Some(g.append_to(path))),
            (2, &|g| Some(format!("{} = {}", path.text, g.reslice_of(path, path.min_len)?))),
            (2, &|g| {
                g.guard_length(path, 1)?;
                Some(format!("{}[0] = {}", primary(&path.text), g.assignable(&path.ty.element()?)))
            }),
        ])
    }

    /// A value to assign to `path`, which preserves its minimum length.
    fn value_for(&mut self, path: &AccessPath) -> String {
        if path.min_len > 0 { self.slice_value(&path.ty, path.min_len) } else { self.assignable(&path.ty) }
    }

    fn assignment(&mut self) -> Option<String> {
        let path = self.target(|_| true)?;
        let resliced = if path.ty.is_slice() && self.chance(35) { self.reslice_of(&path, path.min_len) } else { None };
        Some(format!("{} = {}", path.text, resliced.unwrap_or_else(|| self.value_for(&path))))
    }

    /// An assignment to an element. Such writes reveal in the output whether two slices share an array.
    fn element_assignment(&mut self) -> Option<String> {
        let path = self.target(|path| path.text.contains('['))?;
        Some(format!("{} = {}", path.text, self.value_for(&path)))
    }

    fn parallel_assignment(&mut self) -> Option<String> {
        let first = self.target(|_| true)?;
        let is_alike = |path: &AccessPath| path.ty == first.ty && path.min_len == first.min_len;
        let swaps = self.chance(50) && !first.ty.must_not_be_nil();
        let second = self.target(|path| path.text != first.text && (is_alike(path) || !swaps))?;
        let values = if swaps {
            list([&second.text, &first.text])
        } else {
            list([&first, &second].map(|path| self.value_for(path)))
        };
        Some(format!("{}, {} = {values}", first.text, second.text))
    }

    fn operator_assignment(&mut self) -> Option<String> {
        let AccessPath { text, ty, .. } = self.target(|path| path.ty.is_integer() || path.ty == Type::String)?;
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
        let path = self.readable_path(|path| !path.ty.is_comparable())?;
        Some(format!("{} = {}", self.package_variable(&path.ty)?, path.text))
    }

    fn builtin_statement(&mut self) -> Option<String> {
        let is_map = |path: &AccessPath| matches!(path.ty, Type::Map(..));
        self.first_of(&[
            (5, &Self::copy),
            (weight_if(self.minor >= 21, 2), &|g| {
                Some(format!("clear({})", g.readable_path(|path| path.ty.is_slice() || is_map(path))?.text))
            }),
            (3, &|g| {
                let map = g.readable_path(is_map)?;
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
