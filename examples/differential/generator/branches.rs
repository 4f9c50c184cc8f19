//! `if`, `switch`, and the statements that jump.

use super::Generator;
use super::access_paths::AccessPath;
use super::random::weight_if;
use super::text::{in_header, primary};
use super::types::{INT, Type};

impl Generator {
    /// A condition for an `if`. Any guards that it needs are joined in front of it, as in `len(s) >= 1 && (s[0] > 2)`.
    pub(super) fn guarded_condition(&mut self) -> String {
        let (condition, mut guards) = self.collect_guards(Self::condition);
        guards.push(if guards.is_empty() { condition } else { format!("({condition})") });
        in_header(&guards.join(" && "))
    }

    pub(super) fn if_statement(&mut self) -> Option<String> {
        let start = self.current.scope.len();
        let (mut initializer, mut variables) = (String::new(), Vec::new());
        if self.chance(20) {
            let ty = self.any_type();
            let (name, value) = (self.local_name("v"), self.value(&ty));
            initializer = format!("{name} := {}; ", in_header(&value));
            self.current.scope.push(AccessPath::new(&name, &ty));
            variables.push(AccessPath::local(&name, &ty));
        }
        let mut text =
            format!("if {initializer}{} {{\n{}}}", self.guarded_condition(), self.block(variables, &[1, 1, 2]));
        if self.chance(10) {
            text += &format!(" else if {} {{\n{}}}", self.guarded_condition(), self.block(Vec::new(), &[1]));
        }
        if self.chance(35) {
            text += &format!(" else {{\n{}}}", self.block(Vec::new(), &[1, 1, 2]));
        }
        self.current.scope.truncate(start);
        Some(text + "\n")
    }

    /// A `switch` with no tag, with a computed tag, or with a constant tag that lets the compiler drop clauses.
    pub(super) fn switch(&mut self) -> Option<String> {
        let tag = self.one_of(&[
            (3, &|_| Some(None)),
            (4, &|g| Some(Some(in_header(&format!("{} % 3", g.non_constant(&INT)?))))),
            (2, &|g| Some(Some(g.rng.u32(..3).to_string()))),
        ]);
        let mut labels = Vec::new();
        for number in 0..self.rng.u32(1..3) {
            let case = match tag {
                None => self.condition(),
                Some(_) if self.chance(20) => format!("{number}, {}", number + 2),
                Some(_) => number.to_string(),
            };
            labels.push(format!("case {case}"));
        }
        if self.chance(50) {
            labels.insert(self.rng.usize(1..=labels.len()), "default".to_owned());
        }
        let mut text = format!("switch {}{{\n", tag.map_or(String::new(), |tag| tag + " "));
        for (position, label) in labels.iter().enumerate() {
            text += &format!("{label}:\n{}", self.block(Vec::new(), &[1, 1, 1, 2]));
            if position + 1 < labels.len() && self.chance(25) {
                text += self.pick(&["fallthrough\n", "fallthrough\n", "break\n"]);
            }
        }
        Some(text + "}\n")
    }

    /// A statement such as `if v, ok := m[k]; ok {…}`.
    pub(super) fn map_lookup(&mut self) -> Option<String> {
        let map = self.readable_path(|path| matches!(path.ty, Type::Map(..)))?;
        let Type::Map(key, ty) = &map.ty else { return None };
        let (name, ok) = (self.local_name("v"), self.local_name("ok"));
        let lookup = format!("{name}, {ok} := {}[{}]", primary(&map.text), self.key(key));
        let mut variable = AccessPath::element(&name, ty);
        variable.must_be_read = true;
        Some(format!("if {lookup}; {ok} {{\n{}}}\n", self.block(vec![variable], &[1, 1, 2])))
    }

    /// An `if` whose block has a `break`, a `continue`, a `return` or a `panic`, sometimes with unreachable code after
    /// it.
    pub(super) fn conditional_jump(&mut self) -> Option<String> {
        let (may_return, is_rare) = (self.current.may_return, self.chance(12));
        let loops = self.current.loops.clone();
        let jump = self.first_of(&[
            (weight_if(!loops.is_empty(), 6), &|g| {
                let keyword = g.pick(&["break", "continue"]);
                let is_labelled = g.chance(if loops.len() > 1 { 70 } else { 25 });
                Some(if is_labelled { format!("{keyword} {}", g.pick(&loops)) } else { keyword.to_owned() })
            }),
            (weight_if(may_return, 3), &|g| Some(g.return_statement())),
            (weight_if(self.current.recovers, 9), &|g| Some(format!("panic({})", g.string_constant()))),
            (weight_if(may_return && !self.in_initializer && is_rare, 1), &|_| Some("panic(1)".to_owned())),
        ])?;
        let header = self.guarded_condition();
        let body = self.scoped(Vec::new(), |g| {
            let before = g.several(&[0, 0, 0, 1], |g| g.statements(1)).concat();
            let unreachable = if g.chance(10) { g.statements(1) } else { String::new() };
            (format!("{before}{jump}\n{unreachable}"), String::new())
        });
        self.count_lines(1);
        Some(format!("if {header} {{\n{body}}}\n"))
    }
}
