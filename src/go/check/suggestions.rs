//! Hints for names that the checker can't find, most of which say what was probably meant.

use super::Checker;
use super::declarations::library::UNEXPORTED;
use crate::diagnostic::{Cause, Error, Span, closest, invalid, undefined};
use crate::go::library::{self, PACKAGES};
use crate::go::syntax::{ast, unqualified_names};
use crate::go::types::{Shape, Type};
use crate::message::{Message, message};

/// The predeclared names that a hint may suggest, and the keywords that can be a whole statement.
#[rustfmt::skip]
const COMMON_NAMES: [&str; 29] = [
    "append", "copy", "len", "cap", "make", "new", "delete", "panic", "recover", "println", "print", "int", "int32",
    "int64", "uint8", "uint64", "byte", "rune", "bool", "string", "float32", "float64", "error", "true", "false", "nil",
    "return", "break", "continue",
];

/// Pairs what other languages call something with Go's name for it.
#[rustfmt::skip]
const FOREIGN_NAMES: [(&str, &str); 15] = [
    ("length", "len"), ("size", "len"), ("capacity", "cap"), ("push", "append"), ("null", "nil"), ("None", "nil"),
    ("float", "float64"), ("double", "float64"), ("long", "int64"), ("integer", "int"), ("boolean", "bool"),
    ("char", "rune"), ("printf", "fmt.Printf"), ("Sprintf", "fmt.Sprintf"), ("Println", "fmt.Println"),
];

/// A name of fewer bytes than this is one typo away from too many others for a hint to be of use.
const SHORTEST_MISSPELLING: usize = 3;

/// A hint suggests a library name only if it is at most this many edits away from what was written.
const MOST_TYPOS: usize = 2;

const CONTINUE_HINT: &str =
    "to go on from the block above, add the tag `continue`; to set it up unseen, start a line with `# `";

impl Checker<'_> {
    /// The error for a `name` that is not declared.
    pub(super) fn undefined(&self, name: &str, span: Span) -> Error {
        if name == "_" {
            return invalid(span, message!(compiler.blank));
        }
        let error = undefined(span, name);
        if let Some(package) = PACKAGES.iter().find(|package| package.name() == name) {
            return error.hint(message!(hint.import, path = package.path));
        }
        let is_selected_from = self.source[span.end..].starts_with('.');
        let meant = self.similar_declared_name(name).or_else(|| {
            let packages = PACKAGES.iter().filter(|package| package.runs).map(|package| package.name());
            let meant = if is_selected_from { closest(name, packages) } else { similar_common_name(name) };
            meant.filter(|_| name.len() >= SHORTEST_MISSPELLING).map(str::to_owned)
        });
        match meant {
            Some(meant) => error.did_you_mean(Some(&meant)),
            None if self.is_type_only() => error
                .hint(message!(hint.element_types))
                .author_hint("define it under [preprocessor.slicegrow.types] in book.toml"),
            None if self.may_lack_earlier_block(span) => error.author_hint(CONTINUE_HINT),
            None if self.is_variable_of_main(name, span) => error.hint(message!(hint.variables_of_main)),
            None => error,
        }
    }

    /// Whether the code at `span` is in a fragment that stands alone, so that its author may have meant it to continue
    /// another.
    fn may_lack_earlier_block(&self, span: Span) -> bool {
        self.context.is_main && !self.requires_imports(span) && self.files.len() == 1
    }

    /// Whether a function mentions `name` at `span`, although it is one of the fragment's variables, which only `main`
    /// can see.
    fn is_variable_of_main(&self, name: &str, span: Span) -> bool {
        !self.context.is_main
            && !self.requires_imports(span)
            && self.files.iter().any(|file| file.names().any(|declared| *declared == *name))
    }

    fn similar_declared_name(&self, name: &str) -> Option<String> {
        let mut known = self.scope.all_names();
        known.sort();
        let similar = closest(name, known.iter().map(|name| &**name))?;
        (name.len() >= SHORTEST_MISSPELLING || similar.eq_ignore_ascii_case(name)).then(|| similar.to_owned())
    }

    /// Suggests `:=` if `error` says that one of the `targets` of an `=` is not declared. That would not help if the
    /// `values` mention the name too, as in `s = append(s, 1)`.
    pub(super) fn suggest_define(&self, error: Error, targets: &[ast::Expr], values: &[ast::Expr]) -> Error {
        let target = targets.iter().filter_map(ast::Expr::ident).find(|target| target.span == error.span);
        let Some(name) = target.filter(|_| error.cause == Some(Cause::UndefinedName)).map(|target| target.name) else {
            return error;
        };
        if self.is_variable_of_main(&name, error.span)
            || values.iter().any(|value| unqualified_names(&self.source[value.span.range()]).contains(&&*name))
        {
            return if error.hint.is_some() { error } else { error.hint(message!(hint.declare_with_var, name)) };
        }
        let hint = match self.similar_declared_name(&name) {
            Some(meant) => message!(hint.name_or_define, meant, name),
            None => message!(hint.define, name),
        };
        let mut for_author = hint.english();
        if self.may_lack_earlier_block(error.span) {
            for_author += &format!("\n{CONTINUE_HINT}");
        }
        error.hint(hint).author_hint(for_author)
    }

    /// The hint for a field or method `name` that `ty` does not have. `base` is the code before the dot.
    pub(super) fn member_hint(&self, ty: Type, name: &str, base: &str) -> Option<Message> {
        let own = self.types.member_names(ty);
        let own = own.iter().map(|name| &**name).filter(|name| !name.starts_with(UNEXPORTED));
        if let Some(meant) = closest(name, own).filter(|meant| *meant != name) {
            return Some(message!(hint.did_you_mean, meant));
        }
        let meant = match (self.types.core(ty), similar_common_name(name)?) {
            (Shape::Slice(_) | Shape::Array(..) | Shape::String | Shape::Map(..), "len") => format!("len({base})"),
            (Shape::Slice(_), "cap") => format!("cap({base})"),
            (Shape::Slice(_), "append") => format!("{base} = append({base}, …)"),
            _ => return None,
        };
        Some(message!(hint.did_you_mean, meant))
    }
}

