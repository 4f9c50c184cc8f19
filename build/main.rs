//! The build script. It turns the messages in `locales/*.toml` into Rust code, which `src/language.rs` includes. A message
//! then costs one `format!` at run time, and a use of it with the wrong placeholders does not compile.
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
        const TAGS: &[(&str, Language)] = &[{tags}];\n"
    )
}

/// Generates a module for each section of the catalogues, with a struct for each message. The struct's fields are the
/// message's placeholders, and its method `say` gives the text in a language.
fn messages(catalogues: &Catalogues) -> String {
    let mut code = String::new();
    for (section, texts) in &catalogues[ENGLISH].sections {
        code += &format!("#[allow(non_camel_case_types)] pub(crate) mod {section} {{ use super::Language;\n");
        for (name, text) in texts {
            let names = Vec::from_iter(placeholders(text).into_iter().flatten());
            let fields: String =
                names.iter().map(|name| format!("pub(crate) {name}: &'a dyn std::fmt::Display,")).collect();
            let (lifetime, elided_lifetime) = if names.is_empty() { ("", "") } else { ("<'a>", "<'_>") };
            let arm = |(stem, catalogue): (&String, &Catalogue)| {
                let text = &catalogue.sections[section][name];
                let value = if names.is_empty() { "String::from" } else { "format!" };
                format!("Language::{} => {value}({text:?}),\n", variant(stem))
            };
            let arms: String = catalogues.iter().map(arm).collect();
            let names = names.join(", ");
            code += &format!(
                "pub(crate) struct {name}{lifetime} {{ {fields} }}
                impl {name}{elided_lifetime} {{
                    pub(crate) fn say(self, language: Language) -> String {{
                        let Self {{ {names} }} = self;
                        match language {{ {arms} }}
                    }}
                }}\n"
            );
        }
        code += "}\n";
    }
    code
}
