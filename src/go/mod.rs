//! The Go front end and evaluator.
//!
//! ```text
//! syntax → check → tree → simplify → stack → lower → code → eval → Run
//! ```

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
mod outcome;
#[cfg(test)]
mod price_test;
mod simplify;
mod source;
mod stack;
mod syntax;
mod tree;
mod types;
mod utf8;

pub(crate) use choices::unknown_place;
pub(crate) use export::unparsed_program;
pub(crate) use outcome::{Answer, Ran, Seen, Shown, Turn};
pub(crate) use source::{Inquiry, Source};
pub(crate) use stack::{Fact, NO_ESCAPES};
pub(crate) use syntax::ast::{Anchor, Entry};
pub(crate) use syntax::{Comment, parse_expression, parse_file, parse_type, unqualified_names};

/// The library's exported functions and methods, in order, whether or not they are recorded yet.
pub(crate) fn library_paths() -> Vec<&'static str> {
    let written = library::routines().filter(|routine| routine.has_body).map(|routine| routine.path);
    let is_exported = |path: &&str| path.split('.').skip(1).all(|name| name.starts_with(char::is_uppercase));
    std::collections::BTreeSet::from_iter(written.chain(eval::native_paths()).filter(is_exported)).into_iter().collect()
}
