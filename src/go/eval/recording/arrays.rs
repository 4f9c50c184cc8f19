//! Records every array that is made or moved, under the name of its slice.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::diagnostic::Span;
use crate::go::code::Executable;
use crate::go::element;
use crate::go::syntax::ast::Name;
use crate::go::tree::Program;
use crate::go::types::Type;
use crate::limits;
use crate::runtime::{Growth, Header, Rule, Storage};
use crate::trace::{ArrayKind, Arrays, Circumstances, Coverage, Move, Residence, SliceHistory};

/// A slice's place among those of its block. One without a name has none.
type SliceNumber = Option<usize>;

pub(crate) struct Recorder<'a> {
    program: &'a Program,
    /// Each place in the source that makes arrays of a type, and the block that last used it, with its slice there.
    sites: IndexMap<(Span, Type), Option<(usize, SliceNumber)>, FxBuildHasher>,
    blocks: Vec<BlockRecord>,
    /// The number of the block that is running.
    current: usize,
    /// For each site, the last time that it gave its slice an array or elements in the running block.
    last_headers: Vec<LastHeader>,
    /// The sites that make a new slice, as opposed to those that append to one.
    starting_sites: FxHashSet<usize>,
    /// The sites that have given their slice an array or elements in the running block.
    used_sites: Vec<usize>,
    clock: u64,
    /// The sites that were last looked for, by where they start.
    recent: [usize; 16],
    /// How many long sorts are calling the program's functions, with other arguments and more often than Go would.
    pub(crate) trial_sorts: usize,
}

/// The last time that a site gave its slice an array or elements.
#[derive(Default, Clone, Copy)]
struct LastHeader {
    /// Counted from 1.
    time: u64,
    header: Header,
    /// The greatest length that the site has given its slice in the running block.
    greatest_len: u64,
}

#[derive(Default)]
struct BlockRecord {
    slices: IndexMap<(Name, Type), SliceRecord, FxBuildHasher>,
    /// By site and slice: how many arrays, and the bytes copied into them.
    tallies: IndexMap<(usize, SliceNumber, ArrayKind), (u64, u64), FxBuildHasher>,
    growths: usize,
    miscounted: Miscounted,
}

/// The arrays that were made during a rehearsal, whose real number is not known.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Miscounted {
    #[default]
    None,
    Unnamed,
    Named,
}

#[derive(Default)]
struct SliceRecord {
    storage: Option<Storage>,
    growths: Vec<Growth>,
    circumstances: Vec<Circumstances>,
    sequence: Vec<usize>,
    moves: Vec<Move>,
    end: Header,
    ends_with_append: bool,
    greatest_len: u64,
    cuts: Cuts,
}

/// Finds out whether a slice has given up some of its array, as `q = q[1:]` and `s = s[:n:n]` do. The recorder does not
/// see those statements. It sees that the slice has less capacity than its array had when it was made.
#[derive(Default)]
struct Cuts {
    /// The capacities of the slice's latest array, and of the one before that.
    latest_cap: Option<u64>,
    previous_cap: Option<u64>,
    /// The capacity of the stack array that the slice last left for the heap. If no append follows that move, the
    /// slice's last recorded header still has this capacity.
    cap_before_move: Option<u64>,
    was_cut_before_growth: bool,
}

impl Cuts {
    fn note_array(&mut self, cap: u64) {
        self.previous_cap = self.latest_cap.replace(cap);
    }

    /// The latest array is that of a growth from `old_cap`.
    fn note_growth(&mut self, old_cap: u64) {
        self.was_cut_before_growth |= self.previous_cap.is_some_and(|cap| cap != old_cap);
    }

    /// The latest array is that of a move to the heap.
    fn note_move(&mut self) {
        self.cap_before_move = self.previous_cap;
    }

    fn was_cut(&self, final_cap: u64) -> bool {
        let ends_whole = [self.latest_cap, self.cap_before_move].contains(&Some(final_cap));
        self.was_cut_before_growth || self.latest_cap.is_some() && !ends_whole
    }
}

impl<'a> Recorder<'a> {
    /// What happens in the block numbered `blocks` is dropped.
    pub(crate) fn new(program: &'a Program, executable: &Executable, blocks: usize) -> Self {
        let sites = executable.sites.iter().map(|site| (*site, None)).collect();
        Self {
            program,
            sites,
            blocks: (0..=blocks).map(|_| BlockRecord::default()).collect(),
            current: 0,
            last_headers: vec![Default::default(); executable.sites.len()],
            starting_sites: FxHashSet::default(),
            used_sites: Vec::new(),
            clock: 0,
            recent: [0; 16],
            trial_sorts: 0,
        }
    }

    pub(crate) fn site(&mut self, span: Span, element: Type) -> usize {
        let recent = &mut self.recent[span.start % 16];
        if self.sites.get_index(*recent).is_some_and(|(key, _)| *key == (span, element)) {
            return *recent;
        }
        let entry = self.sites.entry((span, element));
        let site = entry.index();
        entry.or_default();
        self.last_headers.resize(self.sites.len(), Default::default());
        *recent = site;
        site
    }

    pub(crate) fn current_block(&self) -> usize {
        self.current
    }

    /// Another block starts to run.
    pub(crate) fn switch_to_block(&mut self, block: usize) {
        let mut used_sites = std::mem::take(&mut self.used_sites);
        used_sites.sort_unstable_by_key(|site| self.last_headers[*site].time);
        for site in used_sites {
            let LastHeader { header, greatest_len, .. } = std::mem::take(&mut self.last_headers[site]);
            let is_append = !self.starting_sites.contains(&site);
            if let Some(slice) = self.slice(site) {
                (slice.end, slice.ends_with_append) = (header, is_append);
                slice.greatest_len = slice.greatest_len.max(greatest_len);
            }
        }
        self.current = block;
    }

