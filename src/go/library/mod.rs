//! The part of the standard library that blocks may use.
//!
//! | File | Has |
//! |---|---|
//! | `packages.rs` | the packages that blocks may name |
//! | `definitions.rs` | their constants and types |
//! | `go/*.go` | their functions and variables, written in Go |
//! | `routines.rs` | the code that loads those files, and the steps for adding a function |
//! | `attributes.rs` | what each function must say about itself, such as whether it can panic |
//! | `facts.rs` | what real compilers have reported about each function, such as its inlining cost |
//!
//! A member is known by its *path*, which is its package's name and its own: `strings.Repeat` or `bytes.Buffer.Len`.

mod attributes;
mod definitions;
mod facts;
mod packages;
mod routines;

pub(crate) use self::attributes::{Allocations, Attributes, Panics, Temporaries};
pub(crate) use self::definitions::{Definition, KINDS, constant, type_definition, type_paths};
pub(crate) use self::facts::{Facts, Leak};
pub(crate) use self::packages::{PACKAGES, Package, alternative, implied_by, is_standard_package, package_named};
pub(crate) use self::routines::{Routine, UseOfValues, Variable, routine, routines, routines_of, variable};
