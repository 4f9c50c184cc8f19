//! Tests of where the standard library is refused, and of how its calls appear in views. Its results are checked in
//! `tests/recorded`.

use std::collections::BTreeSet;

use mdbook_slicegrow::Format;
use regex::Regex;

use crate::support::{capacities, go, markdown, page, refused, runs};

const LARGE_MAP: &str = "m := map[int]int{}\nfor i := range 50 {\n\tm[i] = i % 7\n}\n";

#[test]
fn a_result_that_hangs_on_a_maps_order_is_refused() {
    for code in [
        "for k := range m { print(k) }",
        "last := 0\nfor k := range m { last = k }\nprint(last)",
        "n := 0\nfor k := range m { n = 2*n + k }\nprint(n)",
        "n := 1\nfor k := range m { n += k; n *= 3 }\nprint(n)",
        "n, t := 0, 0\nfor k := range m { n += k; t += n }\nprint(t)",
        "n := 0\np := &n\nfor k := range m { n += k + *p }\nprint(n)",
        "x := 0.0\nfor k := range m { x += 1 / float64(k+1) }\nprint(x)",
        "n := 0\nfor k := range m { if k == 9 { break }; n++ }\nprint(n)",
        "n := 0\nfor k := range m { if k == 9 { n = 1 }; if k == 8 { n = 2 } }\nprint(n)",
        "var s []int\nfor k := range m { s = append(s, k) }\nprint(s[0])",
        "var s []int\nfor k := range m { s = append(s, k) }\nsort.Ints(s[:9])\nprint(s[0])",
        "s := make([]int, 0, 4)\nt := s[:4]\nfor k := range m { s = append(s, k) }\nsort.Ints(s)\nprint(t[0])",
        "by := map[int]int{}\nfor k, v := range m { by[v] = k }\nprint(by[0])",
        "for k := range m { m[(k+1)%50] += m[k] }\nprint(m[0])",
        "n := 0\nfor k, v := range m { m[(k+1)%50]++; n += v }\nprint(n)",
        "n := 0\nfor k := range m { delete(m, k+1); n++ }\nprint(n)",
        "s := []int{1}\nn := 0\nfor k := range m { n += s[k] }",
        "s, i := make([]int, 50), 0\nfor k := range m { s[i] = k; i++ }\nprint(s[0])",
        "n := map[float64]int{}\nfor _, v := range m { n[0*float64(v-3)]++ }\nfmt.Print(n)",
        "s, n := []int{0}, 0\nfor k := range m { n += slices.Index(s, 1); s[0] += k }\nprint(n)",
        "s := []int{2, 1}\nfor k := range m { if k < 3 { slices.Reverse(s) } }\nprint(s[0])",
        "var b strings.Builder\nfor k := range m { b.WriteByte(byte(k)) }\nprint(b.String())",
        "for k := range m { if strconv.FormatInt(7, k) == \"7\" { break } }",
        "type T int\nfunc (t T) String() string { print(int(t)); return \"\" }\nfor k := range m { _ = fmt.Sprint([]T{T(k)}) }",
        "print(slices.Collect(maps.Keys(m))[0])",
        "by := map[int]int{}\nfor v := range maps.Values(m) { by[v] = by[v]*2 + v }\nfor k := range maps.Keys(m) { print(k) }",
        "keys := slices.SortedFunc(maps.Keys(m), func(a, b int) int { return m[a] - m[b] })\nprint(keys[0])",
    ] {
        refused(&go("", &format!("{LARGE_MAP}{code}")), "undecidable", "the result depends on");
    }
}

#[test]
fn the_growths_of_a_library_function_are_not_listed_in_a_maps_order() {
    let code = format!(
        "{LARGE_MAP}s, n := make([]int, 9), 0\nfor _, v := range m {{ t := slices.Clone(s[:v]); n += len(t) }}"
    );
    runs(&go("show=output", &code));
    refused(&go("show=table", &code), "undecidable", "order of this map");
}

#[test]
fn a_small_map_is_tried_in_every_order_where_one_cannot_stand_for_all() {
    let code = "var s []int\nfor _, v := range map[int]int{1: 5, 2: 5, 3: 5} {\n\ts = append(s, v)\n}\nfmt.Print(s)";
    assert_eq!(runs(&go("", code))[0]["output"], "[5 5 5]");
}

