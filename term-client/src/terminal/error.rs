//! The ways in which using the terminal can end early.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum TerminalError {
    /// The user has quit, or the terminal has gone. Either is a normal end, and nothing is printed.
    #[error("quit")]
    Quit,
    #[error(
        "this needs a terminal. To drive a game from a script, use `minoline engine`; to read one, `minoline watch --json`"
    )]
    NotATerminal,
    #[error("cannot use the terminal: {0}")]
    Io(io::Error),
}
