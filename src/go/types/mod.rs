//! Go's types. They are interned, so identical types are equal handles.

mod layout;
mod members;
mod names;
mod shape;

use std::cell::Cell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use layout::{Layout, Unmeasurable};
pub(crate) use members::{Member, Selection};
pub(crate) use names::UNKNOWN_NUMBER;
pub(crate) use shape::{Field, Int, Interface, Shape, Signature, Term};

use super::syntax::ast::Name;
use crate::runtime::Arch;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type(pub(crate) u32);

/// A function's number in its program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FuncId(pub(crate) u32);

/// What a declared type has beyond its shape.
#[derive(Debug, Clone)]
pub(crate) struct Named {
    pub(crate) name: Name,
    /// Empty for predeclared types and type parameters.
    pub(crate) package: &'static str,
    /// Tells the instances of one generic declaration from those of another.
    pub(crate) origin: usize,
    pub(crate) arguments: Vec<Type>,
    /// Whether a function declares it.
    pub(crate) is_local: bool,
    pub(crate) methods: IndexMap<Name, Method, FxBuildHasher>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Method {
    pub(crate) func: FuncId,
    /// Its type without the receiver.
    pub(crate) ty: Type,
    pub(crate) pointer_receiver: bool,
}

#[derive(Clone)]
struct Entry {
    /// Only an entry that is its own underlying type has a meaningful shape.
    shape: Shape,
    underlying: Type,
    named: Option<Box<Named>>,
    /// How many types its name spells out. Bounding this bounds every walk over a type's parts.
    weight: usize,
    generic: bool,
    layout: Cell<Option<Layout>>,
}

/// The predeclared types in handle order. A width of 0 is the architecture's word.
#[rustfmt::skip]
const BASIC: [(&str, Shape); 25] = {
    const fn int(bits: u8, signed: bool) -> Shape { Shape::Int(Int { bits, signed }) }
    [
        ("untyped bool", Shape::Bool), ("untyped string", Shape::String), ("untyped nil", Shape::Nil),
        ("untyped int", int(64, true)), ("untyped rune", int(32, true)), ("untyped float", Shape::Float(64)),
        ("bool", Shape::Bool), ("string", Shape::String), ("int", int(0, true)), ("int32", int(32, true)),
        ("float64", Shape::Float(64)), ("uint8", int(8, false)), ("uint", int(0, false)), ("uintptr", int(0, false)),
        ("unsafe.Pointer", Shape::UnsafePointer), ("int8", int(8, true)), ("int16", int(16, true)),
        ("int64", int(64, true)), ("uint16", int(16, false)), ("uint32", int(32, false)), ("uint64", int(64, false)),
        ("float32", Shape::Float(32)), ("complex64", Shape::Complex(64)), ("complex128", Shape::Complex(128)),
        ("invalid type", Shape::Pending),
    ]
};

impl Type {
    pub(crate) const UNTYPED_BOOL: Self = Self(0);
    pub(crate) const UNTYPED_STRING: Self = Self(1);
    pub(crate) const NIL: Self = Self(2);
    pub(crate) const UNTYPED_INT: Self = Self(3);
    pub(crate) const UNTYPED_RUNE: Self = Self(4);
    pub(crate) const UNTYPED_FLOAT: Self = Self(5);
    pub(crate) const BOOL: Self = Self(6);
    pub(crate) const STRING: Self = Self(7);
    pub(crate) const INT: Self = Self(8);
    pub(crate) const RUNE: Self = Self(9);
    pub(crate) const FLOAT64: Self = Self(10);
    pub(crate) const BYTE: Self = Self(11);
    pub(crate) const UINT: Self = Self(12);
    pub(crate) const UINTPTR: Self = Self(13);
    pub(crate) const UNSAFE_POINTER: Self = Self(14);
    pub(crate) const INT64: Self = Self(17);
    const PENDING: Self = Self(24);

    pub(crate) fn predeclared(name: &str) -> Option<Self> {
        match name {
            "byte" => Some(Self::BYTE),
            "rune" => Some(Self::RUNE),
            _ => BASIC.iter().position(|basic| basic.0 == name).map(|index| Self(index as u32)),
        }
    }

