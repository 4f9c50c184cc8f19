//! Reads what an author can set: in `book.toml`, in a fence's info string, or in the TOML of a settings block.
//!
//! Each source is first read into [`Entry`] values, which keep their spans for errors. [`Settings::new`] checks the
//! entries of one block and fills in the defaults.

mod book;
mod entry;
mod info;
mod keys;
mod misspellings;
mod releases;
mod toml_text;
mod view;

pub(crate) use book::{BookConfig, OnError};
pub(crate) use entry::Entry;
pub(crate) use info::{Info, OUTPUT_LANGUAGES, Tags, leading_settings, mentions_slicegrow};
pub(crate) use misspellings::{Meant, meant_info, resembles_name};
pub(crate) use toml_text::entries as toml_entries;
pub(crate) use view::{Need, View};

use crate::claims::Quoting;
use crate::diagnostic::{Result, Span, fail_on, invalid};
use crate::limits::{self, Limit};
use crate::message::message;
use crate::runtime::{Arch, NeverExisted, Release, Storage, Target};

/// The value of `show` with which a block is only checked.
pub(crate) const AS_WRITTEN: &str = "as-written";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockKind {
    /// A block of TOML that describes one slice, such as `elem = "int"` and `until = 100`.
    Settings,
    Go,
    /// A `{{#slicegrow …}}` in prose.
    Value,
    /// A block with the tag `output`, which shows the results of an earlier Go block.
    Output,
}

/// A column of the `table` view.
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
    /// The block fills the page, with its editor open and with examples to start from.
    Full,
}

/// A setting's value, with the span at which the author wrote it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Placed<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
}

/// One block's settings, with defaults filled in. Most fields are named after their keys, which the manual describes.
#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub(crate) go: Placed<Vec<Release>>,
    pub(crate) arch: Placed<Vec<Arch>>,
    pub(crate) elem: Vec<Placed<String>>,
    pub(crate) len: Option<Placed<u64>>,
    pub(crate) cap: Option<Placed<u64>>,
    pub(crate) append: Option<Placed<Vec<u64>>>,
    pub(crate) until: Option<Placed<u64>>,
    /// This is empty for a Go block, unless it has `storage=heap`, because the model of the compiler decides where each
    /// slice lives.
    pub(crate) storage: Vec<Storage>,
    pub(crate) show: Placed<Vec<View>>,
    pub(crate) columns: Option<Vec<Column>>,
    pub(crate) expect: Option<Placed<Vec<u64>>>,
    pub(crate) caption: Option<String>,
    pub(crate) fold: bool,
    pub(crate) name: Option<Placed<String>>,
    pub(crate) from: Option<Placed<String>>,
    /// The prefix of a hidden line, if it is not the default `# `.
    pub(crate) hidelines: Option<String>,
    pub(crate) claims: bool,
    pub(crate) strict: bool,
    /// Whether the block has `show=as-written`. Its list of views is then empty.
    is_as_written: bool,
    /// The variables to draw. If the list is empty, all variables are drawn.
    pub(crate) vars: Vec<Placed<String>>,
    /// Whether the block has `calls=over`. The pictures then show the state after each call, and nothing inside the
    /// call.
    pub(crate) over_calls: bool,
    /// Whether the pictures say where each array lives, as in "on the heap".
    pub(crate) places: bool,
    pub(crate) playground: Playground,
    given: Given,
}

/// The spans of the settings that a block sets itself. A setting that is `None` here has its default or is
/// inherited.
#[derive(Debug, Clone, Copy)]
struct Given {
    go: Option<Span>,
    arch: Option<Span>,
    storage: Option<Span>,
    show: Option<Span>,
}

