//! The memory of a map before Go 1.24 (`runtime/map.go`).
//!
//! Such a map has an array of *buckets* with 8 slots each, which doubles when the buckets are about four fifths full. If the
//! hash sends a ninth key to one bucket, that bucket gets an *overflow bucket*. So what a map allocates is certain only while
//! it has at most 8 entries.

use super::{MapChange, MapLayout, SLOTS};
use crate::runtime::{Element, Feature};

/// An array of at least this many buckets has one more for every so many, to use as overflow buckets.
const BUCKETS_PER_SPARE: u64 = 16;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Buckets {
    has_buckets: bool,
    /// Whether the map has its `mapextra`, a struct that keeps track of overflow buckets.
    has_extra: bool,
    /// Whether that struct has a list of the overflow buckets.
    has_list: bool,
    /// Whether the map has had more than 8 entries, and so may have overflow buckets.
    has_been_large: bool,
    /// A map that grows moves some buckets to the new array at each write, which may take overflow buckets. After this
    /// many more writes, it is sure to be done.
    writes_to_settle: u64,
}

/// One bucket: a byte of the hash for each slot, the keys, the values, and the address of the overflow bucket.
fn bucket(layout: &MapLayout) -> Element {
    let word = layout.target.arch().word();
    let stored = |part: Element| if MapLayout::is_stored_apart(part) { word } else { part.size };

    Element { size: SLOTS * (1 + stored(layout.key) + stored(layout.value)) + word, pointers: layout.slot.pointers }
}

/// The `mapextra` struct.
fn extra(layout: &MapLayout) -> Element {
    layout.words(3, 0)
}

impl Buckets {
    /// Follows `makemap` and `makeBucketArray`.
    pub(super) fn new(layout: &MapLayout, hint: u64, escapes: bool, change: &mut MapChange) -> Self {
        let (target, bucket) = (layout.target, bucket(layout));
        let has_buckets = !escapes && hint <= SLOTS;
        let mut new =
            Self { has_buckets, has_extra: false, has_list: false, has_been_large: false, writes_to_settle: 0 };
        if escapes {
            change.add(layout.words(5, 8), 1);
        }
        if hint <= SLOTS || hint.saturating_mul(bucket.size) > target.max_allocation() {
            return new;
        }

        let entries_in_two_buckets = if target.has(Feature::FullerBuckets) { 13 } else { 12 };
        let mut count = 2 * hint.div_ceil(entries_in_two_buckets).next_power_of_two();
        new.has_buckets = true;
        new.has_extra = count >= BUCKETS_PER_SPARE;
        if new.has_extra {
            count = target.allocate((count + count / BUCKETS_PER_SPARE) * bucket.size, bucket.pointers).usable()
                / bucket.size;
            change.add(extra(layout), 1);
        }
        change.add(Element { size: count * bucket.size, ..bucket }, 1);

        new
    }

    /// Follows `mapassign`.
    pub(super) fn assign(&mut self, layout: &MapLayout, len: u64, is_new: bool, change: &mut MapChange) {
        if !std::mem::replace(&mut self.has_buckets, true) {
            change.add(bucket(layout), 1);
        }
        self.write(change);
        self.has_been_large |= is_new && len >= SLOTS;
        if is_new && self.has_been_large {
            change.is_uncounted = true;
            self.writes_to_settle = self.writes_to_settle.max(len);
            // A growth also drops the list of overflow buckets.
            self.has_list = false;
        }
    }

    /// Notes an assignment or a `delete`, which goes on with any growth that is under way (`growWork`).
    pub(super) fn write(&mut self, change: &mut MapChange) {
        change.is_uncounted |= self.may_be_growing();
        self.writes_to_settle = self.writes_to_settle.saturating_sub(1);
    }

    pub(super) fn may_be_growing(self) -> bool {
        self.writes_to_settle > 0
    }

    /// Follows `mapclear`.
    pub(super) fn clear(&mut self) {
        (self.has_list, self.writes_to_settle) = (false, 0);
    }

    /// The garbage collector does not look into buckets without pointers, so a `range` holds on to their overflow buckets
    /// through a list. It makes that list if there is none (`mapiterinit`).
    pub(super) fn range(&mut self, layout: &MapLayout, change: &mut MapChange) {
        if layout.slot.pointers || self.has_list {
            return;
        }
        if self.has_been_large {
            change.is_uncounted = true;
        } else {
            change.add(extra(layout), (!self.has_extra).into());
            change.add(layout.words(3, 0), 1);
        }
        (self.has_extra, self.has_list) = (true, true);
    }
}
