//! Records what real toolchains say about each library function that the model has: its signature, its first release,
//! what a call costs the inliner, and where its arguments escape to.
//!
//! The command takes the GOROOTs as its arguments, and `scripts/record` runs it. It writes `declarations.txt` and
//! `facts.txt` in `src/go/library`, where `facts.rs` describes the format of the facts.
//!
//! The signatures are read from Go's source. For the rest, each toolchain compiles small functions that call the
//! library, called *probes*, and its `-m` diagnostics are read. The probes for `strings.Repeat` are:
//!
//! ```go
//! func returning0(a0 string, a1 int) (string) { return strings.Repeat(a0, a1) }
//! func dropping0(a0 string, a1 int) { strings.Repeat(a0, a1) }
//! ```

mod declarations;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use regex::Regex;

use self::declarations::{Signature, import_path};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const ARCHES: [&str; 5] = ["amd64", "arm64", "386", "arm", "wasm"];
/// The minor number of the first release that can build for WebAssembly.
const FIRST_WITH_WASM: u8 = 11;
/// The minor number of the first release whose compiler can report which parameters a function writes through or calls.
const FIRST_TO_REPORT_WRITES: u8 = 22;
/// A generic function is probed once for elements without pointers and once for elements with them. Each entry has the
/// word for that kind in `facts.txt`, and a type argument of that kind that meets every constraint.
const ELEMENTS: [(&str, &str); 2] = [("plain", "int"), ("pointers", "string")];

/// Two Go functions that pass their parameters on to one library function.
struct Probe {
    /// The library function, such as `bytes.Buffer.Len`.
    path: &'static str,
    /// The kind of element from [`ELEMENTS`], or `any` if the library function is not generic.
    elements: &'static str,
    /// How many parameters the two functions have, counting a receiver.
    params: usize,
    /// The function that returns the call's results, as Go source from the parameter list on.
    returning: String,
    /// The function that discards the call's results, as Go source from the parameter list on.
    dropping: String,
}

