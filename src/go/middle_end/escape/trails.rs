//! How each value came to escape, as `-m=2` tells it. Nothing is kept unless a view asks.

use rustc_hash::FxHashMap;

use super::graph::{Location, Sink};
use crate::diagnostic::Span;
use crate::go::tree::FuncId;
use crate::trace::Why;

/// Of a longer way, the start and the end are kept.
const MOST_LINKS: usize = 12;

/// One stretch of the way from an array to what makes it escape.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::go::middle_end) enum Link {
    Said(Why, Option<Span>),
    /// The way goes on from this parameter.
    Argument {
        func: FuncId,
        param: usize,
        span: Option<Span>,
    },
    /// It ends in a result of this function.
    Result(FuncId),
    /// It ends in something that is too large for the stack, or of unknown size.
    Size,
}

/// The links between an expression and the location of its sink.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trail(u32);

impl Trail {
    pub(super) const NONE: Self = Self(0);
}

#[derive(Default)]
pub(super) struct Trails {
    pub(super) is_on: bool,
    /// Each with the rest of its trail.
    links: Vec<(Link, Trail)>,
    /// For each location that the current search has reached, the edge that led there.
    reached_by: FxHashMap<Location, (Location, Trail)>,
    /// The edge that led there first. Unlike the latest edges, these never make a circle.
    first_reached_by: FxHashMap<Location, (Location, Trail)>,
    /// Why each location escapes, and why each parameter leaks.
    pub(super) causes: FxHashMap<Location, Vec<Link>>,
    pub(super) leaks: FxHashMap<Location, Vec<Link>>,
}

impl Trails {
    pub(super) fn reset(&mut self) {
        *self = Self { is_on: self.is_on, ..Self::default() };
    }

    /// `sink`, with a link before those that it has.
    pub(super) fn by(&mut self, sink: Sink, link: impl FnOnce() -> Option<Link>) -> Sink {
        let Some(link) = self.is_on.then(link).flatten() else { return sink };
        self.links.push((link, sink.trail));
        Sink { trail: Trail(self.links.len() as u32), ..sink }
    }

    pub(super) fn reach(&mut self, location: Location, from: Location, trail: Trail, is_first: bool) {
        if self.is_on {
            self.reached_by.insert(location, (from, trail));
            self.first_reached_by.extend(is_first.then_some((location, (from, trail))));
        }
    }

    fn links(&self, trail: Trail) -> impl Iterator<Item = Link> {
        let at = |trail: Trail| self.links.get((trail.0 as usize).checked_sub(1)?);
        std::iter::successors(at(trail), move |(_, rest)| at(*rest)).map(|(link, _)| link.clone())
    }

    /// The way along one edge, to a location that escapes.
    pub(super) fn along(&self, sink: Sink) -> Vec<Link> {
        shortened(self.links(sink.trail).chain(self.causes.get(&sink.to).into_iter().flatten().cloned()).collect())
    }

    /// The way that the current search has found from `location` to `root`, and on from there. Counts its edges.
    pub(super) fn to_root(
        &self,
        mut location: Location,
        root: Location,
        end: Option<Link>,
        work: &mut usize,
    ) -> Vec<Link> {
        let (mut way, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut edges = &self.reached_by;
        while location != root {
            // The nodes of a linked list hold each other's addresses, which makes a circle.
            if !seen.insert(location) {
                edges = &self.first_reached_by;
            }
            let (next, trail) = edges[&location];
            way.extend(self.links(trail));
            location = next;
        }
        *work += seen.len();
        way.extend(end.map_or_else(|| self.causes.get(&root).cloned().unwrap_or_default(), |end| vec![end]));
        shortened(way)
    }
}

fn shortened(mut way: Vec<Link>) -> Vec<Link> {
    if way.len() > MOST_LINKS {
        way.drain(2..way.len() + 2 - MOST_LINKS);
    }
    way
}
