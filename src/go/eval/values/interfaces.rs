//! Interface values: putting a value in one, asserting its type, and finding its methods.

use rustc_hash::FxHashMap;

use crate::go::code::type_cell;
use crate::go::eval::context::Context;
use crate::go::eval::fmt::is_printable;
use crate::go::eval::{Flow, Value, prices};
use crate::go::types::{Shape, Type, UNKNOWN_NUMBER};

/// The cells of an interface value. The first is the [`type_cell`] of its dynamic type. The second is the value itself
/// if that takes one cell, and otherwise a pointer to a copy of it. A nil interface is two zeros.
pub(crate) type Interface = [u64; 2];

/// The library's types that have more methods than the model declares.
const PARTIAL_TYPES: [&str; 8] = [
    "*bufio.Reader",
    "*bufio.ReadWriter",
    "*bufio.Writer",
    "*bytes.Reader",
    "*os.File",
    "*strings.Reader",
    "reflect.Value",
    "reflect.rtype",
];

/// The methods of a type that `fmt` looks for.
#[derive(Clone, Copy)]
pub(crate) struct TextMethods {
    /// The method that gives the value's text: `Error` if the type has it, and otherwise `String`. The number is the
    /// index of that name in `Executable::method_names`.
    pub(crate) text: Option<usize>,
    pub(crate) is_error: bool,
    pub(crate) has_format: bool,
    pub(crate) has_go_string: bool,
}

/// The type that an interface holds, from the interface's first cell. It is `None` for a nil interface.
pub(crate) fn dynamic_type(cell: u64) -> Option<Type> {
    cell.checked_sub(1).map(|ty| Type(ty as u32))
}

