//! Prints that tell whether the values in a step, and in prose, are those that the program holds.
//!
//! ```go
//! s = append(s, 1); println("@", len(s)); if len(s) > 0 { println("@", s[0]) }
//! ```
//!
//! The built-in `println` makes nothing escape and is cheap to inline, so the program stays much as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Faults, Verdict, line_of, run, with_insertions};
use crate::diagnostic::Span;
use crate::go::{Inquiry, ShownViews, Source};
use crate::limits::Budget;
use crate::runtime::Target;
use crate::trace::{Frame, Occasion, Refers, Scope, Value};

const PRINT: &str = "println(\"@\", ";
/// The comment that holds an expression which overwrites a slice's elements, for a value in prose to evaluate.
const OVERWRITE: &str = "/*overwrite ";

/// The expression that `step` prints, if it is that of a probe.
pub(super) fn printed_expression(step: &Frame) -> Option<&str> {
    step.statement.strip_prefix(PRINT)?.strip_suffix(')').filter(|_| is_after_statement(step))
}

pub(super) fn is_after_statement(step: &Frame) -> bool {
    matches!(step.occasion, Occasion::After | Occasion::Inside(_) | Occasion::Returned)
}

/// What the probe of `step` has printed.
pub(super) fn printed_value(step: &Frame) -> &str {
    step.step.printed.rsplit_once("@ ").map_or("", |(_, value)| value.trim_end_matches('\n'))
}

fn statement_of(step: &Frame) -> Option<Span> {
    Some(step.step.calls.last()?.at.as_ref()?.span).filter(|_| is_after_statement(step))
}

/// What `println` would print for a value that a view shows as `text`, where that is plain.
fn as_printed(text: &str) -> Option<String> {
    let between =
        |quote: char| text.strip_prefix(quote)?.strip_suffix(quote).filter(|text| !text.contains(['\\', '…']));
    if text.parse::<i128>().is_ok() || ["true", "false"].contains(&text) {
        return Some(text.to_owned());
    }
    let character = between('\'').and_then(|inner| inner.parse::<char>().ok());
    character.map(|c| u32::from(c).to_string()).or(between('"').map(str::to_owned))
}

/// The variables of the innermost call that are not shadowed.
fn own_values(step: &Frame) -> impl Iterator<Item = &Value> {
    let variables = step.step.calls.last().into_iter().flat_map(|call| &call.variables);
    BTreeMap::from_iter(variables.map(|variable| (&variable.value.name, &variable.value))).into_values()
}

/// What `step` states of the running function's variables: for each Go expression, what it would print, and the
/// condition under which it can't panic.
fn statements(step: &Frame) -> BTreeMap<String, (String, String)> {
    let mut stated = BTreeMap::new();
    let mut state = |expression: String, value: String, guard: String| stated.insert(expression, (value, guard));
    let always = || "true".to_owned();
    for Value { name, text, header, is_nil, .. } in own_values(step) {
        if let Some(header) = header {
            state(format!("len({name})"), header.len.to_string(), always());
            state(format!("cap({name})"), header.cap.to_string(), always());
        }
        if header.is_some() || text == "nil" || text == "func" || text.ends_with(")(nil)") {
            state(format!("{name} == nil"), (*is_nil || text == "nil").to_string(), always());
        } else if let Some(value) = as_printed(text).filter(|_| !text.contains('.') || text.starts_with('"')) {
            state(name.clone(), value, always());
        }
    }
    let function = step.step.calls.last().map(|call| call.function.clone()).unwrap_or_default();
    let scope = if function == "main" { Scope::Main } else { Scope::Call(function) };
    let is_path = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c)) && !name.ends_with(".buf");
    for reference in step.variables.iter().filter(|own| own.scope == scope && !own.is_shadowed && is_path(&own.name)) {
        let (name, Some((number, within))) = (&reference.name, reference.refers.cells()) else { continue };
        let array = step.arrays.iter().find(|array| array.number == number).expect("a reference's array is drawn");
        for (cell, value) in array.cells.iter().filter_map(|cell| Some((cell, as_printed(&cell.text)?))) {
            let Some(index) = cell.index.checked_sub(within.start) else { continue };
            match reference.refers {
                Refers::Element(..) if index == 0 && array.element == "int" => {
                    state(format!("*{name}"), value, format!("{name} != nil"))
                }
                Refers::Slice(_, _, header) if index >= header.len && index < header.cap => {
                    state(format!("{name}[:cap({name})][{index}]"), value, format!("cap({name}) > {index}"))
                }
                Refers::Slice(..) | Refers::Substring(..) if within.contains(&cell.index) => {
                    state(format!("{name}[{index}]"), value, format!("len({name}) > {index}"))
                }
                _ => None,
            };
        }
    }
    stated
}