#[test]
fn what_go_leaves_to_chance_is_refused() {
    for (code, words) in [
        ("s := \"abc\"\nprint(cap(*(*[]byte)(unsafe.Pointer(&s))))", "left to chance"),
        ("s := \"abc\"\n(*(*[]byte)(unsafe.Pointer(&s)))[0] = 1", "bytes of a string"),
        ("a := [2]int{}\nprint(unsafe.Slice(&a[0], 3)[2])", "outside its array"),
        ("a := [2]int{}\n_ = unsafe.Add(unsafe.Pointer(&a), 3)", "inside a number"),
        ("a, b := 1, 2\nprint(uintptr(unsafe.Pointer(&a)) - uintptr(unsafe.Pointer(&b)))", "depends on an address"),
        ("print(unsafe.StringData(strconv.Itoa(42)) == unsafe.StringData(strconv.Itoa(42)))", "depends on an address"),
        (
            "a, b := []int{}, make([]int, 0)\nprint((*reflect.SliceHeader)(unsafe.Pointer(&a)).Data == (*reflect.SliceHeader)(unsafe.Pointer(&b)).Data)",
            "depends on an address",
        ),
        ("a := 1\nprint(int(uintptr(unsafe.Pointer(&a))))", "depends on an address"),
        ("s := []int{1}\n(*reflect.SliceHeader)(unsafe.Pointer(&s)).Len = 2\nprint(len(s))", "not valid"),
        (
            "a, b := make(chan int, 1), make(chan int, 1)\nselect {\ncase a <- 1:\ncase b <- 1:\n}\nprint(len(a))",
            "ready cases",
        ),
        (
            "type w struct{ kept []byte }\nfunc (w *w) Write(p []byte) (int, error) { w.kept = p; return 0, nil }\nx := &w{}\nfmt.Fprint(x, 1)\nprint(x.kept[0])",
            "only lent",
        ),
    ] {
        refused(&go("", code), "undecidable", words);
    }
}

#[test]
fn views_show_the_librarys_arrays_under_the_authors_name() {
    // On real Go 1.21 and 1.27, `Builder.Grow(9)` gives the capacities 9 and 16, and `ReadAll` of 512 bytes gives 896
    // and 512.
    let builder = runs(&go("go=1.21,1.27 show=table", "var b strings.Builder\nb.Grow(9)"));
    assert_eq!(builder.iter().map(capacities).collect::<Vec<_>>(), [[9], [16]]);
    let all = runs(&go("go=1.21 show=table", "data, _ := io.ReadAll(bytes.NewReader(make([]byte, 512)))"));
    assert_eq!(capacities(&all[0]), [512, 896]);
    let own_iterator = "s := slices.Collect(func(yield func(int) bool) {\n\tfor i := 0; i < 9 && yield(i); i++ {\n\t}\n})\nfmt.Println(s)";
    for run in runs(&go("go=1.23,1.24 show=table", own_iterator)) {
        assert_eq!(capacities(&run), [1, 2, 4, 8, 16]);
    }
    let page = markdown(&go("show=table,explain,cost,memory", "var b bytes.Buffer\nfmt.Fprint(&b, 12)"));
    assert!(page.contains("`b` · Go") && page.contains("asks for 64 bytes") && page.contains("b.buf"), "{page}");
}

#[test]
fn a_buffer_that_is_written_to_has_its_arrays_under_its_own_name() {
    let code = "var to bytes.Buffer\nfrom := bytes.NewBufferString(\"abc\")\nfrom.WriteTo(&to)";
    let page = markdown(&go("show=table", code));
    assert!(page.contains("`to` · Go") && !page.contains("`from` · Go"), "{page}");
}

/// A method of an unexported type as an author writes it, such as `binary.BigEndian.Uint16`.
fn by_variable(path: &str) -> String {
    path.replace(".bigEndian", ".BigEndian").replace(".littleEndian", ".LittleEndian")
}

#[test]
fn the_manual_lists_the_librarys_functions() {
    let page = include_str!("../../book/go-subset.md");
    let table = page.split("| Package | Functions and methods |").nth(1).unwrap().split("\n\n").next().unwrap();
    let row = |row: &'static str| {
        let mut names = row.split('`').skip(1).step_by(2);
        let package = names.next();
        names.map(move |name| format!("{}.{name}", package.unwrap()))
    };
    let listed: BTreeSet<_> = table.lines().flat_map(row).collect();
    let paths = mdbook_slicegrow::oracle::library_paths();
    assert_eq!(listed, paths.into_iter().map(by_variable).collect());
}

