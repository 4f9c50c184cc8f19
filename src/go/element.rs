//! Describes an element type for the views: from a type expression, or from a checked program.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::check::check_type;
use super::syntax::ast::{Ident, TypeSpec};
use super::syntax::{names, parse_type_at};
use super::types::{Shape, Type, Types};
use crate::diagnostic::{Result, Span};
use crate::runtime::Target;
use crate::trace::{ElementType, Part};

/// More fields than this are not listed one by one.
const MOST_PARTS: usize = 256;

/// A type that the book names.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct NamedType {
    pub(crate) name: String,
    pub(crate) definition: String,
}

/// An element type, with what a Go program needs in order to name it.
pub(crate) struct Resolved {
    pub(crate) element: Rc<ElementType>,
    pub(crate) imports: BTreeSet<&'static str>,
    pub(crate) declarations: Vec<NamedType>,
    pub(crate) uses_any: bool,
}

/// Resolves `text`. An error inside a named type covers all of `text`, and says which type it is in.
pub(crate) fn resolve(text: &str, named: &[NamedType], target: Target) -> Result<Resolved> {
    let ty = parse_type_at(text, 0)?;
    let mut mentioned: HashSet<&str> = names(text).collect();
    let mut used: Vec<&NamedType> = Vec::new();
    while let Some(next) = named.iter().find(|named| mentioned.contains(&*named.name) && !used.contains(named)) {
        mentioned.extend(names(&next.definition));
        used.push(next);
    }
    let (mut source, mut specs) = (text.to_owned(), Vec::new());
    for NamedType { name, definition } in &used {
        let start = source.len();
        source += definition;
        let name = Ident { name: name.as_str().into(), span: Span::new(start, source.len()) };
        specs.push(Rc::new(TypeSpec { name, params: Vec::new(), alias: false, ty: parse_type_at(&source, start)? }));
    }
    let (types, ty, omissions) = check_type(&ty, &specs, &source, target).map_err(|mut error| {
        if let Some(spec) = specs.iter().rfind(|spec| spec.name.span.start <= error.span.start) {
            error.message = format!("in type {}: {}", spec.name.name, error.message);
            error.span = Span::new(0, text.len());
        }
        error
    })?;
    let name = if text.contains(['\n', '/']) || text.trim_end().ends_with(';') {
        types.name(ty)
    } else {
        text.trim().to_owned()
    };
    Ok(Resolved {
        element: Rc::new(ElementType { name, ..describe(&types, ty) }),
        imports: omissions.imports.into_iter().map(|import| import.0).collect(),
        declarations: used.into_iter().cloned().collect(),
        uses_any: mentioned.contains("any") && named.iter().all(|named| named.name != "any"),
    })
}

pub(super) fn describe(types: &Types, ty: Type) -> ElementType {
    let mut parts = Vec::new();
    list_parts(types, ty, String::new(), 0, &mut parts);
    ElementType { name: types.name(ty), growth: types.as_element(ty), align: types.layout(ty).align, parts }
}

/// Lists the fields of structs, nested ones too while there is room. Any other type is one part.
fn list_parts(types: &Types, ty: Type, path: String, offset: u64, parts: &mut Vec<Part>) {
    let (fields, layout) = (types.fields(ty), types.layout(ty));
    // A library's type is opened only when it is the element itself, whose fields are the subject.
    let opaque =
        !path.is_empty() && (fields.iter().any(|field| field.hidden) || parts.len() + fields.len() > MOST_PARTS);
    if fields.is_empty() || opaque {
        let pointer_words = if layout.size <= 256 { pointer_offsets(types, ty) } else { Vec::new() };
        let (size, pointers) = (layout.size, layout.pointers);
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
            size,
            align: layout.align,
            pointers,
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
