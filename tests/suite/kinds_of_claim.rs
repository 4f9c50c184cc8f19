//! The ways in which authors state a result. Each must be judged alike by a build and by `audit`.

use serde_json::Value;

use crate::support::{entry, folder, go, run_in};

/// Code with a claim in which `@` stands for a value. The second text makes it true, and the third false.
const CLAIMS: [(&str, &str, &str); 33] = [
    ("s := []int{1}\nfmt.Println(len(s), cap(s)) // 此时长度为 1，容量为 @", "1", "9"),
    ("s := []int{1, 2}\ns = append(s, 3) // 容量不够，扩容：len=3, cap=@", "4", "9"),
    ("s := []int{1, 2}\ns = s[:1] // shorter, but cap=@", "2", "1"),
    ("s := []int{1}\nfmt.Println(len(s)) // @ [unchanged]", "1", "9"),
    ("s := []string{\"ann\", \"bob\"}\nfmt.Println(s[0]) // @", "ann", "bob"),
    ("a, b := 1, 2\na, b = b, a // a=2 b=@", "1", "2"),
    ("panic(\"boom\") // panic: @", "boom", "bang"),
    ("s := []int{1, 2, 3, 4}\nt := s[:2] // the first two: len=2 cap=@", "4", "2"),
    ("s := []int{1, 2}\ns = append(s, 3) // 扩容后，长度为 3，容量为 @", "4", "3"),
    ("s := make([]int, 3) // 创建一个长度为@的切片", "3", "4"),
    ("s := make([]int, 3) // len and cap are both @", "3", "10"),
    ("s := make([]int, 2, 5)\nfmt.Println(s) // all zero, len 2, cap @", "5", "2"),
    ("s := []int{1}\ns = append(s, 2) // now s is [1 @]", "2", "3"),
    ("s := append([]int{1, 2}, 3)\nfmt.Println(cap(s)) // @ (doubled)", "4", "6"),
    ("s := []int{1}\nfmt.Println(s) // [@]（没有变）", "1", "2"),
    ("n := 2\nprintln(n * 3) // 2*3 = @", "6", "5"),
    ("s := append([]int{1, 2}, 3)\nc := cap(s) // @", "4", "6"),
    ("n := 4\nn++ // n = @", "5", "4"),
    ("ok := len(\"ab\") > 1 // @", "true", "false"),
    ("word := \"hello\"[1:3] // \"@\"", "el", "he"),
    ("first := \"hi\"[0] // '@'", "h", "i"),
    ("low := 0xff & 0x1f // @", "0x1f", "0xf"),
    ("var s []int\nt := @ // nil", "s[:0]", "append(s, 1)"),
    ("strings.Index(\"abc\", \"c\") // @", "2", "3"),
    ("const (\n\tA = iota * 2 // 0\n\tB // @\n)", "2", "3"),
    ("const (\n\t_ = iota\n\tKB = 1 << (10 * iota) // @\n)\nfunc main() {}", "1024", "1000"),
    ("const size = 3 * 4 // size == @\nfunc main() {}", "12", "7"),
    ("var (\n\ta = 2 + 3 // @\n\tb = 0\n)\na = b", "5", "6"),
    ("s := []int{1}\nfmt.Println(s)\n// [@]\ns = append(s, 2)", "1", "7"),
    ("for i := range 2 {\n\tprintln(i * 5)\n}\n// 0\n// @", "5", "6"),
    ("s := []int{1}\ndefer func() { recover() }()\n_ = s[len(s)@] // panics", "", "-1"),
    ("s := []int{1}\nn := 3\n_ = s[n] // panic: runtime error: index out of range [@] with length 1", "3", "1"),
    ("var m map[int]int\nm[1] = 1 // panic: @", "assignment to entry in nil map", "index out of range"),
];

/// Comments that have the look of a false claim, and are not one.
const PROSE: [&str; 13] = [
    "s := make([]int, 4)\ns = append(s, 1) // the old capacity: cap=4",
    "s := make([]int, 4)\ns = append(s, 1) // 原来长度为4，容量为4，需要扩容",
    "s := make([]int, 4)\ns = append(s, 1) // grows, cap 4 -> 8",
    "s := make([]int, 4)\nt := s[:2] // a part of s: len=4 cap=4",
    "s := make([]int, 2, 4) // len, cap = 2, 4",
    "grid := make([][]int, 2)\ngrid[0] = make([]int, 3) // len=3",
    "m := map[string]string{}\nm[\"k\"] = \"v\" // \"v\"",
    "a := 10 // 1\nb := a * 2 // 2",
    "var n int32 // 4",
    "n := 1\nn += 5 // 5",
    "both := 12 & 10 // 1100",
    "s := []int{1}\nn := s[0] // panics if s is empty",
    "_, ok := map[int]int{}[1]\nfound := ok // true, if the key is there",
];

fn alarms(code: &str) -> Vec<String> {
    let site = folder(&[("a.md", &format!("```go\n{code}\n```\n"))]);
    let found: Vec<Value> = serde_json::from_str(&run_in(site.path(), &["audit", "--json", "a.md"], "").out).unwrap();
    found
        .iter()
        .map(|entry| entry["verdict"].as_str().unwrap().to_owned())
        .filter(|verdict| verdict != "holds")
        .collect()
}

fn build_error(code: &str) -> Value {
    entry(&go(if code.contains("// panic:") { "should_panic" } else { "" }, code))["error"]["kind"].clone()
}

#[test]
fn a_true_claim_holds_and_a_false_one_stops_both_audit_and_build() {
    let mut misjudged = Vec::new();
    for (code, true_value, false_value) in CLAIMS {
        let [true_code, false_code] = [true_value, false_value].map(|value| code.replace('@', value));
        if !alarms(&true_code).is_empty() || !build_error(&true_code).is_null() {
            misjudged.push(true_code);
        }
        if alarms(&false_code) != ["wrong"] || build_error(&false_code) != "expectation" {
            misjudged.push(false_code);
        }
    }
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

#[test]
fn prose_stops_neither() {
    let is_stopped =
        |code: &&str| alarms(code).iter().any(|verdict| verdict != "unread") || !build_error(code).is_null();
    assert_eq!(Vec::from_iter(PROSE.into_iter().filter(is_stopped)), [""; 0]);
}
