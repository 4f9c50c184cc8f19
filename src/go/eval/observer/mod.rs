//! Watches a run for the memory view and the stepper.

mod album;
mod cells;
mod changes;
mod composition;
mod retention;
mod scene;
mod variables;

use rustc_hash::FxHashSet;

use self::album::{Album, Pace};
use super::heap::Change;
use super::strings::lossy;
use super::{Flow, Machine, Stop, prices, quote};
use crate::diagnostic::{Kind, Span};
use crate::go::code::Mark;
use crate::go::outcome::Shown;
use crate::go::syntax::number_literals;
use crate::go::tree::{Moment, Program, Stmt};
use crate::limits;
use crate::trace::{Frame, Occasion};

/// A call under way, real or inlined, and the last mark that it passed.
struct Activation<'a> {
    /// Its real frame, and the inlined calls around it there.
    depth: (usize, usize),
    base: usize,
    mark: &'a Mark,
    /// The values of the integers that its statement slices by.
    operands: Vec<(String, String)>,
}

/// What both views go by.
struct Watch<'a> {
    source: &'a str,
    /// The numbers that the source spells out, which tell bytes from text.
    numbers: FxHashSet<u64>,
    /// The statements that a `// snapshot` follows.
    snapshots: FxHashSet<Span>,
    hidden: Vec<Span>,
    /// Of the block that is running.
    shown: &'a Shown,
    activations: Vec<Activation<'a>>,
}

pub(super) struct Observer<'a> {
    watch: Watch<'a>,
    /// For the memory view, and for the stepper.
    albums: [Album; 2],
}

impl<'a> Observer<'a> {
    pub(super) fn new(source: &'a str, program: &Program, shown: &'a [Shown]) -> Self {
        let snapshot = |stmt: &Stmt| match stmt {
            Stmt::Mark(mark) if matches!(mark.moment, Moment::Snapshot(_)) => Some(mark.span),
            _ => None,
        };
        let watch = Watch {
            source,
            numbers: number_literals(source).collect(),
            snapshots: program.tree.stmts.iter().filter_map(snapshot).collect(),
            hidden: shown.iter().flat_map(|shown| shown.hidden.iter().copied()).collect(),
            shown: &shown[0],
            activations: Vec::new(),
        };
        let mut albums = <[Album; 2]>::default();
        albums[1].is_stepper = true;
        Self { watch, albums }
    }

    pub(super) fn take_frames(&mut self) -> [Vec<Frame>; 2] {
        self.albums.each_mut().map(Album::take_frames)
    }
}

impl<'a> Watch<'a> {
    /// The calls that the reader knows of. A chain's `main` may only call the one that the author wrote.
    fn calls(&self) -> &[Activation<'a>] {
        let is_idle = self.activations.len() > 1 && matches!(self.activations[0].mark.moment, Moment::Begins(_));
        &self.activations[usize::from(is_idle)..]
    }

    fn is_hidden(&self, mark: &Mark) -> bool {
        let line = self.hidden.get(self.hidden.partition_point(|line| line.end <= mark.span.start));
        line.is_some_and(|line| line.start <= mark.span.start)
    }

