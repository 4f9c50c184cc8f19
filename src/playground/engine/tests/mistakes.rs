//! What a reader is told about a mistake.

use regex::Regex;
use serde_json::{Value, json};

use super::{answer, answers_in, assert_has, assert_lacks, text, texts};
use crate::language::Language;

/// What only an author can see or do.
const FOR_AUTHORS: &str = r"(?i)\btags?\b|book\.toml|\b(show|go|arch|vars|calls|from|name|storage)=[^=]|\bwith vars\b|should_panic|should_fail|compile_fail|snapshot|settings block|manual|mdbook|`# `";

fn problem(language: Language, info: &str, edit: Value) -> Value {
    let answer = answers_in(language, &[(info, "")], json!({ "0": edit }))["0"].take();
    assert!(answer["result"].is_null(), "{edit} gives {answer}");
    answer
}

/// The info string and the edit for each line of `mistakes.txt`.
fn mistakes() -> impl Iterator<Item = (&'static str, Value)> {
    include_str!("mistakes.txt").lines().filter(|line| !line.starts_with("//")).map(|line| {
        match line.split_once(" :: ") {
            Some(("1.17", code)) => ("go", json!({ "go": "1.17", "code": code })),
            Some((field, value)) => ("slicegrow len=4", json!({ field: value })),
            None => ("go", json!({ "code": line.replace('⏎', "\n") })),
        }
    })
}

