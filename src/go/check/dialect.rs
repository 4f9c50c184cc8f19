//! The checker's only access to its target.
//!
//! A block is often run on many releases, and most programs get the same tree on most of them. Each question about the
//! release narrows the range of releases that would have given the same answers, and the checked program is reused for
//! that whole range. So ask about a behaviour only after seeing that the code depends on it.

use std::cell::Cell;
use std::ops::Range;

use crate::runtime::{Arch, Behaviour, Release, Target};

/// A target that remembers what it has been asked.
pub(super) struct Dialect {
    target: Target,
    /// The half-open range of minor versions that would have given the same answers so far.
    alike: Cell<(u8, u8)>,
}

impl Dialect {
    pub(super) fn new(target: Target) -> Self {
        Self { target, alike: Cell::new((0, u8::MAX)) }
    }

    pub(super) fn arch(&self) -> Arch {
        self.target.arch()
    }

    /// Whether the release is Go 1.`minor` or later.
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

    /// The exact release, for a message. After this call, no other release counts as giving the same answers.
    pub(super) fn release(&self) -> Release {
        let release = self.target.release();
        self.alike.set((release.minor(), release.minor() + 1));
        release
    }

    /// The minor versions that would have answered every question so far as the target did.
    pub(super) fn alike(&self) -> Range<u8> {
        self.alike.get().0..self.alike.get().1
    }
}
