//! Builds and runs programs with real Go toolchains.
//!
//! Each program gets a temporary folder of its own. A program for another architecture is run directly if the system
//! can do that, and otherwise under QEMU, or under Node for WebAssembly.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempDir;

use super::evidence::Evidence;
use super::process::Process;
use super::version::Version;
use super::{Answer, RealRun, RunRequest, go_test};
use crate::block::Outcome;
use crate::host::Report;
use crate::runtime::{Arch, Release, ToolchainFeature};

/// The file in a program's folder to which `profile.go` writes the heap profile.
const PROFILE: &str = "profile.txt";
/// A build or a run that takes longer than this is killed.
const LONGEST_RUN: Duration = Duration::from_secs(120);
/// The exit status of a Go program that ends with a panic or a fatal error.
const PANIC_STATUS: i32 = 2;
/// The environment variables that are removed for every command, because the user's values would change what the
/// compiler or the runtime does.
const CLEARED_VARIABLES: [&str; 9] =
    ["GOFLAGS", "GOEXPERIMENT", "GODEBUG", "GOTRACEBACK", "GOROOT", "GOOS", "GOAMD64", "GO386", "GOARM"];

/// A script that lets the `wasm_exec.js` of older Go releases run on a newer Node. That file assigns to globals which
/// Node has since made read-only, and Go takes the presence of `fetch` to mean that it runs in a browser.
const NODE_PRELUDE: &str = "for (const name of ['crypto', 'performance']) \
    Object.defineProperty(globalThis, name, { value: globalThis[name], writable: true }); delete globalThis.fetch;";

/// The path of a `go` command, and its GOROOT if the command lies inside one.
struct Go {
    path: PathBuf,
    root: Option<PathBuf>,
}

struct Toolchain {
    go: Go,
    version: Version,
}

/// The toolchains that the user has given, with at most one for each release.
pub(crate) struct Toolchains {
    by_release: BTreeMap<Release, Toolchain>,
    /// The folder in which releases without a build cache keep the standard library that they compile for other
    /// architectures. It is locked during such a build, so that two builds don't write the same files.
    packages: Mutex<TempDir>,
}

impl Go {
    /// The `go` command at `path`, which is either the command itself or a GOROOT.
    fn at(path: &Path) -> Self {
        let go = if path.is_dir() {
            path.join("bin").join(format!("go{}", std::env::consts::EXE_SUFFIX))
        } else {
            path.to_owned()
        };
        let go = if go.components().count() > 1 { std::path::absolute(&go).unwrap_or(go) } else { go };
        Self {
            root: go.ancestors().nth(2).filter(|root| root.join("src/runtime").is_dir()).map(Path::to_owned),
            path: go,
        }
    }

    /// A `go` command that ignores the user's configuration, and downloads neither modules nor toolchains.
    fn command(&self) -> Command {
        let mut command = cleared(Command::new(&self.path));
        command.envs([
            ("CGO_ENABLED", "0"),
            ("GOTOOLCHAIN", "local"),
            ("GOENV", "off"),
            ("GO111MODULE", "auto"),
            ("GOWORK", "off"),
            ("GOPROXY", "off"),
        ]);
        command.envs(self.root.iter().map(|root| ("GOROOT", root)));
        command
    }

    /// Runs `go` with `args`, and returns what it prints.
    fn ask(&self, args: &[&str]) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.command().args(args).output()?.stdout).trim().to_owned())
    }

    /// The command that runs a WebAssembly `program` under Node. Go's script for that has moved between releases.
    fn node(&self, program: &Path) -> io::Result<Command> {
        let root = self.root.clone().map_or_else(|| self.ask(&["env", "GOROOT"]).map(PathBuf::from), Ok)?;
        let scripts = ["lib/wasm/wasm_exec_node.js", "misc/wasm/wasm_exec_node.js", "misc/wasm/wasm_exec.js"]
            .map(|script| root.join(script));
        let prelude = program.with_file_name("prelude.js");
        std::fs::write(&prelude, NODE_PRELUDE)?;
        let mut node = cleared(Command::new("node"));
        node.arg("--require").arg(prelude).args(scripts.iter().find(|script| script.is_file())).arg(program);
        Ok(node)
    }
}

impl Toolchain {
    /// Runs a built `program` with `args` and more `variables` in its environment, and returns its exit status and output.
    fn run(
        &self,
        arch: Arch,
        program: &Path,
        args: &[&str],
        variables: &[(&str, &str)],
        limit: Duration,
    ) -> io::Result<(ExitStatus, String)> {
        let folder = program.parent().expect("it is built in a folder");
        let start = |command: &mut Command| {
            Process::start(command.args(args).current_dir(folder).envs(variables.iter().copied()), folder)
        };
        let process = match arch {
            Arch::Amd64 => self.start_native(arch, "qemu-x86_64", program, start),
            Arch::I386 => self.start_native(arch, "qemu-i386", program, start),
            Arch::Arm64 => self.start_native(arch, "qemu-aarch64", program, start),
            Arch::Arm => self.start_native(arch, "qemu-arm", program, start),
            Arch::Wasm => start(&mut self.go.node(program)?)
                .map_err(|problem| io::Error::other(format!("node did not start: {problem}"))),
        };
        process?.finish(limit)
    }

