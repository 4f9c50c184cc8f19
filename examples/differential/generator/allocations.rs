//! Statements that allocate something other than an array: interface values, small variables, `new`, closures, strings,
//! maps and channels. They show in a program's count of allocations, and hardly in its output.

use super::Generator;
use super::random::weight_if;
use super::text::{in_header, list};
use super::types::{BYTE, INT, RUNE, Type};

/// Numeric types of every size.
const NUMBERS: [&str; 8] = ["int", "int8", "int16", "uint16", "int32", "uint64", "float32", "float64"];

/// The numbers of entries that a map is filled to. They lie on both sides of the points where a Swiss map grows, and the
/// first five fit in a small map.
const ENTRIES: [u32; 12] = [0, 1, 3, 7, 8, 9, 14, 15, 29, 100, 897, 2300];

impl Generator {
    pub(super) fn allocating_statement(&mut self) -> Option<String> {
        let may_open_block = self.may_open_block();
        let statement = self.first_of(&[
            (8, &Self::store_in_sink),
            (weight_if(may_open_block, 5), &Self::small_variables),
            (weight_if(may_open_block, 3), &|g| {
                let callee = g.any_callee().filter(|callee| callee.is_value)?;
                Some(format!("{} = {}", g.sink(), callee.text))
            }),
            (2, &Self::use_new_variable),
            (5, &Self::use_new_string),
            (6, &Self::allocating_library_call),
            (weight_if(may_open_block, 2), &Self::fill_map),
            (1, &|g| {
                let (ty, capacity) = (g.element_type(), g.value(&Type::Count));
                Some(format!("{} += cap(make(chan {ty}, {capacity}))", g.tally_variable()))
            }),
        ])?;

        Some(statement + "\n")
    }

    /// The name of the *sink*, which is declared on first use. It is a package variable of type `any`, so whatever is
    /// assigned to it escapes.
    pub(super) fn sink(&mut self) -> String {
        let name = format!("sink{}", self.seed);
        if !std::mem::replace(&mut self.has_sink, true) {
            self.declare(&format!("var {name} interface{{}}"));
        }

        name
    }

    /// A number of any numeric type, which may be too large for the runtime's table of small numbers.
    fn number(&mut self) -> String {
        let ty = self.pick(&NUMBERS);
        match self.non_constant(&INT).filter(|_| self.chance(70)) {
            Some(operand) => format!("{ty}({operand} * {})", self.pick(&[1, 60, 300, -1])),
            None => format!("{ty}({})", if ty == "int8" { 100 } else { self.pick(&[0, 255, 256, 1000]) }),
        }
    }

    /// Puts a value into an interface that escapes, directly or by way of a variable that never changes.
    fn store_in_sink(&mut self) -> Option<String> {
        let ty = Some(self.any_type()).filter(|ty| *ty != Type::Builder)?;
        let value = self.one_of(&[
            (4, &|g| Some(g.value(&ty))),
            (2, &|g| Some(g.deeper(|g| g.fresh_value(&ty)))),
            (4, &|g| Some(g.number())),
            (1, &|g| Some(format!("[{}]int32{{{}}}", g.pick(&[1, 2, 3, 300]), g.assignable(&Type::Integer("int32"))))),
        ]);
        let (sink, name) = (self.sink(), self.local_name("v"));

        Some(if self.chance(35) { format!("{name} := {value}\n{sink} = {name}") } else { format!("{sink} = {value}") })
    }

    /// Declares a few small variables that escape, sometimes with other statements between them. From Go 1.25, they share
    /// an allocation unless those statements branch.
    fn small_variables(&mut self) -> Option<String> {
        let (mut text, mut addresses) = (String::new(), Vec::new());
        for _ in 0..self.pick(&[1, 2, 2, 3, 4]) {
            let (name, value) = (self.local_name("v"), if self.chance(80) { self.number() } else { self.condition() });
            self.count_lines(1);
            text += &format!("{name} := {value}\n");
            if self.may_open_block() && self.chance(30) {
                text += &self.statements(1);
            }
            addresses.push(format!("&{name}"));
        }

        Some(format!("{text}{} = [...]interface{{}}{{{}}}", self.sink(), list(addresses)))
    }

