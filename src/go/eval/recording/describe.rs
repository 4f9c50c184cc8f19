//! Short texts of values for the views. They look much like `%v`, but long values are cut short, and the program's
//! `String` methods are never called.

use crate::go::code::MapType;
use crate::go::eval::context::Context;
use crate::go::eval::fmt::float_text;
use crate::go::eval::heap::Pointer;
use crate::go::eval::values::interfaces::dynamic_type;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::values::strings::lossy;
use crate::go::types::{Shape, Type};
use crate::go::utf8::{LONGEST_RUNE, runes};
use crate::runtime::Header;

/// A string is cut short after about this many bytes.
const LONGEST_STRING: u64 = 96;
/// The longest slice of bytes or runes that is also shown as text.
const LONGEST_SPELLING: u64 = 64;
/// A composite value that is nested deeper than this is shown as `…`.
const DEEPEST: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Describer<'m, 'a> {
    pub(crate) cx: &'m Context<'a>,
    /// The longest list that is shown in full. A longer one shows its first `most_items - 2` items, `…` and its last
    /// item.
    pub(crate) most_items: u64,
    /// Whether every string is quoted and a nil slice is shown as `nil`, as in pictures. Otherwise the text is closer
    /// to `%v`: a nested string of one word has no quotes, and a nil slice is `[]`.
    pub(crate) is_for_picture: bool,
}

impl Describer<'_, '_> {
    /// The text of the value whose cells start `value`. `depth` is how deep the value is nested in the one being
    /// described.
    pub(crate) fn text(self, ty: Type, value: &[u64], depth: usize) -> String {
        let (types, heap) = (self.cx.types, &self.cx.heap);
        let part = |ty: Type, at: u64| self.text(ty, &value[at as usize..], depth + 1);
        match *types.shape(ty) {
            Shape::Bool => (value[0] == 1).to_string(),
            Shape::Int(int) if int.signed => (value[0] as i64).to_string(),
            Shape::Int(_) if self.cx.is_address(value[0]) => "0x…".to_owned(),
            Shape::Int(_) => value[0].to_string(),
            Shape::Float(bits) => float_text(f64::from_bits(value[0]), bits, 'g', None),
            Shape::String => {
                // The bytes of one more rune are read, so that the last rune shown is not cut in half.
                let bytes = heap.bytes(value[0], value[1].min(LONGEST_STRING + LONGEST_RUNE as u64));
                let is_word = std::str::from_utf8(&bytes).is_ok_and(|text| text.chars().all(char::is_alphanumeric));
                if is_word && (1..=LONGEST_STRING).contains(&value[1]) && depth > 0 && !self.is_for_picture {
                    lossy(&bytes)
                } else {
                    quoted(&bytes)
                }
            }
            _ if depth > DEEPEST => "…".to_owned(),
            Shape::Array(len, element) => {
                self.list("[", len, "]", |at| part(element, at * types.cells(element) as u64))
            }
            Shape::Struct(ref fields) if fields.iter().any(|field| field.hidden) => "{…}".to_owned(),
            Shape::Struct(ref fields) => {
                let offsets = types.offsets(ty);
                self.list("{", fields.len() as u64, "}", |at| part(fields[at as usize].ty, offsets[at as usize].cells))
            }
            Shape::Slice(element) if value[0] != 0 || !self.is_for_picture => self.list("[", value[1], "]", |at| {
                self.stored(element, value[0] + at * types.cells(element) as u64, depth + 1)
            }),
            _ if value[0] == 0 => "nil".to_owned(),
            Shape::Pointer(to) => format!("&{}", self.stored(to, value[0], depth + 1)),
            Shape::Interface(_) => {
                let held = dynamic_type(value[0]).expect("it is not nil");
                // The model has one made-up type for all errors of the runtime, so only the error's message is shown.
                if self.cx.program.runtime_error == Some(held) && value[1] != 0 {
                    return format!("error({})", self.stored(Type::STRING, value[1], 0));
                }
                let text = if types.cells(held) == 1 { part(held, 1) } else { self.stored(held, value[1], depth + 1) };
                // An interface that holds a nil pointer is not nil itself, so the text names the pointer's type.
                if text == "nil" && types.shape(held).has_nil() {
                    format!("({})(nil)", types.name(held).replace("main.", ""))
                } else {
                    text
                }
            }
            Shape::Map(..) => self.entries(value[0], &MapType::of(ty, types), depth),
            Shape::Func(_) => "func".to_owned(),
            Shape::Chan(..) => "chan".to_owned(),
            _ => "&…".to_owned(),
        }
    }

