//! Runs blocks on all cores, while it keeps their total memory within one and a half times the limit for a single
//! block.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Report;
use crate::limits::{self, Budget};

/// The stack size of each worker. The passes over Go code recurse as deep as the nesting limit allows, and the stack of
/// the calling thread may be too small for that.
const STACK_BYTES: usize = 8 << 20;
const MAX_THREADS: usize = 16;

/// Runs `work` in a thread pool with one thread for each core. The other functions of this file, and `rayon`, then use
/// that pool.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> Result<T, Report> + Send) -> Result<T, Report> {
    static POOL: OnceLock<Result<ThreadPool, String>> = OnceLock::new();
    let pool = POOL.get_or_init(|| {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|problem| problem.to_string())
    });
    pool.as_ref().map_err(|problem| Report::about("cannot start a thread", problem))?.install(work)
}

/// Runs `work` with a small share of the memory limit. If that is not enough, runs it again with the whole limit. Only
/// one thread at a time may do that.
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

/// Runs `count` jobs in parallel. This is the host's [`Workers`](crate::block::Workers).
pub(crate) fn in_parallel(count: usize, work: &(dyn Fn(usize, &Budget) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(|job| within_memory(|budget| work(job, budget)));
}
