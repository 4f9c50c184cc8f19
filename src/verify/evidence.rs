//! What real Go tells of a program besides its output: what the compiler says with `-m=2`, and the heap profile.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

/// The files of the library's code whose arrays the model records.
static RECORDED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("/(bytes|errors|io|ioutil|slices|strconv|strings|utf8)/[^/]+$").expect("it is fixed"));

/// What the compiler and the heap profile say, by line of `main.go`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// In the words of the model's findings.
    pub(super) said: BTreeSet<(u32, String)>,
    /// The line, what allocated, the bytes of each allocation, and how many there were.
    pub(super) heap: Option<Vec<(u32, Allocator, u64, u64)>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Allocator {
    Append,
    Move,
    Make,
    Conversion,
    Library,
    /// Literals, and `make` and conversions that need no call of their own, among all that is no array.
    Other,
}

impl Evidence {
    pub(super) fn read(compiler_log: &str, profile: Option<&str>) -> Self {
        let heap = profile.map(|profile| {
            let mut counts = BTreeMap::<_, u64>::new();
            profile.lines().filter_map(allocation).for_each(|(kind, count)| *counts.entry(kind).or_default() += count);
            counts.into_iter().map(|((line, allocator, bytes), count)| (line, allocator, bytes, count)).collect()
        });
        Self { said: compiler_log.lines().filter_map(remark).collect(), heap }
    }

    /// What concerns `lines`, renumbered to start at `first`.
    pub fn part(&self, lines: Range<u32>, first: u32) -> Self {
        let renumbered = |line: u32| line - lines.start + first;
        let said = self.said.range((lines.start, String::new())..(lines.end, String::new()));
        let heap = |all: &Vec<(u32, Allocator, u64, u64)>| {
            all.iter()
                .filter(|record| lines.contains(&record.0))
                .map(|&(line, by, bytes, count)| (renumbered(line), by, bytes, count))
                .collect()
        };
        Self {
            said: said.map(|(line, text)| (renumbered(*line), text.clone())).collect(),
            heap: self.heap.as_ref().map(heap),
        }
    }
}

/// Patterns of the compiler's remarks, and what each is rewritten to. `function` loses its package, type and arguments.
static REMARKS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    const FATE: &str = "(?<fate>escapes to heap|does not escape)$";
    // Older compilers start with the function that something does not escape from.
    const OWNER: &str = r"(?:[\w.(*)]+ )?";
    let patterns = [
        (r"^can inline (?<function>.+?) with cost (?<cost>\d+) as".to_owned(), " costs $cost"),
        (r"^cannot inline (?<function>.+?): function too complex: cost (?<cost>\d+)".to_owned(), " costs $cost"),
        (r"^inlining call to (?<function>[^\s\[]+(?:\[.*\]\S*)?)".to_owned(), "inlining call to "),
        (r"^(?<all>(?:leaking param(?: content)?|moved to heap): (?:[\w--_]\w*|_\w+))$".to_owned(), "$all"),
        (
            r"^leaking param: (?<name>\w+) to result \S+ (?<level>level=\d+)$".to_owned(),
            "leaking param: $name to result $level",
        ),
        (format!("^append {FATE}"), "append $fate"),
        (format!(r"^{OWNER}make\(.*\) {FATE}"), "make $fate"),
        (format!(r"^.*\{{(?:\.\.\.)?\}} {FATE}"), "literal $fate"),
        (format!(r"^.*(?:[^c]|[^n]c) literal {FATE}"), "literal $fate"),
        (format!(r"^{OWNER}(?:\(|go\.shape\.)\[\].*\) {FATE}"), "conversion $fate"),
    ];
    patterns
        .into_iter()
        .map(|(pattern, words)| (Regex::new(&pattern).expect("the patterns are fixed"), words))
        .collect()
});

fn remark(line: &str) -> Option<(u32, String)> {
    let (place, text) = line.strip_prefix("./main.go:")?.split_once(": ")?;
    let (found, words) = REMARKS.iter().find_map(|(pattern, words)| Some((pattern.captures(text)?, words)))?;
    let mut remark = String::new();
    found.expand(words, &mut remark);
    if let Some(function) = found.name("function") {
        // The model gives the cost of a shape's code, and not of the wrapper that an instance has around it.
        if remark.starts_with(" costs") && function.as_str().contains('[') && !function.as_str().contains("go.shape") {
            return None;
        }
        remark.insert_str(if remark.starts_with(' ') { 0 } else { remark.len() }, bare_name(function.as_str()));
    }
    Some((place.split(':').next()?.parse().ok()?, remark))
}

