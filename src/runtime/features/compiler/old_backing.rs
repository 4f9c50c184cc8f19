//! What only compilers before Go 1.21 do.

use crate::runtime::features::{between, features, until};

features! {
    /// What only compilers before Go 1.21 do.
    pub(crate) enum OldBacking {
        /// Not yet so: `append(s, make([]T, n)...)` makes no second slice.
        MakesAppendedZeros: until(10), "TODO";

        /// Not yet so: It does so also if `n` is no `int`.
        AppendOfMakeNeedsInt: until(13), "TODO";

        /// Not yet so: `len([]rune(s))` makes no slice.
        MakesRunesToCount: until(10), "TODO";

        /// Not yet so: `[]byte("constant")` has exactly the constant's length.
        RoundsConstantBytes: until(11), "TODO";

        /// See where it is asked about.
        SeesThroughGenericMethodValues: between(18, 19), "TODO";

        /// See where it is asked about.
        InlinesGenericCodeDifferently: until(19), "TODO";

        /// See where it is asked about.
        MayKeepDeferredOperandsOnStack: until(20), "TODO";

        /// See where it is asked about.
        LosesTrackOfArrays: until(12), "TODO";
    }
}
