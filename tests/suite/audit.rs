//! Tests of the `audit` command, on Markdown that has none of our tags.

use std::fs;

use serde_json::{Value, json};

use crate::support::{folder, run_in};

pub(crate) const ARTICLE: &str = r#"# Slices

```go
s := make([]int, 1024)
s = append(s, 1)
fmt.Println(len(s), cap(s)) // 1025 1280
```

```Go
t := []int{1, 2}
```

```golang
s[0] = t[1]
fmt.Println(s[0]) //5 修改了底层数组
fmt.Println(t)
```

```go
fmt.Println(t[:1])
```

It prints:

```text
[1]
```

```go
go work()
```

```go
fmt.Println(t[len(t)]) // it panics
```
"#;

fn audit(text: &str, options: &[&str]) -> (Vec<Value>, Option<i32>) {
    let site = folder(&[("a.md", text)]);
    let finished = run_in(site.path(), &[&["audit", "--json", "a.md"], options].concat(), "");
    (serde_json::from_str(&finished.out).unwrap(), finished.code)
}

fn verdicts(text: &str, options: &[&str]) -> Vec<String> {
    audit(text, options)
        .0
        .iter()
        .map(|entry| format!("{} {}", entry["line"], entry["verdict"].as_str().unwrap()))
        .collect()
}

#[test]
fn each_claim_gets_a_verdict() {
    assert_eq!(verdicts(ARTICLE, &[]), ["6 stale", "15 wrong", "25 holds", "29 skipped", "34 holds"]);
    assert_eq!(verdicts(ARTICLE, &["--go", "1.17"])[0], "6 holds");
    let (found, code) = audit(ARTICLE, &[]);
    let old: Vec<_> = (8..=17).map(|minor| format!("1.{minor}")).collect();
    assert_eq!(
        found[0],
        json!({"file": "a.md", "line": 6, "verdict": "stale", "claimed": "1025 1280", "actual": "1025 1536", "holds_on": old})
    );
    assert!(found[3]["reason"].as_str().unwrap().contains("goroutines"));
    assert_eq!((code, audit("```go\nprintln(1) // 1\n```\n```go\nx +\n```", &[]).1), (Some(1), Some(0)));
    let site = folder(&[("a.md", ARTICLE)]);
    let text = run_in(site.path(), &["audit", "."], "").out;
    assert!(
        text.contains("true on 1.8–1.17; 1.27 prints 1025 1536")
            && text.ends_with("2 holds, 1 stale, 1 wrong, 1 skipped, 0 unread\n"),
        "{text}"
    );
}

#[test]
fn the_way_a_site_writes_its_fences_changes_nothing() {
    let code = "fmt.Println(1) // 2";
    for text in [
        format!("\u{feff}\r\n```go\r\n{code}\r\n```\r\n"),
        format!("\r```go\r{code}\r```\r"),
        format!("\n~~~go title=\"main.go\"\n{code}\n~~~"),
        format!("\n``` {{.go}}\n{code}\n```"),
        format!("\n```\n{code}\n```"),
        format!("Code:\n\n    {code}\n"),
        format!("\n    ```go\n    {code}\n    ```\n"),
        format!("> a\n> ```go\n> {code}\n> ```\n"),
    ] {
        assert_eq!(verdicts(&text, &[]), ["3 wrong"], "{text}");
    }
    assert_eq!(verdicts("```c\nprintln(1) // 2\n```\n\n```\nls -l\n```", &[]), [""; 0]);
}

#[test]
fn what_may_be_meant_otherwise_raises_no_alarm() {
    let after_gap = "```go\ns := []int{1}\n```\n```go\ns[0] = os.Getpid()\n```\n```go\nfmt.Println(s) // [7]\n```";
    let set_in_prose = "```go\ns := []int{1}\n```\nAfter `s[0] = 7`:\n```go\nfmt.Println(s) // [7]\n```";
    assert_eq!(verdicts(set_in_prose, &[]), ["6 skipped"]);
    assert_eq!(
        verdicts("```go\nprintln(5) // 1.18 之后也一样\nprintln(5) // 2、取第一个\n```", &[]),
        ["2 unread", "3 unread"]
    );
    assert_eq!(verdicts(after_gap, &[]), ["4 skipped", "8 skipped"]);
    assert_eq!(verdicts("```go\nprintln(1)\n```\n\nYou might expect it to print:\n\n```\n2\n```", &[]), [""; 0]);
    assert_eq!(
        verdicts("```go,slicegrow go=1.17\nprintln(cap(append(make([]int, 1024), 1))) // 1280\n```", &[]),
        ["2 holds"]
    );
    assert_eq!(verdicts("```go\nfmt.Println(map[int]int{1: 3, 2: 4}) // map[2:4 1:3]\n```", &[]), ["2 stale"]);
}

