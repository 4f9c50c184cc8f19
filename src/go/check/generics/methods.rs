//! Methods that have type parameters of their own, as Go allows from 1.27.
//!
//! ```go
//! func (l List[T]) Map[U any](f func(T) U) List[U]
//! ```
//!
//! Each instance of the receiver's type has its own template for the method, in which only `U` is left to infer. A
//! template is made when a selector first needs it. Making them all at once would never end, since that of `List[T]`
//! mentions `List[U]`, whose own template mentions a further list.

use std::rc::Rc;

use crate::diagnostic::Result;
use crate::go::check::Checker;
use crate::go::check::declarations::functions::{FunctionContext, Template};
use crate::go::check::scope::Scope;
use crate::go::syntax::ast::{self, Name};
use crate::go::types::Type;

/// A generic method of one type.
pub(crate) struct GenericMethod {
    decl: Rc<ast::FuncDecl>,
    receiver: MethodReceiver,
    /// The index in `Generics::templates`, once the template has been made.
    template: Option<usize>,
}

/// What a generic method gets from its receiver.
#[derive(Clone)]
pub(crate) struct MethodReceiver {
    /// The declared type that has the method.
    pub(crate) owner: Type,
    /// The type of the receiver, which is `owner` or a pointer to it.
    pub(crate) ty: Type,
    /// The type arguments of `owner`.
    pub(crate) arguments: Vec<Type>,
    /// The scope in which the receiver's type parameters stand for `arguments`.
    pub(in crate::go::check) scope: Rc<Scope>,
}

impl Checker<'_> {
    pub(crate) fn add_generic_method(&mut self, decl: &Rc<ast::FuncDecl>, receiver: MethodReceiver) -> Result<()> {
        let (owner, name, is_written) = (receiver.owner, &decl.name.name, self.is_written_owner(&receiver));
        self.generics
            .methods
            .insert((owner, name.clone()), GenericMethod { decl: decl.clone(), receiver, template: None });
        if !decl.name.is_blank() {
            self.types.add_generic_method(owner, name.clone());
        }
        // The method as written is checked even if nothing calls it.
        if is_written { self.method_template(owner, name).map(drop) } else { Ok(()) }
    }

    /// Whether the receiver's type is a plain type or a generic type as written, and so not some other instance.
    fn is_written_owner(&self, receiver: &MethodReceiver) -> bool {
        let generic = self.types.named(receiver.owner).and_then(|named| named.instance_of);
        generic.is_none_or(|index| self.generics.types[index].is_as_written(&receiver.arguments))
    }

    /// The index in `Generics::templates` of the generic method `name` of `owner`.
    pub(crate) fn method_template(&mut self, owner: Type, name: &Name) -> Result<usize> {
        let key = (owner, name.clone());
        let GenericMethod { decl, receiver, template } = &self.generics.methods[&key];
        if let Some(known) = template {
            return Ok(*known);
        }
        let (decl, receiver) = (decl.clone(), receiver.clone());
        let template = self.in_context(receiver.scope.clone(), FunctionContext::default(), |checker| {
            let parameters = checker.type_parameters(&decl.type_params)?;
            let (signature, all) =
                (checker.signature(&decl.signature)?, [&receiver.arguments[..], &parameters].concat());
            checker.context.type_arguments.clone_from(&all);
            let (written, _) = checker.declare_function(&decl, Some(receiver.ty), None)?;
            if checker.is_written_owner(&receiver) {
                checker.check_later(written, &decl, all);
            }
            Ok(Template { decl, routine: None, receiver: Some(receiver), parameters, signature, written })
        })?;
        let index = self.generics.templates.len();
        self.generics.templates.push(Rc::new(template));
        self.generics.methods.get_mut(&key).expect("it was found above").template = Some(index);
        Ok(index)
    }
}
