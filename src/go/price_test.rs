//! Tests that the evaluator charges steps for all its work, so that the limit on steps really bounds a run's time.
//!
//! Each instruction and each library function is run on large values. Its work is measured as the bytes that Rust
//! allocates, plus the bytes that the evaluator's heap lends out without charging. That must be in proportion to the
//! steps charged. The library calls are generated from the declarations, so a new function is covered at once.

use std::cell::Cell;
use std::collections::BTreeSet;

use regex::Regex;
use strum::VariantNames;

use super::code::{Instr, Other};
use super::library::routines;
use super::{ShownViews, Source};
use crate::diagnostic::Kind;
use crate::limits::Budget;
use crate::runtime::{Arch, Release, Target};

thread_local! {
    /// The bytes that the evaluator's heap has lent out, and left to the borrower to pay for.
    pub(super) static UNPAID_BYTES: Cell<u64> = const { Cell::new(0) };
}

/// Code that handles more bytes than this for each step charged fails the test. Copying is charged one step for 16
/// bytes, and this leaves a margin for code that goes over its data several times.
const MOST_BYTES_PER_STEP: i64 = 100;

/// Go declarations of the large operands that every tested piece of code can use.
const LARGE_VALUES: &str = "
type big [size]int
type named struct{ text string }
func (n named) String() string { return n.text }
func try(work func()) { defer func() { recover() }(); work() }
text := strings.Repeat(\" \", size)
raw, list, floats, words := []byte(text), make([]int, size), make([]float64, size), strings.Split(text, \"\")
table, n, x := map[int]int{}, 3, 1.5
for i := range size / 8 { table[i] = i }
var array big
var kept *int
var grown []struct{ a int }
var boxed any = list
";

/// Pieces of Go that together compile to every kind of instruction.
const INSTRUCTIONS: [&str; 15] = [
    "var a, b big; p := &a; *p = b; a = *p; if a == b { boxed = a }; _, _ = boxed.(big); _ = boxed.(big)",
    "s := []big{{}}; s[n-3] = s[0]; q := &s[0]; list[n] = list[1] + q[2]; var w struct{ a, b int; c [9]int }; v := w; w = v; r := &w; _ = &r.b",
    "n = (n*2-1)%7 + 1<<n&1; x = x*x/x + float64(n); _ = int8(n) > 1 || n == 2; for i := 0; i < n; i++ { n = 3 }",
    "_ = append(list[:size:size], 1); _ = append(raw, text...); copy(list, list[1:]); clear(list); _ = (*big)(list); _ = make([]int, size, size+n)",
    "_ = text+text < text; _ = string(raw) == text; _ = []rune(text); _ = max(text, text); for range text { }",
    "m := map[string]big{}; m[text] = m[text]; delete(m, text); for k := range table { n = max(n, k%3) }",
    "c := make(chan big, 2); c <- array; select { case array = <-c: default: }",
    "var s fmt.Stringer = named{text}; f := s.String; _ = f(); _, _ = boxed.(error); defer func() { _ = array }(); panic(text)",
    "_ = cap(unsafe.Slice((*[2]int)(unsafe.Pointer(&list[0])), size/2)); _ = testing.AllocsPerRun(1, func() { _ = strconv.Quote(text) })",
    "for range func(yield func() bool) { yield() } { var zeroed big; zeroed[n] = 1; defer try(func() {}) }",
    "print(text[:size/64])",
    "var s []struct{ a int }; for range n { s = append(s, struct{ a int }{}) }; kept, grown = &s[0].a, s",
    "var s []int; for range n { s = append(s, 1) }; list = s; list = array[:]",
    "boxed = [2]any{array, func() int { n++; return n }()}; _ = map[int]int{n: len(strconv.Itoa(n))}",
    "testing.Benchmark(func(b *testing.B) { for range b.N { if text < text[n:] { list = make([]int, b.N%1) } } })",
];

/// A Go expression to pass for a parameter of type `ty`, which is large wherever the type allows.
fn argument(ty: &str) -> String {
    let function = |(params, result): (&str, &str)| format!("func{params}) (_ {result}) {{ return }}");
    match ty.trim_start_matches("...") {
        _ if ty == "...S" => "list, list".to_owned(),
        _ if ty.starts_with("func") && ty.ends_with(')') => format!("{ty} {{}}"),
        _ if ty.starts_with("func") => function(ty["func".len()..].split_once(") ").unwrap()),
        ty => match ty {
            "string" => "text",
            "[]byte" => "raw",
            "S" | "[]int" => "list",
            "any" => "boxed",
            "M" => "table",
            "[]string" => "words",
            "[]float64" => "floats",
            "[][]byte" => "[][]byte{raw, raw}",
            "int" | "int32" | "int64" | "uint" | "uint16" | "uint32" | "uint64" | "byte" | "rune" | "float64" => "10",
            "bool" => "true",
            "error" => "errors.New(text)",
            "io.Reader" | "*strings.Reader" => "strings.NewReader(text)",
            "*bytes.Reader" => "bytes.NewReader(raw)",
            "io.Writer" | "*bytes.Buffer" => "bytes.NewBuffer(raw)",
            "io.ByteReader" => "bytes.NewReader(raw)",
            "*bufio.Reader" => "bufio.NewReader(strings.NewReader(text))",
            "*bufio.Scanner" => "bufio.NewScanner(strings.NewReader(text))",
            "*bufio.Writer" => "bufio.NewWriter(io.Discard)",
            "bufio.SplitFunc" => "bufio.ScanWords",
            "bigEndian" => "binary.BigEndian",
            "littleEndian" => "binary.LittleEndian",
            "reflect.Value" => "reflect.ValueOf(array)",
            "*os.File" => "os.Stdout",
            "*unicode.RangeTable" => "unicode.Han",
            "iter.Seq[int]" => "slices.Values(list)",
            "iter.Seq2[int, int]" => "slices.All(list)",
            "heap.Interface" => "nil",
            "testing.BenchmarkResult" => "testing.BenchmarkResult{}",
            "rand.Source" => "rand.NewSource(1)",
            "randv2.Source" => "randv2.NewPCG(1, 2)",
            "time.Time" => "time.Now()",
            "time.Duration" => "time.Duration(1)",
            "time.Month" => "time.Month(1)",
            "reflect.Kind" => "reflect.Int",
            "sort.Interface" | "sort.IntSlice" => "sort.IntSlice(list)",
            "sort.StringSlice" => "sort.StringSlice(words)",
            ty => {
                return format!(
                    "new({})",
                    ty.strip_prefix('*').unwrap_or_else(|| panic!("{ty} needs an argument here"))
                );
            }
        }
        .to_owned(),
    }
}

/// A Go call of each function and method in `library/declarations.txt`.
fn library_calls() -> impl Iterator<Item = String> {
    let pattern = |text| Regex::new(text).unwrap();
    // The groups are the function's path, its receiver's type if it has one, its name, and its parameters' types.
    let parts = pattern(r"^(\S+) \d+ func (?:\((\S+)\) )?(\w+)(?:\[.*?\])?\((.*)\) \(.*\)$");
    // Type parameters are replaced by `S` for a slice, `M` for a map, and `int` for anything else.
    let renamed = [
        (pattern(r"\b(S\d|Slice)\b([^.]|$)"), "S$2"),
        (pattern(r"\b(M\d|Map)\b"), "M"),
        (pattern(r"(^|[^\w.]|\.\.\.)[EKVT]\d?\b"), "${1}int"),
    ];
    let parameter = pattern(r"func\(.*?\)( \w+)?|[^ ,\[]+\[[^\]]+\]|[^ ,]+");
    include_str!("library/declarations.txt").lines().map(move |line| {
        let found = parts.captures(line).unwrap();
        let params =
            renamed.iter().fold(found[4].to_owned(), |text, (from, to)| from.replace_all(&text, *to).into_owned());
        let args: Vec<_> = parameter.find_iter(&params).map(|ty| argument(ty.as_str())).collect();
        let callee = found
            .get(2)
            .map_or(found[1].to_owned(), |receiver| format!("{}.{}", argument(receiver.as_str()), &found[3]));
        format!("{callee}({})", args.join(", "))
    })
}

/// A program that runs `code` `turns` times on values of `size` elements, and ignores its panics.
fn program(code: &str, size: usize, turns: usize) -> String {
    format!(
        "import randv2 \"math/rand/v2\"\nconst size = {size}{LARGE_VALUES}for range {turns} {{ try(func() {{ {code} }}) }}"
    )
}

/// What one run of a program has cost.
struct Cost {
    steps: i64,
    /// The bytes that were allocated or lent out.
    bytes: i64,
}

fn measure(code: &str, size: usize, turns: usize) -> Cost {
    let text = program(code, size, turns);
    let budget = Budget::whole();
    let target = Target::new(Release::NEWEST, Arch::Amd64).unwrap();
    let source = Source::whole(&text, ShownViews::default(), true).unwrap();
    UNPAID_BYTES.set(0);
    let allocated = allocation_counter::measure(|| {
        let error =
            source.run(target, &budget).err().filter(|error| matches!(error.kind, Kind::Invalid | Kind::Internal));
        assert!(error.is_none(), "{code}: {error:?}");
    });
    Cost { steps: budget.spent(), bytes: (allocated.bytes_total + UNPAID_BYTES.get()) as i64 }
}

#[test]
fn nothing_is_free() {
    let mut rng = fastrand::Rng::with_seed(11);
    assert!(library_calls().count() >= routines().filter(|routine| routine.since > 0).count());
    let is_free = |code: &String| {
        let size = 8 * rng.usize(2_000..4_000);
        // Subtracting one run from the other cancels out the cost of compiling and of making the large values.
        let [once, thrice] = [1, 3].map(|turns| measure(code, size, turns));
        thrice.bytes - once.bytes > MOST_BYTES_PER_STEP * (thrice.steps - once.steps)
    };
    let free: Vec<_> = INSTRUCTIONS.map(str::to_owned).into_iter().chain(library_calls()).filter(is_free).collect();
    assert!(free.is_empty(), "{free:#?}");
}

#[test]
fn every_instruction_is_among_those_compared() {
    let mut missing: BTreeSet<_> = Instr::VARIANTS.iter().chain(Other::VARIANTS).copied().collect();
    // Some instructions appear only on arm64, or only for a bug of Go 1.26's compiler, so a second target is needed.
    let targets = [("1.27", Arch::Amd64), ("1.26", Arch::Arm64)]
        .map(|(release, arch)| Target::new(release.parse().unwrap(), arch).unwrap());
    for (code, target) in INSTRUCTIONS.iter().flat_map(|code| targets.map(|target| (code, target))) {
        let text = program(code, 100, 1);
        let compiled =
            Source::whole(&text, ShownViews::default(), true).unwrap().compile(target, &Budget::whole()).unwrap();
        for instr in compiled.executable.functions.iter().flat_map(|code| &code.instrs) {
            missing.remove(<&str>::from(instr));
            if let Instr::Other(_, other) = instr {
                missing.remove(<&str>::from(&**other));
            }
        }
    }
    // `Halt` is only in the sentinel frame's code, `CheckSameValue` only where a release's order of evaluation is
    // not known, and `Uncounted` only where an allocation is not. The other three are emitted only for claims and views.
    assert_eq!(missing, BTreeSet::from(["CheckSameValue", "Answer", "GrowAsIfRead", "Halt", "Returns", "Uncounted"]));
}
