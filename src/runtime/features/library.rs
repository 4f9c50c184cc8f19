//! What the standard library does in some releases and not in others.

use super::{between, features, since};

features! {
    /// What the standard library does in some releases and not in others.
    #[non_exhaustive]
    pub enum LibraryFeature {
        /// `fmt` prints maps in key order.
        SortedMapPrinting: since(12), "TODO";

        /// `%w` in `fmt.Errorf`.
        WrappedErrors: since(13), "TODO";

        /// `sort` uses pattern-defeating quicksort.
        PatternDefeatingSort: since(19), "TODO";

        /// Quoting writes U+007F as `\x7f`.
        ShortDeleteEscape: since(19), "TODO";

        /// `slices.Delete` and its kin zero the elements they drop.
        ClearedTails: since(22), "TODO";

        /// `sort.Ints` and its kin call `slices.Sort`.
        SortCallsSlices: since(22), "TODO";

        /// `slices.Insert` and `Delete` check their indexes against the length before anything else.
        CheckedEdits: since(22), "TODO";

        /// `slices.Clone` of an empty slice points at the original array.
        AttachedClones: between(22, 23), "TODO";

        /// `slices.Replace` zeroes the tail also when the replaced part ends the slice.
        ClearedReplacedEnd: since(23), "TODO";

        /// A write to a drained `bytes.Buffer` goes on at its end while there is room.
        BufferReslicesFirst: since(9), "TODO";

        /// The pieces that `bytes.Split` and `Fields` give have no spare capacity.
        ClippedPieces: since(10), "TODO";

        /// `FieldsFunc` asks about each rune once, and `strings.Fields` makes its slice in one go.
        OnePassFields: since(10), "TODO";

        /// `Buffer.ReadFrom` makes room as a write does.
        ReadFromGrows: since(10), "TODO";

        /// `json.Marshal` gives a copy of its buffer.
        CopiedJson: since(11), "TODO";

        /// `strconv.AppendQuote` first makes room for the text.
        QuotingPrepares: since(13), "TODO";

        /// `ReadAll` appends, where it used a `bytes.Buffer`.
        ReadAllInIo: since(16), "TODO";

        /// `WriteRune` takes a negative number for U+FFFD.
        WritesNegativeRunes: since(17), "TODO";

        /// A `bytes.Buffer` keeps the whole of its size class.
        RoundedBuffers: since(19), "TODO";

        /// `SplitN` makes no more room than the text could need.
        ClampedSplits: since(19), "TODO";

        /// An error can wrap several.
        JoinedErrors: since(20), "TODO";

        /// `Builder.WriteRune` appends, where it first made room for four bytes.
        BuilderAppendsRunes: since(20), "TODO";

        /// JSON has `\b` and `\f`.
        ShortJsonEscapes: since(22), "TODO";

        /// `Builder.Grow` keeps the whole of its size class.
        RoundedBuilders: since(23), "TODO";

        /// `io.ReadAll` reads into chunks, and copies them once at the end.
        ChunkedReadAll: since(26), "TODO";

        /// `strconv.AppendInt` appends a minus sign by itself.
        SignFirst: since(26), "TODO";

        /// `ParseUint` gives the largest number of its size, and not of 64 bits, for one that is too large.
        ClampedParsing: since(10), "TODO";

        /// Of two equal children, `container/heap` takes the left.
        HeapPrefersLeft: since(9), "TODO";

        /// `bytes.ToUpper` appends text that has no lower case to nothing.
        CopiesUnchangedCase: since(13), "TODO";

        /// `Trim` and its kin allocate nothing for their set of characters.
        TrimsWithoutClosure: since(18), "TODO";

        /// `strconv.FormatFloat` makes its buffer in a function that is not inlined.
        FormatsFloatsApart: since(27), "TODO";

        /// `strings.Split` into characters keeps bytes that are not UTF-8.
        ExplodesAnyBytes: since(20), "TODO";

        /// `strings.Repeat(s, 1)` is `s` itself.
        RepeatOnceShares: since(20), "TODO";

        /// A `strconv.NumError` has a copy of the text.
        NumErrorsClone: since(20), "TODO";

        /// The iterator of `strings.SplitSeq` can be inlined.
        InlinedSplitSeq: since(25), "TODO";

        /// `strconv.AppendFloat` appends the digits before the point one by one.
        BytewiseFloats: since(27), "TODO";

        /// `strings.IndexFunc` and `TrimLeftFunc` are cheap enough to be inlined together with the function that they get.
        InlinedFuncArguments: since(24), "TODO";

        /// With a base of 0, `strconv.ParseInt` and `ParseUint` accept the prefixes `0b` and `0o`. Before, `"0b1"` was
        /// a syntax error.
        ParsesBasePrefixes: since(13), "strconv/atoi.go: ParseUint";

        /// `fmt` prints 5 as `0b101` for `%#b`, and as `0o5` for `%O`. Before, `%O` was not a verb.
        PrintsBasePrefixes: since(13), "fmt/format.go: fmtInteger";

        /// For text outside ASCII, `strings.Fields` appends the fields to a slice whose capacity is only an estimate.
        /// Other releases make a slice of exactly the right length.
        FieldsEstimatesCapacity: between(9, 9), "strings/strings.go: Fields";

        /// `strconv.AppendFloat(nil, -1.5, ...)` builds its text in a stack buffer, which the append of the minus sign
        /// gets. The text moves to the heap when it is returned, or when it outgrows the buffer.
        NegativeFloatsUseStackBuffer: between(26, 26), "internal/strconv/ftoa.go: fmtF";
    }
}
