//! Panics, deferred calls and `recover`.

use super::heap::{Pointer, object_of};
use super::{Flow, Machine, Stop};
use crate::diagnostic::{Span, unsupported};
use crate::go::types::{Shape, Type};
use crate::runtime::Feature;

pub(super) struct Panic {
    /// What was passed to `panic`. The runtime's own errors have only their text.
    pub(super) value: Option<[u64; 2]>,
    text: String,
    recovered: bool,
    pub(super) span: Span,
    /// The block that was running.
    pub(super) block: usize,
}

impl Machine<'_> {
    fn start_panic(&mut self, value: Option<[u64; 2]>, text: String) -> Stop {
        self.panics.push(Panic { value, text, recovered: false, span: self.span(), block: self.recorder.current });
        self.spend(100).err().unwrap_or(Stop::Panic)
    }

    pub(super) fn panic_text(&mut self, text: String) -> Stop {
        self.start_panic(None, text)
    }

    pub(super) fn runtime_error(&mut self, text: &str) -> Stop {
        self.panic_text(format!("runtime error: {text}"))
    }

    pub(super) fn panic_with(&mut self, value: [u64; 2]) -> Stop {
        if value[0] == 0 { self.unsupported("panic(nil)") } else { self.start_panic(Some(value), String::new()) }
    }

    /// A library function's `panic("…")`.
    pub(super) fn panic_with_string(&mut self, text: &str) -> Stop {
        let value = self.new_string(text.into()).and_then(|text| self.boxed(Type::STRING, &text));
        value.map_or_else(|stop| stop, |value| self.panic_with(value))
    }

    pub(super) fn nil_dereference(&mut self) -> Stop {
        self.runtime_error("invalid memory address or nil pointer dereference")
    }

    #[inline]
    pub(super) fn check_not_nil(&mut self, pointer: Pointer) -> Flow {
        if object_of(pointer) == 0 { Err(self.nil_dereference()) } else { Ok(()) }
    }

    fn bounds_panic(&mut self, what: &str, detail: String) -> Stop {
        let detail = if self.target.has(Feature::IndexesInPanics) { format!(" {detail}") } else { String::new() };
        self.runtime_error(&format!("{what} out of range{detail}"))
    }

    pub(super) fn index_panic(&mut self, index: u64, unsigned: bool, len: u64) -> Stop {
        let negative = !unsigned && (index as i64) < 0;
        self.bounds_panic(
            "index",
            if negative { format!("[{}]", index as i64) } else { format!("[{index}] with length {len}") },
        )
    }

    /// The bounds are checked from the last to the first.
    pub(super) fn slice_panic(&mut self, [i, j, k]: [i128; 3], has_max: bool, cap: u64, of_slice: bool) -> Stop {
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

    pub(super) fn defer(&mut self, function: Pointer) -> Flow {
        self.frames.last_mut().into_iter().for_each(|frame| frame.deferred.push((function, self.recorder.current)));
        self.spend(20)
    }

    fn next_deferred(&mut self) -> Option<Pointer> {
        let (function, block) = self.frames.last_mut()?.deferred.pop()?;
        self.recorder.current = block;
        Some(function)
    }

    pub(super) fn run_deferred(&mut self) -> Flow {
        while let Some(function) = self.next_deferred() {
            self.call_value(function, &[], None)?;
        }
        Ok(())
    }

    /// Runs deferred calls from the newest frame down to `floor`, until one recovers.
    pub(super) fn unwind(&mut self, floor: usize) -> Flow {
        while self.frames.len() > floor {
            let Some(function) = self.next_deferred() else {
                self.frames.pop().into_iter().for_each(|frame| self.stack.truncate(frame.base));
                continue;
            };
            let current = self.panics.len() - 1;
            match self.call_value(function, &[], Some(current)) {
                Ok(_) if self.panics[current].recovered => {
                    let top = self.frames.len() - 1;
                    self.frames[top].pc = self.frames[top].code.exit;
                    self.panics.truncate(self.frames[top].older_panics);
                    return Ok(());
                }
                Ok(_) | Err(Stop::Panic) => {}
                Err(refusal) => return Err(refusal),
            }
        }
        Err(Stop::Panic)
    }

    pub(super) fn recover(&mut self) -> Flow<[u64; 2]> {
        let current = self.frames.last().and_then(|frame| frame.recovers).and_then(|index| self.panics.get_mut(index));
        let Some(panic) = current.filter(|panic| !panic.recovered) else { return Ok([0, 0]) };
        panic.recovered = true;
        let text = panic.text.clone();
        panic.value.map_or_else(|| self.new_error(text.into_bytes()), Ok)
    }

    /// What the runtime prints after `panic: `, if the program ended in one.
    pub(super) fn uncaught_panic(&mut self) -> Flow<Option<String>> {
        let Some(Panic { value, text, span, .. }) = self.panics.pop() else { return Ok(None) };
        let refuse = |what| Err(Stop::Refuse(unsupported(span, what)));
        if !self.panics.is_empty() {
            return refuse("a program that ends in a panic raised during another");
        }
        let Some(value) = value else { return Ok(Some(text)) };
        let Some((ty, cells)) = self.unboxed(value) else { return Ok(None) };
        let text = match (self.text_method(value)?, self.types.shape(ty)) {
            (Some(text), _) => text,
            (None, Shape::String | Shape::Int(_) | Shape::Bool) if self.types.named(ty).is_none() => {
                self.plain_text(ty, &cells)?
            }
            _ => {
                return refuse(
                    "an uncaught panic with anything but an error, a Stringer, a string, an integer or a bool",
                );
            }
        };
        if text.contains(&b'\n') {
            refuse("an uncaught panic whose text has several lines")
        } else {
            Ok(Some(super::strings::lossy(&text)))
        }
    }
}
