//! Real toolchains' answers, kept so that the model can be tested against them with no Go installed.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Answer, Case};
use crate::block::{Outcome, Probe};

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
    outcome: Outcome,
}

/// FNV-1a, which stays the same from one Rust release to the next.
fn digest(probe: &Probe) -> String {
    let bytes = probe.program.bytes().chain([u8::from(probe.heap_only)]);
    format!(
        "{:016x}",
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

    pub(super) fn add(&mut self, Case { place, probe }: &Case, outcome: &Outcome) {
        let (program, arch, minor) = (digest(probe), probe.target.arch().name(), probe.target.release().minor());
        let lines = self.0.entry(program.clone()).or_default();
        match lines.iter_mut().find(|line| line.arch == arch && line.outcome == *outcome) {
            Some(line) if line.go.contains(&minor) => {}
            Some(line) => line.go.push(minor),
            None => lines.push(Line {
                block: place.clone(),
                program,
                arch: arch.to_owned(),
                go: vec![minor],
                outcome: outcome.clone(),
            }),
        }
    }

    pub(super) fn answer(&self, probe: &Probe) -> Answer {
        let mut lines = self.0.get(&digest(probe)).into_iter().flatten();
        let line = lines
            .find(|line| line.arch == probe.target.arch().name() && line.go.contains(&probe.target.release().minor()));
        line.map(|line| line.outcome.clone()).ok_or_else(|| "the recording does not have this program".to_owned())
    }
}
