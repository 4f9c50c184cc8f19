//! Answers inquiries, and leaves the running program as it was.
//!
//! An *inquiry* is a question about one statement, which comes from a claim in a comment or from a value in prose. For
//! `s = append(s, 1) // cap(s) == 4`, it asks what the statement printed and what `cap(s)` is afterwards. The
//! expression has been compiled to a function of its own. Each time the statement ends, the machine calls that
//! function, keeps the values, and then undoes everything that the call did.

use crate::diagnostic::Kind;
use crate::go::choices::address_in_prose;
use crate::go::code::InquiryCall;
use crate::go::eval::fmt::{Destination, Job};
use crate::go::eval::machine::tasks::{Step, Task};
use crate::go::eval::values::growth::cap_if_read;
use crate::go::eval::values::interfaces::Interface;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::values::strings::lossy;
use crate::go::eval::{Flow, Machine, Stop, Value, prices};
use crate::go::outcome::{Answer, Execution, InquiredValue};
use crate::go::types::Shape;
use crate::message::message;
use crate::runtime::Header;

/// How many executions of one statement are recorded.
const MOST_EXECUTIONS: usize = 4096;
/// Only for this many of the first executions are the inquiry's values computed. The later ones record just their
/// output.
const EXECUTIONS_WITH_VALUES: usize = 16;
/// A longer slice or array is not formatted for a claim, since no comment would list that many elements.
const LONGEST_CLAIMED_LIST: u64 = 1000;

#[derive(Default)]
pub(crate) struct Inquiry {
    pub(crate) answer: Answer,
    /// Whether the inquiry is for a value in prose, whose text is needed however long it is.
    is_for_prose: bool,
    /// For each execution of the statement that has started and not ended, the length of the output at its start. There
    /// are several if the statement recurses.
    open: Vec<usize>,
}

impl Inquiry {
    pub(crate) fn new(is_for_prose: bool) -> Self {
        Self { is_for_prose, ..Self::default() }
    }

    pub(crate) fn into_answer(self) -> Answer {
        Answer { is_cut_short: !self.open.is_empty(), ..self.answer }
    }
}

