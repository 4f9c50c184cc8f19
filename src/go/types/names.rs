//! Writes types as text: as an author would for messages and views, and as the runtime does for `%T` and panics.

use super::{BASIC, Field, Interface, Named, Shape, Signature, Type, Types};
use crate::go::library::package_named;

/// Stands for the number in a name such as `main.Box[main.item·1]`, which the compiler gives to a type that is declared
/// in a function. The model does not know that number, so the evaluator refuses to print such a name.
pub(crate) const UNKNOWN_NUMBER: &str = "·?";

/// The ways in which a type can be written.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// As an author writes the type, such as `[]byte` or `Point`.
    Source,
    /// As `%T` prints the type, such as `[]uint8` or `main.Point`.
    Runtime,
    /// As `%T` prints a type argument, for which it uses the linker's name (`LinkString` in `types/fmt.go`):
    ///
    /// ```go
    /// Box[struct{ n heap.Interface }] // main.Box[struct { main.n container/heap.Interface }]
    /// ```
    Linker,
}

impl Types {
    /// The type as an author writes it, such as `[]byte`.
    pub(crate) fn name(&self, ty: Type) -> String {
        self.spell(ty, Style::Source)
    }

    /// The type as `%T` prints it, such as `[]uint8`.
    pub(crate) fn runtime_name(&self, ty: Type) -> String {
        self.spell(ty, Style::Runtime)
    }

    fn spell(&self, ty: Type, style: Style) -> String {
        if let Some((name, _)) = BASIC.get(ty.0 as usize) {
            return if ty == Type::BYTE && style == Style::Source { "byte" } else { name }.to_owned();
        }
        if let Some(named) = self.named(ty) {
            return self.spell_named(named, style);
        }
        let part = |ty: &Type| self.spell(*ty, style);
        match self.shape(ty) {
            Shape::Pointer(to) => format!("*{}", part(to)),
            Shape::Slice(element) => format!("[]{}", part(element)),
            Shape::Array(len, element) => format!("[{len}]{}", part(element)),
            Shape::Map(key, value) => format!("map[{}]{}", part(key), part(value)),
            Shape::Chan(direction, element) => match part(element) {
                // Without parentheses, `chan <-chan int` would be read as `chan<- (chan int)`.
                inner if *direction == "chan" && inner.starts_with('<') => format!("chan ({inner})"),
                inner => format!("{direction} {inner}"),
            },
            Shape::Func(signature) => format!("func{}", self.spell_signature(signature, style)),
            Shape::Interface(interface) => self.spell_interface(interface, style),
            Shape::Struct(fields) => {
                braces("struct", fields.iter().map(|field| self.spell_field(field, style)).collect(), style)
            }
            other => format!("({})", self.spell_all(&other.parts(), style).join(", ")),
        }
    }

    fn spell_named(&self, named: &Named, style: Style) -> String {
        let mut name = match (named.package, style) {
            ("", _) | ("main", Style::Source) => named.name.to_string(),
            (package, Style::Source | Style::Runtime) => format!("{package}.{}", named.name),
            (package, Style::Linker) => {
                let path = package_named(package).map_or(package, |known| known.path);
                format!("{path}.{}", named.name)
            }
        };
        if !named.arguments.is_empty() {
            let inside = if style == Style::Source { style } else { Style::Linker };
            name += &format!("[{}]", self.spell_all(&named.arguments, inside).join(","));
        }
        // Two functions may each declare a type with this name, so the linker's name for it ends in a number.
        if named.is_local && style == Style::Linker {
            name += UNKNOWN_NUMBER;
        }
        name
    }

    fn spell_field(&self, field: &Field, style: Style) -> String {
        let is_exported = field.name.starts_with(char::is_uppercase);
        let package = if style == Style::Linker && !is_exported { "main." } else { "" };
        let name = format!("{package}{}", field.name);
        let ty = self.spell(field.ty, style);
        // The linker writes an embedded field as `name = type`, unless the field's name follows from the type's name.
        let embedded = if self.has_name(field.ty) { field.ty } else { self.element(field.ty) };
        let implies_field_name = |named: &Named| {
            named.name == field.name && named.arguments.is_empty() && (is_exported || named.package == "main")
        };
        let declaration = if !field.embedded {
            format!("{name} {ty}")
        } else if style == Style::Linker && !self.named(embedded).is_some_and(implies_field_name) {
            format!("{name} = {ty}")
        } else {
            ty
        };
        match &field.tag {
            Some(tag) => format!("{declaration} {}", quoted(tag)),
            None => declaration,
        }
    }

    fn spell_all(&self, types: &[Type], style: Style) -> Vec<String> {
        types.iter().map(|ty| self.spell(*ty, style)).collect()
    }

    fn spell_signature(&self, signature: &Signature, style: Style) -> String {
        let mut params = self.spell_all(&signature.params, style);
        if let Some(last) = params.last_mut().filter(|_| signature.variadic) {
            last.replace_range(.."[]".len(), "...");
        }
        let results = match &self.spell_all(&signature.results, style)[..] {
            [] => String::new(),
            [only] => format!(" {only}"),
            several => format!(" ({})", several.join(", ")),
        };
        format!("({}){results}", params.join(", "))
    }

    fn spell_interface(&self, interface: &Interface, style: Style) -> String {
        let methods = interface.methods.iter().map(|(name, ty)| {
            let qualified = style != Style::Source && !name.starts_with(char::is_uppercase);
            format!("{}{name}{}", if qualified { "main." } else { "" }, &self.spell(*ty, style)["func".len()..])
        });
        let union = interface.terms.iter().map(|terms| {
            let terms = terms.iter().map(|term| "~".repeat(term.tilde.into()) + &self.spell(term.ty, style));
            terms.collect::<Vec<_>>().join(" | ")
        });
        braces("interface", methods.chain(union).collect(), style)
    }
}

/// A field's tag in quotes, as `strconv.Quote` writes it. Characters from U+007F on are taken to be printable.
fn quoted(tag: &[u8]) -> String {
    let mut text = String::from('"');
    for chunk in tag.utf8_chunks() {
        for rune in chunk.valid().chars() {
            match rune {
                '"' | '\\' => text.extend(['\\', rune]),
                // The codes 7 to 13 have the escapes `\a`, `\b`, `\t`, `\n`, `\v`, `\f` and `\r`.
                '\x07'..='\r' => text.extend(['\\', char::from(b"abtnvfr"[rune as usize - 7])]),
                ..' ' => text += &format!("\\x{:02x}", u32::from(rune)),
                _ => text.push(rune),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text + "\""
}

/// Writes `struct{ … }` or `interface{ … }` around `items`. The runtime puts a space before the brace.
fn braces(keyword: &str, items: Vec<String>, style: Style) -> String {
    let space = if style == Style::Source { "" } else { " " };
    if items.is_empty() {
        format!("{keyword}{space}{{}}")
    } else {
        format!("{keyword}{space}{{ {} }}", items.join("; "))
    }
}