impl Context<'_> {
    /// Puts a value of type `ty` in an interface.
    pub(crate) fn boxed(&mut self, ty: Type, value: &[u64]) -> Flow<Interface> {
        Ok([type_cell(ty), if let [only] = value { *only } else { self.allocate_value(ty, value)? }])
    }

    /// The dynamic type of an interface and a copy of the value in it, or `None` if the interface is nil.
    pub(crate) fn unboxed(&self, [ty, value]: Interface) -> Option<(Type, Value)> {
        dynamic_type(ty).map(|ty| match self.types.cells(ty) {
            1 => (ty, Value::from_slice(&[value])),
            cells => (ty, self.heap.read(value, cells)),
        })
    }

    /// Makes the `error` that `recover` returns for a panic of the runtime, such as an index out of range.
    pub(crate) fn new_error(&mut self, text: Vec<u8>) -> Flow<Interface> {
        let ty = self.program.runtime_error.ok_or_else(|| self.unsupported("this error value"))?;
        let text = self.new_string(text)?;
        let error = self.allocate_value(self.types.element(ty), &text)?;
        self.boxed(ty, &[error])
    }

    /// Whether an interface with this first cell holds a value that implements `interface`.
    pub(crate) fn implements(&mut self, cell: u64, interface: Type) -> Flow<bool> {
        let Some(held) = dynamic_type(cell) else { return Ok(false) };
        if !self.method_cache.implementations.contains_key(&(held, interface)) {
            self.spend(prices::MEMBER * self.types.weight(interface) as u64)?;
            self.check_methods_known(held, interface)?;
        }
        Ok(*self
            .method_cache
            .implementations
            .entry((held, interface))
            .or_insert_with(|| self.types.implements(held, interface)))
    }

    /// Refuses to say that a library type such as `*os.File` lacks a method of `interface`. The model declares only
    /// some methods of those types, so the real type may well have it.
    fn check_methods_known(&self, held: Type, interface: Type) -> Flow {
        let is_partial = PARTIAL_TYPES.contains(&&*self.types.name(held));
        match self.types.shape(interface) {
            Shape::Interface(wanted)
                if is_partial
                    && self
                        .types
                        .missing_method(held, wanted)
                        .is_some_and(|name| !matches!(&*name, "Error" | "String" | "Unwrap")) =>
            {
                Err(self.unsupported(format_args!("asking which other methods a {} has", self.types.name(held))))
            }
            _ => Ok(()),
        }
    }

    /// A type's name as `%T` and panics print it. It is refused where the model can't be sure of Go's spelling, as for
    /// the types of the runtime's errors and for types declared in generic functions.
    pub(crate) fn type_name(&self, ty: Type) -> Flow<String> {
        let name = self.types.runtime_name(ty);
        // The name is searched once for each renamed type below, so the price grows with their number.
        self.spend(
            (prices::FORMATTED * self.types.weight(ty) as u64 + name.len() as u64)
                * (1 + self.program.renamed_types.len() as u64),
        )?;
        let local_to_generic_code =
            self.types.named(ty).is_some_and(|named| named.instance_of.is_none() && !named.arguments.is_empty());
        let is_renamed = |renamed: &Type| name.contains(&self.types.runtime_name(*renamed));
        // A name with a quotation mark has a struct tag in it. Releases differ in how they escape an unprintable
        // character in a tag.
        let mut unusual = name.chars().filter(|rune| *rune > '~' && name.contains('"'));
        if name.contains("runtime.failure")
            || name.contains(UNKNOWN_NUMBER)
            || unusual.any(|rune| !matches!(is_printable(self, rune), Ok(true)))
            || name.contains("reflect.rtype")
            || local_to_generic_code
            || self.program.renamed_types.iter().any(is_renamed)
        {
            return Err(self.unsupported("printing the name of this value's type"));
        }
        Ok(name)
    }

    /// The type assertion `x.(ty)`, where `x` has the interface type `from` and the first cell `cell`. The fast path
    /// has already dealt with `x` holding exactly `ty`. So this panics unless `ty` is an interface that the dynamic
    /// type implements. The messages follow `TypeAssertionError` in Go's `runtime/error.go`.
    pub(crate) fn assert_type(&mut self, from: Type, cell: u64, ty: Type) -> Flow {
        if self.types.shape(ty).is_interface() && self.implements(cell, ty)? {
            return Ok(());
        }
        let (from, wanted) = (self.type_name(from)?, self.type_name(ty)?);
        let problem = match (dynamic_type(cell), self.types.shape(ty)) {
            (Some(held), Shape::Interface(methods)) => {
                self.spend(prices::MEMBER * methods.methods.len() as u64)?;
                let missing = self.types.missing_method(held, methods).unwrap_or_default();
                format!("{} is not {wanted}: missing method {missing}", self.type_name(held)?)
            }
            (Some(held), _) if self.type_name(held)? == wanted => {
                return Err(self.unsupported("two types of one name in an assertion"));
            }
            (Some(held), _) => format!("{from} is {}, not {wanted}", self.type_name(held)?),
            (None, Shape::Interface(_)) => format!("interface is nil, not {wanted}"),
            (None, _) => format!("{from} is nil, not {wanted}"),
        };
        Err(self.panic_text(format!("interface conversion: {problem}")))
    }

    /// The code of an interface value's method, and the receiver to call it with.
    pub(crate) fn method_of(&self, interface: Interface, name: usize) -> Flow<(usize, Value)> {
        self.spend(prices::PART)?;
        let Some((ty, receiver)) = self.unboxed(interface) else { return Err(self.nil_dereference()) };
        let method = self.executable.methods[&(ty, name)];
        // A method with a value receiver was called through a nil pointer. See `panicwrap` in Go's `runtime/error.go`.
        if method.follows_pointer && receiver[0] == 0 {
            let (owner, name) = (self.type_name(self.types.element(ty))?, &self.executable.method_names[name]);
            let Some(bare) = owner.strip_prefix("main.").filter(|bare| !bare.contains('[')) else {
                return Err(self.unsupported("calling this type's method through a nil pointer in an interface"));
            };
            return Err(self.panic_text(format!("value method {owner}.{name} called using nil *{bare} pointer")));
        }
        Ok((method.code, receiver))
    }

    /// The index of a method's name in `Executable::method_names`. If the name is not there, no type has such a method.
    /// The call can then only be on a nil interface, which panics before the index is used.
    pub(crate) fn method_named(&self, name: &str) -> usize {
        self.executable.method_names.get_index_of(name).unwrap_or(usize::MAX)
    }

    /// Finds out which of the methods that `fmt` looks for a type has.
    pub(crate) fn text_methods(&mut self, ty: Type) -> Flow<TextMethods> {
        if let Some(known) = self.method_cache.text_methods.get(&ty) {
            return Ok(*known);
        }
        let types = self.types;
        let may_have_methods =
            types.named(ty).is_some() || matches!(types.shape(ty), Shape::Pointer(_) | Shape::Struct(_));
        let method = |name| may_have_methods.then(|| types.method(ty, name)).flatten().map(|found| found.1);
        let gives_text = |method: Type| match types.shape(method) {
            Shape::Func(signature) => signature.params.is_empty() && signature.results == [Type::STRING],
            _ => false,
        };
        let name = ["Error", "String"].into_iter().find(|name| method(*name).is_some_and(gives_text));
        let [has_format, has_go_string] = ["Format", "GoString"].map(|name| method(name).is_some());
        let found = TextMethods {
            text: name.map(|name| self.method_named(name)),
            is_error: name == Some("Error"),
            has_format,
            has_go_string,
        };
        self.method_cache.text_methods.insert(ty, found);
        // Up to four methods were looked up by name.
        self.spend(4 * prices::MEMBER).map(|()| found)
    }
}

/// Remembers what has been found out about the methods of types, since searching a method set is slow.
#[derive(Default)]
pub(crate) struct MethodCache {
    /// Whether the first type implements the second, which is an interface.
    implementations: FxHashMap<(Type, Type), bool>,
    text_methods: FxHashMap<Type, TextMethods>,
}
