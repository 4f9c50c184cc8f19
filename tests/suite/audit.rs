//! Tests of the `audit` command, on Markdown that has none of our tags.

use std::fs;

use serde_json::{Value, json};

use crate::support::{entries, folder, run_in};

const ARTICLE: &str = r#"# Slices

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
    assert_eq!(verdicts(ARTICLE, &[]), ["6 stale", "15 wrong", "25 holds", "29 skipped"]);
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
            && text.ends_with("1 holds, 1 stale, 1 wrong, 1 skipped\n"),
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
    assert_eq!(verdicts("```go\nprintln(5) // 1.18 之后也一样\nprintln(5) // 2、取第一个\n```", &[]), [""; 0]);
    assert_eq!(verdicts(after_gap, &[]), ["4 skipped", "8 skipped"]);
    assert_eq!(verdicts("```go\nprintln(1)\n```\n\nYou might expect it to print:\n\n```\n2\n```", &[]), [""; 0]);
    assert_eq!(
        verdicts("```go,slicegrow go=1.17\nprintln(cap(append(make([]int, 1024), 1))) // 1280\n```", &[]),
        ["2 holds"]
    );
    assert_eq!(verdicts("```go\nfmt.Println(map[int]int{1: 3, 2: 4}) // map[2:4 1:3]\n```", &[]), ["2 stale"]);
}

#[test]
fn adopt_adds_tags_and_nothing_else() {
    let original = format!("\u{feff}{}", ARTICLE.replace('\n', "\r\n"));
    let site = folder(&[("a.md", &original)]);
    let adopt = || {
        (run_in(site.path(), &["audit", "--adopt", "."], ""), fs::read_to_string(site.path().join("a.md")).unwrap()).1
    };
    let adopted = adopt();
    let fences: Vec<_> = adopted.lines().filter(|line| line.contains("slicegrow")).collect();
    assert_eq!(
        fences,
        [
            "```go,slicegrow",
            "```Go,slicegrow,continue",
            "```golang,slicegrow,continue",
            "```go,slicegrow,continue",
            "```go,slicegrow,continue,should_panic"
        ]
    );
    assert_eq!(
        [",slicegrow", ",continue", ",should_panic"].iter().fold(adopted.clone(), |text, tag| text.replace(tag, "")),
        original
    );
    assert_eq!(adopt(), adopted);
    assert!(entries(&adopted.replace("1280", "1536")).iter().all(|entry| entry.get("error").is_none()));
}

#[test]
fn adopt_does_not_come_between_the_blocks_of_a_chain() {
    let text = "```go,slicegrow\na := 1\n```\n```go\nb := 2\n```\n```go,slicegrow,continue\na++\n```\n```go {x}\nc := 3\n```\n```go\nc++\n```\n";
    let site = folder(&[("a.md", text)]);
    run_in(site.path(), &["audit", "--adopt", "a.md"], "");
    assert_eq!(fs::read_to_string(site.path().join("a.md")).unwrap(), text);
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
