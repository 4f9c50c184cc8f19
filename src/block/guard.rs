//! Turns a Rust panic during the evaluation of one block into an error at that block.
//!
//! Such a panic is a bug in slicegrow. Catching it tells the author which block to report, and lets the build still
//! report the errors of the other blocks.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::diagnostic::{Kind, Result, Span};
use crate::message::message;

thread_local! {
    /// This is `Some` while this thread evaluates a block. The panic hook then stores the panic's message here and
    /// prints nothing.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Calls `evaluate`. If it panics, returns an internal error that points at `block`.
pub(crate) fn guarded<T>(block: Span, evaluate: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| match caught {
                Some(text) => *text = info.to_string().replace("panicked ", "").replace('\n', " "),
                None => usual(info),
            })
        }));
    });
    let outer = CAUGHT.replace(Some(String::new()));
    let evaluated = panic::catch_unwind(AssertUnwindSafe(evaluate));
    let text = CAUGHT.replace(outer).unwrap_or_default();
    evaluated.unwrap_or_else(|_| Err(Kind::Internal.at(block, message!(error.bug, text)).hint(message!(hint.report))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_invariant_is_an_error_at_the_block() {
        let error = guarded::<()>(Span::new(3, 9), || unreachable!("no such node")).unwrap_err();
        assert_eq!((error.kind, error.span), (Kind::Internal, Span::new(3, 9)));
        assert!(
            error.message.english().contains("guard.rs") && error.message.english().ends_with("no such node"),
            "{}",
            error.message.english()
        );
        assert_eq!(guarded(Span::default(), || Ok(1)), Ok(1));
    }
}