/// `Push` for `(*Stack[int]).Push`, and `func` for a literal.
fn bare_name(function: &str) -> &str {
    let name = if function.ends_with(']') { function.split('[').next() } else { Some(function) };
    let mut parts = name.into_iter().flat_map(|name| name.rsplit('.'));
    let (last, before) = (parts.next().unwrap_or(function), parts.next());
    if last.contains("-range") {
        return "func";
    }
    match last.trim_end_matches(|c: char| c.is_ascii_digit() || c == '#') {
        "" if before == Some("init") => "init",
        "" | "func" | "deferwrap" if before.is_some() => "func",
        _ => last,
    }
}

/// One line of what `profile.go` writes, if the program or a library function that the model records made it.
fn allocation(record: &str) -> Option<((u32, Allocator, u64), u64)> {
    let mut fields = record.split('\t');
    let (count, bytes) = fields.next()?.split_once(' ')?;
    let (count, bytes): (u64, u64) = (count.parse().ok()?, bytes.parse().ok()?);
    let (mut allocator, mut is_innermost) = (Allocator::Other, true);
    // The oldest profiles drop the frame of a method that the library calls, and start at its wrapper.
    let in_method =
        fields.clone().next().is_some_and(|first| first.starts_with("<autogenerated>") && first.contains(" main."));
    for frame in fields {
        // A wrapper has no file.
        let Some((file, rest)) = frame.split_once(".go:") else { continue };
        let (line, function) = rest.split_once(' ')?;
        allocator = match function.strip_prefix("runtime.") {
            _ if file.ends_with("/main") => {
                return Some(((line.parse().ok()?, allocator, bytes.checked_div(count)?), count));
            }
            _ if in_method => Allocator::Other,
            // Older profiles drop the innermost caller, which is `main` itself for a `make` that a `copy` fills.
            None if is_innermost && function.starts_with("main.init") && !RECORDED.is_match(file) => {
                return Some(((0, Allocator::Other, bytes.checked_div(count)?), count));
            }
            // The program's allocation has only set off other work of the runtime's.
            Some(name) if name.starts_with("mallocgc") && !is_innermost => return None,
            Some(name) if name.starts_with("growslice") => Allocator::Append,
            Some(name) if name.starts_with("moveSlice") => Allocator::Move,
            Some(name) if name.starts_with("makeslice") => Allocator::Make,
            Some(name) if name.starts_with("stringtoslice") || name.starts_with("concatbyte") => Allocator::Conversion,
            Some(_) => Allocator::Other,
            None if allocator == Allocator::Library
                || RECORDED.is_match(file)
                || ["fmt.Append", "fmt.Errorf", "fmt.errorf", "errors.Join", "encoding/json.Marshal"]
                    .iter()
                    .any(|name| function.starts_with(name)) =>
            {
                Allocator::Library
            }
            None if function.starts_with("internal/") || function == "testing.AllocsPerRun" => Allocator::Other,
            None => return None,
        };
        is_innermost &= function.starts_with("runtime.mallocgc");
    }
    None
}

#[cfg(test)]
mod tests {
    use super::{Allocator, Evidence};

    /// The lines are those of Go 1.12.
    #[test]
    fn the_places_of_arrays_are_read_in_the_words_of_old_compilers() {
        let log = "./main.go:1:35: (*T).m []int literal does not escape
./main.go:2:80: (*T).m make([]int, 0) does not escape
./main.go:3:26: ([]byte)(s) escapes to heap
./main.go:4:9: func literal escapes to heap";
        let said = Vec::from_iter(Evidence::read(log, None).said.into_iter().map(|(_, text)| text));
        assert_eq!(said, ["literal does not escape", "make does not escape", "conversion escapes to heap"]);
    }

    /// The frames are those of Go 1.8, for an append in a `String` method.
    #[test]
    fn an_allocation_under_a_methods_wrapper_is_the_programs() {
        let library = "/src/fmt/print.go:596 fmt.(*pp).handleMethods\t/a/main.go:61 main.start";
        let profile = format!("1 128\t<autogenerated>:1 main.(*Words).String\t{library}\n1 64\t{library}");
        assert_eq!(Evidence::read("", Some(&profile)).heap, Some(vec![(61, Allocator::Other, 128, 1)]));
    }
}
