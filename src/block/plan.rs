//! Works out which of a chapter's blocks run together.
//!
//! A Go block starts a chain. A later block with the tag `continue` joins that chain, and the two run as one program. A
//! side branch is a block that goes on from an earlier block without joining its chain, because it has `from=`,
//! `should_panic` or `compile_fail`. It gets a chain of its own, which repeats the earlier blocks:
//!
//! ```text
//! block 0: name=setup      job 0: members [0, 1]
//! block 1: continue
//! block 2: from=setup      job 1: members [0, 2], of which the first is shared with job 0
//! ```

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::go_results::Receiver;
use super::variants::Origins;
use super::{Block, Evaluated, Prepared, Probe, guarded, leave_out_rejected_lines};
use crate::diagnostic::{Result, Span, closest, invalid};
use crate::go;
use crate::limits::Budget;
use crate::settings::{BlockKind, BookConfig, Info};

/// A chapter's blocks, and the jobs that evaluate them. A block is identified by its index in the chapter.
pub(crate) struct Plan<'a> {
    pub(super) blocks: Vec<Result<Prepared<'a>>>,
    pub(crate) jobs: Vec<Job>,
    pub(super) origins: Origins,
}

/// Runs jobs, in parallel where the host has threads. It is given the number of jobs and a function, and calls that
/// function with each job's index, in any order. It may call the function again for the same job with a larger budget.
pub(crate) type Workers = fn(usize, &(dyn Fn(usize, &Budget) + Sync));

/// A unit of work that does not depend on any other. Each block gets its results from exactly one job.
pub(crate) enum Job {
    /// A settings block, or a block whose settings already gave an error.
    Alone(usize),
    Chain(Chain),
}

/// Go blocks that run as one program.
#[derive(Clone)]
pub(crate) struct Chain {
    /// The blocks whose code makes up the program, in order.
    pub(super) members: Vec<usize>,
    /// How many of the first members are shared with another chain. They run here too, but the page shows their results
    /// from that other chain.
    pub(super) shared: usize,
    /// For a side branch, the index of the job that it shares its first members with.
    pub(super) origin: Option<usize>,
    pub(super) dependents: Vec<Dependent>,
    /// The block whose `go`, `arch` and `storage` settings apply to the chain.
    pub(super) leader: usize,
}

/// A value in prose or an `output` block. It adds no code to its chain, and shows results of one of the chain's
/// members.
#[derive(Clone, Copy)]
pub(super) struct Dependent {
    pub(super) block: usize,
    /// The position in [`Chain::members`] of the block that it follows or whose output it shows.
    pub(super) position: usize,
}

impl Job {
    pub(crate) fn has_dependents(&self) -> bool {
        matches!(self, Self::Chain(chain) if !chain.dependents.is_empty())
    }

    /// The blocks that get their results from this job, and those that it shares with another.
    pub(crate) fn needed_blocks(&self) -> Vec<usize> {
        let shared = if let Self::Chain(chain) = self { &chain.members[..chain.shared] } else { &[] };
        [shared, &self.blocks()].concat()
    }

    /// The blocks that get their results from this job.
    pub(crate) fn blocks(&self) -> Vec<usize> {
        match self {
            Self::Alone(block) => vec![*block],
            Self::Chain(chain) => chain.members[chain.shared..]
                .iter()
                .copied()
                .chain(chain.dependents.iter().map(|dependent| dependent.block))
                .collect(),
        }
    }
}

