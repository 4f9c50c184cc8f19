//! Prints the program as one of the passes leaves it, with that pass's decisions as comments.

use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::AppendBuffers;
use super::escape::Escapes;
use super::inline::{Cost, Inlining, PROHIBITIVE};
use super::{Backings, Build};
use crate::diagnostic::Result;
use crate::go::Pass;
use crate::go::tree::dump::{self, Notes};
use crate::go::tree::{ExprId, FuncId, Program, Tree, VarId};
use crate::go::types::Types;

/// A callback that runs after each pass. It gets the pass, the tree as that pass leaves it, and the pass's decisions.
pub(super) type AfterPass<'a> = &'a mut dyn FnMut(Pass, &Tree, Decisions<'_>);

/// What a pass has decided, besides its changes to the tree.
pub(super) enum Decisions<'a> {
    None,
    Inlining(&'a Inlining),
    DeadValues(&'a FxHashSet<ExprId>),
    Escapes(&'a Escapes),
    Backings(&'a FxHashMap<ExprId, Backings>),
    Buffers(&'a AppendBuffers),
}

/// The text of the program after the `wanted` pass, which must be a pass of the middle end. If the program is analysed
/// twice for an old compiler, the text is from the pessimistic analysis, whose tree is the one that runs.
pub(in crate::go) fn text_after(wanted: Pass, program: &mut Program, build: Build) -> Result<String> {
    let types = program.types.clone();
    let mut text = None;
    let planned = super::plan_with(program, build, &mut |pass, tree, decisions| {
        if pass == wanted && text.is_none() {
            text = Some(dump::dump(tree, &types, &notes(decisions, tree, &types, build)));
        }
    });
    // A later pass may refuse the program, and the text then helps to find out why.
    match text {
        Some(text) => Ok(text),
        None => Err(planned.err().expect("every pass runs unless an earlier one refuses the program")),
    }
}

/// Turns a pass's decisions into the comments of the printed program.
fn notes(decisions: Decisions<'_>, tree: &Tree, types: &Types, build: Build) -> Notes {
    let mut notes = Notes::default();
    match decisions {
        Decisions::None => {}
        Decisions::Inlining(inlining) => {
            notes.functions.extend(inlining.costs.iter().map(|(func, cost)| (*func, cost_note(*cost))));
        }
        Decisions::DeadValues(dead) => notes.exprs.extend(dead.iter().map(|id| (*id, "dead".to_owned()))),
        Decisions::Escapes(escapes) => return escape_notes(escapes, tree, types, build),
        Decisions::Backings(backings) => {
            for (id, possible) in backings {
                let names: Vec<_> = possible.iter().map(|backing| format!("{backing:?}")).collect();
                notes.exprs.insert(*id, names.join(" or "));
            }
        }
        Decisions::Buffers(offers) => {
            notes.exprs.extend(offers.given.iter().map(|(id, offer)| (*id, format!("buffer: {:?}", offer.buffer))));
            notes.exprs.extend(offers.denied.iter().map(|(id, (why, _))| (*id, format!("no buffer: {why:?}"))));
        }
    }
    notes
}

fn cost_note(cost: Cost) -> String {
    match cost {
        Cost { least, .. } if least >= PROHIBITIVE.least => "cannot be inlined".to_owned(),
        Cost { least, most } if least == most => format!("cost {least}"),
        Cost { least, most } => format!("cost {least} to {most}"),
    }
}

fn escape_notes(escapes: &Escapes, tree: &Tree, types: &Types, build: Build) -> Notes {
    let mut notes = Notes::default();
    for (id, state) in &escapes.allocations {
        notes.exprs.insert(*id, if state.escapes { "escapes" } else { "does not escape" }.to_owned());
    }
    for (func, function) in (0..).map(FuncId).zip(&tree.functions).filter(|(_, function)| function.is_written()) {
        for (position, param) in function.params.iter().enumerate() {
            let leaks = escapes.leaks(tree, types, build, func, position, false).unwrap_or_default();
            let leaks: Vec<_> = leaks.iter().map(|(leak, derefs)| format!("{leak:?} with derefs={derefs}")).collect();
            if !leaks.is_empty() {
                notes.variables.insert(*param, format!("leaks to {}", leaks.join(", and to ")));
            }
        }
    }
    for var in (0..tree.variables.len() as u32).map(VarId).filter(|var| escapes.variable(*var).escapes) {
        notes.variables.insert(var, "moved to heap".to_owned());
    }
    notes
}
