//! What edited code prints is shown, whatever the author has chosen.

use serde_json::json;

use super::{answer, answers, answers_in, assert_has, assert_lacks, text, texts};
use crate::language::Language;

const GROWING: &str = "var s []int\ns = append(s, 1)\n";

#[test]
fn output_and_panics_are_shown_once_under_every_view() {
    for view in "code output values memory steps escape table chart explain cost classes layout benchmarks".split(' ') {
        let code = format!("{GROWING}println(6 * 7)\ns[1] = 0");
        let answer = answer(&format!("go show={view}"), GROWING, json!({ "code": code }));
        let outputs = texts(&answer, "figure > pre > samp");
        let printed = "42\npanic: runtime error: index out of range [1] with length 1";
        assert_eq!(outputs.iter().filter(|output| *output == printed).count(), 1, "{view}: {outputs:?}");
    }
}

#[test]
fn silent_code_gets_no_note_unless_a_comment_says_that_it_prints() {
    assert_lacks(&text(&answer("go show=memory", "", json!({ "code": GROWING }))), "prints nothing");
    for info in ["go", "go show=code", "go show=memory"] {
        let edit = json!({ "code": "s := []int{1}\n// Output: 1" });
        assert_has(&text(&answer(info, "println(1)\n// Output: 1\n", edit)), "prints nothing");
    }
}

#[test]
fn a_comment_is_not_left_as_the_only_result_of_another_release_or_of_a_later_block() {
    let code = "var s []int\ns = append(s, 1)\nprintln(cap(s))\n// Output: 4\n";
    assert_eq!(texts(&answer("go show=code", code, json!({ "go": "1.24" })), "samp"), ["1"]);
    let chain = [("go", "n := 1\n"), ("go continue show=code", "m := n + 1 // m == 2\n")];
    assert_has(&text(&answers(&chain, json!({ "0": { "code": "n := 5" } }))["1"]), "m = 6");
}

#[test]
fn output_is_left_to_an_output_block_only_if_that_shows_it() {
    for (info, is_left) in [("output", true), ("output show=memory", false), ("output playground=false", false)] {
        let answers = answers(&[("go", "println(1)\n"), (info, "")], json!({ "0": { "code": "println(2)" } }));
        assert_eq!(texts(&answers["0"], "samp").is_empty(), is_left, "{info}");
    }
}

#[test]
fn a_stepper_that_the_reader_has_chosen_keeps_the_output_to_itself() {
    let answer = answer("go", "", json!({ "code": "println(1)", "show": "steps" }));
    assert_eq!(texts(&answer, "figure > pre > samp"), [""; 0]);
}

#[test]
fn a_view_that_fails_gives_way_to_the_output() {
    let code = "s := []int{0}\n".to_owned() + &"s[0]++\n".repeat(70) + "println(s[0])";
    let answer = answer("go show=code,memory", GROWING, json!({ "code": code }));
    assert_has(&text(&answer), "The chosen view can't be shown");
    assert_eq!(texts(&answer, "samp"), ["70"]);
}

#[test]
fn renamed_and_new_variables_are_drawn_but_not_those_that_the_author_left_out() {
    let code = "one := []int{1}\ntwo := []int{2}\nunseen := []int{3}\n";
    let drawn = |vars: &str, code_after: &str| {
        let answer = answer(&format!("go show=memory vars={vars}"), code, json!({ "code": code_after }));
        let html = answer["result"].as_str().unwrap();
        Vec::from_iter(
            ["one", "two", "unseen", "fresh"].into_iter().filter(|name| html.contains(&format!("{name} (len "))),
        )
    };
    assert_eq!(drawn("one,two", &code.replace("two", "fresh")), ["one", "fresh"]);
    assert_eq!(drawn("one", &format!("{code}fresh := one")), ["one", "fresh"]);
    assert!(drawn("one", &code.replace("one", "fresh")).contains(&"fresh"));
    assert_eq!(drawn("one", "two := []int{2}"), ["two"]);
}

#[test]
fn an_answer_has_each_different_text_that_is_printed() {
    let code = format!("{GROWING}println(cap(s))");
    assert_eq!(answer("go", "", json!({ "code": code, "go": "all" }))["printed"], json!(["1\n", "4\n"]));
    assert_eq!(answer("go", "", json!({ "code": "println(1)\npanic(2)" }))["printed"], json!(["1\npanic: 2\n"]));
}

#[test]
fn a_panic_keeps_the_words_of_go_and_is_explained_in_the_language_of_the_book() {
    let explanations =
        [(Language::En, "An index must be"), (Language::ZhHans, "索引越界"), (Language::ZhHant, "索引超出範圍")];
    for (language, explanation) in explanations {
        for (go, show, numbers) in [("1.27", "steps", " [1] with length 1"), ("1.12", "memory", "")] {
            let edit = json!({ "0": { "code": format!("{GROWING}s[1] = 0"), "go": go, "show": show } });
            let answer = &answers_in(language, &[("go", "")], edit)["0"];
            let line = format!("panic: runtime error: index out of range{numbers}");
            assert!(texts(answer, "samp").contains(&line), "{answer}");
            let notes = if show == "steps" { ".sg-stepper .sg-note" } else { "figure > .sg-note" };
            assert!(texts(answer, notes).iter().any(|note| note.starts_with(explanation)), "{answer}");
        }
    }
}
