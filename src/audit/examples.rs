//! Finds the code blocks that may be Go, each with the blocks below it that may show its output.

use super::named_releases::Named;
use super::pasted_results::{self, PastedResult};
use super::prose::{announces_output, assigned_in, casts_doubt, named_release};
use super::unpublished;
use crate::block::{Code, Mapped};
use crate::chapter::{CodeBlock, code_blocks};
use crate::claims::Quoting;
use crate::diagnostic::{Kind, Span};
use crate::go;
use crate::limits;
use crate::settings::{BlockKind, BookConfig, Info, OUTPUT_LANGUAGES, Settings, Tags, mentions_slicegrow};

/// A code block that may be Go.
pub(super) struct Example {
    /// The block's opening fence, or its start if it is an indented block.
    pub(super) start: Span,
    pub(super) code: Code,
    body: Mapped,
    /// False for a block that names no language. Such a block is not reported if it fails to run.
    pub(super) is_surely_go: bool,
    pub(super) fence: Fence,
    pub(super) outputs: Vec<Output>,
    /// The result lines further down that are about this block's benchmarks.
    pub(super) results: Vec<PastedResult>,
    /// The opening fence of the next block, if that has result lines and can be tagged.
    pub(super) results_fence: Option<(Span, Fence)>,
    /// The names that the block declares, which later blocks may use.
    pub(super) declared: Vec<String>,
    /// Those of them that are functions and types, which earlier blocks may use too.
    pub(super) defined: Vec<String>,
    /// The variables that the prose above the block assigns to, as in "now set `s[1] = 9`". That code never runs.
    pub(super) set_in_prose: Vec<String>,
}

/// A block that follows an example, and may show its output.
pub(super) struct Output {
    pub(super) start: Span,
    pub(super) text: String,
    pub(super) fence: Fence,
    /// Whether the prose above the block introduces it as output. If not, it is a claim only if some release prints it.
    pub(super) is_announced: bool,
    /// The release that the prose says the output is for.
    pub(super) named: Named,
}

/// Whether a block can be given the tag `slicegrow`.
pub(super) enum Fence {
    /// The tag can be appended to the fence. `has_language` tells whether the fence already names a language.
    Plain { has_language: bool },
    /// The block can't be tagged, because it is indented, has another tool's attributes or is in an included file.
    Foreign,
    /// The block is tagged already.
    Ours(Tags, Box<Settings>),
}

impl Fence {
    pub(super) fn settings(&self) -> Option<&Settings> {
        if let Self::Ours(_, settings) = self { Some(settings) } else { None }
    }

    /// How closely the block must quote the output. An untagged block is judged as it will be once it is adopted.
    pub(super) fn quoting(&self) -> Quoting {
        self.settings().map_or(Quoting::Loose, Settings::quoting)
    }
}

