//! The HTML of the controls that the page's script puts around a block. A control's `name` attribute is the key under
//! which the script sends its value to the engine.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::protocol::{FIELDS, Kind};
use crate::language::{Language, say};
use crate::runtime::{Arch, Release, Storage};

/// The controls for each kind of block, as a JSON object of HTML strings.
pub(super) fn all(language: Language) -> Value {
    let [go, settings, output] =
        [Kind::Go, Kind::Settings, Kind::Output].map(|kind| controls(kind, language).into_string());
    json!({ "go": go, "settings": settings, "output": output })
}

/// The texts that the page's script shows, in the book's language.
pub(super) fn words(language: Language) -> Value {
    json!({
        "authors": say!(language, playground.authors),
        "yours": say!(language, playground.yours),
        "linked": say!(language, playground.linked),
        "running": say!(language, playground.running),
        "stale": say!(language, playground.stale),
        "copied": say!(language, playground.copied),
        "inAddress": say!(language, playground.in_address),
        "unloaded": say!(language, playground.unloaded),
        "crashed": say!(language, playground.crashed),
    })
}

/// The examples that a full-page playground offers. Each is a title, and the edits that choosing it makes.
pub(super) fn examples(language: Language, are_wanted: bool) -> Value {
    let all = [
        (say!(language, example.sharing), "memory", "", include_str!("examples/sharing.txt")),
        (say!(language, example.growth), "table", "", include_str!("examples/growth.txt")),
        (say!(language, example.releases), "output", "all", include_str!("examples/releases.txt")),
        (say!(language, example.call), "steps", "", include_str!("examples/call.txt")),
        (say!(language, example.escape), "escape", "", include_str!("examples/escape.txt")),
        (say!(language, example.leak), "memory", "", include_str!("examples/leak.txt")),
    ];
    all.into_iter()
        .filter(|_| are_wanted)
        .map(|(title, show, go, code)| json!([title, { "show": show, "go": go, "code": code }]))
        .collect()
}

fn views(kind: Kind, language: Language) -> impl Iterator<Item = (&'static str, String)> {
    let (of_go, of_settings) = (kind != Kind::Settings, kind == Kind::Settings);
    let all = [
        ("output", say!(language, view.output), true),
        ("values", say!(language, view.values), of_go),
        ("memory", say!(language, view.memory), true),
        ("steps", say!(language, view.steps), of_go),
        ("escape", say!(language, view.escape), of_go),
        ("table", say!(language, view.table), true),
        ("chart", say!(language, view.chart), true),
        ("explain", say!(language, view.explain), true),
        ("cost", say!(language, view.cost), true),
        ("benchmarks", say!(language, view.benchmarks), of_go),
        ("classes", say!(language, view.classes), true),
        ("layout", say!(language, view.layout), true),
        ("code", say!(language, view.code), of_settings),
    ];
    all.into_iter().filter(|view| view.2).map(|(name, label, _)| (name, label))
}

fn controls(kind: Kind, language: Language) -> Markup {
    let releases: Vec<_> = Release::all().collect();
    html! {
        div.sg-bar {
            @if kind == Kind::Go {
                select name="example" aria-label=(say!(language, playground.examples)) hidden { option value="" { (say!(language, playground.examples)) } }
            }
            select name="go" aria-label=(say!(language, playground.release)) {
                option value="" {}
                option value="all" { (say!(language, playground.all_releases)) }
                @for release in releases.iter().rev() { option value=(release) { "Go " (release) } }
            }
            select name="arch" aria-label=(say!(language, playground.architecture)) {
                option value="" {}
                @for arch in Arch::ALL { option { (arch.name()) } }
            }
            select name="show" aria-label=(say!(language, playground.view)) {
                option value="" { (say!(language, playground.own_views)) }
                @for (name, label) in views(kind, language) { option value=(name) { (label) } }
            }
            button type="button" name="compare" aria-pressed="false" { (say!(language, playground.compare)) }
            @if kind != Kind::Output { button type="button" name="edit" aria-expanded="false" { (say!(language, playground.edit)) } }
            button type="button" name="reset" { (say!(language, playground.reset)) }
            button type="button" name="link" { (say!(language, playground.link)) }
        }
        @if kind == Kind::Go {
            div.sg-form hidden {
                div.sg-editor { div {
                    pre aria-hidden="true" { code.hljs {} }
                    pre.sg-marks aria-hidden="true" {}
                    textarea name="code" wrap="off" spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off"
                        aria-label=(say!(language, playground.editor)) {}
                } }
                p.sg-tip { (say!(language, playground.tab)) }
            }
        }
        @if kind == Kind::Settings {
            div.sg-form.sg-fields hidden {
                @for field in FIELDS {
                    label {
                        (field)
                        @if field == "storage" {
                            select name=(field) { option value="" {} @for storage in Storage::ALL { option { (storage.name()) } } }
                        } @else {
                            input name=(field) spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off";
                        }
                    }
                }
            }
        }
        p.sg-state role="status" {}
        div.sg-problem role="alert" {}
        div.sg-live {}
    }
}
