//! What only compilers before Go 1.21 do.

use crate::runtime::features::{between, features, until};

features! {
    /// What only compilers before Go 1.21 do.
    pub(crate) enum OldFrontEnd {
        /// Not yet so: The branch that a constant condition rules out is dropped.
        KeepsDeadBranches: until(8), "TODO";

        /// Not yet so: So is what follows a constant branch that returns, and the right side of `false && x`.
        KeepsDeadTails: until(10), "TODO";

        /// Not yet so: So are the clauses that a constant `switch` rules out.
        KeepsDeadClauses: until(18), "TODO";

        /// Not yet so: A function literal does not capture a variable for a constant such as `len(array)`.
        CapturesBeforeFolding: until(17), "TODO";

        /// Not yet so: `defer` becomes a literal before escape analysis. It saves its operands one by one.
        WrapsDeferAfterEscapeAnalysis: until(17), "TODO";

        /// Not yet so: `var a, b = x, y` is one assignment, not two.
        SplitsDeclarations: until(19), "TODO";

        /// Not yet so: `f(g())` takes the results of `g` before it works out `f`.
        UnpacksAfterInlining: until(12), "TODO";

        /// Not yet so: A function value or an interface that takes a call to work out is saved before it is called.
        LeavesCalleeInPlace: until(18), "TODO";

        /// See where it is asked about.
        FoldsInstanceOperations: between(20, 20), "TODO";

        /// See where it is asked about.
        UnpacksBeforeCallee: between(13, 19), "TODO";

        /// See where it is asked about.
        SavesCalleeOutsideLoops: between(19, 19), "TODO";

        /// See where it is asked about.
        CurriesGenericMethodValues: until(19), "TODO";
    }
}
