//! *Access paths*: the variables in scope and everything that can be reached from them, such as `p.items[i]`.
//!
//! An operation that could panic is made safe in one of two ways. A slice variable may have a minimum length, which
//! every assignment to it preserves. Otherwise the statement gets a *guard*, which is a condition such as the one in
//! `if len(s) >= 3 { s[2] = 0 }`.

use super::Generator;
use super::text::primary;
use super::types::{BYTE, INT, Type};

/// How many selectors, indexes and indirections an access path may have.
const LONGEST_PATH: u32 = 3;

/// The percentage of operands that may be access paths that need a guard. It is low, because a guard that turns out
/// false skips its statement, which then tests nothing.
const OPERANDS_GUARDED: u32 = 12;
/// The percentage of assignment targets that may be access paths that need a guard.
const TARGETS_GUARDED: u32 = 35;

/// What generated code may do with an access path. Each level includes the levels before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Access {
    Read,
    Assign,
    Address,
}

/// A variable, or an expression that leads from a variable through fields, elements and pointers.
#[derive(Clone)]
pub(super) struct AccessPath {
    /// The Go source of the expression.
    pub(super) text: String,
    /// The text to put before `.field` or `.method`. It may be shorter than `text`, because Go follows pointers and
    /// embedded fields by itself: `p.x` for `(*p).x`.
    pub(super) selector: String,
    pub(super) ty: Type,
    pub(super) access: Access,
    /// For a slice, the length that it always has at least.
    pub(super) min_len: usize,
    /// Whether this is a local variable, which Go rejects as unused unless something reads it.
    pub(super) must_be_read: bool,
    /// The conditions that must hold for the expression to be evaluated without a panic.
    guards: Vec<String>,
    /// Whether the value may be a nil pointer, map, function or interface, and so needs one more guard to be used.
    may_be_nil: bool,
    is_slice_element: bool,
}

