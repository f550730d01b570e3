//! The log of an engine, which is its stderr.

use std::fmt::Display;
use std::io::Write;

/// Writes one line. Unlike `eprintln!`, this does not panic if stderr is closed.
pub fn log(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "minoline: {message}");
}