impl<'a> Plan<'a> {
    pub(crate) fn of(blocks: impl IntoIterator<Item = &'a Block>, book: &'a BookConfig) -> Self {
        let mut planner = Planner {
            plan: Self { blocks: Vec::new(), jobs: Vec::new(), origins: Origins::default() },
            memberships: Vec::new(),
            named: FxHashMap::default(),
            last_go_block: None,
            last_of_main_line: None,
            declared: FxHashMap::default(),
            with_own_targets: Vec::new(),
        };
        for block in blocks {
            planner.add(block, book);
        }
        planner.plan.leave_out_rejected_lines();
        // A value or an output that names its own releases needs a run of its own. That run must include the later members of
        // the chain too, because code further down can change where a slice lives.
        for (value, Membership { job, position }) in std::mem::take(&mut planner.with_own_targets) {
            let members = planner.chain(job).members.clone();
            planner.plan.jobs.push(Job::Chain(Chain {
                shared: members.len(),
                origin: None,
                members,
                dependents: vec![Dependent { block: value, position }],
                leader: value,
            }));
        }
        planner.plan
    }

    /// Leaves out of each chain the lines that are marked as compile errors, and that one of its targets rejects.
    fn leave_out_rejected_lines(&mut self) {
        for job in &self.jobs {
            let Job::Chain(Chain { members, shared, leader, .. }) = job else { continue };
            let is_marked = |own: &Prepared<'_>| !own.code.marked.is_empty() && own.tags.compile_fail.is_none();
            if !members[*shared..].iter().any(|member| is_marked(self.prepared(*member))) {
                continue;
            }
            let mut codes: Vec<_> = members.iter().map(|member| self.prepared(*member).code.clone()).collect();
            for target in self.prepared(*leader).targets().unwrap_or_default().into_iter().rev() {
                // If the checker has a bug, the chain's own run meets it again, and reports it.
                _ = guarded(Span::default(), || {
                    leave_out_rejected_lines(&mut codes, target);
                    Ok(())
                });
            }
            for (member, code) in members.iter().zip(codes).skip(*shared) {
                self.blocks[*member].as_mut().expect("a block that has failed is in no chain").code = code;
            }
        }
    }

    /// Whether the block with this index is only checked, and stays on the page as its author wrote it.
    pub(crate) fn is_as_written(&self, block: usize) -> bool {
        self.blocks[block].as_ref().is_ok_and(|prepared| prepared.settings.is_as_written())
    }

    pub(super) fn prepared(&self, block: usize) -> &Prepared<'a> {
        self.blocks[block].as_ref().expect("a block that has failed is in no chain")
    }

    /// Runs one job. Returns the result of each block that the job is for, by the block's index.
    pub(crate) fn evaluate(&self, job: &Job, budget: &Budget) -> BTreeMap<usize, Result<Evaluated>> {
        let mut results = BTreeMap::new();
        self.evaluate_each(job, budget, &mut |block, result| _ = results.insert(block, result));
        results
    }

    /// Runs one job, and passes the result of each block that the job is for to `receive`.
    pub(super) fn evaluate_each(&self, job: &Job, budget: &Budget, receive: &mut Receiver<'_>) {
        match job {
            Job::Alone(block) => {
                let prepared = self.blocks[*block].as_ref().map_err(Clone::clone);
                receive(
                    *block,
                    prepared.and_then(|prepared| guarded(prepared.block.head, || prepared.settings_runs(budget))),
                );
            }
            Job::Chain(chain) => self.evaluate_chain(chain, budget, receive),
        }
    }

    /// The job as whole Go programs, one for each run. A program comes with [`Predictions`](super::Predictions) if a
    /// block shows more than output, or if `always_predict` is set.
    pub(crate) fn probes(&self, job: &Job, always_predict: bool) -> Result<Vec<Probe>> {
        let first = self.blocks[job.blocks()[0]].as_ref().map_err(Clone::clone)?;
        guarded(first.block.head, || match job {
            Job::Alone(_) => first.settings_probes(always_predict),
            Job::Chain(chain) => self.chain_probes(chain, always_predict),
        })
    }
}

/// Says which chain a Go block belongs to, and where in it.
#[derive(Clone, Copy)]
struct Membership {
    job: usize,
    position: usize,
}

/// The names that the first members of a chain declare.
#[derive(Default)]
struct DeclaredNames {
    members_read: usize,
    names: FxHashSet<String>,
}

