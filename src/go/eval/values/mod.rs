//! Operations on Go's values.

pub(super) mod addresses;
pub(super) mod allocation;
pub(super) mod arithmetic;
pub(super) mod channels;
pub(super) mod equality;
pub(super) mod interfaces;
pub(super) mod map_order;
pub(super) mod maps;
pub(super) mod new_slices;
pub(super) mod panics;
pub(super) mod reinterpretation;
pub(super) mod slices;
pub(super) mod strings;
