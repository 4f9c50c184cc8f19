//! Property tests of slice growth and of whole chapters. Their seeds are fixed, so every run tries the same cases.

use mdbook_slicegrow::runtime::{Append, Arch, Element, Header, Release, Storage, Target};
use mdbook_slicegrow::{Format, render};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::{go, markdown, settings};

fn targets() -> impl Strategy<Value = Target> {
    select(
        Release::all()
            .flat_map(|release| Arch::ALL.map(|arch| Target::new(release, arch)))
            .flatten()
            .collect::<Vec<_>>(),
    )
}

/// Generates numbers whose sizes range over all orders of magnitude.
fn magnitudes() -> impl Strategy<Value = u64> {
    (any::<u64>(), 1..64u32).prop_map(|(bits, dropped)| bits >> dropped)
}

fn soup(words: &'static str) -> impl Strategy<Value = String> {
    vec(select(words.split('¦').collect::<Vec<_>>()), 0..30).prop_map(|words| words.concat())
}

const MARKDOWN: &str =
    "```¦~~~¦\n¦\n\n¦\r\n¦\r¦> ¦- ¦1. ¦\t¦ ¦`¦|¦<div>¦<!--¦-->¦[^a]: ¦中¦\u{feff}¦go¦{{¦}}¦\\¦slicegrow_";
const BLOCKS: &str = "```slicegrow\n¦```go,slicegrow ¦\n```\n¦{{#slicegrow ¦}}¦\n¦\r¦> ¦- ¦\t¦go¦=¦\"¦1.20¦,¦elem = '¦'¦[¦]¦int¦中¦，¦\u{feff}¦`¦\\";
const GO: &str = "s¦s := []int{1}\n¦s = ¦append(¦s, ¦len(¦1¦...¦)¦(¦[¦]¦:¦{¦}¦\n¦func f¦for ¦range ¦type T ¦struct¦*¦&¦.¦\"¦nil¦<<¦return ¦defer ¦var ¦int¦ ";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn capacity_covers_the_length(
        target in targets(), size in prop_oneof![0..70u64, magnitudes()], pointers: bool, len in magnitudes(), spare in 0..9u64,
        count in prop_oneof![1..9u64, magnitudes()], storage in select(&Storage::ALL[..]),
    ) {
        let element = Element { size, pointers };
        let call = Append { buffer: storage.buffer(target.release()), ..Append::listed(count) };
        if let Ok(old) = target.make(element, len as i64, (len + spare) as i64) && let Ok(grown) = target.append(element, old, call) {
            let Header { len, cap } = grown.map_or(Header { len: old.len + count, ..old }, |growth| growth.new);
            prop_assert!(len == old.len + count && len <= cap && old.cap <= cap && cap * size <= target.max_allocation());
        }
    }

    #[test]
    fn a_chapter_without_blocks_comes_back_identical(chapter in soup(MARKDOWN)) {
        prop_assert_eq!(render(&chapter, Format::Html).unwrap(), chapter);
    }

    #[test]
    fn no_input_panics_and_every_error_has_a_place(chapter in prop_oneof![soup(BLOCKS), soup(GO).prop_map(|code| go("show=output,memory", &code))]) {
        if let Err(report) = render(&chapter, Format::Html) {
            prop_assert!(report.to_string().contains("--> chapter:"), "{report}");
        }
    }

    /// A settings block skips from one growth to the next, while its equivalent program runs every append. Both must
    /// give the same result.
    #[test]
    fn a_settings_block_prints_what_its_program_prints(
        release in select(Release::all().collect::<Vec<_>>()), size in 1..40u32, storage in select(&Storage::ALL[..]), calls in vec(1..40u32, 1..4), until in 0..300u32,
    ) {
        let body = format!("go = '{release}'\nelem = '[{size}]byte'\nstorage = '{}'\nappend = {calls:?}\nuntil = {until}\nshow = ['code', 'output']", storage.name());
        let page = markdown(&settings(&body));
        let (program, output) = page.trim_start_matches("```go\n").split_once("```\n\n").unwrap();
        let rerun = markdown(&go(&format!("go={release} show=output"), program));
        prop_assert_eq!(rerun.split("\n\n").next(), output.split("\n\n").next());
    }
}
