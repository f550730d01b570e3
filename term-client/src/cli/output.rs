//! Prints for the subcommands that have no screen. Unlike `println!`, nothing here panics on a closed pipe.

use std::io::{self, Write};

use minoline_protocol::text::is_control;

use crate::error::{Error, Result};

/// Prints a line of the result on stdout.
pub fn say(text: &str) -> Result<()> {
    writeln!(io::stdout(), "{}", without_controls(text)).map_err(Error::output)
}

/// Prints a remark or an error on stderr, if that can be written.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "minoline: {}", without_controls(text));
}

/// Writes to stdout as it is. The caller makes sure that a terminal would obey none of it.
pub fn write_raw(bytes: &[u8]) -> Result<()> {
    io::stdout().write_all(bytes).map_err(Error::output)
}

/// Text may come from a file or a peer, and must not be able to steer the user's terminal.
fn without_controls(text: &str) -> String {
    text.replace(|character| character != '\n' && is_control(character), "?")
}
