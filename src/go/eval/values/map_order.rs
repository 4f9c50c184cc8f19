//! Ranges over maps, whose order Go leaves to chance. Every order is tried, unless the turns commute: then one stands
//! for all, and what they have appended can't be read until it is sorted.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::go::choices::Question;
use crate::go::code::{ElementType, MapOrder, MapType};
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Change, Pointer, ZERO_BASE, object_of, offset_of};
use crate::go::eval::machine::calls::unbound_code;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, Stop, Value, prices};
use crate::go::tree::Effects;

/// The orders of more entries than this are too many to try.
const MOST_PERMUTED_ENTRIES: usize = 6;

/// The state of the ranges over maps that take one order in place of all orders.
#[derive(Default)]
pub(crate) struct MapRanges {
    /// Those of the ranges that are under way and have effects to check, with the innermost last.
    pub(crate) loops: Vec<CommutingLoop>,
    /// Whether the run has had any such range so far, with or without effects.
    pub(crate) has_fixed_an_order: bool,
}

/// A range whose turns commute if they stay within their effects.
pub(crate) struct CommutingLoop {
    map: Pointer,
    effects: Effects,
    span: Span,
    /// The elements that it has filled.
    filled: Option<Range<Pointer>>,
    /// How many of its iterations have started.
    iterations: usize,
}

