//! Sorting.
//!
//! Go sorts short inputs by insertion, which is followed here call for call. For longer ones only the result is
//! known, and only if no other order could also be called sorted.

use super::slices::{element, swap};
use super::{Arguments, Given, Rows, start};
use crate::go::code::Item;
use crate::go::eval::calls::Callee;
use crate::go::eval::context::Context;
use crate::go::eval::heap::Pointer;
use crate::go::eval::interfaces::Interface;
use crate::go::eval::merging::Merging;
use crate::go::eval::slices::Slice;
use crate::go::eval::tasks::{Step, Task};
use crate::go::eval::{Flow, Stop, Value, prices};
use crate::go::types::Shape;
use crate::runtime::Feature;

pub(super) const ROWS: Rows = &[
    ("slices.Sort sort.Ints sort.Strings sort.Float64s", natural),
    ("slices.SortFunc", |cx, args| {
        start(Sorting::of(Data::Elements(args.item(cx, 0), args.slice(0), Less::Elements(args.cells(1)[0])), false))
    }),
    ("slices.SortStableFunc", |cx, args| {
        start(Sorting::of(Data::Elements(args.item(cx, 0), args.slice(0), Less::Elements(args.cells(1)[0])), true))
    }),
    ("sort.Slice", |cx, args| by_positions(cx, args, false)),
    ("sort.SliceStable", |cx, args| by_positions(cx, args, true)),
    ("sort.Sort", |_, args| start(Sorting::of(Data::Methods(args.pair(0)), false))),
    ("sort.Stable", |_, args| start(Sorting::of(Data::Methods(args.pair(0)), true))),
];

const BY_INSERTION: u64 = 12;
const STABLE_BY_INSERTION: u64 = 20;
/// Before Go 1.19 a pass over elements this far apart came first.
const SHELL_GAP: u64 = 6;

fn natural(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    let (Shape::Int(int), true) = (cx.types.shape(item.ty), slice.len > BY_INSERTION) else {
        return start(Sorting::of(Data::Elements(item, slice, Less::Natural), false));
    };
    cx.borrow(8 * slice.len).and_then(|()| cx.spend(prices::sorted(slice.len)))?;
    let (mut numbers, sign) = (cx.heap.read(slice.array, slice.len as usize), u64::from(int.signed) << 63);
    numbers.sort_unstable_by_key(|number| number ^ sign);
    cx.heap.store(slice.array, &numbers);
    args.give(())
}

fn by_positions(cx: &Context<'_>, args: Arguments<'_>, stable: bool) -> Flow<Given> {
    let held = cx.unboxed(args.pair(0)).filter(|held| cx.types.shape(held.0).is_slice());
    let (ty, cells) = held.ok_or_else(|| cx.unsupported("sort.Slice on anything but a slice"))?;
    start(Sorting::of(
        Data::Elements(Item::of(cx.types.element(ty), cx.types), Slice::of(&cells), Less::Positions(args.cells(1)[0])),
        stable,
    ))
}

#[derive(Clone, Copy)]
enum Data {
    Elements(Item, Slice, Less),
    /// A `sort.Interface`.
    Methods(Interface),
}

/// How two positions are compared.
#[derive(Clone, Copy)]
enum Less {
    Natural,
    /// By a function of the positions.
    Positions(Pointer),
    /// By a function of the elements that gives a signed number.
    Elements(Pointer),
}

enum Phase {
    Start,
    Shell {
        at: u64,
    },
    /// The element that was at `next` has come down to `at`.
    Insertion {
        next: u64,
        at: u64,
    },
    /// With what tells whether the comparisons have had effects.
    Merge {
        merging: Merging,
        printed: usize,
        watch: (u64, bool),
    },
    /// Whether the element at `at` is less than the one before it, or else the other way round.
    Check {
        at: u64,
        backwards: bool,
    },
}

/// The call that is under way.
#[derive(Clone, Copy)]
enum Awaited {
    Nothing,
    Len,
    Less(u64, u64),
}

struct Sorting {
    data: Data,
    stable: bool,
    len: u64,
    phase: Phase,
    awaited: Awaited,
}

fn open_order(cx: &Context<'_>) -> Stop {
    let hint = "use a stable sort, with a comparison that is strict and has no effects";
    cx.undecidable("the result depends on the steps that this release's sort takes", hint)
}

impl Sorting {
    fn of(data: Data, stable: bool) -> Self {
        Self { data, stable, len: 0, phase: Phase::Start, awaited: Awaited::Nothing }
    }

    fn begin(&mut self, cx: &mut Context<'_>, len: u64) -> Flow {
        let most = if self.stable { STABLE_BY_INSERTION } else { BY_INSERTION };
        self.len = len;
        self.phase = match self.data {
            _ if len <= most => Phase::Shell {
                at: if self.stable || cx.target.has(Feature::PatternDefeatingSort) { len } else { SHELL_GAP },
            },
            Data::Methods(_) => {
                return Err(cx.unsupported(format_args!(
                    "sorting more than {most} elements by their methods; sort.Slice takes any number"
                )));
            }
            Data::Elements(item, ..) => {
                cx.borrow(len.saturating_mul(8 + 8 * u64::from(item.cells)))?;
                Phase::Merge {
                    merging: Merging::new(len as usize),
                    printed: cx.output.len(),
                    watch: cx.heap.start_watching(),
                }
            }
        };
        Ok(())
    }

