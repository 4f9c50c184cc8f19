//! The variables in scope and all that can be reached from them, such as `p.items[i]`.
//!
//! An operation that could panic is made safe in one of two ways. A variable may promise a least length, which every
//! assignment to it keeps. Otherwise the statement gets a guard, as in `if len(s) > 2 { s[2] = 0 }`.

use super::Generator;
use super::text::primary;
use super::types::{BYTE, INT, Type};

/// How many selectors, indexes and indirections a place may have.
const LONGEST_PATH: u32 = 3;

/// In 100, how often a place that needs a guard may be chosen. A guard that fails wastes its statement.
const OPERANDS_GUARDED: u32 = 12;
const TARGETS_GUARDED: u32 = 35;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Access {
    Read,
    Assign,
    Address,
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) text: String,
    /// What to select a field or a method from. It may leave out an indirection or an embedded field.
    pub(super) selector: String,
    pub(super) ty: Type,
    pub(super) access: Access,
    pub(super) min_len: usize,
    /// Whether Go rejects the program if nothing reads it.
    pub(super) must_be_read: bool,
    guards: Vec<String>,
    may_be_nil: bool,
    is_slice_element: bool,
}

impl Place {
    /// A parameter, a result or a package variable.
    pub(super) fn given(name: &str, ty: &Type) -> Place {
        Place {
            text: name.to_owned(),
            selector: name.to_owned(),
            ty: ty.clone(),
            access: if *ty == Type::Count { Access::Read } else { Access::Address },
            min_len: 0,
            must_be_read: false,
            guards: Vec::new(),
            may_be_nil: false,
            is_slice_element: false,
        }
    }

    pub(super) fn local(name: &str, ty: &Type) -> Place {
        Place { must_be_read: true, ..Place::given(name, ty) }
    }

    /// An element, which unlike a variable may be nil.
    pub(super) fn element(text: &str, ty: &Type) -> Place {
        Place { may_be_nil: ty.needs_value(), ..Place::given(text, ty) }
    }

    pub(super) fn slice_element(text: &str, ty: &Type) -> Place {
        Place { is_slice_element: true, ..Place::element(text, ty) }
    }

    pub(super) fn read_only(self) -> Place {
        Place { access: Access::Read, ..self }
    }

    /// Its address is never taken, since a write through a pointer would not keep the promise.
    pub(super) fn promising(self, min_len: usize) -> Place {
        if min_len == 0 { self } else { Place { min_len, access: Access::Assign, ..self } }
    }

    pub(super) fn is_assignable(&self) -> bool {
        self.access >= Access::Assign
    }

    pub(super) fn is_addressable(&self) -> bool {
        self.access == Access::Address
    }

    pub(super) fn needs_guard(&self) -> bool {
        self.may_be_nil || !self.guards.is_empty()
    }

    fn read_guards(&self) -> Vec<String> {
        self.guards.iter().cloned().chain(self.may_be_nil.then(|| format!("{} != nil", self.text))).collect()
    }

    fn part(&self, text: &str, ty: &Type, access: Access) -> Place {
        Place { access, guards: self.read_guards(), ..Place::element(text, ty) }
    }
}

impl Generator {
    /// Chooses a place and guards the statement for reading it. Later variables are likelier.
    pub(super) fn place(&mut self, fits: impl Fn(&Place) -> bool) -> Option<Place> {
        let place = self.find_place(OPERANDS_GUARDED, fits)?;
        self.guard_reading(&place)?;
        Some(place)
    }

    /// Chooses a place and guards the statement for assigning to it.
    pub(super) fn target(&mut self, fits: impl Fn(&Place) -> bool) -> Option<Place> {
        let place = self.find_place(TARGETS_GUARDED, |place| place.is_assignable() && fits(place))?;
        place.guards.iter().try_for_each(|guard| self.guard(guard))?;
        Some(place)
    }

    fn find_place(&mut self, guarded_percent: u32, fits: impl Fn(&Place) -> bool) -> Option<Place> {
        let variables = [&self.package_variables[..], &self.frame.scope].concat();
        let mut places: Vec<_> = variables.iter().flat_map(|variable| self.reachable(variable)).filter(fits).collect();
        if self.guards.is_none() || !self.chance(guarded_percent) {
            places.retain(|place| !place.needs_guard());
        }
        let last = places.len().checked_sub(1)?;
        Some(places.swap_remove(self.rng.usize(..=last).max(self.rng.usize(..=last))))
    }

    /// The place itself and its parts, with one index or key for each container.
    pub(super) fn reachable(&mut self, root: &Place) -> Vec<Place> {
        let (mut places, mut start) = (vec![root.clone()], 0);
        for _ in 0..LONGEST_PATH {
            let parts: Vec<_> = places[start..].iter().flat_map(|place| self.parts(place)).collect();
            start = places.len();
            places.extend(parts);
        }
        places
    }

