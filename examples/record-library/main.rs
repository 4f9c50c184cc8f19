//! Asks real toolchains for each library function's signature and first release, what it costs to call, and where its
//! arguments go. Takes the GOROOTs as arguments, and writes `declarations.txt` and `facts.txt` in `src/go/library`.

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
const FIRST_WITH_WASM: u8 = 11;
const FIRST_TO_REPORT_WRITES: u8 = 22;
/// Each kind of element, with a type of that kind which meets every constraint.
const ELEMENTS: [(&str, &str); 2] = [("plain", "int"), ("pointers", "string")];

/// A call of one routine, made by two functions: one returns the results, and one drops them.
struct Probe {
    path: &'static str,
    elements: &'static str,
    params: usize,
    returning: String,
    dropping: String,
}

fn main() -> Result<()> {
    let (paths, mut declared, mut questions) = (mdbook_slicegrow::oracle::library_paths(), BTreeMap::new(), Vec::new());
    for root in std::env::args().skip(1).map(PathBuf::from) {
        let version = String::from_utf8(go(&root).arg("version").output()?.stdout)?;
        let minor: u8 = version.split(['.', ' ']).nth(3).ok_or("no version")?.parse()?;
        let signatures = declarations::read(&root, &paths)?;
        signatures.iter().for_each(|(path, signature)| {
            declared.entry(*path).or_insert_with(BTreeMap::new).extend([(minor, signature.clone())])
        });
        let arches = ARCHES.into_iter().filter(|arch| *arch != "wasm" || minor >= FIRST_WITH_WASM);
        questions.extend(arches.map(|arch| (root.clone(), minor, arch, signatures.clone())));
    }
    let answer = |(root, minor, arch, signatures): &(PathBuf, u8, &'static str, Vec<(&'static str, Signature)>)| {
        eprintln!("Go 1.{minor} on {arch}");
        // In one package, the instances of generic functions would tell the compiler more about the others.
        let all = signatures.iter().flat_map(|(path, signature)| probes(path, signature));
        let (plain, generic): (Vec<_>, Vec<_>) = all.partition(|probe| probe.elements == "any");
        let mut answers = Vec::new();
        for probes in [plain, generic].into_iter().filter(|probes| !probes.is_empty()) {
            answers.extend(
                probes
                    .iter()
                    .zip(ask(root, *minor, arch, &probes)?)
                    .map(|(probe, facts)| ((probe.path, probe.elements), *arch, *minor, facts)),
            );
        }
        Ok(answers)
    };
    // By routine and kind of element, then by architecture, then by release.
    let mut found = BTreeMap::<_, BTreeMap<&str, BTreeMap<u8, String>>>::new();
    for (probe, arch, minor, facts) in
        questions.par_iter().map(answer).collect::<Result<Vec<_>>>()?.into_iter().flatten()
    {
        found.entry(probe).or_default().entry(arch).or_default().insert(minor, facts);
    }
    let (mut declarations, mut lines) = (String::new(), String::new());
    for path in &paths {
        let by_release = declared.get(path).ok_or(format!("no toolchain has {path}"))?;
        let ((since, _), (_, newest)) =
            by_release.first_key_value().zip(by_release.last_key_value()).ok_or("it has one")?;
        writeln!(declarations, "{path} {since} {}", newest.declaration())?;
    }
    for ((path, elements), by_arch) in found {
        let mut spans = BTreeMap::<_, Vec<&str>>::new();
        for (arch, by_release) in &by_arch {
            let releases: Vec<_> = by_release.iter().collect();
            for run in releases.chunk_by(|a, b| a.1 == b.1) {
                spans.entry((*run[0].0, *run[run.len() - 1].0, run[0].1)).or_default().push(arch);
            }
        }
        for ((first, last, facts), arches) in spans {
            let arches = if arches.len() == ARCHES.len() { "all".to_owned() } else { arches.join(",") };
            writeln!(lines, "{path} {elements} {arches} {first}-{last}{facts}")?;
        }
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/go/library");
    std::fs::write(folder.join("declarations.txt"), declarations)?;
    Ok(std::fs::write(folder.join("facts.txt"), lines)?)
}

