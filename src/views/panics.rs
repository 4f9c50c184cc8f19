//! Explains the panics of Go's runtime in the book's language. Go's own line is output, so it is never translated.

use super::document::Text;
use super::{Language, say};
use crate::trace::Run;

/// The line that Go prints for the run's panic. It is empty if the run does not panic.
pub(crate) fn panic_line(run: &Run) -> String {
    run.panic.as_ref().map(|panic| format!("panic: {panic}\n")).unwrap_or_default()
}

/// A sentence on the rule that the run has broken, if it ends in a panic of the runtime. A panic with a value of the
/// program's own, or of a library's, has none.
pub(super) fn explanation(run: &Run, language: Language) -> Option<Text> {
    let panic = run.panic.as_deref()?;
    // Go prints some of the runtime's panics without "runtime error: ".
    let sentence = match panic {
        "assignment to entry in nil map" => say!(language, panic.nil_map),
        "close of closed channel" | "send on closed channel" => say!(language, panic.closed_channel),
        "close of nil channel" => say!(language, panic.nil_channel),
        _ if panic.starts_with("interface conversion: ") => say!(language, panic.assertion),
        _ if panic.starts_with("hash of unhashable type: ") => say!(language, panic.unhashable),
        _ if panic.starts_with("value method ") && panic.ends_with(" pointer") => say!(language, panic.nil_pointer),
        _ => runtime_error(panic.strip_prefix("runtime error: ")?, language)?,
    };
    Some(sentence.into())
}

/// The sentence for the `error` that follows "runtime error: ". Only its start counts, since the numbers and types after
/// that depend on the program and on the release.
fn runtime_error(error: &str, language: Language) -> Option<String> {
    let sentences = [
        ("index out of range", say!(language, panic.index)),
        ("slice bounds out of range", say!(language, panic.slice_bounds)),
        ("invalid memory address", say!(language, panic.nil_pointer)),
        ("makeslice: len", say!(language, panic.make_len)),
        ("makeslice: cap", say!(language, panic.make_cap)),
        ("growslice: ", say!(language, panic.growth)),
        ("integer divide by zero", say!(language, panic.division)),
        ("negative shift amount", say!(language, panic.shift)),
        ("cannot convert slice", say!(language, panic.short_slice)),
        ("comparing uncomparable", say!(language, panic.uncomparable)),
        ("hash of unhashable", say!(language, panic.unhashable)),
        ("range function ", say!(language, panic.iterator)),
    ];
    sentences.into_iter().find(|(start, _)| error.starts_with(start)).map(|(_, sentence)| sentence)
}
