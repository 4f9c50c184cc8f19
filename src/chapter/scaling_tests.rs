//! Tests that the work for a chapter grows no faster than its programs. They count steps and allocations, not time.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Chapter;
use crate::block::{Block, Job, Plan, Workers};
use crate::diagnostic::Result;
use crate::limits::Budget;
use crate::settings::BookConfig;

const START: &str = "```go,slicegrow name=b0\nvar s []int\ns = append(s, 0)\n```\n";

/// A block that appends to the slice of [`START`].
fn appending(info: &str) -> String {
    format!("```go,slicegrow {info}\ns = append(s, 1)\nfmt.Println(len(s))\n```\n")
}

fn blocks(chapter: String) -> Vec<Block> {
    Chapter::of(chapter).blocks().into_iter().map(|found| found.block).collect()
}

/// The steps and the allocations that a chapter takes, each divided by the total size of its programs in blocks.
fn work_per_block(chapter: String) -> [f64; 2] {
    let (blocks, book) = (blocks(chapter), BookConfig::default());
    let (plan, mut steps) = (Plan::of(&blocks, &book), 0);
    let allocated = allocation_counter::measure(|| {
        for job in &plan.jobs {
            let budget = Budget::whole();
            assert!(plan.evaluate(job, &budget).values().all(Result::is_ok));
            steps += budget.spent();
        }
    });
    let size: usize = plan.jobs.iter().map(Job::needed_blocks).map(|blocks| blocks.len()).sum();
    [steps as f64, allocated.count_total as f64].map(|work| work / size as f64)
}

/// Asserts that the work for each block of a program is about the same with `count` blocks and with four times as many.
/// `block` writes the block with a given number, counted from 1.
#[track_caller]
fn assert_linear(count: usize, block: impl Fn(usize) -> String) {
    let [small, large] =
        [count, 4 * count].map(|count| work_per_block(START.to_owned() + &String::from_iter((1..count).map(&block))));
    assert!(small.iter().zip(large).all(|(small, large)| large < 1.15 * small), "{small:?} and {large:?}");
}

#[test]
fn a_chain_costs_its_length() {
    assert_linear(250, |_| appending("continue"));
}

#[test]
fn branches_cost_the_sizes_of_their_programs() {
    assert_linear(20, |at| appending(&format!("name=b{at} from=b{}", at - 1)));
    assert_linear(50, |_| appending("from=b0"));
    assert_linear(50, |at| appending(&format!("name=b{at} from=b{}", (at - 1) / 2)));
}

#[test]
fn a_branch_does_not_cost_the_rest_of_the_chain_that_it_leaves() {
    let [small, large] = [50, 200].map(|count| {
        work_per_block(START.to_owned() + &appending("continue").repeat(count) + &appending("from=b0").repeat(count))[1]
    });
    assert!(large < 1.15 * small, "{small} and {large}");
}

#[test]
fn rounds_give_the_results_in_order_and_run_no_further_than_they_are_asked() {
    static FINISHED: AtomicUsize = AtomicUsize::new(0);
    let alone = "```go,slicegrow\nprintln(1)\n```\n";
    let chapter = START.to_owned() + &(appending("continue") + "```slicegrow\n```\n").repeat(10) + &alone.repeat(79);
    let (blocks, book) = (blocks(chapter), BookConfig::default());
    let plan = Plan::of(&blocks, &book);
    let finish = |block, result: Result<_>| {
        FINISHED.fetch_add(1, Ordering::Relaxed);
        result.ok().map(|_| block)
    };
    let forwards: Workers = |count, work| (0..count).for_each(|job| work(job, &Budget::whole()));
    let backwards: Workers = |count, work| (0..count).rev().for_each(|job| work(job, &Budget::whole()));
    let large = |_: &Option<usize>| 20 << 20;

    assert_eq!(plan.evaluate_in_rounds(forwards, finish, large).next(), Some(Some(0)));
    assert!(FINISHED.load(Ordering::Relaxed) < 10);
    for workers in [forwards, backwards] {
        assert!(plan.evaluate_in_rounds(workers, finish, large).eq((0..100).map(Some)));
    }
}
