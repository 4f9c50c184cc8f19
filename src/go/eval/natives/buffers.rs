//! `strings.Builder` and `bytes.Buffer`.
//!
//! Each has its own rule for growing, which a program can see through `Cap`. So this module follows `grow` in Go's
//! `strings/builder.go` and `bytes/buffer.go`, release by release. A method reads the Go struct into a [`Builder`] or a
//! [`Buffer`], works on that, and writes it back.

use super::{Arguments, NIL, PendingTask, Rows};
use crate::go::code::ElementType;
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, Role};
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, prices};
use crate::go::utf8::first_rune;
use crate::runtime::LibraryFeature;

pub(super) const ROWS: Rows = &[
    ("strings.Builder.Len", |cx, args| args.give(Builder::open(cx, args, false)?.bytes.len)),
    ("strings.Builder.Cap", |cx, args| args.give(Builder::open(cx, args, false)?.bytes.cap)),
    ("strings.Builder.String", |cx, args| {
        Builder::open(cx, args, false).and_then(|Builder { bytes, .. }| args.give([bytes.array, bytes.len]))
    }),
    ("strings.Builder.Reset", |cx, args| {
        Builder::open(cx, args, false).and_then(|own| args.give(cx.clear_cells(own.address, BUILDER_CELLS)?))
    }),
    ("strings.Builder.Grow", |cx, args| {
        let (own, count) = (Builder::open(cx, args, true)?, count(cx, args, "strings.Builder")?);
        own.grow(cx, count, 0).and_then(|_| args.give(()))
    }),
    ("strings.Builder.Write strings.Builder.WriteString", |cx, args| {
        let end = Builder::open(cx, args, true)?.lengthen(cx, args.pair(1)[1])?;
        write_text(cx, args, end)
    }),
    ("strings.Builder.WriteByte", |cx, args| {
        let end = Builder::open(cx, args, true)?.lengthen(cx, 1)?;
        write_byte(cx, args, end)
    }),
    ("strings.Builder.WriteRune", |cx, args| {
        let (own, rune) = (Builder::open(cx, args, true)?, rune(cx, args)?);
        let own = if rune.is_ascii() || cx.target.has(LibraryFeature::BuilderAppendsRunes) {
            own
        } else {
            own.grow(cx, WIDEST_RUNE, rune.len_utf8() as u64)?
        };
        own.lengthen(cx, rune.len_utf8() as u64).and_then(|end| write_rune(cx, args, rune, end))
    }),
    ("bytes.Buffer.Len", |cx, args| args.give(Buffer::open(cx, args)?.unread().len)),
    ("bytes.Buffer.Cap", |cx, args| args.give(Buffer::open(cx, args)?.bytes.cap)),
    ("bytes.Buffer.Available", |cx, args| args.give(Buffer::open(cx, args)?.spare().cap)),
    ("bytes.Buffer.AvailableBuffer", |cx, args| args.give(Buffer::open(cx, args)?.spare())),
    ("bytes.Buffer.Bytes", |cx, args| args.give(Buffer::open(cx, args)?.unread())),
    ("bytes.Buffer.String", |cx, args| match (cx.take_result_residence(), args.cells(0)[0]) {
        (_, 0) => args.give(cx.new_string(b"<nil>".into())?),
        (residence, _) => {
            let unread = Buffer::open(cx, args)?.unread();
            cx.count_conversion_to_string(unread.len, residence);
            let text = cx.new_string(cx.text(&unread.cells())?.into_owned())?;
            args.give(cx.placed_text(text, residence))
        }
    }),
    ("bytes.Buffer.Reset", |cx, args| args.give(Buffer::with(cx, args, |cx, own| own.truncate(cx, 0))?)),
    ("bytes.Buffer.Truncate", |cx, args| args.give(Buffer::with(cx, args, |cx, own| own.truncate(cx, args.int(1)))?)),
    ("bytes.Buffer.Grow", |cx, args| {
        let count = count(cx, args, "bytes.Buffer")?;
        args.give(Buffer::with(cx, args, |cx, own| own.grow(cx, count, 0))?)
    }),
    ("bytes.Buffer.prepare", |cx, args| args.give(Buffer::with(cx, args, |cx, own| own.prepare(cx))?)),
    ("bytes.Buffer.Write bytes.Buffer.WriteString", |cx, args| {
        let end = Buffer::with(cx, args, |cx, own| own.lengthen(cx, args.pair(1)[1], args.pair(1)[1]))?;
        write_text(cx, args, end)
    }),
    ("bytes.Buffer.WriteByte", |cx, args| {
        Buffer::with(cx, args, |cx, own| own.lengthen(cx, 1, 1)).and_then(|end| write_byte(cx, args, end))
    }),
    ("bytes.Buffer.WriteRune", |cx, args| {
        let rune = rune(cx, args)?;
        let end = Buffer::with(cx, args, |cx, own| {
            own.lengthen(cx, if rune.is_ascii() { 1 } else { WIDEST_RUNE }, rune.len_utf8() as u64)
        })?;
        write_rune(cx, args, rune, end)
    }),
    ("bytes.Buffer.Next", |cx, args| args.give(Buffer::with(cx, args, |cx, own| own.next(cx, args.int(1)))?)),
    ("bytes.Buffer.readLine", |cx, args| args.give(Buffer::with(cx, args, |cx, own| own.line(cx, args.int(1) as u8))?)),
    ("bytes.Buffer.readRune", |cx, args| args.give(Buffer::with(cx, args, |cx, own| own.rune(cx, args.int(1) == 1))?)),
];