impl Machine<'_> {
    /// Whether the running code was called by an inquiry. Such code runs under a block number past the last block.
    pub(crate) fn is_inquiring(&self) -> bool {
        self.cx.recorder.current_block() == self.shown.len()
    }

    /// Notes that the statement which the inquiry with this number is about has started.
    pub(crate) fn open_inquiry(&mut self, number: usize) {
        if !self.is_inquiring()
            && !self.inquiries[number].answer.has_more_executions
            && self.inquiries[number].open.len() < MOST_EXECUTIONS
        {
            self.inquiries[number].open.push(self.cx.output.all.len());
        }
    }

    /// Records an execution of the statement that the inquiry with this number is about, which has just ended in the
    /// frame at `base`. `call` computes the inquiry's values, if it has any.
    pub(crate) fn answer(&mut self, number: usize, call: Option<&InquiryCall>, base: usize) -> Flow {
        let executions = self.inquiries[number].answer.executions.len();
        if self.is_inquiring() || executions == MOST_EXECUTIONS {
            self.inquiries[number].answer.has_more_executions |= executions == MOST_EXECUTIONS;
            return Ok(());
        }
        let start = self.inquiries[number].open.pop().unwrap_or(self.cx.output.all.len());
        self.cx.spend(prices::FORMATTED + (self.cx.output.all.len() - start) as u64)?;
        let printed = lossy(&self.cx.output.all[start..]);
        let printed_until = self.cx.output.by_block[self.cx.printing_block()].len();
        let mut execution = Execution { printed, printed_until, values: Vec::new(), values_if_read: Vec::new() };
        if let Some(call) = call.filter(|_| executions < EXECUTIONS_WITH_VALUES) {
            let cells = self.cx.executable.functions[call.code].param_cells as usize;
            let args = self.stack[base + call.args as usize..][..cells].to_vec();
            // The values are also computed with the capacities that the slices would have if the program read them.
            let mut args_if_read = args.clone();
            for (slice, kept) in &call.caps_if_read {
                let header = &mut args_if_read[(slice - call.args) as usize..];
                header[2] = cap_if_read(Slice::of(header).header(), self.stack[base + *kept as usize]);
            }
            match self.call_and_undo(number, call.code, &args) {
                Err(Stop::Refuse(error)) if !self.cx.meter.is_exhausted() => {
                    self.inquiries[number].answer.error = Some(error)
                }
                values => execution.values = values?,
            }
            // Those arguments differ only in their capacities, and the arrays are the same. An expression that slices
            // up to such a capacity may fail, and then simply has no second value.
            if args_if_read != args {
                execution.values_if_read = self.call_and_undo(number, call.code, &args_if_read).unwrap_or_default();
            }
        }
        self.inquiries[number].answer.executions.push(execution);
        Ok(())
    }

    /// Calls `code` for the inquiry with this number, describes the values that it returns, and undoes all that it did.
    fn call_and_undo(&mut self, number: usize, code: usize, args: &[u64]) -> Flow<Vec<InquiredValue>> {
        let block = self.cx.recorder.current_block();
        let printed = self.cx.output.all.len();
        let deferred = self.deferred.len();
        let tasks = self.tasks.len();
        let trial_sorts = self.cx.recorder.trial_sorts;
        let deferring_block = self.cx.output.deferring_block;
        let ledger = (self.cx.ledger.total, self.cx.ledger.tiny, self.cx.ledger.latest_gap);
        let benchmarks = std::mem::take(&mut self.cx.benchmarks.running);
        let library = (self.cx.printers.clone(), self.cx.forced_collections, self.cx.mem_stats.latest);
        let observer = self.observer.take();
        let panics = std::mem::take(&mut self.panics);
        let addresses = std::mem::take(&mut self.cx.addresses);
        self.cx.recorder.switch_to_block(self.shown.len());
        self.cx.heap.start_journal();
        // The function returns each value in an interface, which takes two cells.
        let seen = self.invoke(code, args).and_then(|values| {
            values
                .chunks(2)
                .map(|value| self.inspect([value[0], value[1]], self.inquiries[number].is_for_prose))
                .collect()
        });
        let has_address = self.inquiries[number].is_for_prose && !self.cx.addresses.ranges().is_empty();
        let seen = if has_address { Err(Stop::Refuse(address_in_prose(self.cx.here))) } else { seen };
        let seen = self.cx.check_faults().and(seen).or_else(|stop| {
            let stop = if let Stop::Exit = stop { self.cx.unsupported("os.Exit in a value") } else { stop };
            let span = self.panics.last().map_or(self.cx.here, |panic| panic.span);
            let text = self
                .uncaught_panic_text(stop)
                .or_else(|stop| if let Stop::Panic(_) = stop { Ok(String::new()) } else { Err(stop) })?;
            Err(Stop::Refuse(Kind::Expectation.at(span, message!(error.panics, text))))
        });
        self.inquiries[number].answer.writes_shared_bytes |= self.cx.heap.undo_journal();
        self.cx.output.all.truncate(printed);
        self.cx.output.by_block[self.shown.len()].clear();
        self.cx.end_loops(0);
        self.deferred.truncate(deferred);
        self.tasks.truncate(tasks);
        self.cx.recorder.trial_sorts = trial_sorts;
        self.cx.output.deferring_block = deferring_block;
        self.cx.recorder.switch_to_block(block);
        (self.cx.ledger.total, self.cx.ledger.tiny, self.cx.ledger.latest_gap) = ledger;
        self.cx.benchmarks.running = benchmarks;
        (self.cx.printers, self.cx.forced_collections, self.cx.mem_stats.latest) = library;
        self.observer = observer;
        self.panics = panics;
        self.cx.addresses = addresses;
        seen
    }

    /// Formats a value as `fmt.Sprint` does, and runs any `String` or `Error` methods that this needs.
    fn sprint(&mut self, value: Interface) -> Flow<Vec<u8>> {
        let (mut job, mut results) = (Job::print(&self.cx, &[value], false, Destination::Kept), Value::new());
        while let Step::Call(callee, args) = job.resume(&mut self.cx, &results)? {
            results = self.invoke_callee(callee, &args).or_else(|stop| match stop {
                Stop::Panic(_) => job.catch(&mut self.cx).map(|_| self.panics.clear()).map(|()| Value::new()),
                refusal => Err(refusal),
            })?;
        }
        Ok(job.out)
    }

    /// Describes one value of an inquiry. A long slice or array gets a text only if `in_full` is set.
    fn inspect(&mut self, value: Interface, in_full: bool) -> Flow<InquiredValue> {
        let held = self.cx.unboxed(value);
        let header = held.as_ref().and_then(|(ty, cells)| {
            self.cx.header_of(*ty, cells).or(self.cx.types.length(*ty).map(|len| Header { len, cap: len }))
        });
        let is_short = header.is_none_or(|header| header.len <= LONGEST_CLAIMED_LIST);
        let text = (in_full || is_short).then(|| self.sprint(value)).transpose()?.map(|text| lossy(&text));
        let is_nil = held.as_ref().is_none_or(|(ty, cells)| self.cx.types.shape(*ty).has_nil() && cells[0] == 0);
        let is_float = held.as_ref().is_some_and(|(ty, _)| matches!(self.cx.types.shape(*ty), Shape::Float(_)));
        Ok(InquiredValue {
            text,
            header,
            is_nil,
            is_float,
            spelling: held.and_then(|(ty, cells)| self.cx.spelling(ty, &cells)),
        })
    }
}
