//! Evaluates a chapter's blocks: reads their settings, joins them into chains, makes their runs and checks their claims.

mod chain;
mod expectations;
mod figures;
mod go_runs;
mod guard;
mod listing;
mod mapped;
mod members;
mod plan;
mod probes;
mod settings_runs;
mod variants;
mod written;

pub(crate) use chain::Joined;
pub(crate) use figures::{Figures, Predicted};
pub(crate) use guard::guarded;
pub(crate) use listing::{Code, Listing};
pub(crate) use mapped::Mapped;
pub(crate) use members::Member;
pub(crate) use plan::{Job, Plan, Workers};
pub(crate) use probes::{Outcome, Probe};
pub(crate) use written::Block;

use crate::diagnostic::{Result, Span};
use crate::go;
use crate::limits;
use crate::runtime::Target;
use crate::settings::{BlockKind, BookConfig, Entry, Info, Settings, Tags, leading_settings, toml_entries};
use crate::trace::Run;

/// A block whose settings have been read.
struct Prepared<'a> {
    block: &'a Block,
    book: &'a BookConfig,
    kind: BlockKind,
    tags: Tags,
    entries: Vec<Entry>,
    settings: Settings,
    code: Code,
    /// Of a value in prose, in the block's body.
    expression: Span,
}

/// A block's results.
pub(crate) struct Evaluated {
    pub(crate) kind: BlockKind,
    pub(crate) settings: Settings,
    pub(crate) runs: Vec<Run>,
    /// The Go source to show: one for a Go block, or one for each run of a settings block that shows code.
    pub(crate) code: Vec<Listing>,
    /// For a reader's block: the targets that have no run, and why.
    pub(crate) refusals: Vec<(Target, String)>,
}

impl<'a> Prepared<'a> {
    fn new(block: &'a Block, book: &'a BookConfig) -> Result<Self> {
        if let Some(flaw) = &block.flaw {
            return Err(flaw.clone());
        }
        let body = &block.body.text;
        if body.len() + block.info.len() > limits::BLOCK_BYTES {
            return Err(limits::too_long(block.head));
        }
        let (in_info, in_body) =
            (|span: Span| span.shifted(block.head.end - block.info.len()), |span| block.body.locate(span));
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
            BlockKind::Go => Code::of(body, settings.hidelines.as_deref()),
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
        Evaluated { kind: self.kind, settings: self.settings.clone(), runs, code, refusals: Vec::new() }
    }

    /// A reader may pick a pair that never existed, along with some that did.
    fn targets(&self) -> Result<Vec<Target>> {
        let Settings { go, arch, .. } = &self.settings;
        let existing =
            go.value.iter().flat_map(|release| arch.value.iter().filter_map(|arch| Target::new(*release, *arch).ok()));
        self.settings.targets().or_else(|error| {
            Some(Vec::from_iter(existing)).filter(|some| self.book.is_readers && !some.is_empty()).ok_or(error)
        })
    }

    /// Where a span of the code is in the chapter.
    fn in_chapter(&self, span: Span) -> Span {
        self.block.body.locate(self.code.mapped.locate(span))
    }
}
