//! Checks the call stacks of the steps, and their marked lines.

use std::collections::BTreeMap;

use super::probes::{self, is_after_statement, printed_expression, printed_value};
use super::{Faults, Oracle, Verdict, line_of, run, stepper, with_insertions};
use crate::runtime::Target;
use crate::trace::{Call, Frame};

/// Counts the calls under way. Every function of the program starts with `defer leave(enter())`.
const COUNTER: &str =
    "var depth int; func enter() int { depth++; return depth - 1 }; func leave(outer int) { depth = outer }\n";
const COUNT: &str = " defer leave(enter()); println(\"@\", depth);";

/// The model can't list its calls, so its `here` is empty. Neither version is inlined, so both programs compile alike.
const EMPTY_HERE: &str = "//go:noinline\nfunc here() {}\n";
/// For real Go. It prints the program's own calls, and any panic among them, as `@@ name:line name:line`, the innermost first.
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

/// Where the body of each function and function literal starts. The program is formatted as by `gofmt`.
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

/// Has the program count its own calls, and compares. That keeps every call from being inlined, so the `steps` of the
/// program as it is, with its `output`, must then have the same stacks as those of the one that counts.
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
        // After a gap, only the statements that grow a slice have steps, and those need not be the same.
        let early = steps.iter().take_while(|step| !step.step.follows_gap);
        Vec::from_iter(early.filter(|step| is_after_statement(step)).filter(is_own).map(stack))
    };
    // Without inlining a slice may get another capacity, and the program may then take another way.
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

/// Runs the program with its probes on real Go, which must print the same, and have the same calls under way at each.
pub(super) fn real_faults(oracle: &Oracle, program: &str, target: Target) -> Result<Faults, Verdict> {
    let modelled = |program: &str| run(program, target, stepper()).map_err(|error| Verdict::of_error(program, &error));
    let with_here = format!("{program}{EMPTY_HERE}");
    let probed = probes::add(&with_here, &modelled(&with_here)?.steps, "; here()", target);
    let tracing =
        probed.replace(EMPTY_HERE, TRACING_HERE).replacen("package main", "package main; import tracer \"runtime\"", 1);
    let (own, real) = (
        modelled(&probed)?,
        oracle.output(&tracing, target).map_err(|reason| Verdict::Wrong(format!("{reason}:\n{probed}")))?,
    );
    let mut faults = traced_stack_faults(&probed, &own.steps, &real);
    faults.extend(probes::value_faults(&own.steps));
    if without_lines(&real, "@@") != own.output {
        faults.push(format!("real Go prints something else for the program with its probes:\n{probed}"));
    }
    Ok(faults)
}

/// `output` without the text from each `start` to the end of its line.
fn without_lines(output: &str, start: &str) -> String {
    let mut pieces = output.split(start);
    let first = pieces.next().unwrap_or_default();
    [first].into_iter().chain(pieces.map(|piece| piece.split_once('\n').map_or("", |(_, rest)| rest))).collect()
}

/// Compares the `steps` of `probed` with the traces in its `real` output.
fn traced_stack_faults(probed: &str, steps: &[Frame], real: &str) -> Faults {
    let mut traces = BTreeMap::<usize, Vec<Vec<(&str, usize)>>>::new();
    for trace in real.lines().filter_map(|line| line.split_once("@@ ")) {
        let frames = trace.1.split(' ').filter_map(|frame| frame.rsplit_once(':'));
        let frames = Vec::from_iter(frames.filter_map(|(name, line)| Some((name, line.parse().ok()?))));
        // What runs before `main` has no steps.
        if frames.iter().any(|(name, _)| *name == "main.main") {
            traces.entry(frames[0].1).or_default().push(frames);
        }
    }
    let agrees = |call: &Call, (name, line): (&str, usize)| {
        let function = call.function.split(" #").next().unwrap_or_default();
        let is_named = function == "func" || call.is_loop_body || name.trim_end_matches("[...]").ends_with(function);
        let lines = |at: &crate::trace::Quote| line_of(probed, at.span.start)..=line_of(probed, at.span.end);
        // For a call through a value of generic code, Go gives the line that made the value, such as `v := f[int]`.
        let makes_value = probed.lines().nth(line - 1).is_some_and(|text| {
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
        // Go runs deferred calls on top of the calls that have panicked. A step leaves those out, as they are over.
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
        let line = line_of(probed, step.step.calls.last()?.at.as_ref()?.span.start);
        let real = traces.get(&line).map_or(&[][..], Vec::as_slice);
        let stack = Vec::from_iter(
            step.step
                .calls
                .iter()
                .map(|call| (&call.function, call.at.as_ref().map(|at| line_of(probed, at.span.start)))),
        );
        (!real.iter().any(|trace| is_trace_of(step, trace)))
            .then(|| format!("a step has the stack {stack:?}, and real Go {:?}", real.first()))
    };
    calls_of_here.filter_map(fault).collect()
}
