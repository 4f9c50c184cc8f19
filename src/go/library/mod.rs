//! The part of the standard library that blocks may name: what each member is, and since when.

mod attributes;
mod facts;
mod routines;

pub(crate) use self::attributes::{Attributes, Panics, Temporaries};
pub(crate) use self::facts::{Facts, Leak};
pub(crate) use self::routines::{Routine, Variable, routine, routines, routines_of, variable};

/// Constants as `(path, since, expression)`.
#[rustfmt::skip]
const CONSTANTS: &[(&str, u8, &str)] = &[
    ("math.MaxInt8", 8, "1<<7 - 1"), ("math.MinInt8", 8, "-1 << 7"), ("math.MaxUint8", 8, "1<<8 - 1"),
    ("math.MaxInt16", 8, "1<<15 - 1"), ("math.MinInt16", 8, "-1 << 15"), ("math.MaxUint16", 8, "1<<16 - 1"),
    ("math.MaxInt32", 8, "1<<31 - 1"), ("math.MinInt32", 8, "-1 << 31"), ("math.MaxUint32", 8, "1<<32 - 1"),
    ("math.MaxInt64", 8, "1<<63 - 1"), ("math.MinInt64", 8, "-1 << 63"), ("math.MaxUint64", 8, "1<<64 - 1"),
    ("math.MaxInt", 17, "1<<(8*unsafe.Sizeof(0)-1) - 1"), ("math.MinInt", 17, "-1 << (8*unsafe.Sizeof(0) - 1)"),
    ("math.Pi", 8, "3.14159265358979323846264338327950288419716939937510582097494459"),
    ("math.MaxUint", 17, "1<<(8*unsafe.Sizeof(0)) - 1"),
    ("math.E", 8, "2.71828182845904523536028747135266249775724709369995957496696763"),
    ("math.Sqrt2", 8, "1.41421356237309504880168872420969807856967187537694807317667974"),
    ("math.MaxFloat32", 8, "340282346638528859811704183484516925440.0"),
    ("math.MaxFloat64", 8, "1.797693134862315708145274237317043567981e+308"),
    ("bits.UintSize", 9, "32 << (^uint(0) >> 63)"), ("bytes.MinRead", 8, "512"), ("strconv.IntSize", 8, "32 << (^uint(0) >> 63)"),
    ("utf8.RuneError", 8, "'\\uFFFD'"), ("utf8.RuneSelf", 8, "0x80"), ("utf8.MaxRune", 8, "'\\U0010FFFF'"), ("utf8.UTFMax", 8, "4"),
    ("unicode.MaxASCII", 8, "'\\x7F'"), ("unicode.MaxRune", 8, "'\\U0010FFFF'"), ("unicode.ReplacementChar", 8, "'\\uFFFD'"),
    ("reflect.Pointer", 18, "Ptr"),
];

/// `reflect`'s constants, in the order of their values.
#[rustfmt::skip]
pub(crate) const KINDS: [&str; 27] = [
    "Invalid", "Bool", "Int", "Int8", "Int16", "Int32", "Int64", "Uint", "Uint8", "Uint16", "Uint32", "Uint64", "Uintptr",
    "Float32", "Float64", "Complex64", "Complex128", "Array", "Chan", "Func", "Interface", "Map", "Ptr", "Slice", "String",
    "Struct", "UnsafePointer",
];

/// With its first release and its expression.
pub(crate) fn constant(path: &str) -> Option<(u8, String)> {
    let kind = path.strip_prefix("reflect.").and_then(|name| KINDS.iter().position(|kind| *kind == name));
    let listed =
        || CONSTANTS.iter().find(|constant| constant.0 == path).map(|constant| (constant.1, constant.2.to_owned()));
    kind.map(|kind| (0, format!("Kind({kind})"))).or_else(listed)
}

