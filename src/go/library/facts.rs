//! What real compilers report about each library function: what a call costs the inliner, and where its arguments
//! escape to. `scripts/record` asks them and writes `facts.txt`.
//!
//! ```text
//! bits.Len any 386 17-25 inlined cost=33
//! ```
//!
//! A line starts with the function's path and the cases that it covers. Those are the kind of element (`plain` or
//! `pointers` for a generic function, and otherwise `any`), the architectures, and a range of minor numbers. The facts
//! follow:
//!
//! | Word | Meaning |
//! |---|---|
//! | `inlined` | A small caller inlines the function. |
//! | `cost=75` | A call adds this much to its caller's inlining cost, apart from its arguments. Old compilers don't report it. |
//! | `1>heap:1` | What parameter 1 points to (1 dereference) escapes to the heap. [`Leak`] lists the other destinations. |

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Routine;
use crate::runtime::Target;

/// What the real compiler of one target reports about one library function.
#[derive(Debug, Clone, Default)]
pub(crate) struct Facts {
    /// Whether a small caller inlines the function.
    pub(crate) inlined: bool,
    /// What a call adds to its caller's inlining cost, apart from its arguments. Old compilers don't report it.
    pub(crate) cost: Option<u32>,
    /// Where the arguments go, as `(parameter number, destination, dereferences)`. With 0 dereferences it is the
    /// argument itself that goes there, and with 1 it is what the argument points to.
    pub(crate) leaks: Vec<(usize, Leak, i32)>,
}

/// Where a function sends an argument. These are the destinations of `escape/leaks.go`, and one of our own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leak {
    /// `heap`: the value may outlive the call, so what it points to must be on the heap.
    Heap,
    /// `mutator`: the function writes through the pointer.
    Mutator,
    /// `callee`: the value is a function, which is called and whose results are used.
    Callee,
    /// `result0`, `result1` and so on: the value is returned in the result with this number.
    Result(usize),
    /// `held`: the value is stored in a new object that the first result points to, like the text in
    /// `errors.New(text)`.
    Held,
}

/// The lines of `facts.txt` by function, each without the path at its start.
static LINES: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut lines = FxHashMap::<_, Vec<_>>::default();
    for (path, rest) in include_str!("facts.txt").lines().filter_map(|line| line.split_once(' ')) {
        lines.entry(path).or_default().push(rest);
    }
    lines
});

impl Facts {
    /// The facts about `routine` on `target`. For a generic function, `pointers` says whether the elements that it
    /// works on hold pointers.
    ///
    /// `None` means that the function is not recorded, as helpers are not, or that the release does not have it.
    pub(crate) fn of(routine: &Routine, pointers: bool, target: Target) -> Option<Self> {
        if target.release().minor() < routine.since {
            return None;
        }
        let words = LINES.get(routine.path)?.iter().find_map(|line| facts_if_covered(line, pointers, target));
        let mut facts = Self::default();
        for word in words.unwrap_or_else(|| panic!("{} is not recorded for {target}", routine.path)) {
            facts.read(word).unwrap_or_else(|| panic!("`{word}` is not a known fact"));
        }
        Some(facts)
    }

    /// Adds the fact that one word of a line states. Returns `None` if the word is malformed.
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

/// The words of `line` that state facts, if the line covers this kind of element and this target. The line's path has
/// already been cut off.
fn facts_if_covered(line: &str, pointers: bool, target: Target) -> Option<impl Iterator<Item = &str>> {
    let mut words = line.split(' ');
    let elements = words.next()?;
    let arches = words.next()?;
    let (first, last) = words.next()?.split_once('-')?;
    let covers_elements = elements == "any" || elements == if pointers { "pointers" } else { "plain" };
    let covers_arch = arches == "all" || arches.split(',').any(|arch| arch == target.arch().name());
    let covers_release = (first.parse::<u8>().ok()?..=last.parse().ok()?).contains(&target.release().minor());
    (covers_elements && covers_arch && covers_release).then_some(words)
}
