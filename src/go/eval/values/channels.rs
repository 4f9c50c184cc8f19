//! Channels, with one goroutine. Their cells are the capacity, the length, where the oldest value is, whether it is
//! closed, and then the values.

use crate::go::choices::Question;
use crate::go::code::{ChannelOp, ElementType, Slot};
use crate::go::eval::context::Context;
use crate::go::eval::heap::Pointer;
use crate::go::eval::{Flow, Stop, Value, prices};

const HEADER: u64 = 4;

impl Context<'_> {
    pub(crate) fn deadlock(&self) -> Stop {
        let Stop::Refuse(error) = self.unsupported("waiting for another goroutine") else {
            unreachable!("it is a refusal")
        };
        Stop::Refuse(
            error.hint("with no other goroutine, Go stops with `fatal error: all goroutines are asleep - deadlock!`"),
        )
    }

    fn state(&self, channel: Pointer) -> [u64; HEADER as usize] {
        self.heap.words(channel).first_chunk().copied().unwrap_or_default()
    }

    pub(crate) fn channel_operation(
        &mut self,
        op: ChannelOp,
        elem: ElementType,
        channel: Pointer,
        frame: &[u64],
    ) -> Flow<Value> {
        let ChannelOp::New = op else { return self.use_channel(op, elem, channel, frame) };
        if (channel as i64) < 0 {
            return Err(self.unsupported("a channel of negative size"));
        }
        let cells = channel.saturating_mul(elem.cells.into()).saturating_add(HEADER);
        self.reserve(cells.saturating_mul(8))?;
        let mut words = vec![0; cells as usize];
        words[0] = channel;
        Ok(Value::from_slice(&[self.heap.add_words(words)]))
    }

    fn use_channel(&mut self, op: ChannelOp, elem: ElementType, channel: Pointer, frame: &[u64]) -> Flow<Value> {
        let ([cap, len, oldest, closed], cells) = (self.state(channel), elem.cells as usize);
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
                let value = self.heap.read(place(oldest), cells).into_iter().chain([1]).collect();
                self.heap.unobserved(|heap| heap.clear(place(oldest), cells as u64));
                ([cap, len - 1, (oldest + 1) % cap, closed], value)
            }
            ChannelOp::Receive if closed == 1 => {
                return self.reserve_scratch(8 * cells as u64).map(|()| Value::from_elem(0, cells + 1));
            }
            ChannelOp::Send(_) | ChannelOp::Receive => return Err(self.deadlock()),
        };
        self.heap.unobserved(|heap| heap.store(channel, &state));
        Ok(result)
    }

    pub(crate) fn select(
        &mut self,
        cases: &[(Slot, ElementType, Option<Slot>)],
        has_default: bool,
        frame: &[u64],
    ) -> Flow<u64> {
        let is_ready = |at: &usize| {
            let [cap, len, _, closed] = self.state(frame[cases[*at].0 as usize]);
            closed == 1 || if cases[*at].2.is_some() { len < cap } else { len > 0 }
        };
        let ready: Vec<_> = (0..cases.len()).filter(is_ready).collect();
        self.spend(prices::PART * (4 + cases.len() as u64))?;
        let Some(&chosen) = ready.get(self.choices.pick(ready.len(), Question::Case, self.here)) else {
            return if has_default { Ok(cases.len() as u64) } else { Err(self.deadlock()) };
        };
        let (channel, elem, sent) = cases[chosen];
        sent.map(|sent| self.use_channel(ChannelOp::Send(sent), elem, frame[channel as usize], frame)).transpose()?;
        Ok(chosen as u64)
    }
}
