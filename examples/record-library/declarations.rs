//! Reads a library function's signature from a toolchain's source.

use std::collections::HashMap;
use std::path::Path;

use crate::{Result, pattern};

/// The signature of a function or method. Types are Go source, and a type that the package declares is written with the
/// package's name, as in `*bytes.Buffer`. The names of the parameters are not kept.
#[derive(Clone)]
pub(crate) struct Signature {
    pub(crate) receiver: Option<String>,
    pub(crate) name: String,
    /// The name and the constraint of each type parameter.
    pub(crate) type_parameters: Vec<(String, String)>,
    pub(crate) params: Vec<String>,
    pub(crate) results: Vec<String>,
}

/// The import path of the package with this name, such as `unicode/utf8` for `utf8`.
pub(crate) fn import_path(package: &str) -> &str {
    match package {
        "utf8" => "unicode/utf8",
        "binary" => "encoding/binary",
        "json" => "encoding/json",
        "ioutil" => "io/ioutil",
        "heap" => "container/heap",
        "bits" => "math/bits",
        "rand" => "math/rand",
        "randv2" => "math/rand/v2",
        _ => package,
    }
}

/// Splits `text`, which starts with a bracket, into the comma-separated items inside the bracket and the text after it.
/// For `(a int, b []T) error`, those are `a int` and `b []T`, and ` error`.
fn bracketed(text: &str) -> (Vec<&str>, &str) {
    let (mut depth, mut start, mut items) = (0, 1, Vec::new());
    for (at, c) in text.char_indices() {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        if depth == 0 || depth == 1 && c == ',' {
            if start < at {
                items.push(text[start..at].trim());
            }
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    (items, &text[start..])
}

/// Gives the name and the type of each item of a parameter list. In `a, b int`, both names get the type `int`. In a
/// list without names, such as `int, error`, the names are empty.
fn typed(items: &[&str]) -> Vec<(String, String)> {
    let split = |item: &str| {
        item.split_once(' ')
            .filter(|(name, _)| name.chars().all(char::is_alphanumeric))
            .map(|(name, ty)| (name.to_owned(), ty.to_owned()))
    };
    let shared = |at: usize| items[at..].iter().find_map(|item| split(item)).map(|(_, ty)| (items[at].to_owned(), ty));
    (0..items.len())
        .map(|at| split(items[at]).or_else(|| shared(at)).unwrap_or((String::new(), items[at].to_owned())))
        .collect()
}

impl Signature {
    /// Parses the first line of a declaration in `package`, without the keyword `func`.
    fn parse(package: &str, line: &str) -> Self {
        let (receiver, rest) = if line.starts_with('(') { bracketed(line) } else { (Vec::new(), line) };
        let (name, rest) = rest.trim_start().split_at(rest.trim_start().find(['(', '[']).unwrap_or(0));
        let (generic, rest) = if rest.starts_with('[') { bracketed(rest) } else { (Vec::new(), rest) };
        let (params, rest) = bracketed(rest);
        let rest = rest.split(" {").flat_map(|rest| rest.split("//")).next().unwrap_or_default().trim();
        let results = if rest.starts_with('(') {
            bracketed(rest).0
        } else {
            Vec::from_iter(Some(rest).filter(|rest| !rest.is_empty()))
        };
        // An exported name with no package before it belongs to this package, unless it is a type parameter.
        let own = pattern(r"(^|[^\w.]|\.\.\.)([A-Z]\w*)");
        let qualified = |ty: &str| {
            let is_parameter = |name: &str| typed(&generic).iter().any(|parameter| parameter.0 == name);
            own.replace_all(ty, |found: &regex::Captures<'_>| {
                if is_parameter(&found[2]) {
                    found[0].to_owned()
                } else {
                    format!("{}{package}.{}", &found[1], &found[2])
                }
            })
            .into_owned()
        };
        let types = |items: &[&str]| Vec::from_iter(typed(items).iter().map(|(_, ty)| qualified(ty)));
        let type_parameters =
            typed(&generic).into_iter().map(|(name, constraint)| (name, qualified(&constraint))).collect();
        Self {
            receiver: types(&receiver).pop(),
            name: name.to_owned(),
            type_parameters,
            params: types(&params),
            results: types(&results),
        }
    }

    /// The signature as a Go declaration, in the form that `declarations.txt` has.
    pub(crate) fn declaration(&self) -> String {
        let receiver = self.receiver.as_ref().map(|ty| format!("({ty}) ")).unwrap_or_default();
        let generic =
            Vec::from_iter(self.type_parameters.iter().map(|(name, constraint)| format!("{name} {constraint}")))
                .join(", ");
        let generic = if generic.is_empty() { generic } else { format!("[{generic}]") };
        format!("func {receiver}{}{generic}({}) ({})", self.name, self.params.join(", "), self.results.join(", "))
    }
}

/// Reads the signatures of the functions in `paths`, such as `bytes.Buffer.Len`, from the toolchain at `root`. A
/// function that this toolchain does not have is left out.
pub(crate) fn read<'p>(root: &Path, paths: &[&'p str]) -> Result<Vec<(&'p str, Signature)>> {
    let (mut packages, mut found) = (HashMap::new(), Vec::new());
    for path in paths {
        let (package, member) = path.split_once('.').ok_or("a path has a package")?;
        if !packages.contains_key(package) {
            let files = std::fs::read_dir(root.join("src").join(import_path(package)))
                .into_iter()
                .flatten()
                .flatten()
                .map(|file| file.path());
            let mut sources: Vec<_> = files
                .filter(|file| file.to_str().is_some_and(|name| name.ends_with(".go") && !name.ends_with("_test.go")))
                .collect();
            sources.sort();
            packages.insert(package, sources.iter().map(std::fs::read_to_string).collect::<std::io::Result<String>>()?);
        }
        let (owner, name) = member.split_once('.').map_or((None, member), |(owner, name)| (Some(owner), name));
        let declared = |owner: Option<&str>| {
            let receiver = owner.map(|owner| format!(r"\((?:\w+ )?\*?{owner}\) ")).unwrap_or_default();
            let line = pattern(&format!(r"(?m)^func ({receiver}{name}[(\[].*)$")).captures(&packages[package])?;
            Some(line[1].to_owned())
        };
        // `testing.T` and `testing.B` get most of their methods from the struct `common`, which they embed.
        let promoted = || {
            let owner = owner.filter(|_| package == "testing")?;
            Some(declared(Some("common"))?.replacen("common", owner, 1))
        };
        found.extend(declared(owner).or_else(promoted).map(|line| (*path, Signature::parse(package, &line))));
    }
    Ok(found)
}