    /// The next two positions of which the first may be less.
    fn question(&mut self, cx: &mut Context<'_>) -> Flow<Option<(u64, u64)>> {
        loop {
            self.phase = match (&mut self.phase, self.data) {
                (Phase::Shell { at }, _) if *at < self.len => return Ok(Some((*at, *at - SHELL_GAP))),
                (Phase::Shell { .. }, _) => Phase::Insertion { next: 1, at: 1 },
                (Phase::Insertion { next, at: 0 }, _) => Phase::Insertion { next: *next + 1, at: *next + 1 },
                (Phase::Insertion { next, at }, _) => return Ok((*next < self.len).then(|| (*at, *at - 1))),
                (Phase::Merge { merging, printed, watch }, Data::Elements(item, slice, _)) => {
                    if let Some((a, b)) = merging.question() {
                        return Ok(Some((a as u64, b as u64)));
                    }
                    if cx.heap.stop_watching(*watch) || cx.output.len() != *printed {
                        return Err(open_order(cx));
                    }
                    let (cells, unsorted) =
                        (item.cells as usize, cx.heap.read(slice.array, slice.len as usize * item.cells as usize));
                    merging.order().iter().zip(0..).for_each(|(from, to)| {
                        cx.heap.store(slice.at(to, item), &unsorted[*from as usize * cells..][..cells])
                    });
                    Phase::Check { at: 1, backwards: false }
                }
                (Phase::Check { at, .. }, _) if *at == self.len => return Ok(None),
                (Phase::Check { at, backwards }, Data::Elements(item, slice, _)) => {
                    let (a, b) = (element(cx, slice, *at - 1, item)?, element(cx, slice, *at, item)?);
                    if a != b && !(cx.types.shape(item.ty).is_string() && cx.equal(item.ty, &a, &b)?) {
                        return Ok(Some(if *backwards { (*at - 1, *at) } else { (*at, *at - 1) }));
                    }
                    Phase::Check { at: *at + 1, backwards: false }
                }
                (Phase::Start | Phase::Merge { .. } | Phase::Check { .. }, _) => {
                    unreachable!("the length is known, and methods sort by insertion")
                }
            };
        }
    }

    /// Tells whether the two are to be swapped.
    fn answer(&mut self, cx: &Context<'_>, is_less: bool) -> Flow<bool> {
        match &mut self.phase {
            Phase::Shell { at } => *at += 1,
            Phase::Insertion { at, .. } => *at = if is_less { *at - 1 } else { 0 },
            Phase::Merge { merging, .. } => merging.answer(is_less),
            Phase::Check { backwards, .. } if is_less != *backwards => return Err(open_order(cx)),
            Phase::Check { backwards: backwards @ false, .. } if !self.stable => *backwards = true,
            Phase::Check { at, backwards } => (*at, *backwards) = (*at + 1, false),
            Phase::Start => unreachable!("nothing was asked"),
        }
        Ok(is_less && matches!(self.phase, Phase::Shell { .. } | Phase::Insertion { .. }))
    }
}

impl Task for Sorting {
    fn resume(&mut self, cx: &mut Context<'_>, results: &[u64]) -> Flow<Step> {
        let method = |cx: &Context<'_>, data, name, args: &[u64]| {
            Ok(Step::Call(Callee::Method(data, cx.method_named(name)), args.into()))
        };
        let mut answered = match (std::mem::replace(&mut self.awaited, Awaited::Nothing), self.data) {
            (Awaited::Nothing, Data::Methods(data)) if matches!(self.phase, Phase::Start) => {
                self.awaited = Awaited::Len;
                return method(cx, data, "Len", &[]);
            }
            (Awaited::Nothing, Data::Methods(_)) => None,
            (Awaited::Nothing, Data::Elements(_, slice, _)) => self.begin(cx, slice.len).map(|()| None)?,
            (Awaited::Len, _) => self.begin(cx, (results[0] as i64).max(0) as u64).map(|()| None)?,
            (Awaited::Less(a, b), Data::Elements(.., Less::Elements(_))) => Some((a, b, (results[0] as i64) < 0)),
            (Awaited::Less(a, b), _) => Some((a, b, results[0] == 1)),
        };
        loop {
            if let Some((a, b, is_less)) = answered
                && self.answer(cx, is_less)?
            {
                match self.data {
                    Data::Elements(item, slice, _) => swap(cx, item, slice, a, b)?,
                    Data::Methods(data) => return method(cx, data, "Swap", &[a, b]),
                }
            }
            let Some((a, b)) = self.question(cx)? else { return Ok(Step::Done(Value::new())) };
            self.awaited = Awaited::Less(a, b);
            let (item, slice, less) = match self.data {
                Data::Methods(data) => return method(cx, data, "Less", &[a, b]),
                Data::Elements(.., Less::Positions(function)) => {
                    return Ok(Step::Call(Callee::Value(function), Value::from_buf_and_len([a, b, 0, 0], 2)));
                }
                Data::Elements(item, slice, less) => (item, slice, less),
            };
            let (mut x, y) = (element(cx, slice, a, item)?, element(cx, slice, b, item)?);
            if let Less::Elements(function) = less {
                x.extend_from_slice(&y);
                return Ok(Step::Call(Callee::Value(function), x));
            }
            answered = Some((a, b, cx.compare(item.ty, &x, &y)?.is_lt()));
        }
    }

    fn catch(&mut self, cx: &mut Context<'_>) -> Flow<bool> {
        if matches!(self.phase, Phase::Merge { .. } | Phase::Check { .. }) { Err(open_order(cx)) } else { Ok(false) }
    }

    /// The arguments are in the frame.
    fn hold(&self, _: &mut Vec<u64>) {}
}