impl Context<'_> {
    /// Its cells are: whether any order will do, how many other loops are under way, the map's insertions so far, how
    /// many keys are left, and the keys.
    pub(crate) fn new_map_iterator(
        &mut self,
        ty: &MapType,
        map: Pointer,
        order: MapOrder,
        has_key: bool,
        frame: &[u64],
    ) -> Flow<Pointer> {
        let (len, outer_loops) = (self.map_len(map), self.map_ranges.loops.len() as u64);
        let effects = match order {
            MapOrder::Known(effects) => effects,
            MapOrder::OfFunction(slot) => {
                unbound_code(&self.heap, frame[slot as usize]).and_then(|code| self.executable.functions[code].effects)
            }
        };
        let shows = |effects: &Effects| {
            self.shown
                .get(self.recorder.current_block())
                .is_some_and(|shown| (shown.growths || shown.allocations) && effects.interleaves_growths)
        };
        let may_stand = len > MOST_PERMUTED_ENTRIES || len > 1 && !self.choices.tries_all_map_orders;
        let effects =
            effects.filter(|effects| may_stand && (has_key || !effects.needs_distinct_keys) && !shows(effects));
        if len > MOST_PERMUTED_ENTRIES && effects.is_none() {
            return Err(Stop::Refuse(Question::MapOrder.refusal(self.here)));
        }
        self.map_ranges.has_fixed_an_order |= effects.is_some();
        self.choices.skipped_map_orders |= effects.is_some() && len <= MOST_PERMUTED_ENTRIES;
        self.map_ranges.loops.extend(effects.filter(|effects| !effects.only_searches).map(|effects| CommutingLoop {
            map,
            effects,
            span: self.here,
            filled: None,
            iterations: 0,
        }));
        self.end_loops(self.map_ranges.loops.len());
        self.reserve_scratch(8 * (len * (ty.key_cells + 1)) as u64)?;
        let mut cells = vec![effects.is_some().into(), outer_loops, self.heap.object(map).count, len as u64];
        let mut keys = Vec::from_iter(self.map_entries(ty, map).map(|entry| &entry[..ty.key_cells]));
        if self.choices.reverses_maps {
            keys.reverse();
        }
        cells.extend(keys.concat());
        Ok(self.heap.add_words(cells))
    }

    pub(crate) fn next_entry(&mut self, ty: &MapType, map: Pointer, iterator: Pointer) -> Flow<Value> {
        let (key_cells, keys) = (ty.key_cells as u64, iterator + 4);
        loop {
            let [any_order, outer_loops, insertions, left] = [0, 1, 2, 3].map(|at| self.heap.words(iterator)[at]);
            if insertions != self.heap.object(map).count {
                let message = "Go does not say whether a range visits the entries that it adds to the map";
                return Err(self.undecidable(message, "add them to another map"));
            }
            let Some(last) = left.checked_sub(1) else {
                if let Some(CommutingLoop { filled: Some(filled), span, .. }) =
                    self.map_ranges.loops.get(outer_loops as usize)
                {
                    self.heap.shuffle(filled.start, (offset_of(filled.start)..offset_of(filled.end), *span));
                }
                self.end_loops(outer_loops as usize);
                return Ok(Value::from_slice(&[0]));
            };
            if let Some(own) = self.map_ranges.loops.get_mut(outer_loops as usize) {
                own.iterations += 1;
            }
            let picked = if any_order == 1 {
                last
            } else {
                self.choices.pick(left as usize, Question::MapOrder, self.here) as u64
            };
            let key = self.heap.read(keys + picked * key_cells, ty.key_cells);
            self.heap.unobserved(|heap| {
                heap.copy(keys + picked * key_cells, keys + last * key_cells, key_cells, false);
                heap.store(iterator + 3, &[last]);
            });
            self.spend(prices::MAP_ACCESS)?;
            if let Some(entry) = self.look_up(ty, map, &key)? {
                return Ok([1].iter().chain(entry).copied().collect());
            }
            if self.program.uses.addresses && !ty.is_bitwise {
                self.spend(prices::PART * self.map_len(map) as u64)?;
                if self.map_entries(ty, map).any(|entry| entry[..ty.key_cells] == *key) {
                    return Err(self.undecidable(
                        "the bytes of a key have changed while it was in this map",
                        "copy the key with string(b)",
                    ));
                }
            }
        }
    }

    pub(crate) fn end_loops(&mut self, kept: usize) {
        self.map_ranges.loops.truncate(kept);
        self.heap.guard_all_writes(
            self.map_ranges
                .loops
                .iter()
                .any(|each| each.effects.appends || each.effects.fills || each.effects.writes_other_keys),
        );
    }

    fn check_loops(&self, is_broken: impl Fn(&CommutingLoop) -> bool) -> Flow {
        self.map_ranges
            .loops
            .iter()
            .find(|each| is_broken(each))
            .map_or(Ok(()), |each| Err(Stop::Refuse(Question::MapOrder.refusal(each.span))))
    }

    /// Refuses what would come out differently in another order, such as a panic or a picture of one iteration.
    pub(crate) fn refuse_in_commuting_loop(&self) -> Flow {
        self.check_loops(|_| true)
    }

    pub(crate) fn refuse_if_panic(&self, stop: Stop) -> Stop {
        if let Stop::Panic(_) = stop { Stop::Refuse(Question::MapOrder.refusal(self.here)) } else { stop }
    }

    /// Before a write to `map`, which `replaces` a value with another.
    pub(crate) fn check_map_write(&self, map: Pointer, replaces: bool) -> Flow {
        self.check_loops(|each| {
            each.effects.writes_other_keys && each.map == map || each.effects.sets_other_keys && replaces
        })
    }

    pub(crate) fn store_element(&mut self, to: Pointer, value: &[u64]) -> Flow {
        self.check_loops(|each| each.filled.as_ref().is_some_and(|filled| filled.end != to))?;
        if let Some(each) = self.map_ranges.loops.iter_mut().find(|each| each.effects.fills && !value.is_empty()) {
            each.filled.get_or_insert(to..to).end += value.len() as u64;
        }
        self.heap.store(to, value);
        Ok(())
    }

    /// After `old`, of which these cells were `shuffled`, has become `new`.
    pub(crate) fn keep_shuffled(
        &mut self,
        elem: ElementType,
        old: Slice,
        new: Slice,
        shuffled: Option<(Range<usize>, Span)>,
    ) {
        let appending = self
            .map_ranges
            .loops
            .iter()
            .find(|each| each.effects.appends)
            .map(|each| each.span)
            .filter(|_| new.len > old.len);
        let Some(span) = shuffled.as_ref().map(|shuffled| shuffled.1).or(appending).filter(|_| new.array != ZERO_BASE)
        else {
            return;
        };
        // From here on the array can't be read, but an earlier iteration may have read what this one overwrites.
        let is_late = self.map_ranges.loops.iter().any(|each| each.effects.appends && each.iterations > 1);
        self.choices.needs_reversed_run |= is_late && shuffled.is_none() && new.array == old.array;
        let in_new = |cell: usize| cell - offset_of(old.array) + offset_of(new.array);
        let start = shuffled.as_ref().map_or(offset_of(new.at(old.len, elem)), |shuffled| in_new(shuffled.0.start));
        let end = shuffled
            .as_ref()
            .filter(|_| appending.is_none())
            .map_or(offset_of(new.at(new.len, elem)), |shuffled| in_new(shuffled.0.end));
        self.heap.shuffle(new.array, (start..end, span));
        if let Some(shuffled) = shuffled.filter(|_| object_of(old.array) != object_of(new.array)) {
            self.heap.shuffle(old.array, shuffled);
        }
    }

    /// Tells whether the slice was in a map's order. It is about to be sorted.
    pub(crate) fn take_shuffled(&mut self, elem: ElementType, slice: Slice) -> bool {
        let cells = slice.len * u64::from(elem.cells);
        let was_shuffled = self.heap.unshuffle(slice.array, cells).is_some();
        // Which elements the sort moves is left to chance, so a picture marks them all.
        if was_shuffled {
            self.heap.note(|| Change::Wrote(slice.array, cells));
        }
        was_shuffled
    }
}
