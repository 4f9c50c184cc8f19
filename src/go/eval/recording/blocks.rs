//! Keeps apart what each block of a chain does.

use crate::go::code::Mark;
use crate::go::eval::{Flow, Machine};
use crate::go::tree::Moment;
use crate::trace::{Frame, Value};

#[derive(Default)]
pub(crate) struct Block {
    pub(crate) has_begun: bool,
    /// For the memory view, and for the stepper.
    pub(crate) frames: [Vec<Frame>; 2],
    pub(crate) values: Option<Vec<Value>>,
    /// Where in its output the calls start that it has deferred, if those ran after a later block.
    pub(crate) deferred_output: Option<usize>,
}

impl<'a> Machine<'a> {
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
        // The last block goes on through the calls that `main` has deferred, so its results are taken after those.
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
