//! Spells blocks out as one whole program.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::check::Omissions;
use super::library::PACKAGES;
use super::syntax;
use super::syntax::ast::{Entry, File};
use crate::diagnostic::Span;

pub(super) fn program(source: &str, files: &[File], omissions: &Omissions) -> String {
    if let Some(span) = File::whole_program(files) {
        return source[span.range()].to_owned();
    }
    let text = Text::new(source, omissions);
    let (mut declarations, mut body) = (String::new(), String::new());
    for file in files {
        let statements = file.statements(files.len() == 1);
        let main =
            if let Entry::Main(_, whole) = file.entry { Some(whole).filter(|_| statements.is_some()) } else { None };
        declarations
            .extend(file.outside.iter().filter(|span| Some(**span) != main).map(|span| text.of(*span) + "\n\n"));
        let call = |name: Span| format!("\t{}()\n", text.of(name));
        body += &match &file.entry {
            Entry::Statements(_) => indented(&text.between_declarations(file)),
            Entry::Main(main, _) if statements.is_none() => call(main.name.span),
            Entry::Main(main, _) => {
                let inside = text.of(Span::new(main.body.span.start + 1, main.body.span.end - 1));
                format!("{}\n", inside.trim_end().trim_start_matches('\n'))
            }
            Entry::Examples(names) => names.iter().map(|name| call(name.span)).collect(),
        };
    }
    let constraint = files[0].constraint.map(|line| {
        let old_form = if line.has_old_form_too { "// +build ignore\n" } else { "" };
        format!("{}\n{old_form}\n", &source[line.span.range()])
    });
    let imports = omissions.imports.iter().map(|(path, alias)| {
        format!("import {}\"{path}\"\n", alias.as_ref().map_or(String::new(), |alias| format!("{alias} ")))
    });
    let imports: String = imports.chain((!omissions.imports.is_empty()).then(|| "\n".to_owned())).collect();
    format!("{}package main\n\n{imports}{declarations}func main() {{\n{body}}}\n", constraint.unwrap_or_default())
}

/// For code that does not parse. The compiler is to reject it for what the author wrote.
pub(crate) fn unparsed_program(code: &str) -> String {
    let starts = |word: &str| code.lines().any(|line| line.starts_with(word));
    match (starts("package "), starts("func ")) {
        (true, _) => code.to_owned(),
        (false, true) => format!("package main\n\n{code}"),
        (false, false) => format!("package main\n\nfunc main() {{\n{}}}\n", indented(code)),
    }
}

/// The checker stops at its first error, so the packages that later code names are added here.
pub(super) fn add_named_packages(source: &str, omissions: &mut Omissions) {
    let named: HashSet<_> = syntax::names(source).collect();
    let is_used = |name: &str| named.contains(name) && source.contains(&format!("{name}."));
    omissions.imports.extend(
        PACKAGES.iter().filter(|package| package.runs && is_used(package.name())).map(|package| (package.path, None)),
    );
}

fn indented(code: &str) -> String {
    // A tab inside a raw string would become part of it.
    let indent = if code.contains('`') { "" } else { "\t" };
    let line = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("{indent}{line}\n") };
    code.trim_matches('\n').lines().map(line).collect()
}

/// The source, with what has to be added to it.
struct Text<'a> {
    source: &'a str,
    /// By the offset that it goes at.
    additions: BTreeMap<usize, String>,
}

impl<'a> Text<'a> {
    fn new(source: &'a str, omissions: &Omissions) -> Self {
        let mut taken: HashSet<String> = syntax::names(source).map(str::to_owned).collect();
        let (mut suffixes, mut last) = (BTreeMap::new(), BTreeMap::new());
        for end in omissions.renamed.values().copied().collect::<BTreeSet<_>>() {
            let name = source[..end].rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
            let number = last.entry(name).or_insert(1);
            *number =
                (*number + 1..).find(|number| taken.insert(format!("{name}_{number}"))).expect("some number is free");
            suffixes.insert(end, format!("_{number}"));
        }
        let mut additions: BTreeMap<_, _> =
            omissions.renamed.iter().map(|(end, declared)| (*end, suffixes[declared].clone())).collect();
        // The compiler drops these uses before it analyses anything.
        for (at, declared, name) in &omissions.unused {
            let used = format!("if false {{ _ = {name}{} }}", suffixes.get(declared).map_or("", String::as_str));
            let opens_block = source[..*at].ends_with(['{', ':']);
            *additions.entry(*at).or_default() += &if opens_block { format!(" {used};") } else { format!("; {used}") };
        }
        Self { source, additions }
    }

    fn of(&self, span: Span) -> String {
        let (mut text, mut copied) = (String::new(), span.start);
        for (at, addition) in self.additions.range(span.start + 1..span.end.max(span.start) + 1) {
            text.extend([&self.source[copied..*at], addition]);
            copied = *at;
        }
        text + &self.source[copied..span.end]
    }

    fn between_declarations(&self, file: &File) -> String {
        let gaps = || file.header.iter().chain(&file.outside);
        let starts = [file.span.start].into_iter().chain(gaps().map(|span| span.end));
        let ends = gaps().map(|span| span.start).chain([file.span.end]);
        starts.zip(ends).map(|(start, end)| self.of(Span::new(start, end))).collect::<String>().replace('\u{feff}', "")
    }
}
