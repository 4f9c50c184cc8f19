//! Tests of settings as people really type them, mistakes included.

use serde_json::Value;

use crate::support::{capacities, entry, go, refused, runs, settings};

fn releases(chapter: &str) -> String {
    runs(chapter).iter().map(|run| run["go"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_release_may_be_spelled_many_ways() {
    for spelling in ["1.20", "\"go1.20.2\"", "\"Go 1.20\"", "\"  1.20 \"", "[1.20]", "'1.20.x'", "\"=1.20\""] {
        assert_eq!(releases(&settings(&format!("go = {spelling}"))), "1.20", "{spelling}");
    }
    for (value, expected) in [
        ("[1.9, 1.10]", "1.9 1.10"),
        ("'latest'", "1.27"),
        ("'>=1.25'", "1.25 1.26 1.27"),
        ("'>=1.18, <1.20'", "1.18 1.19"),
        ("'>1.18 <=1.20'", "1.19 1.20"),
        ("['<1.9', '>1.26']", "1.8 1.27"),
        ("'1.20-1.21'", "1.20 1.21"),
    ] {
        assert_eq!(releases(&settings(&format!("go = {value}"))), expected);
    }
    assert_eq!(runs(&settings("go = 'all'")).len(), 20);
}

#[test]
fn the_info_string_takes_tags_in_any_order_and_settings() {
    for info in [
        "slicegrow go=1.20,1.21",
        "SliceGrow, go = 1.20, 1.21",
        "toml slicegrow,go=\"1.20,1.21\",until=9",
        "slicegrow go='>=1.20, <1.22'",
    ] {
        assert_eq!(releases(&format!("```{info}\n```\n")), "1.20 1.21", "{info}");
    }
    for info in ["go,slicegrow", "slicegrow GO", "golang, slicegrow go=1.9"] {
        assert_eq!(runs(&format!("~~~ {info}\nprint(1)\n~~~\n"))[0]["output"], "1");
    }
    let sizes: Vec<Value> = runs("```slicegrow elem=\"struct{ a, b int }\",byte\n```\n")
        .iter()
        .map(|run| run["elem"]["size"].clone())
        .collect();
    assert_eq!(sizes, [16, 1]);
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    for clean in [settings("go = 1.20\nlen = 2\nappend = 3"), go("", "s := `a\nb`\nfmt.Println(len(s))\n// Output: 3")]
    {
        for saved in [
            clean.replace('\n', "\r\n"),
            format!("\u{feff}{clean}"),
            clean.replacen('\n', "\n\u{feff}", 1),
            clean.replace('\n', "  \n").replace("a  ", "a"),
        ] {
            assert_eq!(entry(&saved), entry(&clean), "{saved:?}");
        }
    }
}

#[test]
fn a_slip_gets_the_corrected_line() {
    for (typed, corrected) in [
        ("elem: int", "elem = \"int\""),
        ("elem = []string", "elem = \"[]string\""),
        ("elem = struct{ a, b int }", "elem = \"struct{ a, b int }\""),
        ("type = \"int\"", "elem = \"int\""),
        ("version = 1.20", "go = \"1.20\""),
        ("go = 1.20.2", "go = \"1.20.2\""),
        ("go = 1.2", "go = \"1.20\""),
        ("arch = \"x64\"", "arch = \"amd64\""),
        ("show = [table, explain]", "show = [\"table\", \"explain\"]"),
        ("show = \"tabel\"", "show = \"table\""),
        ("untill = 9", "until = 9"),
        ("until = 1,000", "until = 1_000"),
        ("elem＝“int”", "elem = \"int\""),
        ("elem：int", "elem = \"int\""),
        ("go = 【\"1.17\"，\"1.18\"】", "go = [\"1.17\",\"1.18\"]"),
        ("go = \"1。20\"", "go = \"1.20\""),
        ("elem = \"map【string】int\"", "elem = \"map[string]int\""),
    ] {
        assert_eq!(
            refused(&settings(&format!("len = 1\n{typed}")), "invalid", &format!("write: {corrected}")).0,
            3,
            "{typed}"
        );
    }
    refused("```go，slicegrow\n```\n", "invalid", "write: go,slicegrow");
    refused("```go,slicegrow,should-panic\n```\n", "invalid", "did you mean `should_panic`");
    refused(&go("", "fmt.Println（\"好，\"）"), "invalid", "fmt.Println(\"好，\")");
    refused(&settings("s := []int{}"), "invalid", "go,slicegrow");
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    refused(&settings("go = '1.99'"), "invalid", "the newest is 1.27");
    refused(&settings("go = '1.10'\narch = 'wasm'"), "invalid", "arrived in 1.11");
    refused(&settings("len = 5\ncap = 3"), "invalid", "less than len");
    refused(&settings("len = -1"), "invalid", "whole numbers");
    refused(&settings("append = 0"), "invalid", "from 1");
    refused(&settings("len = 1\nstorage = 'local'"), "invalid", "starts from nil");
    refused(&settings("arch = 386\nlen = 3_000_000_000"), "invalid", "overflows int");
    refused(&settings("elem = 'map[[]int]int'"), "invalid", "map key");
    refused(&settings("elem = '[1<<50]int'"), "invalid", "too large");
    refused(&settings("elem = 'http.Request'"), "unsupported", "http.Request");
    refused(
        &settings("go = 1.11\nelem = 'struct{}'\nlen = 9_223_372_036_854_775_807\nappend = 1"),
        "unsupported",
        "overflow",
    );
    refused("```slicegrow len=1\nlen = 2\n```\n", "invalid", "set twice");
    refused(&go("until=3", ""), "invalid", "does not apply");
    refused(&go("storage=local", ""), "invalid", "only storage=heap");
}

#[test]
fn errors_point_at_the_character() {
    assert_eq!(refused(&settings("elem = 'struct{ 名 strnig }'"), "invalid", "did you mean `string`"), (2, 19));
    assert_eq!(
        refused("> - ```slicegrow\r\n>   len = 1\r\n>   nope = 2\r\n>   ```\r\n", "invalid", "unknown key"),
        (3, 5)
    );
    assert_eq!(entry(&settings("nope = 1\nlen = 'x'"))["error"]["others"][0]["line"], 3);
}

#[test]
fn expect_holds_the_text_to_its_numbers() {
    assert_eq!(capacities(&runs(&settings("until = 5\nexpect = [1, 2, 4, 8]"))[0]), [1, 2, 4, 8]);
    refused(&settings("until = 5\nexpect = [1, 2, 4]"), "expectation", "[1, 2, 4, 8]");
    refused(&settings("go = [1.17, 1.18]\nlen = 512\nappend = 1\nexpect = 1024"), "expectation", "Go 1.18");
}
