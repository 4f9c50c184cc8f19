//! Comments which say that a line panics, or that it does not compile.
//!
//! ```go
//! fmt.Println(s[5])   // panic: runtime error: index out of range [5] with length 3
//! fmt.Println(a == b) // compile error: the types differ
//! ```

use super::Judgement;
use super::claim::Claim;
use super::markers::after_word;
use super::shapes::Likeness;
use crate::go::Answer;
use crate::trace::Run;

/// The words that may come before the name of a failure, as in `this will panic`.
#[rustfmt::skip]
const LEAD_INS: [&str; 28] = [
    "this line ", "this ", "it ", "now ", "also ", "will ", "causes ", "cause ", "gives ", "is ", "a ", "<- ", "<-- ", "❌",
    "这里", "這裡", "此处", "这行", "将", "会", "會", "引发", "引發", "触发", "导致", "发生", "报", " ",
];
#[rustfmt::skip]
const PANICS: [&str; 11] = [
    "panics", "panic", "runtime panic", "run-time panic", "runtime error",
    "运行时 panic", "运行时panic", "运行时错误", "运行时报错", "執行時錯誤", "執行期錯誤",
];
#[rustfmt::skip]
const COMPILE_ERRORS: [&str; 27] = [
    "compile error", "compile-time error", "compile time error", "compilation error", "compiler error", "compile failure",
    "does not compile", "doesn't compile", "won't compile", "not compile", "fails to compile", "fail to compile",
    "编译错误", "编译时错误", "编译报错", "编译出错", "编译失败", "编译不通过", "编译不过", "编译器报错", "无法编译", "不能编译", "无法通过编译",
    "不能通过编译", "編譯錯誤", "編譯失敗", "無法編譯",
];
/// Words that often mark a compile error, but may mean a mistake of another kind.
#[rustfmt::skip]
const MISTAKES: [&str; 23] = [
    "error", "illegal", "invalid", "not allowed", "not ok", "wrong", "cannot", "can't", "mismatched", "undefined", "fails",
    "错误", "錯誤", "报错", "報錯", "出错", "非法", "不合法", "不能", "不可以", "不允许", "无法", "無法",
];
/// Words which say that the failure comes only in another case than the one in the code.
#[rustfmt::skip]
const CONDITIONS: [&str; 15] = [
    " if ", " when ", " unless ", " without ", " before ", " otherwise", " only ", " 1.", "o1.", "如果", "若", "否则", "的话", "之前", "以前",
];
/// The starts of the runtime's own panics. A comment that has one of them quotes the panic, and does not describe it.
#[rustfmt::skip]
const RUNTIME_PANICS: [&str; 9] = [
    "index out of range", "slice bounds out of range", "assignment to entry in nil map", "invalid memory address",
    "makeslice:", "integer divide by zero", "interface conversion", "cannot convert slice", "comparing uncomparable",
];

/// If `comment` starts with one of `names`, returns the text after that name.
fn after_name<'t>(comment: &'t str, names: &[&str]) -> Option<&'t str> {
    let mut sentence = comment;
    loop {
        let rests = names.iter().filter_map(|name| after_word(sentence, name));
        if let Some(rest) = rests.into_iter().find(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric())) {
            return Some(rest);
        }
        sentence = LEAD_INS.iter().find_map(|lead_in| after_word(sentence, lead_in))?;
    }
}

fn is_conditional(rest: &str) -> bool {
    let rest = format!("{} ", rest.to_lowercase());
    rest.contains(['?', '？']) || CONDITIONS.iter().any(|word| rest.contains(word))
}

/// If `comment` says that its statement panics, returns what it says about the panic, which may be nothing.
pub(super) fn stated_panic(comment: &str) -> Option<&str> {
    let rest = after_name(comment.trim(), &PANICS).filter(|rest| !is_conditional(rest))?;
    // `panic(err)` is code, and `panic handling` is a heading.
    let is_sentence = rest.is_empty()
        || rest.trim_start().starts_with([':', '：', ',', '，', '!', '！', '.', '。', '（', '-', '—'])
        || [" (", " with ", " at ", " because ", " here"].iter().any(|start| rest.starts_with(start));
    is_sentence.then(|| rest.trim_start().trim_start_matches([':', '：']).trim())
}

