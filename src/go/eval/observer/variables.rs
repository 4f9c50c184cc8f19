//! The variables of the calls under way, as a frame has them.

use rustc_hash::FxHashMap;

use super::album::Album;
use super::scene::{Scene, Spot};
use super::{Activation, Watch};
use crate::diagnostic::Span;
use crate::go::code::{Home, Mark, Watched};
use crate::go::eval::{Flow, Machine, prices, quote};
use crate::go::syntax::ast::Name;
use crate::limits;
use crate::trace::{Call, Frame, Occasion, Scope, Step};

/// Of more calls under way than this, a step lists the outermost and the innermost.
const MOST_CALLS: usize = 8;

/// Each call's function, which in recursion has a number.
fn names(calls: &[Activation<'_>]) -> Vec<String> {
    let mut counts = FxHashMap::default();
    let name = |call: &Activation<'_>| {
        let count = counts.entry(call.mark.function.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { call.mark.function.to_string() } else { format!("{} #{count}", call.mark.function) }
    };
    calls.iter().map(name).collect()
}

impl<'a> Machine<'a> {
    fn globals(&self) -> impl Iterator<Item = &'a Watched> + use<'a> {
        self.cx.executable.globals.iter().filter(|global| global.span != Span::default())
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

    /// With no statement.
    pub(super) fn frame(&mut self, watch: &Watch<'a>, album: &mut Album, occasion: Occasion) -> Flow<Frame> {
        let names = names(&watch.activations[watch.activations.len() - watch.calls().len()..]);
        let outermost = watch.activations.len() - names.len();
        let mut variables: Vec<_> = self.globals().map(|global| (Scope::Package, global, 0)).collect();
        for (at, Activation { base, mark, .. }) in watch.activations.iter().enumerate() {
            let name = at.checked_sub(outermost).map(|at| &names[at]).filter(|name| *name != "main");
            variables.extend(
                mark.variables.iter().map(|local| (name.cloned().map_or(Scope::Main, Scope::Call), local, *base)),
            );
        }
        let spots: Vec<_> = variables
            .iter()
            .filter_map(|(scope, variable, base)| Some((scope, *variable, self.spot(variable, *base)?)))
            .collect();
        let headers = |call: &Activation<'a>| {
            Vec::from_iter(
                call.mark.ranged.iter().map(|(slot, ty)| (&self.stack[call.base + *slot as usize..][..3], *ty)),
            )
        };
        let ranged: Vec<_> = watch.activations.iter().flat_map(headers).collect();
        let held = self.deferred.iter().map(|call| call.function).chain(ranged.iter().map(|(header, _)| header[0]));
        let roots: Vec<_> = spots.iter().flat_map(|(_, _, spot)| spot.words()).copied().chain(held).collect();
        let mut scene = Scene::new(&self.cx, watch, roots);
        scene.add_variables(&spots);
        scene.add_leftovers(&ranged);
        let (mut frame, work) = scene.compose(album, occasion);
        if frame.variables.len() > limits::DRAWN_SLICES || frame.arrays.len() > 2 * limits::DRAWN_SLICES {
            return Err(self.cx.limit(format!(
                "the memory view draws at most {} slices at a time; choose some with vars",
                limits::DRAWN_SLICES
            )));
        }
        if album.is_stepper {
            frame.step = self.step(watch, names);
        }
        let listed = frame.step.calls.iter().map(|call| call.values.len()).sum::<usize>() + frame.step.globals.len();
        self.cx
            .spend(prices::FRAME + prices::collected(work) + prices::FORMATTED * (spots.len() + 50 * listed) as u64)?;
        Ok(frame)
    }

    fn step(&self, watch: &Watch<'a>, names: Vec<String>) -> Step {
        let values = |variables: &mut dyn Iterator<Item = &Watched>, base: usize| {
            let shown = variables.filter(|variable| watch.picks(&variable.name) && self.spot(variable, base).is_some());
            shown.take(limits::WATCHED_VARIABLES).map(|variable| self.value_of(variable, base)).collect()
        };
        let mut calls: Vec<_> = watch.calls().iter().zip(names).collect();
        calls.drain(1..calls.len().saturating_sub(MOST_CALLS - 1).max(1));
        let call = |(call, function): (&Activation<'_>, String)| Call {
            function,
            at: quote::start(watch.source, call.mark.span),
            values: values(&mut call.mark.variables.iter(), call.base),
        };
        Step {
            globals: values(&mut self.globals(), 0),
            calls: calls.into_iter().map(call).collect(),
            ..Step::default()
        }
    }
}

impl Watch<'_> {
    pub(super) fn picks(&self, name: &str) -> bool {
        self.shown.picked.is_empty() || self.shown.picked.iter().any(|picked| picked == name)
    }
}
