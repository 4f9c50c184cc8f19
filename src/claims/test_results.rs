//! Reads what the real `go test` has printed for some tests, so that it can be compared with the model's output.
//!
//! The model leaves out how long a test took, and the file and line before a message:
//!
//! ```text
//!     sum_test.go:12: got 5          →        got 5
//! --- FAIL: TestSum (0.00s)          →    --- FAIL: TestSum
//! ```

/// `printed` without its times, and without the file and line before each message.
pub(crate) fn without_times_and_places(printed: &str) -> String {
    let shorten = |line: &str| without_time(line).map(str::to_owned).or_else(|| without_place(line));
    Vec::from_iter(printed.split('\n').map(|line| shorten(line).unwrap_or_else(|| line.to_owned()))).join("\n")
}

fn without_time(line: &str) -> Option<&str> {
    let (result, seconds) = line.trim_end().strip_suffix("s)")?.rsplit_once(" (")?;
    (result.contains("--- ") && seconds.parse::<f64>().is_ok()).then_some(result)
}

fn without_place(line: &str) -> Option<String> {
    let (before, after) = line.split_once(".go:")?;
    let (number, message) = after.split_once(':')?;
    let indent = before.trim_end_matches(|c: char| !c.is_whitespace());
    let is_place = number.parse::<u32>().is_ok() && !indent.is_empty();
    is_place.then(|| format!("{indent}{}", message.strip_prefix(' ').unwrap_or(message)))
}
