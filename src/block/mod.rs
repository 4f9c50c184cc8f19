//! Evaluates a chapter's blocks.
//!
//! 1. `plan` reads each block's settings and groups the blocks into jobs. Go blocks that continue each other form a
//!    chain, which runs as one program.
//! 2. A job runs once for each target, which is a release and an architecture. `settings_runs` does this for a settings
//!    block, and `go_runs` for a chain.
//! 3. `go_results` hands each block of a chain its share of the runs, and `expectations` checks what the author says
//!    about them.
//!
//! `probes` turns the same jobs into whole Go programs, for the commands `export` and `verify`.

mod chain_program;
mod expectations;
mod go_results;
mod go_runs;
mod guard;
mod joined;
mod listing;
mod mapped;
mod members;
mod plan;
mod predictions;
mod probes;
mod readers_runs;
mod rejected_lines;
mod rounds;
mod settings_runs;
pub(crate) mod totals;
mod variants;
mod written;

pub(crate) use guard::guarded;
pub(crate) use joined::Joined;
pub(crate) use listing::{Code, Listing};
pub(crate) use mapped::Mapped;
pub(crate) use members::Member;
pub(crate) use plan::{Job, Plan, Workers};
pub(crate) use predictions::{PredictedRemark, Predictions};
pub(crate) use probes::{Outcome, Probe};
pub(crate) use rejected_lines::{MarkedLine, leave_out_rejected_lines};
pub(crate) use written::{Block, Version};

use crate::diagnostic::{Diagnostic, Result, Span, fail_unless};
use crate::go;
use crate::limits::{self, Limit};
use crate::message::Message;
use crate::runtime::{Release, Target};
use crate::settings::{BlockKind, BookConfig, Entry, Info, Settings, Tags, leading_settings, toml_entries};
use crate::trace::Run;

/// A block whose settings have been read and whose code is ready to be parsed.
struct Prepared<'a> {
    block: &'a Block,
    book: &'a BookConfig,
    kind: BlockKind,
    tags: Tags,
    /// The settings as the author wrote them, before the book's defaults were applied.
    entries: Vec<Entry>,
    settings: Settings,
    code: Code,
    /// For a value in prose, the part of the block's body that is the Go expression.
    expression: Span,
}

/// A block's results, which the views turn into tables and pictures.
pub(crate) struct Evaluated {
    pub(crate) kind: BlockKind,
    pub(crate) settings: Settings,
    pub(crate) runs: Vec<Run>,
    /// The Go source to show: one for a Go block, or one for each run of a settings block that shows code.
    pub(crate) code: Vec<Listing>,
    /// Whether the results name lines of the block's code, so that its listing needs their numbers.
    pub(crate) is_numbered: bool,
    /// Whether a comment in the code says what it prints.
    pub(crate) states_output: bool,
    /// Whether what the code prints is shown even if no view shows it. The playground does that after an edit.
    pub(crate) adds_output: bool,
    /// The error of each target that has no result. Only a reader's block can have these, because such an error in an
    /// author's block stops the build.
    pub(crate) refusals: Vec<Diagnostic>,
    /// The lines that did not run because they don't compile, each with a release that rejects it and the reason.
    pub(crate) left_out: Vec<(String, Release, Message)>,
}

impl<'a> Prepared<'a> {
    fn new(block: &'a Block, book: &'a BookConfig) -> Result<Self> {
        if let Some(flaw) = &block.flaw {
            return Err(flaw.clone());
        }
        let body = &block.body.text;
        if body.len() + block.info.len() > limits::BLOCK_BYTES {
            return Err(Limit::BlockBytes.at(block.head));
        }
        let in_info = |span: Span| span.shifted(block.head.end - block.info.len());
        let in_body = |span| block.body.locate(span);
        let (kind, tags, mut entries, start) = if block.is_value {
            let (entries, start) = leading_settings(body).map_err(|error| error.placed(in_body))?;
            (BlockKind::Value, Tags::default(), entries.into_iter().map(|entry| entry.placed(in_body)).collect(), start)
        } else {
            let Info { kind, tags, entries } = Info::parse(&block.info).map_err(|error| error.placed(in_info))?;
            (kind, tags.placed(in_info), entries.into_iter().map(|entry| entry.placed(in_info)).collect::<Vec<_>>(), 0)
        };
        if kind == BlockKind::Settings {
            let in_toml = toml_entries(body).map_err(|error| error.placed(in_body))?;
            entries.extend(in_toml.into_iter().map(|entry| entry.placed(in_body)));
        }
        let settings = Settings::new(kind, &entries, book, block.head)?;
        let code = match kind {
            BlockKind::Go if block.version == Version::Rewritten => Code::without_hidden_lines(body, settings.strict),
            BlockKind::Go => Code::of(body, settings.hidelines.as_deref(), settings.strict),
            BlockKind::Value => {
                go::parse_expression(&body[start..])
                    .map_err(|error| error.placed(|span| in_body(span.shifted(start))))?;
                Code::printing(body, start)
            }
            BlockKind::Settings | BlockKind::Output => Code::default(),
        };
        Ok(Self { block, book, kind, tags, entries, settings, code, expression: Span::new(start, body.len()) })
    }

    fn evaluated(&self, runs: Vec<Run>, code: Vec<Listing>) -> Evaluated {
        Evaluated {
            kind: self.kind,
            settings: self.settings.clone(),
            runs,
            code,
            left_out: Vec::new(),
            is_numbered: false,
            states_output: false,
            adds_output: false,
            refusals: Vec::new(),
        }
    }

    /// The targets to run the block on, and a reader's refusals.
    ///
    /// A pair that never existed, such as Go 1.8 on wasm, is an error for an author. A reader who compares releases
    /// gets the pairs that do exist, if there are any, and a refusal for each of the others.
    fn targets_and_refusals(&self) -> Result<(Vec<Target>, Vec<Diagnostic>)> {
        if !self.book.is_readers {
            return Ok((self.settings.targets()?, Vec::new()));
        }
        let (mut targets, mut refusals) = (Vec::new(), Vec::new());
        for pair in self.settings.pairs() {
            match pair {
                Ok(target) => targets.push(target),
                Err(error) => refusals.push(*error),
            }
        }
        fail_unless(!targets.is_empty(), &refusals)?;
        Ok((targets, refusals))
    }

    fn targets(&self) -> Result<Vec<Target>> {
        Ok(self.targets_and_refusals()?.0)
    }

    /// Translates a span of the block's code into a span of the chapter.
    fn in_chapter(&self, span: Span) -> Span {
        self.block.body.locate(self.code.mapped.locate(span))
    }
}
