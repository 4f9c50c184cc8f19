//! The frames that one view has so far, and the statements under way that may get one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Growing;
use super::changes::Changes;
use super::composition::Picture;
use super::scene::ArrayKey;
use super::variables::Signature;
use crate::diagnostic::Span;
use crate::go::code::Mark;
use crate::go::eval::heap::{Change, Pointer};
use crate::go::outcome::ShownViews;
use crate::trace::{Frame, Occasion, Step};

/// After so many steps of its own, a statement gets one only when it grows a slice.
const MOST_STEPS_OF_A_STATEMENT: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Memory,
    Stepper,
}

/// Which statements get a frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// Those that change the picture, and in a loop only those that grow a slice.
    Changes,
    /// All of them.
    Steps,
    /// Those that a `// snapshot` comment follows.
    Snapshots,
}

impl Pace {
    /// `None` if the block does not show the view.
    pub(super) fn of(view: View, shown: &ShownViews) -> Option<Self> {
        let (is_shown, usual) = match view {
            View::Memory => (shown.memory, Self::Changes),
            View::Stepper => (shown.steps, Self::Steps),
        };
        is_shown.then_some(if shown.snapshots { Self::Snapshots } else { usual })
    }
}

/// The part of a statement that a frame can be about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// A simple statement, or what an `if` or a `switch` does before one of its branches.
    Statement,
    /// A loop with all its iterations.
    Loop,
    LoopHeader,
    /// The call of a `defer` statement, when it runs.
    DeferredCall,
    /// A call of one of the author's functions, once it has its arguments.
    Call,
}

/// How things stood at some point.
#[derive(Clone)]
pub(super) struct State {
    pub(super) picture: Rc<Picture>,
    /// Empty for the memory view.
    pub(super) step: Step,
    /// How many bytes the block had printed.
    pub(super) printed: usize,
}

/// A frame whose arrays have no numbers yet.
pub(super) struct Draft {
    pub(super) state: State,
    /// Where its statement is.
    pub(super) span: Span,
    pub(super) statement: String,
    pub(super) title: Option<String>,
    pub(super) occasion: Occasion,
    pub(super) operands: Vec<(String, String)>,
}

/// A statement that has started, and may get a frame when it ends.
pub(super) struct Open<'a> {
    pub(super) span: Span,
    pub(super) part: Part,
    /// How many calls are under way, its own included.
    pub(super) calls: usize,
    /// The mark at which it started, and where its call's frame is on the machine's stack.
    pub(super) mark: &'a Mark,
    pub(super) base: usize,
    /// The values of the integers that it slices or indexes by, at its start.
    pub(super) operands: Vec<(String, String)>,
    /// What its frame is compared with: the state at its start or, once there is a frame inside it, at the last of those.
    pub(super) before: State,
    /// What has happened since then, up to the start of the next open statement.
    pub(super) changes: Changes,
    pub(super) has_frames: bool,
    pub(super) has_made_calls: bool,
    /// Whether it is the header of a range over a function, and its iterator has called the loop's body.
    pub(super) has_run_body: bool,
    /// A frame of what led up to it, which is shown only if another frame follows before it ends.
    pub(super) lead_in: Option<Draft>,
}

/// How often a part of a statement has run.
#[derive(Default)]
struct Runs {
    count: usize,
    /// How many frames there were when it last started.
    frames_before: usize,
}

pub(super) struct Timeline<'a> {
    pub(super) view: View,
    /// `None` while the running block does not show the view.
    pub(super) pace: Option<Pace>,
    pub(super) frames: Vec<Frame>,
    /// Outermost first.
    pub(super) open: Vec<Open<'a>>,
    /// The state before the block's first statement that the reader sees.
    pub(super) start: Option<State>,
    /// The picture of the last frame, which may be one of an earlier block.
    pub(super) last: Option<Rc<Picture>>,
    /// The newest picture, which serves again as long as memory and the variables in scope stay the same.
    pub(super) newest: Option<(Signature, Rc<Picture>)>,
    /// The number of each array that is drawn and no garbage, by its birth and its place in its object.
    pub(super) numbers: FxHashMap<(u64, ArrayKey), usize>,
    /// For each array by its number, its letter, if it has needed one.
    pub(super) letters: Vec<Option<usize>>,
    /// How many bytes of the block's output the steps have.
    pub(super) printed: usize,
    /// Whether a statement has gone without its step since the last one.
    pub(super) has_gap: bool,
    runs: FxHashMap<(Span, Part), Runs>,
    pub(super) missed: Growing,
}