impl AccessPath {
    /// A variable that Go allows to be unused, such as a parameter, a result or a package variable.
    pub(super) fn new(name: &str, ty: &Type) -> AccessPath {
        AccessPath {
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

    /// A local variable, which something must read before its block ends.
    pub(super) fn local(name: &str, ty: &Type) -> AccessPath {
        AccessPath { must_be_read: true, ..AccessPath::new(name, ty) }
    }

    /// An element or a field. Its value may be nil, whereas the generator keeps variables from being nil.
    pub(super) fn element(text: &str, ty: &Type) -> AccessPath {
        AccessPath { may_be_nil: ty.must_not_be_nil(), ..AccessPath::new(text, ty) }
    }

    pub(super) fn slice_element(text: &str, ty: &Type) -> AccessPath {
        AccessPath { is_slice_element: true, ..AccessPath::element(text, ty) }
    }

    pub(super) fn read_only(self) -> AccessPath {
        AccessPath { access: Access::Read, ..self }
    }

    /// Gives a slice variable a minimum length. Its address is then never taken, since a write through the pointer
    /// could make it shorter.
    pub(super) fn with_min_len(self, min_len: usize) -> AccessPath {
        if min_len == 0 { self } else { AccessPath { min_len, access: Access::Assign, ..self } }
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

    /// The conditions under which the value can be both read and used.
    fn read_guards(&self) -> Vec<String> {
        self.guards.iter().cloned().chain(self.may_be_nil.then(|| format!("{} != nil", self.text))).collect()
    }

    /// The access path `text`, which is one step longer than this path and needs all of its guards.
    fn part(&self, text: &str, ty: &Type, access: Access) -> AccessPath {
        AccessPath { access, guards: self.read_guards(), ..AccessPath::element(text, ty) }
    }
}

impl Generator {
    /// Chooses an access path that `fits`, and adds the guards for reading it to the current statement. Recently
    /// declared variables are more likely to be chosen.
    pub(super) fn readable_path(&mut self, fits: impl Fn(&AccessPath) -> bool) -> Option<AccessPath> {
        let path = self.find_path(OPERANDS_GUARDED, fits)?;
        self.guard_reading(&path)?;
        Some(path)
    }

    /// Chooses an assignable access path that `fits`, and adds the guards for assigning to it to the current statement.
    pub(super) fn target(&mut self, fits: impl Fn(&AccessPath) -> bool) -> Option<AccessPath> {
        let path = self.find_path(TARGETS_GUARDED, |path| path.is_assignable() && fits(path))?;
        path.guards.iter().try_for_each(|guard| self.guard(guard))?;
        Some(path)
    }

    fn find_path(&mut self, guarded_percent: u32, fits: impl Fn(&AccessPath) -> bool) -> Option<AccessPath> {
        let variables = [&self.package_variables[..], &self.current.scope].concat();
        let mut paths: Vec<_> = variables.iter().flat_map(|variable| self.reachable(variable)).filter(fits).collect();
        if self.guards.is_none() || !self.chance(guarded_percent) {
            paths.retain(|path| !path.needs_guard());
        }
        let last = paths.len().checked_sub(1)?;
        // The larger of two random indexes favours the end of the list, where the newest variables are.
        Some(paths.swap_remove(self.rng.usize(..=last).max(self.rng.usize(..=last))))
    }

    /// Lists `root` and then the access paths that start with it. Each array, slice or map contributes one random
    /// element.
    pub(super) fn reachable(&mut self, root: &AccessPath) -> Vec<AccessPath> {
        let (mut paths, mut start) = (vec![root.clone()], 0);
        for _ in 0..LONGEST_PATH {
            let parts: Vec<_> = paths[start..].iter().flat_map(|path| self.parts(path)).collect();
            start = paths.len();
            paths.extend(parts);
        }
        paths
    }

    /// The access paths that are one step longer than `whole`.
    fn parts(&mut self, whole: &AccessPath) -> Vec<AccessPath> {
        let inner_access = match whole.access {
            // Go 1.26 can leave `&s[0].x` pointing into a dead stack buffer (golang/go#81612). The output would then be
            // unpredictable, so such addresses are not taken.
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

    /// An element of `slice`, with a guard unless the slice's minimum length covers the index.
    fn some_element(&mut self, slice: &AccessPath, element: &Type) -> AccessPath {
        let (index, needed) = if !self.in_initializer && self.chance(20) {
            (format!("len({})-1", slice.text), 1)
        } else if slice.min_len > 0 && self.chance(85) {
            (self.index_below(slice.min_len), slice.min_len)
        } else {
            let index = self.pick(&[0, 0, 0, 1, 1, 2]);
            (index.to_string(), index + 1)
        };
        let mut part = slice.part(&format!("{}[{index}]", primary(&slice.text)), element, Access::Address);
        part.guards.extend((needed > slice.min_len).then(|| format!("len({}) >= {needed}", slice.text)));
        AccessPath { is_slice_element: true, ..part }
    }

    /// The name of a local variable of this type.
    fn variable_of(&mut self, ty: &Type) -> Option<String> {
        let fitting: Vec<_> = self.current.scope.iter().filter(|variable| variable.ty.fits(ty)).collect();
        Some(self.rng.choice(fitting)?.text.clone())
    }

    /// An index from 0 to `length - 1`, which is either a constant or computed from a variable.
    fn index_below(&mut self, length: usize) -> String {
        let computed = match self.rng.u32(..3) {
            0 => self.variable_of(&Type::Count).map(|count| format!("{count}%{length}")),
            1 => self.variable_of(&INT).map(|number| format!("{number}&{}", length - 1)),
            _ => None,
        };
        computed.unwrap_or_else(|| self.rng.usize(..length).to_string())
    }

    /// A map key of type `ty`. It is usually one of only two constants, so that look-ups often find an entry.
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

    /// Adds `condition` to the guards of the current statement. Returns `None` if the statement can't have guards.
    pub(super) fn guard(&mut self, condition: &str) -> Option<()> {
        let guards = self.guards.as_mut()?;
        if !guards.iter().any(|guard| guard == condition) {
            guards.push(condition.to_owned());
        }
        Some(())
    }

    pub(super) fn guard_reading(&mut self, path: &AccessPath) -> Option<()> {
        path.read_guards().iter().try_for_each(|guard| self.guard(guard))
    }

    /// Makes sure that the slice or string `path` has at least `needed` elements, with a guard if necessary.
    pub(super) fn guard_length(&mut self, path: &AccessPath, needed: usize) -> Option<()> {
        if needed <= path.min_len { Some(()) } else { self.guard(&format!("len({}) >= {needed}", path.text)) }
    }

    /// Runs `write`, and also returns the guards that the written code needs.
    ///
    /// A call in a guarded statement can still make the guard false and cause a panic. Initializers must never panic,
    /// so code in them may not rely on guards at all.
    pub(super) fn collect_guards<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, Vec<String>) {
        let outer = std::mem::replace(&mut self.guards, (!self.in_initializer).then(Vec::new));
        let written = write(self);
        (written, std::mem::replace(&mut self.guards, outer).unwrap_or_default())
    }

    /// Writes a statement, and wraps it in an `if` if it needs guards. The statement must declare nothing, since the
    /// `if` would end the scope.
    pub(super) fn guarded(&mut self, write: impl FnOnce(&mut Self) -> Option<String>) -> Option<String> {
        let (statement, guards) = self.collect_guards(write);
        let statement = statement?;
        // A function that recovers sometimes leaves the guards out, so that panics are tested too.
        if guards.is_empty() || (self.current.recovers && self.chance(40)) {
            return Some(format!("{statement}\n"));
        }
        self.count_lines(2);
        Some(format!("if {} {{\n{statement}\n}}\n", guards.join(" && ")))
    }
}
