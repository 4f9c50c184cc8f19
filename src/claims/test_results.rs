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

/// The lines of `pasted` that the model prints too, in the model's form. The others are the command, what the `go` command
/// adds about the package, and the results of benchmarks.
pub(crate) fn pasted_test_results(pasted: &str) -> String {
    const OTHER_STARTS: [&str; 10] =
        ["$ ", "go test", "ok  ", "ok\t", "exit status", "goos:", "goarch:", "pkg:", "cpu:", "Benchmark"];
    let is_other = |line: &str| {
        let is_about_package = line.strip_prefix("FAIL").is_some_and(|rest| !rest.trim().is_empty());
        is_about_package || OTHER_STARTS.iter().any(|start| line.starts_with(start))
    };
    let mut lines = Vec::from_iter(pasted.lines().filter(|line| !is_other(line)));
    // For several packages, the `go` command ends with a `FAIL` of its own.
    lines.dedup_by(|line, above| *line == "FAIL" && *above == "FAIL");
    // Package testing recovers a test's panic to report the test, and marks the panic for that.
    without_times_and_places(&lines.join("\n")).replace(" [recovered]", "").replace(" [recovered, repanicked]", "")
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
