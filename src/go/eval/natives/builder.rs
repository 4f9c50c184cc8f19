//! `strings.Builder`, which is its own address once it is written to, and then its bytes.

use super::{Arguments, Given, NIL, Rows};
use crate::go::code::Item;
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::eval::slices::Slice;
use crate::go::eval::strings::rune_from;
use crate::go::types::Type;

pub(super) const ROWS: Rows = &[
    ("strings.Builder.Len", |cx, args| args.give(open(cx, args)?.1.len)),
    ("strings.Builder.String", |cx, args| open(cx, args).and_then(|(_, bytes)| args.give([bytes.array, bytes.len]))),
    ("strings.Builder.Reset", |cx, args| open(cx, args).and_then(|_| args.give(cx.clear_cells(args.cells(0)[0], 4)?))),
    ("strings.Builder.WriteString", write_text),
    ("strings.Builder.WriteByte", |cx, args| write(cx, args, &[args.int(1) as u8]).and_then(|()| args.give(NIL))),
    ("strings.Builder.WriteRune", write_rune),
];

fn open(cx: &Context<'_>, args: Arguments<'_>) -> Flow<(u64, Slice)> {
    let mut cells = [0; 4];
    cx.check_not_nil(args.cells(0)[0])?;
    cx.heap.load(args.cells(0)[0], &mut cells);
    Ok((cells[0], Slice::of(&cells[1..])))
}

/// Makes room for more bytes, and gives their address.
fn lengthen(cx: &mut Context<'_>, args: Arguments<'_>, count: u64) -> Flow<u64> {
    let (builder, (own, bytes)) = (args.cells(0)[0], open(cx, args)?);
    if own != 0 && own != builder {
        return Err(cx.panic_with_string("strings: illegal use of non-zero Builder copied by value"));
    }
    let longer = cx.extend(Item::of(Type::BYTE, cx.types), bytes, count)?;
    cx.heap.store(builder, &[builder, longer.array, longer.len, longer.cap]);
    Ok(longer.array + bytes.len)
}

fn write(cx: &mut Context<'_>, args: Arguments<'_>, bytes: &[u8]) -> Flow {
    lengthen(cx, args, bytes.len() as u64).map(|end| cx.heap.store_bytes(end, bytes))
}

fn write_text(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let [text, len] = args.pair(1);
    let end = lengthen(cx, args, len)?;
    cx.copy_cells(end, text, len, false).and_then(|()| args.give((len, NIL)))
}

fn write_rune(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    if args.int(1) < 0 {
        return Err(cx.unsupported("WriteRune of a negative number"));
    }
    let rune = rune_from(args.cells(1)[0]);
    write(cx, args, rune.encode_utf8(&mut [0; 4]).as_bytes()).and_then(|()| args.give((rune.len_utf8(), NIL)))
}
