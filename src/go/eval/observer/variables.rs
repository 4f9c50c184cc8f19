//! Reads the package variables and those of each active call, to make a picture and the stepper's list of values.

use std::rc::Rc;

use super::ObservedRun;
use super::call_stack::Activation;
use super::changes::Changes;
use super::picture::{Comparison, Picture};
use super::scene::{Scene, ScopedVariable, ValueRef};
use super::timeline::{State, Timeline, View};
use crate::diagnostic::Span;
use crate::go::code::{Home, Mark, Watched};
use crate::go::eval::heap::Pointer;
use crate::go::eval::recording::quote;
use crate::go::eval::{Flow, Machine, prices};
use crate::go::syntax::ast::Name;
use crate::limits;
use crate::trace::{Call, Scope, Step, Variable};

/// A step lists at most this many calls. Of a deeper stack it lists the outermost call and the innermost ones.
pub(super) const MOST_CALLS: usize = 8;

/// A cheap summary of all that a picture depends on. While the fingerprint stays the same, a picture can be used again.
#[derive(PartialEq)]
pub(super) struct Fingerprint {
    /// How many writes the heap has had. Any variable that may be drawn is stored on the evaluator's heap.
    writes: u64,
    /// For each variable that may be drawn: the index of its call, the position of its declaration, and its address.
    variables: Vec<(usize, Option<Span>, Option<Pointer>)>,
}

impl<'a> Machine<'a> {
    /// The package variables that the author has declared.
    fn globals(&self) -> impl Iterator<Item = &'a Watched> + use<'a> {
        self.cx.executable.globals.iter().filter(|global| global.span.is_some())
    }

