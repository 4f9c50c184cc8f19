//! `fmt`'s printing, and the built-in `print`.
//!
//! What is left to print is a stack of [`Work`], so that a job can wait for a `String` method.

mod builtin;
mod directives;
mod numbers;
mod text;
mod values;

pub(super) use builtin::builtin_print;
pub(super) use numbers::float_text;
pub(super) use text::{category, is_printable};

use std::collections::BTreeMap;

use self::directives::Input;
use self::values::{Item, List};
use super::context::Context;
use super::machine::tasks::{Step, Task};
use super::values::interfaces::{Interface, dynamic_type};
use super::values::slices::Slice;
use super::{Flow, Value, prices};
use crate::go::types::Type;
use crate::go::utf8::runes;
use crate::limits;

/// The flags, width and precision of one directive.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Spec {
    plus: bool,
    minus: bool,
    sharp: bool,
    space: bool,
    zero: bool,
    /// `%+v`.
    field_names: bool,
    /// `%#v`.
    go_syntax: bool,
    width: Option<usize>,
    precision: Option<usize>,
}

enum Work {
    Write(&'static str),
    Operand(Interface, char),
    /// `type=value`, as `fmt` reports an operand.
    Typed(Interface),
    Value(Item),
    /// By the type's shape, whatever its own methods.
    Plain(Item),
    List(Box<List>),
    Format(Box<Input>),
    /// A wrong verb has been reported. The flag is what `in_bad_verb` was before.
    EndBadVerb(bool),
    /// A method's result is awaited, for this verb. The flag says that its receiver is a nil pointer.
    MethodResult(char, bool),
}

/// Where the text goes.
#[derive(Clone, Copy, Default)]
pub(super) enum Destination {
    /// It stays in the job.
    #[default]
    Kept,
    Output,
    String,
    /// A string, and the operands of `%w`.
    Wrapping,
    /// The end of a slice of bytes.
    Bytes(Slice),
}

/// One call of a printing function.
#[derive(Default)]
pub(super) struct Job {
    pub(super) out: Vec<u8>,
    work: Vec<Work>,
    destination: Destination,
    /// By their positions.
    wrapped: BTreeMap<usize, Interface>,
    spec: Spec,
    /// While a wrong verb is reported, methods are not called.
    in_bad_verb: bool,
}

struct Printer<'p, 'a> {
    cx: &'p mut Context<'a>,
    job: &'p mut Job,
}

impl Job {
    /// `fmt.Print`, or `fmt.Println` if `line`.
    pub(super) fn print(cx: &Context<'_>, operands: &[Interface], line: bool, destination: Destination) -> Self {
        let is_string = |at: usize| dynamic_type(operands[at][0]).is_some_and(|ty| cx.types.shape(ty).is_string());
        let mut work = Vec::with_capacity(2 * operands.len() + 2);
        work.extend(line.then_some(Work::Write("\n")));
        for (at, operand) in operands.iter().enumerate().rev() {
            work.push(Work::Operand(*operand, 'v'));
            work.extend((at > 0 && (line || !is_string(at) && !is_string(at - 1))).then_some(Work::Write(" ")));
        }
        Self { work, destination, ..Self::default() }
    }

    pub(super) fn format(format: Vec<u8>, operands: Vec<Interface>, destination: Destination) -> Self {
        Self { work: vec![Work::Format(Box::new(Input::new(format, operands)))], destination, ..Self::default() }
    }

    fn deliver(&mut self, cx: &mut Context<'_>) -> Flow<Value> {
        Ok(match self.destination {
            Destination::Kept => Value::new(),
            Destination::Output => cx.print(&self.out).map(|()| Value::from_slice(&[self.out.len() as u64, 0, 0]))?,
            Destination::String => Value::from_slice(&cx.new_string(std::mem::take(&mut self.out))?),
            Destination::Bytes(slice) => Value::from_slice(&cx.append_bytes(slice, &self.out)?.cells()),
            Destination::Wrapping => {
                let (len, [text, text_len]) =
                    (self.wrapped.len() as u64, cx.new_string(std::mem::take(&mut self.out))?);
                Value::from_slice(&[
                    text,
                    text_len,
                    cx.heap.add_words(self.wrapped.values().flatten().copied().collect()),
                    len,
                    len,
                ])
            }
        })
    }
}

impl Task for Job {
    fn resume(&mut self, cx: &mut Context<'_>, results: &[u64]) -> Flow<Step> {
        let mut printer = Printer { cx, job: self };
        while let Some(work) = printer.job.work.pop() {
            if printer.job.out.len() > limits::FORMATTED_BYTES {
                return Err(printer
                    .cx
                    .limit(format!("one call of fmt may give at most {} MiB", limits::FORMATTED_BYTES >> 20)));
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
        match self.work.pop() {
            Some(Work::MethodResult(_, true)) if self.spec.width.is_none() => {
                self.out.extend(b"<nil>");
                Ok(true)
            }
            _ => Err(cx.unsupported("a String or Error method that panics while it is printed")),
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

/// A string, number or bool as `%v` prints it when it has no methods.
pub(super) fn plain_text(cx: &mut Context<'_>, ty: Type, value: &[u64]) -> Flow<Vec<u8>> {
    let mut job = Job::default();
    Printer { cx, job: &mut job }.plain(Item::operand(ty, value.into(), 'v')).map(|()| job.out)
}

pub(super) fn quoted(cx: &mut Context<'_>, text: &[u8], quote: char, only_ascii: bool) -> Flow<String> {
    let mut job = Job { spec: Spec { plus: only_ascii, ..Spec::default() }, ..Job::default() };
    Printer { cx, job: &mut job }.quote(text, quote)
}

impl Printer<'_, '_> {
    fn write(&mut self, text: impl AsRef<[u8]>) {
        self.job.out.extend(text.as_ref());
    }

    /// Has `works` done next, in their order.
    fn do_next<const N: usize>(&mut self, works: [Work; N]) {
        self.job.work.extend(works.into_iter().rev());
    }

    fn owned_text(&self, cells: &[u64]) -> Flow<Vec<u8>> {
        self.cx.reserve_scratch(3 * cells[1]).and_then(|()| self.cx.text(cells)).map(|text| text.into_owned())
    }

    /// Writes `text` in the directive's width, which counts runes.
    fn pad(&mut self, text: impl AsRef<[u8]>) -> Flow {
        let (text, Spec { width, zero, minus, .. }) = (text.as_ref(), self.job.spec);
        let padding = width.map_or(0, |width| width - runes(text).take(width).count());
        if padding > 0 && zero && !minus {
            return Err(self.cx.unsupported("the 0 flag on anything but a number"));
        }
        let out = &mut self.job.out;
        out.resize(out.len() + if minus { 0 } else { padding }, b' ');
        out.extend(text);
        out.resize(out.len() + if minus { padding } else { 0 }, b' ');
        self.cx.spend(prices::searched((padding + text.len()) as u64) + prices::decoded(width.unwrap_or(0) as u64))
    }

    /// Like [`Self::pad`], for a number that has already had its zeros.
    fn pad_with_spaces(&mut self, text: &str) -> Flow {
        let zero = std::mem::take(&mut self.job.spec.zero);
        self.pad(text)?;
        self.job.spec.zero = zero;
        Ok(())
    }
}
