//! Finds the blocks that may be Go, each with the text below it that may be its output.

use crate::block::{Code, Mapped};
use crate::chapter::{CodeBlock, code_blocks};
use crate::diagnostic::Span;
use crate::go;
use crate::limits;
use crate::settings::{BlockKind, BookConfig, Info, Settings, Tags, mentions_slicegrow};

/// What authors call a block of output. Many call it `go`.
const OUTPUT_LANGUAGES: [&str; 14] =
    ["", "text", "txt", "plain", "plaintext", "none", "output", "out", "log", "console", "shell", "sh", "bash", "go"];
/// Prose with one of these announces the output.
const ANNOUNCING: [&str; 15] = [
    "output", "answer", "解答", "print", "result", "produce", "run", "输出", "结果", "打印", "运行", "执行", "答案",
    "輸出", "結果",
];
/// Prose with one of these tells of what other code would print, or of what a reader may expect.
#[rustfmt::skip]
const DOUBTING: [&str; 24] = [
    "?", "？",
    "if ", "expect", "might", "would", "instead", "change", "replac", "remov", "comment", "like", "should", "want",
    "如果", "若", "改", "换", "去掉", "注释", "以为", "期望", "预期", "类似",
];
/// These are no doubts.
const RUNNING: [&str; 6] = ["if we run", "if you run", "as expected", "如果运行", "如果执行", "如果你运行"];
const LONGEST_ANNOUNCEMENT: usize = 400;

pub(super) struct Example {
    /// Its opening fence, or else its first line.
    pub(super) start: Span,
    pub(super) code: Code,
    body: Mapped,
    /// A block with no language may be anything, so it is not reported if it does not run.
    pub(super) is_surely_go: bool,
    pub(super) fence: Fence,
    pub(super) output: Option<Output>,
    /// The names that it declares for later blocks.
    pub(super) declared: Vec<String>,
    /// Those in assignments that the prose above it quotes.
    pub(super) set_in_prose: Vec<String>,
}

/// The next block, which may be the output.
pub(super) struct Output {
    pub(super) start: Span,
    pub(super) text: String,
    /// Whether the prose between says so. If not, it counts only if some release prints it.
    pub(super) is_announced: bool,
}

pub(super) enum Fence {
    /// Our tags can follow, with this before them.
    Plain(&'static str),
    /// It is indented, or has another tool's attributes.
    Foreign,
    Ours(Tags, Box<Settings>),
}

impl Example {
    pub(super) fn settings(&self) -> Option<&Settings> {
        if let Fence::Ours(_, settings) = &self.fence { Some(settings) } else { None }
    }

    /// Whether its tags say that it goes on from another block.
    pub(super) fn goes_on(&self) -> bool {
        matches!(&self.fence, Fence::Ours(tags, settings) if tags.continues.is_some() || settings.from.is_some())
    }

    /// Where a span of the code is in the text.
    pub(super) fn locate(&self, span: Span) -> Span {
        self.body.locate(self.code.mapped.locate(span))
    }
}

/// Also of `{.go}`, `go:title` and `Go {linenos=true}`.
fn language(info: &str) -> String {
    let name = info.trim_start_matches(['{', '.', ' ']).split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next();
    name.unwrap_or_default().to_lowercase().replace("golang", "go")
}

/// `None` unless the block may be Go that is meant to run.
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

fn announces_output(prose: &str) -> bool {
    let prose = prose.trim().to_lowercase().replace('\r', "");
    let last = RUNNING
        .iter()
        .fold(prose.rsplit("\n\n").next().unwrap_or_default().to_owned(), |last, words| last.replace(words, "run"));
    let is_announced = last.len() <= LONGEST_ANNOUNCEMENT && ANNOUNCING.iter().any(|word| last.contains(word));
    (is_announced || !prose.contains(char::is_alphabetic))
        && prose.len() <= 3 * LONGEST_ANNOUNCEMENT
        && !DOUBTING.iter().any(|word| last.contains(word))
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
        set_in_prose.extend(assigned_in(
            text.get(std::mem::replace(&mut prose_start, block.span.end)..block.span.start).unwrap_or_default(),
        ));
        let hidelines = if let Some(Fence::Ours(_, settings)) = &fence { settings.hidelines.as_deref() } else { None };
        let code = Code::of(&block.body.text, hidelines);
        let parsed = (fence.is_some() && code.text().len() <= limits::BLOCK_BYTES)
            .then(|| go::parse_file(code.text(), Span::new(0, code.text().len())).ok())
            .flatten();
        // A line of output such as `5` or `[1 2]` may parse.
        let is_code = parsed.is_some()
            && !go::unqualified_names(code.text()).is_empty()
            && ["=", "(", "{", "++", "--"].iter().any(|sign| code.text().contains(sign));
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
                set_in_prose: std::mem::take(&mut set_in_prose),
                declared,
            });
        }
    }
    examples
}
