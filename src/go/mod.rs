//! The Go front end and evaluator.
//!
//! ```text
//! syntax → check → tree → simplify → middle_end → lower → code → eval → Run
//! ```

mod certainty;
mod check;
mod choices;
mod code;
pub(crate) mod comments;
mod constant;
pub(crate) mod element;
mod eval;
mod export;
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
mod utf8;

pub(crate) use choices::{address_in_prose, unknown_place};
pub(crate) use export::unparsed_program;
pub(crate) use middle_end::{NO_ESCAPES, Remark};
pub(crate) use outcome::{Answer, ChainRun, Execution, InquiredValue, ShownViews};
pub(crate) use pass::Pass;
pub(crate) use source::{Inquiry, Source};
pub(crate) use syntax::ast::{Anchor, Entry};
pub(crate) use syntax::{Comment, parse_expression, parse_file, parse_type, unqualified_names};

/// The library's exported functions and methods, in order, whether or not they are recorded yet.
pub(crate) fn library_paths() -> Vec<&'static str> {
    let exported = library::routines().filter(|routine| routine.is_exported()).map(|routine| routine.path);
    std::collections::BTreeSet::from_iter(exported).into_iter().collect()
}
