//! The part of the standard library that blocks may name: what each member is, and since when.
//!
//! The inlining and escape facts are what `go build -gcflags=-m=2` reports for a call on Go 1.25 to 1.27.

use crate::runtime::Release;

/// A library function. `eval::natives` holds what it does.
#[derive(Debug)]
pub(crate) struct Routine {
    /// `package.Name`, or `package.Type.Method`.
    pub(crate) path: &'static str,
    since: u8,
    /// Its declaration after the name. A method's receiver is left out.
    pub(crate) signature: &'static str,
    pub(crate) effect: Effect,
    /// What its body adds to the inlining cost of a caller, if it is itself inlined.
    pub(crate) inline_cost: Option<u32>,
}

/// What a routine does with the arrays of the slices that it is given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Reads,
    /// Reads the slices in a slice of slices.
    Joins,
    /// Writes to its first argument.
    Writes,
    /// Returns part of its first argument.
    Returns,
    /// Writes to its first argument, and may return part of it.
    Edits,
    /// Lets its first argument escape.
    Keeps,
    /// Lets every operand escape, as `fmt` does.
    Prints,
}

use Effect::*;

const fn called(path: &'static str, since: u8, signature: &'static str, effect: Effect) -> Routine {
    Routine { path, since, signature, effect, inline_cost: None }
}

const fn inlined(path: &'static str, since: u8, signature: &'static str, effect: Effect, cost: u32) -> Routine {
    Routine { path, since, signature, effect, inline_cost: Some(cost) }
}

/// A routine that takes no slice, so that its inlining matters only through a cost that is not recorded.
const fn scalar(path: &'static str, since: u8, signature: &'static str) -> Routine {
    inlined(path, since, signature, Reads, UNKNOWN_COST)
}

pub(crate) const UNKNOWN_COST: u32 = 0;

