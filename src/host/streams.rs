//! The standard streams. A reader such as `head` may stop listening, which changes nothing else that a command does.

use std::fmt::Display;
use std::io::{self, Write};

use super::Report;

pub(crate) fn input() -> Result<String, Report> {
    io::read_to_string(io::stdin()).map_err(|problem| Report::about("cannot read standard input", problem))
}

/// Lets `contents` write to standard output, and gives its result.
pub(crate) fn output<T>(contents: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T, Report> {
    let mut out = io::BufWriter::with_capacity(1 << 16, Unheard(io::stdout().lock()));
    let written = contents(&mut out).and_then(|result| out.flush().map(|()| result));
    written.map_err(|problem| Report::about("cannot write to standard output", problem))
}

/// Writes to standard error. Where `eprint!` would panic, there is nowhere left to complain.
pub(crate) fn tell(text: impl Display) {
    _ = io::stderr().write_all(text.to_string().as_bytes());
}

pub(crate) fn tell_line(line: impl Display) {
    tell(format_args!("{line}\n"));
}

/// Drops what is written once the reader has gone.
struct Unheard<W>(W);

impl<W: Write> Write for Unheard<W> {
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
