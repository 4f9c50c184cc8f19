//! The Go front end and evaluator.
//!
//! ```text
//! syntax → check → ir → stack (inline, escape, buffers) → lower → code → eval → Run
//! ```

mod check;
mod choices;
mod code;
pub(crate) mod comments;
mod constant;
pub(crate) mod element;
mod eval;
mod export;
mod ir;
mod library;
mod lower;
mod source;
mod stack;
mod syntax;
mod types;
mod usage;
mod walk;

pub(crate) use source::{Shown, Source};
pub(crate) use syntax::{parse_expression, parse_type};
