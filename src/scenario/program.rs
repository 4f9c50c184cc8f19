//! Writes the Go program that a settings block stands for, and the output that this program prints.
//!
//! The `code` view shows the program, and `verify` runs it with real Go. Every name that the program uses must be listed in
//! `RESERVED` in `settings/book.rs`, so that a book can't give the same name to one of its own types.

use super::Scenario;
use crate::runtime::{Header, LanguageFeature, Storage};
use crate::settings::Need;
use crate::trace::SliceHistory;

/// What the program prints: a line for each growth, after a line with the element's size and alignment if `with_layout`.
pub(super) fn output(slice: &SliceHistory, with_layout: bool) -> String {
    let mut output = String::new();
    if with_layout {
        output += &format!("size {}, align {}\n", slice.element.growth.size, slice.element.align);
    }
    for growth in &slice.growths {
        output += &format!("len {}: cap {} -> {}\n", growth.new.len, growth.old.cap, growth.new.cap);
    }
    output
}

impl Scenario<'_> {
    /// The source of a whole Go program that makes the appends and prints each growth.
    pub(crate) fn program(&self) -> String {
        let ty = &self.element.element.name;
        let Header { len, cap } = self.start();
        let mut imports = self.element.imports.clone();
        let mut main = Vec::new();
        imports.insert("fmt");
        if self.settings.needs(Need::PrintedLayout) {
            imports.insert("unsafe");
            main.push(format!(
                "fmt.Printf(\"size %d, align %d\\n\", unsafe.Sizeof(*new({ty})), unsafe.Alignof(*new({ty})))"
            ));
        }
        let mut sections = vec![
            "package main".to_owned(),
            imports.iter().map(|path| format!("import \"{path}\"")).collect::<Vec<_>>().join("\n"),
        ];
        if self.element.uses_any && !self.target.has(LanguageFeature::Generics) {
            sections.push("type any interface{}".to_owned());
        }
        sections.extend(
            self.element.declarations.iter().map(|named| format!("type {} {}", named.name, named.definition.trim())),
        );
        let own_slice = [format!("var s []{ty}")];
        match self.storage {
            Storage::Heap => {
                sections.push(format!("// A package-level slice always grows on the heap.\nvar s []{ty}"));
                if cap > 0 {
                    main.push(format!("s = make([]{ty}, {len}, {cap})"));
                }
                main.extend(self.appends());
            }
            Storage::Local => main.extend(own_slice.into_iter().chain(self.appends())),
            Storage::Returned => {
                let body: Vec<_> = own_slice.into_iter().chain(self.appends()).chain(["return s".to_owned()]).collect();
                sections.extend([
                    format!("var kept []{ty}"),
                    format!("//go:noinline\nfunc build() []{ty} {}", block(&body)),
                ]);
                main.push("kept = build()".to_owned());
            }
        }
        let report = format!(
            "if after != before {}",
            block(&[r#"fmt.Printf("len %d: cap %d -> %d\n", length, before, after)"#.to_owned()])
        );
        sections.extend([
            format!("func main() {}", block(&main)),
            format!("func report(length, before, after int) {}\n", block(&[report])),
        ]);
        sections.join("\n\n")
    }

    /// The statements that append to `s`, with the loop around them and the declarations that they need.
    fn appends(&self) -> Vec<String> {
        let ty = &self.element.element.name;
        let max_int = self.target.arch().max_int();
        let counts: Vec<u64> = (0..self.calls.totals.len()).map(|call| self.calls.appended_by(call)).collect();
        // Before Go 1.20 the compiler rejects a `make` with a constant count whose size in bytes overflows an `int`. Such a
        // count is put in the variable `more`, so that the program compiles and then panics.
        let overflows = |count: u64| count.saturating_mul(self.item().size) > max_int;

        let mut iteration = Vec::new();
        for (call, &count) in counts.iter().enumerate() {
            if overflows(count) {
                iteration.push(format!("more = {count}"));
            }
            let items = if self.is_listed(count) {
                vec!["v"; count as usize].join(", ")
            } else if overflows(count) {
                format!("make([]{ty}, more)...")
            } else {
                format!("make([]{ty}, {count})...")
            };
            let operator = if call == 0 { ":=" } else { "=" };
            iteration.extend([
                format!("before {operator} cap(s)"),
                format!("s = append(s, {items})"),
                "report(len(s), before, cap(s))".to_owned(),
            ]);
        }

        let mut statements = Vec::new();
        if counts.iter().any(|count| self.is_listed(*count)) {
            statements.push(format!("var v {ty}"));
        }
        if counts.iter().any(|count| overflows(*count)) {
            statements.push("var more int".to_owned());
        }
        match self.calls.until {
            Some(until) if until > max_int => {
                statements.push(format!("for int64(len(s)) < {until} {}", block(&iteration)))
            }
            Some(until) => statements.push(format!("for len(s) < {until} {}", block(&iteration))),
            // The compiler gives a returned slice a stack buffer only if it sees a loop or a second append, so the calls go
            // in a loop that runs once.
            None if self.storage == Storage::Returned => {
                statements.push(format!("for len(s) < 1 {}", block(&iteration)))
            }
            None => statements.extend(iteration),
        }
        statements
    }
}

/// Puts `statements` between braces, indented by one tab.
fn block(statements: &[String]) -> String {
    let lines = statements.iter().flat_map(|statement| statement.lines()).map(|line| format!("\t{line}\n"));
    format!("{{\n{}}}", lines.collect::<String>())
}
