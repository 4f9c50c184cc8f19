//! What the language has, or the type checker accepts, in some releases and not in others.

use super::{features, since};

features! {
    /// What the language has, or the type checker accepts, in some releases and not in others.
    #[non_exhaustive]
    pub enum LanguageFeature {
        /// A `//go:build` line needs a `// +build` line beside it, until [`Self::BuildLines`].
        NoticesBuildLines: since(16), "TODO";

        /// `//go:build` on its own.
        BuildLines: since(17), "TODO";

        /// `//go:build go1.21` sets a file's language version, also outside a module.
        FileVersions: since(23), "TODO";

        /// `type A = B`.
        TypeAliases: since(9), "TODO";

        /// The compiler rejects some aliases of types that refer back to them, until [`Self::RecursiveAliases`].
        FragileAliases: since(11), "TODO";

        /// It accepts them again.
        RecursiveAliases: since(12), "TODO";

        /// `0b1`, `0o7`, `1_000` and `0x1p4`.
        ModernNumbers: since(13), "TODO";

        /// A shift count may be signed.
        SignedShifts: since(13), "TODO";

        /// Embedded interfaces may share methods.
        OverlappingInterfaces: since(14), "TODO";

        /// `iota` inside a function literal.
        IotaInLiterals: since(14), "TODO";

        /// `(*[4]int)(slice)`.
        SliceToArrayPointer: since(17), "TODO";

        /// A package variable with no value takes its turn in the order of initialization.
        BareVariablesWait: since(17), "TODO";

        /// Type parameters and `any`.
        Generics: since(18), "TODO";

        /// A variable that a function literal only assigns to counts as unused.
        AssignmentIsNoUse: since(18), "TODO";

        /// `[4]int(slice)`.
        SliceToArray: since(20), "TODO";

        /// Interface types satisfy `comparable`.
        ComparableInterfaces: since(20), "TODO";

        /// `unsafe.Add` and `unsafe.Slice`.
        UnsafeSlices: since(17), "TODO";

        /// `unsafe.SliceData`, `String` and `StringData`.
        SliceData: since(20), "TODO";

        /// `unsafe.Slice` and `SliceData` take a value whose type is a type parameter.
        GenericUnsafeSlices: since(22), "TODO";

        /// `min`, `max` and `clear`.
        MinMaxClear: since(21), "TODO";

        /// Type arguments are inferred from mixed constants, from methods, and for generic functions that are passed.
        BetterInference: since(21), "TODO";

        /// Each iteration of a loop has its own variables.
        ModernLoops: since(22), "TODO";

        /// `range n`.
        RangeOverInt: since(22), "TODO";

        /// A `switch` on a channel finds a case that is the same channel with another direction. The first unified compilers
        /// convert both to `any`, where they differ by their types (Go's issue 67190; `switchStmt` in `noder/writer.go`).
        SwitchesCompareChannels: since(23), "TODO";

        /// `range` over a function.
        RangeOverFunc: since(23), "TODO";

        /// Type arguments are inferred from the methods of a constraint that also has a core type, such as `K` from the `S`
        /// of `S interface{ ~[]E; Key() K }` (`infer` in `types2/infer.go`).
        InfersFromCoreAndMethods: since(24), "TODO";

        /// `type A[T any] = B[T]`.
        GenericAliases: since(24), "TODO";

        /// `new(expression)`.
        NewOfValue: since(26), "TODO";

        /// A generic type's constraints may refer back to it, as in `type Adder[A Adder[A]] interface{ Add(A) A }`.
        RecursiveConstraints: since(26), "TODO";

        /// Methods with type parameters of their own.
        GenericMethods: since(27), "TODO";

        /// Promoted fields as keys of struct literals.
        PromotedKeys: since(27), "TODO";
    }
}
