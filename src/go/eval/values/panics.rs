//! The runtime's panics.

use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, object_of};
use crate::go::eval::values::interfaces::Interface;
use crate::go::eval::{Flow, Stop};
use crate::go::types::Type;
use crate::runtime::Feature;

#[derive(Clone)]
pub(crate) enum Thrown {
    /// What was passed to `panic`.
    Value(Interface),
    /// One of the runtime's own errors, which has only its text.
    Runtime(String),
}

impl Thrown {
    pub(crate) fn pointers(&self) -> Interface {
        if let Self::Value(value) = self { *value } else { [0, 0] }
    }
}

impl Context<'_> {
    pub(crate) fn panic_text(&self, text: String) -> Stop {
        Stop::Panic(Thrown::Runtime(text).into())
    }

    pub(crate) fn runtime_error(&self, text: &str) -> Stop {
        self.panic_text(format!("runtime error: {text}"))
    }

    pub(crate) fn panic_with(&self, value: [u64; 2]) -> Stop {
        if value[0] == 0 { self.unsupported("panic(nil)") } else { Stop::Panic(Thrown::Value(value).into()) }
    }

    /// A library function's `panic("…")`.
    pub(crate) fn panic_with_string(&mut self, text: &str) -> Stop {
        let value = self.new_string(text.into()).and_then(|text| self.boxed(Type::STRING, &text));
        value.map_or_else(|stop| stop, |value| self.panic_with(value))
    }

    /// By the state of a range over a function, as `simplify/iterators.rs` numbers them.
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

    pub(crate) fn index_panic(&self, index: u64, unsigned: bool, len: u64) -> Stop {
        let negative = !unsigned && (index as i64) < 0;
        self.bounds_panic(
            "index",
            if negative { format!("[{}]", index as i64) } else { format!("[{index}] with length {len}") },
        )
    }

    /// The bounds are checked from the last to the first.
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