    /// What a frame at the current mark is about, and the call whose statement it quotes.
    fn occasion(&self, album: &Album, in_loop: bool) -> (Occasion, &Activation<'a>) {
        let calls = self.calls();
        let own = calls.last().expect("a mark has arrived");
        match (own.mark.moment, calls.iter().nth_back(1)) {
            (Moment::Entered, Some(caller)) => (Occasion::Entered(own.mark.function.to_string()), caller),
            _ if in_loop && album.pace == Some(Pace::News) => (Occasion::InLoop, own),
            _ if album.depth > self.activations.len() => (Occasion::Returned, own),
            (_, Some(_)) => (Occasion::Inside(own.mark.function.to_string()), own),
            (_, None) => (Occasion::After, own),
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn observe(&mut self, mark: &'a Mark, base: usize) -> Flow {
        if self.cx.recorder.rehearsals > 0 {
            let is_wanted = self.observer.is_some() && matches!(mark.moment, Moment::Snapshot(_));
            return if is_wanted { Err(self.cx.unknown_comparisons()) } else { Ok(()) };
        }
        let Some(mut observer) = self.observer.take() else { return Ok(()) };
        let observed = self.arrive(&mut observer, mark, base);
        self.observer = Some(observer);
        observed
    }

    fn arrive(&mut self, Observer { watch, albums }: &mut Observer<'a>, mark: &'a Mark, base: usize) -> Flow {
        let depth = (self.frames.len(), mark.inlined_depth);
        let earlier = watch.activations.drain(watch.activations.partition_point(|outer| outer.depth < depth)..).next();
        let operands = match earlier.filter(|earlier| earlier.depth == depth && earlier.mark.span == mark.span) {
            Some(earlier) if mark.moment != Moment::Before => earlier.operands,
            _ => self.operands(mark, base),
        };
        let (around, is_entry) = (watch.activations.len(), mark.moment == Moment::Entered);
        watch.activations.push(Activation { depth, base, mark, operands });
        for album in albums.iter_mut() {
            album.entries.retain(|(call, _)| *call < around + usize::from(!is_entry));
            if around + 1 < album.depth || is_entry && around + 1 == album.depth {
                album.result_in_flight = is_entry;
            }
        }
        if let Moment::Begins(block) = mark.moment {
            watch.shown = &self.shown[block];
            self.cx.heap.take_changes();
            return albums.iter_mut().try_for_each(|album| self.begin(watch, album));
        }
        if mark.moment == Moment::Before && !watch.snapshots.contains(&mark.span) {
            return Ok(());
        }
        let changes = self.cx.heap.take_changes();
        albums
            .iter_mut()
            .filter(|album| album.pace.is_some())
            .try_for_each(|album| self.consider(watch, album, &changes))
    }

    fn begin(&mut self, watch: &Watch<'a>, album: &mut Album) -> Flow {
        album.pace = match watch.shown {
            shown if !if album.is_stepper { shown.steps } else { shown.memory } => return Ok(()),
            Shown { snapshots: true, .. } => Some(Pace::Snapshots),
            _ => Some(if album.is_stepper { Pace::Steps } else { Pace::News }),
        };
        self.look(watch, album)
    }

    /// Notes how things stand, for the next frame to differ from.
    fn look(&mut self, watch: &Watch<'a>, album: &mut Album) -> Flow {
        (album.last, album.changes) = Default::default();
        album.entries.clear();
        album.last = Some(self.frame(watch, album, Occasion::Start)?.at_rest());
        (album.births, album.depth) = (self.cx.heap.births(), watch.activations.len());
        Ok(())
    }

    fn consider(&mut self, watch: &Watch<'a>, album: &mut Album, changes: &[Change]) -> Flow {
        self.cx.spend(prices::WATCHED_STATEMENT + watch.activations.len() as u64)?;
        let calls = watch.calls();
        let (mark, in_loop) = (calls[calls.len() - 1].mark, calls.iter().any(|call| call.mark.in_loop));
        let moves = changes.iter().any(|change| matches!(change, Change::Copied { moved: true, .. }));
        let is_inside = calls.len() > 1;
        let is_unseen = is_inside && watch.shown.over_calls || calls.iter().any(|call| watch.is_hidden(call.mark));
        let is_wanted = match (album.pace, mark.moment) {
            (Some(Pace::Snapshots), Moment::Before) => return self.look(watch, album),
            (Some(Pace::Snapshots), Moment::Snapshot(_)) if mark.span.range().is_empty() => {
                self.look(watch, album).map(|()| true)?
            }
            (Some(Pace::Snapshots), moment) => matches!(moment, Moment::Snapshot(_)),
            (_, Moment::Before | Moment::Snapshot(_)) => false,
            (_, Moment::Entered) if !is_inside => false,
            _ if is_unseen && !is_inside && !in_loop => return self.look(watch, album),
            _ if is_unseen => false,
            (Some(Pace::Steps), Moment::Looped) => album.has_gap && album.is_early_turn(mark.span),
            (Some(Pace::Steps), _) => {
                let is_early = album.is_early_turn(mark.span);
                album.has_gap |= !is_early && !moves;
                is_early || moves
            }
            (_, Moment::Entered) => !in_loop && !mark.variables.is_empty(),
            _ => !in_loop || moves || watch.shown.over_calls && !album.changes.growths.is_empty(),
        };
        if is_wanted && in_loop && moves && (album.pace == Some(Pace::News) || album.has_gap) {
            album.changes.pass_over();
        }
        changes.iter().for_each(|change| album.changes.add(change));
        if is_wanted { self.draw(watch, album, in_loop) } else { Ok(()) }
    }

    fn draw(&mut self, watch: &Watch<'a>, album: &mut Album, in_loop: bool) -> Flow {
        let (mark, depth) = (watch.activations[watch.activations.len() - 1].mark, watch.activations.len());
        let (occasion, quoted) = watch.occasion(album, in_loop);
        let mut frame = self.frame(watch, album, occasion)?;
        (frame.statement, frame.operands) =
            (quote::start(watch.source, quoted.mark.span).text, quoted.operands.clone());
        if let Moment::Snapshot(title) = mark.moment {
            frame.title = Some(watch.source[title.range()].to_owned()).filter(|title| !title.is_empty());
        }
        if album.is_stepper {
            let output = &self.cx.outputs[self.cx.recorder.current()];
            (frame.step.printed, frame.step.follows_gap) = (lossy(&output[album.printed..]), album.has_gap);
            album.printed = output.len();
        }
        match album.pace {
            Some(Pace::News) if !album.shows_news(&frame) => {
                album.last = album.last.take().filter(|_| !album.entries.is_empty()).or(Some(frame))
            }
            Some(Pace::News) if mark.moment == Moment::Entered => album.entries.push((depth - 1, frame)),
            Some(Pace::Steps) if album.frames.is_empty() => {
                album.frames.extend(album.last.take());
                album.keep(frame, depth);
            }
            _ => album.keep(frame, depth),
        }
        album.changes = Default::default();
        if watch.calls().len() == 1 {
            (album.births, album.depth) = (self.cx.heap.births(), depth);
        }
        let (view, most) =
            if album.is_stepper { ("stepper", limits::DRAWN_STEPS) } else { ("memory view", limits::DRAWN_FRAMES) };
        if album.frames.len() + album.entries.len() > most {
            let error = Kind::Limit.at(mark.span, format!("the {view} would have more than {most} frames"));
            return Err(Stop::Refuse(
                error.hint("choose the frames with // snapshot comments, or have fewer with calls=over"),
            ));
        }
        Ok(())
    }
}