/// Compares what an author says about a panic with its `real` text. Older releases gave fewer details, and authors leave
/// them out too. Other words than the runtime's count as a description, unless `is_quotation` is set.
pub(super) fn compare_panic(stated: &str, real: &str, is_quotation: bool) -> Likeness {
    let [stated, real] = [stated, real].map(|text| {
        let text = text.trim().trim_matches(['"', '`']).trim_end_matches(['.', '。']);
        text.trim_start_matches("runtime error").trim_start_matches([':', '：']).trim_start()
    });
    let Some(start) = RUNTIME_PANICS.iter().find(|start| stated.starts_with(**start)) else {
        let is_same = !is_quotation || real.starts_with(stated) || stated.starts_with(real);
        return if is_same { Likeness::Same } else { Likeness::Differs };
    };
    let has_details = stated[start.len()..].trim_start().starts_with('[');
    // `[5]` must not pass for the start of `[50]`, nor `length 3` for that of `length 30`.
    let goes_on = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let starts = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| !goes_on(rest));
    let is_same =
        real.starts_with(start) && (!has_details || starts(real, stated) || real.contains('[') && starts(stated, real));
    if is_same { Likeness::Same } else { Likeness::Differs }
}

/// Judges a claim that a statement panics. Returns `None` if the statement never ran, or if the program has recovered from
/// a panic whose text the claim gives.
pub(super) fn judge_panic(claim: &Claim, answer: &Answer, run: &Run) -> Option<Judgement> {
    let stated = stated_panic(&claim.text)?;
    let is_quotation = claim.code.starts_with("panic(\"") && claim.text.starts_with("panic: ") && stated.is_ascii();
    let judgement = match &run.panic {
        _ if !answer.is_cut_short => {
            let last = answer.executions.last()?;
            Judgement::of(
                Likeness::Differs,
                Some(last.printed.trim()).filter(|text| !text.is_empty()).unwrap_or("no panic"),
            )
        }
        Some(real) => Judgement::of(compare_panic(stated, real, is_quotation), format!("panic: {real}")),
        // The statement has panicked and the program has recovered, unless the statement can return.
        None if claim.code.contains("return") || compare_panic(stated, "", false) != Likeness::Same => return None,
        None => Judgement::of(Likeness::Same, &claim.text),
    };
    Some(judgement.excused_if(claim.is_above_code))
}

/// How a comment says that its line does not compile.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rejection {
    /// Whether it says so in as many words. If not, it only calls the line a mistake.
    pub(crate) is_explicit: bool,
    /// Whether the comment is false if the line compiles. It is not if it has a condition, or if it is about an unused
    /// name, which most blocks may have.
    pub(crate) must_hold: bool,
    /// Whether the comment is about a name that is not declared. Otherwise such an error is not the one that it means.
    pub(crate) is_about_undefined_name: bool,
}

impl Rejection {
    /// Reads the text of a comment, without its `//`.
    pub(crate) fn stated_by(comment: &str) -> Option<Self> {
        let (comment, lower) = (comment.trim(), comment.to_lowercase());
        let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let explicit = after_name(comment, &COMPILE_ERRORS);
        let is_about_unused = has(&["not used", "unused", "未使用", "没有使用", "没使用", "未被使用"]);
        (explicit.is_some() || has(&COMPILE_ERRORS) || after_name(comment, &MISTAKES).is_some()).then(|| Self {
            is_explicit: explicit.is_some(),
            must_hold: explicit.is_some_and(|rest| !is_conditional(rest)) && !is_about_unused,
            is_about_undefined_name: has(&[
                "undefined",
                "undeclared",
                "not defined",
                "scope",
                "未定义",
                "未定義",
                "未声明",
                "作用域",
            ]),
        })
    }
}
