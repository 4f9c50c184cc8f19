//! Go's types.
//!
//! A [`Type`] is a small handle into the [`Types`] of one program. Types without a name are interned, so two types are
//! identical in Go's sense exactly if their handles are equal. Each declared type gets a handle of its own.
//!
//! ```go
//! type Row []int // Row has a `Named`. Its underlying type is []int, whose `Shape` is `Slice(int)`.
//! ```
//!
//! `shape` says what a type is made of, `layout` how large it is, `members` which fields and methods it has, and
//! `names` how it is printed.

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

/// A handle for a type, which is its position in the program's [`Types`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type(pub(crate) u32);

/// A function's number in its program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FuncId(pub(crate) u32);

/// The name, package and methods of a declared type, or the name of a type parameter.
#[derive(Debug, Clone)]
pub(crate) struct Named {
    pub(crate) name: Name,
    /// The name of the package that declares the type. It is empty for predeclared types and type parameters.
    pub(crate) package: &'static str,
    /// For an instance such as `Stack[int]`, the number that the checker gave the generic type `Stack`.
    pub(crate) instance_of: Option<usize>,
    /// The type arguments of an instance. A type that is declared inside a generic function has those of the function.
    pub(crate) arguments: Vec<Type>,
    /// Whether the type is declared inside a function.
    pub(crate) is_local: bool,
    pub(crate) methods: IndexMap<Name, Method, FxBuildHasher>,
    /// The names of the methods that have type parameters of their own. Those are not in `methods`.
    pub(crate) generic_methods: Vec<Name>,
}

impl Named {
    /// A type at the top level of `package` that is not generic and has no methods yet.
    pub(crate) fn new(name: Name, package: &'static str) -> Self {
        Self {
            name,
            package,
            instance_of: None,
            arguments: Vec::new(),
            is_local: false,
            methods: IndexMap::default(),
            generic_methods: Vec::new(),
        }
    }
}

/// A method that is declared for a named type.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Method {
    pub(crate) func: FuncId,
    /// The method's type, without its receiver.
    pub(crate) ty: Type,
    pub(crate) pointer_receiver: bool,
}

/// What [`Types`] keeps for one type.
#[derive(Clone)]
struct Entry {
    /// The type's shape, if it is its own underlying type. For a declared type, read the entry of `underlying`.
    shape: Shape,
    underlying: Type,
    named: Option<Box<Named>>,
    /// How many types are written in the type's name: 1 for `int`, and 4 for `map[string][]int`. The checker limits
    /// this, which limits every walk over a type's parts.
    weight: usize,
    /// Whether the type is or mentions a type parameter.
    generic: bool,
    /// The type's layout, once it has been measured.
    layout: Cell<Option<Layout>>,
}

/// The width in [`BASIC`] of an integer type that is as wide as the architecture's word.
const WORD_BITS: u8 = 0;

const fn signed(bits: u8) -> Shape {
    Shape::Int(Int { bits, signed: true })
}

const fn unsigned(bits: u8) -> Shape {
    Shape::Int(Int { bits, signed: false })
}

