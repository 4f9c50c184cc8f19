//! An mdBook preprocessor that computes how Go slices grow, with no Go installed.
//!
//! Data flows one way, and both kinds of block meet at a trace:
//!
//! ```text
//! host → chapter → settings → block ┬ scenario ───────────────────────────┬→ trace → views → render → chapter
//!                                   └ go: syntax, check, middle_end, eval ┘
//! ```
//!
//! Both kinds use [`runtime`], the public model of how Go's runtime grows a slice. Only `host`, `verify` and [`cli`] do
//! any I/O.
//!
//! [`Slicegrow`] is the preprocessor for programs that drive mdBook themselves, and [`render`] does one chapter:
//!
//! ```
//! let chapter = "It has room for {{#slicegrow cap(append([]int{1, 2}, 3, 4, 5))}}.";
//! assert_eq!(mdbook_slicegrow::render(chapter, mdbook_slicegrow::Format::Markdown)?, "It has room for 6.");
//! # Ok::<(), mdbook_slicegrow::Report>(())
//! ```

// `println!` and `eprintln!` panic on a closed pipe, so all output goes through `host::streams`.
#![warn(clippy::print_stdout, clippy::print_stderr)]
// Without the feature `host`, this crate is the browser's engine. It uses only a part of the code, and the linker drops
// the rest.
#![cfg_attr(not(feature = "host"), allow(dead_code, unused_imports, unreachable_pub))]

#[cfg(feature = "host")]
mod audit;
mod block;
#[cfg(feature = "host")]
mod chapter;
mod claims;
#[cfg(feature = "host")]
pub mod cli;
mod diagnostic;
mod go;
#[cfg(feature = "host")]
mod host;
mod language;
mod limits;
mod message;
mod playground;
mod punctuation;
mod render;
pub mod runtime;
mod scenario;
mod settings;
mod trace;
#[cfg(feature = "host")]
mod verify;
mod views;

#[cfg(feature = "host")]
pub use host::{Report, Slicegrow, render};
#[doc(hidden)]
pub use playground::respond;
pub use render::Format;
#[cfg(feature = "host")]
#[doc(hidden)]
pub use verify::oracle;
