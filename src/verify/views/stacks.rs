//! Checks the call stack that each step shows, including the line that each call has reached.
//!
//! [`depth_faults`] makes the program count its own calls, which needs only the model. [`real_faults`] makes it print
//! its stack with `runtime.Callers`, which needs real Go.

use std::collections::BTreeMap;

use super::prints::{self, is_after_statement, printed_expression, printed_value};
use super::{Faults, Oracle, Verdict, line_of, run, stepper, with_insertions};
use crate::runtime::Target;
use crate::trace::{Call, Frame};

/// Go declarations that keep the number of active calls in the variable `depth`.
const COUNTER: &str =
    "var depth int; func enter() int { depth++; return depth - 1 }; func leave(outer int) { depth = outer }\n";
/// The code that is put at the start of every function, to count the call and print the new depth.
const COUNT: &str = " defer leave(enter()); println(\"@\", depth);";

/// The function `here` as the model runs it. It is empty, because the model has no `runtime.Callers`. Neither this
/// version nor [`TRACING_HERE`] can be inlined, so the rest of the program is compiled the same way with both.
const EMPTY_HERE: &str = "//go:noinline\nfunc here() {}\n";
/// The function `here` as real Go runs it. It prints the program's own active calls, and any panic among them, as `@@
/// name:line name:line` with the innermost first.
const TRACING_HERE: &str = r#"//go:noinline
func here() {
	callers := make([]uintptr, 1000)
	frames := tracer.CallersFrames(callers[:tracer.Callers(2, callers)])
	print("@@")
	_, own, _, _ := tracer.Caller(0)
	for more := true; more; {
		var frame tracer.Frame
		frame, more = frames.Next()
		if frame.File == own || frame.Function == "runtime.gopanic" {
			print(" ", frame.Function, ":", frame.Line)
		}
	}
	println()
}
"#;

/// The offset just after the opening brace of each function and closure. The program must be formatted as by `gofmt`.
fn bodies(program: &str) -> Vec<usize> {
    let body_after = |keyword: usize| {
        let mut open = 0;
        for (at, c) in program[keyword..].char_indices().map(|(at, c)| (keyword + at, c)) {
            let is_type = ["struct ", "interface "].iter().any(|word| program[..at].ends_with(word));
            match c {
                '{' if open == 0 && program[..at].ends_with(' ') && !is_type => return Some(at + 1),
                '(' | '[' | '{' => open += 1,
                ')' | ']' | '}' if open > 0 => open -= 1,
                ')' | ']' | '}' | ',' | '=' | '\n' if open == 0 => return None,
                _ => {}
            }
        }
        None
    };
    let keywords = ["func ", "func("].into_iter().flat_map(|keyword| program.match_indices(keyword));
    let bodies: std::collections::BTreeSet<_> = keywords.filter_map(|(at, _)| body_after(at)).collect();
    bodies.into_iter().collect()
}

/// Makes the program count its own calls, and checks that each step lists that many. The counting uses `defer`, which
/// keeps every function from being inlined. So this also checks that inlining does not show in a stack: the original
/// program's `steps` must have the same stacks as the counting program's. `output` is the original's output.
pub(super) fn depth_faults(program: &str, steps: &[Frame], output: &str, target: Target) -> Result<Faults, Verdict> {
    let counts = Vec::from_iter(bodies(program).into_iter().map(|body| (body, COUNT.to_owned())));
    let counting = with_insertions(program, &counts) + COUNTER;
    let hidden = vec![(counting.len() - COUNTER.len()..counting.len()).into()];
    let counted = run(&counting, target, crate::go::ShownViews { hidden, ..stepper() })
        .map_err(|error| Verdict::of_error(&counting, &error))?;
    let mut faults = Faults::new();
    for step in counted.steps.iter().filter(|step| printed_expression(step).is_some() && step.step.omitted_calls == 0) {
        let calls = Vec::from_iter(step.step.calls.iter().filter(|call| !call.is_loop_body).map(|call| &call.function));
        if calls.len().to_string() != printed_value(step) {
            faults.push(format!("a step has the calls {calls:?}, but {} are under way", printed_value(step)));
        }
    }
    let stacks = |program: &str, steps: &[Frame]| {
        let is_own = |step: &&Frame| {
            !["defer leave", "return", "println(\"@"].iter().any(|start| step.statement.starts_with(start))
        };
        let stack = |step: &Frame| {
            let place =
                |call: &Call| (call.function.clone(), call.at.as_ref().map(|at| line_of(program, at.span.start)));
            Vec::from_iter(step.step.calls.iter().map(place))
        };
        // After the first gap, only statements that grow a slice are sure to have steps, and those may differ between
        // the two programs.
        let early = steps.iter().take_while(|step| !step.step.follows_gap);
        Vec::from_iter(early.filter(|step| is_after_statement(step)).filter(is_own).map(stack))
    };
    // Without inlining a slice may get another capacity, and the program may then take another path. So the stacks are
    // compared only if the output is the same, and only for as long as the same lines run.
    if without_lines(&counted.output, "@ ") == output {
        let pairs = stacks(program, steps).into_iter().zip(stacks(&counting, &counted.steps));
        let line = |stack: &[(String, Option<usize>)]| stack.last().map(|(_, line)| *line);
        let differing = pairs.take_while(|(own, other)| line(own) == line(other)).find(|(own, other)| own != other);
        faults.extend(
            differing.map(|(own, other)| format!("a step has the stack {own:?}, and {other:?} without inlining")),
        );
    }
    Ok(faults)
}

