//! Infers type arguments from a call's arguments, in the same steps as `infer` in `types2/infer.go`.
//!
//! ```go
//! func Pad[S ~[]E, E, N any](s S, n N) S
//! Pad([]string{"a"}, 2)
//! ```
//!
//! Typed arguments come first, and give `S` = `[]string`. The constraints then give `E` = `string`. Last, a type
//! parameter that has only untyped constants takes their default type, so `N` = `int`.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::check::declarations::functions::Template;
use crate::go::tree::Expr;
use crate::go::types::{Shape, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// The type arguments found so far for a call.
struct Inference<'a> {
    parameters: &'a [Type],
    /// How many of the type arguments the call writes out.
    given: usize,
    found: Vec<Option<Type>>,
    /// Whether a later argument has replaced a type that an earlier one gave.
    was_revised: bool,
}

/// Where an inferred type may be replaced by a [more specific](Checker::is_more_specific) one that is found later.
#[derive(Clone, Copy, PartialEq)]
enum Revision {
    Nowhere,
    /// Only where the type parameter is the whole type of a parameter: in `func(T)`, but not in `func([]T)`.
    Outermost,
    Anywhere,
}

impl Checker<'_> {
    /// Returns all type arguments for a call of generic function number `index`: the `given` ones, and the rest as
    /// inferred from `args`. `spread` tells whether the call ends in `...`.
    pub(crate) fn infer(
        &mut self,
        index: usize,
        given: &[Type],
        args: &[Expr],
        spread: bool,
        span: Span,
    ) -> Result<Vec<Type>> {
        let template = self.generics.templates[index].clone();
        let Template { parameters, signature, decl, routine, .. } = &*template;
        if given.len() >= parameters.len() {
            return Ok(given.to_vec());
        }
        let found = (0..parameters.len()).map(|at| given.get(at).copied()).collect();
        let mut inference = Inference { parameters, given: given.len(), found, was_revised: false };
        let fixed = signature.params.len() - usize::from(signature.variadic && !spread);
        let wanted = |at: usize| match signature.params.last() {
            Some(last) if at >= fixed => Some(self.types.element(*last)),
            _ => signature.params.get(at).copied(),
        };
        let pairs: Vec<_> = args.iter().enumerate().filter_map(|(at, arg)| Some((wanted(at)?, arg.ty))).collect();
        for (wanted, got) in pairs.iter().filter(|pair| !pair.1.is_untyped()) {
            self.unify(*wanted, *got, Revision::Outermost, &mut inference);
        }
        if inference.was_revised && self.target.has(LanguageFeature::InfersFromFirstArgument) {
            return Err(unsupported(span, message!(phrase.mixed_arguments)).hint(message!(hint.write_type_arguments)));
        }
        self.infer_from_constraints(&mut inference, span)?;
        for (parameter, found) in parameters.iter().zip(&mut inference.found) {
            let constants = pairs.iter().filter(|pair| pair.0 == *parameter && pair.1 != Type::NIL).map(|pair| pair.1);
            let kinds: BTreeSet<_> = constants.map(|ty| ty.0).collect();
            if found.is_none() && kinds.len() > 1 {
                self.require(LanguageFeature::BetterInference, span, message!(phrase.mixed_constants))?;
            }
            let kind = kinds.last().map(|widest| Type(*widest));
            *found = found.or(kind.map(Type::defaulted));
        }
        self.infer_from_constraints(&mut inference, span)?;
        let name = routine.map_or(&*decl.name.name, |routine| routine.path);
        let complete = inference.found.iter().zip(parameters).map(|(found, parameter)| {
            found.ok_or_else(|| match args.iter().any(Expr::is_blank) {
                true => unsupported(span, message!(phrase.inference_from_generic)),
                false => invalid(span, message!(compiler.cannot_infer, name, parameter = self.types.name(*parameter))),
            })
        });
        complete.collect()
    }

    /// Infers type arguments from those that are known, by their constraints. In `S ~[]E`, `S` gives `E`. In `P *T`,
    /// `T` gives `P`. In `G Getter[V]`, the methods of `G` give `V`.
    fn infer_from_constraints(&mut self, inference: &mut Inference<'_>, span: Span) -> Result<()> {
        let parameters = inference.parameters;
        // Each round may find a type that the next round needs, so there are as many rounds as type parameters.
        for at in (0..parameters.len()).cycle().take(parameters.len().pow(2)) {
            let Shape::Parameter(constraint) = self.types.shape(parameters[at]).clone() else { continue };
            let only = if let Some(&[only]) = constraint.terms.as_deref() { Some(only) } else { None };
            if let Some(found) = inference.found[at] {
                // In `S []E | Stack[E]` the core type is `[]E`.
                let core = only.map(|only| only.ty).or(self.types.core_type(parameters[at]));
                if let Some(core) = core {
                    let revises = self.target.has(LanguageFeature::BetterInference);
                    self.unify(core, found, if revises { Revision::Anywhere } else { Revision::Nowhere }, inference);
                }
                let reads_methods = if core.is_some() {
                    LanguageFeature::InfersFromCoreAndMethods
                } else {
                    LanguageFeature::BetterInference
                };
                for (name, wanted) in constraint.methods.iter().filter(|_| self.target.has(reads_methods)) {
                    if let Some((_, got)) = self.types.method(found, name) {
                        self.unify(*wanted, got, Revision::Nowhere, inference);
                    }
                }
            } else if let Some(only) = only.filter(|only| !only.tilde) {
                let mut unknown = parameters.iter().zip(&inference.found).filter(|pair| pair.1.is_none());
                if !unknown.any(|(parameter, _)| self.mentions(only.ty, *parameter)) {
                    let known =
                        parameters.iter().zip(&inference.found).map(|(parameter, found)| found.unwrap_or(*parameter));
                    inference.found[at] =
                        Some(self.substituted(only.ty, parameters, &known.collect::<Vec<_>>(), span)?);
                }
            }
        }
        Ok(())
    }

    /// Whether the type `later` replaces `earlier` when both are found for one type parameter. A declared type replaces
    /// its underlying type, and a one-way channel replaces a two-way channel (`nify` in `types2/unify.go`).
    fn is_more_specific(&self, later: Type, earlier: Type) -> bool {
        let types = &self.types;
        let fits = earlier == types.underlying(later) || types.narrows(earlier, later);
        later != earlier
            && fits
            && !types.has_name(earlier)
            && (types.has_name(later) || self.target.has(LanguageFeature::BetterInference))
    }

    /// Binds the type parameters in `wanted` to the matching parts of `got`. A mismatch is ignored here, and reported
    /// later, when the arguments are assigned to the instance's parameters.
    fn unify(&self, wanted: Type, got: Type, revision: Revision, inference: &mut Inference<'_>) {
        if let Some(at) = inference.parameters.iter().position(|parameter| *parameter == wanted) {
            let may_revise = revision != Revision::Nowhere && at >= inference.given;
            if inference.found[at].is_none_or(|earlier| may_revise && self.is_more_specific(got, earlier)) {
                inference.was_revised |= inference.found[at].replace(got).is_some();
            }
            return;
        }
        if !self.types.is_generic(wanted) {
            return;
        }
        let (wanted_parts, got_parts) = match (self.types.named(wanted), self.types.named(got)) {
            (Some(wanted), Some(got)) if wanted.instance_of == got.instance_of => {
                (wanted.arguments.clone(), got.arguments.clone())
            }
            _ => match self.types.shape(wanted) {
                Shape::Interface(interface) => {
                    let method = |(name, ty): &(_, Type)| Some((*ty, self.types.method(got, Rc::as_ref(name))?.1));
                    interface.methods.iter().filter_map(method).filter(|pair| !self.names_generic_type(pair.0)).unzip()
                }
                _ if self.types.named(wanted).is_some() && self.types.named(got).is_some() => return,
                shape => (shape.parts(), self.types.core(got).parts()),
            },
        };
        let inside = if revision == Revision::Anywhere { revision } else { Revision::Nowhere };
        for (wanted, got) in wanted_parts.into_iter().zip(got_parts) {
            self.unify(wanted, got, inside, inference);
        }
    }

    /// Whether `ty` mentions an instance of a generic type. Unification skips an interface's method with such a type,
    /// because a method like `Next() Iter[T]` would lead back to the interface forever.
    fn names_generic_type(&self, ty: Type) -> bool {
        match self.types.named(ty) {
            Some(named) => !named.arguments.is_empty(),
            None => self.types.shape(ty).parts().into_iter().any(|part| self.names_generic_type(part)),
        }
    }
}
