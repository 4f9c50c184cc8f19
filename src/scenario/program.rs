//! The Go program that a settings block stands for, and what that prints.
//!
//! A name that it uses must be among `RESERVED` in `settings/book.rs`.

use super::Scenario;
use crate::runtime::{Header, LanguageFeature, Storage};
use crate::settings::Need;
use crate::trace::SliceHistory;

pub(super) fn output(slice: &SliceHistory, with_layout: bool) -> String {
    let element = &slice.element;
    let layout = with_layout.then(|| format!("size {}, align {}\n", element.growth.size, element.align));
    let growths = slice
        .growths
        .iter()
        .map(|growth| format!("len {}: cap {} -> {}\n", growth.new.len, growth.old.cap, growth.new.cap));
    layout.into_iter().chain(growths).collect()
}

impl Scenario<'_> {
    pub(crate) fn program(&self) -> String {
        let (ty, Header { len, cap }) = (&self.element.element.name, self.start());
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
                main.extend((cap > 0).then(|| format!("s = make([]{ty}, {len}, {cap})")));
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

    fn appends(&self) -> Vec<String> {
        let (ty, calls) = (&self.element.element.name, self.calls);
        let counts = || (0..calls.totals.len()).map(|call| calls.totals[call] - calls.before(call));
        let mut round = Vec::new();
        // Before 1.20 the compiler rejects a constant count whose bytes overflow.
        let is_vast = |count: u64| count.saturating_mul(self.item().size) > self.target.arch().max_int();
        for (call, count) in counts().enumerate() {
            round.extend(is_vast(count).then(|| format!("more = {count}")));
            let items = match count {
                _ if self.is_listed(count) => vec!["v"; count as usize].join(", "),
                _ if is_vast(count) => format!("make([]{ty}, more)..."),
                _ => format!("make([]{ty}, {count})..."),
            };
            let declares = if call == 0 { ":=" } else { "=" };
            round.extend([
                format!("before {declares} cap(s)"),
                format!("s = append(s, {items})"),
                "report(len(s), before, cap(s))".to_owned(),
            ]);
        }
        // The compiler gives a returned slice its buffer only if it sees a loop or a second append.
        let until = calls.until.or((self.storage == Storage::Returned).then_some(1));
        let statements = match until {
            Some(until) if until > self.target.arch().max_int() => {
                vec![format!("for int64(len(s)) < {until} {}", block(&round))]
            }
            Some(until) => vec![format!("for len(s) < {until} {}", block(&round))],
            None => round,
        };
        let value = counts().any(|count| self.is_listed(count)).then(|| format!("var v {ty}"));
        let count = counts().any(is_vast).then(|| "var more int".to_owned());
        value.into_iter().chain(count).chain(statements).collect()
    }
}

fn block(statements: &[String]) -> String {
    let lines = statements.iter().flat_map(|statement| statement.lines()).map(|line| format!("\t{line}\n"));
    format!("{{\n{}}}", lines.collect::<String>())
}
