//! What only compilers before Go 1.21 do, where the model takes care of it while it checks types.

use crate::runtime::features::{features, until};

features! {
    /// What only compilers before Go 1.21 do, where the model takes care of it while it checks types.
    pub(crate) enum OldChecker {
        /// A `switch` compares its subject with each case as `==` would, unless one of the two has a generic type.
        /// Later compilers choose one type for the whole `switch`, which is `any` if some case can't be assigned to
        /// the subject's type.
        ComparesSwitchCasesSeparately: until(19), "noder/writer.go: switchStmt";

        /// A range with a value variable takes the address of the array's first element before it looks at the length.
        /// So this loop panics, although it reads no element:
        ///
        /// ```go
        /// var p *[0]int
        /// for _, v := range p { println(v) }
        /// ```
        RangeAddressesFirstElement: until(9), "gc/range.go: walkrange";
    }
}
