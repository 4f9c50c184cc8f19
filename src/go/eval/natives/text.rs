//! Packages `strings`, `strconv`, `errors` and `utf8`.

use super::Arguments;
use crate::go::code::Item;
use crate::go::eval::fmt::float_text;
use crate::go::eval::slices::Slice;
use crate::go::eval::strings::rune_from;
use crate::go::eval::{Flow, Machine};
use crate::go::types::Type;
use crate::go::utf8::runes;

/// What such a function gives.
enum Given {
    Text(String),
    Texts(Vec<String>),
    Cells(Vec<u64>),
}

use Given::{Cells, Text, Texts};

impl Machine<'_> {
    pub(super) fn text_function(&mut self, path: &str, args: &Arguments<'_>) -> Flow<Vec<u64>> {
        let length: u64 = args.0.iter().filter(|arg| arg.0 == Type::STRING).map(|arg| arg.1[1]).sum();
        self.reserve(length)?;
        self.spend(length / 2)?;
        let given = match path.split_once('.').unwrap_or_default() {
            ("errors", "New") => Cells(self.new_error(self.text(args.cells(0)).into_owned())?.into()),
            ("errors", _) => Cells(self.heap.read(args.cells(0)[0], 2)),
            ("utf8", _) => Cells(vec![runes(&self.text(args.cells(0))).count() as u64]),
            ("strconv", name) => self.strconv_function(name, args)?,
            (_, "Join") => self.join(args.slice(0), args.cells(1))?,
            (_, name) if name.starts_with("Builder.") => Cells(self.builder_method(&name["Builder.".len()..], args)?),
            (_, name) => self.strings_function(name, args)?,
        };
        match given {
            Cells(cells) => Ok(cells),
            Text(text) => self.new_string(text.into_bytes()).map(Vec::from),
            Texts(texts) => {
                let len = texts.len() as u64;
                let array = self.library_array(Item::of(Type::STRING, self.types), len)?;
                for (text, at) in texts.into_iter().zip(0..) {
                    let text = self.new_string(text.into_bytes())?;
                    self.heap.store(array + 2 * at, &text);
                }
                Ok(vec![array, len, len])
            }
        }
    }

    fn valid_text(&self, cells: &[u64]) -> Flow<String> {
        String::from_utf8(self.text(cells).into_owned())
            .map_err(|_| self.unsupported("this function on text that is not UTF-8"))
    }

    fn strings_function(&mut self, name: &str, args: &Arguments<'_>) -> Flow<Given> {
        let strings = args.0.iter().filter(|arg| arg.0 == Type::STRING).map(|arg| self.valid_text(arg.1));
        let strings = strings.collect::<Flow<Vec<_>>>()?;
        let [text, other, new] = [0, 1, 2].map(|at| strings.get(at).map_or("", String::as_str));
        let (in_set, number) = (|rune| other.contains(rune), |number: usize| Cells(vec![number as u64]));
        if matches!(name, "Split" | "Fields" | "Replace" | "ReplaceAll") {
            self.reserve((text.len() as u64 + 1) * (new.len() as u64 + 64))?;
        }
        Ok(match name {
            "Repeat" if args.int(1) < 0 => return Err(self.panic_with_string("strings: negative Repeat count")),
            "Repeat" => {
                self.reserve((text.len() as u64).saturating_mul(args.int(1) as u64))?;
                Text(text.repeat(args.int(1) as usize))
            }
            "Split" if other.is_empty() => Texts(text.chars().map(String::from).collect()),
            "Split" => Texts(text.split(other).map(String::from).collect()),
            "Fields" => Texts(text.split_whitespace().map(String::from).collect()),
            "Contains" => number(text.contains(other).into()),
            "Count" => number(text.matches(other).count()),
            "Index" => Cells(vec![text.find(other).map_or(u64::MAX, |at| at as u64)]),
            "LastIndex" => Cells(vec![text.rfind(other).map_or(u64::MAX, |at| at as u64)]),
            "HasPrefix" => number(text.starts_with(other).into()),
            "HasSuffix" => number(text.ends_with(other).into()),
            "Compare" => Cells(vec![text.cmp(other) as i64 as u64]),
            "ToUpper" | "ToLower"
                if text.chars().any(|rune| !rune.is_ascii() && (rune.is_lowercase() || rune.is_uppercase())) =>
            {
                return Err(self.unsupported("changing the case of letters outside ASCII"));
            }
            "ToUpper" => Text(text.to_ascii_uppercase()),
            "ToLower" => Text(text.to_ascii_lowercase()),
            "TrimSpace" => Text(text.trim().into()),
            "Trim" => Text(text.trim_matches(in_set).into()),
            "TrimLeft" => Text(text.trim_start_matches(in_set).into()),
            "TrimRight" => Text(text.trim_end_matches(in_set).into()),
            "TrimPrefix" => Text(text.strip_prefix(other).unwrap_or(text).into()),
            "TrimSuffix" => Text(text.strip_suffix(other).unwrap_or(text).into()),
            "Replace" => Text(text.replacen(other, new, usize::try_from(args.int(3)).unwrap_or(usize::MAX))),
            "ReplaceAll" => Text(text.replace(other, new)),
            _ => return Err(self.no_such_function(name)),
        })
    }

    fn join(&mut self, parts: Slice, separator: &[u64]) -> Flow<Given> {
        let parts = self.heap.read(parts.array, 2 * parts.len as usize);
        self.reserve(parts.chunks(2).map(|part| 32 + part[1] + separator[1]).sum())?;
        let joined = parts.chunks(2).map(|part| self.text(part)).collect::<Vec<_>>().join(&*self.text(separator));
        Ok(Cells(self.new_string(joined)?.into()))
    }

    fn strconv_function(&mut self, name: &str, args: &Arguments<'_>) -> Flow<Given> {
        Ok(match name {
            "Itoa" => Text(args.int(0).to_string()),
            "FormatBool" => Text((args.int(0) == 1).to_string()),
            "FormatInt" if (2..=36).contains(&args.int(1)) => {
                Text(num_bigint::BigInt::from(args.int(0)).to_str_radix(args.int(1) as u32))
            }
            "FormatFloat"
                if b"eEfgG".contains(&(args.int(1) as u8)) && args.int(2) < 1000 && matches!(args.int(3), 32 | 64) =>
            {
                let (value, bits) = (f64::from_bits(args.cells(0)[0]), args.int(3) as u8);
                let value = if bits == 32 { f64::from(value as f32) } else { value };
                Text(float_text(value, bits, char::from(args.int(1) as u8), usize::try_from(args.int(2)).ok()))
            }
            "Quote" => {
                let text = self.text(args.cells(0)).into_owned();
                let quoted = self.quoted(&text)?;
                Cells(self.new_string(quoted)?.into())
            }
            "Atoi" => Cells(self.parse_integer(args.cells(0))?),
            _ => return Err(self.unsupported(format_args!("strconv.{name} with these arguments"))),
        })
    }

    fn parse_integer(&mut self, text: &[u64]) -> Flow<Vec<u64>> {
        let text = self.valid_text(text)?;
        let digits = text.strip_prefix(['+', '-']).unwrap_or(&text);
        if digits.bytes().take_while(u8::is_ascii_digit).count() > 2 * self.target.arch().word() as usize + 1 {
            return Err(self.unsupported("strconv.Atoi on a number that may overflow"));
        }
        if let Ok(number) = text.parse::<i64>() {
            return Ok(vec![number as u64, 0, 0]);
        }
        let message = [b"strconv.Atoi: parsing ".to_vec(), self.quoted(text.as_bytes())?, b": invalid syntax".to_vec()];
        Ok([&[0], &self.new_error(message.concat())?[..]].concat())
    }

    /// A builder is its own address once it is written to, and then its bytes.
    fn builder_method(&mut self, name: &str, args: &Arguments<'_>) -> Flow<Vec<u64>> {
        let builder = args.cells(0)[0];
        self.check_not_nil(builder)?;
        let cells = self.heap.read(builder, 4);
        let bytes = Slice::of(&cells[1..]);
        let added = match name {
            "Len" => return Ok(vec![bytes.len]),
            "String" => return Ok(vec![bytes.array, bytes.len]),
            "Reset" => {
                self.heap.clear(builder, 4);
                return Ok(Vec::new());
            }
            _ if cells[0] != 0 && cells[0] != builder => {
                return Err(self.panic_with_string("strings: illegal use of non-zero Builder copied by value"));
            }
            "WriteByte" => vec![args.int(1) as u8],
            "WriteRune" if args.int(1) < 0 => return Err(self.unsupported("WriteRune of a negative number")),
            "WriteRune" => rune_from(args.cells(1)[0]).to_string().into_bytes(),
            _ => self.text(args.cells(1)).into_owned(),
        };
        let item = Item::of(Type::BYTE, self.types);
        let longer = self.extend(item, bytes, added.len() as u64)?;
        self.heap.store(longer.at(bytes.len, item), &added.iter().map(|byte| u64::from(*byte)).collect::<Vec<_>>());
        self.heap.store(builder, &[builder, longer.array, longer.len, longer.cap]);
        Ok(if name == "WriteByte" { vec![0, 0] } else { vec![added.len() as u64, 0, 0] })
    }
}
