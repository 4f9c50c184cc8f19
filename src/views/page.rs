//! Leaves out of a page's figures what the reader has been told already.

use rustc_hash::FxHashSet;

use super::document::{Figure, Item, Section, Text};

#[derive(Default)]
pub(crate) struct Page {
    signs: FxHashSet<&'static str>,
    caption: Option<Text>,
    /// The aside that the latest block was in, and what has been told there.
    aside: Option<(usize, Box<Page>)>,
}

impl Page {
    /// The part of the page that the next block is in. `aside` identifies a part that the reader may not see, or not at
    /// this point, such as a footnote. It starts with a caption of its own, and nothing outside counts on what it tells.
    pub(crate) fn part(&mut self, aside: Option<usize>) -> &mut Self {
        if let Some((_, left)) = self.aside.take_if(|(latest, _)| Some(*latest) != aside) {
            self.caption.take_if(|caption| left.caption.as_ref() != Some(caption));
        }
        let Some(aside) = aside else { return self };
        let entered = || (aside, Box::new(Self { signs: self.signs.clone(), ..Self::default() }));
        &mut self.aside.get_or_insert_with(entered).1
    }

    /// An error stands in a block's place, so the next figure is too far from the last to go without its caption.
    pub(crate) fn note_error(&mut self) {
        self.caption = None;
    }

    /// The sections come in the order of the page.
    pub(crate) fn declutter(&mut self, sections: &mut [Section]) {
        for section in sections {
            match section {
                Section::Figure(figure) => self.figure(figure),
                // The reader may never open it, so nothing later can count on what it tells.
                Section::Fold(_, figures) => {
                    let mut inside = Self { signs: self.signs.clone(), caption: self.caption.clone(), aside: None };
                    figures.iter_mut().for_each(|figure| inside.figure(figure));
                    self.caption.take_if(|caption| inside.caption.as_ref() != Some(caption));
                }
                Section::Code(_) | Section::Error(_) => {}
            }
        }
    }

    fn figure(&mut self, figure: &mut Figure) {
        self.items(&mut figure.items);
        if self.caption.replace(figure.caption.clone()).as_ref() == Some(&figure.caption) {
            figure.caption = Text::default();
        }
    }

    fn items(&mut self, items: &mut [Item]) {
        for item in items {
            match item {
                Item::Key(signs) => signs.retain(|(sign, _)| self.signs.insert(sign)),
                Item::Either { pictured, plain } => [pictured, plain].into_iter().for_each(|inner| self.items(inner)),
                _ => {}
            }
        }
    }
}
