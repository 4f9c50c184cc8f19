//! The formatting of package `fmt`, and the built-in `print`.
//!
//! Go's `fmt` recurses over a value, and calls `String` and `Error` methods on the way. Here such a method has to run
//! on the machine, so formatting must be able to pause. A [`Job`] therefore keeps what is left to do as a stack of
//! [`Work`], in place of recursing. For `fmt.Println(s)`, with a slice of two values that have a `String` method:
//!
//! 1. The stack starts as `Operand(s)`, `Write("\n")`, with the top first.
//! 2. The operand turns into a `List`, and `[` is written.
//! 3. The list puts a `Value` for its first element on top of itself.
//! 4. That value has a method, so it leaves a `MethodResult` on the stack, and the job pauses for the call.
//! 5. When the job resumes, it writes the method's result, and the list goes on with its second element.
//!
//! Where releases print something differently and the difference is not modelled, the program is refused.

mod allocations;
mod builtin;
mod directives;
mod numbers;
mod pieces;
mod text;
mod values;

pub(super) use allocations::Printers;
pub(super) use builtin::builtin_print;
pub(super) use numbers::float_text;
pub(super) use pieces::{float_pieces, quoted_pieces};
pub(super) use text::{category, is_printable};

use std::collections::BTreeMap;

use self::allocations::{Pooled, Written};
use self::directives::Input;
use self::values::{Item, List};
use super::context::Context;
use super::machine::tasks::{Step, Task};
use super::values::interfaces::{Interface, dynamic_type};
use super::values::slices::{Slice, UNKNOWN_CAPACITY};
use super::{Flow, Value, prices};
use crate::go::types::Type;
use crate::go::utf8::runes;
use crate::limits::{self, Limit};
use crate::message::message;
use crate::trace::Residence;

/// The flags, width and precision of one directive.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Spec {
    plus: bool,
    minus: bool,
    sharp: bool,
    space: bool,
    zero: bool,
    /// The directive is `%+v`, which prints the names of a struct's fields.
    field_names: bool,
    /// The directive is `%#v`, which prints a value in Go's syntax.
    go_syntax: bool,
    width: Option<usize>,
    precision: Option<usize>,
}

/// One thing that a job still has to do.
enum Work {
    /// Write this text as it is.
    Write(&'static str),
    /// Print an operand with this verb.
    Operand(Interface, char),
    /// Print an operand as `type=value`, as in the complaint `%!(EXTRA int=1)`.
    Typed(Interface),
    /// Print a value, through its `Error` or `String` method if one applies.
    Value(Item),
    /// Print a value without calling its own methods.
    Plain(Item),
    /// Print the next part of a struct, array, slice or map, or else its closing bracket.
    List(Box<List>),
    /// Go on with a format string.
    Format(Box<Input>),
    /// End a complaint such as `%!d(string=a)`, by setting [`Job::in_bad_verb`] back to this value.
    EndBadVerb(bool),
    /// Print the result of the method that has just been called, with this verb. The flag says whether the method's
    /// receiver is a nil pointer.
    MethodResult(char, bool),
}

/// Where a job's text goes when the job is done.
#[derive(Clone, Copy, Default)]
pub(super) enum Destination {
    /// The text stays in [`Job::out`], for Rust code to take.
    #[default]
    Kept,
    /// The text is printed, as by `fmt.Print`.
    Output,
    /// The text is returned as a string, as by `fmt.Sprint`.
    String,
    /// The text is returned as a string together with the operands of `%w`, which `fmt.Errorf` needs.
    Wrapping,
    /// The text is appended to this slice of bytes, as by `fmt.Append`.
    Bytes(Slice),
    /// The text is returned as a slice of bytes that stands for the printer's buffer, for `fmt.Fprint` to pass to a
    /// writer. Its capacity is not known.
    Lent {
        /// Whether the writer is the program's output.
        is_output: bool,
    },
}

impl Destination {
    fn is_output(self) -> bool {
        matches!(self, Self::Output | Self::Lent { is_output: true })
    }
}

/// One call of a printing function.
#[derive(Default)]
pub(super) struct Job {
    /// The text so far.
    pub(super) out: Vec<u8>,
    /// What is left to do, with the next piece of work last.
    work: Vec<Work>,
    destination: Destination,
    /// The operands of `%w`, by their positions among all operands.
    wrapped: BTreeMap<usize, Interface>,
    /// The flags of the directive that is being printed.
    spec: Spec,
    /// Whether a complaint about a wrong verb is being printed. As in Go, no methods are called during one.
    in_bad_verb: bool,
    /// The path of the function that the program has called.
    path: &'static str,
    /// The real printer that does this job. It is `None` unless allocations are counted.
    printer: Option<Pooled>,
}

/// A job together with the context, for as long as the job is running.
struct Printer<'p, 'a> {
    cx: &'p mut Context<'a>,
    job: &'p mut Job,
}

impl Job {
    /// A job for `fmt.Print`, or for `fmt.Println` if `line` is set.
    pub(super) fn print(cx: &Context<'_>, operands: &[Interface], line: bool, destination: Destination) -> Self {
        let is_string = |at: usize| dynamic_type(operands[at][0]).is_some_and(|ty| cx.types.shape(ty).is_string());
        let mut work = Vec::with_capacity(2 * operands.len() + 2);
        if line {
            work.push(Work::Write("\n"));
        }
        for (at, operand) in operands.iter().enumerate().rev() {
            work.push(Work::Operand(*operand, 'v'));
            // `Println` puts a space between all operands, and `Print` only where neither is a string.
            if at > 0 && (line || !is_string(at) && !is_string(at - 1)) {
                work.push(Work::Write(" "));
            }
        }
        Self { work, destination, ..Self::default() }
    }

