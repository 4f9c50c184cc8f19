//! Runs blocks on all cores, in no more memory than one block may take and half of that again.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Report;
use crate::limits::{self, Budget};

/// The passes over Go code recurse as deep as the nesting limit allows, and a caller's own stack may be small.
const STACK_BYTES: usize = 8 << 20;
const MOST_THREADS: usize = 16;

/// Runs `work` where the other functions here, and `rayon`, have a thread for each core.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> Result<T, Report> + Send) -> Result<T, Report> {
    static POOL: OnceLock<Result<ThreadPool, String>> = OnceLock::new();
    let pool = POOL.get_or_init(|| {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|problem| problem.to_string())
    });
    pool.as_ref().map_err(|problem| Report::about("cannot start a thread", problem))?.install(work)
}

/// Tries `work` with a share of the memory. What needs more waits its turn, and starts again with all of it.
pub(crate) fn within_memory<T>(work: impl Fn(&Budget) -> T) -> T {
    static WHOLE: Mutex<()> = Mutex::new(());
    let share = Budget::with_memory(limits::MEMORY_BYTES / 2 / rayon::current_num_threads() as u64);
    let outcome = work(&share);
    if !share.was_short_of_memory() {
        return outcome;
    }
    drop(outcome);
    let _turn = WHOLE.lock().unwrap_or_else(PoisonError::into_inner);
    work(&Budget::whole())
}

pub(crate) fn side_by_side(count: usize, work: &(dyn Fn(usize, &Budget) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(|job| within_memory(|budget| work(job, budget)));
}
