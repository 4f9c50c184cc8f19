//! Tests of comments that state results, and of comments that look like such claims but are prose.

use crate::support::{entries, entry, go, markdown, refused, runs};

const SETUP: &str = "a := []int{1, 2, 3}\nb := []byte(\"road\")\nw := []string{\"c\", \"a\"}\n";

fn block(info: &str, line: &str) -> String {
    go(info, &format!("{SETUP}{line}"))
}

#[test]
fn each_form_holds_when_true_and_is_corrected_when_false() {
    // In each line, `@` is replaced first by the right text and then by the wrong one.
    for (line, right, wrong) in [
        ("fmt.Println(a[1]) // Output: @", "2", "3"),
        ("fmt.Println(a[1]) // prints @", "2", "3"),
        ("fmt.Println(a[1]) // => @", "2", "3"),
        ("fmt.Println(a[1]) // 输出：@", "2", "3"),
        ("fmt.Println(a[1]) /* Output: @ */", "2", "3"),
        ("fmt.Println(a[1])\n// prints @", "2", "3"),
        ("fmt.Println(a[1]) // @", "2", "5"),
        ("fmt.Println(a) // @", "[1 2 3]", "[1 2]"),
        ("fmt.Printf(\"%d,%d\\n\", len(a), a[0]) // @", "3,1", "3,2"),
        ("fmt.Println(string(b)) // \"@\"", "road", "roam"),
        ("w = append(w, \"b\") // @", "[c a b]", "[a b c]"),
        ("a = append(a, 4) // len=4 cap=@", "6", "4"),
        ("a = append(a, 4) // len: @, cap: 6", "4", "3"),
        ("s := b[2:] // s == []byte{'a', @}", "'d'", "'m'"),
        ("s := append(a, 4)\n// cap(s) == @", "6", "8"),
    ] {
        let [true_line, false_line] = [right, wrong].map(|figure| line.replace('@', figure));
        runs(&block("", &true_line));
        refused(&block("", &false_line), "expectation", &format!("write: {}", true_line.lines().last().unwrap()));
        runs(&block("claims=false", &false_line));
    }
}

#[test]
fn prose_never_fails_a_build() {
    for line in [
        "fmt.Println(a) // the 3 elements",
        "fmt.Println(a[1]) // prints the second element",
        "fmt.Println(a[1]) // 1 + 2",
        "fmt.Println(a[1]) // 5 修改了底层数组",
        "fmt.Println(a[1]) // 输出第 1 个元素",
        "fmt.Println(\"start\") // 1",
        "fmt.Println(a) // [1 2 ...]",
        "fmt.Println(a) // see [1]",
        "s := w[:2] // [first last]",
        "s := a[0:2] // [0, 2]",
        "fmt.Println(\"a b\")\n// Output:\n// \"a b\"",
        "n := len(a) // 1",
        "s := a[:2] // [low:high]",
        "s := a[:1] // [1 2 3]",
        "s := a[1:] // len == cap",
        "if len(a) > 5 { // len(a) == 6\n}",
        "for i := range a {\n\tn := i // n == 2\n}",
        "// a == nil means that there is no array\nfmt.Println(a)",
    ] {
        assert_eq!(entry(&block("", line)).get("error"), None, "{line}");
    }
}

#[test]
fn a_bare_claim_needs_one_release_and_a_marked_one_all() {
    let code = "s := append(make([]int, 1024), 0)\nfmt.Println(len(s), cap(s)) // ";
    runs(&go("go=1.17,1.18", &format!("{code}1025 1280")));
    refused(&go("go=1.18", &format!("{code}1025 1280")), "expectation", "// 1025 1536");
    refused(&go("go=1.17,1.18", &format!("{code}prints 1025 1280")), "expectation", "Go 1.18");
}

#[test]
fn unordered_output_may_come_in_any_order() {
    let code = "for k := range map[int]bool{1: true, 2: true} {\n\tfmt.Println(k)\n}\n// Unordered output:\n// 2\n// 1";
    runs(&go("", code));
    refused(&go("", &code.replace("// 1", "// 3")), "expectation", "the program prints");
}

#[test]
fn a_closing_comment_is_all_that_follows_an_earlier_one() {
    let code = "println(1)\n// Output: 1\nprintln(2)\nprintln(3)\n// Output:\n// 2\n// 3";
    runs(&go("", code));
    refused(&go("", &code.replace("// 2\n", "")), "expectation", "is `2`");
}

#[test]
fn a_snapshot_may_have_a_title() {
    let shown = markdown(&go("show=code,memory", "s := []int{1}\ns[0] = 2 // snapshot: after the write"));
    assert!(shown.contains("after the write") && !shown.contains("snapshot"), "{shown}");
}

/// The variables that the lines under test can use. `s` is `[0 0]` with a capacity of 3.
const VARIABLES: &str = "a, s, w := []int{1, 2, 3}, make([]int, 2, 3), []string{\"apple\", \"pear\", \"苹果\", \"梨\"}\n\
    var none []int\nvar err error\nshow := func(t []int) { fmt.Printf(\"len=%d cap=%d %v\\n\", len(t), cap(t), t) }\n";

/// Runs each line of `table` as a block, with `⏎` as a line break. Returns the lines whose error is not of the given
/// `kind`, where `None` means no error.
fn unexpected(table: &str, kind: Option<&str>) -> Vec<String> {
    let lines: Vec<_> = table.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let chapter: String = lines.iter().map(|line| go("", &format!("{VARIABLES}{}", line.replace('⏎', "\n")))).collect();
    let results = lines.iter().zip(entries(&chapter));
    let wrong = results.filter(|(_, entry)| entry["error"]["kind"].as_str() != kind);
    wrong.map(|(line, entry)| format!("{line}  →  {}", entry["error"]["message"])).collect()
}

#[test]
fn a_claim_holds_when_true_and_fails_when_false() {
    // Each line has its true text and its false text as ‹true¦false›.
    let table = include_str!("claims/true-and-false.txt");
    let version = |is_true: bool| -> String {
        let parts = table.split(['‹', '¦', '›']).zip([true, is_true, !is_true].into_iter().cycle());
        parts.filter(|(_, is_kept)| *is_kept).map(|(part, _)| part).collect()
    };
    let wrong = [unexpected(&version(true), None), unexpected(&version(false), Some("expectation"))].concat();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn descriptions_and_partial_truths_do_not_stop_a_build() {
    let wrong = unexpected(include_str!("claims/prose.txt"), None);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_correction_of_a_label_keeps_the_label() {
    refused(&block("", "fmt.Println(len(a)) // cap=4"), "expectation", "write: fmt.Println(len(a)) // cap=3");
}
