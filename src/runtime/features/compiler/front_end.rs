//! How the compiler's front end drops dead code and spells out shorthand.

use crate::runtime::features::{features, since};

features! {
    /// How the compiler's front end drops dead code and spells out shorthand.
    pub(crate) enum FrontEndFeature {
        /// The branch that a constant condition rules out is dropped.
        DropsDeadBranches: since(9), "TODO";

        /// So is what follows a constant branch that returns, and the right side of `false && x`.
        DropsDeadTails: since(11), "TODO";

        /// So are the clauses that a constant `switch` rules out.
        DropsDeadClauses: since(19), "TODO";

        /// Dead code is dropped as the source is read: also after any `return`, and under `x && false`.
        DropsUnreachableCode: since(22), "TODO";

        /// A function literal does not capture a variable for a constant such as `len(array)`.
        FoldsBeforeCapturing: since(18), "TODO";

        /// `for i := range array` is a range over its length, and does not mention the array.
        RangesOverLength: since(25), "TODO";

        /// Plain assignments to variables that nothing reads are dropped.
        DropsDeadLocals: since(24), "TODO";

        /// `T(1)` is a constant in each instance of generic code, and not a conversion.
        FoldsGenericConstants: since(27), "TODO";

        /// `unsafe.Sizeof(v) > 8` stays a comparison in an instance. The first unified compiler folds it.
        KeepsInstanceOperations: since(21), "TODO";

        /// A parameter without a name is a variable like any other, in an inlined call and in the wrapper of an instance.
        NamesBlankParameters: since(22), "TODO";

        /// `defer` becomes a literal before escape analysis. It saves its operands one by one, until [`Self::DeferSavesTogether`].
        DeferSavesInTurn: since(18), "TODO";

        /// `defer` saves its operands as one assignment would.
        DeferSavesTogether: since(22), "TODO";

        /// Any literal or `new` among the operands of `defer` is built at the call, and not only an argument that is a slice.
        DeferBuildsLate: since(22), "TODO";

        /// `var a, b = x, y` is one assignment, not two.
        ParallelDeclarations: since(20), "TODO";

        /// `f(g())` takes the results of `g` before it works out `f`, until [`Self::UnpacksInTurn`].
        UnpacksArguments: since(13), "TODO";

        /// `f(g())` works out `f` first.
        UnpacksInTurn: since(20), "TODO";

        /// A function value or an interface that takes a call to work out is saved before it is called.
        CalleeFirst: since(19), "TODO";

        /// The body of a range over a function copies its state before it checks it.
        SavesLoopState: since(24), "TODO";
    }
}
