//! An mdBook preprocessor that computes how Go slices grow, with no Go installed.
//!
//! Data flows one way, and both kinds of block meet at a trace:
//!
//! ```text
//! host → chapter → settings → block ┬ scenario ──────────────────────┬→ trace → views → render → chapter
//!                                   └ go: syntax, check, stack, eval ┘
//! ```
//!
//! Both stand on [`runtime`], the growth engine, which is public. Only `host`, `verify` and [`cli`] do any I/O.
//!
//! [`Slicegrow`] is the preprocessor for programs that drive mdBook themselves, and [`render`] does one chapter:
//!
//! ```
//! let chapter = "It has room for {{#slicegrow cap(append([]int{1, 2}, 3, 4, 5))}}.";
//! assert_eq!(mdbook_slicegrow::render(chapter, mdbook_slicegrow::Format::Markdown)?, "It has room for 6.");
//! # Ok::<(), mdbook_slicegrow::Report>(())
//! ```

// These macros panic on a closed pipe; `host::streams` does not.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod audit;
mod block;
mod chapter;
mod claims;
pub mod cli;
mod diagnostic;
mod go;
mod host;
mod language;
mod limits;
mod punctuation;
mod render;
pub mod runtime;
mod scenario;
mod settings;
mod trace;
mod verify;
mod views;

pub use host::{Report, Slicegrow, render};
pub use render::Format;
#[doc(hidden)]
pub use verify::oracle;