#[test]
fn alarms_come_first_and_skips_are_summed_up_by_cause() {
    let text =
        "```go\ngo f()\n```\n```go\ngo g()\n```\n```go\nprintln(1) // 1\nprintln(\"a\") // [1]\nprintln(2) // 3\n```\n";
    let site = folder(&[("a.md", text)]);
    let report = run_in(site.path(), &["audit", "a.md"], "").out;
    let lines: Vec<_> = report.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    assert_eq!(
        lines,
        [
            "a.md:10: wrong: 3",
            "true on no release; 1.27 prints 2",
            "a.md:9: unread: [1]",
            "skipped, by cause (--all lists each one):",
            "2  slicegrow does not support goroutines",
            "files read: 1; blocks run: 1",
            "1 holds, 0 stale, 1 wrong, 2 skipped, 1 unread",
        ]
    );
    let all = run_in(site.path(), &["audit", "--all", "a.md"], "").out;
    assert!(all.contains("a.md:4: skipped: unsupported") && all.contains("a.md:8: holds: 1"), "{all}");
}

#[test]
fn what_looks_like_a_result_is_never_passed_over() {
    for code in [
        "s := []int{1, 2}\ns[0], s[1] = 1, 2 // 3 4",
        "name := \"Ann\"\nfmt.Println(name) // Bob",
        "s := []int{1}\ns = append(s, 2) // the old capacity was cap=7",
        "s := []int{1}\nsort.Ints(s) // [9]",
        "x := 1\n_ = x // y == 2",
    ] {
        let (found, exit) = audit(&format!("```go\n{code}\n```"), &[]);
        assert_eq!((found.len(), &found[0]["verdict"], exit), (1, &json!("unread"), Some(0)), "{code}");
    }
    assert_eq!(verdicts("```go\nfunc f() { println(1) // 2\n}\n```", &[]), ["2 skipped"]);
    let prose = "s := []int{1} // a slice\n// Now print it.\nfmt.Println(s) // prints the first 2 elements";
    assert_eq!(verdicts(&format!("```go\n{prose}\n```"), &[]), [""; 0]);
}

#[test]
fn blocks_run_as_articles_write_them() {
    for text in [
        "```go\nprintln(twice(4)) // 9\n```\n```go\nfunc twice(n int) int { return 2 * n }\n```",
        "```go\npackage main; func main() { fmt.Println(1) // 9\n}\n```",
        "```go\n\u{a0}\u{a0}println(len(\"\u{a0}\"))\u{a0}// 1\n```",
    ] {
        assert_eq!(verdicts(text, &[]), ["2 wrong"], "{text}");
    }
    let marked = "```go\np := [2]int{}\nprintln(p == [3]int{}) // 编译错误\nprintln(p == p) // compile error\nprintln(len(p)) // 2\n```";
    assert_eq!(verdicts(marked, &[]), ["3 holds", "4 wrong", "5 holds"]);
    assert_eq!(verdicts("```go\nprintln(min(1, 2)) // compile error\n```", &[]), ["2 stale"]);
}

#[test]
fn an_output_is_checked_on_the_release_that_the_text_names() {
    let article = |label: &str, output: &str| {
        format!("```go\nprintln(cap(append(make([]int, 512), 1)))\n```\n\n{label}\n\n```\n{output}\n```\n")
    };
    assert_eq!(verdicts(&article("在 Go 1.17 中：", "1024"), &[]), ["7 holds"]);
    assert_eq!(verdicts(&article("Before Go 1.18 this prints:", "848"), &[]), ["7 stale"]);
    assert_eq!(verdicts(&article("It prints:", "1024"), &[]), ["7 stale"]);
}

#[test]
fn a_heavy_block_is_not_run_on_every_release() {
    let (found, _) = audit("```go\nn := 0\nfor i := 0; i < 3e6; i++ { n += i % 2 }\nprintln(n) // 7\n```", &[]);
    assert_eq!(found[0]["verdict"], "wrong");
    let untried = found[0]["untried"].as_array().unwrap();
    assert!(untried.len() > 5 && !untried.contains(&json!("1.17")), "{untried:?}");
}

#[test]
fn it_honours_gitignore_and_goes_on_past_a_file_that_it_cannot_read() {
    let wrong = "```go\nprintln(1) // 2\n```";
    let site =
        folder(&[(".gitignore", "public"), ("public/a.md", wrong), ("b.txt", wrong), ("docs/c.markdown", wrong)]);
    fs::write(site.path().join("a.md"), b"\xb2\xe2").unwrap();
    let finished = run_in(site.path(), &["audit", "."], "");
    assert!(
        finished.out.starts_with("docs/c.markdown:2: wrong") && finished.out.contains("1 wrong"),
        "{}",
        finished.out
    );
    assert!(finished.err.contains("a.md") && finished.err.contains("UTF-8"), "{}", finished.err);
    assert_eq!(run_in(site.path(), &["audit", "missing"], "").code, Some(1));
}

#[cfg(unix)]
#[test]
fn it_does_not_wait_for_a_named_pipe() {
    let site = folder(&[("a.md", "```go\nprintln(1) // 1\n```")]);
    assert!(std::process::Command::new("mkfifo").arg(site.path().join("x.md")).status().unwrap().success());
    assert_eq!(run_in(site.path(), &["audit", "."], "").code, Some(0));
    let named = run_in(site.path(), &["audit", "a.md", "x.md"], "");
    assert_eq!((named.code, named.err.trim()), (Some(1), "error: x.md: this is not an ordinary file"));
}
