//! The `//go:` and `//line` comments.

use super::ast::{Constraint, Expr, ExprKind};
use super::parser::{Parser, parse_expression};
use super::token::TokenKind;
use super::{BinaryOp, UnaryOp};
use crate::diagnostic::{Result, invalid, unsupported};

const BUILD: &str = "//go:build";

impl Parser<'_> {
    /// `go run main.go` runs a file whatever its tags say, but a release among them sets the language version.
    pub(super) fn build_constraint(&self) -> Result<Option<Constraint>> {
        let above = self.comments.iter().take_while(|comment| comment.span.start < self.token().span.start);
        let mut above = above.map(|comment| (comment.span, &self.source[comment.span.range()]));
        let has_old_form_too = above.clone().any(|(_, text)| text.trim_start_matches(['/', ' ']).starts_with("+build"));
        let Some((span, text)) = above.find(|(_, text)| text.split_whitespace().next() == Some(BUILD)) else {
            return Ok(None);
        };
        // Tags are names with dots in them, and may start with a digit or be a keyword.
        let is_in_tag = |c: char| c.is_alphanumeric() || "._".contains(c);
        let mut spelt = String::new();
        for c in text[BUILD.len()..].chars() {
            spelt.extend((is_in_tag(c) && !spelt.ends_with(is_in_tag)).then_some('_'));
            spelt.push(if c == '.' { 'ꞏ' } else { c });
        }
        let version = parse_expression(&spelt).ok().and_then(|tags| oldest(&tags, true));
        Ok(Some(Constraint {
            span,
            version: version.ok_or_else(|| invalid(span, "this is no build constraint"))?,
            has_old_form_too,
        }))
    }

    /// Other directives change what the compiler does in ways that are not modelled.
    pub(super) fn check_directives(&self, constraint: Option<Constraint>) -> Result<()> {
        for comment in self.comments.iter().filter(|comment| constraint.is_none_or(|line| line.span != comment.span)) {
            let text = &self.source[comment.span.range()];
            let starts_line = self.source[..comment.span.start].chars().next_back().is_none_or(|last| last == '\n');
            if (text.starts_with("//line ") && starts_line || text.starts_with("/*line ")) && text.contains(':') {
                return Err(
                    unsupported(comment.span, "line directives").hint("in a comment, put a space before `line`")
                );
            }
            let word = text.split_whitespace().next().unwrap_or_default();
            if word == BUILD {
                return Err(unsupported(
                    comment.span,
                    "a second `//go:build` line, or one below the first line of code",
                ));
            }
            if word.starts_with("//go:") && !matches!(word, "//go:noinline" | "//go:generate") {
                return Err(unsupported(comment.span, format_args!("the directive `{word}`")));
            }
            if word == "//go:noinline" {
                let next = self.tokens[self.tokens.partition_point(|token| token.span.start < comment.span.end)];
                if comment.trailing || next.kind != TokenKind::Symbol("func") {
                    return Err(invalid(
                        comment.span,
                        "`//go:noinline` belongs on the line before a function declaration",
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The minor number that `tags` need at least, if they are to come out as `holds`. `None` if they are no constraint.
fn oldest(tags: &Expr, holds: bool) -> Option<Option<u8>> {
    match &tags.kind {
        ExprKind::Name(tag) => Some(tag.strip_prefix("_go1ꞏ").filter(|_| holds).and_then(|minor| minor.parse().ok())),
        ExprKind::Paren(inner) => oldest(inner, holds),
        ExprKind::Unary(UnaryOp::Not, inner) => oldest(inner, !holds),
        ExprKind::Binary(op @ (BinaryOp::AndAnd | BinaryOp::OrOr), left, right) => {
            let (left, right) = (oldest(left, holds)?, oldest(right, holds)?);
            Some(if (*op == BinaryOp::AndAnd) == holds { left.max(right) } else { left.min(right) })
        }
        _ => None,
    }
}
