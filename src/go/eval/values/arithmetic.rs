//! Arithmetic and conversions on numbers. An integer's cell holds it extended to 64 bits, and a float's cell holds the
//! bits of a `float64`, even for a `float32`.

use crate::go::code::Number;
use crate::go::constant::holds;
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::syntax::BinaryOp::{self, *};
use crate::go::types::Int;
use crate::message::message;

pub(crate) const INT64: Int = Int { bits: 64, signed: true };

/// Applies an arithmetic, bitwise or shift operator to integers of the type `int`, wrapping around as Go does. Returns
/// `None` for a division by zero.
#[inline(always)]
pub(crate) fn integer(op: BinaryOp, int: Int, a: u64, b: u64) -> Option<u64> {
    let exact = match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        Div | Rem if b == 0 => return None,
        Div if int.signed => (a as i64).wrapping_div(b as i64) as u64,
        Rem if int.signed => (a as i64).wrapping_rem(b as i64) as u64,
        Div => a / b,
        Rem => a % b,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        AndNot => a & !b,
        Shr if int.signed => (a as i64 >> b.min(63)) as u64,
        // Only shifts are left. In Go, a shift by the whole width or more shifts out every bit.
        _ if b > 63 => 0,
        Shl => a << b,
        _ => a >> b,
    };
    Some(int.wrap(exact))
}

#[inline(always)]
pub(crate) fn compare(op: BinaryOp, signed: bool, a: u64, b: u64) -> bool {
    holds(op, Some(if signed { (a as i64).cmp(&(b as i64)) } else { a.cmp(&b) }))
}

#[inline(always)]
pub(crate) fn int64_to_float(value: u64) -> u64 {
    (value as i64 as f64).to_bits()
}

/// Rounds `value` to the precision of a float type with this many bits.
#[inline(always)]
fn rounded(value: f64, bits: u8) -> f64 {
    if bits == 32 { f64::from(value as f32) } else { value }
}

/// Applies an arithmetic or comparison operator to floats of a type with this many bits.
#[inline(always)]
pub(crate) fn float(op: BinaryOp, bits: u8, a: u64, b: u64) -> u64 {
    let (a, b) = (f64::from_bits(a), f64::from_bits(b));
    let exact = match op {
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        Div => a / b,
        _ => return holds(op, a.partial_cmp(&b)).into(),
    };
    rounded(exact, bits).to_bits()
}

impl Context<'_> {
    /// Refuses the product `a * b` if it has to be rounded and the program adds floats anywhere. On arm64 the compiler
    /// may turn `a*b + c` into one instruction that does not round the product, and the model can't tell where it does.
    pub(crate) fn check_unfused(&self, bits: u8, a: u64, b: u64) -> Flow {
        let [product, a, b] = [float(Mul, bits, a, b), a, b].map(f64::from_bits);
        if self.executable.adds_floats && a.mul_add(b, -product) != 0.0 {
            let message = message!(error.fused);
            return Err(self.undecidable(message, message!(hint.other_arch)));
        }
        Ok(())
    }

    /// Converts a number to another numeric type. A conversion whose result Go leaves to the processor is refused.
    pub(crate) fn convert_number(&self, from: Number, to: Number, value: u64) -> Flow<u64> {
        Ok(match (from, to) {
            (Number::Int(_), Number::Int(int)) => int.wrap(value),
            (Number::Float(_), Number::Float(bits)) => rounded(f64::from_bits(value), bits).to_bits(),
            (Number::Int(int), Number::Float(bits)) => {
                if int.signed && bits == 64 {
                    return Ok(int64_to_float(value));
                }
                let whole = if int.signed { i128::from(value as i64) } else { i128::from(value) };
                // Some 32-bit architectures convert an integer to `float32` by way of `float64`, and so round it twice.
                if bits == 32 && self.target.arch().word() == 4 && whole as f64 as f32 != whole as f32 {
                    return Err(self.undecidable(message!(error.rounding), message!(hint.float64)));
                }
                if bits == 32 { f64::from(whole as f32) } else { whole as f64 }.to_bits()
            }
            (Number::Float(_), Number::Int(int)) => {
                let float = f64::from_bits(value);
                if float.is_nan() || !int.holds(float as i128) {
                    let message = message!(error.float_range, float);
                    return Err(self.undecidable(message, message!(hint.keep_in_range)));
                }
                float as i128 as u64
            }
        })
    }
}