impl Settings {
    /// Checks a block's entries and fills in the defaults. An error that is not about a single entry points at `whole`.
    pub(crate) fn new(kind: BlockKind, entries: &[Entry], book: &BookConfig, whole: Span) -> Result<Self> {
        let is_go = kind != BlockKind::Settings;
        let show = match kind {
            BlockKind::Settings => vec![View::Table],
            BlockKind::Go | BlockKind::Value => vec![View::Code, View::Outcome],
            BlockKind::Output => vec![View::Outcome],
        };
        let span_of = |key: &str| entries.iter().find(|entry| entry.key == key).map(|entry| entry.span);
        let given =
            Given { go: span_of("go"), arch: span_of("arch"), storage: span_of("storage"), show: span_of("show") };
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
            strict: true,
            is_as_written: false,
            vars: Vec::new(),
            over_calls: false,
            places: true,
            playground: Playground::Inline,
            given,
        };
        if let Some(value) = book.show.clone().filter(|_| kind == BlockKind::Go) {
            let items = vec![Placed { value, span: whole }];
            settings
                .set(kind, &Entry { key: "show".to_owned(), key_span: whole, items, span: whole, is_toml: false })?;
        }
        let mut errors = Vec::new();
        for (at, entry) in entries.iter().enumerate().take(keys::MAX_ENTRIES) {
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

    /// Checks the rules that involve more than one setting.
    fn check_together(&self, whole: Span) -> Result<()> {
        let runs = [self.go.value.len(), self.arch.value.len(), self.elem.len(), self.storage.len().max(1)];
        let runs: usize = runs.iter().product();
        if runs > limits::RUNS_PER_BLOCK {
            return Err(Limit::RunsPerBlock { runs }.at(whole));
        }
        if let Some((len, cap)) = self.len.zip(self.cap).filter(|(len, cap)| len.value > cap.value) {
            return Err(invalid(cap.span, format!("cap {} is less than len {}", cap.value, len.value))
                .for_reader(message!(error.capacity_below_length, cap = cap.value, len = len.value)));
        }
        let start = self.len.into_iter().chain(self.cap).find(|given| given.value > 0);
        match start.zip(self.storage.iter().find(|storage| **storage != Storage::Heap)) {
            Some((start, storage)) => Err(invalid(start.span, format!("a {} slice starts from nil", storage.name()))
                .for_reader(message!(error.starts_from_nil))
                .hint(message!(hint.no_start))
                .author_hint("leave out len and cap, or write a Go block")),
            None => Ok(()),
        }
    }

    /// Copies `go`, `arch` and `storage` from `earlier`, except for those that this block sets itself. If the block
    /// sets one of them to another value than `earlier` has, returns the span of that setting.
    pub(crate) fn inherit(&mut self, earlier: &Self) -> Option<Span> {
        fn take<T: Clone + PartialEq>(given: Option<Span>, own: &mut T, earlier: &T) -> Option<Span> {
            if given.is_none() {
                own.clone_from(earlier);
            }
            given.filter(|_| own != earlier)
        }
        let go = take(self.given.go, &mut self.go.value, &earlier.go.value);
        let arch = take(self.given.arch, &mut self.arch.value, &earlier.arch.value);
        take(self.given.storage, &mut self.storage, &earlier.storage).or(go).or(arch)
    }

    /// Whether the block itself sets `go`.
    pub(crate) fn names_releases(&self) -> bool {
        self.given.go.is_some()
    }

    /// Whether the block itself sets `go` or `arch`.
    pub(crate) fn names_targets(&self) -> bool {
        self.given.go.is_some() || self.given.arch.is_some()
    }

    /// Makes the block show only its code, unless it sets `show`. This is for a block whose results a later `output`
    /// block shows.
    pub(crate) fn leave_results_to_later(&mut self) {
        if self.given.show.is_none() && !self.is_as_written {
            self.show.value = vec![View::Code];
        }
    }

    /// Every pair of one of the releases and one of the architectures. A pair that never existed is an error.
    pub(crate) fn targets(&self) -> Result<Vec<Target>> {
        self.pairs().into_iter().collect()
    }

    /// The target or the error for each pair of a release and an architecture.
    pub(crate) fn pairs(&self) -> Vec<Result<Target>> {
        let pairs =
            self.go.value.iter().flat_map(|release| self.arch.value.iter().map(|arch| Target::new(*release, *arch)));
        let refuse = |never: NeverExisted| {
            invalid(self.arch.span, never.to_string())
                .on(never.release, never.arch)
                .for_reader(message!(error.no_port, arch = never.arch, since = never.since))
                .hint(message!(hint.newer_release, since = never.since.minor()))
                .author_hint(format!("write: go = \">={}\"", never.since))
        };
        pairs.map(|target| target.map_err(refuse)).collect()
    }

    pub(crate) fn is_as_written(&self) -> bool {
        self.is_as_written
    }

    /// How closely the block's comments or its text must quote the output.
    pub(crate) fn quoting(&self) -> Quoting {
        if self.is_as_written { Quoting::Loose } else { Quoting::Exact }
    }

    pub(crate) fn needs(&self, need: Need) -> bool {
        self.show.value.iter().any(|view| view.needs().contains(&need))
    }
}
