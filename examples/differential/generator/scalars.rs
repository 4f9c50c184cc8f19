//! Numbers, strings and conditions.
//!
//! Every arithmetic operation has an operand that is not constant, since Go rejects a constant expression that
//! overflows.

use super::Generator;
use super::random::weight_if;
use super::text::primary;
use super::types::{BYTE, INT, MAX_COUNT, RUNE, Type};

/// The string constants. A conversion to a slice can keep up to 32 elements on the stack, so the last string but one
/// just fits and the last does not.
const STRINGS: [&str; 9] = [
    "",
    "a",
    "go",
    "abc",
    "héllo",
    "a,b,c",
    "to be or not",
    "0123456789abcdef0123456789abcdef",
    "the quick brown fox jumps over it all",
];

impl Generator {
    pub(super) fn string_constant(&mut self) -> String {
        let short = &STRINGS[..STRINGS.len() - 2];
        let choices = if self.chance(80) { short } else { &STRINGS };
        format!("\"{}\"", self.pick(choices))
    }

    /// A constant of type `ty`, with a conversion unless `ty` is the constant's default type.
    pub(super) fn constant(&mut self, ty: &Type) -> String {
        let (text, default_type) = match ty.underlying() {
            Type::Bool => (self.rng.bool().to_string(), Type::Bool),
            Type::Count => (self.rng.u32(..=MAX_COUNT).max(self.rng.u32(..4)).to_string(), Type::Count),
            Type::Float => (format!("{}.5", self.rng.u32(..10)), Type::Float),
            Type::String => (self.string_constant(), Type::String),
            BYTE | RUNE => (format!("'{}'", self.rng.lowercase()), RUNE),
            _ => (self.rng.u32(1..100).to_string(), INT),
        };
        if *ty == default_type { text } else { format!("{ty}({text})") }
    }

    pub(super) fn scalar_operation(&mut self, ty: &Type) -> Option<String> {
        match ty.underlying() {
            Type::Bool => Some(self.condition()),
            Type::Count => self.bounded_count(),
            Type::Float if self.chance(30) => self.library_value(ty),
            Type::Float => Some(format!("float64({}) + {}", self.non_constant(&INT)?, primary(&self.value(ty)))),
            Type::String if *ty == Type::String => self.string_operation(),
            Type::String => Some(format!("{ty}({})", self.value(&Type::String))),
            _ if ty.is_integer() => self.integer_operation(ty),
            _ => self.min_or_max(ty),
        }
    }

    /// An expression of type `ty` that is not a constant.
    pub(super) fn non_constant(&mut self, ty: &Type) -> Option<String> {
        self.deeper(|g| {
            g.first_of(&[
                (6, &|g| g.read(ty)),
                (weight_if(*ty == INT, 6), &Self::length),
                (g.call_weight() / 2, &|g| g.call_for(ty)),
            ])
        })
    }

    fn length(&mut self) -> Option<String> {
        let has_length = |ty: &Type| matches!(ty.underlying(), Type::Slice(_) | Type::String | Type::Map(..));
        let path = self.readable_path(|path| has_length(&path.ty))?;
        let measure = if path.ty.is_slice() && self.current.reads_cap && self.chance(40) { "cap" } else { "len" };
        Some(format!("{measure}({})", path.text))
    }

    /// A computed [`Type::Count`], such as `(len(s) & 7)`.
    fn bounded_count(&mut self) -> Option<String> {
        Some(format!("({} & {})", self.non_constant(&INT)?, self.pick(&[3, MAX_COUNT])))
    }

    fn integer_operation(&mut self, ty: &Type) -> Option<String> {
        self.first_of(&[
            (weight_if(*ty == INT, 4), &Self::length),
            (weight_if(*ty != INT, 6), &|g| Some(format!("{ty}({})", g.non_constant(&INT)?))),
            (1, &|g| Some(format!("{ty}({})", g.readable_path(|path| path.ty.is_integer())?.text))),
            (5, &|g| {
                let (left, operator) = (g.non_constant(ty)?, g.pick(&["+", "+", "-", "*", "^", "&", "|"]));
                Some(format!("{left} {operator} {}", primary(&g.value(ty))))
            }),
            (2, &|g| Some(format!("{} {} {}", g.non_constant(ty)?, g.pick(&["/", "%", "<<", ">>"]), g.rng.u32(1..5)))),
            (1, &|g| g.min_or_max(ty)),
            (weight_if(*ty == INT, 1), &Self::copy),
            (weight_if(*ty == INT, 2), &|g| g.library_value(ty)),
            (weight_if(*ty == INT, 1), &|g| Some(format!("int({})", g.library_value(&Type::Float)?))),
            (weight_if(*ty == INT, 1), &|g| Some(format!("int(unsafe.Sizeof({}))", g.readable_path(|_| true)?.text))),
            (weight_if(*ty == INT && self.current.reads_cap, 2), &|g| {
                let slice = g.slice_type();
                Some(format!("cap({})", g.value(&slice)))
            }),
        ])
    }

