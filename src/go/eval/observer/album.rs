//! The frames of one view, and which statements get one.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::scene::ArrayKey;
use crate::diagnostic::Span;
use crate::trace::{ArrayState, Change, Event, Frame, Occasion, Reference};

/// After so many steps of its own, a statement gets one only when a slice moves.
const MOST_TURNS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// Each statement that changes the picture, and in a loop each growth.
    News,
    /// Each statement.
    Steps,
    Snapshots,
}

#[derive(Default)]
pub(super) struct Album {
    /// `None` while the block that is running does not show this view.
    pub(super) pace: Option<Pace>,
    pub(super) is_stepper: bool,
    pub(super) frames: Vec<Frame>,
    /// The frames that show calls which have changed nothing yet, each with how many calls are around it.
    pub(super) entries: Vec<(usize, Frame)>,
    /// How things stood when they were last looked at, and how many objects there were before the current statement of `main`.
    pub(super) last: Option<Frame>,
    pub(super) births: u64,
    pub(super) changes: Changes,
    /// Every array drawn so far. Its position is its number.
    pub(super) arrays: IndexSet<ArrayKey>,
    /// The numbers of those that are no variable.
    pub(super) lettered: BTreeSet<usize>,
    /// How many calls were under way at the last frame.
    pub(super) depth: usize,
    /// Whether a call may have returned an array that is in no variable yet.
    pub(super) result_in_flight: bool,
    /// How many bytes of output the steps have.
    pub(super) printed: usize,
    pub(super) has_gap: bool,
    turns: FxHashMap<Span, usize>,
}

impl Album {
    pub(super) fn previous(&self) -> Option<&Frame> {
        self.entries.last().map(|entry| &entry.1).or(self.last.as_ref())
    }

    /// Counts a turn of the statement at `span`, and tells whether it is among its first.
    pub(super) fn is_early_turn(&mut self, span: Span) -> bool {
        let turns = self.turns.entry(span).or_default();
        *turns += 1;
        *turns <= MOST_TURNS
    }

    /// `depth` calls are under way.
    pub(super) fn keep(&mut self, frame: Frame, depth: usize) {
        self.frames.extend(self.entries.drain(..).map(|entry| entry.1).chain([frame.clone()]));
        (self.last, self.depth, self.result_in_flight, self.has_gap) = (Some(frame), depth, false, false);
    }

    pub(super) fn shows_news(&self, frame: &Frame) -> bool {
        // That a callee's own header is gone again is the lesson of a call. That it merely read one is not.
        let is_lost = |old: &Reference| {
            old.changed && !frame.variables.iter().any(|own| (&own.name, &own.scope) == (&old.name, &old.scope))
        };
        let has_lost = self.entries.is_empty()
            && frame.occasion == Occasion::Returned
            && self.last.iter().flat_map(|last| &last.variables).any(is_lost);
        has_lost
            || frame.events.iter().any(|event| matches!(event, Event::ShortCopy(..)))
            || frame.variables.iter().any(|variable| variable.changed)
            || frame.arrays.iter().any(|array| {
                array.state != ArrayState::Unchanged || array.cells.iter().any(|cell| cell.change != Change::None)
            })
    }

    /// A block that changes nothing gets one frame of how things stand.
    pub(super) fn take_frames(&mut self) -> Vec<Frame> {
        let standing = self.last.take().filter(|last| {
            self.pace.is_some() && self.frames.is_empty() && last.variables.len() + last.arrays.len() > 0
        });
        self.frames.extend(standing.map(|last| Frame {
            statement: String::new(),
            occasion: Occasion::Start,
            ..last.at_rest()
        }));
        (self.pace, self.printed, self.has_gap, self.turns) = Default::default();
        self.entries.clear();
        std::mem::take(&mut self.frames)
    }
}
