//! Builds this project's book, or the one in the given folder, with mdBook as a library.

use mdbook_driver::MDBook;
use mdbook_slicegrow::Slicegrow;

fn main() -> mdbook_driver::errors::Result<()> {
    let mut book = MDBook::load(std::env::args().nth(1).unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").to_owned()))?;
    book.with_preprocessor(Slicegrow).build()?;
    println!("Open {}", book.build_dir_for("html").join("index.html").display());
    Ok(())
}
