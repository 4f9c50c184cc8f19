//! Tests of where the library's allocations are not known, of `sync.Pool` and `runtime.MemStats`, and of the bytes that the
//! library copies. What real Go allocates is in `tests/recorded/src/library_allocations.md`.

use crate::support::{go, refused, runs};

/// A program that runs `before`, and then prints `shown` about the `MemStats` in `a` and `b` from around `work`.
fn measured(before: &str, work: &str, shown: &str) -> String {
    let reads = format!("var a, b runtime.MemStats\nruntime.ReadMemStats(&a)\n{work}\nruntime.ReadMemStats(&b)");
    go("go=1.24", &format!("var kept []byte\nfunc main() {{\n{before}\n{reads}\nprint({shown})\n}}"))
}

#[test]
fn every_function_whose_allocations_are_modelled_has_a_probe() {
    let probes = include_str!("../recorded/src/library_allocations.md");
    // `os.Exit` does not return, and package `testing` is what the recorded benchmarks and tests are made of.
    let can_be_probed = |path: &&str| *path != "os.Exit" && !path.starts_with("testing.");
    let mut lacking = mdbook_slicegrow::oracle::counted_library_paths();
    lacking.retain(|path| can_be_probed(path) && !probes.contains(&format!("(\"{path}\", func() {{")));
    assert!(lacking.is_empty(), "add probes to tests/recorded/src/library_allocations.md for {lacking:?}");
}

#[test]
fn only_the_difference_between_two_reads_can_be_shown() {
    let work = "kept = make([]byte, 100)";
    assert_eq!(
        runs(&measured("", work, "b.Mallocs-a.Mallocs, \" \", b.TotalAlloc-a.TotalAlloc"))[0]["output"],
        "1 112"
    );
    for shown in
        ["b.Mallocs", "b.TotalAlloc>>20", "b.TotalAlloc/1024-a.TotalAlloc/1024", "b.Mallocs%2", "a.Mallocs > 1000"]
    {
        refused(&measured("", work, shown), "undecidable", "the runtime has allocated for itself");
    }
    refused(&measured("", work, "b.NumGC-a.NumGC"), "unsupported", "MemStats.NumGC");
}

#[test]
fn a_difference_that_includes_something_unknown_is_refused() {
    let lookups = "for range 99 { _ = fmt.Sprint(struct{}{}) }";
    for (before, work, words) in [
        ("", "_ = fmt.Sprint(1)", "pool"),
        ("_ = fmt.Sprint(1)", "_ = fmt.Sprint(\"a longer text\")", "pool"),
        ("_ = fmt.Sprint(1)\nruntime.GC()", "_ = fmt.Sprint(1)", "pool"),
        ("", "fmt.Print()", "pool"),
        ("var pool sync.Pool", "pool.Get()", "pool"),
        ("_ = fmt.Sprint(strings.Repeat(\"-\", 99))", "_ = fmt.Sprintf(\"%p\", &kept)", "fmt.Sprintf"),
        ("", "runtime.GC()", "runtime.GC"),
        ("", "json.Marshal(1)", "json.Marshal"),
        ("var buffer bytes.Buffer", "buffer.UnreadByte()", "bytes.Buffer.UnreadByte"),
        ("", "kept = make([]byte, 3<<20)", "garbage collector"),
        ("kept = make([]byte, 3<<20)", "", "garbage collector"),
        ("kept = make([]byte, 3<<20)\nruntime.GC()", "kept = make([]byte, 2<<20)", "garbage collector"),
        (lookups, lookups, "cache"),
    ] {
        refused(&measured(before, work, "b.Mallocs-a.Mallocs"), "undecidable", words);
        assert_eq!(runs(&measured(before, work, "b.Mallocs >= a.Mallocs"))[0]["output"], "true");
    }
    let after_collection =
        measured("kept = make([]byte, 3<<20)\nruntime.GC()", "kept = make([]byte, 99)", "b.Mallocs-a.Mallocs");
    assert_eq!(runs(&after_collection)[0]["output"], "1");
}

