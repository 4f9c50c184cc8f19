//! The values of Go's constants, and arithmetic on them. Numbers are exact fractions of any size, so `1.0 / 3 * 3` is
//! 1.

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::syntax::BinaryOp;
use super::types::Int;

/// The value of a constant, without its type. `2` and `2.0` are the same value here.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Constant {
    Bool(bool),
    Number(Rc<BigRational>),
    String(Rc<[u8]>),
}

impl Constant {
    pub(crate) fn int(value: impl Into<BigInt>) -> Self {
        Self::Number(Rc::new(BigRational::from_integer(value.into())))
    }

    pub(crate) fn number(&self) -> Option<&BigRational> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The value, if it is a whole number.
    pub(crate) fn integer(&self) -> Option<&BigInt> {
        self.number().filter(|number| number.is_integer()).map(BigRational::numer)
    }

    pub(crate) fn to_i128(&self) -> Option<i128> {
        self.integer()?.to_i128()
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.number().is_some_and(Zero::is_zero)
    }

    /// Whether the value is a whole number in the range of the integer type `int`.
    pub(crate) fn fits(&self, int: Int) -> bool {
        self.to_i128().is_some_and(|value| int.holds(value))
    }

    /// The nearest float of 32 or 64 `bits`. `None` means that the value is too large for it, or is not a number.
    pub(crate) fn to_float(&self, bits: u8) -> Option<f64> {
        let exact = self.number()?;
        let mut nearest = exact.to_f64()?;
        if bits == 32 {
            // Rounding to 64 bits and then to 32 could go wrong near a tie. It can't if an inexact 64-bit result is
            // first moved to its neighbour with an odd last bit, which is known as rounding to odd.
            let order = exact.cmp(&BigRational::from_float(nearest)?);
            if order != Ordering::Equal && nearest.to_bits() & 1 == 0 {
                nearest = if order == Ordering::Greater { nearest.next_up() } else { nearest.next_down() };
            }
            nearest = f64::from(nearest as f32);
        }
        // Adding zero turns -0.0 into 0.0, because Go's constants have no negative zero.
        nearest.is_finite().then_some(nearest + 0.0)
    }

    /// The value rounded to a float of 32 or 64 `bits`, as a constant again.
    pub(crate) fn rounded(&self, bits: u8) -> Option<Self> {
        BigRational::from_float(self.to_float(bits)?).map(|number| Self::Number(Rc::new(number)))
    }

    /// Computes `self op other`. The caller has checked that the operator is defined for the operands. With `integers`,
    /// division drops the remainder. `None` means a division by zero, or a shift count that is out of range.
    pub(crate) fn apply(&self, op: BinaryOp, other: &Self, integers: bool) -> Option<Self> {
        use BinaryOp::*;
        if op.is_comparison() {
            return Some(Self::Bool(holds(op, Some(self.cmp(other)))));
        }
        let (a, b) = match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => return Some(Self::Bool(if op == AndAnd { *a && *b } else { *a || *b })),
            (Self::String(a), Self::String(b)) => return Some(Self::String([&a[..], &b[..]].concat().into())),
            _ => (self.number()?, other.number()?),
        };
        let (x, y) = (a.numer(), b.numer());
        Some(match op {
            Div | Rem if b.is_zero() => return None,
            Add => Self::Number(Rc::new(a + b)),
            Sub => Self::Number(Rc::new(a - b)),
            Mul => Self::Number(Rc::new(a * b)),
            Div if !integers => Self::Number(Rc::new(a / b)),
            Div => Self::int(x / y),
            Rem => Self::int(x % y),
            And => Self::int(x & y),
            Or => Self::int(x | y),
            Xor => Self::int(x ^ y),
            AndNot => Self::int(x & !y),
            Shl => Self::int(x << y.to_u16()?),
            _ => Self::int(x >> y.to_u16()?),
        })
    }

    /// Roughly how many bits the value takes. For a fraction, that is the longer of its numerator and its denominator.
    pub(crate) fn bits(&self) -> u64 {
        match self {
            Self::Bool(_) => 1,
            Self::Number(number) => number.numer().abs().bits().max(number.denom().bits()),
            Self::String(bytes) => bytes.len() as u64 * 8,
        }
    }
}

/// Whether the comparison `op` is true of two operands that are in this `order`. `None` means that one of them is NaN.
#[inline(always)]
pub(crate) fn holds(op: BinaryOp, order: Option<Ordering>) -> bool {
    let Some(order) = order else { return op == BinaryOp::Ne };
    match op {
        BinaryOp::Eq => order.is_eq(),
        BinaryOp::Ne => order.is_ne(),
        BinaryOp::Lt => order.is_lt(),
        BinaryOp::Le => order.is_le(),
        BinaryOp::Gt => order.is_gt(),
        _ => order.is_ge(),
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(number) if number.is_integer() => write!(f, "{}", number.numer()),
            Self::Number(number) => write!(f, "{}", number.to_f64().unwrap_or(f64::NAN)),
            Self::String(bytes) => write!(f, "{:?}", String::from_utf8_lossy(bytes)),
        }
    }
}
