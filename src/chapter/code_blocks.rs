//! Every code block of a text, whoever it is meant for.

use super::outline::Outline;
use super::tidy::{self, line_start};
use crate::block::Mapped;
use crate::diagnostic::Span;

/// Tabs, admonitions and the like don't nest deeper than this.
const DEEPEST: usize = 4;

pub(crate) struct CodeBlock {
    pub(crate) span: Span,
    /// The opening fence with its info string. `None` for an indented block.
    pub(crate) head: Option<Span>,
    pub(crate) info: String,
    pub(crate) body: Mapped,
    /// Whether mdBook sees it as a closed fence.
    pub(crate) is_sound: bool,
}

/// In order. Other site generators indent fences under `!!! note`, which to mdBook makes them part of a code block.
pub(crate) fn code_blocks(text: &str) -> Vec<CodeBlock> {
    at_depth(text, 0)
}

fn at_depth(original: &str, depth: usize) -> Vec<CodeBlock> {
    let text = tidy::tidied(original);
    let outline = Outline::of(&text);
    let mut blocks: Vec<_> = outline.fences.into_iter().map(|fence| fence.into_code_block(&text, original)).collect();
    for (span, body) in outline.indented {
        let holds_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        if depth == DEEPEST || !body.text.lines().any(holds_fence) {
            let span = Span::new(line_start(&text, span.start), span.end);
            blocks.push(CodeBlock { span, head: None, info: String::new(), body, is_sound: false });
            continue;
        }
        blocks.extend(at_depth(&body.text, depth + 1).into_iter().map(|inner| CodeBlock {
            span: body.locate(inner.span),
            head: inner.head.map(|head| body.locate(head)),
            body: inner.body.within(&body),
            is_sound: false,
            ..inner
        }));
    }
    blocks.sort_by_cached_key(|block| block.span.start);
    blocks
}
