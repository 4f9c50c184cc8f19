//! Tests that, apart from its controls, a page reads the same with the playground on and off. The pages are compared
//! after an HTML5 parser has read them, as a browser would.

use mdbook_markdown::pulldown_cmark::html::push_html;
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use scraper::{ElementRef, Html, Node, Selector};

use crate::chapter::{Chapter, process};
use crate::limits::Budget;
use crate::playground::Deployment;
use crate::render::Format;
use crate::settings::BookConfig;

const BLOCK: &str = "```go,slicegrow show=code\ns, w := make([]int, 1, 4), []string{\"\", \"字\", \" a*b \"}\n```\n\n";
const VALUES: [&str; 7] = ["cap(s)", "len(s)", "s", "-len(s)", "w[0]", "w[1]", "w[2]"];

/// Pieces of Markdown in which a value must follow a reader's edits. `@` stands for the value.
#[rustfmt::skip]
const LIVE: [&str; 32] = [
    "@", "a @ b", "@.", "@) a", "容量是**@**个", "是*@*个", "是***@***个", "是~~@~~个", "**容量 @**个", "是**@ 个**", "a _@_ b",
    "（**@**）", "是\"@\"个", "a \"@\" b", "@'s", "2*@", "a_@_b", "[@](x)", "[a](x)@", "[@][4]", "a <b title='>'>@</b>",
    "# 是**@**个", "| a |\n|---|\n| @ |", "a[^n]\n\n[^n]: @", "term @\n: a", "> - @", "<div>\n1 < @\n</div>",
    "<svg><text>@</text><g/></svg>", "<svg>\n<text><tspan>@</tspan></text>\n</svg>",
    "<svg><foreignObject><b>@</b></foreignObject></svg>", "a <textarea><svg></textarea> @", "a <svg/> \\[@\\]",
];

/// Pieces of Markdown in which no element can stand around the value `@`, so that it must stay plain text.
#[rustfmt::skip]
const PLAIN: [&str; 23] = [
    "![@](x)", "![a **@**](x)", "[a](x@)", "[a](x(1)@)", "[a](x '(1) @')", "[a][b]\n\n[b]: x '@'", "[@]", "[a][@]",
    "# a {#b@}", "a <b title='> @'>b</b>", "<div title='>\n@'>a</div>", "<svg><title>@</title><g/></svg>",
    "<svg><desc>@</desc><g/></svg>", "a <script>b = @</script>", "<SCRIPT>b = @</SCRIPT>", "<style>b{order:@}</style>",
    "<textarea>@</textarea>", "a <textarea>@</textarea>", "<select><option>@</select>", "<math><mn>@</mn><mi>a</mi></math>",
    "\\\\( n = @ \\\\)", "$$\nn = @\n$$", "<div>&#6@;</div>",
];

/// The fragments from which the property test builds the text around values.
const PIECES: [&str; 32] = [
    "@", "@", "@", "@", "*", "**", "_", "__", "~~", "\"", "'", "a", "中", "。", "（", " ", " ", "\n", "\n\n", "\n\n",
    "[", "]", "(", ")", "!", "<", ">", "&", ";", "-", ".", "|",
];

fn one_by_one(count: usize, work: &(dyn Fn(usize, &Budget) + Sync)) {
    for job in 0..count {
        work(job, &Budget::whole());
    }
}

/// Builds a page with `prose` below [`BLOCK`]. Each `@` becomes the next of [`VALUES`], starting at the index
/// `first_value`.
fn page(prose: &str, first_value: usize, has_playground: bool, smart_punctuation: bool) -> Html {
    let mut values = VALUES.iter().cycle().skip(first_value).map(|value| format!("{{{{#slicegrow {value}}}}}"));
    let prose: String = prose.chars().map(|c| if c == '@' { values.next().unwrap() } else { c.into() }).collect();
    let chapter = Chapter::of(format!("{BLOCK}{prose}\n\nThe end.\n\n[4]: target\n"));
    let engine = has_playground.then_some(Deployment { file: "engine.js", depth: 0, chapter: "a.md" });
    let text =
        process(&chapter, &BookConfig::default(), Format::Html, engine, one_by_one, |error| error.message.english());
    let (mut html, mut options) = (String::new(), MarkdownOptions::default());
    options.smart_punctuation = smart_punctuation;
    push_html(&mut html, new_cmark_parser(&text, &options));
    Html::parse_fragment(&html)
}

/// Writes out the elements, attributes and text inside `parent`, without comments and without the playground's own
/// elements.
fn reading(parent: ElementRef<'_>) -> String {
    let read = |(node, element): (&Node, Option<ElementRef<'_>>)| match element {
        Some(own) if matches!(own.attr("class"), Some("sg-value" | "sg-play")) => reading(own),
        // The playground brings the figures' style sheet to the first block, whether or not that has a figure.
        Some(own) if own.value().name() == "style" && own.inner_html().starts_with(".slicegrow") => String::new(),
        Some(element) => {
            let (name, attributes) = (element.value().name(), Vec::from_iter(element.value().attrs()));
            format!("<{name} {attributes:?}>{}</{name}>", reading(element))
        }
        None => node.as_text().map(|text| text.to_string()).unwrap_or_default(),
    };
    parent.children().map(|child| read((child.value(), ElementRef::wrap(child)))).collect()
}

#[track_caller]
fn assert_reads_the_same(prose: &str, first_value: usize, smart_punctuation: bool) {
    let [off, on] = [false, true].map(|has_playground| {
        let whole = reading(page(prose, first_value, has_playground, smart_punctuation).root_element());
        whole.split_once("</code></pre>").expect("the block's code is there").1.trim_start().to_owned()
    });
    assert_eq!(off, on, "{prose:?}");
}

fn live_values(prose: &str) -> Vec<String> {
    let (page, selector) = (page(prose, 0, true, true), Selector::parse(".sg-value").unwrap());
    page.select(&selector).map(|value| value.text().collect()).collect()
}

#[test]
fn a_value_follows_edits_wherever_an_element_can_stand() {
    for (places, expected) in [(&LIVE[..], &["4"][..]), (&PLAIN, &[])] {
        for prose in places {
            assert_eq!(live_values(prose), expected, "{prose:?}");
            for value in 0..VALUES.len() {
                assert_reads_the_same(prose, value, true);
            }
        }
    }
}

#[test]
fn a_value_that_stays_plain_leaves_its_neighbours_live() {
    assert_eq!(live_values("[@] and @ and ![@](x) and @"), ["1", "-1"]);
}

fn prose() -> impl Strategy<Value = String> {
    let place = select([&LIVE[..], &PLAIN].concat());
    let nested = (place.clone(), place.clone()).prop_map(|(outer, inner)| outer.replace('@', inner));
    let part =
        prop_oneof![8 => select(&PIECES[..]).prop_map(String::from), 1 => place.prop_map(String::from), 1 => nested];
    vec(part, 1..12).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_prose_reads_the_same_with_the_playground(prose in prose(), value in 0..VALUES.len(), smart_punctuation: bool) {
        assert_reads_the_same(&prose, value, smart_punctuation);
    }
}
