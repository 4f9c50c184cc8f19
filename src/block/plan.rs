//! Works out which of a chapter's blocks run together.

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Evaluated, Prepared, Probe, guarded};
use crate::diagnostic::{Result, Span, closest, invalid};
use crate::go;
use crate::limits::Budget;
use crate::settings::{BlockKind, BookConfig, Info};

/// A chapter's blocks, and the work that they make. Blocks are known by their place in the chapter.
pub(crate) struct Plan<'a> {
    pub(super) blocks: Vec<Result<Prepared<'a>>>,
    pub(crate) jobs: Vec<Job>,
}

/// Calls the function for each number below the count, in any order. It may call it again with a larger budget.
pub(crate) type Workers = fn(usize, &(dyn Fn(usize, &Budget) + Sync));

/// Work that depends on no other. Each block gets its results from exactly one job.
pub(crate) enum Job {
    /// A settings block, or one that has failed already.
    Alone(usize),
    Chain(Chain),
}

/// Go blocks that are one program.
#[derive(Clone)]
pub(crate) struct Chain {
    pub(super) members: Vec<usize>,
    /// How many of the first members get their results from another chain.
    pub(super) borrowed: usize,
    /// For a side branch, the job of that chain.
    pub(super) origin: Option<usize>,
    /// The values in prose and the `output` blocks, each with the position of the member that it is about.
    pub(super) dependents: Vec<(usize, usize)>,
    /// The block whose releases count.
    pub(super) leader: usize,
}

impl Job {
    pub(crate) fn has_dependents(&self) -> bool {
        matches!(self, Self::Chain(chain) if !chain.dependents.is_empty())
    }

    /// The blocks that it gives results for.
    pub(crate) fn blocks(&self) -> Vec<usize> {
        match self {
            Self::Alone(block) => vec![*block],
            Self::Chain(chain) => chain.members[chain.borrowed..]
                .iter()
                .copied()
                .chain(chain.dependents.iter().map(|dependent| dependent.0))
                .collect(),
        }
    }
}

impl<'a> Plan<'a> {
    pub(crate) fn of(blocks: impl IntoIterator<Item = &'a Block>, book: &'a BookConfig) -> Self {
        let mut planner = Planner {
            plan: Self { blocks: Vec::new(), jobs: Vec::new() },
            places: Vec::new(),
            named: FxHashMap::default(),
            last: None,
            trunk: None,
            declared: FxHashMap::default(),
            apart: Vec::new(),
        };
        blocks.into_iter().for_each(|block| planner.add(block, book));
        // A value with releases of its own still sees the whole chain.
        for (value, (job, position)) in std::mem::take(&mut planner.apart) {
            let members = planner.chain(job).members.clone();
            planner.plan.jobs.push(Job::Chain(Chain {
                borrowed: members.len(),
                origin: None,
                members,
                dependents: vec![(value, position)],
                leader: value,
            }));
        }
        planner.plan
    }

    pub(super) fn prepared(&self, block: usize) -> &Prepared<'a> {
        self.blocks[block].as_ref().expect("a block that has failed is in no chain")
    }

    /// Each result with its block.
    pub(crate) fn evaluate(&self, job: &Job, budget: &Budget) -> Vec<(usize, Result<Evaluated>)> {
        match job {
            Job::Alone(block) => {
                let prepared = self.blocks[*block].as_ref().map_err(Clone::clone);
                vec![(
                    *block,
                    prepared.and_then(|prepared| guarded(prepared.block.head, || prepared.settings_runs(budget))),
                )]
            }
            Job::Chain(chain) => self.evaluate_chain(chain, budget),
        }
    }

    /// What `finish` makes of each block's results, in the order of the blocks.
    pub(crate) fn evaluate_all<T: Send>(
        &self,
        workers: Workers,
        finish: impl Fn(usize, Result<Evaluated>) -> T + Sync,
    ) -> Vec<T> {
        let all: Vec<_> = self.blocks.iter().map(|_| Mutex::new(None)).collect();
        workers(self.jobs.len(), &|job, budget| {
            for (block, evaluated) in self.evaluate(&self.jobs[job], budget) {
                let finished = finish(block, evaluated);
                *all[block].lock().expect("storing can't fail") = Some(finished);
            }
        });
        all.into_iter().map(|one| one.into_inner().ok().flatten().expect("each block has a job")).collect()
    }

    /// They have figures if a block shows any, or if those are wanted `in_any_case`.
    pub(crate) fn probes(&self, job: &Job, in_any_case: bool) -> Result<Vec<Probe>> {
        let first = self.blocks[job.blocks()[0]].as_ref().map_err(Clone::clone)?;
        guarded(first.block.head, || match job {
            Job::Alone(_) => first.settings_probes(in_any_case),
            Job::Chain(chain) => self.chain_probes(chain, in_any_case),
        })
    }
}

/// A job, and a position among its members.
type Place = (usize, usize);

struct Planner<'a> {
    plan: Plan<'a>,
    /// Of each Go block that has not failed.
    places: Vec<Option<Place>>,
    named: FxHashMap<String, usize>,
    /// The last Go block, and the last that is no side branch.
    last: Option<usize>,
    trunk: Option<usize>,
    /// For a chain that values have asked about: how many members were read, and the names that they declare.
    declared: FxHashMap<usize, (usize, FxHashSet<String>)>,
    apart: Vec<(usize, Place)>,
}

impl<'a> Planner<'a> {
    fn chain(&mut self, job: usize) -> &mut Chain {
        let Job::Chain(chain) = &mut self.plan.jobs[job] else { unreachable!("a Go block is in a chain") };
        chain
    }

