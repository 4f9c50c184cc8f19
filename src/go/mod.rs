//! Runs Go code as a given release of Go would: a model of its compiler, and an evaluator.
//!
//! [`Source`] is the entry point. It takes a program through these stages:
//!
//! | Stage | Gives |
//! |---|---|
//! | [`syntax`] | The syntax tree of the source |
//! | [`check`] | A [`tree`] with names resolved and [`types`] known, which is still faithful to the source |
//! | [`simplify`] | The same tree without dead code or shorthand |
//! | [`middle_end`] | The compiler's decisions: what is inlined, what escapes, and where each array is |
//! | [`lower`] | Instructions, which [`code`] defines |
//! | [`eval`] | A [`Run`](crate::trace::Run), which records what the program did |
//!
//! [`library`] has the standard library. [`uncertainty`] tells what happens where the model does not know what Go does.

mod certainty;
mod check;
mod choices;
mod code;
pub(crate) mod comments;
mod constant;
pub(crate) mod element;
mod eval;
mod export;
mod fast_code;
mod library;
mod lower;
mod middle_end;
mod outcome;
mod pass;
#[cfg(test)]
mod price_test;
mod simplify;
mod source;
mod syntax;
mod tree;
mod types;
mod uncertainty;
mod utf8;

pub(crate) use choices::address_in_prose;
pub(crate) use export::{TestFile, unparsed_program};
pub(crate) use middle_end::{NO_ESCAPES, Remark};
pub(crate) use outcome::{Answer, ChainRun, Execution, InquiredValue, ShownViews};
pub(crate) use pass::Pass;
pub(crate) use source::{Inquiry, Source};
pub(crate) use syntax::ast::{Anchor, Entry, File, Name};
pub(crate) use syntax::{Comment, parse_expression, parse_file, parse_type, unqualified_names};

/// The sorted paths of the library's exported functions and methods, such as `strings.Repeat`. This includes those
/// whose facts have not been recorded yet.
pub(crate) fn library_paths() -> Vec<&'static str> {
    let exported = library::routines().filter(|routine| routine.is_exported()).map(|routine| routine.path);
    std::collections::BTreeSet::from_iter(exported).into_iter().collect()
}

/// The paths of those functions in [`library_paths`] whose allocations are modelled.
#[cfg(feature = "host")]
pub(crate) fn counted_library_paths() -> Vec<&'static str> {
    let is_counted = |routine: &library::Routine| routine.attributes.allocations != library::Allocations::Unknown;
    library_paths().into_iter().filter(|path| library::routine(path).is_some_and(is_counted)).collect()
}
