//! The built-in `print` and `println`, which Go implements in `runtime/print.go` without `fmt`.

use super::{float_text, plain_text};
use crate::go::eval::context::Context;
use crate::go::eval::{Flow, prices};
use crate::go::types::{Shape, Type};
use crate::message::message;
use crate::runtime::Feature;

/// Prints the operands as the built-in `print` does, or as `println` if `line` is set.
pub(crate) fn builtin_print<'v>(
    cx: &mut Context<'_>,
    operands: impl Iterator<Item = (Type, &'v [u64])>,
    line: bool,
) -> Flow {
    for (at, (ty, value)) in operands.enumerate() {
        cx.spend(prices::FORMATTED)?;
        let text = match cx.types.shape(ty) {
            Shape::Float(bits) if cx.target.has(Feature::ShortPrintedFloats) => {
                float_text(f64::from_bits(value[0]), *bits, 'g', None).into_bytes()
            }
            Shape::Float(_) => seven_digits(f64::from_bits(value[0])).into_bytes(),
            Shape::Slice(_) => cx
                .check_capacity(value[2])
                .map(|()| format!("[{}/{}]{:#x}", value[1], value[2], cx.address(value[0])).into_bytes())?,
            Shape::Pointer(_) | Shape::UnsafePointer | Shape::Map(..) | Shape::Chan(..) => {
                format!("{:#x}", cx.address(value[0])).into_bytes()
            }
            Shape::Bool | Shape::Int(_) | Shape::String => plain_text(cx, ty, value)?,
            _ => return Err(cx.unsupported(message!(phrase.print_interface))),
        };
        cx.print_error(if line && at > 0 { b" " } else { b"" })?;
        cx.print_error(&text)?;
    }
    cx.print_error(if line { b"\n" } else { b"" })
}

/// Formats a float as `println` does before Go 1.26, such as `+1.500000e+000`. `printfloat` in Go's runtime scales the
/// number by tens in floating point. This does the same, because the rounding errors of that show in the last digit.
fn seven_digits(value: f64) -> String {
    if !value.is_finite() {
        return float_text(value, 64, 'g', None);
    }
    let (mut rest, mut exponent) = (value.abs(), 0);
    if rest != 0.0 {
        while !(1.0..10.0).contains(&rest) && (rest >= 10.0 || exponent <= 0) {
            (rest, exponent) = if rest >= 10.0 { (rest / 10.0, exponent + 1) } else { (rest * 10.0, exponent - 1) };
        }
        // This adds half a unit of the seventh digit, to round the number. A carry can make it 10 again.
        rest += (0..7).fold(5.0, |half, _| half / 10.0);
        if rest >= 10.0 {
            (rest, exponent) = (rest / 10.0, exponent + 1);
        }
    }
    let remainders = std::iter::successors(Some(rest), |rest| Some(rest.fract() * 10.0));
    let digits: String = remainders.take(7).map(|rest| char::from(b'0' + rest as u8)).collect();
    format!("{}{}.{}e{exponent:+04}", if value.is_sign_negative() { '-' } else { '+' }, &digits[..1], &digits[1..])
}
