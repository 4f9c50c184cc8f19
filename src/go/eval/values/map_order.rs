//! Ranges over maps, whose order Go leaves to chance.
//!
//! A page may state only what is true for every order. There are two ways to be sure of that.
//!
//! # Trying every order
//!
//! Each iteration asks [`Choices`](crate::go::choices::Choices) which of the remaining entries comes next. The program
//! is then run once for every order, and all runs must look alike. A map of n entries has n! orders, so this works only
//! up to [`MOST_PERMUTED_ENTRIES`].
//!
//! # Taking one order for all
//!
//! `simplify/commuting` finds the loops whose iterations *commute*, which means that they give the same result in any
//! order. Such a loop runs once, in a fixed order, over a map of any size. That pass can't know everything, so it lists
//! the loop's [`Effects`], and this module checks the rest while the loop runs:
//!
//! - The loop must not panic, since the order would decide how far it had got.
//! - It must not write to other keys of its own map, nor replace one value with another in `inverse[v] = k`.
//! - An array that it appends to or fills becomes *shuffled*: the elements are known, but their order is not. The only
//!   things that can be done with a shuffled array are to append to it and to sort it.
//!
//! If a check fails, the run is refused. `go/source.rs` then starts again and tries every order of the small maps.
//!
//! # Example
//!
//! ```go
//! var keys []string
//! for k := range m {         // commutes, with the effect `appends`, so one order is taken
//!     keys = append(keys, k) // the array is now shuffled, and so is each array that keys grows into
//! }
//! fmt.Println(len(keys))     // fine: the length is in the slice header, and the array is not read
//! sort.Strings(keys)         // the array is no longer shuffled
//! fmt.Println(keys)          // fine: every order sorts to the same result
//! ```
//!
//! Without the sort, the last line would read a shuffled array. With three entries in `m`, the program would then be
//! run for each order, and refused because the outputs differ. With a hundred entries it would be refused at once.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::go::choices::Question;
use crate::go::code::{ElementType, MapOrder, MapType};
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Change, Pointer, ZERO_BASE, object_of, offset_of};
use crate::go::eval::machine::calls::unbound_code;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{CELL_BYTES, Flow, Stop, Value, prices};
use crate::go::tree::Effects;
use crate::message::message;

/// The largest map for which every order is tried. Six entries have 720 orders, and seven would have more than
/// [`POSSIBILITIES`](crate::limits::POSSIBILITIES) allows.
const MOST_PERMUTED_ENTRIES: usize = 6;

/// How many cells of a map iterator come before its keys. [`Context::new_map_iterator`] lists them.
const ITERATOR_HEADER: u64 = 4;
/// The offset of the iterator's cell that counts the keys not yet visited.
const KEYS_LEFT: u64 = 3;

/// The state of the ranges over maps that take one order in place of all orders.
#[derive(Default)]
pub(crate) struct MapRanges {
    /// The commuting loops that are under way and have effects to check, with the innermost last.
    pub(crate) loops: Vec<CommutingLoop>,
    /// Whether any range in this run has taken one order for all, even a range that needed no checks.
    pub(crate) has_fixed_an_order: bool,
}

/// A range over a map that is under way in one fixed order, and whose effects have to be checked.
pub(crate) struct CommutingLoop {
    map: Pointer,
    effects: Effects,
    span: Span,
    /// The cells that the loop has written so far with `s[i] = k; i++`. They become shuffled when the loop ends.
    filled: Option<Range<Pointer>>,
    /// How many iterations of the loop have started.
    iterations: usize,
    /// The size of the first object that the loop has taken from the tiny allocator.
    tiny_size: Option<u64>,
}

impl MapRanges {
    /// Notes that an object of this size is taken from the tiny allocator. Returns whether the number of blocks that
    /// such objects fill may depend on a map's order, as it does if they have different sizes.
    pub(crate) fn order_packs_tiny_object(&mut self, size: u64) -> bool {
        self.loops.first_mut().is_some_and(|outermost| *outermost.tiny_size.get_or_insert(size) != size)
    }
}

