//! Saves the answers of real toolchains, so that a book can be verified later with no Go installed.
//!
//! The file has one JSON object on each line. Releases that gave the same answer share a line.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Answer, Case, RealRun, RunRequest};

/// The saved answers, by the [`digest`] of their program. A program that has changed therefore has no answer until it
/// is recorded again.
#[derive(Default)]
pub(crate) struct Recording(IndexMap<String, Vec<Line>>);

/// One line of the file, which gives one result of one program on one architecture.
#[derive(Serialize, Deserialize)]
struct Line {
    /// The file and line of the program's block. This only helps people who read the recording.
    block: String,
    /// The program's [`digest`].
    program: String,
    arch: String,
    /// The releases that gave this result, by their minor numbers, such as 22 for Go 1.22.
    go: Vec<u8>,
    #[serde(flatten)]
    real: RealRun,
}

/// The two constants of the 64-bit FNV-1a hash.
const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// A hash of the program and its build options. It uses FNV-1a, because the standard library's hash may change from one
/// Rust release to the next. If the target is an early patch that behaves unlike the rest of its release, that patch's
/// name is added, since a [`Line`] lists only minor numbers.
fn digest(request: RunRequest<'_>) -> String {
    let bytes = request.program.bytes().chain([u8::from(request.heap_only) + 2 * u8::from(request.wants_evidence)]);
    let release = request.target.release();
    let patch = if release == release.patched() { String::new() } else { format!(" on {release}") };
    format!(
        "{:016x}{patch}",
        bytes.fold(FNV_OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME))
    )
}

impl Recording {
    pub(crate) fn parse(text: &str) -> serde_json::Result<Self> {
        let mut recording = Self::default();
        for line in serde_json::Deserializer::from_str(text).into_iter::<Line>() {
            let line = line?;
            recording.0.entry(line.program.clone()).or_default().push(line);
        }
        Ok(recording)
    }

    pub(crate) fn to_text(&self) -> serde_json::Result<String> {
        self.0.values().flatten().map(|line| Ok(serde_json::to_string(line)? + "\n")).collect()
    }

    /// Records `real` as the answer for a case. If another release gave the same answer, the two share a line.
    pub(super) fn add(&mut self, Case { place, probe }: &Case, real: &RealRun) {
        let (program, arch, minor) =
            (digest(RunRequest::of(probe)), probe.target.arch().name(), probe.target.release().minor());
        let lines = self.0.entry(program.clone()).or_default();
        match lines.iter_mut().find(|line| line.arch == arch && line.real == *real) {
            Some(line) if line.go.contains(&minor) => {}
            Some(line) => line.go.push(minor),
            None => lines.push(Line {
                block: place.clone(),
                program,
                arch: arch.to_owned(),
                go: vec![minor],
                real: real.clone(),
            }),
        }
    }

    pub(super) fn answer(&self, request: RunRequest<'_>) -> Answer {
        let mut lines = self.0.get(&digest(request)).into_iter().flatten();
        let line = lines.find(|line| {
            line.arch == request.target.arch().name() && line.go.contains(&request.target.release().minor())
        });
        line.map(|line| line.real.clone()).ok_or_else(|| "the recording does not have this program".to_owned())
    }
}
