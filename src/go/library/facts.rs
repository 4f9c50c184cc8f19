//! What real compilers say of each library function. `scripts/record` writes `facts.txt`.
//!
//! A line has the path, the kind of element, the architectures and the minor numbers that it holds for, and then:
//!
//! | Word | Says |
//! |---|---|
//! | `inlined` | a small caller inlines it |
//! | `cost=75` | what a call adds to the caller's cost, apart from its arguments; releases before 1.14 don't tell |
//! | `1>heap:1` | parameter 1 reaches the heap after 1 dereference; likewise `mutator`, `callee`, `held` and `result0` |

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Routine;
use crate::runtime::Target;

#[derive(Debug, Clone, Default)]
pub(crate) struct Facts {
    pub(crate) inlined: bool,
    pub(crate) cost: Option<u32>,
    /// Each with the parameter's number and the fewest dereferences.
    pub(crate) leaks: Vec<(usize, Leak, i32)>,
}

/// Where a function sends what it is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leak {
    Heap,
    /// It is written through.
    Mutator,
    /// It is called, and the results are used.
    Callee,
    Result(usize),
    /// Into something new that the first result points to, as the text of `errors.New` goes.
    Held,
}

static LINES: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut lines = FxHashMap::<_, Vec<_>>::default();
    for (path, rest) in include_str!("facts.txt").lines().filter_map(|line| line.split_once(' ')) {
        lines.entry(path).or_default().push(rest);
    }
    lines
});

impl Facts {
    /// `pointers` says whether the elements that a generic function works on hold any. Unexported methods have none.
    pub(crate) fn of(routine: &Routine, pointers: bool, target: Target) -> Option<Self> {
        let holds = |line: &&'static str| {
            let mut words = line.split(' ');
            let (elements, arches, minors) = (words.next()?, words.next()?, words.next()?.split_once('-')?);
            let minors = minors.0.parse::<u8>().ok()?..=minors.1.parse().ok()?;
            (minors.contains(&target.release().minor())
                && elements != if pointers { "plain" } else { "pointers" }
                && (arches == "all" || arches.split(',').any(|arch| arch == target.arch().name())))
            .then_some(words)
        };
        let words =
            LINES.get(routine.path).filter(|_| routine.since <= target.release().minor())?.iter().find_map(holds);
        let mut facts = Self::default();
        for word in words.unwrap_or_else(|| panic!("{} is not recorded for {target}", routine.path)) {
            facts.read(word).unwrap_or_else(|| panic!("`{word}` is no fact"));
        }
        Some(facts)
    }

    fn read(&mut self, word: &str) -> Option<()> {
        if word == "inlined" {
            self.inlined = true;
        } else if let Some(cost) = word.strip_prefix("cost=") {
            self.cost = Some(cost.parse().ok()?);
        } else {
            let (param, rest) = word.split_once('>')?;
            let (to, derefs) = rest.split_once(':')?;
            let leak = match to {
                "heap" => Leak::Heap,
                "mutator" => Leak::Mutator,
                "callee" => Leak::Callee,
                "held" => Leak::Held,
                _ => Leak::Result(to.strip_prefix("result")?.parse().ok()?),
            };
            self.leaks.push((param.parse().ok()?, leak, derefs.parse().ok()?));
        }
        Some(())
    }
}
