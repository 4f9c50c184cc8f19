//! Declares a program's types and package variables.

use std::rc::Rc;

use super::Generator;
use super::places::Place;
use super::random::when;
use super::types::{Bound, Definition, Field, INT, Type};

impl Generator {
    pub(super) fn declare_package(&mut self) {
        self.frame.elements = vec![self.basic_element()];
        self.several(&[0, 0, 1, 1, 1, 2, 2, 3], Self::declare_type);
        if self.chance(12) {
            self.stringer = self.pick_where(self.named_types.clone(), |ty| ty.is_plain() && !ty.is_generic());
        }
        self.initialising = true;
        self.several(&[0, 0, 0, 0, 0, 1, 1, 2], Self::declare_initialised_variable);
        self.initialising = false;
        self.declare_string_method();
        if self.chance(28) && self.declare_interface().is_some() && self.chance(20) {
            self.declare_type();
        }
        if self.chance(40) {
            let element = self.further_element();
            if !self.frame.elements.contains(&element) {
                self.frame.elements.push(element);
            }
        }
    }

    fn declare_type(&mut self) {
        let parameter = (self.minor >= 18 && self.chance(25)).then(|| self.type_parameter(Bound::Any));
        let element = parameter.clone().unwrap_or_else(|| self.element_type());
        let underlying = self.one_of(&[
            (8, &|g| Some(g.container_struct(&element))),
            (4, &|_| Some(element.slice())),
            (when(parameter.is_none(), 2), &|g| Some(g.scalar_struct())),
            (when(parameter.is_none(), 1), &|g| Some(g.pick(&[INT, Type::String]))),
        ]);
        let name = self.package_name("T");
        let parameters = Self::type_parameter_list(parameter.as_slice());
        let argument = parameter.clone().map(Box::new);
        let ty = Type::Named(Rc::new(Definition { name: name.clone(), parameter, underlying }), argument);
        self.declare(&format!("type {name}{parameters} {}", ty.underlying()));
        self.named_types.push(ty);
    }

    fn field(&mut self, ty: Type) -> Field {
        Field { name: self.local_name("x"), ty, embedded: false }
    }

    fn scalar_struct(&mut self) -> Type {
        Type::Struct(self.several(&[1, 2, 2, 3, 5], |g| {
            let ty = g.pick(&[INT, INT, Type::Integer("int16"), Type::Bool, Type::String]);
            g.field(ty)
        }))
    }

    /// The compiler keeps a struct of up to four words in registers, so sizes vary around that.
    fn container_struct(&mut self, element: &Type) -> Type {
        let mut fields = self.several(&[0, 0, 1, 1, 2, 3], |g| {
            let ty = g.one_of(&[
                (6, &|g| Some(g.pick(&[INT, INT, Type::String]))),
                (4, &|g| Some(g.pick(&[element.clone(), element.slice()]))),
                (2, &|g| Some(g.array_type())),
                (1, &|g| Some(g.map_type())),
                (2, &|g| Some(g.pick(&[Type::Itself.pointer(), element.slice().pointer()]))),
                (2, &|g| g.pick_where(g.named_types.clone(), |ty| !ty.is_generic())),
                (1, &|g| Some(g.function_type().into())),
                (9, &Self::interface_type),
            ]);
            g.field(ty)
        });
        let can_embed = |ty: &Type| !ty.is_generic() && (ty.is_slice() || matches!(ty.underlying(), Type::Struct(_)));
        let main = match self.pick_where(self.named_types.clone(), can_embed).filter(|_| self.chance(60)) {
            Some(ty) => {
                Field { name: ty.to_string(), ty: if self.chance(20) { ty.pointer() } else { ty }, embedded: true }
            }
            None => self.field(element.slice()),
        };
        fields.insert(self.rng.usize(..=fields.len()), main);
        Type::Struct(fields)
    }

    /// The initialiser can name only earlier variables, as can the functions that it calls, so there is no cycle.
    fn declare_initialised_variable(&mut self) {
        let (name, ty) = (self.package_name("g"), self.any_type());
        let value = self.one_of(&[(1, &|g| g.call_for(&ty)), (1, &|g| Some(g.value(&ty)))]);
        self.declare(&format!("var {name} = {value}"));
        self.package_variables.push(Place::given(&name, &ty));
    }

    /// A package variable of this type, declared now if there is none.
    pub(super) fn package_variable(&mut self, ty: &Type) -> Option<String> {
        if let Some(variable) = self.package_variables.iter().find(|variable| variable.ty == *ty) {
            return Some(variable.text.clone());
        }
        if ty.is_generic() || ty.needs_value() || matches!(ty, Type::Count | Type::Builder) {
            return None;
        }
        let name = self.package_name("g");
        self.declare(&format!("var {name} {ty}"));
        self.package_variables.push(Place::given(&name, ty));
        Some(name)
    }
}
