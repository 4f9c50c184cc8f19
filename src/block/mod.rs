//! Evaluates one block: reads its settings, makes its runs and checks its claims.

mod claims;
mod figures;
mod go_runs;
mod guard;
mod mapped;
mod probes;
mod settings_runs;
mod written;

pub(crate) use figures::{Figures, Predicted};
pub(crate) use guard::guarded;
pub(crate) use mapped::Mapped;
pub(crate) use probes::{Outcome, Probe};
pub(crate) use written::Block;

use crate::diagnostic::{Kind, Result, Span};
use crate::limits;
use crate::settings::{BlockKind, BookConfig, Info, Settings, leading_settings, toml_entries};
use crate::trace::Run;

/// A block whose settings have been read.
pub(crate) struct Prepared<'a> {
    block: &'a Block,
    book: &'a BookConfig,
    pub(crate) kind: BlockKind,
    pub(crate) settings: Settings,
    should_panic: Option<Span>,
    /// Where the Go code starts in the block's body.
    code_start: usize,
}

/// A block's results.
pub(crate) struct Evaluated {
    pub(crate) kind: BlockKind,
    pub(crate) settings: Settings,
    pub(crate) runs: Vec<Run>,
    /// The Go source to show: one text for a Go block, or one for each run of a settings block that shows code.
    pub(crate) code: Vec<String>,
}

pub(crate) fn evaluate(block: &Block, book: &BookConfig) -> Result<Evaluated> {
    guarded(block.head, || {
        let prepared = Prepared::new(block, book)?;
        let (runs, code) =
            if prepared.kind == BlockKind::Settings { prepared.settings_runs() } else { prepared.go_runs() }?;
        Ok(Evaluated { kind: prepared.kind, settings: prepared.settings, runs, code })
    })
}

impl<'a> Prepared<'a> {
    pub(crate) fn new(block: &'a Block, book: &'a BookConfig) -> Result<Self> {
        if let Some(flaw) = &block.flaw {
            return Err(flaw.clone());
        }
        if block.body.text.len() + block.info.len() > limits::BLOCK_BYTES {
            return Err(Kind::Limit.at(block.head, format!("a block may be at most {} KiB", limits::BLOCK_BYTES >> 10)));
        }
        let (in_info, in_body) =
            (|span: Span| span.shifted(block.head.end - block.info.len()), |span| block.body.locate(span));
        let (kind, should_panic, mut entries, code_start) = if block.is_value {
            let (entries, start) = leading_settings(&block.body.text).map_err(|error| error.placed(in_body))?;
            (BlockKind::Value, None, entries.into_iter().map(|entry| entry.placed(in_body)).collect(), start)
        } else {
            let Info { kind, should_panic, entries } =
                Info::parse(&block.info).map_err(|error| error.placed(in_info))?;
            (
                kind,
                should_panic.map(in_info),
                entries.into_iter().map(|entry| entry.placed(in_info)).collect::<Vec<_>>(),
                0,
            )
        };
        if kind == BlockKind::Settings {
            let in_toml = toml_entries(&block.body.text).map_err(|error| error.placed(in_body))?;
            entries.extend(in_toml.into_iter().map(|entry| entry.placed(in_body)));
        }
        Ok(Self {
            block,
            book,
            kind,
            settings: Settings::new(kind, &entries, book, block.head)?,
            should_panic,
            code_start,
        })
    }
}
