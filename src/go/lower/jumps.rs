//! Removes the jumps that a function does not need.
//!
//! Each statement is lowered without regard to what follows it, which leaves three kinds of needless jump. They are
//! common where the compiler has inlined a call, since each `return` there becomes a `break`.
//!
//! | Before | After |
//! |---|---|
//! | A jump to another jump | It goes straight to the final target |
//! | `if c goto next; goto far; next:` | `if !c goto far` |
//! | A jump to the next instruction | Nothing |

use crate::go::code::{Code, Instr, Pc};

/// A jump is followed through no more than this many others, since jumps can form an endless loop.
const MOST_HOPS: usize = 4;

/// Removes the needless jumps from `code`, which must have no live ranges, since those would not be renumbered.
pub(super) fn remove_needless(code: &mut Code) {
    let instrs = &mut code.instrs;
    let mut is_target = vec![false; instrs.len()];
    is_target[code.exit] = true;
    for at in 0..instrs.len() {
        let Some(&mut first) = instrs[at].target() else { continue };
        let last = final_target(instrs, first);
        instrs[at].target().into_iter().for_each(|target| *target = last);
        is_target[last as usize] = true;
    }

    // `new_index[at]` counts the instructions that are kept before the one at `at`.
    let (mut new_index, mut kept) = (Vec::with_capacity(instrs.len()), 0);
    for at in 0..instrs.len() {
        new_index.push(kept as Pc);
        if let Instr::Jump(target) = instrs[at] {
            let follows_last_kept = at > 0 && new_index[at - 1] < new_index[at];
            if target as usize == at + 1
                || follows_last_kept && !is_target[at] && take_over_jump(&mut instrs[kept - 1], at, target)
            {
                continue;
            }
        }
        instrs.swap(kept, at);
        code.spans.swap(kept, at);
        kept += 1;
    }
    instrs.truncate(kept);
    code.spans.truncate(kept);
    for target in instrs.iter_mut().filter_map(Instr::target) {
        *target = new_index[*target as usize];
    }
    code.exit = new_index[code.exit] as usize;
}

/// Where a jump to `target` ends up, if the instruction there is itself a jump.
fn final_target(instrs: &[Instr], mut target: Pc) -> Pc {
    for _ in 0..MOST_HOPS {
        if let Instr::Jump(further) = instrs[target as usize] {
            target = further;
        }
    }
    target
}

/// If `previous` is a conditional jump that only skips the jump to `far` at the index `at`, reverses its condition and
/// makes it go to `far` itself. Returns whether it did.
fn take_over_jump(previous: &mut Instr, at: usize, far: Pc) -> bool {
    match previous {
        Instr::JumpIf(_, when, target) | Instr::JumpIfLess(.., when, target) | Instr::JumpIfEqual(.., when, target)
            if *target as usize == at + 1 =>
        {
            (*when, *target) = (!*when, far);
            true
        }
        _ => false,
    }
}
