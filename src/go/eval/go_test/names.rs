//! The names that `go test` gives to subtests and sub-benchmarks (`rewrite` and `unique` in `testing/match.go`).
//!
//! ```go
//! t.Run("two words", f) // TestA/two_words
//! t.Run("two words", f) // TestA/two_words#01
//! t.Run("", f)          // TestA/#00
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::go::eval::context::Context;
use crate::go::eval::{Flow, fmt, prices};
use crate::runtime::LibraryFeature;

#[derive(Default)]
pub(super) struct Names {
    /// The number to try next for each name that has been asked for.
    next_numbers: FxHashMap<String, u32>,
    taken: FxHashSet<String>,
}

impl Context<'_> {
    /// The full name of a subtest that the test called `parent` starts under the name `own`.
    pub(super) fn subtest_name(&mut self, parent: &str, own: &str) -> Flow<String> {
        let mut wanted = format!("{parent}/");
        self.spend(prices::FORMATTED * (wanted.len() + own.len()) as u64)?;
        for rune in own.chars() {
            if rune.is_whitespace() {
                wanted.push('_');
            } else if fmt::is_printable(self, rune)? {
                wanted.push(rune);
            } else {
                wanted += fmt::quoted(self, rune.to_string().as_bytes(), '\'', false)?.trim_matches('\'');
            }
        }
        loop {
            let Names { next_numbers, taken } = &mut self.go_test.names;
            let next = next_numbers.entry(wanted.clone()).or_default();
            let name = if *next == 0 && !own.is_empty() { wanted.clone() } else { format!("{wanted}#{next:02}") };
            *next += 1;
            if taken.insert(name.clone()) {
                return Ok(name);
            }
            if !self.target.has(LibraryFeature::SubtestNumbersSkipTakenNames) {
                return Err(self.unsupported(format_args!("a second subtest called {name} in this release")));
            }
            self.spend(prices::FORMATTED * name.len() as u64)?;
        }
    }
}