/// The predeclared name that `name` is a misspelling of, or stands for in another language.
fn similar_common_name(name: &str) -> Option<&'static str> {
    let in_go = |word: &str| FOREIGN_NAMES.iter().find(|(foreign, _)| *foreign == word).map(|(_, own)| *own);
    in_go(name).or_else(|| {
        let similar = closest(name, COMMON_NAMES.into_iter().chain(FOREIGN_NAMES.map(|(foreign, _)| foreign)))?;
        Some(in_go(similar).unwrap_or(similar))
    })
}

/// Adds a hint to the `error` for the unknown library member `path`, if a known one is spelled much like it.
pub(crate) fn with_similar_member(error: Error, path: &str) -> Error {
    let known = library::routines()
        .filter(|routine| routine.since > 0)
        .map(|routine| routine.path)
        .chain(library::type_paths());
    // Go really has `testing.M` and `testing.F`, which are one letter away from `testing.T`.
    let is_real = path.starts_with("testing.") && library::alternative(path).is_some();
    let similar = closest(path, known).filter(|similar| !is_real && strsim::levenshtein(similar, path) <= MOST_TYPOS);
    with_similar(error, path, similar)
}

/// Adds a hint to the `error` for the unknown import `path`, if it is not a package of Go's and resembles one.
pub(crate) fn with_similar_package(error: Error, path: &str) -> Error {
    let by_name = PACKAGES.iter().find(|package| package.name() == path).map(|package| package.path);
    let is_real = library::is_standard_package(path.rsplit('/').next().unwrap_or(path));
    let similar = closest(path, PACKAGES.iter().map(|package| package.path)).filter(|_| !is_real);
    with_similar(error, path, by_name.or(similar))
}

/// The model does not know every name of Go's library. So it can't tell a misspelt name from one that it lacks, and
/// tells a reader both.
fn with_similar(error: Error, path: &str, similar: Option<&str>) -> Error {
    match similar {
        Some(_) if error.cause.is_none() => error.for_reader(message!(error.unknown_name, path)).did_you_mean(similar),
        _ => error.did_you_mean(similar),
    }
}
