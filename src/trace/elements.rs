//! The memory layout of a slice's element type, as captions and the `layout` view show it.

use crate::runtime::Element;

/// An element type on one architecture.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct ElementType {
    /// The type as Go writes it, such as `*int`.
    pub(crate) name: String,
    /// What the growth rules need to know about the type: its size, and whether it holds pointers.
    pub(crate) growth: Element,
    pub(crate) align: u64,
    /// The type's fields, in order of offset. Any bytes between or after them are padding.
    pub(crate) parts: Vec<Part>,
}

/// One field of an element type. An element type that is not a struct has a single part, which is the whole element.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    /// The field's name, which is `a.b` for a field of a nested struct. It is empty if the element is not a struct.
    pub(crate) path: String,
    pub(crate) ty: String,
    /// The distance in bytes from the start of the element.
    pub(crate) offset: u64,
    pub(crate) size: u64,
    pub(crate) align: u64,
    /// Whether the part holds any pointer.
    pub(crate) pointers: bool,
    /// The offsets, from the start of the part, of the machine words that hold an address. The list is left empty for a
    /// part of more than 256 bytes.
    pub(crate) pointer_words: Vec<u64>,
    /// The names of the machine words of a slice, a string or an interface, such as `["ptr", "len"]`. The list is empty
    /// for any other type.
    pub(crate) words: &'static [&'static str],
}
