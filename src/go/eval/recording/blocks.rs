//! Follows which block of a chain is running. The checker has put *marks* in the program where each block begins and
//! ends, and where the views may take a picture.

use crate::go::code::Mark;
use crate::go::eval::{Flow, Machine};
use crate::go::tree::Moment;
use crate::trace::{Frame, Value};

/// What has been recorded for one block, apart from its output and its arrays.
#[derive(Default)]
pub(crate) struct Block {
    pub(crate) has_begun: bool,
    /// The pictures of the memory view, and then those of the stepper.
    pub(crate) frames: [Vec<Frame>; 2],
    /// The rows of the `values` view, if the block shows it.
    pub(crate) values: Option<Vec<Value>>,
    /// If the block's deferred calls ran after a later block: the offset in the block's output at which they began to
    /// print.
    pub(crate) deferred_output: Option<usize>,
}

impl<'a> Machine<'a> {
    /// Runs a mark in the frame at `base`.
    pub(crate) fn reach_mark(&mut self, mark: &'a Mark, base: usize) -> Flow {
        match mark.moment {
            Moment::Prepares(block) => self.cx.recorder.switch_to_block(block),
            Moment::Opens(number) => self.open_inquiry(number),
            Moment::Ends(block) => return self.end_block(block, mark, base),
            Moment::Begins(block) => {
                self.blocks[block].has_begun = true;
                self.cx.recorder.switch_to_block(block);
                return self.observe(mark, base);
            }
            Moment::Before
            | Moment::After
            | Moment::LoopStarts
            | Moment::LoopHeader
            | Moment::LoopEnded
            | Moment::BodyEnded
            | Moment::Entered
            | Moment::Snapshot(_) => return self.observe(mark, base),
            Moment::Answers(..) => unreachable!("it has an instruction of its own"),
        }
        Ok(())
    }

    fn end_block(&mut self, block: usize, mark: &'a Mark, base: usize) -> Flow {
        self.add_variables(block, mark, base);
        // The calls that `main` has deferred count as part of the last block, so that block's results are taken only
        // when the program ends.
        if block + 1 == self.shown.len() {
            self.has_reached_end = true;
            return Ok(());
        }
        if let Some(observer) = &mut self.observer {
            self.blocks[block].frames = observer.take_frames();
        }
        self.take_values(block)
    }
}
