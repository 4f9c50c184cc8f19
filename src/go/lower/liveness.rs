//! Finds when each variable of a function is live, so that the memory view can tell what is garbage.
//!
//! An array can be kept alive by more than the variables in scope. Here a temporary of the compiler holds the old array
//! of `s` while `push` runs:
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

/// Where the function that is being lowered mentions each variable. Positions are indexes of instructions.
#[derive(Default)]
pub(super) struct Liveness {
    mentions: FxHashMap<VarId, Mentions>,
    /// The mentions that belong to earlier definitions of a temporary, which has been defined again since.
    finished: Vec<(VarId, Mentions)>,
    /// Where each loop of the function ends. For a loop that is still open, this is where it starts.
    loop_ends: Vec<usize>,
    /// The loops around the current instruction, outermost first: where each starts, and its index in `loop_ends`.
    open_loops: Vec<(usize, usize)>,
}

struct Mentions {
    first: usize,
    last: usize,
    /// The last loop that mentions the variable and starts after its first mention, as an index into `loop_ends`. The
    /// next iteration may read the variable again, so it is live until that loop ends.
    last_loop: Option<usize>,
}

impl Liveness {
    pub(super) fn is_in_loop(&self) -> bool {
        !self.open_loops.is_empty()
    }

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
        if !self.draws_frames {
            return;
        }
        let (at, liveness) = (self.here(), &mut self.current.liveness);
        let mentions = liveness.mentions.entry(var).or_insert(Mentions { first: at, last: at, last_loop: None });
        mentions.last = at;
        if let Some((_, index)) = liveness.open_loops.iter().find(|(start, _)| *start >= mentions.first) {
            mentions.last_loop = Some(*index);
        }
    }

    /// Runs `lower` to emit the definition of `var`. If `var` is a temporary, its earlier value is dead from here on,
    /// and a new live range starts after the definition.
    pub(super) fn defining(&mut self, var: VarId, lower: impl FnOnce(&mut Self)) {
        if self.tree[var].name.is_some() {
            return lower(self);
        }
        let liveness = &mut self.current.liveness;
        liveness.finished.extend(liveness.mentions.remove_entry(&var));
        lower(self);
        self.current.liveness.mentions.remove(&var);
        self.mention(var);
    }

    /// The live ranges in the function that has just been lowered, for the variables whose slots can hold a pointer.
    pub(super) fn live_ranges(&self) -> Vec<LiveRange> {
        let liveness = &self.current.liveness;
        let live_range = |(var, mentions): (&VarId, &Mentions)| {
            let ty = self.tree[*var].ty;
            let slots = match *self.current.homes.get(var)? {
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
