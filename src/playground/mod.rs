//! Lets a reader change a page's blocks.
//!
//! The build puts each block's source into the page. The page's script sends that source and the reader's edits to the
//! engine, which is this crate compiled to WebAssembly, and shows the results that come back.

mod controls;
mod engine;
mod page;
mod protocol;

pub use engine::respond;
pub(crate) use page::{Deployment, Playable};
