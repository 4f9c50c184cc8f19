//! Builds and runs programs with real Go toolchains.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::Answer;
use crate::block::{Outcome, Probe};
use crate::host::Report;
use crate::runtime::{Arch, Feature, Release};

const LONGEST_RUN: Duration = Duration::from_secs(120);
/// Settings of the user's that would change what the compiler or the runtime does.
const CLEARED: [&str; 9] =
    ["GOFLAGS", "GOEXPERIMENT", "GODEBUG", "GOTRACEBACK", "GOROOT", "GOOS", "GOAMD64", "GO386", "GOARM"];

/// Go's older scripts assign to globals that Node has since made read-only, and take `fetch` as a sign of a browser.
const NODE_PRELUDE: &str = "for (const name of ['crypto', 'performance']) \
    Object.defineProperty(globalThis, name, { value: globalThis[name], writable: true }); delete globalThis.fetch;";

struct Toolchain {
    go: PathBuf,
    root: Option<PathBuf>,
}

pub(crate) struct Toolchains {
    by_release: BTreeMap<Release, Toolchain>,
    /// Where releases that have no build cache keep the standard library that they build for other ports.
    packages: Mutex<TempDir>,
}

impl Toolchain {
    /// `path` is a `go` command, or a GOROOT.
    fn at(path: &Path) -> Self {
        let go = if path.is_dir() {
            path.join("bin").join(format!("go{}", std::env::consts::EXE_SUFFIX))
        } else {
            path.to_owned()
        };
        let go = if go.components().count() > 1 { std::path::absolute(&go).unwrap_or(go) } else { go };
        Self { root: go.ancestors().nth(2).filter(|root| root.join("src/runtime").is_dir()).map(Path::to_owned), go }
    }

    fn command(&self) -> Command {
        let mut command = cleared(Command::new(&self.go));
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

    fn ask(&self, args: &[&str]) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.command().args(args).output()?.stdout).trim().to_owned())
    }

    /// The command that runs `program`, by way of an emulator if it must.
    fn runner(&self, arch: Arch, program: &Path) -> io::Result<Command> {
        let wrappers: Vec<PathBuf> = match (arch, std::env::consts::ARCH) {
            (Arch::Amd64 | Arch::I386, "x86_64") | (Arch::Arm64, "aarch64") => return Ok(Command::new(program)),
            (Arch::Wasm, _) => {
                let root = self.root.clone().map_or_else(|| self.ask(&["env", "GOROOT"]).map(PathBuf::from), Ok)?;
                let scripts = ["lib/wasm/wasm_exec_node.js", "misc/wasm/wasm_exec_node.js", "misc/wasm/wasm_exec.js"]
                    .map(|script| root.join(script));
                let mut node = Command::new("node");
                let prelude = program.with_file_name("prelude.js");
                std::fs::write(&prelude, NODE_PRELUDE)?;
                node.arg("--require").arg(prelude).args(scripts.iter().find(|script| script.is_file())).arg(program);
                return Ok(node);
            }
            (Arch::Amd64, _) => vec!["qemu-x86_64-static".into(), "qemu-x86_64".into()],
            (Arch::I386, _) => vec!["qemu-i386-static".into(), "qemu-i386".into()],
            (Arch::Arm64, _) => vec!["qemu-aarch64-static".into(), "qemu-aarch64".into()],
            (Arch::Arm, _) => vec!["qemu-arm-static".into(), "qemu-arm".into()],
        };
        let installed = wrappers.iter().find(|wrapper| Command::new(wrapper).arg("--version").output().is_ok());
        let mut command = Command::new(
            installed.ok_or_else(|| io::Error::other(format!("{} is not on PATH", wrappers[0].display())))?,
        );
        command.arg(program);
        Ok(command)
    }
}

fn cleared(mut command: Command) -> Command {
    CLEARED.iter().for_each(|name| _ = command.env_remove(name));
    command
}