    /// Finds the value of `variable`, whose stack frame starts at `base`. Returns `None` if the variable's memory has
    /// not been allocated yet.
    fn value_ref(&self, variable: &Watched, base: usize) -> Option<ValueRef<'_>> {
        match variable.home {
            Home::Frame(slot) => {
                Some(ValueRef::Cells(&self.stack[base + slot as usize..][..self.cx.types.cells(variable.ty)]))
            }
            Home::Boxed(_) | Home::Static(_) => {
                self.address_of(variable, base).filter(|address| *address != 0).map(ValueRef::Address)
            }
        }
    }

    /// The names and present values of the variables that the statement at `mark` uses as indexes or slice bounds.
    pub(super) fn operands(&self, mark: &Mark, base: usize) -> Vec<(String, String)> {
        let value = |name: &Name| {
            let variable = mark.variables.iter().rev().chain(self.globals()).find(|variable| variable.name == *name)?;
            self.value_ref(variable, base).map(|_| (variable.name.to_string(), self.value_of(variable, base).text))
        };
        mark.operands.iter().filter_map(value).collect()
    }

    fn fingerprint(&self, observed: &ObservedRun<'a>) -> Flow<Fingerprint> {
        let mut variables = Vec::new();
        for (at, call) in observed.calls.all().iter().enumerate() {
            let drawn = call.mark.variables.iter().filter(|variable| self.cx.types.may_be_drawn(variable.ty));
            variables.extend(drawn.map(|variable| (at, variable.span, self.address_of(variable, call.base))));
        }
        self.cx.spend_on_watching(prices::PART * (observed.calls.all().len() + variables.len()) as u64)?;
        Ok(Fingerprint { writes: self.cx.heap.writes(), variables })
    }

    /// The present state without highlights, for a later frame to be compared with.
    pub(super) fn present_state(&mut self, observed: &ObservedRun<'a>, timeline: &mut Timeline<'a>) -> Flow<State> {
        let fingerprint = self.fingerprint(observed)?;
        let picture = match timeline.newest.take().filter(|newest| newest.0 == fingerprint) {
            Some((_, picture)) => picture,
            None => {
                let comparison = Comparison { before: None, changes: &Changes::default(), last: timeline.seen_last() };
                Rc::new(self.picture(observed, comparison)?.without_highlights())
            }
        };
        timeline.newest = Some((fingerprint, Rc::clone(&picture)));
        self.state(observed, timeline.view, picture)
    }

    /// The present state, with highlights on what the innermost open statement has changed.
    pub(super) fn changed_state(&mut self, observed: &ObservedRun<'a>, timeline: &mut Timeline<'a>) -> Flow<State> {
        let (fingerprint, open) = (self.fingerprint(observed)?, timeline.open.last().expect("a statement is open"));
        let is_unchanged = open.changes.is_empty()
            && timeline
                .newest
                .as_ref()
                .is_some_and(|(known, picture)| *known == fingerprint && Rc::ptr_eq(picture, &open.before.picture));
        if is_unchanged {
            return self.state(observed, timeline.view, Rc::clone(&open.before.picture));
        }
        let comparison =
            Comparison { before: Some(&open.before.picture), changes: &open.changes, last: timeline.seen_last() };
        let picture = self.picture(observed, comparison)?;
        timeline.newest = Some((fingerprint, Rc::new(picture.without_highlights())));
        self.state(observed, timeline.view, Rc::new(picture))
    }

    /// Adds to `picture` the rest of what `view` shows about the present moment.
    fn state(&self, observed: &ObservedRun<'a>, view: View, picture: Rc<Picture>) -> Flow<State> {
        let step = if view == View::Stepper { self.step(observed) } else { Step::default() };
        let listed = step.calls.iter().map(|call| call.variables.len()).sum::<usize>() + step.globals.len();
        self.cx.spend_on_watching(prices::LISTED_VALUE * listed as u64)?;
        Ok(State { picture, step, printed: self.cx.output.by_block[observed.block].len() })
    }

    /// Takes a new picture of the variables in scope, and charges the work to the run's step limit.
    fn picture(&self, observed: &ObservedRun<'a>, comparison: Comparison<'_>) -> Flow<Picture> {
        let calls = observed.calls.all();
        let mut variables: Vec<_> = self.globals().map(|global| (Scope::Package, global, 0)).collect();
        let mut names = observed.calls.names();
        for (call, name) in calls.iter().zip(&names) {
            let scope = if name == "main" { Scope::Main } else { Scope::Call(name.clone()) };
            variables.extend(call.mark.variables.iter().map(|local| (scope.clone(), local, call.base)));
        }
        let in_scope: Vec<_> = variables
            .iter()
            .filter_map(|(scope, variable, base)| {
                let (value, cap_if_read) = (self.value_ref(variable, *base)?, self.cap_if_read(variable, *base));
                Some(ScopedVariable { scope, variable, value, cap_if_read })
            })
            .collect();
        let headers = |call: &Activation<'a>| {
            Vec::from_iter(
                call.mark.ranged.iter().map(|(slot, ty)| (&self.stack[call.base + *slot as usize..][..3], *ty)),
            )
        };
        let ranged: Vec<_> = calls.iter().flat_map(headers).collect();
        let held = self.deferred.iter().map(|call| call.function).chain(ranged.iter().map(|(header, _)| header[0]));
        let roots: Vec<_> = in_scope.iter().flat_map(|scoped| scoped.value.words()).copied().chain(held).collect();
        let mut scene = Scene::new(&self.cx, observed, roots);
        scene.add_variables(&in_scope);
        scene.add_leftovers(&ranged);
        let shown_calls = names.split_off(observed.calls.first_shown()).into();
        let (picture, looked_at) = scene.compose(comparison, self.unnamed_roots(), shown_calls);
        let live_ranges: usize = self.frames.iter().map(|frame| frame.code.live_ranges.len()).sum();
        let work = prices::collected(looked_at + live_ranges as u64) + prices::FORMATTED * in_scope.len() as u64;
        // The price of a frame covers what can be drawn. A deep recursion has more slices and arrays, each of which takes
        // memory and is compared with all the others.
        let found = picture.references.len() + picture.arrays.len();
        let excess = found.saturating_sub(limits::DRAWN_SLICES + limits::DRAWN_ARRAYS) as u64;
        self.cx.spend_on_watching(prices::FRAME + work + excess * (prices::LISTED_VALUE + excess)).map(|()| picture)
    }

    /// The call stack and the values of all variables, as the stepper lists them beside its picture.
    fn step(&self, observed: &ObservedRun<'a>) -> Step {
        let listed = |variables: &mut dyn Iterator<Item = &Watched>, base: usize| {
            let shown =
                variables.filter(|variable| observed.picks(&variable.name) && self.value_ref(variable, base).is_some());
            let listed = |variable| Variable { value: self.value_of(variable, base), changed: false };
            shown.take(limits::WATCHED_VARIABLES).map(listed).collect()
        };
        let named = observed.calls.all().iter().zip(observed.calls.names());
        let mut calls: Vec<_> = named.skip(observed.calls.first_shown()).collect();
        let omitted_calls = calls.len().saturating_sub(MOST_CALLS);
        calls.drain(1..1 + omitted_calls);
        let call = |(call, function): (&Activation<'_>, String)| Call {
            function,
            is_loop_body: call.mark.is_in_loop_body,
            at: (!call.mark.span.range().is_empty()).then(|| quote::start(observed.source, call.mark.span)),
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

impl ObservedRun<'_> {
    /// Whether the block's `vars` setting lets the variable `name` be shown. Without that setting, all are shown.
    pub(super) fn picks(&self, name: &str) -> bool {
        self.shown.picked.is_empty() || self.shown.picked.iter().any(|picked| picked == name)
    }
}
