//! How static initialization differs in the compilers before Go 1.21.

use crate::go::middle_end::Build;
use crate::runtime::OldOrder;

/// Whether an inlined call in an initializer always runs when the program starts, and never becomes static data.
pub(super) fn runs_inlined_calls(build: Build) -> bool {
    build.has(OldOrder::NoStaticInlining)
}
