//! What the runtime allocates for a map as it is made and filled.
//!
//! Each map has a random hash function, so where its entries land is left to chance. The model therefore keeps no entries
//! here, only the sizes that follow from their number. Where the hash decides what is allocated, it says so.
//!
//! | Module | Releases |
//! |---|---|
//! | [`swiss`] | From Go 1.24 |
//! | [`buckets`] | Go 1.21 to 1.23 |

mod buckets;
mod swiss;

use smallvec::SmallVec;

use self::buckets::Buckets;
use self::swiss::Swiss;
use super::{Element, Feature, Target};

/// How many entries a group of a Swiss map or a bucket of an older map holds.
const SLOTS: u64 = 8;

/// A key or a value of more bytes than this is an allocation of its own, and its slot holds a pointer to it.
const LARGEST_IN_SLOT: u64 = 128;

/// The sizes of one map type on one target.
pub(crate) struct MapLayout {
    pub(crate) target: Target,
    pub(crate) key: Element,
    pub(crate) value: Element,
    /// A struct of what a slot holds for a key and for a value.
    pub(crate) slot: Element,
}

impl MapLayout {
    /// Whether a key or a value is too large to be in its slot.
    pub(crate) fn is_stored_apart(part: Element) -> bool {
        part.size > LARGEST_IN_SLOT
    }

    /// An object with pointers, of this many words and further bytes.
    fn words(&self, words: u64, bytes: u64) -> Element {
        Element { size: words * self.target.arch().word() + bytes, pointers: true }
    }
}

/// Several allocations of one size.
pub(crate) struct Part {
    pub(crate) element: Element,
    pub(crate) count: u64,
    /// Whether they replace memory that is full.
    pub(crate) is_growth: bool,
}

/// What one operation on a map allocates.
#[derive(Default)]
pub(crate) struct MapChange {
    pub(crate) parts: SmallVec<[Part; 4]>,
    /// Whether the operation may also allocate something else, depending on the hash.
    pub(crate) is_uncounted: bool,
}

impl MapChange {
    fn add(&mut self, element: Element, count: u64) {
        self.parts.push(Part { element, count, is_growth: false });
    }

    fn add_growth(&mut self, element: Element, count: u64) {
        self.parts.push(Part { element, count, is_growth: true });
    }
}

/// The memory that one map has. The methods take `len`, the number of entries before the operation.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum MapMemory {
    /// The model does not know how much room the map has, so any new key may make it grow.
    #[default]
    Unknown,
    Swiss(Swiss),
    Buckets(Buckets),
}

impl MapMemory {
    /// Makes the map, with room for `hint` entries. A map that does not escape has its header on the stack, and its first 8
    /// entries too (`walkMakeMap` in the compiler's `walk/builtin.go`).
    pub(crate) fn make(&mut self, layout: &MapLayout, hint: u64, escapes: bool) -> MapChange {
        let mut change = MapChange::default();
        *self = if layout.target.has(Feature::SwissMaps) {
            Self::Swiss(Swiss::new(layout, hint, escapes, &mut change))
        } else {
            Self::Buckets(Buckets::new(layout, hint, escapes, &mut change))
        };

        change
    }

    /// Makes the map as a copy of the memory of `original`, which has `len` entries (`mapclone`).
    pub(crate) fn clone_of(&mut self, original: Self, layout: &MapLayout, len: u64) -> MapChange {
        let mut change = MapChange::default();
        match original {
            _ if [layout.key, layout.value].into_iter().any(MapLayout::is_stored_apart) => change.is_uncounted = true,
            Self::Swiss(swiss) => *self = Self::Swiss(swiss.duplicate(layout, &mut change)),
            // A few entries go into one bucket. With more, the hash decides whether they need overflow buckets.
            Self::Buckets(_) if len <= SLOTS => {
                change = self.make(layout, 0, true);
                if len > 0 {
                    change.parts.extend(self.assign(layout, 0, true).parts);
                }
            }
            Self::Buckets(_) | Self::Unknown => change.is_uncounted = true,
        }

        change
    }

    /// Runs `m[k] = v`. `is_new` says that the map does not have the key yet.
    pub(crate) fn assign(&mut self, layout: &MapLayout, len: u64, is_new: bool) -> MapChange {
        let mut change = MapChange::default();
        match self {
            Self::Unknown => change.is_uncounted = true,
            Self::Swiss(swiss) => swiss.assign(layout, len, is_new, &mut change),
            Self::Buckets(buckets) => buckets.assign(layout, len, is_new, &mut change),
        }
        for part in [layout.key, layout.value] {
            if is_new && MapLayout::is_stored_apart(part) {
                change.add(part, 1);
            }
        }

        change
    }

    /// Runs `delete(m, k)`. `is_found` says that the map has the key.
    pub(crate) fn delete(&mut self, len: u64, is_found: bool) -> MapChange {
        let mut change = MapChange::default();
        match self {
            Self::Swiss(swiss) if is_found => swiss.delete(len),
            Self::Buckets(buckets) if len > 0 => buckets.write(&mut change),
            Self::Unknown | Self::Swiss(_) | Self::Buckets(_) => {}
        }

        change
    }

    /// Runs `clear(m)`, which keeps the map's memory.
    pub(crate) fn clear(&mut self, len: u64) -> MapChange {
        match self {
            Self::Swiss(swiss) if len > 0 => swiss.clear(),
            Self::Buckets(buckets) if len > 0 => buckets.clear(),
            Self::Unknown | Self::Swiss(_) | Self::Buckets(_) => {}
        }

        MapChange::default()
    }

    /// Starts a `range` over the map, which must not be empty.
    pub(crate) fn range(&mut self, layout: &MapLayout) -> MapChange {
        let mut change = MapChange::default();
        match self {
            Self::Unknown => change.is_uncounted = !layout.target.has(Feature::SwissMaps),
            Self::Swiss(_) => {}
            Self::Buckets(buckets) => buckets.range(layout, &mut change),
        }

        change
    }

    /// Whether an assignment to a key that the map already has can allocate.
    pub(crate) fn may_allocate_for_update(self) -> bool {
        match self {
            Self::Unknown => true,
            Self::Swiss(swiss) => swiss.is_small(),
            Self::Buckets(buckets) => buckets.may_be_growing(),
        }
    }

    /// Whether the hash decides how many of the map's tables have grown so far. The total will be known again once the map
    /// has so many entries that all of them have.
    pub(crate) fn is_splitting(self) -> bool {
        matches!(self, Self::Swiss(swiss) if swiss.is_splitting())
    }
}
