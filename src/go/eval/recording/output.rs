//! Collects what the program prints, both as a whole and for each block of its chain.

use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::limits::{self, Limit};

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
    /// Writes to standard output, which `go test` keeps to itself while an example runs.
    pub(crate) fn print(&mut self, bytes: &[u8]) -> Flow {
        let is_inquiry = self.recorder.current_block() == self.shown.len();
        let Some(printed) = self.go_test.output_of_example().filter(|_| !is_inquiry) else {
            return self.print_error(bytes);
        };
        printed.extend(bytes);
        let total = printed.len();
        self.check_output_size(total)
    }

    /// Writes to standard error. What a block's benchmarks print depends on how often they run, and is dropped.
    pub(crate) fn print_error(&mut self, bytes: &[u8]) -> Flow {
        let is_inquiry = self.recorder.current_block() == self.shown.len();
        if self.go_test.is_in_benchmark() && !is_inquiry { Ok(()) } else { self.show_output(bytes) }
    }

    /// Adds to the output that the page shows.
    pub(crate) fn show_output(&mut self, bytes: &[u8]) -> Flow {
        self.check_output_size(self.output.all.len() + bytes.len())?;
        self.output.all.extend(bytes);
        let block = self.printing_block();
        self.output.by_block[block].extend(bytes);
        Ok(())
    }

    fn check_output_size(&self, bytes: usize) -> Flow {
        if bytes > limits::OUTPUT_BYTES {
            return Err(self.limit(Limit::OutputBytes));
        }
        Ok(())
    }

    /// The block that output and panics now belong to. During a deferred call, that is the block with the `defer`
    /// statement. The arrays that such a call makes still count for the running block.
    pub(crate) fn printing_block(&self) -> usize {
        let current = self.recorder.current_block();
        self.output.deferring_block.filter(|_| current < self.shown.len()).unwrap_or(current)
    }
}