impl Context<'_> {
    /// Starts a range over `map`, and decides whether one order can stand for all. `has_key` says whether the loop has
    /// a variable for the key. Returns an iterator, which is an object with these cells:
    ///
    /// - 1 if one fixed order is taken, and 0 if every order is tried;
    /// - how many commuting loops were under way before this range began;
    /// - the map's count of insertions, which must not change during the range;
    /// - how many keys have not been visited yet;
    /// - a copy of the map's keys, with the unvisited ones first.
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
        // Even if the program's result is the same in any order, a view that lists its growths may not be.
        let order_shows = |effects: &Effects| {
            self.shown
                .get(self.recorder.current_block())
                .is_some_and(|shown| (shown.growths || shown.allocations) && effects.interleaves_growths)
        };
        let may_fix_order = len > MOST_PERMUTED_ENTRIES || len > 1 && !self.choices.tries_all_map_orders;
        // From here on, `effects` is `Some` exactly if this range takes one order for all.
        let effects = effects
            .filter(|effects| may_fix_order && (has_key || !effects.needs_distinct_keys) && !order_shows(effects));
        if len > MOST_PERMUTED_ENTRIES && effects.is_none() {
            return Err(Stop::Refuse(Question::MapOrder.refusal(self.here)));
        }
        self.map_ranges.has_fixed_an_order |= effects.is_some();
        self.choices.skipped_map_orders |= effects.is_some() && len <= MOST_PERMUTED_ENTRIES;
        if let Some(effects) = effects.filter(|effects| !effects.only_searches) {
            self.map_ranges.loops.push(CommutingLoop {
                map,
                effects,
                span: self.here,
                filled: None,
                iterations: 0,
                tiny_size: None,
            });
        }
        self.guard_writes_for_loops();
        self.reserve_scratch(CELL_BYTES * (len * (ty.key_cells + 1)) as u64)?;
        let mut cells = vec![effects.is_some().into(), outer_loops, self.heap.object(map).count, len as u64];
        let mut keys = Vec::from_iter(self.map_entries(ty, map).map(|entry| &entry[..ty.key_cells]));
        if self.choices.reverses_maps {
            keys.reverse();
        }
        cells.extend(keys.concat());
        Ok(self.heap.add_words(cells))
    }

    /// Advances a range over a map. Returns the cell 1 followed by the next key and its value, or just 0 at the end.
    pub(crate) fn next_entry(&mut self, ty: &MapType, map: Pointer, iterator: Pointer) -> Flow<Value> {
        let (key_cells, keys) = (ty.key_cells as u64, iterator + ITERATOR_HEADER);
        // This repeats only to skip keys that have been deleted since the range began.
        loop {
            let [is_order_fixed, outer_loops, insertions, left] = [0, 1, 2, 3].map(|at| self.heap.words(iterator)[at]);
            if insertions != self.heap.object(map).count {
                let message = message!(error.range_adds);
                return Err(self.undecidable(message, message!(hint.other_map)));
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
            let picked = if is_order_fixed == 1 {
                last
            } else {
                self.choices.pick(left as usize, Question::MapOrder, self.here) as u64
            };
            let key = self.heap.read(keys + picked * key_cells, ty.key_cells);
            // The last unvisited key takes the place of the picked one.
            self.heap.unobserved(|heap| {
                heap.copy(keys + picked * key_cells, keys + last * key_cells, key_cells, false);
                heap.store(iterator + KEYS_LEFT, &[last]);
            });
            self.spend(prices::MAP_ACCESS)?;
            if let Some(entry) = self.look_up(ty, map, &key)? {
                return Ok([1].iter().chain(entry).copied().collect());
            }
            // With `unsafe`, a lookup can also fail because the bytes of a string key have changed since it was hashed.
            if self.program.uses.addresses && !ty.is_bitwise {
                self.spend(prices::PART * self.map_len(map) as u64)?;
                if self.map_entries(ty, map).any(|entry| entry[..ty.key_cells] == *key) {
                    return Err(self.undecidable(message!(error.key_changed), message!(hint.copy_key)));
                }
            }
        }
    }

    /// Ends the checks of all commuting loops except the outermost `kept` ones.
    pub(crate) fn end_loops(&mut self, kept: usize) {
        self.map_ranges.loops.truncate(kept);
        self.guard_writes_for_loops();
    }

    /// Sends every write to the slow path, where the checks are, for as long as some loop under way needs that.
    fn guard_writes_for_loops(&mut self) {
        let needs_checks =
            |each: &CommutingLoop| each.effects.appends || each.effects.fills || each.effects.writes_other_keys;
        self.heap.guard_all_writes(self.map_ranges.loops.iter().any(needs_checks));
    }

    /// Refuses the program at the outermost commuting loop for which `is_broken` holds, if there is one.
    fn check_loops(&self, is_broken: impl Fn(&CommutingLoop) -> bool) -> Flow {
        self.map_ranges
            .loops
            .iter()
            .find(|each| is_broken(each))
            .map_or(Ok(()), |each| Err(Stop::Refuse(Question::MapOrder.refusal(each.span))))
    }

    /// Refuses the program if a commuting loop is under way. This is called before anything that would reveal the
    /// loop's order, such as a panic or a picture of one iteration.
    pub(crate) fn refuse_in_commuting_loop(&self) -> Flow {
        self.check_loops(|_| true)
    }

    /// Turns a panic into a refusal, for library code that visits a map's entries and might not reach the panic in
    /// another order.
    pub(crate) fn refuse_if_panic(&self, stop: Stop) -> Stop {
        if let Stop::Panic(_) = stop { Stop::Refuse(Question::MapOrder.refusal(self.here)) } else { stop }
    }

    /// Refuses a write to `map` that would make the order of a loop under way matter. `replaces` says whether the write
    /// changes the value of an existing key.
    pub(crate) fn check_map_write(&self, map: Pointer, replaces: bool) -> Flow {
        self.check_loops(|each| {
            each.effects.writes_other_keys && each.map == map || each.effects.sets_other_keys && replaces
        })
    }

    /// Stores an element of a slice or an array on the slow path. In a loop that fills a slice, each store must come
    /// directly after the one before, so that every order fills the same elements.
    pub(crate) fn store_element(&mut self, to: Pointer, value: &[u64]) -> Flow {
        self.check_loops(|each| each.filled.as_ref().is_some_and(|filled| filled.end != to))?;
        if let Some(each) = self.map_ranges.loops.iter_mut().find(|each| each.effects.fills && !value.is_empty()) {
            each.filled.get_or_insert(to..to).end += value.len() as u64;
        }
        self.heap.store(to, value);
        Ok(())
    }

    /// Marks the right cells as shuffled after an append or a move has turned the slice `old` into `new`.
    ///
    /// `shuffled` is the mark that the caller took off the old array in order to work on it. Those cells stay shuffled,
    /// in both arrays if there are two. Inside a commuting loop, the appended elements become shuffled as well.
    pub(crate) fn mark_shuffled(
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
        // An earlier iteration may have read the spare capacity that this append overwrites, before the array became
        // shuffled. A second run in the opposite order would make that read come afterwards, and so find it.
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

    /// Makes a shuffled slice readable again because it is about to be sorted. Returns whether it was shuffled.
    pub(crate) fn take_shuffled(&mut self, elem: ElementType, slice: Slice) -> bool {
        let cells = slice.len * u64::from(elem.cells);
        let was_shuffled = self.heap.unshuffle(slice.array, cells).is_some();
        // Which elements the sort moves depends on the map's order, so the memory view marks them all as written.
        if was_shuffled {
            self.heap.note(|| Change::Wrote(slice.array, cells));
        }
        was_shuffled
    }
}
