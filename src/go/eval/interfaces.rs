//! Interface values: boxing, assertions and methods.

use super::{Flow, Machine};
use crate::go::types::{Shape, Type};

/// A dynamic type plus one, and the address of a copy of the value; or zeros.
pub(super) type Interface = [u64; 2];

pub(super) fn dynamic_type(interface: Interface) -> Option<Type> {
    interface[0].checked_sub(1).map(|ty| Type(ty as u32))
}

impl Machine<'_> {
    pub(super) fn boxed(&mut self, ty: Type, value: &[u64]) -> Flow<Interface> {
        Ok([u64::from(ty.0) + 1, self.allocate_value(ty, value)?])
    }

    pub(super) fn unboxed(&self, interface: Interface) -> Option<(Type, Vec<u64>)> {
        dynamic_type(interface).map(|ty| (ty, self.heap.read(interface[1], self.types.cells(ty))))
    }

    pub(super) fn new_error(&mut self, text: Vec<u8>) -> Flow<Interface> {
        let ty = self.program.library_error.ok_or_else(|| self.unsupported("this error value"))?;
        let text = self.new_string(text)?;
        let error = self.allocate_value(self.types.element(ty), &text)?;
        self.boxed(ty, &[error])
    }

    pub(super) fn holds(&self, interface: Interface, ty: Type) -> bool {
        dynamic_type(interface).is_some_and(|held| held == ty || self.types.implements(held, ty))
    }

    /// The name that the runtime has for a type. Those of the library's errors are not modelled.
    pub(super) fn type_name(&self, ty: Type) -> Flow<String> {
        let name = self.types.runtime_name(ty);
        let local_to_generic_code =
            self.types.named(ty).is_some_and(|named| named.origin == 0 && !named.arguments.is_empty());
        let is_renamed = |renamed: &Type| name.contains(&self.types.runtime_name(*renamed));
        if Some(ty) == self.program.library_error
            || local_to_generic_code
            || self.program.renamed_types.iter().any(is_renamed)
        {
            return Err(self.unsupported("printing the name of this value's type"));
        }
        Ok(name)
    }

    pub(super) fn assert(&mut self, from: Type, interface: Interface, ty: Type) -> Flow<Vec<u64>> {
        let held = self.unboxed(interface);
        match (&held, self.types.shape(ty)) {
            (Some(_), Shape::Interface(_)) if self.holds(interface, ty) => return Ok(interface.to_vec()),
            (Some((held, value)), _) if *held == ty => return Ok(value.clone()),
            _ => {}
        }
        let (from, wanted) = (self.type_name(from)?, self.type_name(ty)?);
        let problem = match (held, self.types.shape(ty)) {
            (Some((held, _)), Shape::Interface(methods)) => {
                let missing = self.types.missing_method(held, methods).unwrap_or_default();
                format!("{} is not {wanted}: missing method {missing}", self.type_name(held)?)
            }
            (Some((held, _)), _) if self.type_name(held)? == wanted => {
                return Err(self.unsupported("two types of one name in an assertion"));
            }
            (Some((held, _)), _) => format!("{from} is {}, not {wanted}", self.type_name(held)?),
            (None, Shape::Interface(_)) => {
                format!("interface is nil, not {wanted}")
            }
            (None, _) => format!("{from} is nil, not {wanted}"),
        };
        Err(self.panic_text(format!("interface conversion: {problem}")))
    }

    /// The code of an interface value's method, and the receiver to call it with.
    pub(super) fn method_of(&mut self, interface: Interface, name: usize) -> Flow<(usize, Vec<u64>)> {
        self.spend(10)?;
        let Some((ty, receiver)) = self.unboxed(interface) else { return Err(self.nil_dereference()) };
        let method = self.executable.methods[&(ty, name)];
        if method.follows_pointer && receiver[0] == 0 {
            let (owner, name) = (self.type_name(self.types.element(ty))?, &self.executable.method_names[name]);
            let Some(bare) = owner.strip_prefix("main.").filter(|bare| !bare.contains('[')) else {
                return Err(self.unsupported("calling this type's method through a nil pointer in an interface"));
            };
            return Err(self.panic_text(format!("value method {owner}.{name} called using nil *{bare} pointer")));
        }
        Ok((method.code, receiver))
    }

    pub(super) fn call_method(&mut self, interface: Interface, name: &str, args: &[u64]) -> Flow<Vec<u64>> {
        let Some(name) = self.executable.method_names.get_index_of(name) else { return Err(self.nil_dereference()) };
        let (code, mut all) = self.method_of(interface, name)?;
        all.extend(args);
        self.invoke(code, 0, &all, None)
    }

    /// `Error` or else `String`, if the type has such a method that gives a string.
    pub(super) fn text_method_name(&self, ty: Type) -> Option<&'static str> {
        let gives_text = |method: Type| matches!(self.types.shape(method), Shape::Func(signature) if signature.params.is_empty() && signature.results == [Type::STRING]);
        ["Error", "String"]
            .into_iter()
            .find(|name| self.types.method(ty, name).is_some_and(|found| gives_text(found.1)))
    }

    pub(super) fn text_method(&mut self, interface: Interface) -> Flow<Option<Vec<u8>>> {
        let Some(name) = dynamic_type(interface).and_then(|ty| self.text_method_name(ty)) else { return Ok(None) };
        let text = self.call_method(interface, name, &[])?;
        Ok(Some(self.text(&text).into_owned()))
    }
}