    fn parts(&mut self, whole: &Place) -> Vec<Place> {
        let inner_access = match whole.access {
            // Go 1.26 leaves `&s[0].x` pointing into a dead stack buffer (golang/go#81612), so runs would differ.
            Access::Address if whole.is_slice_element && self.minor == 26 => Access::Assign,
            Access::Address => Access::Address,
            Access::Read | Access::Assign => Access::Read,
        };
        match whole.ty.underlying() {
            Type::Pointer(target) => {
                let mut part = whole.part(&format!("*{}", whole.text), &target, Access::Address);
                let is_implicit = matches!(*target, Type::Named(..) | Type::Array(..)) && self.chance(85);
                part.selector = if is_implicit { whole.selector.clone() } else { primary(&part.text) };
                vec![part]
            }
            Type::Struct(fields) => Vec::from_iter(fields.iter().map(|field| {
                let mut part = whole.part(&format!("{}.{}", whole.selector, field.name), &field.ty, inner_access);
                if field.embedded && self.chance(80) {
                    part.selector = whole.selector.clone();
                }
                part
            })),
            Type::Array(length, element) => {
                vec![whole.part(&format!("{}[{}]", whole.selector, self.index_below(length)), &element, inner_access)]
            }
            Type::Slice(element) => vec![self.some_element(whole, &element)],
            Type::Map(key, value) => {
                vec![whole.part(&format!("{}[{}]", primary(&whole.text), self.key(&key)), &value, Access::Assign)]
            }
            _ => Vec::new(),
        }
    }

    fn some_element(&mut self, slice: &Place, element: &Type) -> Place {
        let (index, needed) = if !self.initialising && self.chance(20) {
            (format!("len({})-1", slice.text), 1)
        } else if slice.min_len > 0 && self.chance(85) {
            (self.index_below(slice.min_len), slice.min_len)
        } else {
            let index = self.pick(&[0, 0, 0, 1, 1, 2]);
            (index.to_string(), index + 1)
        };
        let mut part = slice.part(&format!("{}[{index}]", primary(&slice.text)), element, Access::Address);
        part.guards.extend((needed > slice.min_len).then(|| format!("len({}) >= {needed}", slice.text)));
        Place { is_slice_element: true, ..part }
    }

    /// The name of a local variable of this type.
    fn variable_of(&mut self, ty: &Type) -> Option<String> {
        let fitting: Vec<_> = self.frame.scope.iter().filter(|variable| variable.ty.fits(ty)).collect();
        Some(self.rng.choice(fitting)?.text.clone())
    }

    fn index_below(&mut self, length: usize) -> String {
        let computed = match self.rng.u32(..3) {
            0 => self.variable_of(&Type::Count).map(|count| format!("{count}%{length}")),
            1 => self.variable_of(&INT).map(|number| format!("{number}&{}", length - 1)),
            _ => None,
        };
        computed.unwrap_or_else(|| self.rng.usize(..length).to_string())
    }

    /// Keys are few, so that entries are found again.
    pub(super) fn key(&mut self, ty: &Type) -> String {
        let computed = match self.rng.u32(..6) {
            0 => self.variable_of(ty),
            1 if *ty == Type::String => self.variable_of(&BYTE.slice()).map(|bytes| format!("string({bytes})")),
            _ => None,
        };
        computed.unwrap_or_else(|| Self::constant_key(ty, self.pick(&[0, 0, 1])))
    }

    pub(super) fn constant_key(ty: &Type, number: usize) -> String {
        if *ty == Type::String { format!("\"k{number}\"") } else { number.to_string() }
    }

    pub(super) fn guard(&mut self, condition: &str) -> Option<()> {
        let guards = self.guards.as_mut()?;
        if !guards.iter().any(|guard| guard == condition) {
            guards.push(condition.to_owned());
        }
        Some(())
    }

    pub(super) fn guard_reading(&mut self, place: &Place) -> Option<()> {
        place.read_guards().iter().try_for_each(|guard| self.guard(guard))
    }

    pub(super) fn guard_length(&mut self, place: &Place, needed: usize) -> Option<()> {
        if needed <= place.min_len { Some(()) } else { self.guard(&format!("len({}) >= {needed}", place.text)) }
    }

    /// Writes code that may need guards, and returns those too.
    ///
    /// A call in the guarded statement can still undo a guard, so initialisers get none.
    pub(super) fn collect_guards<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, Vec<String>) {
        let outer = std::mem::replace(&mut self.guards, (!self.initialising).then(Vec::new));
        let written = write(self);
        (written, std::mem::replace(&mut self.guards, outer).unwrap_or_default())
    }

    /// Writes a statement that declares nothing, inside an `if` when it needs one.
    pub(super) fn guarded(&mut self, write: impl FnOnce(&mut Self) -> Option<String>) -> Option<String> {
        let (statement, guards) = self.collect_guards(write);
        let statement = statement?;
        // Under a `recover`, panics are welcome.
        if guards.is_empty() || (self.frame.recovers && self.chance(40)) {
            return Some(format!("{statement}\n"));
        }
        self.count_lines(2);
        Some(format!("if {} {{\n{statement}\n}}\n", guards.join(" && ")))
    }
}
