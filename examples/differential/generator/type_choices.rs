//! Chooses types. Most are built on one or two element types, so that the values in scope fit together.

use super::Generator;
use super::random::weight_if;
use super::types::{BYTE, INT, RUNE, Signature, Type};

impl Generator {
    /// An element type that needs no declaration. The choices have sizes on both sides of the 32-byte stack buffer, and
    /// come with and without pointers.
    pub(super) fn basic_element_type(&mut self) -> Type {
        self.one_of(&[
            (30, &|_| Some(INT)),
            (16, &|_| Some(BYTE)),
            (10, &|_| Some(Type::String)),
            (5, &|_| Some(Type::Integer("int16"))),
            (5, &|_| Some(RUNE)),
            (4, &|g| Some(g.pick(&[Type::Integer("int64"), Type::Float, Type::Bool]))),
            (4, &|g| Some(Type::Any { printable: g.rng.bool() })),
            (3, &|_| Some(INT.pointer())),
            (3, &|_| Some(Type::Array(3, Box::new(Type::Integer("int16"))))),
            (2, &|g| Some(Type::Array(g.pick(&[4, 5]), Box::new(Type::Integer("int64"))))),
            (1, &|g| Some(g.pick(&[Type::Struct(Vec::new()), Type::Error]))),
        ])
    }

    /// A second element type for the program, which may be built on the first element type or on a declared type.
    pub(super) fn second_element_type(&mut self) -> Type {
        let concrete = |g: &mut Self| g.pick_where(g.named_types.clone(), |ty| !ty.is_generic());
        self.one_of(&[
            (2, &|g| Some(g.basic_element_type())),
            (2, &|g| Some(g.element_type().slice())),
            (6, &concrete),
            (3, &|g| Some(concrete(g)?.pointer())),
            (4, &Self::interface_type),
            (1, &|g| Some(Signature { results: vec![g.slice_type()], fuel: 3, ..Signature::default() }.into())),
        ])
    }

    /// One of the element types that the current function uses.
    pub(super) fn element_type(&mut self) -> Type {
        self.current.elements[self.rng.usize(..self.current.elements.len())].clone()
    }

    pub(super) fn slice_type(&mut self) -> Type {
        let element = self.element_type();
        self.slice_type_of(&element)
    }

    /// A slice type with these elements. It is `[]E`, or sometimes a defined type or a type parameter that is such a
    /// slice.
    pub(super) fn slice_type_of(&mut self, element: &Type) -> Type {
        let others = [&self.named_types[..], &self.current.type_parameters].concat();
        let other = self.pick_where(others, |ty| ty.element().as_ref() == Some(element));
        other.filter(|_| self.chance(45)).unwrap_or_else(|| element.slice())
    }

    /// One of the declared types, with a type argument if it is generic.
    pub(super) fn named_type(&mut self) -> Option<Type> {
        match self.rng.choice(&self.named_types)?.clone() {
            Type::Named(definition, Some(_)) => {
                // Only simple type arguments are used. If a method of `List[T]` called a function that uses
                // `List[[]T]`, the compiler would need endless instances.
                let is_simple =
                    |ty: &Type| ty.is_ordered() || ty.constraint().is_some() || matches!(ty, Type::Any { .. });
                let argument = self.pick_where(self.current.elements.clone(), is_simple)?;
                Some(Type::Named(definition, Some(Box::new(argument))))
            }
            concrete => Some(concrete),
        }
    }

    /// A type for a variable, a parameter or a result.
    pub(super) fn any_type(&mut self) -> Type {
        self.one_of(&[
            (40, &|g| Some(g.slice_type())),
            (14, &Self::named_type),
            (6, &|g| Some(g.named_type()?.pointer())),
            (10, &Self::interface_type),
            (5, &|g| Some(g.element_type())),
            (5, &|g| Some(g.pick(&[INT, INT, Type::String, Type::String, Type::Bool]))),
            (4, &|g| Some(g.slice_type().pointer())),
            (1, &|g| Some(g.element_type().pointer())),
            (2, &|g| Some(g.slice_type().slice())),
            (4, &|g| Some(g.array_type())),
            (1, &|g| Some(g.array_type().pointer())),
            (3, &|g| Some(g.map_type())),
            (2, &|g| Some(Type::Any { printable: g.rng.bool() })),
            (2, &|g| Some(g.pick(&[BYTE, BYTE, RUNE, Type::String]).slice())),
            (weight_if(self.may_open_block(), 4), &|g| Some(g.function_type().into())),
        ])
    }

    fn slice_or_element_type(&mut self) -> Type {
        if self.chance(60) { self.slice_type() } else { self.element_type() }
    }

    pub(super) fn array_type(&mut self) -> Type {
        Type::Array(self.rng.usize(2..5), Box::new(self.slice_or_element_type()))
    }

    pub(super) fn map_type(&mut self) -> Type {
        Type::Map(Box::new(self.pick(&[INT, Type::String])), Box::new(self.slice_or_element_type()))
    }

    pub(super) fn function_type(&mut self) -> Signature {
        Signature {
            parameters: self.several(&[0, 1, 1, 2], Self::slice_or_element_type),
            variadic: false,
            results: self.several(&[0, 1, 1, 1], Self::slice_or_element_type),
            fuel: self.pick(&[3, 10, 10, 30]),
        }
    }

    pub(super) fn result_types(&mut self) -> Vec<Type> {
        let mut results = self.several(&[0, 1, 1, 1, 1, 1, 2], Self::any_type);
        if !results.is_empty() && self.chance(12) {
            results.push(self.pick(&[Type::Error, Type::Error, Type::Bool, INT]));
        }
        results
    }

    /// A signature with these results, whose parameters mostly have the types of variables in scope. The caller must
    /// set its fuel.
    pub(super) fn signature(&mut self, results: Vec<Type>) -> Signature {
        let mut parameters = self.several(&[0, 1, 1, 1, 2, 2, 3], |g| {
            g.one_of(&[
                (6, &|g| Some(g.readable_path(|path| path.ty != Type::Builder)?.ty)),
                (1, &|g| {
                    Some(g.readable_path(|path| path.is_addressable() && !path.ty.must_not_be_nil())?.ty.pointer())
                }),
                (2, &|_| Some(Type::Count)),
                (2, &|g| Some(g.element_type())),
                (1, &|g| Some(g.function_type().into())),
                (2, &|g| Some(g.any_type())),
            ])
        });
        let variadic = self.chance(10);
        if variadic {
            parameters.push(self.element_type().slice());
        }
        Signature { parameters, variadic, results, fuel: 0 }
    }
}