    /// Makes a variable with `new`, which either escapes or is only compared with `nil`.
    fn use_new_variable(&mut self) -> Option<String> {
        let ty = if self.chance(40) { self.pick(&NUMBERS).to_owned() } else { self.any_type().to_string() };
        let operand = if self.minor >= 26 && self.chance(30) { self.number() } else { ty };
        let name = self.local_name("v");
        let afterwards = if self.chance(70) {
            format!("{} = {name}", self.sink())
        } else {
            format!("if {name} != nil {{\n{}++\n}}", self.tally_variable())
        };

        Some(format!("{name} := new({operand})\n{afterwards}"))
    }

    /// A conversion to a string, or a concatenation of up to seven strings.
    fn new_string(&mut self) -> String {
        let conversion = |g: &mut Self| {
            let ty = g.pick(&[BYTE.slice(), BYTE.slice(), RUNE.slice(), RUNE]);
            format!("string({})", g.addend(&ty))
        };
        let operand = |g: &mut Self| if g.chance(35) { conversion(g) } else { g.addend(&Type::String) };

        self.deeper(|g| if g.chance(40) { conversion(g) } else { g.several(&[2, 2, 3, 4, 7], operand).join(" + ") })
    }

    /// Uses a new string in one of the ways that decide whether it is copied, and where to.
    fn use_new_string(&mut self) -> Option<String> {
        let (text, tally) = (self.new_string(), self.tally_variable());
        let (operand, name) = (in_header(&text), self.local_name("v"));

        self.first_of(&[
            (2, &|g| Some(format!("{} = {text}", g.sink()))),
            (2, &|g| {
                Some(format!("{tally} += len({})", g.pick(&["", "[]byte", "[]rune"]).to_owned() + "(" + &text + ")"))
            }),
            (2, &|g| Some(format!("{name} := {text}\n{name} += {}\n{tally} += len({name})", g.new_string()))),
            (1, &|g| Some(format!("{name} := {text}\n{} = {name} + {name}[:0]", g.sink()))),
            (1, &|g| Some(format!("if {operand} < {} {{\n{tally}++\n}}", g.string_constant()))),
            (1, &|g| Some(format!("switch {operand} {{\ncase {}:\n{tally}++\n}}", g.string_constant()))),
            (1, &|_| Some(format!("for range {operand} {{\n{tally}++\n}}"))),
            (1, &|_| Some(format!("{tally} += map[string]int{{\"go\": 1}}[{text}]"))),
            (1, &|_| Some(format!("{name} := map[string]int{{}}\n{name}[{text}]++"))),
        ])
    }

    /// Makes a map and fills it. Before Go 1.24, only the allocations of a small map are certain.
    fn fill_map(&mut self) -> Option<String> {
        let entries = self.pick(if self.minor >= 24 { &ENTRIES } else { &ENTRIES[..5] });
        self.afford(entries / 4)?;
        let (name, key) = (self.local_name("v"), self.pick(&["int", "int16", "uint32", "float64"]));
        let element = self.element_type().to_string();
        let value = self.pick(&[&element[..], &element, "struct{}", "[17]int64"]);
        let hint = match self.pick(&[0, 0, 5, 8, 9, 60, entries.min(100)]) {
            0 => String::new(),
            hint if self.chance(70) => format!(", {hint}"),
            hint => format!(", {hint}+{}", self.value(&Type::Count)),
        };

        let fill = format!("for i := 0; i < {entries}; i++ {{\n{name}[{key}(i)] = *new({value})\n}}");
        let afterwards = self.one_of(&[
            (3, &|g| Some(format!("{} = {name}", g.sink()))),
            (2, &|_| Some(format!("{name}[0] = {name}[1]"))),
            (1, &|_| Some(format!("delete({name}, 0)\n{name}[0] = {name}[1]"))),
            (weight_if(self.minor >= 21, 1), &|_| Some(format!("clear({name})\n{fill}"))),
            (1, &|g| Some(format!("for range {name} {{\n{}++\n}}", g.tally_variable()))),
        ]);
        self.count_lines(4);

        Some(format!("{name} := make(map[{key}]{value}{hint})\n{fill}\n{afterwards}"))
    }
}