    pub(crate) fn is_untyped(self) -> bool {
        self.0 < Self::BOOL.0
    }

    /// The type that an untyped value takes when nothing asks for another.
    pub(crate) fn defaulted(self) -> Self {
        match self {
            Self::UNTYPED_BOOL => Self::BOOL,
            Self::UNTYPED_STRING => Self::STRING,
            Self::UNTYPED_INT => Self::INT,
            Self::UNTYPED_RUNE => Self::RUNE,
            Self::UNTYPED_FLOAT => Self::FLOAT64,
            other => other,
        }
    }
}

/// Every type of one program, for one architecture.
#[derive(Clone)]
pub(crate) struct Types {
    arch: Arch,
    entries: Vec<Entry>,
    interned: FxHashMap<Shape, Type>,
}

impl Types {
    pub(crate) fn new(arch: Arch) -> Self {
        let mut types = Self { arch, entries: Vec::with_capacity(64), interned: FxHashMap::default() };
        for (_, mut shape) in BASIC {
            if let Shape::Int(Int { bits: bits @ 0, .. }) = &mut shape {
                *bits = arch.word() as u8 * 8;
            }
            types.push(shape, None, &[]);
        }
        types
    }

    fn push(&mut self, shape: Shape, named: Option<Box<Named>>, parts: &[Type]) -> Type {
        let ty = Type(self.entries.len() as u32);
        let weight = parts.iter().fold(1usize, |sum, part| sum.saturating_add(self.weight(*part)));
        let generic = matches!(shape, Shape::Parameter(_)) || parts.iter().any(|part| self.is_generic(*part));
        self.entries.push(Entry { shape, underlying: ty, named, weight, generic, layout: Cell::new(None) });
        ty
    }

    fn entry(&self, ty: Type) -> &Entry {
        &self.entries[ty.0 as usize]
    }

    pub(crate) fn intern(&mut self, shape: Shape) -> Type {
        if let Some(known) = self.interned.get(&shape) {
            return *known;
        }
        let ty = self.push(shape.clone(), None, &shape.parts());
        self.interned.insert(shape, ty);
        ty
    }

    /// A new named type, pending until [`Self::define`].
    pub(crate) fn declare(&mut self, named: Named) -> Type {
        let arguments = named.arguments.clone();
        let ty = self.push(Shape::Pending, Some(Box::new(named)), &arguments);
        self.entries[ty.0 as usize].underlying = Type::PENDING;
        ty
    }

    pub(crate) fn define(&mut self, named: Type, definition: Type) {
        let underlying = self.underlying(definition);
        self.entries[named.0 as usize].underlying = underlying;
    }

    /// A new type parameter, which allows any type until [`Self::constrain`].
    pub(crate) fn declare_parameter(&mut self, name: Name) -> Type {
        let named = Named {
            name,
            package: "",
            origin: 0,
            arguments: Vec::new(),
            is_local: false,
            methods: IndexMap::default(),
        };
        self.push(Shape::Parameter(Rc::default()), Some(Box::new(named)), &[])
    }

    pub(crate) fn constrain(&mut self, parameter: Type, constraint: Rc<Interface>) {
        self.entries[parameter.0 as usize].shape = Shape::Parameter(constraint);
    }

