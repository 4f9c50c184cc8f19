//! The calls under way, and the loop that runs their instructions.

pub(super) mod calls;
pub(super) mod dispatch;
pub(super) mod slow_path;
pub(super) mod tasks;
pub(super) mod unwinding;
