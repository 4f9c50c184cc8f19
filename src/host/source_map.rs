//! Maps an offset in a chapter's expanded text to the file and the line that the author wrote.

use std::ops::Range;
use std::path::Path;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::files::read;
use super::{Report, includes, streams};
use crate::chapter::{Chapter, Flaw};
use crate::diagnostic::Span;

pub(super) struct File {
    pub(super) name: String,
    pub(super) text: String,
    line_starts: Vec<usize>,
}

/// A part of the chapter's text that was copied from a file. It reaches to the start of the next segment.
#[derive(Clone, Copy)]
struct Segment {
    start: usize,
    file: usize,
    start_in_file: usize,
}

/// A chapter's text with its includes expanded, and the origin of each part of that text.
#[derive(Default)]
pub(crate) struct SourceMap {
    pub(crate) chapter: Chapter,
    pub(super) files: Vec<File>,
    segments: Vec<Segment>,
}

/// A position in one of the author's files.
pub(crate) struct Position<'a> {
    pub(crate) file: &'a str,
    /// Lines and columns count from 1, and columns count characters.
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(super) line_text: &'a str,
    /// The bytes of `line_text` that an error underlines.
    pub(super) within_line: Range<usize>,
}

impl SourceMap {
    pub(crate) fn of_text(name: &str, text: &str) -> Self {
        let mut map = Self::default();
        let file = map.add_file(name.to_owned(), text.to_owned());
        map.push(text, file, 0);
        map
    }

    /// Reads a chapter and expands its includes. Messages will name files by their path relative to `root`.
    pub(crate) fn of_file(path: &Path, root: &Path) -> Result<Self, Report> {
        let mut map = Self::default();
        match includes::expand_file(&mut map, path, read(path)?, root) {
            Ok(()) => Ok(map),
            Err(error) => Err(Report::of(&error, &map)),
        }
    }

    /// Prints a warning for each faulty include that can't have hidden a block, as mdBook itself would. The others are
    /// errors.
    pub(crate) fn with_warnings(self) -> Self {
        for Flaw { error, .. } in self.chapter.flaws.iter().filter(|flaw| !flaw.hides_blocks) {
            let Position { file, line, .. } = self.locate(error.span);
            streams::tell_line(format_args!("warning: {file}:{line}: {}", error.message.english()));
        }
        self
    }

    pub(super) fn add_file(&mut self, name: String, text: String) -> usize {
        let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect();
        self.files.push(File { name, text, line_starts });
        self.files.len() - 1
    }

    /// Appends text that was copied from this offset of this file.
    pub(super) fn push(&mut self, text: &str, file: usize, start_in_file: usize) {
        self.segments.push(Segment { start: self.chapter.text.len(), file, start_in_file });
        self.chapter.text += text;
    }

    /// The name of the chapter's own file.
    pub(crate) fn name(&self) -> &str {
        &self.files[0].name
    }

    pub(crate) fn own_text(&self) -> &str {
        &self.files[0].text
    }

    fn segment_at(&self, at: usize) -> Segment {
        self.segments[self.segments.partition_point(|segment| segment.start <= at).saturating_sub(1)]
    }

    /// Translates an offset in the chapter's text to an offset in the chapter's own file. Returns `None` if that byte
    /// comes from an included file.
    pub(crate) fn own_offset(&self, at: usize) -> Option<usize> {
        let segment = self.segment_at(at);
        (segment.file == 0).then(|| segment.start_in_file + at - segment.start)
    }

    /// Makes a map for `actual`, which is this chapter after mdBook and other preprocessors have changed it. The two
    /// texts are compared line by line. A changed line is mapped to the start of the line that it replaced.
    pub(super) fn aligned(self, actual: &str) -> Self {
        let [ours, theirs] =
            [&self.chapter.text[..], actual].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let [our_starts, their_starts] = [&ours, &theirs].map(|lines| {
            lines.iter().scan(0, |at, line| Some(std::mem::replace(at, *at + line.len()))).collect::<Vec<_>>()
        });
        let mut segments = vec![self.segments[0]];
        for change in capture_diff_slices(Algorithm::Patience, &ours, &theirs) {
            let (old, new) = (change.old_range(), change.new_range());
            for (step, line) in new.enumerate() {
                let our_line = (old.start + step).min(old.end.saturating_sub(1));
                let (Some(from), to) = (our_starts.get(our_line).copied(), their_starts[line]) else { continue };
                let first = self.segments.partition_point(|segment| segment.start <= from) - 1;
                let is_same = matches!(change, DiffOp::Equal { .. });
                let later = self.segments[first + 1..]
                    .iter()
                    .take_while(|segment| is_same && segment.start < from + ours[our_line].len());
                segments.push(Segment {
                    start: to,
                    start_in_file: self.segments[first].start_in_file + from - self.segments[first].start,
                    ..self.segments[first]
                });
                segments.extend(later.map(|segment| Segment { start: to + segment.start - from, ..*segment }));
            }
        }
        Self { chapter: Chapter::of(actual.to_owned()), files: self.files, segments }
    }

    pub(crate) fn locate(&self, span: Span) -> Position<'_> {
        let segment = self.segment_at(span.start);
        let file = &self.files[segment.file];
        let at = (segment.start_in_file + span.start.saturating_sub(segment.start)).min(file.text.len());
        let line = file.line_starts.partition_point(|start| *start <= at);
        let whole_line = file.text
            [file.line_starts[line - 1]..file.line_starts.get(line).map_or(file.text.len(), |next| *next)]
            .trim_end_matches(['\n', '\r']);
        let line_text = whole_line.trim_start_matches('\u{feff}');
        let offset = (at - file.line_starts[line - 1]).saturating_sub(whole_line.len() - line_text.len());
        let boundary =
            |at: usize| (0..=at.min(line_text.len())).rfind(|at| line_text.is_char_boundary(*at)).unwrap_or(0);
        let within_line = boundary(offset)..boundary(offset + span.range().len());
        Position {
            file: &file.name,
            line,
            column: line_text[..within_line.start].chars().count() + 1,
            line_text,
            within_line,
        }
    }
}