/// Runs the program with added prints on both the model and real Go. The output must be the same, and at each print the
/// step must show the call stack that real Go reports.
pub(super) fn real_faults(oracle: &Oracle, program: &str, target: Target) -> Result<Faults, Verdict> {
    let modelled = |program: &str| run(program, target, stepper()).map_err(|error| Verdict::of_error(program, &error));
    let with_here = format!("{program}{EMPTY_HERE}");
    let with_prints = prints::add(&with_here, &modelled(&with_here)?.steps, "; here()", target);
    let tracing = with_prints.replace(EMPTY_HERE, TRACING_HERE).replacen(
        "package main",
        "package main; import tracer \"runtime\"",
        1,
    );
    let (own, real) = (
        modelled(&with_prints)?,
        oracle.output(&tracing, target).map_err(|reason| Verdict::Wrong(format!("{reason}:\n{with_prints}")))?,
    );
    let mut faults = traced_stack_faults(&with_prints, &own.steps, &real);
    faults.extend(prints::value_faults(&own.steps));
    if without_lines(&real, "@@") != own.output {
        faults.push(format!("real Go prints something else for the program with its added prints:\n{with_prints}"));
    }
    Ok(faults)
}

/// Returns `output` with each occurrence of `start` removed, along with the rest of its line.
fn without_lines(output: &str, start: &str) -> String {
    let mut pieces = output.split(start);
    let first = pieces.next().unwrap_or_default();
    [first].into_iter().chain(pieces.map(|piece| piece.split_once('\n').map_or("", |(_, rest)| rest))).collect()
}

/// Checks that the step of each call of `here` matches one of the stacks that real Go printed on that line. `real` is
/// the output of the real run.
fn traced_stack_faults(with_prints: &str, steps: &[Frame], real: &str) -> Faults {
    let mut traces = BTreeMap::<usize, Vec<Vec<(&str, usize)>>>::new();
    for trace in real.lines().filter_map(|line| line.split_once("@@ ")) {
        let frames = trace.1.split(' ').filter_map(|frame| frame.rsplit_once(':'));
        let frames = Vec::from_iter(frames.filter_map(|(name, line)| Some((name, line.parse().ok()?))));
        // Code that runs before `main` has no steps, so its stacks are skipped.
        if frames.iter().any(|(name, _)| *name == "main.main") {
            traces.entry(frames[0].1).or_default().push(frames);
        }
    }
    let agrees = |call: &Call, (name, line): (&str, usize)| {
        let function = call.function.split(" #").next().unwrap_or_default();
        let is_named = function == "func" || call.is_loop_body || name.trim_end_matches("[...]").ends_with(function);
        let lines = |at: &crate::trace::Quote| line_of(with_prints, at.span.start)..=line_of(with_prints, at.span.end);
        // When generic code is called through a function value, real Go reports the line that made the value, such as
        // `v := f[int]`, and not the line of the call.
        let makes_value = with_prints.lines().nth(line - 1).is_some_and(|text| {
            let statements = text.split("; ").filter(|statement| statement.contains(":= "));
            statements.map(str::trim_end).any(|statement| !statement.ends_with([')', '{']))
        });
        is_named && (makes_value || call.at.as_ref().is_some_and(|at| lines(at).contains(&line)))
    };
    let is_trace_of = |step: &Frame, trace: &[(&str, usize)]| {
        let is_written = |(name, _): &(&str, usize)| {
            name.starts_with("main.") && !name.contains("deferwrap") && !name.ends_with("-fm")
        };
        let (mut own, calls) = (trace.iter().rev().copied().filter(is_written), &step.step.calls);
        // Real Go runs deferred calls on top of the calls that have panicked, and a step leaves those calls out. A step
        // of a deep stack omits calls too. In both cases the real stack may have extra entries.
        let may_skip = trace.iter().any(|(name, _)| *name == "runtime.gopanic") || step.step.omitted_calls > 0;
        calls.iter().all(|call| {
            if may_skip {
                own.any(|frame| agrees(call, frame))
            } else {
                own.next().is_some_and(|frame| agrees(call, frame))
            }
        }) && (may_skip || own.next().is_none())
    };
    let calls_of_here = steps.iter().filter(|step| step.statement == "here()" && is_after_statement(step));
    let fault = |step: &Frame| {
        let line = line_of(with_prints, step.step.calls.last()?.at.as_ref()?.span.start);
        let real = traces.get(&line).map_or(&[][..], Vec::as_slice);
        let stack = Vec::from_iter(
            step.step
                .calls
                .iter()
                .map(|call| (&call.function, call.at.as_ref().map(|at| line_of(with_prints, at.span.start)))),
        );
        (!real.iter().any(|trace| is_trace_of(step, trace)))
            .then(|| format!("a step has the stack {stack:?}, and real Go {:?}", real.first()))
    };
    calls_of_here.filter_map(fault).collect()
}
