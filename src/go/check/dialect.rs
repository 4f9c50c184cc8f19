//! All that the checker may ask about its target, so that it is known which other releases would get the same tree.

use std::cell::Cell;
use std::ops::Range;

use crate::runtime::{Arch, Behaviour, Release, Target};

pub(super) struct Dialect {
    target: Target,
    /// The first minor number that gives the same answers so far, and the first after it that does not.
    alike: Cell<(u8, u8)>,
}

impl Dialect {
    pub(super) fn new(target: Target) -> Self {
        Self { target, alike: Cell::new((0, u8::MAX)) }
    }

    pub(super) fn arch(&self) -> Arch {
        self.target.arch()
    }

    pub(super) fn is_at_least(&self, minor: u8) -> bool {
        let ((first, end), is_reached) = (self.alike.get(), self.target.release().minor() >= minor);
        self.alike.set(if is_reached { (first.max(minor), end) } else { (first, end.min(minor)) });
        is_reached
    }

    pub(super) fn has(&self, feature: impl Behaviour) -> bool {
        let releases = feature.releases();
        let has = self.is_at_least(releases.first().minor())
            && releases.last().is_none_or(|last| !self.is_at_least(last.minor() + 1));
        assert_eq!(has, self.target.has(feature), "no patch changes the language");
        has
    }

    pub(super) fn release(&self) -> Release {
        let release = self.target.release();
        self.alike.set((release.minor(), release.minor() + 1));
        release
    }

    pub(super) fn alike(&self) -> Range<u8> {
        self.alike.get().0..self.alike.get().1
    }
}
