//! Runs a command with a time limit, and collects its output.
//!
//! `go build` does its work in child processes, such as `compile` and `link`. On Unix these end together with it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

/// The file in a program's folder that receives the output of the compiler, and then that of the program.
const OUTPUT: &str = "output.txt";

/// A command that is running.
pub(super) struct Process {
    child: Child,
    output: PathBuf,
    #[cfg(unix)]
    _group: Group,
}

impl Process {
    /// Starts `command`, with both its standard output and its standard error going to [`OUTPUT`] in `folder`. Sharing one
    /// file keeps the two in the order in which they were written.
    pub(super) fn start(command: &mut Command, folder: &Path) -> io::Result<Self> {
        let output = folder.join(OUTPUT);
        let file = File::create(&output)?;
        #[cfg(unix)]
        let group = Group::for_command(command)?;
        let child = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn()?;
        Ok(Self {
            child,
            output,
            #[cfg(unix)]
            _group: group,
        })
    }

    /// Waits for the process, and returns its exit status and output. Kills it after the `limit`.
    pub(super) fn finish(mut self, limit: Duration) -> io::Result<(ExitStatus, String)> {
        let Some(status) = self.child.wait_timeout(limit)? else {
            self.child.kill()?;
            self.child.wait()?;
            return Err(io::Error::new(
                io::ErrorKind::TimedOut,
                format!("it took more than {} seconds", limit.as_secs()),
            ));
        };
        Ok((status, String::from_utf8_lossy(&std::fs::read(&self.output)?).into_owned()))
    }
}

/// A process group, all of whose members are killed when this is dropped or when the plugin ends.
///
/// Ctrl-C reaches only the terminal's own group, so the members would outlive a plugin that the user interrupts. For that
/// reason the group is led by a shell, which waits for the end of its standard input and then kills the group. The system
/// closes that pipe in whatever way the plugin ends.
#[cfg(unix)]
struct Group {
    leader: Child,
}

#[cfg(unix)]
impl Group {
    /// Makes a new group, and has `command` start in it.
    fn for_command(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        let group = Self { leader: shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()? };
        command.process_group(group.leader.id().try_into().map_err(io::Error::other)?);
        Ok(group)
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // `wait` first closes the leader's standard input.
        _ = self.leader.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn the_children_of_a_command_end_with_it_at_the_time_limit() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let script = "(echo started; sleep 60; echo survived) > pipe & wait";
        let process = Process::start(Command::new("sh").args(["-c", script]).current_dir(&folder), folder.path());
        let mut lines = BufReader::new(File::open(pipe).unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.next().as_deref(), Some("started"));

        assert_eq!(process.unwrap().finish(Duration::ZERO).unwrap_err().kind(), io::ErrorKind::TimedOut);
        // The pipe ends once no process has it open.
        assert_eq!(lines.next(), None);
    }
}