    /// Starts `program` directly if possible, and otherwise under `qemu`. The direct way is always tried first, since
    /// Rosetta or `binfmt_misc` may let the system run another architecture's programs.
    fn start_native(
        &self,
        arch: Arch,
        qemu: &str,
        program: &Path,
        start: impl Fn(&mut Command) -> io::Result<Process>,
    ) -> io::Result<Process> {
        let direct = start(&mut cleared(Command::new(program)));
        if direct.is_ok() || arch.name() == self.version.arch {
            return direct;
        }
        // QEMU can run a single program, without emulating a whole machine, only on Linux.
        if self.version.os != "linux" {
            let is_for_rosetta = self.version.os == "darwin" && arch == Arch::Amd64;
            return Err(self.cannot_run(is_for_rosetta.then_some("Rosetta")));
        }
        let emulated = |name: &str| start(cleared(Command::new(name)).arg(program));
        emulated(&format!("{qemu}-static")).or_else(|_| emulated(qemu)).map_err(|_| self.cannot_run(Some(qemu)))
    }

    /// The error for an architecture that this computer can't run. It suggests the `emulator`, if one would help.
    fn cannot_run(&self, emulator: Option<&str>) -> io::Error {
        let Version { os, arch, .. } = &self.version;
        let usable = Arch::ALL.into_iter().find(|known| known.name() == arch).unwrap_or(Arch::Wasm);
        let install = emulator.map(|emulator| format!("install {emulator}, or ")).unwrap_or_default();
        io::Error::other(format!(
            "this computer is {os}/{arch}; {install}set arch = \"{usable}\" in book.toml or the block"
        ))
    }
}

/// Removes the variables in [`CLEARED_VARIABLES`] from the environment of `command`.
fn cleared(mut command: Command) -> Command {
    for name in CLEARED_VARIABLES {
        command.env_remove(name);
    }
    command
}

impl Toolchains {
    /// Asks each toolchain for its version. Each path is a `go` command or a GOROOT.
    pub(crate) fn find(paths: &[PathBuf]) -> Result<Self, Report> {
        let mut by_release = BTreeMap::new();
        for path in paths {
            let (go, subject) = (Go::at(path), format!("cannot use {} as a Go toolchain (see --go)", path.display()));
            let printed = go.ask(&["version"]).map_err(|problem| Report::about(&subject, problem))?;
            let version = Version::parse(&printed).map_err(|problem| Report::about(&subject, problem))?;
            by_release.insert(version.release, Toolchain { go, version });
        }
        Ok(Self {
            by_release,
            packages: Mutex::new(
                TempDir::new().map_err(|problem| Report::about("cannot make a temporary folder", problem))?,
            ),
        })
    }

    pub(super) fn releases(&self) -> impl Iterator<Item = Release> {
        self.by_release.keys().copied()
    }

    /// Builds and runs a program with the toolchain of its target's release.
    pub(super) fn answer(&self, request: RunRequest<'_>) -> Answer {
        let release = request.target.release();
        let toolchain = self
            .by_release
            .get(&release)
            .or_else(|| self.by_release.iter().find(|given| given.0.patched() == release).map(|given| given.1));
        self.build_and_run(toolchain.ok_or("no toolchain of that release was given with --go")?, request)
            .map_err(|problem| format!("a program for {} could not be run: {problem}", request.target.arch()))
    }

