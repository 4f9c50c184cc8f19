//! A page gets its styles, scripts and legends only once. These tests check that they are not lost with a block that
//! mdBook drops or moves, or that a reader never opens.

use crate::mdbook::build;
use crate::support::{folder, go};

const CODE: &str = "s := make([]int, 1, 2)\ns[0] = 7";

/// The text before a block, the indentation of its lines, and the text after it.
type Aside = (&'static str, &'static str, &'static str);

const UNUSED_FOOTNOTE: Aside = ("[^n]: Never referred to.\n\n", "    ", "");
const SECOND_DEFINITION: Aside = ("A[^n]\n\n[^n]: One.\n\n[^n]: Two.\n\n", "    ", "");
const FOOTNOTE: Aside = ("A[^n]\n\n[^n]: Moved to the end.\n\n", "    ", "");
const DETAILS: Aside = ("<details>\n\n", "", "\n</details>\n");
const TEMPLATE: Aside = ("<template>\n\n", "", "\n</template>\n");

fn inside((before, indent, after): Aside, block: &str) -> String {
    format!("{before}{}{after}\n", block.lines().map(|line| format!("{indent}{line}\n")).collect::<String>())
}

fn main_of(chapter: &str) -> String {
    let book = folder(&[("book.toml", ""), ("src/SUMMARY.md", "- [A](a.md)"), ("src/a.md", chapter)]);
    let page = build(book.path()).unwrap();
    page[page.find("<main>").unwrap()..page.find("</main>").unwrap()].to_owned()
}

#[test]
fn styles_and_scripts_do_not_go_with_a_block_that_is_dropped() {
    let block = go("show=steps", CODE);
    for aside in [UNUSED_FOOTNOTE, SECOND_DEFINITION, TEMPLATE] {
        let page = main_of(&format!("# A\n\n{}{block}", inside(aside, &block)));
        let before_template = page.split("<template>").next().unwrap();
        assert_eq!(["<style>", "<script>"].map(|tag| before_template.matches(tag).count()), [2, 1], "{aside:?}");
    }
}

#[test]
fn a_block_after_an_aside_has_its_own_legend_and_caption() {
    let block = go("show=memory", CODE);
    for aside in [UNUSED_FOOTNOTE, SECOND_DEFINITION, FOOTNOTE, DETAILS] {
        let page = main_of(&format!("{}MARK\n\n{block}MARK", inside(aside, &block)));
        let figure = page.split("MARK").nth(1).unwrap();
        assert!(figure.contains("class=\"sg-key\"") && figure.contains("Go 1.27"), "{aside:?}");
    }
}

#[test]
fn a_footnote_names_its_release_since_it_ends_up_below_other_blocks() {
    let [old, new] = ["go=1.17", "go=1.27"].map(|release| go(release, "println(1)"));
    let page = main_of(&format!("{old}\n{}{new}", inside(FOOTNOTE, &old)));
    assert!(page.split_once("Moved to the end").unwrap().1.contains("Go 1.17"), "{page}");
}

#[test]
fn within_one_aside_nothing_is_told_twice() {
    let page = main_of(&inside(DETAILS, &go("show=memory", CODE).repeat(2)));
    assert_eq!(["class=\"sg-key\"", "<figcaption>"].map(|part| page.matches(part).count()), [1, 1]);
}