/// Builds a [`Plan`] from a chapter's blocks, one block at a time.
struct Planner<'a> {
    plan: Plan<'a>,
    /// By block. It is `None` for a block that is not Go, and for a block that has an error.
    memberships: Vec<Option<Membership>>,
    /// The blocks that have a `name=` setting, by that name.
    named: FxHashMap<String, usize>,
    /// An `output` block shows the output of this block, unless it has `from=`.
    last_go_block: Option<usize>,
    /// The last Go block that is not meant to panic or to be rejected. `continue` and values in prose go on from it.
    last_of_main_line: Option<usize>,
    /// By job. It is filled in only when a value in prose asks, and kept so that no block is parsed twice for it.
    declared: FxHashMap<usize, DeclaredNames>,
    /// The values in prose and the `output` blocks that belong to a chain but name other releases than the chain. Each
    /// comes with the member that it follows.
    with_own_targets: Vec<(usize, Membership)>,
}

impl<'a> Planner<'a> {
    fn chain(&mut self, job: usize) -> &mut Chain {
        let Job::Chain(chain) = &mut self.plan.jobs[job] else { unreachable!("a Go block is in a chain") };
        chain
    }

    fn add(&mut self, block: &'a Block, book: &'a BookConfig) {
        let at = self.plan.blocks.len();
        self.memberships.push(None);
        let prepared = guarded(block.head, || Prepared::new(block, book)).and_then(|mut prepared| {
            match prepared.kind {
                BlockKind::Settings => self.plan.jobs.push(Job::Alone(at)),
                BlockKind::Go => self.add_go(at, &mut prepared)?,
                BlockKind::Value => self.add_value(at, &mut prepared),
                BlockKind::Output => self.add_output(at, &mut prepared)?,
            }
            Ok(prepared)
        });
        if prepared.is_err() {
            self.plan.jobs.push(Job::Alone(at));
        }
        // A Go block with an error still counts as the last one. A block that continues it then gets the same error,
        // and is not joined to some earlier block by mistake.
        let read = prepared.as_ref().map(|prepared| (prepared.kind, prepared.tags)).ok();
        if let Some((BlockKind::Go, tags)) =
            read.or_else(|| Info::parse(&block.info).ok().map(|info| (info.kind, info.tags)))
        {
            self.last_go_block = Some(at);
            if !tags.is_side_branch() {
                self.last_of_main_line = Some(at);
            }
        }
        self.plan.blocks.push(prepared);
    }

    /// Finds the block that `prepared` goes on from, which is the one that its `from=` names, or else `default`. If
    /// there is no such block, the error points at `blamed`.
    fn earlier(&self, prepared: &Prepared<'_>, default: Option<usize>, blamed: Span) -> Result<usize> {
        let block = match &prepared.settings.from {
            None => default
                .ok_or_else(|| invalid(blamed, "no Go block before this one in the chapter can be gone on from"))?,
            Some(from) => *self.named.get(&from.value).ok_or_else(|| {
                let error =
                    invalid(from.span, format!("no block before this one in the chapter has name={}", from.value));
                let mut names: Vec<_> = self.named.keys().map(String::as_str).collect();
                names.sort_unstable();
                match closest(&from.value, names) {
                    Some(meant) => error.author_hint(format!("write: from={meant}")),
                    None => error,
                }
            })?,
        };
        self.plan.blocks[block].as_ref().map(|_| block).map_err(Clone::clone)
    }

