//! Reads format strings, as `doPrintf` in Go's `fmt/print.go` does. A *directive* is a `%` with its flags, width,
//! precision and verb.

use super::{Destination, Printer, Spec, Work, Written};
use crate::go::eval::values::interfaces::{Interface, dynamic_type};
use crate::go::eval::{Flow, prices};
use crate::go::types::Shape;
use crate::go::utf8::{LONGEST_RUNE, runes};
use crate::limits::{self, Limit};
use crate::message::message;
use crate::runtime::LibraryFeature;

/// A format string and its operands, with how far both have been used.
pub(super) struct Input {
    format: Vec<u8>,
    /// The offset of the next byte to read in `format`.
    at: usize,
    pub(super) operands: Vec<Interface>,
    /// The index of the next operand to use.
    next: usize,
    /// Whether a directive has picked its operand with `[n]`. Go then does not complain about unused operands.
    reordered: bool,
}

impl Input {
    pub(super) fn new(format: Vec<u8>, operands: Vec<Interface>) -> Self {
        Self { format, at: 0, operands, next: 0, reordered: false }
    }

    fn rest(&self) -> &[u8] {
        &self.format[self.at..]
    }

    /// Skips the next byte if it is `byte`, and returns whether it was.
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.at += usize::from(found);
        found
    }

    /// Reads a decimal number, if one comes next.
    fn digits(&mut self) -> Option<usize> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        let digits = &self.format[start..self.at];
        digits
            .iter()
            .map(|digit| usize::from(digit - b'0'))
            .reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit))
    }

    fn operand(&mut self) -> Option<Interface> {
        self.operands.get(self.next).copied().inspect(|_| self.next += 1)
    }
}

impl Printer<'_, '_> {
    /// Prints the rest of a format, until an operand leaves work that has to be done first. At the end of the format, it
    /// reports unused operands as `%!(EXTRA int=1)`.
    pub(super) fn format(&mut self, mut input: Box<Input>) -> Flow {
        loop {
            let plain = input.rest().iter().position(|byte| *byte == b'%').unwrap_or(input.rest().len());
            self.write_as(&input.rest()[..plain], Written::AtOnce);
            input.at += plain;
            if !input.eat(b'%') {
                break;
            }
            let waiting = self.job.work.len();
            if let Some((operand, verb)) = self.directive(&mut input)? {
                self.operand(operand, verb)?;
            }
            // The rest of the format has to wait for any work that the operand has left, and for the check of the length.
            if self.job.work.len() > waiting || self.job.out.len() > limits::FORMATTED_BYTES {
                self.job.work.insert(waiting, Work::Format(input));
                return Ok(());
            }
        }
        self.job.spec = Spec::default();
        if !input.reordered && input.next < input.operands.len() {
            self.do_next([Work::Write(")")]);
            for (at, extra) in input.operands[input.next..].iter().enumerate().rev() {
                self.do_next([Work::Write(if at == 0 { "%!(EXTRA " } else { ", " }), Work::Typed(*extra)]);
            }
        }
        self.cx.spend(prices::decoded(input.format.len() as u64))
    }

    /// Reads one directive after its `%`, and makes its flags the current ones. Returns its operand and its verb,
    /// if it has an operand.
    fn directive(&mut self, input: &mut Input) -> Flow<Option<(Interface, char)>> {
        self.cx.spend(prices::FORMATTED)?;
        let mut spec = Spec::default();
        loop {
            match input.rest().first() {
                Some(b'+') => spec.plus = true,
                Some(b'-') => spec.minus = true,
                Some(b'#') => spec.sharp = true,
                Some(b' ') => spec.space = true,
                Some(b'0') => spec.zero = true,
                _ => break,
            }
            input.at += 1;
        }
        if let Some(width) = self.amount(input)? {
            spec.minus |= width < 0;
            spec.width = Some(width.unsigned_abs() as usize);
        }
        if input.rest().len() > 1 && input.eat(b'.') {
            let precision = usize::try_from(self.amount(input)?.unwrap_or(0));
            spec.precision = Some(precision.map_err(|_| self.cx.unsupported("a negative precision"))?);
        }
        if input.eat(b'[') {
            let index = input.digits().filter(|index| (1..=input.operands.len()).contains(index) && input.eat(b']'));
            let index = index.filter(|_| input.rest().first().is_some_and(u8::is_ascii_alphabetic));
            input.next = index.ok_or_else(|| self.cx.unsupported("this use of [n] in a format"))? - 1;
            input.reordered = true;
        }
        let Some((mut verb, width)) = runes(&input.rest()[..input.rest().len().min(LONGEST_RUNE)]).next() else {
            self.write("%!(NOVERB)");
            return Ok(None);
        };
        input.at += width;
        if verb == '%' {
            self.write("%");
            return Ok(None);
        }
        let Some(operand) = input.operand() else {
            self.write(format!("%!{verb}(MISSING)"));
            return Ok(None);
        };
        if verb == 'w' && self.cx.target.has(LibraryFeature::WrappedErrors) {
            let is_error = dynamic_type(operand[0])
                .map(|ty| self.cx.text_methods(ty))
                .transpose()?
                .is_some_and(|methods| methods.is_error);
            if !(matches!(self.job.destination, Destination::Wrapping) && is_error) {
                return Err(self.cx.unsupported(message!(phrase.wrap_verb)));
            }
            if !self.job.wrapped.is_empty() && !self.cx.target.has(LibraryFeature::JoinedErrors) {
                return Err(self.cx.unsupported("a second %w before Go 1.20"));
            }
            if self.job.wrapped.insert(input.next, operand).is_some() {
                return Err(self.cx.unsupported("%w twice on one operand"));
            }
            // Go sorts the positions of several such operands if `[n]` has been used, which may allocate.
            if self.job.wrapped.len() > 1
                && !self.cx.target.has(LibraryFeature::SortCallsSlices)
                && input.format.contains(&b'[')
            {
                self.leave_call_uncounted();
            }
            verb = 'v';
        }
        // With the verb `v`, the flags `+` and `#` have other meanings, and no longer affect numbers.
        if verb == 'v' {
            (spec.field_names, spec.go_syntax) = (std::mem::take(&mut spec.plus), std::mem::take(&mut spec.sharp));
        }
        self.job.spec = spec;
        self.note_precision();
        Ok(Some((operand, verb)))
    }

    /// Reads a width or a precision, which is either written in digits or taken from an operand by `*`.
    fn amount(&mut self, input: &mut Input) -> Flow<Option<i64>> {
        let amount = if input.eat(b'*') {
            let operand = input.operand().and_then(|operand| self.cx.unboxed(operand));
            let integer = operand.filter(|(ty, _)| matches!(self.cx.types.shape(*ty), Shape::Int(int) if int.signed));
            Some(integer.ok_or_else(|| self.cx.unsupported("* in a format without an int for it"))?.1[0] as i64)
        } else {
            input.digits().map(|digits| digits.min(limits::FORMAT_WIDTH + 1) as i64)
        };
        if amount.is_some_and(|amount| amount.unsigned_abs() > limits::FORMAT_WIDTH as u64) {
            return Err(self.cx.limit(Limit::FormatWidth));
        }
        Ok(amount)
    }
}
