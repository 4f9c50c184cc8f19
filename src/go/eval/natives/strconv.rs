//! Package `strconv`.

use super::{Arguments, Given, NIL, Rows};
use crate::go::eval::context::Context;
use crate::go::eval::fmt::{float_text, quoted};
use crate::go::eval::{Flow, prices};

pub(super) const ROWS: Rows = &[
    ("strconv.Itoa", |cx, args| text(cx, args, itoa::Buffer::new().format(args.int(0)).to_owned())),
    ("strconv.FormatBool", |cx, args| text(cx, args, (args.int(0) == 1).to_string())),
    ("strconv.FormatInt", format_int),
    ("strconv.FormatFloat", format_float),
    ("strconv.Quote", |cx, args| {
        quoted(cx, &cx.text(args.cells(0))?.into_owned()).and_then(|quoted| args.give(cx.new_string(quoted)?))
    }),
    ("strconv.Atoi", parse_integer),
];

fn text(cx: &mut Context<'_>, args: Arguments<'_>, text: String) -> Flow<Given> {
    cx.spend(prices::decoded(text.len() as u64))?;
    args.give(cx.new_string(text.into_bytes())?)
}

fn format_int(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    if !(2..=36).contains(&args.int(1)) {
        return Err(cx.unsupported("strconv.FormatInt with these arguments"));
    }
    text(cx, args, num_bigint::BigInt::from(args.int(0)).to_str_radix(args.int(1) as u32))
}

fn format_float(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    if !(b"eEfgG".contains(&(args.int(1) as u8)) && args.int(2) < 1000 && matches!(args.int(3), 32 | 64)) {
        return Err(cx.unsupported("strconv.FormatFloat with these arguments"));
    }
    let value = if args.int(3) == 32 { f64::from(args.float(0) as f32) } else { args.float(0) };
    cx.spend(prices::float_digits(24 + args.int(2).max(0) as usize))?;
    text(
        cx,
        args,
        float_text(value, args.int(3) as u8, char::from(args.int(1) as u8), usize::try_from(args.int(2)).ok()),
    )
}

fn parse_integer(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let text = cx.text(args.cells(0))?.into_owned();
    let digits = text.strip_prefix(b"+").or(text.strip_prefix(b"-")).unwrap_or(&text);
    if digits.iter().take(64).take_while(|byte| byte.is_ascii_digit()).count()
        > 2 * cx.target.arch().word() as usize + 1
    {
        return Err(cx.unsupported("strconv.Atoi on a number that may overflow"));
    }
    if let Some(number) = str::from_utf8(&text).ok().and_then(|text| text.parse::<i64>().ok()) {
        return args.give((number, NIL));
    }
    let message = [b"strconv.Atoi: parsing ".to_vec(), quoted(cx, &text)?, b": invalid syntax".to_vec()];
    args.give((0u64, cx.new_error(message.concat())?))
}
