//! How the front ends of Go 1.21 and later differ in dropping dead code and spelling out shorthand. What only older
//! compilers do is in `old_front_end.rs`.

use crate::runtime::features::{between, features, since};

features! {
    /// How the compiler's front end drops dead code and spells out shorthand.
    pub(crate) enum FrontEndFeature {
        /// Dead code is dropped while the source is read, before generic code is instantiated. That includes the
        /// statements after any `return` or `panic`, and the branch under `if x && false`. Without this, a later pass
        /// drops only what a constant `if` or `switch` rules out.
        DropsUnreachableCode: since(22), "noder/writer.go: staticBool, terminates";

        /// `for i := range array` becomes a range over the constant `len(array)`, so the loop no longer mentions the
        /// array. Without this, the array stays in the tree as the loop's operand.
        RangesOverLength: since(25), "types2/range.go: rangeStmt";

        /// An assignment such as `f := func() {…}` is dropped if nothing reads the variable, as happens once every call
        /// of `f` is inlined. Without this, the function literal stays, and what it captures may escape.
        DropsDeadLocals: since(24), "deadlocals/deadlocals.go: Funcs";

        /// For a type parameter `T`, `T(1)` is converted at compile time in each instance of the generic code. Without
        /// this, the instance has a conversion from the constant's own type, which adds to its inlining cost.
        FoldsGenericConstants: since(27), "noder/reader.go: expr, for exprConvert";

        /// A parameter that is `_` or has no name gets a variable like any other. Without this, an inlined call assigns
        /// the argument to `_`, and the wrapper of a generic instance declares a zero value to pass in its place.
        NamesBlankParameters: since(22), "noder/reader.go: syntheticArgs";

        /// `defer f(x, y)` saves its operands in one statement each: `t1 := x; t2 := y`. The model has other releases
        /// save them together: `t1, t2 := x, y`.
        DeferSavesOneByOne: between(18, 21), "escape/call.go: rewriteArgument";

        /// In `stringer.(T)`, where the interface has methods, the type `T` is an operand of its own, as it is in
        /// generic code. That costs more to inline, and changes when the assertion is evaluated. In other releases it
        /// is as simple as an assertion on `any`.
        DynamicAssertionsWithMethods: between(20, 23), "noder/reader.go: exprType";

        /// `defer f(x)` becomes `t := x; defer func() { f(t) }()` before inlining, so `f` can be inlined into that
        /// function literal. Without this, the call is wrapped only after inlining.
        WrapsDeferBeforeInlining: since(22), "typecheck/stmt.go: normalizeGoDeferCall";

        /// In `defer f(point{x, y})`, only `x` and `y` are saved, and the struct is built when the deferred call runs.
        /// That goes for `new` and for any struct, array or slice literal. Without this, only an argument that is a
        /// slice literal is built that late.
        DeferBuildsLate: since(22), "typecheck/stmt.go: normalizeGoDeferCall";

        /// The body of a range over a function copies the loop's state to a temporary, sets the state, and then checks
        /// the copy. Without this, it checks the state and then sets it, which costs less to inline.
        SavesLoopState: since(24), "rangefunc/rewrite.go: bodyFunc";
    }
}