    /// The text of the value at `address`. Of a large array or struct, only the parts that are shown are read.
    pub(crate) fn stored(self, ty: Type, address: Pointer, depth: usize) -> String {
        let types = self.cx.types;
        match *types.shape(ty) {
            Shape::Array(len, element) if depth <= DEEPEST => self
                .list("[", len, "]", |at| self.stored(element, address + at * types.cells(element) as u64, depth + 1)),
            Shape::Struct(ref fields) if depth <= DEEPEST && fields.iter().all(|field| !field.hidden) => {
                let offsets = types.offsets(ty);
                self.list("{", fields.len() as u64, "}", |at| {
                    self.stored(fields[at as usize].ty, address + offsets[at as usize].cells, depth + 1)
                })
            }
            // Any other value takes at most three cells, or is an array or struct whose contents are not shown.
            _ => self.text(ty, &self.cx.heap.read(address, types.cells(ty).min(3)), depth),
        }
    }

    fn list(self, open: &str, len: u64, close: &str, item: impl Fn(u64) -> String) -> String {
        let mut items: Vec<_> = (0..if len > self.most_items { self.most_items - 2 } else { len }).map(&item).collect();
        items.extend((len > self.most_items).then(|| format!("… {}", item(len - 1))));
        format!("{open}{}{close}", items.join(" "))
    }

    /// The text of a map. Its entries are sorted by key, so that the text does not depend on the map's order.
    fn entries(self, map: Pointer, ty: &MapType, depth: usize) -> String {
        if self.cx.map_len(map) as u64 > self.most_items {
            return "map[…]".to_owned();
        }
        let texts = |entry: &[u64]| {
            [(ty.key, 0), (self.cx.types.element(ty.ty), ty.key_cells)]
                .map(|(ty, at)| self.text(ty, &entry[at..], depth + 1))
        };
        let mut entries: Vec<_> = self.cx.map_entries(ty, map).map(texts).collect();
        entries.sort_by_cached_key(|[key, _]| (key.parse::<i128>().ok(), key.clone()));
        self.list("map[", entries.len() as u64, "]", |at| entries[at as usize].join(":"))
    }
}

/// The start of a string, quoted as in Go. A byte that is not valid UTF-8 is written as an escape such as `\xff`.
fn quoted(bytes: &[u8]) -> String {
    let (mut text, mut at) = (String::from('"'), 0);
    for (rune, len) in runes(bytes) {
        match rune {
            _ if at >= LONGEST_STRING as usize => return text + "…\"",
            char::REPLACEMENT_CHARACTER if len == 1 => text += &format!("\\x{:02x}", bytes[at]),
            '"' | '\\' | '\n' | '\r' | '\t' => text.extend(rune.escape_default()),
            _ if rune.is_ascii_control() => text += &format!("\\x{:02x}", bytes[at]),
            _ if rune.is_control() => text += &format!("\\u{:04x}", u32::from(rune)),
            _ => text.push(rune),
        }
        at += len;
    }
    text + "\""
}

impl Context<'_> {
    /// The length and capacity of a slice. It is `None` for any other type, and if the capacity is not known.
    pub(crate) fn header_of(&self, ty: Type, value: &[u64]) -> Option<Header> {
        (self.types.shape(ty).is_slice() && self.check_capacity(value[2]).is_ok()).then(|| Slice::of(value).header())
    }

    /// The text that a short slice of bytes or runes spells, unless it is invalid or has control characters.
    pub(crate) fn spelling(&self, ty: Type, value: &[u64]) -> Option<String> {
        let len =
            self.header_of(ty, value).map(|header| header.len).filter(|len| (1..=LONGEST_SPELLING).contains(len))?;
        let text = match self.types.underlying(self.types.element(ty)) {
            Type::BYTE => String::from_utf8(self.heap.bytes(value[0], len).into_owned()).ok()?,
            Type::RUNE => self
                .heap
                .read(value[0], len as usize)
                .into_iter()
                .map(|code| char::from_u32(code.try_into().ok()?))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        (!text.contains(char::is_control)).then_some(text)
    }
}
