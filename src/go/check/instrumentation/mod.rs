//! What the checker adds to a program so that views and claims can look at it while it runs.

pub(super) mod inquiries;
pub(super) mod marks;
pub(super) mod slice_names;