    /// A job for `fmt.Printf` and its relatives.
    pub(super) fn format(format: Vec<u8>, operands: Vec<Interface>, destination: Destination) -> Self {
        // Both vectors start large enough for a usual call, since growing them would take a good part of its time.
        let (mut work, out) = (Vec::with_capacity(4), Vec::with_capacity(format.len() + 8 * operands.len()));
        work.push(Work::Format(Box::new(Input::new(format, operands))));
        Self { out, work, destination, ..Self::default() }
    }

    /// Names the function that the program has called, for when its allocations are not known.
    pub(super) fn called_as(self, path: &'static str) -> Self {
        Self { path, ..self }
    }

    /// Sends the finished text to its destination, and returns the results of the Go function.
    fn deliver(&mut self, cx: &mut Context<'_>) -> Flow<Value> {
        let len = self.out.len() as u64;
        match (Printer { cx, job: self }).release_printer() {
            Some(printer) if matches!(self.destination, Destination::Lent { .. }) => cx.printers.lend(printer),
            Some(printer) => cx.printers.put(printer),
            None => {}
        }
        if matches!(self.destination, Destination::String | Destination::Wrapping) {
            cx.count_conversion_to_string(len, Residence::Heap);
        }
        Ok(match self.destination {
            Destination::Kept => Value::new(),
            // `fmt.Print` returns the number of bytes and a nil error.
            Destination::Output => cx.print(&self.out).map(|()| Value::from_slice(&[len, 0, 0]))?,
            Destination::String => Value::from_slice(&cx.new_string(std::mem::take(&mut self.out))?),
            Destination::Bytes(slice) => {
                cx.count_copy(len);
                Value::from_slice(&cx.append_bytes(slice, &self.out)?.cells())
            }
            Destination::Lent { .. } => {
                let array = cx.allocate_bytes(std::mem::take(&mut self.out))?;
                cx.heap.mark_text(array, false);
                Value::from_slice(&Slice { array, len, cap: UNKNOWN_CAPACITY }.cells())
            }
            Destination::Wrapping => {
                let count = self.wrapped.len() as u64;
                let [text, text_len] = cx.new_string(std::mem::take(&mut self.out))?;
                let wrapped = cx.heap.add_words(self.wrapped.values().flatten().copied().collect());
                Value::from_slice(&[text, text_len, wrapped, count, count])
            }
        })
    }
}

impl Task for Job {
    fn resume(&mut self, cx: &mut Context<'_>, results: &[u64]) -> Flow<Step> {
        let mut printer = Printer { cx, job: self };
        printer.take_printer();
        while let Some(work) = printer.job.work.pop() {
            if printer.job.out.len() > limits::FORMATTED_BYTES {
                return Err(printer.cx.limit(Limit::FormattedBytes));
            }
            match work {
                Work::Write(text) => printer.write(text),
                Work::Operand(operand, verb) => printer.operand(operand, verb)?,
                Work::Typed(operand) => printer.typed(operand)?,
                Work::Value(item) => {
                    if let Some(method) = printer.value(item)? {
                        return Ok(Step::Call(method, Value::new()));
                    }
                }
                Work::Plain(item) => printer.plain(item)?,
                Work::List(list) => printer.next_in(list)?,
                Work::Format(input) => printer.format(input)?,
                Work::EndBadVerb(outer) => printer.job.in_bad_verb = outer,
                Work::MethodResult(verb, _) => {
                    let text = printer.owned_text(results)?;
                    printer.string(&text, verb)?;
                }
            }
        }
        self.deliver(cx).map(Step::Done)
    }

