//! Gives the reasons why each `make`, slice literal, conversion and `append` of the author's gets the memory that it
//! does. The `escape` view puts these reasons into sentences.
//!
//! ```go
//! //go:noinline
//! func build() []int { s := make([]int, 3); return s }
//! ```
//!
//! The reasons for this `make` are that it is assigned to `s`, that `build` returns it, and that `build` is marked
//! `//go:noinline`. This module decides nothing itself. It only reads what the passes have recorded.

use rustc_hash::FxHashMap;

use super::PassInput;
use super::backings::{Backing, Backings};
use super::buffers::AppendBuffers;
use super::escape::{self, Note};
use super::inline::{BUDGET, Cost, PROHIBITIVE};
use super::leaving::Leaving;
use crate::diagnostic::Span;
use crate::go::constant::Constant;
use crate::go::tree::{Conversion, ExprId, ExprKind, FuncId, Node, Tree};
use crate::runtime::BackingFeature;
use crate::trace::{Maker, Why};

/// An explanation follows an argument into the callee, and on into its callees, through at most this many calls.
const MOST_NESTED_CALLS: usize = 4;

/// A list of reasons, each with the code that it is about. A reason without a span is about the expression itself, or
/// about a whole function.
type Reasons = Vec<(Why, Option<Span>)>;

/// Why one expression gets its memory. Each copy that inlining makes of an expression has an explanation of its own.
pub(in crate::go) struct Explanation {
    pub(in crate::go) id: ExprId,
    /// Where the author wrote the expression.
    pub(crate) site: Span,
    /// The kind of expression that makes the array.
    pub(in crate::go) maker: Maker,
    /// If the expression is a copy, the outermost inlined call that it has come with.
    pub(in crate::go) call: Option<Span>,
    pub(in crate::go) reasons: Reasons,
}

/// The finished tree and the decisions of all passes, from which the explanations are made.
pub(super) struct Explainer<'a> {
    pub(super) tree: &'a Tree,
    pub(super) input: PassInput<'a>,
    pub(super) backings: &'a FxHashMap<ExprId, Backings>,
    pub(super) offers: &'a AppendBuffers,
    pub(super) leaving: &'a Leaving,
}

