//! Random expressions.

use mdbook_slicegrow::runtime::Feature;

use crate::generator::{Element, Generator, Helper, has_slices_package};

impl Generator {
    pub(crate) fn number(&mut self) -> String {
        if self.numbers.is_empty() || self.chance(50) {
            self.rng.u32(..7).to_string()
        } else {
            self.pick(&self.numbers.clone())
        }
    }

    pub(crate) fn value(&mut self) -> String {
        let (digit, number, varies) = (self.rng.u32(1..10), self.number(), self.chance(50));
        match self.element {
            Element::Int if varies => number,
            Element::Int | Element::Byte | Element::Rune => digit.to_string(),
            Element::String => format!("\"s{digit}\""),
            Element::Triple | Element::Wide => format!("{}{{{digit}}}", self.element.name()),
        }
    }

    pub(crate) fn values(&mut self) -> String {
        (0..self.pick(&[1, 1, 1, 1, 2, 3, 5])).map(|_| self.value()).collect::<Vec<_>>().join(", ")
    }

    /// Most often one of the newest.
    pub(crate) fn existing(&mut self) -> Option<String> {
        let first = if self.chance(60) { self.slices.len().saturating_sub(2) } else { 0 };
        self.rng.choice(&self.slices[first..]).cloned()
    }

    pub(crate) fn fresh(&mut self) -> String {
        let (ty, seed) = (self.ty(), self.seed);
        match self.rng.u32(..10) {
            _ if matches!(self.element, Element::Byte | Element::Rune) && self.chance(45) => {
                let texts = [
                    "\"\"".to_owned(),
                    "\"abc\"".to_owned(),
                    format!("word{seed}"),
                    format!("word{seed} + \"!\""),
                    format!("word{seed}[:0]"),
                ];
                format!("{ty}({})", self.pick(&texts))
            }
            0..=2 => format!("{ty}{{}}"),
            3 => format!("{ty}(nil)"),
            4 | 5 => format!("{ty}{{{}}}", self.values()),
            6 | 7 => format!("make({ty}, 0)"),
            8 => format!("make({ty}, {})", self.number()),
            _ => format!("make({ty}, {}, {})", self.rng.u32(..2), self.rng.u32(1..7)),
        }
    }

    pub(crate) fn cut(&mut self, s: &str) -> String {
        let bounds = [":0", ":0", ":len(S)/2", "len(S)/2:", ":", ":len(S):len(S)", ":cap(S)", ":0:0"];
        format!("{s}[{}]", self.pick(&bounds).replace('S', s))
    }

    pub(crate) fn call(&mut self, helper: &Helper) -> String {
        let slices: String = (0..helper.slices).map(|_| self.argument() + ", ").collect();
        format!("{}({slices}{})", helper.name, self.number())
    }

    fn argument(&mut self) -> String {
        match self.existing() {
            Some(s) if self.chance(75) => s,
            Some(s) if self.chance(40) => self.cut(&s),
            _ if self.chance(50) => "nil".to_owned(),
            _ => self.fresh(),
        }
    }

    pub(crate) fn helper_with(&mut self, results: usize) -> Option<Helper> {
        self.rng.choice(self.helpers.iter().filter(|helper| helper.results == results).collect::<Vec<_>>()).cloned()
    }

    pub(crate) fn slice(&mut self) -> String {
        if let Some(helper) = self.helper_with(1).filter(|_| self.chance(35)) {
            return self.call(&helper);
        }
        let Some(s) = self.existing() else { return self.fresh() };
        let seed = self.seed;
        match self.rng.u32(..20) {
            0..=4 => s,
            5..=7 => self.cut(&s),
            8..=12 => format!("append({s}, {})", self.values()),
            13 => format!("append({}, {})", self.fresh(), self.values()),
            14 => format!("append({}, {})", self.cut(&s), self.values()),
            15 => format!("append({}, {s}[:len({s})%4]...)", self.fresh()),
            16 if self.release.has(Feature::Generics) => format!("add{seed}({s}, {})", self.value()),
            17 if has_slices_package(self.release) => {
                let calls =
                    ["Clone(S)", "Clip(S)", "Grow(S, 2)", "Insert(S, 0, V)", "Delete(S, 0, len(S)/2)", "Compact(S)"];
                let value = self.value();
                format!("slices.{}", self.pick(&calls).replace('S', &s).replace('V', &value))
            }
            _ => self.fresh(),
        }
    }

    pub(crate) fn condition(&mut self) -> String {
        match (self.existing(), self.rng.u32(..10)) {
            (Some(s), 0..=4) => format!("len({s}) > {}", self.rng.u32(..4)),
            (Some(s), 5) => format!("{s} == nil"),
            (Some(s), 6) => format!("len({s}) == cap({s})"),
            _ => format!("{}%2 == 0", self.number()),
        }
    }
}
