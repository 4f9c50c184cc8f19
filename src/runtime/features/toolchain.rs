//! What the `go` command and its tools do in some releases and not in others.

use super::{features, since};

features! {
    /// What the `go` command and its tools do in some releases and not in others.
    pub(crate) enum ToolchainFeature {
        /// `go build` keeps what it has built.
        BuildCache: since(10), "TODO";

        /// The heap profile names the function of the runtime that made each allocation.
        ProfiledAllocators: since(26), "TODO";

        /// Inlining and escape analysis work on the tree of today's front end.
        UnifiedCompiler: since(20), "TODO";

        /// The compiler's tree has the very nodes that the model counts, and the model follows its inliner step by step.
        SettledNodes: since(21), "TODO";
    }
}
