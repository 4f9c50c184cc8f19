//! How Go 1.21 and later differ in where they put the backing array of a `make`, a conversion or an `append`. What only
//! older compilers do is in `old_backing.rs`.

use crate::runtime::features::{features, since, since_patch};

features! {
    /// Where the compiler puts the array of a `make`, a conversion or an `append`.
    pub(crate) enum BackingFeature {
        /// The model knows which variables, closures, interface values, strings, maps and channels are allocated. Without
        /// this, it counts only arrays.
        CountableValues: since(21), "tests/recorded/src/allocations.md";

        /// After `n := 1000`, if `n` never changes, `any(n)` points to read-only data, as `any(1000)` always does. So
        /// does `any(point{1, 2})`. Without this, both are copied.
        ReadOnlyInterfaceValues: since(25), "escape/escape.go: rewriteWithLiterals; walk/order.go: addrTemp";

        /// After `k := string(b)`, if the only use of `k` is to look it up in a map right away, the bytes are not copied.
        /// Without this, that holds only for `m[string(b)]`.
        SparesCopiedKeys: since(25), "ssa/_gen/generic.rules: slicebytetostring";

        /// An interface holds any value directly that is one pointer in size and content, such as a
        /// `struct{ _ struct{}; p *int }`. Without this, a struct must have no other field.
        DirectValuesBySize: since(26), "types/type.go: IsDirectIface";

        /// Small variables without pointers that move to the heap together may share one allocation. Without this, each
        /// has an allocation of its own.
        MergesSmallVariables: since(25), "ssagen/ssa.go: flushPendingHeapAllocations";

        /// A `[]byte(s)` that does not escape and is never written to shares the bytes of the string, so its capacity
        /// is `len(s)`. Without this, the bytes are copied.
        ZeroCopyBytes: since(22), "escape/escape.go: finish";

        /// `[]byte(a + b)` concatenates the strings straight into the new slice. Without this, it makes the string
        /// `a + b` and then converts that.
        ConcatenatedBytes: since(24), "walk/expr.go: walkAddString";

        /// A `[]byte(a + b)` that does not escape is concatenated into a 32-byte stack buffer, if it fits. In Go 1.24
        /// it is always on the heap.
        ConcatenationBuffers: since(25), "walk/expr.go: walkAddString";

        /// An `append` to an empty slice that does not escape uses a 32-byte stack buffer, so `append([]int(nil), 1)`
        /// has capacity 4. Without this, it allocates on the heap, with capacity 1.
        LocalBuffers: since(25), "ssagen/ssa.go: append";

        /// A `make([]T, n)` that does not escape uses a stack buffer if `n` elements turn out to fit in 32 bytes.
        /// Without this, a `make` whose size is not constant is always on the heap.
        MakeBuffers: since(25), "walk/builtin.go: walkMakeSlice";

        /// A slice that is appended to and then leaves at one point, as in `return s`, grows in a stack buffer and is
        /// copied to the heap at that point. Without this, a slice that escapes grows on the heap from the start.
        ReturnedBuffers: since(26), "slice/slice.go: analyze";

        /// A type of size zero, such as `[2]struct{}`, always counts as fitting in registers. Without this, a field of
        /// that type keeps its whole struct in memory, as any array of several elements does.
        EmptyValuesInRegisters: since(26), "ssa/value.go: CanSSA";

        /// `range s` counts as a point where `s` leaves its stack buffer, since the loop keeps a reference to the
        /// array. Without this, an append in the loop can overwrite the buffer that the loop is reading.
        RangeLeaves: since(27), "slice/slice.go: analyze";

        /// Taking `&s[i].f` keeps `s` from growing in a stack buffer before it leaves, as `&s[i]` always does. Without
        /// this, the pointer still points into the buffer after `s` has moved to the heap.
        FieldAddressesCount: since_patch(27, 2), "slice/slice.go: analyze";
    }
}