    fn catch(&mut self, cx: &mut Context<'_>) -> Flow<bool> {
        // If a method panics on a nil receiver, Go prints `<nil>`; see `catchPanic` in its `fmt/print.go`.
        match self.work.pop() {
            Some(Work::MethodResult(_, true)) if self.spec.width.is_none() => {
                Printer { cx, job: self }.write("<nil>");
                Ok(true)
            }
            _ => Err(cx.unsupported(message!(phrase.panicking_stringer))),
        }
    }

    fn add_roots(&self, held: &mut Vec<u64>) {
        for work in &self.work {
            match work {
                Work::Operand(operand, _) | Work::Typed(operand) => held.extend(operand),
                Work::Value(item) | Work::Plain(item) => held.extend(&item.cells),
                Work::List(list) => held.extend(&list.whole.cells),
                Work::Format(input) => held.extend(input.operands.iter().flatten()),
                Work::Write(_) | Work::EndBadVerb(_) | Work::MethodResult(..) => {}
            }
        }
    }
}

/// The text of a string, number or bool as `%v` prints it, ignoring any methods of its type.
pub(super) fn plain_text(cx: &mut Context<'_>, ty: Type, value: &[u64]) -> Flow<Vec<u8>> {
    let mut job = Job::default();
    Printer { cx, job: &mut job }.plain(Item::operand(ty, value.into(), 'v')).map(|()| job.out)
}

/// Quotes `text` as `strconv.Quote` does, with `quote` as the quotation mark. With `only_ascii`, all other characters
/// are escaped.
pub(super) fn quoted(cx: &mut Context<'_>, text: &[u8], quote: char, only_ascii: bool) -> Flow<String> {
    let mut job = Job { spec: Spec { plus: only_ascii, ..Spec::default() }, ..Job::default() };
    Printer { cx, job: &mut job }.quote(text, quote)
}

impl Printer<'_, '_> {
    fn write(&mut self, text: impl AsRef<[u8]>) {
        self.write_as(text.as_ref(), Written::InPieces);
    }

    fn write_as(&mut self, text: &[u8], how: Written) {
        self.job.out.extend(text);
        self.count_write(text.len(), how);
    }

    fn write_spaces(&mut self, count: usize) {
        if count > 0 {
            self.job.out.resize(self.job.out.len() + count, b' ');
            self.count_write(count, Written::AsPadding);
        }
    }

    /// Schedules `works` to be done in their order, before all work that is already waiting.
    fn do_next<const N: usize>(&mut self, works: [Work; N]) {
        self.job.work.extend(works.into_iter().rev());
    }

    /// A copy of the bytes of a string or a `[]byte`.
    fn owned_text(&self, cells: &[u64]) -> Flow<Vec<u8>> {
        // The memory is for this copy, and for the job's text, which may have twice the capacity that it uses.
        self.cx.reserve_scratch(3 * cells[1]).and_then(|()| self.cx.text(cells)).map(|text| text.into_owned())
    }

    /// Writes `text`, padded with spaces to the directive's width. The width counts runes, not bytes.
    fn pad(&mut self, text: impl AsRef<[u8]>) -> Flow {
        self.pad_as(text.as_ref(), Written::AtOnce)
    }

    /// Like [`Self::pad`], for a text that the real printer may write in another way.
    fn pad_as(&mut self, text: &[u8], how: Written) -> Flow {
        let Spec { width, zero, minus, .. } = self.job.spec;
        let padding = width.map_or(0, |width| width - runes(text).take(width).count());
        if padding > 0 && zero && !minus {
            return Err(self.cx.unsupported("the 0 flag on anything but a number"));
        }
        self.write_spaces(if minus { 0 } else { padding });
        self.write_as(text, how);
        self.write_spaces(if minus { padding } else { 0 });
        self.cx.spend(prices::searched((padding + text.len()) as u64) + prices::decoded(width.unwrap_or(0) as u64))
    }

    /// Like [`Self::pad`], but ignores the `0` flag. This is for numbers, which put their zeros after the sign
    /// themselves.
    fn pad_with_spaces(&mut self, text: &str) -> Flow {
        let zero = std::mem::take(&mut self.job.spec.zero);
        // The real printer writes the zeros of a float as padding, and a number may be that float.
        self.pad_as(text.as_bytes(), if zero { Written::InPieces } else { Written::AtOnce })?;
        self.job.spec.zero = zero;
        Ok(())
    }
}
