//! The `mdbook-slicegrow` command.

fn main() -> std::process::ExitCode {
    mdbook_slicegrow::cli::main()
}
