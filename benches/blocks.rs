//! Times the rendering of one block of each kind through the library, without starting a process.

use mdbook_slicegrow::{Format, render};

fn main() {
    divan::main();
}

#[divan::bench(args = ["table", "explain", "chart"])]
fn settings_block(view: &str) -> String {
    render(&format!("```slicegrow show={view}\n```\n"), Format::Html).expect("the block is valid")
}

#[divan::bench(args = ["output", "memory"])]
fn small_go_block(view: &str) -> String {
    render(&format!("```go,slicegrow show={view}\n{}```\n", include_str!("programs/small.go")), Format::Html)
        .expect("the block is valid")
}

#[divan::bench]
fn hundred_thousand_appends() -> String {
    render(concat!("```go,slicegrow\n", include_str!("programs/heavy/appends.go"), "```\n"), Format::Html)
        .expect("the block is valid")
}
