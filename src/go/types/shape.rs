//! What a type is made of, apart from its name.

use std::rc::Rc;

use super::Type;
use crate::go::syntax::ast::Name;

/// An integer type's width and sign.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Int {
    pub(crate) bits: u8,
    pub(crate) signed: bool,
}

impl Int {
    /// Whether `value` is in the range of this integer type.
    pub(crate) fn holds(self, value: i128) -> bool {
        let end = 1i128 << (self.bits - u8::from(self.signed));
        let start = if self.signed { -end } else { 0 };
        (start..end).contains(&value)
    }

    /// Cuts `value` down to this type's width, as overflow does. The result is sign-extended to 64 bits if the type is
    /// signed.
    #[inline(always)]
    pub(crate) fn wrap(self, value: u64) -> u64 {
        let unused = 64 - u32::from(self.bits);
        if self.signed { ((value << unused) as i64 >> unused) as u64 } else { value << unused >> unused }
    }
}

/// The structure of an underlying type: which kind of type it is, and which types it is made of.
///
/// This is not the "shape" by which Go's compiler groups the instances of generic code. That one is `tree::Shaped`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Bool,
    Int(Int),
    /// A float, with its size in bits.
    Float(u8),
    /// A complex number, with its size in bits. It has a layout, but programs can't compute with it.
    Complex(u8),
    String,
    UnsafePointer,
    /// The type of an untyped `nil`.
    Nil,
    Pointer(Type),
    Slice(Type),
    /// An array, with its length and its element type.
    Array(u64, Type),
    Map(Type, Type),
    /// A channel, with its direction (`"chan"`, `"<-chan"` or `"chan<-"`) and its element type.
    Chan(&'static str, Type),
    Func(Rc<Signature>),
    Struct(Rc<[Field]>),
    Interface(Rc<Interface>),
    /// The results of a call that has none, or more than one.
    Tuple(Rc<[Type]>),
    /// A type parameter, with its constraint.
    Parameter(Rc<Interface>),
    /// A named type whose declaration is still being read.
    Pending,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    /// The types of the parameters. For `...T`, the last one is `[]T`.
    pub(crate) params: Vec<Type>,
    pub(crate) results: Vec<Type>,
    pub(crate) variadic: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) embedded: bool,
    /// Whether the field is an unexported one of a library type, which the author's code can't name.
    pub(crate) hidden: bool,
    pub(crate) tag: Option<Rc<[u8]>>,
}

/// An interface type, or the constraint of a type parameter.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Interface {
    /// Each method's name and type, sorted by name. The methods of embedded interfaces are included.
    pub(crate) methods: Vec<(Name, Type)>,
    /// The union of types that a constraint allows, such as `~int | string`. `None` allows all types.
    pub(crate) terms: Option<Vec<Term>>,
    /// Whether the constraint is or embeds `comparable`.
    pub(crate) comparable: bool,
}

/// One member of a union in a constraint: `T`, or with `tilde` set, `~T`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) tilde: bool,
    pub(crate) ty: Type,
}

impl Shape {
    /// The types that this shape is directly made of, such as the key and the value of a map.
    pub(crate) fn parts(&self) -> Vec<Type> {
        match self {
            Self::Pointer(part) | Self::Slice(part) | Self::Array(_, part) | Self::Chan(_, part) => vec![*part],
            Self::Map(key, value) => vec![*key, *value],
            Self::Func(signature) => [&signature.params[..], &signature.results[..]].concat(),
            Self::Struct(fields) => fields.iter().map(|field| field.ty).collect(),
            Self::Interface(interface) => {
                let terms = interface.terms.iter().flatten().map(|term| term.ty);
                interface.methods.iter().map(|method| method.1).chain(terms).collect()
            }
            Self::Tuple(values) => values.to_vec(),
            _ => Vec::new(),
        }
    }

    /// This shape with its parts replaced by `parts`, which are in the order of [`Self::parts`].
    pub(crate) fn with_parts(&self, parts: &[Type]) -> Self {
        match self {
            Self::Pointer(_) => Self::Pointer(parts[0]),
            Self::Slice(_) => Self::Slice(parts[0]),
            Self::Array(len, _) => Self::Array(*len, parts[0]),
            Self::Chan(direction, _) => Self::Chan(direction, parts[0]),
            Self::Map(..) => Self::Map(parts[0], parts[1]),
            Self::Func(signature) => {
                let (params, results) = parts.split_at(signature.params.len());
                Self::Func(Rc::new(Signature { params: params.into(), results: results.into(), ..**signature }))
            }
            Self::Struct(fields) => {
                Self::Struct(fields.iter().zip(parts).map(|(field, ty)| Field { ty: *ty, ..field.clone() }).collect())
            }
            Self::Interface(interface) => {
                let mut interface = (**interface).clone();
                let terms = interface.terms.iter_mut().flatten().map(|term| &mut term.ty);
                let methods = interface.methods.iter_mut().map(|(_, ty)| ty);
                for (old, new) in methods.chain(terms).zip(parts) {
                    *old = *new;
                }
                Self::Interface(Rc::new(interface))
            }
            Self::Tuple(_) => Self::Tuple(parts.into()),
            _ => self.clone(),
        }
    }

    pub(crate) fn is_map(&self) -> bool {
        matches!(self, Self::Map(..))
    }

    pub(crate) fn is_channel(&self) -> bool {
        matches!(self, Self::Chan(..))
    }

    pub(crate) fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    pub(crate) fn is_parameter(&self) -> bool {
        matches!(self, Self::Parameter(_))
    }

    pub(crate) fn is_bool(&self) -> bool {
        matches!(self, Self::Bool)
    }

    pub(crate) fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_))
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_))
    }

    pub(crate) fn is_string(&self) -> bool {
        matches!(self, Self::String)
    }

    /// Whether values of this shape can be compared with `<`.
    pub(crate) fn is_ordered(&self) -> bool {
        self.is_number() || self.is_string()
    }

    pub(crate) fn is_slice(&self) -> bool {
        matches!(self, Self::Slice(_))
    }

    pub(crate) fn is_array(&self) -> bool {
        matches!(self, Self::Array(..))
    }

    pub(crate) fn is_interface(&self) -> bool {
        matches!(self, Self::Interface(_))
    }

    /// Whether `nil` is a value of this shape.
    pub(crate) fn has_nil(&self) -> bool {
        use Shape::*;
        matches!(self, Pointer(_) | UnsafePointer | Slice(_) | Map(..) | Chan(..) | Func(_) | Interface(_))
    }
}
