//! Finds every code block of a Markdown text, whether or not it has the tag `slicegrow`. `audit` starts from these.

use super::outline::Outline;
use super::tidy::{self, line_start};
use crate::block::Mapped;
use crate::diagnostic::Span;

/// How many levels of indentation are searched for fences. Real pages don't nest their tabs and admonitions deeper.
const MAX_INDENT_LEVELS: usize = 4;

pub(crate) struct CodeBlock {
    pub(crate) span: Span,
    /// The opening fence with its info string. `None` for an indented block.
    pub(crate) head: Option<Span>,
    pub(crate) info: String,
    pub(crate) body: Mapped,
    /// Whether mdBook reads the block as a fence that is properly closed. Only such a block can be given our tags.
    pub(crate) is_sound: bool,
}

/// Returns the code blocks of `text` in order.
///
/// Other site generators indent fences, for example under `!!! note`. To mdBook such a fence is only text inside an
/// indented code block, so indented blocks are searched for fences too.
pub(crate) fn code_blocks(text: &str) -> Vec<CodeBlock> {
    at_depth(text, 0)
}

fn at_depth(original: &str, depth: usize) -> Vec<CodeBlock> {
    let text = tidy::tidied(original);
    let outline = Outline::of(&text);
    let mut blocks: Vec<_> = outline.fences.into_iter().map(|fence| fence.into_code_block(&text, original)).collect();
    for (span, body) in outline.indented {
        let holds_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        if depth == MAX_INDENT_LEVELS || !body.text.lines().any(holds_fence) {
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
    blocks.sort_by_key(|block| block.span.start);
    blocks
}
