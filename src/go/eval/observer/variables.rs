//! Reads the variables of the calls under way, for a picture and for the stepper's list of values.

use std::rc::Rc;

use super::Watch;
use super::call_stack::Activation;
use super::changes::Changes;
use super::composition::{Comparison, Picture};
use super::scene::{Scene, Spot};
use super::timeline::{State, Timeline, View};
use crate::diagnostic::Span;
use crate::go::code::{Home, Mark, Watched};
use crate::go::eval::heap::Pointer;
use crate::go::eval::recording::quote;
use crate::go::eval::{Flow, Machine, prices};
use crate::go::syntax::ast::Name;
use crate::limits;
use crate::trace::{Call, Scope, Step, Variable};

/// Of more calls under way than this, a step lists the outermost and the innermost.
const MOST_CALLS: usize = 8;

/// Two pictures with the same signature are alike.
#[derive(PartialEq)]
pub(super) struct Signature {
    /// How many writes the heap had seen.
    writes: u64,
    /// For each variable that may be drawn: the index of its call, where it is declared, and its address.
    variables: Vec<(usize, Option<Span>, Option<Pointer>)>,
}

impl<'a> Machine<'a> {
    fn globals(&self) -> impl Iterator<Item = &'a Watched> + use<'a> {
        self.cx.executable.globals.iter().filter(|global| global.span.is_some())
    }

