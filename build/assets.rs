//! Minifies the scripts and style sheets that the plugin inlines in a page, and the Go files of its library.
//!
//! Their sources are ordinary formatted files. This runs in the build script, so neither Node nor the minifier is needed
//! when a book is built.

use std::error::Error;
use std::fs;
use std::path::Path;

const STYLE_SHEETS: [&str; 4] =
    ["src/render/style.css", "src/render/portable.css", "src/render/stepper.css", "src/playground/playground.css"];

/// Each script, as the name of its minified file and the module that it starts from.
const SCRIPTS: [(&str, &str); 4] = [
    ("figures.js", "src/render/figures.js"),
    ("search.js", "src/render/search.js"),
    ("stepper.js", "src/render/stepper.js"),
    ("playground.js", "src/playground/scripts/page.js"),
];

const GO_LIBRARY: &str = "src/go/library/go";

/// Writes the minified files into the folder `out`.
pub(crate) fn minify(out: &Path) -> Result<(), Box<dyn Error>> {
    for path in STYLE_SHEETS.map(Path::new) {
        let minified = minifier::css::minify(&read(path)?)?.to_string();
        fs::write(out.join(path.file_name().ok_or("a style sheet has a name")?), minified)?;
    }
    for (name, entry) in SCRIPTS {
        let mut script = String::new();
        add_module(Path::new(entry), &mut Vec::new(), &mut script)?;
        // The braces keep the script's names out of the page's global scope, which in strict mode holds for functions too.
        let script = format!("\"use strict\";{{{script}}}");
        fs::write(out.join(name), minifier::js::minify(&script)?.to_string())?;
    }
    for entry in fs::read_dir(GO_LIBRARY)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "go") {
            fs::write(out.join(entry.file_name()), without_prose(&read(&entry.path())?))?;
        }
    }
    println!("cargo::rerun-if-changed={GO_LIBRARY}");
    Ok(())
}

/// Empties each comment that has a line of its own, other than a directive such as `//model:inline`. Every run that uses
/// a package reads its files, and every reader downloads them with the engine.
fn without_prose(go: &str) -> String {
    go.lines().flat_map(|line| [if line.trim_start().starts_with("// ") { "//" } else { line }, "\n"]).collect()
}

fn read(path: &Path) -> std::io::Result<String> {
    println!("cargo::rerun-if-changed={}", path.display());
    fs::read_to_string(path)
}

/// Appends the module at `path` to `script`, after the modules that it imports. `added` has the names of the modules so far.
///
/// A page that is opened from disk can't load modules, so they are joined into one classic script. For that, each `import`
/// must be one line that names a file in the same folder, and no two modules may declare the same name.
fn add_module(path: &Path, added: &mut Vec<String>, script: &mut String) -> std::io::Result<()> {
    let mut own = String::new();
    for line in read(path)?.lines() {
        match line.strip_prefix("import ").and_then(|import| import.split('"').nth(1)) {
            Some(name) if added.iter().any(|known| known == name) => {}
            Some(name) => {
                added.push(name.to_owned());
                add_module(&path.with_file_name(name), added, script)?;
            }
            None => own.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]),
        }
    }
    script.push_str(&own);
    Ok(())
}
