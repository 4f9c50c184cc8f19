//! Reads the comments that instruct the compiler: `//go:build`, `//go:noinline`, and those that are refused.

use super::ast::{Constraint, Expr, ExprKind};
use super::parser::{Parser, parse_expression};
use super::token::TokenKind;
use super::{BinaryOp, UnaryOp};
use crate::diagnostic::{Result, invalid, unsupported};
use crate::message::message;

const BUILD: &str = "//go:build";

/// Replaces the dots in build tags. It looks like a dot, but Unicode counts it as a letter, so a name may contain it.
const DOT_IN_NAME: char = 'ꞏ';

impl Parser<'_> {
    /// Reads the `//go:build` line above the first token, if there is one.
    ///
    /// `go run main.go` runs a file whatever its tags say. The line still matters, because a tag such as `go1.21` sets
    /// the version of the language for the file.
    pub(super) fn build_constraint(&self) -> Result<Option<Constraint>> {
        let above = self.comments.iter().take_while(|comment| comment.span.start < self.token().span.start);
        let mut above = above.map(|comment| (comment.span, &self.source[comment.span.range()]));
        let has_old_form_too = above.clone().any(|(_, text)| text.trim_start_matches(['/', ' ']).starts_with("+build"));
        let Some((span, text)) = above.find(|(_, text)| text.split_whitespace().next() == Some(BUILD)) else {
            return Ok(None);
        };
        let tags = parse_expression(&tags_as_go_expression(&text[BUILD.len()..])).ok();
        let Some(version) = tags.and_then(|tags| oldest_release(&tags, true)) else {
            return Err(invalid(span, message!(compiler.build_constraint)));
        };
        Ok(Some(Constraint { span, version, has_old_form_too }))
    }

    /// Refuses every directive other than `//go:noinline`, `//go:generate` and the file's `constraint`, because the
    /// others change what the compiler does in ways that are not modelled.
    pub(super) fn check_directives(&self, constraint: Option<Constraint>) -> Result<()> {
        for comment in self.comments.iter().filter(|comment| constraint.is_none_or(|line| line.span != comment.span)) {
            let text = &self.source[comment.span.range()];
            let starts_line = self.source[..comment.span.start].chars().next_back().is_none_or(|last| last == '\n');
            if (text.starts_with("//line ") && starts_line || text.starts_with("/*line ")) && text.contains(':') {
                return Err(
                    unsupported(comment.span, message!(phrase.line_directives)).hint(message!(hint.space_before_line))
                );
            }
            let word = text.split_whitespace().next().unwrap_or_default();
            if word == BUILD {
                return Err(unsupported(comment.span, message!(phrase.misplaced_build_line)));
            }
            if word.starts_with("//go:") && !matches!(word, "//go:noinline" | "//go:generate") {
                return Err(unsupported(comment.span, message!(phrase.directive, word)));
            }
            if word == "//go:noinline" {
                let next = self.tokens[self.tokens.partition_point(|token| token.span.start < comment.span.end)];
                if comment.trailing || next.kind != TokenKind::Symbol("func") {
                    return Err(invalid(comment.span, message!(compiler.misplaced_noinline)));
                }
            }
        }
        Ok(())
    }
}

/// Rewrites the tags of a `//go:build` line so that the parser of Go expressions can read them.
///
/// A tag may contain dots, start with a digit or be a keyword. So each gets a `_` before it, and its dots are
/// replaced: `go1.21 && !386` becomes `_go1ꞏ21 && !_386`.
fn tags_as_go_expression(tags: &str) -> String {
    let is_in_tag = |c: char| c.is_alphanumeric() || "._".contains(c);
    let mut expression = String::new();
    for c in tags.chars() {
        if is_in_tag(c) && !expression.ends_with(is_in_tag) {
            expression.push('_');
        }
        expression.push(if c == '.' { DOT_IN_NAME } else { c });
    }
    expression
}

/// The minor number of the oldest release on which `tags` can have the value `wanted`. This follows `minVersion` in
/// `go/build/constraint/vers.go`.
///
/// `Some(None)` means that any release will do, and `None` that the expression is not a valid constraint.
fn oldest_release(tags: &Expr, wanted: bool) -> Option<Option<u8>> {
    match &tags.kind {
        ExprKind::Name(tag) => {
            let minor = tag.strip_prefix("_go1").and_then(|rest| rest.strip_prefix(DOT_IN_NAME));
            // A tag such as `go1.21` is false on all old releases, so only a true one needs a new release.
            Some(if wanted { minor.and_then(|minor| minor.parse().ok()) } else { None })
        }
        ExprKind::Paren(inner) => oldest_release(inner, wanted),
        ExprKind::Unary(UnaryOp::Not, inner) => oldest_release(inner, !wanted),
        ExprKind::Binary(op @ (BinaryOp::AndAnd | BinaryOp::OrOr), left, right) => {
            let left = oldest_release(left, wanted)?;
            let right = oldest_release(right, wanted)?;
            let needs_both_sides = (*op == BinaryOp::AndAnd) == wanted;
            Some(if needs_both_sides { left.max(right) } else { left.min(right) })
        }
        _ => None,
    }
}
