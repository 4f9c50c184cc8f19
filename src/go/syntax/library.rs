//! Parses the files of the embedded library, in `go/library/go`. Unlike an author's code, they may declare a function
//! without a body.

use super::ast::{Block, Decl, Expr, ExprKind, FuncDecl, Name};
use super::parser::Parser;
use super::token::TokenKind;
use crate::diagnostic::{Result, Span, invalid};

/// The declarations of one library file. All spans are ranges of that file's text.
pub(crate) struct LibraryFile {
    /// The span of the name in the package clause.
    pub(crate) package: Span,
    pub(crate) functions: Vec<LibraryFunction>,
    pub(crate) variables: Vec<LibraryVariable>,
}

pub(crate) struct LibraryFunction {
    /// The parsed declaration. If the function is declared without a body, the body here is empty.
    pub(crate) decl: FuncDecl,
    pub(crate) has_body: bool,
    /// The span from `func` to the end of the declaration.
    pub(crate) span: Span,
    /// The comments on the lines above the function, which hold its `//model:` directives.
    pub(crate) comments: Vec<Span>,
}

/// The spans of the three parts of `var name ty = value`.
pub(crate) struct LibraryVariable {
    pub(crate) name: Span,
    pub(crate) ty: Span,
    pub(crate) value: Span,
}

impl LibraryFunction {
    /// The name of a method's receiver type, such as `Buffer` for `func (b *bytes.Buffer) Len() int`.
    pub(crate) fn receiver_name(&self) -> Option<&Name> {
        fn name_in(ty: &Expr) -> &Name {
            match &ty.kind {
                ExprKind::Name(name) => name,
                ExprKind::Selector(_, member) => &member.name,
                ExprKind::Unary(_, pointee) => name_in(pointee),
                _ => unreachable!("the library's receivers are plain named types, or pointers to them"),
            }
        }
        self.decl.receiver.as_ref().map(|receiver| name_in(&receiver.ty))
    }
}

pub(crate) fn parse_library_file(source: &str) -> Result<LibraryFile> {
    let mut parser = Parser::new(source, 0)?;
    parser.expect("package")?;
    let mut file = LibraryFile { package: parser.ident()?.span, functions: Vec::new(), variables: Vec::new() };
    parser.expect(";")?;
    while parser.token().kind != TokenKind::End {
        if parser.symbol() == "func" {
            file.functions.push(parser.library_function()?);
        } else {
            file.variables.push(parser.library_variable()?);
        }
        parser.expect(";")?;
    }
    Ok(file)
}

/// Parses the text of one function, as [`LibraryFunction::span`] delimits it.
pub(crate) fn parse_library_function(source: &str) -> Result<FuncDecl> {
    Ok(Parser::new(source, 0)?.library_function()?.decl)
}

impl Parser<'_> {
    fn library_function(&mut self) -> Result<LibraryFunction> {
        let comments = self.leading_comments().collect();
        let start = self.token().span;
        let mut has_body = false;
        let decl = self.function_with(|parser, _| {
            has_body = parser.symbol() == "{";
            if has_body { parser.block() } else { Ok(Block { stmts: Vec::new(), span: parser.since(start) }) }
        })?;
        Ok(LibraryFunction { decl, has_body, span: self.since(start), comments })
    }

    fn library_variable(&mut self) -> Result<LibraryVariable> {
        let start = self.token().span;
        if self.symbol() == "var"
            && let Decl::Var(specs) = self.declaration()?
            && let [spec] = &specs[..]
            && let ([name], Some(ty), [value]) = (&spec.names[..], &spec.ty, &spec.values[..])
        {
            return Ok(LibraryVariable { name: name.span, ty: ty.span, value: value.span });
        }
        Err(invalid(start, "the library declares only functions, and single variables with a type and a value"))
    }
}