    fn build_and_run(&self, toolchain: &Toolchain, request: RunRequest<'_>) -> io::Result<RealRun> {
        let (folder, arch) = (TempDir::new()?, request.target.arch());
        let program = folder.path().join("program.exe");
        let (status, log) = self.build(toolchain, request, &program)?;
        // A failed build counts as a rejection of the program only if the compiler's complaint is about its file.
        if !status.success() {
            return if let Some(crash) = log.lines().find(|line| line.contains("internal compiler error")) {
                Err(io::Error::other(crash))
            } else if log.contains("profile.go:") || log.contains("early.go:") {
                Err(io::Error::other("it declares a name that the heap profiler needs"))
            } else if ["main.go:", "main_test.go:", "main.main", "main is undeclared"]
                .iter()
                .any(|words| log.contains(words))
            {
                Ok(RealRun { outcome: Outcome::Rejected, evidence: None, benchmarks: Vec::new() })
            } else if log.contains("unsupported GOOS/GOARCH pair") {
                Err(toolchain.cannot_run(None))
            } else {
                Err(io::Error::other(first_line(&log)))
            };
        }
        if request.is_test {
            let run = |args: &[&str], limit: Option<Duration>| {
                Ok(toolchain.run(arch, &program, args, &go_test::ENVIRONMENT, limit.unwrap_or(LONGEST_RUN))?.1)
            };
            let (output, benchmarks) = go_test::results(request.program, request.target, run)?;
            let outcome = if output.contains("\n\ngoroutine ") {
                panicked(&output)?
            } else {
                Outcome::Ran { output, panic: None }
            };
            return Ok(RealRun {
                outcome,
                evidence: request.wants_evidence.then(|| Evidence::read(&log, None)),
                benchmarks,
            });
        }
        let (status, output) = toolchain.run(arch, &program, &[], &[], LONGEST_RUN)?;
        // A program that panics prints its goroutines' stacks. Any other exit status may come from `os.Exit`.
        let has_ended = status.code().is_some_and(|code| code != PANIC_STATUS || !output.contains("\ngoroutine "));
        let outcome = if has_ended && (status.success() || request.program.contains("Exit")) {
            Outcome::Ran { output, panic: None }
        } else {
            panicked(&output)?
        };
        let evidence = request.wants_evidence.then(|| {
            let profiled = toolchain.run(arch, &program, &[], &[("SLICEGROW_PROFILE", PROFILE)], LONGEST_RUN);
            let profile = profiled.and_then(|_| std::fs::read_to_string(folder.path().join(PROFILE)));
            Evidence::read(&log, profile.ok().as_deref())
        });
        Ok(RealRun { outcome, evidence, benchmarks: Vec::new() })
    }

    /// Compiles the requested source to the file `program`, and returns the compiler's exit status and output.
    fn build(
        &self,
        toolchain: &Toolchain,
        request: RunRequest<'_>,
        program: &Path,
    ) -> io::Result<(ExitStatus, String)> {
        let (folder, target) = (program.parent().expect("it is built in a folder"), request.target);
        let mut files = vec![(if request.is_test { "main_test.go" } else { "main.go" }, request.program)];
        if request.wants_evidence && !request.is_test {
            // Go initializes the files' variables in this order, so `early.go` starts the profiler before those of
            // `main.go` get their values.
            files = vec![("early.go", include_str!("early.go")), files[0], ("profile.go", include_str!("profile.go"))];
        }
        for (name, text) in &files {
            std::fs::write(folder.join(name), text)?;
        }
        // `variablemakehash` is the compiler's debugging switch for stack buffers, and the pattern `qn` quietly turns
        // them off everywhere.
        let flags = [request.heap_only.then_some("-d=variablemakehash=qn"), request.wants_evidence.then_some("-m=2")];
        let (mut build, arch) = (toolchain.go.command(), target.arch());
        build.current_dir(folder).env("GOARCH", arch.name()).envs((arch == Arch::Wasm).then_some(("GOOS", "js")));
        if request.is_test {
            build.args(["test", "-c"]).args(target.has(ToolchainFeature::TestsAreVetted).then_some("-vet=off"));
        } else {
            build.arg("build");
        }
        build.args(["-ldflags=-s -w", "-o"]).arg(program);
        build.arg(format!("-gcflags={}", flags.into_iter().flatten().collect::<Vec<_>>().join(" ")));
        let packages = (!target.has(ToolchainFeature::BuildCache) && arch.name() != toolchain.version.arch)
            .then(|| self.packages.lock().ok())
            .flatten();
        if let Some(packages) = &packages {
            build.args(["-i", "-pkgdir"]).arg(packages.path().join(format!("{}-{arch}", target.release())));
        }
        Process::start(build.args(files.iter().map(|file| file.0)), folder)?.finish(LONGEST_RUN)
    }
}

/// Splits the `output` of a program that has crashed into what it printed itself and the text of its panic. Fails if
/// the crash was not a panic, but a fatal error such as running out of memory.
fn panicked(output: &str) -> io::Result<Outcome> {
    let before_trace = output.rsplit_once("\n\ngoroutine ").map_or(output, |parts| parts.0);
    let last_line = before_trace.lines().rfind(|line| !line.starts_with("[signal")).unwrap_or_default();
    // The search is from the start of the line, since the panic's own text may contain "panic: " too.
    let start = last_line
        .find("panic: ")
        .ok_or_else(|| io::Error::other(first_line(output.split("fatal error").nth(1).unwrap_or(output))))?;
    let start = last_line.as_ptr().addr() - output.as_ptr().addr() + start;
    Ok(Outcome::Ran { output: output[..start].to_owned(), panic: Some(first_line(&output[start + "panic: ".len()..])) })
}

fn first_line(text: &str) -> String {
    text.lines().next().unwrap_or_default().to_owned()
}
