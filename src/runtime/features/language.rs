//! What the language has, or the type checker accepts, in some releases and not in others.

use super::{between, features, since};

features! {
    /// What the language has, or the type checker accepts, in some releases and not in others.
    #[non_exhaustive]
    pub enum LanguageFeature {
        /// The `go` command rejects a file that has a `//go:build` line but no `// +build` line. Earlier releases
        /// ignore `//go:build`, and later ones accept it on its own.
        BuildLinesNeedOldForm: between(16, 16), "go/build/build.go: shouldBuild";

        /// A line such as `//go:build go1.21` sets the language version of its file, even outside a module. Without
        /// this, such a file gets the language version of the compiler.
        FileVersions: since(23), "types2/check.go: initFiles";

        /// A type may be given a second name with `type A = B`.
        TypeAliases: since(9), "syntax/parser.go: typeDecl";

        /// The compiler rejects some valid aliases of a type that refers back to the alias. The releases before and
        /// after accept this:
        ///
        /// ```go
        /// type Link = *Node
        /// type Node struct{ next Link } // invalid recursive type Node
        /// ```
        FragileAliases: between(11, 11), "gc/main.go: Main";

        /// Number literals may be written as `0b1`, `0o7`, `1_000` and `0x1p4`.
        ModernNumbers: since(13), "gc/noder.go: checkLangCompat";

        /// The count of a shift, such as `n` in `x << n`, may have a signed type. Without this, it must be unsigned.
        SignedShifts: since(13), "gc/typecheck.go: typecheck1";

        /// An interface may embed two interfaces that have the same method. Without this, that is a duplicate method.
        OverlappingInterfaces: since(14), "gc/align.go: expandiface";

        /// `iota` may be used inside a function literal in a constant declaration. Without this, it is undefined there.
        ///
        /// ```go
        /// const size = unsafe.Sizeof(func() { _ = iota })
        /// ```
        IotaInLiterals: since(14), "gc/typecheck.go: getIotaValue";

        /// A slice may be converted to a pointer to an array, as in `(*[4]int)(s)`.
        SliceToArrayPointer: since(17), "typecheck/subr.go: Convertop";

        /// A package variable that is declared without a value still has a step of its own in the order of
        /// initialization, and the variables that mention it wait for that step. Without this, it is ready at once.
        ///
        /// ```go
        /// var a = f(z) // with this behaviour, g runs before f
        /// var b = g()
        /// var z int
        /// ```
        BareVariablesWait: since(17), "noder/noder.go: varDecl";

        /// Functions and types may have type parameters, and `any` and `comparable` are predeclared.
        Generics: since(18), "types2/typexpr.go: ident";

        /// When two arguments suggest different types for one type parameter, the first argument decides. Later
        /// releases prefer a declared type to its underlying type, whichever comes first.
        ///
        /// ```go
        /// func pair[T any](a, b T)
        /// pair([]int{}, IntList{}) // T is []int with this behaviour, and IntList without it
        /// ```
        InfersFromFirstArgument: between(18, 18), "types2/infer.go: infer";

        /// A variable that a function literal only assigns to is reported as unused. Without this, any mention in a
        /// function literal counts as a use.
        ///
        /// ```go
        /// x := 0 // declared and not used
        /// func() { x = 1 }()
        /// ```
        AssignmentIsNoUse: since(18), "types2/assignments.go: assignVar";

        /// A slice may be converted to an array, as in `[4]int(s)`.
        SliceToArray: since(20), "types2/conversions.go: convertibleTo";

        /// An interface type such as `any` may be the type argument for a parameter that must be `comparable`.
        ComparableInterfaces: since(20), "types2/instantiate.go: implements";

        /// Package `unsafe` has the functions `Add` and `Slice`.
        UnsafeSlices: since(17), "types2/builtins.go: builtin";

        /// Package `unsafe` has the functions `SliceData`, `String` and `StringData`.
        SliceData: since(20), "types2/builtins.go: builtin";

        /// The first argument of `unsafe.Slice` or `unsafe.SliceData` may have a type parameter as its type, such as
        /// the `S` of `[S ~[]int]`. Without this, it must be a plain pointer or slice.
        GenericUnsafeSlices: since(22), "types2/builtins.go: builtin";

        /// The built-in functions `min`, `max` and `clear` exist.
        MinMaxClear: since(21), "types2/builtins.go: builtin";

        /// Type inference handles more cases. It takes `float64` from constants of mixed kinds as in `Max(1, 2.5)`,
        /// reads the methods of a constraint, prefers a one-way channel to a two-way one, and infers the type
        /// arguments of a generic function that is passed as an argument.
        BetterInference: since(21), "types2/infer.go: infer";

        /// Each iteration of a `for` loop has its own copy of the variables that the loop declares. Without this, all
        /// iterations share them, so the closures or pointers made in different iterations see the same variable.
        ModernLoops: since(22), "noder/writer.go: distinctVars";

        /// A loop may range over an integer, as in `for i := range 10`.
        RangeOverInt: since(22), "types2/stmt.go: rangeKeyVal";

        /// A `switch` on a channel matches a case that is the same channel with another direction. Go 1.20 to 1.22
        /// convert both to `any` first, where they differ by their types.
        ///
        /// ```go
        /// jobs := make(chan int)
        /// switch jobs {
        /// case (<-chan int)(jobs): // matches
        /// }
        /// ```
        SwitchesCompareChannels: since(23), "noder/writer.go: switchStmt";

        /// A loop may range over an iterator function, as in `for v := range slices.Values(s)`.
        RangeOverFunc: since(23), "types2/stmt.go: rangeKeyVal";

        /// Type inference reads the methods of a constraint even if that also has a core type. It then finds `K` from
        /// the `S` of `S interface{ ~[]E; Key() K }`. Without this, only the core type `[]E` is read.
        InfersFromCoreAndMethods: since(24), "types2/infer.go: infer";

        /// An alias may have type parameters, as in `type A[T any] = B[T]`.
        GenericAliases: since(24), "types2/decl.go: typeDecl";

        /// A generic alias may stand for one of its own type parameters, as in `type Same[T any] = T`. Later releases
        /// reject that.
        AliasesOfParameters: between(24, 25), "types2/decl.go: typeDecl";

        /// `new` takes a value as well as a type, so that `new(5)` is a pointer to a new `int` that holds 5.
        NewOfValue: since(26), "types2/builtins.go: builtin";

        /// A generic type's constraints may refer back to it, as in `type Adder[A Adder[A]] interface{ Add(A) A }`.
        RecursiveConstraints: since(26), "types2/decl.go: validCycle";

        /// A method may have type parameters of its own, besides those of its receiver's type.
        GenericMethods: since(27), "types2/resolver.go: collectObjects";

        /// A key in a struct literal may name a field of an embedded struct. Without this, it must name one of the
        /// struct's own fields.
        PromotedKeys: since(27), "types2/literals.go: compositeLit";
    }
}
