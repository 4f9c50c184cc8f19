//! Packages `math`, `math/bits` and `cmp`.

use super::slices::element;
use super::{Arguments, PendingTask, Rows};
use crate::go::eval::context::Context;
use crate::go::eval::{Flow, Value};
use crate::go::syntax::BinaryOp;
use crate::go::types::Type;
use crate::message::message;

/// A `float64` can hold every integer below this exactly.
const EXACT_INTEGERS: u64 = 1 << f64::MANTISSA_DIGITS;
/// `math.Pow` accepts powers of two up to this exponent, well short of where a `float64` or its reciprocal would lose
/// precision.
const LARGEST_EXPONENT: u32 = 1000;
/// The highest power of two by which `math.Pow` multiplies an odd factor, which may itself have 53 bits.
const LARGEST_SCALE: u32 = 900;

pub(super) const ROWS: Rows = &[
    ("bits.Len bits.Len32 bits.Len64", |_, args| args.give(u64::from(64 - args.cells(0)[0].leading_zeros()))),
    ("bits.OnesCount bits.OnesCount32 bits.OnesCount64", |_, args| args.give(u64::from(args.cells(0)[0].count_ones()))),
    ("bits.TrailingZeros bits.TrailingZeros32 bits.TrailingZeros64", |cx, args| {
        args.give(u64::from(args.cells(0)[0].trailing_zeros()).min(8 * cx.types.layout(args.ty(0)).size))
    }),
    ("cmp.Compare", |cx, args| args.give(cx.compare(args.ty(0), args.cells(0), args.cells(1))?)),
    ("cmp.Less", |cx, args| args.give(cx.compare(args.ty(0), args.cells(0), args.cells(1))?.is_lt())),
    ("cmp.Or", first_nonzero),
    ("math.Abs", |_, args| args.give(args.float(0).abs())),
    ("math.Ceil", |_, args| args.give(args.float(0).ceil())),
    ("math.Floor", |_, args| args.give(args.float(0).floor())),
    ("math.Max", |cx, args| min_or_max(cx, args, BinaryOp::Gt, f64::INFINITY)),
    ("math.Min", |cx, args| min_or_max(cx, args, BinaryOp::Lt, f64::NEG_INFINITY)),
    ("math.Round", |_, args| args.give(args.float(0).round())),
    ("math.RoundToEven", |_, args| args.give(args.float(0).round_ties_even())),
    ("math.Trunc", |_, args| args.give(args.float(0).trunc())),
    ("math.Mod", |_, args| args.give(args.float(0) % args.float(1))),
    ("math.Copysign", |cx, args| args.give(args.float(0).copysign(no_nan(cx, args.float(1))?))),
    ("math.Signbit", |cx, args| args.give(no_nan(cx, args.float(0))?.is_sign_negative())),
    ("math.Float64bits", |cx, args| args.give(no_nan(cx, args.float(0))?)),
    ("math.Float64frombits", |_, args| args.give(args.cells(0)[0])),
    ("math.Inf", |_, args| args.give(f64::INFINITY.copysign(args.int(0) as f64))),
    ("math.IsInf", |_, args| {
        args.give(args.float(0).is_infinite() && args.float(0) * args.int(1) as f64 != f64::NEG_INFINITY)
    }),
    ("math.NaN", |_, args| args.give(f64::NAN)),
    ("math.IsNaN", |_, args| args.give(args.float(0).is_nan())),
    ("math.Pow", power),
    ("math.Sqrt", |_, args| args.give(args.float(0).sqrt())),
];

/// `math.Min` or `math.Max`. `furthest` is the infinity that beats every number. Architectures differ on whether it
/// also beats a NaN, so that case is refused.
fn min_or_max(cx: &Context<'_>, args: Arguments<'_>, op: BinaryOp, furthest: f64) -> Flow<PendingTask> {
    let both = [args.float(0), args.float(1)];
    if both.contains(&furthest) && both.iter().any(|value| value.is_nan()) {
        return Err(cx.unsupported(format_args!("{} of NaN and an infinity", args.path())));
    }
    args.give(cx.min_or_max(op, Type::FLOAT64, args.cells(0), args.cells(1))?[0])
}

/// Refuses a NaN, for functions that would reveal its sign or its other bits.
fn no_nan(cx: &Context<'_>, value: f64) -> Flow<f64> {
    if value.is_nan() { Err(cx.undecidable(message!(error.nan_bits), message!(hint.is_nan))) } else { Ok(value) }
}

/// Computes `base` to the power of `exponent` if no multiplication on the way has to round.
fn exact_power((base, exponent): (i64, i64)) -> Option<f64> {
    let times = u32::try_from(exponent.unsigned_abs()).ok().filter(|times| *times <= LARGEST_EXPONENT)?;
    // The base is split into an odd factor, which needs bits of precision, and a power of two, which does not. The
    // remainder is for a base of zero, which has 64 trailing zeros.
    let twos = base.trailing_zeros() % i64::BITS;
    let odd = (base >> twos).checked_pow(times).filter(|odd| odd.unsigned_abs() < EXACT_INTEGERS)?;
    let scale = twos * times;
    if scale > if odd.abs() == 1 { LARGEST_EXPONENT } else { LARGEST_SCALE } {
        return None;
    }
    // A float's exponent is stored with a bias of 1023, above the 52 bits of its fraction.
    let two_to_the_scale = f64::from_bits(u64::from(1023 + scale) << 52);
    let product = odd as f64 * two_to_the_scale;
    Some(if exponent < 0 { 1.0 / product } else { product })
}

/// `math.Pow`. Go multiplies step by step and may round at each step, so its last digit can differ from Rust's. The
/// model answers only where at most the last step rounds, and refuses everything else.
fn power(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (base, exponent) = (args.float(0), args.float(1));
    let whole =
        |value: f64| Some(value as i64).filter(|whole| *whole as f64 == value && whole.unsigned_abs() < EXACT_INTEGERS);
    let result = match exponent {
        0.0 => Some(1.0),
        1.0 => Some(base),
        0.5 if base > 0.0 => Some(base.sqrt()),
        2.0 if (base * base).is_normal() => Some(base * base),
        _ => whole(base).filter(|_| base.to_bits() != (-0f64).to_bits()).zip(whole(exponent)).and_then(exact_power),
    };
    args.give(result.ok_or_else(|| cx.unsupported(message!(phrase.pow)))?)
}

/// `cmp.Or`, which returns its first argument that is not the zero value.
fn first_nonzero(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, list) = (args.element_type(cx, 0), args.slice(0));
    let zero = Value::from_elem(0, elem.cells as usize);
    for at in 0..list.len {
        let value = element(cx, list, at, elem)?;
        if !cx.equal(elem.ty, &value, &zero)? {
            return args.give(value);
        }
    }
    args.give(zero)
}
