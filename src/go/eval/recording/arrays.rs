//! Records every array that is made or moved, under the name of its slice.
//!
//! A *site* is a place in the source that makes arrays of one element type: an `append`, a `make`, a composite literal,
//! a conversion, or a call of the library. The checker has worked out which slice each site is for, if any. The
//! recorder gathers all sites with the same name and element type into one [`SliceHistory`] for each block.
//!
//! ```go
//! s := make([]int, 0, 1) // a site of s, which records an array
//! s = append(s, 1)       // another site of s, which records only the new header
//! s = append(s, 2)       // a third, which records an array and a growth
//! use([]int{3})          // a site with no name, whose array is listed among the unnamed ones
//! ```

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

/// The index of a named slice in its block's [`BlockRecord::slices`], or `None` for a slice that has no name.
type SliceNumber = Option<usize>;

/// How many entries the cache of recently used sites has.
const RECENT_SITES: usize = 32;

pub(crate) struct Recorder<'a> {
    program: &'a Program,
    /// All sites, whose numbers are their indexes here. Each remembers the block in which it last ran, and the number
    /// of its slice in that block.
    sites: IndexMap<(Span, Type), Option<(usize, SliceNumber)>, FxBuildHasher>,
    blocks: Vec<BlockRecord>,
    /// The number of the block that is running.
    current: usize,
    /// For each site, the header that it last produced in the running block.
    last_headers: Vec<LastHeader>,
    /// The sites that make a new slice, as opposed to those that append to one.
    starting_sites: FxHashSet<usize>,
    /// The sites that have given their slice an array or elements in the running block.
    used_sites: Vec<usize>,
    /// Counts the headers that have been noted, so that the latest header of a slice can be found among its sites.
    clock: u64,
    /// A cache in front of `sites`, indexed by the low bits of a site's position in the source.
    recent: [Option<((Span, Type), usize)>; RECENT_SITES],
    /// How many long sorts are now calling the program's comparison. The model makes other calls than Go's sort does,
    /// so the number of arrays that those calls make is not Go's.
    pub(crate) trial_sorts: usize,
}

/// The slice header that a site last produced.
#[derive(Default, Clone, Copy)]
struct LastHeader {
    /// The recorder's `clock` at that moment, or 0 if the site has not run in this block.
    time: u64,
    header: Header,
    /// The greatest length that the site has given its slice in the running block.
    greatest_len: u64,
}

/// What has been recorded for one block of the chain.
#[derive(Default)]
struct BlockRecord {
    /// The named slices, by name and element type.
    slices: IndexMap<(Name, Type), SliceRecord, FxBuildHasher>,
    /// For each site, slice and kind of array: how many arrays were made, and how many bytes were copied into them.
    tallies: IndexMap<(usize, SliceNumber, ArrayKind), (u64, u64), FxBuildHasher>,
    /// How many growths there have been, over all slices.
    growths: usize,
    miscounted: Miscounted,
}

/// Which arrays a block has made in a benchmark or in the comparison of a long sort, where their number may differ from real Go's.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Miscounted {
    #[default]
    None,
    /// Only arrays of slices that have no name.
    Unnamed,
    /// Arrays of at least one named slice.
    Named,
}

/// One named slice so far. Most fields become those of the same name in a [`SliceHistory`].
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
/// see those statements. It only sees that the slice has another capacity than its array had when it was made.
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

    /// Notes that the array which was just noted came from growing a slice whose capacity was `old_cap`.
    fn note_growth(&mut self, old_cap: u64) {
        self.was_cut_before_growth |= self.previous_cap.is_some_and(|cap| cap != old_cap);
    }

    /// Notes that the array which was just noted came from a move to the heap.
    fn note_move(&mut self) {
        self.cap_before_move = self.previous_cap;
    }

    fn was_cut(&self, final_cap: u64) -> bool {
        let ends_whole = [self.latest_cap, self.cap_before_move].contains(&Some(final_cap));
        self.was_cut_before_growth || self.latest_cap.is_some() && !ends_whole
    }
}

