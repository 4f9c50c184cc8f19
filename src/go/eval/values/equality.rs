//! Compares, orders and hashes values of any type. Each operand is a slice that starts with the value's cells, and may
//! go on past them.

use std::cmp::Ordering;
use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::go::constant::holds;
use crate::go::eval::context::Context;
use crate::go::eval::{Flow, prices};
use crate::go::syntax::BinaryOp;
use crate::go::types::{Shape, Type, Types};
use crate::message::message;

/// The elements of an array, or the fields of a struct other than `_`, which `==` ignores. Each comes with its offset
/// in cells.
fn compared_parts(types: &Types, ty: Type) -> impl Iterator<Item = (Type, usize)> {
    let (len, element) = match *types.shape(ty) {
        Shape::Array(len, element) if types.cells(element) > 0 => (len as usize, element),
        _ => (0, ty),
    };
    let placed = types
        .fields(ty)
        .iter()
        .scan(0, |end, field| Some((field, std::mem::replace(end, *end + types.cells(field.ty)))));
    let fields = placed.filter(|(field, _)| &*field.name != "_").map(|(field, at)| (field.ty, at));
    fields.chain((0..len).map(move |at| (element, at * types.cells(element))))
}

impl Context<'_> {
    /// Compares two numbers or strings. Returns `None` if either is a NaN.
    pub(crate) fn order(&self, ty: Type, a: &[u64], b: &[u64]) -> Flow<Option<Ordering>> {
        Ok(match self.types.shape(ty) {
            Shape::String => {
                let shared = a[1].min(b[1]);
                Some(self.text(&[a[0], shared])?.cmp(&self.text(&[b[0], shared])?).then(a[1].cmp(&b[1])))
            }
            Shape::Float(_) => f64::from_bits(a[0]).partial_cmp(&f64::from_bits(b[0])),
            Shape::Int(int) if int.signed => Some((a[0] as i64).cmp(&(b[0] as i64))),
            _ => Some(a[0].cmp(&b[0])),
        })
    }

    /// Compares two numbers or strings as `cmp.Compare` does, for which a NaN is less than every other number.
    pub(crate) fn compare(&self, ty: Type, a: &[u64], b: &[u64]) -> Flow<Ordering> {
        Ok(self.order(ty, a, b)?.unwrap_or_else(|| f64::from_bits(b[0]).is_nan().cmp(&f64::from_bits(a[0]).is_nan())))
    }

    /// The built-in `min` if `op` is [`BinaryOp::Lt`], and `max` if it is [`BinaryOp::Gt`]. As in Go, a NaN operand
    /// gives NaN, and −0 counts as less than +0.
    pub(crate) fn min_or_max<'v>(&self, op: BinaryOp, ty: Type, a: &'v [u64], b: &'v [u64]) -> Flow<&'v [u64]> {
        let order = match (self.types.shape(ty), [a, b].map(|value| f64::from_bits(value[0]))) {
            (Shape::Float(_), [x, y]) if x.is_nan() || y.is_nan() => return Ok(if x.is_nan() { a } else { b }),
            (Shape::Float(_), [x, y]) => Some(y.total_cmp(&x)),
            _ => self.order(ty, b, a)?,
        };
        Ok(if holds(op, order) { b } else { a })
    }

    /// Go's `==`. It panics if two interfaces hold the same type and that type is not comparable.
    pub(crate) fn equal(&self, ty: Type, a: &[u64], b: &[u64]) -> Flow<bool> {
        self.equal_within(ty, a, b, 0)
    }

    fn equal_within(&self, ty: Type, a: &[u64], b: &[u64], depth: usize) -> Flow<bool> {
        self.visit_part(depth)?;
        let layout = self.types.layout(ty);
        match self.types.shape(ty) {
            _ if layout.bitwise => self
                .spend(prices::moved_cells(layout.cells))
                .map(|()| a[..layout.cells as usize] == b[..layout.cells as usize]),
            Shape::String => Ok(a[1] == b[1] && (a[0] == b[0] || self.text(a)? == self.text(b)?)),
            Shape::Struct(_) | Shape::Array(..) => {
                for (part, at) in compared_parts(self.types, ty) {
                    if !self.equal_within(part, &a[at..], &b[at..], depth + 1)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Shape::Interface(_) if a[0] != b[0] || a[0] == 0 => Ok(a[0] == b[0]),
            Shape::Interface(_) => {
                let [(held, x), (_, y)] =
                    [a, b].map(|value| self.unboxed([value[0], value[1]]).expect("it is not nil"));
                if !self.types.layout(held).comparable {
                    self.check_not_reflected(held)?;
                    return Err(self.runtime_error(&format!("comparing uncomparable type {}", self.type_name(held)?)));
                }
                self.equal_within(held, &x, &y, depth + 1)
            }
            Shape::Pointer(to) if a[0] != 0 && b[0] != 0 && self.types.cells(*to) == 0 => {
                Err(self.undecidable(message!(error.zero_size_pointers), message!(hint.give_field)))
            }
            _ => Ok(self.order(ty, a, b)? == Some(Ordering::Equal)),
        }
    }

    /// Feeds a map key to `hasher`, so that equal keys hash alike. It panics as Go does if the key holds an interface
    /// whose dynamic type is not comparable.
    pub(crate) fn hash(&self, ty: Type, key: &[u64], hasher: &mut FxHasher, depth: usize) -> Flow {
        self.visit_part(depth)?;
        match self.types.shape(ty) {
            Shape::Struct(_) | Shape::Array(..) => compared_parts(self.types, ty)
                .try_for_each(|(part, at)| self.hash(part, &key[at..], hasher, depth + 1))?,
            Shape::String => hasher.write(&self.text(key)?),
            Shape::Interface(_) => {
                hasher.write_u64(key[0]);
                if let Some((held, value)) = self.unboxed([key[0], key[1]]) {
                    if !self.types.layout(held).comparable {
                        self.check_not_reflected(held)?;
                        return Err(self.runtime_error(&format!("hash of unhashable type {}", self.type_name(held)?)));
                    }
                    self.hash(held, &value, hasher, depth + 1)?;
                }
            }
            Shape::Float(_) if f64::from_bits(key[0]).is_nan() => return Err(self.unsupported("NaN as a map key")),
            // Adding zero turns −0 into +0. The two are equal, so they must have the same hash.
            Shape::Float(_) => hasher.write_u64((f64::from_bits(key[0]) + 0.0).to_bits()),
            Shape::Pointer(to) if self.types.cells(*to) == 0 => {
                return Err(self.unsupported("a pointer to a value of size zero as a map key"));
            }
            _ => hasher.write_u64(key[0]),
        }
        Ok(())
    }

    /// A stable merge sort with a comparison that can fail, which Rust's own sorts don't allow. It stops at the first
    /// failure.
    pub(crate) fn sort_by<T: Copy>(&self, items: &mut [T], order: &impl Fn(&T, &T) -> Flow<Ordering>) -> Flow {
        if items.len() < 2 {
            return Ok(());
        }
        let (left, right) = items.split_at_mut(items.len() / 2);
        self.sort_by(left, order).and_then(|()| self.sort_by(right, order))?;
        // The left half is copied out, and merged with the right half, which stays in place.
        let left = left.to_vec();
        let mut next_right = items.len() / 2;
        let mut to = 0;
        for own in left {
            while next_right < items.len() && order(&items[next_right], &own)?.is_lt() {
                items[to] = items[next_right];
                to += 1;
                next_right += 1;
            }
            items[to] = own;
            to += 1;
        }
        self.spend(prices::PART * items.len() as u64)
    }

    /// Compares two map keys for the order in which `fmt` prints them, as `compare` in Go's `internal/fmtsort` does.
    pub(crate) fn key_order(&self, ty: Type, a: &[u64], b: &[u64]) -> Flow<Ordering> {
        self.spend(prices::PART)?;
        match self.types.shape(ty) {
            Shape::Struct(_) | Shape::Array(..) => {
                for (part, at) in compared_parts(self.types, ty) {
                    let order = self.key_order(part, &a[at..], &b[at..])?;
                    if order.is_ne() {
                        return Ok(order);
                    }
                }
                Ok(Ordering::Equal)
            }
            shape if shape.is_ordered() || shape.is_bool() => self.compare(ty, a, b),
            _ => Err(self.undecidable(message!(error.keys_by_address), message!(hint.map_key_by_key))),
        }
    }
}
