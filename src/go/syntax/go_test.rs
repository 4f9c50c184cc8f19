//! Finds the functions that `go test` would run, in a block that has nothing else to run.

use std::rc::Rc;

use super::ast::{Entry, Example, FuncDecl, Ident};
use super::lexer::Comment;
use super::parser::Parser;

impl Parser<'_> {
    /// The tests, examples and benchmarks among `funcs`, if there is a test or a benchmark.
    ///
    /// As in `go test`, every function with such a name then counts, and the checker rejects one with a wrong signature.
    pub(super) fn tests(&self, funcs: &[Rc<FuncDecl>]) -> Option<Entry> {
        let named = |prefix| funcs.iter().filter(move |func| is_named_for_go_test(func, prefix));
        let has_any = |prefix, parameter| named(prefix).any(|func| self.takes_pointer_to(func, parameter));
        let names = |prefix| named(prefix).map(|func| func.name.clone()).collect::<Vec<Ident>>();
        (has_any("Test", "T") || has_any("Benchmark", "B")).then(|| Entry::Tests {
            tests: names("Test"),
            examples: funcs.iter().filter(|func| is_example(func)).filter_map(|func| self.example(func)).collect(),
            benchmarks: names("Benchmark"),
        })
    }

    /// Whether the one parameter of `func` is a pointer to the type with this `name`.
    fn takes_pointer_to(&self, func: &FuncDecl, name: &str) -> bool {
        let [only] = &func.signature.params[..] else { return false };
        let ty = &self.source[only.ty.span.range()];
        only.names.len() <= 1 && ty.starts_with('*') && ty.rsplit(['.', '*']).next() == Some(name)
    }

    /// The `Example…` functions that run, if `funcs` has any. As in `go test`, they are those with an `// Output:`
    /// comment. If none has that comment, all of them run.
    pub(super) fn examples(&self, funcs: &[Rc<FuncDecl>]) -> Option<Entry> {
        let has_output = |func: &&Rc<FuncDecl>| self.source[func.body.span.range()].to_lowercase().contains("output:");
        let (checked, others): (Vec<_>, Vec<_>) = funcs.iter().filter(|func| is_example(func)).partition(has_output);
        let run = if checked.is_empty() { others } else { checked };
        (!run.is_empty()).then(|| Entry::Examples(run.into_iter().map(|func| func.name.clone()).collect()))
    }

    /// Reads the output that an example must print from its last comment (`exampleOutput` in `go/doc/example.go`).
    /// Without such a comment, the example does not run.
    fn example(&self, func: &FuncDecl) -> Option<Example> {
        let inside = |comment: &&Comment| func.body.span.range().contains(&comment.span.start);
        let comments = Vec::from_iter(self.comments.iter().filter(inside));
        let are_together = |above: &&Comment, below: &&Comment| {
            let between = &self.source[above.span.end..below.span.start];
            between.trim().is_empty() && between.matches('\n').count() <= usize::from(!above.trailing)
        };
        let mut lines = Vec::new();
        for comment in comments.chunk_by(are_together).last()? {
            let text = &self.source[comment.span.range()];
            let text = text.strip_prefix("// ").or(text.strip_prefix("//")).unwrap_or_else(|| &text[2..text.len() - 2]);
            lines.extend(text.split('\n').map(str::trim_end));
        }
        // Several empty lines count as one.
        lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
        let text = lines.join("\n").trim().to_owned() + "\n";
        let (heading, output) = text.split_once(':')?;
        let is_unordered = heading.eq_ignore_ascii_case("unordered output");
        let output = output.trim_start_matches(' ');
        let output = output.strip_prefix('\n').unwrap_or(output).to_owned();
        let example = Example { name: func.name.clone(), body: func.body.span, output, is_unordered };
        (is_unordered || heading.eq_ignore_ascii_case("output")).then_some(example)
    }
}

/// Whether `func` is not a method, and its name is `prefix` and then anything but a small letter.
fn is_named_for_go_test(func: &FuncDecl, prefix: &str) -> bool {
    func.receiver.is_none()
        && func.name.name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

fn is_example(func: &FuncDecl) -> bool {
    is_named_for_go_test(func, "Example")
        && func.type_params.is_empty()
        && func.signature.params.is_empty()
        && func.signature.results.is_empty()
}
