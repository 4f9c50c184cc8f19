//! Escape analysis: builds the flow graph of each group of functions, bottom up, and solves it.

mod calls;
mod exprs;
mod stmts;

use std::collections::{HashMap, HashSet};

use super::escape::{Graph, HEAP, Leaks, Location, NOWHERE, Sink, into};
use super::survey::Survey;
use super::{Site, call_graph};
use crate::go::ir::{Expr, FuncId, Function, VarId};
use crate::go::types::{Type, Types};
use crate::runtime::Feature;

/// Steps along flows, for the whole program.
pub(super) const BUDGET: usize = 30_000_000;
/// The compiler may put anything larger on the heap.
const SURELY_FITS_THE_STACK: u64 = 64 << 10;
/// A function literal copies a variable of up to this size, if nothing changes it afterwards.
const COPIED_CAPTURE: u64 = 128;

/// How to read what the model is unsure of. The compiler's own result lies between the two.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outlook {
    Hopeful,
    Fearful,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Fate {
    pub(super) escapes: bool,
    pub(super) mutated: bool,
}

#[derive(Default)]
pub(super) struct Escapes {
    /// Of the array of each append and each conversion from a string.
    pub(super) fates: HashMap<Site, Fate>,
    pub(super) leaks: HashMap<VarId, Leaks>,
    /// The variables that a function literal holds the address of.
    pub(super) shared: HashSet<VarId>,
    /// Whether the outlook made any difference to the graph.
    pub(super) doubted: bool,
    pub(super) work: usize,
}

pub(super) fn analyse(survey: &Survey<'_>, outlook: Outlook) -> Option<Escapes> {
    let (mut escapes, mut budget) = (Escapes::default(), BUDGET);
    for group in call_graph::bottom_up(survey.program) {
        let mut builder = Builder {
            survey,
            types: &survey.program.types,
            outlook,
            group: &group.members,
            escapes: &mut escapes,
            graph: Graph::new(),
            variables: HashMap::new(),
            arrays: Vec::new(),
            captures: Vec::new(),
            at: Position::default(),
        };
        builder.build();
        builder.graph.solve(&mut budget)?;
        builder.report();
    }
    Some(Escapes { work: BUDGET - budget, ..escapes })
}

#[derive(Clone, Copy, Default)]
struct Position<'a> {
    scope: usize,
    loop_depth: u32,
    /// The function whose `return` statements these are.
    function: Option<&'a Function>,
}

#[derive(Default)]
struct Tracked {
    location: Location,
    captured: bool,
    /// Assigned since it was first captured, or in a loop around that.
    changes: bool,
    addressed: bool,
}

struct Builder<'a, 'b> {
    survey: &'b Survey<'a>,
    types: &'a Types,
    outlook: Outlook,
    group: &'b [FuncId],
    escapes: &'b mut Escapes,
    graph: Graph,
    variables: HashMap<VarId, Tracked>,
    arrays: Vec<(Site, Location)>,
    /// Each variable that a function literal uses, with that literal's storage.
    captures: Vec<(Sink, VarId)>,
    at: Position<'a>,
}

impl<'a> Builder<'a, '_> {
    fn build(&mut self) {
        let functions: Vec<_> = self.group.iter().map(|func| &self.survey.program.functions[func.0]).collect();
        let positions: Vec<_> = functions.iter().map(|function| self.open(function, None)).collect();
        for (function, position) in functions.into_iter().zip(positions) {
            self.at = position;
            self.body(&function.body);
        }
        for (storage, var) in std::mem::take(&mut self.captures) {
            let Tracked { location, changes, addressed, .. } = self.variables[&var];
            let shared = changes
                || addressed
                || self.types.layout(self.survey.program.variables[var.0].ty).size > COPIED_CAPTURE;
            if shared {
                self.escapes.shared.insert(var);
            }
            self.graph.flow(storage.shifted(-i32::from(shared)), location);
        }
    }

    /// Gives a function its scope, parameters and results.
    fn open(&mut self, function: &'a Function, parent: Option<usize>) -> Position<'a> {
        // If it may be inlined after all, the hope is that its results and captures are just local variables.
        let dissolves = self.survey.is_exposed(function) && self.hopes();
        let position = match parent {
            Some(_) if dissolves => Position { function: Some(function), ..self.at },
            _ => Position { scope: self.graph.add_scope(parent), loop_depth: 1, function: Some(function) },
        };
        let outer = std::mem::replace(&mut self.at, position);
        for param in &function.params {
            let location = self.declare(*param);
            self.graph.places[location].is_parameter = true;
        }
        for (index, result) in function.results.iter().enumerate() {
            let location = self.declare(*result);
            if !dissolves {
                self.graph.places[location].result = Some(index);
                self.graph.scopes[position.scope].results.push(location);
            }
        }
        self.at = outer;
        position
    }

    fn report(self) {
        for (site, location) in self.arrays {
            let place = &self.graph.places[location];
            self.escapes.fates.insert(site, Fate { escapes: place.escapes, mutated: place.mutated });
        }
        for (var, tracked) in self.variables {
            let place = &self.graph.places[tracked.location];
            if place.is_parameter {
                self.escapes.leaks.insert(var, if place.escapes { vec![(HEAP, 0)] } else { place.leaks.clone() });
            }
        }
    }

    /// Whether to assume the best at a point where the model is unsure.
    fn hopes(&mut self) -> bool {
        self.escapes.doubted = true;
        self.outlook == Outlook::Hopeful
    }

    /// The heap, or nowhere, by the outlook.
    fn doubtful(&mut self) -> Sink {
        into(if self.hopes() { NOWHERE } else { HEAP })
    }

    /// Whether the compiler drops the assignment of `value`. Releases before the buffers do so only in some cases.
    fn is_dropped(&mut self, value: &Expr) -> bool {
        self.survey.is_dead(value) && (self.survey.build.target.has(Feature::LocalBuffers) || self.hopes())
    }

    fn place(&mut self) -> Location {
        self.graph.add(self.at.scope, self.at.loop_depth)
    }

    fn declare(&mut self, var: VarId) -> Location {
        let location = self.place();
        self.variables.insert(var, Tracked { location, ..Tracked::default() });
        self.check_fits(location, self.survey.program.variables[var.0].ty);
        location
    }

    fn check_fits(&mut self, location: Location, ty: Type) {
        let layout = self.types.layout(ty);
        if layout.size > SURELY_FITS_THE_STACK && layout.pointers {
            let sink = self.doubtful().shifted(-1);
            self.graph.flow(sink, location);
        }
    }

    /// New storage whose address goes to `sink`.
    fn allocate(&mut self, sink: Sink) -> Location {
        let location = self.place();
        self.graph.flow(sink.shifted(-1), location);
        location
    }

    /// A sink that passes a value on to all of `sinks`.
    fn all_of(&mut self, sinks: &[Sink]) -> Sink {
        match sinks {
            [] => into(NOWHERE),
            [only] => *only,
            _ => {
                let fork = self.place();
                sinks.iter().for_each(|sink| self.graph.flow(*sink, fork));
                into(fork)
            }
        }
    }

    fn read(&mut self, sink: Sink, var: VarId) {
        if let Some(tracked) = self.variables.get_mut(&var) {
            tracked.addressed |= sink.derefs < 0;
            self.graph.flow(sink, tracked.location);
        }
    }
}
