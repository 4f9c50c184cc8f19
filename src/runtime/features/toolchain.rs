//! What the `go` command and its tools do in some releases and not in others.

use super::{features, since};

features! {
    /// What the `go` command and its tools do in some releases and not in others.
    pub(crate) enum ToolchainFeature {
        /// `go build` caches the packages that it compiles. Without this, `GOARCH=386 go build` on an amd64 machine
        /// compiles the standard library again every time, unless `-i -pkgdir` saves it.
        BuildCache: since(10), "cmd/go/internal/cache/cache.go";

        /// A stack in the heap profile starts at `mallocgc`, and so always names the runtime function that asked for
        /// the memory, such as `growslice` for `s = append(s, 1)`. Without this, the profile skips the innermost
        /// frames.
        ProfiledAllocators: since(26), "runtime/mprof.go: mProf_Malloc";

        /// Inlining and escape analysis work on the tree of today's front end.
        UnifiedCompiler: since(20), "TODO";

        /// The compiler's tree has the very nodes that the model counts, and the model follows its inliner step by step.
        SettledNodes: since(21), "TODO";
    }
}
