//! What a settings block describes: one slice and a loop of appends. Its meaning is the program in [`program`].

mod program;

use std::rc::Rc;

use crate::diagnostic::{Result, Span, invalid};
use crate::go::element::Resolved;
use crate::limits;
use crate::runtime::{
    Append, Buffer, Element, Failure, Growth, Header, OldBacking, Rule, STACK_BUFFER_BYTES, Storage, Target,
};
use crate::settings::{Need, Settings};
use crate::trace::{ArrayKind, Arrays, Circumstances, Maker, Move, Residence, Run, SliceHistory};

const DEFAULT_UNTIL: u64 = 2048;
/// Larger elements are appended by way of `make`, so that the program needs no variable of their size.
const LARGEST_LISTED: u64 = 1024;

/// The appends of one round of the loop.
pub(crate) struct Calls {
    /// For each call, how many elements the round has added once it is done.
    totals: Vec<u64>,
    until: Option<u64>,
}

impl Calls {
    pub(crate) fn of(settings: &Settings) -> Self {
        let counts = settings.append.as_ref().map_or(&[1][..], |append| &append.value);
        let running_total = |total: &mut u64, count: &u64| {
            *total = total.saturating_add(*count);
            Some(*total)
        };
        let totals = counts.iter().scan(0, running_total).collect();
        let until = settings.until.map(|until| until.value).or(settings.append.is_none().then_some(DEFAULT_UNTIL));
        Self { totals, until }
    }

    fn before(&self, call: usize) -> u64 {
        call.checked_sub(1).map_or(0, |previous| self.totals[previous])
    }

    fn per_round(&self) -> u64 {
        self.before(self.totals.len())
    }
}

pub(crate) struct Scenario<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) calls: &'a Calls,
    pub(crate) element: &'a Resolved,
    pub(crate) target: Target,
    pub(crate) storage: Storage,
    /// Where errors point that no one setting is to blame for.
    pub(crate) span: Span,
}

/// The growths so far, and the slice after them.
#[derive(Default)]
struct Progress {
    slice: Header,
    growths: Vec<Growth>,
}

