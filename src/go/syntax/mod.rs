//! Turns Go source into a syntax tree.
//!
//! The `lexer` splits the text into tokens, and a recursive-descent `parser` builds the nodes of [`ast`] from them. The
//! parser's methods are spread over one file for each part of the grammar: `files`, `declarations`, `statements`,
//! `expressions` and `types`.
//!
//! - The parser accepts the newest grammar on every release. It is the checker that reports what a release lacks.
//! - Besides a whole Go file, it accepts a *fragment*: statements and declarations with no `package` clause or `func
//!   main`.
//! - It rejects code that nests deeper than `limits::NESTING`, so later passes can recurse over the tree safely.
//! - Every span is a range of bytes in the text that was parsed, and parsing stops at the first error.

pub(crate) mod ast;
mod declarations;
mod directives;
mod expressions;
mod files;
mod go_test;
mod lexer;
mod library;
mod literals;
mod parser;
mod statements;
mod suggestions;
mod token;
mod types;

pub(crate) use lexer::{Comment, names, number_literals, past_last_column, unqualified_names};
pub(crate) use library::{LibraryFunction, parse_library_file, parse_library_function};
pub(crate) use parser::{parse_chain, parse_expression, parse_expression_at, parse_file, parse_type, parse_type_at};
pub(crate) use token::{BinaryOp, UnaryOp};