impl Explainer<'_> {
    /// The explanations for the whole program, in the order of the source. An operand comes before the expression
    /// around it.
    pub(super) fn all(&self) -> Vec<Explanation> {
        let mut all = Vec::new();
        for func in &self.input.analysis.functions {
            self.tree.walk_body(*func, &mut |node| {
                if let Node::Expr(id) = node {
                    all.extend(self.exwithout_spans(*func, id));
                }
            });
        }
        all.sort_by_key(|one| (one.site.end, std::cmp::Reverse(one.site.start), one.call.map(|call| call.start)));
        all
    }

    /// The explanation for `id` in the function `within`, if the author wrote it and it may make a slice's array.
    fn exwithout_spans(&self, within: FuncId, id: ExprId) -> Option<Explanation> {
        let (expr, PassInput { types, analysis, .. }) = (&self.tree[id], self.input);
        let maker = match expr.kind {
            _ if expr.span.is_none() || !types.shape(expr.ty).is_slice() => return None,
            ExprKind::Make { .. } => Maker::Make,
            ExprKind::Composite { .. } => Maker::Composite,
            ExprKind::Convert { how: Conversion::ToSlice, .. } => Maker::Conversion,
            ExprKind::Append { .. } => Maker::Append,
            _ => return None,
        };
        let (written, calls) = analysis.inlining.provenance(id);
        let call = calls.iter().find_map(|call| self.tree[*call].span);
        let mut reasons = if maker == Maker::Append { self.of_append(within, id) } else { self.of_array(within, id) };
        // If a copy stays on the stack, and the original escapes by being returned, inlining is the first reason.
        let is_saved_by_inlining = reasons.first().is_some_and(|reason| reason.0 == Why::StaysLocal)
            && analysis.escapes.causes.get(&written).is_some_and(|path| matches!(path.last(), Some(Note::Result(_))));
        if is_saved_by_inlining && call.is_some() {
            reasons.insert(0, (Why::Inlined, call));
        }
        Some(Explanation { id, site: expr.span?, maker, call, reasons })
    }

    /// How many elements of the slice `id` fit in a stack buffer.
    fn buffer_capacity(&self, id: ExprId) -> u64 {
        self.input.types.as_element(self.input.types.element(self.tree[id].ty)).per_stack_buffer()
    }

    /// Why the append `id` has a stack buffer, or why it has none.
    fn of_append(&self, within: FuncId, id: ExprId) -> Reasons {
        let (build, capacity) = (self.input.build, self.buffer_capacity(id));
        match (self.offers.given.contains_key(&id), self.leaving.exits.get(&id), self.offers.denied.get(&id)) {
            _ if !build.has(BackingFeature::LocalBuffers) => without_spans([Why::NoBuffersYet]),
            _ if !build.buffers => without_spans([Why::BuffersOff]),
            (true, Some(exit), _) => vec![(Why::BufferUntilMove { capacity }, *exit)],
            (true, None, _) => without_spans([Why::StaysLocal, Why::Buffer { capacity }]),
            (false, _, Some(denial)) => vec![denial.clone()],
            (false, _, None) => self.escape(within, id),
        }
    }

    /// Why the array of the `make`, slice literal or conversion `id` is where it is.
    fn of_array(&self, within: FuncId, id: ExprId) -> Reasons {
        let escapes = self.input.analysis.escapes.allocations.get(&id).is_some_and(|state| state.escapes);
        match self.backings.get(&id).map(|backings| backings[0]) {
            None | Some(Backing::Borrowed) => without_spans([Why::Borrowed]),
            Some(Backing::Static) => without_spans([Why::StaticData]),
            Some(Backing::Stack) => without_spans([Why::StaysLocal]),
            Some(Backing::StackIfSmall) => {
                without_spans([Why::StaysLocal, Why::SmallVariableSize { capacity: self.buffer_capacity(id) }])
            }
            Some(Backing::Buffer | Backing::BufferUnlessEmpty) => {
                without_spans([Why::StaysLocal, Why::ConversionBuffer])
            }
            Some(Backing::Heap | Backing::RoundedHeap) if escapes => self.escape(within, id),
            Some(Backing::RoundedHeap) => without_spans([Why::Concatenation]),
            Some(Backing::Heap) => match &self.tree[id].kind {
                ExprKind::Convert { operand, .. } => match self.tree[*operand].constant() {
                    Some(Constant::String(text)) => without_spans([Why::TooLarge { bytes: text.len() as u64 }]),
                    _ => unreachable!("only a constant has its exact size"),
                },
                _ => without_spans([Why::BuffersOff]),
            },
        }
    }

    /// Why the allocation `id` in the function `within` escapes.
    fn escape(&self, within: FuncId, id: ExprId) -> Reasons {
        let path = self.input.analysis.escapes.causes.get(&id).map_or(&[][..], Vec::as_slice);
        if path == [Note::Size] && matches!(self.tree[id].kind, ExprKind::Make { .. }) {
            let size = self.input.types.layout(self.input.types.element(self.tree[id].ty)).size;
            let cap = escape::constant_capacity(self.input.static_values(self.tree, within), self.input.types, id);
            return without_spans([
                cap.map_or(Why::VariableSize, |cap| Why::TooLarge { bytes: cap.saturating_mul(size) })
            ]);
        }
        let mut reasons = Vec::new();
        self.follow(path, 0, &mut reasons);
        reasons
    }

    /// Adds a reason for each note on `path`. `depth` is the number of calls that the explanation has followed so far.
    fn follow(&self, path: &[Note], depth: usize, reasons: &mut Reasons) {
        for note in path {
            match *note {
                Note::Reason(ref why, span) => reasons.push((why.clone(), span)),
                Note::Size => reasons.push((Why::InLargeValue, None)),
                Note::Argument { func, span, .. } if self.tree[func].routine().is_some() => {
                    reasons.push((Why::PassedToLibrary(self.tree[func].name.clone()), span));
                }
                Note::Argument { func, param, span } => {
                    let (name, inside) =
                        (self.tree[func].name.clone(), self.input.analysis.escapes.leak_causes.get(&(func, param)));
                    match inside.filter(|_| depth < MOST_NESTED_CALLS) {
                        Some(inside) => {
                            reasons.push((Why::Passed(name), span));
                            self.follow(inside, depth + 1, reasons);
                        }
                        None => reasons.push((Why::PassedToLibrary(name), span)),
                    }
                }
                Note::Result(func) => {
                    if !matches!(reasons.last(), Some((Why::Returned(_), _))) {
                        reasons.push((Why::Returned(self.tree[func].name.clone()), None));
                    }
                    reasons.extend(self.why_not_inlined(func).map(|why| (why, None)));
                }
            }
        }
    }

    /// Why a call of `func` was not inlined. It is `None` if the model has no cost for `func`, or only bounds.
    fn why_not_inlined(&self, func: FuncId) -> Option<Why> {
        let (function, name) = (&self.tree[func], self.tree[func].name.clone());
        Some(match *self.input.analysis.inlining.costs.get(&func)? {
            _ if function.noinline => Why::Noinline(name),
            PROHIBITIVE => Why::NotInlinable(name),
            Cost { least, most } if least != most => return None,
            Cost { most, .. } if most > BUDGET && !function.is_func_literal() => {
                Why::OverBudget { function: name, cost: most, budget: BUDGET }
            }
            Cost { .. } => Why::NotInlinedHere(name),
        })
    }
}

/// Makes a list of reasons that are all about the explained expression itself, and so point to no other code.
fn without_spans(reasons: impl IntoIterator<Item = Why>) -> Reasons {
    reasons.into_iter().map(|why| (why, None)).collect()
}
