//! Adds prints to a program, to check that the values in its steps and in prose are those that the program really
//! holds.
//!
//! After the step of an append has shown `s`, the program may become:
//!
//! ```go
//! s = append(s, 1); println("@", len(s)); if len(s) > 0 { println("@", s[0]) }
//! ```
//!
//! The built-in `println` makes nothing escape and adds little to an inlining cost, so the program is compiled much as
//! before.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Faults, Verdict, line_of, run, with_insertions};
use crate::diagnostic::Span;
use crate::go::{Inquiry, ShownViews, Source};
use crate::limits::Budget;
use crate::runtime::Target;
use crate::trace::{Frame, Occasion, Refers, Scope, Value};

/// The start of every added print. The `@` tells its output from the program's own.
const PRINT: &str = "println(\"@\", ";
/// The start of a comment that holds an expression which overwrites a slice's elements. [`prose_faults`] evaluates that
/// expression as a value in prose, to check that doing so does not affect the program.
const OVERWRITE: &str = "/*overwrite ";
/// The approximate number of prints that are added after one statement, if its step shows enough to choose from.
const PRINTS_PER_STATEMENT: u64 = 4;
/// How many appends of a program have their capacity checked. Each check runs the program twice more.
const CHECKED_CAPACITIES: usize = 2;

/// If `step` is that of an added print, returns the expression that it prints.
pub(super) fn printed_expression(step: &Frame) -> Option<&str> {
    step.statement.strip_prefix(PRINT)?.strip_suffix(')').filter(|_| is_after_statement(step))
}

/// Whether `step` shows the state just after a whole statement, and not after a header or at the start of a call.
pub(super) fn is_after_statement(step: &Frame) -> bool {
    matches!(step.occasion, Occasion::After | Occasion::Inside(_) | Occasion::Returned)
}

/// The text that the added print of `step` has printed for its expression.
pub(super) fn printed_value(step: &Frame) -> &str {
    step.step.printed.rsplit_once("@ ").map_or("", |(_, value)| value.trim_end_matches('\n'))
}

/// The position of the statement that has just finished at `step`, if one has.
fn statement_of(step: &Frame) -> Option<Span> {
    Some(step.step.calls.last()?.at.as_ref()?.span).filter(|_| is_after_statement(step))
}

/// What `println` prints for a value that a view shows as `text`. Returns `None` unless the value is an integer, a
/// boolean, or a character or string that is shown in full and without escapes.
fn as_printed(text: &str) -> Option<String> {
    let between =
        |quote: char| text.strip_prefix(quote)?.strip_suffix(quote).filter(|text| !text.contains(['\\', '…']));
    if text.parse::<i128>().is_ok() || ["true", "false"].contains(&text) {
        return Some(text.to_owned());
    }
    let character = between('\'').and_then(|inner| inner.parse::<char>().ok());
    character.map(|c| u32::from(c).to_string()).or(between('"').map(str::to_owned))
}

/// The variables of the innermost call, without those that are shadowed.
fn own_values(step: &Frame) -> impl Iterator<Item = &Value> {
    let variables = step.step.calls.last().into_iter().flat_map(|call| &call.variables);
    BTreeMap::from_iter(variables.map(|variable| (&variable.value.name, &variable.value))).into_values()
}

/// Something that a step says about one Go expression.
struct StatedValue {
    /// What `println` should print for the expression.
    value: String,
    /// A Go condition under which evaluating the expression can't panic.
    guard: String,
}

