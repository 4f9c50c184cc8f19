//! Go's types, as the generator sees them. Some carry a promise about their values that Go's type does not, such as an
//! `int` that is always small. Those promises keep programs from panicking or running for long.

use std::fmt::{self, Display};
use std::rc::Rc;

use super::text::list;

pub(super) const INT: Type = Type::Integer("int");
pub(super) const BYTE: Type = Type::Integer("byte");
pub(super) const RUNE: Type = Type::Integer("rune");

/// The largest value of a [`Type::Count`]. It must be one less than a power of two, since it is also used as a mask.
pub(super) const MAX_COUNT: u32 = 7;

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Bool,
    /// The integer type with this name.
    Integer(&'static str),
    /// An `int` from 0 to `MAX_COUNT` that is never assigned to, and so can bound a loop or size a slice.
    Count,
    Float,
    String,
    Error,
    /// `strings.Builder`. Generated code never copies one, since writing to a copy panics.
    Builder,
    /// The empty interface. If it is `printable`, it holds only [plain data](Self::is_plain_data), so printing it shows
    /// no address and meets no cycle.
    Any {
        printable: bool,
    },
    /// The declared interface with this name.
    Interface(String),
    /// A defined type, with its type argument if it is generic.
    Named(Rc<Definition>, Option<Box<Type>>),
    /// Stands for the type being defined inside its own [`Definition`], as in `type T struct{ next *T }`.
    Itself,
    Slice(Box<Type>),
    Array(usize, Box<Type>),
    Pointer(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Struct(Vec<Field>),
    Func(Box<Signature>),
    /// A type parameter, with its name and its constraint.
    Parameter(String, Box<Constraint>),
}

/// The declaration of a defined type, which has at most one type parameter.
#[derive(PartialEq)]
pub(super) struct Definition {
    pub(super) name: String,
    pub(super) parameter: Option<Type>,
    pub(super) underlying: Type,
}

#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) embedded: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Signature {
    /// The types of the parameters. In a variadic signature, the last one is a slice type.
    pub(super) parameters: Vec<Type>,
    pub(super) variadic: bool,
    pub(super) results: Vec<Type>,
    /// The most fuel that the body of a function with this signature burns.
    pub(super) fuel: u32,
}

/// The constraint of a type parameter.
#[derive(Clone, PartialEq)]
pub(super) enum Constraint {
    Any,
    /// The constraint is written as `any`, but the type arguments are always [plain data](Type::is_plain_data).
    PlainData,
    Comparable,
    Ordered,
    Integer,
    /// The constraint is this interface.
    Implements(Type),
    /// The constraint is `~[]E`, with this type as `E`.
    SliceOf(Type),
}

/// A list of replacements. Each is a type, followed by the type that replaces it.
pub(super) type Substitution = [(Type, Type)];

impl Type {
    pub(super) fn slice(&self) -> Type {
        Type::Slice(Box::new(self.clone()))
    }

    pub(super) fn pointer(&self) -> Type {
        Type::Pointer(Box::new(self.clone()))
    }

    /// The constraint, if this is a type parameter.
    pub(super) fn constraint(&self) -> Option<&Constraint> {
        if let Type::Parameter(_, constraint) = self { Some(constraint) } else { None }
    }

    /// The underlying type of a defined type, or `[]E` for a type parameter `S ~[]E`. Any other type stays as it is.
    pub(super) fn underlying(&self) -> Type {
        match (self, self.constraint()) {
            (Type::Named(definition, argument), _) => {
                let mut pairs = vec![(Type::Itself, self.clone())];
                pairs.extend(definition.parameter.clone().zip(argument.as_deref().cloned()));
                definition.underlying.substitute(&pairs)
            }
            (_, Some(Constraint::SliceOf(element))) => element.slice(),
            _ => self.clone(),
        }
    }

    /// The element type, if this is a slice.
    pub(super) fn element(&self) -> Option<Type> {
        if let Type::Slice(element) = self.underlying() { Some(*element) } else { None }
    }

    pub(super) fn is_slice(&self) -> bool {
        self.element().is_some()
    }

    pub(super) fn is_integer(&self) -> bool {
        matches!(self.underlying(), Type::Integer(_) | Type::Count) || self.constraint() == Some(&Constraint::Integer)
    }

    pub(super) fn is_ordered(&self) -> bool {
        self.is_integer()
            || matches!(self.underlying(), Type::String | Type::Float)
            || self.constraint() == Some(&Constraint::Ordered)
    }

    /// Whether generated code may compare values of this type with `==`. Unlike in Go, pointers and interfaces don't
    /// count.
    pub(super) fn is_comparable(&self) -> bool {
        match self.underlying() {
            Type::Bool => true,
            Type::Array(_, element) => element.is_comparable(),
            Type::Struct(fields) => fields.iter().all(|field| field.ty.is_comparable()),
            _ => self.is_ordered() || self.constraint() == Some(&Constraint::Comparable),
        }
    }

    /// Whether using the zero value of this type can panic. The generator keeps variables, parameters and results of
    /// such a type from being nil.
    pub(super) fn must_not_be_nil(&self) -> bool {
        matches!(self, Type::Pointer(_) | Type::Map(..) | Type::Func(_) | Type::Interface(_))
            || matches!(self.constraint(), Some(Constraint::Implements(_)))
    }

