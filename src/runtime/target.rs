//! Architectures, and the pair of a release and an architecture.

use std::fmt;

use super::{Behaviour, Feature, Release};

/// A `GOARCH`. The operating system is Linux, or JavaScript for `wasm`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Arch {
    /// 64-bit x86.
    Amd64,
    /// 64-bit Arm.
    Arm64,
    /// 32-bit x86, named `386`.
    I386,
    /// 32-bit Arm.
    Arm,
    /// WebAssembly: 64-bit words in a 32-bit address space.
    Wasm,
}

impl Arch {
    /// Every architecture that the model covers.
    pub const ALL: [Self; 5] = [Self::Amd64, Self::Arm64, Self::I386, Self::Arm, Self::Wasm];

    /// The value of `GOARCH`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Amd64 => "amd64",
            Self::Arm64 => "arm64",
            Self::I386 => "386",
            Self::Arm => "arm",
            Self::Wasm => "wasm",
        }
    }

    /// The bytes in a pointer or an `int`.
    pub fn word(self) -> u64 {
        match self {
            Self::I386 | Self::Arm => 4,
            Self::Amd64 | Self::Arm64 | Self::Wasm => 8,
        }
    }

    /// The largest `int`.
    pub fn max_int(self) -> u64 {
        self.max_uintptr() >> 1
    }

    /// The largest `uintptr`.
    pub(super) fn max_uintptr(self) -> u64 {
        u64::MAX >> (64 - 8 * self.word())
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A release and an architecture that it could build for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    release: Release,
    arch: Arch,
}

impl Target {
    /// Pairs a release with an architecture. Fails if that release could not build for it yet.
    ///
    /// ```
    /// use mdbook_slicegrow::runtime::{Arch, Release, Target};
    ///
    /// assert!(Target::new(Release::NEWEST, Arch::Wasm).is_ok());
    /// assert!(Target::new(Release::OLDEST, Arch::Wasm).is_err());
    /// ```
    pub fn new(release: Release, arch: Arch) -> Result<Self, NeverExisted> {
        if arch == Arch::Wasm && !release.has(Feature::Wasm) {
            return Err(NeverExisted { release, arch, since: Feature::Wasm.since() });
        }
        Ok(Self { release, arch })
    }

    /// The release.
    pub fn release(self) -> Release {
        self.release
    }

    /// The architecture.
    pub fn arch(self) -> Arch {
        self.arch
    }

    /// Whether the release behaves as `feature` describes.
    pub fn has(self, feature: impl Behaviour) -> bool {
        self.release.has(feature)
    }

    /// The size in bytes of the largest array that `make` or `append` can ask for without a panic. This is `maxAlloc`
    /// in `runtime/malloc.go`.
    pub fn max_allocation(self) -> u64 {
        match self.arch {
            Arch::I386 | Arch::Arm => (1 << 32) - 1,
            Arch::Wasm => 1 << 32,
            Arch::Amd64 | Arch::Arm64 if self.has(Feature::SparseHeap) => 1 << 48,
            Arch::Amd64 | Arch::Arm64 => (1 << 39) - 1,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Go {} on {}", self.release, self.arch)
    }
}

/// The error for a release that is older than Go's port to the architecture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NeverExisted {
    pub(crate) release: Release,
    pub(crate) arch: Arch,
    /// The first release with the port.
    pub since: Release,
}

impl fmt::Display for NeverExisted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Go {} cannot build for {}: that port arrived in {}", self.release, self.arch, self.since)
    }
}

impl std::error::Error for NeverExisted {}
