//! Rejects a type parameter list that leads back to itself, as releases before Go 1.26 do (`validCycle` in
//! `types2/decl.go`).
//!
//! ```go
//! type Adder[A Adder[A]] interface{ Add(A) A }
//! ```
//!
//! Go reads the package's types in source order, and reads a type at once when a declaration mentions it. It reports a
//! cycle if a type parameter list mentions a type whose declaration is still being read. So the order can matter. Go
//! rejects the following, and accepts it with the two lines swapped:
//!
//! ```go
//! type Leaf struct{ up *Tree[[]Leaf] }
//! type Tree[T ~[]Leaf] struct{ leaves T }
//! ```
//!
//! This is a pass of its own because the checker reads declarations in another order than Go: it reads the signatures
//! of a type's methods along with the type.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::diagnostic::Result;
use crate::go::check::Checker;
use crate::go::check::scope::Entity;
use crate::go::syntax::ast::{Ident, TypeSpec};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// The type declarations that the walk has entered and left so far, by their indexes among the globals.
#[derive(Default)]
struct Progress {
    started: FxHashSet<usize>,
    finished: FxHashSet<usize>,
}

impl Checker<'_> {
    pub(crate) fn check_constraint_cycles(&mut self) -> Result<()> {
        let types: Vec<_> = (0..self.declarations.globals.len())
            .filter_map(|index| Some((index, self.declarations.globals[index].type_spec()?)))
            .collect();
        if types.iter().all(|(_, spec)| spec.params.is_empty()) {
            return Ok(());
        }
        let mut progress = Progress::default();
        for (index, spec) in types.iter().filter(|(_, spec)| !spec.alias) {
            self.follow_declaration(*index, spec, &mut progress)?;
        }
        Ok(())
    }

    fn follow_declaration(&mut self, index: usize, spec: &TypeSpec, progress: &mut Progress) -> Result<()> {
        if !progress.started.insert(index) {
            return Ok(());
        }
        let constraints = spec.params.iter().map(|group| (&group.ty, true));
        for (expr, is_constraint) in constraints.chain([(&spec.ty, false)]) {
            for name in expr.mentioned_names() {
                let Some((other, other_spec)) = self.global_type_named(&name, spec) else { continue };
                if is_constraint && progress.started.contains(&other) && !progress.finished.contains(&other) {
                    let what = message!(phrase.cyclic_constraint, name = name.name);
                    self.require_minor(LanguageFeature::RecursiveConstraints.since().minor(), name.span, what)?;
                }
                self.nested(name.span, |checker| checker.follow_declaration(other, &other_spec, progress))?;
            }
        }
        progress.finished.insert(index);
        Ok(())
    }

    /// The package-level type that `name` stands for inside the declaration `within`, with its index among the globals.
    fn global_type_named(&self, name: &Ident, within: &TypeSpec) -> Option<(usize, Rc<TypeSpec>)> {
        if within.params.iter().flat_map(|group| &group.names).any(|parameter| parameter.name == name.name) {
            return None;
        }
        let Entity::Global(index) = self.package_at(name.span).find(&name.name)?.entity else { return None };
        Some((index, self.declarations.globals[index].type_spec()?))
    }
}