    #[inline]
    fn slice_number(&mut self, site: usize) -> SliceNumber {
        let ((span, element), last) = self.sites.get_index_mut(site).expect("a site stays");
        if let Some((_, slice)) = last.filter(|last| last.0 == self.current) {
            return slice;
        }
        let names = &self.program.slice_names;
        let slice = names.get(&(*span, Some(*element))).or_else(|| names.get(&(*span, None))).map(|name| {
            let entry = self.blocks[self.current].slices.entry((name.clone(), *element));
            let slice = entry.index();
            entry.or_default();
            slice
        });
        last.insert((self.current, slice)).1
    }

    fn slice(&mut self, site: usize) -> Option<&mut SliceRecord> {
        self.slice_number(site).map(|slice| &mut self.blocks[self.current].slices[slice])
    }

    #[inline(always)]
    pub(crate) fn note_header(&mut self, site: usize, header: Header) {
        self.clock += 1;
        let end = &mut self.last_headers[site];
        if end.time == 0 {
            self.used_sites.push(site);
        }
        *end = LastHeader { time: self.clock, header, greatest_len: end.greatest_len.max(header.len) };
    }

    /// Notes that a `make`, a literal or a conversion at `site` has made a new slice with this header.
    pub(crate) fn note_new_slice(&mut self, site: usize, header: Header) {
        if self.last_headers[site].time == 0 {
            self.starting_sites.insert(site);
        }
        self.note_header(site, header);
    }

    pub(crate) fn note_array(&mut self, site: usize, kind: ArrayKind, cap: u64, copied: u64) {
        let slice = self.slice_number(site);
        if let Some(number) = slice {
            self.blocks[self.current].slices[number].cuts.note_array(cap);
        }
        let tally = self.blocks[self.current].tallies.entry((site, slice, kind)).or_default();
        *tally = (tally.0 + 1, tally.1.saturating_add(copied));
        if self.trial_sorts > 0 {
            let known = &mut self.blocks[self.current].miscounted;
            *known = slice.map_or(Miscounted::Unnamed, |_| Miscounted::Named).max(*known);
        }
    }

    pub(crate) fn miscounted(&self, block: usize) -> Miscounted {
        self.blocks[block].miscounted
    }

    pub(crate) fn note_growth(&mut self, site: usize, growth: Growth, circumstances: Circumstances) {
        let position = self.blocks[self.current].growths;
        self.blocks[self.current].growths += 1;
        let Some(slice) = self.slice(site).filter(|_| position < limits::ROWS_PER_RUN) else { return };
        if matches!(growth.rule, Rule::Stack(_)) && slice.storage != Some(Storage::Returned) {
            slice.storage = Some(circumstances.storage);
        }
        slice.cuts.note_growth(growth.old.cap);
        slice.circumstances.push(circumstances);
        slice.growths.push(growth);
        slice.sequence.push(position);
    }

    /// Of several moves with no growth between them, the first stands for all.
    pub(crate) fn note_move(&mut self, site: usize, moved: Move) {
        let Some(slice) = self.slice(site) else { return };
        slice.cuts.note_move();
        let after = slice.growths.len();
        if slice.moves.last().is_none_or(|last| last.after < after) {
            slice.moves.push(Move { after, ..moved });
        }
    }

    /// The slices that have a name, those that grew first; and the other arrays.
    pub(crate) fn finish(&mut self, block: usize) -> (Vec<SliceHistory>, Vec<Arrays>, Coverage) {
        self.switch_to_block(self.current);
        let BlockRecord { slices, mut tallies, growths, miscounted } = std::mem::take(&mut self.blocks[block]);
        if miscounted == Miscounted::Named {
            return (Vec::new(), Vec::new(), Coverage::Undecided);
        }
        let is_complete = growths <= limits::ROWS_PER_RUN;
        let (mut named, mut unnamed) = (vec![Vec::new(); slices.len()], Vec::new());
        tallies.sort_keys();
        for ((site, slice, kind), (count, copied)) in tallies {
            let (&(span, _), _) = self.sites.get_index(site).expect("a site stays");
            slice.filter(|_| is_complete).map_or(&mut unnamed, |slice| &mut named[slice]).push(Arrays {
                span,
                kind,
                count,
                copied,
            });
        }
        let used = slices
            .into_iter()
            .zip(named)
            .filter(|((_, slice), arrays)| is_complete && arrays.len() + slice.growths.len() > 0);
        let history = |(((name, element), slice), arrays): (((Name, Type), SliceRecord), Vec<Arrays>)| {
            let was_cut = slice.cuts.was_cut(slice.end.cap);
            let SliceRecord {
                storage,
                growths,
                circumstances,
                sequence,
                moves,
                end,
                ends_with_append,
                greatest_len,
                ..
            } = slice;
            let stays = growths.is_empty() && arrays.iter().all(|arrays| arrays.kind.residence == Residence::Stack);
            let storage = storage.unwrap_or(if stays { Storage::Local } else { Storage::Heap });
            let element = Rc::new(element::describe(&self.program.types, element));
            SliceHistory {
                name: Some(name),
                element,
                storage,
                made: None,
                if_local: Vec::new(),
                growths,
                circumstances,
                sequence,
                moves,
                arrays,
                end,
                ends_with_append,
                greatest_len,
                was_cut,
            }
        };
        let mut histories: Vec<_> = used.map(history).collect();
        histories.sort_by_cached_key(|history| history.sequence.first().copied().unwrap_or(usize::MAX));
        (histories, unnamed, if is_complete { Coverage::Complete } else { Coverage::TooMany })
    }
}