    /// A call of `min`, `max` or a library function that gives an ordered type. Returns `None` before Go 1.21.
    fn min_or_max(&mut self, ty: &Type) -> Option<String> {
        if self.minor < 21 || !ty.is_ordered() {
            return None;
        }
        self.first_of(&[
            (2, &|g| Some(format!("{}({}, {})", g.pick(&["min", "max"]), g.non_constant(ty)?, g.value(ty)))),
            (1, &|g| g.library_value(ty)),
        ])
    }

    fn string_operation(&mut self) -> Option<String> {
        self.first_of(&[
            (4, &|g| Some(g.concatenation())),
            (5, &|g| {
                let is_text = |element| element == BYTE || element == RUNE;
                let ty = g.readable_path(|path| path.ty.element().is_some_and(is_text))?.ty;
                Some(format!("string({})", g.value(&ty)))
            }),
            (1, &|g| Some(format!("string({})", g.read(&RUNE)?))),
            (1, &|g| {
                let path = g.readable_path(|path| path.ty == Type::String)?;
                g.guard_length(&path, 1)?;
                Some(format!("{}[{}]", primary(&path.text), g.pick(&["1:", ":1"])))
            }),
            (4, &|g| g.library_value(&Type::String)),
        ])
    }

    pub(super) fn concatenation(&mut self) -> String {
        let mut operands = [self.value(&Type::String), self.addend(&Type::String)];
        self.rng.shuffle(&mut operands);
        operands.join(" + ")
    }

    /// A string or a slice to add to another. Adding a value of unknown length costs the fuel of a doubling, and
    /// without that fuel the value is a constant or a composite literal.
    pub(super) fn addend(&mut self, ty: &Type) -> String {
        if self.chance(75) && self.afford_doubling().is_some() {
            return self.value(ty);
        }
        self.deeper(|g| g.fresh_value(ty))
    }

    pub(super) fn condition(&mut self) -> String {
        self.deeper(|g| {
            g.one_of(&[
                (20, &|g| g.comparison(&INT)),
                (6, &|g| Some(format!("{}%2 == {}", g.non_constant(&INT)?, g.rng.u32(..2)))),
                (6, &|g| {
                    let ty = g.element_type();
                    g.comparison(&ty)
                }),
                (3, &|g| {
                    let has_nil = |ty: &Type| ty.is_slice() || matches!(ty, Type::Error | Type::Any { .. });
                    Some(format!("{} {} nil", g.readable_path(|path| has_nil(&path.ty))?.text, g.pick(&["==", "!="])))
                }),
                (5, &|g| g.non_constant(&Type::Bool)),
                (weight_if(g.may_nest(), 4), &|g| {
                    Some(format!("{} {} {}", g.condition(), g.pick(&["&&", "||"]), g.condition()))
                }),
                (weight_if(g.may_nest(), 2), &|g| Some(format!("!({})", g.condition()))),
                (weight_if(g.may_nest(), 1), &|g| g.library_value(&Type::Bool)),
                (3, &|g| Some(g.constant_condition())),
            ])
        })
    }

    fn comparison(&mut self, ty: &Type) -> Option<String> {
        if !ty.is_comparable() {
            return None;
        }
        let operators = if ty.is_ordered() { &["==", "!=", "!=", "<", "<=", ">", ">="][..] } else { &["==", "!="] };
        let (left, operator) = (self.non_constant(ty)?, self.pick(operators));
        let right = if *ty == INT && self.chance(85) { self.rng.u32(..4).to_string() } else { self.value(ty) };
        Some(format!("{left} {operator} {}", primary(&right)))
    }

    /// A condition that is constant. It tests that the model, like the compiler, drops dead branches before it counts
    /// inlining costs and looks for escapes.
    fn constant_condition(&mut self) -> String {
        let condition = self.pick(&["true", "false", "false", "1 > 2", "len(\"go\") == 2"]);
        if self.chance(70) {
            return condition.to_owned();
        }
        let name = self.package_name("c");
        self.declare(&format!("const {name} = {condition}"));
        name
    }
}
