//! Why each of the author's `make`s, literals, conversions and appends gets the memory that it does.

use rustc_hash::FxHashMap;

use super::PassInput;
use super::backings::{Backing, Backings};
use super::buffers::AppendBuffers;
use super::escape::{self, Link};
use super::inline::{BUDGET, Cost};
use super::leaving::Leaving;
use crate::diagnostic::Span;
use crate::go::constant::Constant;
use crate::go::tree::{Conversion, ExprId, ExprKind, FuncId, Node, Tree};
use crate::runtime::BackingFeature;
use crate::trace::{Maker, Why};

/// How many calls deep the way of an argument is told.
const DEEPEST: usize = 4;

type Reasons = Vec<(Why, Option<Span>)>;

/// Of one copy of an expression.
pub(in crate::go) struct Explanation {
    pub(in crate::go) id: ExprId,
    /// Where the author wrote the expression.
    pub(crate) site: Span,
    pub(in crate::go) maker: Maker,
    /// The outermost inlined call that brought it.
    pub(in crate::go) call: Option<Span>,
    pub(in crate::go) reasons: Reasons,
}

pub(super) struct Explainer<'a> {
    pub(super) tree: &'a Tree,
    pub(super) input: PassInput<'a>,
    pub(super) backings: &'a FxHashMap<ExprId, Backings>,
    pub(super) offers: &'a AppendBuffers,
    pub(super) leaving: &'a Leaving,
}

impl Explainer<'_> {
    /// In the order of the source.
    pub(super) fn all(&self) -> Vec<Explanation> {
        let mut all = Vec::new();
        for func in &self.input.analysis.functions {
            self.tree.walk_body(*func, &mut |node| {
                if let Node::Expr(id) = node {
                    all.extend(self.explain(*func, id));
                }
            });
        }
        all.sort_by_key(|one| (one.site.end, std::cmp::Reverse(one.site.start), one.call.map(|call| call.start)));
        all
    }

    fn explain(&self, within: FuncId, id: ExprId) -> Option<Explanation> {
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
        let is_saved_by_inlining = reasons.first().is_some_and(|reason| reason.0 == Why::StaysLocal)
            && analysis.escapes.causes.get(&written).is_some_and(|way| matches!(way.last(), Some(Link::Result(_))));
        reasons.splice(..0, call.filter(|_| is_saved_by_inlining).map(|call| (Why::Inlined, Some(call))));
        Some(Explanation { id, site: expr.span?, maker, call, reasons })
    }

    fn room(&self, id: ExprId) -> u64 {
        self.input.types.as_element(self.input.types.element(self.tree[id].ty)).per_stack_buffer()
    }

    fn of_append(&self, within: FuncId, id: ExprId) -> Reasons {
        let (build, room) = (self.input.build, self.room(id));
        match (self.offers.given.contains_key(&id), self.leaving.exits.get(&id), self.offers.denied.get(&id)) {
            _ if !build.has(BackingFeature::LocalBuffers) => plain([Why::NoBuffersYet]),
            _ if !build.buffers => plain([Why::BuffersOff]),
            (true, Some(exit), _) => vec![(Why::BufferUntilMove { capacity: room }, *exit)],
            (true, None, _) => plain([Why::StaysLocal, Why::Buffer { capacity: room }]),
            (false, _, Some(denial)) => vec![denial.clone()],
            (false, _, None) => self.escape(within, id),
        }
    }

    fn of_array(&self, within: FuncId, id: ExprId) -> Reasons {
        let escapes = self.input.analysis.escapes.allocations.get(&id).is_some_and(|fate| fate.escapes);
        match self.backings.get(&id).map(|backings| backings[0]) {
            None | Some(Backing::Borrowed) => plain([Why::Borrowed]),
            Some(Backing::Static) => plain([Why::StaticData]),
            Some(Backing::Stack) => plain([Why::StaysLocal]),
            Some(Backing::StackIfSmall) => plain([Why::StaysLocal, Why::SmallVariableSize { capacity: self.room(id) }]),
            Some(Backing::Buffer | Backing::BufferUnlessEmpty) => plain([Why::StaysLocal, Why::ConversionBuffer]),
            Some(Backing::Heap | Backing::RoundedHeap) if escapes => self.escape(within, id),
            Some(Backing::RoundedHeap) => plain([Why::Concatenation]),
            Some(Backing::Heap) => match &self.tree[id].kind {
                ExprKind::Convert { operand, .. } => match self.tree[*operand].constant() {
                    Some(Constant::String(text)) => plain([Why::TooLarge { bytes: text.len() as u64 }]),
                    _ => unreachable!("only a constant has its exact size"),
                },
                _ => plain([Why::BuffersOff]),
            },
        }
    }

    fn escape(&self, within: FuncId, id: ExprId) -> Reasons {
        let way = self.input.analysis.escapes.causes.get(&id).map_or(&[][..], Vec::as_slice);
        if way == [Link::Size] && matches!(self.tree[id].kind, ExprKind::Make { .. }) {
            let size = self.input.types.layout(self.input.types.element(self.tree[id].ty)).size;
            let cap = escape::constant_capacity(self.input.static_values(self.tree, within), self.input.types, id);
            return plain([cap.map_or(Why::VariableSize, |cap| Why::TooLarge { bytes: cap.saturating_mul(size) })]);
        }
        let mut reasons = Vec::new();
        self.follow(way, 0, &mut reasons);
        reasons
    }

    fn follow(&self, way: &[Link], depth: usize, reasons: &mut Reasons) {
        for link in way {
            match *link {
                Link::Said(ref why, span) => reasons.push((why.clone(), span)),
                Link::Size => reasons.push((Why::InLargeValue, None)),
                Link::Argument { func, span, .. } if self.tree[func].routine().is_some() => {
                    reasons.push((Why::PassedToLibrary(self.tree[func].name.clone()), span));
                }
                Link::Argument { func, param, span } => {
                    let (name, inside) =
                        (self.tree[func].name.clone(), self.input.analysis.escapes.leak_causes.get(&(func, param)));
                    match inside.filter(|_| depth < DEEPEST) {
                        Some(inside) => {
                            reasons.push((Why::Passed(name), span));
                            self.follow(inside, depth + 1, reasons);
                        }
                        None => reasons.push((Why::PassedToLibrary(name), span)),
                    }
                }
                Link::Result(func) => {
                    if !matches!(reasons.last(), Some((Why::Returned(_), _))) {
                        reasons.push((Why::Returned(self.tree[func].name.clone()), None));
                    }
                    reasons.extend(self.why_not_inlined(func).map(|why| (why, None)));
                }
            }
        }
    }

    /// Nothing, where the model has only bounds that leave it open.
    fn why_not_inlined(&self, func: FuncId) -> Option<Why> {
        let (function, name) = (&self.tree[func], self.tree[func].name.clone());
        Some(match *self.input.analysis.inlining.costs.get(&func)? {
            _ if function.noinline => Why::Noinline(name),
            Cost::PROHIBITIVE => Why::NotInlinable(name),
            Cost { least, most } if least != most => return None,
            Cost { most, .. } if most > BUDGET && !function.is_func_literal() => {
                Why::OverBudget { function: name, cost: most, budget: BUDGET }
            }
            Cost { .. } => Why::NotInlinedHere(name),
        })
    }
}

/// Reasons that lie in the expression itself.
fn plain(reasons: impl IntoIterator<Item = Why>) -> Reasons {
    reasons.into_iter().map(|why| (why, None)).collect()
}
