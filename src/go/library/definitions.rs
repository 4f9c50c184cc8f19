//! The library's constants and types, each as a piece of Go text that the checker reads when a program first names it.
//!
//! They are rows here, and not declarations in `go/`, because each needs its first release, and some types have changed
//! their fields since then.

use crate::runtime::Release;

/// One row of [`CONSTANTS`] or [`TYPES`].
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    /// The package's name and the member's, such as `math.Pi`.
    pub(crate) path: &'static str,
    /// The minor number of the first release that has this definition.
    pub(crate) since: u8,
    /// The Go expression of a constant, or what follows the name in the declaration of a type.
    pub(crate) text: &'static str,
}

impl Definition {
    const fn new(path: &'static str, since: u8, text: &'static str) -> Self {
        Self { path, since, text }
    }
}

/// The library's constants, other than those of [`KINDS`].
const CONSTANTS: &[Definition] = &[
    Definition::new("binary.MaxVarintLen16", 8, "3"),
    Definition::new("binary.MaxVarintLen32", 8, "5"),
    Definition::new("binary.MaxVarintLen64", 8, "10"),
    Definition::new("bits.UintSize", 9, "32 << (^uint(0) >> 63)"),
    Definition::new("bufio.MaxScanTokenSize", 8, "64 << 10"),
    Definition::new("bufio.defaultSize", 8, "4096"),
    // This many reads in a row may give nothing before that is an error.
    Definition::new("bufio.patience", 8, "100"),
    Definition::new("bytes.MinRead", 8, "512"),
    Definition::new("math.MaxInt8", 8, "1<<7 - 1"),
    Definition::new("math.MinInt8", 8, "-1 << 7"),
    Definition::new("math.MaxUint8", 8, "1<<8 - 1"),
    Definition::new("math.MaxInt16", 8, "1<<15 - 1"),
    Definition::new("math.MinInt16", 8, "-1 << 15"),
    Definition::new("math.MaxUint16", 8, "1<<16 - 1"),
    Definition::new("math.MaxInt32", 8, "1<<31 - 1"),
    Definition::new("math.MinInt32", 8, "-1 << 31"),
    Definition::new("math.MaxUint32", 8, "1<<32 - 1"),
    Definition::new("math.MaxInt64", 8, "1<<63 - 1"),
    Definition::new("math.MinInt64", 8, "-1 << 63"),
    Definition::new("math.MaxUint64", 8, "1<<64 - 1"),
    Definition::new("math.MaxInt", 17, "1<<(8*unsafe.Sizeof(0)-1) - 1"),
    Definition::new("math.MinInt", 17, "-1 << (8*unsafe.Sizeof(0) - 1)"),
    Definition::new("math.Pi", 8, "3.14159265358979323846264338327950288419716939937510582097494459"),
    Definition::new("math.MaxUint", 17, "1<<(8*unsafe.Sizeof(0)) - 1"),
    Definition::new("math.E", 8, "2.71828182845904523536028747135266249775724709369995957496696763"),
    Definition::new("math.Sqrt2", 8, "1.41421356237309504880168872420969807856967187537694807317667974"),
    Definition::new("math.MaxFloat32", 8, "340282346638528859811704183484516925440.0"),
    Definition::new("math.MaxFloat64", 8, "1.797693134862315708145274237317043567981e+308"),
    Definition::new("reflect.Pointer", 18, "Ptr"),
    Definition::new("strconv.IntSize", 8, "32 << (^uint(0) >> 63)"),
    Definition::new("time.Nanosecond", 8, "Duration(1)"),
    Definition::new("time.Microsecond", 8, "Duration(1e3)"),
    Definition::new("time.Millisecond", 8, "Duration(1e6)"),
    Definition::new("time.Second", 8, "Duration(1e9)"),
    Definition::new("time.Minute", 8, "Duration(60e9)"),
    Definition::new("time.Hour", 8, "Duration(3600e9)"),
    Definition::new("unicode.MaxASCII", 8, "'\\x7F'"),
    Definition::new("unicode.MaxRune", 8, "'\\U0010FFFF'"),
    Definition::new("unicode.ReplacementChar", 8, "'\\uFFFD'"),
    Definition::new("utf8.RuneError", 8, "'\\uFFFD'"),
    Definition::new("utf8.RuneSelf", 8, "0x80"),
    Definition::new("utf8.MaxRune", 8, "'\\U0010FFFF'"),
    Definition::new("utf8.UTFMax", 8, "4"),
];

