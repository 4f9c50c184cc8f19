//! `export --svg` and `render --html`, which take figures to sites that mdBook does not build.

use scraper::{Html, Selector};

use crate::support::{Finished, folder, go, run_in, settings};

const SHARING: &str = "all := []string{\"<b>\", \"甲\", \"\\x01\"}\ntop := append(all[:1], \"&\")";

fn command(chapter: &str, arguments: &[&str]) -> Finished {
    run_in(folder(&[("a.md", chapter)]).path(), arguments, "")
}

/// The text of each element of `html` that matches `selector`.
fn texts(html: &str, selector: &str) -> Vec<String> {
    Html::parse_fragment(html).select(&Selector::parse(selector).unwrap()).map(|found| found.text().collect()).collect()
}

#[test]
fn an_image_has_real_text_and_needs_nothing_else() {
    for (chapter, wanted) in [
        (
            go("show=code,memory,output", SHARING),
            &["\"<b>\"", "\"甲\"", "top := append(all[:1], \"&\")", "Go 1.27"][..],
        ),
        (go("show=steps", SHARING), &["\"甲\""]),
        (settings("go = [\"1.17\", \"1.27\"]\nshow = \"chart\"\ncaption = \"Two rules\""), &["Go 1.17", "Two rules"]),
    ] {
        let image = command(&chapter, &["export", "--svg", "a.md:2"]).out;
        assert!(image.starts_with("<svg xmlns=\"http://www.w3.org/2000/svg\""), "{image}");
        assert_eq!(texts(&image, "svg").len(), 1);
        assert_eq!(texts(&image, "[class], [style], style, script, foreignObject, b"), [""; 0]);
        assert!(!image.contains(|c: char| c.is_control() && c != '\n'));
        let shown = texts(&image, "text").join("\n");
        assert!(wanted.iter().all(|text| shown.contains(text)), "{shown}");
    }
}

#[test]
fn a_block_without_a_picture_gives_no_image() {
    let finished = command(&go("", "println(1)"), &["export", "--svg", "a.md:1"]);
    assert_eq!((finished.code, &*finished.out), (Some(1), ""));
    assert!(finished.err.contains("show=memory"), "{}", finished.err);
}

#[test]
fn html_for_another_site_has_its_styles_once_and_nothing_that_a_generator_would_take_for_its_own() {
    let hidden = go("fold=true", "# type p struct{ q struct{ n int } }\nfmt.Println(p{})");
    let chapter = format!("---\ntitle: A\n---\n\n{hidden}\n{}", go("show=steps", SHARING));
    let page = command(&chapter, &["render", "--html", "a.md"]).out;
    assert!(page.starts_with("---\ntitle: A\n---\n\n```go\nfmt.Println(p{})\n```\n"), "{page}");
    assert_eq!((page.matches("--fg:#1f2328").count(), page.matches("{{").count()), (1, 0));
    assert_eq!(texts(&page, "script, foreignObject, .sg-stepper, [data-folded]"), [""; 0]);
    assert_eq!(texts(&page, "details samp"), ["{{0}}"]);
    assert!(texts(&page, "svg text").contains(&"\"甲\"".to_owned()));
}