#[test]
fn a_beginners_mistakes_are_explained_in_chinese() {
    // Two words in a row outside of code mean that a part of the text is not translated.
    let (code, words) =
        (Regex::new("`[^`]*`|untyped |：.*[=(].*").unwrap(), Regex::new("[a-z]{2,} [a-z]{2,}").unwrap());
    let (chinese, for_authors) = (Regex::new(r"\p{Han}{2}").unwrap(), Regex::new(FOR_AUTHORS).unwrap());
    let mut faults = Vec::new();
    for (info, edit) in mistakes() {
        for language in [Language::ZhHans, Language::ZhHant] {
            let answer = problem(language, info, edit.clone());
            let english = texts(&answer, "[lang=en]");
            for paragraph in texts(&answer, "p").iter().filter(|paragraph| !english.contains(paragraph)) {
                let message = paragraph.split_once(" 行：").map_or(&**paragraph, |(_, message)| message);
                let prose = code.replace_all(message, "");
                if !chinese.is_match(message) || words.is_match(&prose) || for_authors.is_match(message) {
                    faults.push(format!("{edit}: {paragraph}"));
                }
            }
        }
    }
    assert!(mistakes().count() >= 60 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn gos_own_wording_stays_beside_the_translation() {
    let edit = |code: &str| json!({ "code": code });
    let undefined = problem(Language::ZhHans, "go", edit("fmr.Println()"));
    assert_eq!(texts(&undefined, "p"), ["第 1 行：fmr 没有定义", "undefined: fmr", "提示：你是不是想写 `fmt`？"]);
    assert_eq!(texts(&problem(Language::ZhHans, "go", edit("go f()")), "[lang=en]"), [""; 0]);
    assert_eq!(texts(&problem(Language::En, "go", edit("fmr.Println()")), "[lang=en]"), [""; 0]);
}

#[test]
fn a_slip_gets_what_was_meant() {
    for (code, meant) in [
        ("fmr.Println(1)", "fmt"),
        ("package main\nimport \"fmt\"\nfunc main() { fmr.Println(1) }", "fmt"),
        ("import \"fmr\"", "fmt"),
        ("import \"utf8\"", "unicode/utf8"),
        ("stings.Repeat(\"a\", 2)", "strings"),
        ("println(lenght(\"a\"))", "len"),
        ("length := 1\nprintln(lenght)", "length"),
        ("fmt.Printn(1)", "fmt.Println"),
        ("fmt.println(1)", "fmt.Println"),
        ("Println(1)", "fmt.Println"),
        ("var b strings.Builder\nb.WriteStrng(\"a\")", "strings.Builder.WriteString"),
        ("type T struct{ Name string }\nvar t *T\nprintln(t.Nmae)", "Name"),
        ("type T struct{ Name string }\nt := T{name: \"a\"}", "Name"),
        ("var e error\nprintln(e.Eror())", "Error"),
        ("s := []int{1}\nprintln(s.length)", "len(s)"),
        ("s := []int{1}\ns.append(2)", "s = append(s, …)"),
        ("s := []int{1}\ns = apend(s, 2)", "append"),
        ("var s []int = null", "nil"),
        ("x = 1", ":="),
        ("sum = 0", ":="),
        ("for i = 0; i < 3; i++ {}", ":="),
        ("for i, v = range []int{1} {}", ":="),
        ("total := 1\ntotl = 2", "total"),
        ("x := 1\nif x = 1 {}", "=="),
        ("func f() int { retrun 1 }", "return"),
        ("while true {}", "for"),
        ("i := 0\nwhile i < 3 {}", "for"),
    ] {
        assert_has(&text(&problem(Language::En, "go", json!({ "code": code }))), &format!("did you mean `{meant}`?"));
    }
    for code in ["s = append(s, 1)", "x += 1", "println(zebra)", "import \"net/url\""] {
        assert_lacks(&text(&problem(Language::En, "go", json!({ "code": code }))), "did you mean");
    }
}

#[test]
fn the_syntax_of_other_languages_gets_an_example() {
    for (code, example) in
        [("s := [1, 2]", "[]int{1, 2, 3}"), ("n := 1\nfor (i := 0; i < n; i++) {}", "no parentheses")]
    {
        assert_has(&text(&problem(Language::En, "go", json!({ "code": code }))), example);
    }
}

#[test]
fn a_rewritten_block_that_was_meant_to_fail_gets_ordinary_errors() {
    let answer = answer("go compile_fail", "x = 1\n", json!({ "code": "y = 1" }));
    assert_eq!(answer["problem"]["range"], json!([0, 1]));
}

/// A reader's hints are all in the section `hint`, and so are most errors in the others.
#[test]
fn no_text_for_readers_speaks_of_what_only_authors_see() {
    let for_authors = Regex::new(FOR_AUTHORS).unwrap();
    for path in std::fs::read_dir("locales").unwrap().map(|entry| entry.unwrap().path()) {
        let catalogue: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        for section in ["hint", "error", "compiler", "phrase", "action", "playground"] {
            for (key, text) in catalogue[section].as_table().unwrap() {
                assert!(!for_authors.is_match(text.as_str().unwrap()), "{}: {section}.{key}", path.display());
            }
        }
    }
}

#[test]
fn an_error_about_a_settings_syntax_does_not_reach_a_reader() {
    let answer = problem(Language::En, "slicegrow", json!({ "show": "steps" }));
    assert_eq!(text(&answer), "this choice does not work for this example");
}

#[test]
fn an_endless_loop_that_prints_gets_the_hint_for_endless_loops() {
    let answer = problem(Language::En, "go", json!({ "code": "for { println(\"again and again\") }" }));
    assert_has(&text(&answer), "prints more than");
    assert_has(&text(&answer), "check that each loop ends");
}

#[test]
fn a_name_that_an_edit_above_has_removed_is_traced_to_that_edit() {
    let chain = [("go", "a := []int{1}\n"), ("go continue", "a = append(a, 2)\n"), ("go continue", "println(a)\n")];
    let renamed = answers_in(Language::En, &chain, json!({ "0": { "code": "b := []int{1}" } }));
    for id in ["1", "2"] {
        assert_has(&text(&renamed[id]), "an earlier block has renamed or removed a;");
    }
    let edits = json!({ "0": { "code": "a := []int{2}" }, "1": { "code": "println(zebra)" } });
    assert_lacks(&text(&answers_in(Language::En, &chain, edits)["1"]), "earlier block");
}
