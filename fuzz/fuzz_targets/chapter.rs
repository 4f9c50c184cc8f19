//! Any text as a chapter.
#![no_main]

use mdbook_slicegrow::{Format, render};

libfuzzer_sys::fuzz_target!(|chapter: &str| {
    let _ = render(chapter, [Format::Html, Format::Markdown][chapter.len() % 2]);
});
