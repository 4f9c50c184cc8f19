//! How types are spelled.

use super::{BASIC, Interface, Shape, Signature, Type, Types};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// As an author writes it.
    Source,
    /// As `%T` prints it.
    Runtime,
}

impl Types {
    pub(crate) fn name(&self, ty: Type) -> String {
        self.spell(ty, Style::Source)
    }

    pub(crate) fn runtime_name(&self, ty: Type) -> String {
        self.spell(ty, Style::Runtime)
    }

    fn spell(&self, ty: Type, style: Style) -> String {
        if let Some((name, _)) = BASIC.get(ty.0 as usize) {
            return if ty == Type::BYTE && style == Style::Source { "byte" } else { name }.to_owned();
        }
        if let Some(named) = self.named(ty) {
            let bare = named.package.is_empty() || named.package == "main" && style == Style::Source;
            let name = if bare { named.name.to_string() } else { format!("{}.{}", named.package, named.name) };
            let arguments = self.spell_all(&named.arguments, style).join(",");
            return if arguments.is_empty() { name } else { format!("{name}[{arguments}]") };
        }
        let part = |ty: &Type| self.spell(*ty, style);
        match self.shape(ty) {
            Shape::Pointer(to) => format!("*{}", part(to)),
            Shape::Slice(element) => format!("[]{}", part(element)),
            Shape::Array(len, element) => format!("[{len}]{}", part(element)),
            Shape::Map(key, value) => format!("map[{}]{}", part(key), part(value)),
            Shape::Chan(direction, element) => match part(element) {
                inner if *direction == "chan" && inner.starts_with('<') => format!("chan ({inner})"),
                inner => format!("{direction} {inner}"),
            },
            Shape::Func(signature) => format!("func{}", self.spell_signature(signature, style)),
            Shape::Interface(interface) => self.spell_interface(interface, style),
            Shape::Struct(fields) => {
                let fields = fields.iter().map(|field| {
                    let name = if field.embedded { String::new() } else { format!("{} ", field.name) };
                    let tag = field.tag.as_ref().map(|tag| format!(" {:?}", String::from_utf8_lossy(tag)));
                    name + &part(&field.ty) + &tag.unwrap_or_default()
                });
                braces("struct", fields.collect(), style)
            }
            other => format!("({})", self.spell_all(&other.parts(), style).join(", ")),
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
            let qualified = style == Style::Runtime && !name.starts_with(char::is_uppercase);
            format!("{}{name}{}", if qualified { "main." } else { "" }, &self.spell(*ty, style)["func".len()..])
        });
        let union = interface.terms.iter().map(|terms| {
            let terms = terms.iter().map(|term| "~".repeat(term.tilde.into()) + &self.spell(term.ty, style));
            terms.collect::<Vec<_>>().join(" | ")
        });
        braces("interface", methods.chain(union).collect(), style)
    }
}

fn braces(keyword: &str, items: Vec<String>, style: Style) -> String {
    let space = if style == Style::Runtime { " " } else { "" };
    if items.is_empty() {
        format!("{keyword}{space}{{}}")
    } else {
        format!("{keyword}{space}{{ {} }}", items.join("; "))
    }
}
