//! The build script. It turns the messages in `locales/*.toml` into Rust code, which `src/language.rs` includes. A use of a
//! message with the wrong placeholders then does not compile.
//!
//! It minifies the scripts and style sheets too; see `assets.rs`. With the feature `playground`, it also builds the WebAssembly engine. See `engine.rs`.

mod assets;
mod catalogue;
#[cfg(feature = "playground")]
mod engine;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use catalogue::{Catalogue, placeholders};

const ENGLISH: &str = "en";

/// The catalogue of each language, by the name of its file without `.toml`.
type Catalogues = BTreeMap<String, Catalogue>;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=locales");
    let mut catalogues = Catalogues::new();
    for entry in fs::read_dir("locales")? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let Some(stem) = file.strip_suffix(".toml").filter(|_| !file.starts_with('.')) else { continue };
        let catalogue = Catalogue::parse(&fs::read_to_string(format!("locales/{file}"))?);
        catalogues.insert(stem.to_owned(), catalogue.map_err(|problem| format!("locales/{file}: {problem}"))?);
    }
    let english = catalogues.get(ENGLISH).ok_or("locales/en.toml is missing")?;
    let mut has_faults = false;
    for (stem, catalogue) in &catalogues {
        for fault in catalogue.faults(english) {
            println!("cargo::error=locales/{stem}.toml: {fault}");
            has_faults = true;
        }
    }
    if !has_faults {
        let code = languages(&catalogues) + &messages(&catalogues);
        fs::write(Path::new(&std::env::var("OUT_DIR")?).join("locales.rs"), code)?;
    }
    assets::minify(Path::new(&std::env::var("OUT_DIR")?))?;
    #[cfg(feature = "playground")]
    engine::pack(Path::new(&std::env::var("OUT_DIR")?))?;
    Ok(())
}

/// The variant of `Language` for a file of `locales/`. For example, `zh-Hans` gives `ZhHans`.
fn variant(stem: &str) -> String {
    stem[..1].to_uppercase() + &stem[1..].replace(['-', '_'], "")
}

/// Generates the enum `Language`, and the list `TAGS`, which pairs each language tag with its variant.
fn languages(catalogues: &Catalogues) -> String {
    let mut variants = String::new();
    let mut tags = String::new();
    for (stem, catalogue) in catalogues {
        variants += &format!("{}{},", if stem == ENGLISH { "#[default] " } else { "" }, variant(stem));
        tags.extend(catalogue.tags.iter().map(|tag| format!("({tag:?}, Language::{}),", variant(stem))));
    }
    format!(
        "#[derive(Debug, Clone, Copy, Default, PartialEq)]
        pub(crate) enum Language {{ {variants} }}
        const LANGUAGES: usize = {};
        const TAGS: &[(&str, Language)] = &[{tags}];\n",
        catalogues.len()
    )
}

/// Generates a module for each section of the catalogues, with a struct for each message. The struct's fields are the
/// message's placeholders. Its method `with_values` gives the message's `Translations`, and the fields in their order.
///
/// The texts are data and not a `format!` each, because that keeps the browser's engine small.
fn messages(catalogues: &Catalogues) -> String {
    let mut code = String::new();
    for (section, texts) in &catalogues[ENGLISH].sections {
        code += &format!("#[allow(non_camel_case_types)] pub(crate) mod {section} {{ use super::Translations;\n");
        for (name, text) in texts {
            let names = Vec::from_iter(placeholders(text).into_iter().flatten());
            let texts = Vec::from_iter(catalogues.values().map(|own| numbered(&own.sections[section][name], &names)));
            let fields: String = names.iter().map(|name| format!("pub(crate) {name}: T,")).collect();
            let values: String = names.iter().map(|name| format!("self.{name},")).collect();
            let (of_struct, of_method) = if names.is_empty() { ("", "<T>") } else { ("<T>", "") };
            let count = names.len();
            code += &format!(
                "pub(crate) struct {name}{of_struct} {{ {fields} }}
                impl{of_struct} {name}{of_struct} {{
                    #[inline(always)]
                    pub(crate) fn with_values{of_method}(self) -> (&'static Translations, [T; {count}]) {{
                        (&Translations {{ texts: {texts:?}, section: {section:?} }}, [{values}])
                    }}
                }}\n"
            );
        }
        code += "}\n";
    }
    code
}

/// Replaces each placeholder in `text` with a NUL character and a letter for its position in `names`: `a` for the first.
fn numbered(text: &str, names: &[&str]) -> String {
    names
        .iter()
        .zip('a'..)
        .fold(text.to_owned(), |text, (name, letter)| text.replace(&format!("{{{name}}}"), &format!("\0{letter}")))
}
