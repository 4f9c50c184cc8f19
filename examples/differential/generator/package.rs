//! Declares a program's types and package variables.

use std::rc::Rc;

use super::Generator;
use super::access_paths::AccessPath;
use super::random::weight_if;
use super::types::{Constraint, Definition, Field, INT, Type};

impl Generator {
    /// Declares the types, variables and interface that exist before the start function is written.
    pub(super) fn declare_package(&mut self) {
        self.current.elements = vec![self.basic_element_type()];
        self.several(&[0, 0, 1, 1, 1, 2, 2, 3], Self::declare_type);
        if self.chance(12) {
            self.stringer = self.pick_where(self.named_types.clone(), |ty| ty.is_plain_data() && !ty.is_generic());
        }
        self.in_initializer = true;
        self.several(&[0, 0, 0, 0, 0, 1, 1, 2], Self::declare_initialized_variable);
        self.in_initializer = false;
        self.declare_string_method();
        if self.chance(28) && self.declare_interface().is_some() && self.chance(20) {
            self.declare_type();
        }
        if self.chance(40) {
            let element = self.second_element_type();
            if !self.current.elements.contains(&element) {
                self.current.elements.push(element);
            }
        }
    }

    fn declare_type(&mut self) {
        let parameter = (self.minor >= 18 && self.chance(25)).then(|| self.type_parameter(Constraint::Any));
        let element = parameter.clone().unwrap_or_else(|| self.element_type());
        let underlying = self.one_of(&[
            (8, &|g| Some(g.container_struct(&element))),
            (4, &|_| Some(element.slice())),
            (weight_if(parameter.is_none(), 2), &|g| Some(g.scalar_struct())),
            (weight_if(parameter.is_none(), 1), &|g| Some(g.pick(&[INT, Type::String]))),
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

    /// A struct of numbers, booleans and strings.
    fn scalar_struct(&mut self) -> Type {
        Type::Struct(self.several(&[1, 2, 2, 3, 5], |g| {
            let ty = g.pick(&[INT, INT, Type::Integer("int16"), Type::Bool, Type::String]);
            g.field(ty)
        }))
    }

    /// A struct with a slice of `element` or an embedded type, and up to three more fields. The compiler keeps a struct
    /// of up to four words in registers, so the sizes lie on both sides of that.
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

    /// Declares a package variable with an initializer. The initializer and the functions that it calls can name only
    /// earlier variables, so there is never an initialization cycle.
    fn declare_initialized_variable(&mut self) {
        let (name, ty) = (self.package_name("g"), self.any_type());
        let value = self.one_of(&[(1, &|g| g.call_for(&ty)), (1, &|g| Some(g.value(&ty)))]);
        self.declare(&format!("var {name} = {value}"));
        self.package_variables.push(AccessPath::new(&name, &ty));
    }

    /// The name of a package variable of type `ty`, which is declared now if there is none. Returns `None` for a type
    /// that such a variable can't have, as when its zero value is unsafe to use.
    pub(super) fn package_variable(&mut self, ty: &Type) -> Option<String> {
        if let Some(variable) = self.package_variables.iter().find(|variable| variable.ty == *ty) {
            return Some(variable.text.clone());
        }
        if ty.is_generic() || ty.must_not_be_nil() || matches!(ty, Type::Count | Type::Builder) {
            return None;
        }
        let name = self.package_name("g");
        self.declare(&format!("var {name} {ty}"));
        self.package_variables.push(AccessPath::new(&name, ty));
        Some(name)
    }
}
