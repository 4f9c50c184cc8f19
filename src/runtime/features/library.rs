//! What the standard library does in some releases and not in others.
//!
//! The library's Go files in `go/library/go` use the names of these variants as boolean constants, so a variant that
//! seems unused in Rust may be used there.

use super::{between, features, since};

features! {
    /// What the standard library does in some releases and not in others.
    #[non_exhaustive]
    pub enum LibraryFeature {
        /// `fmt` prints a map in the order of its keys. Without this, the order is random.
        SortedMapPrinting: since(12), "fmt/print.go: printValue";

        /// `fmt.Errorf` has the verb `%w`, which wraps an error. Without this, `%w` is printed as a bad verb.
        WrappedErrors: since(13), "fmt/errors.go: Errorf";

        /// With a base of 0, `strconv.ParseInt` and `ParseUint` accept the prefixes `0b` and `0o`. Without this,
        /// `"0b1"` is a syntax error.
        ParsesBasePrefixes: since(13), "strconv/atoi.go: ParseUint";

        /// `fmt` prints 5 as `0b101` for `%#b`, and as `0o5` for `%O`. Without this, `%O` is not a verb.
        PrintsBasePrefixes: since(13), "fmt/format.go: fmtInteger";

        /// `go test -v` prints a test's messages at once, in the form that it still has. Without this, they follow the
        /// test's result line, or, in some patches of Go 1.14, start with the test's name.
        StreamedTestLogs: since(15), "testing/testing.go: logDepth";

        /// If `a#01` is taken, a second subtest called `a` becomes `a#02`. Without this, it becomes `a#01#01`.
        SubtestNumbersSkipTakenNames: since(18), "testing/match.go: unique";

        /// Before a message of another test than the last one named, `go test -v` prints `=== NAME`. Without this, it
        /// prints `=== CONT`.
        NameLinesInTestLogs: since(20), "testing/testing.go: chattyPrinter";

        /// `sort.Sort` and `sort.Slice` use pattern-defeating quicksort, which sorts up to 12 elements by insertion
        /// alone. Without this, such a short input first gets a pass that compares elements 6 places apart.
        PatternDefeatingSort: since(19), "sort/sort.go: Sort";

        /// `strconv.Quote` and `%q` write the character U+007F as `\x7f`. Without this, they write `\u007f`.
        ShortDeleteEscape: since(19), "strconv/quote.go: appendEscapedRune";

        /// The functions of `slices` that shorten a slice, such as `Delete` and `Compact`, zero the elements between
        /// the new length and the old one. Without this, those elements keep their values.
        ClearedTails: since(22), "slices/slices.go: Delete";

        /// `sort.Ints`, `sort.Strings` and `sort.Float64s` call `slices.Sort`. Without this, they put the slice in a
        /// `sort.Interface`, which allocates.
        SortCallsSlices: since(22), "sort/sort_impl_go121.go: intsImpl";

        /// `slices.Insert` and `slices.Delete` start by checking their indexes against the slice's length. Without
        /// this, an index past the length panics later and with other numbers, or not at all.
        CheckedEdits: since(22), "slices/slices.go: Insert, Delete";

        /// `slices.Clone` of an empty slice that is not nil points at the original array, and so keeps it alive.
        AttachedClones: between(22, 23), "slices/slices.go: Clone";

        /// `slices.Replace` zeroes the elements that it drops even when the replaced part reaches the end of the slice.
        ClearedReplacedEnd: since(23), "slices/slices.go: Replace";

        /// A write to a `bytes.Buffer` that has been read to its end goes on after the old bytes, if it fits in the
        /// capacity. Without this, the buffer first starts again from the beginning of its array.
        BufferReslicesFirst: since(9), "bytes/buffer.go: tryGrowByReslice";

        /// The errors of `Buffer.UnreadByte` and `Buffer.UnreadRune` say that the previous operation was not "a
        /// successful" read. Without this, they lack the word "successful".
        UnreadErrorsSaySuccessful: since(9), "bytes/buffer.go: UnreadByte";

        /// The pieces that `bytes.Split` and `bytes.Fields` cut out have no spare capacity. Without this, appending to
        /// a piece overwrites what follows it in the input.
        ClippedPieces: since(10), "bytes/bytes.go: genSplit";

        /// `strings.Fields` builds its result with `append` if the text is not all ASCII, so the result can have spare
        /// capacity. In other releases the capacity equals the length.
        FieldsEstimatesCapacity: between(9, 9), "strings/strings.go: Fields";

        /// `strings.FieldsFunc` and `bytes.FieldsFunc` call their function once for each rune. Without this, they go
        /// through the text twice, first to count the fields.
        OnePassFields: since(10), "strings/strings.go: FieldsFunc";

        /// `Buffer.ReadFrom` grows the buffer by the same rule as `Buffer.Write`. Without this, it has its own rule.
        ReadFromGrows: since(10), "bytes/buffer.go: ReadFrom";

        /// `json.Marshal` returns a copy of its buffer. Without this, it returns the buffer itself, whose capacity
        /// depends on how the encoder filled it.
        CopiedJson: since(11), "encoding/json/encode.go: Marshal";

        /// `strconv.AppendQuote` first moves to an array that is large enough for the text, if the spare capacity is
        /// too small. Without this, the slice grows as the characters are appended.
        QuotingPrepares: since(13), "strconv/quote.go: appendQuotedWith";

        /// `ioutil.ReadAll` calls `io.ReadAll`, which grows a slice of its own. Without this, it reads into a
        /// `bytes.Buffer`.
        ReadAllInIo: since(16), "io/ioutil/ioutil.go: ReadAll";

        /// `Buffer.WriteRune` and `Builder.WriteRune` write U+FFFD for a negative rune. Without this, they write its
        /// lowest byte.
        WritesNegativeRunes: since(17), "bytes/buffer.go: WriteRune";

        /// When a `bytes.Buffer` grows, its capacity is rounded up to the allocation's size class. Without this, the
        /// capacity is exactly what the buffer asked for.
        RoundedBuffers: since(19), "bytes/buffer.go: growSlice";

        /// The result of `SplitN(text, separator, n)` has a capacity of at most `len(text) + 1`. Without this, its
        /// capacity is `n`, however large that is.
        ClampedSplits: since(19), "strings/strings.go: genSplit";

        /// An error can wrap several others: `fmt.Errorf` takes more than one `%w`, and `errors.Is` and `errors.As`
        /// follow a method `Unwrap() []error`.
        JoinedErrors: since(20), "errors/wrap.go: Is";

        /// `Builder.WriteRune` appends just the rune's bytes. Without this, a rune outside ASCII first makes the
        /// builder grow if fewer than four bytes are free.
        BuilderAppendsRunes: since(20), "strings/builder.go: WriteRune";

        /// `json.Marshal` writes backspace and form feed as `\b` and `\f`. Without this, it writes `\u0008` and
        /// `\u000c`.
        ShortJsonEscapes: since(22), "encoding/json/encode.go: appendString";

        /// `Builder.Grow` rounds the new capacity up to the allocation's size class. Without this, the capacity is
        /// exactly what the builder asked for.
        RoundedBuilders: since(23), "runtime/slice.go: bytealg_MakeNoZero";

        /// `io.ReadAll` reads into a list of chunks, and copies them into one slice at the end. Without this, it grows
        /// one slice with `append`.
        ChunkedReadAll: since(26), "io/io.go: ReadAll";

        /// `strconv.AppendInt` appends the minus sign and the digits of a negative number in two steps, so the slice
        /// can grow twice. Without this, it appends them together.
        SignFirst: since(26), "internal/strconv/itoa.go: AppendInt";

        /// For a number that is too large, `strconv.ParseUint` returns the largest value of the size that was asked
        /// for, such as 255 for 8 bits. Without this, it returns the largest `uint64`.
        ClampedParsing: since(10), "strconv/atoi.go: ParseUint";

        /// When `container/heap` moves an item down and its two children are equal, it takes the left one. Without
        /// this, it takes the right one.
        HeapPrefersLeft: since(9), "container/heap/heap.go: down";

        /// `bytes.ToUpper` and `bytes.ToLower` copy a text that needs no change with `append`, so the copy's capacity
        /// is rounded up to a size class. Without this, its capacity equals its length.
        CopiesUnchangedCase: since(13), "bytes/bytes.go: ToUpper";

        /// `Trim`, `TrimLeft` and `TrimRight` allocate nothing. Without this, they make a closure for the set of
        /// characters to remove, which may be allocated.
        TrimsWithoutClosure: since(18), "strings/strings.go: Trim";

        /// `strconv.FormatFloat` is too large to inline, so its buffer stays out of the caller. Without this, inlining
        /// it adds temporaries of type `[]byte` to the caller.
        FormatsFloatsApart: since(27), "internal/strconv/ftoa.go: FormatFloat";

        /// `strings.Split(text, "")` keeps bytes that are not valid UTF-8. Without this, it replaces them with U+FFFD.
        ExplodesAnyBytes: since(20), "strings/strings.go: explode";

        /// `strings.Repeat(s, 1)` returns `s` itself. Without this, it returns a copy.
        RepeatOnceShares: since(20), "strings/strings.go: Repeat";

        /// A `strconv.NumError` holds a copy of the text that could not be parsed. Without this, it shares the text's
        /// bytes.
        NumErrorsClone: since(20), "strconv/atoi.go: syntaxError";

        /// `strings.SplitSeq` always returns the same function literal, which the compiler can therefore inline.
        /// Without this, it returns another one for an empty separator.
        InlinedSplitSeq: since(25), "strings/iter.go: splitSeq";

        /// `strconv.AppendFloat` appends the digits before the decimal point one at a time, so the slice can grow
        /// several times. Without this, it appends the significant ones together.
        BytewiseFloats: since(27), "internal/strconv/ftoa.go: fmtEFG";

        /// When `strconv.AppendFloat` appends a negative number to a slice with no capacity, it builds the text in a
        /// stack buffer and moves it to the heap on return.
        NegativeFloatsUseStackBuffer: between(26, 26), "internal/strconv/ftoa.go: fmtF";

        /// The loop behind `strings.IndexFunc` and `strings.TrimLeftFunc` is cheap enough to inline, so the function
        /// that they are given can be inlined too. Without this, the loop stays in the helper `indexFunc`.
        InlinedFuncArguments: since(24), "inline/inl.go: inlineParamCallCost";

        /// The model knows what the library's functions allocate, because probes of this release are recorded. Without
        /// this, it knows only the arrays that a program can see, such as those of a `bytes.Buffer`.
        ProbedAllocations: since(21), "runtime/malloc.go: mallocgc";

        /// `utf8.RuneCount` converts its bytes to a string from the first one outside ASCII on, which allocates if they
        /// are more than 32. Without this, it never allocates.
        RuneCountConverts: since(24), "unicode/utf8/utf8.go: RuneCount";

        /// The `Index` of a `reflect.StructField` points into a table, so `%+v` allocates nothing for a field's name.
        /// Without this, each field takes a slice of one `int`.
        StaticFieldIndexes: since(24), "reflect/type.go: Field";

        /// To print a map, `fmt` sorts one slice of pairs. Without this, it sorts a slice of keys and a slice of values.
        SortsMapEntriesInPairs: since(23), "internal/fmtsort/sort.go: Sort";

        /// `fmt.Errorf` with no operands and no `%` is `errors.New` of the format, and can be inlined. Without this, it
        /// formats a copy.
        ErrorfSkipsPlainText: since(26), "fmt/errors.go: Errorf";

        /// `strings.Repeat` takes a short run of spaces, dashes, zeros, equals signs or tabs from a constant. Without
        /// this, it allocates.
        RepeatsFromConstants: since(23), "strings/strings.go: Repeat";

        /// `strconv.ParseInt` makes one `NumError` at the end. Without this, it first gets one from `ParseUint`.
        ParsingErrorsMadeOnce: since(26), "strconv/number.go: toError";

        /// The `Error` method of `errors.Join` starts from the bytes of the first message, and returns its bytes as a
        /// string without copying them. Without this, it starts from nil and copies.
        JoinedMessagesShareBytes: since(22), "errors/join.go: Error";

        /// `maps.Clone` copies the tables of a Swiss map as they are. Without this, it makes a map with room for the
        /// entries, and inserts them.
        ClonesMapTables: since(25), "internal/runtime/maps/map.go: Clone";

        /// A directive of `fmt` that has no precision starts with one of 0. Without this, the precision of an earlier
        /// directive counts towards the array that is made for a wide integer.
        ClearsPrecision: since(23), "fmt/format.go: clearflags";

        /// `strconv` copies the text for a `NumError` as `strings.Clone` does. Without this, it uses `string([]byte(s))`,
        /// which allocates nothing for one byte.
        NumErrorsUseClone: since(23), "strconv/atoi.go: syntaxError";

        /// That `string([]byte(s))` makes both copies. Without this, the slice shares the bytes of `s`.
        NumErrorsCopyTwice: between(20, 21), "strconv/atoi.go: cloneString";

        /// A varint that is too long fails at its eleventh byte, and one that is cut short gives `io.ErrUnexpectedEOF`.
        /// Without this, releases differ, and the model refuses both.
        SettledVarintErrors: since(20), "encoding/binary/varint.go: ReadUvarint";

        /// The rare uses of `bufio` work as they do today, such as `Reset` of a zero `Reader`, or `UnreadByte` after
        /// `Peek`. Without this, releases differ, and the model refuses them.
        SettledBufio: since(21), "bufio/bufio.go: Reset";

        /// `bufio.Writer.WriteString` passes a string that is too large for its empty buffer straight to a writer that
        /// has a `WriteString` method. Without this, the string goes through the buffer in pieces.
        LargeStringsSkipBuffer: since(19), "bufio/bufio.go: WriteString";

        /// `Scanner.Scan` returns false if the split function gives `ErrFinalToken` and a nil token. Without this, it
        /// returns true once more.
        NilFinalTokenIsDropped: since(22), "bufio/scan.go: Scan";

        /// The `String` method of a zero `time.Duration` returns a constant. Later releases allocate the text.
        ZeroDurationIsConstant: between(8, 21), "time/time.go: String";
    }
}