#[rustfmt::skip]
pub(crate) const ROUTINES: &[Routine] = &[
    inlined("fmt.Print", 8, "(...interface{}) (int, error)", Prints, 72),
    inlined("fmt.Println", 8, "(...interface{}) (int, error)", Prints, 72),
    inlined("fmt.Printf", 8, "(string, ...interface{}) (int, error)", Prints, 73),
    called("fmt.Sprint", 8, "(...interface{}) string", Prints),
    called("fmt.Sprintln", 8, "(...interface{}) string", Prints),
    called("fmt.Sprintf", 8, "(string, ...interface{}) string", Prints),
    inlined("fmt.Errorf", 8, "(string, ...interface{}) error", Prints, UNKNOWN_COST),
    scalar("errors.New", 8, "(string) error"),
    scalar("errors.errorString.Error", 8, "() string"),

    inlined("slices.Clone", 21, "[S ~[]E, E any](S) S", Reads, 12),
    inlined("slices.Grow", 21, "[S ~[]E, E any](S, int) S", Edits, 33),
    inlined("slices.Clip", 21, "[S ~[]E, E any](S) S", Returns, 7),
    called("slices.Insert", 21, "[S ~[]E, E any](S, int, ...E) S", Edits),
    inlined("slices.Delete", 21, "[S ~[]E, E any](S, int, int) S", Edits, 38),
    called("slices.DeleteFunc", 21, "[S ~[]E, E any](S, func(E) bool) S", Edits),
    called("slices.Replace", 21, "[S ~[]E, E any](S, int, int, ...E) S", Edits),
    inlined("slices.Compact", 21, "[S ~[]E, E comparable](S) S", Edits, 80),
    called("slices.CompactFunc", 21, "[S ~[]E, E any](S, func(E, E) bool) S", Edits),
    inlined("slices.Concat", 22, "[S ~[]E, E any](...S) S", Joins, 80),
    inlined("slices.Repeat", 23, "[S ~[]E, E any](S, int) S", Reads, 63),
    inlined("slices.Reverse", 21, "[S ~[]E, E any](S)", Writes, 39),
    inlined("slices.Contains", 21, "[S ~[]E, E comparable](S, E) bool", Reads, 27),
    inlined("slices.ContainsFunc", 21, "[S ~[]E, E any](S, func(E) bool) bool", Reads, 44),
    inlined("slices.Index", 21, "[S ~[]E, E comparable](S, E) int", Reads, 16),
    inlined("slices.IndexFunc", 21, "[S ~[]E, E any](S, func(E) bool) int", Reads, 33),
    inlined("slices.Equal", 21, "[S ~[]E, E comparable](S, S) bool", Reads, 26),
    inlined("slices.EqualFunc", 21, "[S ~[]E, T ~[]F, E, F any](S, T, func(E, F) bool) bool", Reads, 51),
    called("slices.Compare", 21, "[S ~[]E, E cmp.Ordered](S, S) int", Reads),
    inlined("slices.Max", 21, "[S ~[]E, E cmp.Ordered](S) E", Reads, 38),
    inlined("slices.Min", 21, "[S ~[]E, E cmp.Ordered](S) E", Reads, 38),
    inlined("slices.Sort", 21, "[S ~[]E, E cmp.Ordered](S)", Writes, 77),
    inlined("slices.SortFunc", 21, "[S ~[]E, E any](S, func(E, E) int)", Writes, 78),
    inlined("slices.SortStableFunc", 21, "[S ~[]E, E any](S, func(E, E) int)", Writes, 68),
    inlined("slices.IsSorted", 21, "[S ~[]E, E cmp.Ordered](S) bool", Reads, 64),
    called("slices.BinarySearch", 21, "[S ~[]E, E cmp.Ordered](S, E) (int, bool)", Reads),
    inlined("slices.CompareFunc", 21, "[S ~[]E, T ~[]F, E, F any](S, T, func(E, F) int) int", Reads, 64),
    inlined("slices.MaxFunc", 21, "[S ~[]E, E any](S, func(E, E) int) E", Reads, 62),
    inlined("slices.MinFunc", 21, "[S ~[]E, E any](S, func(E, E) int) E", Reads, 62),
    inlined("slices.IsSortedFunc", 21, "[S ~[]E, E any](S, func(E, E) int) bool", Reads, 50),
    called("slices.BinarySearchFunc", 21, "[S ~[]E, E, T any](S, T, func(E, T) int) (int, bool)", Reads),
    scalar("cmp.Compare", 21, "[T cmp.Ordered](T, T) int"),

    called("sort.Ints", 8, "([]int)", Writes),
    called("sort.Strings", 8, "([]string)", Writes),
    called("sort.Float64s", 8, "([]float64)", Writes),
    inlined("sort.IntsAreSorted", 8, "([]int) bool", Reads, 69),
    inlined("sort.SearchInts", 8, "([]int, int) int", Reads, 77),
    inlined("sort.StringsAreSorted", 8, "([]string) bool", Reads, 69),
    inlined("sort.SearchStrings", 8, "([]string, string) int", Reads, 77),
    inlined("sort.Search", 8, "(int, func(int) bool) int", Reads, 56),
    called("sort.Slice", 8, "(interface{}, func(int, int) bool)", Keeps),
    called("sort.SliceStable", 8, "(interface{}, func(int, int) bool)", Keeps),
    inlined("sort.Sort", 8, "(sort.Interface)", Keeps, UNKNOWN_COST),
    inlined("sort.Stable", 8, "(sort.Interface)", Keeps, UNKNOWN_COST),
    inlined("sort.Reverse", 8, "(sort.Interface) sort.Interface", Returns, UNKNOWN_COST),
    scalar("sort.IntSlice.Len", 8, "() int"),
    scalar("sort.IntSlice.Less", 8, "(int, int) bool"),
    inlined("sort.IntSlice.Swap", 8, "(int, int)", Writes, UNKNOWN_COST),
    scalar("sort.StringSlice.Len", 8, "() int"),
    scalar("sort.StringSlice.Less", 8, "(int, int) bool"),
    inlined("sort.StringSlice.Swap", 8, "(int, int)", Writes, UNKNOWN_COST),
    scalar("sort.reverse.Less", 8, "(int, int) bool"),

    inlined("bytes.Equal", 8, "([]byte, []byte) bool", Reads, 7),
    called("strings.Join", 8, "([]string, string) string", Reads),
    scalar("strings.Repeat", 8, "(string, int) string"),
    scalar("strings.Split", 8, "(string, string) []string"),
    scalar("strings.Fields", 8, "(string) []string"),
    scalar("strings.Contains", 8, "(string, string) bool"),
    scalar("strings.Count", 8, "(string, string) int"),
    scalar("strings.Index", 8, "(string, string) int"),
    scalar("strings.LastIndex", 8, "(string, string) int"),
    scalar("strings.HasPrefix", 8, "(string, string) bool"),
    scalar("strings.HasSuffix", 8, "(string, string) bool"),
    scalar("strings.Compare", 8, "(string, string) int"),
    scalar("strings.ToUpper", 8, "(string) string"),
    scalar("strings.ToLower", 8, "(string) string"),
    scalar("strings.TrimSpace", 8, "(string) string"),
    scalar("strings.Trim", 8, "(string, string) string"),
    scalar("strings.TrimLeft", 8, "(string, string) string"),
    scalar("strings.TrimRight", 8, "(string, string) string"),
    scalar("strings.TrimPrefix", 8, "(string, string) string"),
    scalar("strings.TrimSuffix", 8, "(string, string) string"),
    scalar("strings.Replace", 8, "(string, string, string, int) string"),
    scalar("strings.ReplaceAll", 12, "(string, string, string) string"),
    scalar("strings.Builder.WriteString", 10, "(string) (int, error)"),
    scalar("strings.Builder.WriteByte", 10, "(byte) error"),
    scalar("strings.Builder.WriteRune", 10, "(rune) (int, error)"),
    scalar("strings.Builder.String", 10, "() string"),
    scalar("strings.Builder.Len", 10, "() int"),
    scalar("strings.Builder.Reset", 10, "()"),
    scalar("strconv.Itoa", 8, "(int) string"),
    scalar("strconv.Atoi", 8, "(string) (int, error)"),
    scalar("strconv.Quote", 8, "(string) string"),
    scalar("strconv.FormatInt", 8, "(int64, int) string"),
    scalar("strconv.FormatBool", 8, "(bool) string"),
    scalar("strconv.FormatFloat", 8, "(float64, byte, int, int) string"),
    scalar("utf8.RuneCountInString", 8, "(string) int"),
    scalar("math.Abs", 8, "(float64) float64"),
    scalar("math.Ceil", 8, "(float64) float64"),
    scalar("math.Floor", 8, "(float64) float64"),
    scalar("math.Max", 8, "(float64, float64) float64"),
    scalar("math.Min", 8, "(float64, float64) float64"),
    scalar("math.Round", 10, "(float64) float64"),
    scalar("math.Sqrt", 8, "(float64) float64"),
];

