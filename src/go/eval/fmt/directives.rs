//! Format strings.

use super::{Printer, Spec};
use crate::go::eval::Flow;
use crate::go::eval::interfaces::Interface;
use crate::go::types::Shape;
use crate::go::utf8::runes;
use crate::runtime::Feature;

const WIDEST: usize = 10_000;

/// What is left of a format string and its operands.
struct Input<'a> {
    rest: &'a [u8],
    operands: &'a [Interface],
    next: usize,
    reordered: bool,
}

impl Input<'_> {
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest.first() == Some(&byte);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn digits(&mut self) -> Option<usize> {
        let (digits, rest) = self.rest.split_at(self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        self.rest = rest;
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
    pub(super) fn format(&mut self, format: &[u8], operands: &[Interface], wraps: bool) -> Flow {
        let mut input = Input { rest: format, operands, next: 0, reordered: false };
        while let Some(percent) = input.rest.iter().position(|byte| *byte == b'%') {
            self.write(&input.rest[..percent]);
            input.rest = &input.rest[percent + 1..];
            self.directive(&mut input, wraps)?;
        }
        self.write(input.rest);
        self.spec = Spec::default();
        if !input.reordered && input.next < operands.len() {
            for (at, extra) in operands[input.next..].iter().enumerate() {
                self.write(if at == 0 { "%!(EXTRA " } else { ", " });
                self.typed(*extra)?;
            }
            self.write(")");
        }
        Ok(())
    }

    fn directive(&mut self, input: &mut Input<'_>, wraps: bool) -> Flow {
        self.machine.spend(10)?;
        let mut spec = Spec::default();
        while let Some(flag) = b"+-# 0".iter().position(|flag| input.eat(*flag)) {
            *[&mut spec.plus, &mut spec.minus, &mut spec.sharp, &mut spec.space, &mut spec.zero][flag] = true;
        }
        if let Some(width) = self.amount(input)? {
            spec.minus |= width < 0;
            spec.width = Some(width.unsigned_abs() as usize);
        }
        if input.rest.len() > 1 && input.eat(b'.') {
            let precision = usize::try_from(self.amount(input)?.unwrap_or(0));
            spec.precision = Some(precision.map_err(|_| self.machine.unsupported("a negative precision"))?);
        }
        if input.eat(b'[') {
            let index = input.digits().filter(|index| (1..=input.operands.len()).contains(index) && input.eat(b']'));
            let index = index.filter(|_| input.rest.first().is_some_and(u8::is_ascii_alphabetic));
            input.next = index.ok_or_else(|| self.machine.unsupported("this use of [n] in a format"))? - 1;
            input.reordered = true;
        }
        let Some((mut verb, width)) = runes(&input.rest[..input.rest.len().min(4)]).next() else {
            self.write("%!(NOVERB)");
            return Ok(());
        };
        input.rest = &input.rest[width..];
        if verb == '%' {
            self.write("%");
            return Ok(());
        }
        let Some(operand) = input.operand() else {
            self.write(format!("%!{verb}(MISSING)"));
            return Ok(());
        };
        if verb == 'w' {
            let is_error =
                super::dynamic_type(operand).and_then(|ty| self.machine.text_method_name(ty)) == Some("Error");
            if !(wraps && is_error && self.machine.target.has(Feature::WrappedErrors)) {
                return Err(self.machine.unsupported("%w on anything but an error in fmt.Errorf, from Go 1.13"));
            }
            verb = 'v';
        }
        if verb == 'v' {
            (spec.field_names, spec.go_syntax) = (std::mem::take(&mut spec.plus), std::mem::take(&mut spec.sharp));
        }
        self.spec = spec;
        self.operand(operand, verb)
    }

    /// A width or precision, written out or taken from an operand.
    fn amount(&mut self, input: &mut Input<'_>) -> Flow<Option<i64>> {
        let amount = if input.eat(b'*') {
            let operand = input.operand().and_then(|operand| self.machine.unboxed(operand));
            let integer =
                operand.filter(|(ty, _)| matches!(self.machine.types.shape(*ty), Shape::Int(int) if int.signed));
            Some(integer.ok_or_else(|| self.machine.unsupported("* in a format without an int for it"))?.1[0] as i64)
        } else {
            input.digits().map(|digits| digits.min(WIDEST + 1) as i64)
        };
        if amount.is_some_and(|amount| amount.unsigned_abs() > WIDEST as u64) {
            return Err(self.machine.limit(format!("a width or precision may be at most {WIDEST}")));
        }
        Ok(amount)
    }
}
