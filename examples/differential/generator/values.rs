//! Expressions of any type.

use super::bodies::BodyKind;
use super::random::weight_if;
use super::text::{list, primary};
use super::types::{Constraint, Field, Type};
use super::{DEEPEST_BLOCK, Generator};

/// From this depth on, an expression is kept simple, with no calls and few operations.
const DEEPEST_EXPRESSION: u32 = 3;

impl Generator {
    /// An expression of exactly the type `ty`, so that `:=` would give a variable that type.
    pub(super) fn value(&mut self, ty: &Type) -> String {
        if ty.is_slice() {
            return self.slice_value(ty, 0);
        }
        self.deeper(|g| {
            g.one_of(&[
                (if ty.constraint().is_some() { 60 } else { 10 }, &|g| g.read(ty)),
                (g.call_weight(), &|g| g.call_for(ty)),
                (weight_if(g.may_nest(), 6), &|g| g.operation(ty)),
                (weight_if(g.may_nest(), 1), &|g| g.part_of_value(ty)),
                (4, &|g| Some(g.fresh_value(ty))),
            ])
        })
    }

    /// An expression that can be assigned to this type, perhaps by an implicit conversion.
    pub(super) fn assignable(&mut self, ty: &Type) -> String {
        let is_interface = matches!(ty, Type::Any { .. } | Type::Interface(_));
        self.one_of(&[
            (20, &|g| Some(g.value(ty))),
            (weight_if(is_interface, 60), &|g| Some(g.dynamic_value(ty))),
            (weight_if(ty.is_integer() && *ty != Type::Count, 15), &|g| Some(g.rng.u32(1..100).to_string())),
            (weight_if(ty.is_slice() || matches!(ty, Type::Any { .. }), 2), &|_| Some("nil".to_owned())),
            (weight_if(*ty == Type::Error, 30), &|_| Some("nil".to_owned())),
            (weight_if(ty.is_slice(), 4), &|g| Some(g.value(&ty.underlying()))),
        ])
    }

    pub(super) fn assignables(&mut self, types: &[Type]) -> String {
        list(types.iter().map(|ty| self.assignable(ty)))
    }

