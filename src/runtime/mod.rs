//! The growth engine: what `make` and `append` do in each Go release.
//!
//! A [`Target`] is a release with an architecture. Its methods take a slice's length and capacity and give the new
//! ones, with every figure on the way. No elements are stored.
//!
//! ```
//! use mdbook_slicegrow::runtime::{Append, Arch, Element, Header, Release, Target};
//!
//! let target = Target::new("1.20".parse::<Release>()?, Arch::Amd64)?;
//! let int = Element { size: 8, pointers: false };
//! let growth = target.append(int, Header { len: 2, cap: 2 }, Append::listed(3))?.expect("5 exceeds 2");
//! assert_eq!((growth.target, growth.allocation.requested, growth.allocation.bytes), (5, 40, 48));
//! assert_eq!(growth.new.cap, 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The engine assumes that the machine has the memory: it reports Go's panics, never "out of memory".

mod allocation;
mod features;
mod growth;
mod maps;
mod release;
mod size_class;
mod target;
mod tiny;

pub use allocation::{Allocation, PAGE_BYTES, Rounding};
pub(crate) use features::*;
pub use features::{Behaviour, Feature, LanguageFeature, LibraryFeature, Releases};
pub use growth::{Append, Buffer, Element, Failure, Growth, Header, Rule, STACK_BUFFER_BYTES, Storage};
pub(crate) use maps::{MapChange, MapLayout, MapMemory, Part as MapPart};
pub use release::{Release, UnknownRelease};
pub use size_class::SizeClass;
pub use target::{Arch, NeverExisted, Target};
pub(crate) use tiny::{TINY_BLOCK_BYTES, TinyBlock};
