//! How Go 1.21 and later differ in the order in which they evaluate operands and initialize variables. What only older
//! compilers do is in `old_order.rs`.

use crate::runtime::features::{features, since};

features! {
    /// The order in which compiled code evaluates operands and initializes variables.
    pub(crate) enum OrderFeature {
        /// The package variable `var y = x` reads `x` at run time once an earlier initializer has a call or an
        /// assignment that may have changed it. Without this, `y` may get the value that `x` was declared with.
        NoticesChangedVariables: since(22), "staticinit/sched.go: mayModifyPkgVar";

        /// An inlined `x++` or `x += n` in an earlier initializer counts as changing the package variable `x`, so a
        /// later `var y = x` reads `x` at run time. Without this, `y` may get the value that `x` was declared with.
        NoticesUpdatedVariables: since(23), "staticinit/sched.go: mayModifyPkgVar";

        /// In `for a[i], b[f()] = range s`, each iteration is known to call `f` before it reads `i`. For earlier
        /// releases, some of which use another order, the model refuses a call in the targets of a `range`.
        RangeTargetCallsComeFirst: since(22), "walk/order.go: stmt, for ORANGE";

        /// `m[k] = append(m[k], f())` evaluates `m` and `k` once for both sides, and an operand that is more than a
        /// name before it calls `f`. Without this, each side is ordered by itself.
        AppendsToEntry: since(22), "walk/order.go: stmt, for OAS";

        /// Where the runtime needs an operand's address, a local variable that lives in registers is copied first. So
        /// for a small struct `p`, `fmt.Println(p, f())` reads `p` before the call. Without this, the variable's own
        /// address is passed.
        CopiesRegistersForAddress: since(22), "walk/order.go: addrTemp";

        /// For a `p` that returns a pointer to an array, `len(*p())` follows the pointer, and panics if it is nil. A
        /// `range` that needs only that length does the same. Without this, only `p()` is evaluated.
        LenFollowsPointers: since(25), "walk/builtin.go: walkLenCap";
    }
}
