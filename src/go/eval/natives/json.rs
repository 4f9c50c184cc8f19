//! `json.Marshal` for plain data. Types with marshalling methods, embedded fields and unusual tags are refused, and so
//! is anything for which `Marshal` would return an error.

use std::io::Write;

use super::{Arguments, NIL, PendingTask, Rows, new_bytes};
use crate::go::code::MapType;
use crate::go::eval::context::Context;
use crate::go::eval::fmt::float_text;
use crate::go::eval::values::slices::{Slice, UNKNOWN_CAPACITY};
use crate::go::eval::{CELL_BYTES, Flow, prices};
use crate::go::types::{Field, Shape, Type};
use crate::go::utf8::runes;
use crate::limits::{self, Limit};
use crate::runtime::LibraryFeature;

pub(super) const ROWS: Rows = &[("json.Marshal", marshal)];

fn marshal(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let mut encoder = Encoder { cx, out: Vec::new() };
    encoder.value(args.ty(0), args.cells(0), 0)?;
    let text = encoder.out;

    let slice = new_bytes(cx, &text, true)?;
    args.give((
        if cx.target.has(LibraryFeature::CopiedJson) { slice } else { Slice { cap: UNKNOWN_CAPACITY, ..slice } },
        NIL,
    ))
}

struct Encoder<'e, 'a> {
    cx: &'e Context<'a>,
    out: Vec<u8>,
}

/// Reads a field's `json` tag. Returns the field's name in JSON and whether it has `omitempty`, or `None` if the field
/// is never written because it is unexported or tagged `-`.
fn name_from_tag(cx: &Context<'_>, field: &Field) -> Flow<Option<(String, bool)>> {
    let tags = String::from_utf8_lossy(field.tag.as_deref().unwrap_or_default());
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let own = tags.split(' ').find_map(|tag| tag.strip_prefix("json:\"")?.strip_suffix('"'));
    let (name, options) = own.map_or(("", ""), |tag| tag.split_once(',').unwrap_or((tag, "")));
    if field.embedded
        || field.hidden
        || own.is_none() && tags.contains("json")
        || !name.chars().all(is_plain)
        || !matches!(options, "" | "omitempty")
    {
        return Err(cx.unsupported(format_args!(
            "JSON for the field {}, which is embedded, a library's own, or has such a tag",
            field.name
        )));
    }
    let is_shown = field.name.starts_with(char::is_uppercase) && own != Some("-");
    Ok(is_shown.then(|| (if name.is_empty() { &field.name } else { name }.to_owned(), !options.is_empty())))
}

impl Encoder<'_, '_> {
    fn write(&mut self, text: impl std::fmt::Display) {
        write!(self.out, "{text}").expect("a vector takes everything");
    }

    fn value(&mut self, ty: Type, cells: &[u64], depth: usize) -> Flow {
        let (cx, types) = (self.cx, self.cx.types);
        cx.visit_part(depth).and_then(|()| cx.spend(prices::FORMATTED))?;
        if self.out.len() > limits::FORMATTED_BYTES {
            return Err(cx.limit(Limit::MarshalledBytes));
        }
        self.check_plain(ty)?;
        let stored = |ty: Type, at: u64| {
            cx.reserve_scratch(CELL_BYTES * types.cells(ty) as u64)
                .map(|()| cx.heap.read(cells[0] + at * types.cells(ty) as u64, types.cells(ty)))
        };
        match *types.shape(ty) {
            Shape::Bool => self.write(cells[0] == 1),
            Shape::Int(int) if int.signed => self.write(cells[0] as i64),
            Shape::Int(_) if !cx.is_address(cells[0]) => self.write(cells[0]),
            Shape::Float(bits) if f64::from_bits(cells[0]).is_finite() => self.float(f64::from_bits(cells[0]), bits),
            Shape::String => self.string(&cx.text(cells)?)?,
            Shape::Pointer(_) | Shape::Slice(_) | Shape::Map(..) | Shape::Interface(_) if cells[0] == 0 => {
                self.write("null")
            }
            Shape::Pointer(to) => self.value(to, &stored(to, 0)?, depth + 1)?,
            Shape::Interface(_) => cx
                .unboxed([cells[0], cells[1]])
                .into_iter()
                .try_for_each(|(held, value)| self.value(held, &value, depth + 1))?,
            Shape::Slice(element) if types.underlying(element) == Type::BYTE => {
                self.check_plain(element).and_then(|()| cx.reserve_scratch(2 * cells[1]))?;
                self.write(format_args!(
                    "\"{}\"",
                    base64::display::Base64Display::new(&cx.text(cells)?, &base64::prelude::BASE64_STANDARD)
                ));
            }
            Shape::Slice(element) => {
                self.list(["[", "]"], 0..cells[1], |own, at| own.value(element, &stored(element, at)?, depth + 1))?
            }
            Shape::Array(len, element) => self.list(["[", "]"], 0..len as usize, |own, at| {
                own.value(element, &cells[at * types.cells(element)..], depth + 1)
            })?,
            Shape::Struct(_) => self.fields(ty, cells, depth)?,
            Shape::Map(key, _) if types.shape(key).is_string() || types.shape(key).is_integer() => {
                self.entries(&MapType::of(ty, types), cells[0], depth)?
            }
            _ => return Err(cx.unsupported(format_args!("the error that Marshal gives for this {}", types.name(ty)))),
        }
        Ok(())
    }