    /// Runs `write` to write an operand, which is one level deeper in the current expression.
    pub(super) fn deeper<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.expression_depth += 1;
        let written = write(self);
        self.expression_depth -= 1;
        written
    }

    /// Whether the current expression is shallow enough to have operands that are calls or operations.
    pub(super) fn may_nest(&self) -> bool {
        self.expression_depth < DEEPEST_EXPRESSION && self.block_depth < DEEPEST_BLOCK
    }

    /// The weight for a production that writes a call at the current depth.
    pub(super) fn call_weight(&self) -> u32 {
        match self.expression_depth {
            _ if !self.may_nest() => 0,
            0 | 1 => {
                if self.mixes_effects {
                    4
                } else {
                    2
                }
            }
            _ => weight_if(self.mixes_effects, 2),
        }
    }

    /// An access path of type `ty`, as an operand.
    pub(super) fn read(&mut self, ty: &Type) -> Option<String> {
        Some(self.readable_path(|path| path.ty.fits(ty))?.text)
    }

    fn operation(&mut self, ty: &Type) -> Option<String> {
        match ty {
            Type::Pointer(target) => self.address(target),
            Type::Array(length, element) if self.minor >= 20 && self.chance(25) => {
                Some(format!("({ty})({})", self.slice_value(&element.slice(), *length)))
            }
            Type::Func(signature) => self.function_reference(signature),
            Type::Error => self.library_value(ty),
            _ => self.scalar_operation(ty),
        }
    }

    fn address(&mut self, target: &Type) -> Option<String> {
        if let Type::Array(length, element) = target
            && self.minor >= 17
            && self.chance(25)
        {
            return Some(format!("(*{target})({})", self.slice_value(&element.slice(), *length)));
        }
        Some(format!("&{}", self.readable_path(|path| path.ty == *target && path.is_addressable())?.text))
    }

    /// A value of type `ty` that is an element, a field or a dereference of an expression other than a variable, as in
    /// `f()[0]`, `f().x` or `*f()`.
    pub(super) fn part_of_value(&mut self, ty: &Type) -> Option<String> {
        if ty.must_not_be_nil() || *ty == Type::Count {
            return None;
        }
        self.first_of(&[
            (weight_if(self.current.elements.contains(ty), 3), &|g| {
                Some(format!("{}[0]", primary(&g.slice_value(&ty.slice(), 1))))
            }),
            (3, &|g| {
                let whole = g.named_type()?;
                let Type::Struct(fields) = whole.underlying() else { return None };
                let field = g.pick_where(fields, |field| field.ty == *ty)?;
                let whole = if g.chance(30) { whole.pointer() } else { whole };
                Some(format!("{}.{}", primary(&g.value(&whole)), field.name))
            }),
            (1, &|g| Some(format!("*{}", g.call_for(&ty.pointer())?))),
        ])
    }

    /// A new value of type `ty`, such as a constant, a composite literal or a function literal. It works even if
    /// nothing of that type is in scope.
    pub(super) fn fresh_value(&mut self, ty: &Type) -> String {
        match ty.underlying() {
            Type::Slice(_) => self.slice_literal(ty, 0),
            Type::Array(length, element) => {
                let count = self.pick(&[0, 1, length.min(3)]);
                format!("{ty}{{{}}}", list((0..count).map(|_| self.element_in_literal(&element))))
            }
            Type::Struct(fields) => format!("{ty}{{{}}}", self.field_values(ty, &fields)),
            Type::Map(..) if self.chance(40) => format!("make({ty})"),
            Type::Map(key, value) => {
                let entries = 0..self.rng.usize(..3);
                let entry = |n| format!("{}: {}", Self::constant_key(&key, n), self.element_in_literal(&value));
                format!("{ty}{{{}}}", list(entries.map(entry)))
            }
            Type::Pointer(target) => match target.underlying() {
                Type::Struct(_) | Type::Array(..) if self.chance(85) => format!("&{}", self.fresh_value(&target)),
                Type::Slice(_) if self.chance(50) => format!("&{}", self.slice_literal(&target, 0)),
                _ => format!("new({target})"),
            },
            Type::Func(signature) => self.function_literal(&signature, BodyKind::Arbitrary).0,
            Type::Any { .. } | Type::Interface(_) => format!("{ty}({})", self.dynamic_value(ty)),
            Type::Error => format!("errors.New({})", self.string_constant()),
            Type::Parameter(_, constraint) if *constraint != Constraint::Integer => {
                let variable = if ty.must_not_be_nil() { self.read(ty) } else { None };
                variable.unwrap_or_else(|| format!("*new({ty})"))
            }
            _ => self.constant(ty),
        }
    }

    /// An element for a composite literal. If it is a composite literal itself, its type is sometimes left out.
    pub(super) fn element_in_literal(&mut self, ty: &Type) -> String {
        let can_elide_type = matches!(ty.underlying(), Type::Struct(_) | Type::Array(..) | Type::Slice(_));
        if can_elide_type && ty.constraint().is_none() && self.chance(50) {
            return self.deeper(|g| g.fresh_value(ty)).replacen(&ty.to_string(), "", 1);
        }
        self.deeper(|g| g.assignable(ty))
    }

    /// The inside of a struct literal: either all the fields in order, or some of them by name.
    fn field_values(&mut self, ty: &Type, fields: &[Field]) -> String {
        let is_recursive = |field: &Field| field.ty == ty.pointer();
        if fields.len() < 4 && !fields.iter().any(is_recursive) && self.chance(35) {
            return list(fields.iter().map(|field| self.assignable(&field.ty)));
        }
        list(fields.iter().filter_map(|field| {
            let percent = if is_recursive(field) { weight_if(self.may_nest(), 30) } else { 55 };
            self.chance(percent).then(|| format!("{}: {}", field.name, self.assignable(&field.ty)))
        }))
    }
}
