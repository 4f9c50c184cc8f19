//! Asks real compilers what each library function costs to call and where its arguments go.
//!
//! Takes the GOROOTs as arguments, and prints `src/go/library/facts.txt`.

#[path = "../src/go/library/routines.rs"]
mod routines;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use regex::Regex;
use routines::{ROUTINES, Routine};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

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
    // By routine and kind of element, then by architecture, then by release.
    let mut found = BTreeMap::<_, BTreeMap<&str, BTreeMap<u8, String>>>::new();
    for root in std::env::args().skip(1) {
        let root = Path::new(&root);
        let version = String::from_utf8(go(root).arg("version").output()?.stdout)?;
        let minor: u8 = version.split(['.', ' ']).nth(3).ok_or("no version")?.parse()?;
        let routines = ROUTINES.iter().filter(|routine| routine.since <= minor);
        // In one package, the instances of generic functions would tell the compiler more about the others.
        let (plain, generic): (Vec<_>, Vec<_>) = routines.flat_map(probes).partition(|probe| probe.elements == "any");
        for arch in ARCHES.into_iter().filter(|arch| *arch != "wasm" || minor >= FIRST_WITH_WASM) {
            eprintln!("Go 1.{minor} on {arch}");
            for probes in [&plain, &generic].into_iter().filter(|probes| !probes.is_empty()) {
                for (probe, facts) in probes.iter().zip(ask(root, minor, arch, probes)?) {
                    found
                        .entry((probe.path, probe.elements))
                        .or_default()
                        .entry(arch)
                        .or_default()
                        .insert(minor, facts);
                }
            }
        }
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
            println!("{path} {elements} {arches} {first}-{last}{facts}");
        }
    }
    Ok(())
}

fn go(root: &Path) -> Command {
    let mut command = Command::new(root.join("bin/go"));
    command.env("GOROOT", root).envs([("CGO_ENABLED", "0"), ("GOTOOLCHAIN", "local"), ("GO111MODULE", "auto")]);
    command.env_remove("GOFLAGS");
    command
}

fn probes(routine: &Routine) -> Vec<Probe> {
    let generic = routine.signature.starts_with('[');
    let kinds = if generic { &ELEMENTS[..] } else { &[("any", "")] };
    let probe = |(elements, element): &(&'static str, &str)| {
        let signature = &routine.signature[routine.signature.find('(').unwrap_or(0)..];
        let signature = [("[ST]", format!("[]{element}")), ("[EF]", (*element).to_owned())]
            .iter()
            .fold(signature.to_owned(), |text, (letters, ty)| {
                pattern(&format!(r"\b{letters}\b")).replace_all(&text, ty).into_owned()
            });
        let (mut types, results) = parameters(&signature);
        if routine.body.is_some() {
            types.iter_mut().for_each(|named| *named = named.split_once(' ').map_or("", |parts| parts.1).to_owned());
        }
        let mut callee = routine.path.to_owned();
        let mut args: Vec<_> = (0..types.len()).map(|at| format!("a{at}")).collect();
        if let [package, owner, method] = routine.path.split('.').collect::<Vec<_>>()[..] {
            types.insert(0, format!("{}{package}.{owner}", if owner.ends_with("Slice") { "" } else { "*" }));
            args = (1..types.len()).map(|at| format!("a{at}")).collect();
            callee = format!("a0.{method}");
        }
        let spread = if types.last().is_some_and(|ty| ty.starts_with("...")) { "..." } else { "" };
        let params: Vec<_> = types.iter().enumerate().map(|(at, ty)| format!("a{at} {ty}")).collect();
        let (params, call) = (params.join(", "), format!("{callee}({}{spread})", args.join(", ")));
        let returning = format!("({params}){results} {{ {}{call} }}", if results.is_empty() { "" } else { "return " });
        Probe {
            path: routine.path,
            elements,
            params: types.len(),
            returning,
            dropping: format!("({params}) {{ {call} }}"),
        }
    };
    let is_exported = routine.path.split('.').skip(1).all(|name| name.starts_with(char::is_uppercase));
    kinds.iter().filter(|_| is_exported).map(probe).collect()
}

/// The parameters of `(…) results`, and the results.
fn parameters(signature: &str) -> (Vec<String>, &str) {
    let (mut depth, mut start, mut found) = (0, 1, Vec::new());
    for (at, c) in signature.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 || depth == 1 && c == ',' {
            found.extend((start < at).then(|| signature[start..at].trim().to_owned()));
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    (found, &signature[start..])
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are fixed")
}

/// The facts of each probe.
fn ask(root: &Path, minor: u8, arch: &str, probes: &[Probe]) -> Result<Vec<String>> {
    let mut packages: Vec<_> = probes.iter().filter_map(|probe| probe.path.split('.').next()).collect();
    packages.sort_unstable();
    packages.dedup();
    let mut source = "package probes".to_owned();
    for package in packages {
        write!(source, "; import \"{}\"", if package == "utf8" { "unicode/utf8" } else { package })?;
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