/// What `step` says about the running function's variables and their elements, by the Go expression for each.
fn stated_values(step: &Frame) -> BTreeMap<String, StatedValue> {
    let mut stated = BTreeMap::new();
    let mut state =
        |expression: String, value: String, guard: String| stated.insert(expression, StatedValue { value, guard });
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

/// Returns `program` with prints added after about half of the statements that have `steps`. A hash makes the choice,
/// so it is the same every time. Each such statement also gets a print of 0 before it, whose step shows the state at
/// the statement's start. The code in `after_print` is put after each print of a value.
pub(super) fn add(program: &str, steps: &[Frame], after_print: &str, target: Target) -> String {
    let (mut insertions, mut seen) = (Vec::new(), BTreeSet::new());
    for (step, span) in steps.iter().filter_map(|step| Some((step, statement_of(step)?))) {
        let is_chosen = |text: &str, one_in: u64| FxBuildHasher.hash_one((span, text)) % one_in == 0;
        if !seen.insert(span.start) || !is_chosen("", 2) || step.statement.starts_with("return") {
            continue;
        }
        insertions.push((span.start, format!("{PRINT}0); ")));
        let stated = stated_values(step);
        let one_in = 1 + stated.len() as u64 / PRINTS_PER_STATEMENT;
        let chosen = stated.iter().filter(|(expression, _)| is_chosen(expression, one_in));
        for (expression, StatedValue { guard, .. }) in chosen {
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
    // A step does not give a variable's type, so some prints may be rejected, such as that of an interface or of the
    // length of a type parameter. Remove the prints of each line that has an error, until the program runs.
    loop {
        let with_prints = with_insertions(program, &insertions);
        let Err(error) = Source::whole(&with_prints, ShownViews::default(), true)
            .and_then(|source| source.run(target, &Budget::whole()))
        else {
            return with_prints;
        };
        let (line, before) = (line_of(&with_prints, error.span.start), insertions.len());
        insertions.retain(|(offset, _)| line_of(program, *offset) != line);
        if insertions.len() == before {
            return with_prints;
        }
    }
}

/// Checks that each added print has printed the value that its own step shows.
pub(super) fn value_faults(steps: &[Frame]) -> impl Iterator<Item = String> {
    steps.iter().filter_map(|step| {
        let expression = printed_expression(step)?;
        let (stated, printed) = (stated_values(step).remove(expression)?.value, printed_value(step));
        // Before Go 1.26, `println` writes a float as `+6.400000e+001`, so such a value is not compared.
        let is_same = stated == printed || printed.contains("e+") && stated.parse::<f64>().is_ok();
        (!is_same).then(|| format!("a step has {stated} for {expression}, but the program prints {printed}"))
    })
}

/// Checks the capacities that steps show after an append. From Go 1.26, reading `cap(s)` can change how `s` grows. The
/// capacity that one added print shows must therefore be either the step's capacity, or the one that the step's note
/// gives for that case.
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
        let first_print = |measure: &str| {
            let with_prints = with_insertions(program, &[(span.end, format!("; {PRINT}{measure}({name}))"))]);
            run(&with_prints, target, super::stepper())
                .ok()?
                .steps
                .into_iter()
                .find(|step| printed_expression(step).is_some())
        };
        // Any print can keep its function from being inlined. So the step to compare comes from a program that prints
        // `len(s)`, which has the same inlining cost but does not read the capacity.
        let (unread, read) = (first_print("len")?, first_print("cap")?);
        let value = own_values(&unread).find(|value| value.name == *name)?;
        let (stated, printed) = (value.cap_if_read.unwrap_or(value.header?.cap), printed_value(&read));
        (printed != stated.to_string())
            .then(|| format!("after `{}`, a step has cap {stated}, but a print shows {printed}", step.statement))
    };
    firsts.into_iter().take(CHECKED_CAPACITIES).filter_map(fault).collect()
}

/// Evaluates the expression of each added print as a value in prose, and checks that this gives what the print shows.
/// Also checks that values in prose leave the program's `output` unchanged, even those that overwrite a slice.
pub(super) fn prose_faults(with_prints: &str, output: &str, target: Target) -> Result<Faults, Verdict> {
    let refused = |error| Verdict::of_error(with_prints, &error);
    let (mut source, mut asked) =
        (Source::whole(with_prints, ShownViews::default(), true).map_err(refused)?, Vec::new());
    for (start, _) in with_prints.match_indices(PRINT) {
        let (expression, mut open) = (start + PRINT.len(), 1);
        let mut closes = |c: char| {
            open += i32::from(c == '(') - i32::from(c == ')');
            open == 0
        };
        let end = expression + with_prints[expression..].find(&mut closes).expect("a print ends");
        let expression = Span::new(expression, end);
        asked.push((expression, source.inquire(end + 1, Inquiry::Prose(expression)).map_err(refused)?));
        if let Some((overwrite, _)) =
            with_prints[end + 1..].strip_prefix(OVERWRITE).and_then(|rest| rest.split_once("*/"))
        {
            let start = end + 1 + OVERWRITE.len();
            source.inquire(end + 1, Inquiry::Prose(Span::new(start, start + overwrite.len()))).map_err(refused)?;
        }
    }
    let ran = source.run(target, &Budget::whole()).map_err(refused)?;
    let mut faults = Vec::from_iter((ran.output != output).then(|| "values in prose change the output".to_owned()));
    for (expression, number) in asked {
        for (turn, seen) in ran.answers[number].executions.iter().filter_map(|turn| Some((turn, turn.values.first()?)))
        {
            // A value in prose is formatted by `fmt`, which differs from `println` for floats and for types with a
            // `String` method. Those cases are not compared.
            let text = seen.text.as_deref().filter(|text| as_printed(text).is_some());
            if text.is_some_and(|text| turn.printed != format!("@ {text}\n"))
                && !turn.printed.contains("e+")
                && !with_prints.contains(") String() string")
            {
                faults.push(format!(
                    "prose has {text:?} for {}, but a print shows {:?}",
                    &with_prints[expression.range()],
                    turn.printed
                ));
            }
        }
    }
    Ok(faults)
}
