//! Imports, written or implied.

use crate::diagnostic::{Error, Result, Span, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::check::chain::file_at;
use crate::go::check::scope::{Binding, Entity};
use crate::go::library::{self, PACKAGES, Package};
use crate::go::syntax::ast::{self, Ident, Name};

pub(crate) struct Import {
    package: &'static Package,
    alias: Option<Name>,
    span: Span,
    used: bool,
}

impl Checker<'_> {
    pub(crate) fn import(&mut self, import: &ast::Import) -> Result<()> {
        let package = PACKAGES.iter().find(|package| package.path == import.path);
        let package =
            package.ok_or_else(|| refusal(import.span, format_args!("package {:?}", import.path), &import.path))?;
        self.admit(package, import.span)?;
        let name = import.alias.clone().unwrap_or(Ident { name: package.name().into(), span: import.span });
        // Each block of a chain may import it.
        if let Some(Binding { entity: Entity::Import(known), span, .. }) = self.package.own(&name.name)
            && self.imports[known].package == package
            && file_at(self.files, span).is_some_and(|file| file.span.end <= import.span.start)
        {
            return Ok(());
        }
        let alias = import.alias.as_ref().map(|alias| alias.name.clone());
        self.imports.push(Import { package, alias, span: import.span, used: name.is_blank() });
        self.package.declare(&name, Entity::Import(self.imports.len() - 1))
    }

    pub(crate) fn use_import(&mut self, index: usize) -> &'static Package {
        let import = &mut self.imports[index];
        if !self.is_inquiring && !std::mem::replace(&mut import.used, true) {
            self.omissions.imports.insert((import.package.path, import.alias.clone()));
        }
        import.package
    }

    pub(crate) fn check_imports_used(&self) -> Result<()> {
        match self.imports.iter().find(|import| !import.used && self.is_strict(import.span)) {
            Some(unused) => Err(invalid(unused.span, format!("{:?} imported and not used", unused.package.path))),
            None => Ok(()),
        }
    }

    pub(crate) fn implied_package(&mut self, name: &str, span: Span) -> Result<Option<&'static Package>> {
        let package = PACKAGES.iter().find(|package| package.name() == name);

        if !self.files.is_empty()
            && !self.is_strict(span)
            && package.is_none()
            && library::is_standard_package(name)
            && self.is_selected_from(span)
        {
            return Err(unsupported(span, format_args!("package {name}")));
        }
        let Some(package) = package.filter(|_| !self.is_strict(span)) else { return Ok(None) };
        self.admit(package, span)?;
        self.omissions.imports.extend((!self.is_inquiring).then_some((package.path, None)));
        Ok(Some(package))
    }

    /// Whether an exported name follows, as in `ioutil.ReadFile`.
    fn is_selected_from(&self, name: Span) -> bool {
        self.source[name.end..].strip_prefix('.').is_some_and(|member| member.starts_with(char::is_uppercase))
    }

    fn admit(&self, package: &Package, span: Span) -> Result<()> {
        self.require_minor(package.since, span, &format!("package {}", package.path))?;
        if package.runs || self.files.is_empty() {
            Ok(())
        } else {
            Err(refusal(span, format_args!("package {:?}", package.path), package.path))
        }
    }

    /// For what has a layout but does not run.
    pub(crate) fn layout_only(&self, span: Span, what: impl std::fmt::Display) -> Result<()> {
        if self.files.is_empty() { Ok(()) } else { Err(unsupported(span, what)) }
    }
}

/// For a package or a member that is not modelled.
pub(crate) fn refusal(span: Span, what: impl std::fmt::Display, path: &str) -> Error {
    library::alternative(path).into_iter().fold(unsupported(span, what), |error, hint| error.hint(hint))
}