    /// `None` for one that is yet to be made.
    fn spot(&self, variable: &Watched, base: usize) -> Option<Spot<'_>> {
        match variable.home {
            Home::Frame(slot) => {
                Some(Spot::In(&self.stack[base + slot as usize..][..self.cx.types.cells(variable.ty)]))
            }
            Home::Boxed(_) | Home::Static(_) => {
                self.address_of(variable, base).filter(|address| *address != 0).map(Spot::At)
            }
        }
    }

    pub(super) fn operands(&self, mark: &Mark, base: usize) -> Vec<(String, String)> {
        let value = |name: &Name| {
            let variable = mark.variables.iter().rev().chain(self.globals()).find(|variable| variable.name == *name)?;
            self.spot(variable, base).map(|_| (variable.name.to_string(), self.value_of(variable, base).text))
        };
        mark.operands.iter().filter_map(value).collect()
    }

    fn signature(&self, watch: &Watch<'a>) -> Flow<Signature> {
        let mut variables = Vec::new();
        for (at, call) in watch.calls.all().iter().enumerate() {
            let drawn = call.mark.variables.iter().filter(|variable| self.cx.types.may_be_drawn(variable.ty));
            variables.extend(drawn.map(|variable| (at, variable.span, self.address_of(variable, call.base))));
        }
        self.cx.spend_on_watching(prices::PART * (watch.calls.all().len() + variables.len()) as u64)?;
        Ok(Signature { writes: self.cx.heap.writes(), variables })
    }

    /// How things stand, for a later frame to be compared with.
    pub(super) fn present_state(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>) -> Flow<State> {
        let signature = self.signature(watch)?;
        let picture = match timeline.newest.take().filter(|newest| newest.0 == signature) {
            Some((_, picture)) => picture,
            None => {
                let comparison = Comparison { before: None, changes: &Changes::default(), last: timeline.seen_last() };
                Rc::new(self.picture(watch, comparison)?.without_highlights())
            }
        };
        timeline.newest = Some((signature, Rc::clone(&picture)));
        self.state(watch, timeline.view, picture)
    }

    /// How things stand, with marks on what the innermost open statement has changed.
    pub(super) fn changed_state(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>) -> Flow<State> {
        let (signature, open) = (self.signature(watch)?, timeline.open.last().expect("a statement is open"));
        let is_unchanged = open.changes.is_empty()
            && timeline
                .newest
                .as_ref()
                .is_some_and(|(known, picture)| *known == signature && Rc::ptr_eq(picture, &open.before.picture));
        if is_unchanged {
            return self.state(watch, timeline.view, Rc::clone(&open.before.picture));
        }
        let comparison =
            Comparison { before: Some(&open.before.picture), changes: &open.changes, last: timeline.seen_last() };
        let picture = self.picture(watch, comparison)?;
        timeline.newest = Some((signature, Rc::new(picture.without_highlights())));
        self.state(watch, timeline.view, Rc::new(picture))
    }

    fn state(&self, watch: &Watch<'a>, view: View, picture: Rc<Picture>) -> Flow<State> {
        let step = if view == View::Stepper { self.step(watch) } else { Step::default() };
        let listed = step.calls.iter().map(|call| call.variables.len()).sum::<usize>() + step.globals.len();
        self.cx.spend_on_watching(prices::LISTED_VALUE * listed as u64)?;
        Ok(State { picture, step, printed: self.cx.output.by_block[watch.block].len() })
    }

    fn picture(&self, watch: &Watch<'a>, comparison: Comparison<'_>) -> Flow<Picture> {
        let calls = watch.calls.all();
        let mut variables: Vec<_> = self.globals().map(|global| (Scope::Package, global, 0)).collect();
        for (call, name) in calls.iter().zip(watch.calls.names()) {
            let scope = if name == "main" { Scope::Main } else { Scope::Call(name) };
            variables.extend(call.mark.variables.iter().map(|local| (scope.clone(), local, call.base)));
        }
        let spots: Vec<_> = variables
            .iter()
            .filter_map(|(scope, variable, base)| {
                Some((scope, *variable, self.spot(variable, *base)?, self.cap_if_read(variable, *base)))
            })
            .collect();
        let headers = |call: &Activation<'a>| {
            Vec::from_iter(
                call.mark.ranged.iter().map(|(slot, ty)| (&self.stack[call.base + *slot as usize..][..3], *ty)),
            )
        };
        let ranged: Vec<_> = calls.iter().flat_map(headers).collect();
        let held = self.deferred.iter().map(|call| call.function).chain(ranged.iter().map(|(header, _)| header[0]));
        let roots: Vec<_> = spots.iter().flat_map(|(_, _, spot, _)| spot.words()).copied().chain(held).collect();
        let mut scene = Scene::new(&self.cx, watch, roots);
        scene.add_variables(&spots);
        scene.add_leftovers(&ranged);
        let (picture, looked_at) = scene.compose(comparison, self.unnamed_roots());
        let live_ranges: usize = self.frames.iter().map(|frame| frame.code.live_ranges.len()).sum();
        let work = prices::collected(looked_at + live_ranges as u64) + prices::FORMATTED * spots.len() as u64;
        self.cx.spend_on_watching(prices::FRAME + work).map(|()| picture)
    }

    fn step(&self, watch: &Watch<'a>) -> Step {
        let listed = |variables: &mut dyn Iterator<Item = &Watched>, base: usize| {
            let shown = variables.filter(|variable| watch.picks(&variable.name) && self.spot(variable, base).is_some());
            let listed = |variable| Variable { value: self.value_of(variable, base), changed: false };
            shown.take(limits::WATCHED_VARIABLES).map(listed).collect()
        };
        let named = watch.calls.all().iter().zip(watch.calls.names());
        let mut calls: Vec<_> = named.skip(watch.calls.first_known()).collect();
        let omitted_calls = calls.len().saturating_sub(MOST_CALLS);
        calls.drain(1..1 + omitted_calls);
        let call = |(call, function): (&Activation<'_>, String)| Call {
            function,
            is_loop_body: call.mark.is_in_loop_body,
            at: (!call.mark.span.range().is_empty()).then(|| quote::start(watch.source, call.mark.span)),
            variables: listed(&mut call.mark.variables.iter(), call.base),
        };
        Step {
            globals: listed(&mut self.globals(), 0),
            calls: calls.into_iter().map(call).collect(),
            omitted_calls,
            ..Step::default()
        }
    }
}

impl Watch<'_> {
    pub(super) fn picks(&self, name: &str) -> bool {
        self.shown.picked.is_empty() || self.shown.picked.iter().any(|picked| picked == name)
    }
}