impl Scenario<'_> {
    fn item(&self) -> Element {
        self.element.element.growth
    }

    fn start(&self) -> Header {
        let len = self.settings.len.map_or(0, |len| len.value);
        Header { len, cap: self.settings.cap.map_or(len, |cap| cap.value) }
    }

    /// Whether the program lists this many elements, as opposed to spreading a slice of them.
    fn is_listed(&self, count: u64) -> bool {
        count <= STACK_BUFFER_BYTES && self.item().size <= LARGEST_LISTED
    }

    pub(crate) fn run(&self) -> Result<Run> {
        self.check_constants()?;
        let mut progress = Progress::default();
        let made = self.target.make(self.item(), self.start().len as i64, self.start().cap as i64);
        let ended = made.and_then(|slice| {
            progress.slice = slice;
            self.append_all(&mut progress, self.storage.buffer(self.target.release()), limits::ROWS_PER_RUN + 1)
        });
        if progress.growths.len() > limits::ROWS_PER_RUN {
            return Err(limits::too_many_rows(self.settings.until.map_or(self.span, |until| until.span)));
        }
        let panic = match ended {
            Ok(()) => None,
            Err(Failure::Panic(message)) => Some(message.to_owned()),
            Err(Failure::Corrupt) => return Err(limits::corrupt_slice(self.span, self.target)),
        };
        // The program returns its slice, and reads its capacity.
        let in_buffer = progress.growths.last().is_some_and(|last| last.rule == Rule::Stack(Buffer::ByClass));
        let moved = in_buffer.then(|| Move {
            after: progress.growths.len(),
            ..Move::new(self.target, self.item(), progress.slice, true)
        });
        let slice = SliceHistory {
            arrays: self.arrays(made.ok(), &progress.growths, moved),
            moves: moved.into_iter().collect(),
            name: None,
            element: Rc::clone(&self.element.element),
            storage: self.storage,
            made: made.ok(),
            if_local: self.first_capacities_if_local(&progress.growths),
            circumstances: self.circumstances(&progress.growths),
            growths: progress.growths,
            sequence: Vec::new(),
            end: progress.slice,
            ends_with_append: true,
            greatest_len: progress.slice.len,
            was_cut: false,
        };
        let output = program::output(&slice, self.settings.needs(Need::PrintedLayout));
        Ok(Run { slices: vec![slice], output, panic, ..Run::empty(self.target) })
    }

    fn circumstances(&self, growths: &[Growth]) -> Vec<Circumstances> {
        let is_in_buffer = |at: usize| Residence::after(&growths[at]) == Residence::Stack;
        let of_growth = |at: usize| Circumstances {
            storage: self.storage,
            leaves_buffer: at > 0 && is_in_buffer(at - 1) && !is_in_buffer(at),
        };
        (0..growths.len()).map(of_growth).collect()
    }

    fn arrays(&self, made: Option<Header>, growths: &[Growth], moved: Option<Move>) -> Vec<Arrays> {
        let made = made.map(|made| (Maker::Make, Residence::Heap, made.cap, 0));
        let grown =
            growths.iter().map(|growth| (Maker::Append, Residence::after(growth), growth.new.cap, growth.copied));
        let moved = moved.map(|moved| (Maker::Move, Residence::Heap, moved.new.cap, moved.copied));
        let tally = |(maker, residence, cap, copied)| Arrays {
            span: self.span,
            kind: ArrayKind::new(maker, residence, self.target, self.item(), cap),
            count: 1,
            copied,
        };
        made.into_iter().chain(grown).chain(moved).filter(|array| array.2 * self.item().size > 0).map(tally).collect()
    }

    /// The compiler rejects a length that does not fit an `int`.
    fn check_constants(&self) -> Result<()> {
        let Settings { len, cap, append, .. } = self.settings;
        let counts = append.iter().filter_map(|append| Some((*append.value.iter().max()?, append.span)));
        match len
            .iter()
            .chain(cap)
            .map(|given| (given.value, given.span))
            .chain(counts)
            .find(|given| given.0 > self.target.arch().max_int())
        {
            Some((value, span)) => Err(invalid(span, format!("{value} overflows int on {}", self.target.arch()))),
            None => Ok(()),
        }
    }

    /// Goes from growth to growth, and stops after `most` of them.
    fn append_all(
        &self,
        progress: &mut Progress,
        buffer: Option<Buffer>,
        most: usize,
    ) -> std::result::Result<(), Failure> {
        let (calls, start) = (self.calls, progress.slice.len);
        let rounds = calls.until.map_or(1, |until| until.saturating_sub(start).div_ceil(calls.per_round()));
        let end = start.saturating_add(rounds.saturating_mul(calls.per_round()));
        while progress.slice.cap < end && progress.growths.len() < most {
            // The first call that does not fit.
            let room = progress.slice.cap - start;
            let call = calls.totals.partition_point(|total| *total <= room % calls.per_round());
            let count = calls.totals[call] - calls.before(call);
            progress.slice.len = start + room - room % calls.per_round() + calls.before(call);
            if !self.is_listed(count) && self.target.has(OldBacking::MakesAppendedZeros) {
                self.target.make(self.item(), count as i64, count as i64)?;
            }
            let growth = self.target.append(
                self.item(),
                progress.slice,
                Append { count, spread: !self.is_listed(count), buffer },
            )?;
            progress.slice = growth.map_or(progress.slice, |growth| growth.new);
            progress.growths.extend(growth);
        }
        progress.slice.len = end;
        Ok(())
    }

    fn first_capacities_if_local(&self, on_heap: &[Growth]) -> Vec<u64> {
        let buffer = Storage::Local.buffer(self.target.release());
        if buffer.is_none() || self.storage != Storage::Heap || self.settings.storage.contains(&Storage::Local) {
            return Vec::new();
        }
        let mut local = Progress { slice: self.start(), growths: Vec::new() };
        let capacities = |growths: &[Growth]| growths.iter().take(4).map(|growth| growth.new.cap).collect::<Vec<_>>();
        let _ = self.append_all(&mut local, buffer, 4);
        if on_heap.is_empty() || capacities(&local.growths) == capacities(on_heap) {
            Vec::new()
        } else {
            capacities(&local.growths)
        }
    }
}
