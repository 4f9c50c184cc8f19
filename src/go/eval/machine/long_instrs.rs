//! Runs the [`LongInstr`]s, which are fast instructions that do too much for the [inner loop](super::inner_loop).

use crate::go::code::Slot;
use crate::go::eval::context::Context;
use crate::go::eval::prices;
use crate::go::fast_code::{Binary, LongInstr};

/// Strings of more bytes than this are compared on the slow path, which charges by length.
const MOST_COMPARED_BYTES: u64 = 64;

/// Runs `instr` in `frame`. If the result is `None`, the instruction has had no effect, and needs the slow path.
#[inline(always)]
pub(super) fn run(instr: &LongInstr, cx: &mut Context<'_>, frame: &mut [u64]) -> Option<()> {
    let at = |slot: Slot| slot as usize;
    let price = match *instr {
        LongInstr::StringsEqual(Binary { to, left, right }, is_wanted) => {
            let bytes = |text: Slot, len| cx.heap.bytes_in_place(frame[at(text)], len);
            let are_equal = match frame[at(left) + 1] {
                len if len != frame[at(right) + 1] => false,
                0 => true,
                len @ ..=MOST_COMPARED_BYTES => bytes(left, len)? == bytes(right, len)?,
                _ => return None,
            };
            frame[at(to)] = (are_equal == is_wanted).into();
            cx.meter.with_cache_misses(prices::PART)
        }
        LongInstr::Decode(Binary { to, left, right }) => {
            [frame[at(to)], frame[at(to) + 1]] = cx.decode_at([frame[at(left)], frame[at(left) + 1]], frame[at(right)]);
            prices::SLOW_INSTRUCTION
        }
        LongInstr::Observe { kind, decision, first, second } => {
            cx.benchmarks.observations.observe(decision, kind, frame[at(first)], frame[at(second)]);
            prices::OBSERVATION
        }
    };
    cx.meter.charge(price);
    Some(())
}
