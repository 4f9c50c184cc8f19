//! Go's types, refined by what the generator promises about their values.

use std::fmt::{self, Display};
use std::rc::Rc;

use super::text::list;

pub(super) const INT: Type = Type::Integer("int");
pub(super) const BYTE: Type = Type::Integer("byte");
pub(super) const RUNE: Type = Type::Integer("rune");

pub(super) const MAX_COUNT: u32 = 7;

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Bool,
    Integer(&'static str),
    /// An `int` from 0 to `MAX_COUNT` that is never assigned to, and so can bound a loop or size a slice.
    Count,
    Float,
    String,
    Error,
    /// `strings.Builder`, which is never copied.
    Builder,
    /// A printable one holds only plain values, so it shows no address and can't hold itself.
    Any {
        printable: bool,
    },
    Interface(String),
    /// A defined type, with its type argument if it is generic.
    Named(Rc<Definition>, Option<Box<Type>>),
    /// Within a definition, the type being defined.
    Itself,
    Slice(Box<Type>),
    Array(usize, Box<Type>),
    Pointer(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Struct(Vec<Field>),
    Func(Box<Signature>),
    Parameter(String, Box<Bound>),
}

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
    /// If it is variadic, the last is a slice.
    pub(super) parameters: Vec<Type>,
    pub(super) variadic: bool,
    pub(super) results: Vec<Type>,
    /// The most that its body burns.
    pub(super) fuel: u32,
}

/// What a type parameter may stand for.
#[derive(Clone, PartialEq)]
pub(super) enum Bound {
    Any,
    /// Spelt `any`, but given only plain types.
    Plain,
    Comparable,
    Ordered,
    Integer,
    Implements(Type),
    SliceOf(Type),
}

/// Pairs of a type and what replaces it.
pub(super) type Substitution = [(Type, Type)];

impl Type {
    pub(super) fn slice(&self) -> Type {
        Type::Slice(Box::new(self.clone()))
    }

    pub(super) fn pointer(&self) -> Type {
        Type::Pointer(Box::new(self.clone()))
    }

    pub(super) fn bound(&self) -> Option<&Bound> {
        if let Type::Parameter(_, bound) = self { Some(bound) } else { None }
    }

    /// The type whose operations this one has.
    pub(super) fn underlying(&self) -> Type {
        match (self, self.bound()) {
            (Type::Named(definition, argument), _) => {
                let mut pairs = vec![(Type::Itself, self.clone())];
                pairs.extend(definition.parameter.clone().zip(argument.as_deref().cloned()));
                definition.underlying.substitute(&pairs)
            }
            (_, Some(Bound::SliceOf(element))) => element.slice(),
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
        matches!(self.underlying(), Type::Integer(_) | Type::Count) || self.bound() == Some(&Bound::Integer)
    }

    pub(super) fn is_ordered(&self) -> bool {
        self.is_integer()
            || matches!(self.underlying(), Type::String | Type::Float)
            || self.bound() == Some(&Bound::Ordered)
    }

    pub(super) fn is_comparable(&self) -> bool {
        match self.underlying() {
            Type::Bool => true,
            Type::Array(_, element) => element.is_comparable(),
            Type::Struct(fields) => fields.iter().all(|field| field.ty.is_comparable()),
            _ => self.is_ordered() || self.bound() == Some(&Bound::Comparable),
        }
    }

    /// Whether using its zero value panics. Variables, parameters and results of such a type are kept from being nil.
    pub(super) fn needs_value(&self) -> bool {
        matches!(self, Type::Pointer(_) | Type::Map(..) | Type::Func(_) | Type::Interface(_))
            || matches!(self.bound(), Some(Bound::Implements(_)))
    }

    /// Whether it holds no address, interface or map, so that every release prints it the same way each time.
    pub(super) fn is_plain(&self) -> bool {
        match self.underlying() {
            Type::Slice(element) | Type::Array(_, element) => element.is_plain(),
            Type::Struct(fields) => fields.iter().all(|field| field.ty.is_plain()),
            _ => self.is_comparable() || self.bound() == Some(&Bound::Plain),
        }
    }

    /// Whether it, or a type in its spelling, passes the test.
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

    pub(super) fn is_generic(&self) -> bool {
        self.mentions(&|ty| ty.bound().is_some())
    }

    /// Whether a value of this type is also one of `wanted`.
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
            // Making `List[[]E]` of `List[[]int]` could give instances without end.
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

    pub(super) fn spelt_parameters(&self) -> Vec<String> {
        let mut spelt: Vec<_> = self.parameters.iter().map(Type::to_string).collect();
        if let Some(last) = spelt.last_mut().filter(|_| self.variadic) {
            *last = last.replacen("[]", "...", 1);
        }
        spelt
    }

    /// The results as they follow the parameters.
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
