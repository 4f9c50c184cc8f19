//! Formats integers and floats, as `fmtInteger` and `fmtFloat` in Go's `fmt/format.go` do.

use super::allocations::{NUMBER_BYTES, Written};
use super::{Printer, Spec, float_pieces};
use crate::go::code::DecisionKind;
use crate::go::eval::context::Context;
use crate::go::eval::library_memory::{BYTE, Scratch};
use crate::go::eval::values::strings::rune_from;
use crate::go::eval::{Flow, prices};
use crate::message::message;
use crate::runtime::LibraryFeature;

/// With no precision given, `%e` and `%f` print this many decimals, and `%g` uses an exponent from this power of ten
/// on.
const DEFAULT_PRECISION: usize = 6;
/// `%g` uses an exponent for numbers below this power of ten.
const LOWEST_PLAIN_EXPONENT: i32 = -4;

/// The decimal digits and the exponent of a number that is not negative: 1250 gives `("125", 3)`. There are `decimals`
/// digits after the first, or by default the fewest that identify the float.
fn decimal(magnitude: f64, bits: u8, decimals: Option<usize>) -> (String, i32) {
    let text = match decimals {
        Some(decimals) => format!("{magnitude:.decimals$e}"),
        None if bits == 32 => format!("{:e}", magnitude as f32),
        None => format!("{magnitude:e}"),
    };
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.replace('.', ""), exponent.parse().unwrap_or(0))
}

/// Writes the result of [`decimal`] with an exponent, as in `1.25e+03`.
fn scientific(digits: &str, exponent: i32) -> String {
    let (first, rest) = digits.split_at(1);
    format!("{first}{}{rest}e{exponent:+03}", if rest.is_empty() { "" } else { "." })
}

/// Writes the result of [`decimal`] without an exponent, as in `1250`.
fn positional(digits: &str, exponent: i32) -> String {
    match usize::try_from(exponent + 1) {
        Ok(whole) if whole >= digits.len() => format!("{digits:0<whole$}"),
        Ok(whole @ 1..) => format!("{}.{}", &digits[..whole], &digits[whole..]),
        _ => format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
    }
}

/// Formats a float as `strconv.FormatFloat` does, for the format `e`, `f` or `g` in either case.
pub(crate) fn float_text(value: f64, bits: u8, format: char, precision: Option<usize>) -> String {
    if !value.is_finite() {
        return if value.is_nan() {
            "NaN"
        } else if value > 0.0 {
            "+Inf"
        } else {
            "-Inf"
        }
        .to_owned();
    }
    let magnitude = value.abs();
    let text = match (format.to_ascii_lowercase(), precision) {
        ('f', Some(decimals)) => format!("{magnitude:.decimals$}"),
        ('e' | 'f', _) => {
            let (digits, exponent) = decimal(magnitude, bits, precision);
            if format.eq_ignore_ascii_case(&'e') {
                scientific(&digits, exponent)
            } else {
                positional(&digits, exponent)
            }
        }
        _ => {
            let (digits, exponent) = decimal(magnitude, bits, precision.map(|digits| digits.max(1) - 1));
            let digits = &digits[..digits.trim_end_matches('0').len().max(1)];
            let too_large = precision.map_or(DEFAULT_PRECISION, |digits| digits.max(1)) as i32;
            if (LOWEST_PLAIN_EXPONENT..too_large).contains(&exponent) {
                positional(digits, exponent)
            } else {
                scientific(digits, exponent)
            }
        }
    };
    let text = if format.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text };
    if value.is_sign_negative() { format!("-{text}") } else { text }
}

impl Context<'_> {
    /// Appends the digits of `number` in `base` to `text`, after a minus sign if it is negative. Every integer that
    /// `fmt` or `strconv` writes in digits goes through here.
    #[inline]
    pub(crate) fn format_integer(&mut self, number: i128, base: u32, text: &mut Vec<u8>) {
        if number < 0 {
            text.push(b'-');
        }
        let mut magnitude = number.unsigned_abs() as u64;
        self.observe_decision(DecisionKind::Magnitude, magnitude, 0);
        if base == 10 {
            return text.extend(itoa::Buffer::new().format(magnitude).as_bytes());
        }
        let start = text.len();
        while magnitude > 0 || text.len() == start {
            text.push(char::from_digit((magnitude % u64::from(base)) as u32, base).expect("it is a digit") as u8);
            magnitude /= u64::from(base);
        }
        text[start..].reverse();
    }

    /// Like [`Self::format_integer`], for a new string.
    pub(crate) fn integer_text(&mut self, number: i128, base: u32) -> String {
        let mut text = Vec::new();
        self.format_integer(number, base, &mut text);
        String::from_utf8(text).expect("digits are ASCII")
    }

    /// Pays for [`float_text`], and returns it. Every float that `fmt` or `strconv` formats goes through here.
    pub(crate) fn format_float(
        &mut self,
        value: f64,
        bits: u8,
        format: char,
        precision: Option<usize>,
    ) -> Flow<String> {
        self.observe_decision(DecisionKind::Magnitude, value.abs().to_bits(), 0);
        let text = float_text(value, bits, format, precision);
        self.spend(prices::float_digits(text.len() + precision.unwrap_or(0))).map(|()| text)
    }
}