/// The most bytes that a rune takes. Some `WriteRune` methods grow for this many, whatever the rune's real width.
const WIDEST_RUNE: u64 = crate::go::utf8::LONGEST_RUNE as u64;
/// The cells of a `strings.Builder`: a pointer and a slice.
const BUILDER_CELLS: u64 = 4;
/// The capacity that an empty `bytes.Buffer` gets for a small first write. Go calls it `smallBufferSize`.
const FIRST_BUFFER: u64 = 64;
/// The spare capacity that `Buffer.ReadFrom` wants before each read, which is `bytes.MinRead`.
const SMALLEST_READ: u64 = 512;
/// The value of [`Buffer::last_read`] after any read other than `ReadRune`.
const OTHER_READ: i64 = -1;

/// The argument of a `Grow` method, which panics if it is negative.
fn count(cx: &mut Context<'_>, args: Arguments<'_>, owner: &str) -> Flow<u64> {
    u64::try_from(args.int(1)).map_err(|_| cx.panic_with_string(&format!("{owner}.Grow: negative count")))
}

/// The argument of a `WriteRune` method. An invalid rune is written as U+FFFD.
fn rune(cx: &Context<'_>, args: Arguments<'_>) -> Flow<char> {
    if args.int(1) < 0 && !cx.target.has(LibraryFeature::WritesNegativeRunes) {
        return Err(cx.unsupported("WriteRune of a negative number before Go 1.17"));
    }
    Ok(args.rune(1).unwrap_or(char::REPLACEMENT_CHARACTER))
}

/// Finishes `Write` or `WriteString` by copying the argument to `end`, where the caller has made space for it.
#[inline(always)]
fn write_text(cx: &mut Context<'_>, args: Arguments<'_>, end: Pointer) -> Flow<PendingTask> {
    let [text, len] = args.pair(1);
    cx.count_copy(len);
    cx.copy_cells(end, text, len, false).and_then(|()| args.give((len, NIL)))
}

fn write_byte(cx: &mut Context<'_>, args: Arguments<'_>, end: Pointer) -> Flow<PendingTask> {
    cx.heap.store(end, &args.cells(1)[..1]);
    args.give(NIL)
}

fn write_rune(cx: &mut Context<'_>, args: Arguments<'_>, rune: char, end: Pointer) -> Flow<PendingTask> {
    cx.heap.store_bytes(end, rune.encode_utf8(&mut [0; 4]).as_bytes());
    args.give((rune.len_utf8(), NIL))
}

/// A copy of a `strings.Builder`. The Go struct has a pointer to itself, which is set by the first write, and a slice
/// of bytes.
#[derive(Clone, Copy)]
struct Builder {
    /// Where the Go struct is.
    address: Pointer,
    bytes: Slice,
}

impl Builder {
    /// Reads the receiver. If `to_write` is set, this panics on a builder that was copied after its first write, whose
    /// pointer then leads to the original.
    #[inline(always)]
    fn open(cx: &mut Context<'_>, args: Arguments<'_>, to_write: bool) -> Flow<Self> {
        let address = args.cells(0)[0];
        let cells = match cx.heap.words_in_place(address, BUILDER_CELLS) {
            Some(&[own, array, len, cap]) => [own, array, len, cap],
            _ => {
                cx.check_not_nil(address)?;
                cx.heap.read(address, BUILDER_CELLS as usize).into_inner().expect("four cells fit")
            }
        };
        if to_write && cells[0] != 0 && cells[0] != address {
            return Err(cx.panic_with_string("strings: illegal use of non-zero Builder copied by value"));
        }
        Ok(Self { address, bytes: Slice::of(&cells[1..]) })
    }

