//! Comparing values of any type.

use std::cmp::Ordering;

use super::{Flow, Machine, Stop};
use crate::go::types::{Shape, Type};
use crate::limits;

impl Machine<'_> {
    /// The order of two numbers or strings. A NaN has none.
    pub(super) fn order(&mut self, ty: Type, a: &[u64], b: &[u64]) -> Flow<Option<Ordering>> {
        Ok(match self.types.shape(ty) {
            Shape::String => {
                self.spend(a[1].min(b[1]) / 32)?;
                Some(self.text(a).cmp(&self.text(b)))
            }
            Shape::Float(_) => f64::from_bits(a[0]).partial_cmp(&f64::from_bits(b[0])),
            Shape::Int(int) if int.signed => Some((a[0] as i64).cmp(&(b[0] as i64))),
            _ => Some(a[0].cmp(&b[0])),
        })
    }

    /// The parts of a struct or array that take part in comparisons, each with its offset.
    pub(super) fn compared_parts(&self, ty: Type) -> Box<dyn Iterator<Item = (Type, usize)>> {
        match self.types.shape(ty) {
            _ if self.types.cells(ty) == 0 => Box::new(std::iter::empty()),
            Shape::Array(len, element) => {
                let (element, cells) = (*element, self.types.cells(*element));
                Box::new((0..*len as usize).map(move |at| (element, at * cells)))
            }
            _ => {
                let fields =
                    self.types.fields(ty).iter().zip(self.types.offsets(ty)).filter(|(field, _)| &*field.name != "_");
                Box::new(
                    fields.map(|(field, offset)| (field.ty, offset.cells as usize)).collect::<Vec<_>>().into_iter(),
                )
            }
        }
    }

    pub(super) fn equal(&mut self, ty: Type, a: &[u64], b: &[u64]) -> Flow<bool> {
        self.equal_within(ty, a, b, 0)
    }

    fn equal_within(&mut self, ty: Type, a: &[u64], b: &[u64], depth: usize) -> Flow<bool> {
        self.descend(depth)?;
        match self.types.shape(ty) {
            Shape::Struct(_) | Shape::Array(..) => {
                for (part, at) in self.compared_parts(ty) {
                    if !self.equal_within(part, &a[at..], &b[at..], depth + 1)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Shape::Interface(_) => match (self.unboxed([a[0], a[1]]), self.unboxed([b[0], b[1]])) {
                (Some((held, _)), Some(_)) if a[0] == b[0] && !self.types.layout(held).comparable => {
                    Err(self.runtime_error(&format!("comparing uncomparable type {}", self.type_name(held)?)))
                }
                (Some((held, x)), Some((_, y))) if a[0] == b[0] => self.equal_within(held, &x, &y, depth + 1),
                _ => Ok(a[0] == b[0]),
            },
            Shape::Pointer(to) if a[0] != 0 && b[0] != 0 && self.types.cells(*to) == 0 => Err(self.undecidable(
                "Go does not say whether pointers to values of size zero are equal",
                "give the type a field",
            )),
            _ => Ok(self.order(ty, a, b)? == Some(Ordering::Equal)),
        }
    }

    /// Accounts for one step into a value, which interfaces and slices can nest without end.
    pub(super) fn descend(&mut self, depth: usize) -> Flow {
        if depth > limits::NESTING { Err(Stop::Refuse(limits::too_deep(self.span()))) } else { self.spend(4) }
    }

    /// The order in which `fmt` prints map keys.
    pub(super) fn key_order(&mut self, ty: Type, a: &[u64], b: &[u64]) -> Flow<Ordering> {
        match self.types.shape(ty) {
            Shape::Struct(_) | Shape::Array(..) => {
                let orders = self.compared_parts(ty).map(|(part, at)| self.key_order(part, &a[at..], &b[at..]));
                { orders }.find(|order| !matches!(order, Ok(Ordering::Equal))).unwrap_or(Ok(Ordering::Equal))
            }
            shape if shape.is_ordered() || shape.is_bool() => Ok(self.order(ty, a, b)?.unwrap_or(Ordering::Equal)),
            _ => Err(self.undecidable("fmt orders these map keys by their addresses", "print the map key by key")),
        }
    }
}