impl Toolchains {
    pub(crate) fn find(paths: &[PathBuf]) -> Result<Self, Report> {
        let mut by_release = BTreeMap::new();
        for path in paths {
            let (toolchain, subject) =
                (Toolchain::at(path), format!("cannot use {} as a Go toolchain (see --go)", path.display()));
            let version = toolchain.ask(&["version"]).map_err(|problem| Report::about(&subject, problem))?;
            by_release.insert(
                version
                    .split_whitespace()
                    .nth(2)
                    .unwrap_or_default()
                    .parse()
                    .map_err(|unknown| Report::about(&subject, unknown))?,
                toolchain,
            );
        }
        Ok(Self {
            by_release,
            packages: Mutex::new(
                TempDir::new().map_err(|problem| Report::about("cannot make a temporary folder", problem))?,
            ),
        })
    }

    pub(super) fn answer(&self, probe: &Probe) -> Answer {
        let toolchain =
            self.by_release.get(&probe.target.release()).ok_or("no toolchain of that release was given with --go")?;
        self.build_and_run(toolchain, probe)
            .map_err(|problem| format!("a program for {} could not be run: {problem}", probe.target.arch()))
    }

    fn build_and_run(&self, toolchain: &Toolchain, probe: &Probe) -> io::Result<Outcome> {
        let (folder, arch) = (TempDir::new()?, probe.target.arch());
        let program = folder.path().join("program.exe");
        std::fs::write(folder.path().join("main.go"), &probe.program)?;
        let mut build = toolchain.command();
        build.current_dir(&folder).env("GOARCH", arch.name()).envs((arch == Arch::Wasm).then_some(("GOOS", "js")));
        build
            .args(["build", "-ldflags=-s -w", "-o"])
            .arg(&program)
            .args(probe.heap_only.then_some("-gcflags=-d=variablemakehash=qn"));
        let packages = (!probe.target.has(Feature::BuildCache) && arch != Arch::Amd64)
            .then(|| self.packages.lock().ok())
            .flatten();
        if let Some(packages) = &packages {
            build.args(["-i", "-pkgdir"]).arg(packages.path().join(format!("{}-{arch}", probe.target.release())));
        }
        let (status, log) = captured(build.arg("main.go"), folder.path())?;
        drop(packages);
        if !status.success() {
            return if log.contains("main.go:") || log.contains("main.main") || log.contains("main is undeclared") {
                Ok(Outcome::Rejected)
            } else {
                Err(io::Error::other(first_line(&log)))
            };
        }
        let (status, output) = captured(&mut cleared(toolchain.runner(arch, &program)?), folder.path())?;
        if status.success() {
            return Ok(Outcome::Ran { output, panic: None });
        }
        let before_trace = output.rsplit_once("\n\ngoroutine ").map_or(&*output, |parts| parts.0);
        let last_line = before_trace.lines().rfind(|line| !line.starts_with("[signal")).unwrap_or_default();
        // The panic's own text may say "panic: " too.
        let start = last_line
            .find("panic: ")
            .ok_or_else(|| io::Error::other(first_line(output.split("fatal error").nth(1).unwrap_or(&output))))?;
        let start = last_line.as_ptr().addr() - output.as_ptr().addr() + start;
        Ok(Outcome::Ran {
            output: output[..start].to_owned(),
            panic: Some(first_line(&output[start + "panic: ".len()..])),
        })
    }
}

fn first_line(text: &str) -> String {
    text.lines().next().unwrap_or_default().to_owned()
}

/// Standard output and standard error go to one file, which keeps them in order.
fn captured(command: &mut Command, folder: &Path) -> io::Result<(ExitStatus, String)> {
    let path = folder.join("output.txt");
    let file = File::create(&path)?;
    let mut child = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn()?;
    let Some(status) = child.wait_timeout(LONGEST_RUN)? else {
        child.kill()?;
        child.wait()?;
        return Err(io::Error::other(format!("it took more than {} seconds", LONGEST_RUN.as_secs())));
    };
    Ok((status, String::from_utf8_lossy(&std::fs::read(path)?).into_owned()))
}