    /// Stores `bytes` in the Go struct, and sets its pointer to itself.
    fn with(self, cx: &mut Context<'_>, bytes: Slice) -> Self {
        cx.heap.store(self.address, &[self.address, bytes.array, bytes.len, bytes.cap]);
        Self { bytes, ..self }
    }

    /// Makes sure of spare capacity for `count` bytes, by growing to twice the capacity plus `count` if need be. `used`
    /// is how many bytes are about to be written, which the views include in the growth's new length.
    fn grow(self, cx: &mut Context<'_>, count: u64, used: u64) -> Flow<Self> {
        let (old, rounded) = (self.bytes, cx.target.has(LibraryFeature::RoundedBuilders));
        let bytes = if count <= old.cap - old.len {
            old
        } else {
            let grown = cx.regrow(old.header(), old, 2 * old.cap + count, rounded, old.len + used)?;
            cx.heap.set_role(grown.array, Role::Uncleared);
            grown
        };
        Ok(self.with(cx, bytes))
    }

    /// Adds `count` bytes to the length, growing as `append` does. Returns their address, for the caller to write them.
    fn lengthen(self, cx: &mut Context<'_>, count: u64) -> Flow<Pointer> {
        let longer = cx.extend_bytes(self.bytes, count)?;
        Ok(self.with(cx, longer).bytes.array + self.bytes.len)
    }
}

/// A copy of a `bytes.Buffer`. The Go struct has a slice of bytes, an offset, on old releases an array of
/// [`FIRST_BUFFER`] bytes, and the kind of the last read.
struct Buffer {
    bytes: Slice,
    /// How many of `bytes` have been read already.
    read: u64,
    /// What `UnreadRune` and `UnreadByte` may undo: the width of the rune that was just read, or [`OTHER_READ`], or 0
    /// if the last operation was no read.
    last_read: i64,
    /// On old releases, the address of the array inside the struct, which serves for the first small write.
    own_array: Option<Pointer>,
}

impl Buffer {
    /// The offset of `last_read` in the Go struct, which depends on whether the struct has an array.
    fn last_cell(cx: &Context<'_>, args: Arguments<'_>) -> u64 {
        cx.types.cells(cx.types.element(args.ty(0))) as u64 - 1
    }

    fn open(cx: &Context<'_>, args: Arguments<'_>) -> Flow<Self> {
        let (address, last) = (args.cells(0)[0], Self::last_cell(cx, args));
        cx.check_not_nil(address)?;
        // The struct starts with four cells: three for the slice, and one for the offset.
        let (cells, last_read) = (cx.heap.read(address, 4), cx.heap.read(address + last, 1)[0] as i64);
        cx.check_capacity(cells[2])?;
        Ok(Self {
            bytes: Slice::of(&cells),
            read: cells[3],
            last_read,
            own_array: (last > FIRST_BUFFER).then_some(address + 4),
        })
    }

