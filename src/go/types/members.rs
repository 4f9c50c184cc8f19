//! Fields and methods, promoted ones included, and which interfaces a type satisfies.

use std::collections::HashSet;

use super::{Interface, Method, Shape, Term, Type, Types};
use crate::go::syntax::ast::Name;
use crate::limits;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Member {
    Field(usize),
    Method(Method),
    /// A method of an interface or of a type parameter's constraint, with its type.
    Abstract(Type),
}

#[derive(Debug, Clone)]
pub(crate) struct Selection {
    /// The embedded fields that lead to the member.
    pub(crate) path: Vec<usize>,
    /// Whether a pointer is followed on the way.
    pub(crate) indirect: bool,
    pub(crate) member: Member,
}

impl Types {
    /// The one member called `name` at the shallowest depth that has any.
    pub(crate) fn select(&self, ty: Type, name: &str) -> Option<Selection> {
        let (base, indirect) = self.past_pointer(ty);
        let mut level = vec![(base, Vec::new(), indirect)];
        let mut seen = HashSet::new();
        for _ in 0..limits::NESTING {
            let mut found = level.iter().filter_map(|(owner, path, indirect)| {
                Some(Selection { path: path.clone(), indirect: *indirect, member: self.own_member(*owner, name)? })
            });
            if let Some(selection) = found.next() {
                let named_pointer = indirect && self.named(ty).is_some();
                let reachable = match selection.member {
                    Member::Field(_) => true,
                    Member::Method(_) => !named_pointer,
                    Member::Abstract(_) => !(indirect && selection.path.is_empty() || named_pointer),
                };
                return (reachable && found.next().is_none()).then_some(selection);
            }
            seen.extend(level.iter().map(|entry| entry.0));
            let mut deeper: Vec<(Type, Vec<usize>, bool)> = Vec::new();
            for (owner, path, indirect) in &level {
                for (index, field) in self.fields(*owner).iter().enumerate().filter(|(_, field)| field.embedded) {
                    let (inner, pointer) = self.past_pointer(field.ty);
                    // Two ways to a type already make its members ambiguous.
                    if !seen.contains(&inner) && deeper.iter().filter(|entry| entry.0 == inner).count() < 2 {
                        deeper.push((inner, [path, &[index][..]].concat(), *indirect || pointer));
                    }
                }
            }
            if deeper.is_empty() {
                break;
            }
            level = deeper;
        }
        None
    }

    fn past_pointer(&self, ty: Type) -> (Type, bool) {
        if let Shape::Pointer(to) = self.shape(ty) { (*to, true) } else { (ty, false) }
    }

    fn own_member(&self, ty: Type, name: &str) -> Option<Member> {
        if let Some(method) = self.named(ty).and_then(|named| named.methods.get(name)) {
            return Some(Member::Method(*method));
        }
        match self.shape(ty) {
            Shape::Struct(fields) if name != "_" => {
                fields.iter().position(|field| &*field.name == name && !field.hidden).map(Member::Field)
            }
            Shape::Interface(interface) | Shape::Parameter(interface) => {
                interface.methods.iter().find(|method| &*method.0 == name).map(|method| Member::Abstract(method.1))
            }
            _ => None,
        }
    }

    /// The method `name` of the type's method set, with its type.
    pub(crate) fn method(&self, ty: Type, name: &str) -> Option<(Selection, Type)> {
        let selection = self.select(ty, name)?;
        match selection.member {
            Member::Method(method) if selection.indirect || !method.pointer_receiver => Some((selection, method.ty)),
            Member::Abstract(ty) => Some((selection, ty)),
            _ => None,
        }
    }

    pub(crate) fn missing_method(&self, ty: Type, interface: &Interface) -> Option<Name> {
        let lacks = |(name, wanted): &&(Name, Type)| self.method(ty, name).is_none_or(|found| found.1 != *wanted);
        interface.methods.iter().find(lacks).map(|method| method.0.clone())
    }

    /// Whether `ty` is, or converts implicitly to, the interface type `interface`.
    pub(crate) fn implements(&self, ty: Type, interface: Type) -> bool {
        matches!(self.shape(interface), Shape::Interface(interface) if self.missing_method(ty, interface).is_none())
    }

    pub(crate) fn satisfies(&self, ty: Type, constraint: &Interface) -> bool {
        let own = [Term { tilde: false, ty }];
        let allowed = |terms: &Vec<Term>| {
            self.terms(ty).unwrap_or(&own).iter().all(|inner| terms.iter().any(|outer| self.includes(*outer, *inner)))
        };
        constraint.terms.as_ref().is_none_or(allowed)
            && (!constraint.comparable || self.layout(ty).comparable)
            && self.missing_method(ty, constraint).is_none()
    }

    pub(crate) fn includes(&self, outer: Term, inner: Term) -> bool {
        if outer.tilde { self.underlying(inner.ty) == outer.ty } else { outer == inner }
    }
}
