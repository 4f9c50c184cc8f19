//! The state of one view during a run: its frames so far, and the running statements that may still get one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Growing;
use super::changes::Changes;
use super::deep_calls::Keys;
use super::picture::Picture;
use super::scene::ArrayKey;
use super::variables::Fingerprint;
use crate::diagnostic::Span;
use crate::go::code::Mark;
use crate::go::eval::heap::{Change, Pointer};
use crate::go::outcome::ShownViews;
use crate::trace::{Frame, Occasion, Step};

/// Once a statement has run this many times, the stepper shows it again only when it grows a slice or panics.
const MOST_STEPS_OF_A_STATEMENT: usize = 12;

/// The two views that have frames.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Memory,
    Stepper,
}

/// Which statements get a frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FrameRule {
    /// A statement gets a frame if it changes the picture. Inside a loop or a deep call, it gets one only if it grows a
    /// slice.
    Changes,
    /// Every statement gets a frame, up to [`MOST_STEPS_OF_A_STATEMENT`] times.
    Steps,
    /// A statement gets a frame if a `// snapshot` comment follows it.
    Snapshots,
}

impl FrameRule {
    /// The rule for `view` in a block with these settings, or `None` if the block does not show that view.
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
    /// What a loop does before its first iteration or between two, such as `i++` and the test `i < n`.
    LoopHeader,
    /// The call of a `defer` statement, at the time when the call runs.
    DeferredCall,
    /// The whole of a call of one of the author's functions, from the moment when it has its arguments.
    Call,
}

/// All that a view shows about one moment of the run.
#[derive(Clone)]
pub(super) struct State {
    pub(super) picture: Rc<Picture>,
    /// The call stack and its variables. This is empty for the `memory` view.
    pub(super) step: Step,
    /// How many bytes the block had printed by that moment.
    pub(super) printed: usize,
}

/// A frame that may or may not be shown, and whose arrays have no numbers yet. The last four fields are those of
/// [`Frame`].
pub(super) struct Draft {
    pub(super) state: State,
    /// The position of the frame's statement, for an error message.
    pub(super) span: Span,
    pub(super) statement: String,
    pub(super) title: Option<String>,
    pub(super) occasion: Occasion,
    pub(super) operands: Vec<(String, String)>,
}

/// A statement that has started, and may get a frame when it ends.
pub(super) struct OpenStatement<'a> {
    pub(super) span: Span,
    pub(super) part: Part,
    /// The depth of the call stack at the statement, including the statement's own call.
    pub(super) calls: usize,
    /// The mark at which the statement started.
    pub(super) mark: &'a Mark,
    /// Where the stack frame of the statement's call starts on the machine's stack.
    pub(super) base: usize,
    /// The names and values, at the statement's start, of the variables that it uses as indexes or slice bounds.
    pub(super) operands: Vec<(String, String)>,
    /// The state that the statement's frame is compared with. This is the state at the statement's start, or at the
    /// last frame that was shown while the statement ran.
    pub(super) before: State,
    /// The calls and their variables at the statement's start, once `before` has moved on from there.
    pub(super) step_at_start: Option<Step>,
    /// The changes since `before`, except for those that belong to an inner statement that is still open.
    pub(super) changes: Changes,
    /// Whether any frame has been shown since the statement started.
    pub(super) has_frames: bool,
    /// Whether the statement has called one of the author's functions.
    pub(super) has_made_calls: bool,
    /// Whether this is the header of a range over a function, and the iterator has called the loop's body.
    pub(super) has_run_body: bool,
    /// A frame of what led up to this statement, such as the passing of arguments or a loop's earlier iterations. It is
    /// shown only if another frame is shown before the statement is closed.
    pub(super) lead_in: Option<Draft>,
}

/// How often one part of a statement has run in the current block.
#[derive(Default)]
struct Runs {
    count: usize,
    /// How many frames the timeline had when this part last started.
    frames_before: usize,
}