    pub(crate) fn add_method(&mut self, ty: Type, name: Name, method: Method) {
        if let Some(named) = &mut self.entries[ty.0 as usize].named {
            named.methods.insert(name, method);
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Type> + use<> {
        (0..self.entries.len() as u32).map(Type)
    }

    pub(crate) fn named(&self, ty: Type) -> Option<&Named> {
        self.entry(ty).named.as_deref()
    }

    /// Whether it is a predeclared type, a declared type or a type parameter.
    pub(crate) fn has_name(&self, ty: Type) -> bool {
        ty.0 < Type::PENDING.0 || self.named(ty).is_some()
    }

    pub(crate) fn weight(&self, ty: Type) -> usize {
        self.entry(ty).weight
    }

    /// Whether it mentions a type parameter.
    pub(crate) fn is_generic(&self, ty: Type) -> bool {
        self.entry(ty).generic
    }

    pub(crate) fn underlying(&self, ty: Type) -> Type {
        self.entry(ty).underlying
    }

    /// The shape of the underlying type.
    pub(crate) fn shape(&self, ty: Type) -> &Shape {
        &self.entry(self.underlying(ty)).shape
    }

    /// Like [`Self::shape`], but a type parameter shows the shape of its [core type](Self::core_type), if it has one.
    pub(crate) fn core(&self, ty: Type) -> Shape {
        self.shape(self.core_type(ty).unwrap_or(ty)).clone()
    }

    /// The underlying type that all of a type parameter's types share (`commonUnder` in `types2/under.go`). A channel
    /// that goes both ways also counts as one that goes one way, so `chan int | <-chan int` has `<-chan int`.
    pub(crate) fn core_type(&self, parameter: Type) -> Option<Type> {
        let mut underlying = self.terms(parameter)?.iter().map(|term| self.underlying(term.ty));
        let first = underlying.next()?;
        underlying.try_fold(first, |common, next| {
            if common == next || self.narrows(next, common) {
                Some(common)
            } else {
                self.narrows(common, next).then_some(next)
            }
        })
    }

    /// Whether `from` is a channel that goes both ways, and `to` any channel of the same elements.
    pub(crate) fn narrows(&self, from: Type, to: Type) -> bool {
        matches!((self.shape(from), self.shape(to)), (Shape::Chan("chan", a), Shape::Chan(_, b)) if a == b)
    }

    /// The types that a type parameter may stand for, if they are listed.
    pub(crate) fn terms(&self, ty: Type) -> Option<&[Term]> {
        if let Shape::Parameter(constraint) = self.shape(ty) { constraint.terms.as_deref() } else { None }
    }

    /// Whether `test` holds for the type or, if it is a type parameter, for all that it may stand for.
    pub(crate) fn is(&self, ty: Type, test: impl Fn(&Shape) -> bool) -> bool {
        match self.terms(ty) {
            Some(terms) => !terms.is_empty() && terms.iter().all(|term| test(self.shape(term.ty))),
            None => test(self.shape(ty)),
        }
    }

    /// The element of a slice, array, map or channel, or what a pointer points to. Any other type is its own.
    pub(crate) fn element(&self, ty: Type) -> Type {
        match self.core(ty) {
            Shape::Pointer(element)
            | Shape::Slice(element)
            | Shape::Array(_, element)
            | Shape::Map(_, element)
            | Shape::Chan(_, element) => element,
            _ => ty,
        }
    }

    /// Whether a value can be, hold or lead to an array that slices share.
    pub(crate) fn may_hold_array(&self, ty: Type) -> bool {
        let shape = self.shape(ty);
        !shape.is_ordered() && !shape.is_bool()
    }

    /// Whether the memory view may draw something for a value of this type.
    pub(crate) fn may_be_drawn(&self, ty: Type) -> bool {
        self.may_hold_array(ty) || self.shape(ty).is_string()
    }

    /// Whether an interface holds a value of this type in its own word, with no allocation.
    pub(crate) fn is_pointer_shaped(&self, ty: Type) -> bool {
        let layout = self.layout(ty);
        layout.pointers && layout.cells == 1
    }

    /// The length of an array.
    pub(crate) fn length(&self, array: Type) -> Option<u64> {
        if let Shape::Array(len, _) = self.shape(array) { Some(*len) } else { None }
    }

    pub(crate) fn function(&mut self, params: Vec<Type>, results: Vec<Type>) -> Type {
        self.intern(Shape::Func(Rc::new(Signature { params, results, variadic: false })))
    }

    pub(crate) fn fields(&self, ty: Type) -> &[Field] {
        if let Shape::Struct(fields) = self.shape(ty) { fields } else { &[] }
    }

    /// The types of the values that an expression of this type gives.
    pub(crate) fn values(&self, ty: Type) -> Vec<Type> {
        if let Shape::Tuple(values) = self.shape(ty) { values.to_vec() } else { vec![ty] }
    }

    pub(crate) fn tuple(&mut self, values: &[Type]) -> Type {
        if let [only] = values { *only } else { self.intern(Shape::Tuple(values.into())) }
    }

    pub(crate) fn any(&mut self) -> Type {
        self.intern(Shape::Interface(Rc::default()))
    }
}
