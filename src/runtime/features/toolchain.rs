//! What the `go` command and its tools do in some releases and not in others.

use super::{features, since, until};

features! {
    /// What the `go` command and its tools do in some releases and not in others.
    pub(crate) enum ToolchainFeature {
        /// `go build` caches the packages that it compiles. Without this, `GOARCH=386 go build` on an amd64 machine
        /// compiles the standard library again every time, unless `-i -pkgdir` saves it.
        BuildCache: since(10), "cmd/go/internal/cache/cache.go";

        /// `go test` runs `go vet` first, and fails for code such as `fmt.Println("a\n")`, unless it gets `-vet=off`.
        TestsAreVetted: since(10), "cmd/go/internal/test/test.go: testVetFlags";

        /// `go test -benchtime=100x` runs each benchmark with a `b.N` of 100. Without this, the flag takes only a time.
        FixedBenchmarkLength: since(12), "testing/benchmark.go: benchTime";

        /// A stack in the heap profile starts at `mallocgc`, and so always names the runtime function that asked for
        /// the memory, such as `growslice` for `s = append(s, 1)`. Without this, the profile skips the innermost
        /// frames.
        ProfiledAllocators: since(26), "runtime/mprof.go: mProf_Malloc";

        /// `-gcflags=-m=2` prints just the remarks on costs and escapes that the model predicts. For older releases the
        /// model only checks that the remarks don't contradict it.
        PredictableRemarks: since(20), "tests/recorded/src/compiler.md";

        /// `-gcflags=-m` also prints remarks on the wrapper function behind a method value such as `x.Method`. They are
        /// on the line of the method value or of the method, even if the method value is in dead code.
        RemarksOnMethodValueWrappers: until(19), "tests/recorded/src/compiler.md";

        /// `-gcflags=-m` puts a remark on inlined code on the line where the call ends, or on a later one. Later
        /// releases use the line where the call's arguments start.
        RemarksAfterInlinedCalls: until(8), "gc/inl.go: setlno";
    }
}