impl Routine {
    pub(crate) fn exists_in(&self, release: Release) -> bool {
        release.minor() >= self.since
    }

    pub(crate) fn since(&self) -> u8 {
        self.since
    }
}

/// Constants as `(path, since, expression)`.
#[rustfmt::skip]
pub(crate) const CONSTANTS: &[(&str, u8, &str)] = &[
    ("math.MaxInt8", 8, "1<<7 - 1"), ("math.MinInt8", 8, "-1 << 7"), ("math.MaxUint8", 8, "1<<8 - 1"),
    ("math.MaxInt16", 8, "1<<15 - 1"), ("math.MinInt16", 8, "-1 << 15"), ("math.MaxUint16", 8, "1<<16 - 1"),
    ("math.MaxInt32", 8, "1<<31 - 1"), ("math.MinInt32", 8, "-1 << 31"), ("math.MaxUint32", 8, "1<<32 - 1"),
    ("math.MaxInt64", 8, "1<<63 - 1"), ("math.MinInt64", 8, "-1 << 63"), ("math.MaxUint64", 8, "1<<64 - 1"),
    ("math.MaxInt", 17, "1<<(8*unsafe.Sizeof(0)-1) - 1"), ("math.MinInt", 17, "-1 << (8*unsafe.Sizeof(0) - 1)"),
    ("math.Pi", 8, "3.14159265358979323846264338327950288419716939937510582097494459"),
    ("math.MaxUint", 17, "1<<(8*unsafe.Sizeof(0)) - 1"),
];

