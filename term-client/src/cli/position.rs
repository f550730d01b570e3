//! Turns a POSITION on the command line into the command that reads it. What it says is for the engine to judge.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use minoline_protocol::commands::ReadPosition;
use minoline_protocol::messages::Position;
use minoline_protocol::types::Kind;

use crate::error::{Error, Result};

/// This is past the engine's limit, which therefore names the cause, and it still fits in a line when escaped.
const MOST_BYTES_SENT: u64 = (256 << 10) + 1;

pub fn command(argument: &str, page: Option<u64>) -> Result<ReadPosition> {
    let mut command = ReadPosition::new(text_of(argument)?);
    command.page = page;
    Ok(command)
}

/// `argument` is the name of a file, `-` for the standard input, or else the text itself.
fn text_of(argument: &str) -> Result<String> {
    let path = Path::new(argument);
    if argument == "-" {
        read_text(io::stdin(), Path::new("the standard input"))
    } else if path.exists() || is_meant_as_file(argument) {
        read_text(File::open(path).map_err(Error::file("read", path))?, path)
    } else {
        Ok(argument.into())
    }
}

/// As `text_of`, but piece letters alone are a queue even if a file or a folder has that name.
pub fn patterns_of(argument: &str) -> Result<String> {
    let is_queue = argument.chars().all(|letter| Kind::from_letter(letter).is_some());
    if is_queue { Ok(argument.into()) } else { text_of(argument) }
}

/// A fumen's piece is dealt first. With `--queue` it is not, so it goes on the board, as it does for the solver.
pub fn lock_piece_of_page(position: &mut Position) {
    if let Some(board) = &position.solve.board {
        position.setup.board = board.clone();
    }
}

/// With `--queue`, letters alone were surely meant as a row, and must not silently give an empty board.
pub fn check_one_queue(position: &Position, has_queue_flag: bool) -> Result<()> {
    if position.queue_only && has_queue_flag { Err(Error::TwoQueues) } else { Ok(()) }
}

/// Every fumen has a mark with an `@`, and rows of text have spaces or empty cells, but no folder or extension.
fn is_meant_as_file(argument: &str) -> bool {
    let may_hold_fumen = argument.contains('@') || argument.contains('%') || argument.contains("://");
    let has_extension = [".txt", ".fumen"].iter().any(|extension| argument.ends_with(extension));
    !may_hold_fumen && !argument.contains('\n') && (argument.contains('/') || has_extension)
}

fn read_text(source: impl Read, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES_SENT).read_to_end(&mut bytes).map_err(Error::file("read", path))?;

    match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Ok(text),
        _ => Err(Error::NoText(path.into())),
    }
}
