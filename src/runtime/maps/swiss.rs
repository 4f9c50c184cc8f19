//! The memory of a Swiss map (`internal/runtime/maps`).
//!
//! A *small* map is one *group* of 8 slots. A larger map has a *directory* of *tables*, and each table has an array of
//! groups. A table doubles when seven eighths of its slots are in use. Once it has 1,024 slots, it splits in two instead.
//!
//! While there is one table, the number of entries alone decides all that. With several, the hash decides which table gets
//! each entry, and so when each table splits. But the tables fill at about the same rate:
//!
//! | Entries | Tables |
//! |---|---|
//! | 897 to about 1,550 | 2 |
//! | about 1,550 to 2,070 | 2, 3 or 4, depending on the hash |
//! | about 2,070 to 3,000 | 4 |
//!
//! So the model counts all the splits of one round together, when the last of them is sure to have happened.

use super::{MapChange, MapLayout, SLOTS};
use crate::runtime::{Element, Feature};

/// The most slots that one table has (`maxTableCapacity`).
const LARGEST_TABLE: u64 = 1024;

/// The model takes it as certain that a table's number of entries is within this many standard deviations of the average.
/// It is further off in one direction about once in a billion times.
const DEVIATIONS: u64 = 6;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Swiss {
    /// The map has no entries and no group yet.
    Empty,
    Small,
    Tables(Tables),
    /// Deleted entries may have made the map grow, so its size is not known.
    Unknown,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Tables {
    count: u64,
    /// The slots of each table.
    slots: u64,
    /// How many slots may be marked as deleted. `delete` leaves such a mark if the slot's group is full, and the slot then
    /// still counts as in use.
    most_deleted: u64,
    /// Whether some of the tables may have grown beyond `count` and `slots`.
    is_splitting: bool,
}

/// An array of groups with this many slots. Each group starts with a control byte for each slot.
fn groups(layout: &MapLayout, slots: u64) -> Element {
    Element { size: slots * (1 + layout.slot.size), pointers: layout.slot.pointers }
}

/// The `table` struct, which points to the groups.
fn table(layout: &MapLayout) -> Element {
    layout.words(2, 16)
}

impl Swiss {
    /// Follows `NewMap`.
    pub(super) fn new(layout: &MapLayout, hint: u64, escapes: bool, change: &mut MapChange) -> Self {
        if escapes {
            change.add(layout.words(4, 16), 1);
        }
        if hint <= SLOTS {
            return if escapes { Self::Empty } else { Self::Small };
        }

        // A hint that asks for more than the address space is ignored.
        let slots = hint.saturating_mul(8) / 7;
        let count = slots.div_ceil(LARGEST_TABLE).next_power_of_two();
        if count.saturating_mul(LARGEST_TABLE).saturating_mul(groups(layout, SLOTS).size)
            > layout.target.max_allocation()
        {
            return Self::Empty;
        }
        let slots = (slots / count).next_power_of_two();
        change.add(layout.words(count, 0), 1);
        change.add(table(layout), count);
        change.add(groups(layout, slots), count);

        Self::Tables(Tables { count, slots, most_deleted: 0, is_splitting: false })
    }

    /// Follows `Clone`.
    pub(super) fn duplicate(self, layout: &MapLayout, change: &mut MapChange) -> Self {
        change.add(layout.words(4, 16), 1);
        match self {
            Self::Empty => {}
            Self::Small => change.add(groups(layout, SLOTS), 1),
            Self::Tables(Tables { count, slots, is_splitting: false, .. }) => {
                change.add(layout.words(count, 0), 1);
                change.add(table(layout), count);
                change.add(groups(layout, slots), count);
            }
            Self::Tables(_) | Self::Unknown => {
                change.is_uncounted = true;
                return Self::Unknown;
            }
        }

        self
    }

    /// Follows `PutSlot`.
    pub(super) fn assign(&mut self, layout: &MapLayout, len: u64, is_new: bool, change: &mut MapChange) {
        match self {
            Self::Empty => {
                change.add(groups(layout, SLOTS), 1);
                *self = Self::Small;
            }
            Self::Small if len == SLOTS && (is_new || !layout.target.has(Feature::SmallMapsUpdateInPlace)) => {
                for part in [table(layout), groups(layout, 2 * SLOTS), layout.words(1, 0)] {
                    change.add_growth(part, 1);
                }
                *self = Self::Tables(Tables { count: 1, slots: 2 * SLOTS, most_deleted: 0, is_splitting: false });
            }
            Self::Tables(tables) if is_new && tables.may_overflow(len + 1 + tables.most_deleted) => {
                if tables.most_deleted > 0 {
                    change.is_uncounted = true;
                    *self = Self::Unknown;
                } else if tables.must_overflow(len + 1) {
                    tables.grow(layout, change);
                } else {
                    (tables.is_splitting, change.is_uncounted) = (true, true);
                }
            }
            Self::Unknown => change.is_uncounted = is_new,
            Self::Small | Self::Tables(_) => {}
        }
    }

    pub(super) fn delete(&mut self, len: u64) {
        if let Self::Tables(tables) = self
            && len + tables.most_deleted >= SLOTS
        {
            tables.most_deleted += 1;
        }
    }

    pub(super) fn clear(&mut self) {
        match self {
            Self::Tables(tables) if tables.is_splitting => *self = Self::Unknown,
            Self::Tables(tables) => tables.most_deleted = 0,
            Self::Empty | Self::Small | Self::Unknown => {}
        }
    }

    pub(super) fn is_small(self) -> bool {
        matches!(self, Self::Small)
    }

    pub(super) fn is_splitting(self) -> bool {
        matches!(self, Self::Tables(tables) if tables.is_splitting)
    }
}

impl Tables {
    /// How many entries all tables together hold before they grow, if they fill evenly.
    fn room(self) -> u64 {
        self.count * self.slots * 7 / 8
    }

    /// How far one table's share of `len` entries may be from the average, multiplied by the number of tables. The share
    /// has a binomial distribution.
    fn spread(self, len: u64) -> u64 {
        DEVIATIONS * (len * (self.count - 1)).isqrt()
    }

    /// Whether some table may be too small for its share of `len` entries.
    fn may_overflow(self, len: u64) -> bool {
        self.is_splitting || len > self.slots * 7 / 8 && len + self.spread(len) > self.room()
    }

    /// Whether every table is too small for its share of `len` entries.
    fn must_overflow(self, len: u64) -> bool {
        len > self.room() + self.spread(len)
    }

    /// Replaces every table with one of twice the size, or with two (`rehash`).
    fn grow(&mut self, layout: &MapLayout, change: &mut MapChange) {
        if self.slots < LARGEST_TABLE {
            self.slots *= 2;
        } else {
            self.count *= 2;
            change.add_growth(layout.words(self.count, 0), 1);
        }
        change.add_growth(table(layout), self.count);
        change.add_growth(groups(layout, self.slots), self.count);
        self.is_splitting = false;
    }
}
