//! The part of the standard library that blocks may name: what each member is, and since when.

mod facts;
mod routines;

pub(crate) use self::facts::{Facts, Leak};
pub(crate) use self::routines::{ROUTINES, Routine};
use crate::runtime::Release;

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

/// Whether the standard library has a package of this name, other than those of [`PACKAGES`].
pub(crate) fn is_other_package(name: &str) -> bool {
    include_str!("packages.txt").split_whitespace().any(|known| known == name)
}
