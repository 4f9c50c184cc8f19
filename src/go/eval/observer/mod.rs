//! Decides which statements get a frame in the memory view.

mod cells;
mod scene;

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rangemap::RangeSet;

use self::scene::{ArrayKey, Scene};
use super::heap::{Change, Pointer};
use super::{Flow, Machine, Stop, prices};
use crate::diagnostic::{Kind, Span};
use crate::go::code::Mark;
use crate::go::outcome::Shown;
use crate::go::tree::Moment;
use crate::limits;
use crate::trace::{ArrayState, Frame, Occasion};

/// More copies than this between two frames are shown only by the cells that they wrote.
const MOST_COPIES: usize = 8;

/// A call under way, real or inlined, and the last mark that it passed.
struct Activation<'a> {
    /// Its real frame, and the inlined calls around it there.
    depth: (usize, usize),
    base: usize,
    mark: &'a Mark,
}

/// What happened to memory over some time.
#[derive(Default)]
struct Changes {
    written: RangeSet<Pointer>,
    carried: RangeSet<Pointer>,
    /// To, from, how many cells, and whether a slice moved.
    copies: Vec<(Pointer, Pointer, u64, bool)>,
}

impl Changes {
    fn add(&mut self, change: &Change) {
        let (to, cells, moved) = match *change {
            Change::Wrote(to, cells) => (to, cells, false),
            Change::Copied { to, from, cells, moved } => {
                if self.copies.len() < MOST_COPIES {
                    self.copies.push((to, from, cells, moved));
                }
                (to, cells, moved)
            }
        };
        if cells > 0 {
            if moved { self.carried.insert(to..to + cells) } else { self.written.insert(to..to + cells) }
        }
    }
}

pub(super) struct Observer<'a> {
    source: &'a str,
    /// Whether the block that is running shows frames and, if so, whether only at `// snapshot` comments.
    is_shown: bool,
    only_snapshots: bool,
    /// How things stood when it began.
    start: Option<Frame>,
    activations: Vec<Activation<'a>>,
    frames: Vec<Frame>,
    /// Every array drawn so far. Its position is its number.
    arrays: IndexSet<ArrayKey>,
    /// The numbers of those that are no variable.
    lettered: BTreeSet<usize>,
    since_frame: Changes,
    /// How many calls were under way at the last frame.
    depth_at_frame: usize,
    /// How many statements have ended since then.
    statements_since_frame: usize,
    /// Whether a call that the last frame showed may have returned an array that is in no variable yet.
    result_in_flight: bool,
    /// The frames that show calls which have changed nothing yet, each with the call's place in `activations`.
    entries: Vec<(usize, Frame)>,
}

