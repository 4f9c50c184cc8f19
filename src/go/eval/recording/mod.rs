//! What a run records for the views.

pub(super) mod arrays;
pub(super) mod blocks;
pub(super) mod describe;
pub(super) mod inquiries;
pub(super) mod placements;
pub(super) mod quote;
pub(super) mod variables;
