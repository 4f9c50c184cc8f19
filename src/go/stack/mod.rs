//! Predicts which arrays the compiler keeps on the stack, since that changes capacities.
//!
//! The steps are the compiler's: inline, drop dead assignments, analyse escapes, move slices that leave at one
//! point, and hand out buffers. What the model is unsure of it works out both ways.

mod buffers;
mod call_graph;
mod cost;
mod dead_locals;
mod escape;
mod flow;
mod inline;
mod leaving;
mod survey;

use std::borrow::Cow;
use std::collections::HashMap;

use super::choices::Choices;
use super::ir::{Conversion, Op, Program, VarId};
use super::usage::Usage;
use super::walk::walk_exprs;
use crate::runtime::{Feature, Target};

/// Identifies a node of a program that is no longer changed or moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site(usize);

impl Site {
    pub(super) fn of<T>(node: &T) -> Self {
        Self(std::ptr::from_ref(node).addr())
    }
}

/// A stack buffer, within the frame of one function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum BufferId {
    Of(VarId),
    At(Site),
}

/// Where an append puts a small array.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Placement {
    Heap,
    /// In this buffer: all of it, once in each call of the function.
    Whole(BufferId),
    /// In this buffer, one size class at a time.
    ByClass(BufferId),
    /// As `Heap` or as `Whole`.
    Either,
    Unknown,
}

/// Where a conversion from a string puts its array.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Room {
    Heap,
    /// In a buffer of 32 elements, if it fits.
    Buffer,
    /// Like `Buffer`, but an empty result has no capacity.
    BufferUnlessEmpty,
    Exact,
}

/// A slice that goes from its buffer to the heap just before it leaves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Move {
    pub(super) var: VarId,
    pub(super) keeps_capacity: bool,
}

#[derive(Default)]
pub(super) struct Plan {
    appends: HashMap<Site, Placement>,
    /// More than one room means that the model can't tell.
    conversions: HashMap<Site, Vec<Room>>,
    /// By the statement or inlined call that they precede.
    moves: HashMap<Site, Vec<Move>>,
    /// The program was too large to analyse.
    unknown: bool,
    /// The steps that the analysis took.
    work: usize,
}

impl Plan {
    pub(super) fn work(&self) -> i64 {
        4 * self.work as i64
    }

    pub(super) fn placement(&self, append: Site) -> Placement {
        self.appends.get(&append).copied().unwrap_or(if self.unknown { Placement::Unknown } else { Placement::Heap })
    }

    pub(super) fn rooms(&self, conversion: Site) -> &[Room] {
        self.conversions.get(&conversion).map_or(&[Room::Heap, Room::Buffer, Room::Exact], Vec::as_slice)
    }

    pub(super) fn moves(&self, before: Site) -> &[Move] {
        self.moves.get(&before).map_or(&[], Vec::as_slice)
    }
}

/// What the compiler is asked to do.
#[derive(Clone, Copy)]
pub(super) struct Build {
    pub(super) target: Target,
    /// Whether appends may use stack buffers. `storage=heap` turns them off.
    pub(super) buffers: bool,
}

impl Build {
    fn has_buffers(self) -> bool {
        self.buffers && self.target.has(Feature::LocalBuffers)
    }

    /// Whether the compiler may lose track of the function in a variable that is used like this.
    fn may_lose_track(self, usage: Usage) -> bool {
        usage.captured && !self.target.has(Feature::TracksCapturedFunctions)
    }

    /// Whether the compiler decides where `expr` puts its array.
    fn decides(self, expr: &super::ir::Expr, program: &Program) -> bool {
        match &expr.op {
            Op::Append(site) if self.has_buffers() && !site.spread && expr.args.len() > 1 => {
                program.types.as_element(program.types.element(expr.ty)).per_stack_buffer() > 0
            }
            Op::Convert(Conversion::ToSlice) => true,
            _ => false,
        }
    }

    fn has_decisions(self, program: &Program) -> bool {
        let mut found = false;
        program
            .functions
            .iter()
            .for_each(|function| walk_exprs(&function.body, |expr| found |= self.decides(expr, program)));
        found
    }
}

/// A program with its calls inlined as the compiler would, and the plan for it.
pub(super) fn plan<'a>(program: &'a Program, build: Build, choices: &mut Choices) -> (Cow<'a, Program>, Plan) {
    if !build.has_decisions(program) {
        return (Cow::Borrowed(program), Plan::default());
    }
    let planned = inline::inline(program, build, choices).and_then(|inlined| {
        let plan = buffers::plan(&survey::Survey::of(&inlined, build))?;
        Some((Cow::Owned(inlined), plan))
    });
    planned.unwrap_or((Cow::Borrowed(program), Plan { unknown: true, work: flow::BUDGET, ..Plan::default() }))
}
