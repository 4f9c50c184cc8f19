//! Real toolchains' answers, kept so that the model can be tested against them with no Go installed.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Answer, Case, Question, Real};

/// By a digest of each program, so that a changed program has no answer until it is recorded again.
#[derive(Default)]
pub(crate) struct Recording(IndexMap<String, Vec<Line>>);

/// One line of the file: one outcome of one program on one architecture.
#[derive(Serialize, Deserialize)]
struct Line {
    block: String,
    program: String,
    arch: String,
    /// Minor numbers.
    go: Vec<u8>,
    #[serde(flatten)]
    real: Real,
}

/// FNV-1a, which stays the same from one Rust release to the next.
fn digest(question: Question<'_>) -> String {
    let bytes = question.program.bytes().chain([u8::from(question.heap_only) + 2 * u8::from(question.wants_evidence)]);
    let release = question.target.release();
    let patch = if release == release.patched() { String::new() } else { format!(" on {release}") };
    format!(
        "{:016x}{patch}",
        bytes.fold(0xcbf2_9ce4_8422_2325u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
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

    pub(super) fn add(&mut self, Case { place, probe }: &Case, real: &Real) {
        let (program, arch, minor) =
            (digest(Question::of(probe)), probe.target.arch().name(), probe.target.release().minor());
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

    pub(super) fn answer(&self, question: Question<'_>) -> Answer {
        let mut lines = self.0.get(&digest(question)).into_iter().flatten();
        let line = lines.find(|line| {
            line.arch == question.target.arch().name() && line.go.contains(&question.target.release().minor())
        });
        line.map(|line| line.real.clone()).ok_or_else(|| "the recording does not have this program".to_owned())
    }
}