/// The names of the constants of type `reflect.Kind`. A name's position is its value.
pub(crate) const KINDS: [&str; 27] = [
    "Invalid",
    "Bool",
    "Int",
    "Int8",
    "Int16",
    "Int32",
    "Int64",
    "Uint",
    "Uint8",
    "Uint16",
    "Uint32",
    "Uint64",
    "Uintptr",
    "Float32",
    "Float64",
    "Complex64",
    "Complex128",
    "Array",
    "Chan",
    "Func",
    "Interface",
    "Map",
    "Ptr",
    "Slice",
    "String",
    "Struct",
    "UnsafePointer",
];

/// The library's types. A type with several rows changed between releases, and each row holds until the next one.
///
/// A definition has the size and the pointers of the real type, but its unexported fields may have other names.
const TYPES: &[Definition] = &[
    Definition::new("big.Int", 8, "struct{ neg bool; abs []uintptr }"),
    Definition::new(
        "binary.AppendByteOrder",
        19,
        "interface{ AppendUint16([]byte, uint16) []byte; AppendUint32([]byte, uint32) []byte; \
         AppendUint64([]byte, uint64) []byte; String() string }",
    ),
    Definition::new(
        "binary.ByteOrder",
        8,
        "interface{ Uint16([]byte) uint16; Uint32([]byte) uint32; Uint64([]byte) uint64; PutUint16([]byte, uint16); \
         PutUint32([]byte, uint32); PutUint64([]byte, uint64); String() string }",
    ),
    Definition::new("binary.bigEndian", 8, "struct{}"),
    Definition::new("binary.littleEndian", 8, "struct{}"),
    Definition::new("bufio.ReadWriter", 8, "struct{ *Reader; *Writer }"),
    Definition::new(
        "bufio.Reader",
        8,
        "struct{ buf []byte; source io.Reader; from, to int; err error; lastByte, lastWidth int }",
    ),
    Definition::new(
        "bufio.Scanner",
        8,
        "struct{ source io.Reader; split SplitFunc; limit int; token, buf []byte; from, to int; err error; \
         idleTokens int; hasStarted, hasEnded bool }",
    ),
    Definition::new("bufio.SplitFunc", 8, "func([]byte, bool) (int, []byte, error)"),
    Definition::new("bufio.Writer", 8, "struct{ err error; buf []byte; used int; target io.Writer }"),
    Definition::new("bytes.Buffer", 8, "struct{ buf []byte; off int; bootstrap [64]byte; lastRead int }"),
    Definition::new("bytes.Buffer", 10, "struct{ buf []byte; off int; bootstrap [64]byte; lastRead int8 }"),
    Definition::new("bytes.Buffer", 12, "struct{ buf []byte; off int; lastRead int8 }"),
    Definition::new("bytes.Reader", 8, "struct{ s []byte; i int64; prevRune int }"),
    Definition::new(
        "cmp.Ordered",
        21,
        "interface{ ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | \
         ~uint64 | ~uintptr | ~float32 | ~float64 | ~string }",
    ),
    Definition::new("context.Context", 8, "interface{}"),
    Definition::new("errors.errorString", 8, "struct{ s string }"),
    Definition::new("errors.joinError", 8, "struct{ errs []error }"),
    Definition::new("fmt.wrapError", 8, "struct{ msg string; err error }"),
    Definition::new("fmt.wrapErrors", 8, "struct{ msg string; errs []error }"),
    Definition::new("fmt.Stringer", 8, "interface{ String() string }"),
    Definition::new("heap.Interface", 8, "interface{ sort.Interface; Push(any); Pop() any }"),
    Definition::new("io.ByteReader", 8, "interface{ ReadByte() (byte, error) }"),
    Definition::new("io.Reader", 8, "interface{ Read([]byte) (int, error) }"),
    Definition::new("io.Writer", 8, "interface{ Write([]byte) (int, error) }"),
    Definition::new("io.ReadWriter", 8, "interface{ Reader; Writer }"),
    Definition::new("io.discard", 8, "struct{}"),
    Definition::new("io.Closer", 8, "interface{ Close() error }"),
    Definition::new("io.StringWriter", 12, "interface{ WriteString(string) (int, error) }"),
    Definition::new("iter.Seq", 23, "[V any] func(func(V) bool)"),
    Definition::new("iter.Seq2", 23, "[K, V any] func(func(K, V) bool)"),
    Definition::new("json.RawMessage", 8, "[]byte"),
    Definition::new("net.IP", 8, "[]byte"),
    Definition::new("os.File", 8, "struct{ file *int }"),
    Definition::new("rand.Rand", 8, "struct{ src, s64 Source; readVal int64; readPos int8 }"),
    Definition::new("rand.Source", 8, "interface{ Int63() int64; Seed(int64) }"),
    Definition::new("rand.rngSource", 8, "struct{ tap, feed int; vec [607]int64 }"),
    Definition::new("randv2.PCG", 22, "struct{ hi, lo uint64 }"),
    Definition::new("randv2.Rand", 22, "struct{ src Source }"),
    Definition::new("randv2.Source", 22, "interface{ Uint64() uint64 }"),
    Definition::new("reflect.Kind", 8, "uint"),
    Definition::new("reflect.rtype", 8, "uintptr"),
    Definition::new("reflect.SliceHeader", 8, "struct{ Data uintptr; Len, Cap int }"),
    Definition::new("reflect.StringHeader", 8, "struct{ Data uintptr; Len int }"),
    Definition::new("reflect.Value", 8, "struct{ held any; flag uintptr }"),
    // The last field makes this type impossible to compare, so that comparing two `reflect.Value`s is refused.
    Definition::new(
        "reflect.contents",
        8,
        "struct{ typ rtype; at unsafe.Pointer; isVariable, isReadOnly bool; _ func() }",
    ),
    Definition::new(
        "reflect.Type",
        8,
        "interface{ Align() int; Comparable() bool; Elem() Type; Kind() Kind; Len() int; Name() string; \
         Size() uintptr; String() string }",
    ),
    Definition::new("runtime.Error", 8, "interface{ error; RuntimeError() }"),
    // Only two fields are exported here, so that a program which names another is refused.
    Definition::new(
        "runtime.MemStats",
        8,
        "struct{ alloc, TotalAlloc, sys, lookups, Mallocs uint64; others [531]uint64; cycles [2]uint32; fraction float64; \
         flags [2]bool; bySize [61]struct{ size uint32; mallocs, frees uint64 } }",
    ),
    Definition::new("runtime.failure", 8, "struct{ text string }"),
    Definition::new("sort.Interface", 8, "interface{ Len() int; Less(int, int) bool; Swap(int, int) }"),
    Definition::new("sort.IntSlice", 8, "[]int"),
    Definition::new("sort.StringSlice", 8, "[]string"),
    Definition::new("sort.reverse", 8, "struct{ sort.Interface }"),
    Definition::new("sql.NullString", 8, "struct{ String string; Valid bool }"),
    Definition::new("sql.NullInt64", 8, "struct{ Int64 int64; Valid bool }"),
    Definition::new("strconv.NumError", 8, "struct{ Func, Num string; Err error }"),
    Definition::new("strings.Reader", 8, "struct{ s string; i int64; prevRune int }"),
    Definition::new("strings.Builder", 10, "struct{ addr *strings.Builder; buf []byte }"),
    Definition::new("sync.RWMutex", 8, "struct{ w Mutex; sems [2]uint32; readers, waiting int32 }"),
    Definition::new("sync.Once", 8, "struct{ done uint32; m Mutex }"),
    Definition::new("sync.Pool", 8, "struct{ items *poolItems; size uintptr; New func() any }"),
    Definition::new(
        "sync.Pool",
        13,
        "struct{ items *poolItems; size uintptr; old *int; oldSize uintptr; New func() any }",
    ),
    Definition::new(
        "sync.poolItems",
        8,
        "struct{ owner *Pool; private any; shared *poolLink; ringSize, inRing int; used poolTime }",
    ),
    Definition::new("sync.poolLink", 8, "struct{ item any; older *poolLink }"),
    Definition::new("sync.poolTime", 8, "struct{ forcedCollections, bytes, gaps uint64 }"),
    Definition::new("sync.Locker", 8, "interface{ Lock(); Unlock() }"),
    Definition::new("sync.Mutex", 8, "struct{ state int32; sema uint32 }"),
    Definition::new("testing.cleanup", 8, "struct{ work func(); earlier *cleanup }"),
    Definition::new("testing.common", 8, "struct{ id int; cleanups *cleanup; isCleaning, isPanicking, hasEnded bool }"),
    Definition::new("testing.T", 8, "struct{ c common }"),
    Definition::new(
        "testing.logger",
        8,
        "interface{ Error(...any); Errorf(string, ...any); Fail(); FailNow(); Failed() bool; Fatal(...any); \
         Fatalf(string, ...any); Log(...any); Logf(string, ...any); Name() string; Skip(...any); SkipNow(); \
         Skipf(string, ...any); Skipped() bool }",
    ),
    Definition::new("testing.TB", 8, "interface{ logger }"),
    Definition::new("testing.TB", 9, "interface{ logger; Helper() }"),
    Definition::new("testing.TB", 14, "interface{ logger; Helper(); Cleanup(func()) }"),
    Definition::new("testing.B", 8, "struct{ N int; c common; bytes int64; hasSub, reportsAllocs bool }"),
    Definition::new("testing.BenchmarkResult", 8, "struct{ N int; t, Bytes int64; MemAllocs, MemBytes uint64 }"),
    Definition::new("time.Time", 8, "struct{ ext int64; nsec int32; loc *struct{} }"),
    Definition::new("time.Time", 9, "struct{ wall uint64; ext int64; loc *struct{} }"),
    Definition::new("time.Duration", 8, "int64"),
    Definition::new("time.Month", 8, "int"),
    Definition::new("unicode.RangeTable", 8, "struct{ r16, r32 []byte; latinOffset int }"),
];

