//! Runs a command with a time limit, and collects its output.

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
}

impl Process {
    /// Starts `command`, with both its standard output and its standard error going to [`OUTPUT`] in `folder`. Sharing one
    /// file keeps the two in the order in which they were written.
    pub(super) fn start(command: &mut Command, folder: &Path) -> io::Result<Self> {
        let output = folder.join(OUTPUT);
        let file = File::create(&output)?;
        let child = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn()?;
        Ok(Self { child, output })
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
