//! Describes the element type of a slice for the views: its name, its size, and where its fields and pointers lie.
//!
//! The type comes from a settings block's `elem`, which [`resolve`] parses and checks, or from a checked program.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::check::check_type;
use super::syntax::ast::{Ident, TypeSpec};
use super::syntax::{names, parse_type_at};
use super::types::{Shape, Type, Types};
use crate::diagnostic::{Result, Span};
use crate::message::message;
use crate::runtime::Target;
use crate::trace::{ElementType, Part};

/// Once a type has this many parts, a nested struct is listed as one part and not field by field.
const MOST_PARTS: usize = 256;

/// The positions of the pointers in a part are worked out only if it has at most this many bytes.
const LARGEST_PART_WITH_POINTER_OFFSETS: u64 = 256;

/// A type that the book defines under `[preprocessor.slicegrow.types]`, as Go text.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct NamedType {
    pub(crate) name: String,
    pub(crate) definition: String,
}

/// An element type, with what a Go program needs in order to name it.
pub(crate) struct Resolved {
    pub(crate) element: Rc<ElementType>,
    /// The paths of the packages that the type mentions.
    pub(crate) imports: BTreeSet<&'static str>,
    /// The book's types that the type mentions, directly or through one another.
    pub(crate) declarations: Vec<NamedType>,
    /// Whether the type mentions the predeclared `any`, which a program must declare itself before Go 1.18.
    pub(crate) uses_any: bool,
}

/// Parses and checks the Go type `text`, which may mention the book's `named` types.
///
/// An error in the definition of a named type has the span of all of `text`, and its message says which type it is in.
pub(crate) fn resolve(text: &str, named: &[NamedType], target: Target) -> Result<Resolved> {
    let ty = parse_type_at(text, 0)?;
    let mut mentioned: HashSet<&str> = names(text).collect();
    let mut used: Vec<&NamedType> = Vec::new();
    while let Some(next) = named.iter().find(|named| mentioned.contains(&*named.name) && !used.contains(named)) {
        mentioned.extend(names(&next.definition));
        used.push(next);
    }
    // The definitions are put after `text`, so that the span of an error tells which of them it is in.
    let mut source = text.to_owned();
    let mut specs = Vec::new();
    for NamedType { name, definition } in &used {
        let start = source.len();
        source += definition;
        let name = Ident { name: name.as_str().into(), span: Span::new(start, source.len()) };
        specs.push(Rc::new(TypeSpec { name, params: Vec::new(), alias: false, ty: parse_type_at(&source, start)? }));
    }
    let (types, ty, omissions) = check_type(&ty, &specs, &source, target).map_err(|mut error| {
        if let Some(spec) = specs.iter().rfind(|spec| spec.name.span.start <= error.span.start) {
            error.message = message!(error.in_type, name = spec.name.name, message = error.message);
            error.span = Span::new(0, text.len());
        }
        error
    })?;
    // The author's own spelling is kept as the name, unless it has line breaks, comments or a closing semicolon.
    let name = if text.contains(['\n', '/']) || text.trim_end().ends_with(';') {
        types.name(ty)
    } else {
        text.trim().to_owned()
    };
    Ok(Resolved {
        element: Rc::new(ElementType { name, ..describe(&types, ty) }),
        imports: omissions.imports.into_iter().map(|(path, _)| path).collect(),
        declarations: used.into_iter().cloned().collect(),
        uses_any: mentioned.contains("any") && named.iter().all(|named| named.name != "any"),
    })
}

/// Describes a type of a checked program.
pub(super) fn describe(types: &Types, ty: Type) -> ElementType {
    let mut parts = Vec::new();
    list_parts(types, ty, String::new(), 0, &mut parts);
    ElementType { name: types.name(ty), growth: types.as_element(ty), align: types.layout(ty).align, parts }
}

/// Adds the parts of a value of type `ty` that starts at the byte `offset`. A struct's parts are those of its fields,
/// and any other type is one part. `path` names the value, as in `address.city`, and is empty for the whole element.
fn list_parts(types: &Types, ty: Type, path: String, offset: u64, parts: &mut Vec<Part>) {
    let fields = types.fields(ty);
    let layout = types.layout(ty);
    // A library struct with hidden fields, such as `time.Time`, is listed field by field only if it is the whole
    // element. As a field of another struct, it is one part.
    let opaque =
        !path.is_empty() && (fields.iter().any(|field| field.hidden) || parts.len() + fields.len() > MOST_PARTS);
    if fields.is_empty() || opaque {
        let pointer_words =
            if layout.size <= LARGEST_PART_WITH_POINTER_OFFSETS { pointer_offsets(types, ty) } else { Vec::new() };
        let words: &[_] = match types.shape(ty) {
            Shape::Slice(_) => &["ptr", "len", "cap"],
            Shape::String => &["ptr", "len"],
            Shape::Interface(interface) if interface.methods.is_empty() => &["type", "data"],
            Shape::Interface(_) => &["itab", "data"],
            _ => &[],
        };
        parts.push(Part {
            path,
            ty: types.name(ty),
            offset,
            size: layout.size,
            align: layout.align,
            pointers: layout.pointers,
            pointer_words,
            words,
        });
        return;
    }
    for (field, at) in fields.iter().zip(types.offsets(ty)) {
        let path = if path.is_empty() { field.name.to_string() } else { format!("{path}.{}", field.name) };
        list_parts(types, field.ty, path, offset + at.bytes, parts);
    }
}

/// The offsets of the words in a value that hold an address.
fn pointer_offsets(types: &Types, ty: Type) -> Vec<u64> {
    let layout = types.layout(ty);
    let inside = |part, start: u64| pointer_offsets(types, part).into_iter().map(move |offset| start + offset);
    match types.shape(ty) {
        _ if !layout.pointers => Vec::new(),
        Shape::Interface(_) => vec![0, layout.size / 2],
        Shape::Array(len, element) => (0..*len).flat_map(|at| inside(*element, at * layout.size / len)).collect(),
        Shape::Struct(fields) => {
            fields.iter().zip(types.offsets(ty)).flat_map(|(field, at)| inside(field.ty, at.bytes)).collect()
        }
        _ => vec![0],
    }
}
