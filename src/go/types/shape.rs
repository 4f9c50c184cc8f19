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
    pub(crate) fn holds(self, value: i128) -> bool {
        let bits = self.bits - u8::from(self.signed);
        (if self.signed { -(1i128 << bits) } else { 0 }..1 << bits).contains(&value)
    }

    /// Wraps `value` to this width, and extends it to 64 bits again by its sign.
    pub(crate) fn wrap(self, value: u64) -> u64 {
        let unused = 64 - u32::from(self.bits);
        if self.signed { ((value << unused) as i64 >> unused) as u64 } else { value << unused >> unused }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Bool,
    Int(Int),
    /// Floats and complex numbers, by their bits.
    Float(u8),
    Complex(u8),
    String,
    UnsafePointer,
    Nil,
    Pointer(Type),
    Slice(Type),
    Array(u64, Type),
    Map(Type, Type),
    Chan(&'static str, Type),
    Func(Rc<Signature>),
    Struct(Rc<[Field]>),
    Interface(Rc<Interface>),
    /// What a call gives, unless it is one value.
    Tuple(Rc<[Type]>),
    /// A type parameter, with its constraint.
    Parameter(Rc<Interface>),
    /// A named type whose declaration is still being read.
    Pending,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    /// A variadic function's last parameter is its slice.
    pub(crate) params: Vec<Type>,
    pub(crate) results: Vec<Type>,
    pub(crate) variadic: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub(crate) name: Name,
    pub(crate) ty: Type,
    pub(crate) embedded: bool,
    /// Unexported, and declared in another package.
    pub(crate) hidden: bool,
    pub(crate) tag: Option<Rc<[u8]>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Interface {
    /// Sorted by name.
    pub(crate) methods: Vec<(Name, Type)>,
    /// The types that a constraint allows. `None` allows all.
    pub(crate) terms: Option<Vec<Term>>,
    pub(crate) comparable: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) tilde: bool,
    pub(crate) ty: Type,
}

impl Shape {
    /// The types that it is directly made of.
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

    /// The same shape, made of `parts` in the order of [`Self::parts`].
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
                let places = interface.methods.iter_mut().map(|method| &mut method.1).chain(terms);
                places.zip(parts).for_each(|(place, ty)| *place = *ty);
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

    pub(crate) fn has_nil(&self) -> bool {
        use Shape::*;
        matches!(self, Pointer(_) | UnsafePointer | Slice(_) | Map(..) | Chan(..) | Func(_) | Interface(_))
    }
}
