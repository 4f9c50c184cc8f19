//! Adapts a block's sections to a page that is not mdBook's. Such a page may run no script, and has no search index to keep
//! text out of.

use crate::views::Section;
use crate::views::document::{Figure, Item};

/// Replaces each stepper by its frames, and makes all text ordinary text.
pub(super) fn adapt(sections: &mut [Section]) {
    for section in sections {
        let figures: &mut [Figure] = match section {
            Section::Figure(figure) => std::slice::from_mut(figure),
            Section::Fold(_, figures) => figures,
            Section::Code { .. } | Section::Error(_) => &mut [],
        };
        for figure in figures {
            figure.is_indexed = true;
            adapt_items(&mut figure.items);
        }
    }
}

fn adapt_items(items: &mut Vec<Item>) {
    for item in std::mem::take(items) {
        match item {
            Item::Stepper(_) => {}
            Item::WithoutStepper(inner) => items.extend(inner),
            other => items.push(other),
        }
    }
    for item in items {
        adapt_item(item);
    }
}

fn adapt_item(item: &mut Item) {
    match item {
        Item::Drawings(drawings) => {
            for drawing in drawings {
                drawing.index();
            }
        }
        Item::Either { pictured, .. } => adapt_items(pictured),
        Item::Sequence { panels, .. } => {
            for panel in panels {
                adapt_items(&mut panel.items);
            }
        }
        Item::Legend(entries) => {
            for (_, entry) in entries {
                adapt_item(entry);
            }
        }
        _ => {}
    }
}

/// Hides the braces in `html` from template languages, which would take the `{{1 2}}` that Go prints for one of their tags.
pub(super) fn without_braces(html: &str) -> String {
    html.replace('{', "&#123;")
}
