//! Channels, in a program that has only one goroutine. An operation that would have to wait is refused.
//!
//! A channel's object starts with four cells: the capacity, the length, the index of the oldest value, and 1 if the
//! channel is closed. A ring buffer of the values follows.

use crate::go::choices::Question;
use crate::go::code::{ChannelOp, DecisionKind, ElementType, Slot};
use crate::go::eval::context::Context;
use crate::go::eval::heap::Pointer;
use crate::go::eval::{CELL_BYTES, Flow, Stop, Value, prices};
use crate::message::message;

/// How many cells of a channel's object come before its buffer.
const HEADER: u64 = 4;

impl Context<'_> {
    /// The refusal for an operation that would wait forever, since there is no other goroutine.
    pub(crate) fn deadlock(&self) -> Stop {
        let Stop::Refuse(error) = self.unsupported(message!(phrase.waiting)) else { unreachable!("it is a refusal") };
        Stop::Refuse(error.hint(message!(hint.deadlock)))
    }

    /// The header cells of a channel. For a nil channel they are zeros, so it is never ready, just as in Go.
    fn state(&self, channel: Pointer) -> [u64; HEADER as usize] {
        self.heap.words(channel).first_chunk().copied().unwrap_or_default()
    }

    /// Runs a channel operation. For [`ChannelOp::New`], `channel` is the capacity of the channel to make.
    pub(crate) fn channel_operation(
        &mut self,
        op: ChannelOp,
        elem: ElementType,
        channel: Pointer,
        frame: &[u64],
    ) -> Flow<Value> {
        let ChannelOp::New = op else { return self.use_channel(op, elem, channel, frame) };
        let capacity = channel;
        if (capacity as i64) < 0 {
            return Err(self.unsupported(message!(phrase.negative_channel)));
        }
        let cells = capacity.saturating_mul(elem.cells.into()).saturating_add(HEADER);
        self.reserve(cells.saturating_mul(CELL_BYTES))?;
        self.count_channel(elem.layout, capacity);
        let mut words = vec![0; cells as usize];
        words[0] = capacity;
        Ok(Value::from_slice(&[self.heap.add_words(words)]))
    }

    fn use_channel(&mut self, op: ChannelOp, elem: ElementType, channel: Pointer, frame: &[u64]) -> Flow<Value> {
        let ([cap, len, oldest, closed], cells) = (self.state(channel), elem.cells as usize);
        self.observe_decision(DecisionKind::Comparison, len, if let ChannelOp::Send(_) = op { cap } else { 0 });
        let place = |at: u64| channel + HEADER + at % cap * cells as u64;
        let (state, result) = match op {
            ChannelOp::New => unreachable!("it has no channel yet"),
            ChannelOp::Len => return Ok(Value::from_slice(&[len])),
            ChannelOp::Cap => return Ok(Value::from_slice(&[cap])),
            ChannelOp::Close if channel == 0 => return Err(self.panic_text("close of nil channel".to_owned())),
            ChannelOp::Close if closed == 1 => return Err(self.panic_text("close of closed channel".to_owned())),
            ChannelOp::Close => ([cap, len, oldest, 1], Value::new()),
            ChannelOp::Send(_) if closed == 1 => return Err(self.panic_text("send on closed channel".to_owned())),
            ChannelOp::Send(value) if len < cap => {
                self.heap.unobserved(|heap| heap.store(place(oldest + len), &frame[value as usize..][..cells]));
                ([cap, len + 1, oldest, 0], Value::new())
            }
            ChannelOp::Receive if len > 0 => {
                // A receive gives the value and then `ok`, which is true here.
                let value = self.heap.read(place(oldest), cells).into_iter().chain([1]).collect();
                self.heap.unobserved(|heap| heap.clear(place(oldest), cells as u64));
                ([cap, len - 1, (oldest + 1) % cap, closed], value)
            }
            ChannelOp::Receive if closed == 1 => {
                return self.reserve_scratch(CELL_BYTES * cells as u64).map(|()| Value::from_elem(0, cells + 1));
            }
            ChannelOp::Send(_) | ChannelOp::Receive => return Err(self.deadlock()),
        };
        self.heap.unobserved(|heap| heap.store(channel, &state));
        Ok(result)
    }

    /// Chooses a ready case of a `select` and returns its index, or `cases.len()` for the default. Each case has the
    /// slot of its channel, the element type, and for a send the slot of the value. A chosen send is done here, while a
    /// chosen receive is left to the case's own code.
    pub(crate) fn select(
        &mut self,
        cases: &[(Slot, ElementType, Option<Slot>)],
        has_default: bool,
        frame: &[u64],
    ) -> Flow<u64> {
        let is_ready = |at: &usize| {
            let (channel, _, sent) = cases[*at];
            let [cap, len, _, closed] = self.state(frame[channel as usize]);
            closed == 1 || if sent.is_some() { len < cap } else { len > 0 }
        };
        let ready: Vec<_> = (0..cases.len()).filter(is_ready).collect();
        // Looking at one case costs `PART` steps, and making the choice costs about four times that.
        self.spend(prices::PART * (4 + cases.len() as u64))?;
        let Some(&chosen) = ready.get(self.choices.pick(ready.len(), Question::Case, self.here)) else {
            return if has_default { Ok(cases.len() as u64) } else { Err(self.deadlock()) };
        };
        let (channel, elem, sent) = cases[chosen];
        if let Some(sent) = sent {
            self.use_channel(ChannelOp::Send(sent), elem, frame[channel as usize], frame)?;
        }
        Ok(chosen as u64)
    }
}