impl<'a> Timeline<'a> {
    pub(super) fn new(view: View) -> Self {
        Self {
            view,
            pace: None,
            frames: Vec::new(),
            open: Vec::new(),
            start: None,
            last: None,
            newest: None,
            numbers: FxHashMap::default(),
            letters: Vec::new(),
            printed: 0,
            has_gap: false,
            runs: FxHashMap::default(),
            missed: Growing::new(),
        }
    }

    pub(super) fn note(&mut self, changes: &[Change]) {
        if let Some(open) = self.open.last_mut() {
            for change in changes {
                open.changes.add(change);
            }
        }
    }

    /// Counts a run of this part of a statement, and tells whether it may have a step. The first few may. So may a
    /// loop's header for as long as the loop has steps, since it sets the variables that those show.
    pub(super) fn count_run(&mut self, span: Span, part: Part) -> bool {
        let runs = self.runs.entry((span, part)).or_default();
        let follows_step = std::mem::replace(&mut runs.frames_before, self.frames.len()) < self.frames.len();
        runs.count += 1;
        runs.count <= MOST_STEPS_OF_A_STATEMENT || part == Part::LoopHeader && follows_step && !self.was_header_last()
    }

    /// The picture that the reader will have seen just before the next frame.
    pub(super) fn seen_last(&self) -> Option<&Picture> {
        let lead_in = self.open.iter().rev().find_map(|open| open.lead_in.as_ref());
        lead_in.map(|draft| &*draft.state.picture).or(self.last.as_deref())
    }

    fn was_header_last(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.occasion == Occasion::Header)
    }

    /// The innermost open statement, if it belongs to the innermost of this many calls.
    pub(super) fn open_in(&self, calls: usize) -> Option<&Open<'a>> {
        self.open.last().filter(|open| open.calls == calls)
    }

    /// Ends the innermost open statement. What it has done since the last frame now counts for the one around it.
    pub(super) fn close(&mut self) {
        if let Some((inner, outer)) = self.open.pop().zip(self.open.last_mut()) {
            outer.changes.append(inner.changes);
        }
    }

    pub(super) fn hold(&self, held: &mut Vec<Pointer>) {
        let lead_ins = self.open.iter().filter_map(|open| open.lead_in.as_ref()).map(|draft| &draft.state);
        let states = self.open.iter().map(|open| &open.before).chain(lead_ins).chain(&self.start);
        let pictures = states.map(|state| &state.picture).chain(&self.last);
        held.extend(pictures.flat_map(|picture| &picture.keys).map(|(_, key)| key.start));
        held.extend(self.open.iter().flat_map(|open| open.changes.pointers()));
    }

    pub(super) fn forget_freed(&mut self, reached: &[bool]) {
        self.newest = None;
        for open in &mut self.open {
            open.changes.forget_freed(reached);
        }
    }

    /// A block in which nothing changes gets one frame of how things stand.
    pub(super) fn take_frames(&mut self) -> Vec<Frame> {
        if let Some(start) = self.start.take().filter(|start| self.frames.is_empty() && !start.picture.is_empty()) {
            self.add(Draft::at_start(start));
        }
        (self.pace, self.printed, self.has_gap) = (None, 0, false);
        self.runs.clear();
        self.open.clear();
        self.newest = None;
        std::mem::take(&mut self.frames)
    }
}

impl Draft {
    pub(super) fn at_start(state: State) -> Self {
        let state = State { picture: Rc::new(state.picture.without_highlights()), ..state };
        Self {
            state,
            span: Span::default(),
            statement: String::new(),
            title: None,
            occasion: Occasion::Start,
            operands: Vec::new(),
        }
    }
}
