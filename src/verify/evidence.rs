//! Reads what real Go reveals about a program besides its output: the remarks that the compiler prints with `-m=2`, and
//! the heap profile that `profile.go` writes.
//!
//! The wording of the remarks changes from release to release. They are therefore rewritten to a short form, which is
//! the form of the model's own findings. For example, `./main.go:4:11: make([]int, 8) does not escape` becomes `make
//! does not escape` on line 4.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

/// Matches the path of a source file in one of the library packages whose arrays the model records.
static RECORDED_PACKAGE_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("/(binary|bufio|bytes|errors|io|ioutil|rand|slices|strconv|strings|utf8)/[^/]+$").expect("it is fixed")
});

/// The compiler's remarks and the heap allocations of one program, by line of `main.go`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Each remark in its short form, with its line.
    #[serde(rename = "said")]
    pub(super) remarks: BTreeSet<(u32, String)>,
    /// The heap allocations, or `None` if the program wrote no profile. Each entry has a line, the operation that
    /// allocated there, the size of one allocation in bytes, and the number of allocations. It is a tuple because
    /// recordings store it as a JSON array.
    pub(super) heap: Option<Vec<(u32, Allocator, u64, u64)>>,
}

/// The operation that made a heap allocation, as far as the stack in the profile shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Allocator {
    Append,
    /// The compiler's copying of a slice from the stack to the heap.
    Move,
    Make,
    /// A conversion of a string to a slice.
    Conversion,
    /// A library function whose arrays the model records.
    Library,
    /// Anything else. That includes composite literals, a `make` or a conversion that the compiler has turned into a
    /// plain allocation, and all objects that are not arrays.
    Other,
}

impl Evidence {
    /// Parses the output of `go build -gcflags=-m=2`, and the text of the heap profile if there is one.
    pub(super) fn read(compiler_log: &str, profile: Option<&str>) -> Self {
        let heap = profile.map(|profile| {
            let mut counts = BTreeMap::<_, u64>::new();
            for (kind, count) in profile.lines().filter_map(allocation) {
                *counts.entry(kind).or_default() += count;
            }
            counts.into_iter().map(|((line, allocator, bytes), count)| (line, allocator, bytes, count)).collect()
        });
        Self { remarks: compiler_log.lines().filter_map(remark).collect(), heap }
    }

    /// The evidence about `lines` only, renumbered so that the first of them is line `first`. This is for small
    /// programs that were built together as one file.
    pub fn part(&self, lines: Range<u32>, first: u32) -> Self {
        let renumbered = |line: u32| line - lines.start + first;
        let remarks = self.remarks.range((lines.start, String::new())..(lines.end, String::new()));
        let heap = |all: &Vec<(u32, Allocator, u64, u64)>| {
            all.iter()
                .filter(|record| lines.contains(&record.0))
                .map(|&(line, by, bytes, count)| (renumbered(line), by, bytes, count))
                .collect()
        };
        Self {
            remarks: remarks.map(|(line, text)| (renumbered(*line), text.clone())).collect(),
            heap: self.heap.as_ref().map(heap),
        }
    }
}

/// A pattern for each kind of remark that is compared, with the template of its short form. The first pattern that
/// matches is used. If it captures a `function`, [`remark`] adds that function's [`bare_name`] to the short form.
static REMARKS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    const ESCAPE: &str = "(?<escape>escapes to heap|does not escape)$";
    // Older compilers put the enclosing function's name first, as in `(*T).m make([]int, 0) does not escape`.
    const ENCLOSING_FUNCTION: &str = r"(?:[\w.(*)]+ )?";
    let patterns = [
        (r"^can inline (?<function>.+?) with cost (?<cost>\d+) as".to_owned(), " costs $cost"),
        (r"^cannot inline (?<function>.+?): function too complex: cost (?<cost>\d+)".to_owned(), " costs $cost"),
        (r"^inlining call to (?<function>[^\s\[]+(?:\[.*\]\S*)?)".to_owned(), "inlining call to "),
        // A parameter that is named `_` is skipped.
        (r"^(?<all>(?:leaking param(?: content)?|moved to heap): (?:[\w--_]\w*|_\w+))$".to_owned(), "$all"),
        (
            r"^leaking param: (?<name>\w+) to result \S+ (?<level>level=\d+)$".to_owned(),
            "leaking param: $name to result $level",
        ),
        (format!("^append {ESCAPE}"), "append $escape"),
        (format!(r"^{ENCLOSING_FUNCTION}make\(.*\) {ESCAPE}"), "make $escape"),
        // A composite literal is printed as `[]int{...}`, or by older compilers as `[]int literal`. The second pattern
        // must not match `func literal`.
        (format!(r"^.*\{{(?:\.\.\.)?\}} {ESCAPE}"), "literal $escape"),
        (format!(r"^.*(?:[^c]|[^n]c) literal {ESCAPE}"), "literal $escape"),
        (format!(r"^{ENCLOSING_FUNCTION}(?:\(|go\.shape\.)\[\].*\) {ESCAPE}"), "conversion $escape"),
    ];
    patterns
        .into_iter()
        .map(|(pattern, words)| (Regex::new(&pattern).expect("the patterns are fixed"), words))
        .collect()
});

