//! Tests of the translated texts in `locales/`.

#[path = "../../build/catalogue.rs"]
mod catalogue;

use catalogue::Catalogue;

use crate::support::{folder, go, run_in, settings};

fn catalogues() -> Vec<Catalogue> {
    let paths = std::fs::read_dir("locales").unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.map(|path| Catalogue::parse(&std::fs::read_to_string(path).unwrap()).unwrap()).collect()
}

fn english() -> Catalogue {
    Catalogue::parse(include_str!("../../locales/en.toml")).unwrap()
}

fn table_in(tag: &str) -> String {
    let book = folder(&[("book.toml", &format!("[book]\nlanguage = '{tag}'")), ("src/a.md", &settings("until = 2"))]);
    run_in(book.path(), &["render", "src/a.md"], "").out
}

#[test]
fn no_language_lacks_a_message_or_a_placeholder() {
    for catalogue in catalogues() {
        assert_eq!(catalogue.faults(&english()), [""; 0], "{:?}", catalogue.tags);
    }
}

#[test]
fn each_kind_of_slip_in_a_catalogue_is_named() {
    let original = Catalogue::parse("tags = []\n[a]\nb = '{x} of {y}'").unwrap();
    let faults =
        |lines: &str| Catalogue::parse(&format!("tags = []\n[a]\n{lines}")).unwrap().faults(&original).concat();
    assert_eq!(faults("b = '{y}{x}{y}'"), "");
    assert_eq!(faults(""), "a.b is missing");
    assert_eq!(faults("b = '{x}{y}'\nc = ''"), "a.c is not among the English messages");
    for text in ["{x}", "{x}{z}", "{x}{y}{z}", "{x}｛y｝"] {
        assert!(faults(&format!("b = '{text}'")).contains("the same placeholders"), "{text}");
    }
    for text in ["{x}{y", "{x}{y}}", "{x}{y}{}", "{x}{y:?}"] {
        assert!(faults(&format!("b = '{text}'")).contains("has a brace"), "{text}");
    }
}

#[test]
fn a_script_counts_before_a_region() {
    for (heading, tags) in [
        ("配置位元組", &["zh-TW", "zh_tw", "zh_TW.UTF-8", "zh-HK", "zh-MO", "zh-Hant", "zh-Hant-CN", "ZH-HANT-HK"][..]),
        ("分配字节", &["zh", "zh-CN", "zh_CN", "zh-SG", "zh-Hans", "zh-Hans-HK", "zh-Hans-TW"]),
        ("bytes", &["", "en-HK", "ja", "zha"]),
    ] {
        for tag in tags {
            assert!(table_in(tag).lines().next().unwrap().contains(heading), "{tag}");
        }
    }
}

#[test]
fn each_tag_that_a_catalogue_lists_chooses_it() {
    for Catalogue { tags, sections } in catalogues() {
        for tag in tags {
            assert!(table_in(&tag).contains(&sections["column"]["bytes"]), "{tag}");
        }
    }
}

#[test]
fn chinese_sentences_are_joined_with_chinese_punctuation() {
    let chapter = settings("elem = ['int', 'int32']\nuntil = 9") + &go("show=memory", "var n []int\ns := []int{1}");
    let book = folder(&[("book.toml", "[book]\nlanguage = 'zh-TW'"), ("src/a.md", &chapter)]);
    let page = run_in(book.path(), &["render", "src/a.md"], "").out;
    for part in ["`[]int`：4、8、16；`[]int32`：8、16。", "陣列 #1 [1]int：新建立", "nil：沒有底層陣列（len 0 cap 0）"]
    {
        assert!(page.contains(part), "{part} is not in {page}");
    }
}