impl<'a> Observer<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self {
            source,
            is_shown: false,
            only_snapshots: false,
            start: None,
            activations: Vec::new(),
            frames: Vec::new(),
            arrays: IndexSet::new(),
            lettered: BTreeSet::new(),
            depth_at_frame: 0,
            statements_since_frame: 0,
            result_in_flight: false,
            since_frame: Changes::default(),
            entries: Vec::new(),
        }
    }

    pub(super) fn take_frames(&mut self) -> Vec<Frame> {
        self.is_shown = false;
        std::mem::take(&mut self.frames)
    }

    fn arrive(&mut self, activation: Activation<'a>) {
        self.activations.truncate(self.activations.partition_point(|outer| outer.depth < activation.depth));
        let calls_left = self.activations.len() + usize::from(activation.mark.moment != Moment::Entered);
        self.entries.retain(|(call, _)| *call < calls_left);
        let (moment, depth) = (activation.mark.moment, self.activations.len() + 1);
        if depth < self.depth_at_frame || moment == Moment::Entered && depth == self.depth_at_frame {
            self.result_in_flight = moment == Moment::Entered;
        }
        self.activations.push(activation);
    }

    fn previous(&self) -> Option<&Frame> {
        self.entries.last().map(|entry| &entry.1).or(self.frames.last()).or(self.start.as_ref())
    }

    fn line(&self, span: Span) -> String {
        let text = &self.source[span.range()];
        match text.split_once('\n') {
            Some((first, _)) if first.trim_end().ends_with('{') => format!("{} … }}", first.trim_end()),
            Some((first, _)) => format!("{} …", first.trim_end()),
            None => text.to_owned(),
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn observe(&mut self, mark: &'a Mark, base: usize) -> Flow {
        let Some(mut observer) = self.observer.take() else { return Ok(()) };
        observer.arrive(Activation { depth: (self.frames.len(), mark.inlined_depth), base, mark });
        let considered = match mark.moment {
            Moment::Begins(block) => self.begin(&mut observer, self.shown[block]),
            Moment::Before => Ok(()),
            _ if observer.is_shown => self.consider(&mut observer, mark),
            _ => {
                self.cx.heap.take_changes();
                Ok(())
            }
        };
        self.observer = Some(observer);
        considered
    }

    fn begin(&mut self, observer: &mut Observer<'a>, shown: Shown) -> Flow {
        (observer.is_shown, observer.only_snapshots) = (shown.memory, shown.snapshots);
        self.cx.heap.take_changes();
        (observer.since_frame, observer.statements_since_frame) = (Changes::default(), 0);
        observer.start = None;
        observer.start = shown.memory.then(|| self.frame(observer, String::new(), Occasion::After)).transpose()?;
        Ok(())
    }

    fn consider(&mut self, observer: &mut Observer<'a>, mark: &Mark) -> Flow {
        let changes = self.cx.heap.take_changes();
        self.cx.spend(prices::WATCHED_STATEMENT + observer.activations.len() as u64)?;
        let in_loop = observer.activations.iter().any(|activation| activation.mark.in_loop) && !observer.only_snapshots;
        let moves = changes.iter().any(|change| matches!(change, Change::Copied { moved: true, .. }));
        if in_loop && moves {
            // The turns that were not drawn are not this statement's doing.
            observer.since_frame = Changes::default();
        }
        changes.iter().for_each(|change| observer.since_frame.add(change));
        observer.statements_since_frame += usize::from(mark.moment == Moment::After);
        let wanted = match mark.moment {
            _ if observer.only_snapshots => matches!(mark.moment, Moment::Snapshot(_)),
            Moment::Entered => !in_loop && !mark.variables.is_empty() && observer.activations.len() > 1,
            _ => !in_loop || moves,
        };
        if !wanted {
            return Ok(());
        }
        let (occasion, span) = match (mark.moment, observer.activations.iter().nth_back(1)) {
            (Moment::Entered, Some(caller)) => (Occasion::Entered(mark.function.to_string()), caller.mark.span),
            _ if in_loop => (Occasion::InLoop, mark.span),
            (Moment::Snapshot(_), _) if observer.statements_since_frame > 1 => (Occasion::Snapshot, mark.span),
            _ if observer.depth_at_frame > observer.activations.len() => (Occasion::Returned, mark.span),
            (_, Some(_)) => (Occasion::Inside(mark.function.to_string()), mark.span),
            (_, None) => (Occasion::After, mark.span),
        };
        let mut frame = self.frame(observer, observer.line(span), occasion)?;
        if let Moment::Snapshot(title) = mark.moment {
            frame.title = Some(observer.source[title.range()].to_owned()).filter(|title| !title.is_empty());
        }
        if mark.moment == Moment::Entered {
            observer.entries.push((observer.activations.len() - 1, frame));
        } else if observer.only_snapshots || shows_news(&frame, observer.previous()) {
            observer.frames.extend(observer.entries.drain(..).map(|entry| entry.1).chain([frame]));
            (observer.depth_at_frame, observer.statements_since_frame) = (observer.activations.len(), 0);
            observer.result_in_flight = false;
        }
        observer.since_frame = Changes::default();
        if observer.frames.len() + observer.entries.len() > limits::DRAWN_FRAMES {
            let error = Kind::Limit
                .at(mark.span, format!("the memory view would have more than {} frames", limits::DRAWN_FRAMES));
            return Err(Stop::Refuse(error.hint("choose the frames with // snapshot comments")));
        }
        Ok(())
    }

    fn frame(&mut self, observer: &mut Observer<'a>, statement: String, occasion: Occasion) -> Flow<Frame> {
        let globals = self.cx.executable.globals.iter().map(|global| (None, global, 0));
        let locals = observer.activations.iter().flat_map(|Activation { base, mark, .. }| {
            let owner = Some(&*mark.function).filter(|function| *function != "main");
            mark.variables.iter().map(move |local| (owner, local, *base))
        });
        let located = globals.chain(locals).filter_map(|(owner, watched, base)| {
            Some((owner, &watched.name, watched.ty, self.address_of(watched, base)?))
        });
        let variables: Vec<_> =
            located.filter(|variable| variable.3 != 0 && self.cx.types.may_hold_array(variable.2)).collect();
        let deferred = self.deferred.iter().map(|call| call.function);
        let (reachable, work) = self.cx.heap.reachable(variables.iter().map(|variable| variable.3).chain(deferred));
        let mut scene = Scene::new(&self.cx, reachable);
        variables.iter().for_each(|(owner, name, ty, address)| scene.add_variable(*owner, name, *ty, *address));
        let frame = scene.finish(observer, statement, occasion);
        if frame.variables.len() > limits::DRAWN_SLICES || frame.arrays.len() > 2 * limits::DRAWN_SLICES {
            return Err(self
                .cx
                .limit(format!("the memory view draws at most {} slices at a time", limits::DRAWN_SLICES)));
        }
        self.cx.spend(prices::FRAME + prices::collected(work))?;
        Ok(frame)
    }
}

fn shows_news(frame: &Frame, previous: Option<&Frame>) -> bool {
    let lost_variables = previous.is_some_and(|previous| previous.variables.len() > frame.variables.len());
    lost_variables
        || frame.variables.iter().any(|variable| variable.changed)
        || frame.arrays.iter().any(|array| {
            array.state != ArrayState::Unchanged
                || array.cells.iter().any(|cell| cell.change != crate::trace::Change::None)
        })
}
