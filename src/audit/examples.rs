//! Finds the code blocks that may be Go, each with the block below it that may show its output.

use super::pasted_results::{self, PastedResult};
use crate::block::{Code, Mapped};
use crate::chapter::{CodeBlock, code_blocks};
use crate::diagnostic::Span;
use crate::go;
use crate::limits;
use crate::settings::{BlockKind, BookConfig, Info, Settings, Tags, mentions_slicegrow};

/// The languages that authors give to a block of output. Many use `go` even for that.
const OUTPUT_LANGUAGES: [&str; 14] =
    ["", "text", "txt", "plain", "plaintext", "none", "output", "out", "log", "console", "shell", "sh", "bash", "go"];
/// If the prose between two blocks has one of these words, it introduces the second block as output.
const ANNOUNCING: [&str; 15] = [
    "output", "answer", "解答", "print", "result", "produce", "run", "输出", "结果", "打印", "运行", "执行", "答案",
    "輸出", "結果",
];
/// Prose with one of these words may be about the output of other code, or about a reader's wrong guess.
#[rustfmt::skip]
const DOUBTING: [&str; 24] = [
    "?", "？",
    "if ", "expect", "might", "would", "instead", "change", "replac", "remov", "comment", "like", "should", "want",
    "如果", "若", "改", "换", "去掉", "注释", "以为", "期望", "预期", "类似",
];
/// Phrases that contain a word of [`DOUBTING`], but do introduce the real output.
const RUNNING: [&str; 6] = ["if we run", "if you run", "as expected", "如果运行", "如果执行", "如果你运行"];
/// The most bytes in a paragraph that introduces output.
const LONGEST_ANNOUNCEMENT: usize = 400;
/// The most bytes of prose between a program and a block that is introduced as its output.
const LONGEST_GAP: usize = 3 * LONGEST_ANNOUNCEMENT;

/// A code block that may be Go.
pub(super) struct Example {
    /// The block's opening fence, or its start if it is an indented block.
    pub(super) start: Span,
    pub(super) code: Code,
    body: Mapped,
    /// False for a block that names no language. Such a block is not reported if it fails to run.
    pub(super) is_surely_go: bool,
    pub(super) fence: Fence,
    pub(super) output: Option<Output>,
    /// The result lines further down that are about this block's benchmarks.
    pub(super) results: Vec<PastedResult>,
    /// The names that the block declares, which later blocks may use.
    pub(super) declared: Vec<String>,
    /// The variables that the prose above the block assigns to, as in "now set `s[1] = 9`". That code never runs.
    pub(super) set_in_prose: Vec<String>,
}

/// The block that follows an example, and may show its output.
pub(super) struct Output {
    pub(super) start: Span,
    pub(super) text: String,
    /// Whether the prose above the block introduces it as output. If not, it is a claim only if some release prints it.
    pub(super) is_announced: bool,
}

/// Whether a block can be given the tag `slicegrow`.
pub(super) enum Fence {
    /// The tag can be appended to the fence, after this text.
    Plain(&'static str),
    /// The block can't be tagged, because it is indented or has another tool's attributes.
    Foreign,
    /// The block is tagged already.
    Ours(Tags, Box<Settings>),
}

impl Example {
    pub(super) fn settings(&self) -> Option<&Settings> {
        if let Fence::Ours(_, settings) = &self.fence { Some(settings) } else { None }
    }

    /// Whether the block has a `continue` tag or a `from` setting.
    pub(super) fn is_continuation(&self) -> bool {
        matches!(&self.fence, Fence::Ours(tags, settings) if tags.continues.is_some() || settings.from.is_some())
    }

