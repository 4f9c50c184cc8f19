//! Gathers the roots for a garbage collection. The marking and sweeping are in `heap/collection.rs`.
//!
//! A collection happens only between two instructions. A library function can therefore keep pointers in Rust
//! variables while it runs, unless it pauses as a [`Task`](super::tasks::Task), which has to list them.

use crate::go::code::static_pointer;
use crate::go::eval::machine::calls::Frame;
use crate::go::eval::{Flow, Machine, prices};

impl Machine<'_> {
    /// Collects garbage if the heap has grown enough. Nothing is collected during an inquiry, because undoing the
    /// inquiry's writes can make an object reachable again.
    #[inline]
    pub(crate) fn collect_if_due(&mut self) -> Flow {
        if self.cx.heap.is_collection_due() && !self.is_inquiring() { self.collect() } else { Ok(()) }
    }

    fn collect(&mut self) -> Flow {
        let mut held: Vec<_> =
            self.panics.iter().flat_map(|panic| panic.thrown.pointers()).chain(self.cx.addresses.pointers()).collect();
        for (_, task) in &self.tasks {
            task.add_roots(&mut held);
        }
        if let Some(observer) = &mut self.observer {
            observer.note(&self.cx.heap.take_changes());
            observer.hold(&mut held);
        }
        // The newest frame may end before its caller's frame does. The caller's cells beyond that point are unused
        // temporaries, so they are not roots.
        let in_frames = &self.stack[..self.frames.last().map_or(0, Frame::end)];
        let statics = (0..self.cx.executable.statics.len()).map(static_pointer);
        let roots =
            in_frames.iter().copied().chain(statics).chain(self.deferred.iter().map(|call| call.function)).chain(held);
        let (reached, work) = self.cx.heap.reachable(roots);
        self.cx.heap.sweep(&reached);
        if let Some(observer) = &mut self.observer {
            observer.forget_freed(&reached);
        }
        self.cx.spend(prices::collected(work))
    }
}
