//! The behaviours in which releases differ. `release.rs` says when each arrived.

/// One behaviour that a release introduced and all later ones keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    // The runtime.
    /// `growslice` notices when its own arithmetic overflows.
    CheckedGrowth,
    /// The largest 64-bit allocation is 2⁴⁸ bytes, up from 2³⁹ − 1.
    SparseHeap,
    /// `append(s, v)` panics when the length overflows.
    CheckedLength,
    /// Bounds panics name their indexes.
    IndexesInPanics,
    /// Looking into an empty map panics for a key that can't be hashed.
    EmptyMapsHash,
    /// That panic has a text of its own.
    OwnEmptyMapPanic,
    /// The doubling test reads the old capacity, not the old length.
    ThresholdOnCapacity,
    /// The 24-byte size class.
    Class24,
    /// Doubling ends at 256 and eases towards a quarter.
    SmoothGrowth,
    /// `growslice` panics say "len", not "cap".
    LenInGrowthPanic,
    /// Larger arrays that hold pointers give 8 bytes to a header.
    MallocHeaders,
    /// `println` prints floats in their shortest form.
    ShortPrintedFloats,
    /// `defer f()` can recover if `f` is the value of a method that does.
    MethodValuesRecover,

    // The toolchain.
    /// `go build` keeps what it has built.
    BuildCache,
    /// The heap profile names the function of the runtime that made each allocation.
    ProfiledAllocators,
    /// A `//go:build` line needs a `// +build` line beside it, until [`Self::BuildLines`].
    NoticesBuildLines,
    /// `//go:build` on its own.
    BuildLines,
    /// `//go:build go1.21` sets a file's language version, also outside a module.
    FileVersions,
    /// `GOARCH=wasm`.
    Wasm,

    // The language.
    /// `type A = B`.
    TypeAliases,
    /// The compiler rejects some aliases of types that refer back to them, until [`Self::RecursiveAliases`].
    FragileAliases,
    /// It accepts them again.
    RecursiveAliases,
    /// `0b1`, `0o7`, `1_000` and `0x1p4`.
    ModernNumbers,
    /// A shift count may be signed.
    SignedShifts,
    /// Embedded interfaces may share methods.
    OverlappingInterfaces,
    /// `iota` inside a function literal.
    IotaInLiterals,
    /// `(*[4]int)(slice)`.
    SliceToArrayPointer,
    /// A package variable with no value takes its turn in the order of initialization.
    BareVariablesWait,
    /// Type parameters and `any`.
    Generics,
    /// A variable that a function literal only assigns to counts as unused.
    AssignmentIsNoUse,
    /// `[4]int(slice)`.
    SliceToArray,
    /// Interface types satisfy `comparable`.
    ComparableInterfaces,
    /// `unsafe.Add` and `unsafe.Slice`.
    UnsafeSlices,
    /// `unsafe.SliceData`, `String` and `StringData`.
    SliceData,
    /// `unsafe.Slice` and `SliceData` take a value whose type is a type parameter.
    GenericUnsafeSlices,
    /// `min`, `max` and `clear`.
    MinMaxClear,
    /// Type arguments are inferred from mixed constants, from methods, and for generic functions that are passed.
    BetterInference,
    /// Each iteration of a loop has its own variables.
    ModernLoops,
    /// `range n`.
    RangeOverInt,
    /// A `switch` on a channel finds a case that is the same channel with another direction. The first unified compilers
    /// convert both to `any`, where they differ by their types (Go's issue 67190; `switchStmt` in `noder/writer.go`).
    SwitchesCompareChannels,
    /// `range` over a function.
    RangeOverFunc,
    /// Type arguments are inferred from the methods of a constraint that also has a core type, such as `K` from the `S`
    /// of `S interface{ ~[]E; Key() K }` (`infer` in `types2/infer.go`).
    InfersFromCoreAndMethods,
    /// `type A[T any] = B[T]`.
    GenericAliases,
    /// `new(expression)`.
    NewOfValue,
    /// A generic type's constraints may refer back to it, as in `type Adder[A Adder[A]] interface{ Add(A) A }`.
    RecursiveConstraints,
    /// Methods with type parameters of their own.
    GenericMethods,
    /// Promoted fields as keys of struct literals.
    PromotedKeys,

    // The library.
    /// `fmt` prints maps in key order.
    SortedMapPrinting,
    /// `%w` in `fmt.Errorf`.
    WrappedErrors,
    /// `sort` uses pattern-defeating quicksort.
    PatternDefeatingSort,
    /// Quoting writes U+007F as `\x7f`.
    ShortDeleteEscape,
    /// `slices.Delete` and its kin zero the elements they drop.
    ClearedTails,
    /// `sort.Ints` and its kin call `slices.Sort`.
    SortCallsSlices,
    /// `slices.Insert` and `Delete` check their indexes against the length before anything else.
    CheckedEdits,
    /// `slices.Clone` of an empty slice points at the original array, until [`Self::DetachedClones`].
    AttachedClones,
    /// `slices.Replace` zeroes the tail also when the replaced part ends the slice.
    ClearedReplacedEnd,
    /// `slices.Clone` of an empty slice no longer points at the original array.
    DetachedClones,

    // Dead code.
    /// The branch that a constant condition rules out is dropped.
    DropsDeadBranches,
    /// So is what follows a constant branch that returns, and the right side of `false && x`.
    DropsDeadTails,
    /// So are the clauses that a constant `switch` rules out.
    DropsDeadClauses,
    /// Dead code is dropped as the source is read: also after any `return`, and under `x && false`.
    DropsUnreachableCode,
    /// A function literal does not capture a variable for a constant such as `len(array)`.
    FoldsBeforeCapturing,
    /// `for i := range array` is a range over its length, and does not mention the array.
    RangesOverLength,
    /// Plain assignments to variables that nothing reads are dropped.
    DropsDeadLocals,

    // Inlining.
    /// A function may be inlined though it calls `panic`.
    InlinesPanics,
    /// A variadic function may be inlined.
    InlinesVariadics,
    /// Its arguments then go straight into their slice.
    PacksInlinedVariadics,
    /// Into a function of 5,000 nodes only the cheapest are inlined.
    SparesBigCallers,
    /// A function may be inlined though it makes a call that is not.
    InlinesCallers,
    /// A function may be inlined though it is called by one that it calls.
    InlinesMutualRecursion,
    /// All the functions of such a recursion are measured before a call in any of them is inlined.
    MeasuresGroupsFirst,
    /// So are all other functions, and a call that is made direct can be inlined wherever its method is declared.
    MeasuresAllFirst,
    /// A function may be inlined though it has a `for`, a `break`, a type switch or a method value.
    InlinesLoops,
    /// A function may be inlined though it has a function literal.
    InlinesLiteralMakers,
    /// A call in an inlined body may go to a variable's first value, until [`Self::SeesInlinedAssignments`].
    OverlooksInlinedAssignments,
    /// A variable that an inlined body assigns to is known to change.
    SeesInlinedAssignments,
    /// A function may be inlined though it has a `range` or a label.
    InlinesRanges,
    /// A function may be inlined though it has a `select`.
    InlinesSelects,
    /// Inlining and escape analysis work on the tree of today's front end.
    UnifiedCompiler,
    /// A function's cost leaves out the bodies of its literals.
    FreeLiteralBodies,
    /// A type among the operands of `make`, `new` or `case` costs nothing.
    FreeTypeOperands,
    /// The compiler's tree has the very nodes that the model counts, and the model follows its inliner step by step.
    SettledNodes,
    /// `T(1)` is a constant in each instance of generic code, and not a conversion.
    FoldsGenericConstants,
    /// `unsafe.Sizeof(v) > 8` stays a comparison in an instance. The first unified compiler folds it.
    KeepsInstanceOperations,
    /// A parameter without a name is a variable like any other, in an inlined call and in the wrapper of an instance.
    NamesBlankParameters,
    /// A call in a package variable's value may be worked out by the linker.
    StaticInlining,
    /// A call of an interface's method becomes direct if the value's type is known.
    Devirtualizes,
    /// Such a call may then be inlined.
    InlinesDevirtualized,
    /// In generic code, the call in a method value such as `get().Method` may be inlined.
    InlinesSavedReceivers,
    /// The inliner starts from the package's variables, which decides the order in a recursion.
    InitializerFirst,
    /// That type is also known for a variable that is assigned again, if always from the same type.
    TracksConcreteTypes,
    /// The compiler knows which function a variable holds, also inside a literal that captures it.
    TracksCapturedFunctions,
    /// The inliner tries each call again until nothing changes, where it went over a function once.
    InlinesToFixpoint,
    /// A function literal has a larger budget than a declared function, and a much larger one if it is called once.
    PrefersLiterals,
    /// A function that calls itself may be inlined.
    InlinesSelfRecursion,
    /// A call is not inlined inside one with the same line and column.
    RecursionByPosition,
    /// Calling a parameter or a captured variable costs 17, not 57.
    CheapParameterCalls,
    /// The checks in a range over a function cost no call.
    CheapRangeFaults,
    /// An assertion on an interface with methods is as simple an operation as one on `any`.
    StaticAssertions,
    /// The bounds in `s[0:len(s)]` cost nothing.
    FreeSliceBounds,

    // Escape analysis.
    /// Escape analysis works on a graph of locations.
    GraphEscapeAnalysis,
    /// Small variables without pointers that move to the heap together may share one allocation.
    MergesSmallVariables,
    /// Escape analysis notes what is written through, and what is called.
    TracksMutation,
    /// It follows a parameter to seven results, up from four. [`Self::TracksMutation`] takes the room of two.
    TracksSevenResults,
    /// An argument does not escape for want of a name for its parameter.
    TracksBlankParameters,
    /// Nor does a receiver.
    TracksBlankReceivers,
    /// A remark on inlined code is on the line where the call's arguments start, and not at or after their end.
    RemarksAtCalls,
    /// The receiver in `f := x.Method` escapes only if the method lets it.
    TracksMethodValues,
    /// A literal in the value of a package variable finds no constants in the variables around it.
    InitializerApart,
    /// In `a, b = x, s[i]`, assigning to a variable is no reason to read `s[i]` first.
    TellsAssignedVariables,
    /// The arguments in `(*T).Method(x)` escape only if the method lets them.
    TracksMethodExpressions,
    /// Escape analysis sees that a function literal's results stay with its callers.
    TracksLiteralResults,
    /// A function literal that captures nothing is analysed as a function of its own.
    SeparateLiterals,
    /// A literal that defers in a range over a function can be inlined, and its deferred calls then wait for the
    /// caller's end, until [`Self::RangeDefersStay`].
    InlinesRangeDefers,
    /// No function that defers in a range over a function is inlined.
    RangeDefersStay,
    /// A function literal that comes with an inlined call is named as the original is.
    SharedLiteralNames,
    /// A `make` may stay on the stack if only its capacity is a constant.
    MakeOfVariableLength,
    /// A `make` or `new` of exactly 64 KiB may stay on the stack.
    LimitFitsTheStack,
    /// A variable of more than 128 KiB goes to the heap, down from 10 MiB.
    SmallStackVariables,
    /// `make` takes a variable that only ever holds a constant as that constant.
    MakeSeesConstants,
    /// `make` takes the length of a variable that only ever holds a literal as a constant.
    MakeSeesLengths,
    /// Escape analysis follows calls through a reassigned function variable.
    TracksFunctionVariables,

    // Where arrays go.
    /// `append(s, make([]T, n)...)` makes no second slice.
    AppendOfMake,
    /// It does so also if `n` is no `int`.
    AppendOfMakeOfAnyInt,
    /// `len([]rune(s))` makes no slice.
    CountsRunes,
    /// `[]byte("constant")` has exactly the constant's length.
    ExactConstantBytes,
    /// A `[]byte(s)` that is never written to shares the string's bytes.
    ZeroCopyBytes,
    /// `[]byte(a + b)` concatenates straight into the slice.
    ConcatenatedBytes,
    /// That slice may be a stack buffer.
    ConcatenationBuffers,
    /// A slice that never escapes starts in a stack buffer.
    LocalBuffers,
    /// A small `make` of variable size may use a stack buffer.
    MakeBuffers,
    /// A slice that leaves at one point grows in a stack buffer until then.
    ReturnedBuffers,
    /// A value of size zero never keeps a variable out of registers.
    EmptyValuesInRegisters,
    /// `range s` counts as the point where a slice leaves.
    RangeLeaves,
    /// `&s[i].f` keeps a slice out of that buffer, as `&s[i]` does.
    FieldAddressesCount,

    // The order of evaluation.
    /// The next package variable to get its value is the earliest that is ready, and not one that is needed first.
    InitializesByReadiness,
    /// `var y = x` is not given the first value of `x` once a call or an assignment may have changed that.
    NoticesChangedVariables,
    /// Nor once `x++` or `x += n` may have.
    NoticesUpdatedVariables,
    /// `&&` and `||` are evaluated in turn with the statement's calls, and not after them.
    LogicInTurn,
    /// In `i, a[i] = m[k]`, and with a receive or an assertion, `a[i]` is picked before `i` changes.
    PicksBeforeFlags,
    /// The calls in the targets of a `range` come before all that picks those places.
    RangeTargetsInTurn,
    /// In `m[k] = v`, `v` is evaluated before the entry is made.
    MapValueFirst,
    /// `x += f()` reads `x` after the call.
    UpdateReadsLate,
    /// `m[k], n = pair()` reads `m` and `k` after the call, and `i, a[i] = pair()` picks `a[i]` before `i` changes.
    UnpacksBeforeEntries,
    /// An inlined literal uses the variables that it captures by name, not through pointers.
    InlinedCapturesAreNames,
    /// A key that is a string or a plain word needs no address, and so is read after the statement's calls.
    KeysByValue,
    /// `m[k] = append(m[k], f())` finds the map and the key once, before it calls `f`.
    AppendsToEntry,
    /// A number, string or slice that goes into an interface is read after the statement's calls.
    BoxesWordsLate,
    /// So is a struct or array whose one part is a string or slice.
    BoxesSolePartsLate,
    /// So is a local variable of any other type.
    BoxesVariablesLate,
    /// But not one that lives in registers.
    BoxesRegistersEarly,
    /// A map literal is evaluated entry by entry.
    OrderedMapLiterals,
    /// `defer` becomes a literal before escape analysis. It saves its operands one by one, until [`Self::DeferSavesTogether`].
    DeferSavesInTurn,
    /// A deferred call of an interface's method is never made direct, until [`Self::DeferSavesTogether`].
    DeferStaysDynamic,
    /// `defer` saves its operands as one assignment would.
    DeferSavesTogether,
    /// Any literal or `new` among the operands of `defer` is built at the call, and not only an argument that is a slice.
    DeferBuildsLate,
    /// `var a, b = x, y` is one assignment, not two.
    ParallelDeclarations,
    /// `f(g())` takes the results of `g` before it works out `f`, until [`Self::UnpacksInTurn`].
    UnpacksArguments,
    /// `f(g())` works out `f` first.
    UnpacksInTurn,
    /// A function value or an interface that takes a call to work out is saved before it is called.
    CalleeFirst,
    /// The arguments of an inlined call are read in the same order as those of any other.
    OrderedInlinedArguments,
    /// `for i := range x.(*[2]int)` evaluates its operand as `len` would, though it needs only the array's length.
    RangeEvaluatesArrays,
    /// `len(*p())` follows the pointer, and so does a `range` that needs only that length.
    LenFollowsPointers,
    /// A constant size whose bytes overflow panics when it runs, and does not stop the compiler.
    VastConstantSizes,

    // The library's own growth and details.
    /// A write to a drained `bytes.Buffer` goes on at its end while there is room.
    BufferReslicesFirst,
    /// The pieces that `bytes.Split` and `Fields` give have no spare capacity.
    ClippedPieces,
    /// `FieldsFunc` asks about each rune once, and `strings.Fields` makes its slice in one go.
    OnePassFields,
    /// `Buffer.ReadFrom` makes room as a write does.
    ReadFromGrows,
    /// `json.Marshal` gives a copy of its buffer.
    CopiedJson,
    /// `strconv.AppendQuote` first makes room for the text.
    QuotingPrepares,
    /// `ReadAll` appends, where it used a `bytes.Buffer`.
    ReadAllInIo,
    /// `WriteRune` takes a negative number for U+FFFD.
    WritesNegativeRunes,
    /// A `bytes.Buffer` keeps the whole of its size class.
    RoundedBuffers,
    /// `SplitN` makes no more room than the text could need.
    ClampedSplits,
    /// An error can wrap several.
    JoinedErrors,
    /// `Builder.WriteRune` appends, where it first made room for four bytes.
    BuilderAppendsRunes,
    /// JSON has `\b` and `\f`.
    ShortJsonEscapes,
    /// `Builder.Grow` keeps the whole of its size class.
    RoundedBuilders,
    /// The body of a range over a function copies its state before it checks it.
    SavesLoopState,
    /// `io.ReadAll` reads into chunks, and copies them once at the end.
    ChunkedReadAll,
    /// `strconv.AppendInt` appends a minus sign by itself.
    SignFirst,
    /// `ParseUint` gives the largest number of its size, and not of 64 bits, for one that is too large.
    ClampedParsing,
    /// Of two equal children, `container/heap` takes the left.
    HeapPrefersLeft,
    /// `bytes.ToUpper` appends text that has no lower case to nothing.
    CopiesUnchangedCase,
    /// `Trim` and its kin allocate nothing for their set of characters.
    TrimsWithoutClosure,
    /// `strconv.FormatFloat` makes its buffer in a function that is not inlined.
    FormatsFloatsApart,
    /// `strings.Split` into characters keeps bytes that are not UTF-8.
    ExplodesAnyBytes,
    /// `strings.Repeat(s, 1)` is `s` itself.
    RepeatOnceShares,
    /// A `strconv.NumError` has a copy of the text.
    NumErrorsClone,
    /// The iterator of `strings.SplitSeq` can be inlined.
    InlinedSplitSeq,
    /// `strconv.AppendFloat` appends the digits before the point one by one.
    BytewiseFloats,
}
