//! What only the front ends before Go 1.21 do.

use crate::runtime::features::{between, features, until};

features! {
    /// What only the front ends before Go 1.21 do. None of it holds for today's Go.
    pub(crate) enum OldFrontEnd {
        /// The body of `if false {…}` stays in the tree, where it counts against inlining and can make values escape.
        /// Later compilers drop it.
        KeepsDeadBranches: until(8), "gc/typecheck.go: deadcode";

        /// The statements after `if true { return }` stay in the tree, and `false && x` is not seen to be false. Later
        /// compilers drop those statements, and `x`.
        KeepsDeadTails: until(10), "gc/typecheck.go: deadcodeslice, deadcodeexpr";

        /// A `switch` on a constant keeps all its clauses. Later compilers keep only the clause that matches.
        KeepsDeadClauses: until(18), "deadcode/deadcode.go: stmts";

        /// `func() int { return len(array) }` captures `array`, although its length is a constant. Later compilers fold
        /// the constant first, and capture nothing.
        CapturesBeforeFolding: until(17), "gc/dcl.go: oldname";

        /// Escape analysis sees `defer f([]int{x})` as it is written, so the slice is built at the `defer` statement.
        /// From Go 1.18 escape analysis wraps the call in a function literal, which builds the slice.
        WrapsDeferAfterEscapeAnalysis: until(17), "escape/call.go: goDeferStmt";

        /// `var a, b = x, f()` is two assignments, so `x` is read before `f` runs. In later compilers it is one
        /// assignment, which reads `x` after the call.
        SplitsDeclarations: until(19), "noder/decl.go: varDecl";

        /// The inliner sees `f(pair())` as it is written. Later compilers first rewrite it to
        /// `t1, t2 := pair(); f(t1, t2)`, and those temporaries add to the inlining cost.
        UnpacksAfterInlining: until(12), "gc/typecheck.go: typecheckargs";

        /// `pick()(x)` stays one expression. Later compilers rewrite it to `f := pick(); f(x)`, and do the same for an
        /// interface receiver that has a call in it.
        LeavesCalleeInPlace: until(18), "typecheck/typecheck.go: RewriteNonNameCall";

        /// In an instance of generic code, `unsafe.Sizeof(v) > 8` is folded to a constant, so a branch under it is dead
        /// code. Other releases leave the comparison in the tree.
        FoldsInstanceOperations: between(20, 20), "typecheck/const.go: EvalConst";

        /// `open().Set(pair())` calls `pair` before `open`, because the temporaries for the results of `pair` are
        /// assigned ahead of the whole call. Other releases go from left to right.
        UnpacksBeforeCallee: between(13, 19), "gc/typecheck.go: typecheckargs";

        /// The temporary `f` in the rewritten `f := pick(); f(x)` counts as declared outside all loops. So a value that
        /// is made in a loop and flows into `f` escapes.
        SavesCalleeOutsideLoops: between(19, 19), "typecheck/typecheck.go: RewriteNonNameCall";

        /// A method value of a generic type, such as `stack.Push` for a `Stack[int]`, becomes a function literal that
        /// captures the receiver. Later compilers make an ordinary method value of it. This matters only from Go 1.18,
        /// the first release with generics.
        CurriesGenericMethodValues: until(19), "noder/stencil.go: buildClosure";
    }
}
