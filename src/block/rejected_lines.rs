//! Leaves out of a program the lines that its author has marked as compile errors, so that the other lines can run.
//!
//! ```go
//! p, q := [2]int{}, [3]int{}
//! fmt.Println(p == p)
//! fmt.Println(p == q) // compile error: the types differ
//! ```
//!
//! A line is left out only if the compiler really rejects it.

use super::{Code, Joined};
use crate::claims::Rejection;
use crate::diagnostic::{Cause, Diagnostic, Kind, Span};
use crate::message::Message;
use crate::runtime::{Release, Target};

/// At most this many marked lines of one block are tried, since the program is checked again for each.
pub(super) const MOST_MARKED_LINES: usize = 32;

/// A line of code whose comment says that it does not compile. The spans are in the block's code.
#[derive(Clone)]
pub(crate) struct MarkedLine {
    pub(crate) code: Span,
    pub(crate) comment: Span,
    pub(crate) stated: Rejection,
    /// Once the line is left out, a release that rejects it and the compiler's message.
    pub(crate) rejected: Option<(Release, Message)>,
}

/// Leaves each marked line that `target` rejects out of `codes`, which are the blocks of one chain.
pub(crate) fn leave_out_rejected_lines(codes: &mut [Code], target: Target) {
    while codes.iter().flat_map(|code| &code.marked).any(|line| line.rejected.is_none()) {
        let joined = Joined::of(&*codes);
        let Err(error) = joined.plain_source(true).and_then(|source| source.check(target)) else {
            return;
        };
        let marked_line = |error: &Diagnostic| {
            let (block, span) = joined.locate(error.span);
            let is_meant = |line: &MarkedLine| {
                (line.code.start..=line.comment.end).contains(&span.start)
                    && line.rejected.is_none()
                    && (line.stated.is_explicit || !codes[block].is_strict())
                    && (line.stated.is_about_undefined_name || error.cause != Some(Cause::UndefinedName))
            };
            let line = codes[block].marked.iter().position(is_meant).filter(|_| error.kind == Kind::Invalid)?;
            Some((block, line, error.message.clone()))
        };
        let Some((block, line, message)) = error.all().find_map(marked_line) else { return };
        codes[block].leave_out(line, target.release(), message);
    }
}
