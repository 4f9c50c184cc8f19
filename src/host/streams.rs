//! Reads and writes the standard streams.
//!
//! A program such as `head` may close the pipe before all is written. The rest of the output is then dropped, and the
//! command still finishes its work and exits with its usual status.

use std::fmt::Display;
use std::io::{self, Write};

use super::Report;

pub(crate) fn input() -> Result<String, Report> {
    io::read_to_string(io::stdin()).map_err(|problem| Report::about("cannot read standard input", problem))
}

/// Calls `contents` with a buffered standard output, and returns its result.
pub(crate) fn output<T>(contents: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T, Report> {
    let mut out = io::BufWriter::with_capacity(1 << 16, IgnoreClosedPipe(io::stdout().lock()));
    let written = contents(&mut out).and_then(|result| out.flush().map(|()| result));
    written.map_err(|problem| Report::about("cannot write to standard output", problem))
}

/// Writes to standard error. Unlike `eprint!`, this ignores a failure, since there is nowhere left to report it.
pub(crate) fn tell(text: impl Display) {
    _ = io::stderr().write_all(text.to_string().as_bytes());
}

pub(crate) fn tell_line(line: impl Display) {
    tell(format_args!("{line}\n"));
}

/// A writer that discards its output once the other end of the pipe has been closed.
struct IgnoreClosedPipe<W>(W);

impl<W: Write> Write for IgnoreClosedPipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_reader_left(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_reader_left(self.0.flush(), ())
    }
}

fn unless_reader_left<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|problem| if problem.kind() == io::ErrorKind::BrokenPipe { Ok(otherwise) } else { Err(problem) })
}
