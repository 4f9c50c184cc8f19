//! The HTML of the controls that the page's script puts around a block. A control's `name` attribute is the key under
//! which the script sends its value to the engine.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::protocol::{FIELDS, Kind};
use crate::language::{Language, say};
use crate::runtime::{Arch, Release, Storage};
use crate::scenario::DEFAULT_UNTIL;

/// The controls for each kind of block, as a JSON object of HTML strings.
pub(super) fn all(language: Language) -> Value {
    let [go, settings, output] =
        [Kind::Go, Kind::Settings, Kind::Output].map(|kind| controls(kind, language).into_string());
    json!({ "go": go, "settings": settings, "output": output })
}

/// The texts that the page's script shows, in the book's language.
pub(super) fn words(language: Language) -> Value {
    json!({
        "yours": say!(language, playground.yours),
        "linked": say!(language, playground.linked),
        "slow": say!(language, playground.slow),
        "stopped": say!(language, playground.stopped),
        "offer": say!(language, playground.offer),
        "offerOutdated": say!(language, playground.offer_outdated),
        "damaged": say!(language, playground.damaged),
        "linkOutdated": say!(language, playground.link_outdated),
        "stale": say!(language, playground.stale),
        "staleAuthors": say!(language, playground.stale_authors),
        "copied": say!(language, playground.copied),
        "inAddress": say!(language, playground.in_address),
        "unloaded": say!(language, playground.unloaded),
        "output": say!(language, view.output),
        "printsNothing": say!(language, block.prints_nothing),
        "language": language.tag(),
        "crashed": say!(language, playground.crashed),
    })
}

/// The examples that a full-page playground offers. Each is a title, and the edits that choosing it makes.
pub(super) fn examples(language: Language, are_wanted: bool) -> Value {
    let example = |title: String, show: &str, code: &str| json!([title, { "show": show, "compare": "", "code": code.trim_end() }]);
    let mut releases = example(say!(language, example.releases), "output", include_str!("examples/releases.txt"));
    releases[1]["compare"] = "on".into();
    // The capacity in this title comes from a stack buffer, which the book's own release may not have.
    let mut escape = example(say!(language, example.escape), "escape", include_str!("examples/escape.txt"));
    escape[1]["go"] = Release::NEWEST.to_string().into();
    let all = [
        example(say!(language, example.sharing), "memory", include_str!("examples/sharing.txt")),
        example(say!(language, example.growth), "table", include_str!("examples/growth.txt")),
        releases,
        example(say!(language, example.call), "steps", include_str!("examples/call.txt")),
        escape,
        example(say!(language, example.leak), "memory", include_str!("examples/leak.txt")),
    ];
    all.into_iter().filter(|_| are_wanted).collect()
}

/// The words for a choice of the field `storage`.
pub(super) fn storage(storage: Storage, language: Language) -> String {
    match storage {
        Storage::Heap => say!(language, field.heap),
        Storage::Local => say!(language, field.local),
        Storage::Returned => say!(language, field.returned),
    }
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
    let open = if kind == Kind::Output { say!(language, playground.choose) } else { say!(language, playground.edit) };
    html! {
        button.sg-open type="button" name="edit" title=(open) aria-label=(open) {
            // This is a pencil.
            svg viewBox="0 0 16 16" aria-hidden="true" { path d="M2 14l.8-3.6L11 2.2 13.8 5l-8.2 8.2zM9.3 3.9l2.8 2.8" {} }
        }
        div.sg-panel hidden {
            @if kind == Kind::Go { (editor(language)) }
            @if kind == Kind::Settings { (fields(language)) }
            (bar(kind, language))
        }
        div.sg-results {
            p.sg-unsaved role="alert" hidden { (say!(language, playground.unsaved)) }
            (earlier_edits(language))
            p.sg-caveat hidden { span.sg-unchecked aria-hidden="true" { "// …" } " " (say!(language, playground.comments)) }
            div.sg-status {
                p.sg-state role="status" {}
                button type="button" name="stop" hidden { (say!(language, playground.stop)) }
            }
            div.sg-problem role="alert" {}
            div.sg-authors {}
            div.sg-live {}
        }
        div.sg-preview hidden {
            b {}
            button type="button" name="results" { (say!(language, playground.to_results)) " ↓" }
            samp {}
        }
    }
}

