//! The kinds of token, and the unary and binary operators.

use crate::diagnostic::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Name,
    Number,
    Rune,
    String,
    /// A keyword or punctuation. The end of a line that ends a statement is the symbol `;`.
    Symbol(&'static str),
    /// The end of the input.
    End,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

#[rustfmt::skip]
pub(super) const KEYWORDS: [&str; 25] = [
    "break", "case", "chan", "const", "continue", "default", "defer", "else", "fallthrough", "for", "func", "go",
    "goto", "if", "import", "interface", "map", "package", "range", "return", "select", "struct", "switch", "type",
    "var",
];

/// Go's operators and punctuation. The longest come first, so that `<<=` is not read as `<<` or `<`.
#[rustfmt::skip]
pub(super) const PUNCTUATION: [&str; 48] = [
    "<<=", ">>=", "&^=", "...", "&&", "||", "<-", "++", "--", "==", "!=", "<=", ">=", ":=", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "<<", ">>", "&^", "(", ")", "[", "]", "{", "}", ",", ";", ".", ":", "=", "+", "-", "*",
    "/", "%", "&", "|", "^", "<", ">", "!", "~",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Plus,
    Negate,
    Not,
    /// `^x`, which flips every bit.
    Complement,
    Address,
    /// `*x`, which is a dereference or a pointer type.
    Star,
    Receive,
    /// `~T` in a type constraint.
    Tilde,
}

impl UnaryOp {
    pub(super) fn from_symbol(symbol: &str) -> Option<Self> {
        Some(match symbol {
            "+" => Self::Plus,
            "-" => Self::Negate,
            "!" => Self::Not,
            "^" => Self::Complement,
            "&" => Self::Address,
            "*" => Self::Star,
            "<-" => Self::Receive,
            "~" => Self::Tilde,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    OrOr,
    AndAnd,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Add,
    Sub,
    Or,
    Xor,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    And,
    AndNot,
}

use BinaryOp::*;

/// Each binary operator with its symbol and precedence. The order is that of the enum, whose values index this table.
#[rustfmt::skip]
const BINARY: [(BinaryOp, &str, u8); 19] = [
    (OrOr, "||", 1), (AndAnd, "&&", 2),
    (Eq, "==", 3), (Ne, "!=", 3), (Lt, "<", 3), (Le, "<=", 3), (Gt, ">", 3), (Ge, ">=", 3),
    (Add, "+", 4), (Sub, "-", 4), (Or, "|", 4), (Xor, "^", 4),
    (Mul, "*", 5), (Div, "/", 5), (Rem, "%", 5), (Shl, "<<", 5), (Shr, ">>", 5), (And, "&", 5), (AndNot, "&^", 5),
];

impl BinaryOp {
    pub(super) fn from_symbol(symbol: &str) -> Option<Self> {
        BINARY.iter().find(|(_, known, _)| *known == symbol).map(|(op, ..)| *op)
    }

    pub(crate) fn symbol(self) -> &'static str {
        BINARY[self as usize].1
    }

    pub(super) fn precedence(self) -> u8 {
        BINARY[self as usize].2
    }

    pub(crate) fn is_comparison(self) -> bool {
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge)
    }

    pub(crate) fn is_logical(self) -> bool {
        matches!(self, OrOr | AndAnd)
    }

    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Shl | Shr)
    }
}