    /// Reads the receiver, applies `change` to it, and writes it back, even if `change` has panicked.
    fn with<T>(
        cx: &mut Context<'_>,
        args: Arguments<'_>,
        change: impl FnOnce(&mut Context<'_>, &mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let (address, mut own) = (args.cells(0)[0], Self::open(cx, args)?);
        let changed = change(cx, &mut own);
        cx.heap.store(address, &[own.bytes.array, own.bytes.len, own.bytes.cap, own.read]);
        cx.heap.store(address + Self::last_cell(cx, args), &[own.last_read as u64]);
        changed
    }

    /// The buffer's bytes from the offset `start` on, with all their spare capacity.
    fn from(&self, start: u64) -> Slice {
        Slice::reslice(self.bytes.array, self.bytes.cap, [start, self.bytes.len, self.bytes.cap], 1)
            .expect("it is within the length")
    }

    fn unread(&self) -> Slice {
        self.from(self.read)
    }

    /// An empty slice at the end of the bytes, whose capacity is the buffer's spare capacity.
    fn spare(&self) -> Slice {
        self.from(self.bytes.len)
    }

    fn reset(&mut self) {
        (self.bytes.len, self.read, self.last_read) = (0, 0, 0);
    }

    fn truncate(&mut self, cx: &mut Context<'_>, kept: i64) -> Flow {
        self.last_read = 0;
        match kept as u64 {
            0 => self.reset(),
            kept if kept <= self.unread().len => self.bytes.len = self.read + kept,
            _ => return Err(cx.panic_with_string("bytes.Buffer: truncation out of range")),
        }
        Ok(())
    }

    /// Moves the unread bytes to the start of a new array of `wanted` bytes, or to the start of their own array if
    /// `wanted` is `None`.
    fn restart(&mut self, cx: &mut Context<'_>, wanted: Option<u64>, rounded: bool, used: u64) -> Flow {
        let held = self.unread();
        self.bytes = match wanted {
            Some(wanted) => cx.regrow(self.bytes.header(), held, wanted, rounded, held.len + used)?,
            None => {
                cx.count_copy(held.len);
                cx.copy_cells(self.bytes.array, held.array, held.len, false)?;
                Slice { len: held.len, ..self.bytes }
            }
        };
        self.read = 0;
        Ok(())
    }

    /// Makes sure of spare capacity for `count` bytes. `used` is how many bytes are about to be written, which the
    /// views include in the growth's new length.
    fn grow(&mut self, cx: &mut Context<'_>, count: u64, used: u64) -> Flow {
        if self.unread().len == 0 && self.read > 0 {
            self.reset();
        }
        let (Slice { array, len, cap }, rounded) = (self.bytes, cx.target.has(LibraryFeature::RoundedBuffers));
        match self.own_array {
            _ if count <= cap - len => {}
            Some(array) if self.bytes.array == 0 && count <= FIRST_BUFFER => {
                self.bytes = Slice { array, len, cap: FIRST_BUFFER }
            }
            _ if array == 0 && count <= FIRST_BUFFER => self.restart(cx, Some(FIRST_BUFFER), false, used)?,
            // If at most half the capacity is needed, Go slides the unread bytes down and does not allocate.
            _ if self.unread().len + count <= cap / 2 => self.restart(cx, None, false, used)?,
            _ => self.restart(
                cx,
                Some(if rounded { (len + count).max(2 * (cap - self.read)) } else { 2 * cap + count }),
                rounded,
                used,
            )?,
        }
        Ok(())
    }

    /// Grows the buffer for `count` bytes if need be, and adds `used` bytes to its length. Returns their address, for
    /// the caller to write them.
    fn lengthen(&mut self, cx: &mut Context<'_>, count: u64, used: u64) -> Flow<Pointer> {
        cx.observe_room(self.bytes, count);
        if count > self.spare().cap || !cx.target.has(LibraryFeature::BufferReslicesFirst) {
            self.grow(cx, count, used)?;
        }
        (self.bytes.len, self.last_read) = (self.bytes.len + used, 0);
        cx.note_reached(ElementType::BYTE, self.bytes);
        Ok(self.bytes.array + self.bytes.len - used)
    }

    /// Grows the buffer as `ReadFrom` does before each read.
    fn prepare(&mut self, cx: &mut Context<'_>) -> Flow {
        self.last_read = 0;
        if cx.target.has(LibraryFeature::ReadFromGrows) {
            return self.grow(cx, SMALLEST_READ, 0);
        }
        if self.unread().len == 0 {
            self.reset();
        }
        let wanted = (self.read + self.spare().cap < SMALLEST_READ).then_some(2 * self.bytes.cap + SMALLEST_READ);
        if self.spare().cap < SMALLEST_READ { self.restart(cx, wanted, false, 0) } else { Ok(()) }
    }

    /// Reads up to `count` bytes without copying them, as `Buffer.Next` does.
    fn next(&mut self, cx: &Context<'_>, count: i64) -> Flow<Slice> {
        let (start, end) = (self.read as i64, self.read as i64 + count.min(self.unread().len as i64));
        self.last_read = if end > start { OTHER_READ } else { 0 };
        cx.reslice(self.bytes, start, end, None, 1).inspect(|_| self.read = end as u64)
    }

    /// Reads up to and including `delimiter`, or else to the end. Returns those bytes, and whether the delimiter was
    /// found.
    fn line(&mut self, cx: &Context<'_>, delimiter: u8) -> Flow<(Slice, bool)> {
        let found = memchr::memchr(delimiter, &cx.unpaid_text(&self.unread().cells())?);
        let line = self.next(cx, found.map_or(i64::MAX, |at| at as i64 + 1))?;
        self.last_read = OTHER_READ;
        cx.spend(prices::searched(line.len)).map(|()| (line, found.is_some()))
    }

    /// Reads one rune if `wide` is set, and otherwise one byte. Returns it with its width, which is 0 at the end of the
    /// buffer.
    fn rune(&mut self, cx: &Context<'_>, wide: bool) -> Flow<(char, usize)> {
        let text = cx.text(&[self.unread().array, self.unread().len.min(WIDEST_RUNE)])?;
        let Some((rune, width)) = (if wide { first_rune(&text) } else { text.first().map(|byte| ((*byte).into(), 1)) })
        else {
            self.reset();
            return Ok(('\0', 0));
        };
        (self.read, self.last_read) = (self.read + width as u64, if wide { width as i64 } else { OTHER_READ });
        Ok((rune, width))
    }
}
