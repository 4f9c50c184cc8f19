//! Builds the panics of Go's runtime, with the messages of the target's release. `machine/unwinding.rs` runs them.

use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, object_of};
use crate::go::eval::values::interfaces::Interface;
use crate::go::eval::{Flow, Stop};
use crate::go::types::Type;
use crate::runtime::Feature;

/// The value that a panic carries.
#[derive(Clone)]
pub(crate) enum PanicValue {
    /// The argument of a call of the built-in `panic`.
    Value(Interface),
    /// An error of Go's runtime, of which the model keeps only the message.
    Runtime(String),
    /// The end of a test's goroutine, as after `t.Fatal`. Deferred calls run as in a panic, but `recover` does not see it.
    Goexit,
}

impl PanicValue {
    /// The cells that the collector has to treat as roots while the panic is under way.
    pub(crate) fn pointers(&self) -> Interface {
        if let Self::Value(value) = self { *value } else { [0, 0] }
    }
}

impl Context<'_> {
    /// A panic of the runtime whose message is exactly `text`.
    pub(crate) fn panic_text(&self, text: String) -> Stop {
        Stop::Panic(PanicValue::Runtime(text).into())
    }

    /// A panic of the runtime whose message is `runtime error: ` and then `text`.
    pub(crate) fn runtime_error(&self, text: &str) -> Stop {
        self.panic_text(format!("runtime error: {text}"))
    }

    /// The built-in `panic`, called with this interface value.
    pub(crate) fn panic_with(&self, value: [u64; 2]) -> Stop {
        if value[0] == 0 { self.unsupported("panic(nil)") } else { Stop::Panic(PanicValue::Value(value).into()) }
    }

    /// The panic of a library function that calls `panic` with a string.
    pub(crate) fn panic_with_string(&mut self, text: &str) -> Stop {
        let value = self.new_string(text.into()).and_then(|text| self.boxed(Type::STRING, &text));
        value.map_or_else(|stop| stop, |value| self.panic_with(value))
    }

    /// The panic for an iterator that misuses its `yield` function, as in `panicrangestate` in Go's `runtime/panic.go`.
    /// `state` is one of the states of a loop that `simplify/iterators.rs` defines.
    pub(crate) fn range_fault(&self, state: u64) -> Stop {
        let what = match state {
            0 => "continued iteration after function for loop body returned false",
            2 => "continued iteration after loop body panic",
            3 => "continued iteration after whole loop exit",
            _ => "recovered a loop body panic and did not resume panicking",
        };
        self.runtime_error(&format!("range function {what}"))
    }

    pub(crate) fn nil_dereference(&self) -> Stop {
        self.runtime_error("invalid memory address or nil pointer dereference")
    }

    #[inline]
    pub(crate) fn check_not_nil(&self, pointer: Pointer) -> Flow {
        if object_of(pointer) == 0 { Err(self.nil_dereference()) } else { Ok(()) }
    }

    fn bounds_panic(&self, what: &str, detail: String) -> Stop {
        let detail = if self.target.has(Feature::IndexesInPanics) { format!(" {detail}") } else { String::new() };
        self.runtime_error(&format!("{what} out of range{detail}"))
    }

    /// The panic for an index out of range. `unsigned` says whether the index has an unsigned type, and so can't be
    /// negative.
    pub(crate) fn index_panic(&self, index: u64, unsigned: bool, len: u64) -> Stop {
        let negative = !unsigned && (index as i64) < 0;
        self.bounds_panic(
            "index",
            if negative { format!("[{}]", index as i64) } else { format!("[{index}] with length {len}") },
        )
    }

    /// The panic for `x[i:j:k]` with a bound out of range, or for `x[i:j]` if `has_max` is false, in which case `k` is
    /// `cap`. For a string or an array, `of_slice` is false and `cap` is the length. Go checks the bounds from the last
    /// to the first, and reports the first failure; see `boundsError` in its `runtime/error.go`.
    pub(crate) fn slice_panic(&self, [i, j, k]: [i128; 3], has_max: bool, cap: u64, of_slice: bool) -> Stop {
        let within = |bound: i128, end: i128| (0..=end).contains(&bound);
        let whole = format!("with {} {cap}", if of_slice { "capacity" } else { "length" });
        let (bound, if_negative, otherwise) = match has_max {
            true if !within(k, cap.into()) => (k, format!("[::{k}]"), format!("[::{k}] {whole}")),
            true if !within(j, k) => (j, format!("[:{j}:]"), format!("[:{j}:{k}]")),
            true => (i, format!("[{i}::]"), format!("[{i}:{j}:]")),
            false if !within(j, k) => (j, format!("[:{j}]"), format!("[:{j}] {whole}")),
            false => (i, format!("[{i}:]"), format!("[{i}:{j}]")),
        };
        self.bounds_panic("slice bounds", if bound < 0 { if_negative } else { otherwise })
    }
}