#[test]
fn the_least_of_several_unknown_differences_is_unknown() {
    let code = "var a, b runtime.MemStats\nleast := ^uint64(0)\nfor range 3 {\nruntime.ReadMemStats(&a)\njson.Marshal(1)\n\
                runtime.ReadMemStats(&b)\nleast = min(least, b.Mallocs-a.Mallocs)\n}\nprint(least)";
    refused(&go("go=1.24", code), "undecidable", "json.Marshal");
}

#[test]
fn what_a_pool_keeps_through_a_collection_is_left_to_chance() {
    let program = |between: &str| {
        go(
            "go=1.24",
            &format!(
                "var kept []byte\nvar pool sync.Pool\nfunc main() {{\npool.Put(1)\n{between}\nfmt.Print(pool.Get())\n}}"
            ),
        )
    };
    assert_eq!(runs(&program("kept = make([]byte, 1<<20)"))[0]["output"], "1");
    for between in ["runtime.GC()", "for range 9 { kept = make([]byte, 1<<20) }"] {
        refused(&program(between), "undecidable", "whether this pool has kept its items");
    }
    refused(&program("copied := pool\ncopied.Get()"), "unsupported", "a copy of a sync.Pool");
}

#[test]
fn an_average_is_refused_only_if_a_cold_pool_could_change_it() {
    let program = |runs: usize| {
        let work = "func() { n++; _ = fmt.Sprint(strings.Repeat(\"-\", 2+min(n, 2)*5)) }";
        go("go=1.24", &format!("n := 0\nprint(int(testing.AllocsPerRun({runs}, {work})))"))
    };
    refused(&program(1), "undecidable", "pool");
    let collecting = "var kept []byte\nprint(testing.AllocsPerRun(9, func() { kept = fmt.Append(make([]byte, 9<<20)[:0], 1) }), len(kept))";
    refused(&go("go=1.24", collecting), "undecidable", "how often the garbage collector");
    // Real Go 1.24 prints 2.
    assert_eq!(runs(&program(100))[0]["output"], "2");
}

#[test]
fn a_long_sort_whose_comparison_allocates_is_not_counted() {
    let work = "sort.Slice(s, func(i, j int) bool { return strconv.Itoa(s[i]) < strconv.Itoa(s[j]) })";
    let before = "var s []int\nfor i := range 30 { s = append(s, 100+i*7%30) }";
    refused(&measured(before, work, "b.Mallocs-a.Mallocs"), "undecidable", "`sort`");
}

#[test]
fn printing_is_no_part_of_the_cost() {
    let code = "s := make([]int, 9)\nfmt.Println(s, map[int]int(nil))\nfmt.Fprintf(os.Stdout, \"%v\", s)";
    let cost = &runs(&go("go=1.24 show=cost", code))[0]["cost"];
    assert_eq!([&cost["allocs"], &cost["bytes"]], [1, 80]);
}

#[test]
fn the_bytes_that_the_library_copies_are_counted() {
    for (call, copied) in [
        ("_ = slices.Insert(s[:9], 2, 7)", 8 * (7 + 1)),
        ("_ = slices.Insert(s, 2, 7)", 8 * (10 + 1)),
        ("_ = slices.Delete(s, 2, 4)", 8 * 6),
        ("_ = slices.Replace(s, 2, 3, 7)", 8),
        ("_ = slices.Clone(s)", 8 * 10),
        ("_ = slices.Concat(s, s)", 8 * 20),
        ("_ = slices.Grow(s, 1)", 8 * 10),
        ("_ = strings.Join([]string{\"ab\", \"c\"}, \",\")", 4),
        ("new(bytes.Buffer).WriteString(\"abc\")", 3),
        ("var b strings.Builder\nb.WriteString(\"12345678\")\nb.WriteString(\"9\")", 8 + 8 + 1),
        ("strings.NewReader(\"abc\").Read(make([]byte, 2))", 2),
        ("slices.SortFunc(s, cmp.Compare[int])", 0),
    ] {
        let block = go("go=1.24 show=cost", &format!("s := make([]int, 10)\n_ = s\n{call}"));
        assert_eq!(runs(&block)[0]["cost"]["copied"], copied, "{call}");
    }
}