/// `declarations.txt` has lines such as `slices.Clip 21 func Clip[S ~[]E, E any](S) (S)`, read from real toolchains.
#[test]
fn each_function_is_declared_with_its_real_signature() {
    let line = Regex::new(r"^(\S+) \d+ func (?:\((\S+)\) )?(\w+)(\[.*?\])?\((.*)\) (\(.*\))$").unwrap();
    // `reflect.Value.Pointer` gives an address as a number, which a program with random numbers may not do.
    let (mut reflection, mut others) = (String::new(), "import randv2 \"math/rand/v2\"\n".to_owned());
    for (number, recorded) in include_str!("../../src/go/library/declarations.txt").lines().enumerate() {
        let parts = line.captures(recorded).unwrap();
        let (path, name, params, results) = (&parts[1], &parts[3], &parts[5], &parts[6]);
        let type_params = parts.get(4).map_or("", |list| list.as_str());
        let assignment = if let Some(receiver) = parts.get(2).map(|found| found.as_str()).filter(|ty| ty.contains('.'))
        {
            format!("var receiver {receiver}; var _ func({params}) {results} = receiver.{name}")
        } else {
            // This turns `[S ~[]E, E any]` into `[S, E]`.
            let names: Vec<_> = type_params.split(", ").filter_map(|param| param.split(' ').next()).collect();
            let arguments = if type_params.is_empty() { String::new() } else { format!("{}]", names.join(", ")) };
            format!("var _ func({params}) {results} = {}{arguments}", by_variable(path))
        };
        let code = if path.starts_with("reflect.") { &mut reflection } else { &mut others };
        *code += &format!("func check{number}{type_params}() {{ {assignment} }}\n");
    }
    runs(&go("", &reflection));
    runs(&go("", &others));
}

#[test]
fn a_long_sort_by_anything_but_an_order_of_its_elements_is_refused() {
    for count in [30, 3000] {
        for sort in [
            "t := slices.Clone(s)\nsort.Slice(t, func(i, j int) bool { return s[i] < s[j] })",
            "sort.SliceStable(s[1:], func(i, j int) bool { return s[i] < s[j] })",
            "sort.Slice(s, func(i, j int) bool { return i > j })",
            "slices.SortFunc(s, func(a, b int16) int { return int(a - b) })",
            "slices.SortStableFunc(s, func(a, b int16) int { return (int(a) - int(b)) / 9000 })",
        ] {
            let code = format!("var s []int16\nfor i := range {count} {{ s = append(s, int16(i*7919)) }}\n{sort}");
            refused(&go("go=1.27", &code), "undecidable", "sort");
        }
    }
}

#[test]
fn a_long_sort_by_methods_needs_a_swap_that_only_swaps() {
    let program = |swap: &str| {
        let methods =
            "func (s T) Len() int { return len(s) }\nfunc (s T) Less(i, j int) bool { return s[i][0] < s[j][0] }";
        let sort =
            "var s T\nfor i := range 30 { s = append(s, [2]int{i * 7 % 30, i}) }\nsort.Sort(s)\nprint(s[1][1], swaps)";
        go(
            "",
            &format!(
                "type T [][2]int\nvar swaps int\n{methods}\nfunc (s T) Swap(i, j int) {{ {swap} }}\nfunc main() {{\n{sort}\n}}"
            ),
        )
    };
    assert_eq!(runs(&program("s[i], s[j] = s[j], s[i]"))[0]["output"], "130");
    for swap in [
        "s[i], s[j] = s[j], s[i]; swaps++",
        "s[i], s[j] = s[j], s[i]; s[i][1]++",
        "s[i], s[j] = s[j], s[i]; s[0][1] = 99",
        "s[i], s[j] = s[j], s[i]; print(i)",
        "s[i][0], s[j][0] = s[j][0], s[i][0]",
        "s[i] = s[j]",
    ] {
        refused(&program(swap), "undecidable", "sort");
    }
}

const LONG_SORT: &str =
    "s := strings.Fields(\"q w e r t y u i o p a s d f\")\nsort.Slice(s, func(i, j int) bool {\nBODY\n})\nprint(s[0])";

/// Go 1.27 makes 43 comparisons here. The model finds the same order with several times as many, so it must not count
/// what the comparisons allocate.
#[test]
fn the_arrays_of_a_long_sorts_comparisons_are_not_counted() {
    let code = LONG_SORT.replace("BODY", "pair := append([]string(nil), s[i], s[j], \"\")\nreturn pair[0] < pair[1]");
    for view in ["cost", "table", "chart", "explain", "escape", "memory", "steps"] {
        refused(&go(&format!("show={view}"), &code), "undecidable", "which comparisons");
    }
    let run = &runs(&go("show=output", &code))[0];
    assert_eq!((&run["output"], &run["growths_omitted"]), (&"a".into(), &"undecidable".into()));
    assert_eq!(run.get("arrays"), None);
}

#[test]
fn pictures_step_over_a_long_sorts_comparisons() {
    let steps = |body| page(&go("show=steps", &LONG_SORT.replace("BODY", body)), Format::Html).matches("<svg").count();
    assert_eq!(steps("a, b := s[i:], s[j:]\nreturn a[0] < b[0]"), steps("return s[i] < s[j]"));
    let code = LONG_SORT.replace("BODY", "a := s[i:] // snapshot\nreturn a[0] < s[j]");
    refused(&go("show=memory", &code), "undecidable", "which comparisons");
}

