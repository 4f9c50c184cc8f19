//! `fmt`'s printing, and the built-in `print`.

mod builtin;
mod directives;
mod numbers;
mod text;
mod values;

pub(super) use numbers::float_text;

use super::interfaces::{Interface, dynamic_type};
use super::{Flow, Machine};
use crate::go::types::Type;

/// The flags, width and precision of one directive.
#[derive(Debug, Clone, Copy, Default)]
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

struct Printer<'m, 'a> {
    machine: &'m mut Machine<'a>,
    out: Vec<u8>,
    spec: Spec,
    /// While a wrong verb is reported, methods are not called.
    complaining: bool,
}

impl<'a> Machine<'a> {
    fn printed(&mut self, print: impl FnOnce(&mut Printer<'_, 'a>) -> Flow) -> Flow<Vec<u8>> {
        let mut printer = Printer { machine: self, out: Vec::new(), spec: Spec::default(), complaining: false };
        print(&mut printer)?;
        Ok(printer.out)
    }

    /// `fmt.Sprint`, or `fmt.Sprintln` if `line`.
    pub(super) fn sprint(&mut self, operands: &[Interface], line: bool) -> Flow<Vec<u8>> {
        let is_string = |operand: Interface| dynamic_type(operand).is_some_and(|ty| self.types.shape(ty).is_string());
        let strings: Vec<_> = operands.iter().map(|operand| is_string(*operand)).collect();
        self.printed(|printer| {
            for (at, operand) in operands.iter().enumerate() {
                if at > 0 && (line || !strings[at] && !strings[at - 1]) {
                    printer.write(" ");
                }
                printer.operand(*operand, 'v')?;
            }
            printer.write(if line { "\n" } else { "" });
            Ok(())
        })
    }

    /// `fmt.Sprintf`. `wraps` allows `%w`, as `fmt.Errorf` does.
    pub(super) fn sprintf(&mut self, format: &[u8], operands: &[Interface], wraps: bool) -> Flow<Vec<u8>> {
        self.printed(|printer| printer.format(format, operands, wraps))
    }

    /// A string, number or bool as `%v` prints it when it has no methods.
    pub(super) fn plain_text(&mut self, ty: Type, value: &[u64]) -> Flow<Vec<u8>> {
        self.printed(|printer| printer.plain(ty, value, 'v', 1, false))
    }

    pub(super) fn quoted(&mut self, text: &[u8]) -> Flow<Vec<u8>> {
        self.printed(|printer| printer.string(text, 'q').map(drop))
    }
}

impl Printer<'_, '_> {
    fn write(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend(text.as_ref());
    }

    /// Writes `text` in the directive's width, which counts runes.
    fn pad(&mut self, text: impl AsRef<[u8]>) -> Flow {
        let text = text.as_ref();
        let padding = self.spec.width.map_or(0, |width| width.saturating_sub(crate::go::utf8::runes(text).count()));
        if padding > 0 && self.spec.zero && !self.spec.minus {
            return Err(self.machine.unsupported("the 0 flag on anything but a number"));
        }
        let spaces = " ".repeat(padding);
        self.out.extend(if self.spec.minus { [text, spaces.as_bytes()] } else { [spaces.as_bytes(), text] }.concat());
        self.machine.spend((padding + text.len()) as u64 / 4)
    }

    /// Like [`Self::pad`], for a number that has already had its zeros.
    fn pad_with_spaces(&mut self, text: &str) -> Flow {
        let zero = std::mem::take(&mut self.spec.zero);
        self.pad(text)?;
        self.spec.zero = zero;
        Ok(())
    }
}