/// The line number and short form of one line of the compiler's output, if that is a remark which is compared.
fn remark(line: &str) -> Option<(u32, String)> {
    let (place, text) = line.strip_prefix("./main.go:").or(line.strip_prefix("./main_test.go:"))?.split_once(": ")?;
    let (found, words) = REMARKS.iter().find_map(|(pattern, words)| Some((pattern.captures(text)?, words)))?;
    let mut remark = String::new();
    found.expand(words, &mut remark);
    if let Some(function) = found.name("function") {
        // Generic code is compiled once for each shape, and each instance is a small wrapper around that copy. The
        // model gives the cost of the shared copy, so the costs of the wrappers are skipped.
        if remark.starts_with(" costs") && function.as_str().contains('[') && !function.as_str().contains("go.shape") {
            return None;
        }
        remark.insert_str(if remark.starts_with(' ') { 0 } else { remark.len() }, bare_name(function.as_str()));
    }
    Some((place.split(':').next()?.parse().ok()?, remark))
}

/// A function's name without its package, receiver and type arguments, such as `Push` for `(*Stack[int]).Push`. Every
/// closure is named `func`, including the body of a range over a function and the wrapper of a deferred call.
fn bare_name(function: &str) -> &str {
    // The type arguments at the end are cut off by their brackets, since a receiver has its own, as in `List[T].Map[U]`.
    let mut depth = 0;
    let name = function.trim_end_matches(|c| {
        let was_inside = depth > 0;
        depth += i32::from(c == ']') - i32::from(c == '[');
        was_inside || depth > 0
    });
    let mut parts = name.rsplit('.');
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

/// Parses one line that `profile.go` has written. The line has a number of objects and their total bytes, and then the
/// stack that allocated them, innermost frame first, separated by tabs.
///
/// Returns the line of `main.go`, the allocator and the size of one object, and then the number of objects. Returns
/// `None` unless the program made them, either itself or through a library function whose arrays the model records.
fn allocation(record: &str) -> Option<((u32, Allocator, u64), u64)> {
    let mut fields = record.split('\t');
    let (count, bytes) = fields.next()?.split_once(' ')?;
    let (count, bytes): (u64, u64) = (count.parse().ok()?, bytes.parse().ok()?);
    let (mut allocator, mut is_innermost) = (Allocator::Other, true);
    // When the library calls a method of the program, the oldest profiles omit that method's own frame and start at the
    // wrapper that the compiler generated for it. The allocation is still the program's.
    let in_method =
        fields.clone().next().is_some_and(|first| first.starts_with("<autogenerated>") && first.contains(" main."));
    for frame in fields {
        // A generated wrapper has `<autogenerated>` in place of a Go file.
        let Some((file, rest)) = frame.split_once(".go:") else { continue };
        let (line, function) = rest.split_once(' ')?;
        allocator = match function.strip_prefix("runtime.") {
            _ if file.ends_with("/main") => {
                return Some(((line.parse().ok()?, allocator, bytes.checked_div(count)?), count));
            }
            _ if in_method => Allocator::Other,
            // Older profiles omit the function that calls `mallocgc` directly. For a `make` that a `copy` fills, that
            // can be `main` itself. The stack then starts at the `init` of `profile.go`, and the line is unknown.
            None if is_innermost && function.starts_with("main.init") && !RECORDED_PACKAGE_FILE.is_match(file) => {
                return Some(((0, Allocator::Other, bytes.checked_div(count)?), count));
            }
            // A `mallocgc` further up the stack means that the runtime allocated this object for itself, while it was
            // serving one of the program's allocations.
            Some(name) if name.starts_with("mallocgc") && !is_innermost => return None,
            Some(name) if name.starts_with("growslice") => Allocator::Append,
            Some(name) if name.starts_with("moveSlice") => Allocator::Move,
            Some(name) if name.starts_with("makeslice") => Allocator::Make,
            Some(name) if name.starts_with("stringtoslice") || name.starts_with("concatbyte") => Allocator::Conversion,
            Some(_) => Allocator::Other,
            None if allocator == Allocator::Library
                || RECORDED_PACKAGE_FILE.is_match(file)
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

    /// The remarks are worded as Go 1.12 prints them.
    #[test]
    fn the_places_of_arrays_are_read_in_the_words_of_old_compilers() {
        let log = "./main.go:1:35: (*T).m []int literal does not escape
./main.go:2:80: (*T).m make([]int, 0) does not escape
./main.go:3:26: ([]byte)(s) escapes to heap
./main.go:4:9: func literal escapes to heap";
        let remarks = Vec::from_iter(Evidence::read(log, None).remarks.into_iter().map(|(_, text)| text));
        assert_eq!(remarks, ["literal does not escape", "make does not escape", "conversion escapes to heap"]);
    }

    /// The stack is as Go 1.8 reports it, for an append in a `String` method that `fmt` has called.
    #[test]
    fn an_allocation_under_a_methods_wrapper_is_the_programs() {
        let library = "/src/fmt/print.go:596 fmt.(*pp).handleMethods\t/a/main.go:61 main.start";
        let profile = format!("1 128\t<autogenerated>:1 main.(*Words).String\t{library}\n1 64\t{library}");
        assert_eq!(Evidence::read("", Some(&profile)).heap, Some(vec![(61, Allocator::Other, 128, 1)]));
    }
}