/// A constant of the library.
pub(crate) struct LibraryConstant {
    /// The minor number of the first release that has the constant.
    pub(crate) since: u8,
    /// The constant's value, as a Go expression.
    pub(crate) value: String,
}

/// The constant with this path, such as `math.Pi`.
pub(crate) fn constant(path: &str) -> Option<LibraryConstant> {
    if let Some(name) = path.strip_prefix("reflect.")
        && let Some(number) = KINDS.iter().position(|kind| *kind == name)
    {
        return Some(LibraryConstant { since: Release::OLDEST.minor(), value: format!("Kind({number})") });
    }
    let row = CONSTANTS.iter().find(|row| row.path == path)?;
    Some(LibraryConstant { since: row.since, value: row.text.to_owned() })
}

/// The type with this path, as the target's release defines it. `is_at_least` tells whether the target is at least the
/// release with a given minor number.
///
/// The `since` of the result is the first release that has the type at all. If the target is older than that, the
/// result has the first definition, and it is for the caller to report the error.
pub(crate) fn type_definition(path: &str, is_at_least: impl Fn(u8) -> bool) -> Option<Definition> {
    let rows = || TYPES.iter().filter(|row| row.path == path);
    let first = rows().next()?;
    let current = rows().rfind(|row| is_at_least(row.since)).unwrap_or(first);
    Some(Definition { text: current.text, ..*first })
}

/// The paths of all the library's types. One that has changed between releases comes more than once.
pub(crate) fn type_paths() -> impl Iterator<Item = &'static str> {
    TYPES.iter().map(|row| row.path)
}
