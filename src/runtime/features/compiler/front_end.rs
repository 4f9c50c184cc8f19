//! How the compiler's front end drops dead code and spells out shorthand.

use crate::runtime::features::{between, features, since};

features! {
    /// How the compiler's front end drops dead code and spells out shorthand.
    pub(crate) enum FrontEndFeature {
        /// Dead code is dropped as the source is read: also after any `return`, and under `x && false`.
        DropsUnreachableCode: since(22), "TODO";

        /// `for i := range array` is a range over its length, and does not mention the array.
        RangesOverLength: since(25), "TODO";

        /// Plain assignments to variables that nothing reads are dropped.
        DropsDeadLocals: since(24), "TODO";

        /// `T(1)` is a constant in each instance of generic code, and not a conversion.
        FoldsGenericConstants: since(27), "TODO";

        /// A parameter without a name is a variable like any other, in an inlined call and in the wrapper of an instance.
        NamesBlankParameters: since(22), "TODO";

        /// `defer` saves each of its operands in a statement of its own.
        DeferSavesOneByOne: between(18, 21), "TODO";

        /// An assertion on an interface with methods takes its type as an operand.
        DynamicAssertionsWithMethods: between(20, 23), "TODO";

        /// A deferred call is wrapped in a function literal before inlining, and not after it.
        WrapsDeferBeforeInlining: since(22), "TODO";

        /// Any literal or `new` among the operands of `defer` is built at the call, and not only an argument that is a slice.
        DeferBuildsLate: since(22), "TODO";

        /// The body of a range over a function copies its state before it checks it.
        SavesLoopState: since(24), "TODO";
    }
}
