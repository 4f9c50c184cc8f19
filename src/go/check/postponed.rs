//! The checks that have to wait until all types are complete. In `type Node struct{ edges map[Node]int }`, it is not
//! yet known whether `Node` is comparable when the map type is read.

use super::Checker;
use crate::diagnostic::{Result, invalid};
use crate::go::types::Type;
use crate::limits::{self, Limit};
use crate::message::message;

pub(super) enum Postponed {
    /// The type must not contain itself or be too large.
    Measurable(Type),
    /// The type is the key of a map, and must be comparable.
    MapKey(Type),
    /// The first type is a type argument, and must satisfy the second, which is its constraint.
    Satisfies(Type, Type),
    /// The type is embedded in a struct, through a pointer if the flag is set, and must be allowed there.
    Embeddable(Type, bool),
}

impl Checker<'_> {
    pub(super) fn check_postponed(&mut self) -> Result<()> {
        for (check, span) in std::mem::take(&mut self.postponed) {
            match check {
                Postponed::Measurable(ty) => {
                    if self.measure(ty, span)?.size > limits::VALUE_BYTES && !self.is_type_only() {
                        return Err(Limit::ValueBytes.at(span));
                    }
                }
                Postponed::MapKey(ty) if !self.measure(ty, span)?.comparable => {
                    return Err(invalid(span, message!(compiler.map_key, ty = self.types.name(ty))));
                }
                Postponed::MapKey(_) => {}
                Postponed::Embeddable(ty, pointer) => self.check_embeddable(ty, pointer, span)?,
                Postponed::Satisfies(ty, constraint) => self.check_satisfies(ty, constraint, span)?,
            }
        }
        Ok(())
    }
}
