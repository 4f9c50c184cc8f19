//! Packages `math` and `cmp`.

use super::{Arguments, Given, Rows};
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::syntax::BinaryOp;
use crate::go::types::Type;

pub(super) const ROWS: Rows = &[
    ("cmp.Compare", |cx, args| args.give(cx.compare(args.ty(0), args.cells(0), args.cells(1))?)),
    ("math.Abs", |_, args| args.give(args.float(0).abs())),
    ("math.Ceil", |_, args| args.give(args.float(0).ceil())),
    ("math.Floor", |_, args| args.give(args.float(0).floor())),
    ("math.Max", |cx, args| extreme(cx, args, BinaryOp::Gt, f64::INFINITY)),
    ("math.Min", |cx, args| extreme(cx, args, BinaryOp::Lt, f64::NEG_INFINITY)),
    ("math.Round", |_, args| args.give(args.float(0).round())),
    ("math.Sqrt", |_, args| args.give(args.float(0).sqrt())),
];

/// Ports differ on whether the `furthest` value beats a NaN.
fn extreme(cx: &Context<'_>, args: Arguments<'_>, op: BinaryOp, furthest: f64) -> Flow<Given> {
    let both = [args.float(0), args.float(1)];
    if both.contains(&furthest) && both.iter().any(|value| value.is_nan()) {
        return Err(cx.unsupported(format_args!("{} of NaN and an infinity", args.path())));
    }
    args.give(cx.extreme(op, Type::FLOAT64, args.cells(0), args.cells(1))?[0])
}
