//! Records what a run does, for the views. Nothing here changes what the program computes.
//!
//! The blocks of a chain run as one program, so everything is recorded under the number of the block that is running.

pub(super) mod arrays;
pub(super) mod blocks;
pub(super) mod cost;
pub(super) mod describe;
pub(super) mod inquiries;
pub(super) mod output;
pub(super) mod placements;
pub(super) mod quote;
mod results;
pub(super) mod variables;