    /// Translates a span in the block's code to a span in the Markdown file.
    pub(super) fn locate(&self, span: Span) -> Span {
        self.body.locate(self.code.mapped.locate(span))
    }
}

/// The language that an info string names, in lower case. It is `go` for `{.go}`, `go:title` and `Go {linenos=true}`.
fn language(info: &str) -> String {
    let name = info.trim_start_matches(['{', '.', ' ']).split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next();
    name.unwrap_or_default().to_lowercase().replace("golang", "go")
}

/// Classifies a block's fence. Returns `None` if the block is not Go, or is not meant to run.
fn fence(block: &CodeBlock) -> Option<Fence> {
    if mentions_slicegrow(&block.info) {
        let info = Info::parse(&block.info)
            .ok()
            .filter(|info| info.kind == BlockKind::Go && info.tags.compile_fail.is_none())?;
        let settings = Settings::new(info.kind, &info.entries, &BookConfig::default(), Span::default()).ok()?;
        return Some(Fence::Ours(info.tags, settings.into()));
    }
    match (&*language(&block.info), &*block.info.to_lowercase()) {
        (_, "go" | "golang") if block.is_sound => Some(Fence::Plain(",")),
        (_, "") if block.is_sound => Some(Fence::Plain("go,")),
        ("go", _) | (_, "") => Some(Fence::Foreign),
        _ => None,
    }
}

/// The last paragraph of `prose` in lower case, with each phrase of [`RUNNING`] shortened to `run`.
fn last_paragraph(prose: &str) -> String {
    let prose = prose.trim().to_lowercase().replace('\r', "");
    let last = prose.rsplit("\n\n").next().unwrap_or_default();
    RUNNING.iter().fold(last.to_owned(), |last, words| last.replace(words, "run"))
}

/// Whether `prose` suggests that the block below it is not the output of the code as it stands.
fn casts_doubt(prose: &str) -> bool {
    let last = last_paragraph(prose);
    DOUBTING.iter().any(|word| last.contains(word))
}

/// Whether the `prose` between two blocks presents the second as the output of the first. No prose at all does too.
fn announces_output(prose: &str) -> bool {
    let (last, prose) = (last_paragraph(prose), prose.trim().to_lowercase().replace('\r', ""));
    let is_announced = last.len() <= LONGEST_ANNOUNCEMENT && ANNOUNCING.iter().any(|word| last.contains(word));
    (is_announced || !prose.contains(char::is_alphabetic))
        && prose.len() <= LONGEST_GAP
        && !casts_doubt(&prose)
        && !prose.lines().any(|line| line.starts_with('#') && !ANNOUNCING.iter().any(|word| line.contains(word)))
}

/// The variables that `prose` changes in code spans such as `s[1] = 1`.
fn assigned_in(prose: &str) -> impl Iterator<Item = String> {
    let targets = prose
        .split('`')
        .skip(1)
        .step_by(2)
        .filter_map(|code| code.split_once('=').filter(|sides| !sides.1.starts_with('=')));
    targets.filter_map(|(target, _)| go::unqualified_names(target).first().map(|name| (*name).to_owned()))
}

pub(super) fn find(text: &str) -> Vec<Example> {
    let (mut examples, mut last_end, mut prose_start, mut set_in_prose) = (Vec::<Example>::new(), None, 0, Vec::new());
    for block in code_blocks(text) {
        let start = block.head.unwrap_or(Span::new(block.span.start, block.span.start));
        let fence = fence(&block);
        let prose_above =
            text.get(std::mem::replace(&mut prose_start, block.span.end)..block.span.start).unwrap_or_default();
        set_in_prose.extend(assigned_in(prose_above));
        let hidelines = if let Some(Fence::Ours(_, settings)) = &fence { settings.hidelines.as_deref() } else { None };
        let code = Code::of(&block.body.text, hidelines);
        let parsed = (fence.is_some() && code.text().len() <= limits::BLOCK_BYTES)
            .then(|| go::parse_file(code.text(), Span::new(0, code.text().len())).ok())
            .flatten();
        // Parsing is not enough to tell code from output, because a line such as `5` parses too.
        let is_code = parsed.is_some()
            && !go::unqualified_names(code.text()).is_empty()
            && ["=", "(", "{", "++", "--"].iter().any(|sign| code.text().contains(sign));
        if !is_code && pasted_results::assign(&block.body, casts_doubt(prose_above), &mut examples) {
            last_end = None;
            continue;
        }
        let may_be_output = !mentions_slicegrow(&block.info)
            && OUTPUT_LANGUAGES.contains(&&*language(&block.info))
            && !(is_code && fence.is_some() && !block.info.is_empty());
        let prose = last_end.take().and_then(|end| text.get(end..block.span.start)).filter(|_| may_be_output);
        if let Some((above, prose)) = examples.last_mut().zip(prose) {
            above.output = Some(Output { start, text: block.body.text.clone(), is_announced: announces_output(prose) });
        }
        if let Some(fence) = fence.filter(|_| is_code || !block.info.is_empty() && !prose.is_some_and(announces_output))
        {
            let declared = parsed.iter().flat_map(|file| file.names()).map(|name| name.to_string()).collect();
            last_end = Some(block.span.end);
            examples.push(Example {
                start,
                code,
                body: block.body,
                is_surely_go: !block.info.is_empty(),
                fence,
                output: None,
                results: Vec::new(),
                set_in_prose: std::mem::take(&mut set_in_prose),
                declared,
            });
        }
    }
    examples
}
