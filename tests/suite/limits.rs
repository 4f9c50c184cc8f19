//! Tests that very large input gets a result or a refusal, and never crashes the plugin.

use crate::support::{capacities, go, markdown, refused, run, runs, settings};

#[test]
fn time_follows_the_rows_and_not_the_length() {
    assert!(capacities(&runs(&settings("until = 1_000_000_000_000"))[0]).last() >= Some(&1_000_000_000_000));
    let endless = &runs(&settings("until = 9_000_000_000_000_000_000\nappend = [1, 2, 3]"))[0];
    assert_eq!(endless["panic"], "runtime error: growslice: len out of range");
}

#[test]
fn blocks_rows_and_runs() {
    refused(&settings(&format!("# {}", "x".repeat(256 << 10))), "limit", "256 KiB");
    assert_eq!(capacities(&runs(&settings("elem = 'struct{}'\nuntil = 2000"))[0]).len(), 2000);
    refused(&settings("elem = 'struct{}'\nuntil = 2001"), "limit", "2000 times");
    refused(
        &go("show=table", "var s []struct{}\nfor range 2001 {\n\ts = append(s, struct{}{})\n}"),
        "limit",
        "2000 times",
    );
    let types = |count: u32| (1..=count).map(|len| format!("'[{len}]int'")).collect::<Vec<_>>().join(", ");
    assert_eq!(runs(&settings(&format!("go = 'all'\nelem = [{}]\nuntil = 2", types(100)))).len(), 2000);
    refused(&settings(&format!("go = 'all'\nelem = [{}]", types(101))), "limit", "2020 runs");
}

#[test]
fn nesting() {
    assert_eq!(runs(&settings(&format!("elem = '{}int'", "[]".repeat(200))))[0]["elem"]["size"], 24);
    refused(&settings(&format!("elem = '{}int'", "[]".repeat(201))), "limit", "200 levels");
    refused(&settings(&format!("go = {}{}", "[".repeat(5000), "]".repeat(5000))), "limit", "levels");
    let deep = |open: &str, middle: &str, close: &str, times: usize| {
        go("", &format!("x := 1\n{}{middle}{}", open.repeat(times), close.repeat(times)))
    };
    for (open, middle, close) in [
        ("(", "x", ")"),
        ("-", " x", ""),
        ("", "x", "+x"),
        ("", "x", ".f"),
        ("{", "", "}"),
        ("if x > 0 {} else ", "{}", ""),
        ("func() {", "", "}()"),
    ] {
        refused(&deep(&format!("{open} "), middle, close, 10_000), "limit", "200 levels");
    }
    assert_eq!(runs(&deep("func() {\n", "print(x)", "\n}()", 45))[0]["output"], "1");
    let chain: String = (0..5000).map(|at| format!("type T{at} [1]T{}\n", at + 1)).collect();
    refused(&go("", &format!("{chain}type T5000 int")), "limit", "200 levels");
    refused(&go("", "s := []any{nil}\ns[0] = s\nfmt.Println(s)"), "limit", "200 levels");
    refused(&go("", "func f[T any](v T) { g([]T{v}) }\nfunc g[T any](v T) { f(v) }\nf(1)"), "limit", "parts");
}

#[test]
fn running_code() {
    refused(&go("", "for {\n}"), "limit", "steps");
    refused(&go("", "func f() { f() }\nf()"), "limit", "calls nest");
    refused(&go("", "s := make([]int, 1<<40)"), "limit", "memory");
    refused(&go("", "s := \"x\"\nfor {\n\ts += s\n}"), "limit", "memory");
    refused(&go("", "for {\n\tprintln(1234567890)\n}"), "limit", "prints more");
    refused(&go("show=memory", &format!("s := []int{{0}}\n{}", "s[0]++\n".repeat(70))), "limit", "// snapshot");
}

#[test]
fn ordinary_large_programs_run() {
    assert_eq!(
        runs(&go("", "var s []int\nfor i := range 1_000_000 {\n\ts = append(s, i)\n}\nprint(s[999_999])"))[0]["output"],
        "999999"
    );
    assert_eq!(
        runs(&go("", "b := make([]byte, 1<<26)\nb[1<<26-1] = 7\nprint(append(b, 1)[1<<26-1])"))[0]["output"],
        "7"
    );
}

#[test]
fn ten_million_appends_run() {
    let code = "var s []int\nlast, growths := 0.0, 0\nfor i := 0; i < 10_000_000; i++ {\n\ts = append(s, i)\n\tif c := float64(cap(s)); c != last {\n\t\tlast = c\n\t\tgrowths++\n\t}\n}\nsum := 0\nfor _, v := range s {\n\tsum += v\n}\nprint(growths, \" \", cap(s), \" \", sum)";
    assert_eq!(runs(&go("go=1.24", code))[0]["output"], "49 12319744 49999995000000");
}

#[test]
fn what_is_cheap_in_go_runs() {
    for (code, output) in [
        ("func f(n int) { if n > 0 { defer f(n - 1) } else { print(n) } }\nf(5000)", "0"),
        ("b := make([]byte, 1<<30)\nb[1<<29] = 7\nprint(b[1<<29], b[1<<28])", "70"),
        (
            "s, n := strings.Repeat(\"a\", 1<<20), 0\nfor i := range s { if strings.HasPrefix(s[i:], \"aa\") { n++ } }\nprint(n)",
            "1048575",
        ),
        (
            "n := 0\nsort.Search(1, func(int) bool { for range 3000 { n += len(make([]byte, 200_000)) }; return true })\nprint(n)",
            "600000000",
        ),
    ] {
        assert_eq!(runs(&go("", code))[0]["output"], output);
    }
}

#[test]
fn errors_in_a_very_long_line_have_their_place_without_the_line() {
    let report = run(&["render", "-"], &"{{#slicegrow nope}} ".repeat(1000)).err;
    assert_eq!(report.matches("undefined: nope").count(), 1000);
    assert!(report.contains("--> <stdin>:1:19994") && !report.contains("{{#slicegrow"), "{}", &report[..300]);
}

#[test]
fn a_chapter_stops_at_the_block_that_makes_its_page_too_large() {
    // Each `output` block adds a little over 250,000 bytes, and the 269th passes 64 MiB.
    let printing = go("show=none", "fmt.Println(strings.Repeat(\"x\", 250_000))");
    let chapter = printing + &"```slicegrow,output\n```\n".repeat(300) + &go("", "undefined");
    let report = run(&["render", "-"], &chapter).err;
    assert!(report.contains("at most 64 MiB on the page") && report.contains("start a new chapter"), "{report}");
    assert!(report.contains(&format!("<stdin>:{}:", 2 + 2 * 269)) && !report.contains("undefined"), "{report}");
}

#[test]
fn a_chain_of_5000_blocks_runs() {
    let chapter = go("show=none", "var s []int") + &go("continue show=none", "s = append(s, 1)").repeat(5000);
    assert_eq!(markdown(&(chapter + "\n{{#slicegrow len(s)}}")).trim(), "5000");
}