    fn add(&mut self, block: &'a Block, book: &'a BookConfig) {
        let at = self.plan.blocks.len();
        self.places.push(None);
        let prepared = guarded(block.head, || Prepared::new(block, book)).and_then(|mut prepared| {
            match prepared.kind {
                BlockKind::Settings => self.plan.jobs.push(Job::Alone(at)),
                BlockKind::Go => self.add_go(at, &mut prepared)?,
                BlockKind::Value => self.add_value(at, &mut prepared),
                BlockKind::Output => self.add_output(at, &mut prepared)?,
            }
            Ok(prepared)
        });
        self.plan.jobs.extend(prepared.is_err().then_some(Job::Alone(at)));
        // One that has failed still counts, so that those after it fail for its reason.
        let read = prepared.as_ref().map(|prepared| (prepared.kind, prepared.tags)).ok();
        if let Some((BlockKind::Go, tags)) =
            read.or_else(|| Info::parse(&block.info).ok().map(|info| (info.kind, info.tags)))
        {
            (self.last, self.trunk) = (Some(at), if tags.is_side_branch() { self.trunk } else { Some(at) });
        }
        self.plan.blocks.push(prepared);
    }

    /// The block that `from` names, or else `usual`.
    fn earlier(&self, prepared: &Prepared<'_>, usual: Option<usize>, blamed: Span) -> Result<usize> {
        let block = match &prepared.settings.from {
            None => usual
                .ok_or_else(|| invalid(blamed, "no Go block before this one in the chapter can be gone on from"))?,
            Some(from) => *self.named.get(&from.value).ok_or_else(|| {
                let error =
                    invalid(from.span, format!("no block before this one in the chapter has name={}", from.value));
                let mut names: Vec<_> = self.named.keys().map(String::as_str).collect();
                names.sort_unstable();
                closest(&from.value, names)
                    .into_iter()
                    .fold(error, |error, meant| error.hint(format!("write: from={meant}")))
            })?,
        };
        self.plan.blocks[block].as_ref().map(|_| block).map_err(Clone::clone)
    }

    fn add_go(&mut self, at: usize, prepared: &mut Prepared<'_>) -> Result<()> {
        let (tags, from) = (prepared.tags, prepared.settings.from.as_ref().map(|from| from.span));
        let earlier = tags.continues.or(from).map(|blamed| self.earlier(prepared, self.trunk, blamed)).transpose();
        if let Some(name) = &prepared.settings.name
            && self.named.insert(name.value.clone(), at).is_some()
        {
            return Err(invalid(name.span, format!("an earlier block has name={} too", name.value)));
        }
        let mut origin = None;
        if let Some(earlier) = earlier? {
            let (before, (job, position)) =
                (self.plan.prepared(earlier), self.places[earlier].expect("it has not failed"));
            if let Some(from) = from.filter(|_| before.tags.is_side_branch()) {
                return Err(invalid(from, "nothing can go on from a block that panics or does not compile"));
            }
            let differs = prepared.settings.inherit(&before.settings);
            if from.is_none() && !tags.is_side_branch() {
                if let Some(own) = differs {
                    let hint =
                        "set it there; or give that block name=setup, and write from=setup here in place of continue";
                    return Err(invalid(own, "the first block of a chain sets go, arch and storage").hint(hint));
                }
                self.chain(job).members.push(at);
                self.places[at] = Some((job, position + 1));
                return Ok(());
            }
            origin = Some((job, position));
        }
        self.start_chain(at, origin);
        Ok(())
    }

    /// Starts a chain with the block `at`. A side branch has an `origin`, which is the block that it goes on from.
    fn start_chain(&mut self, at: usize, origin: Option<Place>) {
        let mut members =
            origin.map(|(job, position)| self.chain(job).members[..=position].to_vec()).unwrap_or_default();
        let (borrowed, origin) = (members.len(), origin.map(|(job, _)| job));
        members.push(at);
        self.places[at] = Some((self.plan.jobs.len(), borrowed));
        self.plan.jobs.push(Job::Chain(Chain { members, borrowed, origin, dependents: Vec::new(), leader: at }));
    }

    fn add_value(&mut self, at: usize, prepared: &mut Prepared<'_>) {
        let names = go::unqualified_names(&prepared.block.body.text[prepared.expression.range()]);
        let seen = self.trunk.and_then(|trunk| Some((trunk, self.places[trunk]?)));
        let Some((trunk, place)) = seen.filter(|(_, place)| self.declares_any(place.0, &names)) else {
            return self.start_chain(at, None);
        };
        match prepared.settings.inherit(&self.plan.prepared(trunk).settings) {
            Some(_) => self.apart.push((at, place)),
            None => self.chain(place.0).dependents.push((at, place.1)),
        }
    }

    fn declares_any(&mut self, job: usize, names: &[&str]) -> bool {
        let Job::Chain(chain) = &self.plan.jobs[job] else { unreachable!("a Go block is in a chain") };
        let (read, declared) = self.declared.entry(job).or_default();
        for member in &chain.members[std::mem::replace(read, chain.members.len())..] {
            let code = self.plan.prepared(*member).code.text();
            declared.extend(
                go::parse_file(code, Span::new(0, code.len()))
                    .iter()
                    .flat_map(|file| file.names())
                    .map(|name| name.to_string()),
            );
        }
        names.iter().any(|name| declared.contains(*name))
    }

    fn add_output(&mut self, at: usize, prepared: &mut Prepared<'_>) -> Result<()> {
        let earlier = self.earlier(prepared, self.last, prepared.block.head)?;
        let (source, (job, position)) = (
            self.plan.blocks[earlier].as_mut().expect("it has not failed"),
            self.places[earlier].expect("it has not failed"),
        );
        source.settings.leave_results_to_later();
        prepared.settings.inherit(&source.settings);
        self.chain(job).dependents.push((at, position));
        Ok(())
    }
}