/// One toolchain and architecture to probe.
struct Job {
    root: PathBuf,
    minor: u8,
    arch: &'static str,
    /// The library functions that the toolchain has.
    signatures: Vec<(&'static str, Signature)>,
}

/// The facts about one library function on one architecture, by the minor number of the release.
type FactsByRelease = BTreeMap<u8, String>;

/// All the facts, first by library function and kind of element, and then by architecture.
type AllFacts = BTreeMap<(&'static str, &'static str), BTreeMap<&'static str, FactsByRelease>>;

fn main() -> Result<()> {
    let paths = mdbook_slicegrow::oracle::library_paths();
    let mut declared = BTreeMap::<&str, BTreeMap<u8, Signature>>::new();
    let mut jobs = Vec::new();
    for root in std::env::args().skip(1).map(PathBuf::from) {
        // The output is like `go version go1.22.12 linux/amd64`.
        let version = String::from_utf8(go(&root).arg("version").output()?.stdout)?;
        let minor: u8 = version.split(['.', ' ']).nth(3).ok_or("no version")?.parse()?;
        let signatures = declarations::read(&root, &paths)?;
        for (path, signature) in &signatures {
            declared.entry(path).or_default().insert(minor, signature.clone());
        }
        let arches = ARCHES.into_iter().filter(|arch| *arch != "wasm" || minor >= FIRST_WITH_WASM);
        jobs.extend(arches.map(|arch| Job { root: root.clone(), minor, arch, signatures: signatures.clone() }));
    }
    let answers = jobs.par_iter().map(Job::run).collect::<Result<Vec<_>>>()?;
    let mut found = AllFacts::new();
    for (job, answers) in jobs.iter().zip(answers) {
        for (probe, facts) in answers {
            found
                .entry((probe.path, probe.elements))
                .or_default()
                .entry(job.arch)
                .or_default()
                .insert(job.minor, facts);
        }
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/go/library");
    std::fs::write(folder.join("declarations.txt"), declarations_text(&paths, &declared)?)?;
    Ok(std::fs::write(folder.join("facts.txt"), facts_text(found)?)?)
}

impl Job {
    /// Compiles the probes of every library function, and returns each probe with its facts.
    fn run(&self) -> Result<Vec<(Probe, String)>> {
        eprintln!("Go 1.{} on {}", self.minor, self.arch);
        // Generic functions are probed in a package of their own. Their instances would give the compiler extra
        // knowledge about the other functions.
        let all = self.signatures.iter().flat_map(|(path, signature)| probes(path, signature));
        let (plain, generic): (Vec<_>, Vec<_>) = all.partition(|probe| probe.elements == "any");
        let mut answers = Vec::new();
        for probes in [plain, generic].into_iter().filter(|probes| !probes.is_empty()) {
            let facts = compile_probes(&self.root, self.minor, self.arch, &probes)?;
            answers.extend(probes.into_iter().zip(facts));
        }
        Ok(answers)
    }
}

/// The text of `declarations.txt`. Each line has a function's path, its first release and its newest signature.
fn declarations_text(paths: &[&str], declared: &BTreeMap<&str, BTreeMap<u8, Signature>>) -> Result<String> {
    let mut text = String::new();
    for path in paths {
        let by_release = declared.get(path).ok_or(format!("no toolchain has {path}"))?;
        let ((since, _), (_, newest)) =
            by_release.first_key_value().zip(by_release.last_key_value()).ok_or("it has one")?;
        writeln!(text, "{path} {since} {}", newest.declaration())?;
    }
    Ok(text)
}

/// The text of `facts.txt`. Consecutive releases with the same facts share a line, and so do architectures that agree
/// on such a range of releases.
fn facts_text(found: AllFacts) -> Result<String> {
    let mut text = String::new();
    for ((path, elements), by_arch) in found {
        let mut arches_by_range = BTreeMap::<_, Vec<&str>>::new();
        for (arch, by_release) in &by_arch {
            let releases: Vec<_> = by_release.iter().collect();
            for run in releases.chunk_by(|(_, earlier), (_, later)| earlier == later) {
                let ((first, facts), (last, _)) = (run[0], run[run.len() - 1]);
                arches_by_range.entry((*first, *last, facts)).or_default().push(arch);
            }
        }
        for ((first, last, facts), arches) in arches_by_range {
            let arches = if arches.len() == ARCHES.len() { "all".to_owned() } else { arches.join(",") };
            writeln!(text, "{path} {elements} {arches} {first}-{last}{facts}")?;
        }
    }
    Ok(text)
}

/// The `go` command of the toolchain at `root`, with the settings that could change its answers fixed.
fn go(root: &Path) -> Command {
    let mut command = Command::new(root.join("bin/go"));
    command.env("GOROOT", root).envs([("CGO_ENABLED", "0"), ("GOTOOLCHAIN", "local"), ("GO111MODULE", "auto")]);
    command.env_remove("GOFLAGS");
    command
}

/// The probes for one library function: one for each of [`ELEMENTS`] if it is generic, and otherwise just one.
fn probes(path: &'static str, signature: &Signature) -> Vec<Probe> {
    let kinds = if signature.type_parameters.is_empty() { &[("any", "")] } else { &ELEMENTS[..] };
    let probe = |(elements, element): &(&'static str, &str)| {
        let argument = |(name, constraint): &(String, String)| match constraint.strip_prefix('~') {
            Some(core) if core.starts_with("map") => (name.clone(), format!("map[{element}]{element}")),
            Some(_) => (name.clone(), format!("[]{element}")),
            None => (name.clone(), (*element).to_owned()),
        };
        // Besides the type parameters, `any` is replaced too, since releases before Go 1.18 don't know that name.
        let arguments =
            || signature.type_parameters.iter().map(argument).chain([("any".to_owned(), "interface{}".to_owned())]);
        let spelt = |text: String| {
            arguments()
                .fold(text, |text, (name, ty)| pattern(&format!(r"\b{name}\b")).replace_all(&text, ty).into_owned())
        };
        // A probe can't name an unexported receiver type such as `bigEndian`. It calls the method on the package's
        // variable of that type, and its first parameter only keeps the numbers of the others right.
        let variable =
            signature.receiver.as_ref().filter(|ty| !ty.contains('.')).map(|ty| {
                format!("{}.{}{}", path.split('.').next().unwrap_or_default(), ty[..1].to_uppercase(), &ty[1..])
            });
        let receiver = if variable.is_some() { Some("struct{}".to_owned()) } else { signature.receiver.clone() };
        let types: Vec<_> = receiver.iter().chain(&signature.params).collect();
        let params = spelt(Vec::from_iter(types.iter().enumerate().map(|(at, ty)| format!("a{at} {ty}"))).join(", "));
        let args =
            Vec::from_iter((types.len() - signature.params.len()..types.len()).map(|at| format!("a{at}"))).join(", ");
        let owner = variable.as_deref().unwrap_or("a0");
        let callee = receiver.as_ref().map_or(path.to_owned(), |_| format!("{owner}.{}", signature.name));
        let call = format!(
            "{callee}({args}{})",
            if types.last().is_some_and(|ty| ty.starts_with("...")) { "..." } else { "" }
        );
        let (results, keyword) =
            (spelt(signature.results.join(", ")), if signature.results.is_empty() { "" } else { "return " });
        Probe {
            path,
            elements,
            params: types.len(),
            returning: format!("({params}) ({results}) {{ {keyword}{call} }}"),
            dropping: format!("({params}) {{ {call} }}"),
        }
    };
    kinds.iter().map(probe).collect()
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are fixed")
}

/// Compiles `probes` as one package, and returns the facts that the compiler reports for each of them.
fn compile_probes(root: &Path, minor: u8, arch: &str, probes: &[Probe]) -> Result<Vec<String>> {
    let qualifier = pattern(r"\b([a-z][a-z][a-z0-9]*)\.[A-Z]");
    let mut packages: Vec<_> = probes
        .iter()
        .flat_map(|probe| qualifier.captures_iter(&probe.returning))
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect();
    packages.sort_unstable();
    packages.dedup();
    let mut source = "package probes".to_owned();
    for package in packages {
        write!(source, "; import {package} \"{}\"", import_path(package))?;
    }
    for (at, probe) in probes.iter().enumerate() {
        write!(source, "\nfunc returning{at}{}\nfunc dropping{at}{}", probe.returning, probe.dropping)?;
    }
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("probes.go"), source + "\n")?;
    let flags = if minor >= FIRST_TO_REPORT_WRITES { "-m=2 -d=escapemutationscalls=1" } else { "-m=2" };
    let mut build = go(root);
    build.current_dir(&folder).env("GOARCH", arch).env("GOOS", if arch == "wasm" { "js" } else { "linux" });
    let built = build.args(["build", &format!("-gcflags={flags}"), "probes.go"]).output()?;
    let log = String::from_utf8(built.stderr)?;
    if !built.status.success() {
        return Err(log.into());
    }
    // The diagnostics are grouped by line number. Line 1 has the imports, and from line 2 on each probe has two lines.
    let mut lines = vec![String::new(); 2 * probes.len() + 2];
    for found in pattern(r"(?m)^\S*probes\.go:(\d+)(?::\d+)?: (\S.*)$").captures_iter(&log) {
        writeln!(lines[found[1].parse::<usize>()?], "{}", &found[2])?;
    }
    let reader = DiagnosticReader::new();
    probes.iter().zip(lines[2..].chunks(2)).map(|(probe, said)| reader.facts(probe, &said[0], &said[1])).collect()
}

/// The patterns that find costs and leaks in the compiler's `-m` diagnostics.
struct DiagnosticReader {
    cost: Regex,
    leak: Regex,
}

impl DiagnosticReader {
    fn new() -> Self {
        let leak = [
            r"leaking param: a(?<whole>\d+)$",
            r"leaking param content: a(?<content>\d+)$",
            r"parameter a(?<deep>\d+) leaks to \{heap\}.* derefs=(?<derefs>\d+)",
            r"leaking param: a(?<returned>\d+) to result (?<result>\S+) level=(?<level>-?\d+)",
            r"(?<verb>mutates|calls) param: a(?<used>\d+) derefs=(?<depth>\d+)",
        ];
        Self {
            cost: pattern(r"inline dropping\d+.*? cost (\d+)"),
            leak: pattern(&format!("(?m)^(?:{})", leak.join("|"))),
        }
    }

