//! The tiny allocator, which packs small objects without pointers into shared blocks (`mallocgcTiny` in
//! `runtime/malloc.go`).
//!
//! Each such object counts as one allocation, but only a new block counts as bytes. So three objects of 5 bytes take 16
//! bytes in all, and a benchmark that allocates one in each iteration reports 5 B/op.

use super::Target;

/// The size of a block. An object goes into one only if it is smaller than this (`maxTinySize`).
pub(crate) const TINY_BLOCK_BYTES: u64 = 16;

/// The block that the allocator is filling. The default is no block, as after `runtime.ReadMemStats` or a collection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct TinyBlock {
    /// The bytes that are free at the end of the block.
    pub(crate) free: u64,
}

impl Target {
    /// Allocates `size` bytes, and returns how much that adds to `MemStats.TotalAlloc`.
    pub(crate) fn take_from_heap(self, size: u64, pointers: bool, block: &mut TinyBlock) -> u64 {
        if pointers || size >= TINY_BLOCK_BYTES {
            return self.allocate(size, pointers).bytes;
        }
        // The allocator does not know the object's type, so it aligns it to the largest power of two that divides its
        // size. On 32-bit systems, an object of 12 bytes may start with a 64-bit field for atomic access.
        let alignment = if size == 12 && self.arch().word() == 4 { 8 } else { 1 << size.trailing_zeros() };
        let end = (TINY_BLOCK_BYTES - block.free).next_multiple_of(alignment) + size;
        if end <= TINY_BLOCK_BYTES {
            block.free = TINY_BLOCK_BYTES - end;
            return 0;
        }
        // Of the old block and the new one, the allocator keeps the one with more room.
        block.free = block.free.max(TINY_BLOCK_BYTES - size);
        TINY_BLOCK_BYTES
    }
}
