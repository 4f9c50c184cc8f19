//! The code of one block: a whole file, or a fragment.

use std::collections::HashSet;
use std::rc::Rc;

use super::ast::{Block, Decl, Entry, File, FuncDecl, Ident, Name, Stmt, StmtKind};
use super::parser::Parser;
use super::token::TokenKind;
use crate::diagnostic::{Result, Span, invalid};

impl<'a> Parser<'a> {
    /// The blocks before it in its chain declare the `earlier` names.
    pub(super) fn file(mut self, span: Span, earlier: &HashSet<Name>) -> Result<File> {
        let (constraint, first) = (self.build_constraint()?, self.token().span);
        let package =
            self.eat("package").then(|| self.ident().and_then(|name| self.expect(";").map(|()| name))).transpose()?;
        let mut file = File {
            span,
            header: constraint.iter().map(|line| line.span).chain(package.iter().map(|_| self.since(first))).collect(),
            constraint,
            package,
            imports: Vec::new(),
            decls: Vec::new(),
            funcs: Vec::new(),
            entry: Entry::Examples(Vec::new()),
            outside: Vec::new(),
            anchors: Vec::new(),
            comments: Vec::new(),
        };
        let (mut stmts, mut main) = (Vec::new(), None);
        while self.token().kind != TokenKind::End {
            let (own_start, start) = (self.token().span, self.with_leading_comments(&file.header));
            if self.symbol() == "import" && file.funcs.is_empty() && stmts.is_empty() {
                self.advance();
                file.imports.extend(self.group(|parser, _| parser.import())?);
                file.header.push(self.since(own_start));
            } else if self.starts_function_declaration() {
                let func = Rc::new(self.function()?);
                if &*func.name.name == "main"
                    && func.receiver.is_none()
                    && main.replace(Entry::Main(func.clone(), self.since(start))).is_some()
                {
                    return Err(invalid(func.name.span, "main redeclared in this block"));
                }
                file.funcs.push(func);
                file.outside.push(self.since(start));
            } else {
                stmts.push(self.statement()?);
            }
            self.expect(";")?;
        }
        self.check_directives(constraint)?;
        let is_file = file.package.is_some() || main.is_some();
        let stmts = self.put_outside(&mut file, stmts, is_file, earlier);
        if let Some(stray) = stmts.first().filter(|_| is_file) {
            return Err(invalid(stray.span, "syntax error: statement outside a function body"));
        }
        let examples = if stmts.is_empty() { self.examples(&file.funcs) } else { None };
        file.entry = main.or(examples).unwrap_or(Entry::Statements(Block { stmts, span }));
        Ok(File { anchors: self.anchors, comments: self.comments, ..file })
    }

    /// Gives the statements that stay in `main`. Of a fragment, types go outside, and the constants that other
    /// declarations use. If there are only declarations, so do the variables that those use. With a function among them
    /// the block reads as the top level of a file, so its other variables go too, unless their values need something of
    /// an `earlier` block: a package variable gets its value before that block has run.
    fn put_outside(&self, file: &mut File, stmts: Vec<Stmt>, all: bool, earlier: &HashSet<Name>) -> Vec<Stmt> {
        let only_declares = stmts.iter().all(|stmt| matches!(stmt.kind, StmtKind::Decl(_)));
        let types =
            stmts.iter().filter(|stmt| matches!(stmt.kind, StmtKind::Decl(Decl::Type(_)))).map(|stmt| stmt.span);
        let mut used: HashSet<&str> =
            types.chain(file.outside.iter().copied()).flat_map(|span| self.names_in(span)).collect();
        let groups = file.funcs.iter().flat_map(|func| func.receiver.iter().chain(&func.signature.params));
        let parameters: HashSet<&str> = groups.flat_map(|group| &group.names).map(|name| &*name.name).collect();
        let mut body = Vec::new();
        for stmt in stmts.into_iter().rev() {
            let goes = |decl: &Decl| match decl {
                Decl::Type(_) => true,
                Decl::Const(_) => decl.names().iter().any(|name| used.contains(&*name.name)),
                Decl::Var(specs) => {
                    let is_used = |name: &&Ident| used.contains(&*name.name) && !parameters.contains(&*name.name);
                    let mut values = specs.iter().flat_map(|spec| spec.values.iter()).map(|value| value.span);
                    let needs_earlier = |value: Span| self.names_in(value).any(|name| earlier.contains(name));
                    only_declares
                        && (decl.names().iter().any(is_used) || !file.funcs.is_empty() && !values.any(needs_earlier))
                }
            };
            match stmt.kind {
                StmtKind::Decl(decl) if all || goes(&decl) => {
                    used.extend(self.names_in(stmt.span));
                    file.outside.push(stmt.span);
                    file.decls.push(decl);
                }
                _ => body.push(stmt),
            }
        }
        file.decls.reverse();
        file.outside.sort_by_cached_key(|span| span.start);
        body.into_iter().rev().collect()
    }

    fn names_in(&self, span: Span) -> impl Iterator<Item = &'a str> {
        let first = self.tokens.partition_point(|token| token.span.start < span.start);
        let inside = self.tokens[first..].iter().take_while(move |token| token.span.start < span.end);
        inside.filter(|token| token.kind == TokenKind::Name).map(|token| self.text(*token))
    }

    /// As in `go test`, those with an output comment run. If none has one, all do.
    fn examples(&self, funcs: &[Rc<FuncDecl>]) -> Option<Entry> {
        let is_example = |func: &&Rc<FuncDecl>| {
            func.name.name.strip_prefix("Example").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
                && func.receiver.is_none()
                && func.type_params.len() + func.signature.params.len() + func.signature.results.len() == 0
        };
        let has_output = |func: &&Rc<FuncDecl>| self.source[func.body.span.range()].to_lowercase().contains("output:");
        let (checked, others): (Vec<_>, Vec<_>) = funcs.iter().filter(is_example).partition(has_output);
        let run = if checked.is_empty() { others } else { checked };
        (!run.is_empty()).then(|| Entry::Examples(run.into_iter().map(|func| func.name.clone()).collect()))
    }
}