fn go(root: &Path) -> Command {
    let mut command = Command::new(root.join("bin/go"));
    command.env("GOROOT", root).envs([("CGO_ENABLED", "0"), ("GOTOOLCHAIN", "local"), ("GO111MODULE", "auto")]);
    command.env_remove("GOFLAGS");
    command
}

fn probes(path: &'static str, signature: &Signature) -> Vec<Probe> {
    let kinds = if signature.type_parameters.is_empty() { &[("any", "")] } else { &ELEMENTS[..] };
    let probe = |(elements, element): &(&'static str, &str)| {
        let argument = |(name, constraint): &(String, String)| match constraint.strip_prefix('~') {
            Some(core) if core.starts_with("map") => (name.clone(), format!("map[{element}]{element}")),
            Some(_) => (name.clone(), format!("[]{element}")),
            None => (name.clone(), (*element).to_owned()),
        };
        let arguments =
            || signature.type_parameters.iter().map(argument).chain([("any".to_owned(), "interface{}".to_owned())]);
        let spelt = |text: String| {
            arguments()
                .fold(text, |text, (name, ty)| pattern(&format!(r"\b{name}\b")).replace_all(&text, ty).into_owned())
        };
        let types: Vec<_> = signature.receiver.iter().chain(&signature.params).collect();
        let params = spelt(Vec::from_iter(types.iter().enumerate().map(|(at, ty)| format!("a{at} {ty}"))).join(", "));
        let args =
            Vec::from_iter((types.len() - signature.params.len()..types.len()).map(|at| format!("a{at}"))).join(", ");
        let callee = signature.receiver.as_ref().map_or(path.to_owned(), |_| format!("a0.{}", signature.name));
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

/// The facts of each probe.
fn ask(root: &Path, minor: u8, arch: &str, probes: &[Probe]) -> Result<Vec<String>> {
    let qualifier = pattern(r"\b([a-z][a-z8]+)\.[A-Z]");
    let mut packages: Vec<_> = probes
        .iter()
        .flat_map(|probe| qualifier.captures_iter(&probe.returning))
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect();
    packages.sort_unstable();
    packages.dedup();
    let mut source = "package probes".to_owned();
    for package in packages {
        write!(source, "; import \"{}\"", import_path(package))?;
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
    let mut lines = vec![String::new(); 2 * probes.len() + 2];
    for found in pattern(r"(?m)^\S*probes\.go:(\d+)(?::\d+)?: (\S.*)$").captures_iter(&log) {
        writeln!(lines[found[1].parse::<usize>()?], "{}", &found[2])?;
    }
    let reader = Reader::new();
    probes.iter().zip(lines[2..].chunks(2)).map(|(probe, said)| reader.facts(probe, &said[0], &said[1])).collect()
}

struct Reader {
    cost: Regex,
    leak: Regex,
}

impl Reader {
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

    fn facts(&self, probe: &Probe, returning: &str, dropping: &str) -> Result<String> {
        let mut facts = String::new();
        if dropping.contains("inlining call to") {
            facts += " inlined";
        }
        if let Some(cost) = self.cost.captures(dropping) {
            write!(facts, " cost={}", cost[1].parse::<usize>()? - probe.params)?;
        }
        let always = self.leaks(dropping, probe)?;
        for ((param, to), derefs) in self.leaks(returning, probe)? {
            match always.get(&(param, to.clone())) {
                Some(own) if *own == derefs => write!(facts, " {param}>{to}:{derefs}")?,
                own if to == "heap" => {
                    write!(facts, " {param}>held:{derefs}")?;
                    own.into_iter().try_for_each(|own| write!(facts, " {param}>heap:{own}"))?;
                }
                _ => write!(facts, " {param}>{to}:{derefs}")?,
            }
        }
        Ok(facts)
    }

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
                // Older releases number the results after the parameters.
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