/// Real Go 1.24 and 1.25 inline the function literal, which delays its deferred call, and print `after` first.
#[test]
fn a_defer_that_an_inlined_literal_would_delay_is_refused() {
    let code = "func() {\nfor range slices.Values([]int{1}) { defer println(1) }\n}()\nprintln(\"after\")";
    for release in ["go=1.24", "go=1.25"] {
        refused(&go(release, code), "unsupported", "too late");
    }
}

#[test]
fn small_variables_that_may_share_an_allocation_are_not_counted() {
    let counted = |work: &str| {
        let state = "var p, q *int\nvar s []int\nvar f = func() {}\nf = func() { s = nil }";
        format!(
            "{state}\nprint(int(testing.AllocsPerRun(1, func() {{ {work}; p, q = &a, &b }})), p == q, len(s), f == nil)"
        )
    };
    for work in
        ["a := 1; copy(s, s); b := 2", "defer f(); a := 1; f(); b := 2", "a := 1; one := [1]int{a}; b := one[0]"]
    {
        assert_eq!(runs(&go("go=1.24", &counted(work)))[0]["output"], "2false0false");
        refused(&go("go=1.25", &counted(work)), "undecidable", "whether the compiler puts this value on the heap");
    }
}

#[test]
fn what_a_release_does_in_its_own_way_is_refused() {
    let counted = |call: &str| format!("n := 0\nprint(testing.AllocsPerRun(1, func() {{ n = {call} }}), n)");
    refused(&go("go=1.17", &counted("len(strings.Trim(\" a \", \" o\"))")), "undecidable", "before Go 1.21");
    refused(&go("", "print(unicode.IsLower('\\u0295'))"), "unsupported", "U+0295");
    refused(&go("go=1.11", "print(strings.Map(unicode.ToUpper, \"\\xff\"))"), "unsupported", "not UTF-8");
    let changed =
        "b := []byte{1, 2}\nm := map[string]int{unsafe.String(&b[0], 2): 1}\nb[1] = 3\nfor k := range m { print(k) }";
    refused(&go("", changed), "undecidable", "bytes of a key");
}

#[test]
fn what_a_reflect_value_leaves_to_addresses_or_hidden_fields_is_refused() {
    for (code, words) in [
        ("print(reflect.ValueOf(s) == reflect.ValueOf(s))", "comparing two values"),
        ("print(reflect.DeepEqual(reflect.ValueOf(s), reflect.ValueOf(s)))", "comparing two values"),
        ("_ = map[reflect.Value]int{reflect.ValueOf(s): 1}", "comparing two values"),
        ("print(reflect.ValueOf(bytes.Buffer{}).NumField(), len(s))", "library type"),
        ("print(reflect.ValueOf(len(s)).Len())", "reflect.Value.Len of this int Value"),
        ("reflect.ValueOf(s[0]).SetInt(2)", "reflect.Value.SetInt"),
    ] {
        refused(&go("", &format!("s := []int{{1}}\n{code}")), "unsupported", words);
    }
    refused(&go("", "print(reflect.ValueOf([]int{1}).Pointer() % 64)"), "undecidable", "address");
}

#[test]
fn the_clock_reaches_the_page_through_no_duration() {
    for code in [
        "fmt.Println(d.Seconds())",
        "fmt.Println(len(d.String()))",
        "fmt.Println(d.Round(time.Hour) == 0)",
        "fmt.Println(reflect.ValueOf(&d).Elem().Int())",
        "w := bufio.NewWriter(os.Stdout)\nw.WriteByte(byte(d))\nw.Flush()",
        "b := make([]byte, 8)\nbinary.BigEndian.PutUint64(b, uint64(d))\nfmt.Println(b)",
        "if d > time.Hour { goto end }\nfmt.Println(1)\nend:",
        "n := 0\nagain:\nif n++; time.Duration(n) < d%9 { goto again }\nfmt.Println(n)",
    ] {
        let code = format!("d := time.Since(time.Now())\n{code}");
        refused(&go("show=output", &code), "undecidable", "on the clock");
    }
}

#[test]
fn a_goto_beside_a_constant_if_is_refused_on_the_release_that_keeps_the_if() {
    let code = "n := 1\nvar s []byte\nif true {\nagain:\nif n++; n < 3 { goto again }\n}\ns = []byte(string(rune(n)))\nprintln(len(s))";
    refused(&go("go=1.21", code), "unsupported", "constant `if`");
    assert_eq!(runs(&go("go=1.22", code))[0]["output"], "1\n");
}
