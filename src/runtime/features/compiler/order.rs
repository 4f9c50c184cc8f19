//! The order in which compiled code evaluates operands and initializes variables.

use crate::runtime::features::{features, since};

features! {
    /// The order in which compiled code evaluates operands and initializes variables.
    pub(crate) enum OrderFeature {
        /// `var y = x` is not given the first value of `x` once a call or an assignment may have changed that.
        NoticesChangedVariables: since(22), "TODO";

        /// Nor once `x++` or `x += n` may have.
        NoticesUpdatedVariables: since(23), "TODO";

        /// The calls in the targets of a `range` come before all that picks those places.
        RangeTargetsInTurn: since(22), "TODO";

        /// `m[k] = append(m[k], f())` finds the map and the key once, before it calls `f`.
        AppendsToEntry: since(22), "TODO";

        /// But not one that lives in registers.
        BoxesRegistersEarly: since(22), "TODO";

        /// `len(*p())` follows the pointer, and so does a `range` that needs only that length.
        LenFollowsPointers: since(25), "TODO";
    }
}