    /// Whether a value of this type holds no pointer, function, interface or map, so that every release prints it the
    /// same way in every run.
    pub(super) fn is_plain_data(&self) -> bool {
        match self.underlying() {
            Type::Slice(element) | Type::Array(_, element) => element.is_plain_data(),
            Type::Struct(fields) => fields.iter().all(|field| field.ty.is_plain_data()),
            _ => self.is_comparable() || self.constraint() == Some(&Constraint::PlainData),
        }
    }

    /// Whether `test` holds for this type, or for a type that is written inside it, such as the `E` of `[]*E`.
    pub(super) fn mentions(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::Slice(inner) | Type::Array(_, inner) | Type::Pointer(inner) | Type::Map(_, inner) => {
                    inner.mentions(test)
                }
                Type::Named(_, Some(argument)) => argument.mentions(test),
                Type::Func(signature) => signature.types().any(|ty| ty.mentions(test)),
                _ => false,
            }
    }

    /// Whether this type has a type parameter in it.
    pub(super) fn is_generic(&self) -> bool {
        self.mentions(&|ty| ty.constraint().is_some())
    }

    /// Whether a value of this type has the Go type of `wanted`, and keeps all the promises of `wanted`.
    pub(super) fn fits(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Func(own), Type::Func(wanted)) => own.fits(wanted),
            _ => self == wanted || (*self == Type::Count && *wanted == INT),
        }
    }

    pub(super) fn substitute(&self, pairs: &Substitution) -> Type {
        if let Some((_, replacement)) = pairs.iter().find(|(replaced, _)| replaced == self) {
            return replacement.clone();
        }
        let inner = |ty: &Type| Box::new(ty.substitute(pairs));
        match self {
            // A type argument is replaced only as a whole. Turning `List[[]int]` into `List[[]E]` could lead to an
            // endless chain of instances.
            Type::Named(definition, Some(argument)) if pairs.iter().any(|(replaced, _)| *replaced == **argument) => {
                Type::Named(definition.clone(), Some(inner(argument)))
            }
            Type::Slice(element) => Type::Slice(inner(element)),
            Type::Array(length, element) => Type::Array(*length, inner(element)),
            Type::Pointer(target) => Type::Pointer(inner(target)),
            Type::Map(key, value) => Type::Map(key.clone(), inner(value)),
            Type::Struct(fields) => {
                Type::Struct(fields.iter().map(|field| Field { ty: *inner(&field.ty), ..field.clone() }).collect())
            }
            Type::Func(signature) => signature.substitute(pairs).into(),
            _ => self.clone(),
        }
    }
}

impl Signature {
    pub(super) fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().chain(&self.results)
    }

    /// Whether this signature has the same types as `wanted`, and burns no more fuel.
    pub(super) fn fits(&self, wanted: &Signature) -> bool {
        self.fuel <= wanted.fuel && Signature { fuel: wanted.fuel, ..self.clone() } == *wanted
    }

    pub(super) fn substitute(&self, pairs: &Substitution) -> Signature {
        let each = |types: &[Type]| types.iter().map(|ty| ty.substitute(pairs)).collect();
        let mut parameters: Vec<Type> = each(&self.parameters);
        if let (true, Some(Type::Slice(element)), Some(last)) =
            (self.variadic, self.parameters.last(), parameters.last_mut())
        {
            *last = element.substitute(pairs).slice();
        }
        Signature { parameters, results: each(&self.results), ..*self }
    }

    /// The Go source of each parameter's type, with `...T` for a variadic parameter.
    pub(super) fn spelt_parameters(&self) -> Vec<String> {
        let mut spelt: Vec<_> = self.parameters.iter().map(Type::to_string).collect();
        if let Some(last) = spelt.last_mut().filter(|_| self.variadic) {
            *last = last.replacen("[]", "...", 1);
        }
        spelt
    }

    /// The Go source of the results as it follows the parameter list, with a leading space unless there are no results.
    pub(super) fn spelt_results(&self) -> String {
        match &self.results[..] {
            [] => String::new(),
            [result] => format!(" {result}"),
            results => format!(" ({})", list(results)),
        }
    }
}

impl From<Signature> for Type {
    fn from(signature: Signature) -> Type {
        Type::Func(Box::new(signature))
    }
}

impl Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({}){}", list(self.spelt_parameters()), self.spelt_results())
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Bool => out.write_str("bool"),
            Type::Integer(name) => out.write_str(name),
            Type::Count => out.write_str("int"),
            Type::Float => out.write_str("float64"),
            Type::String => out.write_str("string"),
            Type::Error => out.write_str("error"),
            Type::Builder => out.write_str("strings.Builder"),
            Type::Any { .. } => out.write_str("interface{}"),
            Type::Interface(name) | Type::Parameter(name, _) => out.write_str(name),
            Type::Named(definition, None) => out.write_str(&definition.name),
            Type::Named(definition, Some(argument)) => write!(out, "{}[{argument}]", definition.name),
            Type::Itself => unreachable!("`underlying` replaces it"),
            Type::Slice(element) => write!(out, "[]{element}"),
            Type::Array(length, element) => write!(out, "[{length}]{element}"),
            Type::Pointer(target) => write!(out, "*{target}"),
            Type::Map(key, value) => write!(out, "map[{key}]{value}"),
            Type::Struct(fields) if fields.is_empty() => out.write_str("struct{}"),
            Type::Struct(fields) => {
                let spell = |Field { name, ty, embedded }: &Field| {
                    if *embedded { ty.to_string() } else { format!("{name} {ty}") }
                };
                write!(out, "struct{{ {} }}", fields.iter().map(spell).collect::<Vec<_>>().join("; "))
            }
            Type::Func(signature) => write!(out, "func{signature}"),
        }
    }
}