impl Printer<'_, '_> {
    fn sign(&self, negative: bool) -> &'static str {
        match (negative, self.job.spec.plus, self.job.spec.space) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (_, _, true) => " ",
            _ => "",
        }
    }

    /// How wide the `0` flag makes a number, not counting its sign. It is 0 if the flag does not apply.
    fn zero_filled(&self, sign: &str) -> usize {
        self.job
            .spec
            .width
            .filter(|_| self.job.spec.zero && !self.job.spec.minus)
            .map_or(0, |width| width.saturating_sub(sign.len()))
    }

    /// Prints an integer. Returns false, and prints nothing, if the verb is not one for integers.
    pub(super) fn integer(&mut self, value: u64, signed: bool, verb: char) -> Flow<bool> {
        let number = if signed { i128::from(value as i64) } else { i128::from(value) };
        if matches!(verb, 'v' | 'd') && self.job.spec == Spec::default() {
            let before = self.job.out.len();
            self.cx.format_integer(number, 10, &mut self.job.out);
            self.count_write(self.job.out.len() - before, Written::AtOnce);
            return Ok(true);
        }
        // Any other directive builds several temporary strings, and so costs more.
        self.cx.spend(3 * prices::FORMATTED)?;
        let (negative, sharp) = (number < 0, self.job.spec.sharp);
        let (prefix, base) = match verb {
            'v' if self.job.spec.go_syntax && !signed => ("0x", 16),
            'v' | 'd' => ("", 10),
            'b' if !sharp => ("", 2),
            'b' | 'O' if !self.cx.target.has(LibraryFeature::PrintsBasePrefixes) || sharp && verb == 'O' => {
                return Err(self.cx.unsupported("this prefix for a binary or octal number"));
            }
            'b' => ("0b", 2),
            'O' => ("0o", 8),
            'o' => ("", 8),
            'x' => (if sharp { "0x" } else { "" }, 16),
            'X' => (if sharp { "0X" } else { "" }, 16),
            'c' => return self.pad(rune_from(value).to_string()).map(|()| true),
            'q' | 'U' => return self.code_point(value, verb).map(|()| true),
            _ => return Ok(false),
        };
        self.count_wide_integer();
        let text = self.cx.integer_text(number, base);
        let text = if verb == 'X' { text.to_ascii_uppercase() } else { text };
        let digits = text.trim_start_matches('-');
        let sign = self.sign(negative);
        let fewest = self.job.spec.precision.unwrap_or_else(|| self.zero_filled(sign));
        let mut digits = format!("{digits:0>fewest$}");
        if verb == 'o' && sharp && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        // As in C, zero with a precision of zero has no digits at all.
        let is_blank = number == 0 && self.job.spec.precision == Some(0);
        self.pad_with_spaces(&if is_blank { String::new() } else { format!("{sign}{prefix}{digits}") }).map(|()| true)
    }

    /// Prints a float. Returns false, and prints nothing, if the verb is not one for floats.
    pub(super) fn float(&mut self, value: f64, bits: u8, verb: char) -> Flow<bool> {
        let precision = match verb {
            'v' | 'g' | 'G' => self.job.spec.precision,
            'e' | 'E' | 'f' | 'F' => self.job.spec.precision.or(Some(DEFAULT_PRECISION)),
            'b' | 'x' | 'X' => return Err(self.cx.unsupported(message!(phrase.float_verb, verb))),
            _ => return Ok(false),
        };
        if self.job.spec.sharp {
            return Err(self.cx.unsupported("the # flag on a float"));
        }
        let format = if verb == 'v' { 'g' } else { verb };
        let text = self.cx.format_float(value, bits, format, precision)?;
        if self.job.printer.is_some() {
            // The first byte of the printer's array is kept for a sign.
            let pieces = ["+"].into_iter().chain(float_pieces(self.cx.target, &text));
            self.count_pieces(Scratch::with_capacity(BYTE, NUMBER_BYTES), pieces);
        }
        let (negative, body) = (text.starts_with('-'), text.trim_start_matches(['+', '-']));
        let sign = match self.sign(negative) {
            "" if value.is_infinite() => "+",
            sign => sign,
        };
        let fewest = if value.is_finite() { self.zero_filled(sign) } else { 0 };
        self.pad_with_spaces(&format!("{sign}{body:0>fewest$}")).map(|()| true)
    }

    pub(super) fn hexadecimal_address(&mut self, address: u64, prefixed: bool) -> Flow {
        let sharp = std::mem::replace(&mut self.job.spec.sharp, prefixed);
        self.integer(address, false, 'x')?;
        self.job.spec.sharp = sharp;
        Ok(())
    }
}