    /// Turns the diagnostics about a probe's two functions into the words of a line in `facts.txt`.
    fn facts(&self, probe: &Probe, returning: &str, dropping: &str) -> Result<String> {
        let mut facts = String::new();
        if dropping.contains("inlining call to") {
            facts += " inlined";
        }
        if let Some(cost) = self.cost.captures(dropping) {
            // Each argument is one name that costs 1, which is not a part of the library function's cost.
            write!(facts, " cost={}", cost[1].parse::<usize>()? - probe.params)?;
        }
        // A parameter may escape only when the results are returned. It is then stored in an object that a result
        // points to, which `facts.txt` calls `held`.
        let always = self.leaks(dropping, probe)?;
        for ((param, to), derefs) in self.leaks(returning, probe)? {
            match always.get(&(param, to.clone())) {
                Some(own) if *own == derefs => write!(facts, " {param}>{to}:{derefs}")?,
                own if to == "heap" => {
                    write!(facts, " {param}>held:{derefs}")?;
                    if let Some(own) = own {
                        write!(facts, " {param}>heap:{own}")?;
                    }
                }
                _ => write!(facts, " {param}>{to}:{derefs}")?,
            }
        }
        Ok(facts)
    }

    /// Reads the leaks in the diagnostics `said` about one function. The result maps a parameter's number and a
    /// destination, such as `heap` or `result0`, to the number of dereferences on the way there.
    fn leaks(&self, said: &str, probe: &Probe) -> Result<BTreeMap<(usize, String), u32>> {
        let (mut leaks, mut depths) = (BTreeMap::new(), BTreeMap::new());
        for found in self.leak.captures_iter(said) {
            let number = |name| found.name(name).and_then(|digits| digits.as_str().parse::<usize>().ok());
            if let (Some(param), Some(derefs)) = (number("deep"), number("derefs")) {
                depths.entry(param).and_modify(|least| *least = derefs.min(*least)).or_insert(derefs);
            } else if let Some(param) = number("whole").or(number("content")) {
                let derefs = number("content").map_or(0, |_| depths.get(&param).copied().unwrap_or(1));
                leaks.insert((param, "heap".to_owned()), derefs as u32);
            } else if let Some(param) = number("returned") {
                // Older releases number the results after the parameters, so that `~r2` is the first result of `func(a,
                // b)`.
                let named: usize = found["result"].trim_start_matches(['~', 'r']).parse()?;
                let result = if named >= probe.params { named - probe.params } else { named };
                leaks.insert((param, format!("result{result}")), number("level").unwrap_or(0) as u32);
            } else if let (Some(param), Some(depth)) = (number("used"), number("depth")) {
                let to = if &found["verb"] == "mutates" { "mutator" } else { "callee" };
                leaks.insert((param, to.to_owned()), depth as u32);
            }
        }
        Ok(leaks)
    }
}
