//! The `mdbook-slicegrow` command.

/// A book is many short strings, and the system allocator took two fifths of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mdbook_slicegrow::cli::main()
}