/// The types that every program starts with. A type's position here is its handle, which the constants of [`Type`]
/// repeat. The untyped kinds come first, and the numeric ones among them are in order from narrowest to widest.
const BASIC: [(&str, Shape); 25] = [
    ("untyped bool", Shape::Bool),
    ("untyped string", Shape::String),
    ("untyped nil", Shape::Nil),
    ("untyped int", signed(64)),
    ("untyped rune", signed(32)),
    ("untyped float", Shape::Float(64)),
    ("bool", Shape::Bool),
    ("string", Shape::String),
    ("int", signed(WORD_BITS)),
    ("int32", signed(32)),
    ("float64", Shape::Float(64)),
    ("uint8", unsigned(8)),
    ("uint", unsigned(WORD_BITS)),
    ("uintptr", unsigned(WORD_BITS)),
    ("unsafe.Pointer", Shape::UnsafePointer),
    ("int8", signed(8)),
    ("int16", signed(16)),
    ("int64", signed(64)),
    ("uint16", unsigned(16)),
    ("uint32", unsigned(32)),
    ("uint64", unsigned(64)),
    ("float32", Shape::Float(32)),
    ("complex64", Shape::Complex(64)),
    ("complex128", Shape::Complex(128)),
    ("invalid type", Shape::Pending),
];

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
    /// The underlying type of a named type whose declaration is still being read.
    const PENDING: Self = Self(24);

    /// The basic type with this name, such as `int` or `byte`.
    pub(crate) fn predeclared(name: &str) -> Option<Self> {
        match name {
            "byte" => Some(Self::BYTE),
            "rune" => Some(Self::RUNE),
            _ => BASIC.iter().position(|(known, _)| *known == name).map(|index| Self(index as u32)),
        }
    }

    /// Whether it is the type of an untyped constant, of an untyped boolean or of `nil`.
    pub(crate) fn is_untyped(self) -> bool {
        self.0 < Self::BOOL.0
    }

    /// The type that an untyped value takes when nothing asks for another, such as `int` for `1`. Any other type is
    /// returned as it is.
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
            if let Shape::Int(Int { bits: bits @ WORD_BITS, .. }) = &mut shape {
                *bits = arch.word() as u8 * 8;
            }
            types.push(shape, None, &[]);
        }
        types
    }

    /// Adds a new type. `parts` are the types that are written in its name.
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

    /// The one type without a name that has this shape.
    pub(crate) fn intern(&mut self, shape: Shape) -> Type {
        if let Some(known) = self.interned.get(&shape) {
            return *known;
        }
        let ty = self.push(shape.clone(), None, &shape.parts());
        self.interned.insert(shape, ty);
        ty
    }

    /// Adds a named type. Its shape is [`Shape::Pending`] until [`Self::define`] is called, so that its definition can
    /// refer to it.
    pub(crate) fn declare(&mut self, named: Named) -> Type {
        let arguments = named.arguments.clone();
        let ty = self.push(Shape::Pending, Some(Box::new(named)), &arguments);
        self.entries[ty.0 as usize].underlying = Type::PENDING;
        ty
    }

    /// Completes `type named definition`, by giving `named` the underlying type of `definition`.
    pub(crate) fn define(&mut self, named: Type, definition: Type) {
        let underlying = self.underlying(definition);
        self.entries[named.0 as usize].underlying = underlying;
    }

    /// Adds a type parameter. It allows any type until [`Self::constrain`] is called.
    pub(crate) fn declare_parameter(&mut self, name: Name) -> Type {
        let named = Named::new(name, "");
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

    pub(crate) fn add_generic_method(&mut self, ty: Type, name: Name) {
        if let Some(named) = &mut self.entries[ty.0 as usize].named {
            named.generic_methods.push(name);
        }
    }

    /// Whether `ty` is the type with this `name` in this `package` of the library.
    pub(crate) fn is_from_library(&self, ty: Type, package: &str, name: &str) -> bool {
        self.named(ty).is_some_and(|named| named.package == package && &*named.name == name)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Type> + use<> {
        (0..self.entries.len() as u32).map(Type)
    }

    pub(crate) fn named(&self, ty: Type) -> Option<&Named> {
        self.entry(ty).named.as_deref()
    }

    /// Whether `ty` is a predeclared type, a declared type or a type parameter, as opposed to one such as `[]int`.
    pub(crate) fn has_name(&self, ty: Type) -> bool {
        ty.0 < Type::PENDING.0 || self.named(ty).is_some()
    }

    pub(crate) fn is_testing_b(&self, ty: Type) -> bool {
        self.named(ty).is_some_and(|named| named.package == "testing" && &*named.name == "B")
    }

    /// How many types are written in the name of `ty`: 1 for `int`, and 4 for `map[string][]int`.
    pub(crate) fn weight(&self, ty: Type) -> usize {
        self.entry(ty).weight
    }

    /// Whether `ty` is or mentions a type parameter, as `T` and `[]T` do.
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

    /// The underlying type that all types allowed for a type parameter have in common, if there is one (`commonUnder`
    /// in `types2/under.go`). A two-way channel also counts as a one-way channel, so the core type of `chan int |
    /// <-chan int` is `<-chan int`.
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

    /// Whether `from` is a two-way channel, and `to` a channel of any direction with the same element type.
    pub(crate) fn narrows(&self, from: Type, to: Type) -> bool {
        matches!((self.shape(from), self.shape(to)), (Shape::Chan("chan", a), Shape::Chan(_, b)) if a == b)
    }

    /// The types that the type parameter `ty` may stand for, if its constraint lists them, as `~int | string` does.
    pub(crate) fn terms(&self, ty: Type) -> Option<&[Term]> {
        if let Shape::Parameter(constraint) = self.shape(ty) { constraint.terms.as_deref() } else { None }
    }

    /// Whether `test` holds for the shape of `ty`. For a type parameter, it must hold for every type that the
    /// constraint lists.
    pub(crate) fn is(&self, ty: Type, test: impl Fn(&Shape) -> bool) -> bool {
        match self.terms(ty) {
            Some(terms) => !terms.is_empty() && terms.iter().all(|term| test(self.shape(term.ty))),
            None => test(self.shape(ty)),
        }
    }

    /// The element type of a slice, array, map or channel, or the type that a pointer points to. Any other type is
    /// returned as it is.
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

    /// Whether a value of this type might be, contain or point to an array. Only numbers, strings and bools are ruled
    /// out.
    pub(crate) fn may_hold_array(&self, ty: Type) -> bool {
        let shape = self.shape(ty);
        !shape.is_ordered() && !shape.is_bool()
    }

    /// Whether the memory view may draw something for a value of this type.
    pub(crate) fn may_be_drawn(&self, ty: Type) -> bool {
        self.may_hold_array(ty) || self.shape(ty).is_string()
    }

    /// Whether a value of this type is just one pointer, which an interface holds directly and without an allocation.
    pub(crate) fn is_pointer_shaped(&self, ty: Type) -> bool {
        let layout = self.layout(ty);
        layout.pointers && layout.cells == 1
    }

    /// The type under any structs of one field and arrays of one element: `int` for `struct{ n [1]int }`. It is `None` if
    /// that leads to a struct or array with more or fewer parts (`SoleComponent` in `types/type.go`).
    pub(crate) fn sole_component(&self, ty: Type) -> Option<&Shape> {
        match self.shape(ty) {
            Shape::Struct(fields) if fields.len() == 1 => self.sole_component(fields[0].ty),
            Shape::Array(1, element) => self.sole_component(*element),
            Shape::Struct(_) | Shape::Array(..) => None,
            shape => Some(shape),
        }
    }

    /// Whether `ty` has the size and alignment of a `uint16`, a `uint32` or a `uint64`, and no pointers. The runtime puts
    /// such a value into an interface as if it were that number (`dataWordFuncName` in `walk/convert.go`).
    pub(crate) fn is_boxed_as_number(&self, ty: Type) -> bool {
        let layout = self.layout(ty);
        matches!(layout.size, 2 | 4 | 8) && layout.align == layout.size.min(self.arch.word()) && !layout.pointers
    }

    /// Whether `ty` is a string or a slice, or a struct or array with nothing else in it.
    pub(crate) fn is_header(&self, ty: Type) -> bool {
        matches!(self.sole_component(ty), Some(Shape::String | Shape::Slice(_)))
    }

    /// Whether every value of `ty` equals itself. A NaN does not, and an interface may hold one.
    pub(crate) fn is_reflexive(&self, ty: Type) -> bool {
        match self.shape(ty) {
            Shape::Float(_) | Shape::Complex(_) | Shape::Interface(_) => false,
            shape @ (Shape::Struct(_) | Shape::Array(..)) => {
                shape.parts().into_iter().all(|part| self.is_reflexive(part))
            }
            _ => true,
        }
    }

    /// The length of an array type, or `None` for any other type.
    pub(crate) fn length(&self, array: Type) -> Option<u64> {
        if let Shape::Array(len, _) = self.shape(array) { Some(*len) } else { None }
    }

    pub(crate) fn function(&mut self, params: Vec<Type>, results: Vec<Type>) -> Type {
        self.intern(Shape::Func(Rc::new(Signature { params, results, variadic: false })))
    }

    /// The fields of a struct type. Any other type has none.
    pub(crate) fn fields(&self, ty: Type) -> &[Field] {
        if let Shape::Struct(fields) = self.shape(ty) { fields } else { &[] }
    }

    /// The types of the values that an expression of type `ty` gives: those of a tuple, or else `ty` alone.
    pub(crate) fn values(&self, ty: Type) -> Vec<Type> {
        if let Shape::Tuple(values) = self.shape(ty) { values.to_vec() } else { vec![ty] }
    }

    /// The type of a call with these results. A single result is not wrapped in a tuple.
    pub(crate) fn tuple(&mut self, values: &[Type]) -> Type {
        if let [only] = values { *only } else { self.intern(Shape::Tuple(values.into())) }
    }

    pub(crate) fn any(&mut self) -> Type {
        self.intern(Shape::Interface(Rc::default()))
    }
}
