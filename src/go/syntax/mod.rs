//! Go source to a syntax tree. The parser accepts the newest grammar; the checker knows what each release lacks.

pub(crate) mod ast;
mod declarations;
mod directives;
mod expressions;
mod files;
mod lexer;
mod library;
mod literals;
mod parser;
mod statements;
mod token;
mod types;

pub(crate) use lexer::{Comment, names, number_literals, past_last_column, unqualified_names};
pub(crate) use library::{LibraryFunction, parse_library_file, parse_library_function};
pub(crate) use parser::{parse_chain, parse_expression, parse_expression_at, parse_file, parse_type, parse_type_at};
pub(crate) use token::{BinaryOp, UnaryOp};
