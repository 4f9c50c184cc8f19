//! Keeps a page from repeating itself. A legend entry is shown only the first time that it is needed, and a caption is
//! left out if it is the same as the caption of the figure before it.
//!
//! The reader may never see some parts of a page, such as a folded answer, or may see them out of order, such as a
//! footnote. So nothing outside such a part relies on a legend or a caption inside it.

use rustc_hash::FxHashSet;

use super::document::{Figure, Item, Section, Text};

/// What the reader has been shown so far on one page.
#[derive(Default)]
pub(crate) struct Page {
    /// The ids of the legend entries that have been shown.
    legend_entries: FxHashSet<&'static str>,
    /// The caption that the next figure may leave out.
    last_caption: Option<Text>,
    /// If the latest block was in an [aside](Self::part), the id of that aside and what has been shown in it.
    aside: Option<(usize, Box<Page>)>,
}

impl Page {
    /// Returns the state of the part of the page that the next block is in.
    ///
    /// `aside` is `None` for the main text. Otherwise it identifies an aside, which is a part that the reader may skip
    /// or read out of order, such as a footnote or a `<details>` element. The first figure in an aside always has its
    /// caption.
    pub(crate) fn part(&mut self, aside: Option<usize>) -> &mut Self {
        if let Some((_, ended)) = self.aside.take_if(|(latest, _)| Some(*latest) != aside) {
            self.return_from(&ended);
        }
        let Some(aside) = aside else { return self };
        let entered = || (aside, Box::new(Self { legend_entries: self.legend_entries.clone(), ..Self::default() }));
        &mut self.aside.get_or_insert_with(entered).1
    }

    /// Continues after a part that the reader may or may not have seen. The next figure may leave out its caption only
    /// if that is safe in both cases.
    fn return_from(&mut self, inner: &Self) {
        if inner.last_caption != self.last_caption {
            self.last_caption = None;
        }
    }

    /// Records that an error is shown in a block's place. The next figure is then too far from the previous one to go
    /// without its caption.
    pub(crate) fn note_error(&mut self) {
        self.last_caption = None;
    }

    /// Removes the legend entries and captions that would be repetitions. Call it for each block, in the order of the
    /// page.
    pub(crate) fn remove_repetitions(&mut self, sections: &mut [Section]) {
        for section in sections {
            match section {
                Section::Figure(figure) => self.remove_from_figure(figure),
                // The reader may never open the fold, so what it shows is recorded only in a copy of the state.
                Section::Fold(_, figures) => {
                    let (legend_entries, last_caption) = (self.legend_entries.clone(), self.last_caption.clone());
                    let mut inside = Self { legend_entries, last_caption, aside: None };
                    for figure in figures {
                        inside.remove_from_figure(figure);
                    }
                    self.return_from(&inside);
                }
                Section::Code { .. } | Section::Error(_) => {}
            }
        }
    }

    fn remove_from_figure(&mut self, figure: &mut Figure) {
        self.remove_from_legends(&mut figure.items);
        if self.last_caption.as_ref() == Some(&figure.caption) {
            figure.caption = Text::default();
        } else {
            self.last_caption = Some(figure.caption.clone());
        }
    }

    fn remove_from_legends(&mut self, items: &mut [Item]) {
        for item in items {
            match item {
                Item::Legend(entries) => entries.retain(|(id, _)| self.legend_entries.insert(id)),
                Item::Either { pictured, plain } => {
                    self.remove_from_legends(pictured);
                    self.remove_from_legends(plain);
                }
                _ => {}
            }
        }
    }
}
