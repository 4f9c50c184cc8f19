//! Imports. A block without a `package` clause may leave them out: `fmt.Println` then implies `import "fmt"`.

use crate::diagnostic::{Error, Result, Span, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::check::chain::file_at;
use crate::go::check::scope::{Binding, Entity};
use crate::go::check::suggestions::with_similar_package;
use crate::go::library::{self, PACKAGES, Package};
use crate::go::syntax::ast::{self, Ident, Name};
use crate::message::{ToMessage, message};

/// An import that the author wrote.
pub(crate) struct Import {
    package: &'static Package,
    alias: Option<Name>,
    span: Span,
    used: bool,
}

impl Checker<'_> {
    pub(crate) fn import(&mut self, import: &ast::Import) -> Result<()> {
        let package = PACKAGES.iter().find(|package| package.path == import.path);
        let package = package.ok_or_else(|| {
            with_similar_package(
                refusal(import.span, message!(phrase.package, name = format!("{:?}", import.path)), &import.path),
                &import.path,
            )
        })?;
        self.check_package_available(package, import.span)?;
        let name = import.alias.clone().unwrap_or(Ident { name: package.name().into(), span: import.span });
        // Importing a package is no redeclaration if an earlier block of the chain has imported it too.
        if let Some(Binding { entity: Entity::Import(known), span, .. }) = self.package.own(&name.name)
            && self.declarations.imports[known].package == package
            && file_at(self.files, span).is_some_and(|file| file.span.end <= import.span.start)
        {
            return Ok(());
        }
        let alias = import.alias.as_ref().map(|alias| alias.name.clone());
        self.declarations.imports.push(Import { package, alias, span: import.span, used: name.is_blank() });
        self.package.declare(&name, Entity::Import(self.declarations.imports.len() - 1))
    }

    /// The package of the import with this index. The import now counts as used, unless an inquiry mentions it.
    pub(crate) fn use_import(&mut self, index: usize) -> &'static Package {
        let import = &mut self.declarations.imports[index];
        if !self.inquiries.is_active && !std::mem::replace(&mut import.used, true) {
            self.export.omissions.imports.insert((import.package.path, import.alias.clone()));
        }
        import.package
    }

    pub(crate) fn check_imports_used(&self) -> Result<()> {
        match self.declarations.imports.iter().find(|import| !import.used && self.requires_imports(import.span)) {
            Some(unused) => {
                Err(invalid(unused.span, message!(compiler.unused_import, path = format!("{:?}", unused.package.path))))
            }
            None => Ok(()),
        }
    }

    /// The package that the undeclared `name` stands for, where imports may be left out.
    pub(crate) fn implied_package(&mut self, name: &str, span: Span) -> Result<Option<&'static Package>> {
        let package = library::implied_by(name, self.source);

        if !self.is_type_only()
            && !self.requires_imports(span)
            && package.is_none()
            && library::is_standard_package(name)
            && self.is_selected_from(span)
        {
            return Err(refusal(span, message!(phrase.package, name), name));
        }
        let Some(package) = package.filter(|_| !self.requires_imports(span)) else { return Ok(None) };
        self.check_package_available(package, span)?;
        if !self.inquiries.is_active {
            self.export.omissions.imports.insert((package.path, None));
        }
        Ok(Some(package))
    }

    /// Whether a dot and an exported name follow the identifier at `name`, as in `ioutil.ReadFile`.
    fn is_selected_from(&self, name: Span) -> bool {
        self.source[name.end..].strip_prefix('.').is_some_and(|member| member.starts_with(char::is_uppercase))
    }

    /// Fails if the release lacks `package`, or if a program needs it and the model knows only its types' layouts.
    fn check_package_available(&self, package: &Package, span: Span) -> Result<()> {
        self.require_minor(package.since, span, message!(phrase.package, name = package.path))?;
        if package.runs || self.is_type_only() {
            Ok(())
        } else {
            Err(refusal(span, message!(phrase.package, name = format!("{:?}", package.path)), package.path))
        }
    }

    /// Refuses `what` in a program. The model knows its layout, which is enough for an element type, but can't run it.
    pub(crate) fn refuse_in_program(&self, span: Span, what: impl ToMessage) -> Result<()> {
        if self.is_type_only() { Ok(()) } else { Err(unsupported(span, what)) }
    }
}

/// The error for a package or a member at `path` that is not modelled, with a hint at an alternative if there is one.
pub(crate) fn refusal(span: Span, what: impl ToMessage, path: &str) -> Error {
    unsupported(span, what).hint(library::alternative(path))
}
