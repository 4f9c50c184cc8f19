//! Records every array that is made or moved, under the name of its slice.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::Span;
use crate::go::code::{Executable, Offered};
use crate::go::element;
use crate::go::syntax::ast::Name;
use crate::go::tree::Program;
use crate::go::types::Type;
use crate::limits;
use crate::runtime::{Growth, Header, Rule, Storage};
use crate::trace::{Arrays, Coverage, Making, Move, Residence, SliceHistory};

pub(super) struct Recorder<'a> {
    program: &'a Program,
    /// Each place in the source that makes arrays of a type, with the index of its slice if that has a name.
    sites: IndexMap<(Span, Type), Option<usize>, FxBuildHasher>,
    slices: IndexMap<(Name, Type), Slice, FxBuildHasher>,
    /// By site: how many arrays, and the bytes copied into them.
    tallies: IndexMap<(usize, Making), (u64, u64), FxBuildHasher>,
    growths: usize,
}

#[derive(Default)]
struct Slice {
    storage: Option<Storage>,
    growths: Vec<Growth>,
    sequence: Vec<usize>,
    moves: Vec<Move>,
    end: Header,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(program: &'a Program, executable: &Executable) -> Self {
        let (sites, slices, tallies) = Default::default();
        let mut recorder = Self { program, sites, slices, tallies, growths: 0 };
        executable.sites.iter().for_each(|(span, element)| _ = recorder.site(*span, *element));
        recorder
    }

    pub(super) fn site(&mut self, span: Span, element: Type) -> usize {
        let entry = self.sites.entry((span, element));
        let site = entry.index();
        entry.or_insert_with(|| {
            let entry = self.slices.entry((self.program.slice_names.get(&span)?.clone(), element));
            let slice = entry.index();
            entry.or_default();
            Some(slice)
        });
        site
    }

    fn slice(&mut self, site: usize) -> Option<&mut Slice> {
        self.sites[site].map(|slice| &mut self.slices[slice])
    }

    pub(super) fn reached(&mut self, site: usize, header: Header) {
        self.slice(site).into_iter().for_each(|slice| slice.end = header);
    }

    pub(super) fn made(&mut self, site: usize, making: Making, copied: u64) {
        let tally = self.tallies.entry((site, making)).or_default();
        *tally = (tally.0 + 1, tally.1.saturating_add(copied));
    }

    pub(super) fn grew(&mut self, site: usize, growth: Growth, offered: Option<Offered>) {
        let place = self.growths;
        self.growths += 1;
        let Some(slice) = self.slice(site).filter(|_| place < limits::ROWS_PER_RUN) else { return };
        if let Some(offered) =
            offered.filter(|_| matches!(growth.rule, Rule::Stack(_)) && slice.storage != Some(Storage::Returned))
        {
            slice.storage = Some(if offered.leaves { Storage::Returned } else { Storage::Local });
        }
        slice.growths.push(growth);
        slice.sequence.push(place);
    }

    /// Of several moves with no growth between them, the first stands for all.
    pub(super) fn moved(&mut self, site: usize, moved: Move) {
        let Some(slice) = self.slice(site) else { return };
        let after = slice.growths.len();
        slice.end = moved.new;
        if slice.moves.last().is_none_or(|last| last.after < after) {
            slice.moves.push(Move { after, ..moved });
        }
    }

    /// The slices that have a name, those that grew first; and the other arrays.
    pub(super) fn finish(&mut self) -> (Vec<SliceHistory>, Vec<Arrays>, Coverage) {
        let is_complete = self.growths <= limits::ROWS_PER_RUN;
        let (mut named, mut unnamed) = (vec![Vec::new(); self.slices.len()], Vec::new());
        self.tallies.sort_keys();
        for ((site, making), (count, copied)) in self.tallies.drain(..) {
            let (&(span, _), slice) = self.sites.get_index(site).expect("a site stays");
            slice.filter(|_| is_complete).map_or(&mut unnamed, |slice| &mut named[slice]).push(Arrays {
                span,
                making,
                count,
                copied,
            });
        }
        let used = self
            .slices
            .drain(..)
            .zip(named)
            .filter(|((_, slice), arrays)| is_complete && arrays.len() + slice.growths.len() > 0);
        let history = |(((name, element), slice), arrays): (((Name, Type), Slice), Vec<Arrays>)| {
            let Slice { storage, growths, sequence, moves, end } = slice;
            let stays = growths.is_empty() && arrays.iter().all(|arrays| arrays.making.residence == Residence::Stack);
            let storage = storage.unwrap_or(if stays { Storage::Local } else { Storage::Heap });
            let element = Rc::new(element::describe(&self.program.types, element));
            SliceHistory {
                name: Some(name),
                element,
                storage,
                made: None,
                if_local: Vec::new(),
                growths,
                sequence,
                moves,
                arrays,
                end,
            }
        };
        let mut histories: Vec<_> = used.map(history).collect();
        histories.sort_by_key(|history| history.sequence.first().copied().unwrap_or(usize::MAX));
        (histories, unnamed, if is_complete { Coverage::Complete } else { Coverage::TooMany })
    }
}
