//! Compiles `locales/*.toml` for `src/language.rs`, so that a message costs one `format!` and a misused one does not
//! compile. With the feature `playground`, it also builds the engine.

mod catalogue;
#[cfg(feature = "playground")]
mod engine;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use catalogue::{Catalogue, placeholders};

const ENGLISH: &str = "en";

/// By the stem of the file's name.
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
    let faults: Vec<_> = catalogues
        .iter()
        .flat_map(|(stem, catalogue)| catalogue.faults(english).into_iter().map(move |fault| (stem, fault)))
        .collect();
    if faults.is_empty() {
        let code = languages(&catalogues) + &messages(&catalogues);
        fs::write(Path::new(&std::env::var("OUT_DIR")?).join("locales.rs"), code)?;
    }
    faults.iter().for_each(|(stem, fault)| println!("cargo::error=locales/{stem}.toml: {fault}"));
    #[cfg(feature = "playground")]
    engine::pack(Path::new(&std::env::var("OUT_DIR")?))?;
    Ok(())
}

fn variant(stem: &str) -> String {
    stem[..1].to_uppercase() + &stem[1..].replace(['-', '_'], "")
}

/// The enum `Language`, and `TAGS`.
fn languages(catalogues: &Catalogues) -> String {
    let (mut variants, mut tags) = (String::new(), String::new());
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

/// A module for each section, with a struct for each message whose fields are its placeholders.
fn messages(catalogues: &Catalogues) -> String {
    let mut code = String::new();
    for (section, texts) in &catalogues[ENGLISH].sections {
        code += &format!("#[allow(non_camel_case_types)] pub(crate) mod {section} {{ use super::Language;\n");
        for (name, text) in texts {
            let names = Vec::from_iter(placeholders(text).into_iter().flatten());
            let fields: String =
                names.iter().map(|name| format!("pub(crate) {name}: &'a dyn std::fmt::Display,")).collect();
            let (declared, elided) = if names.is_empty() { ("", "") } else { ("<'a>", "<'_>") };
            let arm = |(stem, catalogue): (&String, &Catalogue)| {
                let text = &catalogue.sections[section][name];
                let value = if names.is_empty() { "String::from" } else { "format!" };
                format!("Language::{} => {value}({text:?}),\n", variant(stem))
            };
            let (names, arms) = (names.join(", "), catalogues.iter().map(arm).collect::<String>());
            code += &format!(
                "pub(crate) struct {name}{declared} {{ {fields} }}
                impl {name}{elided} {{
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