    fn add_go(&mut self, at: usize, prepared: &mut Prepared<'_>) -> Result<()> {
        let (tags, from) = (prepared.tags, prepared.settings.from.as_ref().map(|from| from.span));
        let earlier =
            tags.continues.or(from).map(|blamed| self.earlier(prepared, self.last_of_main_line, blamed)).transpose();
        if let Some(name) = &prepared.settings.name
            && self.named.insert(name.value.clone(), at).is_some()
        {
            return Err(invalid(name.span, format!("an earlier block has name={} too", name.value)));
        }
        let mut origin = None;
        if let Some(earlier) = earlier? {
            let before = self.plan.prepared(earlier);
            let Membership { job, position } = self.memberships[earlier].expect("the earlier block has no error");
            if let Some(from) = from.filter(|_| before.tags.is_side_branch()) {
                return Err(invalid(from, "nothing can go on from a block that panics or does not compile"));
            }
            let differs = prepared.settings.inherit(&before.settings);
            if from.is_none() && !tags.is_side_branch() {
                if let Some(own) = differs {
                    let hint =
                        "set it there; or give that block name=setup, and write from=setup here in place of continue";
                    return Err(invalid(own, "the first block of a chain sets go, arch and storage").author_hint(hint));
                }
                self.chain(job).members.push(at);
                self.memberships[at] = Some(Membership { job, position: position + 1 });
                return Ok(());
            }
            origin = Some(Membership { job, position });
        }
        self.start_chain(at, origin);
        Ok(())
    }

    /// Starts a chain with the block `at`. A side branch has an `origin`, which is the block that it goes on from.
    fn start_chain(&mut self, at: usize, origin: Option<Membership>) {
        let mut members = match origin {
            Some(origin) => self.chain(origin.job).members[..=origin.position].to_vec(),
            None => Vec::new(),
        };
        let shared = members.len();
        members.push(at);
        self.memberships[at] = Some(Membership { job: self.plan.jobs.len(), position: shared });
        let origin = origin.map(|origin| origin.job);
        self.plan.jobs.push(Job::Chain(Chain { members, shared, origin, dependents: Vec::new(), leader: at }));
    }

    /// A value in prose that uses a name from the current chain is evaluated inside that chain. Any other value is a
    /// program of its own.
    fn add_value(&mut self, at: usize, prepared: &mut Prepared<'_>) {
        let names = go::unqualified_names(&prepared.block.body.text[prepared.expression.range()]);
        let before = self.last_of_main_line.and_then(|block| Some((block, self.memberships[block]?)));
        let Some((block, membership)) = before.filter(|(_, membership)| self.declares_any(membership.job, &names))
        else {
            return self.start_chain(at, None);
        };
        let has_own_targets = prepared.settings.inherit(&self.plan.prepared(block).settings).is_some();
        if has_own_targets {
            self.with_own_targets.push((at, membership));
        } else {
            self.chain(membership.job).dependents.push(Dependent { block: at, position: membership.position });
        }
    }

    /// Whether the members that the chain has so far declare any of `names`.
    fn declares_any(&mut self, job: usize, names: &[&str]) -> bool {
        let Job::Chain(chain) = &self.plan.jobs[job] else { unreachable!("a Go block is in a chain") };
        let declared = self.declared.entry(job).or_default();
        for member in &chain.members[declared.members_read..] {
            let code = self.plan.prepared(*member).code.runnable();
            if let Ok(file) = go::parse_file(code, Span::new(0, code.len())) {
                declared.names.extend(file.names().map(|name| name.to_string()));
            }
        }
        declared.members_read = chain.members.len();
        names.iter().any(|name| declared.names.contains(*name))
    }

    fn add_output(&mut self, at: usize, prepared: &mut Prepared<'_>) -> Result<()> {
        let earlier = self.earlier(prepared, self.last_go_block, prepared.block.head)?;
        let source = self.plan.blocks[earlier].as_mut().expect("the earlier block has no error");
        let Membership { job, position } = self.memberships[earlier].expect("the earlier block has no error");
        source.settings.leave_results_to_later();
        if prepared.settings.inherit(&source.settings).is_some() {
            self.with_own_targets.push((at, Membership { job, position }));
        } else {
            self.chain(job).dependents.push(Dependent { block: at, position });
        }
        Ok(())
    }
}
