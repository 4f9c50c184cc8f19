//! Tests the model against figures from real Go that published articles give.

use crate::support::{capacities, go, markdown, runs, settings};

fn grows_to(body: &str) -> Vec<u64> {
    capacities(&runs(&settings(body))[0])
}

#[test]
fn two_plus_three_gives_six() {
    let growth = &runs(&settings("go = '1.20'\nlen = 2\nappend = 3"))[0]["growths"][0];
    assert_eq!([&growth["target"], &growth["bytes"], &growth["cap"]], [5, 48, 6]);
    assert!(markdown(&settings("go = '1.20'\nlen = 2\nappend = 3\nshow = 'explain'")).contains("5 × 8 = 40 bytes"));
}

#[test]
fn one_at_a_time_on_1_13() {
    let doublings = (0..=10).map(|power| 1 << power);
    let rest = [1280, 1696, 2304, 3072, 4096, 5120, 7168, 9216, 12288, 15360, 19456];
    assert_eq!(grows_to("go = '1.13'\nuntil = 16000"), doublings.chain(rest).collect::<Vec<_>>());
    let table = markdown(&settings("go = '1.13'\nlen = 1024\nuntil = 6000\ncolumns = ['percent']"));
    let percents: Vec<_> = table.split_whitespace().filter(|word| word.ends_with('%')).collect();
    assert_eq!(percents, ["125.00%", "132.50%", "135.85%", "133.33%", "133.33%", "125.00%", "140.00%"]);
}

#[test]
fn full_at_512_on_1_26() {
    let page = markdown(&settings("go = '1.26'\nelem = 'int64'\nlen = 512\nappend = 1\nshow = ['table', 'explain']"));
    for figure in ["= 832.", "= 6656 bytes", "rounded up to 6784", "6784 ÷ 8 = 848", " 1.656 |"] {
        assert!(page.contains(figure), "{figure} is not in {page}");
    }
}

#[test]
fn doubling_and_its_end_before_1_18() {
    assert_eq!(grows_to("go = '1.17'\nlen = 10\nappend = 1"), [20]);
    assert_eq!(grows_to("go = '1.17'\nlen = 1024\nappend = 1"), [1280]);
    assert_eq!(grows_to("go = '1.15'\nlen = 1000\ncap = 1100\nappend = 200"), [2304]);
    assert_eq!(grows_to("go = '1.15'\nlen = 1024\nappend = 300"), [1696]);
}

#[test]
fn size_classes_of_1_15() {
    let rows = |release: &str| {
        let page = markdown(&settings(&format!("go = '{release}'\nshow = 'classes'")));
        let figures = |line: &str| line.split('|').filter_map(|cell| cell.trim().parse().ok()).collect::<Vec<u64>>();
        page.lines().map(figures).filter(|row| !row.is_empty()).collect::<Vec<_>>()
    };
    let old = rows("1.15");
    assert_eq!(
        [&old[3], &old[33], &old[63]],
        [&[4, 48, 8192, 170, 32], &[34, 1408, 16384, 11, 896], &[64, 27264, 81920, 3, 128]]
    );
    assert_eq!((old.len(), rows("1.16").len()), (66, 67));
}

#[test]
fn headers_and_buffers() {
    assert_eq!(grows_to("go = '1.22'\nelem = 'string'\nlen = 32\nappend = 1"), [71]);
    let by_storage: Vec<_> = runs(&settings("go = '1.26'\nstorage = ['heap', 'local', 'returned']\nuntil = 8"))
        .iter()
        .map(capacities)
        .collect();
    assert_eq!(by_storage, [&[1, 2, 4, 8][..], &[4, 8], &[1, 2, 3, 4, 8]]);
    let local = "var s []int64\nfor len(s) < 16 {\n\ts = append(s, 1)\n\tfmt.Println(len(s), cap(s))\n}";
    assert_eq!(capacities(&runs(&go("go=1.26", local))[0]), [4, 8, 16]);
}

#[test]
fn an_append_overwrites_the_next_element() {
    assert_eq!(
        runs(&go("", "a := []int{1, 2, 3, 4}\n_ = append(a[:2], 9)\nfmt.Println(a)"))[0]["output"],
        "[1 2 9 4]\n"
    );
}
