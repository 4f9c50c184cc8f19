//! Where the compiler puts the array of a `make`, a conversion or an `append`.

use crate::runtime::features::{features, since, since_patch};

features! {
    /// Where the compiler puts the array of a `make`, a conversion or an `append`.
    pub(crate) enum BackingFeature {
        /// Small variables without pointers that move to the heap together may share one allocation.
        MergesSmallVariables: since(25), "TODO";

        /// A `[]byte(s)` that is never written to shares the string's bytes.
        ZeroCopyBytes: since(22), "TODO";

        /// `[]byte(a + b)` concatenates straight into the slice.
        ConcatenatedBytes: since(24), "TODO";

        /// That slice may be a stack buffer.
        ConcatenationBuffers: since(25), "TODO";

        /// A slice that never escapes starts in a stack buffer.
        LocalBuffers: since(25), "TODO";

        /// A small `make` of variable size may use a stack buffer.
        MakeBuffers: since(25), "TODO";

        /// A slice that leaves at one point grows in a stack buffer until then.
        ReturnedBuffers: since(26), "TODO";

        /// A value of size zero never keeps a variable out of registers.
        EmptyValuesInRegisters: since(26), "TODO";

        /// `range s` counts as the point where a slice leaves.
        RangeLeaves: since(27), "TODO";

        /// `&s[i].f` keeps a slice out of that buffer, as `&s[i]` does.
        FieldAddressesCount: since_patch(27, 2), "TODO";
    }
}
