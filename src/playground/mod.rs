//! Lets a reader change a page's blocks.
//!
//! The build puts each block's source into the page. The page's script sends those back, with the reader's edits, to
//! this very crate as WebAssembly, and shows what it answers.

mod controls;
mod engine;
mod page;
mod protocol;

pub use engine::respond;
pub(crate) use page::{Deployment, Playable};
