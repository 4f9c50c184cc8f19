//! Collects what the program prints, both as a whole and for each block of its chain.

use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::limits;

pub(crate) struct Output {
    /// Everything that has been printed, in order.
    pub(crate) all: Vec<u8>,
    /// What each block has printed. One more entry at the end takes what an inquiry prints, which is thrown away.
    pub(crate) by_block: Vec<Vec<u8>>,
    /// While a call that an earlier block of the chain has deferred is running, this is the number of that block.
    pub(crate) deferring_block: Option<usize>,
}

impl Output {
    pub(crate) fn new(blocks: usize) -> Self {
        Self { all: Vec::new(), by_block: vec![Vec::new(); blocks + 1], deferring_block: None }
    }
}

impl Context<'_> {
    pub(crate) fn print(&mut self, bytes: &[u8]) -> Flow {
        if self.is_in_benchmark_of_block() {
            return Ok(());
        }
        if self.output.all.len() + bytes.len() > limits::OUTPUT_BYTES {
            return Err(self.limit(format!("the program prints more than {} KiB", limits::OUTPUT_BYTES >> 10)));
        }
        self.output.all.extend(bytes);
        let block = self.printing_block();
        self.output.by_block[block].extend(bytes);
        Ok(())
    }

    /// Whether one of the running block's `Benchmark…` functions is at work.
    fn is_in_benchmark_of_block(&self) -> bool {
        !self.benchmarks.running.is_empty()
            && self.shown.get(self.recorder.current_block()).is_some_and(|shown| shown.has_benchmarks)
    }

    /// The block that output and panics now belong to. During a deferred call, that is the block with the `defer`
    /// statement. The arrays that such a call makes still count for the running block.
    pub(crate) fn printing_block(&self) -> usize {
        let current = self.recorder.current_block();
        self.output.deferring_block.filter(|_| current < self.shown.len()).unwrap_or(current)
    }
}