/// The list of a block's earlier edits. It comes after the buttons, so that they stay in place when it appears.
fn earlier_edits(language: Language) -> Markup {
    html! {
        div.sg-offer hidden {
            p.sg-reason { span {} " " button type="button" name="dismiss" { (say!(language, playground.dismiss)) } }
            details {
                summary { (say!(language, playground.earlier)) " · " span.sg-count {} }
                ol {}
                // The script has the limit, and puts it in the place of the `#`.
                p.sg-limit { (say!(language, playground.earlier_limit, most = "#")) }
            }
            template {
                li {
                    details { summary { time {} samp {} } pre {} }
                    button type="button" name="accept" { (say!(language, playground.accept)) }
                }
            }
        }
    }
}

fn editor(language: Language) -> Markup {
    html! {
        div.sg-editor {
            pre.sg-numbers aria-hidden="true" {}
            div {
                pre aria-hidden="true" { code.hljs {} }
                pre.sg-marks aria-hidden="true" {}
                textarea name="code" wrap="off" spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off"
                    aria-label=(say!(language, playground.editor)) {}
            }
        }
        p.sg-tip { (say!(language, playground.tab)) }
    }
}

/// The fields of a settings block. An empty one shows its default.
fn fields(language: Language) -> Markup {
    let texts = [
        (say!(language, field.elem), "int".to_owned()),
        (say!(language, field.len), "0".to_owned()),
        (say!(language, field.cap), say!(language, field.cap_default)),
        (say!(language, field.append), "1".to_owned()),
        (say!(language, field.until), say!(language, field.until_default, length = DEFAULT_UNTIL)),
        (say!(language, field.storage), String::new()),
    ];
    html! {
        div.sg-fields {
            @for (field, (label, default)) in FIELDS.into_iter().zip(texts) {
                label {
                    (label)
                    @if field == "storage" {
                        select name=(field) autocomplete="off" {
                            option value="" {}
                            @for each in Storage::ALL { option value=(each.name()) { (storage(each, language)) } }
                        }
                    } @else {
                        input name=(field) placeholder=(default) spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off";
                    }
                }
            }
        }
    }
}

/// The pickers and buttons of an open block. The first choice of each picker is the author's, and the script labels it.
fn bar(kind: Kind, language: Language) -> Markup {
    let releases: Vec<_> = Release::all().collect();
    html! {
        div.sg-bar {
            @if kind == Kind::Go {
                select name="example" aria-label=(say!(language, playground.examples)) autocomplete="off" hidden {
                    option value="" disabled { (say!(language, playground.examples)) }
                }
            }
            select name="go" aria-label=(say!(language, playground.release)) autocomplete="off" {
                option value="" {}
                @for release in releases.iter().rev() { option value=(release) { "Go " (release) } }
            }
            select name="arch" aria-label=(say!(language, playground.architecture)) autocomplete="off" {
                option value="" {}
                @for arch in Arch::ALL { option value=(arch.name()) { (arch.name()) } }
            }
            select name="show" aria-label=(say!(language, playground.view)) autocomplete="off" {
                option value="" { (say!(language, playground.own_views)) }
                @for (name, label) in views(kind, language) { option value=(name) { (label) } }
            }
            button type="button" name="compare" aria-pressed="false" { (say!(language, playground.compare)) }
            button type="button" name="everywhere" hidden { (say!(language, playground.everywhere)) }
            span.sg-actions {
                button type="button" name="undo" { (say!(language, playground.undo)) }
                button type="button" name="redo" { (say!(language, playground.redo)) }
                button type="button" name="reset" { (say!(language, playground.reset)) }
                button type="button" name="link" { (say!(language, playground.link)) }
                button type="button" name="close" { (say!(language, playground.close)) }
            }
        }
    }
}