/// Types as `(path, since, definition)`. A later row for a path replaces an earlier one from its release on.
///
/// A definition has the real type's layout. Its unexported fields are named for what they hold.
#[rustfmt::skip]
const TYPES: &[(&str, u8, &str)] = &[
    ("cmp.Ordered", 21, "interface{ ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | \
                         ~uint64 | ~uintptr | ~float32 | ~float64 | ~string }"),
    ("errors.errorString", 8, "struct{ s string }"),
    ("fmt.Stringer", 8, "interface{ String() string }"),
    ("sort.Interface", 8, "interface{ Len() int; Less(int, int) bool; Swap(int, int) }"),
    ("sort.IntSlice", 8, "[]int"),
    ("sort.StringSlice", 8, "[]string"),
    ("sort.reverse", 8, "struct{ sort.Interface }"),
    ("strings.Builder", 10, "struct{ addr *strings.Builder; buf []byte }"),
    ("time.Time", 8, "struct{ sec int64; nsec int32; loc *struct{} }"),
    ("time.Time", 9, "struct{ wall uint64; ext int64; loc *struct{} }"),
    ("time.Duration", 8, "int64"),
    ("time.Month", 8, "int"),
    ("sync.Mutex", 8, "struct{ state int32; sema uint32 }"),
    ("big.Int", 8, "struct{ neg bool; abs []uintptr }"),
    ("reflect.Value", 8, "struct{ typ, ptr unsafe.Pointer; flag uintptr }"),
    ("reflect.Type", 8, "interface{}"),
    ("context.Context", 8, "interface{}"),
    ("io.Reader", 8, "interface{}"),
    ("io.Writer", 8, "interface{}"),
    ("net.IP", 8, "[]byte"),
    ("json.RawMessage", 8, "[]byte"),
    ("sql.NullString", 8, "struct{ String string; Valid bool }"),
    ("sql.NullInt64", 8, "struct{ Int64 int64; Valid bool }"),
];

/// The first release with the type, and its definition in `release` or, before that, in the first.
pub(crate) fn type_definition(path: &str, release: Release) -> Option<(&'static str, u8, &'static str)> {
    let rows = || TYPES.iter().filter(|row| row.0 == path);
    let first = rows().next()?;
    Some((first.0, first.1, rows().rfind(|row| row.1 <= release.minor()).unwrap_or(first).2))
}

pub(crate) fn type_paths() -> impl Iterator<Item = &'static str> {
    TYPES.iter().map(|row| row.0)
}

/// A package that blocks may name.
#[derive(Debug, PartialEq)]
pub(crate) struct Package {
    pub(crate) path: &'static str,
    pub(crate) since: u8,
    /// Whether Go blocks may use it. The others only lend their types to `elem`.
    pub(crate) runs: bool,
}

impl Package {
    pub(crate) fn name(&self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

const fn package(path: &'static str, since: u8, runs: bool) -> Package {
    Package { path, since, runs }
}

#[rustfmt::skip]
pub(crate) const PACKAGES: &[Package] = &[
    package("bytes", 8, true), package("cmp", 21, true), package("errors", 8, true), package("fmt", 8, true),
    package("math", 8, true), package("slices", 21, true), package("sort", 8, true), package("strconv", 8, true),
    package("strings", 8, true), package("unicode/utf8", 8, true), package("unsafe", 8, true),
    package("bufio", 8, false), package("context", 8, false), package("database/sql", 8, false),
    package("encoding/json", 8, false), package("io", 8, false), package("iter", 23, false), package("log", 8, false),
    package("maps", 21, false), package("math/big", 8, false), package("math/rand", 8, false),
    package("net", 8, false), package("net/http", 8, false), package("os", 8, false), package("reflect", 8, false),
    package("regexp", 8, false), package("runtime", 8, false), package("sync", 8, false),
    package("sync/atomic", 8, false), package("testing", 8, false), package("time", 8, false),
    package("unicode", 8, false),
];