impl Example {
    pub(super) fn settings(&self) -> Option<&Settings> {
        self.fence.settings()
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

/// Classifies the fence of a block that is to be of this `kind`. Returns `None` if the block can't be, or is not meant to run.
fn fence(block: &CodeBlock, kind: BlockKind, book: &BookConfig, is_own: bool) -> Option<Fence> {
    if mentions_slicegrow(&block.info) {
        let info =
            Info::parse(&block.info).ok().filter(|info| info.kind == kind && info.tags.compile_fail.is_none())?;
        let settings = Settings::new(info.kind, &info.entries, book, Span::default()).ok()?;
        return Some(Fence::Ours(info.tags, settings.into()));
    }
    let language = language(&block.info);
    let fits = block.info.is_empty()
        || language == "go"
        || kind == BlockKind::Output && OUTPUT_LANGUAGES.contains(&&*language);
    let is_plain = block.is_sound && is_own && block.info.to_lowercase().replace("golang", "go") == language;
    fits.then_some(if is_plain { Fence::Plain { has_language: !block.info.is_empty() } } else { Fence::Foreign })
}

/// `is_own` tells whether an offset of `text` is in the file itself, and not in one that it includes.
pub(super) fn find(text: &str, book: &BookConfig, is_own: &dyn Fn(usize) -> bool) -> Vec<Example> {
    let mut blocks = code_blocks(text);
    let unpublished = unpublished::ranges(text, &blocks);
    blocks.retain(|block| !unpublished.iter().any(|range| range.contains(&block.span.start)));
    // `may_follow` says that the previous block was the last example, or one of its outputs.
    let (mut examples, mut may_follow, mut prose_start, mut set_in_prose) =
        (Vec::<Example>::new(), false, 0, Vec::new());
    for block in blocks {
        let start = block.head.unwrap_or(Span::new(block.span.start, block.span.start));
        let [as_go, as_output] =
            [BlockKind::Go, BlockKind::Output].map(|kind| fence(&block, kind, book, is_own(start.start)));
        let prose = text.get(std::mem::replace(&mut prose_start, block.span.end)..block.span.start).unwrap_or_default();
        set_in_prose.extend(assigned_in(prose));
        let settings = as_go.as_ref().and_then(Fence::settings);
        let hidelines = settings.map_or(&book.hidelines, |settings| &settings.hidelines);
        let code = Code::of(&block.body.text, hidelines.as_deref(), settings.is_none_or(|settings| settings.strict));
        let forgiven = code.forgiven();
        let parsed = (as_go.is_some() && code.text().len() <= limits::BLOCK_BYTES)
            .then(|| go::parse_file(forgiven.runnable(), Span::new(0, code.text().len())));
        let is_unsupported = matches!(&parsed, Some(Err(error)) if error.kind == Kind::Unsupported);
        let parsed = parsed.and_then(Result::ok);
        // Parsing is not enough to tell code from output, because a line such as `5` parses too.
        let is_code = (parsed.is_some() || is_unsupported)
            && !go::unqualified_names(forgiven.runnable()).is_empty()
            && ["=", "(", "{", "++", "--"].iter().any(|sign| code.text().contains(sign));
        let above = examples.len().checked_sub(1).filter(|_| std::mem::take(&mut may_follow));
        if !is_code && pasted_results::assign(&block.body, casts_doubt(prose), &mut examples) {
            if let Some((above, fence)) = above.zip(as_output) {
                examples[above].results_fence = Some((start, fence));
            }
            continue;
        }
        let mut is_announced = false;
        if let Some((above, fence)) = above.zip(as_output).filter(|_| !is_code || block.info.is_empty()) {
            let outputs = &mut examples[above].outputs;
            // A second block is an output only if it is for another release.
            if let Some(output) = output(start, &block.body.text, fence, prose)
                .filter(|output| outputs.is_empty() || output.named != Named::None || output.fence.settings().is_some())
            {
                (is_announced, may_follow) = (output.is_announced, true);
                outputs.push(output);
            }
        }
        if let Some(fence) = as_go.filter(|_| is_code || !block.info.is_empty() && !is_announced) {
            let names = |names: &mut dyn Iterator<Item = go::Name>| names.map(|name| name.to_string()).collect();
            may_follow = true;
            examples.push(Example {
                start,
                code,
                body: block.body,
                is_surely_go: !block.info.is_empty(),
                fence,
                outputs: Vec::new(),
                results: Vec::new(),
                results_fence: None,
                set_in_prose: std::mem::take(&mut set_in_prose),
                declared: names(&mut parsed.iter().flat_map(go::File::names)),
                defined: names(&mut parsed.iter().flat_map(go::File::functions_and_types)),
            });
        }
    }
    examples
}

/// Reads a block below an example as its output. Returns `None` for a tagged block that states nothing about that example.
fn output(start: Span, text: &str, fence: Fence, prose: &str) -> Option<Output> {
    let (is_announced, named) = match fence.settings() {
        Some(settings) if text.trim().is_empty() || settings.from.is_some() || !settings.claims => return None,
        Some(settings) if settings.names_releases() => (true, Named::Last(*settings.go.value.iter().max()?)),
        Some(_) => (true, Named::None),
        None => (announces_output(prose), named_release(prose)),
    };
    Some(Output { start, text: text.to_owned(), fence, is_announced, named })
}
