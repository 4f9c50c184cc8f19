//! Any text as Go code, through the whole front end and evaluator.
#![no_main]

use mdbook_slicegrow::{Format, render};

libfuzzer_sys::fuzz_target!(|code: &str| {
    let settings = ["go=1.27", "go=1.26 show=steps", "go=1.25 show=escape,explain", "go=1.11 arch=386 show=table,cost"]
        [code.len() % 4];
    let _ = render(&format!("~~~~~~~~go,slicegrow {settings}\n{code}\n~~~~~~~~\n"), Format::Html);
});