/// Adds probes to about half of the statements that have `steps`. An empty one goes before the statement, so that a
/// step shows the state at its start.
pub(super) fn add(program: &str, steps: &[Frame], after_print: &str, target: Target) -> String {
    let (mut insertions, mut seen) = (Vec::new(), BTreeSet::new());
    for (step, span) in steps.iter().filter_map(|step| Some((step, statement_of(step)?))) {
        let is_chosen = |text: &str, one_in: u64| FxBuildHasher.hash_one((span, text)) % one_in == 0;
        if !seen.insert(span.start) || !is_chosen("", 2) || step.statement.starts_with("return") {
            continue;
        }
        insertions.push((span.start, format!("{PRINT}0); ")));
        let stated = statements(step);
        let chosen = stated.iter().filter(|(expression, _)| is_chosen(expression, 1 + stated.len() as u64 / 4));
        for (expression, (_, guard)) in chosen {
            let print = format!("{PRINT}{expression}){after_print}");
            insertions.push((
                span.end,
                if guard == "true" { format!("; {print}") } else { format!("; if {guard} {{ {print} }}") },
            ));
        }
        if let Some(Value { name, .. }) = own_values(step).find(|value| value.header.is_some()) {
            let overwrite = format!("len(append({name}[:0], {name}[len({name})/2:]...))");
            insertions.push((span.end, format!("; {PRINT}0){OVERWRITE}{overwrite}*/")));
        }
    }
    // A step does not tell a variable's type, and Go can't print an interface or take the length of any type parameter.
    loop {
        let probed = with_insertions(program, &insertions);
        let Err(error) =
            Source::whole(&probed, ShownViews::default(), true).and_then(|source| source.run(target, &Budget::whole()))
        else {
            return probed;
        };
        let (line, before) = (line_of(&probed, error.span.start), insertions.len());
        insertions.retain(|(offset, _)| line_of(program, *offset) != line);
        if insertions.len() == before {
            return probed;
        }
    }
}

/// Compares what the step of each probe states with what the probe has printed.
pub(super) fn value_faults(steps: &[Frame]) -> impl Iterator<Item = String> {
    steps.iter().filter_map(|step| {
        let expression = printed_expression(step)?;
        let ((stated, _), printed) = (statements(step).remove(expression)?, printed_value(step));
        // Before Go 1.26 the built-in print has a form of its own for a float, such as +6.400000e+001.
        let is_same = stated == printed || printed.contains("e+") && stated.parse::<f64>().is_ok();
        (!is_same).then(|| format!("a step has {stated} for {expression}, but the program prints {printed}"))
    })
}

/// Reading a capacity can change it. A step must have the figure that one print shows, as the capacity or in its note.
pub(super) fn capacity_faults(program: &str, steps: &[Frame], target: Target) -> Faults {
    let mut seen = BTreeSet::new();
    let mut firsts: Vec<_> = steps
        .iter()
        .take_while(|step| !step.step.follows_gap)
        .filter_map(|step| Some((step, statement_of(step).filter(|span| seen.insert(span.start))?)))
        .filter(|(step, _)| !step.statement.starts_with("return") && step.statement.contains("append"))
        .flat_map(|(step, span)| own_values(step).map(move |value| (step, span, value)))
        .filter(|(step, _, value)| value.header.is_some() && step.statement.starts_with(&format!("{} =", value.name)))
        .collect();
    firsts.sort_by_key(|(.., value)| value.cap_if_read.is_none());
    let fault = |(step, span, Value { name, .. }): (&Frame, Span, &Value)| {
        let first_probe = |measure: &str| {
            let probed = with_insertions(program, &[(span.end, format!("; {PRINT}{measure}({name}))"))]);
            run(&probed, target, super::stepper())
                .ok()?
                .steps
                .into_iter()
                .find(|step| printed_expression(step).is_some())
        };
        // Any print can keep its function from being inlined. One of the length costs as much, and reads no capacity.
        let (unread, read) = (first_probe("len")?, first_probe("cap")?);
        let value = own_values(&unread).find(|value| value.name == *name)?;
        let (stated, printed) = (value.cap_if_read.unwrap_or(value.header?.cap), printed_value(&read));
        (printed != stated.to_string())
            .then(|| format!("after `{}`, a step has cap {stated}, but a print shows {printed}", step.statement))
    };
    firsts.into_iter().take(2).filter_map(fault).collect()
}

/// Asks for each probe's expression as a value in prose. It must be what the probe prints, and no value may change the
/// program's `output`, not even one that overwrites a slice.
pub(super) fn prose_faults(probed: &str, output: &str, target: Target) -> Result<Faults, Verdict> {
    let refused = |error| Verdict::of_error(probed, &error);
    let (mut source, mut asked) = (Source::whole(probed, ShownViews::default(), true).map_err(refused)?, Vec::new());
    for (start, _) in probed.match_indices(PRINT) {
        let (expression, mut open) = (start + PRINT.len(), 1);
        let mut closes = |c: char| {
            open += i32::from(c == '(') - i32::from(c == ')');
            open == 0
        };
        let end = expression + probed[expression..].find(&mut closes).expect("a probe ends");
        let expression = Span::new(expression, end);
        asked.push((expression, source.inquire(end + 1, Inquiry::Prose(expression)).map_err(refused)?));
        if let Some((overwrite, _)) = probed[end + 1..].strip_prefix(OVERWRITE).and_then(|rest| rest.split_once("*/")) {
            let start = end + 1 + OVERWRITE.len();
            source.inquire(end + 1, Inquiry::Prose(Span::new(start, start + overwrite.len()))).map_err(refused)?;
        }
    }
    let ran = source.run(target, &Budget::whole()).map_err(refused)?;
    let mut faults = Vec::from_iter((ran.output != output).then(|| "values in prose change the output".to_owned()));
    for (expression, number) in asked {
        for (turn, seen) in ran.answers[number].executions.iter().filter_map(|turn| Some((turn, turn.values.first()?)))
        {
            // `fmt` calls a value's `String` method, and the built-in print does not.
            let text = seen.text.as_deref().filter(|text| as_printed(text).is_some());
            if text.is_some_and(|text| turn.printed != format!("@ {text}\n"))
                && !turn.printed.contains("e+")
                && !probed.contains(") String() string")
            {
                faults.push(format!(
                    "prose has {text:?} for {}, but a print shows {:?}",
                    &probed[expression.range()],
                    turn.printed
                ));
            }
        }
    }
    Ok(faults)
}