/// Types as `(path, since, definition)`. A later row for a path replaces an earlier one from its release on.
///
/// A definition has the real type's layout. Its unexported fields are named for what they hold.
#[rustfmt::skip]
const TYPES: &[(&str, u8, &str)] = &[
    ("cmp.Ordered", 21, "interface{ ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | \
                         ~uint64 | ~uintptr | ~float32 | ~float64 | ~string }"),
    ("bytes.Buffer", 8, "struct{ buf []byte; off int; bootstrap [64]byte; lastRead int }"),
    ("bytes.Buffer", 10, "struct{ buf []byte; off int; bootstrap [64]byte; lastRead int8 }"),
    ("bytes.Buffer", 12, "struct{ buf []byte; off int; lastRead int8 }"),
    ("bytes.Reader", 8, "struct{ s []byte; i int64; prevRune int }"),
    ("strings.Reader", 8, "struct{ s string; i int64; prevRune int }"),
    ("errors.errorString", 8, "struct{ s string }"),
    ("errors.joinError", 8, "struct{ errs []error }"),
    ("fmt.wrapError", 8, "struct{ msg string; err error }"),
    ("fmt.wrapErrors", 8, "struct{ msg string; errs []error }"),
    ("iter.Seq", 23, "[V any] func(func(V) bool)"),
    ("iter.Seq2", 23, "[K, V any] func(func(K, V) bool)"),
    ("os.File", 8, "struct{ file *int }"),
    ("runtime.Error", 8, "interface{ error; RuntimeError() }"),
    ("runtime.failure", 8, "struct{ text string }"),
    ("strconv.NumError", 8, "struct{ Func, Num string; Err error }"),
    ("sync.RWMutex", 8, "struct{ w Mutex; sems [2]uint32; readers, waiting int32 }"),
    ("sync.Once", 8, "struct{ done uint32; m Mutex }"),
    ("heap.Interface", 8, "interface{ sort.Interface; Push(any); Pop() any }"),
    ("sync.Locker", 8, "interface{ Lock(); Unlock() }"),
    ("unicode.RangeTable", 8, "struct{ r16, r32 []byte; latinOffset int }"),
    ("reflect.Kind", 8, "uint"),
    ("reflect.rtype", 8, "uintptr"),
    ("reflect.SliceHeader", 8, "struct{ Data uintptr; Len, Cap int }"),
    ("reflect.StringHeader", 8, "struct{ Data uintptr; Len int }"),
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
    ("reflect.Type", 8, "interface{ Align() int; Comparable() bool; Elem() Type; Kind() Kind; Len() int; Name() string; \
                         Size() uintptr; String() string }"),
    ("context.Context", 8, "interface{}"),
    ("io.Reader", 8, "interface{ Read([]byte) (int, error) }"),
    ("io.Writer", 8, "interface{ Write([]byte) (int, error) }"),
    ("io.ReadWriter", 8, "interface{ Reader; Writer }"),
    ("io.Closer", 8, "interface{ Close() error }"),
    ("io.StringWriter", 12, "interface{ WriteString(string) (int, error) }"),
    ("net.IP", 8, "[]byte"),
    ("json.RawMessage", 8, "[]byte"),
    ("sql.NullString", 8, "struct{ String string; Valid bool }"),
    ("sql.NullInt64", 8, "struct{ Int64 int64; Valid bool }"),
];

/// The first release with the type, and its definition in the release at hand or, before that, in the first.
pub(crate) fn type_definition(
    path: &str,
    is_at_least: impl Fn(u8) -> bool,
) -> Option<(&'static str, u8, &'static str)> {
    let rows = || TYPES.iter().filter(|row| row.0 == path);
    let first = rows().next()?;
    Some((first.0, first.1, rows().rfind(|row| is_at_least(row.1)).unwrap_or(first).2))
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
    package("encoding/json", 8, true), package("io", 8, true), package("iter", 23, true), package("log", 8, false),
    package("maps", 21, true), package("math/big", 8, false), package("math/rand", 8, false),
    package("net", 8, false), package("net/http", 8, false), package("os", 8, true), package("reflect", 8, true),
    package("regexp", 8, false), package("runtime", 8, true), package("sync", 8, true),
    package("sync/atomic", 8, false), package("testing", 8, true), package("time", 8, false),
    package("unicode", 8, true), package("io/ioutil", 8, true),
    package("container/heap", 8, true), package("math/bits", 9, true),
];

/// Whether the standard library has a package of this name, other than those of [`PACKAGES`].
pub(crate) fn is_other_package(name: &str) -> bool {
    include_str!("packages.txt").split_whitespace().any(|known| known == name)
}

/// What to use in place of something that stays refused.
pub(crate) fn alternative(path: &str) -> Option<&'static str> {
    let is = |starts: &[&str]| starts.iter().any(|start| path.starts_with(start));
    match () {
        _ if is(&["runtime.MemStats", "runtime.ReadMemStats", "testing.B", "time"]) => {
            Some("show=cost gives the allocations and the bytes copied, and testing.AllocsPerRun runs")
        }
        _ if is(&["rand", "math/rand"]) => Some("use fixed numbers, or a formula such as x = x * 48271 % 2147483647"),
        _ if is(&["log"]) => Some("its lines have the time in them; use fmt.Println"),
        _ => None,
    }
}