impl<'a> Recorder<'a> {
    /// A recorder for a chain of this many blocks. It has one extra block at the end, which takes what inquiries do and
    /// is never reported.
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
            recent: [None; RECENT_SITES],
            trial_sorts: 0,
        }
    }

    /// The number of the site at `span` for this element type. A site that is not yet known is added.
    #[inline]
    pub(crate) fn site(&mut self, span: Span, element: Type) -> usize {
        match self.recent[span.start % RECENT_SITES] {
            Some((key, site)) if key == (span, element) => site,
            _ => self.find_site(span, element),
        }
    }

    #[inline(never)]
    fn find_site(&mut self, span: Span, element: Type) -> usize {
        let entry = self.sites.entry((span, element));
        let site = entry.index();
        entry.or_default();
        self.last_headers.resize(self.sites.len(), Default::default());
        self.recent[span.start % RECENT_SITES] = Some(((span, element), site));
        site
    }

    pub(crate) fn current_block(&self) -> usize {
        self.current
    }

    /// Makes `block` the running block. First, each slice of the block that was running gets its final header, from
    /// whichever of its sites ran last.
    pub(crate) fn switch_to_block(&mut self, block: usize) {
        let mut used_sites = std::mem::take(&mut self.used_sites);
        used_sites.sort_by_cached_key(|site| self.last_headers[*site].time);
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

    /// The slice that a site is for in the running block. The slice's record is created on first use.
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

    /// Notes the header that `site` has just produced. This is called for every append, so it only stores the
    /// header, and [`Self::switch_to_block`] finds its slice later.
    #[inline(always)]
    pub(crate) fn note_header(&mut self, site: usize, header: Header) {
        if !self.has_noted_header(site) {
            self.used_sites.push(site);
        }
        self.note_later_header(site, header);
    }

    /// Whether `site` has produced a header in the running block.
    #[inline(always)]
    pub(crate) fn has_noted_header(&self, site: usize) -> bool {
        self.last_headers[site].time > 0
    }

    /// Like [`Self::note_header`], for a site that is known to have produced a header in the running block.
    #[inline(always)]
    pub(crate) fn note_later_header(&mut self, site: usize, header: Header) {
        self.clock += 1;
        let last = &mut self.last_headers[site];
        *last = LastHeader { time: self.clock, header, greatest_len: last.greatest_len.max(header.len) };
    }

    /// Notes that a `make`, a composite literal or a conversion at `site` has made a new slice with this header.
    pub(crate) fn note_new_slice(&mut self, site: usize, header: Header) {
        if !self.has_noted_header(site) {
            self.starting_sites.insert(site);
        }
        self.note_header(site, header);
    }

    /// Counts a new array with the capacity `cap`, into which `copied` bytes were copied.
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

    /// Leaves all of a block's arrays out of its results, because real Go makes other numbers of them.
    pub(crate) fn discard(&mut self, block: usize) {
        self.blocks[block].miscounted = Miscounted::Named;
    }

    pub(crate) fn miscounted(&self, block: usize) -> Miscounted {
        self.blocks[block].miscounted
    }

    /// Adds a growth to its slice's history, unless the slice has no name or the block has too many growths to list.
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

    /// Notes that a slice was moved from the stack to the heap. Of several moves with no growth between them, only the
    /// first is listed.
    pub(crate) fn note_move(&mut self, site: usize, moved: Move) {
        let Some(slice) = self.slice(site) else { return };
        slice.cuts.note_move();
        let after = slice.growths.len();
        if slice.moves.last().is_none_or(|last| last.after < after) {
            slice.moves.push(Move { after, ..moved });
        }
    }

    /// Takes the results of a block: the histories of its named slices, in the order of their first growths; the arrays
    /// that belong to no history; and whether the histories are complete.
    pub(crate) fn finish(&mut self, block: usize) -> (Vec<SliceHistory>, Vec<Arrays>, Coverage) {
        self.switch_to_block(self.current);
        let BlockRecord { slices, mut tallies, growths, miscounted } = std::mem::take(&mut self.blocks[block]);
        if miscounted == Miscounted::Named {
            return (Vec::new(), Vec::new(), Coverage::Undecided);
        }
        let is_complete = growths <= limits::ROWS_PER_RUN;
        let mut named = vec![Vec::new(); slices.len()];
        let mut unnamed = Vec::new();
        tallies.sort_keys();
        for ((site, slice, kind), (count, copied)) in tallies {
            let (&(span, _), _) = self.sites.get_index(site).expect("a site stays");
            let list = match slice {
                Some(slice) if is_complete => &mut named[slice],
                _ => &mut unnamed,
            };
            list.push(Arrays { span, kind, count, copied });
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