    /// Refuses a type that has a method such as `MarshalJSON`, or that is from the library, where it might have one.
    fn check_plain(&self, ty: Type) -> Flow {
        let is_library = |package| !matches!(package, "" | "main" | "sort");
        match self.cx.types.named(ty) {
            Some(named)
                if is_library(named.package) || named.methods.keys().any(|name| name.starts_with("Marshal")) =>
            {
                Err(self.cx.unsupported(format_args!("JSON for {}, which is not plain data", named.name)))
            }
            _ => Ok(()),
        }
    }

    /// Writes `items` between brackets with commas between them, calling `item` to write each.
    fn list<T>(
        &mut self,
        brackets: [&str; 2],
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T) -> Flow,
    ) -> Flow {
        self.write(brackets[0]);
        for (at, next) in items.into_iter().enumerate() {
            self.write(if at > 0 { "," } else { "" });
            item(self, next)?;
        }
        self.write(brackets[1]);
        Ok(())
    }

    /// Writes a JSON object. Each member is its name, and the type and cells of its value.
    fn members(&mut self, members: Vec<(Vec<u8>, Type, &[u64])>, depth: usize) -> Flow {
        self.list(["{", "}"], members, |own, (name, ty, cells)| {
            own.string(&name)?;
            own.write(":");
            own.value(ty, cells, depth + 1)
        })
    }

    fn fields(&mut self, ty: Type, cells: &[u64], depth: usize) -> Flow {
        let (types, mut members, mut names) = (self.cx.types, Vec::new(), std::collections::HashSet::new());
        for (field, offset) in types.fields(ty).iter().zip(types.offsets(ty)) {
            self.cx.spend(prices::MEMBER + prices::decoded(field.tag.as_ref().map_or(0, |tag| tag.len() as u64)))?;
            let (Some((name, omits_empty)), cells) = (name_from_tag(self.cx, field)?, &cells[offset.cells as usize..])
            else {
                continue;
            };
            if !names.insert(name.clone()) {
                return Err(self.cx.unsupported("JSON for two fields of one name"));
            }
            let is_empty = match types.shape(field.ty) {
                Shape::Struct(_) => false,
                Shape::Array(len, _) => *len == 0,
                Shape::String | Shape::Slice(_) => cells[1] == 0,
                Shape::Map(..) => self.cx.map_len(cells[0]) == 0,
                Shape::Float(_) if omits_empty && cells[0] == (-0f64).to_bits() => {
                    return Err(self.cx.unsupported("omitempty on minus zero"));
                }
                _ => cells[0] == 0,
            };
            if !(omits_empty && is_empty) {
                members.push((name.into_bytes(), field.ty, cells));
            }
        }
        self.members(members, depth)
    }

    /// Writes a map as a JSON object, sorted by the text of its keys.
    fn entries(&mut self, ty: &MapType, map: u64, depth: usize) -> Flow {
        let (cx, mut members) = (self.cx, Vec::new());
        self.check_plain(ty.key).and_then(|()| cx.spend(prices::PART * prices::sorted(cx.map_len(map) as u64)))?;
        for entry in cx.map_entries(ty, map) {
            let name = match cx.types.shape(ty.key) {
                Shape::Int(int) if int.signed => (entry[0] as i64).to_string().into_bytes(),
                Shape::Int(_) => entry[0].to_string().into_bytes(),
                _ => cx.text(entry)?.into_owned(),
            };
            // This is a generous guess at the memory for the member's name and its place in the list.
            cx.reserve_scratch((64 + name.len() as u64) * 8)?;
            members.push((name, cx.types.element(ty.ty), &entry[ty.key_cells..]));
        }
        members.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.members(members, depth)
    }

    /// Writes a float as `floatEncoder` in Go's `encoding/json/encode.go` does: with an exponent only if it is very
    /// small or very large, and with no leading zero in that exponent.
    fn float(&mut self, value: f64, bits: u8) {
        let (least, beyond) = if bits == 32 { (f64::from(1e-6f32), f64::from(1e21f32)) } else { (1e-6, 1e21) };
        let is_positional = value == 0.0 || (least..beyond).contains(&value.abs());
        self.write(float_text(value, bits, if is_positional { 'f' } else { 'e' }, None).replace("e-0", "e-"));
    }

    /// Writes a JSON string. Like Go, it also escapes the characters that are special in HTML and JavaScript.
    fn string(&mut self, text: &[u8]) -> Flow {
        // A byte takes up to six characters, as in `\u003c`, and the output may have twice the capacity that it uses.
        self.cx.reserve_scratch(2 * 6 * text.len() as u64)?;
        self.cx.spend(prices::transformed(text.len() as u64))?;
        self.write('"');
        for (rune, width) in runes(text) {
            match rune {
                '"' | '\\' => self.write(format_args!("\\{rune}")),
                '\n' | '\r' | '\t' => self.write(rune.escape_default()),
                '\x08' | '\x0c' if self.cx.target.has(LibraryFeature::ShortJsonEscapes) => {
                    self.write(if rune == '\x08' { "\\b" } else { "\\f" })
                }
                char::REPLACEMENT_CHARACTER if width == 1 => {
                    return Err(self.cx.unsupported("JSON for text that is not UTF-8"));
                }
                ..' ' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                    self.write(format_args!("\\u{:04x}", u32::from(rune)))
                }
                _ => self.write(rune),
            }
        }
        self.write('"');
        Ok(())
    }
}