/// The frames of one view, and the state that is needed to take more.
pub(super) struct Timeline<'a> {
    pub(super) view: View,
    /// Which statements get a frame. This is `None` while the running block does not show the view.
    pub(super) rule: Option<FrameRule>,
    pub(super) frames: Vec<Frame>,
    /// The open statements, with the outermost first.
    pub(super) open: Vec<OpenStatement<'a>>,
    /// The state just before the block's first statement that is not hidden.
    pub(super) start: Option<State>,
    /// The picture of the last frame. That frame may belong to an earlier block of the chain.
    pub(super) last: Option<Rc<Picture>>,
    /// A cache of the newest picture, without highlights. It is used again while memory and the variables in scope stay
    /// the same.
    pub(super) newest: Option<(Fingerprint, Rc<Picture>)>,
    /// The number of each array that has been drawn and is not yet garbage. The key is as in [`Picture::keys`].
    pub(super) numbers: FxHashMap<(u64, ArrayKey), usize>,
    /// The ordinal of each array, by the array's number. An array that has only been drawn as a variable has none.
    pub(super) ordinals: Vec<Option<usize>>,
    /// The arrays that the last frame has left out together with their calls.
    pub(super) undrawn_arrays: Keys,
    /// How many bytes of the block's output the steps so far have shown.
    pub(super) printed: usize,
    /// Whether some statement has run without a step since the last step.
    pub(super) has_gap: bool,
    runs: FxHashMap<(Span, Part), Runs>,
    /// The statements that needed a frame but were not open. The second run of the program opens them.
    pub(super) missed: Growing,
}

impl<'a> Timeline<'a> {
    pub(super) fn new(view: View) -> Self {
        Self {
            view,
            rule: None,
            frames: Vec::new(),
            open: Vec::new(),
            start: None,
            last: None,
            newest: None,
            numbers: FxHashMap::default(),
            ordinals: Vec::new(),
            undrawn_arrays: Keys::default(),
            printed: 0,
            has_gap: false,
            runs: FxHashMap::default(),
            missed: Growing::new(),
        }
    }

    /// Attributes `changes` to the innermost open statement.
    pub(super) fn note(&mut self, changes: &[Change]) {
        if let Some(open) = self.open.last_mut() {
            for change in changes {
                open.changes.add(change);
            }
        }
    }

    /// Counts one run of this part of a statement, and returns whether that run may have a step. The first
    /// [`MOST_STEPS_OF_A_STATEMENT`] runs may. A loop's header may have more for as long as the loop's body has steps,
    /// because the header sets the variables that those steps show.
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

    /// The innermost open statement, if its call is at depth `calls` in the call stack.
    pub(super) fn open_in(&self, calls: usize) -> Option<&OpenStatement<'a>> {
        self.open.last().filter(|open| open.calls == calls)
    }

    /// Closes the innermost open statement. Its changes since the last frame pass to the open statement around it.
    pub(super) fn close(&mut self) {
        if let Some((inner, outer)) = self.open.pop().zip(self.open.last_mut()) {
            outer.changes.append(inner.changes);
        }
    }

    /// Adds to `held` the arrays that a later frame of this view may draw.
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

    /// Removes and returns the frames of the block that has ended, and resets the timeline for the next block. A block
    /// without any frame gets one of its starting state, unless there is nothing to draw.
    pub(super) fn take_frames(&mut self) -> Vec<Frame> {
        if let Some(start) = self.start.take().filter(|start| self.frames.is_empty() && !start.picture.is_empty()) {
            self.add(Draft::at_start(start));
        }
        (self.rule, self.printed, self.has_gap) = (None, 0, false);
        self.runs.clear();
        self.open.clear();
        self.newest = None;
        std::mem::take(&mut self.frames)
    }
}

impl Draft {
    /// A frame of the `state` before the block's first statement, with nothing highlighted.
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
