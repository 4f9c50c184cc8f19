//! What an author can set, in `book.toml`, in an info string or in a settings block.

mod book;
mod entry;
mod info;
mod keys;
mod releases;
mod slips;
mod toml_text;
mod view;

pub(crate) use book::{BookConfig, OnError};
pub(crate) use entry::Entry;
pub(crate) use info::{Info, Tags, leading_settings, mentions_slicegrow};
pub(crate) use slips::{Meant, meant_info, resembles_name};
pub(crate) use toml_text::entries as toml_entries;
pub(crate) use view::{Need, View};

use crate::diagnostic::{Kind, Result, Span, fail_on, invalid};
use crate::limits;
use crate::runtime::{Arch, NeverExisted, Release, Storage, Target};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockKind {
    Settings,
    Go,
    /// `{{#slicegrow …}}` in prose.
    Value,
    /// The results of a Go block further up.
    Output,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    Len,
    OldCap,
    Cap,
    Factor,
    Percent,
    Rule,
    Target,
    Bytes,
    Unused,
    Copied,
}

/// What a reader can do with a block, in a book that has the playground.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Playground {
    Off,
    Inline,
    /// It fills the page, with its editor open and examples to start from.
    Full,
}

/// A value, and where the author wrote it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Placed<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
}

/// One block's settings, with defaults filled in.
#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub(crate) go: Placed<Vec<Release>>,
    pub(crate) arch: Placed<Vec<Arch>>,
    pub(crate) elem: Vec<Placed<String>>,
    pub(crate) len: Option<Placed<u64>>,
    pub(crate) cap: Option<Placed<u64>>,
    pub(crate) append: Option<Placed<Vec<u64>>>,
    pub(crate) until: Option<Placed<u64>>,
    /// Empty where a Go block works it out.
    pub(crate) storage: Vec<Storage>,
    pub(crate) show: Placed<Vec<View>>,
    pub(crate) columns: Option<Vec<Column>>,
    pub(crate) expect: Option<Placed<Vec<u64>>>,
    pub(crate) caption: Option<String>,
    pub(crate) fold: bool,
    pub(crate) name: Option<Placed<String>>,
    pub(crate) from: Option<Placed<String>>,
    /// What starts a hidden line, if not `# `.
    pub(crate) hidelines: Option<String>,
    pub(crate) claims: bool,
    /// The variables to draw. Empty for all.
    pub(crate) vars: Vec<Placed<String>>,
    /// Whether a call gets one frame, and none inside.
    pub(crate) over_calls: bool,
    pub(crate) playground: Playground,
    /// Where the block itself sets `go`, `arch`, `storage` and `show`.
    given: [Option<Span>; 4],
}

impl Settings {
    /// Errors that no one setting is to blame for point at `whole`.
    pub(crate) fn new(kind: BlockKind, entries: &[Entry], book: &BookConfig, whole: Span) -> Result<Self> {
        let is_go = kind != BlockKind::Settings;
        let show = match kind {
            BlockKind::Settings => vec![View::Table],
            BlockKind::Go | BlockKind::Value => vec![View::Code, View::Outcome],
            BlockKind::Output => vec![View::Outcome],
        };
        let given = ["go", "arch", "storage", "show"]
            .map(|key| entries.iter().find(|entry| entry.key == key).map(|entry| entry.span));
        let mut settings = Self {
            go: Placed { value: book.go.clone(), span: whole },
            arch: Placed { value: book.arch.clone(), span: whole },
            elem: vec![Placed { value: "int".to_owned(), span: whole }],
            len: None,
            cap: None,
            append: None,
            until: None,
            storage: if is_go { Vec::new() } else { vec![Storage::Heap] },
            show: Placed { value: show, span: whole },
            columns: None,
            expect: None,
            caption: None,
            fold: false,
            name: None,
            from: None,
            hidelines: book.hidelines.clone(),
            claims: true,
            vars: Vec::new(),
            over_calls: false,
            playground: Playground::Inline,
            given,
        };
        let mut errors = Vec::new();
        for (at, entry) in entries.iter().enumerate().take(keys::MOST_ENTRIES) {
            if entries[..at].iter().any(|earlier| earlier.key == entry.key) {
                errors.push(invalid(entry.key_span, format!("`{}` is set twice", entry.key)));
            } else {
                errors.extend(settings.set(kind, entry).err());
            }
        }
        fail_on(errors)?;
        settings.check_together(whole)?;
        Ok(settings)
    }

    fn check_together(&self, whole: Span) -> Result<()> {
        let runs = [self.go.value.len(), self.arch.value.len(), self.elem.len(), self.storage.len().max(1)];
        let runs: usize = runs.iter().product();
        if runs > limits::RUNS_PER_BLOCK {
            let message =
                format!("the lists multiply into {runs} runs, and a block may have {}", limits::RUNS_PER_BLOCK);
            return Err(Kind::Limit.at(whole, message).hint("split it into several blocks"));
        }
        if let Some((len, cap)) = self.len.zip(self.cap).filter(|(len, cap)| len.value > cap.value) {
            return Err(invalid(cap.span, format!("cap {} is less than len {}", cap.value, len.value)));
        }
        let start = self.len.into_iter().chain(self.cap).find(|given| given.value > 0);
        match start.zip(self.storage.iter().find(|storage| **storage != Storage::Heap)) {
            Some((start, storage)) => Err(invalid(start.span, format!("a {} slice starts from nil", storage.name()))
                .hint("leave out len and cap, or write a Go block")),
            None => Ok(()),
        }
    }

    /// Takes `go`, `arch` and `storage` from `earlier`, unless the block sets them. Tells where it sets one otherwise.
    pub(crate) fn inherit(&mut self, earlier: &Self) -> Option<Span> {
        fn take<T: Clone + PartialEq>(given: Option<Span>, own: &mut T, earlier: &T) -> Option<Span> {
            if given.is_none() {
                own.clone_from(earlier);
            }
            given.filter(|_| own != earlier)
        }
        let [go, arch, storage, _] = self.given;
        let (go, arch) =
            (take(go, &mut self.go.value, &earlier.go.value), take(arch, &mut self.arch.value, &earlier.arch.value));
        take(storage, &mut self.storage, &earlier.storage).or(go).or(arch)
    }

    /// Whether the block itself sets `go`.
    pub(crate) fn names_releases(&self) -> bool {
        self.given[0].is_some()
    }

    /// Whether it sets `go` or `arch`.
    pub(crate) fn names_targets(&self) -> bool {
        self.given[0].or(self.given[1]).is_some()
    }

    /// A block further down shows the results, so by default this one shows only its code.
    pub(crate) fn leave_results_to_later(&mut self) {
        if self.given[3].is_none() {
            self.show.value = vec![View::Code];
        }
    }

    pub(crate) fn targets(&self) -> Result<Vec<Target>> {
        let pairs =
            self.go.value.iter().flat_map(|release| self.arch.value.iter().map(|arch| Target::new(*release, *arch)));
        let refuse = |never: NeverExisted| {
            invalid(self.arch.span, never.to_string()).hint(format!("write: go = \">={}\"", never.since))
        };
        pairs.map(|target| target.map_err(refuse)).collect()
    }

    pub(crate) fn needs(&self, need: Need) -> bool {
        self.show.value.iter().any(|view| view.needs().contains(&need))
    }
}
