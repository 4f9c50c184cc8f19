//! Finds a type's fields and methods, promoted ones included, and tells which interfaces and constraints it satisfies.

use std::collections::HashSet;

use super::{Interface, Method, Shape, Term, Type, Types};
use crate::go::syntax::ast::Name;
use crate::limits;

/// A field or method of a type.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Member {
    /// A field, by its position in its struct.
    Field(usize),
    Method(Method),
    /// A method with type parameters of its own. It is in no method set.
    GenericMethod,
    /// A method of an interface or of a type parameter's constraint, with its type.
    Abstract(Type),
}

/// A member, with the way to it through embedded fields.
#[derive(Debug, Clone)]
pub(crate) struct Selection {
    /// The positions of the embedded fields that lead to the member. It is empty for the type's own members.
    pub(crate) path: Vec<usize>,
    /// Whether a pointer is followed on the way to the member.
    pub(crate) indirect: bool,
    pub(crate) member: Member,
}

/// A type in which [`Types::select`] looks for a member: the type it started from, or one that is embedded in that.
struct Candidate {
    ty: Type,
    /// The positions of the embedded fields that lead to this type.
    path: Vec<usize>,
    /// Whether a pointer is followed on the way to this type.
    indirect: bool,
}

impl Types {
    /// What `x.name` means for an `x` of type `ty`. `None` means that there is no such member, or that it is ambiguous.
    ///
    /// The search goes through the embedded fields level by level, and the first level that has the name must have it
    /// only once. This follows `lookupFieldOrMethod` in `types2/lookup.go`.
    pub(crate) fn select(&self, ty: Type, name: &str) -> Option<Selection> {
        let (base, is_pointer) = self.past_pointer(ty);
        let mut level = vec![Candidate { ty: base, path: Vec::new(), indirect: is_pointer }];
        let mut seen = HashSet::new();
        for _ in 0..limits::NESTING {
            let mut found = level.iter().filter_map(|candidate| {
                let member = self.own_member(candidate.ty, name)?;
                Some(Selection { path: candidate.path.clone(), indirect: candidate.indirect, member })
            });
            if let Some(selection) = found.next() {
                // A type such as `type P *T` has the fields of `T`, but not its methods.
                let is_named_pointer = is_pointer && self.named(ty).is_some();
                let points_to_interface = is_pointer && selection.path.is_empty();
                let is_reachable = match selection.member {
                    Member::Field(_) => true,
                    Member::Method(_) | Member::GenericMethod => !is_named_pointer,
                    Member::Abstract(_) => !is_named_pointer && !points_to_interface,
                };
                let is_ambiguous = found.next().is_some();
                return (is_reachable && !is_ambiguous).then_some(selection);
            }
            seen.extend(level.iter().map(|candidate| candidate.ty));
            level = self.embedded_in(&level, &seen);
            if level.is_empty() {
                break;
            }
        }
        None
    }

    /// The sorted names of the fields and methods of `ty`, with those that the types it embeds have themselves.
    pub(crate) fn member_names(&self, ty: Type) -> Vec<Name> {
        let own = self.past_pointer(ty).0;
        let embedded =
            self.fields(own).iter().filter(|field| field.embedded).map(|field| self.past_pointer(field.ty).0);
        let mut names = Vec::new();
        for ty in embedded.chain([own]) {
            names.extend(self.fields(ty).iter().filter(|field| !field.hidden).map(|field| field.name.clone()));
            names.extend(
                self.named(ty)
                    .into_iter()
                    .flat_map(|named| named.methods.keys().chain(&named.generic_methods).cloned()),
            );
            if let Shape::Interface(interface) | Shape::Parameter(interface) = self.shape(ty) {
                names.extend(interface.methods.iter().map(|(name, _)| name.clone()));
            }
        }
        names.sort();
        names
    }

