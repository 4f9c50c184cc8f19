//! Parses the code of one block, which is a whole Go file or a fragment.
//!
//! A fragment mixes statements with declarations. Its statements become the body of `main`, and this module decides
//! which of its declarations belong to the package instead:
//!
//! ```go
//! const size = 4 // package level, because a function uses it
//! func grid() []int { return make([]int, size) }
//! row := grid() // stays in main
//! ```

use std::collections::HashSet;
use std::rc::Rc;

use super::ast::{Block, Decl, Entry, File, Ident, Name, Stmt, StmtKind};
use super::parser::Parser;
use super::token::TokenKind;
use crate::diagnostic::{Result, Span, invalid};
use crate::message::message;

impl<'a> Parser<'a> {
    /// Parses the whole block at `span`. `earlier` has the names that the blocks before it in its chain declare.
    pub(super) fn file(mut self, span: Span, earlier: &HashSet<Name>) -> Result<File> {
        let constraint = self.build_constraint()?;
        let mut header: Vec<Span> = constraint.iter().map(|line| line.span).collect();
        let first = self.token().span;
        let mut package = None;
        if self.eat("package") {
            package = Some(self.ident()?);
            self.expect(";")?;
            header.push(self.since(first));
        }
        let mut file = File {
            span,
            header,
            constraint,
            is_strict: package.is_some(),
            package,
            imports: Vec::new(),
            decls: Vec::new(),
            funcs: Vec::new(),
            entry: Entry::Examples(Vec::new()),
            package_level: Vec::new(),
            anchors: Vec::new(),
            value_lines: Vec::new(),
            comments: Vec::new(),
        };
        let mut stmts = Vec::new();
        let mut main = None;
        while self.token().kind != TokenKind::End {
            let keyword = self.token().span;
            let start = self.with_leading_comments(&file.header);
            if self.symbol() == "import" && file.funcs.is_empty() && stmts.is_empty() {
                self.advance();
                file.imports.extend(self.group(|parser, _| parser.import())?);
                file.header.push(self.since(keyword));
            } else if self.starts_function_declaration() {
                let func = Rc::new(self.function()?);
                if &*func.name.name == "main" && func.receiver.is_none() {
                    if main.is_some() {
                        return Err(invalid(func.name.span, message!(compiler.main_redeclared)));
                    }
                    main = Some(Entry::Main(func.clone(), self.since(start)));
                }
                file.funcs.push(func);
                file.package_level.push(self.since(start));
            } else {
                stmts.push(self.statement()?);
            }
            if !self.eat(";") && self.token().kind != TokenKind::End {
                return Err(self.expected(message!(phrase.end_of_statement)));
            }
        }
        self.check_directives(constraint)?;
        let only_declares = stmts.iter().all(|stmt| matches!(stmt.kind, StmtKind::Decl(_)));
        let is_file = file.package.is_some() || main.is_some() || only_declares && self.tests(&file.funcs).is_some();
        let stmts = self.move_to_package_level(&mut file, stmts, is_file, earlier);
        if let Some(misplaced) = stmts.first().filter(|_| is_file) {
            return Err(invalid(misplaced.span, message!(compiler.outside_function)));
        }
        let examples =
            if stmts.is_empty() { self.tests(&file.funcs).or_else(|| self.examples(&file.funcs)) } else { None };
        file.entry = main.or(examples).unwrap_or(Entry::Statements(Block { stmts, span }));
        Ok(File { anchors: self.anchors, value_lines: self.value_lines, comments: self.comments, ..file })
    }

    /// Moves the declarations among `stmts` that belong to the package into `file`, and returns the statements that
    /// stay in `main`. With `all`, the block is a whole file and every declaration moves. In a fragment, these move:
    ///
    /// - every type;
    /// - a constant that a package-level declaration uses;
    /// - if the fragment has nothing but declarations, a variable that a package-level declaration uses;
    /// - if such a fragment also has a function, its other variables, since it then reads like the top level of a file.
    ///   But a variable stays if its value needs a name of an `earlier` block, because package variables get their
    ///   values before that block has run.
    fn move_to_package_level(
        &self,
        file: &mut File,
        stmts: Vec<Stmt>,
        all: bool,
        earlier: &HashSet<Name>,
    ) -> Vec<Stmt> {
        let only_declares = stmts.iter().all(|stmt| matches!(stmt.kind, StmtKind::Decl(_)));
        let types =
            stmts.iter().filter(|stmt| matches!(stmt.kind, StmtKind::Decl(Decl::Type(_)))).map(|stmt| stmt.span);
        let mut used: HashSet<&str> =
            types.chain(file.package_level.iter().copied()).flat_map(|span| self.names_in(span)).collect();
        let groups = file.funcs.iter().flat_map(|func| func.receiver.iter().chain(&func.signature.params));
        let parameters: HashSet<&str> = groups.flat_map(|group| &group.names).map(|name| &*name.name).collect();
        let mut body = Vec::new();
        // Going backwards lets a declaration that moves take along the earlier ones that it uses.
        for stmt in stmts.into_iter().rev() {
            let moves = |decl: &Decl| match decl {
                Decl::Type(_) => true,
                Decl::Const(_) => decl.names().iter().any(|name| used.contains(&*name.name)),
                Decl::Var(specs) => {
                    // A name that some function has as a parameter probably means that parameter.
                    let is_used = |name: &&Ident| used.contains(&*name.name) && !parameters.contains(&*name.name);
                    let mut values = specs.iter().flat_map(|spec| spec.values.iter()).map(|value| value.span);
                    let needs_earlier = |value: Span| self.names_in(value).any(|name| earlier.contains(name));
                    only_declares
                        && (decl.names().iter().any(is_used) || !file.funcs.is_empty() && !values.any(needs_earlier))
                }
            };
            match stmt.kind {
                StmtKind::Decl(decl) if all || moves(&decl) => {
                    used.extend(self.names_in(stmt.span));
                    file.package_level.push(stmt.span);
                    file.decls.push(decl);
                }
                _ => body.push(stmt),
            }
        }
        file.decls.reverse();
        file.package_level.sort_by_cached_key(|span| span.start);
        body.into_iter().rev().collect()
    }

    /// The identifiers in the code at `span`.
    fn names_in(&self, span: Span) -> impl Iterator<Item = &'a str> {
        let first = self.tokens.partition_point(|token| token.span.start < span.start);
        let inside = self.tokens[first..].iter().take_while(move |token| token.span.start < span.end);
        inside.filter(|token| token.kind == TokenKind::Name).map(|token| self.text(*token))
    }
}
