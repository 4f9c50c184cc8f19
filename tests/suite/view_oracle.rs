//! Runs the oracle of the views on generated programs, without real Go. `examples/differential --views` runs it with
//! real Go.

#[path = "../../examples/differential/generator/mod.rs"]
mod generator;

use mdbook_slicegrow::oracle::{Verdict, views};
use mdbook_slicegrow::runtime::{Arch, Target};

const PROGRAMS: u64 = 60;

fn check(release: &str, arch: Arch, first_seed: u64) {
    let (target, mut refusals) = (Target::new(release.parse().unwrap(), arch).unwrap(), Vec::new());
    for seed in first_seed..first_seed + PROGRAMS {
        let program = generator::program(seed, target.release().minor(), false).alone(seed);
        match views::judge(&program, target) {
            Verdict::Exact => {}
            Verdict::Refused(reason) | Verdict::Uncounted(reason) => refusals.push(reason),
            Verdict::Wrong(faults) => panic!("program {seed} on {target}:\n{faults}\n{program}"),
        }
    }
    assert!(refusals.len() as u64 <= PROGRAMS / 10, "{refusals:#?}");
}

#[test]
fn views_agree_with_their_programs_on_the_newest_release() {
    check("1.27", Arch::Amd64, 0);
}

#[test]
fn views_agree_with_their_programs_with_32_bit_words() {
    check("1.26", Arch::I386, 1_000);
}

#[test]
fn views_agree_with_their_programs_without_stack_buffers() {
    check("1.22", Arch::Amd64, 2_000);
}