    /// The types that are embedded directly in those of `level`, other than the ones already `seen`.
    fn embedded_in(&self, level: &[Candidate], seen: &HashSet<Type>) -> Vec<Candidate> {
        let mut deeper: Vec<Candidate> = Vec::new();
        for outer in level {
            for (index, field) in self.fields(outer.ty).iter().enumerate().filter(|(_, field)| field.embedded) {
                let (ty, is_pointer) = self.past_pointer(field.ty);
                // Two paths to a type already make its members ambiguous, so a third is not kept.
                if !seen.contains(&ty) && deeper.iter().filter(|other| other.ty == ty).count() < 2 {
                    let path = [&outer.path[..], &[index]].concat();
                    deeper.push(Candidate { ty, path, indirect: outer.indirect || is_pointer });
                }
            }
        }
        deeper
    }

    /// The type that `ty` points to and `true`, or `ty` itself and `false` if it is not a pointer.
    fn past_pointer(&self, ty: Type) -> (Type, bool) {
        if let Shape::Pointer(to) = self.shape(ty) { (*to, true) } else { (ty, false) }
    }

    /// The field or method `name` of `ty` itself, not counting those of its embedded fields.
    fn own_member(&self, ty: Type, name: &str) -> Option<Member> {
        if let Some(method) = self.named(ty).and_then(|named| named.methods.get(name)) {
            return Some(Member::Method(*method));
        }
        if self.named(ty).is_some_and(|named| named.generic_methods.iter().any(|own| &**own == name)) {
            return Some(Member::GenericMethod);
        }
        match self.shape(ty) {
            Shape::Struct(fields) if name != "_" => {
                fields.iter().position(|field| &*field.name == name && !field.hidden).map(Member::Field)
            }
            Shape::Interface(interface) | Shape::Parameter(interface) => {
                interface.methods.iter().find(|(known, _)| &**known == name).map(|(_, ty)| Member::Abstract(*ty))
            }
            _ => None,
        }
    }

    /// The method `name` and its type, if it is in the method set of `ty`. A method with a pointer receiver is in the
    /// set only if a pointer leads to it.
    pub(crate) fn method(&self, ty: Type, name: &str) -> Option<(Selection, Type)> {
        let selection = self.select(ty, name)?;
        match selection.member {
            Member::Method(method) if selection.indirect || !method.pointer_receiver => Some((selection, method.ty)),
            Member::Abstract(ty) => Some((selection, ty)),
            _ => None,
        }
    }

    /// The name of the first method of `interface` that `ty` lacks, or has with another signature.
    pub(crate) fn missing_method(&self, ty: Type, interface: &Interface) -> Option<Name> {
        let lacks = |(name, wanted): &&(Name, Type)| self.method(ty, name).is_none_or(|(_, found)| found != *wanted);
        interface.methods.iter().find(lacks).map(|(name, _)| name.clone())
    }

    /// Whether `interface` is an interface type, and `ty` has all its methods.
    pub(crate) fn implements(&self, ty: Type, interface: Type) -> bool {
        matches!(self.shape(interface), Shape::Interface(interface) if self.missing_method(ty, interface).is_none())
    }

    /// Whether `ty` may be the type argument for a type parameter with this constraint.
    pub(crate) fn satisfies(&self, ty: Type, constraint: &Interface) -> bool {
        let own = [Term { tilde: false, ty }];
        let allowed = |terms: &Vec<Term>| {
            self.terms(ty).unwrap_or(&own).iter().all(|inner| terms.iter().any(|outer| self.includes(*outer, *inner)))
        };
        constraint.terms.as_ref().is_none_or(allowed)
            && (!constraint.comparable || self.layout(ty).comparable)
            && self.missing_method(ty, constraint).is_none()
    }

    /// Whether the term `outer` allows every type that `inner` allows, as `~int` does for `int`.
    pub(crate) fn includes(&self, outer: Term, inner: Term) -> bool {
        if outer.tilde { self.underlying(inner.ty) == outer.ty } else { outer == inner }
    }
}
