//! Finds when each variable of a function is live, so that the memory view can tell what is garbage.
//!
//! The variables in scope are not all that keeps an array. Here a temporary of the compiler's holds the old array of
//! `s` while `push` runs:
//!
//! ```go
//! fmt.Println(s[:2], push())
//! ```
//!
//! A variable counts as live from its first mention in the code to its last, as in a linear-scan register allocator.
//! That may be longer than it really is, but never shorter. The compiler uses one temporary for many statements, so
//! each definition of a temporary starts a new range.

use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::go::code::{Home, LiveRange};
use crate::go::tree::VarId;

#[derive(Default)]
pub(super) struct Liveness {
    mentions: FxHashMap<VarId, Mentions>,
    /// Of the earlier definitions of temporaries.
    finished: Vec<(VarId, Mentions)>,
    /// Where each loop of the function ends, once that is known.
    loop_ends: Vec<usize>,
    /// The loops around the current instruction, outermost first: where each starts, and its index in `loop_ends`.
    open_loops: Vec<(usize, usize)>,
}

struct Mentions {
    first: usize,
    last: usize,
    /// The last loop that mentions the variable from inside. Its next iteration may read the variable again.
    last_loop: Option<usize>,
}

impl Liveness {
    pub(super) fn start_loop(&mut self, at: usize) {
        self.open_loops.push((at, self.loop_ends.len()));
        self.loop_ends.push(at);
    }

    pub(super) fn end_loop(&mut self, at: usize) {
        let (_, index) = self.open_loops.pop().expect("the loop was started");
        self.loop_ends[index] = at;
    }
}

impl Lowerer<'_> {
    /// Notes that the next instruction reads or writes `var`.
    pub(super) fn mention(&mut self, var: VarId) {
        if !self.watched {
            return;
        }
        let (at, liveness) = (self.here(), &mut self.unit.liveness);
        let mentions = liveness.mentions.entry(var).or_insert(Mentions { first: at, last: at, last_loop: None });
        mentions.last = at;
        if let Some((_, index)) = liveness.open_loops.iter().find(|(start, _)| *start >= mentions.first) {
            mentions.last_loop = Some(*index);
        }
    }

    /// Has `lower` define `var`. If that is a temporary, what it has held until then is dead.
    pub(super) fn defining(&mut self, var: VarId, lower: impl FnOnce(&mut Self)) {
        if self.tree[var].name.is_some() {
            return lower(self);
        }
        let liveness = &mut self.unit.liveness;
        liveness.finished.extend(liveness.mentions.remove_entry(&var));
        lower(self);
        self.unit.liveness.mentions.remove(&var);
        self.mention(var);
    }

    /// Of the function that has just been lowered.
    pub(super) fn live_ranges(&self) -> Vec<LiveRange> {
        let liveness = &self.unit.liveness;
        let live_range = |(var, mentions): (&VarId, &Mentions)| {
            let ty = self.tree[*var].ty;
            let slots = match *self.unit.homes.get(var)? {
                Home::Boxed(address) => address..address + 1,
                Home::Frame(first) if self.types.layout(ty).pointers => first..first + self.cells(ty),
                Home::Frame(_) | Home::Static(_) => return None,
            };
            let end = mentions.last_loop.map_or(0, |index| liveness.loop_ends[index]).max(mentions.last + 1);
            Some(LiveRange { instrs: mentions.first..end, slots })
        };
        liveness
            .mentions
            .iter()
            .chain(liveness.finished.iter().map(|(var, mentions)| (var, mentions)))
            .filter_map(live_range)
            .collect()
    }
}
